"""Reads paths and text as Windows' shells and programs write them. Elsewhere nothing changes."""

from __future__ import annotations

import os
import re
from typing import Final

_IS_WINDOWS: Final = os.name == "nt"


def native_path(written: str) -> str:
    """Turn Git Bash's `/c/src`, or Cygwin's `/cygdrive/c/src`, into `C:/src`."""
    if _IS_WINDOWS and (drive := re.match(r"(?:/cygdrive)?/([A-Za-z])(?:/|$)", written)):
        return f"{drive[1].upper()}:/{written[drive.end() :]}"
    return written


def output_text(data: bytes, errors: str) -> str:
    """Decode a command's output as UTF-8, or else in the code page that Windows gives to pipes.

    Each line is decoded by itself, as one log may be from several programs. So is each part of a
    line that Brevi clipped.
    """
    if not _IS_WINDOWS:
        return data.decode(errors=errors)
    return "".join(_part_text(part, errors) for part in re.split("(\n|…)".encode(), data))


def _part_text(data: bytes, errors: str) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        import locale

        return data.decode(locale.getencoding(), errors)
