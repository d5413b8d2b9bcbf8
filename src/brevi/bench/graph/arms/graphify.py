"""Graphify as an arm."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Final

import msgspec

from brevi.bench.graph.arms.pypi import PyPITool, read_json
from brevi.bench.graph.arms.tool import Release, ToolGraph, peer_environment
from brevi.bench.graph.grader import Edge
from brevi.bench.processes import Run, RunError

_CALLS: Final = ("calls", "instantiates")
_CONTAINMENT: Final = ("contains", "method", "defines", "case_of", "rationale_for")


class _Placed(msgspec.Struct, kw_only=True):
    source_file: str | None = None
    source_location: str | None = None

    @property
    def file(self) -> str:
        return (self.source_file or "").replace("\\", "/")

    @property
    def line(self) -> int:
        found = re.match(r"L(\d+)", self.source_location or "")
        return int(found[1]) if found else 0


class _Node(_Placed):
    id: str
    label: str = ""
    file_type: str = ""

    @property
    def is_file(self) -> bool:
        return f"/{self.file}".endswith(f"/{self.label}")


class _Link(_Placed):
    source: str
    target: str
    relation: str


class _Graph(msgspec.Struct):
    nodes: list[_Node]
    # `extract` writes the first, and `update` the second.
    edges: list[_Link] = []
    links: list[_Link] = []


class Graphify(PyPITool):
    name = "Graphify"
    caveat = (
        "It keeps one site for each caller and callee, so recall by site understates it, and its "
        "`indirect_call` edges, for a function passed as a value, count only as dependencies."
    )
    package, pin = "graphifyy", "0.9.113"
    index_folder = "graphify-out"
    build_arguments = ("extract", ".", "--code-only", "--no-cluster")
    # Without --force it refuses to write a graph that has shrunk.
    sync_arguments = ("update", ".", "--no-cluster", "--force")

    @classmethod
    def _program_in(cls, programs: Path) -> tuple[str, ...]:
        return (str(programs / "graphify"),)

    def __init__(self, release: Release, root: Path, home: Path) -> None:
        quiet = {"GRAPHIFY_NO_AUTO_REFRESH": "1", "GRAPHIFY_QUERY_LOG_DISABLE": "1"}
        super().__init__(release, root, peer_environment(home, "GRAPHIFY_", "PYTHON") | quiet)

    def read(self) -> ToolGraph:
        graph = read_json(self.root / self.index_folder / "graph.json", _Graph)
        # Symbols outside the repository have nodes too, but no file.
        nodes = {node.id: node for node in graph.nodes if node.file and node.file_type == "code"}
        calls, dependencies = [], set()
        for link in graph.edges or graph.links:
            source, target = nodes.get(link.source), nodes.get(link.target)
            if source and target and link.relation not in _CONTAINMENT:
                file = link.file or source.file
                dependencies.add((file, target.file))
                if link.relation in _CALLS:
                    name = target.label.removeprefix(".").removesuffix("()")
                    calls.append(Edge(file, link.line, target.file, target.line, name))
        files = frozenset(node.file for node in nodes.values() if not node.is_file)
        return ToolGraph(calls, files, frozenset(dependencies))

    def callers(self, symbol: str, expected: str) -> Run:
        answer = self.run("affected", symbol, "--relation", "calls", "--depth", "1")
        if expected not in answer.output:
            raise RunError(f"its answer for the callers of {symbol} lacks {expected}")
        return answer
