"""Measures what the types of installed packages add to a project's graph, and what they cost."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Final, NamedTuple

from brevi.bench.graph.arms import Brevi
from brevi.bench.graph.arms.tool import read_only
from brevi.bench.graph.grader import Grader
from brevi.bench.graph.keys import Site
from brevi.graph.edges import UNKNOWN_URL

_BUILDS: Final = {"not read": "false", "cold cache": "true", "warm cache": "true"}
_UNRESOLVED: Final = """
    SELECT count(*) FROM unresolved JOIN files ON id = file WHERE language = ? AND name != ?
"""


class Build(NamedTuple):
    packages: str
    recall: float
    precision: float
    unresolved: int
    """In the files of the graded language."""
    cpu_seconds: float


def measure(root: Path, language: str, key: Sequence[Site]) -> Iterator[Build]:
    """Build a copy of the project three times, with one cache that starts empty."""
    grader = Grader(key)
    with tempfile.TemporaryDirectory() as name:
        copy = Path(name).resolve() / "project"
        shutil.copytree(root, copy, symlinks=True, ignore=shutil.ignore_patterns(".brevi"))
        tool = Brevi(Brevi.install(), copy, home := Path(name))
        for packages, setting in _BUILDS.items():
            (home / "brevi.toml").write_text(f"[graph]\ndependencies = {setting}\n")
            shutil.rmtree(copy / tool.index_folder, ignore_errors=True)
            seconds = tool.build().cpu
            grade = grader.grade(tool.read().calls)
            with read_only(copy / tool.index_folder / "index.db") as index:
                (unresolved,) = index.execute(_UNRESOLVED, (language, UNKNOWN_URL)).fetchone()
            yield Build(
                packages,
                recall=grade.found / (grade.internal or 1),
                precision=grade.correct / (grade.correct + grade.wrong or 1),
                unresolved=unresolved,
                cpu_seconds=seconds,
            )
