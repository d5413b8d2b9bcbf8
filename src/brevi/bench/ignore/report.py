"""Formats a measurement as Markdown."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from brevi.bench.figures import table
from brevi.bench.gates import gate_lines
from brevi.bench.ignore.accuracy import Accuracy
from brevi.bench.ignore.measurement import Measurement
from brevi.bench.ignore.peer import PeerComparison
from brevi.bench.ignore.repositories import CorpusScore, RepositoryScore


def report_lines(measurement: Measurement, with_diff: bool) -> Iterator[str]:
    if measurement.accuracy:
        yield from _accuracy_lines(measurement.accuracy, with_diff)
    if measurement.fit:
        yield from _fit_lines(measurement.fit, with_diff)
    yield f"Stability: {measurement.stability:.3f} over {measurement.repeats} shuffled repeats."
    if measurement.unstable:
        yield f"NOT DETERMINISTIC: {', '.join(measurement.unstable)}."
    yield (
        f"Detection plus generation: p50 {measurement.p50_ms:.3f} ms,"
        f" p99 {measurement.p99_ms:.3f} ms."
    )
    yield f"Templates {measurement.templates_hash[:12]}, table {measurement.table_hash[:12]}."
    yield ""
    yield from _peer_lines(measurement.peer)
    yield from gate_lines(measurement.gates)
    yield "FAILED" if measurement.status else "Passed"


def _accuracy_lines(accuracy: Accuracy, with_diff: bool) -> Iterator[str]:
    rows = [(case.name, case.shares) for case in accuracy.cases]
    rows += [("All, macro", accuracy.macro), ("All, micro", accuracy.micro)]
    yield from table(
        ["Case", "Precision", "Recall", "F1"],
        ([name, *map(_share, shares)] for name, shares in rows),
    )
    if with_diff:
        yield from _listed(
            (f"{case.name}, {kind}", patterns)
            for case in accuracy.cases
            for kind, patterns in (("missing", case.missing), ("extra", case.extra))
        )


def _fit_lines(fit: CorpusScore, with_diff: bool) -> Iterator[str]:
    scores = fit.repositories
    yield from table(
        ["Repository", "Files hidden", "Later files hidden", "Coverage", "Rules"],
        map(_repository_row, scores),
    )
    if harm := [row for score in scores for row in _harm_rows(score)]:
        yield from table(["Harmed", "Generated from", "Rule", "Files", "The first"], harm)
    if with_diff:
        yield from _listed((f"{score.name}, not covered", score.missed) for score in scores)
    with_history = sum(score.later_harm is not None for score in scores)
    figures = {
        "Repositories with a tracked file hidden": f"{fit.harmed} of {len(scores)}",
        "With a later file hidden": f"{fit.harmed_later} of {with_history}"
        if with_history
        else "-",
        "Mean coverage": _share(fit.coverage),
        "Median rules": str(fit.median_rules),
    }
    yield from table(list(figures), [list(figures.values())])


def _repository_row(score: RepositoryScore) -> Sequence[str]:
    later = "-" if score.later_harm is None else str(len(score.later_harm))
    return [score.name, str(len(score.harm)), later, _share(score.coverage), str(score.rules)]


def _harm_rows(score: RepositoryScore) -> Iterator[Sequence[str]]:
    for tree, harm in (("its tree", score.harm), ("the earlier tree", score.later_harm or {})):
        by_rule: dict[str, list[str]] = {}
        for path, rule in harm.items():
            by_rule.setdefault(rule, []).append(path)
        for rule, paths in by_rule.items():
            yield [score.name, tree, f"`{rule}`", str(len(paths)), paths[0]]


def _peer_lines(comparison: PeerComparison) -> Iterator[str]:
    if comparison.gap:
        yield from (f"Not compared with occam-gitignore: {comparison.gap}.", "")
        return
    yield from table(
        ["Trees", "Brevi, ms", f"occam-gitignore {comparison.version}, ms", "Ratio"],
        (
            [race.trees, *(figure.written(1, 3) for figure in (race.brevi, race.peer, race.ratio))]
            for race in comparison.races
        ),
    )


def _listed(groups: Iterable[tuple[str, Sequence[str]]]) -> Iterator[str]:
    for label, items in groups:
        if items:
            yield f"- {label}: {' '.join(f'`{item}`' for item in items)}"
    yield ""


def _share(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"
