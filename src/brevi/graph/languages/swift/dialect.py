"""How Swift is parsed."""

from __future__ import annotations

import tree_sitter_swift
from tree_sitter import Language

from brevi.graph.syntax import Dialect, Draft, Lexicon

_INTERPOLATION = rb"\\\((?:[^()\n]++|\((?:[^()\n]++|\([^()\n]*+\))*+\))*+\)"
_LEXICON = Lexicon(
    comment=rb"//[^\n]*|/\*.*?\*/",
    string=rb'\#"[^\n]*?"\#|"(?:[^"\\\n]++|%b|\\.)*+"' % _INTERPOLATION,
    long_string=rb'\#""".*?"""\#|"""(?:[^"\\]++|\\.|"(?!""))*+"""',
    long_opener=rb'"""|/\*',
)


def _repair(draft: Draft) -> None:
    # Directives, which may stand anywhere. Every branch of a condition is read.
    draft.rewrite(rb"^[ \t]*(#(?:if|elseif|else|endif|warning|error|sourceLocation)\b.*)")
    # The empty tuple as a value.
    draft.rewrite(
        rb"(?:[(,:={]|\s\?|\breturn|\bin)\s*+(\(\))(?!\s*(?:->|async|throws|in\b))", b"__"
    )
    # Words that say who owns a value, or where code runs.
    draft.rewrite(rb"\b(nonisolated\((?:unsafe|nonsending)\))")
    draft.rewrite(rb"(?:[:(,]|->) *+(sending|isolated|__owned|__shared) +[\w(\[@]")
    draft.rewrite(rb"(?:[=(]|\b(?:try|return|await|in|for)|^) *+(unsafe) +(?!in\b)\w")
    draft.rewrite(rb"\bthrows(\([\w. ]+\))")
    # An effect at the start of a condition.
    draft.rewrite(rb"\b(?:if|while|switch|guard) +((?:try[?!]? +)?await)\b")
    # A semicolon that ends a line, and a comma that ends a list.
    draft.rewrite(rb"(;)[ \t]*$")
    draft.rewrite(rb"(,)\s*+[)>]")
    # A space between a type and a semicolon.
    draft.rewrite(rb"\S([ \t]++;)", b";")
    # The question mark of a cast's type is taken from the operator after it.
    draft.rewrite(rb"\bas[?!]? +[\w.\[\]: ]++(\?\?)", b"+")


DIALECT = Dialect(
    Language(tree_sitter_swift.language()),
    _LEXICON,
    _repair,
    clauses=(b"else", b"catch"),
    headers=(b"do", b"class A", b"switch a", b"default:"),
    endings=(b"", b"()", b" a"),
    labels=(b"case", b"default"),
)
