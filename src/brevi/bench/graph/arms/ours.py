"""Brevi as an arm: this installation, through its command line."""

from __future__ import annotations

import json
import sys
from collections import defaultdict
from importlib.metadata import version
from pathlib import Path
from typing import Any, Final

import msgspec

from brevi.bench.graph.arms.tool import Release, Tool, ToolGraph, environment_without, read_only
from brevi.bench.graph.edits import Edit
from brevi.bench.graph.grader import Edge
from brevi.bench.graph.names import Reference
from brevi.bench.graph.traces import Uses
from brevi.bench.processes import RunError, run
from brevi.graph.edges import EdgeKind
from brevi.graph.store.fingerprint import fingerprint

# The working folder is a repository that is not trusted: -P keeps it off the import path.
_PYTHON: Final = (sys.executable, "-P", "-m")

_EDGES: Final = """
    SELECT edges.kind, here.path, edges.line, there.path, symbols.line, symbols.name
    FROM edges JOIN files AS here ON here.id = edges.file
    JOIN symbols ON symbols.id = target JOIN files AS there ON there.id = symbols.file
"""
_SYMBOL_FILES: Final = """
    SELECT DISTINCT path FROM symbols JOIN files ON files.id = file WHERE parent IS NOT NULL
"""


class Brevi(Tool):
    """This installation, with its default settings."""

    name = "Brevi"
    caveat = (
        "Only its call and instantiation edges count, however sure it is of them, and "
        "several on one line to one target count once."
    )
    index_folder = ".brevi"
    build_arguments = ("index", "--full")
    """Without `--full`, a build may start from the index of another copy."""
    sync_arguments = ("index",)

    @classmethod
    def install(cls) -> Release:
        # Add a fingerprint, because the code changes between releases while the version does not.
        return Release((*_PYTHON, "brevi"), f"{version('brevi')}+{fingerprint():x}")

    def __init__(self, release: Release, root: Path, home: Path) -> None:
        # Without cached bytecode, every process would compile the package again.
        environment = environment_without("BREVI_", "GIT_", "PYTHONDONTWRITEBYTECODE")
        super().__init__(release, root, environment | {"BREVI_HOME": str(home)})

    def read(self) -> ToolGraph:
        with read_only(self.root / self.index_folder / "index.db") as database:
            edges = [(kind, Edge(*edge)) for kind, *edge in database.execute(_EDGES)]
            files = [path for (path,) in database.execute(_SYMBOL_FILES)]
        written = (EdgeKind.CALLS, EdgeKind.CALLS_ARGUMENT, EdgeKind.INSTANTIATES)
        return ToolGraph(
            [edge for kind, edge in edges if kind in written],
            frozenset(files),
            frozenset((edge.file, edge.target_file) for _, edge in edges),
        )

    def references(self) -> list[Reference]:
        rows = self.run("export", "--references").output
        return msgspec.json.Decoder(Reference).decode_lines(rows)

    def uses(self) -> Uses:
        edges = defaultdict(list)
        for row in self.references():
            target = row.target_file, row.target_line, row.target_name
            edges[row.role].append(Edge(row.file, row.line, *target))
        others = edges["read"] + edges["write"] + edges["implicit"]
        return Uses(edges["call"], edges["override"], others)

    def ask(self, *arguments: str) -> Any:
        return json.loads(self.run(*arguments, "--json").output)

    def parse_floor(self) -> float:
        """The CPU seconds that tree-sitter alone needs for the indexed files."""
        command = [*_PYTHON, "brevi.bench.graph.parse_floor"]
        return float(run(command, self.root, self._environment).output)

    def _check_synced(self, edit: Edit) -> None:
        # Every query syncs first, so a right answer alone would prove nothing of the timed run.
        work = self.ask("status")["synced"]
        if any(work.values()):
            raise RunError(f"its sync left work for the next command, or its code changed: {work}")
        super()._check_synced(edit)
