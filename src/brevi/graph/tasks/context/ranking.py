"""Weighs the features, to order the files and then the symbols in them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import Final, NamedTuple, TypeVar

from brevi.graph.queries.index import Node
from brevi.graph.tasks.context import weights
from brevi.graph.tasks.context.features import Features
from brevi.graph.tasks.context.search import leaders

K = TypeVar("K", str, int)

_FILES: Final = 10


class Ranking(NamedTuple):
    files: list[str]
    symbols: list[Node]
    """Those in `files` that have to do with the task, with one overload of each name."""


def rank(features: Features) -> Ranking:
    of_file = _weighed(weights.FILES, features.of_files, features.paths)
    files = leaders(of_file, _FILES)
    nodes = {id_: node for id_, node in features.relevant.items() if node.path in files}
    own = features.of_symbols | {"file": {id_: of_file[node.path] for id_, node in nodes.items()}}
    distinct: dict[tuple[str, str], Node] = {}
    for id_ in leaders(_weighed(weights.SYMBOLS, own, nodes)):
        distinct.setdefault((nodes[id_].path, nodes[id_].qualified), nodes[id_])
    return Ranking(files, list(distinct.values()))


def _weighed(
    table: Mapping[str, float], features: Mapping[str, Mapping[K, float]], keys: Iterable[K]
) -> dict[K, float]:
    columns = [(weight, features[name]) for name, weight in table.items()]
    return {
        key: math.fsum([w * values[key] for w, values in columns if key in values]) for key in keys
    }
