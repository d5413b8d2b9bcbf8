"""Gives every framework's paths one notation, and finds the paths that match a URL.

In a *pattern*, `{id}` stands for one segment or a part of one, `{id?}` for an optional segment, and
`{rest...}` for any number of segments. Users see each of them as `{name}`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Final, Generic, TypeVar

from brevi.graph.routes.terms import HOLE

T = TypeVar("T")

METHODS: Final = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE", "CONNECT")
ANY_METHOD: Final = "*"

_GROUP: Final = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
_STARS: Final = r"(?P<rest>\*+)(?P<tail>\w*)"
_BRACE: Final = r"\{(?P<mark>\**)(?P<name>\w*)(?P<rule>(?:[^{}]|\{[^{}]*\})*)\}|" + _STARS
_SUBTREE: Final = "{*...}"
"""Matches the rest of a URL, and is not shown."""
SYNTAXES: Final = {
    # /:id  /:id?  /:id(\d+)  /:id{[0-9]+}  /*rest
    "colon": rf":(?P<name>\w+)(?P<rule>{_GROUP}|\{{(?:[^{{}}]|\{{.*?\}})*\}}|<.*?>)?"
    rf"(?P<mark>[?*+]?)|{_STARS}",
    # /{id}  /{id?}  /{id:[0-9]+}  /{*rest}  /{rest...}  /*
    "brace": _BRACE,
    # The same, where a path that ends with a slash also matches all below it, as in Go
    "subtree": _BRACE,
    # /<id>  /<int:id>  /<path:rest>
    "angle": r"<(?:(?P<rule>[^<>]*):)?(?P<name>\w+)>",
    # /[id]  /[...rest]  /[[id]]
    "bracket": r"(?P<rule>\[\[?)(?P<mark>\.*)(?P<name>[\w-]+)(?:=\w+)?\]\]?",
    # A path ends with its route's name, as in /trpc/tea.list
    "dotted": r"\[(?P<name>\w+)\]",
    # ^items/(?P<id>\d+)/$
    "regex": rf"(?=\((?:\?P?<(?P<name>\w+)>)?)(?P<rule>{_GROUP})(?P<mark>\??)"
    r"|(?:\[[^]]*\]|\\[dwS])(?:[*+]|\{[\d,]+\})|(?P<rest>\.[*+])",
}
_MANY: Final = re.compile(r"^:?path$|\.\.\.|(?<!\\)\.[*+]")
_PARAMETER: Final = re.compile(r"\{([^{}]*?)(\?|\.\.\.)?\}")
_BASE_PATH: Final = re.compile(
    r"(?i)^/\{((base|context|root|sub)_?(path|url)|(router|url)_?prefix)\.\.\.\}(?=/.)"
)
"""A setting that moves a whole application below a path. Few set it, so it is not shown."""
_HOLE: Final = re.compile(f"{HOLE}([^{HOLE}]*){HOLE}")
_HOST: Final = re.compile(r"(?:\w+:)?//([^/]*)")
_LOCAL: Final = re.compile(rf"(localhost|127\.0\.0\.1|test\w*|[^.]*{HOLE}.*)(:.*)?")

_EXACT, _FILLED, _POSSIBLE, _SWALLOWED = range(0, 400, 100)
"""How well a segment matches, best first."""


def pattern(path: str, syntax: str) -> str:
    """Translate a path from a framework's notation. An unknown part may be anything."""
    pieces = _HOLE.split(_simplified(path) if syntax == "regex" else path)
    for index, piece in enumerate(pieces):
        if index % 2:
            pieces[index] = "{" + re.split(r"\W", piece)[-1] + "...}"
            continue
        pieces[index] = re.sub(SYNTAXES[syntax], _parameter, piece)
        if syntax == "regex":
            pieces[index] = re.sub(r"^\^|(/\?)?(\$|\\Z)$|(?<=/)\?|\\(?=\W)", "", pieces[index])
    return "".join(pieces) + (_SUBTREE if syntax == "subtree" and path.endswith("/") else "")


def _simplified(regex: str) -> str:
    """Take an optional tail's slash out of its group, and repeat an escaped mark the least."""
    regex = re.sub(r"\(\?:/(\([^()]*\))\)\?", r"/\1?", regex)
    return re.sub(r"(\\[.-])\{(\d),?\d?\}", lambda found: found[1] * int(found[2]), regex)


def _parameter(found: re.Match[str]) -> str:
    groups = found.groupdict("")
    name, rule, mark = (groups.get(key, "") for key in ("name", "rule", "mark"))
    if rule == "$":  # Go's mark for the end of a path
        return ""
    if groups.get("rest") or mark not in ("", "?") or _MANY.search(rule):
        return f"{{{name or groups.get('tail') or 'rest'}...}}"
    is_optional = mark == "?" or rule == "[[" or rule.endswith("?")
    return f"{{{name}{'?' * is_optional}}}"


def shown(path: str) -> str:
    return _PARAMETER.sub(r"{\1}", _BASE_PATH.sub("", path.removesuffix(_SUBTREE)))


def join(prefix: str, path: str) -> str:
    return f"{prefix.rstrip('/')}/{path.lstrip('/')}" if prefix and path else prefix or path


def method_of(text: str) -> str:
    """Read `post`, or a library's constant such as `http.MethodPost`. Any other is any method."""
    found = re.search(rf"(?:^|\W|METHOD_?)({'|'.join(METHODS)}){HOLE}?$", text.upper())
    return found[1] if found else text if text.isupper() and text.isalpha() else ANY_METHOD


def url_path(url: str) -> str | None:
    """Return a URL's path with each hole as one `HOLE`, or None if it is on another host."""
    url = _HOLE.sub(HOLE, url)
    if host := _HOST.match(url):
        if not _LOCAL.fullmatch(host[1]):
            return None
        url = url[host.end() :] or HOLE * host[1].endswith(HOLE)
    return re.sub(r"\{[^{}/]*\}", HOLE, re.split(r"[?#]", url)[0])


class PathTree(Generic[T]):
    """Holds values under patterns, with one level for each segment."""

    def __init__(self) -> None:
        self._values: list[T] = []
        self._literals: dict[str, PathTree[T]] = {}
        self._parameters: dict[str, PathTree[T]] = {}

    def add(self, path: str, value: T) -> None:
        tree = self
        for segment in _segments(_PARAMETER.sub(r"{\2}", path)):
            children = tree._parameters if "{" in segment else tree._literals
            tree = children.setdefault(segment, PathTree())
        tree._values.append(value)

    def matches(self, url: str) -> list[tuple[tuple[int, ...], T]]:
        """Return each value whose pattern matches a `url_path`, with a rank: lower is better.

        A hole matches any segment. One at the start is an unknown base, and matches any prefix.
        That base may be another host, so some segment after it must then match word for word.
        """
        segments = _segments(url)
        has_base = url.startswith(f"{HOLE}/")
        trees = self._subtrees() if has_base else [self]
        found = [each for tree in trees for each in tree._match(segments[has_base:], ())]
        return [each for each in found if not has_base or _EXACT in each[0]]

    def _subtrees(self) -> list[PathTree[T]]:
        found = [self]
        for tree in found:
            found += tree._literals.values()
        return found

    def _match(
        self, segments: list[str], rank: tuple[int, ...]
    ) -> Iterator[tuple[tuple[int, ...], T]]:
        first, rest = "".join(segments[:1]), segments[1:]
        if not segments:
            yield from ((rank, value) for value in self._values)
        elif HOLE in first:
            # A hole after the last word is usually a query string.
            is_suffix = not rest and first.index(HOLE) > 0
            for literal, tree in self._literals.items():
                if _regex(first, HOLE).fullmatch(literal):
                    yield from tree._match(rest, (*rank, _EXACT if is_suffix else _POSSIBLE))
        elif first in self._literals:
            yield from self._literals[first]._match(rest, (*rank, _EXACT))
        for segment, tree in self._parameters.items():
            if "{...}" in segment:
                # A later `{...}` takes at most one segment, which keeps the search small.
                for count in range(min(len(segments), 1 if _SWALLOWED in rank else 64) + 1):
                    swallowed = (_SWALLOWED,) * (count or not segments)
                    yield from tree._match(segments[count:], rank + swallowed)
                continue
            if segment == "{?}" and not segments:
                yield from tree._match(segments, (*rank, _FILLED))
            if segments and (HOLE in first or _regex(segment, r"\{\??\}").fullmatch(first)):
                # Of `{id}` and `{id}.json`, the one that spells more of the segment is better.
                spelled = 0 if HOLE in first else min(len(segment.strip("{?}")), 99)
                yield from tree._match(rest, (*rank, _FILLED - spelled))


def best(found: list[tuple[tuple[int, ...], T]]) -> list[T]:
    """Keep the matches that have the best rank."""
    least = min((rank for rank, _ in found), default=())
    return list(dict.fromkeys(value for rank, value in found if rank == least))


def _segments(path: str) -> list[str]:
    """Case is ignored, as ASP.NET and Express do."""
    return [segment for segment in path.lower().split("/") if segment]


@lru_cache(maxsize=1024)
def _regex(segment: str, wildcard: str) -> re.Pattern[str]:
    return re.compile(".*".join(map(re.escape, re.split(wildcard, segment, maxsplit=3))))
