"""What leads to one of Laravel's routes: links by name or by URL, and the requests of tests."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.constructs import text
from brevi.graph.languages.routing import Style

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.php.extract import Php

STYLE: Final = Style("laravel", "brace")
_LINKS: Final = re.compile(r"(redirect\(\)|URL|Redirect)?")
_TEST: Final = re.compile(r"(?:^|/)[tT]ests/")


def _link(php: Php, marker: Marker) -> None:
    node = marker.node
    receiver = node.child_by_field_name("object") or node.child_by_field_name("scope")
    if marker.arguments and _LINKS.fullmatch(text(receiver)):
        first = marker.arguments[0].node
        when = php.if_from(marker.callee, "Illuminate URL Redirect", php.scalar)
        if marker.last_name in ("url", "redirect", "to"):
            method = None if marker.last_name == "url" else "get"
            php.routing.request(STYLE, node, method=method, url=first, when=when)
        else:
            php.routing.request(STYLE, node, method=_method_around(node), name=first, when=when)


def _method_around(link: Node) -> str | None:
    """The method of the test request that a link is given to: `$this->post(route('a'))`."""
    call = link.parent and link.parent.parent and link.parent.parent.parent
    name = text(call.child_by_field_name("name")) if call else ""
    found = re.match(r"(get|post|put|patch|delete)(?![a-z])", name)
    return found[1] if found else None


def _request(php: Php, marker: Marker) -> None:
    """A chain on `$this`, or Pest's function. A project's own helper is passed its arguments."""
    if not marker.arguments or not _TEST.search(php.path):
        return
    start = marker.node
    while start.type == "member_call_expression":
        start = start.children[0]
    if text(start) != "$this" and start.type != "function_call_expression":
        return
    name, given = marker.last_name, [each.node for each in marker.arguments]
    when = php.if_from(marker.callee, "Illuminate Pest", php.scalar)
    if name in ("json", "call") and given[1:]:
        php.routing.request(STYLE, marker.node, method=given[0], url=given[1], when=when)
    elif found := re.fullmatch(r"(get|post|put|patch|delete|head|options)(Json)?", name):
        php.routing.request(STYLE, marker.node, method=found[1], url=given[0], when=when)
    elif marker.node.children[0] == start:
        php.routing.passes(marker.node, marker.callee, *given)


class LaravelRequests(Framework):
    calls: ClassVar = {
        "route to_route signedRoute temporarySignedRoute url redirect to": _link,
        "get getJson* getAs* post* put* patch* delete* head options json* call": _request,
    }


FRAMEWORK: Final = LaravelRequests
