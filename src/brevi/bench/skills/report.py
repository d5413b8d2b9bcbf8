"""The catalog benchmark's results as Markdown, with the worst queries beside the totals."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Final

from brevi.bench.figures import table
from brevi.bench.gates import gate_lines
from brevi.bench.skills.comparison import Comparison, Group
from brevi.bench.skills.gates import gated
from brevi.bench.skills.model_choice import Choices
from brevi.bench.skills.prompt_cache import READ_PRICE, TURNS, WRITE_PRICE
from brevi.bench.skills.scores import Share, Trial
from brevi.bench.skills.speed import GROWTH

_COLUMNS: Final = (
    *("Mean bytes", "Mean tokens", "Most tokens"),
    *("Whole (95% interval)", "Whole, mean by query", "Described", "Loadable"),
)
_CHOICE_COLUMNS: Final = (
    *("Recall", "Any hit", "Precision", "Recall by repeat"),
    *("Invalid", "Retries", "Input tokens", "Output tokens"),
)
_MOST_NAMED: Final = 5


def comparison_lines(results: Comparison) -> Iterator[str]:
    for name, group in results.groups.items():
        yield from _tables(name, group)
    if results.choices:
        yield from table(
            [f"Chosen by {results.model}", *_CHOICE_COLUMNS],
            ([mode, *_choice_cells(choices)] for mode, choices in results.choices.items()),
        )
    yield from gate_lines(results.gates)
    yield from _invariants(results)
    yield from _choice_notes(results.choices)
    speed, origin = results.speed, results.provenance
    yield (
        f"- Rewriting a request with the {results.subject}, warm and without --semantic, takes "
        f"{speed.seconds.written(0.001, 1)} ms; {GROWTH} times the catalog takes "
        f"{speed.ratio:.1f} times as long."
    )
    yield (
        f"- Cost is modelled: the input of {TURNS} turns, relative to off, by tasks, requests a "
        f"turn x new tokens a request. A cached prefix costs {READ_PRICE} and the rest "
        f"{WRITE_PRICE}; a changed catalog loses the whole prefix; nothing expires."
    )
    yield (
        f"- Brevi {origin.brevi}, {'semantic' if results.is_semantic else 'lexical'} ranking, "
        f"default budgets, {origin.date}. Tokens are {results.tokenizer}, of all that is rendered."
    )


def _tables(name: str, group: Group) -> Iterator[str]:
    modes, untouched = group.modes, group.modes["off"].costs
    yield from table(
        [f"{group.entries} {name}, {group.queries} queries", *_COLUMNS],
        ([mode, *_cells(trial)] for mode, trial in modes.items()),
    )
    yield from table(
        [f"Cost of {TURNS} turns", *untouched],
        (
            [mode, *(f"{cost / untouched[load]:.2f}" for load, cost in trial.costs.items())]
            for mode, trial in modes.items()
        ),
    )
    mode, trial = gated(modes)
    lossy = [s for s in trial.scores if s.missing]
    lossy.sort(key=lambda s: (-len(s.missing) / s.needed, -s.needed, s.query))
    if lossy:
        yield from table(
            [f"Worst queries of {mode}", "Whole", "Not whole"],
            (
                [s.query, f"{s.needed - len(s.missing)} of {s.needed}", ", ".join(s.missing)]
                for s in lossy[:_MOST_NAMED]
            ),
        )


def _cells(trial: Trial) -> Iterator[str]:
    yield from (f"{n:,.0f}" for n in (trial.mean_bytes, trial.mean_tokens, trial.most_tokens))
    yield from (_share(trial.whole), f"{trial.mean_whole:.3f}", _share(trial.described))
    yield f"{trial.loadable.hits} of {trial.loadable.total}"


def _share(share: Share) -> str:
    low, high = share.interval
    return f"{share.share:.3f} ({low:.2f} to {high:.2f})"


def _choice_cells(choices: Choices) -> Iterator[str]:
    yield from (_share(choices.recall), _share(choices.any_hit))
    yield _share(choices.precision) if choices.precision else "not measured"
    spread = "" if choices.recall_deviation is None else f" (sd {choices.recall_deviation:.3f})"
    yield ", ".join(f"{recall:.3f}" for recall in choices.recall_by_repeat) + spread
    usage = choices.usage
    yield from (
        f"{n:,}" for n in (choices.invalid, usage.retries, usage.input_tokens, usage.output_tokens)
    )


def _choice_notes(choices: Mapping[str, Choices]) -> Iterator[str]:
    if resumed := sum(each.usage.resumed for each in choices.values()):
        total = sum(len(each.choices) for each in choices.values())
        yield (
            f"- {resumed} of {total} choices came from the resume cache. Their tokens and retries "
            "are not counted, so this run is not one to publish."
        )
    if uncounted := sum(each.usage.uncounted for each in choices.values()):
        yield f"- The provider gave no token counts for {uncounted} answers."


def _invariants(results: Comparison) -> Iterator[str]:
    broken = {
        f"{name}, {mode}": trial.breaches
        for name, group in results.groups.items()
        for mode, trial in group.modes.items()
    } | {"rewriting": results.speed.breaches}
    if not any(broken.values()):
        yield "- The invariants hold in every mode."
    for place, breaches in broken.items():
        if breaches:
            yield f"- {place}: the invariants are BROKEN {len(breaches)} times."
            yield from (f"  - {breach}" for breach in breaches[:_MOST_NAMED])
