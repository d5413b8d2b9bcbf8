"""Translates an Astro component. An expression may hold markup, so the code is read as TSX."""

from __future__ import annotations

import re
from typing import Final

from brevi.graph.languages.formats.components import Component, Tag
from brevi.graph.languages.formats.translation import Translation

_FRONT_MATTER: Final = re.compile(rb"\s*+---(.*?)(?:^---|\Z)", re.DOTALL | re.MULTILINE)


def translate(path: str, source: bytes) -> Translation:
    return _Astro(path, source).translate()


class _Astro(Component):
    has_braces = False

    def scripts(self) -> None:
        self.out.extension = "tsx"
        if found := _FRONT_MATTER.match(self.source):
            self.start = found.end()
            self.out.copy(found.span(1))

    def markup(self) -> None:
        super().markup()
        # Each script runs in the browser, with names of its own.
        for tag in self.script_tags:
            self.out.add(b"(() => {", tag.content or b"", b"\n});\n")

    def holds_markup(self, tag: Tag, depth: int) -> bool:
        return super().holds_markup(tag, depth) and self.value(tag, b"is:raw") is None
