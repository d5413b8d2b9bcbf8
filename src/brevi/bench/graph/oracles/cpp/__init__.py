"""libclang, as for C. A call that depends on a template's parameters is unknown."""

from __future__ import annotations

from pathlib import Path

from brevi.bench.graph.keys import Site
from brevi.bench.graph.oracles import c


def answer(root: Path, workshop: Path) -> list[Site]:
    return c.judge(root, workshop, "c++")


def version(workshop: Path) -> str:
    return c.version(workshop)
