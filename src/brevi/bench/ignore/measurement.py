"""Runs the benchmark on a corpus and checks the gates."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Final, NamedTuple

from brevi.bench.gates import Verdict
from brevi.bench.ignore.accuracy import Accuracy, score_case
from brevi.bench.ignore.cases import holds_repositories, read_cases
from brevi.bench.ignore.coverage import read_generic
from brevi.bench.ignore.gates import exit_status, verdicts
from brevi.bench.ignore.oracle import git_oracle
from brevi.bench.ignore.peer import PeerComparison, compare_with_peer
from brevi.bench.ignore.repositories import CorpusScore, score_repository
from brevi.bench.ignore.timing import Generator, percentile, run_trial
from brevi.ignore.core.detection import detect
from brevi.ignore.core.generation import generate
from brevi.ignore.core.rules import Rules
from brevi.ignore.corpus import Repository, read_corpus

_FORMAT: Final = 1


class Measurement(NamedTuple):
    format: int
    templates_hash: str
    table_hash: str
    accuracy: Accuracy | None
    """Set when the corpus has cases with expected patterns."""
    fit: CorpusScore | None
    """Set when the corpus has real repositories."""
    repeats: int
    stability: float
    """The share of trees that gave the same bytes every time."""
    unstable: tuple[str, ...]
    p50_ms: float
    p99_ms: float
    peer: PeerComparison
    gates: tuple[Verdict, ...]
    status: int


def measure(
    corpus: Path,
    rules: Rules,
    *,
    repeats: int,
    bounds: Mapping[str, float],
    generic_from: Path | None = None,
    peer_python: Path | None = None,
) -> Measurement:
    def generator(tree: Sequence[str]) -> str:
        return generate(detect(tree), rules).text

    accuracy = fit = None
    trees: list[tuple[str, Sequence[str]]]
    if holds_repositories(corpus):
        repositories = [
            repository._replace(name=repository.name or f"repository {number}")
            for number, repository in enumerate(read_corpus(corpus), start=1)
        ]
        fit = _score_corpus(generator, repositories, generic_from or corpus.parent / "templates")
        trees = [(repository.name, repository.tree) for repository in repositories]
    else:
        cases = read_cases(corpus)
        accuracy = Accuracy.of([score_case(c.name, c.expected, generator(c.tree)) for c in cases])
        trees = [(case.name, case.tree) for case in cases]

    trials = [(name, run_trial(generator, tree, repeats)) for name, tree in trees]
    unstable = tuple(name for name, trial in trials if not trial.is_stable)
    times = [time for _, trial in trials for time in trial.milliseconds]
    p99 = percentile(times, 99)
    gates = verdicts(bounds, {"max-p99-ms": p99, **dict(_gated_figures(accuracy, fit))})
    return Measurement(
        format=_FORMAT,
        templates_hash=rules.templates_hash,
        table_hash=rules.table_hash,
        accuracy=accuracy,
        fit=fit,
        repeats=repeats,
        stability=1 - len(unstable) / len(trees),
        unstable=unstable,
        p50_ms=percentile(times, 50),
        p99_ms=p99,
        peer=compare_with_peer(generator, trees, peer_python),
        gates=tuple(gates),
        status=exit_status(not unstable, gates),
    )


def _score_corpus(
    generator: Generator, repositories: Sequence[Repository], upstream: Path
) -> CorpusScore:
    generic, scores = read_generic(upstream), []
    with git_oracle() as oracle:
        for repository in repositories:
            earlier = repository.earlier_tree
            texts = generator(repository.tree), generator(earlier) if earlier else None
            scores.append(score_repository(repository, *texts, generic, oracle))
    return CorpusScore.of(scores)


def _gated_figures(
    accuracy: Accuracy | None, fit: CorpusScore | None
) -> Iterator[tuple[str, float | None]]:
    if accuracy:
        yield "min-recall", accuracy.macro.recall
        yield "min-f1", accuracy.macro.f1
    if fit:
        yield "max-harmed", fit.harmed
        yield "max-harmed-later", fit.harmed_later
        yield "min-coverage", fit.coverage
        yield "max-median-rules", fit.median_rules
