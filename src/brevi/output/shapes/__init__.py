"""Summarises output by its *shape*: a diff, JSON, search results and so on.

Each shape is a module with two functions:

- `fits(lines, request)` tells from a sample whether the text has this shape.
- `marks(lines, request)` yields the lines worth showing, in linear time and bounded memory.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, Protocol

from brevi.output.lines import Lines
from brevi.output.marks import Mark, Request
from brevi.output.shapes import (
    git_diff,
    git_log,
    git_status,
    json_document,
    json_lines,
    listing,
    log,
    search,
)


class Shape(Protocol):
    def fits(self, lines: Lines, request: Request, /) -> bool: ...
    def marks(self, lines: Lines, request: Request, /) -> Iterator[Mark]: ...


SHAPES: Final[dict[str, Shape]] = {
    "json-lines": json_lines,
    "json": json_document,
    "git-status": git_status,
    "git-log": git_log,
    "diff": git_diff,
    "search": search,
    "listing": listing,
    "log": log,
}
"""The first shape that fits is used. Every text fits the last one."""
