"""Edits the code to check whether an arm's edges follow scopes or only match names."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from brevi.bench import scratch
from brevi.bench.figures import table
from brevi.bench.graph.accuracy import OURS
from brevi.bench.graph.arms import ToolGraph
from brevi.bench.graph.bench import Bench, Repository
from brevi.bench.graph.grader import Grader
from brevi.bench.graph.keys import Site
from brevi.bench.graph.mutations.changes import insert
from brevi.bench.graph.mutations.planner import KINDS, LANGUAGES, Mutation, candidates, plan
from brevi.bench.graph.mutations.sources import Sources
from brevi.bench.graph.results import Results
from brevi.bench.processes import RunError
from brevi.errors import BreviError

__all__ = ["Mutated", "lines", "measure"]


class Mutated(msgspec.Struct, frozen=True):
    """One arm's results for one kind of mutation. The counts are of call sites."""

    repository: str
    language: str
    arm: str
    mutation: str
    """`decoy`, `rename` or `shadow`."""
    passed: int
    failed: int
    vacuous: int
    """The sites that the arm had not resolved before the edit. They do not count as passes."""
    failures: list[str]
    """Each failing site, as `file:line name`, and what became of its edge."""


def measure(bench: Bench, seed: int = 1, sites: int = 20) -> Results[Mutated]:
    planned = [(each, _plans(bench, each, seed, sites)) for each in bench.repositories]
    for kind in KINDS:
        if not any(kind in plans for _, plans in planned):
            gaps = [str(gap) for gap in bench.results("mutations", []).gaps if gap.repository]
            raise BreviError(f"no repository has a site for the {kind} mutation ({gaps[0]})")
    rows = [
        row
        for repository, plans in planned
        for kind, mutations in plans.items()
        for row in _rows(bench, repository, kind, mutations)
    ]
    results = bench.results("mutations", rows)
    results.command += f" --seed {seed} --sites {sites}"
    return results


def lines(rows: Sequence[Mutated]) -> Iterator[str]:
    """Tabulate the sites as passed / failed / vacuous, and then list those that Brevi fails."""
    cells: dict[tuple[str, str, str], dict[str, str]] = {}
    for row in rows:
        counts = f"{row.passed} / {row.failed} / {row.vacuous}"
        cells.setdefault((row.repository, row.language, row.arm), {})[row.mutation] = counts
    yield from ("Call sites that passed / failed / were vacuous:", "")
    yield from table(
        ["Repository", "Language", "Arm", *map(str.capitalize, KINDS)],
        ([*who, *(row.get(kind, "not measured") for kind in KINDS)] for who, row in cells.items()),
    )
    if ours := [
        [row.repository, row.mutation, failure]
        for row in rows
        for failure in row.failures
        if row.arm == OURS
    ]:
        yield from table(["Repository", "Mutation", "Where Brevi fails"], ours)


def _plans(
    bench: Bench, repository: Repository, seed: int, limit: int
) -> dict[str, list[Mutation]]:
    if repository.language not in LANGUAGES:
        bench.note_gap("mutations", repository, f"none is written for {repository.language}")
        return {}
    if (key := bench.key(repository)) is None:
        return {}
    sites, sources, plans = candidates(key, seed), Sources(repository), {}
    for kind in KINDS:
        if mutations := plan(kind, sites, sources, repository.language, limit):
            plans[kind] = mutations
        else:
            bench.note_gap(kind, repository, "no site has a certain outcome")
    return plans


def _rows(
    bench: Bench, repository: Repository, kind: str, mutations: list[Mutation]
) -> Iterator[Mutated]:
    with tempfile.TemporaryDirectory(prefix="brevi-bench-") as space:
        # Each arm's copy is made from this one, so that git tracks the new files in it.
        root = scratch.copy(repository.root, Path(space).resolve() / repository.name)
        insert((each for mutation in mutations for each in mutation.insertions), root)
        for arm in bench.releases:
            if (before := bench.tool_graph(arm, repository)) is None:
                continue
            live = [each for each in mutations if any(_ends(before, each.site).values())]
            failures = []
            if live:
                bench.progress(f"{repository.name}: building with {arm}, after the {kind}")
                try:
                    with bench.tool(arm, repository._replace(root=root)) as tool:
                        tool.build()
                        after = tool.read()
                except RunError as error:
                    bench.note_gap(arm, repository, f"after the {kind}: {error}")
                    continue
                failures = [
                    f"{each.site.file}:{each.site.line} {each.site.name}: {fault}"
                    for each in live
                    if (fault := _fault(kind, each, before, after))
                ]
            counts = len(live) - len(failures), len(failures), len(mutations) - len(live)
            yield Mutated(
                repository.name, repository.language, arm, kind, *counts, sorted(failures)
            )


def _ends(tool_graph: ToolGraph, site: Site) -> dict[tuple[str, int], bool]:
    """Map each target of an arm's edges from a site to whether the key agrees with it."""
    grader, ends = Grader([site]), dict[tuple[str, int], bool]()
    for edge in tool_graph.calls:
        if edge.file == site.file and site.start_line <= edge.line <= site.line:
            is_right = grader.verdict(edge)[0] == "correct"
            if is_right or edge.name == site.name:
                end = edge.target_file, edge.target_line
                ends[end] = is_right or ends.get(end, False)
    return ends


def _fault(kind: str, mutation: Mutation, before: ToolGraph, after: ToolGraph) -> str | None:
    """Say how the arm failed the mutation, if it did. Edges that were already wrong are ignored."""
    ends = _ends(after, mutation.site)
    allowed = {*_ends(before, mutation.site), *((i.path, i.line) for i in mutation.insertions)}
    if moved := sorted(end for end, is_right in ends.items() if not (is_right or end in allowed)):
        return "went to {}:{}".format(*moved[0])
    if kind == "decoy":
        return None if any(ends.values()) else "lost"
    return "stayed" if any(ends.values()) else None
