"""How Python is parsed."""

import tree_sitter_python
from tree_sitter import Language

from brevi.graph.syntax import Dialect

DIALECT = Dialect(Language(tree_sitter_python.language()))
