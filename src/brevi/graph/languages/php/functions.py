"""Lowers functions, methods and closures, and the properties that hooks or parameters declare."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    Annotated,
    Builtin,
    ClassOf,
    InferredParameter,
    NamedType,
    Operation,
    Ref,
)
from brevi.graph.facts import Flag, Kind, Parameter, Passing
from brevi.graph.frameworks.base import Argument, Marker
from brevi.graph.languages.flow import Flow
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.php import ops
from brevi.graph.languages.php.names import (
    ARRAY,
    CONSTRUCTOR,
    FUNCTION,
    PROMOTED,
    PROPERTY,
    global_key,
    method_key,
)
from brevi.graph.languages.php.statements import Frame
from brevi.graph.languages.php.types import (
    declare_templates,
    is_vague,
    mention_tags,
    stated_type,
    tagged_type,
    tagged_variables,
    tags_above,
)

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.php.extract import Php

_MODIFIERS: Final = {
    "static": Flag.STATIC,
    "abstract": Flag.ABSTRACT,
    "private": Flag.PRIVATE,
    "final": Flag.FINAL,
}


def add_symbol(
    php: Php, kind: str, name_node: Node, node: Node, end: Node | None, name: str = ""
) -> int:
    """Add a symbol with its modifiers and its documentation. Its signature stops at `end`."""
    stop = end.start_byte if end else node.end_byte
    index = php.symbol(kind, name_node, node, stop, name)
    declaration = php.declarations[index]
    doc = php.comment_above(node.start_byte)
    declaration.doc = "" if doc.lower().startswith("{@inheritdoc}") else doc
    for child in node.named_children:
        if child.type.endswith("_modifier"):
            declaration.flags |= _MODIFIERS.get(php.text(child).lower(), 0)
        elif child.type == "attribute_list":
            declaration.signature = php.heading(child.end_byte, stop).lstrip()
            place = php.enter(index)
            php.lower(child)
            php.leave(place)
        else:
            break
    return index


@handles("function_definition")
def _function(php: Php, node: Node) -> None:
    name = node.child_by_field_name("name")
    if name is None:
        return
    index = add_symbol(php, Kind.FUNCTION, name, node, node.child_by_field_name("body"))
    php.provide(global_key(FUNCTION, php.imports.namespace + php.text(name)), index)
    klass, php.klass = php.klass, 0
    lower_function(php, index, node, {})
    php.klass = klass


@handles("method_declaration")
def _method(php: Php, node: Node) -> None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name is None:
        return
    key = method_key(php.text(name))
    index = add_symbol(
        php, Kind.CONSTRUCTOR if key == CONSTRUCTOR else Kind.METHOD, name, node, body
    )
    if body is None:
        php.declarations[index].flags |= Flag.ABSTRACT
    php.add_member(key, php.declared(index))
    lower_function(php, index, node, {"$this": php.this()})


@handles("anonymous_function", "arrow_function")
def _closure(php: Php, node: Node) -> Ref:
    index = php.declare(Kind.LAMBDA)
    clauses = [each for each in parts(node) if each.type == "anonymous_function_use_clause"]
    used = [php.text(each) for clause in clauses for each in parts(clause)]
    for clause in clauses:
        php.descend(clause)
    names = {"$this", *[each.lstrip("& ") for each in used]}
    sees_all = node.type == "arrow_function"
    seen = {key: ref for key, ref in php.flow.items() if sees_all or key.partition(".")[0] in names}
    after = lower_function(php, index, node, seen)
    for name in [each.lstrip("& ") for each in used if each.startswith("&")]:
        php.remember(name, php.union([php.flow.get(name, NOTHING), after.get(name, NOTHING)]))
    php.contextual.add(php.declared(index))
    return php.declared(index)


def lower_function(php: Php, index: int, node: Node, flow: Flow) -> Flow:
    """Lower a function's parameters and body. Returns the flow at its end."""
    outer = php.flow, php.reachable, php.frame, php.doc_names
    php.flow, php.reachable, php.frame = flow, True, Frame()
    place = php.enter(index)
    tags = tags_above(php, node)
    declare_templates(php, tags)
    if tags:
        mention_tags(php, node)
    documented = tagged_variables(php, tags, "param")
    parameters = node.child_by_field_name("parameters")
    php.declarations[index].parameters = tuple(
        [
            _parameter(php, index, position, each, documented)
            for position, each in enumerate(parts(parameters))
        ]
    )
    body = node.child_by_field_name("body")
    value = php.lower(body)
    if body is not None and body.type != "compound_statement":
        php.frame.returns.append(value)
    _result(php, index, node, tagged_type(php, tags, "return"))
    php.leave(place)
    end = php.flow
    php.flow, php.reachable, php.frame, php.doc_names = outer
    return end


def _parameter(
    php: Php, index: int, position: int, node: Node, documented: dict[str, Ref]
) -> Parameter:
    name_node, type_node = node.child_by_field_name("name"), node.child_by_field_name("type")
    if name_node is None:
        return Parameter("")
    name = php.text(name_node).lstrip("& ")
    default = node.child_by_field_name("default_value")
    php.lower(node.child_by_field_name("attributes"))
    fallback = php.lower(default)
    is_promoted = node.type == "property_promotion_parameter"
    noted = documented.get(name, NOTHING)
    if is_promoted and not noted:
        noted = tagged_type(php, tags_above(php, node), "var")
    if default is not None and type(php.nodes[noted]) is ClassOf:
        _default_class(php, index, noted, default, fallback)
    type_ = stated_type(php, type_node, noted)
    if not noted and is_vague(php, type_node):
        type_ = _inherited(php, index, str(position), type_)
    passed = (
        php.ref(InferredParameter(php.declared(index), position))
        if is_vague(php, type_node)
        else NOTHING
    )
    is_rest = node.type == "variadic_parameter"
    value = php.ref(Annotated(type_, source=NOTHING if is_rest else passed)) if type_ else passed
    if php.declarations[index].kind == Kind.LAMBDA and not noted and is_vague(php, type_node):
        value = php.operation(ops.FIRST, passed, value) if type_ else passed
    php.remember(name, php.ref(Builtin(ARRAY, (php.scalar, value), passed)) if is_rest else value)
    php.store(passed, fallback)
    if is_promoted:
        _promote(php, node, name_node, type_)
        php.store(php.frame.promoted.get(php.text(name_node), NOTHING), passed)
    else:
        php.other(name_node)
    passing = Passing.REST if is_rest else Passing.POSITION
    return Parameter(name[1:], type_, default is not None, passing)


def _default_class(php: Php, index: int, class_string: Ref, default: Node, value: Ref) -> None:
    """The default of a `class-string<T>` is what `T` is when a call leaves it out."""
    if default.type == "string":
        name = php.text(default).strip("'").replace("\\\\", "\\")
        value = php.class_name("\\" + name)
    for template in php.declarations[index].type_parameters:
        if class_string == php.ref(ClassOf(php.ref(NamedType(php.declared(template))))):
            php.declarations[template].value = php.operation(ops.INSTANCE, value)


def _result(php: Php, index: int, node: Node, documented: Ref) -> None:
    written = node.child_by_field_name("return_type")
    declaration, frame = php.declarations[index], php.frame
    type_ = stated_type(php, written, documented)
    if php.klass and set(frame.returns) == {php.this()} and declaration.kind == Kind.METHOD:
        # It returns its receiver, though PHPDoc may say that the type arguments change.
        named = php.nodes[documented]
        type_ = type_ if type(named) is NamedType and named.arguments else php.this()
    elif is_vague(php, written) and documented in (NOTHING, php.array_of(NOTHING)):
        inferred = php.union(frame.returns)
        if frame.yields:
            inferred = php.builtin("Generator", NOTHING, php.union(frame.yields))
        if inferred:
            type_ = php.operation(ops.FIRST, inferred, type_) if type_ else inferred
            declaration.flags |= Flag.INFERRED
        type_ = _inherited(php, index, "", type_)
    elif is_vague(php, written):
        php.store(php.declared(index), php.union(frame.returns))
    declaration.type = type_
    if declaration.kind == Kind.METHOD:
        returned = [Argument(node, value=each) for each in frame.returns]
        php.report("declarations", Marker(declaration.name, node, index, NOTHING, returned))


def _inherited(php: Php, index: int, position: str, own: Ref) -> Ref:
    """A parameter or result with a vague type takes the type in the method that it overrides."""
    declaration = php.declarations[index]
    if declaration.kind != Kind.METHOD or not php.declarations[php.klass].bases:
        return own
    detail = f"{method_key(declaration.name)} {position}"
    return php.ref(Operation(ops.INHERITED, (php.this(), own), detail))


def _promote(php: Php, parameter: Node, name: Node, type_: Ref) -> None:
    if php.klass:
        place = php.enter(php.klass)
        index = declare_property(php, parameter, name, type_)
        php.declarations[index].modifiers = (PROMOTED,)
        php.frame.promoted[php.text(name)] = php.declared(index)
        mention_tags(php, parameter)
        php.leave(place)


def declare_property(php: Php, node: Node, name_node: Node, type_: Ref) -> int:
    """A property with hooks runs code when it is used, so its uses are references."""
    name = php.text(name_node).lstrip("&$ ")
    hooks = next((each for each in parts(node) if each.type == "property_hook_list"), None)
    index = add_symbol(php, Kind.PROPERTY if hooks else Kind.FIELD, name_node, node, hooks, name)
    php.declarations[index].type = type_
    php.declarations[index].column = name_node.end_point[1] - len(name.encode())
    php.add_member(PROPERTY.key(name), php.declared(index))
    place = php.enter(index)
    for hook in parts(hooks):
        lower_function(php, php.declare(Kind.LAMBDA), hook, {"$this": php.this(), "$value": type_})
    php.leave(place)
    return index
