"""tRPC's procedures and its client.

    const app = router({ tea: router({ list: procedure.query(load) }) })     GET /tea.list
    trpc.tea.list.useQuery()                                                 requests it, by name

Each procedure and each object around one is a router, which is mounted under its key.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import ANY_LIBRARY, FrameworkValue, Ref
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.constructs import children, is_function, labelled, last_word, text
from brevi.graph.languages.routing import Style
from brevi.graph.languages.typescript.markers import call_of, fields, if_imported, receiver_of
from brevi.graph.paths import upward
from brevi.graph.resolve.values import EXTERNAL, UNKNOWN, Unit, Value

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.typescript.extract import TypeScript

_STYLE: Final = Style("trpc", "dotted")
_METHODS: Final = {"query": "GET", "subscription": "GET", "mutation": "POST"}
_NAMES_A_CLIENT: Final = re.compile(r"(?i)trpc|api|client|caller|utils|helpers")
_ENDPOINT_FILE: Final = re.compile(r"(?:^|/)(?:pages|server)(/api(?:/.+)?)/\[[^/]+\]\.\w+$")


def _if_used(ts: TypeScript, marker: Marker) -> Ref:
    """Holds if the file's package depends on tRPC, and the callee is not the project's own."""
    return ts.if_from(marker.callee, ANY_LIBRARY, ts.ref(FrameworkValue("typescript.trpc", "", ())))


def _procedure(ts: TypeScript, marker: Marker) -> None:
    call, chain, middleware = call_of(marker), receiver_of(ts, marker).node, []
    while chain.type == "call_expression" and children(chain)[0].type == "member_expression":
        if text(last_word(children(chain)[0])) == "use":
            middleware += children(children(chain)[-1])
        chain = children(children(chain)[0])[0]
    if len(marker.arguments) != 1 or marker.arguments[0].strings or chain == marker.node:
        return
    handler = marker.arguments[0].node
    if "proc" not in text(chain)[:80].lower() and not (
        is_function(handler) and b"trpc" in ts.source
    ):
        return
    when = _if_used(ts, marker)
    ts.routing.router(_STYLE, call, when=when)
    method, used = _METHODS[marker.last_name], [chain, *middleware]
    ts.routing.route(_STYLE, call, call, method, None, handler, name="", middleware=used)
    holder = call.parent.parent if call.parent and call.parent.type == "pair" else None
    while holder is not None and holder.id not in ts.routing.routers:
        _record(ts, holder, when)
        holder = holder.parent.parent if holder.parent and holder.parent.type == "pair" else None


def _record(ts: TypeScript, literal: Node, when: Ref) -> None:
    ts.routing.router(_STYLE, literal, when=when)
    for key, value in labelled(children(literal)):
        name = "" if key.isdecimal() else f"{key}."  # A spread has no key.
        ts.routing.mount(_STYLE, value, literal, value, name=name)


def _router(ts: TypeScript, marker: Marker) -> None:
    given, call = [each.node for each in marker.arguments], call_of(marker)
    if marker.last_name == "mergeRouters":
        ts.routing.router(_STYLE, call, when=_if_used(ts, marker))
        ts.routing.mount(_STYLE, call, call, given)
    elif len(given) == 1 and given[0].type == "object":
        if given[0].id not in ts.routing.routers:
            _record(ts, given[0], _if_used(ts, marker))
        ts.routing.means(call, given[0])


def _adapter(ts: TypeScript, marker: Marker) -> None:
    stated = fields(ts, marker.arguments[0]) if marker.arguments else {}
    if "router" not in stated or not (when := if_imported(ts, marker, "@trpc/server trpc-nuxt")):
        return
    call, router, file = call_of(marker), stated["router"].node, _ENDPOINT_FILE.search(ts.path)
    prefix = stated["endpoint"].node if "endpoint" in stated else file and file[1]
    context = stated["createContext"].node if "createContext" in stated else None
    ts.routing.router(_STYLE, call, prefix=prefix, middleware=context, when=when)
    ts.routing.mount(_STYLE, call, call, router)


def _request(ts: TypeScript, marker: Marker) -> None:
    """The client is the last name that looks like one, and the procedure's name follows it."""
    names = marker.name.rpartition("/")[2].split(".")[:-1]
    start = max(
        [n for n, each in enumerate(names[:-1]) if _NAMES_A_CLIENT.search(each)], default=-1
    )
    if start >= 0:
        # A router's name may look like a client's too.
        first = next(n for n, each in enumerate(names) if _NAMES_A_CLIENT.search(each))
        options = [
            "".join([f"{each}." for each in names[n + 1 :]]) for n in range(first, start + 1)
        ]
        ts.routing.request(_STYLE, marker.node, name=options, when=_if_used(ts, marker))


class Trpc(Framework):
    calls: ClassVar = {
        "query mutation subscription": _procedure,
        "router createRouter create[Tt][Rr][Pp][Cc]Router mergeRouters": _router,
        "fetchRequestHandler create*Handler createExpressMiddleware": _adapter,
        "query mutate subscribe fetch prefetch* use*Query useMutation useSubscription"
        " *[qQ]ueryOptions mutationOptions": _request,
    }

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        listed = map(self.files.model.node_imports.dependencies, upward(unit.folder))
        is_used = any(name.startswith("@trpc/") for names in listed for name in names)
        return EXTERNAL if is_used else UNKNOWN


FRAMEWORK: Final = Trpc
