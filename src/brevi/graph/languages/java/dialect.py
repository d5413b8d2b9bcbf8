"""How Java is parsed."""

from __future__ import annotations

import tree_sitter_java
from tree_sitter import Language

from brevi.graph.syntax import Dialect, Draft, Lexicon, quoted

LEXICON = Lexicon(
    comment=rb"//[^\n]*|/\*.*?\*/",
    string=quoted(b'"') + b"|" + quoted(b"'"),
    long_string=rb'"""(?:[^"\\]++|\\.|"(?!""))*+"""',
    long_opener=rb'"""|/\*',
)
_PARENTHESES = rb"\((?:[^(){};]|\((?:[^(){};]|\([^(){};]*+\))*+\))*+\)"


def _repair(draft: Draft) -> None:
    # Annotations before the dots of a variable-arity parameter.
    draft.rewrite(rb"((?:@\w++(?:\.\w++)*+(?:\([^()]*+\))?\s*+){1,8})\.\.\.")
    # A module import becomes a plain one, which `extract.py` detects.
    draft.rewrite(rb"\bimport\s+(module)\s+[\w.]+\s*;")
    # A constructor call after other statements becomes a call of a method `super` or `this`.
    draft.disguise(rb"[;}]\s*+(?:\w+\.)?(super|this)\s*\(")
    # A pattern that is final, or one of several in a label.
    draft.rewrite(rb"\bcase\s+(final)\b")
    draft.rewrite(rb"\bcase\s+[\w.]++\s+_((?:\s*,\s*[\w.]++\s+_)+)")
    # A qualified record pattern. Its type becomes one identifier, dots and all.
    for pattern in draft.find(rb"\b(?:case|instanceof)\s+[\w.]++(?:<[^()\n]*>)?" + _PARENTHESES):
        draft.disguise(rb"(?<![\w.])(\w++(?:\.\w++)++)(?:<[^()\n]*>)?\(", *pattern.span())
    # A Unicode escape in a name.
    draft.disguise(rb"(\\u+[0-9a-fA-F]{4})")


DIALECT = Dialect(
    Language(tree_sitter_java.language()),
    LEXICON,
    _repair,
    clauses=(b"else", b"catch", b"finally"),
    headers=(b"", b"class _", b"switch(_)", b"default:"),
    endings=(b"", b"()", b"(_)"),
    labels=(b"case", b"default"),
    semicolons=True,
)
