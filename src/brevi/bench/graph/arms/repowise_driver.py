"""Builds or syncs repowise's graph. It runs in repowise's Python, so it cannot import Brevi.

`repowise init` also mines history, ranks the graph and writes agents' settings. This runs only
the stages that make the graph: those of `init` for a build, and those of `update` for a sync.
"""

from __future__ import annotations

import asyncio
import json
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

# Block this package, which would download grammars. The pool's workers run this line too.
sys.modules["tree_sitter_language_pack"] = None  # type: ignore[assignment]


def build(root: Path) -> Any:
    async def skip(*_arguments: object) -> None:
        pass

    ingestion: Any = import_module("repowise.core.pipeline.phases.ingestion")
    ingestion._prime_graph_metrics = skip
    stages = ingestion._run_ingestion(
        root, exclude_patterns=None, skip_tests=False, skip_infra=False, progress=None
    )
    return asyncio.run(stages)[4].graph()


def sync(root: Path) -> Any:
    incremental = import_module("repowise.core.pipeline.incremental")
    return incremental.build_repo_graph(root, [], collect_sources=True)[2].graph()


def write(graph: Any, file: Path) -> None:
    kept = ("node_type", "file_path", "start_line", "name")
    nodes = {
        node: {field: data[field] for field in kept if data.get(field) is not None}
        for node, data in graph.nodes(data=True)
    }
    edges = [
        (source, target, data.get("edge_type", ""), data.get("call_lines", []))
        for source, target, data in graph.edges(data=True)
    ]
    file.write_text(json.dumps({"nodes": nodes, "edges": edges}), encoding="utf-8")


if __name__ == "__main__":
    folder = Path.cwd() / ".repowise"
    folder.mkdir(exist_ok=True)
    write({"build": build, "sync": sync}[sys.argv[1]](folder.parent), folder / "graph.json")
