"""Scores one mode on each query, and sums up the scores."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from brevi.bench.figures import wilson
from brevi.bench.skills.arms import Arm
from brevi.bench.skills.prompt_cache import WORKLOADS, conversation, cost
from brevi.bench.skills.suites import Query


class Share(NamedTuple):
    hits: int
    total: int
    share: float
    interval: tuple[float, float]
    """It treats labels as independent. One query's labels are not, so it is a little too narrow."""

    @classmethod
    def of(cls, hits: int, total: int) -> Share:
        return cls(hits, total, hits / total, wilson(hits, total))


class Score(NamedTuple):
    query: str
    bytes: int
    tokens: int
    needed: int
    missing: tuple[str, ...]
    """The needed entries that are not shown in full."""
    described: int
    loadable: int


class Trial(NamedTuple):
    mean_bytes: float
    mean_tokens: float
    most_tokens: int
    whole: Share
    """The share of all labels whose entry is shown in full."""
    mean_whole: float
    """The same share, averaged over queries."""
    described: Share
    """The share of all labels whose entry has at least a short description."""
    loadable: Share
    costs: dict[str, float]
    """For each workload, in uncached tokens."""
    breaches: tuple[str, ...]
    scores: tuple[Score, ...]


def trial(arm: Arm, queries: Sequence[Query]) -> Trial:
    scores: list[Score] = []
    breaches: list[str] = []
    for query in queries:
        text, tokens, seen = arm.show(query.text)
        breaches += (f"{query.id}: {breach}" for breach in seen.breaches)
        scores.append(
            Score(
                query=query.id,
                bytes=len(text.encode(errors="replace")),
                tokens=tokens,
                needed=len(query.needed),
                missing=tuple(name for name in query.needed if name not in seen.whole),
                described=len(seen.described.intersection(query.needed)),
                loadable=len(seen.loadable.intersection(query.needed)),
            )
        )
    costs: dict[str, float] = {}
    for tasks in dict.fromkeys(workload.tasks for workload in WORKLOADS):
        turns, faults = arm.converse(conversation([query.text for query in queries], tasks))
        breaches += (f"{tasks} tasks: {fault}" for fault in faults)
        costs |= {each.name: cost(turns, each) for each in WORKLOADS if each.tasks == tasks}
    labels = sum(s.needed for s in scores)
    return Trial(
        mean_bytes=fmean(s.bytes for s in scores),
        mean_tokens=fmean(s.tokens for s in scores),
        most_tokens=max(s.tokens for s in scores),
        whole=Share.of(labels - sum(len(s.missing) for s in scores), labels),
        mean_whole=fmean(1 - len(s.missing) / s.needed for s in scores),
        described=Share.of(sum(s.described for s in scores), labels),
        loadable=Share.of(sum(s.loadable for s in scores), labels),
        costs=costs,
        breaches=tuple(breaches),
        scores=tuple(scores),
    )
