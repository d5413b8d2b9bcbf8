"""Translates a Svelte component. `$cart`, the value of the store `cart`, becomes `cart.$`."""

from __future__ import annotations

import re
from typing import Final

from brevi.graph.languages.formats.components import Component, Tag, variables
from brevi.graph.languages.formats.translation import Copy, Span, Translation

_STORE: Final = re.compile(
    rb"\$(?!(?:state|derived|effect|props|bindable|inspect|host)\b)[A-Za-z_]"
)
_END: Final = re.compile(rb"/\w+\s*\}")
_KEYWORD: Final = re.compile(rb"\s*+([#:@/]\w+)(?:(?<=:else)\s+if\b)?")
_EACH: Final = re.compile(rb"(.*)\sas\s(.*?)(?:(?<=[\s\w\]}])\((.*)\)\s*)?", re.DOTALL)
_AWAIT: Final = re.compile(rb"(.*)\s(?:then|catch)(?!\S)(.*)", re.DOTALL)
_DIRECTIVE: Final = re.compile(
    rb"(use|transition|in|out|animate|bind|class|style|let):([\w$.]+)(?:\|.*)?"
)
_SHORTHANDS: Final = (b"bind", b"class", b"style")
_BLOCK: Final = b"#"
"""The name under which a block is among the open elements."""


def translate(path: str, source: bytes) -> Translation:
    return _Svelte(path, source).translate()


class _Svelte(Component):
    def read_interpolation(self, start: int) -> tuple[Span | None, int]:
        # The slash of `{/if}` starts no regular expression.
        if found := _END.match(self.source, start):
            return (start, found.end() - 1), found.end()
        return super().read_interpolation(start)

    def code(self, span: Span) -> None:
        (position, end), text = span, self.out.text(span)
        for node in variables(text) if _STORE.search(text) else ():
            if _STORE.match(node.text or b""):
                start = span[0] + node.start_byte
                self.out.add((position, start), (start + 1, span[0] + node.end_byte), b".$")
                position = span[0] + node.end_byte
        self.out.copy((position, end))

    def expression(self, span: Span) -> None:
        attachment = _KEYWORD.match(self.source, *span)
        super().expression((attachment.end(), span[1]) if attachment else span)

    def interpolation(self, span: Span) -> None:
        found = _KEYWORD.match(self.source, *span)
        keyword, rest = (found[1], (found.end(), span[1])) if found else (b"", span)
        if keyword.startswith((b":", b"/")):
            self.close(_BLOCK)
        if keyword.startswith((b"#", b":")):
            self.open(_BLOCK, self._block(keyword, rest))
        elif keyword == b"@const":
            self.out.add(b"const ")
            self.code(rest)
            self.out.add(b"\n;\n")
        else:
            self.expression(rest)

    def _block(self, keyword: bytes, rest: Span) -> bytes:
        """Open a block, or its next branch. Return the glue that ends it."""
        if keyword == b"#each" and (each := _EACH.fullmatch(self.source, *rest)):
            ending = self.loop(each.span(2), each.span(1))
            if each[3]:
                self.expression(each.span(3))
            return ending
        if keyword == b"#await" and (awaited := _AWAIT.fullmatch(self.source, *rest)):
            self.expression(awaited.span(1))
            return self.scope(awaited.span(2))
        if keyword in (b":then", b":catch"):
            return self.scope(rest)
        if keyword == b"#snippet":
            self.out.add(b"function ", rest, b" {\n")
        else:
            self.expression(rest)
            self.out.add(b"{\n")
        return b"}\n"

    def attributes(self, tag: Tag) -> bytes:
        declared: list[Span] = []
        others = []
        for attribute in tag.attributes:
            found = _DIRECTIVE.fullmatch(self.source, *attribute.name)
            has_value = attribute.value[0] < attribute.value[1]
            if found and found[1] == b"let":
                declared += attribute.expressions or [found.span(2)]
                continue
            if found and found[1] not in _SHORTHANDS:
                self.expression(found.span(2))
            elif found and not has_value:
                self.mention(found.span(2), Copy.IMPLICIT)
            others.append(attribute)
        super().attributes(tag._replace(attributes=others))
        return b"".join(map(self.scope, declared))
