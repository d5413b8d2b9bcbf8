"""Django's URL configuration.

A list of `path(...)` calls is a router. So is a module, in which its `urlpatterns` is mounted, and
which `include("shop.urls")` mounts in turn.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import NOTHING, Call, Import, Member, Ref
from brevi.graph.facts import Kind
from brevi.graph.frameworks.base import Argument, Framework, Marker
from brevi.graph.frameworks.python.base import argument, given
from brevi.graph.frameworks.python.django_rest import action, hooks
from brevi.graph.languages.constructs import call_parts, labelled, last_word
from brevi.graph.languages.lowering import parts
from brevi.graph.languages.python import mentions
from brevi.graph.languages.routing import ALWAYS, Joined, Own, Part, Style

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.python.extract import Python

_STYLE: Final = Style("django", "angle")
_REGEX: Final = Style("django", "regex")
_APP_NAME: Final = re.compile(rb"""(?m)^app_name\b[^=\n]*= *["']([\w.-]+)""")
_URLS: Final = re.compile(rb"\w\.urls\b")


def _path(py: Python, marker: Marker) -> None:
    view, call = argument(marker, "view", 1), marker.node
    if view is None or not marker.name.startswith("django."):
        return
    style, path = _STYLE if marker.last_name == "path" else _REGEX, given(marker, "route", 0)
    router = call.parent if call.parent and call.parent.type in ("list", "tuple") else call
    if router.id not in py.routing.routers:
        # The site that calls an admin class's `get_urls` gives the prefix.
        is_admin = py.klass and py.declarations[py.caller].name == "get_urls"
        py.routing.router(_STYLE, router, prefix="<path:admin>" if is_admin else None, when=ALWAYS)
        if spread := [each for each in parts(router) if each.type == "list_splat"]:
            py.routing.mount(_STYLE, router, router, spread)
    callee = py.text(view.node.named_children[0]) if view.node.type == "call" else ""
    if py.imported_name(callee) == "include":
        child, namespace = _included(py, view.node)
        py.routing.mount(style, call, router, child, prefix=path, name=namespace)
    elif py.text(view.node).endswith(".urls"):
        py.routing.mount(style, call, router, view.node, prefix=path)
    else:
        name = given(marker, "name", 3)
        for method, handler, others in _handlers(py, view):
            py.routing.route(
                style, call, router, method, path, handler, name=name, middleware=others
            )


def _translated(py: Python, marker: Marker) -> None:
    """`i18n_patterns` puts the language first, unless the default one goes without."""
    always = given(marker, "prefix_default_language")
    prefix = None if always and always.type == "false" else "<language>"
    py.routing.router(_STYLE, marker.node, prefix=prefix, when=ALWAYS)
    listed = [each.node for each in marker.arguments if not each.label]
    py.routing.mount(_STYLE, marker.node, marker.node, listed)


def _included(py: Python, include: Node) -> tuple[Part, Part]:
    arguments = dict(call_parts(include).arguments)
    child, namespace = arguments.get("0"), None
    if child is not None and child.type == "tuple" and len(parts(child)) == 2:
        child, namespace = parts(child)
        namespace = arguments.get("namespace", namespace)
    name = Joined([namespace, ":"]) if namespace else None
    if child is not None and (module := py.string_text(child)):
        mentions.path_in_string(py, child, is_expected=True)
        return py.ref(Import(module)), name
    return child, name


def _handlers(py: Python, view: Argument) -> Iterator[tuple[Part, Part, Part]]:
    """Yield the method, the handler and what else runs, looking through `wrap(View.as_view())`."""
    node, value = view.node, py.nodes[view.value]
    wrappers: list[Ref] = []
    while type(value) is Call:
        callee = py.nodes[value.callee]
        if type(callee) is Member and callee.name == "as_view":
            cls, call = callee.receiver, call_parts(node) if node.type == "call" else None
            table = dict(call.arguments).get("0") if call else None
            for method, named in labelled(parts(table)):
                name = py.string_text(named)
                yield method, [action(py, cls, name), cls], [hooks(py, cls, name), *wrappers]
            if table is None:
                yield None, call.receiver if call else cls, [hooks(py, cls, "*"), *wrappers]
            return
        if node.type == "call" and py.text(last_word(node.named_children[0]))[:1].isupper():
            # An instance is called, as a feed is.
            yield None, node.named_children[0], [hooks(py, value.callee, "*"), *wrappers]
            return
        wrappers.append(value.callee)
        value = py.nodes[value.arguments[0] if value.arguments else NOTHING]
        node = (parts(node.named_children[-1]) or [node])[0] if node.type == "call" else node
    yield None, view.node, None


def _changes(py: Python, marker: Marker) -> Iterator[tuple[Node, Node]]:
    """Yield each later statement that assigns a variable or adds to it, with the value."""
    change = rb"(?m)^[ \t]*%b *(\+?=|\.(?:append|extend|insert)\()" % marker.name.encode()
    for found in re.compile(change).finditer(py.source, marker.node.end_byte):
        statement = py.root.named_descendant_for_byte_range(*found.span(1))
        if statement and statement.type in ("assignment", "augmented_assignment", "call"):
            value = statement.named_children[-1]
            yield statement, (parts(value) or [value])[-1] if statement.type == "call" else value


def _patterns(py: Python, marker: Marker) -> None:
    """Mount what the rest of the file adds to a variable, and mount `urlpatterns` in its module."""
    variable, name = py.declarations[marker.declaration], marker.name
    is_first = variable.kind == Kind.VARIABLE and variable.line == marker.node.start_point[0] + 1
    if not is_first or not (name == "urlpatterns" or "django" in py.packages):
        return
    routers: list[Part] = [Own(marker.declaration)]
    is_list = marker.arguments[0].node.type != "call"
    wrapped = re.compile(rb"(?:include|i18n_patterns)\(\s*[(*]?(%b)\b" % name.encode())
    for statement, value in _changes(py, marker):
        if inner := wrapped.search(py.source, value.start_byte, value.end_byte):
            # The new value puts all the earlier patterns under a prefix.
            py.routing.means(
                value.named_descendant_for_byte_range(*inner.span(1)) or value, routers
            )
            routers, is_list = [value], False
        elif value.type != "call" or f"({name}" not in py.text(value):
            terms = parts(value) if value.type == "binary_operator" else [value]
            added = [each for each in terms if py.text(each) != name]
            if is_list:
                py.routing.mount(_STYLE, statement, Own(marker.declaration), added)
            else:
                routers += added
    if name == "urlpatterns":
        _export(py, marker.node, routers)


def _export(py: Python, node: Node, routers: Part) -> None:
    for found in _URLS.finditer(py.source):
        urls = py.root.named_descendant_for_byte_range(*found.span())
        if urls is not None and urls.type == "attribute":
            py.routing.means(urls, urls.named_children[0])  # `router.urls` is the router
    named = _APP_NAME.search(py.source)
    namespace = f"{named[1].decode()}:" if named else None
    py.routing.mount(_STYLE, node, Own(0), routers, name=namespace, when=ALWAYS)


class DjangoUrls(Framework):
    calls: ClassVar = {"path re_path url": _path, "i18n_patterns": _translated}
    declarations: ClassVar = {"*patterns *urls": _patterns}


FRAMEWORK: Final = DjangoUrls
