from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from brevi.cli.answers import json_option, tell
from brevi.cli.commands.bench.extra import require
from brevi.cli.commands.bench.graph.options import located, lock_option, open_bench, publish
from brevi.cli.printing import print_json, warn

if TYPE_CHECKING:
    from brevi.bench.graph.bench import Bench


@click.command(short_help="Time each tool's builds, syncs and queries.")
@click.argument("what", metavar="[DIR]...", nargs=-1)
@click.option(
    "--corpus",
    metavar="DIR",
    help="Where `fetch` put the checkouts. The arguments are then names, languages or kinds of "
    "pins, by default all.",
)
@lock_option
@click.option("--arm", "arms", metavar="NAME", multiple=True, help="Only this tool, or these.")
@click.option(
    "--runs",
    type=click.IntRange(3),
    default=3,
    show_default=True,
    metavar="N",
    help="Time N runs after the warm-up.",
)
@click.option(
    "--codegraph",
    metavar="PATH",
    help="Run this CodeGraph, and no other peer unless --arm names it.",
)
@click.option("--no-peer", is_flag=True, help="Measure Brevi alone.")
@click.option(
    "--copies",
    type=click.IntRange(2),
    metavar="N",
    help="Instead, compare Brevi on a tree of N copies with Brevi on one.",
)
@click.option("--cache", is_flag=True, hidden=True)
@click.option("--results", metavar="DIR", help="Also write the results there, as JSON.")
@json_option
def cost(
    runs: int, codegraph: str | None, no_peer: bool, copies: int | None, **options: Any
) -> None:
    """Time a cold build, a sync after one edit and a query, in a scratch copy of each DIR. Count
    the edges in which a tool's sync differs from its cold build, and its builds from each other.

    The tools take turns. npm and pip install the peers into Brevi's cache on first use. Exits
    with 0 whether or not the targets are met, and with 1 if a run of Brevi fails.

    \b
    Example:
      brevi bench graph cost --no-peer .
    """
    if options["cache"]:
        raise click.UsageError("A cache may never supply a cost: leave out --cache.")
    if codegraph and (no_peer or copies):
        raise click.UsageError("--codegraph cannot be used with --no-peer or --copies.")
    if options["arms"] and (no_peer or copies):
        raise click.UsageError("--arm cannot be used with --no-peer or --copies.")
    if no_peer or copies:
        options["arms"] = ("brevi",)
    options["language"] = None
    if copies:
        _scale(options, runs, copies)
    else:
        _compare(
            _with_codegraph(options, codegraph) if codegraph else _open(options), runs, options
        )


def _compare(bench: Bench, runs: int, options: dict[str, Any]) -> None:
    import msgspec

    from brevi.bench.graph.cost import comparisons, measure
    from brevi.bench.graph.cost_report import lines
    from brevi.bench.graph.results import save

    results = measure(bench, runs)
    faults = [
        gap
        for gap in results.gaps
        if gap.arm == "Brevi" and gap.repository not in {row.repository for row in results.rows}
    ]
    if results.rows or not faults:
        if options["as_json"]:
            if options["results"]:
                save(results, located(options["results"]))
            side_by_side = {
                "codegraph_version": results.versions.get("CodeGraph"),
                "runs": runs,
                "repositories": comparisons(bench, results),
            }
            print_json(msgspec.to_builtins(results) | side_by_side)
        else:
            publish(results, lines, options)
    for fault in faults:
        warn(f"{fault.repository}: Brevi failed: {fault.reason}")
    click.get_current_context().exit(bool(faults))


def _scale(options: dict[str, Any], runs: int, copies: int) -> None:
    require("psutil")
    from brevi.bench.graph.cost import scale
    from brevi.bench.graph.cost_report import scaling_lines
    from brevi.bench.processes import RunError
    from brevi.bench.report.recorder import Recording

    recording = Recording(located(options["results"])) if options["results"] else None
    sources = [located(folder) for folder in options["what"]]
    if options["corpus"] or not sources:
        sources = [repository.root for repository in open_bench(options).repositories]
    try:
        scaling = scale(sources, runs=runs, copies=copies, progress=warn)
    except RunError as error:
        warn(str(error))
        click.get_current_context().exit(1)
    if recording:
        names = [source.resolve().name for source in sources]
        arguments = ["graph", "cost", *names, "--copies", str(copies), "--runs", str(runs)]
        recording.save("scaling", arguments, scaling.rows())
    tell(scaling, scaling_lines, options["as_json"])


def _open(options: dict[str, Any]) -> Bench:
    """Open the bench. Folders with the same name are numbered, since no key is looked up here."""
    names = [located(folder).resolve().name for folder in options["what"]]
    if options["corpus"] or len(set(names)) == len(names):
        return open_bench(options)
    require("psutil")
    from brevi.bench.graph.bench import Bench, Repository

    repositories = [
        Repository.at(located(folder))._replace(name=f"{name}-{number}")
        for number, (folder, name) in enumerate(zip(options["what"], names, strict=True), 1)
    ]
    arms = [word for arm in options["arms"] for word in ("--arm", arm)]
    return Bench(repositories, options["arms"], arguments=[*names, *arms], progress=warn)


def _with_codegraph(options: dict[str, Any], program: str) -> Bench:
    """Open the bench with this program in place of the pinned release, which is not installed."""
    others = [arm for arm in options["arms"] if arm.lower() != "codegraph"]
    bench = _open(options | {"arms": others or ["brevi"]})
    from brevi.bench.graph.arms.codegraph import find_codegraph
    from brevi.bench.processes import RunError

    try:
        bench.releases["CodeGraph"] = find_codegraph(located(program))
    except RunError as error:
        for repository in bench.repositories:
            bench.note_gap("CodeGraph", repository, f"not available: {error}")
    return bench
