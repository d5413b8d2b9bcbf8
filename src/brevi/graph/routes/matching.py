"""Finds the patterns that match a URL. `paths.py` describes a pattern."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Final, Generic, TypeVar

from brevi.graph.routes.paths import DEFAULT, NAMED_HOLE, PARAMETER
from brevi.graph.routes.terms import HOLE

T = TypeVar("T")

_MOST_SEGMENTS: Final = 64
_LAST_DEFAULT: Final = re.compile(rf"/[\w-]*{re.escape(DEFAULT)}(/\{{\w*\?\}})*/?$")
_HOST: Final = re.compile(r"(?:\w+:)?//([^/]*)")
_LOCAL: Final = re.compile(rf"(localhost|127\.0\.0\.1|test\w*|[^.]*{HOLE}.*)(:.*)?")

_EXACT, _FILLED, _POSSIBLE, _SWALLOWED = range(0, 400, 100)
"""How well a segment matches, best first."""


def url_path(url: str) -> str | None:
    """Return a URL's path with each hole as one `HOLE`, or None if it is on another host."""
    url = NAMED_HOLE.sub(HOLE, url)
    if host := _HOST.match(url):
        if not _LOCAL.fullmatch(host[1]):
            return None
        url = url[host.end() :] or HOLE * host[1].endswith(HOLE)
    return re.sub(r"\{[^{}/]*\}", HOLE, re.split(r"[?#]", url)[0])


class PathTree(Generic[T]):
    """Holds values under patterns, with one level for each segment. Add them all first."""

    def __init__(self) -> None:
        self._values: list[T] = []
        self._literals: dict[str, PathTree[T]] = {}
        self._parameters: dict[str, PathTree[T]] = {}

    def add(self, path: str, value: T) -> None:
        if DEFAULT in path and (last := _LAST_DEFAULT.search(path)):
            self.add(path[: last.start()], value)
        tree = self
        for segment in _segments(PARAMETER.sub(r"{\2}", path.replace(DEFAULT, ""))):
            tree = tree._level(segment).setdefault(segment, PathTree())
        tree._values.append(value)

    def matches(self, url: str) -> list[tuple[tuple[int, ...], T]]:
        """Return each value whose pattern matches a `url_path`, with a rank: lower is better.

        A hole matches any segment. One at the start is an unknown base, and matches any prefix.
        That base may be another host, so some segment after it must then match word for word.
        """
        segments = _segments(url)
        has_base = url.startswith(f"{HOLE}/")
        found = (self._below_any_base if has_base else self)._match(segments[has_base:], ())
        return [each for each in found if not has_base or _EXACT in each[0]]

    @cached_property
    def _below_any_word(self) -> PathTree[T]:
        return self._merged(self._literals.values())

    @cached_property
    def _below_any_base(self) -> PathTree[T]:
        trees = [self]
        for tree in trees:
            trees += tree._literals.values()
        return self._merged(trees)

    @classmethod
    def _merged(cls, trees: Iterable[PathTree[T]]) -> PathTree[T]:
        """Make one tree of several, so that a hole need not try each of them."""
        merged, below = cls(), defaultdict(list)
        for tree in trees:
            merged._values += tree._values
            for segment, child in (tree._literals | tree._parameters).items():
                below[segment].append(child)
        for segment, children in below.items():
            merged._level(segment)[segment] = cls._merged(children) if children[1:] else children[0]
        return merged

    def _level(self, segment: str) -> dict[str, PathTree[T]]:
        return self._parameters if "{" in segment else self._literals

    def _match(
        self, segments: list[str], rank: tuple[int, ...]
    ) -> Iterator[tuple[tuple[int, ...], T]]:
        first, rest = "".join(segments[:1]), segments[1:]
        if not segments:
            yield from ((rank, value) for value in self._values)
        elif first == HOLE:
            yield from self._below_any_word._match(rest, (*rank, _POSSIBLE))
        elif HOLE in first:
            # A hole after the last word is usually a query string.
            is_suffix = not rest and first.index(HOLE) > 0
            for literal, tree in self._literals.items():
                if _fits(first.split(HOLE), literal):
                    yield from tree._match(rest, (*rank, _EXACT if is_suffix else _POSSIBLE))
        elif first in self._literals:
            yield from self._literals[first]._match(rest, (*rank, _EXACT))
        for segment, tree in self._parameters.items():
            if "{...}" in segment:
                # A later `{...}` takes one segment, which keeps the search small.
                counts = range(len(segments) + 1)
                for count in counts[:2][-1:] if _SWALLOWED in rank else counts:
                    swallowed = (_SWALLOWED,) * (count or not segments)
                    yield from tree._match(segments[count:], rank + swallowed)
                continue
            if segment == "{?}" and not segments:
                yield from tree._match(segments, (*rank, _FILLED))
            if segments and (HOLE in first or _fits(re.split(r"\{\??\}", segment), first)):
                # Of `{id}` and `{id}.json`, the one that spells more of the segment is better.
                spelled = 0 if HOLE in first else min(len(segment.strip("{?}")), 99)
                yield from tree._match(rest, (*rank, _FILLED - spelled))


def best(found: list[tuple[tuple[int, ...], T]]) -> list[T]:
    """Keep the matches that have the best rank."""
    least = min((rank for rank, _ in found), default=())
    return list(dict.fromkeys(value for rank, value in found if rank == least))


def _segments(path: str) -> list[str]:
    """Case is ignored, as ASP.NET and Express do."""
    return [segment for segment in path.lower().split("/") if segment][:_MOST_SEGMENTS]


def _fits(pieces: list[str], segment: str) -> bool:
    """Whether a segment has these pieces, with anything between them. It never backtracks."""
    if len(pieces) == 1:
        return segment == pieces[0]
    first, *middle, last = pieces
    if not (segment.startswith(first) and segment[len(first) :].endswith(last)):
        return False
    rest = segment[len(first) : len(segment) - len(last)]
    for piece in filter(None, middle):
        _, found, rest = rest.partition(piece)
        if not found:
            return False
    return True
