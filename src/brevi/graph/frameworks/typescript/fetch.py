"""Requests by `fetch`, and by the functions that are called as it is or with one object.

They are matched by name and shape, since a request counts only if a route answers it.

    fetch("/teas", { method: "POST" })          also $fetch, useFetch, ky, got and axios
    request({ method: "POST", url: "/teas" })   axios, Fastify's `inject`, and generated clients
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import ANY_LIBRARY
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.constructs import text
from brevi.graph.languages.routing import ALWAYS, Joined, Option, Style
from brevi.graph.languages.typescript.markers import call_of, fields, receiver_of
from brevi.graph.routes.paths import METHODS

if TYPE_CHECKING:
    from brevi.graph.languages.typescript.extract import TypeScript

STYLE: Final = Style("client", "colon")
_PATH: Final = re.compile(r"""["'`]/\w""")


def _fetch(ts: TypeScript, marker: Marker) -> None:
    if not marker.arguments or marker.arguments[0].node.type == "object":
        return
    url, options, *_ = [*(each.node for each in marker.arguments), None]
    if marker.arguments[0].string in METHODS and options is not None:  # Cypress, XMLHttpRequest
        ts.routing.request(STYLE, call_of(marker), method=url, url=options, when=ALWAYS)
        return
    if marker.last_name == "open":
        return
    if marker.last_name in ("inject", "request") and not _PATH.match(text(url)):
        return
    ts.routing.request(
        STYLE,
        call_of(marker),
        method=Option(options, "method", "GET"),
        url=Joined([Option(options, "baseURL", ""), url]) if _has_base(ts, marker) else url,
        when=ts.if_from(marker.callee, ANY_LIBRARY, ts.builtin("String")),
    )


def _has_base(ts: TypeScript, marker: Marker) -> bool:
    return "baseURL" in fields(ts, marker.arguments[-1])


def _described(ts: TypeScript, marker: Marker) -> None:
    """An object with a method and a URL is a request, unless it also says how to answer one."""
    stated = next(filter(None, [fields(ts, each) for each in marker.arguments[:2]]), {})
    url = stated.get("url") or stated.get("path")
    if url is None or "handler" in stated:
        return
    method = stated["method"].node if "method" in stated else marker.last_name.upper()
    if method not in METHODS and "method" not in stated:
        if url.label != "url" or marker.last_name not in ("axios", "inject", "request"):
            return
        method = "GET"
    client = receiver_of(ts, marker).node if marker.last_name != "inject" else None
    call = call_of(marker)
    ts.routing.request(STYLE, call, method=method, url=url.node, client=client, when=ALWAYS)


class Fetch(Framework):
    calls: ClassVar = {
        "fetch $fetch ofetch node-fetch cross-fetch useFetch useLazyFetch swr EventSource": _fetch,
        "axios got ky inject open request": _fetch,
        "*[Rr]equest *[Ff]etch *[Ii]nstance *[Cc]lient axios http api service ajax inject*"
        " delete get head patch post put": _described,
    }


FRAMEWORK: Final = Fetch
