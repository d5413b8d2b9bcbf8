"""Lowers Python's calls, including those that make types: `super`, `cast`, `TypeVar`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, SPREAD, Annotated, Call, ClassOf, NamedType, Ref, Super
from brevi.graph.facts import Kind, Use
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.python import ops
from brevi.graph.languages.python.hints import lower_hint

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.python.extract import Python

_SPECIAL_CALLS: Final = frozenset({"super", "cast", "type", "NewType", "TypeVar", "ParamSpec"})


def attribute_of(py: Python, node: Node, receiver: Ref, name: str) -> Ref:
    if name[:2] != "__":
        return py.member(node, receiver, name)
    if name == "__class__":
        return py.ref(ClassOf(receiver))
    return py.member(node, receiver, py.mangled(name))


@handles("call")
def _call(py: Python, node: Node) -> Ref:
    children = node.named_children
    function, argument_list = children[0], children[-1]
    kind, name_node, name = function.type, function, ""
    if kind == "attribute":
        inner = function.named_children
        name_node, name = inner[-1], py.text(inner[-1])
        receiver = py.receiver(inner[0])
        callee = attribute_of(py, function, receiver, name)
    elif kind == "identifier":
        name = py.text(function)
        callee = py.name(name)
    else:
        callee = py.lower(function)
        if kind == "subscript" and function.named_children[0].type == "identifier":
            name = py.text(function.named_children[0])
        elif kind == "call" and type(py.nodes[callee]) is ClassOf:
            name = "type"
    arguments, labels = _arguments(py, argument_list)
    ref = py.call(Call(callee, arguments, labels))
    if name:
        py.site(Use.CALL, ref, name_node, name)
    if name in _SPECIAL_CALLS:
        return (
            _special_call(py, py.qualified(py.text(function)), parts(argument_list), arguments)
            or ref
        )
    return ref


def _arguments(py: Python, node: Node) -> tuple[tuple[Ref, ...], tuple[str, ...]]:
    if node.type != "argument_list":
        return (py.lower(node),), ()
    values: list[Ref] = []
    labels: dict[int, str] = {}
    for argument in node.named_children:
        kind = argument.type
        if kind == "keyword_argument":
            inner = argument.named_children
            labels[len(values)] = py.text(inner[0])
            values.append(py.lower(inner[-1]))
        elif kind != "comment":
            if kind.endswith("splat"):
                labels[len(values)] = SPREAD
            values.append(py.lower(argument))
    if not labels:
        return tuple(values), ()
    return tuple(values), tuple([labels.get(index, "") for index in range(len(values))])


def _special_call(py: Python, qualified: str, nodes: list[Node], arguments: tuple[Ref, ...]) -> Ref:
    module, _, name = qualified.rpartition(".")
    if qualified == "super":
        if len(arguments) == 2 and py.text(nodes[0]) != py.declarations[py.klass].name:
            return py.operation(ops.SUPER, *arguments)
        return py.ref(Super(py.klass)) if py.klass else NOTHING
    if qualified == "type" and len(arguments) == 1:
        return py.ref(ClassOf(arguments[0]))
    if module not in ("typing", "typing_extensions") or not nodes:
        return NOTHING
    if name == "cast":
        return py.ref(Annotated(lower_hint(py, nodes[0]), "cast"))
    if name == "NewType":
        return py.ref(ClassOf(py.ref(NamedType(arguments[-1]))))
    return _type_variable(py, nodes)


def _type_variable(py: Python, nodes: list[Node]) -> Ref:
    index = py.declare(Kind.TYPE_PARAMETER, py.string_text(nodes[0]))
    variable = py.declarations[index]
    for keyword in nodes:
        if keyword.type == "keyword_argument":
            label, value = keyword.named_children[0], keyword.named_children[-1]
            if py.text(label) == "bound":
                variable.type = lower_hint(py, value)
            elif py.text(label) == "default":
                variable.value = lower_hint(py, value)
    return py.declared(index)
