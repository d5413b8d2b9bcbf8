"""How Rust is parsed."""

from __future__ import annotations

import tree_sitter_rust
from tree_sitter import Language

from brevi.graph.syntax import Dialect, Draft, Lexicon

LEXICON = Lexicon(
    comment=rb"//[^\n]*|/\*.*?\*/",
    string=rb"'(?:[^'\\\n\x80-\xff]|[\x80-\xff]{2,4}|\\[^\n][^'\n]{0,8})'",
    long_string=rb'\b[bc]?r(?P<hashes>#*+)".*?"(?P=hashes)|"(?:[^"\\]++|\\.)*+"',
    long_opener=rb'"|/\*',
    first=rb"[\"'/bcr\\]",
)


def _repair(draft: Draft) -> None:
    draft.rewrite(rb"\b(unsafe)\s+extern\b[\s\"]*+\{")
    draft.rewrite(rb"\b(safe)\s+(?:fn|static)\b")
    # The grammar takes these for keywords, and this sign for no token.
    draft.disguise(rb"&(raw)\b(?!\s+(?:const|mut)\b)")
    draft.disguise(rb"\b(str|try|gen)!")
    draft.rewrite(rb"(~)")
    # An attribute on a field of a pattern, or on an item of a tuple.
    draft.rewrite(rb"^[ \t]*+(#\[[^][\n]*+\])\s*+(?:ref |mut )*+[a-z_]\w*+(?:,|: _\b)")
    # A unit struct with a `where` clause.
    draft.rewrite(rb"\bstruct \w++(?:<[^;{(]*?>)?\s++(where\b[^;{]*+);")


DIALECT = Dialect(
    Language(tree_sitter_rust.language()),
    LEXICON,
    _repair,
    clauses=(b"else",),
    headers=(b"", b"fn _()", b"impl _", b"match _", b"_=>", b"struct _"),
    endings=(b"", b"()", b"_"),
    semicolons=True,
)
