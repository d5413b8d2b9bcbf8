"""Measures how a switch or a code change affected Brevi's edges, and compares with a prediction."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import cast

import msgspec

from brevi.bench.figures import table
from brevi.bench.graph.accuracy import OURS, Accuracy
from brevi.bench.graph.bench import Bench, Repository
from brevi.bench.graph.grader import Grade, Grader
from brevi.bench.graph.predictions import Prediction, Tally
from brevi.bench.graph.results import Results
from brevi.bench.graph.switches import AS_SHIPPED, SWITCHES, Extracted
from brevi.bench.processes import RunError
from brevi.errors import BreviError


class Change(msgspec.Struct, frozen=True):
    subject: str
    """The name of the switch or of the change."""
    language: str
    """The language of the calling files."""
    repositories: list[str]
    before: Tally
    after: Tally
    predicted: Tally
    instrument: str
    predicted_at: str

    @property
    def measured(self) -> Tally:
        return self.after - self.before

    @property
    def miss(self) -> Tally:
        return self.measured - self.predicted


def measure(
    bench: Bench, predictions: Sequence[Prediction], earlier: Results[Change] | None = None
) -> Results[Change]:
    """Measure the switch that each prediction names. `earlier` is the run that this replaces."""
    languages = {repository.name: repository.language for repository in bench.repositories}
    _check_switches(predictions, languages, earlier)
    before: dict[str, Grade] = {}
    after: dict[str, dict[str, Grade]] = {prediction.subject: {} for prediction in predictions}
    for repository in bench.repositories:
        if (sites := bench.key(repository)) is None:
            continue
        grader = Grader([site for site in sites if repository.holds(site.file)])
        try:
            extracted = _extract(bench, repository)
            before[repository.name] = grader.grade(extracted.calls(AS_SHIPPED))
            for name, grades in after.items():
                bench.progress(f"{repository.name}: resolving with {name}")
                grades[repository.name] = grader.grade(extracted.calls(SWITCHES[name]))
        except RunError as error:
            bench.note_gap(OURS, repository, str(error))
    rows = [row for p in predictions for row in _changes(p, languages, before, after[p.subject])]
    results = bench.results("compare", rows)
    for name in after:
        results.command += f" --prediction PREDICTIONS/{name}.json"
    return results


def between(
    before: Results[Accuracy], after: Results[Accuracy], prediction: Prediction
) -> Results[Change]:
    """Measure a change from two runs of `accuracy`. The provenance is the later run's."""
    for what, old, new in ("pins", before.pins, after.pins), ("keys", before.keys, after.keys):
        if odd := sorted(n for n in {*old, *new} if old.get(n, "") != new.get(n, "")):
            raise BreviError(f"the two runs have different {what}: {', '.join(odd)}")
    prediction.check_precedes(_date(after))
    grades = [{r.repository: r.grade for r in run.rows if r.arm == OURS} for run in (before, after)]
    languages = {row.repository: row.language for row in (*before.rows, *after.rows)}
    prediction.check_covers(languages)
    if lacking := sorted(name for name in languages if any(name not in run for run in grades)):
        raise BreviError(f"one of the runs has no figures for {OURS} on {', '.join(lacking)}")
    file = shlex.quote(f"PREDICTIONS/{prediction.subject}.json")
    results = msgspec.structs.replace(
        after,
        experiment="compare",
        command=f"brevi bench graph compare --before BEFORE --after AFTER --prediction {file}",
        publishable=before.publishable and after.publishable,
        why_not=[*(f"before the change, {why}" for why in before.why_not), *after.why_not],
        versions={
            f"{OURS} before": before.versions.get(OURS, "unknown"),
            f"{OURS} after": after.versions.get(OURS, "unknown"),
        },
        gaps=[gap for gap in dict.fromkeys(before.gaps + after.gaps) if gap.arm == "oracle"],
        rows=list(_changes(prediction, languages, *grades)),
    )
    return cast(Results[Change], results)


def lines(rows: Sequence[Change]) -> Iterator[str]:
    yield from table(
        [
            *("Change", "Calling language", "Repositories"),
            *("Correct before (distinct)", "Change", "Predicted", "Miss"),
            *("Wrong before (distinct)", "Change", "Predicted", "Miss"),
        ],
        map(_cells, rows),
    )
    for subject, date, instrument in dict.fromkeys(
        (row.subject, row.predicted_at, row.instrument) for row in rows
    ):
        yield from (f"The prediction for `{subject}`, recorded at {date}: {instrument}", "")


def _check_switches(
    predictions: Sequence[Prediction], languages: Mapping[str, str], earlier: Results[Change] | None
) -> None:
    if not predictions:
        raise BreviError("nothing is measured without a prediction; record one with --predict")
    if len({prediction.subject for prediction in predictions}) < len(predictions):
        raise BreviError("two of the predictions are for one switch")
    for prediction in predictions:
        if (name := prediction.subject) not in SWITCHES:
            raise BreviError(f"no switch is named {name}; they are {', '.join(SWITCHES)}")
        prediction.check_covers(languages)
        prediction.check_precedes(datetime.now(UTC))
        if earlier and any(
            row.subject == name and not languages.keys().isdisjoint(row.repositories)
            for row in earlier.rows
        ):
            prediction.check_precedes(_date(earlier))


def _date(results: Results[Accuracy] | Results[Change]) -> datetime:
    try:
        return datetime.fromisoformat(results.provenance["date"]).astimezone(UTC)
    except (KeyError, TypeError, ValueError) as error:
        raise BreviError(f"the results of {results.experiment} have no date") from error


def _extract(bench: Bench, repository: Repository) -> Extracted:
    bench.progress(f"{repository.name}: building with {OURS}")
    with bench.tool(OURS, repository) as tool:
        tool.build()
        return Extracted(tool.root / tool.index_folder / "index.db", repository.holds)


def _changes(
    prediction: Prediction,
    languages: Mapping[str, str],
    before: Mapping[str, Grade],
    after: Mapping[str, Grade],
) -> Iterator[Change]:
    """Yield a row for each language that has no gap. The prediction is for its full total."""
    source = prediction.instrument, prediction.recorded.isoformat(timespec="seconds")
    for language, predicted in prediction.languages.items():
        names = sorted(name for name in languages if languages[name] == language)
        if all(name in after for name in names):
            old, new = (_sum(grades[name] for name in names) for grades in (before, after))
            yield Change(prediction.subject, language, names, old, new, predicted, *source)


def _sum(grades: Iterable[Grade]) -> Tally:
    return Tally(*map(sum, zip(*((grade.correct, grade.wrong) for grade in grades), strict=True)))


def _cells(row: Change) -> list[str]:
    changes = row.measured, row.predicted, row.miss
    return [
        *(row.subject, row.language, ", ".join(row.repositories)),
        *(f"{row.before.correct:,}", *(f"{each.correct:+,}" for each in changes)),
        *(f"{row.before.wrong:,}", *(f"{each.wrong:+,}" for each in changes)),
    ]
