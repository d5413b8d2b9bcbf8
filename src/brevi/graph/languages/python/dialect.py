"""How Python is parsed."""

from __future__ import annotations

import tree_sitter_python
from tree_sitter import Language

from brevi.graph.syntax import Dialect, Draft, Lexicon, quoted
from brevi.graph.syntax.draft import Edit

LEXICON = Lexicon(
    comment=rb"#[^\n]*",
    string=quoted(b'"') + b"|" + quoted(b"'"),
    long_string=rb'"""(?:[^"\\]++|\\.|"(?!""))*+"""|' + rb"'''(?:[^'\\]++|\\.|'(?!''))*+'''",
    long_opener=b"\"\"\"|'''",
)
_BRACKETS = rb"[\[(](?:[^][()]|[\[(](?:[^][()]|[\[(][^][()]*+[])])*+[])])*+[])]"


def _repair(draft: Draft) -> None:
    draft.rewrite(rb"^[ \t]*(lazy[ \t]+import)\b", b"import")
    draft.rewrite(rb"^[ \t]*(lazy[ \t]+from)\b", b"from")
    # The grammar takes a star before a display or a parenthesis only within brackets.
    draft.rewrite(rb"(?:[\w)\]],|=|\breturn|\bin) (\*)[\[(]")
    _type_parameter_defaults(draft)
    _indent_continuation_lines(draft)


def _type_parameter_defaults(draft: Draft) -> None:
    """`T = Default` becomes `T : Default`, which `hints.py` tells from a bound."""
    for parameters in draft.find(rb"\b(?:def|class|type)[ \t]+\w+[ \t]*(?=\[)(%b)" % _BRACKETS):
        for default in draft.find(rb"=(?:[^][(),]|%b)++" % _BRACKETS, *parameters.span(1)):
            is_starred = default[0][1:].lstrip().startswith(b"*")
            draft.apply(draft.blank(*default.span()) if is_starred else Edit(default.start(), b":"))


def _indent_continuation_lines(draft: Draft) -> None:
    """Within brackets, the grammar takes a line left of its statement for the end of a block."""
    depth = indent = 0
    dedented: list[tuple[int, int]] = []
    for token in draft.find(rb"[][(){}]|\n[ \t]*+(?=\S)"):
        if token[0] in b"([{":
            depth += 1
        elif token[0] in b")]}":
            depth = max(0, depth - 1)
            # Only now is it known that the bracket was not left open by mistake.
            if not depth:
                for newline, code in dedented:
                    _indent(draft, newline, code, indent)
                dedented.clear()
        elif not depth:
            indent = len(token[0]) - 1
        elif len(token[0]) - 1 < indent:
            dedented.append(token.span())


def _indent(draft: Draft, newline: int, code: int, indent: int) -> None:
    end = newline
    while draft.mask[end - 1] in b" \t\n":
        end -= 1
    if draft.mask[end - 1] == ord("\\"):
        return
    draft.apply(draft.blank(end, code))
    width = code - newline - 1
    if width * 8 >= indent:
        draft.text[newline + 1 : code] = b"\t" * width
    else:
        draft.insert(newline, b"\\")


DIALECT = Dialect(
    Language(tree_sitter_python.language()),
    LEXICON,
    _repair,
    clauses=(b"elif", b"else", b"except", b"finally"),
    headers=(b"if _:", b"def _():", b"class _:", b"case _:", b"match _:", b""),
    endings=(b":", b"():", b"_:"),
    labels=(b"def", b"async", b"class", b"if", b"for", b"while", b"with"),
    braces=False,
)
