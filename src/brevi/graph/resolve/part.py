"""The base of the resolver's parts."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from brevi.graph.resolve.evaluator import Evaluator
    from brevi.graph.resolve.memo import Table


class Part:
    """One job of the resolver. The jobs recurse into each other, through the evaluator."""

    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self.files = evaluator.files
        self.memo = evaluator.memo
        self.values = evaluator.values
        self.tables: dict[object, Table] = defaultdict(dict)
