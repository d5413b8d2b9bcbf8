"""The tests that a change can reach.

`changes` turns files or git's differences into changed symbols, `dependents` says what each symbol
can affect, and `selecting` walks that to the tests. A wrong extra test costs seconds and a missing
one hides a fault, so where the graph has no edge, `mentions` counts a name in the text as one.
"""

from brevi.graph.tasks.affected.records import Selection
from brevi.graph.tasks.affected.selecting import affected

__all__ = ["Selection", "affected"]
