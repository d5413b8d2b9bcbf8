"""The `brevi` program: finding the command, and turning each failure into a line and a code."""

from __future__ import annotations

import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Final, NoReturn

import click

from brevi.cli.printing import warn
from brevi.errors import BreviError, NotFoundError

COMMANDS: Final = (
    *("index", "status", "export"),
    *("search", "show", "outline"),
    *("callers", "callees", "impact", "path"),
    "bench",
)

_NOTHING_FOUND: Final = 1
_BAD_INPUT: Final = 2
_INTERRUPTED: Final = 130

_OBJECTS_PER_COLLECTION: Final = 100_000


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"brevi.cli.commands.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            # The reader has all it wants. Python would complain when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("-C", "folders", metavar="DIR", multiple=True, help="Run as if started in DIR.")
@click.version_option(package_name="brevi", message="brevi %(version)s")
@click.pass_context
def brevi(context: click.Context, folders: tuple[str, ...]) -> None:
    """Exact context for coding agents, in few tokens.

    \b
    Example:
      brevi callers main
    """
    context.obj = Path(*folders)


def run(arguments: Sequence[str]) -> int:
    """Run one command, and return its exit code."""
    try:
        return brevi.main(arguments, "brevi", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return _BAD_INPUT
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "brevi"
        warn(f"{error.format_message()} See `{command} --help`.")
        return _BAD_INPUT
    except NotFoundError as error:
        warn(str(error))
        return _NOTHING_FOUND
    except (BreviError, OSError) as error:
        warn(str(error))
        return _BAD_INPUT
    except click.Abort:
        return _INTERRUPTED


def main() -> NoReturn:
    # The same bytes on every platform and in every locale.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    # Nearly all that a command makes is needed until it ends. Looking for cycles in it, also at
    # exit, would take a tenth of a query's time.
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    code = run(sys.argv[1:])
    gc.freeze()
    sys.exit(code)
