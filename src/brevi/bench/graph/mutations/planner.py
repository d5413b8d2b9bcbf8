"""Chooses the sites to mutate, from the key and the source only, so that no arm affects it."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Final, NamedTuple

from brevi.bench.graph.keys import Site
from brevi.bench.graph.mutations.changes import Insertion
from brevi.bench.graph.mutations.decoy import decoy
from brevi.bench.graph.mutations.rename import rename
from brevi.bench.graph.mutations.shadow import shadow
from brevi.bench.graph.mutations.sources import Call, Sources

LANGUAGES: Final = ("python", "typescript", "go", "java")

KINDS: Final[dict[str, Callable[[Call, str, int, Sources], list[Insertion]]]] = {
    "decoy": decoy,
    "rename": rename,
    "shadow": shadow,
}
"""Each returns no insertions if the mutation's outcome at that call would be uncertain."""

_FIRST_NUMBER: Final = 70001
"""A suffix for new names, so that they cannot collide with the repository's."""


class Mutation(NamedTuple):
    site: Site
    insertions: list[Insertion]


def candidates(key: Sequence[Site], seed: int) -> list[Site]:
    """Return, shuffled by `seed`, the sites whose edges cannot be confused with a neighbour's."""
    crowd = Counter(place for site in key for place in _places(site))
    sites = sorted(
        site
        for site in key
        if site.status == "internal" and not site.overrides
        if all(crowd[place] == 1 for place in _places(site))
    )
    random.Random(seed).shuffle(sites)
    return sites


def plan(
    kind: str, sites: Sequence[Site], sources: Sources, language: str, limit: int
) -> list[Mutation]:
    """Choose mutations whose callees all have different names, so they can share one copy."""
    chosen: dict[str, Mutation] = {}
    for site in sites:
        if len(chosen) == limit:
            break
        call = None if site.name in chosen else sources.call(site)
        if call and (edits := KINDS[kind](call, language, _FIRST_NUMBER + len(chosen), sources)):
            chosen[site.name] = Mutation(site, edits)
    return list(chosen.values())


def _places(site: Site) -> set[tuple[str, int, str]]:
    names = {site.name, *(target.name for target in site.targets)}
    return {(site.file, n, name) for n in range(site.start_line, site.line + 1) for name in names}
