"""Keeps a file ignored when rewriting the block would otherwise make it visible to git."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final, NamedTuple

from brevi.ignore.core.ignore_files import Verdict
from brevi.ignore.core.patterns import ancestors, escaped, parse
from brevi.ignore.core.tree import Tree

KEPT_COMMENT: Final = "# Kept by `brevi ignore apply`, because these were ignored before"


class Exposure(NamedTuple):
    """An untracked file that git ignores now, and would not ignore with the new text."""

    path: str
    before: Verdict | None
    """The line that ignores it now. It is None if the line is in none of the project's files."""
    is_rule_removed: bool
    """True if the new text no longer has that line."""


class Remedy(NamedTuple):
    rules: tuple[str, ...]
    """Removed lines to put back. They go above the user's lines, whose negations still win."""
    paths: tuple[str, ...]
    """Rules for exact paths. They go at the end of the file, where they outrank every line."""


def remedy(exposures: Iterable[Exposure], project: Tree) -> Remedy:
    """Return lines that keep each file ignored and hide none of the `project`'s own files."""
    rules, paths = set(), set()
    for path, before, is_rule_removed in exposures:
        pattern = parse(before.pattern) if before and is_rule_removed else None
        if before and pattern and not project.matching(pattern, any_case=True):
            rules.add(before.pattern)
            continue
        was_ignored = (
            each for each in ancestors(path) if before and len(each) >= len(before.matched) - 1
        )
        folder = next((each for each in was_ignored if each not in project.folders), None)
        paths.add(f"/{escaped(folder)}/" if folder else f"/{escaped(path)}")
    return Remedy(tuple(sorted(rules)), tuple(sorted(paths)))
