"""The options that the graph's experiments share: repositories, arms and the results folder."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final, TypeVar

import click

from brevi.cli.answers import json_option
from brevi.cli.commands.bench.extra import require
from brevi.cli.printing import print_json, print_lines, warn

if TYPE_CHECKING:
    from brevi.bench.graph.bench import Bench
    from brevi.bench.graph.results import Results

F = TypeVar("F", bound=Callable[..., None])
Row = TypeVar("Row")

lock_option: Final = click.option(
    "--lock", metavar="FILE", help="The pins, in place of Brevi's own corpus.lock."
)

_OPTIONS: Final = (
    click.argument("what", metavar="[WHAT]...", nargs=-1),
    click.option(
        "--corpus",
        metavar="DIR",
        help="Where `fetch` put the checkouts. WHAT is then names, languages or kinds of pins, "
        "by default all; without it, folders.",
    ),
    lock_option,
    click.option("--language", help="Of the folders; by default that of most of their files."),
    click.option("--arm", "arms", metavar="NAME", multiple=True, help="Only this tool, or these."),
    click.option(
        "--cache", is_flag=True, help="Store and restore indexes. Such a run is not publishable."
    ),
    click.option("--results", metavar="DIR", help="Also write the results there, as JSON."),
    json_option,
)

keys_option: Final = click.option(
    "--keys", metavar="DIR", help="Read each key from NAME.jsonl(.gz) there, or else write it."
)


def experiment_options(command: F) -> F:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def located(path: str) -> Path:
    start: Path = click.get_current_context().obj
    return start / path


def open_bench(options: dict[str, Any]) -> Bench:
    require("psutil")
    from brevi.bench.graph import corpus
    from brevi.bench.graph.bench import Bench, Repository

    what = options["what"]
    if options["lock"] and not options["corpus"]:
        raise click.UsageError("--lock needs --corpus.")
    if options["corpus"]:
        pins = corpus.read_lock(located(options["lock"]) if options["lock"] else corpus.LOCK)
        folder = located(options["corpus"])
        repositories = [Repository.pinned(pin, folder) for pin in corpus.select(pins, what)]
    elif what:
        repositories = [Repository.at(located(name), options["language"]) for name in what]
    else:
        raise click.UsageError("Give a folder, or --corpus.")
    return Bench(
        repositories,
        options["arms"],
        keys_folder=located(options["keys"]) if options.get("keys") else None,
        use_cache=options["cache"],
        arguments=_arguments(options),
        progress=warn,
    )


def publish(
    results: Results[Row],
    in_words: Callable[[Sequence[Row]], Iterable[str]],
    options: dict[str, Any],
) -> None:
    import msgspec

    from brevi.bench.graph.results import conditions, save

    if options["results"]:
        save(results, located(options["results"]))
    if options["as_json"]:
        print_json(msgspec.to_builtins(results))
    else:
        print_lines([*(in_words(results.rows) if results.rows else ()), *conditions(results)])


def _arguments(options: dict[str, Any]) -> list[str]:
    """Return arguments that repeat this run on another machine, with no local paths."""
    if options["corpus"]:
        lock = ["--lock", Path(options["lock"]).name] if options["lock"] else []
        where = ["--corpus", "CORPUS", *lock, *options["what"]]
    else:
        where = [located(name).resolve().name for name in options["what"]]
        where += ["--language", options["language"]] if options["language"] else []
    where += ["--traces", "TRACES"] if options.get("traces") else []
    return [*where, *(word for arm in options["arms"] for word in ("--arm", arm))]
