"""Defines the outcome of resolving a site: the targets of its edges, and a *status* for a call.

    RESOLVED     cart.add()     it runs a symbol of the project
    INDIRECT     callback()     it runs whatever a variable holds
    EXTERNAL     json.loads()   it runs code outside the project
    UNRESOLVED   x.add()        the receiver's type or the overload is not known
    NO_CALL      MAX(a, b)      it expands a macro

A call on a union has an edge for each alternative, and the first of their statuses in this list.
"""

from __future__ import annotations

from typing import Final

from brevi.graph.edges import EdgeKind
from brevi.graph.resolve.values import Symbol

RESOLVED: Final = 0
INDIRECT: Final = 1
EXTERNAL: Final = 2
UNRESOLVED: Final = 3
NO_CALL: Final = 4

# The kinds of edge as plain integers, which are quicker than an enum's members.
CALLS: Final = int(EdgeKind.CALLS)
INSTANTIATES: Final = int(EdgeKind.INSTANTIATES)
BUILDS: Final = int(EdgeKind.BUILDS)
CALLS_VALUE: Final = int(EdgeKind.CALLS_VALUE)
REFERENCES: Final = int(EdgeKind.REFERENCES)
IMPORTS: Final = int(EdgeKind.IMPORTS)
ENTERS: Final = int(EdgeKind.ENTERS)


class Outcome:
    def __init__(self, status: int, targets: list[tuple[int, int, str]]) -> None:
        self.status = status
        self.targets = targets
        """Each has the kind of edge, the target's id and the evidence."""


def target_ids(symbols: list[Symbol]) -> list[int]:
    """Return the ids of those declarations that are symbols of the project."""
    return [
        each.declaration.id for each in symbols if each.declaration.id and not each.unit.standard
    ]
