"""Reads cases with expected patterns, and detects whether a corpus holds repositories instead."""

from __future__ import annotations

import codecs
import gzip
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Final, TypeVar

import msgspec

from brevi.errors import BreviError

T = TypeVar("T")

_OWN_FILE: Final = frozenset({"gitignore", "ignore", "lines"})
_GZIP_MAGIC: Final = b"\x1f\x8b"
_MAX_BYTES: Final = 1 << 29


class Case(msgspec.Struct, frozen=True):
    name: str
    tree: tuple[str, ...]
    expected: tuple[str, ...]


def holds_repositories(corpus: Path) -> bool:
    if corpus.is_dir():
        return False
    try:
        first = json.loads(_contents(corpus).lstrip().partition(b"\n")[0].decode(errors="replace"))
    except (ValueError, RecursionError):
        return False
    return isinstance(first, dict) and "expected" not in first and bool(_OWN_FILE & first.keys())


def read_cases(corpus: Path) -> list[Case]:
    files = [corpus]
    if corpus.is_dir():
        # macOS leaves a binary `._case.json` beside each file on some volumes.
        files = sorted(corpus.glob("[!.]*.json"))
    cases = [case for file in files for case in _cases_in(file)]
    if not cases:
        raise BreviError(f"{corpus}: no cases")
    return cases


def _cases_in(file: Path) -> Iterator[Case]:
    """Read one object, an array of them, or one object per line."""
    data = _contents(file)
    lines = [(n, line) for n, line in enumerate(data.split(b"\n"), start=1) if line.strip()]
    if not lines or _is_whole_object(lines[0][1]):
        yield from (_decoded(line, Case, f"{file}:{n}") for n, line in lines)
    elif data.lstrip().startswith(b"["):
        items = _decoded(data, list[msgspec.Raw], str(file))
        yield from (
            _decoded(bytes(item), Case, f"{file}: case {n}") for n, item in enumerate(items, 1)
        )
    else:
        yield _decoded(data, Case, str(file))


def _is_whole_object(line: bytes) -> bool:
    try:
        msgspec.json.decode(line, type=dict[str, msgspec.Raw])
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return False
    return True


def _decoded(data: bytes, kind: type[T], origin: str) -> T:
    try:
        return msgspec.json.decode(data, type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise BreviError(f"{origin}: {error}") from None


def _contents(file: Path) -> bytes:
    try:
        with file.open("rb") as raw:
            stream = gzip.open(raw) if raw.peek().startswith(_GZIP_MAGIC) else raw  # noqa: SIM115
            data = stream.read(_MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise BreviError(f"{file}: {getattr(error, 'strerror', None) or error}") from None
    if len(data) > _MAX_BYTES:
        raise BreviError(f"{file}: more than {_MAX_BYTES >> 20} MiB")
    return data.removeprefix(codecs.BOM_UTF8)
