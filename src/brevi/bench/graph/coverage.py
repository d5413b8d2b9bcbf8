"""CodeGraph's own metric: the share of files with a symbol that have a dependent in another file.

A wrong edge raises it as much as a right one, so it is reproduced and never scored.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set

import msgspec

from brevi.bench.figures import table
from brevi.bench.graph.arms import ToolGraph
from brevi.bench.graph.bench import Bench
from brevi.bench.graph.results import Results


class Reach(msgspec.Struct, frozen=True):
    """A number of files, and how many of them are covered under each definition."""

    files: int
    incoming: int
    """The files that another file has an edge to."""
    either: int
    """The files with an edge to or from another file."""


class Coverage(msgspec.Struct, frozen=True):
    repository: str
    language: str
    kind: str
    arm: str
    own: Reach
    """Coverage of the files in the language where this arm saw a symbol."""
    common: Reach
    """Coverage of the files where any arm saw a symbol."""
    unseen: list[str]
    """The files in which only other arms saw a symbol."""


def measure(bench: Bench) -> Results[Coverage]:
    rows = []
    for repository in bench.repositories:
        subject = repository.name, repository.language, repository.kind
        tool_graphs = {
            arm: found for arm in bench.releases if (found := bench.tool_graph(arm, repository))
        }
        seen = {
            arm: set(filter(repository.holds, s.symbol_files)) for arm, s in tool_graphs.items()
        }
        common = {file for files in seen.values() for file in files}
        for arm, tool_graph in tool_graphs.items():
            if own := seen[arm]:
                reaches = _reach(tool_graph, own), _reach(tool_graph, common)
                rows.append(Coverage(*subject, arm, *reaches, sorted(common - own)))
            else:
                bench.note_gap(arm, repository, f"it saw no symbol in {repository.language}")
    return bench.results("coverage", rows)


def lines(rows: Sequence[Coverage]) -> Iterator[str]:
    yield from table(
        [
            *("Repository", "Arm", "Own files (distinct)", "Incoming", "Either direction"),
            *("Common files (distinct)", "Incoming", "Either direction", "Files seen empty"),
        ],
        (
            [row.repository, row.arm, *_cells(row.own), *_cells(row.common), f"{len(row.unseen):,}"]
            for row in rows
        ),
    )
    yield from ("Coverage is not scored: a wrong edge raises it as much as a right one.", "")


def _reach(tool_graph: ToolGraph, files: Set[str]) -> Reach:
    crossing = [(here, there) for here, there in tool_graph.dependencies if here != there]
    targets = {there for _, there in crossing}
    ends = targets | {here for here, _ in crossing}
    return Reach(len(files), len(files & targets), len(files & ends))


def _cells(reach: Reach) -> list[str]:
    shares = (f"{count / reach.files:.3f}" for count in (reach.incoming, reach.either))
    return [f"{reach.files:,}", *shares]
