"""Keys of names, which say what each name in a repository denotes, and grading against them.

A key is gzipped JSON Lines: the format's version, and then a `Name` on each line. A key that states
no version has the first.
"""

from __future__ import annotations

import gzip
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import msgspec

from brevi.atomic import replace_file
from brevi.errors import BreviError

Declaration = tuple[str, int]
"""A file, and the line of the declared name."""

_VERSION = 1


class _Heading(msgspec.Struct):
    version: int


class Name(msgspec.Struct, frozen=True, order=True, array_like=True):
    """A use of a name that the compiler could resolve."""

    file: str
    line: int
    name: str
    is_required: bool
    """Whether the project declares it at the top level, or as a member of a type declared there."""
    targets: tuple[Declaration, ...]
    """Equivalent answers, such as a class and its constructor. A library's name has none."""


class Reference(msgspec.Struct, frozen=True):
    """A row of `brevi export --references`."""

    file: str
    line: int
    name: str
    role: str
    target_file: str
    target_line: int
    target_name: str = ""


class Fault(NamedTuple):
    file: str
    line: int
    name: str
    expected: list[Declaration]
    given: list[Declaration]


class Grade(NamedTuple):
    judged: int
    """References, other than calls, whose name is in the key on their line."""
    required: int
    wrong: list[Fault]
    missed: list[Fault]

    @property
    def precision(self) -> tuple[int, int]:
        return self.judged - len(self.wrong), self.judged

    @property
    def recall(self) -> tuple[int, int]:
        return self.required - len(self.missed), self.required


_Targets = defaultdict[tuple[str, int, str], set[Declaration]]


def grade(key: Iterable[Name], references: Iterable[Reference]) -> Grade:
    """Calls count for recall only, since the accuracy experiment grades their precision."""
    allowed, required, given, judged = (_Targets(set) for _ in range(4))
    for name in key:
        use = name.file, name.line, name.name
        allowed[use].update(name.targets)
        if name.is_required:
            required[use].update(name.targets)
    for row in references:
        use, target = (row.file, row.line, row.name), (row.target_file, row.target_line)
        given[use].add(target)
        if use in allowed and row.role != "call":
            judged[use].add(target)
    wrong = [
        Fault(*use, sorted(allowed[use]), [target])
        for use, targets in judged.items()
        for target in targets - allowed[use]
    ]
    missed = [
        Fault(*use, sorted(targets), sorted(given[use]))
        for use, targets in required.items()
        if targets.isdisjoint(given[use])
    ]
    return Grade(sum(map(len, judged.values())), len(required), sorted(wrong), sorted(missed))


def without(key: Iterable[Name], folders: Sequence[str]) -> Iterator[Name]:
    """Leave out the names that are written in these folders, or declared only there."""
    prefixes = tuple(f"{PurePosixPath(folder)}/" for folder in folders)
    for name in key:
        homes = [file.startswith(prefixes) for file, _ in name.targets]
        if not (name.file.startswith(prefixes) or (homes and all(homes))):
            yield name


def decode(rows: bytes) -> list[Name]:
    return msgspec.json.Decoder(Name).decode_lines(rows)


def read_key(path: Path) -> list[Name]:
    try:
        rows = gzip.decompress(path.read_bytes())
        if rows.startswith(b"{"):
            heading, _, rows = rows.partition(b"\n")
            if (version := msgspec.json.decode(heading, type=_Heading).version) != _VERSION:
                raise BreviError(f"{path}: this Brevi cannot read a key of version {version}")
        return decode(rows)
    except (msgspec.MsgspecError, gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise BreviError(f"{path}: not a key of names: {error}") from error
    except OSError as error:
        raise BreviError(f"{path}: {error.strerror}") from error


def write_key(path: Path, key: Sequence[Name]) -> None:
    rows = msgspec.json.Encoder().encode_lines([_Heading(_VERSION), *key])
    try:
        replace_file(path, gzip.compress(rows, mtime=0))
    except OSError as error:
        raise BreviError(f"{path}: {error.strerror}") from error
