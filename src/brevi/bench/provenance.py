"""What was measured, and on what."""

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
    """Those that this process may use."""
    memory: int


def provenance() -> Provenance:
    evaluator = import_module("brevi.graph.resolve.evaluator")
    package = Path(__file__).parents[1]
    return Provenance(
        date=datetime.now(UTC).isoformat(timespec="seconds"),
        brevi=version("brevi"),
        brevi_commit=commit(package.parent.parent) if package.parent.name == "src" else None,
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
