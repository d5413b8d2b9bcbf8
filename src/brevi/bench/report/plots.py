"""The plots of the graph benchmark."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Final

from brevi.bench.graph.accuracy import Accuracy
from brevi.bench.graph.arms import ARMS
from brevi.bench.report.svg import Axis, label, legend, mark, picture, rule, scale_below

ACCURACY: Final = "Precision against recall, with a mark for each tool on each repository"
COST: Final = "The cost of each tool on each repository, as medians on logarithmic scales"

Panel = Mapping[tuple[str, str], float]
"""A value for each repository and arm."""

_WIDTH: Final = 840
_TOP: Final = 56
_ROW: Final = 44
_GUTTER: Final = 44


def accuracy(rows: Sequence[Accuracy]) -> str | None:
    """Plot precision against recall. An arm with no judged edge is left out."""
    points = [
        (row, row.recall[0] / row.recall[1], row.precision[0] / row.precision[1])
        for row in rows
        if row.precision[1] and row.recall[1]
    ]
    if not points:
        return None
    lowest = min(9, math.floor(10 * min(precision for _, _, precision in points)))
    across = Axis([tenth / 10 for tenth in range(11)], 76, _WIDTH - 30)
    up = Axis([tenth / 10 for tenth in range(lowest, 11)], 460, _TOP)
    series = _series(row.arm for row, _, _ in points)
    parts = [*legend(((n, arm) for arm, n in series.items()), across.start + 5, 24)]
    parts += scale_below(across, up.end, up.start, "Recall, of the calls into the repository")
    for tick in up.ticks:
        y = up.place(tick)
        parts += rule(across.start, y, across.end, y), label(64, y + 4.5, f"{tick:g}", "end")
    parts.append(label(26, (up.start + up.end) / 2, "Precision, of distinct edges", upright=True))
    for row, recall, precision in points:
        title = f"{row.arm} on {row.repository}: {precision:.3f} / {recall:.3f}"
        parts.append(mark(series[row.arm], across.place(recall), up.place(precision), title))
    return picture(ACCURACY, _WIDTH, 520, parts)


def cost(panels: Mapping[str, Panel]) -> str | None:
    """Plot the costs. Each panel's key says what it measures, with the unit."""
    panels = {name: {k: v for k, v in each.items() if v > 0} for name, each in panels.items()}
    panels = {name: panel for name, panel in panels.items() if panel}
    if not panels:
        return None
    repositories = list(dict.fromkeys(name for panel in panels.values() for name, _ in panel))
    series = _series(arm for panel in panels.values() for _, arm in panel)
    left = 36 + 7 * min(24, max(map(len, repositories)))
    step = (_WIDTH - left + 12) / len(panels)
    parts = [*legend(((n, arm) for arm, n in series.items()), left + 5, 24)]
    for number, name in enumerate(repositories):
        parts.append(label(left - 14, _TOP + (number + 0.5) * _ROW + 4.5, name, "end"))
    for number, (name, panel) in enumerate(panels.items()):
        start = left + number * step
        axis = Axis(_decades(list(panel.values())), start, start + step - _GUTTER, True)
        parts += _panel(name, panel, axis, repositories, series)
    height = _TOP + _ROW * len(repositories) + 80
    parts.append(label(_WIDTH / 2, height - 14, "Medians, on logarithmic scales. Left is better."))
    return picture(COST, _WIDTH, height, parts)


def _panel(
    name: str, panel: Panel, axis: Axis, repositories: Sequence[str], series: Mapping[str, int]
) -> Iterator[str]:
    bottom = _TOP + _ROW * len(repositories)
    yield from scale_below(axis, _TOP, bottom, name)
    yield from (rule(axis.start, y, axis.end, y) for y in range(_TOP, bottom + 1, _ROW))
    for (repository, arm), value in panel.items():
        # Each arm has its own height in the row, so that equal figures do not hide each other.
        depth = repositories.index(repository) + ([*series].index(arm) + 1) / (len(series) + 1)
        title = f"{arm} on {repository}: {value:,.2f}"
        yield mark(series[arm], axis.place(value), _TOP + depth * _ROW, title)


def _series(arms: Iterable[str]) -> dict[str, int]:
    """Number the arms so that each has the same mark in every plot."""
    present = dict.fromkeys(arms)
    return {arm: n for n, arm in enumerate(dict.fromkeys([*ARMS, *present])) if arm in present}


def _decades(values: Sequence[float]) -> list[float]:
    low = math.floor(math.log10(min(values)))
    high = max(low + 1, math.ceil(math.log10(max(values))))
    return [10.0**power for power in range(low, high + 1)]
