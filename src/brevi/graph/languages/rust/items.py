"""Lowers Rust's items: types, traits, impls, functions, constants and macro definitions."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import ANY_LIBRARY, Annotated, ClassOf, Member, Ref
from brevi.graph.facts import Flag, Kind, Parameter
from brevi.graph.frameworks.base import Marker
from brevi.graph.languages.keys import Namespace
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.rust import (
    borrows,
    macros,
    modules,
    names,
    ops,
    patterns,
    statements,
    types,
)
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.rust.extract import RustFile

_GENERATED: Final = re.compile(rb"\b([A-Z]\w*+)(?:<[^{};\n]{0,100}?>)?\s++for\s++\$")
_SEE_THROUGH: Final = ("reference_type", "dynamic_type")
_UNNAMED_TYPES: Final = {
    "tuple_type": names.TUPLE,
    "unit_type": names.TUPLE,
    "pointer_type": "Pointer",
    "function_type": "Fn",
}


def _publish(file: RustFile, index: int, namespace: Namespace) -> None:
    key = namespace.key(file.declarations[index].name)
    modules.define(file, file.holder or file.scope, key, index)


def _override(file: RustFile, node: Node, namespace: Namespace) -> None:
    """Tie a type or a constant in an impl to the trait's. Methods have edges for that."""
    impl, name = file.declarations[file.holder], node.child_by_field_name("name") or node
    if impl.kind == Kind.OBJECT and impl.bases:
        trait = file.ref(ClassOf(impl.bases[0]))
        key = namespace.key(file.word(name))
        file.mention(Role.OVERRIDE, file.ref(Member(trait, key, file.context())), name)


def _inherit(file: RustFile, bound: Node) -> None:
    file.recast(Role.INHERIT, types.last_name(bound))


def _own_type(file: RustFile, index: int, variables: tuple[int, ...]) -> Ref:
    arguments = [file.operation(ops.TYPE, file.declared(each)) for each in variables]
    return file.operation(ops.TYPE, file.declared(index), *arguments)


# Types


@handles("struct_item", "union_item", "enum_item")
def _data(file: RustFile, node: Node) -> None:
    body = node.child_by_field_name("body")
    is_enum = node.type == "enum_item"
    has_braces = body is not None and body.type != "ordered_field_declaration_list"
    index = modules.item_symbol(
        file, Kind.ENUM if is_enum else Kind.STRUCT, node, body if has_braces else None
    )
    declaration = file.declarations[index]
    declaration.members = {}
    _publish(file, index, names.TYPE)
    if not has_braces:
        _publish(file, index, names.VALUE)
    with file.inside(index):
        declaration.type_parameters = types.generics(file, node)
        declaration.type = _own_type(file, index, declaration.type_parameters)
        file.bind("Self", file.ref(ClassOf(declaration.type)))
        _fields_of(file, index, body)


def _fields_of(file: RustFile, index: int, body: Node | None) -> None:
    declaration = file.declarations[index]
    if body is not None and body.type == "ordered_field_declaration_list":
        types = [file.lower(each) for each in body.children_by_field_name("type")]
        declaration.parameters = tuple([Parameter(str(n), each) for n, each in enumerate(types)])
        declaration.members = {each.name: each.type for each in declaration.parameters}
    elif body is not None:
        declaration.members = {}
        modules.sequence(file, body.named_children)


@handles("field_declaration")
def _field_declaration(file: RustFile, node: Node) -> None:
    index = modules.item_symbol(file, Kind.FIELD, node)
    file.declarations[index].type = file.lower(node.child_by_field_name("type"))
    if file.declarations[file.owner].members is not None:
        modules.define(file, file.owner, file.declarations[index].name, index)


@handles("enum_variant")
def _variant(file: RustFile, node: Node) -> None:
    body, enum = node.child_by_field_name("body"), file.declarations[file.owner]
    index = modules.item_symbol(file, Kind.CONSTRUCTOR if body else Kind.FIELD, node)
    declaration = file.declarations[index]
    declaration.type, declaration.flags = enum.type, 0
    for namespace in (names.TYPE, names.VALUE) if enum.members is not None else ():
        modules.define(file, file.owner, namespace.key(declaration.name), index)
    with file.inside(index):
        _fields_of(file, index, body)
        file.lower(node.child_by_field_name("value"))


@handles("type_item", "associated_type")
def _alias(file: RustFile, node: Node) -> None:
    index = modules.item_symbol(file, Kind.ALIAS, node)
    declaration, written = file.declarations[index], node.child_by_field_name("type")
    _publish(file, index, names.TYPE)
    with file.inside(index):
        _override(file, node, names.TYPE)
        declaration.type_parameters = types.generics(file, node)
        declaration.type = file.lower(written or node.child_by_field_name("bounds"))
        if written is not None and not file.holder:
            file.scopes.impls.append((_type_name(file, written), index))


# Traits and impls


@handles("trait_item")
def _trait(file: RustFile, node: Node) -> None:
    index = modules.item_symbol(file, Kind.INTERFACE, node, node.child_by_field_name("body"))
    declaration = file.declarations[index]
    _publish(file, index, names.TYPE)
    with file.inside(index):
        this = file.type_variable("Self")
        variables = types.generics(file, node)
        declaration.type_parameters = (this, *variables)
        own = _own_type(file, index, variables)
        file.declarations[this].type = types.all_of(file, [own, file.declarations[this].type])
        declaration.bases = types.type_arguments(file, node.child_by_field_name("bounds"))
        for bound in parts(node.child_by_field_name("bounds")):
            _inherit(file, bound)
        _associated(file, index, node)


@handles("impl_item")
def _impl(file: RustFile, node: Node) -> None:
    """Declare an impl as an object, whose `type` is its self type and whose base is its trait."""
    written, trait = node.child_by_field_name("type"), node.child_by_field_name("trait")
    if written is None:
        return
    index = file.declare(Kind.OBJECT)
    declaration = file.declarations[index]
    declaration.line = node.start_point[0] + 1
    declaration.modifiers = () if modules.is_built(file) else (names.UNBUILT,)
    declaration.modifiers += names.modifiers_of(borrows.borrow_of(file, written))
    with file.inside(index):
        declaration.type_parameters = types.generics(file, node)
        declaration.type = file.lower(written)
        file.bind("Self", file.ref(ClassOf(declaration.type)))
        if trait is not None:
            declaration.bases = (file.lower(trait),)
            _inherit(file, trait)
        name = _type_name(file, written)
        file.scopes.impls.append((names.ANY_TYPE if name in file.locals else name, index))
        file.prefix += ("Tuple" if name == names.TUPLE else name) + "."
        _associated(file, index, node)


def _type_name(file: RustFile, node: Node) -> str:
    while node.type in _SEE_THROUGH or node.type == "bounded_type":
        node = node.children[0 if node.type == "bounded_type" else -1]
    if node.type == "array_type":
        return "Array" if node.child_by_field_name("length") else "Slice"
    return _UNNAMED_TYPES.get(node.type) or file.word(types.last_name(node))


def _associated(file: RustFile, index: int, node: Node) -> None:
    file.declarations[index].members = {}
    outer = file.holder, file.container
    file.holder, file.container = index, file.declared(index)
    if (body := node.child_by_field_name("body")) is not None:
        modules.sequence(file, body.named_children)
    file.holder, file.container = outer


# Values


@handles("function_item", "function_signature_item")
def _function(file: RustFile, node: Node) -> None:
    field = node.child_by_field_name
    body, holder = field("body"), file.holder
    index = modules.item_symbol(file, Kind.METHOD if holder else Kind.FUNCTION, node, body)
    declaration = file.declarations[index]
    if file.declarations[holder].kind == Kind.OBJECT:
        # An impl is no symbol, so nothing else in an outline says whose method this is.
        owner = file.prefix.split(".")[-2]
        declaration.signature = declaration.signature.replace("fn ", f"fn {owner}::", 1)
    _publish(file, index, names.VALUE)
    outer = file.locals, file.body
    # An item cannot see the locals around it. A method keeps its impl's type parameters.
    file.locals = {key: ref for key, ref in file.locals.items() if holder and key[-1:] != ")"}
    with file.inside(index):
        declaration.type_parameters = types.generics(file, node)
        for parameter in parts(field("parameters") or node):
            if parameter.type in ("parameter", "self_parameter"):
                _parameter(file, index, parameter)
        declaration.type = result = file.lower(field("return_type"))
        modifiers = [each for each in node.named_children[:2] if each.type == "function_modifiers"]
        if modifiers and "async" in file.text(modifiers[0]):
            declaration.type = statements.future(file, result)
        file.report("declarations", Marker(declaration.name, node, index))
        file.holder, file.body = 0, statements.Body(declaration.name, result)
        file.expect(file.lower(body), result)
    file.holder = holder
    file.locals, file.body = outer


def _parameter(file: RustFile, function: int, node: Node) -> None:
    declaration, pattern = file.declarations[function], node.child_by_field_name("pattern")
    if pattern is None:
        type_ = file.operation(ops.TYPE, file.lookup("Self"))
    else:
        type_ = file.lower(node.child_by_field_name("type"))
    declaration.parameters += (Parameter("", type_),)
    borrow = borrows.borrow_of(file, node.child_by_field_name("type") or node)
    if pattern is None or pattern.type == "self":
        declaration.flags |= Flag.TAKES_RECEIVER
        declaration.modifiers += (names.CONSUMES,) * (not borrow)
        file.bind(names.VALUE.key("self"), file.ref(Annotated(type_, "self")))
        borrows.mark_borrowed(
            file, "self", borrow or names.borrow_in(file.declarations[file.holder])
        )
    else:
        patterns.bind(file, file.ref(Annotated(type_)), pattern)
        if pattern.type == "identifier":
            borrows.mark_borrowed(file, file.word(pattern), borrow or names.OWNED)
        if len(declaration.parameters) == 1:
            declaration.modifiers += names.modifiers_of(borrow)


@handles("const_item", "static_item")
def _constant(file: RustFile, node: Node) -> None:
    value = node.child_by_field_name("value")
    index = modules.item_symbol(file, Kind.VARIABLE, node, value)
    _publish(file, index, names.VALUE)
    with file.inside(index):
        _override(file, node, names.VALUE)
        holder, file.holder = file.holder, 0
        type_, macro = file.lower(node.child_by_field_name("type")), file.thread_local
        file.expect(file.lower(value), type_)
        if macro:
            type_ = file.if_from(macro, ANY_LIBRARY, file.builtin("LocalKey", type_), type_)
        file.declarations[index].type = type_
        file.holder = holder


@handles("macro_definition")
def _macro_definition(file: RustFile, node: Node) -> None:
    index = modules.item_symbol(file, Kind.MACRO, node)
    declaration = file.declarations[index]
    declaration.signature = f"macro_rules! {declaration.name}"
    declaration.modifiers += (names.TAKES_WORDS,) * macros.takes_words(file, node)
    _publish(file, index, names.MACRO)
    if modules.has_attribute(file, "macro_export"):
        file.provide(names.macro_key(declaration.name), index)
    for trait in _GENERATED.findall(file.source, node.start_byte, node.end_byte):
        file.provides.append(names.generated_key(trait.decode()))
