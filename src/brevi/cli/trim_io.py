"""Reads and prints for `trim`, `run` and `recall`, without importing click."""

from __future__ import annotations

import io
import os
import stat
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, Final

from brevi import ledger
from brevi.cli.printing import print_bytes, print_json, warn
from brevi.errors import BreviError
from brevi.output.api import trim
from brevi.output.decision import Trimmed, refuse_if_too_large

_READ_BYTES: Final = 1 << 20


def trim_standard_input(folder: Path, as_json: bool = False, **options: Any) -> None:
    with ledger.source("trim"):
        print_trimmed(trim(_standard_input(), project=folder, **options), as_json)


def print_trimmed(trimmed: Trimmed, as_json: bool) -> None:
    if trimmed.fell_back:
        warn(trimmed.reason)
    if as_json:
        fields = trimmed._asdict()
        data = fields.pop("data")
        print_json(in_json(data) | {"result_bytes": trimmed.result_bytes} | fields)
    else:
        print_bytes(trimmed.data)


def in_json(data: bytes) -> dict[str, str | None]:
    """Return the JSON fields for an output: its text, and base64 too if it is not UTF-8."""
    text = Trimmed(data, len(data)).text
    if text.encode() == data:
        return {"text": text, "base64": None}
    import base64

    return {"text": text, "base64": base64.b64encode(data).decode()}


def _standard_input() -> bytes:
    if sys.stdin is None:
        raise BreviError("standard input is closed; pipe a command's output to `brevi trim`")
    with suppress(OSError):
        status = os.fstat(sys.stdin.fileno())
        if stat.S_ISREG(status.st_mode):
            refuse_if_too_large(status.st_size - sys.stdin.buffer.tell())
    # BytesIO grows in place and `getvalue` does not copy, so the input is in memory once.
    held = io.BytesIO()
    while chunk := sys.stdin.buffer.read(_READ_BYTES):
        held.write(chunk)
        refuse_if_too_large(held.tell())
        if sys.stdin.isatty() and len(chunk) < _READ_BYTES:
            break
    return held.getvalue()
