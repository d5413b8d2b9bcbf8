"""A good syntax tree for any input.

A clean file is parsed once. Any other goes through two steps, and stops after the first if that
is enough:

- *repair* rewrites valid code that the grammar rejects, and reports nothing;
- *recovery* settles merge conflicts, balances braces by indentation, and then patches or blanks
  each statement that does not parse. Each such place is reported.

Neither changes the length of a line.
"""

from brevi.graph.syntax.dialect import Dialect
from brevi.graph.syntax.draft import Draft
from brevi.graph.syntax.lexicon import Lexicon, quoted
from brevi.graph.syntax.parsing import Parsed, parse

__all__ = ["Dialect", "Draft", "Lexicon", "Parsed", "parse", "quoted"]
