from __future__ import annotations

import re
from typing import Any, Final

import click

from brevi.cli.commands.bench.extra import require
from brevi.cli.commands.bench.graph.options import (
    experiment_options,
    keys_option,
    located,
    open_bench,
    publish,
)
from brevi.cli.printing import print_json, print_lines

_EXPECTATION: Final = re.compile(r"(\w+)=([+-]?[0-9]{1,12}),([+-]?[0-9]{1,12})")


@click.command(short_help="Show what a switch or a change did, beside its prediction.")
@experiment_options
@keys_option
@click.option("--prediction", "files", metavar="FILE", multiple=True, help="Measure its subject.")
@click.option("--before", metavar="FILE", help="The accuracy.json from before a change.")
@click.option("--after", metavar="FILE", help="The accuracy.json from after it.")
@click.option("--predict", metavar="FILE", help="Record a prediction for the repositories WHAT.")
@click.option("--instrument", default="", help="With --predict: where its figures come from.")
@click.option(
    "--expect",
    metavar="LANGUAGE=CORRECT,WRONG",
    multiple=True,
    help="With --predict: the change in distinct edges.",
)
def compare(files: tuple[str, ...], before: str | None, after: str | None, **options: Any) -> None:
    """Record a prediction in SUBJECT.json, and then measure the subject: a change between two runs
    of `accuracy`, or a switch. The switches are no-expected-types, no-inferred-results,
    no-narrowing, no-type-arguments and unique-name.

    \b
    Example:
      brevi bench graph compare --predict no-narrowing.json --expect go=-5,0 --instrument grep gin
    """
    if bool(options["predict"]) == bool(files):
        raise click.UsageError("Give --prediction, or first record one with --predict.")
    if (before or after) and not (before and after and len(files) == 1 and not options["what"]):
        raise click.UsageError("A change takes --before, --after, one --prediction and no WHAT.")
    if options["predict"]:
        _predict(options)
        return
    require("psutil")
    from brevi.bench.graph import predictions
    from brevi.bench.graph.accuracy import Accuracy
    from brevi.bench.graph.compare import Change, between, lines, measure
    from brevi.bench.graph.results import load

    predicted = [predictions.read(located(file)) for file in files]
    if before and after:
        old, new = (load(located(file), Accuracy) for file in (before, after))
        results = between(old, new, predicted[0])
    else:
        stored = options["results"] and located(options["results"]) / "compare.json"
        earlier = load(stored, Change) if stored and stored.exists() else None
        results = measure(open_bench(options | {"arms": ("brevi",)}), predicted, earlier)
    publish(results, lines, options)


def _predict(options: dict[str, Any]) -> None:
    import msgspec

    from brevi.bench.graph.predictions import Tally, record

    languages = {}
    for text in options["expect"]:
        if not (match := _EXPECTATION.fullmatch(text)) or match[1] in languages:
            raise click.UsageError(f"--expect {text}: give each language once, as in go=-5,+2.")
        languages[match[1]] = Tally(int(match[2]), int(match[3]))
    made = record(located(options["predict"]), options["instrument"], options["what"], languages)
    if options["as_json"]:
        print_json(msgspec.to_builtins(made))
    else:
        print_lines([f"Recorded the prediction for {made.subject} at {made.recorded.isoformat()}."])
