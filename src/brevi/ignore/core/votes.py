"""Collects what one repository's .gitignore ignores and the written rules do not.

Each line is a vote for the paths that it ignores, so that spellings agree: `/out`, `out/**` and
`[Oo]ut/` all vote for `out`, and `*.py[co]` for what `*.pyc` and `*.pyo` do.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Final, NamedTuple

from brevi.ignore.core.detection import Detection
from brevi.ignore.core.generation import generate
from brevi.ignore.core.patterns import Matcher, Pattern, literals, parse
from brevi.ignore.core.rules import Rules
from brevi.ignore.core.samples import ANYTHING, samples
from brevi.ignore.core.tree import Tree

# Two spaces end a table's column, and ` #` is a comment that git takes for part of the pattern.
_UNFIT: Final = re.compile(r"^[ #!]| $| [ #]")


class Vote(NamedTuple):
    glob: str
    """Relative to a project's folder, with no slash at either end."""
    is_anchored: bool
    is_for_folders: bool
    features: frozenset[str]
    """The features that the vote counts for. `web/out` does not count for a Go module in `api`."""


def votes(found: Detection, lines: Sequence[str], templates: Rules) -> dict[str, list[Vote]]:
    """Return the votes, keyed by the lower-case path that each one is for."""
    # An empty tree means that no rule is narrowed.
    generated = generate(found._replace(tree=Tree(())), templates)
    covered = Matcher(line.pattern for line in generated.lines)
    project_dirs: dict[str, set[str]] = {}
    for finding in found.findings:
        for folder in finding.folders:
            project_dirs.setdefault(folder, set()).add(finding.feature)
    project_dirs[""] = {finding.feature for finding in found.findings}

    cast: dict[str, list[Vote]] = {}
    for pattern, in_effect in _ignoring(lines):
        home, vote = _vote(pattern, project_dirs)
        if not vote.glob.isprintable() or _UNFIT.search(vote.glob) or not _is_specific(vote):
            continue
        for path in paths_of(vote.glob):
            forms = _forms(f"{home}/{path}".removeprefix("/"), vote)
            if any(map(in_effect.ignores, forms)) and not any(map(covered.deciding, forms)):
                cast.setdefault(path.lower(), []).append(vote)
    return cast


def paths_of(glob: str) -> list[str]:
    return samples(Pattern(tuple(glob.split("/")), is_negation=False, is_for_folders=False))


def _ignoring(lines: Iterable[str]) -> Iterator[tuple[Pattern, Matcher]]:
    """Yield each ignoring pattern, with a matcher for it and the negations after it."""
    negations: list[str] = []
    for line in dict.fromkeys(reversed(list(lines))):
        if (pattern := parse(line)) and pattern.is_negation:
            negations.insert(0, line)
        elif pattern:
            yield pattern, Matcher([line, *negations])


def _vote(pattern: Pattern, project_dirs: Mapping[str, set[str]]) -> tuple[str, Vote]:
    """Return the innermost project's folder that a pattern starts with, and the vote from there."""
    parts, is_for_folders = list(pattern.parts), pattern.is_for_folders
    while len(parts) > 1 and parts[-1] in ("*", "**"):
        del parts[-1]
        is_for_folders = True
    depth = max(depth for depth in range(len(parts)) if "/".join(parts[:depth]) in project_dirs)
    home, glob = "/".join(parts[:depth]), "/".join(parts[depth:])
    name = re.sub(r"^(\*\*/)+", "", glob)
    return home, Vote(
        name, bool(home) or name == glob, is_for_folders, frozenset(project_dirs[home])
    )


def _is_specific(vote: Vote) -> bool:
    """Reject `*` and `.*`, which only make sense with the negations that follow them."""
    return bool("".join(literals(vote.glob)).strip("./"))


def _forms(path: str, vote: Vote) -> list[str]:
    """A line without a last slash does not say whether it means a file or a folder."""
    inside = f"{path}/{ANYTHING}"
    return [inside] if vote.is_for_folders else [path, inside]
