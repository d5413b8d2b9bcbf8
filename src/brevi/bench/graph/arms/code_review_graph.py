"""code-review-graph as an arm."""

from __future__ import annotations

from pathlib import Path
from typing import Final

import msgspec

from brevi.bench.graph.arms.pypi import PyPITool
from brevi.bench.graph.arms.tool import Release, ToolGraph, peer_environment, read_only
from brevi.bench.graph.grader import Edge
from brevi.bench.processes import Run, RunError

# TESTED_BY only repeats a test's call in reverse.
_EDGES: Final = """
    SELECT edges.kind, edges.file_path, coalesce(edges.line, 0),
           nodes.file_path, coalesce(nodes.line_start, 0), nodes.name
    FROM edges JOIN nodes ON qualified_name = target_qualified
    WHERE edges.kind NOT IN ('CONTAINS', 'TESTED_BY')
"""
_SYMBOL_FILES: Final = "SELECT DISTINCT file_path FROM nodes WHERE kind != 'File'"
_ROOT: Final = "SELECT value FROM metadata WHERE key = 'repo_root'"


class _Candidate(msgspec.Struct):
    name: str
    qualified_name: str


class _Answer(msgspec.Struct):
    candidates: list[_Candidate] = []


class CodeReviewGraph(PyPITool):
    name = "code-review-graph"
    caveat = (
        "Only its `CALLS` rows whose target is a node count, so a row that holds a bare name, "
        "which its queries may still match, is neither right nor wrong."
    )
    package, pin = "code-review-graph", "2.3.9"
    index_folder = ".code-review-graph"
    build_arguments = ("build", "--repo", ".", "--skip-flows")
    sync_arguments = ("update", "--repo", ".", "--skip-flows")

    @classmethod
    def _program_in(cls, programs: Path) -> tuple[str, ...]:
        return (str(programs / "code-review-graph"),)

    def __init__(self, release: Release, root: Path, home: Path) -> None:
        super().__init__(release, root, peer_environment(home, "CRG_", "PYTHON"))

    def read(self) -> ToolGraph:
        with read_only(self.root / self.index_folder / "graph.db") as database:
            # Its paths are absolute, and a restored index was built in another folder.
            (root,) = database.execute(_ROOT).fetchone() or (self.root,)
            rows = database.execute(_EDGES).fetchall()
            files = [path for (path,) in database.execute(_SYMBOL_FILES)]
        prefix = f"{root}/".replace("\\", "/")

        def relative(path: str) -> str:
            return path.replace("\\", "/").removeprefix(prefix)

        edges = [
            (kind, Edge(relative(here), line, relative(there), start, name))
            for kind, here, line, there, start, name in rows
        ]
        return ToolGraph(
            [edge for kind, edge in edges if kind == "CALLS"],
            frozenset(map(relative, files)),
            frozenset((edge.file, edge.target_file) for _, edge in edges),
        )

    def callers(self, symbol: str, expected: str) -> Run:
        """Ask for callers. If the tool asks which symbol is meant, time only the second query."""
        answer = self._callers_of(symbol)
        try:
            candidates = msgspec.json.decode(answer.output, type=_Answer).candidates
        except msgspec.MsgspecError as error:
            raise RunError(f"its answer cannot be read: {error}") from error
        meant = [each for each in candidates if each.name == symbol.rpartition(".")[2]]
        if meant:
            answer = self._callers_of(meant[0].qualified_name)
        if (candidates and not meant) or expected not in answer.output:
            raise RunError(f"its answer for the callers of {symbol} lacks {expected}")
        return answer

    def _callers_of(self, symbol: str) -> Run:
        return self.run("query", "callers_of", symbol, "--repo", ".")
