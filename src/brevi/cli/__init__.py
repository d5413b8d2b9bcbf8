"""The command line. A command converts its arguments, calls the library once, and prints."""

from __future__ import annotations

import gc
import io
import os
import sys
from typing import Final, NoReturn

from brevi.cli.exits import exit_code_of
from brevi.cli.fast_path import fast_command

__all__ = ["main"]

_OBJECTS_PER_COLLECTION: Final = 100_000


def main() -> NoReturn:
    # A stream that was closed before the start is None.
    sys.stdout = sys.stdout or open(os.devnull, "w")  # noqa: SIM115
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
    # Write the same bytes on every platform and in every locale.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    # Nearly every object lives until the command ends. Cycle collection, including at exit, would
    # take a tenth of a query's time. `app.py` enables it again for a command that may run long.
    gc.disable()
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    if command := fast_command(sys.argv[1:]):
        code = exit_code_of(command)
    else:
        from brevi.cli.app import run

        code = run(sys.argv[1:])
    gc.freeze()
    sys.exit(code)
