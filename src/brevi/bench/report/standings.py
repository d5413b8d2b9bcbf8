"""Tabulates every arm's precision and recall, and counts Brevi's leads, ties and losses."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from brevi.bench.figures import proportion, standing, table
from brevi.bench.graph.accuracy import OURS, Accuracy
from brevi.bench.graph.results import Results

_MEASURES: Final = ("precision", "recall")
_WORST: Final = 3
_STYLES: Final = {"lead": "{}", "tie": "{}=", "loss": "**{}**"}


class Match(NamedTuple):
    """Brevi against one peer, in one measure, on one repository."""

    repository: str
    peer: str
    measure: str
    ours: tuple[int, int]
    theirs: tuple[int, int]

    @property
    def verdict(self) -> str:
        return standing(self.ours, self.theirs)


def lines(results: Results[Accuracy]) -> Iterator[str]:
    rows = results.rows
    gaps = [gap for gap in results.gaps if gap.arm != "oracle"]
    arms = list(dict.fromkeys([*results.versions, *(r.arm for r in rows), *(g.arm for g in gaps)]))
    languages = {gap.repository: "" for gap in gaps if gap.repository}
    languages |= {row.repository: row.language for row in rows}
    compared = list(matches(rows))
    styles = {(m.repository, m.peer, m.measure): _STYLES[m.verdict] for m in compared}
    styles |= dict.fromkeys(_worst(rows), "*{}*")
    cells = {(row.repository, row.arm): _cell(row, styles) for row in rows}
    yield from (
        "Each cell is precision / recall, of distinct edges and of internal call sites. A peer's",
        "figure is **bold** where Brevi loses to it, and has `=` where they tie. Brevi's lowest",
        "are in *italics*.",
        "",
    )
    yield from table(
        ["Repository", "Language", *arms],
        (
            [name, languages[name], *(cells.get((name, arm), "not measured") for arm in arms)]
            for name in sorted(languages, key=lambda name: (languages[name], name.lower()))
        ),
    )
    if compared:
        yield from _tally(compared)
        yield from _losses(compared)


def _counts(row: Accuracy, measure: str) -> tuple[int, int]:
    counts: tuple[int, int] = getattr(row, measure)
    return counts


def matches(rows: Sequence[Accuracy]) -> Iterator[Match]:
    """Pair Brevi with each peer. A pair is skipped, not tied, if either side has no figure."""
    ours = {row.repository: row for row in rows if row.arm == OURS}
    for row in rows:
        if row.arm != OURS and row.repository in ours:
            for measure in _MEASURES:
                sides = _counts(ours[row.repository], measure), _counts(row, measure)
                if all(trials for _, trials in sides):
                    yield Match(row.repository, row.arm, measure, *sides)


def _worst(rows: Sequence[Accuracy]) -> Iterator[tuple[str, str, str]]:
    for measure in _MEASURES:
        counts = {row.repository: _counts(row, measure) for row in rows if row.arm == OURS}
        short = sorted((hits / of, name) for name, (hits, of) in counts.items() if hits < of)
        yield from ((name, OURS, measure) for _, name in short[:_WORST])


def _cell(row: Accuracy, styles: dict[tuple[str, str, str], str]) -> str:
    figures = []
    for measure in _MEASURES:
        successes, trials = _counts(row, measure)
        style = styles.get((row.repository, row.arm, measure), "{}")
        figures.append(style.format(f"{successes / trials:.3f}") if trials else "none")
    return " / ".join(figures)


def _tally(matches: Sequence[Match]) -> Iterator[str]:
    counts = Counter((match.peer, match.measure, match.verdict) for match in matches)
    yield from table(
        ["Brevi against", *(f"{measure.title()}: leads, ties, losses" for measure in _MEASURES)],
        (
            [peer, *(", ".join(str(counts[peer, m, v]) for v in _STYLES) for m in _MEASURES)]
            for peer in dict.fromkeys(match.peer for match in matches)
        ),
    )
    columns = {(match.peer, match.measure) for match in matches}
    if all(counts[*column, "lead"] > counts[*column, "loss"] for column in columns):
        yield from (
            "**Brevi leads in every column, and such a table is suspect.** Before trusting it,",
            "read the caveats, and grade the tools on a repository that Brevi was not tuned on.",
            "",
        )


def _losses(matches: Sequence[Match]) -> Iterator[str]:
    losses = [
        f"- {each.repository}, {each.measure}: {each.peer} has {proportion(*each.theirs)}, "
        f"and Brevi {proportion(*each.ours)}."
        for each in matches
        if each.verdict == "loss"
    ]
    yield from (
        ("Brevi loses:", "", *losses, "")
        if losses
        else ("No other tool is ahead of Brevi on any repository.", "")
    )
