"""Finds the offsets of the values in a JSON text, which the standard decoder does not report."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Final

from brevi.output.marks import Span
from brevi.output.regexes import lazy
from brevi.output.shapes.records import MESSAGE, NAMING

DEEPEST: Final = 64
WHOLE: Final = 600
"""A record of up to this many characters is shown whole."""

_SPACE: Final = lazy(r"\s*")
_COMMA: Final = lazy(r"\s*,?\s*")
_COLON: Final = lazy(r"\s*:\s*")


class MalformedError(Exception):
    def __init__(self, at: int) -> None:
        self.at = at


class TooDeepError(Exception):
    pass


def after_space(text: str, at: int) -> int:
    return found.end() if (found := _SPACE.match(text, at)) else at


@cache
def _decoder() -> Callable[[str, int], tuple[object, int]]:
    from json import JSONDecoder  # Most outputs are not JSON, and need not pay for the import.

    return JSONDecoder(strict=False).raw_decode


def scalar(text: str, at: int) -> tuple[object, int]:
    try:
        return _decoder()(text, at)
    except ValueError:
        raise MalformedError(at) from None


def small(text: str, at: int, most: int) -> tuple[object, int] | None:
    """Return a value and its end, or nothing for a container of over `most` characters."""
    if not text.startswith(("{", "["), at):
        return scalar(text, at)
    for size in sorted({min(most, 2000), most}):
        with suppress(ValueError, RecursionError):
            value, end = _decoder()(text[at : at + size], 0)
            return value, at + end
    return None


def members(text: str, at: int, depth: int, visit: Callable[[str, int, int], int]) -> int:
    """Visit a container's members, and return its end.

    `visit` is given a key, where the member starts and where its value does. It returns the end.
    """
    if depth > DEEPEST:
        raise TooDeepError
    is_object = text[at] == "{"
    at = after_space(text, at + 1)
    while not text.startswith("}" if is_object else "]", at):
        key: object = ""
        start = at
        if is_object:
            key, at = scalar(text, at) if text.startswith('"', at) else (None, at)
            if key is None or not (colon := _COLON.match(text, at)):
                raise MalformedError(start)
            at = colon.end()
        at = visit(str(key), start, at)
        at = comma.end() if (comma := _COMMA.match(text, at)) else at
    return at + 1


def essentials(source: str, wanted: str) -> list[Span]:
    """Return the spans of a long record's identifier, its message and the field `wanted`."""
    found: list[tuple[int, int, Span]] = []

    def walk(path: str, depth: int, start: int, at: int) -> int:
        def visit(key: str, start: int, at: int) -> int:
            return walk(f"{path}.{key}" if path and key else path or key, depth + 1, start, at)

        if source.startswith(("{", "["), at):
            return members(source, at, depth, visit)
        end = scalar(source, at)[1]
        is_identifying = NAMING.search(path[-80:]) or MESSAGE.search(path[-80:])
        order = 0 if wanted and path == wanted else 2 * depth - bool(is_identifying)
        found.append((order, start, (start, min(end, start + (300 if order else 1500)))))
        return end

    with suppress(MalformedError, TooDeepError):
        walk("", 0, 0, after_space(source, 0))
    spans, free = [], WHOLE
    found.sort()
    its_own = sum(order == 0 for order, _, _ in found)
    for order, _, (start, end) in found[: min(its_own, 3)] + found[its_own:]:
        if free <= 0:
            break
        spans.append((start, end))
        free -= min(end - start, 100 if order == 0 else 200) + 20
    return spans or [(0, min(len(source), WHOLE))]
