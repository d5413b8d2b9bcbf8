"""What the graph costs: beside CodeGraph and the bare parse, and as a repository grows."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec

from brevi.bench import scratch
from brevi.bench.figures import Figure
from brevi.bench.graph.arms import Brevi, CodeGraph, Release, Tool
from brevi.bench.graph.arms.codegraph import find_codegraph
from brevi.bench.graph.subjects import choose_file, choose_subjects
from brevi.bench.graph.trial import Costs, Progress, Trial
from brevi.bench.processes import RunError
from brevi.bench.provenance import Provenance, commit, provenance
from brevi.errors import BreviError


class Cost(msgspec.Struct, frozen=True):
    repository: str
    language: str
    files: int
    """As Brevi counts them."""
    arm: str
    figures: dict[str, Figure]
    """By `trial.Measure`. What was not measured is absent."""
    sync_differs: int | None
    """Distinct edges in only one of its synced index and its cold build of the same files."""
    rebuild_differs: int | None
    """Distinct edges in some of its cold builds and not in all."""
    edited_file: str = ""
    renamed_file: str = ""
    deleted_file: str = ""
    symbol: str = ""


class Comparison(NamedTuple):
    repository: str
    commit: str | None
    files: int
    edited_file: str
    symbol: str
    brevi: Costs
    codegraph: Costs


class Comparisons(NamedTuple):
    provenance: Provenance
    codegraph_version: str | None
    runs: int
    repositories: tuple[Comparison, ...]


class Growth(NamedTuple):
    repository: str
    commit: str | None
    files: int
    """In all the copies together."""
    edited_file: str
    one: Costs
    many: Costs


class Scaling(NamedTuple):
    provenance: Provenance
    copies: int
    runs: int
    repositories: tuple[Growth, ...]


def compare(
    folders: Sequence[Path],
    *,
    runs: int,
    with_peer: bool = True,
    codegraph: Path | None = None,
    progress: Progress = lambda _stage: None,
) -> Comparisons:
    """Measure Brevi and CodeGraph on each repository. `codegraph` replaces the pinned release."""
    sources, origin = _sources(folders), provenance()
    peer, absence = None, "not asked for"
    if with_peer:
        try:
            peer = find_codegraph(codegraph)
        except RunError as error:
            absence = f"not available: {error}"
    results = tuple(_compare(source, peer, absence, runs, progress) for source in sources)
    return Comparisons(origin, peer.version if peer else None, runs, results)


def scale(
    folders: Sequence[Path], *, runs: int, copies: int, progress: Progress = lambda _stage: None
) -> Scaling:
    """Measure Brevi on one tree that holds `copies` of a repository, and on one that holds one."""
    sources, origin = _sources(folders), provenance()
    return Scaling(origin, copies, runs, tuple(_scale(s, copies, runs, progress) for s in sources))


def _compare(
    source: Path, peer: Release | None, absence: str, runs: int, progress: Progress
) -> Comparison:
    with _workspace(source) as (space, home):
        brevi = Brevi(Brevi.install(), scratch.copy(source, space / "brevi"), home)
        tools: list[Tool] = [brevi]
        if peer:
            tools.append(CodeGraph(peer, scratch.copy(source, space / "peer"), home))
        trial = _begin(source, tools, runs, progress)
        trial.time_builds(with_floor=True)
        subjects = choose_subjects(brevi)
        trial.time_callers(subjects.symbol, subjects.symbol_file)
        trial.time_syncs(subjects.edited_file)
        return Comparison(
            source.name,
            commit(source),
            _files(brevi),
            subjects.edited_file,
            subjects.symbol,
            trial.costs(brevi),
            trial.costs(tools[1]) if peer else Costs({}, (absence,)),
        )


def _scale(source: Path, copies: int, runs: int, progress: Progress) -> Growth:
    with _workspace(source) as (space, home):
        folders = [f"copy{number}" for number in range(copies)]
        one = Brevi(Brevi.install(), scratch.copy(source, space / "one", folders[:1]), home)
        many = Brevi(Brevi.install(), scratch.copy(source, space / "many", folders), home)
        trial = _begin(source, [one, many], runs, progress)
        trial.time_builds(with_floor=False)
        file = choose_file(one)
        trial.time_syncs(file)
        return Growth(
            source.name, commit(source), _files(many), file, trial.costs(one), trial.costs(many)
        )


def _begin(source: Path, tools: Sequence[Tool], runs: int, progress: Progress) -> Trial:
    scratch.settle(tool.root for tool in tools)
    return Trial(tools, runs, lambda stage: progress(f"{source.name}: {stage}"))


@contextmanager
def _workspace(source: Path) -> Iterator[tuple[Path, Path]]:
    """Give a folder for the copies and a home for the tools, and name `source` in a failure."""
    with tempfile.TemporaryDirectory(prefix="brevi-bench-") as name:
        space = Path(name).resolve()
        (space / "home").mkdir()
        try:
            yield space, space / "home"
        except RunError as error:
            raise RunError(f"{source}: Brevi failed: {error}") from error


def _sources(folders: Sequence[Path]) -> list[Path]:
    """Refuse a mistyped folder now, not after the ones before it have been measured."""
    for folder in folders:
        if not folder.is_dir():
            raise BreviError(f"{folder}: no such folder")
    return [folder.resolve() for folder in folders]


def _files(brevi: Brevi) -> int:
    return sum(brevi.ask("status")["files"].values())
