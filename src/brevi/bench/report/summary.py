"""The overview page's table of headline figures, computed from the stored results."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from brevi.bench.figures import table
from brevi.bench.graph import runtime
from brevi.bench.graph.accuracy import OURS, Accuracy
from brevi.bench.graph.cost import Cost
from brevi.bench.graph.trial import Measure
from brevi.bench.report import ignore, output, skills, standings
from brevi.bench.report.stored import Stored

Row = tuple[str, str, str]
"""What was measured, Brevi's figure, and what it is compared with."""

_COSTS: Final[dict[Measure, str]] = {
    "wall": "Time of a cold build",
    "sync": "Time of a sync after an edit",
    "memory": "Peak memory",
}


def lines(stored: Stored) -> list[str]:
    """The table has no blank line after it, so that a template can add rows."""
    sources = (_accuracy, _runtime, _cost, _output, _catalogs, _ignore)
    rows = [row for source in sources for row in source(stored)]
    return list(table(["Measure", "Brevi", "Compared with"], rows))[:-1] if rows else []


def _accuracy(stored: Stored) -> Iterator[Row]:
    results = stored.run("accuracy", Accuracy)
    if results and (matches := list(standings.matches(results.rows))):
        verdicts = [match.verdict for match in matches]
        yield (
            f"Precision and recall on {len({match.repository for match in matches})} repositories",
            "{} leads, {} ties, {} losses".format(*map(verdicts.count, ("lead", "tie", "loss"))),
            ", ".join(dict.fromkeys(match.peer for match in matches)),
        )


def _runtime(stored: Stored) -> Iterator[Row]:
    results = stored.run("runtime", runtime.Traced)
    rows = results.rows if results else []
    ours, theirs = ([row for row in rows if row.arm == arm] for arm in (OURS, "CodeGraph"))
    if recall := runtime.mean(ours, "recall"):
        peer = runtime.mean(theirs, "recall") if len(theirs) == len(ours) else None
        yield (
            f"Share of the calls that really ran, in {len(ours)} Python and JavaScript projects",
            f"{recall:.3f}",
            "" if peer is None else f"CodeGraph: {peer:.3f}",
        )


def _cost(stored: Stored) -> Iterator[Row]:
    for measure, title in _COSTS.items():
        ratios = []
        for results in stored.runs("cost", Cost):
            medians = {
                (row.arm, row.repository): row.figures[measure].median
                for row in results.rows
                if measure in row.figures
            }
            ratios += [
                ours / theirs
                for (arm, repository), ours in medians.items()
                if arm == OURS and (theirs := medians.get(("CodeGraph", repository)))
            ]
        if ratios:
            span = f"{min(ratios):.2f} to {max(ratios):.2f}"
            yield f"{title}, on {len(ratios)} repositories", span, "CodeGraph: 1"


def _output(stored: Stored) -> Iterator[Row]:
    results = stored.run("output", output.Shortened)
    logs = {row.arm: row for row in results.rows if row.group == "ci"} if results else {}
    if "smart" in logs and "tail" in logs:
        ours, tail = (
            f"{logs[arm].mean_recall:.3f}, in {logs[arm].bytes_kept:.1%} of the bytes"
            for arm in ("smart", "tail")
        )
        title = f"Share of a failure's cause that is kept, in {logs['smart'].cases} CI logs"
        yield title, ours, f"`tail -200`: {tail}"


def _catalogs(stored: Stored) -> Iterator[Row]:
    results = stored.run("skills", skills.Rendered)
    rows = results.rows if results else []
    unchanged = {row.catalog: row.mean_tokens for row in rows if row.mode == "off"}
    for row in rows:
        if row.mode in ("stable", "relevance") and row.labels:
            yield (
                f"Tokens for a catalog of {row.entries} {row.catalog}",
                f"{row.mean_tokens:,.0f}, with {row.whole / row.labels:.3f} of those needed",
                f"The whole catalog: {unchanged[row.catalog]:,.0f}",
            )


def _ignore(stored: Stored) -> Iterator[Row]:
    results = stored.run("ignore-repos", ignore.Fitted | ignore.Matched)
    for row in results.rows if results else ():
        if isinstance(row, ignore.Fitted) and row.coverage is not None:
            yield (
                f"A generated `.gitignore`, on {row.repositories} repositories",
                f"Hides a tracked file in {row.harmed}; has {row.coverage:.3f} of their own rules",
                "",
            )
