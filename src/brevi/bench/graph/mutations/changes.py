"""Text insertions that keep every existing line at its line number."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from brevi.bench.graph.mutations.sources import Source


class Insertion(NamedTuple):
    path: str
    offset: int
    text: str
    line: int = 0
    """The inserted declaration's line, if the call may correctly resolve to it."""

    @classmethod
    def at_end(cls, source: Source, text: str) -> Insertion:
        return cls(source.path, len(source.data), f"\n{text}\n")

    @classmethod
    def new_file(cls, path: str, text: str) -> Insertion:
        return cls(path, 0, f"{text}\n")


def insert(insertions: Iterable[Insertion], root: Path) -> None:
    for insertion in sorted(insertions, reverse=True):
        file, offset = root / insertion.path, insertion.offset
        data = file.read_bytes() if file.exists() else b""
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(data[:offset] + insertion.text.encode() + data[offset:])
