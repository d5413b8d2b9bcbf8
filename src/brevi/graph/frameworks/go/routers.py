"""The tables of Go's routers and requests, for `http.py`.

A *shape* has a letter for each argument. `m` is the method, `p` the path, `h` the handler, `r` a
router or a handler, and `f` a function that is passed a new group. `*` is any number of middleware.
A router's method with neither `h` nor `r` makes a group, except `Use` and those of the shape `=`,
which return their receiver.
"""

from __future__ import annotations

from typing import Final, NamedTuple

from brevi.graph.routes.paths import METHODS


class Library(NamedTuple):
    name: str
    package: str
    """Its import path, without a version."""
    syntax: str
    constructors: str
    types: str
    calls: dict[str, str]
    """The shape of each method of a router."""


def _shapes(table: dict[str, str]) -> dict[str, str]:
    return {name: shape for names, shape in table.items() for name in names.split()}


_UPPER: Final = " ".join(METHODS)
_TITLE: Final = _UPPER.title()

LIBRARIES: Final = (
    Library(
        *("net/http", "net/http", "brace", "NewServeMux", "ServeMux"),
        {"Handle": "pr", "HandleFunc": "ph"},
    ),
    Library(
        *("gin", "github.com/gin-gonic/gin", "colon", "New Default"),
        "Engine RouterGroup IRouter IRoutes",
        _shapes({f"{_UPPER} Any": "p*h", "Handle Match": "mp*h", "Group": "p*", "Use": "*"}),
    ),
    Library(
        *("echo", "github.com/labstack/echo", "colon", "New", "Echo Group"),
        _shapes({f"{_UPPER} Any": "ph*", "Add Match": "mph*", "Group": "p*", "Use": "*"}),
    ),
    Library(
        *("chi", "github.com/go-chi/chi", "brace", "NewRouter NewMux", "Mux Router"),
        _shapes({f"{_TITLE} Handle HandleFunc": "ph", "Method MethodFunc": "mph", "Mount": "pr"})
        | _shapes({"Route": "pf", "Group": "f", "With Use": "*"}),
    ),
    Library(
        *("fiber", "github.com/gofiber/fiber", "colon", "New", "App Group Router"),
        _shapes({f"{_TITLE} All": "p*h", "Add": "mp*h", "Mount": "pr"})
        | {"Route": "pf", "Group": "p*", "Use": "*"},
    ),
    Library(
        *("gorilla", "github.com/gorilla/mux", "brace", "NewRouter", "Router"),
        {"Handle": "pr", "HandleFunc": "ph", "Handler": "r", "HandlerFunc": "h"}
        | _shapes({"Subrouter UseEncodedPath": "", "SkipClean StrictSlash": "=", "Use": "*"}),
    ),
)

MATCHERS: Final = _shapes(
    {
        "Path PathPrefix": "p",
        "Methods": "m",
        "Headers Host MatcherFunc Name NewRoute Queries Schemes": "",
    }
)
"""gorilla/mux gives parts of a route in a chain of these calls, before or after its handler."""

REQUESTS: Final = _shapes(
    {"NewRequest": "mp", "NewRequestWithContext": "-mp", "Get Head Post PostForm": "p"}
)
"""The functions of net/http and httptest that make a request."""
