from __future__ import annotations

from pathlib import Path

import click

from brevi.cli.answers import json_option
from brevi.cli.commands.bench.extra import require
from brevi.cli.commands.bench.gates import conclude, read_bounds, results_option
from brevi.cli.printing import warn
from brevi.endpoint import Endpoint
from brevi.folders import find_root
from brevi.output.layout import SMALLEST_BUDGET
from brevi.output.marks import DEFAULT_BUDGET
from brevi.settings import load_model


@click.command(short_help="Measure what shortening saves and loses.")
@click.argument("folder", metavar="[DIR]", required=False)
@click.option(
    "--budget",
    type=int,
    default=DEFAULT_BUDGET,
    show_default=True,
    metavar="BYTES",
    help="The cap on each result; 0 is no cap.",
)
@click.option(
    "--peer",
    "peers",
    multiple=True,
    metavar="COMMAND",
    help="Also measure this filter, which reads an output on standard input. No shell runs it.",
)
@click.option(
    "--endpoint",
    metavar="URL",
    help="Also measure extract, and let the model judge the evidence. The cases are sent there.",
)
@click.option("--model", metavar="NAME", help="The model at that endpoint.")
@click.option(
    "--gate",
    "gates",
    multiple=True,
    metavar="NAME=SHARE",
    help="Move a gate that the report names, as in captures.bytes=0.3.",
)
@click.option("--no-gates", is_flag=True, help="Check the invariants alone.")
@results_option
@json_option
@click.pass_context
def output(
    context: click.Context,
    folder: str | None,
    budget: int,
    peers: tuple[str, ...],
    endpoint: str | None,
    model: str | None,
    gates: tuple[str, ...],
    no_gates: bool,
    stored: str | None,
    as_json: bool,
) -> None:
    """Count the bytes, tokens and evidence that are left of a generated log and the cases in DIR.

    A case is a folder with output.txt (or output.txt.gz) and case.json, which lists the strings
    that must survive as "evidence", and may give "command", "exit_code" and "kind". With "noise", a
    list of patterns, every line that matches none must survive. Cases of the kinds "ci-log" and
    "answer" are counted apart. Exits with 1 if Brevi breaks an invariant or misses a gate, and
    never because of a peer.

    \b
    Example:
      brevi bench output
    """
    if budget and budget < SMALLEST_BUDGET:
        raise click.UsageError(f"--budget must be 0, or at least {SMALLEST_BUDGET}.")
    if gates and no_gates:
        raise click.UsageError("--gate cannot be used with --no-gates.")
    if model and not endpoint:
        raise click.UsageError("--model needs --endpoint.")
    require("psutil", "bpe_openai")
    from brevi.bench.output.comparison import compare
    from brevi.bench.output.gates import GATES
    from brevi.bench.output.report import comparison_lines
    from brevi.bench.report.output import gaps, rows
    from brevi.bench.report.recorder import Recording, given

    start: Path = context.obj
    recording = Recording(start / stored) if stored else None
    results = compare(
        None if folder is None else start / folder,
        budget=budget,
        bounds=None if no_gates else read_bounds(gates, dict.fromkeys(GATES, 1)),
        peers=peers,
        start=start,
        # Only the flag starts a run that may cost money; the settings add the key and the rest.
        endpoint=Endpoint(*load_model(find_root(start), endpoint, model)) if endpoint else None,
        progress=warn,
    )
    if recording:
        options = given(
            ("--budget", None if budget == DEFAULT_BUDGET else str(budget)),
            *(("--peer", peer) for peer in peers),
            ("--endpoint", endpoint and "URL"),
            ("--model", model),
        )
        arguments = ["output", *filter(None, [folder]), *options]
        recording.save("output", arguments, rows(results), gaps(results))
    conclude(results, comparison_lines, as_json, results.passed)
