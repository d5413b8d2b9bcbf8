"""Answers "what did I just do?" by comparing the graph with the graph before the change.

versions.py     builds the earlier graph in memory, from git's objects
symbols.py      pairs the two graphs' symbols, and says how each changed
suspects.py     chooses the names and the files to check
breakage.py     finds the broken uses and calls, from the resolver's faults
signatures.py   finds those that the resolver does not report
overrides.py    finds the broken overrides and the missing members
requests.py     finds the requests to a route that is gone
reach.py        finds what a change reaches, and what it left unused
report.py       puts the answer together, and `render.py` fits it into a budget
"""

from brevi.graph.tasks.review.records import Review
from brevi.graph.tasks.review.report import review

__all__ = ["Review", "review"]
