"""How C++ is parsed."""

from __future__ import annotations

from dataclasses import replace
from typing import Final

import tree_sitter_cpp
from tree_sitter import Language

from brevi.graph.languages.c.lexicon import LEXICON
from brevi.graph.languages.cpp.macros import Macros
from brevi.graph.syntax import Dialect, Draft

_GRAMMAR: Final = Language(tree_sitter_cpp.language())
_LEXICON: Final = replace(
    LEXICON, long_string=rb'"(?<=R")(?P<fence>[^\s()\\"]{0,16})\(.{0,100000}?\)(?P=fence)"'
)
_PARENTHESES: Final = rb"\((?:[^(){};]|\((?:[^(){};]|\([^(){};]*+\))*+\))*+\)"


def _repair(draft: Draft) -> None:
    Macros(draft, _GRAMMAR).repair()
    # An operator that is called by name.
    draft.disguise(rb"(?:\.|->)\s*+(operator\b\s*+(?:\(\)|[^(;{}]{1,40}+))\(")
    # Explicit instantiations declare nothing.
    draft.rewrite(rb"^[ \t]*+((?:extern\s++)?template\s++[^<\s][^;{}]*+;)")
    # A default argument in braces.
    draft.rewrite(rb"=\s*+(\{\s*+\})\s*+[,)]", b"0")
    # A pointer to a member is taken as any other.
    draft.rewrite(rb"(?<![\w:])((?:\w++(?:<[^<>;(){}]*+>)?::)++)\s*+\*")
    draft.rewrite(rb"(->\*)", b".*")
    # `typename` and `template` only help the compiler's own parser.
    draft.rewrite(rb"\b(typename)\s++(?:::)?\w++(?:<[^;{}]{0,200}?>)?::")
    draft.rewrite(rb"(?:::|\.|->)\s*+(template)\b")
    draft.rewrite(rb"\busing\s++[\w:<>, ]+?(\.\.\.)\s*+;")
    draft.rewrite(rb"\bif\s++(!?\s*+consteval)\b", b"(_)")
    draft.rewrite(rb"\(\s*+(this)\s++\w")
    draft.rewrite(rb"\b(alignas\s*+%b)" % _PARENTHESES)
    draft.rewrite(rb"\b(?:typeid|sizeof|alignof)\s*+(%b)" % _PARENTHESES, b"(_)")
    draft.rewrite(rb"\b(static_assert\s*+%b)\s*+;" % _PARENTHESES, b"using _=_")
    draft.rewrite(rb"\b(friend\s++(?:class\s++|struct\s++)?[\w:<>, \n]++);", b"using _=_")
    draft.rewrite(rb"(\[\[[\w:, ]++(?:%b)?\]\])" % _PARENTHESES)
    draft.rewrite(rb"\b(delete\s*+\[\s*+\])\s*+\(", b"delete")
    # Modules, which are not followed.
    draft.rewrite(rb"^((?:export\s++)?(?:module|import)\b[^;{}()=\n]*+;|export\b)")
    # Qt's sections and signals.
    draft.rewrite(rb"\b(?:public|protected|private)\s++(slots|Q_SLOTS)\s*+:")
    draft.rewrite(rb"^\s*+((?:signals|Q_SIGNALS)\s*+:)(?!:)")
    draft.rewrite(rb"^\s*+(emit)\s++\w")


DIALECT: Final = Dialect(
    _GRAMMAR,
    _LEXICON,
    _repair,
    clauses=(b"else", b"catch"),
    headers=(b"", b"void _()", b"if(_)", b"default:"),
    endings=(b"", b"()", b"(_)"),
    labels=(b"case", b"default"),
    semicolons=True,
)
