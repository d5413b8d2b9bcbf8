"""HTTP clients that have a method for each HTTP method, as axios has.

    const api = axios.create({ baseURL: "/v1" })      a router, whose prefix is the base URL
    api.post("/teas")                                 a request for POST /v1/teas

A receiver is a client if it leads back to one that is made here, or has a client's type. Where
nothing is known of it, its name must be a client's and its first argument a path.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import NOTHING, FrameworkValue
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.frameworks.typescript.fetch import STYLE
from brevi.graph.languages.constructs import is_function, last_word, text
from brevi.graph.languages.routing import Option
from brevi.graph.languages.typescript.markers import call_of, if_imported, receiver_of
from brevi.graph.resolve.values import EXTERNAL, UNKNOWN, External, Function, Unit, Value, options

if TYPE_CHECKING:
    from brevi.graph.languages.typescript.extract import TypeScript

_PACKAGES: Final = "axios got ky supertest superagent openapi-fetch"
_CLIENT_TYPE: Final = re.compile(
    r"(axios|got|ky|supertest|superagent|@nestjs/axios)\b.*"
    r"|@angular/common/http\.HttpClient|@playwright/test\.APIRequestContext"
)
_NAMES_A_CLIENT: Final = re.compile(r"(?i)(agent|api|axios|client|http|request)$")


def _create(ts: TypeScript, marker: Marker) -> None:
    if when := if_imported(ts, marker, _PACKAGES):
        settings = [each.node for each in marker.arguments if each.node.type != "call_expression"]
        base = None
        for key in () if "supertest" in marker.name else ("baseUrl", "prefixUrl", "baseURL"):
            base = Option(settings, key, base)
        ts.routing.router(STYLE, call_of(marker), prefix=base, when=when)


def _request(ts: TypeScript, marker: Marker) -> None:
    if not marker.arguments or (client := receiver_of(ts, marker)).node == marker.node:
        return
    url, last, name = marker.arguments[0].node, marker.arguments[-1], text(last_word(client.node))
    is_named = bool(_NAMES_A_CLIENT.search(name))
    if url.type == "object" or is_function(last.node):
        return
    # `get` and `delete` are also the methods of every map.
    if not (is_named or "/" in text(url)[:200] or marker.last_name.startswith("p")):
        return
    is_likely = is_named and text(url).startswith(("/", "${"), 1)
    operands = (client.value, last.value if len(marker.arguments) > 1 else NOTHING)
    ts.routing.request(
        STYLE,
        call_of(marker),
        method="DELETE" if marker.last_name == "del" else marker.last_name,
        url=url,
        client=client.node,
        when=ts.ref(FrameworkValue("typescript.axios", "likely" if is_likely else "", operands)),
    )


class Axios(Framework):
    calls: ClassVar = {
        "create extend agent supertest openapi-fetch": _create,
        "del delete get head patch post put DELETE GET HEAD PATCH POST PUT": _request,
    }

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        client, last = [self.evaluator.concrete(unit, each) for each in node.operands]
        for each in options(client):
            if type(each) is External and _CLIENT_TYPE.fullmatch(each.head):
                return each
        is_unknown = client is UNKNOWN or client is EXTERNAL
        return EXTERNAL if node.name and is_unknown and not isinstance(last, Function) else UNKNOWN


FRAMEWORK: Final = Axios
