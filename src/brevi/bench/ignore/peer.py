"""Times Brevi and occam-gitignore on the same trees, in alternating rounds."""

from __future__ import annotations

import gc
import json
import subprocess
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, median
from typing import Final, NamedTuple

import msgspec

from brevi.bench.figures import Figure
from brevi.bench.ignore.timing import Generator, timed
from brevi.errors import BreviError

LARGE_TREE_FILES: Final = 100_000
_FILES_PER_PACKAGE: Final = 100
_PACKAGES: Final = (
    ("pyproject.toml", "py"),
    ("package.json", "ts"),
    ("go.mod", "go"),
    ("Cargo.toml", "rs"),
    ("pom.xml", "java"),
)
# Rounds, and timed runs in each. Many short turns put both sides under the same load.
_CORPUS_SCHEDULE: Final = (21, 5)
_LARGE_TREE_SCHEDULE: Final = (5, 1)
_TIMEOUT_SECONDS: Final = 600

# The peer runs as Brevi does: rules loaded once, a warm-up, and the same garbage collection.
_PEER_SCRIPT: Final = """\
import gc, json, sys, time
from importlib.metadata import version
from pathlib import Path
import occam_gitignore_cli as cli, occam_gitignore_core as core

data = Path(cli.__file__).parent / "_data"
templates = core.FileSystemTemplateRepository(data / "templates")
table = core.JsonRulesTable.from_file(data / "rules_table.json")
detector, options = core.DefaultFingerprinter(), core.GenerateOptions()

def timed(tree):
    start = time.perf_counter()
    core.generate(detector.detect(tree), options, templates=templates, rules_table=table)
    return (time.perf_counter() - start) * 1000

thresholds, trees, runs = json.load(sys.stdin)
gc.set_threshold(*thresholds)
times = [[timed(tuple(tree)) for _ in range(runs + 1)][1:] for tree in trees]
json.dump({"version": version("occam-gitignore"), "times": times}, sys.stdout)
"""


class TimeRatio(NamedTuple):
    """Figures over the rounds. A round's time is the mean of the trees' medians, in ms."""

    trees: str
    brevi: Figure
    peer: Figure
    ratio: Figure


class PeerComparison(NamedTuple):
    version: str | None = None
    races: tuple[TimeRatio, ...] = ()
    gap: str | None = None
    """Why there is no comparison."""


class _PeerResult(msgspec.Struct):
    version: str
    times: list[list[float]]


class _Rounds(NamedTuple):
    """Each side's median time, by round and then by tree."""

    peer_version: str
    brevi: list[list[float]]
    peer: list[list[float]]

    def ratio(self, label: str, trees: Sequence[int]) -> TimeRatio:
        brevi = [fmean(times[n] for n in trees) for times in self.brevi]
        peer = [fmean(times[n] for n in trees) for times in self.peer]
        ratios = (own / other for own, other in zip(brevi, peer, strict=True))
        return TimeRatio(label, Figure.of(brevi), Figure.of(peer), Figure.of(ratios))


def compare_with_peer(
    generator: Generator, trees: Sequence[tuple[str, Sequence[str]]], python: Path | None
) -> PeerComparison:
    if python is None:
        return PeerComparison(gap="no --peer-python was given")
    try:
        corpus = _alternate(generator, python, [tree for _, tree in trees], *_CORPUS_SCHEDULE)
        large = _alternate(generator, python, [_monorepo()], *_LARGE_TREE_SCHEDULE)
    except BreviError as error:
        return PeerComparison(gap=f"{python}: {error}")
    singles = (corpus.ratio(f"Its worst ratio: {name}", [n]) for n, (name, _) in enumerate(trees))
    races = (
        corpus.ratio("The corpus", range(len(trees))),
        max(singles, key=lambda single: single.ratio.median),
        large.ratio(f"A generated monorepo of {LARGE_TREE_FILES:,} files", [0]),
    )
    return PeerComparison(corpus.peer_version, races)


def _alternate(
    generator: Generator, python: Path, trees: Sequence[Sequence[str]], rounds: int, runs: int
) -> _Rounds:
    brevi, peer = [], []
    for _ in range(rounds):
        turn = _run_peer(python, trees, runs)
        peer.append([median(times) for times in turn.times])
        brevi.append([_median_time(generator, tree, runs) for tree in trees])
    return _Rounds(turn.version, brevi, peer)


def _monorepo() -> tuple[str, ...]:
    paths = []
    for n in range(LARGE_TREE_FILES):
        package, file = divmod(n, _FILES_PER_PACKAGE)
        manifest, extension = _PACKAGES[package % len(_PACKAGES)]
        name = f"src/part{file % 10}/file{n}.{extension}" if file else manifest
        paths.append(f"packages/package{package}/{name}")
    return tuple(paths)


def _median_time(generator: Generator, tree: Sequence[str], runs: int) -> float:
    generator(tree)
    return median(timed(generator, tree)[1] for _ in range(runs))


def _run_peer(python: Path, trees: Sequence[Sequence[str]], runs: int) -> _PeerResult:
    try:
        finished = subprocess.run(
            [python.absolute(), "-I", "-c", _PEER_SCRIPT],
            input=json.dumps([gc.get_threshold(), trees, runs]).encode(),
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
            check=False,
        )
    except OSError as error:
        raise BreviError(error.strerror) from error
    except subprocess.TimeoutExpired:
        raise BreviError(f"no result within {_TIMEOUT_SECONDS} s") from None
    try:
        return msgspec.json.decode(finished.stdout, type=_PeerResult)
    except msgspec.DecodeError:
        last_line = finished.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise BreviError(last_line or "it gave no times") from None
