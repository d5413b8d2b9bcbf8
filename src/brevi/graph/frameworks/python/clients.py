"""Requests from test clients, `requests` and `httpx`, and links to a route by its name.

A client's type is seldom known: a fixture or a library's test class gives it. So a call counts as a
request by its receiver's name and the look of its URL.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.frameworks.python.base import given, receiver
from brevi.graph.frameworks.python.routers import METHODS
from brevi.graph.languages.constructs import last_word
from brevi.graph.languages.routing import ALWAYS, Style

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.python.extract import Python

_STYLE: Final = Style("http", "brace")
_LIBRARIES: Final = ("httpx.", "requests.")
_GENERAL: Final = ("generic", "request", "stream")
"""These take the method first."""
_CLIENT: Final = re.compile(r"(?i)(client|http|session)(\(.*\))?\.\w+$")
_TEST_CLIENT: Final = re.compile(r"client(\(.*\))?\.\w+$")
_URL: Final = re.compile(r"""f?["'](/|https?://|\{[^}]*\}/)""")


def _is_request(py: Python, name: str, url: Node) -> bool:
    is_test, is_library = "test" in py.path, name.startswith(_LIBRARIES)
    if _URL.match(py.text(url)):
        is_other = name.startswith(("aiohttp.web.", "mock.", "unittest."))
        return is_library or (is_test and not is_other) or bool(_CLIENT.search(name[-99:]))
    is_client = is_library or (is_test and bool(_TEST_CLIENT.search(name[-99:])))
    return is_client and not py.text(url).startswith(("'", '"'))


def _send(py: Python, marker: Marker) -> None:
    is_general, call = marker.last_name in _GENERAL, marker.node
    url = given(marker, "url", int(is_general)) or given(marker, "path")
    if (
        url
        and _is_request(py, marker.name, url)
        and call.parent
        and call.parent.type != "decorator"
    ):
        method = given(marker, "method", 0) if is_general else marker.last_name
        py.routing.request(_STYLE, call, method=method, url=url, client=receiver(marker))


def _client(py: Python, marker: Marker) -> None:
    if base := given(marker, "base_url"):
        py.routing.router(_STYLE, marker.node, prefix=base, when=ALWAYS)


def _link(py: Python, marker: Marker) -> None:
    name = given(marker, "viewname", 0) or given(marker, "endpoint")
    is_django = marker.name.startswith(("django.", "rest_framework."))
    if name and (is_django or name.type == "string"):
        outer = marker.node.parent.parent if marker.node.parent else None
        verb = py.text(last_word(outer.named_children[0])) if outer and outer.type == "call" else ""
        py.routing.request(_STYLE, marker.node, method=verb if verb in METHODS else None, name=name)


def _redirect(py: Python, marker: Marker) -> None:
    to = given(marker, "to", 0) or given(marker, "url")
    if to and _URL.match(py.text(to)):
        py.routing.request(_STYLE, marker.node, method="GET", url=to)
    elif to and to.type == "string" and marker.name.startswith("django."):
        py.routing.request(_STYLE, marker.node, method="GET", name=to)


class PythonRequests(Framework):
    calls: ClassVar = {
        " ".join(_GENERAL + METHODS): _send,
        "*Client ClientSession": _client,
        "reverse reverse_lazy url_for url_path_for": _link,
        "HttpResponseRedirect RedirectResponse redirect resolve_url": _redirect,
    }


FRAMEWORK: Final = PythonRequests
