"""How Go is parsed."""

from __future__ import annotations

import tree_sitter_go
from tree_sitter import Language

from brevi.graph.syntax import Dialect, Draft, Lexicon, quoted

LEXICON = Lexicon(
    comment=rb"//[^\n]*|/\*.*?\*/",
    string=quoted(b'"') + b"|" + quoted(b"'"),
    long_string=rb"`[^`]*+`",
    long_opener=rb"`|/\*",
)
_TYPE = (
    rb"\s*+(?:[*(]|<-|\[[^][\n]*+\])*+"
    rb"(?:(?:struct|interface|func|chan)\b|map\[[^{\n]*?(?:\)|\b(?:struct|interface)\b)"
    rb"|[^\W\d][\w.]*+(?:\[[^()\n]{0,200}\])?\s*+[,)])"
)


def _repair(draft: Draft) -> None:
    # The grammar wants a type after these, but `new` takes a value too, and both can be shadowed.
    draft.disguise(rb"(?<![\w.])(new|make)\((?!%b)" % _TYPE)
    # The type parameters of a method.
    draft.rewrite(rb"^func \([^()]*+\) \w++(\[(?:[^][]|\[[^][]*+\])++\])\(")
    # The last entry of a group on one line needs a semicolon.
    for group in draft.find(rb"\b(?:const|var) \((?:[^()\n]|\([^()\n]*+\))++(?<!;)\)"):
        draft.insert(group.end() - 1, b";")


DIALECT = Dialect(
    Language(tree_sitter_go.language()),
    LEXICON,
    _repair,
    clauses=(b"else",),
    headers=(b"", b"func _()", b"switch", b"default:", b"_=_", b"var _=_"),
    endings=(b"", b"()", b"_"),
    labels=(b"case", b"default"),
)
