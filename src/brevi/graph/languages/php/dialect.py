"""How PHP is parsed, with the text around its tags."""

from __future__ import annotations

import re
from dataclasses import replace

import tree_sitter_php
from tree_sitter import Language

from brevi.graph.syntax import Dialect, Draft, Lexicon, quoted

LEXICON = Lexicon(
    # What stands outside the tags is no code, and neither are the tags.
    comment=rb"(?://|\#(?!\[))(?:[^\n?]++|\?(?!>))*+|/\*.*?\*/|(?:\A|\?>).*?(?:<\?(?:php|=)?|\Z)",
    string=quoted(b'"') + b"|" + quoted(b"'"),
    long_string=rb"'(?:[^'\\]++|\\.)*+'|"
    rb'"(?:[^"\\]++|\\.)*+"|'
    rb"<<<[ \t]*+['\"]?(?P<label>\w++)['\"]?(?=\n).*?\n[ \t]*+(?P=label)\b",
    long_opener=rb"<<<|/\*|['\"]",
    first=rb"[\"'/#?<\\]|\A",
)


def _repair(draft: Draft) -> None:
    # What follows the halt is data.
    for halt in draft.find(rb"(?i)\b__halt_compiler\s*\(\s*\)\s*;")[:1]:
        draft.apply(draft.blank(halt.end(), len(draft.text)))
    draft.rewrite(rb"(\(\s*void\s*\))\s*[$\w\\]")
    # A promoted property that is final, or that is narrower for writing.
    draft.rewrite(rb"[(,]\s*+(final)\s+(?:public|protected|private|readonly)\b")
    draft.rewrite(rb"\b(?:public|protected)\s+((?:protected|private)\(set\))")
    # `clone` with the properties to change.
    draft.disguise(rb"(?<![\w$>:])(clone)\s*\(\s*\$\w+\s*,")


_TEMPLATE = Dialect(
    Language(tree_sitter_php.language_php()),
    LEXICON,
    _repair,
    clauses=(b"else", b"elseif", b"catch", b"finally"),
    headers=(b"", b"class _", b"function _()", b"switch(_)", b"default:"),
    endings=(b"", b"()", b"(_)"),
    labels=(b"case", b"default"),
    semicolons=True,
)
DIALECT = replace(_TEMPLATE, prologue=b"<?php\n")
_TEXT_AFTER_CODE = re.compile(rb"\?>\s*+[^\s'\"]")


def dialect_of(source: bytes) -> Dialect:
    """A template's statements span its tags, so it is left to the parser's own recovery."""
    return _TEMPLATE if _TEXT_AFTER_CODE.search(source) else DIALECT
