"""Translates the links in a Twig template: `path('show')` becomes Symfony's `generateUrl`."""

from __future__ import annotations

import re
from typing import Final

from brevi.graph.languages.formats.translation import Translation

_LINK: Final = re.compile(
    rb"""(\{#.*?(?:#\}|\Z))|(?<![\w.|])(?:path|url)\(\s*(['"][\w.-]+['"])\s*[,)]""", re.DOTALL
)


def translate(path: str, source: bytes) -> Translation:
    out = Translation(source)
    out.add(b"<?php\n")
    for found in _LINK.finditer(source):
        if found[1]:
            out.prose.append(found.span())
        else:
            out.add(b"(new Twig())->")
            out.copy((found.start(), found.start() + 1), spelling=b"generateUrl")
            out.add(b"(", found.span(2), b");\n")
    return out
