"""How C# is parsed."""

from __future__ import annotations

import re
from typing import Final

import tree_sitter_c_sharp
from tree_sitter import Language

from brevi.graph.syntax import Dialect, Draft, Lexicon, quoted

LEXICON: Final = Lexicon(
    comment=rb"//[^\n]*|/\*.*?\*/|#[ \t]*(?:region|endregion|pragma|error|warning)\b[^\n]*",
    string=quoted(b'"') + b"|" + quoted(b"'"),
    long_string=rb'"""++(?:[^"]++|"(?!""))*+"""++|@\$?"(?:[^"]++|"")*+"',
    long_opener=rb'"""|/\*',
    first=rb"[\"'/#@\\]",
)
_BRANCH: Final = re.compile(rb"^[ \t]*#[ \t]*(if|elif|else|endif)\b.*", re.MULTILINE)
_HAS_ALTERNATIVE: Final = re.compile(rb"#[ \t]*el")


def with_all_branches(source: bytes) -> bytes:
    """Blank each `#else` that stands between whole statements or members.

    The grammar reads only the first branch of an `#if`, which is right for any other.
    """
    if not _HAS_ALTERNATIVE.search(source):
        return source
    mask, text = bytes(LEXICON.mask(source)), bytearray(source)
    groups: list[list[tuple[int, int]]] = []
    for directive in _BRANCH.finditer(mask):
        if directive[1] == b"if":
            groups.append([])
        if not groups:
            continue
        groups[-1].append(directive.span())
        if directive[1] == b"endif":
            lines = groups.pop()
            before = mask[max(lines[0][0] - 2000, 0) : lines[0][0]]
            branches = [mask[lines[i][1] : lines[i + 1][0]] for i in range(len(lines) - 1)]
            if _ends_a_statement(before) and all(map(_stands_alone, branches)):
                for start, end in lines[1:-1]:
                    text[start:end] = b" " * (end - start)
    return bytes(text)


def _ends_a_statement(code: bytes) -> bool:
    return _BRANCH.sub(b"", code).rstrip()[-1:] in (b"", b";", b"{", b"}")


def _stands_alone(branch: bytes) -> bool:
    is_balanced = branch.count(b"{") == branch.count(b"}")
    continues = branch.lstrip().startswith((b"{", b"=>", b"else", b"catch", b"namespace"))
    return is_balanced and not continues and _ends_a_statement(branch)


def _repair(draft: Draft) -> None:
    # A contextual keyword as the name of a variable.
    draft.disguise(rb"\b(async|required|scoped|partial|file|record|extension)\s*+(?:[,;).]|=[^>])")


DIALECT: Final = Dialect(
    Language(tree_sitter_c_sharp.language()),
    LEXICON,
    _repair,
    clauses=(b"else", b"catch", b"finally"),
    headers=(b"", b"class _", b"switch(_)", b"default:"),
    endings=(b"", b"()", b"(_)"),
    labels=(b"case", b"default"),
    semicolons=True,
)
