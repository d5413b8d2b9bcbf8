"""Mines a corpus, and formats the result as a rules table that lists its sources."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Final, NamedTuple

from brevi.errors import BreviError
from brevi.ignore.core.mining import MinedRule, Thresholds, as_row, mine
from brevi.ignore.core.rules import format_table
from brevi.ignore.corpus import Repository, read_corpus
from brevi.ignore.rule_files import load_rules

__all__ = ["DEFAULTS", "Mined", "MinedRule", "mine_rules", "mined"]

DEFAULTS: Final = Thresholds()


class Mined(NamedTuple):
    text: str
    """The table, as `--rules-table` reads it."""
    rules: tuple[MinedRule, ...]
    repositories: int


def mine_rules(
    corpus: str | os.PathLike[str],
    *,
    templates: str | os.PathLike[str] | None = None,
    min_support: float = DEFAULTS.min_support,
    min_repos: int = DEFAULTS.min_repos,
    min_lift: float = DEFAULTS.min_lift,
    max_harm: float = DEFAULTS.max_harm,
    max_rules: int = DEFAULTS.max_rules,
) -> Mined:
    """Learn ignore rules from a file of JSON Lines, each with a `tree` and a `gitignore`."""
    thresholds = Thresholds(min_support, min_repos, min_lift, max_harm, max_rules)
    checkout = None if templates is None else Path(templates)
    return mined(read_corpus(Path(corpus)), checkout, thresholds)


def mined(corpus: Iterable[Repository], templates: Path | None, thresholds: Thresholds) -> Mined:
    _check(thresholds)
    known = load_rules(templates)
    repositories = _distinct(corpus)
    rules = mine(
        ((each.tree, each.gitignore) for each in repositories), known.templates, thresholds
    )
    flags = [
        f"--{name.replace('_', '-')} {value:g}" for name, value in thresholds._asdict().items()
    ]
    digest = known.templates_hash[:12]
    comments = [
        f"Mined from {len(repositories):,} repositories, less what templates {digest} cover:",
        " ".join(["  brevi ignore mine CORPUS", *flags, *["--templates DIR"] * bool(templates)]),
        *_sources(repositories),
    ]
    lines = [*(f"# {each}".rstrip() for each in comments), "", *format_table(map(as_row, rules))]
    return Mined("".join(f"{line}\n" for line in lines), tuple(rules), len(repositories))


def _check(thresholds: Thresholds) -> None:
    for name, value in thresholds._asdict().items():
        is_share = name in ("min_support", "max_harm")
        if not (0 <= value <= 1 if is_share else value >= 1):
            expected = "from 0 to 1" if is_share else "1 or more"
            raise BreviError(f"{name.replace('_', '-')} is {value}; it must be {expected}")


def _distinct(corpus: Iterable[Repository]) -> list[Repository]:
    """Keep one record for each name. The choice does not depend on the order of the records."""
    records = sorted(each._replace(earlier_tree=()) for each in corpus)
    named = {each.name.casefold(): each for each in records if each.name}
    return [*(named[name] for name in sorted(named)), *(each for each in records if not each.name)]


def _sources(repositories: Iterable[Repository]) -> Iterator[str]:
    if named := [each for each in repositories if each.name]:
        yield ""
    for each in named:
        yield "".join(filter(str.isprintable, f"{each.name} {each.commit[:12]}"))
