"""C++'s oracle: libclang, as for C. A call that depends on template parameters is unknown."""

from __future__ import annotations

from pathlib import Path

from brevi.bench.graph.keys import Site
from brevi.bench.graph.names import Name
from brevi.bench.graph.oracles import c


def answer(root: Path, work_folder: Path) -> list[Site]:
    return c.judge(root, work_folder, "c++").sites()


def answer_names(root: Path, work_folder: Path) -> list[Name]:
    return c.judge(root, work_folder, "c++").key_of_names()


def version(work_folder: Path) -> str:
    return c.version(work_folder)
