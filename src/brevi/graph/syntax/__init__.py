"""`parsing.py` parses any input into a usable syntax tree.

A file with no errors is parsed once. Any other file goes through up to two steps:

- *Repair* rewrites valid code that the grammar rejects. It reports no problem.
- *Recovery* removes merge conflict markers, balances braces by indentation, and then patches or
  blanks each statement that still does not parse. It reports each place that it changes.

Neither step changes the length of a line, so positions in the tree are positions in the file.
"""

from brevi.graph.syntax.dialect import Dialect
from brevi.graph.syntax.draft import Draft
from brevi.graph.syntax.lexicon import Lexicon, quoted

__all__ = ["Dialect", "Draft", "Lexicon", "quoted"]
