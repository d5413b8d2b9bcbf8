"""The cost benchmark's results as Markdown, with each target met or missed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from brevi.bench.figures import table
from brevi.bench.graph.cost import Cost, Scaling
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
    "memory": ("Peak memory", 0.5),
    "index": ("Index", 0.5),
    "sync": ("Sync", 0.25),
    "callers": ("`callers`", 1),
}
"""The most that Brevi may cost, as a share of what CodeGraph does."""
_BUILD_TARGETS: Final = {
    **dict.fromkeys(("python", "typescript", "go", "java"), 0.35),
    **dict.fromkeys(("c", "cpp", "csharp", "kotlin", "rust"), 0.45),
}
_OTHER_BUILD_TARGET: Final = 0.5
_FLOOR_TARGET: Final = 5
_GROWTH_TARGET: Final = 1.2
"""Ten times the files may take twelve times as long."""
_SYNC_SHARE_TARGET: Final = 0.05
_SERIAL_SHARE_TARGET: Final = 0.06

_GAP: Final = "not measured"


def lines(rows: Sequence[Cost]) -> Iterator[str]:
    if not rows:
        return
    yield from table(
        [
            *("Repository", "Arm", *(column.title for column in _COLUMNS.values())),
            *("Sync against cold build", "Cold builds against each other"),
        ],
        (
            [
                *(row.repository, row.arm, *(_cell(row, measure) for measure in _COLUMNS)),
                *(_equality(row.sync_differs), _equality(row.rebuild_differs)),
            ]
            for row in rows
        ),
    )
    runs = min(len(figure.samples) for row in rows for figure in row.figures.values())
    yield f"Medians and ranges of at least {runs} runs after a warm-up. Edges are distinct ones."
    yield ""
    theirs = {row.repository: row for row in rows if row.arm == "CodeGraph"}
    if ours := [row for row in rows if row.arm == "Brevi"]:
        yield from table(
            [
                *("Brevi / CodeGraph", "Cold build", "Its target"),
                *(f"{title}, at most {most}" for title, most in _PEER_TARGETS.values()),
                _FLOOR.title,
                f"CPU / floor, at most {_FLOOR_TARGET} if large",
            ],
            (_ratios(row, theirs.get(row.repository)) for row in ours),
        )
        yield from ("The target for a sync was set for a project of Django's size.", "")
    yield from table(
        ["Repository", "Files", "Edited file", "Renamed file", "Deleted file", "Symbol"],
        map(_subjects, {row.repository: row for row in rows}.values()),
    )


def scaling_lines(results: Scaling) -> Iterator[str]:
    yield from growth_lines(results.rows())
    yield from _conditions(results.provenance, results.runs)


def growth_lines(rows: Sequence[Cost]) -> Iterator[str]:
    """`rows` are those of `Scaling.rows`."""
    measures: list[Measure] = [measure for measure in _COLUMNS if measure != "callers"]
    yield from table(
        ["Repository", "Copies", "Files", *(_COLUMNS[measure].title for measure in measures)],
        (
            [row.repository, str(row.copies), f"{row.files:,}", *(_cell(row, m) for m in measures)]
            for row in rows
        ),
    )
    most = _GROWTH_TARGET * rows[-1].copies
    yield from table(
        [
            "Repository",
            f"Time / one copy's, at most {most:g}",
            f"Peak memory / one copy's, at most {most:g}",
            f"Sync / cold build, at most {_SYNC_SHARE_TARGET}",
            f"Serial share of the CPU time, at most {_SERIAL_SHARE_TARGET}",
        ],
        (
            [
                many.repository,
                _ratio(many, "wall", one, "wall", most),
                _ratio(many, "memory", one, "memory", most),
                _ratio(many, "sync", many, "wall", _SYNC_SHARE_TARGET),
                _ratio(many, "serial", many, "cpu", _SERIAL_SHARE_TARGET),
            ]
            for one, many in zip(rows[::2], rows[1::2], strict=True)
        ),
    )


def _subjects(row: Cost) -> list[str]:
    names = (row.edited_file, row.renamed_file, row.deleted_file, row.symbol)
    return [row.repository, f"{row.files:,}", *(f"`{name}`" if name else "none" for name in names)]


def _equality(differing: int | None) -> str:
    if differing is None:
        return _GAP
    if not differing:
        return "equal"
    return "1 edge differs" if differing == 1 else f"{differing:,} edges differ"


def _ratios(ours: Cost, peer: Cost | None) -> list[str]:
    theirs = peer or Costs({}, ())
    floor = ours.figures.get("floor")
    most_wall = _BUILD_TARGETS.get(ours.language, _OTHER_BUILD_TARGET)
    return [
        *(ours.repository, _ratio(ours, "wall", theirs, "wall", most_wall), str(most_wall)),
        *(_ratio(ours, name, theirs, name, most) for name, (_, most) in _PEER_TARGETS.items()),
        floor.written(_FLOOR.unit, _FLOOR.decimals) if floor else _GAP,
        _ratio(ours, "cpu", ours, "floor"),
    ]


def _ratio(
    costs: Cost | Costs,
    measure: Measure,
    base: Cost | Costs,
    base_measure: Measure,
    most: float | None = None,
) -> str:
    above, below = costs.figures.get(measure), base.figures.get(base_measure)
    if above is None or below is None or not below.median:
        return _GAP
    ratio = above.median / below.median
    text = f"{ratio:.{3 if ratio < 1 else 2}f}"
    return text if most is None else f"{text} {'met' if ratio <= most else '**missed**'}"


def _cell(costs: Cost | Costs, measure: Measure) -> str:
    figure, column = costs.figures.get(measure), _COLUMNS[measure]
    return figure.written(column.unit, column.decimals) if figure else _GAP


def _conditions(origin: Provenance, runs: int) -> Iterator[str]:
    core = "compiled" if origin.compiled else "plain Python"
    yield f"Medians and ranges of at least {runs} runs after a warm-up, on {origin.date[:10]}."
    yield (
        f"{origin.processor}, {origin.cores} cores, {origin.memory / 2**30:.0f} GiB, "
        f"{origin.system}."
    )
    yield f"Brevi {origin.brevi} ({core}), Python {origin.python}."
