"""Reads files of JSON objects, either one on each line or in an array."""

from __future__ import annotations

import codecs
import json
import math
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Final, NamedTuple

from brevi.errors import BreviError

STANDARD_INPUT: Final = Path("-")
LARGEST_FILE: Final = 64 << 20
DEEPEST: Final = 200

_VALUE: Final = re.compile(r"[^\s\ufeff]")


class Record(NamedTuple):
    origin: str
    """The file and line, for error messages."""
    fields: dict[str, Any]

    def text(self, key: str, default: str | None = None) -> str:
        value = self.fields.get(key)
        if isinstance(value, str):
            return value
        if value is None and default is not None:
            return default
        raise BreviError(
            f'{self.origin}: "{key}" {"is missing" if value is None else "must be text"}'
        )

    def name(self) -> str:
        if not (name := self.text("name")).strip():
            raise BreviError(f'{self.origin}: "name" is empty')
        return name


def encoding_of(start: bytes) -> str:
    is_wide = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return "utf-16" if is_wide else "utf-8-sig"


def read_records(path: Path) -> Iterator[Record]:
    label = "standard input" if path == STANDARD_INPUT else str(path)
    text = _read(path, label)
    decoder = json.JSONDecoder(parse_float=_finite, parse_constant=_finite)
    line, start, end = 1, 0, 0
    while found := _VALUE.search(text, end):
        line += text.count("\n", start, found.start())
        start, origin = found.start(), f"{label}:{line}"
        try:
            value, end = decoder.raw_decode(text, start)
            if _is_too_deep(value):
                raise RecursionError
        except ValueError as error:
            raise BreviError(f"{origin}: not JSON: {error}") from None
        except RecursionError:
            raise BreviError(f"{origin}: nested more than {DEEPEST} deep") from None
        yield from records_in(value, origin)


def records_in(value: object, origin: str) -> Iterator[Record]:
    """Yield an object, or each object of an array."""
    for number, item in enumerate(value if isinstance(value, list) else [value], 1):
        place = f"{origin}: item {number}" if isinstance(value, list) else origin
        if not isinstance(item, dict):
            raise BreviError(f"{place}: not a JSON object")
        yield Record(place, item)


def _read(path: Path, label: str) -> str:
    try:
        if path == STANDARD_INPUT:
            data = sys.stdin.buffer.read(LARGEST_FILE + 1) if sys.stdin else b""
        else:
            with path.open("rb") as file:
                data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise BreviError(f"{label}: {error.strerror}") from None
    if len(data) > LARGEST_FILE:
        raise BreviError(f"{label}: larger than the limit of {LARGEST_FILE >> 20} MiB")
    try:
        return data.decode(encoding_of(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BreviError(f"{label}:{line}: neither UTF-8 nor UTF-16") from None


def _finite(written: str) -> float:
    """Reject `NaN` and `1e999`, which Python reads but would write back as invalid JSON."""
    if not math.isfinite(value := float(written)):
        raise ValueError(f"{written[:20]} is not a finite number")
    return value


def _is_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(DEEPEST):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
        ]
        if not level:
            return False
    return True
