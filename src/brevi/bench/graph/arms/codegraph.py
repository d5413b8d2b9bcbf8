"""CodeGraph as an arm."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path
from typing import Final

from brevi.bench.graph.arms.tool import Release, Tool, ToolGraph, peer_environment, read_only
from brevi.bench.graph.grader import Edge
from brevi.bench.graph.installers import from_npm
from brevi.bench.graph.traces import Uses
from brevi.bench.processes import RunError
from brevi.folders import user_cache

_PACKAGE: Final = "@colbymchenry/codegraph"
_PIN: Final = "1.6.1"

_EDGES: Final = """
    SELECT edges.kind, here.file_path, coalesce(edges.line, 0),
           there.file_path, there.start_line, there.name
    FROM edges JOIN nodes AS here ON here.id = source JOIN nodes AS there ON there.id = target
    WHERE edges.kind != 'contains'
"""
# It records most overrides as a call, from the base method to the one that overrides it.
_OVERRIDES: Final = """
    SELECT method.file_path, method.start_line, base.file_path, base.start_line, base.name
    FROM (
        SELECT source AS method_id, target AS base_id FROM edges WHERE kind = 'overrides' UNION
        SELECT target, source FROM edges
        WHERE json_extract(metadata, '$.synthesizedBy') = 'interface-impl'
    ) JOIN nodes AS method ON method.id = method_id JOIN nodes AS base ON base.id = base_id
"""
_SYMBOL_FILES: Final = "SELECT DISTINCT file_path FROM nodes WHERE kind NOT IN ('file', 'import')"


class CodeGraph(Tool):
    name = "CodeGraph"
    caveat = (
        "Only its `calls` and `instantiates` edges count, however sure it is of them, and "
        "several on one line to one target count once."
    )
    index_folder = ".codegraph"
    build_arguments = ("init", "--yes")
    sync_arguments = ("sync",)

    @classmethod
    def install(cls) -> Release:
        return find_codegraph(None)

    def __init__(self, release: Release, root: Path, home: Path) -> None:
        quiet = {
            "CODEGRAPH_TELEMETRY": "0",
            "CODEGRAPH_NO_UPDATE_CHECK": "1",
            "CODEGRAPH_NO_DOWNLOAD": "1",
            "CODEGRAPH_NO_DAEMON": "1",
        }
        super().__init__(release, root, peer_environment(home, "CODEGRAPH_", "NODE_") | quiet)

    def read(self) -> ToolGraph:
        with read_only(self.root / self.index_folder / "codegraph.db") as database:
            edges = [(kind, Edge(*edge)) for kind, *edge in database.execute(_EDGES)]
            files = [path for (path,) in database.execute(_SYMBOL_FILES)]
        return ToolGraph(
            [edge for kind, edge in edges if kind in ("calls", "instantiates")],
            frozenset(files),
            frozenset((edge.file, edge.target_file) for _, edge in edges),
        )

    def uses(self) -> Uses:
        with read_only(self.root / self.index_folder / "codegraph.db") as database:
            overrides = [Edge(*edge) for edge in database.execute(_OVERRIDES)]
            edges = [(kind, Edge(*edge)) for kind, *edge in database.execute(_EDGES)]
        others = [edge for kind, edge in edges if kind in ("references", "decorates")]
        return Uses(self.read().calls, overrides, others)


def find_codegraph(path: Path | None) -> Release:
    """Return the program at `path`, or else the pinned release from the user's cache."""
    release = Release((str(path.absolute()),) if path else _installed(), "")
    with tempfile.TemporaryDirectory() as home:
        version = CodeGraph(release, Path(home), Path(home)).run("--version").output
    return release._replace(version=version.strip())


def _installed() -> tuple[str, ...]:
    """Return the platform's own binary, since npm's wrapper would start Node a second time."""
    folder = user_cache().absolute() / "peers" / f"codegraph-{_PIN}"
    bundle = next(from_npm(f"{_PACKAGE}@{_PIN}", folder).glob(f"{_PACKAGE}-*"), None)
    if bundle is None:
        raise RunError(f"{folder}: no build for this platform")
    if os.name != "nt":
        return (str(bundle / "bin/codegraph"),)
    flags = ("--liftoff-only", "--disable-warning=ExperimentalWarning")
    return (str(bundle / "node.exe"), *flags, str(bundle / "lib/dist/bin/codegraph.js"))
