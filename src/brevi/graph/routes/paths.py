"""Gives every framework's paths one notation.

In a *pattern*, `{id}` stands for one segment or a part of one, `{id?}` for an optional segment, and
`{rest...}` for any number of segments. Users see each of them as `{name}`.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Final

from brevi.graph.routes.terms import HOLE

METHODS: Final = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE", "CONNECT")
ANY_METHOD: Final = "*"

_GROUP: Final = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
_STARS: Final = r"(?P<rest>\*+)(?P<tail>\w*)"
_BRACE: Final = r"\{ *(?P<mark>\**)(?P<name>[\w-]*)(?P<rule>(?:[^{}]|\{[^{}]*\})*)\}|" + _STARS
DEFAULT: Final = "{=}"
"""Follows a segment that a URL may leave out at its end, such as ASP.NET's `Index`."""
_SUBTREE: Final = "{*...}"
"""Matches the rest of a URL, and is not shown."""
SYNTAXES: Final = {
    # /:id  /:id?  /:id(\d+)  /:id{[0-9]+}  /*rest
    "colon": rf"::|:(?P<name>\w+)(?P<rule>{_GROUP}|\{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}}|<.*?>)?"
    rf"(?P<mark>[?*+]?)|{_STARS}",
    # /{id}  /{id?}  /{id:[0-9]+}  /{*rest}  /{rest...}  /*
    "brace": _BRACE,
    # The same, where a path that ends with a slash also matches all below it, as in Go
    "subtree": _BRACE,
    # /<id>  /<int:id>  /<path:rest>
    "angle": r"<(?:(?P<rule>[^<>]*):)?(?P<name>\w+)>",
    # /[id]  /[...rest]  /[[id]]
    "bracket": r"(?P<rule>\[\[?)(?P<mark>\.*)(?P<name>[\w-]*)(?:=\w+)?\]\]?",
    # A path ends with its route's name, as in /trpc/tea.list
    "dotted": r"\[(?P<name>\w+)\]",
    # ^items/(?P<id>\d+)/$
    "regex": rf"(?=\((?:\?P?<(?P<name>\w+)>)?)(?P<rule>{_GROUP})(?P<mark>\??)"
    r"|(?:\[[^]]*\]|\\[dwS])(?:[*+]|\{[\d,]+\})|(?P<rest>\.[*+])",
}
_MANY: Final = re.compile(r"^:?path$|\.\.\.|(?<!\\)\.[*+]")
PARAMETER: Final = re.compile(r"\{([^{}]*?)(\?|\.\.\.)?\}")
_BASE_PATH: Final = re.compile(
    r"(?i)^/\{((base|context|root|sub)_?(path|url)|(router|url)_?prefix)\.\.\.\}(?=/.)"
)
"""A setting that moves a whole application below a path. Few set it, so it is not shown."""
NAMED_HOLE: Final = re.compile(f"{HOLE}([^{HOLE}]*){HOLE}")
_METHOD_FIRST: Final = re.compile(rf"(?i)(?:\{{method)?({'|'.join(METHODS)})(?:\.\.\.\}})? +")
_GO_HOST: Final = re.compile(r"(?:^|(?<= ))[\w-]+(?:\.[\w-]+)+(?=/)")


@lru_cache(maxsize=1024)
def pattern(path: str, syntax: str) -> str:
    """Translate a path from a framework's notation. An unknown part may be anything."""
    pieces = NAMED_HOLE.split(_simplified(path, syntax))
    for index, piece in enumerate(pieces):
        if index % 2:
            pieces[index] = "{" + re.split(r"\W", piece)[-1] + "...}"
            continue
        pieces[index] = re.sub(SYNTAXES[syntax], _parameter, piece)
        if syntax == "regex":
            pieces[index] = re.sub(r"^\^|(/\?)?(\$|\\Z)$|(?<=/)\?|\\(?=\W)", "", pieces[index])
    return "".join(pieces) + (_SUBTREE if syntax == "subtree" and path.endswith("/") else "")


def _simplified(path: str, syntax: str) -> str:
    if syntax == "colon":  # Express 5 puts braces around an optional part.
        path = path.replace("/(.*)", "/*")
        return re.sub(r"\{(/?\*\w+)\}|\{(/?:\w+)\}", lambda part: part[1] or f"{part[2]}?", path)
    if syntax == "subtree":
        return _GO_HOST.sub("", path, count=1)
    if syntax == "regex":
        # Take an optional tail's slash out of its group, and repeat an escaped mark the least.
        path = re.sub(r"\(\?:/(\([^()]*\))\)\?", r"/\1?", path)
        return re.sub(r"(\\[.-])\{(\d),?\d?\}", lambda found: found[1] * int(found[2]), path)
    return path


def _parameter(found: re.Match[str]) -> str:
    groups = found.groupdict("")
    name, rule, mark = (groups.get(key, "") for key in ("name", "rule", "mark"))
    if found[0] == "::":  # Fastify's escape
        return ":"
    if found[0] == DEFAULT:
        return DEFAULT
    if rule == "$":  # Go's mark for the end of a path
        return ""
    if groups.get("rest") or mark not in ("", "?") or _MANY.search(rule):
        return f"{{{name or groups.get('tail') or 'rest'}...}}"
    is_optional = mark == "?" or rule == "[[" or rule.endswith("?")
    return f"{{{name}{'?' * is_optional}}}"


def shown(path: str) -> str:
    path = path.removesuffix(_SUBTREE).replace(DEFAULT, "")
    return PARAMETER.sub(r"{\1}", _BASE_PATH.sub("", path))


def join(prefix: str, path: str) -> str:
    return f"{prefix.rstrip('/')}/{path.lstrip('/')}" if prefix and path else prefix or path


def method_of(text: str) -> str:
    """Read `post`, or a library's constant such as `http.MethodPost`. Any other is any method."""
    found = re.search(rf"(?:^|\W|METHOD_?)({'|'.join(METHODS)}){HOLE}?$", text.upper())
    return found[1] if found else text if text.isupper() and text.isalpha() else ANY_METHOD


def split_method(path: str) -> tuple[str, str]:
    """Take the method, if any, from the start of a pattern such as Go's "GET /items"."""
    found = _METHOD_FIRST.match(path)
    return (found[1].upper(), path[found.end() :]) if found else ("", path)
