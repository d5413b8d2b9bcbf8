"""The tools that are compared, each in its own module. `tool.py` has their base class."""

from __future__ import annotations

from pathlib import Path
from typing import Final, Protocol

from brevi.bench.graph.arms.code_review_graph import CodeReviewGraph
from brevi.bench.graph.arms.codegraph import CodeGraph
from brevi.bench.graph.arms.graphify import Graphify
from brevi.bench.graph.arms.ours import Brevi
from brevi.bench.graph.arms.repowise import Repowise
from brevi.bench.graph.arms.tool import Release, Tool, ToolGraph

__all__ = ["ARMS", "Arm", "Brevi", "CodeGraph", "Release", "Tool", "ToolGraph"]


class Arm(Protocol):
    """A subclass of `Tool`, as the experiments use it."""

    @property
    def caveat(self) -> str: ...

    def install(self) -> Release: ...

    def __call__(self, release: Release, root: Path, home: Path) -> Tool: ...


ARMS: Final[dict[str, Arm]] = {
    "Brevi": Brevi,
    "CodeGraph": CodeGraph,
    "repowise": Repowise,
    "Graphify": Graphify,
    "code-review-graph": CodeReviewGraph,
}
