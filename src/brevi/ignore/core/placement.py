"""Anchors each feature's rules to its folders. A monorepo gets globs, not a line per package."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Final, NamedTuple

from brevi.ignore.core.names import is_safe_negation
from brevi.ignore.core.patterns import Pattern, common_folder, escaped, literals, parse
from brevi.ignore.core.rules import ALWAYS, SECRET, Rule, Rules
from brevi.ignore.core.samples import samples
from brevi.ignore.core.tree import required_literal

EXTRA: Final = "extra"
"""The feature of the user's extra rules."""
EXTRA_REASON: Final = "Your own rule"

_MAX_PLACES: Final = 3


class Line(NamedTuple):
    pattern: str
    reason: str
    feature: str

    @property
    def is_secret(self) -> bool:
        return self.feature.endswith(SECRET)


class Draft(NamedTuple):
    """The lines for a project, before they are compared with its files."""

    lines: tuple[Line, ...]
    literals: tuple[tuple[int, str], ...]
    """For each line that ignores something, its index and its `required_literal`."""
    exempt_folders: tuple[tuple[int, str], ...]
    """The index of a secret's line, and a top-level folder that a table exempts from it."""


@lru_cache(maxsize=64)
def draft_lines(
    rules: Rules,
    project_dirs: tuple[tuple[str, tuple[str, ...]], ...],
    extras: tuple[str, ...] = (),
    secrets: tuple[Line, ...] = (),
) -> Draft:
    """Place the rules of each feature that `project_dirs` lists. No rule is written twice."""
    folders = dict(project_dirs) | dict.fromkeys(ALWAYS, ("",))
    lines: list[Line] = []
    exempt: dict[str, str] = {}
    seen = set()
    for features, section in rules.sections.items():
        if not folders.keys() >= set(features):
            continue
        for line in place_rules(section, folders[features[0]]):
            pattern = parse(line.pattern)
            if pattern and pattern.is_negation and not is_safe_negation(pattern):
                lines = list(_make_room(lines, pattern, exempt))
            elif line.pattern not in seen or line.pattern.startswith("!"):
                seen.add(line.pattern)
                lines.append(line)
    lines += (line for line in secrets if line.pattern not in seen)
    lines += (Line(extra, EXTRA_REASON, EXTRA) for extra in extras if parse(extra))
    patterns = enumerate(parse(line.pattern) for line in lines)
    return Draft(
        tuple(lines),
        tuple((at, required_literal(p)) for at, p in patterns if p and not p.is_negation),
        tuple(
            (at, exempt[each.pattern]) for at, each in enumerate(lines) if each.pattern in exempt
        ),
    )


def _make_room(lines: Iterable[Line], negation: Pattern, exempt: dict[str, str]) -> Iterator[Line]:
    """Apply a table's negation without writing it, by restricting the rules that it overrides.

    An ordinary rule is restricted to the top of its folder, or dropped. A rule for secrets stays.
    If the negation names one top-level folder, that folder is recorded in `exempt`.
    """
    paths = samples(negation)
    top = negation.parts[0]
    for line in lines:
        pattern = parse(line.pattern)
        if not pattern or pattern.is_negation or not any(map(pattern.test(), paths)):
            yield line
        elif line.is_secret:
            is_one_folder = len(negation.parts) > 1 and len(top) > 1 and literals(top) == [top]
            if is_one_folder and pattern.parts == ("**", line.pattern):
                exempt[line.pattern] = top
            yield line
        else:
            shallow = pattern._replace(parts=tuple(p for p in pattern.parts if p != "**"))
            if shallow.parts and not any(map(shallow.test(), paths)):
                slash = "/" * pattern.is_for_folders
                yield line._replace(pattern=f"/{'/'.join(shallow.parts)}{slash}")


def place_rules(rules: Iterable[Rule], folders: Sequence[str]) -> Iterator[Line]:
    """Yield the lines of one feature's rules, for its folders."""
    top = [common_folder(folders)] if folders else []
    # Several projects side by side are a workspace, whose tools write above them and at the root.
    workspace = [] if set(top) <= set(folders) else [*top, ""]
    places = {"beside": _covering({*folders, *workspace}), "top": _covering(top)}
    for features, scope, pattern, reason in rules:
        sign, glob = ("!", pattern[1:]) if pattern.startswith("!") else ("", pattern)
        if scope == "anywhere":
            patterns = [pattern]
        else:
            patterns = [f"{sign}{place}/{glob.removeprefix('/')}" for place in places[scope]]
        yield from (Line(each, reason, " + ".join(features)) for each in patterns)


def _covering(folders: Iterable[str]) -> list[str]:
    """Return a few globs that cover the folders: exact paths if possible, else `/apps/*`, `/*`."""
    split = sorted((folder.split("/") if folder else [] for folder in folders), key=_by_depth)
    for depth_kept in (None, -1, 1, 0):
        families = groupby(split, key=lambda parts: (len(parts), parts[:depth_kept]))
        globs = [_merged(family) for _, family in families]
        if len(globs) - globs.count("") <= _MAX_PLACES:
            break
    return globs


def _merged(folders: Iterable[list[str]]) -> str:
    levels = map(set, zip(*folders, strict=True))
    return "".join(f"/{escaped(names.pop())}" if len(names) == 1 else "/*" for names in levels)


def _by_depth(parts: list[str]) -> tuple[int, list[str]]:
    return len(parts), parts
