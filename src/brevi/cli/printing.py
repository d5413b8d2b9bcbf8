"""Writes to the standard streams. Source text is untrusted, so control characters are escaped."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable


def print_lines(lines: Iterable[str]) -> None:
    print_text("".join(escaped(line) + "\n" for line in lines))


def print_json(answer: object) -> None:
    print_json_lines([answer])


def print_json_lines(records: Iterable[object]) -> None:
    sys.stdout.writelines(map(json_line, records))
    sys.stdout.flush()


def json_line(record: object) -> str:
    import json

    # ASCII only, so that no control character gets through here either.
    return json.dumps(_plain(record)) + "\n"


def print_text(text: str) -> None:
    sys.stdout.write(text)
    sys.stdout.flush()


def print_bytes(data: bytes) -> None:
    """Print a command's own output, which is not escaped: it would have reached the terminal."""
    rest = memoryview(data)
    while rest:
        # Without a buffer, as under PYTHONUNBUFFERED, a write may be partial.
        rest = rest[sys.stdout.buffer.write(rest) or 0 :]
    sys.stdout.buffer.flush()


def stop_writing() -> None:
    """Discard further output after a broken pipe, or Python would report an error at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def warn(message: str, details: Iterable[str] = ()) -> None:
    for line in (f"brevi: {message}", *details):
        sys.stderr.write(escaped(line) + "\n")


def escaped(line: str) -> str:
    """Escape each unprintable character, such as ESC or a bidirectional override."""
    if line.isprintable():
        return line
    return "".join(c if c.isprintable() or c == "\t" else ascii(c)[1:-1] for c in line)


def _plain(value: object) -> object:
    """Turn named tuples into objects, at any depth. JSON would take them for arrays."""
    if isinstance(value, dict):
        return {name: _plain(field) for name, field in value.items()}
    if not isinstance(value, tuple):
        return value
    items = [item if type(item) in (str, int) else _plain(item) for item in value]
    return dict(zip(value._fields, items, strict=True)) if hasattr(value, "_fields") else items
