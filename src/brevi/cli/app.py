"""The click application: it finds the command and reports usage errors."""

from __future__ import annotations

import gc
from collections.abc import Sequence
from pathlib import Path
from typing import Final

import click

from brevi.cli.exits import BAD_INPUT, INTERRUPTED, exit_code_of
from brevi.cli.lazy import LazyGroup
from brevi.cli.printing import stop_writing, warn
from brevi.windows import native_path

_QUESTIONS: Final = (
    *("status", "export"),
    *("search", "show", "outline"),
    *("refs", "implementations", "callers", "callees", "impact", "path", "routes"),
    *("context", "map", "affected", "review", "unused", "rename", "view"),
)
COMMANDS: Final = (
    "index",
    *_QUESTIONS,
    *("trim", "run", "recall", "purge"),
    *("skills", "tools", "proxy"),
    "ignore",
    *("install", "uninstall", "mcp", "hook", "stats", "doctor"),
    "bench",
)


class _Program(LazyGroup):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            # Click would exit with 1.
            stop_writing()
            return 0


@click.group(
    cls=_Program,
    package="brevi.cli.commands",
    names=COMMANDS,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option("-C", "folders", metavar="DIR", multiple=True, help="Run as if started in DIR.")
@click.version_option(package_name="brevi", message="brevi %(version)s")
@click.pass_context
def brevi(context: click.Context, folders: tuple[str, ...]) -> None:
    """Exact context for coding agents, in few tokens.

    \b
    Example:
      brevi callers main
    """
    context.obj = Path(*map(native_path, folders))
    if context.invoked_subcommand not in _QUESTIONS:
        gc.enable()


def run(arguments: Sequence[str]) -> int:
    """Run one command, and return its exit code."""
    return exit_code_of(lambda: _dispatch(arguments))


def _dispatch(arguments: Sequence[str]) -> int:
    try:
        return brevi.main(arguments, "brevi", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return BAD_INPUT
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "brevi"
        warn(f"{error.format_message()} See `{command} --help`.")
        return BAD_INPUT
    except click.Abort:
        return INTERRUPTED
