from __future__ import annotations

from typing import Any

import click

from brevi import ledger
from brevi.cli.commands.trim import shortening_options
from brevi.cli.printing import print_bytes, stop_writing, warn
from brevi.cli.trim_io import print_trimmed
from brevi.output import api


@click.command(
    short_help="Run a command, and print its output shortened.",
    # Every argument after the command's name belongs to that command.
    context_settings={"allow_interspersed_args": False},
)
@click.argument("command", metavar="[--] COMMAND...", nargs=-1, required=True)
@click.option("--timeout", metavar="SECONDS", type=float, help="End the command after SECONDS.")
@click.option(
    "--command",
    "hint",
    metavar="TEXT",
    default="",
    help="A hint of the output's shape, in place of COMMAND.",
)
@shortening_options
@click.pass_context
def run(context: click.Context, /, command: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Run COMMAND as given, with no shell, and print its output and errors as `brevi trim` would.

    Exits with its status: 124 if it timed out, 126 if it cannot be run, 127 if it is not found,
    and 128+N if signal N ended it. Standard input and signals are passed on. If it keeps running,
    as a server or a watcher does, its output is printed whenever it pauses (not with --json).

    \b
    Example:
      brevi run --timeout 60 -- git --version
    """
    overflow = None if as_json else print_bytes
    with ledger.source("run"):
        trimmed = api.run(command, project=context.obj, overflow=overflow, **options)
    try:
        print_trimmed(trimmed, as_json)
    except BrokenPipeError:
        stop_writing()
    if trimmed.stopped_by == "timeout":
        warn(f"{command[0]}: timed out after {options['timeout']:g} s")
    if trimmed.background_log:
        warn(f"a background process is still running; its output goes to {trimmed.background_log}")
    context.exit(trimmed.exit_code or 0)
