"""Weighs the features, to order the files and then the symbols in them.

A score is the logarithm of a chance. The chance that a symbol must change is that of its file,
times the symbol's share among the symbols of that file.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import Final, NamedTuple

from brevi.graph.queries.index import Node
from brevi.graph.tasks.context import weights
from brevi.graph.tasks.context.features import Features
from brevi.graph.tasks.context.scores import K, by_file, leaders

FILES_SHOWN: Final = 10


class Ranking(NamedTuple):
    files: list[str]
    symbols: list[Node]
    """Those in `files` that have to do with the task, with one overload of each name."""


def rank(features: Features) -> Ranking:
    # A sentence says little, so a file's size and place in the graph count for more.
    table = weights.FILES_FOR_SENTENCE if features.is_sentence else weights.FILES
    of_file = _weighed(table, features.of_files, features.paths)
    files = leaders(of_file, FILES_SHOWN)
    nodes = {id_: node for id_, node in features.nodes.items() if node.path in files}
    own = _weighed(weights.SYMBOLS, features.of_symbols, nodes)
    totals = by_file(own, nodes.__getitem__, _log_sum_exp)
    scores = {
        id_: of_file[node.path] + own[id_] - totals[node.path]
        for id_, node in nodes.items()
        if id_ in features.relevant
    }
    distinct: dict[tuple[str, str], Node] = {}
    for node in map(nodes.__getitem__, leaders(scores)):
        distinct.setdefault((node.path, node.qualified), node)
    return Ranking(files, list(distinct.values()))


def _weighed(
    table: Mapping[str, float], features: Mapping[str, Mapping[K, float]], keys: Iterable[K]
) -> dict[K, float]:
    columns = [(weight, features[name]) for name, weight in table.items()]
    return {
        key: math.fsum([w * values[key] for w, values in columns if key in values]) for key in keys
    }


def _log_sum_exp(scores: list[float]) -> float:
    return math.log(math.fsum(map(math.exp, scores)))
