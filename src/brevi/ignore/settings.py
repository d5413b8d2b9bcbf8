"""The `[ignore]` table of the settings."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Final, NamedTuple

from brevi.errors import BreviError
from brevi.ignore.core.block import validate_extra
from brevi.settings import Setting, comma_separated, patterns, read_table


class Settings(NamedTuple):
    extra: tuple[str, ...]
    refused_extra: tuple[str, ...]
    """Negations in the project's own `extra`. They could expose the user's files, so are unused."""
    keep: tuple[str, ...]
    project_keep: tuple[str, ...]
    """`keep` from the project's own file, which may have come with a clone."""


class _Pattern(NamedTuple):
    text: str
    is_cloned: bool
    """Whether it comes from the project's file."""


def load_settings(root: Path) -> Settings:
    values = read_table(root, "ignore", _TABLE)
    extra, keep = values.get("extra", ()), values.get("keep", ())
    refused = [each for each in extra if each.is_cloned and each.text.startswith("!")]
    return Settings(
        extra=tuple(each.text for each in extra if each not in refused),
        refused_extra=tuple(each.text for each in refused),
        keep=tuple(each.text for each in keep if not each.is_cloned),
        project_keep=tuple(each.text for each in keep if each.is_cloned),
    )


def _extras(value: object) -> tuple[str, ...]:
    try:
        return tuple(map(validate_extra, patterns(value)))
    except BreviError as error:
        raise ValueError(f"is refused: {error}") from None


def _with_origin(variable: str, check: Callable[[object], tuple[str, ...]]) -> Setting:
    """Return a setting whose value is the project's `_Pattern`s, and then the user's."""
    return Setting(
        variable,
        lambda value: tuple(_Pattern(text, False) for text in check(value)),
        comma_separated,
        from_project=lambda value: tuple(_Pattern(text, True) for text in check(value)),
        project_value="adds",
    )


_TABLE: Final = {
    "extra": _with_origin("BREVI_IGNORE_EXTRA", _extras),
    "keep": _with_origin("BREVI_IGNORE_KEEP", patterns),
}
