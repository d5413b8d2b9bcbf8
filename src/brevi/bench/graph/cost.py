"""Measures time and memory: against the peers, against a bare parse, and as a repository grows."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Final, NamedTuple, cast

import msgspec

from brevi.bench import scratch
from brevi.bench.figures import Figure
from brevi.bench.graph.arms import Brevi, CodeGraph
from brevi.bench.graph.bench import Bench, Repository
from brevi.bench.graph.edits import Changes
from brevi.bench.graph.results import Results
from brevi.bench.graph.subjects import choose_file, choose_subjects
from brevi.bench.graph.trial import Costs, Measure, Progress, Trial
from brevi.bench.processes import RunError
from brevi.bench.provenance import Provenance, commit, provenance
from brevi.errors import BreviError

_TOO_SMALL: Final = "sync against a cold build: too few files have calls to rename and delete one"


class Cost(msgspec.Struct, frozen=True):
    repository: str
    language: str
    files: int
    """The number of files, as Brevi counts them."""
    arm: str
    figures: dict[str, Figure]
    """Keyed by `trial.Measure`. A figure that was not measured is absent."""
    sync_differs: int | None
    """The number of edges that differ between a sync and a cold build of the same files."""
    rebuild_differs: int | None
    """The number of edges that differ between the arm's cold builds."""
    edited_file: str = ""
    renamed_file: str = ""
    deleted_file: str = ""
    symbol: str = ""
    copies: int = 1
    """How many copies of the repository were indexed as one tree."""


class Comparison(NamedTuple):
    """Two arms' rows for a repository, side by side."""

    repository: str
    commit: str | None
    files: int
    edited_file: str
    symbol: str
    brevi: Costs
    codegraph: Costs


class Growth(NamedTuple):
    repository: str
    commit: str | None
    files: int
    """The number of files in all the copies together."""
    edited_file: str
    one: Costs
    many: Costs


class Scaling(NamedTuple):
    provenance: Provenance
    copies: int
    runs: int
    repositories: tuple[Growth, ...]

    def rows(self) -> list[Cost]:
        """Return two rows for each repository: one copy's, then all the copies'."""
        return [
            Cost(
                repository=each.repository,
                language="",
                files=each.files * copies // self.copies,
                arm=Brevi.name,
                figures={str(name): figure for name, figure in costs.figures.items()},
                sync_differs=None,
                rebuild_differs=None,
                edited_file=each.edited_file,
                copies=copies,
            )
            for each in self.repositories
            for copies, costs in ((1, each.one), (self.copies, each.many))
        ]


def measure(bench: Bench, runs: int = 3) -> Results[Cost]:
    """Time `runs` builds of each repository by each arm, after a warm-up, one at a time."""
    if bench.uses_cache:
        raise BreviError("a cache may never supply a cost: run this without one")
    rows: list[Cost] = []
    for repository in bench.repositories if bench.releases else ():
        try:
            rows += _measure(bench, repository, runs)
        except RunError as error:
            bench.note_gap(Brevi.name, repository, str(error))
    results = bench.results("cost", rows)
    results.command += f" --runs {runs}"
    return results


def comparisons(bench: Bench, results: Results[Cost]) -> tuple[Comparison, ...]:
    rows = {(row.repository, row.arm): row for row in results.rows}

    def costs(name: str, arm: str) -> Costs:
        gaps = [g.reason for g in results.gaps if g.arm == arm and g.repository in ("", name)]
        if row := rows.get((name, arm)):
            return Costs(cast("dict[Measure, Figure]", row.figures), tuple(gaps))
        return Costs({}, tuple(gaps or ["not asked for"]))

    roots = {repository.name: repository.root for repository in bench.repositories}
    return tuple(
        Comparison(
            name,
            commit(roots[name]),
            row.files,
            row.edited_file,
            row.symbol,
            costs(name, Brevi.name),
            costs(name, CodeGraph.name),
        )
        for name, row in {row.repository: row for row in results.rows}.items()
    )


def scale(
    folders: Sequence[Path], *, runs: int, copies: int, progress: Progress = lambda _stage: None
) -> Scaling:
    """Measure Brevi on one tree that holds `copies` of a repository, and on one that holds one."""
    sources, origin = _sources(folders), provenance()
    results = []
    for source in sources:
        try:
            results.append(_scale(source, copies, runs, progress))
        except RunError as error:
            raise RunError(f"{source}: Brevi failed: {error}") from error
    return Scaling(origin, copies, runs, tuple(results))


def _measure(bench: Bench, repository: Repository, runs: int) -> list[Cost]:
    with _workspace() as (space, home):
        scout = Brevi(Brevi.install(), scratch.copy(repository.root, space / "brevi"), home)
        scout.build()
        subjects, files = choose_subjects(scout), _files(scout)
    with ExitStack() as stack:
        tools = {arm: stack.enter_context(bench.tool(arm, repository)) for arm in bench.releases}
        trial = Trial(
            list(tools.values()), runs, lambda stage: bench.progress(f"{repository.name}: {stage}")
        )
        changes = None
        if len(subjects.other_files) >= 2:
            changes = Changes(trial.edits(subjects.edited_file), *subjects.other_files[:2])
        trial.warm_up(changes)
        trial.time_builds(with_floor=True, compare=True)
        trial.time_callers(subjects.symbol, subjects.symbol_file)
        trial.time_syncs(subjects.edited_file)
        if changes:
            trial.compare_syncs(changes)
    rows = []
    for arm, tool in tools.items():
        figures, gaps = trial.costs(tool)
        for gap in gaps if changes else (*gaps, _TOO_SMALL):
            bench.note_gap(arm, repository, gap)
        if figures:
            row = Cost(
                repository.name,
                repository.language,
                files,
                arm,
                {str(name): figure for name, figure in figures.items()},
                trial.sync_differs.get(tool),
                trial.rebuild_differs.get(tool),
                edited_file=subjects.edited_file,
                renamed_file=changes.renamed if changes else "",
                deleted_file=changes.deleted if changes else "",
                symbol=subjects.symbol,
            )
            rows.append(row)
    return rows


def _scale(source: Path, copies: int, runs: int, progress: Progress) -> Growth:
    with _workspace() as (space, home):
        folders = [f"copy{number}" for number in range(copies)]
        one = Brevi(Brevi.install(), scratch.copy(source, space / "one", folders[:1]), home)
        many = Brevi(Brevi.install(), scratch.copy(source, space / "many", folders), home)
        trial = Trial([one, many], runs, lambda stage: progress(f"{source.name}: {stage}"))
        trial.warm_up()
        trial.time_builds(with_floor=False)
        file = choose_file(one)
        trial.time_syncs(file)
        return Growth(
            source.name, commit(source), _files(many), file, trial.costs(one), trial.costs(many)
        )


@contextmanager
def _workspace() -> Iterator[tuple[Path, Path]]:
    """Yield a temporary folder for the copies, and a home folder for Brevi."""
    with tempfile.TemporaryDirectory(prefix="brevi-bench-") as name:
        space = Path(name).resolve()
        (space / "home").mkdir()
        yield space, space / "home"


def _sources(folders: Sequence[Path]) -> list[Path]:
    """Refuse a mistyped folder now, not after the ones before it have been measured."""
    for folder in folders:
        if not folder.is_dir():
            raise BreviError(f"{folder}: no such folder")
    return [folder.resolve() for folder in folders]


def _files(brevi: Brevi) -> int:
    return sum(brevi.ask("status")["files"].values())
