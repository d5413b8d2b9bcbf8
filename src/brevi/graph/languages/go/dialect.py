"""How Go is parsed."""

import tree_sitter_go
from tree_sitter import Language

from brevi.graph.syntax import Dialect

DIALECT = Dialect(Language(tree_sitter_go.language()))
