"""How C is parsed, after `preprocessor.py` has prepared it."""

from __future__ import annotations

import re

import tree_sitter_c
from tree_sitter import Language

from brevi.graph.languages.c.lexicon import LEXICON
from brevi.graph.languages.c.macro_patterns import GROUP
from brevi.graph.languages.c.unknown_macros import bodies
from brevi.graph.syntax import Dialect, Draft

_TYPE = (
    rb"(?:(?:const|volatile|unsigned|signed|struct|union|enum|long|short)\s++)++\w++[\s*]*+"
    rb"|\w++(?:\s++const)?\s*+\*[\s*]*+"
)
_OPERATOR = rb"[-+*/%<>=!&|^~]{1,3}+\s*+"
_CALLEE = re.compile(rb"(?:\A\s|[^\w\s]|\b(?:return|else|case))\s*+(?!sizeof\b|return\b)\w++\s*+\Z")


def _repair(draft: Draft) -> None:
    draft.rewrite(rb"(\\)$")
    draft.disguise(rb"\b(offsetof)\b")
    draft.rewrite(rb"\b(?:if|while)\s++(\w++)\(")
    code = bytes(draft.mask)
    for start, end, is_list in bodies(code):
        if is_list and b"enum" in code[max(start - 80, 0) : start].split()[-2:]:
            for found in draft.find(rb"[{,]\s*+\w++(%b)" % GROUP, start, end):
                draft.apply(draft.blank(*found.span(1)))
        # Only a macro can take a type, an operator or an empty argument.
        for found in draft.find(rb"[(,]\s*+(%b|%b)(?=[,)])" % (_TYPE, _OPERATOR), start, end):
            if _is_argument(code, start, found.start(1)) and (
                edit := draft.replacement(*found.span(1), b"0")
            ):
                draft.apply(edit)
        for found in draft.find(rb"(,)(?=\s*+[,)])", start, end):
            draft.apply(draft.blank(*found.span(1)))
        for found in draft.find(rb"\(\s*+(,)", start, end):
            draft.apply(draft.blank(*found.span(1)))
        for found in draft.find(rb"[(,]\s*+((?:[A-Z][A-Z\d_]++\s++)++)\w++\s*+[,)]", start, end):
            draft.apply(draft.blank(*found.span(1)))
    # A macro next to a string literal expands to a string.
    draft.rewrite(rb'"\s*+(?:\w++\s++)*?\w++(%b)' % GROUP)
    draft.rewrite(rb'\b[A-Z_][A-Z\d_]*+(%b)\s*+"' % GROUP)
    draft.rewrite(rb"\bcase\b[^:;]+?(\.\.\.[^:;]++):")
    draft.rewrite(rb"\bgoto\s*+(\*[^;]++);", b"_")
    draft.rewrite(rb"[=,{(]\s*+(&&)\w")
    draft.rewrite(rb"\b(?:typeof|__typeof__|__typeof|_Atomic)(\s*+%b)" % GROUP)
    draft.disguise(rb"\b(_Atomic)\s{3}")
    draft.rewrite(rb"^[ \t]*+(\w++:)\s*+\}")


def _is_argument(code: bytes, body: int, position: int) -> bool:
    """Whether the parentheses around a position belong to a call, and not to a declarator."""
    depth = 0
    for at in range(position - 1, max(body, position - 2000), -1):
        depth += (code[at] == ord(")")) - (code[at] == ord("("))
        if depth < 0:
            return bool(_CALLEE.search(code[max(at - 100, body) : at]))
    return False


DIALECT = Dialect(
    Language(tree_sitter_c.language()),
    LEXICON,
    _repair,
    clauses=(b"else", b"while"),
    headers=(b"", b"_ _()", b"_ _="),
    endings=(b"", b"()", b"_"),
    semicolons=True,
)
