"""The tools that are compared, each driven through its own command line."""

from __future__ import annotations

import json
import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Final

from brevi.bench.graph.edits import Edit
from brevi.bench.processes import Run, RunError, run

# The working folder is a repository that is not trusted: -P keeps it off the import path.
_PYTHON: Final = (sys.executable, "-P", "-m")


class Tool:
    """One tool, at work in a copy of its own."""

    name: ClassVar[str]
    index_folder: ClassVar[str]
    build_arguments: ClassVar[tuple[str, ...]]
    sync_arguments: ClassVar[tuple[str, ...]]

    def __init__(self, program: Sequence[str], root: Path, environment: dict[str, str]) -> None:
        self.root = root
        self._program = program
        self._environment = environment

    def build(self) -> Run:
        """Index from nothing. Removing the old index is not timed."""
        if (self.root / self.index_folder).exists():
            shutil.rmtree(self.root / self.index_folder)
        built = self.run(*self.build_arguments)
        if not self.index_size():
            raise RunError("it wrote no index")
        return built

    def index_size(self) -> int:
        paths = (self.root / self.index_folder).rglob("*")
        return sum(path.stat().st_size for path in paths if path.is_file())

    def callers(self, symbol: str, expected: str) -> Run:
        """Ask for callers. A quick answer counts only if it holds the text `expected`."""
        answer = self.run("callers", symbol)
        if expected not in answer.output:
            raise RunError(f"its answer for the callers of {symbol} lacks {expected}")
        return answer

    def sync(self, edit: Edit) -> Run:
        """Make the edit, time the sync, and check that the new call is then known."""
        edit.apply(self.root)
        synced = self.run(*self.sync_arguments)
        self._check_synced(edit)
        return synced

    def run(self, *arguments: str) -> Run:
        return run([*self._program, *arguments], self.root, self._environment)

    def _check_synced(self, edit: Edit) -> None:
        self.callers(edit.callee, expected=edit.caller)


class Brevi(Tool):
    """This installation, with its default settings."""

    name = "Brevi"
    index_folder = ".brevi"
    build_arguments = sync_arguments = ("index",)

    def __init__(self, root: Path, home: Path) -> None:
        # Without cached bytecode, every process would compile the package again.
        environment = _environment_without("BREVI_", "GIT_", "PYTHONDONTWRITEBYTECODE")
        super().__init__((*_PYTHON, "brevi"), root, environment | {"BREVI_HOME": str(home)})

    def ask(self, *arguments: str) -> Any:
        return json.loads(self.run(*arguments, "--json").output)

    def parse_floor(self) -> float:
        """The CPU seconds that tree-sitter alone needs for the indexed files."""
        command = [*_PYTHON, "brevi.bench.graph.floor"]
        return float(run(command, self.root, self._environment).output)

    def _check_synced(self, edit: Edit) -> None:
        # Every query syncs first, so a right answer alone would prove nothing of the timed run.
        work = self.ask("status")["synced"]
        if any(work.values()):
            raise RunError(f"its sync left work for the next command, or its code changed: {work}")
        super()._check_synced(edit)


class CodeGraph(Tool):
    name = "CodeGraph"
    index_folder = ".codegraph"
    build_arguments = ("init", "--yes")
    sync_arguments = ("sync",)

    def __init__(self, program: Sequence[str], root: Path, home: Path) -> None:
        environment = _environment_without("CODEGRAPH_", "GIT_", "NODE_", "XDG_")
        environment |= dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"), str(home))
        environment |= {
            "DO_NOT_TRACK": "1",
            "CODEGRAPH_TELEMETRY": "0",
            "CODEGRAPH_NO_UPDATE_CHECK": "1",
            "CODEGRAPH_NO_DOWNLOAD": "1",
            "CODEGRAPH_NO_DAEMON": "1",
        }
        super().__init__(program, root, environment)


def _environment_without(*prefixes: str) -> dict[str, str]:
    return {name: text for name, text in os.environ.items() if not name.startswith(prefixes)}
