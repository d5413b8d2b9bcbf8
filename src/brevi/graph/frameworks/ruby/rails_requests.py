"""What leads to one of Rails's routes: a helper such as `show_path`, or a test's request."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import ANY_LIBRARY, FrameworkValue
from brevi.graph.facts import Use
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.frameworks.ruby.rails_mapper import VERBS
from brevi.graph.frameworks.ruby.rails_routes import STYLE, filters
from brevi.graph.languages.constructs import STRINGS, call_parts, text
from brevi.graph.languages.routing import Part
from brevi.graph.languages.ruby import mentions, names

if TYPE_CHECKING:
    from brevi.graph.languages.ruby.extract import Ruby

_CONTROLLER_TEST: Final = re.compile(r"/(?:controllers|functional)/(.+)_controller_(?:spec|test)\.")
_HAS_HELPERS: Final = re.compile(r"(?:helpers|url_helpers|main_app|routes|[A-Z][\w:]*)?")
_FOLLOWED: Final = ("link_to", "redirect_to", "visit", "assert_redirected_to")


def _link(rb: Ruby, marker: Marker) -> None:
    """The call around a link may tell its method, as `delete show_path(show)` does."""
    if not _HAS_HELPERS.fullmatch(marker.name.rpartition(".")[0]):
        return
    holder = marker.node.parent
    outer = holder.parent if holder is not None and holder.type == "argument_list" else None
    method: Part = None
    if outer is not None and outer.type == "call":
        callee, _, arguments = call_parts(outer)
        usual = "get" if text(callee) in _FOLLOWED else text(callee)
        method = dict(arguments).get("method") or (usual if usual in VERBS else None)
    name = marker.last_name.rpartition("_")[0]
    when = rb.if_from(marker.callee, ANY_LIBRARY, rb.container("String"))
    rb.routing.request(STYLE, marker.node, method=method, name=name, when=when)


def _request(rb: Ruby, marker: Marker) -> None:
    """A controller's own test names an action, and any other gives a URL."""
    if "." in marker.name or not marker.arguments or not names.is_auxiliary(rb.path):
        return
    first = marker.arguments[0]
    if first.node.type == "simple_symbol" and (tested := _CONTROLLER_TEST.search(rb.path)):
        controller = rb.ref(FrameworkValue("ruby.rails_routes", "", (), tested[1]))
        mentions.method_symbol(rb, first.node, rb.method_of(controller, first.string), Use.READ)
        rb.site(Use.IMPLICIT, filters(rb, controller, first.string), first.node, "filter")
    elif first.node.type in STRINGS and marker.node.child_by_field_name("block") is None:
        method = "get" if marker.name == "visit" else marker.name
        rb.routing.request(STYLE, marker.node, method=method, url=first.node)


class RailsRequests(Framework):
    calls: ClassVar = {"*_path *_url": _link, "get post put patch delete head visit": _request}


FRAMEWORK: Final = RailsRequests
