"""Reports calls and attributes to the frameworks, and reads the constants in their arguments."""

from __future__ import annotations

from typing import TYPE_CHECKING

from brevi.graph.expressions import Call, Ref
from brevi.graph.frameworks.base import Argument, Marker
from brevi.graph.languages.lowering import parts
from brevi.graph.languages.php.namespaces import NAMES

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.php.extract import Php


def report_call(php: Php, name: str, node: Node, result: Ref) -> Ref:
    """Return the call's value. A method's marker is `.get`, or `Shop.Route.get` if it is static."""
    if not php.is_watched("calls", name) or type(call := php.nodes[result]) is not Call:
        return result
    if node.type != "function_call_expression":
        scope = node.child_by_field_name("scope")
        is_named = scope is not None and scope.type in NAMES
        name = f"{php.imports.class_name(php.text(scope)) if scope and is_named else ''}.{name}"
    given = arguments(php, node.child_by_field_name("arguments"), call.arguments)
    return php.report("calls", Marker(name, node, php.klass, call.callee, given, result)) or result


def arguments(php: Php, listed: Node | None, values: tuple[Ref, ...]) -> list[Argument]:
    written = [inner for each in parts(listed) if (inner := parts(each))]
    return [
        Argument(inner[-1], php.text(inner[0]) if inner[1:] else "", strings(php, inner[-1]), value)
        for inner, value in zip(written, values, strict=False)
    ]


def string(php: Php, node: Node | None) -> str | None:
    """The text of a string that has no variables."""
    if node is None or node.type not in ("string", "encapsed_string"):
        return None
    if any([each.type not in ("string_content", "escape_sequence") for each in parts(node)]):
        return None
    return php.text(node)[1:-1].replace("\\\\", "\\")


def items(node: Node) -> list[Node]:
    """The values of an array, or else the node alone."""
    is_array = node.type == "array_creation_expression"
    return [inner[-1] for each in parts(node) if (inner := parts(each))] if is_array else [node]


def entries(node: Node) -> list[tuple[Node, Node]]:
    """The keys and values of an array."""
    listed = map(parts, parts(node)) if node.type == "array_creation_expression" else ()
    return [(inner[0], inner[-1]) for inner in listed if len(inner) > 1]


def strings(php: Php, node: Node) -> list[str]:
    return [text for each in items(node) if (text := string(php, each)) is not None]


def constant(php: Php, node: Node) -> str:
    """A string's text, a `::class` as the dotted name, or a constant as `Shop.Events::PAID`."""
    inner = parts(node)
    if node.type != "class_constant_access_expression" or inner[0].type not in NAMES:
        return (string(php, node) or "").lstrip("\\").replace("\\", ".")
    written, name = php.text(inner[0]), php.text(inner[-1])
    written = php.declarations[php.klass].name if written in ("self", "static") else written
    return php.imports.class_name(written) + ("" if name == "class" else f"::{name}")


def named_class(php: Php, node: Node) -> Ref:
    """The class that a `::class` or a string names."""
    return php.class_name("\\" + constant(php, node).replace(".", "\\"))


def base_names(php: Php, node: Node) -> list[str]:
    """The dotted names of what a class's heading extends and implements."""
    clauses = [e for e in node.children if e.type in ("base_clause", "class_interface_clause")]
    return [php.imports.class_name(php.text(name)) for each in clauses for name in parts(each)]
