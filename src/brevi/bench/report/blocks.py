"""The blocks that a template can include. Each renders stored results, or nothing without them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Final, NamedTuple

from brevi.bench.graph import (
    accuracy,
    audit,
    compare,
    cost,
    cost_report,
    coverage,
    editing,
    language_table,
    mutations,
    runtime,
    serving,
    spread,
)
from brevi.bench.graph.arms import ARMS
from brevi.bench.graph.results import Results, conditions
from brevi.bench.report import changes, context, ignore, output, plots, skills, standings, summary
from brevi.bench.report.stored import Stored

BlockRenderer = Callable[[Stored], list[str]]
Renderer = Callable[[Sequence[Any]], Iterable[str]]

_PANELS: Final = {
    "wall": ("Cold build, s", 1),
    "memory": ("Peak memory, MB", 1e6),
    "sync": ("Sync, s", 1),
}


class Block(NamedTuple):
    title: str
    command: str
    """The `brevi bench` subcommand or the script that stores its results."""
    lines: BlockRenderer


class Plot(NamedTuple):
    title: str
    draw: Callable[[Stored], str | None]


def _languages(stored: Stored) -> list[str]:
    graded, audits = (
        [] if results is None else results.rows
        for results in (
            stored.run("accuracy", accuracy.Accuracy),
            stored.run("audit", audit.Audited),
        )
    )
    return list(language_table.lines(graded, audits)) if graded or audits else []


def _accuracy(stored: Stored) -> list[str]:
    if (results := stored.run("accuracy", accuracy.Accuracy)) is None:
        return []
    caveats = [f"- **{arm}.** {ARMS[arm].caveat}" for arm in results.versions if arm in ARMS]
    return [
        *standings.lines(results),
        *("What the comparison does to each tool's edges:", "", *caveats, ""),
        *_folded("The counts, intervals and causes of misses", accuracy.lines(results.rows)),
        *conditions(results),
    ]


def _editing(rows: Sequence[editing.Editing]) -> Iterator[str]:
    for row in rows:
        yield from editing.lines(row)
        yield ""


def _spread(stored: Stored) -> list[str]:
    """Derive the spread from the accuracy results, so that the two cannot disagree."""
    if (graded := stored.run("accuracy", accuracy.Accuracy)) is None:
        return []
    rows = spread.measure(graded).rows
    ours = [row for row in rows if row.arm == accuracy.OURS]
    peers = [row for row in rows if row.arm != accuracy.OURS]
    return [
        *spread.lines(ours),
        *(_folded("The other tools", spread.lines(peers)) if peers else ()),
        f"From the run of `{graded.command}`.",
    ]


def _each(experiment: str, row: Any, render: Renderer, fold: str = "") -> BlockRenderer:
    """Return a renderer that makes a table for each run, followed by the run's conditions."""

    def make(stored: Stored) -> list[str]:
        lines: list[str] = []
        for results in stored.runs(experiment, row):
            words = render(results.rows) if results.rows else ["It gave no figures.", ""]
            lines += [*(_folded(fold, words) if fold else words), "", *conditions(results), ""]
        return lines

    return make


def _joined(experiment: str, row: Any, render: Renderer) -> BlockRenderer:
    """Return a renderer that makes one table for all the runs."""

    def make(stored: Stored) -> list[str]:
        runs = stored.runs(experiment, row)
        rows = [each for results in runs for each in results.rows]
        return [*render(rows), *_shared_conditions(runs)] if runs else []

    return make


def _shared_conditions(runs: Sequence[Results[Any]]) -> Iterator[str]:
    """Describe the runs' conditions, grouping the runs that differ only in their command."""
    commands: dict[tuple[str, ...], list[str]] = {}
    for results in runs:
        named = f"`{results.command}`, on"
        rest = tuple(line.replace(named, "Run on") for line in conditions(results))
        commands.setdefault(rest, []).append(results.command)
    for rest, together in commands.items():
        yield from ("```sh", *together, "```", "", *rest, "")


def _folded(title: str, lines: Iterable[str]) -> list[str]:
    return ["<details>", f"<summary>{title}</summary>", "", *lines, "", "</details>", ""]


def _accuracy_plot(stored: Stored) -> str | None:
    results = stored.run("accuracy", accuracy.Accuracy)
    return None if results is None else plots.accuracy(results.rows)


def _cost_plot(stored: Stored) -> str | None:
    if (results := stored.run("cost", cost.Cost)) is None:
        return None
    return plots.cost(
        {
            title: {
                (row.repository, row.arm): row.figures[measure].median / unit
                for row in results.rows
                if measure in row.figures
            }
            for measure, (title, unit) in _PANELS.items()
        }
    )


BLOCKS: Final = {
    "languages": Block("Languages", "graph accuracy", _languages),
    "summary": Block("Summary", "graph accuracy", summary.lines),
    "accuracy": Block("Accuracy", "graph accuracy", _accuracy),
    "runtime": Block(
        "Calls that ran", "graph runtime", _each("runtime", runtime.Traced, runtime.lines)
    ),
    "audit": Block("Audit", "graph audit", _each("audit", audit.Audited, audit.lines)),
    "coverage": Block(
        "Coverage",
        "graph coverage",
        _each("coverage", coverage.Coverage, coverage.lines, "Each tool on each repository"),
    ),
    "mutations": Block(
        "Mutations", "graph mutations", _each("mutations", mutations.Mutated, mutations.lines)
    ),
    "cost": Block("Cost", "graph cost", _each("cost", cost.Cost, cost_report.lines)),
    "scaling": Block(
        "Growth", "graph cost --copies", _each("scaling", cost.Cost, cost_report.growth_lines)
    ),
    "serving": Block(
        "Each question", "graph serving", _each("serving", serving.Row, serving.lines)
    ),
    "editing": Block("Edits", "graph editing", _each("editing", editing.Editing, _editing)),
    "spread": Block("Spread", "graph accuracy", _spread),
    "compare": Block("Changes", "graph compare", _each("compare", compare.Change, compare.lines)),
    **{
        name: Block(title, "context", _each(name, context.Scored, context.lines))
        for name, title in (
            ("context-issues", "Context for SWE-bench's issues"),
            ("context-fit", "Context for other tasks"),
            ("context-lines", "Changed lines shown"),
            ("context-subjects", "Context for commit subjects"),
        )
    },
    "output": Block("Command output", "output", _joined("output", output.Shortened, output.lines)),
    "skills": Block("Skills and tools", "skills", _joined("skills", skills.Rendered, skills.lines)),
    "ignore": Block(
        "Ignore files", "ignore", _joined("ignore", ignore.Fitted | ignore.Matched, ignore.lines)
    ),
    "affected": Block(
        "Selecting tests",
        "scripts/measure_affected.py",
        _joined("affected", changes.Selected, changes.selected),
    ),
    "review": Block(
        "Review", "scripts/measure_review.py", _joined("review", changes.Reviewed, changes.reviewed)
    ),
    **{
        name: Block(title, "scripts/measure_unused.py", _joined(name, row, render))
        for name, title, row, render in changes.UNUSED
    },
}

PLOTS: Final = {
    "accuracy-plot": Plot(plots.ACCURACY, _accuracy_plot),
    "cost-plot": Plot(plots.COST, _cost_plot),
}
