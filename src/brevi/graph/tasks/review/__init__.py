"""Answers "what did I just do?" by comparing the graph with the graph before the change.

`versions` builds the earlier graph in memory from git's objects, so the working tree is never
touched. `symbols` pairs the two graphs' symbols, and `suspects` chooses the names and files to
check. `breakage`, `signatures`, `overrides` and `requests` find what the change broke, and `reach`
what it reaches. `report` puts the answer together, and `render` fits it into a budget.
"""

from brevi.graph.tasks.review.records import Review
from brevi.graph.tasks.review.report import review

__all__ = ["Review", "review"]
