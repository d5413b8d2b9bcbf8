"""Times several tools side by side.

The tools take turns in each round, so background load slows them all alike. The first round of each
measurement warms the caches and is discarded.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Final, Literal, NamedTuple, TypeAlias

from brevi.bench import scratch
from brevi.bench.figures import Figure
from brevi.bench.graph.arms import Brevi, CodeGraph, Tool
from brevi.bench.graph.edits import Changes, Edit
from brevi.bench.processes import RunError

Measure: TypeAlias = Literal["wall", "cpu", "serial", "memory", "index", "floor", "sync", "callers"]
"""`memory` and `index` are in bytes and the rest in seconds. The first five are a cold build's.

`serial` is the CPU time of the main process.
"""

Progress: TypeAlias = Callable[[str], None]
_Step: TypeAlias = Callable[[Tool, int], dict[Measure, float]]
_Edges: TypeAlias = frozenset[tuple[object, ...]]

_QUERIED: Final = (Brevi, CodeGraph)
"""The tools whose `callers` is timed."""
_QUERIES_PER_RUN: Final = 5
"""A query is short and therefore noisy, so it is repeated more often."""


class Costs(NamedTuple):
    figures: dict[Measure, Figure]
    gaps: tuple[str, ...]
    """Why figures are missing."""


class Trial:
    """If Brevi fails, the trial ends. If a peer fails, its figures get a gap."""

    def __init__(self, tools: Sequence[Tool], runs: int, progress: Progress) -> None:
        self._tools = list(tools)
        self._runs = runs
        self._progress = progress
        self._figures: dict[Tool, dict[Measure, Figure]] = defaultdict(dict)
        self._gaps: dict[Tool, list[str]] = defaultdict(list)
        self._edges_after_changes: dict[Tool, _Edges] = {}
        self.sync_differs: dict[Tool, int] = {}
        self.rebuild_differs: dict[Tool, int] = {}

    def edits(self, file: str) -> tuple[Edit, ...]:
        """Return the edits that `time_syncs` makes."""
        return tuple(Edit(file, number) for number in range(1 + self._runs))

    def warm_up(self, changes: Changes | None = None) -> None:
        """Build once, untimed. With `changes`, build the changed tree for `compare_syncs`."""

        def build(tool: Tool, _round: int) -> dict[Measure, float]:
            if changes is None:
                tool.build()
            else:
                with changes.applied(tool.root):
                    tool.build()
                    self._edges_after_changes[tool] = _edges(tool)
            return {}

        # A tool with no index has nothing to query or to sync.
        self._tools = self._take_turns("cold build, warm-up", self._tools, build, warm_ups=1)
        scratch.settle(tool.root for tool in self._tools)

    def time_builds(self, *, with_floor: bool, compare: bool = False) -> None:
        """Time the cold builds. Call this after `warm_up`."""
        graphs: dict[Tool, set[_Edges]] = defaultdict(set)

        def build(tool: Tool, _round: int) -> dict[Measure, float]:
            run = tool.build()
            found: dict[Measure, float] = {"wall": run.wall, "cpu": run.cpu}
            found["index"] = tool.index_size()
            if run.memory:  # It is 0 if the build ended before the first sample.
                found["memory"], found["serial"] = run.memory, run.main_cpu
            if compare:
                graphs[tool].add(_edges(tool))
            if with_floor and isinstance(tool, Brevi):
                found["floor"] = tool.parse_floor()
            return found

        self._tools = self._take_turns("cold build", self._tools, build, runs=self._runs)
        if compare and self._runs > 1:
            for tool in self._tools:
                first, *others = graphs[tool]
                unsteady = first.union(*others) - first.intersection(*others)
                self.rebuild_differs[tool] = len(unsteady)

    def time_callers(self, symbol: str, file: str) -> None:
        name = file.rpartition("/")[2]
        self._take_turns(
            "callers",
            [tool for tool in self._tools if isinstance(tool, _QUERIED)],
            lambda tool, _round: {"callers": tool.callers(symbol, expected=name).wall},
            warm_ups=1,
            runs=self._runs * _QUERIES_PER_RUN,
        )

    def time_syncs(self, file: str) -> None:
        """Time the syncs. Call this last, since a freshly edited file slows the other steps."""
        edits = self.edits(file)

        def sync(tool: Tool, number: int) -> dict[Measure, float]:
            edit = edits[number]
            if isinstance(tool, _QUERIED):
                return {"sync": tool.sync(edit).wall}
            edit.apply(tool.root)
            run = tool.run(*tool.sync_arguments)
            if not any(call.name == edit.callee for call in tool.read().calls):
                built = self._edges_after_changes.get(tool)
                is_blind = built is not None and not any(edit.callee in edge for edge in built)
                excuse = ", as does its cold build" if is_blind else ""
                raise RunError(f"its index lacks the new call to {edit.callee}{excuse}")
            return {"sync": run.wall}

        for tool in self._tools:
            if not tool.sync_arguments:
                self._gaps[tool].append("sync: it has no incremental sync")
        self._tools = [tool for tool in self._tools if tool.sync_arguments]
        self._take_turns("sync", self._tools, sync, warm_ups=1, runs=self._runs)

    def compare_syncs(self, changes: Changes) -> None:
        """Compare a sync with a cold build. Call this after `time_syncs`, with the same changes.

        `changes` must be those that were given to `warm_up`.
        """

        def sync(tool: Tool, _round: int) -> dict[Measure, float]:
            changes.apply(tool.root)
            tool.run(*tool.sync_arguments)
            self.sync_differs[tool] = len(_edges(tool) ^ self._edges_after_changes[tool])
            return {}

        self._take_turns("sync after a rename and a delete", self._tools, sync, warm_ups=1)

    def costs(self, tool: Tool) -> Costs:
        return Costs(self._figures[tool], tuple(self._gaps[tool]))

    def _take_turns(
        self, stage: str, tools: Sequence[Tool], step: _Step, *, warm_ups: int = 0, runs: int = 0
    ) -> list[Tool]:
        """Record the step's figures, and return the tools that got through every round."""
        self._progress(stage)
        rounds: dict[Tool, list[dict[Measure, float]]] = {tool: [] for tool in tools}
        for number in range(warm_ups + runs):
            for tool in list(rounds):
                try:
                    rounds[tool].append(step(tool, number))
                except RunError as error:
                    if isinstance(tool, Brevi):
                        raise RunError(f"{stage}: {error}") from error
                    self._gaps[tool].append(f"{stage}: {error}")
                    del rounds[tool]
        for tool, done in rounds.items():
            timed = done[warm_ups:]
            for measure in timed[0] if timed else ():
                if all(measure in found for found in timed):
                    self._figures[tool][measure] = Figure.of(found[measure] for found in timed)
        return list(rounds)


def _edges(tool: Tool) -> _Edges:
    """Return a tool's distinct calls and its distinct file-to-file dependencies."""
    tool_graph = tool.read()
    calls = {(c.file, c.line, c.target_file, c.target_line, c.name) for c in tool_graph.calls}
    return frozenset(calls | {pair for pair in tool_graph.dependencies if pair[0] != pair[1]})
