"""How C++ is parsed."""

from __future__ import annotations

from dataclasses import replace
from typing import Final

import tree_sitter_cpp
from tree_sitter import Language

from brevi.graph.languages.c.lexicon import LEXICON as C_LEXICON
from brevi.graph.languages.cpp.macro_repairs import MacroRepairs
from brevi.graph.syntax import Dialect, Draft

_GRAMMAR: Final = Language(tree_sitter_cpp.language())
LEXICON: Final = replace(
    C_LEXICON,
    long_string=rb'"(?<=R")(?P<fence>[^\s()\\"]{0,16})\(.{0,100000}?\)(?P=fence)"',
)
_PARENTHESES: Final = rb"\((?:[^(){};]|\((?:[^(){};]|\([^(){};]*+\))*+\))*+\)"


_REWRITES: Final = (
    # Explicit instantiations declare nothing.
    (b"template", rb"^[ \t]*+((?:extern\s++)?template\s++[^<\s][^;{}]*+;)", b""),
    # Default arguments in braces, and those of a nameless pointer.
    (b"{}", rb"=\s*+(\{\})\s*+[,)]", b"0"),
    (b"* =", rb"\*( =)\s++(?:nullptr|NULL|0)\s*+[>,)]", b"_="),
    (b"const =", rb"\* const( =)\s", b"_="),
    (b"type*", rb"type(\*)\s++=\s", b""),
    (b"= const ", rb"(?:typename|class) \w++ (= const [\w:]++ ?\*)[>,]", b""),
    (
        b"decltype",
        rb"decltype(\((?:[^(){};,]++|%b)++,(?:[^(){};]++|%b)++\))" % (_PARENTHESES, _PARENTHESES),
        b"(_)",
    ),
    # A pointer to a member is parsed as a plain pointer.
    (b"::*", rb"(?<![\w:])((?:\w++(?:<[^<>;(){}]*+>)?::)++)\*", b""),
    (b"->*", rb"(->\*)", b".*"),
    (b".*", rb"(\.\*)\s*+\(", b","),
    # `typename` and `template` only help the compiler's own parser.
    (b"typename", rb"(typename)\s++(?:::|\w++(?:<[^;{}]{0,200}?>)?::)", b""),
    (b"template", rb"(?:::|\.|->)\s*+(template)\b", b""),
    (b"...;", rb"using\s++[\w:<>, ]+?(\.\.\.);", b""),
    (b"consteval", rb"if\s++(!?\s*+consteval)\b", b"(_)"),
    (b"(this ", rb"\((this)\s++\w", b""),
    (b"alignas", rb"(alignas\s*+%b)" % _PARENTHESES, b""),
    (b"typeid", rb"typeid\s*+(%b)" % _PARENTHESES, b"(_)"),
    (b"friend", rb"(friend\s++[\w:<>, \n]++);", b"using _=_"),
    (b"[[", rb"(\[\[[\w:, ]++(?:%b)?\]\])" % _PARENTHESES, b""),
    (b"delete", rb"(delete\s*+\[\s*+\])\s*+\(", b"delete"),
    (b"delete;", rb"(=\s*+delete);", b""),
    (b"default;", rb"->[\w\s:<>&*]++(=\s*+default);", b""),
    (b"*[", rb"new\s++[\w:<>, ]++(\*++)\[", b""),
    (b"enum", rb"enum\s*+(:[\w\s:]++)\{", b""),
    (b"unsigned(", rb"\b(unsigned)\((?!\*)", b"uint32_t"),
    # An assignment before a comma is taken for a fold.
    (b" = ", rb"[(?] ?\(\w++ (=) (?:[^;(),]++|%b)++," % _PARENTHESES, b","),
    # A piece of a format string, such as `PRIu64`.
    (b"PRI", rb'"\s*+(PRI\w++)', b""),
    # Modules, which are not followed.
    (b"", rb"^((?:export\s++)?(?:module|import)\b[^;{}()=\n]*+;|export\b)", b""),
    # CUDA's launch of a kernel.
    (b"<<<", rb"(?<!operator)(<<<[^;]{1,400}?>>>)\s*+\(", b""),
    # Qt's sections and signals.
    (b"", rb"(?:public|protected|private)\s++(slots|Q_SLOTS)\s*+:", b""),
    (b"signals:", rb"(signals:)[ \t]*+\n", b""),
    (b"Q_SIGNALS:", rb"(Q_SIGNALS:)", b""),
    (b"emit ", rb"^[ \t]*+(emit)\s++\w", b""),
)
"""Each row has text that must occur in the file, a pattern, and what replaces its group."""


def _repair(draft: Draft) -> None:
    MacroRepairs(draft, _GRAMMAR).repair()
    # An operator that is called by name.
    draft.disguise(rb"(?:\.|->)\s*+(operator\b\s*+(?:\(\)|[^(;{}]{1,40}+))\(")
    draft.disguise(rb"(operator\(\))<[^;(){}]*+\([^;{}]*+;")
    draft.disguise(rb"[;{}]\s*+(operator[^\w\s(]{1,3}+)\(")
    for clue, pattern, text in _REWRITES:
        if clue in draft.mask:
            draft.rewrite(pattern, text)


DIALECT: Final = Dialect(
    _GRAMMAR,
    LEXICON,
    _repair,
    clauses=(b"else", b"catch"),
    headers=(b"", b"void _()", b"if(_)", b"default:"),
    endings=(b"", b"()", b"(_)"),
    labels=(b"case", b"default"),
    semicolons=True,
)
