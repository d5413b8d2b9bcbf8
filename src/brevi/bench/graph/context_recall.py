"""Measures how well `context` finds the files that a commit changed, given only its subject."""

from __future__ import annotations

import math
import re
import statistics
import tempfile
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path
from typing import Final, NamedTuple

from brevi.bench import scratch
from brevi.bench.figures import table
from brevi.bench.graph.arms import CodeGraph, Release
from brevi.bench.graph.commits import Commit, commits
from brevi.errors import BreviError, NotFoundError
from brevi.graph.api import Graph
from brevi.graph.conventions.testing import is_test_code
from brevi.graph.languages import language_of
from brevi.graph.snapshot.listing import list_project

Ranker = Callable[[str], Sequence[str]]

_FIRST: Final = 10
_K1, _B = 1.2, 0.75
_TOKEN: Final = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_SHOWN: Final = re.compile(r"^(?:\*\*`|- )([^`:\s]+)(?:`\*\*|: )", re.MULTILINE)
_MENTIONED: Final = re.compile(r"[\w@./-]+\.\w+")


class Recalls(NamedTuple):
    repository: str
    sources: int
    recalls: dict[str, list[float]]
    """For each arm and task, the share of the changed files that are among the first ten."""


def measure(source: Path, tasks: int, peer: Release | None) -> Recalls:
    """Measure one repository. The arms get copies without history, so none can look up answers."""
    source = source.resolve()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        root = scratch.copy(source, folder / "brevi")
        paths = list_project(root).files
        sources = sorted(path for path in paths if language_of(path) and not is_test_code(path))
        chosen = commits(source, frozenset(sources))[:tasks]
        if not chosen:
            raise BreviError(f"{source}: no commit changed one to ten of its source files")
        arms = {"Brevi": _brevi(root), "BM25": _bm25(root, sources)}
        if peer:
            tool = CodeGraph(peer, scratch.copy(source, folder / "peer"), folder)
            arms[tool.name] = _codegraph(tool, frozenset(sources))
        recalls = {name: [_recall(rank, task) for task in chosen] for name, rank in arms.items()}
    return Recalls(source.name, len(sources), recalls)


def lines(results: Sequence[Recalls]) -> Iterator[str]:
    arms = list(results[0].recalls)
    pooled = {arm: [value for found in results for value in found.recalls[arm]] for arm in arms}
    whole = Recalls("All", sum(found.sources for found in results), pooled)
    header = ["Repository", "Source files", "Tasks", *arms]
    yield from table(header, map(_row, [*results, whole]))
    for arm in arms[1:]:
        leads = [ours - theirs for ours, theirs in zip(pooled["Brevi"], pooled[arm], strict=True)]
        reach = 1.96 * statistics.pstdev(leads) / math.sqrt(len(leads))
        yield f"Brevi less {arm}: {100 * statistics.fmean(leads):+.1f} ± {100 * reach:.1f} points"


def _row(found: Recalls) -> list[str]:
    means = (f"{statistics.fmean(values):.3f}" for values in found.recalls.values())
    return [found.repository, f"{found.sources:,}", f"{len(found.recalls['Brevi']):,}", *means]


def _recall(rank: Ranker, task: Commit) -> float:
    return len(task.files.intersection(rank(task.subject)[:_FIRST])) / len(task.files)


def _brevi(root: Path) -> Ranker:
    graph = Graph(root)

    def rank(task: str) -> Sequence[str]:
        try:
            return graph.context(task).files
        except NotFoundError:
            return ()

    return rank


def _bm25(root: Path, sources: Sequence[str]) -> Ranker:
    """Return a BM25 ranker over each file's path and text, with identifiers split into words."""
    texts = {
        path: Counter(_tokens(f"{path} {(root / path).read_text('utf-8', 'replace')}"))
        for path in sources
    }
    document_counts = Counter(token for counts in texts.values() for token in counts)
    mean_length = statistics.fmean(counts.total() for counts in texts.values())
    damping = {
        path: _K1 * (1 - _B + _B * counts.total() / mean_length) for path, counts in texts.items()
    }

    def score(path: str, tokens: Sequence[str]) -> float:
        return sum(
            math.log(
                1 + (len(texts) - document_counts[token] + 0.5) / (document_counts[token] + 0.5)
            )
            * texts[path][token]
            / (texts[path][token] + damping[path])
            for token in tokens
        )

    return lambda task: sorted(sources, key=lambda path: -score(path, _tokens(task)))


def _tokens(text: str) -> list[str]:
    return [token.lower() for token in _TOKEN.findall(text)]


def _codegraph(tool: CodeGraph, sources: Collection[str]) -> Ranker:
    """Rank by the files that CodeGraph shows or lists, and then by any that it mentions."""
    tool.build()

    def rank(task: str) -> Sequence[str]:
        answer = tool.run("explore", "--", task).output
        paths = dict.fromkeys([*_SHOWN.findall(answer), *_MENTIONED.findall(answer)])
        return [path for path in paths if path in sources]

    return rank
