"""Scores how central each symbol is, by PageRank over the project's own code.

A symbol is central if central code uses it. Plain PageRank would favour the smallest helpers, so
each symbol is also ranked along the reversed edges, where it gains by calling central code. The
score is the geometric mean of the two. All arithmetic is on integers, so the order is the same on
every platform.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import accumulate
from math import isqrt
from operator import add, mul, sub
from typing import Final, TypeAlias

from brevi.graph.conventions.naming import naming_of
from brevi.graph.conventions.testing import is_test_code
from brevi.graph.edges import EdgeKind
from brevi.graph.facts import Kind
from brevi.graph.queries.index import Index, Node, per_revision

Uses: TypeAlias = dict[int, dict[int, int]]
"""For each symbol, the weight of the edge that brings it rank from each of the others."""

_UNIT: Final = 1 << 20
_ROUNDS: Final = 12
_DAMPING_PERCENT: Final = 60
"""It is lower than the usual 85, so that the end of a chain of wrappers does not rank first."""

_WEIGHTS: Final = {EdgeKind.IMPORTS: 1, EdgeKind.CALLS_VALUE: 2, EdgeKind.REFERENCES: 2}
_USUAL_WEIGHT: Final = 4

_AUXILIARY: Final = re.compile(
    r"(^|/)(_?examples?|samples?|demos?|bench|benchmarks?|docs|scripts|perf[-\w]*|fuzz)/"
)
_SOURCE_ROOT: Final = re.compile(r"(^|/)src/main/.*")
"""Below this root, a folder such as `com/example` is part of a package's name."""

_LEAST_CORE: Final = 20
"""Examples and scripts are ranked too if under 1 in this many non-test symbols is outside them."""

_SHORT_LINES: Final = 3
_ACCESSOR: Final = re.compile(r"(?i:get|is|has|set)([A-Z_]|$)")


def is_auxiliary(path: str) -> bool:
    """Whether the file is a test, an example, a benchmark or a script."""
    return is_test_code(path) or bool(_AUXILIARY.search(_SOURCE_ROOT.sub("/", path)))


def centrality(index: Index, nodes: Mapping[int, Node]) -> dict[int, int]:
    """Score each of `nodes`, which include every symbol outside the `unranked_files`."""
    auxiliary = unranked_files(index)
    own = {key: node for key, node in nodes.items() if node.path not in auxiliary}
    uses: Uses = defaultdict(dict)
    users: Uses = defaultdict(dict)
    outside_users: dict[int, set[int]] = defaultdict(set)
    file_of = dict(index.connection.execute("SELECT id, file FROM symbols"))
    query = "SELECT source, target, kind FROM edges WHERE source != target"
    enters, imports = EdgeKind.ENTERS, EdgeKind.IMPORTS
    for source, target, kind in index.connection.execute(query):
        if target not in own or kind == enters:
            continue
        if source not in own:
            if kind != imports:
                outside_users[target].add(file_of[source])
            continue
        weight = _WEIGHTS.get(kind, _USUAL_WEIGHT)
        weight *= 1 if own[source].file == own[target].file else 3
        users[target][source] = max(weight, users[target].get(source, 0))
        if kind != imports:
            uses[source][target] = _USUAL_WEIGHT

    # Tests and examples are not ranked, but the symbols that they use get a head start.
    start = {key: _UNIT * (1 + len(outside_users.get(key, ()))) for key in own}
    used = _page_rank(users, start)
    using = _page_rank(uses, dict.fromkeys(own, _UNIT))
    scores = {
        key: isqrt(used[key] * using[key]) * _kind_weight(node, nodes) for key, node in own.items()
    }
    # A class gains a share of its members' scores.
    members: dict[int, list[int]] = defaultdict(list)
    for key, node in own.items():
        if node.parent is not None and own[node.parent].kind in Kind.CLASSES:
            members[node.parent].append(scores[key])
    for key, inside in members.items():
        scores[key] += isqrt(sum(score * score for score in inside)) // 2
    return {key: scores.get(key, 0) for key in nodes}


@per_revision
def file_sizes(index: Index) -> dict[str, int]:
    """Return how many symbols each file has besides its module, in order of path."""
    query = """
        SELECT path, (SELECT count(*) FROM symbols WHERE file = files.id) FROM files ORDER BY path
    """
    return {path: count - 1 for path, count in index.connection.execute(query) if count}


@per_revision
def unranked_files(index: Index) -> set[str]:
    """Return the files to leave unranked. A project of only scripts or tests ranks those."""
    sizes = file_sizes(index)
    paths = sizes.keys()
    tests, auxiliary = set(filter(is_test_code, paths)), set(filter(is_auxiliary, paths))
    core, wider = (sum(sizes[path] for path in paths - out) for out in (auxiliary, tests))
    if not wider:
        return set()
    return auxiliary if core * _LEAST_CORE >= wider else tests


def _page_rank(incoming: Uses, start: dict[int, int]) -> dict[int, int]:
    """The edges are laid out in one list, by target, so that a round has no loop over them."""
    numbers = {key: number for number, key in enumerate(start)}
    groups = [incoming.get(key, {}) for key in start]
    sources = [numbers[source] for group in groups for source in group]
    weights = [weight for group in groups for weight in group.values()]
    bounds = list(accumulate(map(len, groups), initial=0))
    # The extra weight acts as an edge to nowhere, so one edge does not pass on all of a rank.
    totals = [100 * _USUAL_WEIGHT] * len(start)
    for source, weight in zip(sources, weights, strict=True):
        totals[source] += 100 * weight
    ranks = list(start.values())
    for _ in range(_ROUNDS):
        shares = [r * _DAMPING_PERCENT // total for r, total in zip(ranks, totals, strict=True)]
        sums = list(accumulate(map(mul, map(shares.__getitem__, sources), weights), initial=0))
        at_bounds = list(map(sums.__getitem__, bounds))
        ranks = list(map(add, start.values(), map(sub, at_bounds[1:], at_bounds)))
    return dict(zip(start, ranks, strict=True))


def _kind_weight(node: Node, nodes: Mapping[int, Node]) -> int:
    """Weigh how much the symbol tells a newcomer. Fields, getters and private symbols tell less."""
    weight = 64
    is_short = node.end_line - node.line < _SHORT_LINES
    if node.kind in (Kind.FIELD, Kind.PROPERTY, Kind.MODULE):
        weight //= 4
    elif node.kind in (Kind.VARIABLE, Kind.ALIAS, Kind.CONSTRUCTOR):
        weight //= 2
    elif node.kind == Kind.METHOD and is_short:
        weight //= 4 if _ACCESSOR.match(node.name) or "()" in node.signature else 2
    is_local = node.parent is not None and nodes[node.parent].kind in Kind.FUNCTIONS
    if is_local or naming_of(node.language).is_private(node.name, node.signature):
        weight //= 2
    return weight
