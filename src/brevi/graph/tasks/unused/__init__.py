"""Finds the code that nothing can reach from an entry point, a test or a public surface.

An agent deletes what this names, so every doubt keeps a symbol.

    outline.py        the symbols as a tree, with their text
    mentions.py       which symbol's text uses which
    packages.py       whether a package is a library, whose public names are all kept
    files.py          the files that something outside starts or loads
    declarations.py   whether a declaration can be used only by its name, and deleted by itself
    bases.py          the methods that a library's base class may call
    members.py        the members that reflection, a library or duck typing may use
    occurrences.py    the places that write a name, and that the graph could not bind
    liveness.py       turns all those into the steps of `walk.py`
    report.py         lists what the walk did not reach
"""

from brevi.graph.tasks.unused.report import Unused, left_unused, unused

__all__ = ["Unused", "left_unused", "unused"]
