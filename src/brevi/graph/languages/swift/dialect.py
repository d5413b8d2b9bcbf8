"""How Swift is parsed."""

from __future__ import annotations

import re

import tree_sitter_swift
from tree_sitter import Language

from brevi.graph.syntax import Dialect, Draft, Lexicon

_INTERPOLATION = rb"\\\((?:[^()\n]++|\((?:[^()\n]++|\([^()\n]*+\))*+\))*+\)"
LEXICON = Lexicon(
    comment=rb"//[^\n]*|/\*.*?\*/",
    string=rb'\#"[^\n]*?"\#|"(?:[^"\\\n]++|%b|\\.)*+"' % _INTERPOLATION,
    long_string=rb'\#""".*?"""\#|"""(?:[^"\\]++|\\.|"(?!""))*+"""',
    long_opener=rb'"""|/\*',
)
_DIRECTIVE = rb"^[ \t]*(#(?:if|elseif|else|endif|warning|error|sourceLocation)\b.*)"
"""A directive may stand anywhere. It is blanked, so every branch of an `#if` is read."""
_ARGUMENT = rb"[A-Z][\w.]*+(?:<[\w., ]++>)?"
_SPECIALISED = rb"(?<![\w\\])([A-Z]\w*+<%b(?:, ?%b)*+>)\.[a-z_]" % (_ARGUMENT, _ARGUMENT)
_IN_CHAIN = re.compile(rb"#(?:if|else|endif).*+\s++\.[a-z]")
_KEYWORD_AS_NAME = rb"(?<![\w.])(each|any)(?:\.[a-z_]| as\b)"
_DOUBTFUL = (b"each.", b"any.", b"any as")
_STATIC_MEMBER = re.compile(rb">\.[a-z_]")
_EFFECT = rb"(?:try[?!]? ++)?await|try[?!]?"


def clarified(source: bytes) -> Draft | None:
    """A draft without the code that the grammar misreads with no error, or None if there is none.

    The grammar takes `Box<Item>.make()` for two comparisons, ends a chain of calls at a directive,
    and takes a variable named `each` or `any` for the keyword.
    """
    in_chain, is_specialised = _IN_CHAIN.search(source), _STATIC_MEMBER.search(source)
    has_keyword = any(each in source for each in _DOUBTFUL)
    if not (in_chain or is_specialised or has_keyword):
        return None
    draft = Draft(source, LEXICON)
    if in_chain:
        draft.rewrite(_DIRECTIVE)
    if is_specialised:
        draft.disguise(_SPECIALISED)
    if has_keyword:
        draft.disguise(_KEYWORD_AS_NAME)
    return draft


def _repair(draft: Draft) -> None:
    draft.rewrite(_DIRECTIVE)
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
    # The block after `await value` is taken for the value's trailing closure.
    draft.rewrite(rb"\b(?:if|while)\b[^{}]{0,400}?[=,]\s*+(%b) [\w.?!]++\s*+\{" % _EFFECT)
    draft.rewrite(rb"\bfor\b[^\n{]*? in +((?:try[?!]? +)?await|try[?!]?) ")
    # A function's type as a value.
    draft.disguise(rb"[(:,] *+(\((?:@\w+ +)*+\([^()\n]*+\)[\w ]*+->[^()\n]*+\))\.self\b")
    # A semicolon that ends a line, and a comma that ends a list.
    draft.rewrite(rb"(;)[ \t]*$")
    draft.rewrite(rb"(,)\s*+[)>]")
    # A space between a type and a semicolon.
    draft.rewrite(rb"\S([ \t]++;)", b";")
    # The grammar reads the first `?` of `??` as part of the cast's type.
    draft.rewrite(rb"\bas[?!]? +[\w.\[\]: ]++(\?\?)", b"+")


DIALECT = Dialect(
    Language(tree_sitter_swift.language()),
    LEXICON,
    _repair,
    clauses=(b"else", b"catch"),
    headers=(b"do", b"class A", b"switch a", b"default:"),
    endings=(b"", b"()", b" a"),
    labels=(b"case", b"default"),
)
