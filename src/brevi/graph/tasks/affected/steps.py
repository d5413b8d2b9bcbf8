"""One step from a symbol to a dependent, and how long each kind of step is.

The lengths only order the answer: a test that surely runs the change comes before one that may.
"""

from __future__ import annotations

from typing import Final, NamedTuple

from brevi.graph.queries.index import Node

EDGE: Final = 1
LOADING: Final = 3
GUESS: Final = 4
NOT_RULED_OUT: Final = 10


class Dependent(NamedTuple):
    node: Node
    line: int
    relation: str
    distance: int
