"""Records which version of Brevi was measured, and on what machine."""

from __future__ import annotations

import platform
from datetime import UTC, datetime
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import psutil

from brevi import git
from brevi.bench.scratch import is_checkout


class Provenance(NamedTuple):
    date: str
    brevi: str
    brevi_commit: str | None
    """Known only when Brevi runs from its checkout."""
    compiled: bool
    python: str
    tree_sitter: str
    system: str
    processor: str
    cores: int
    """The cores that this process may use."""
    memory: int


class TreeState(NamedTuple):
    commit: str | None
    changes: bytes
    """The output of `git status --porcelain`."""

    @property
    def is_clean(self) -> bool:
        return self.commit is not None and not self.changes


def tree_state() -> TreeState:
    """The state of the checkout that Brevi runs from, if it does."""
    source = Path(__file__).parents[2]
    if source.name != "src" or not (head := commit(source.parent)):
        return TreeState(None, b"")
    return TreeState(head, git.read(source.parent, "status", "--porcelain") or b"")


def provenance() -> Provenance:
    evaluator = import_module("brevi.graph.resolve.evaluator")
    return Provenance(
        date=datetime.now(UTC).isoformat(timespec="seconds"),
        brevi=version("brevi"),
        brevi_commit=tree_state().commit,
        compiled=not str(evaluator.__file__).endswith(".py"),
        python=platform.python_version(),
        tree_sitter=version("tree-sitter"),
        system=f"{platform.system()} {platform.release()} {platform.machine()}",
        processor=_processor(),
        cores=_cores(),
        memory=psutil.virtual_memory().total,
    )


def commit(folder: Path) -> str | None:
    head = git.read(folder, "rev-parse", "--verify", "HEAD") if is_checkout(folder) else None
    return head.decode().strip() if head else None


def _processor() -> str:
    details = Path("/proc/cpuinfo")
    for line in details.read_text("utf-8").splitlines() if details.exists() else ():
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()


def _cores() -> int:
    affinity = getattr(psutil.Process(), "cpu_affinity", None)
    return len(affinity()) if affinity else psutil.cpu_count() or 1
