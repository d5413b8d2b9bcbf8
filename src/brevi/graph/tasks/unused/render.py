"""The unused code in words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from brevi.graph.answers import Symbol
from brevi.graph.facts import Kind
from brevi.graph.tasks.unused.report import Unused


def lines(unused: Unused) -> Iterator[str]:
    if not unused.symbols:
        yield "Nothing is sure to be unused."
    for name, heading, rows in (
        ("symbols", "Unused:", unused.symbols),
        ("only_imported", "Unused, but delete its imports and exports too:", unused.only_imported),
        ("only_tested", "Used only by tests:", unused.only_tested),
    ):
        if rows:
            yield heading
            yield from _by_file(rows)
        if more := unused.omitted.get(name):
            yield f"... and {more:,} more; --limit 0 shows all"


def _by_file(rows: Sequence[Symbol]) -> Iterator[str]:
    for path, group in groupby(rows, key=lambda row: row.file):
        found = list(group)
        if found[0].kind == Kind.MODULE:
            yield f"{path} (the whole file)"
        else:
            yield path
            yield from (f"  {row.line} {row.kind} {row.name}" for row in found)
