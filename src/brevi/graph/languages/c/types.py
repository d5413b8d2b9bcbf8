"""Lowers C's types: structs with their fields, enums and typedefs."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Declared, FreeName, NamedType, Ref
from brevi.graph.facts import Kind
from brevi.graph.languages.c import declarators, names, ops
from brevi.graph.languages.lowering import child, handles, parts
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.c.extract import CFile

_MACRO: Final = re.compile(rb"\b[A-Z][A-Z\d_]++\b(?!\s*+\()")
_TAGGED: Final = ("struct_specifier", "union_specifier", "enum_specifier")


def publish(file: CFile, name: str, index: int, position: int) -> None:
    """Bind a name in the file or, inside a function, in the block."""
    if file.in_function:
        file.bind(name, file.declared(index))
        return
    declaration, branch = file.declarations[index], file.branch_at(position)
    if declaration.kind in Kind.CLASSES:
        declaration.modifiers += (names.INACTIVE,) * branch.inactive
    else:
        file.condition(declaration, branch)
    file.provide(names.name_key(name), index)


def returning(file: CFile, type_: Ref, calls: int) -> Ref:
    """Wrap a type in `calls` function types, so that it is the result of that many calls."""
    for _ in range(calls):
        type_ = file.declared(file.declare(Kind.SIGNATURE, "", type_))
    return type_


def named(file: CFile, name: str) -> Ref:
    return file.ref(NamedType(file.locals.get(name) or file.ref(FreeName(name))))


def _written(file: CFile, key: str, node: Node) -> Ref:
    """Record the use of a type's name, and return the type."""
    local = file.locals.get(key)
    if local is None or type(file.nodes[local]) is Declared:
        ref = local or file.own_macro(key, node.start_byte) or file.ref(FreeName(key))
        file.mention(Role.TYPE, ref, node)
    else:
        file.other(node)
    return named(file, key)


def declarator_uses(file: CFile, declarator: Node | None) -> None:
    """Record the names in a declarator's array sizes and parameter lists."""
    pending = [declarator]
    for node in pending:
        if node is None:
            continue
        if node.type == "parameter_declaration":
            file.lower(node.child_by_field_name("type"))
            inner = node.child_by_field_name("declarator")
            if (name := declarators.read(inner).name) is not None:
                file.other(name)
            pending.append(inner)
        elif node.type.endswith("array_declarator"):
            file.lower(node.child_by_field_name("size"))
            pending.append(node.child_by_field_name("declarator"))
        elif node.type == "init_declarator":
            pending.append(node.child_by_field_name("declarator"))
        elif node.type.endswith(("_declarator", "parameter_list")):
            pending += node.named_children


@handles("type_identifier")
def _type_name(file: CFile, node: Node) -> Ref:
    return _written(file, file.text(node), node)


@handles("type_descriptor")
def _descriptor(file: CFile, node: Node) -> Ref:
    declarator_uses(file, node.child_by_field_name("declarator"))
    return file.lower(node.child_by_field_name("type"))


@handles("struct_specifier", "union_specifier", "enum_specifier")
def _specifier(file: CFile, node: Node) -> Ref:
    return _tagged(file, node, node, None)


def _tagged(file: CFile, node: Node, whole: Node, alias: Node | None) -> Ref:
    """Lower a struct, union or enum. One with no tag takes the name that its typedef gives it."""
    tag, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if body is None or (tag and not parts(body) and file.branch_at(body.start_byte).inactive):
        # An empty body under an `#if` is there for a documentation tool.
        return _written(file, names.tag(file.text(tag)), tag) if tag else NOTHING
    is_enum = node.type == "enum_specifier"
    place = (file.owner, file.caller, file.prefix)
    if (name_node := tag or alias) is None:
        index = file.declare(Kind.OBJECT)
    else:
        if not file.in_function:
            file.owner, file.prefix = 0, ""  # a tag inside a struct belongs to the file
        kind = Kind.ENUM if is_enum else Kind.STRUCT
        index = file.documented_symbol(kind, name_node, whole, body.start_byte)
        if tag is None:
            file.declarations[index].signature += f" {{…}} {file.text(name_node)}"
        else:
            publish(file, names.tag(file.text(tag)), index, node.start_byte)
            if not file.in_function:
                file.provide(names.definition_key(names.tag(file.text(tag))), index)
    file.enter(index)
    if is_enum:
        file.descend(body)
    else:
        _fields(file, index, body)
    file.leave(place)
    return file.ref(NamedType(file.declared(index))) if name_node else file.declared(index)


@handles("enumerator")
def _enumerator(file: CFile, node: Node) -> None:
    file.lower(node.child_by_field_name("value"))
    name = node.child_by_field_name("name")
    if name is not None and not file.is_invoked(name):
        is_member = file.declarations[file.owner].kind == Kind.ENUM
        index = file.documented_symbol(Kind.FIELD if is_member else Kind.VARIABLE, name, node)
        publish(file, file.text(name), index, node.start_byte)
    elif name is not None:
        file.mention(
            Role.READ, file.operation(ops.MACRO, file.ref(FreeName(file.text(name)))), name
        )


def _macro_bases(file: CFile, body: Node) -> tuple[Ref, ...]:
    """The macros that stand alone in a struct's body, and so were blanked."""
    found = _MACRO.finditer(file.preprocessed.code, body.start_byte, body.end_byte)
    return tuple(
        fields_of(file, each[0])
        for each in found
        if file.source[each.start() : each.end()].isspace()
        and body.descendant_for_byte_range(*each.span()) == body
    )


def fields_of(file: CFile, macro: bytes) -> Ref:
    return file.operation(ops.FIELDS, file.ref(FreeName(macro.decode())))


def _fields(file: CFile, index: int, body: Node) -> None:
    members = file.members_of(index)
    file.declarations[index].bases += _macro_bases(file, body)
    for item in body.named_children:
        if item.type != "field_declaration":
            continue
        type_ = file.lower(item.child_by_field_name("type"))
        written = item.children_by_field_name("declarator")
        file.lower(child(item, "bitfield_clause"))
        for each in written:
            declarator_uses(file, each)
        if not written and type_:
            file.declarations[index].bases += (type_,)
        for declarator in map(declarators.read, written):
            if declarator.name is not None:
                field = file.symbol(Kind.FIELD, declarator.name, item)
                declaration = file.declarations[field]
                declaration.signature = declaration.signature.partition("{")[0].rstrip()
                declaration.type = returning(file, type_, declarator.calls)
                if not file.prefix:
                    declaration.qualified = declaration.name * (declarator.calls > 0)
                if declaration.name not in members or not file.branch_at(item.start_byte).inactive:
                    members[declaration.name] = file.declared(field)


@handles("type_definition")
def _typedef(file: CFile, node: Node) -> None:
    type_node = node.child_by_field_name("type")
    written = [declarators.read(each) for each in node.children_by_field_name("declarator")]
    first, own_name = len(file.declarations), ""
    if type_node is not None and type_node.type in _TAGGED and written:
        type_ = _tagged(file, type_node, node, written[0].name)
        tag = type_node.child_by_field_name("name") or written[0].name
        own_name = file.text(tag) if tag else ""
    else:
        type_ = file.lower(type_node)
    has_body = len(file.declarations) > first
    for each in node.children_by_field_name("declarator"):
        declarator_uses(file, each)
    for declarator in written:
        if declarator.name is None:
            continue
        name = file.text(declarator.name)
        if name == own_name:
            index = _namesake(file, node, declarator.name)
        else:
            index = file.documented_symbol(Kind.ALIAS, declarator.name, node, node.end_byte)
        declaration = file.declarations[index]
        if has_body and declaration.qualified:
            declaration.signature = f"{declaration.signature.partition('{')[0]}{{…}} {name}"
        declaration.type = returning(file, type_, declarator.calls)
        declaration.modifiers += (names.FUNCTION_TYPE,) * (declarator.parameters is not None)
        publish(file, name, index, node.start_byte)


def _namesake(file: CFile, typedef: Node, name: Node) -> int:
    """Declare the typedef in `typedef struct cart cart`, and return its index.

    Its symbol is a prototype, so that a question about `cart` is about the struct and takes in the
    typedef's uses. The alias's `value` is that symbol. With no tag, the struct is the only symbol.
    """
    index, specifier = (
        file.declare(Kind.ALIAS, file.text(name)),
        typedef.child_by_field_name("type"),
    )
    if specifier is not None and specifier.child_by_field_name("name") is not None:
        symbol = file.symbol(Kind.PROTOTYPE, name, name)
        keyword, text = specifier.children[0].type, file.text(name)
        file.declarations[symbol].signature = f"typedef {keyword} {text} {text}"
        file.declarations[index].value = file.declared(symbol)
    return index
