"""Grades a tool's calls against a compiler's answer key.

An edge is compared with the call sites in its file that span its line. The verdict is:
    correct   if one of those calls goes to the edge's target;
    dispatch  if the edge's target overrides the target of one of them (neither right nor wrong);
    wrong     if the compiler resolved every call of that name there, each to something else;
    unjudged  otherwise.

    correct   if one of them goes to its target;
    dispatch  if its target overrides where one of them goes: neither right nor wrong;
    wrong     if the compiler knows where each call of that name goes, and it is elsewhere;
    unjudged  otherwise.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Final, NamedTuple

import msgspec

from brevi.bench.graph.keys import Site, Target

_CONSTRUCTORS: Final = frozenset({"__init__", "__new__", "constructor", "<init>"})


class Edge(NamedTuple):
    file: str
    line: int
    target_file: str
    target_line: int
    target_name: str

    @property
    def name(self) -> str:
        return re.split(r"\.|::", self.target_name)[-1]


class Grade(msgspec.Struct, frozen=True):
    """The first five fields count distinct edges. The others count call sites."""

    correct: int
    wrong: int
    dispatch: int
    unjudged: int
    uncovered: int
    """The edges in files that the compiler did not read."""
    found: int
    internal: int
    sites: int
    misses: dict[str, int]
    """The internal sites that were not found, by cause."""
    pairs_found: int = 0
    pairs: int = 0
    """Distinct (calling file, target) pairs, for tools that keep one call site of each pair."""

    def __post_init__(self) -> None:
        edges = self.correct, self.wrong, self.dispatch, self.unjudged, self.uncovered
        if min(edges) < 0 or not 0 <= self.found <= self.internal <= self.sites:
            raise ValueError("its counts contradict each other")


def distinct(edges: Iterable[Edge]) -> list[Edge]:
    """Keep one edge for each calling line and target location."""
    return list({edge[:4]: edge for edge in sorted(edges)}.values())


class Grader:
    def __init__(self, sites: Sequence[Site]) -> None:
        self.sites = sites
        self._files = {site.file for site in sites}
        self._spanning: defaultdict[tuple[str, int], list[int]] = defaultdict(list)
        self._class_names: defaultdict[tuple[str, int], set[str]] = defaultdict(set)
        for number, site in enumerate(sites):
            for line in range(site.start_line, site.line + 1):
                self._spanning[site.file, line].append(number)
            for target in site.targets if site.status == "internal" else ():
                if target.name in _CONSTRUCTORS:
                    for line in range(target.start_line, target.line + 1):
                        self._class_names[target.file, line].add(site.name)

    def grade(self, edges: Iterable[Edge]) -> Grade:
        counts: Counter[str] = Counter()
        concerned: defaultdict[str, set[int]] = defaultdict(set)
        for edge in distinct(edges):
            verdict, numbers = self.verdict(edge)
            counts[verdict] += 1
            concerned[verdict].update(numbers)
        internal = {n for n, site in enumerate(self.sites) if site.status == "internal"}
        found = internal & concerned["correct"]
        misses = Counter(self._cause(number, concerned) for number in sorted(internal - found))
        return Grade(
            correct=counts["correct"],
            wrong=counts["wrong"],
            dispatch=counts["dispatch"],
            unjudged=counts["unjudged"],
            uncovered=counts["uncovered"],
            found=len(found),
            internal=len(internal),
            sites=len(self.sites),
            misses=dict(misses.most_common()),
            pairs_found=self._pairs(found),
            pairs=self._pairs(internal),
        )

    def verdict(self, edge: Edge) -> tuple[str, list[int]]:
        """Return the verdict, and the numbers of the sites on which it rests."""
        if edge.file not in self._files:
            return "uncovered", []
        near = [(n, self.sites[n]) for n in self._spanning.get((edge.file, edge.line), ())]
        # A parameter shares its line with its function, so a variable must match by name too.
        if right := [n for n, s in near if _ends_at(edge, s.targets, s.status != "internal")]:
            return "correct", right
        if below := [n for n, site in near if _ends_at(edge, site.overrides, False)]:
            return "dispatch", below
        names = {edge.name}
        if edge.name in _CONSTRUCTORS:
            names |= self._class_names.get((edge.target_file, edge.target_line), set())
        alike = {n: s.status for n, s in near if names & {s.name, *(t.name for t in s.targets)}}
        return "wrong" if alike and "unknown" not in alike.values() else "unjudged", list(alike)

    def _pairs(self, numbers: Iterable[int]) -> int:
        return len({(self.sites[number].file, self.sites[number].targets) for number in numbers})

    def _cause(self, number: int, concerned: defaultdict[str, set[int]]) -> str:
        site = self.sites[number]
        if number in concerned["dispatch"]:
            return "bound to an override"
        if number in concerned["wrong"]:
            return "bound to a namesake"
        if any(target.name != site.name for target in site.targets):
            return "no edge: a constructor or an alias"
        is_near = any(target.file == site.file for target in site.targets)
        return f"no edge: into {'the same' if is_near else 'another'} file"


def _ends_at(edge: Edge, targets: Iterable[Target], by_name: bool) -> bool:
    """Whether the edge ends at one of the targets.

    A tool may locate a declaration by the line of its name, its decorators or its doc comment.
    """
    return any(
        edge.target_file == target.file
        and (target.doc_line or target.start_line) <= edge.target_line <= target.line
        and (edge.name == target.name or not (by_name or edge.target_line < target.start_line))
        for target in targets
    )
