"""Formats the output benchmark's results as Markdown, with the totals and the worst cases."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Final

from brevi.bench.figures import table
from brevi.bench.gates import gate_lines
from brevi.bench.output.cases import Group
from brevi.bench.output.comparison import Comparison, Trial
from brevi.bench.output.judge import JudgeCost
from brevi.bench.output.scores import Summary

_TITLES: Final[dict[Group, str]] = {
    "fixture": "Fixture",
    "ci": "CI logs",
    "captures": "Captures",
    "answers": "Answers",
}
_COLUMNS: Final = ("Bytes", "Tokens", "Bytes kept", "Mean recall", "All evidence (95% interval)")
_JUDGED: Final = "Recall in meaning (model-judged)"
_MOST_NAMED: Final = 5
_LONGEST_QUOTE: Final = 70


def comparison_lines(results: Comparison) -> Iterator[str]:
    trials, smart = results.arms, results.arms["smart"]
    for group in smart.groups:
        yield from table(
            [_TITLES[group], *_COLUMNS, *([_JUDGED] if results.judge else [])],
            (
                [name, *_cells(trial.groups[group], bool(results.judge))]
                for name, trial in trials.items()
                if group in trial.groups
            ),
        )
    yield from _worst(smart)
    yield from gate_lines(results.gates)
    for name, trial in trials.items():
        yield from _notes(name, trial)
    if results.judge:
        yield _judge(results.judge)
    origin = results.provenance
    yield (
        f"- Brevi {origin.brevi}, budget {results.budget:,} bytes, {origin.date}. "
        f"Tokens are {results.tokenizer}, of the results alone."
    )


def _cells(summary: Summary, has_judge: bool) -> Iterator[str]:
    low, high = summary.complete_interval
    interval = f" ({low:.2f} to {high:.2f})" if summary.cases > 1 else ""
    yield from (f"{summary.bytes:,}", f"{summary.tokens:,}", f"{summary.bytes_kept:.1%}")
    yield f"{summary.mean_recall:.3f}"
    yield f"{summary.complete} of {summary.cases}{interval}"
    if summary.judged_recall is not None:
        unjudged = summary.cases - summary.judged
        yield f"{summary.judged_recall:.3f}" + (f" ({unjudged} unjudged)" if unjudged else "")
    elif has_judge:
        yield "no verdict"


def _worst(smart: Trial) -> Iterator[str]:
    lossy = sorted((s for s in smart.scores if s.missing), key=lambda s: (s.recall, s.case))
    rows = [
        [s.case, f"{s.recall:.2f}", f"{s.bytes:,}", s.missing[0][:_LONGEST_QUOTE]]
        for group in smart.groups
        for s in [s for s in lossy if s.group == group][:_MOST_NAMED]
    ]
    if rows:
        yield from table(["Worst cases of smart", "Recall", "Bytes", "First evidence lost"], rows)


def _notes(name: str, trial: Trial) -> Iterator[str]:
    unsafe = [s for s in trial.scores if s.breaches]
    if trial.gap:
        yield f"- {name}: not measured. {trial.gap}"
    elif trial.role == "peer":
        counts = Counter(breach for s in unsafe for breach in s.breaches)
        words = ", ".join(f"{breach} in {n}" for breach, n in sorted(counts.items()))
        verdict = f"{words} of {len(trial.scores)} cases" if counts else "passed"
        yield f"- {name}, a peer's safety check, which fails no run: {verdict}."
    elif trial.role == "brevi":
        verdict = f"are BROKEN in {len(unsafe)} of" if unsafe else "hold in all"
        yield f"- {name}: the invariants {verdict} {len(trial.scores)} cases."
        yield from (f"  - {s.case}: {'; '.join(s.breaches)}" for s in unsafe[:_MOST_NAMED])
    if fallbacks := Counter(s.fallback for s in trial.scores if s.fallback):
        yield f"- {name} fell back in {fallbacks.total()} of {len(trial.scores)} cases:"
        yield from (f"  - {n}: {reason}" for reason, n in fallbacks.most_common(_MOST_NAMED))
    if name == "raw" and (mislabelled := [s.case for s in trial.scores if s.missing]):
        yield f"- Evidence that is not in its own output: {', '.join(mislabelled[:_MOST_NAMED])}."


def _judge(cost: JudgeCost) -> str:
    return (
        f"- The judge, {cost.model}, took {cost.input_tokens:,} input and {cost.output_tokens:,} "
        f"output tokens for {cost.questions} answers, which no table includes."
        + (f" The provider gave no counts for {cost.uncounted}." if cost.uncounted else "")
        + (f" Its last failure: {cost.last_failure}." if cost.last_failure else "")
    )
