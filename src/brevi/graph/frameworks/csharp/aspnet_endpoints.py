"""ASP.NET Core's minimal APIs, and requests by `HttpClient`."""

from __future__ import annotations

import re
from typing import ClassVar, Final

from brevi.graph.expressions import ANY_LIBRARY, FrameworkValue, Member
from brevi.graph.frameworks import controllers
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages import constructs
from brevi.graph.languages.constructs import call_named, call_parts, called_name, text
from brevi.graph.languages.csharp.lowering import CSharp
from brevi.graph.languages.routing import Style
from brevi.graph.resolve.values import UNKNOWN, External, Instance, Unit, Value, standard_name

_STYLE: Final = Style("aspnet", "brace")
_VERB: Final = re.compile("Get|Post|Put|Patch|Delete")


def _group(file: CSharp, marker: Marker) -> None:
    call = call_named(marker.node)
    if marker.arguments and (parent := call_parts(call).receiver):
        prefix, when = marker.arguments[0].node, controllers.is_library(file, marker)
        file.routing.router(_STYLE, call, parent=parent, prefix=prefix, when=when)
        for each in constructs.chained_after(call):
            if called_name(each).startswith("Map"):
                break
            file.routing.means(each, call)


def _endpoint(file: CSharp, marker: Marker) -> None:
    call, given = call_named(marker.node), [each.node for each in marker.arguments]
    if (router := call_parts(call).receiver) is None:
        return
    if marker.name != "Map":  # The project may have an overload of its own.
        file.routing.passes(call, marker.callee, *given, this=router)
    if len(given) > 1 and (marker.name != "Map" or _is_endpoint(file, marker)):
        method = given[1] if marker.name == "MapMethods" else marker.name[3:] or None
        after = [each for each in constructs.chained_after(call) if called_name(each) == "WithName"]
        name = [node for each in after for _, node in call_parts(each).arguments] or None
        when = controllers.is_library(file, marker)
        last = marker.arguments[-1]
        handler = last.node if constructs.is_function(last.node) else [last.value, last.node]
        route, used = (router, method, given[0], handler), controllers.filters(file)
        file.routing.route(_STYLE, call, *route, name=name, middleware=used, when=when)


def _is_endpoint(file: CSharp, marker: Marker) -> bool:
    """Mappers have a `Map` too, and so does a pipeline, whose lambda configures a branch."""
    path, handler = marker.arguments[0].string, marker.arguments[-1].node
    is_branch = re.search(r"\.(Run|Use\w*)[(<]", text(handler))
    return path.startswith("/") and constructs.is_function(handler) and not is_branch


def _builder(file: CSharp, marker: Marker) -> None:
    if marker.node.type == "parameter":
        name = text(marker.node.child_by_field_name("name"))
        file.routing.parameter(marker.declaration, name)
        if marker.name == "RouteGroupBuilder":
            file.routing.unknown_group(_STYLE, marker.node, marker.declaration, name)


def _request(file: CSharp, marker: Marker) -> None:
    """Caches and repositories have `GetAsync` too. One of unknown type is told by its name."""
    callee, verb = file.nodes[marker.callee], _VERB.match(marker.name)
    if marker.arguments and verb and type(callee) is Member:
        call = call_named(marker.node)
        is_likely = (
            "Json" in marker.name or "client" in text(call_parts(call).receiver)[-40:].lower()
        )
        client = FrameworkValue(
            "csharp.aspnet_endpoints", "likely" if is_likely else "", (callee.receiver,)
        )
        when = file.if_from(marker.callee, ANY_LIBRARY, file.ref(client))
        file.routing.request(_STYLE, call, method=verb[0], url=marker.arguments[0].node, when=when)


def _message(file: CSharp, marker: Marker) -> None:
    given = call_parts(marker.node).arguments if marker.node.type in constructs.CALLS else []
    if len(given) == 2:
        when = controllers.is_library(file, marker)
        file.routing.request(_STYLE, marker.node, method=given[0][1], url=given[1][1], when=when)


class AspnetEndpoints(Framework):
    calls: ClassVar = {
        "MapGroup": _group,
        "Map MapGet MapPost MapPut MapPatch MapDelete MapMethods": _endpoint,
        "GetAsync GetByteArrayAsync GetFromJsonAsync GetStreamAsync GetStringAsync PostAsync"
        " PutAsync PatchAsync DeleteAsync DeleteFromJsonAsync *AsJsonAsync": _request,
    }
    types: ClassVar = {
        "IEndpointRouteBuilder RouteGroupBuilder WebApplication": _builder,
        "HttpRequestMessage": _message,
    }

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        """A value that is known only if the operand may be an `HttpClient`."""
        client = self.evaluator.concrete(unit, node.operands[0])
        is_typed = type(client) is Instance or (type(client) is External and client.head)
        holds = standard_name(client) == "HttpClient" if is_typed else node.name
        return self.evaluator.builtin("String") if holds else UNKNOWN


FRAMEWORK: Final = AspnetEndpoints
