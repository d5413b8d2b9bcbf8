"""Timing tools side by side.

They take turns, run by run, so that whatever else slows the machine slows them alike. The first
round of each measure warms the caches and is thrown away.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Final, Literal, NamedTuple, TypeAlias

from brevi.bench.figures import Figure
from brevi.bench.graph.arms import Brevi, Tool
from brevi.bench.graph.edits import Edit
from brevi.bench.processes import RunError

Measure: TypeAlias = Literal["wall", "cpu", "memory", "index", "floor", "sync", "callers"]
"""`memory` and `index` are in bytes and the rest in seconds. The first four are a cold build's."""

Progress: TypeAlias = Callable[[str], None]
_Step: TypeAlias = Callable[[Tool, int], dict[Measure, float]]

_QUERIES_PER_RUN: Final = 5
"""A query is short, and so more at the mercy of noise."""


class Costs(NamedTuple):
    figures: dict[Measure, Figure]
    gaps: tuple[str, ...]
    """Why figures are missing."""


class Trial:
    """A failure of Brevi ends the trial. One of a peer leaves a gap in its figures."""

    def __init__(self, tools: Sequence[Tool], runs: int, progress: Progress) -> None:
        self._tools = list(tools)
        self._runs = runs
        self._progress = progress
        self._figures: dict[Tool, dict[Measure, Figure]] = defaultdict(dict)
        self._gaps: dict[Tool, list[str]] = defaultdict(list)

    def time_builds(self, *, with_floor: bool) -> None:
        def build(tool: Tool, _round: int) -> dict[Measure, float]:
            run = tool.build()
            found: dict[Measure, float] = {"wall": run.wall, "cpu": run.cpu}
            found["index"] = tool.index_size()
            if run.memory:  # Else it ended before the first sample.
                found["memory"] = run.memory
            if with_floor and isinstance(tool, Brevi):
                found["floor"] = tool.parse_floor()
            return found

        # A tool with no index has nothing to query or to sync.
        self._tools = self._take_turns("cold build", self._runs, build)

    def time_callers(self, symbol: str, file: str) -> None:
        name = file.rpartition("/")[2]
        self._take_turns(
            "callers",
            self._runs * _QUERIES_PER_RUN,
            lambda tool, _round: {"callers": tool.callers(symbol, expected=name).wall},
        )

    def time_syncs(self, file: str) -> None:
        """This comes last, since a file that was just edited would slow the other measures."""
        self._take_turns(
            "sync", self._runs, lambda tool, number: {"sync": tool.sync(Edit(file, number)).wall}
        )

    def costs(self, tool: Tool) -> Costs:
        return Costs(self._figures[tool], tuple(self._gaps[tool]))

    def _take_turns(self, stage: str, runs: int, step: _Step) -> list[Tool]:
        """Record the step's figures, and return the tools that got through every round."""
        self._progress(stage)
        rounds: dict[Tool, list[dict[Measure, float]]] = {tool: [] for tool in self._tools}
        for number in range(1 + runs):
            for tool in list(rounds):
                try:
                    rounds[tool].append(step(tool, number))
                except RunError as error:
                    if isinstance(tool, Brevi):
                        raise RunError(f"{stage}: {error}") from error
                    self._gaps[tool].append(f"{stage}: {error}")
                    del rounds[tool]
        for tool, (_warm_up, *timed) in rounds.items():
            for measure in timed[0]:
                if all(measure in found for found in timed):
                    self._figures[tool][measure] = Figure.of(found[measure] for found in timed)
        return list(rounds)
