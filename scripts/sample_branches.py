"""Disable branches of the languages one at a time, and list those that no case notices.

    python scripts/sample_branches.py [--seed N] [--size N | --all] [FOLDER...]

A branch is an `if` or `elif` statement in a function under `graph/languages/` or
`graph/frameworks/`. A disabled branch still evaluates its condition, but is never taken. It is
noticed if a case in `tests/graph/cases/` then fails, crashes or hangs. FOLDER narrows the branches,
as `languages/rust` does.

No file is edited. As the modules are imported, `if CONDITION` becomes `if CONDITION and switch(N)`.
A first run records which cases take each branch. Then a forked process disables one branch and runs
only those cases, until one fails. This needs `fork` and an editable install, so not Windows.
"""

import argparse
import ast
import gc
import os
import random
import signal
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
GRAPH = ROOT / "src" / "brevi" / "graph"
FOLDERS = ("languages", "frameworks")
HANG_SECONDS = 3
"""A case that takes this much processor time has hung. The slowest needs a tenth of it."""


class Branch(NamedTuple):
    path: str
    line: int
    condition: str


class Switches(MetaPathFinder):
    """Imports the languages with a switch in each branch, and counts the branches taken."""

    def __init__(self) -> None:
        self.branches: list[Branch] = []
        self.taken: Counter[int] = Counter()
        self.disabled: int | None = None
        self._modules = {
            str(path): self._instrumented(path)
            for folder in FOLDERS
            for path in sorted((GRAPH / folder).rglob("*.py"))
            if "stubs" not in path.relative_to(GRAPH).parts
        }

    def _instrumented(self, path: Path) -> CodeType:
        tree = ast.parse(path.read_bytes())
        functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
        tests = {node for each in functions for node in ast.walk(each) if isinstance(node, ast.If)}
        name = path.relative_to(GRAPH).as_posix()
        for node in sorted(tests, key=lambda node: node.lineno):
            number = ast.Constant(len(self.branches))
            self.branches.append(Branch(name, node.lineno, ast.unparse(node.test)))
            switch = ast.Call(ast.Name("__switch__", ast.Load()), [number], [])
            node.test = ast.BoolOp(ast.And(), [node.test, switch])
        return compile(ast.fix_missing_locations(tree), path, "exec")

    def _switch(self, number: int) -> bool:
        self.taken[number] += 1
        return number != self.disabled

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        if not spec or not spec.origin or spec.origin not in self._modules:
            return None
        code, switch = self._modules[spec.origin], self._switch

        class Loader(SourceFileLoader):
            def get_code(self, name: str) -> CodeType:
                vars(sys.modules[name])["__switch__"] = switch
                return code

        spec.loader = Loader(name, spec.origin)
        return spec


class Trial:
    """Knows which cases take each branch, and runs them with that branch disabled."""

    def __init__(self, switches: Switches) -> None:
        self.switches = switches
        sys.meta_path.insert(0, switches)
        sys.path.insert(0, str(ROOT / "tests"))
        self.cases = import_module("cases")
        self.takers: defaultdict[int, list[Path]] = defaultdict(list)
        self.cached: set[int] = set()
        """The branches that run while a cache fills, such as that of a standard library's stubs."""
        for case in sorted(self.cases.ALL, key=lambda path: path.stat().st_size):
            self._record(case)
        self.cache_clears = list(_cache_clears())
        gc.freeze()

    def _record(self, case: Path) -> None:
        """Run a case twice. What it takes only the first time went into a cache."""
        first, second = self._taken_by(case), self._taken_by(case)
        self.cached.update(first - second)
        for number in first:
            self.takers[number].append(case)

    def _taken_by(self, case: Path) -> Counter[int]:
        self.switches.taken = Counter()
        if self._fails(case):
            sys.exit(f"{case} fails with no branch disabled")
        return self.switches.taken

    def _fails(self, case: Path) -> bool:
        return bool(self.cases.mismatches(self.cases.read(case)))

    def notices(self, number: int) -> bool:
        if not self.takers[number]:
            return False
        if child := os.fork():
            return os.waitpid(child, 0)[1] != 0
        failed = True
        try:
            failed = self._fails_without(number)
        finally:
            os._exit(failed)

    def _fails_without(self, number: int) -> bool:
        self.switches.disabled = number
        cases = self.takers[number]
        if number in self.cached:
            # Any other case of those languages may read what is cached.
            folders = {case.parent for case in cases}
            others = [case for case in self.cases.ALL if case.parent in folders]
            cases = list(dict.fromkeys(cases + others))
            for cache in self.cache_clears:
                cache()
        for case in cases:
            signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
            if self._fails(case):
                return True
        return False


def _cache_clears() -> Iterator[Callable[[], None]]:
    for name, module in list(sys.modules.items()):
        if name.startswith("brevi.graph."):
            values = vars(module).values()
            yield from (each.cache_clear for each in values if hasattr(each, "cache_clear"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folders", nargs="*", metavar="FOLDER", default=FOLDERS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--size", type=int, default=100, help="how many branches to disable")
    parser.add_argument("--all", action="store_true", help="disable every branch")
    options = parser.parse_args()

    switches = Switches()
    population = [
        number
        for number, branch in enumerate(switches.branches)
        if any(Path(branch.path).is_relative_to(folder) for folder in options.folders)
    ]
    size = len(population) if options.all else min(options.size, len(population))
    trial = Trial(switches)
    unnoticed = 0
    for number in sorted(random.Random(options.seed).sample(population, size)):
        if not trial.notices(number):
            unnoticed += 1
            path, line, condition = switches.branches[number]
            reason = "taken, to no effect" if trial.takers[number] else "never taken"
            sys.stdout.write(f"{path}:{line}: {reason}: if {condition}\n")
    sys.stdout.write(f"{unnoticed} of {size} unnoticed, from {len(population):,} branches\n")


if __name__ == "__main__":
    main()
