"""Symfony's routes, from attributes, annotations and configuration, and the requests for them.

The configuration is PHP such as `$routes->import('../src/Api/')->prefix('/api')`, to which
`formats/symfony_yaml.py` translates YAML. Of two imports of one controller, the later counts.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import FrameworkValue, Member
from brevi.graph.facts import Kind
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.constructs import ancestors, call_parts, text
from brevi.graph.languages.lowering import child
from brevi.graph.languages.php import markers
from brevi.graph.languages.php.names import method_key
from brevi.graph.languages.php.types import doc_start
from brevi.graph.languages.routing import ALWAYS, Named, Own, Part, Style
from brevi.graph.paths import join
from brevi.graph.resolve.values import UNKNOWN, Unit, Value

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.php.extract import Php

_STYLE: Final = Style("symfony", "brace")
_CONTROLLER: Final = "symfony controller"
_EVERY_CONTROLLER: Final = ("attributes", "routing.controllers")
_ANNOTATION: Final = re.compile(rb'@Route\(((?:"[^"]*"|[^")])*)\)')
_ROUTE: Final = re.compile(r"Symfony\.Component\.Routing\.\w+\.Route|Sensio\..*\.Route")


def _state(php: Php, index: int, node: Node, path: Part, name: Part, methods: Part) -> None:
    """A class's route is a prefix for its methods, unless the class is itself the handler."""
    is_method = php.declarations[index].kind == Kind.METHOD
    cls = php.declarations[index].owner if is_method else index
    body = next(each for each in (node, *ancestors(node)) if each.type == "class_declaration")
    if child(body, "abstract_modifier"):
        return
    php.provide(_CONTROLLER, cls)
    if is_method:
        router = body if body.id in php.routing.routers else Own(cls)
        php.routing.route(_STYLE, node, router, methods, path, Own(index), name=name, when=ALWAYS)
    elif len(re.findall(r"[\[@,] ?Route\(", text(body))) <= 1 and "__invoke(" in text(body):
        handler = php.ref(Member(php.declared(cls), method_key("__invoke")))
        php.routing.route(_STYLE, node, Own(cls), methods, path, handler, name=name, when=ALWAYS)
    else:
        php.routing.router(_STYLE, body, parent=Own(cls), prefix=path, name=name, when=ALWAYS)


def _attribute(php: Php, marker: Marker) -> None:
    is_in_class = any([each.type == "class_declaration" for each in ancestors(marker.node)])
    if _ROUTE.fullmatch(marker.name) and is_in_class:
        labels = iter(("path", "name"))
        given = {each.label or next(labels, ""): each.node for each in marker.arguments}
        paths = markers.items(given["path"]) if "path" in given else None  # one for each locale
        _state(php, marker.declaration, marker.node, paths, given.get("name"), given.get("methods"))


def _annotations(php: Php, marker: Marker) -> None:
    if php.spells(b"@Route(") and _ROUTE.fullmatch(php.imports.class_name("Route")):
        node = marker.node
        holder = node.parent and node.parent.parent if node.type == "method_declaration" else None
        if holder is not None and holder.type == "class_declaration":
            if holder.id not in php.routing.routers and marker.name != "__construct":
                _read_annotations(php, php.klass, holder)
            _read_annotations(php, marker.declaration, node)


def _read_annotations(php: Php, index: int, node: Node) -> None:
    start = doc_start(php, node)
    for found in _ANNOTATION.finditer(php.written, start, node.start_byte) if start >= 0 else ():
        pairs = re.findall(r'(?:(\w+) *= *)?("[^"]*"|\{[^}]*\})', found[1].decode(errors="replace"))
        given = {key or "path": re.findall('"([^"]*)"', value) for key, value in pairs}
        _state(php, index, node, given.get("path"), given.get("name"), given.get("methods"))


def _chain(call: Node) -> dict[str, Node]:
    """The first argument of each call that is chained on one."""
    found: dict[str, Node] = {}
    while (outer := call.parent) is not None and outer.child_by_field_name("object") == call:
        call = outer
        found.update({text(call_parts(call).callee): e for _, e in call_parts(call).arguments[:1]})
    return found


def _configure(php: Php, marker: Marker) -> None:
    if not php.spells(b"RoutingConfigurator") or text(marker.node.children[0]) != "$routes":
        return
    node, given, chain = marker.node, marker.arguments, _chain(marker.node)
    if marker.last_name == "add" and given[1:]:
        listed = markers.items(chain["controller"]) if "controller" in chain else []
        written = "::".join([markers.constant(php, each) for each in listed])
        cls, _, method = written.partition("::")
        ref = php.ref(Member(php.class_name(f"\\{cls}"), method_key(method or "__invoke")))
        handler, methods = Named(ref, written.rpartition(".")[2]), chain.get("methods")
        path, title = markers.items(given[1].node), given[0].node
        php.routing.route(_STYLE, node, None, methods, path, handler, name=title, when=ALWAYS)
    elif given and given[0].string:
        later = re.findall(rb"""->import\(['"]([^'"]+)""", php.source[node.end_byte :])
        folders = "\n".join([given[0].string, *[each.decode(errors="replace") for each in later]])
        found = php.ref(FrameworkValue("php.symfony_routes", "controllers", (), folders))
        prefix, name = chain.get("prefix"), chain.get("namePrefix")
        php.routing.mount(_STYLE, node, None, found, prefix=prefix, name=name, when=ALWAYS)


def _link(php: Php, marker: Marker) -> None:
    receiver = text(marker.node.child_by_field_name("object")).lower()
    is_link = marker.last_name != "generate" or receiver.endswith(("router", "urlgenerator"))
    if marker.arguments and is_link:
        method = "get" if marker.last_name == "redirectToRoute" else None
        php.routing.request(_STYLE, marker.node, method=method, name=marker.arguments[0].node)


def _request(php: Php, marker: Marker) -> None:
    receiver = text(marker.node.child_by_field_name("object")).lower()
    if marker.arguments[1:] and receiver.endswith("client") and "tests/" in php.path.lower():
        method, url = [each.node for each in marker.arguments[:2]]
        php.routing.request(_STYLE, marker.node, method=method, url=url)


class SymfonyRoutes(Framework):
    decorators: ClassVar = {"Route": _attribute}
    declarations: ClassVar = {"*": _annotations}
    calls: ClassVar = {
        "add import": _configure,
        "generateUrl generate redirectToRoute": _link,
        "request jsonRequest xmlHttpRequest": _request,
    }

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        """The controllers in the first of some folders, and in none of the others."""
        source = f"{unit.path.rpartition('config/')[0]}src"
        folders = [
            source if each in _EVERY_CONTROLLER else join(unit.folder, each.partition("*")[0])
            for each in node.detail.split("\n")
        ]
        own, *later = [each if each.endswith(".php") else f"{each}/" for each in folders]
        found = [
            self.evaluator.declared(cls)
            for path in self.files.providers(_CONTROLLER)
            if path.startswith(own) and not path.startswith(tuple(later))
            for cls in self.files.provided_by(self.files.unit(path), _CONTROLLER)
        ]
        return self.values.union(found) if found else UNKNOWN


FRAMEWORK: Final = SymfonyRoutes
