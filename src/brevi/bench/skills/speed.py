"""Measures the time that rewriting adds to a request, once the catalog's index is built."""

from __future__ import annotations

import json
import time
from collections.abc import Sequence
from itertools import cycle, islice
from typing import Final, NamedTuple

from brevi.bench.figures import Figure
from brevi.bench.skills.suites import LOCATION, Query
from brevi.catalog.entries import RankingHints, Skill, SkillOptions, ToolOptions
from brevi.catalog.renderer import render
from brevi.catalog.rewriter import rewrite

GROWTH: Final = 10
_SAMPLES: Final = 9


class Speed(NamedTuple):
    seconds: Figure
    grown_seconds: Figure
    """The time with ten copies of each skill."""
    ratio: float
    breaches: tuple[str, ...]


def speed(skills: Sequence[Skill], queries: Sequence[Query]) -> Speed:
    grown = [
        Skill(name := f"{skill.name}-{copy}", skill.description, LOCATION.format(name))
        for copy in range(GROWTH)
        for skill in skills
    ]
    (small, faults), (large, more) = _timed(skills, queries), _timed(grown, queries)
    return Speed(small, large, large.median / small.median, tuple(sorted(faults | more)))


def _timed(skills: Sequence[Skill], queries: Sequence[Query]) -> tuple[Figure, set[str]]:
    """Time the rewriting. Each request has a unique text, so no cache of queries can answer it."""
    system = render(skills, [], SkillOptions("off")).system
    seconds, faults = [], set()
    for number, query in enumerate(islice(cycle(queries), 1 + _SAMPLES)):
        messages = [{"role": "user", "content": f"{query.text} ({number})"}]
        request = {"model": "any", "max_tokens": 1, "system": system, "messages": messages}
        body = json.dumps(request).encode()
        start = time.perf_counter()
        result = _rewritten(body)
        seconds.append(time.perf_counter() - start)
        if result == body:
            faults.add("the request was not rewritten")
        elif _rewritten(result) != result:
            faults.add("a second pass changed the request")
    return Figure.of(seconds[1:]), faults


def _rewritten(body: bytes) -> bytes:
    return rewrite(body, SkillOptions(), ToolOptions(), lambda _: RankingHints()).body
