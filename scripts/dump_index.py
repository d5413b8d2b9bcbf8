"""Build a project's index from nothing, and print all that it says, one row a line.

    python scripts/dump_index.py PROJECT [--jobs N] > dump.txt

A refactoring must leave the dump equal. The dump leaves out what only the resolver reads, whose
form may change: each file's facts, the keys that it provides, and its recorded reads.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

import brevi
from brevi.graph.store.contents import contents

_INTERNAL_TABLES = ("facts", "manifests", "provides", "uses")


def dump(root: Path, jobs: int | None) -> Iterator[str]:
    graph = brevi.Graph(root, jobs=jobs)
    graph.index(full=True)
    yield from ("\t".join(["uses", *map(ascii, use)]) for use in graph.references())
    tables = contents(root / ".brevi" / "index.db")
    # The ids of symbols are hashes. Their names make a difference between two dumps readable.
    names = {row[1]: f"{row[0]!s}:{row[6]!s}:{row[5]!s}" for row in tables["symbols"]}
    for table, rows in tables.items():
        if table not in _INTERNAL_TABLES:
            for row in rows:
                cells = (names.get(cell, cell) for cell in row if not isinstance(cell, bytes))
                yield "\t".join([table, *map(ascii, cells)])


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("project", type=Path)
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    lines = sorted(dump(arguments.project.resolve(), arguments.jobs))
    sys.stdout.writelines(line + "\n" for line in lines)


if __name__ == "__main__":
    main()
