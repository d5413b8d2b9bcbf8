"""Loads the rules from disk: Brevi's own tables, or the files that the user names."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Final

from brevi.errors import BreviError
from brevi.ignore.core.features import ALWAYS_TEMPLATES, FEATURES
from brevi.ignore.core.rules import CLASSIFIERS, Rule, Rules, read_table, read_template

_SHIPPED: Final = Path(__file__).with_name("rules")
_MINED: Final = "mined.rules"
_RETIRED: Final = "retired.rules"
_MAX_BYTES: Final = 4 << 20


def load_rules(templates: Path | None = None, table: Path | None = None) -> Rules:
    """`templates` is a checkout of github/gitignore, and `table` replaces the mined table."""
    if templates is None and table is None:
        return _shipped()
    return Rules(
        _shipped().templates if templates is None else _with_upstream(templates),
        _shipped().table if table is None else _table(table),
    )


def load_retired_rules() -> list[Rule]:
    """Return the rules that only earlier releases wrote."""
    return _table(_SHIPPED / _RETIRED)


@cache
def _shipped() -> Rules:
    names = sorted({path.name for path in _SHIPPED.glob("*.rules")} - {_MINED, _RETIRED})
    templates = (rule for name in names for rule in _table(_SHIPPED / name))
    return Rules(templates, _table(_SHIPPED / _MINED))


def _with_upstream(checkout: Path) -> Iterator[Rule]:
    """Take upstream's rules for each feature that it has a file for, and Brevi's for the rest."""
    if not checkout.is_dir():
        raise BreviError(f"{checkout}: no such folder")
    names = ALWAYS_TEMPLATES | {name: feature.templates for name, feature in FEATURES.items()}
    # A plain word is anchored beside its manifest, unless Brevi knows that it is never source.
    written = (rule for rule in _shipped().templates if rule.features[0] not in CLASSIFIERS)
    everywhere = {rule.pattern.rstrip("/") for rule in written if rule.scope == "anywhere"}
    upstream: dict[tuple[str, ...], list[Rule]] = {}
    for feature, its_names in names.items():
        for name in its_names:
            if (path := checkout / f"{name}.gitignore").is_file():
                rules = read_template(_text(path), feature, f"{name}.gitignore")
                upstream.setdefault((feature,), []).extend(
                    r._replace(scope="anywhere") if r.pattern.rstrip("/") in everywhere else r
                    for r in rules
                )
    if not upstream:
        raise BreviError(f"{checkout}: it has no template that Brevi knows, such as Go.gitignore")
    replaced = set(upstream)
    for rule in _shipped().templates:
        yield from upstream.pop(rule.features, ()) if rule.features in replaced else (rule,)


def _table(path: Path) -> list[Rule]:
    return read_table(_text(path), str(path))


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_BYTES + 1)
    except OSError as error:
        raise BreviError(f"{path}: {error.strerror}") from error
    if len(data) > _MAX_BYTES:
        raise BreviError(f"{path}: it has more than {_MAX_BYTES:,} bytes")
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return data.decode("utf-16", "replace")
    return data.decode(errors="surrogateescape")
