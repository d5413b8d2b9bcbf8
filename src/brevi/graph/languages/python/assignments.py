"""Lowers Python's assignments and imports, which bind names and declare variables."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    Annotated,
    Call,
    ClassOf,
    Import,
    Member,
    Name,
    Ref,
    This,
)
from brevi.graph.facts import Kind, Use
from brevi.graph.frameworks.base import Argument, Marker
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.python import ops
from brevi.graph.languages.python.hints import commented_type, if_typing, lower_hint
from brevi.graph.languages.python.names import ALL, IN_ALL, MAY_BE_DESCRIPTOR

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.python.extract import Python

_SEQUENCES: Final = frozenset({"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list"})


def marker_argument(py: Python, node: Node) -> Argument:
    label = ""
    if node.type == "keyword_argument":
        label, node = py.text(node.named_children[0]), node.named_children[-1]
    strings = [py.string_text(each) for each in (node, *node.named_children)]
    return Argument(node, label, [each for each in strings if each])


def assign_items(py: Python, loop: Node, target: Node | None, source: Ref) -> None:
    detail = "async" if loop.children[0].type == "async" else ""
    if target is not None:
        assign(py, target, py.operation(ops.ITERATE, source, detail=detail))


def assign(py: Python, target: Node, value: Ref, stated: Ref = NOTHING) -> None:
    kind = target.type
    if kind == "identifier":
        _assign_name(py, target, value, stated)
    elif kind == "attribute":
        _assign_attribute(py, target, value, stated)
    elif kind in _SEQUENCES:
        items = parts(target)
        starred = next((i for i, item in enumerate(items) if "splat" in item.type), len(items))
        for index, item in enumerate(items):
            if index == starred:
                rest = py.builtin("list", py.operation(ops.ITERATE, value))
                assign(py, item.named_children[-1] if item.named_children else item, rest)
            else:
                position = index if index < starred else index - len(items)
                assign(py, item, py.operation(ops.UNPACK, value, detail=str(position)))
    elif kind in ("as_pattern_target", "parenthesized_expression"):
        for inner in parts(target):
            assign(py, inner, value)
    else:
        py.descend(target)


def _assign_name(py: Python, target: Node, value: Ref, stated: Ref) -> None:
    name = py.text(target)
    scope = py.outer_names.get((py.scope.id, name), py.scope)
    bindings = scope.names.setdefault(name, [])
    if scope.kind == Kind.MODULE or scope.kind == Kind.CLASS:
        owner = py.klass if scope.kind == Kind.CLASS else 0
        index = _variable(py, owner, target, value, stated)
        if owner and (stated or type(py.nodes[value]) is Call):
            py.declarations[index].modifiers = (MAY_BE_DESCRIPTOR,)
        if py.declared(index) not in bindings:
            bindings.append(py.declared(index))
        stated = py.declarations[index].type
    else:
        bindings.append(value)
        stated = (
            scope.stated.setdefault(name, stated) if stated else scope.stated.get(name, NOTHING)
        )
    if stated:
        py.expect(value, stated)
        value = py.operation(ops.ASSIGN, stated, value) if value else stated
    elif value == py.null:
        # What a later turn of a loop or a closure assigns is in the binding, not in the flow.
        value = py.ref(Name(name, scope.id))
    py.remember(name, value)


def _assign_attribute(py: Python, target: Node, value: Ref, stated: Ref) -> None:
    children = target.named_children
    receiver, name_node = py.receiver(children[0]), children[-1]
    name = py.mangled(py.text(name_node))
    attribute = py.read(name_node, py.ref(Member(receiver, name)))
    holder = py.nodes[receiver]
    if type(holder) is ClassOf:
        holder = py.nodes[holder.value]
    if type(holder) is This:
        _variable(py, holder.declaration, name_node, value, stated)
    key = py.text(target)
    if value and key.replace(".", "").isidentifier() and value != py.null:
        py.remember(key, py.operation(ops.STORE, value, attribute))
    else:
        py.forget(key)


def _variable(py: Python, owner: int, name_node: Node, value: Ref, stated: Ref) -> int:
    """Add a value to a variable of the module or a field of a class."""
    key = (owner, py.text(name_node))
    index = py.variables.get(key)
    if index is None:
        place = py.enter(owner)
        py.prefix = py.prefix if owner else ""
        start = name_node.start_byte
        end = py.source.find(b"\n", start)
        index = py.symbol(Kind.FIELD if owner else Kind.VARIABLE, name_node, name_node)
        py.declarations[index].signature = py.heading(start, end if end >= 0 else len(py.source))
        py.variables[key] = index
        py.leave(place)
    if stated and not py.declarations[index].type:
        py.declarations[index].type = stated
    py.assigned.setdefault(index, []).append(value)
    return index


@handles("assignment")
def _assignment(py: Python, node: Node) -> Ref:
    children = node.named_children
    target, right = children[0], node.child_by_field_name("right")
    annotation = node.child_by_field_name("type") if len(children) > 2 or not right else None
    stated = commented_type(py, node.end_byte) if py.has_type_comments else NOTHING
    form = py.imported_name(py.text(annotation)) if annotation is not None else ""
    is_bare = form in ("Final", "ClassVar", "TypeAlias")
    is_certain = annotation is not None and is_bare and py.is_standard(py.text(annotation))
    if is_certain and form == "TypeAlias":
        value = py.ref(ClassOf(lower_hint(py, right)))
    else:
        value = py.lower(right)
    if annotation is not None and not is_certain:
        hint = lower_hint(py, annotation)
        if is_bare:
            meant = py.ref(ClassOf(lower_hint(py, right))) if form == "TypeAlias" else value
            hint = if_typing(py, py.text(annotation), meant, hint)
        stated = py.ref(Annotated(hint))
    assign(py, target, value, stated)
    if py.scope.kind in (Kind.MODULE, Kind.CLASS):
        _top_level_assignment(py, py.text(target), node, right)
    return value


def _top_level_assignment(py: Python, name: str, node: Node, right: Node | None) -> None:
    index = py.variables.get((py.klass, name))
    if index is not None and py.declarations[index].line == node.start_point[0] + 1:
        py.declarations[index].end_line = node.end_point[0] + 1
    if py.klass or right is None:
        return
    if name == "__all__":
        _list_exports(py, right)
    elif index is not None and py.is_watched("declarations", name):
        py.report("declarations", Marker(name, node, index, NOTHING, [marker_argument(py, right)]))


def _list_exports(py: Python, names: Node) -> None:
    """Record `__all__`, unless part of it is computed."""
    items = parts(names)
    is_literal = names.type in ("list", "tuple", "expression_list") and all(
        item.type == "string" for item in items
    )
    py.exports[ALL] = py.exports.get(ALL, py.builtin("list")) if is_literal else NOTHING
    for item in items if is_literal else ():
        py.exports[IN_ALL.key(py.string_text(item))] = NOTHING


@handles("augmented_assignment")
def _augmented(py: Python, node: Node) -> None:
    target, right = node.named_children[0], node.named_children[-1]
    before, operand = py.lower(target), py.lower(right)
    name = py.text(target)
    if name == "__all__":
        _list_exports(py, right)
    elif target.type == "identifier" and name in py.flow:
        operator = node.children[1].type.removesuffix("=")
        py.remember(name, py.operation(ops.UPDATE, before, operand, detail=operator))


@handles("global_statement", "nonlocal_statement")
def _global(py: Python, node: Node) -> None:
    for name in map(py.text, parts(node)):
        outer = py.top if node.type == "global_statement" else py.binder(name, py.scope.parent)
        outer = outer or py.scope.parent or py.top
        py.outer_names[py.scope.id, name] = outer
        py.remember(name, py.ref(Name(name, outer.id)))


@handles("import_statement")
def _import(py: Python, node: Node) -> None:
    for item in parts(node):
        module, alias = _imported(py, item)
        py.site(Use.IMPORT, py.ref(Import(module)), item)
        first = module.partition(".")[0]
        py.define(alias or first, py.ref(Import(module if alias else first)))


@handles("import_from_statement")
def _import_from(py: Python, node: Node) -> None:
    source, *items = parts(node)
    module = "".join(py.text(source).replace("\\", "").split())
    for item in items:
        if item.type == "wildcard_import":
            ref = py.ref(Import(module))
            py.wildcards.append(ref)
        else:
            name, alias = _imported(py, item)
            ref = py.ref(Import(module, name))
            py.define(alias or name, ref)
        py.site(Use.IMPORT, ref, item)


def _imported(py: Python, item: Node) -> tuple[str, str]:
    if item.type == "aliased_import":
        return py.text(item.named_children[0]), py.text(item.named_children[-1])
    return py.text(item), ""
