"""Breaks one function at a time, and checks that `affected` selects the test files that fail."""

from __future__ import annotations

import random
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Final, NamedTuple

from brevi.bench import scratch
from brevi.bench.figures import table
from brevi.bench.gates import Verdict, gate_lines
from brevi.bench.graph.runners import Fault, GoTest, Pytest
from brevi.bench.processes import RunError
from brevi.errors import BreviError
from brevi.graph.api import Graph

_LEAST_RECALL: Final = 0.98


class Breakage(NamedTuple):
    file: str
    line: int
    function: str
    failing: tuple[str, ...]
    selected: tuple[str, ...]
    """Nearest first, and only those that the runner collects."""
    missed: tuple[str, ...]


class Results(NamedTuple):
    seed: int
    test_files: int
    breakages: tuple[Breakage, ...]
    share_selected: float
    share_failing: float
    """What a perfect selection would select."""
    verdict: Verdict


def measure(
    source: Path, *, functions: int, seed: int, python: str, progress: Callable[[str], None]
) -> Results:
    if not scratch.is_checkout(source):
        raise BreviError(f"{source}: not the root of a git checkout")
    with tempfile.TemporaryDirectory(prefix="brevi-") as temporary:
        folder = Path(temporary).resolve()
        root = scratch.copy(source.resolve(), folder / "copy")
        try:
            is_go = (root / "go.mod").exists()
            runner = GoTest(root, folder) if is_go else Pytest(root, folder, python)
        except RunError as error:
            raise BreviError(f"{source}: its tests must pass to begin with: {error}") from error
        faults = sample(runner, functions, seed)
        if not faults or not runner.files:
            raise BreviError(f"{source}: no Python or Go functions with tests")
        breakages = []
        for number, fault in enumerate(faults, 1):
            progress(f"{number}/{len(faults)} {fault.file}:{fault.line} {fault.name}")
            breakages.append(_break(root, runner, fault))
    return score(breakages, len(runner.files), seed)


def sample(runner: GoTest | Pytest, functions: int, seed: int) -> list[Fault]:
    faults = sorted(runner.faults())
    return random.Random(seed).sample(faults, min(functions, len(faults)))


def score(breakages: list[Breakage], test_files: int, seed: int) -> Results:
    failing = sum(len(breakage.failing) for breakage in breakages)
    missed = sum(len(breakage.missed) for breakage in breakages)
    selected = sum(len(breakage.selected) for breakage in breakages)
    # A run in which nothing failed proves nothing, so it misses the gate.
    recall = 1 - missed / failing if failing else 0.0
    verdict = Verdict.of("failing test files selected", _LEAST_RECALL, False, recall)
    possible = test_files * len(breakages)
    shares = selected / possible, failing / possible
    return Results(seed, test_files, tuple(breakages), *shares, verdict)


def report(results: Results) -> Iterator[str]:
    rows = (
        [
            f"{each.file}:{each.line} {each.function}",
            str(len(each.failing)),
            str(len(each.selected)),
            " ".join(each.missed) or "none",
        ]
        for each in results.breakages
    )
    yield from table(["Broken function", "Files failing", "Files selected", "Missed"], rows)
    yield ""
    yield (
        f"Of {results.test_files} test files, {results.share_selected:.1%} were selected "
        f"and {results.share_failing:.1%} failed, on average (seed {results.seed})."
    )
    yield ""
    yield from gate_lines([results.verdict])


def _break(root: Path, runner: GoTest | Pytest, fault: Fault) -> Breakage:
    with fault.applied(root):
        # Select the tests before running them, since a failing test may leave files behind.
        files = [test.file for test in Graph(root).affected().tests]
        before = set(root.rglob("*"))
        failing = tuple(runner.failing())
        for litter in set(root.rglob("*")) - before:
            if litter.is_file():
                litter.unlink()
    selected = tuple(file for file in files if file in runner.files)
    missed = tuple(file for file in failing if file not in selected)
    return Breakage(fault.file, fault.line, fault.name, failing, selected, missed)
