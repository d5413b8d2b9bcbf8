"""Reads a corpus of repositories from JSON Lines, which may be gzipped.

{"name": "ann/shop", "tree": ["go.mod", "main.go"], "gitignore": ["/shop", "*.out"]}
"""

from __future__ import annotations

import codecs
import gzip
import json
import zlib
from collections.abc import Iterator
from functools import partial
from io import BufferedIOBase, BufferedReader
from pathlib import Path
from typing import Final, NamedTuple

import msgspec

from brevi.errors import BreviError
from brevi.ignore.core.path_list import relative
from brevi.ignore.core.patterns import lines_of

_GZIP_MAGIC: Final = b"\x1f\x8b"
_MAX_BYTES: Final = 1 << 30
_MAX_RECORD_BYTES: Final = 1 << 26
_MAX_LINES: Final = 5_000
_MAX_LINE_LENGTH: Final = 4_096


class Repository(NamedTuple):
    tree: tuple[str, ...]
    """Every tracked path."""
    gitignore: tuple[str, ...]
    """The lines of the root .gitignore."""
    name: str = ""
    commit: str = ""
    earlier_tree: tuple[str, ...] = ()


class _Record(msgspec.Struct):
    tree: list[str]
    gitignore: list[str] | str | None = None
    ignore: list[str] | str | None = None
    lines: list[str] | str | None = None
    name: str | None = None
    commit: str | None = None
    earlier_tree: list[str] | None = None


def read_corpus(path: Path) -> Iterator[Repository]:
    try:
        with path.open("rb") as file:
            yield from read_stream(file, str(path))
    except OSError as error:
        raise BreviError(f"{path}: {error.strerror}") from None


def read_stream(stream: BufferedReader, origin: str) -> Iterator[Repository]:
    is_empty = True
    for number, line in _records(stream, origin):
        try:
            yield _repository(line)
        except json.JSONDecodeError as error:
            cause = f"not a line of JSON: {error.msg} (column {error.colno})"
            raise BreviError(f"{origin}:{number}: {cause}") from None
        except RecursionError:
            raise BreviError(f"{origin}:{number}: nested too deeply") from None
        except (BreviError, msgspec.ValidationError, ValueError) as error:
            raise BreviError(f"{origin}:{number}: {error}") from None
        is_empty = False
    if is_empty:
        raise BreviError(f"{origin}: it has no repositories")


def _records(stream: BufferedReader, origin: str) -> Iterator[tuple[int, bytes]]:
    plain: BufferedIOBase = stream
    size = 0
    try:
        if stream.peek().startswith(_GZIP_MAGIC):
            plain = gzip.GzipFile(fileobj=stream, mode="rb")
        for number, line in enumerate(iter(partial(plain.readline, _MAX_RECORD_BYTES + 1), b""), 1):
            size += len(line)
            if len(line) > _MAX_RECORD_BYTES:
                raise BreviError(f"{origin}:{number}: longer than {_MAX_RECORD_BYTES >> 20} MiB")
            if size > _MAX_BYTES:
                raise BreviError(f"{origin}: larger than {_MAX_BYTES >> 20:,} MiB")
            if record := line.removeprefix(codecs.BOM_UTF8).strip():
                yield number, record
    except (OSError, EOFError, zlib.error) as error:
        raise BreviError(f"{origin}: {getattr(error, 'strerror', None) or error}") from None


def _repository(line: bytes) -> Repository:
    if line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise BreviError("this is UTF-16; save it as UTF-8")
    # Unlike msgspec's parser, this one takes the lone surrogates of a name that is not UTF-8.
    record = msgspec.convert(json.loads(line.decode(errors="surrogateescape")), _Record)
    given = [each for each in (record.gitignore, record.ignore, record.lines) if each is not None]
    if len(given) != 1:
        raise BreviError("expected exactly one of `gitignore`, `ignore` and `lines`")
    (text,) = given
    if not isinstance(text, str):
        text = "".join(each.removesuffix("\n") + "\n" for each in text)
    lines = tuple(lines_of(text))
    if len(lines) > _MAX_LINES:
        raise BreviError(f"its ignore file has more than {_MAX_LINES:,} lines")
    tree, earlier_tree = _paths(record.tree), _paths(record.earlier_tree or [])
    if any(len(each) > _MAX_LINE_LENGTH for each in (*lines, *tree, *earlier_tree)):
        raise BreviError(f"a path or a pattern has more than {_MAX_LINE_LENGTH:,} characters")
    return Repository(tree, lines, record.name or "", record.commit or "", earlier_tree)


def _paths(listed: list[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(relative, listed)))
