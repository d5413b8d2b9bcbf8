"""The cost benchmark's results as Markdown, with each target met or missed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, NamedTuple

from brevi.bench.figures import table
from brevi.bench.graph.cost import Comparison, Comparisons, Growth, Scaling
from brevi.bench.graph.trial import Costs, Measure
from brevi.bench.provenance import Provenance


class _Column(NamedTuple):
    title: str
    unit: float
    decimals: int


_COLUMNS: Final[dict[Measure, _Column]] = {
    "wall": _Column("Cold build, s", 1, 2),
    "cpu": _Column("CPU, s", 1, 2),
    "memory": _Column("Peak memory, MB", 1e6, 0),
    "index": _Column("Index, MB", 1e6, 1),
    "sync": _Column("Sync, ms", 1e-3, 0),
    "callers": _Column("`callers`, ms", 1e-3, 0),
}
_FLOOR: Final = _Column("Parse floor, CPU s", 1, 3)

_PEER_TARGETS: Final[dict[Measure, tuple[str, float]]] = {
    "wall": ("Cold build", 0.5),
    "memory": ("Peak memory", 0.5),
    "index": ("Index", 0.5),
    "sync": ("Sync", 0.25),
    "callers": ("`callers`", 1),
}
"""The most that Brevi may cost, as a share of what CodeGraph does."""
_FLOOR_TARGET: Final = 5
_GROWTH_TARGET: Final = 1.2
"""Ten times the files may take twelve times as long."""
_SYNC_SHARE_TARGET: Final = 0.05

_GAP: Final = "not measured"


def comparison_lines(results: Comparisons) -> Iterator[str]:
    repositories = results.repositories
    yield from table(
        ["Repository", "Tool", *(column.title for column in _COLUMNS.values())],
        (
            [result.repository, tool, *(_cell(costs, measure) for measure in _COLUMNS)]
            for result in repositories
            for tool, costs in (("Brevi", result.brevi), ("CodeGraph", result.codegraph))
        ),
    )
    yield from table(
        [
            "Brevi / CodeGraph",
            *(f"{title}, at most {most}" for title, most in _PEER_TARGETS.values()),
            _FLOOR.title,
            f"CPU / floor, at most {_FLOOR_TARGET} if large",
        ],
        map(_ratios, repositories),
    )
    yield from table(
        ["Repository", "Commit", "Files", "Edited file", "Symbol"],
        ([*_identity(r), f"`{r.edited_file}`", f"`{r.symbol}`"] for r in repositories),
    )
    gaps = [f"- CodeGraph on {r.repository}, {g}" for r in repositories for g in r.codegraph.gaps]
    if gaps:
        yield from ("Gaps:", "", *gaps, "")
    yield from _conditions(results.provenance, results.runs)
    if results.codegraph_version:
        yield f"CodeGraph {results.codegraph_version}. The target for a sync is set for Django."


def scaling_lines(results: Scaling) -> Iterator[str]:
    measures: list[Measure] = [measure for measure in _COLUMNS if measure != "callers"]
    yield from table(
        ["Repository", "Copies", *(_COLUMNS[measure].title for measure in measures)],
        (
            [result.repository, str(copies), *(_cell(costs, measure) for measure in measures)]
            for result in results.repositories
            for copies, costs in ((1, result.one), (results.copies, result.many))
        ),
    )
    most = _GROWTH_TARGET * results.copies
    yield from table(
        [
            *("Repository", "Commit", "Files"),
            f"Time / one copy's, at most {most:g}",
            "Peak memory / one copy's",
            f"Sync / cold build, at most {_SYNC_SHARE_TARGET}",
        ],
        (
            [
                *_identity(result),
                _ratio(result.many, "wall", result.one, "wall", most),
                _ratio(result.many, "memory", result.one, "memory"),
                _ratio(result.many, "sync", result.many, "wall", _SYNC_SHARE_TARGET),
            ]
            for result in results.repositories
        ),
    )
    yield from _conditions(results.provenance, results.runs)


def _ratios(result: Comparison) -> list[str]:
    ours, theirs = result.brevi, result.codegraph
    return [
        result.repository,
        *(_ratio(ours, name, theirs, name, most) for name, (_, most) in _PEER_TARGETS.items()),
        ours.figures["floor"].written(_FLOOR.unit, _FLOOR.decimals),
        _ratio(ours, "cpu", ours, "floor"),
    ]


def _ratio(
    costs: Costs, measure: Measure, base: Costs, base_measure: Measure, most: float | None = None
) -> str:
    above, below = costs.figures.get(measure), base.figures.get(base_measure)
    if above is None or below is None or not below.median:
        return _GAP
    ratio = above.median / below.median
    text = f"{ratio:.{3 if ratio < 1 else 2}f}"
    return text if most is None else f"{text} {'met' if ratio <= most else '**missed**'}"


def _cell(costs: Costs, measure: Measure) -> str:
    figure, column = costs.figures.get(measure), _COLUMNS[measure]
    return figure.written(column.unit, column.decimals) if figure else _GAP


def _identity(result: Comparison | Growth) -> list[str]:
    return [result.repository, (result.commit or "none")[:12], f"{result.files:,}"]


def _conditions(origin: Provenance, runs: int) -> Iterator[str]:
    core = "compiled" if origin.compiled else "plain Python"
    yield f"Medians and ranges of at least {runs} runs after a warm-up, on {origin.date[:10]}."
    yield (
        f"{origin.processor}, {origin.cores} cores, {origin.memory / 2**30:.0f} GiB, "
        f"{origin.system}."
    )
    yield f"Brevi {origin.brevi} ({core}), Python {origin.python}."
