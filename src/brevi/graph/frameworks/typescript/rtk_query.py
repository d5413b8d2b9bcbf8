"""Redux Toolkit's queries. An endpoint describes a request, and a hook is named after it.

    login: build.mutation({ query: () => ({ url: "/login", method: "POST" }) })
    export const { useLoginMutation } = api             uses that `query`

An endpoint may be injected far from its API's `baseUrl`, so its URL matches under any prefix.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.facts import Use
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.frameworks.typescript.fetch import STYLE
from brevi.graph.languages.constructs import is_function, results, text
from brevi.graph.languages.keys import Namespace
from brevi.graph.languages.routing import ALWAYS, Joined, Option
from brevi.graph.languages.typescript.expressions import bare
from brevi.graph.languages.typescript.markers import call_of, fields

if TYPE_CHECKING:
    from brevi.graph.languages.typescript.extract import TypeScript

_ENDPOINT: Final = Namespace(prefix="[endpoint]")


def _endpoint(ts: TypeScript, marker: Marker) -> None:
    query = fields(ts, marker.arguments[0]).get("query") if marker.arguments else None
    pair = call_of(marker).parent
    if query is None or not is_function(query.node) or pair is None or pair.type != "pair":
        return
    name, index = text(pair.children[0]), ts.index_of(query.value)
    ts.exports[_ENDPOINT.key(name.lower())] = query.value
    if index:
        ts.declarations[index].qualified = f"{ts.prefix}{name}.query"
    place = ts.enter(index)
    for result in map(bare, results(query.node)):
        is_object = result.type == "object"
        url = Joined([marker.node, "/", Option(result, "url") if is_object else result])
        method = Option(result, "method", "GET") if is_object else "GET"
        ts.routing.request(STYLE, result, method=method, url=url, when=ALWAYS)
    ts.leave(place)


def _hook(ts: TypeScript, marker: Marker) -> None:
    name = re.sub("^use(Lazy)?|(Query|Mutation)$", "", marker.name).lower()
    if query := ts.exports.get(_ENDPOINT.key(name)):
        ts.site(Use.IMPLICIT, query, marker.node, "endpoint")


class RtkQuery(Framework):
    calls: ClassVar = {"query mutation": _endpoint}
    declarations: ClassVar = {"use*Query use*Mutation": _hook}


FRAMEWORK: Final = RtkQuery
