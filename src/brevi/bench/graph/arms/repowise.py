"""repowise as an arm, through `repowise_driver.py`."""

from __future__ import annotations

from pathlib import Path
from typing import Final

import msgspec

from brevi.bench.graph.arms.pypi import PyPITool, read_json
from brevi.bench.graph.arms.tool import Release, ToolGraph, peer_environment
from brevi.bench.graph.grader import Edge
from brevi.bench.processes import Run, RunError

_DRIVER: Final = Path(__file__).with_name("repowise_driver.py")
_NOT_DEPENDENCIES: Final = ("defines", "has_method", "co_changes")


class _Node(msgspec.Struct):
    node_type: str = ""
    file_path: str = ""
    start_line: int = 0
    """Zero for the symbol that stands for a file's top level."""
    name: str = ""


class _Graph(msgspec.Struct):
    nodes: dict[str, _Node]
    edges: list[tuple[str, str, str, list[int]]]


class Repowise(PyPITool):
    name = "repowise"
    caveat = (
        "Only its ingestion stages are run, with no history, ranking or database, so its costs "
        "are below those of its own commands and its size is that of its parse cache and our "
        "dump; each line of a `calls` edge is a call, and `dispatches_to` edges are not."
    )
    package, pin = "repowise", "0.59.0"
    index_folder = ".repowise"
    build_arguments = ("build",)
    sync_arguments = ("sync",)

    @classmethod
    def _program_in(cls, programs: Path) -> tuple[str, ...]:
        # Without -I, this file would be imported in place of the package.
        return (str(programs / "python"), "-I", str(_DRIVER))

    def __init__(self, release: Release, root: Path, home: Path) -> None:
        quiet = {"REPOWISE_TELEMETRY_DISABLED": "1"}
        super().__init__(release, root, peer_environment(home, "REPOWISE_", "PYTHON") | quiet)

    def read(self) -> ToolGraph:
        graph = read_json(self.root / self.index_folder / "graph.json", _Graph)
        files = {
            key: node.file_path or key
            for key, node in graph.nodes.items()
            if node.node_type in ("file", "symbol")
            and not (node.file_path or key).startswith(("external:", "framework:"))
        }
        calls, dependencies = [], set()
        for source, target, kind, lines in graph.edges:
            if source in files and target in files and kind not in _NOT_DEPENDENCIES:
                dependencies.add((files[source], files[target]))
                if kind == "calls":
                    end = (files[target], graph.nodes[target].start_line, graph.nodes[target].name)
                    calls += [Edge(files[source], line, *end) for line in lines]
        symbol_files = frozenset(path for key, path in files.items() if graph.nodes[key].start_line)
        return ToolGraph(calls, symbol_files, frozenset(dependencies))

    def callers(self, symbol: str, expected: str) -> Run:
        raise RunError("its queries need the database of a full `init`, which is not run")
