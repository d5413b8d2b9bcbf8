"""Lowers functions, initialisers, subscripts and properties."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    Annotated,
    ClassOf,
    Ref,
    This,
)
from brevi.graph.facts import Flag, Kind, Parameter, Passing
from brevi.graph.frameworks.base import Marker
from brevi.graph.languages.keys import Namespace
from brevi.graph.languages.lowering import child, handles, has_token, parts
from brevi.graph.languages.swift import literals, names, ops, patterns, statements, types
from brevi.graph.languages.swift.names import (
    ASYNC,
    DISFAVOURED,
    FUNCTION,
    STATIC,
    SUBSCRIPT,
    global_key,
)
from brevi.graph.languages.swift.types import after

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.swift.extract import SwiftFile

_ACCESS: Final = {
    **dict.fromkeys(("private", "fileprivate"), Flag.PRIVATE),
    **dict.fromkeys(("public", "open", "package"), 0),
    "internal": Flag.PACKAGE_PRIVATE,
}
_KEYWORDS: Final = {
    "init_declaration": "init",
    "deinit_declaration": "deinit",
    "subscript_declaration": SUBSCRIPT,
}
_ACCESSORS: Final = ("computed_property", "willset_didset_block")


def modifiers(file: SwiftFile, node: Node) -> list[str]:
    written = child(node, "modifiers")
    words = [file.text(each) for each in written.children] if written else []
    return [*words, "class"] if has_token(node, "class") else words


def access_of(file: SwiftFile, words: list[str]) -> int:
    return next((_ACCESS[word] for word in words if word in _ACCESS), file.access)


def add_symbol(file: SwiftFile, kind: str, name: Node, whole: Node, end: Node | None = None) -> int:
    index = file.symbol(kind, name, whole, end.start_byte if end else None, file.name(name))
    file.declarations[index].doc = file.comment_above(whole.start_byte)
    file.declarations[index].flags = access_of(file, modifiers(file, whole))
    place = file.enter(index)
    attribute_uses(file, whole)
    file.leave(place)
    return index


def attribute_uses(file: SwiftFile, node: Node) -> None:
    """An attribute may name a property wrapper, a result builder or a global actor."""
    for attribute in parts(child(node, "modifiers")):
        file.lower(child(attribute, "user_type"))


def publish(file: SwiftFile, key: str, index: int) -> None:
    """Make a declaration a member of the enclosing type, or a global."""
    members = file.declarations[file.owner].members
    if not file.owner:
        file.provide(global_key(key), index)
    elif members is not None:
        file.add_overload(members, key, file.declared(index))


def _in_type(file: SwiftFile) -> bool:
    return bool(file.owner) and file.owner == file.enclosing


def _set_receiver(file: SwiftFile, node: Node) -> Namespace:
    """Set the value of `self` inside a member, and return the namespace of the member's key."""
    if not _in_type(file):
        return names.INSTANCE
    words = modifiers(file, node)
    is_static = "static" in words or "class" in words
    this = file.ref(This(file.enclosing))
    file.receiver = file.ref(ClassOf(this)) if is_static else this
    return STATIC if is_static else names.INSTANCE


def _requirement(file: SwiftFile) -> int:
    return Flag.ABSTRACT if file.declarations[file.owner].kind == Kind.INTERFACE else 0


# Functions


def hoist(file: SwiftFile, statements: list[Node]) -> None:
    """Bind the functions of a block, which may be called above their declarations."""
    seen: dict[str, Ref] = {}
    for node in statements:
        if node.type == "function_declaration" and (index := _function_symbol(file, node)):
            file.hoisted[node.start_byte] = index
            name = file.declarations[index].name
            file.add_overload(seen, name, file.declared(index))
            file.bind(name, seen[name])


def _function_symbol(file: SwiftFile, node: Node) -> int:
    keyword = _KEYWORDS.get(node.type)
    name = node.child_by_field_name("name")
    if keyword:
        name = next((each for each in node.children if each.type == keyword), None)
    if name is None:
        return 0
    kind = Kind.METHOD if _in_type(file) else Kind.FUNCTION
    body = child(node, "function_body") or child(node, "computed_property")
    return add_symbol(file, Kind.CONSTRUCTOR if keyword == "init" else kind, name, node, body)


@handles("function_declaration", "protocol_function_declaration", *_KEYWORDS)
def _function(file: SwiftFile, node: Node) -> None:
    index = file.hoisted.pop(node.start_byte, 0) or _function_symbol(file, node)
    if not index:
        return
    declaration, receiver = file.declarations[index], file.receiver
    declaration.flags |= _requirement(file)
    declaration.modifiers += (ASYNC,) * has_token(node, "async")
    if "@_disfavoredOverload" in modifiers(file, node):
        declaration.modifiers += (DISFAVOURED,)
    publish(file, _set_receiver(file, node).key(FUNCTION.key(declaration.name)), index)
    with file.inside(index):
        types.type_parameters(file, node)
        declaration.parameters = _parameters(file, node)
        declaration.type = file.lower(after(node, "->"))
        if declaration.kind == Kind.CONSTRUCTOR:
            declaration.type = file.receiver
        statements.body(file, child(node, "function_body"), declaration.type)
        _accessors(file, child(node, "computed_property"), declaration.type)
    file.receiver = receiver


def _parameters(file: SwiftFile, node: Node) -> tuple[Parameter, ...]:
    parameters: list[Parameter] = []
    values: list[tuple[str, Ref]] = []
    for position, each in enumerate(node.children):
        if each.type == "parameter":
            written = [name for name in each.children if name.type == "simple_identifier"]
            words = [file.local_name(name).strip("`") for name in written]
            type_ = file.lower(after(each, ":"))
            has_label = len(words) > 1 or node.type != "subscript_declaration"
            label = words[0] if words and has_label and words[0] != "_" else ""
            is_rest = has_token(each, "...")
            if "@autoclosure" in file.text(each):
                parameters.append(Parameter(label, file.operation(ops.RETURNED, type_)))
            else:
                passing = Passing.REST if is_rest else Passing.POSITION
                parameters.append(Parameter(label, type_, is_rest, passing))
            held = file.builtin("Array", type_) if is_rest else type_
            values += [(name, file.ref(Annotated(held))) for name in words[-1:]]
        elif parameters and node.field_name_for_child(position) == "default_value":
            last = parameters[-1]
            file.expect(file.lower(each), last.type)
            parameters[-1] = Parameter(last.name, last.type, True, last.passing)
    for name, value in values:
        file.bind(name, value)
    return tuple(parameters)


def _accessors(file: SwiftFile, node: Node | None, type_: Ref) -> None:
    if node is None:
        return
    statements.body(file, node, type_)
    for each in parts(node):
        if each.type != "statements":
            mark = file.open()
            name = child(each, "simple_identifier")
            if each.type != "computed_getter":
                implied = "oldValue" if each.type == "didset_clause" else "newValue"
                file.bind(file.name(name) if name else implied, file.ref(Annotated(type_)))
            statements.body(file, each, type_)
            file.close(mark)


# Properties and variables


@handles("property_declaration", "protocol_property_declaration")
def _variables(file: SwiftFile, node: Node) -> None:
    groups: list[dict[str, Node]] = []
    for position, each in enumerate(node.children):
        if each.type == "pattern":
            groups.append({"pattern": each})
        elif groups:
            is_value = node.field_name_for_child(position) == "value"
            groups[-1]["value" if is_value else each.type] = each
    # In `var a, b: Int` the last type is that of all.
    for position in range(len(groups) - 2, -1, -1):
        if set(groups[position]) == {"pattern", ","}:
            later = groups[position + 1].get("type_annotation")
            groups[position].update({"type_annotation": later} if later else {})
    for group in groups:
        name = child(group["pattern"], "simple_identifier")
        if name is not None and (_in_type(file) or file.depth == 1):
            _property(file, node, name, group)
        else:
            value = _initial(file, group)
            patterns.bind(file, value, True, group["pattern"])
            for kind in _ACCESSORS:
                _accessors(file, group.get(kind), value)


def _initial(file: SwiftFile, group: dict[str, Node]) -> Ref:
    """The type of a variable: its annotation, or else the type of its value."""
    type_ = file.lower(group.get("type_annotation"))
    value = file.lower_for(type_, group.get("value"))
    file.expect(value, type_)
    file.contextual.discard(value)
    return file.ref(Annotated(type_)) if type_ else literals.defaulted(file, value)


def _from_wrapper(file: SwiftFile, node: Node, index: int) -> Ref:
    """The type that a framework's property wrapper gives to a property that states none."""
    for attribute in parts(child(node, "modifiers") or node):
        written = child(attribute, "user_type") if attribute.type == "attribute" else None
        if written and file.is_watched("decorators", name := file.text(written)):
            marker = Marker(name, attribute, index, types.type_name(file, name))
            if type_ := file.report("decorators", marker):
                return type_
    return NOTHING


def _property(file: SwiftFile, node: Node, name: Node, group: dict[str, Node]) -> None:
    computed, requirement = group.get("computed_property"), _requirement(file)
    plain = Kind.FIELD if file.owner else Kind.VARIABLE
    end = computed or group.get("willset_didset_block") or group.get("=")
    index = add_symbol(file, Kind.PROPERTY if computed or requirement else plain, name, node, end)
    declaration, receiver = file.declarations[index], file.receiver
    declaration.flags |= requirement
    side = _set_receiver(file, node)
    publish(file, side.key(declaration.name), index)
    with file.inside(index):
        declaration.type = _initial(file, group) or _from_wrapper(file, node, index)
        for kind in _ACCESSORS:
            _accessors(file, group.get(kind), declaration.type)
    file.receiver = receiver
    binding = child(node, "value_binding_pattern")
    is_fixed = "value" in group and binding is not None and has_token(binding, "let")
    if file.owner and not (computed or side is STATIC or is_fixed):
        annotation = group.get("type_annotation")
        has_default = (
            "value" in group
            or annotation is None
            or file.text(annotation).endswith(("?", "!"))
            or any(word.startswith("@") for word in modifiers(file, node))
        )
        file.memberwise.append(Parameter(declaration.name, declaration.type, has_default))
