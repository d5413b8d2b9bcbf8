"""How Typescript is parsed."""

import tree_sitter_typescript
from tree_sitter import Language

from brevi.graph.syntax import Dialect

TYPESCRIPT = Dialect(Language(tree_sitter_typescript.language_typescript()))
TSX = Dialect(Language(tree_sitter_typescript.language_tsx()))
