"""Patterns, over masked code, for the positions in which a macro may stand."""

from __future__ import annotations

import re
from typing import Final


def _nested(depth: int) -> bytes:
    return rb"\((?:[^()]++%b)*+\)" % (b"|" + _nested(depth - 1) if depth else b"")


GROUP: Final = _nested(8)
"""Matches a pair of parentheses and their contents."""

_MACRO: Final = rb"(?:[A-Z][A-Z\d_]{2,}+|_[A-Z_]\w*+|[A-Z]{2,}+_\w++)(?!\w)"
IS_MACRO: Final = re.compile(_MACRO)
EXTENSION: Final = re.compile(
    rb"_(?<!\w_)(?:(?:_attribute(?:__)?|_declspec|_?[Pp]ragma|Alignas|Static_assert)\s*+%b"
    rb"|_asm(?:__)?[\s\w]{0,40}+%b"
    rb"|(?:_extension__|_restrict(?:__)?|_cdecl|_stdcall|_fastcall|_ptr32|Nullable|Nonnull)\b)"
    % (GROUP, GROUP)
)
BRACE: Final = re.compile(rb"[{}]")
SCOPE: Final = re.compile(
    rb'(?:\b(?:class|struct|union|namespace)\b(?:[^()=]|\b%b\s*+%b)*+|\bextern\s*+"++\s*+)\Z'
    % (_MACRO, GROUP)
)
LIST: Final = re.compile(rb"(?:=\s*+|\benum\b[^()]*+)\Z")
WORD: Final = re.compile(rb"[A-Za-z_]\w*+(?:::~?\w++)*+")
RUN: Final = re.compile(
    rb"(?<![\w:.])[A-Za-z_][\w:]*+(?<!:)(?:[\s*&]++[A-Za-z_]\w*+(?:::~?\w++)*+)"
    rb"(?:(?:[\s*&]++[A-Za-z_]\w*+(?:::~?\w++)*+)++|(?=<|\s*+\*[\s*]*+[,)]))"
)
ITEM: Final = re.compile(
    rb"\s*+(?:(?:public|private|protected)\s*+:\s*+)?([A-Za-z_]\w*+)(\s*+%b)?(\s*+)" % GROUP
)
ITEM_END: Final = re.compile(rb"[;{}]")
DECLARATOR: Final = re.compile(rb"[\s*]*+(\w++)\s*+[(;=,\[]")
TYPE: Final = re.compile(rb"\s*+\([A-Za-z_][\w\s*]*+\)\Z")
TRAILER: Final = re.compile(
    rb"[)\]](?:\s*+(?:const|noexcept|override|final)\b)*+((?:\s*+%b(?:\s*+%b)?)++)"
    rb"(?=\s*+(?:[;{=,:)]|->|const\b|override\b|noexcept\b))" % (_MACRO, GROUP)
)
FIELD_TRAILER: Final = re.compile(rb"\b([a-z]\w*+)\s++(%b\s*+%b)(?=\s*+[;=])" % (_MACRO, GROUP))
STATEMENT: Final = re.compile(
    rb"[;{}:)](?:\s*+else\b)?\s*+(?=([A-Za-z_]\w*+)"
    rb"(?:\s*+(%b)\s*+[\w{}]|[ \t]*+\n\s*+[\w{}]|\s*+[{}]))" % GROUP
)
OLD_HEADING: Final = re.compile(rb"\w\s*+\(\s*+\w++(?:\s*+,\s*+\w++)*+\s*+\)(?=\s*+[A-Za-z_])")
UNTYPED: Final = re.compile(
    rb"(?:\A|[;}]|\n[ \t]*+\n|^END_TEST)\s*+(?P<all>(?:(?:static|extern|inline)\s++)*+"
    rb"(?P<name>[A-Za-z_]\w*+)\s*+(?P<list>%b))\s*+\Z" % GROUP,
    re.MULTILINE,
)
QUALIFIER: Final = re.compile(
    rb"\((?:\s*+(%b)\s++(?=(?:const\s++)?(?:char|int|void|unsigned|long|struct)\b)"
    rb"|(%b)(?=\s*+\*\s*+\w++\)\s*+\())" % (_MACRO, _MACRO)
)
BEFORE_CLASS_NAME: Final = re.compile(
    rb"(?:class|struct)\s++(?:%b\s++)++(%b\s*+%b)\s*+\w++\s*+(?:final\s*+)?[:{]"
    % (_MACRO, _MACRO, GROUP)
)
BEFORE_GLOBAL_NAME: Final = re.compile(rb"\n[ \t]*+([A-Z][A-Z\d]*+_[A-Z\d_]++)\s++::\w")
BRACKETED_NAME: Final = re.compile(rb"[\w*]\s*+(\(\s*+(\w++)\s*+\))\s*+\(")
WRAPPED_PARAMETERS: Final = re.compile(
    rb"(?:[\w*][\s*]++\w++|\*\w++|\(\*\s*+\w++\))\s++(%b\s*+\()%b(\))" % (_MACRO, GROUP)
)
ATTRIBUTE: Final = re.compile(
    rb'(?:\w[ \t]++|[*)]\s*+)(\w++\([\d"][\w\s,"]*+\)|%b%b(?=\s++[a-z]\w*+\s*+\())'
    % (_MACRO, GROUP)
)
WRAPPED: Final = re.compile(rb"\s*+\(\s*+(?:\w++[\s*]++)++\w++\s*+%b\s*+\)\Z" % GROUP)
LOOSE_ITEM: Final = re.compile(rb"\s*+(%b(?:\s*+%b)?+)(?=[ \t]*+\n\s*+[\w{.\[])" % (_MACRO, GROUP))
LONE_MACRO: Final = re.compile(rb"(%b)(?:[ \t]*+\n\s*+(?=[\w{}])|\s*+(?=[{}]))" % _MACRO)
SEPARATOR: Final = re.compile(rb"[{,]\s*+(?=[A-Z_])")
LOOP: Final = re.compile(rb"(?i)for_?each")
EACH: Final = re.compile(
    rb"\(\s*+[\w:]++(?:<[^(),;]*>)?(?:[\s*&]++[\w:]++(?:<[^(),;]*>)?)++\s*+,"
    rb"(?=(?:[^(),]++|%b)++\)\Z)" % GROUP
)
