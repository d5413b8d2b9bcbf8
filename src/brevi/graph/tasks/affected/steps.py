"""One step from a symbol to what it can affect."""

from __future__ import annotations

from typing import Final, NamedTuple

from brevi.graph.queries.index import Node

EDGE: Final = 1
LOADING: Final = 3
GUESS: Final = 4
"""How far a step is: a test that surely runs the change comes before one that may."""


class Dependent(NamedTuple):
    node: Node
    line: int
    relation: str
    distance: int
