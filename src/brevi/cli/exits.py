"""Turns each kind of failure into a one-line message and an exit code."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from brevi.cli.printing import stop_writing, warn
from brevi.errors import BreviError, NotFoundError

NOTHING_FOUND: Final = 1
BAD_INPUT: Final = 2
INTERRUPTED: Final = 130


def exit_code_of(command: Callable[[], int | None]) -> int:
    try:
        return command() or 0
    except BrokenPipeError:
        stop_writing()
        return 0
    except NotFoundError as error:
        warn(str(error))
        return NOTHING_FOUND
    except (BreviError, OSError) as error:
        warn(str(error))
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
