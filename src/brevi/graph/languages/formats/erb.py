"""Translates an ERB template: the Ruby in each tag becomes a line of one script."""

from __future__ import annotations

import re
from typing import Final

from brevi.graph.languages.formats.translation import Translation

# `<%#` starts a comment, and `<%%` is the text `<%`.
_TAG: Final = re.compile(rb"<%%|<%(?:(#)|={1,2}|-)?(.*?)(?:[-=]?%>|\Z)", re.DOTALL)


def translate(path: str, source: bytes) -> Translation:
    out = Translation(source)
    for tag in _TAG.finditer(source):
        if tag[1]:
            out.prose.append(tag.span())
        elif tag[2]:
            out.add(tag.span(2), b"\n")
    return out
