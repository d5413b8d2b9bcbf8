"""How C is parsed, once `preprocessor.py` has prepared it."""

from __future__ import annotations

import tree_sitter_c
from tree_sitter import Language

from brevi.graph.languages.c.lexicon import LEXICON
from brevi.graph.syntax import Dialect, Draft


def _repair(draft: Draft) -> None:
    draft.rewrite(rb"(\\)$")


DIALECT = Dialect(
    Language(tree_sitter_c.language()),
    LEXICON,
    _repair,
    clauses=(b"else", b"while"),
    headers=(b"", b"_ _()", b"_ _="),
    endings=(b"", b"()", b"_"),
    semicolons=True,
)
