"""Rewrites the uses of macros that the C++ grammar rejects and that C does not have.

A macro is recognised by its position. An argument that is not an expression becomes `0`, so that
the calls in the other arguments are kept. These are typical:

    EXPECT_THROW(parse(text), const Error&);      TEST_CASE("adds") {
    template <class T, ENABLE_IF(is_small<T>)>    if CONSTEXPR20 (small) {
"""

from __future__ import annotations

import re
from itertools import pairwise
from typing import Final

from tree_sitter import Language, Parser

from brevi.graph.syntax import Draft

_TOKEN: Final = re.compile(rb"[{};]|[A-Z][A-Z\d_]{2,}+\b|va_arg\b")
_CONSTRUCTOR: Final = re.compile(
    rb"(?:\s++(?:[A-Z]++_[A-Z\d_]++|constexpr|inline|explicit)\b)*+"
    rb"\s++(?:\w++::(?=\w++(?:<[^;(){}]*>)?::))*+(\w++)(?:(?:<[^;(){}]*>)?::~?(\w++))?\s*+\("
)
_NAME: Final = re.compile(rb"\s++[\w:]++\(")
_NAMED: Final = re.compile(
    rb"[\w>*&][\s*&]++(?<!const )(?!(?:const|int|long|char|short|double)\b)[a-z]\w*+\Z"
)
_DECLARED: Final = re.compile(rb"(?:\)|\b(?:const|override|noexcept|final)|[*&] const \w++)\Z")
_BEFORE_TYPE: Final = re.compile(rb"\b(?:typedef|typename|= const)\Z")
_BRACKET: Final = re.compile(rb"[][(){},]")
_NEXT: Final = re.compile(rb"\s*+(\w++|.?)")
_NAMESPACE: Final = re.compile(rb'\bnamespace\b[^=]*+\Z|\bextern\s*+"++\s*+\Z')
_CLASS: Final = re.compile(
    rb"(?<!enum )\b(?:class|struct|union)\b\s*+(?:\w++::)*+(\w*+)\s*+(?:<.*>\s*+)?(?:final\s*+)?"
    rb"(?::.*)?\Z",
    re.DOTALL,
)
_LEAD: Final = re.compile(rb"\s*+(?:(?:public|private|protected)\s*+:\s*+)*+\Z")
_NO_EXPRESSION: Final = re.compile(
    rb"\A\s*+\Z|[\w>]\s++\w|[^\w\s)\]\"]\s*+\Z|;|\A\s*+[{=<>.,]|[*&>]\s*+[,)]|\(\s*+[,{]"
    rb"|\b(?:void|int|char|bool|long|double|float|unsigned|const)\b(?!\s*+[>(])"
)
_REACH: Final = 20_000
"""The longest argument list that is searched, in bytes."""
_CODE: Final = b"{"
_TOP: Final = b"::"


class MacroRepairs:
    def __init__(self, draft: Draft, grammar: Language) -> None:
        self._draft = draft
        self._mask = draft.mask
        self._parser = Parser(grammar)
        self._blocks = [_TOP]
        """What each open brace holds: `_CODE`, `_TOP` for a namespace, or a class's name."""
        self._statement = 0

    def repair(self) -> None:
        position = 0
        while token := _TOKEN.search(self._mask, position):
            start, position = token.span()
            if token[0] == b"{":
                self._blocks.append(self._block(start))
            elif token[0] == b"}":
                self._blocks[1:] = self._blocks[1:-1]
            elif token[0] != b";":
                if token[0] != self._blocks[-1] and not self._word(start).isalnum():
                    self._macro(start, position)
                continue
            self._statement = position

    def _word(self, position: int) -> bytes:
        """The byte before a position, with an underscore counting as a letter."""
        return bytes(self._mask[max(position - 1, 0) : position]).replace(b"_", b"a")

    def _next(self, position: int) -> tuple[bytes, int]:
        """The next token and where it ends."""
        found = _NEXT.match(self._mask, position)
        return (bytes(found[1]), found.end()) if found else (b"", position)

    def _macro(self, start: int, end: int) -> None:
        after, position = self._next(end)
        lead = bytes(self._mask[max(self._statement, start - 600) : start]).rstrip()
        if after == b"(" and lead.endswith(b"if") and not self._word(start - 3).isalnum():
            self._write(start, end)
        elif after == b"(":
            if commas := self._commas(position - 1):
                self._use(start, commas, lead)
        elif after == b'"' or lead.endswith(b'"'):
            if not lead.endswith(b'extern """'):
                self._write(start, end)
        elif self._blocks[-1] != _CODE and self._is_annotation(end, lead, after):
            self._write(start, end)

    def _is_annotation(self, end: int, lead: bytes, after: bytes) -> bool:
        if after in (b",", b")"):
            return _NAMED.search(lead[-100:]) is not None
        if after in (b"operator", b"~", b"explicit", b"friend"):
            return after != b"operator" or self._next(self._next(end)[1])[0].isalpha()
        if lead.endswith(b">") and b"template" not in lead and _NAME.match(self._mask, end):
            return True
        constructor = _CONSTRUCTOR.match(self._mask, end)
        return constructor is not None and constructor[1] in (self._blocks[-1], constructor[2])

    def _block(self, brace: int) -> bytes:
        header = bytes(self._mask[max(self._statement, brace - 1000) : brace])
        if _NAMESPACE.search(header):
            return _TOP
        found = _CLASS.search(header)
        return found[1] if found else _CODE

    def _commas(self, opener: int) -> list[int]:
        """The offsets of a pair of parentheses and of the commas directly inside them."""
        places, depth = [opener], 0
        for found in _BRACKET.finditer(self._mask, opener, opener + _REACH):
            mark = self._mask[found.start()]
            depth += (mark in b"([{") - (mark in b")]}")
            if not depth:
                return [*places, found.start()]
            if depth == 1 and mark == ord(","):
                places.append(found.start())
        return []

    def _use(self, start: int, commas: list[int], lead: bytes) -> None:
        end = commas[-1] + 1
        after, position = self._next(end)
        before = lead[-1:]
        if _BEFORE_TYPE.search(lead[-30:]) and after not in (b"{", b";", b"="):
            self._write(commas[0], end)
        elif self._blocks[-1] == _CODE or (after in (b"-", b".") and _LEAD.match(lead)):
            self._arguments(commas)
        elif lead.endswith((b"class", b"struct")):
            self._write(start, end)
        elif before in (b"<", b",") and after in (b">", b",") and b"template" in lead:
            self._write(start, end, b"int")
        elif before in (b"=", b"(", b","):
            self._arguments(commas)
        elif not _LEAD.match(lead):
            is_heading = before == b">" and lead.lstrip().startswith(b"template")
            if is_heading and after[:1].isalpha():
                self._write(start, end)
            elif _DECLARED.search(lead[-100:]) and after in (b"{", b";", b"="):
                self._write(
                    start, position if self._next(position)[0] == b"{" and after == b";" else end
                )
        elif after == b"{":
            # The lowering reads these arguments from the source.
            self._write(commas[0] + 1, commas[-1])
        elif after == b";":
            self._write(start, position)

    def _arguments(self, commas: list[int]) -> None:
        spans = [(opener + 1, closer) for opener, closer in pairwise(commas)]
        pieces = [bytes(self._mask[start:end]) for start, end in spans]
        if not any(map(_NO_EXPRESSION.search, pieces)) or self._parses(commas[0] + 1, commas[-1]):
            return
        for index, (start, end) in enumerate(spans):
            if not pieces[index].strip():
                self._write(start - bool(index), end + (not index))
            elif not self._parses(start, end):
                self._write(end - len(pieces[index].lstrip()), end, b"0")

    def _parses(self, start: int, end: int) -> bool:
        trial = b"int _=f(%b\n);" % bytes(self._draft.text[start:end])
        return len(trial) > 2000 or not self._parser.parse(trial).root_node.has_error

    def _write(self, start: int, end: int, text: bytes = b"") -> None:
        draft = self._draft
        draft.apply(draft.replacement(start, end, text) or draft.blank(start, end))
