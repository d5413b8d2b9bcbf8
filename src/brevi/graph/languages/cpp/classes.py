"""Lowers classes, enums, aliases, and the parameters of templates."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Annotated, ClassOf, NamedType, Ref
from brevi.graph.facts import Flag, Kind
from brevi.graph.languages.c import names as c
from brevi.graph.languages.cpp import names, ops, requirements, types
from brevi.graph.languages.lowering import handles, has_token, parts
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.cpp.extract import CppFile

_USES: Final = ("type_descriptor", "parameter_declaration")
_BASES: Final = frozenset({"type_identifier", "qualified_identifier", "template_type", "decltype"})


# Templates


@handles("template_declaration")
def _template_declaration(file: CppFile, node: Node) -> None:
    mark, outer = file.open(), file.template
    listed = node.child_by_field_name("parameters")
    parameters = () if listed is None else _template_parameters(file, listed)
    file.template = requirements.Template(outer.node or node, parameters)
    file.lower(node.named_children[-1] if node.named_child_count > 1 else None)
    file.template = requirements.Template()
    file.close(mark)


@handles("template_parameter_list")
def _lambda_template(file: CppFile, node: Node) -> None:
    _template_parameters(file, node)


def _template_parameters(file: CppFile, listed: Node) -> tuple[int, ...]:
    found: list[int] = []
    for item in parts(listed):
        is_template = item.type.startswith("template_template") and item.named_child_count
        node = item.named_children[-1] if is_template else item
        is_type = "type_parameter" in node.type
        default = node.child_by_field_name("default_type" if is_type else "default_value")
        type_ = NOTHING
        if is_type:
            name = next((each for each in parts(node)[:1] if each != default), None)
        else:
            name, type_, _, _ = types.declarator_of(file, node)
        index = file.declare(Kind.TYPE_PARAMETER, "" if name is None else file.text(name))
        declaration = file.declarations[index]
        declaration.modifiers += (names.PACK,) * node.type.startswith("variadic")
        declaration.value = types.type_of(file, default)
        file.bind_type(declaration.name, file.declared(index))
        if not is_type:
            file.bind(declaration.name, file.ref(Annotated(type_)))
        if name is not None:
            file.other(name)
        found.append(index)
    return tuple(found)


# Classes


@handles("class_specifier", "struct_specifier", "union_specifier", "enum_specifier")
def _specifier(file: CppFile, node: Node) -> Ref:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if body is not None:
        return _define_class(file, node, name, body)
    parent = node.parent
    is_used = parent is None or parent.type in _USES or parent.child_by_field_name("declarator")
    if name is not None and not is_used:
        _forward_declare(file, name)
    return types.type_of(file, name)


def _forward_declare(file: CppFile, name: Node) -> None:
    template, text = file.take_template(), file.text(name)
    members = file.declarations[file.owner].members or {}
    if name.type == "type_identifier" and names.TYPE.key(text) not in members:
        index = file.declare(Kind.CLASS, text)
        file.declarations[index].flags = c.PROTOTYPE
        file.declarations[index].type_parameters = template.parameters
        file.publish(text, index, is_type=True)


def _define_class(file: CppFile, node: Node, name: Node | None, body: Node) -> Ref:
    template, outer = file.take_template(), file.scope
    kind = {"class_specifier": Kind.CLASS, "enum_specifier": Kind.ENUM}.get(node.type, Kind.STRUCT)
    whole = template.node or node
    itself = NOTHING
    if name is None:
        index = file.declare(kind)
    else:
        index, itself = _name_class(file, kind, name, whole, body)
    declaration = file.declarations[index]
    declaration.type_parameters = template.parameters
    declaration.value = file.scope
    declaration.members = declaration.members or {}
    instance = file.operation(ops.OWN_TYPE, file.declared(index))
    if kind == Kind.ENUM:
        _enumerators(file, node, body, index, instance)
    else:
        declaration.members[names.TYPE.key(declaration.name)] = file.ref(
            ClassOf(itself or instance)
        )
        place = file.enter(index)
        for clause in node.named_children:
            if clause.type == "base_class_clause":
                bases = [_base(file, each) for each in parts(clause) if each.type in _BASES]
                declaration.bases = tuple(bases)
        file.enter_class(instance)
        file.descend(body)
        file.leave(place)
    file.scope = outer
    return instance


def _base(file: CppFile, node: Node) -> Ref:
    types.lookup_path(file, types.path_of(file, node), Role.INHERIT, is_type=True)
    return types.type_of(file, node)


def _name_class(file: CppFile, kind: str, name: Node, whole: Node, body: Node) -> tuple[int, Ref]:
    """Declare a class. For a specialization, also return the type that it specializes."""
    path = types.path_of(file, name)
    text = file.text(path.name)
    index = file.documented(kind, path.name, whole, body.start_byte, text)
    declaration = file.declarations[index]
    declaration.qualified = file.prefix + ".".join([*path.qualifiers, text])
    if path.arguments is not None:
        primary = types.lookup_path(file, path, Role.TYPE, is_type=True)
        declaration.type = file.ref(NamedType(primary, file.lower_parts(path.arguments)))
        if requirements.mentions_constraint(file, whole.start_byte, name.end_byte):
            declaration.modifiers += (names.CONSTRAINED,)
        file.provide(names.specialization_key(text), index)
    elif path.qualifiers:
        file.provide(names.definition_key(path.qualifiers[-1], text), index)
    else:
        file.publish(text, index, is_type=True)
    file.enter_class(path.qualifier)
    return index, declaration.type


def _enumerators(file: CppFile, node: Node, body: Node, index: int, instance: Ref) -> None:
    declaration = file.declarations[index]
    is_scoped = has_token(node, "class") or has_token(node, "struct")
    declaration.modifiers += (names.SCOPED,) * is_scoped
    declaration.members = members = declaration.members or {}
    types.type_of(file, node.child_by_field_name("base"))
    kind, scope = Kind.FIELD if declaration.name else Kind.VARIABLE, file.scope
    file.enter_class(instance)
    for enumerator in parts(body):
        name = enumerator.child_by_field_name("name")
        if name is None or file.is_invoked(name):
            continue
        place = file.enter(index)
        constant = file.documented_symbol(kind, name, enumerator)
        file.lower(enumerator.child_by_field_name("value"))
        file.leave(place)
        file.declarations[constant].type = instance
        file.declarations[constant].flags |= Flag.STATIC
        members[file.text(name)] = file.declared(constant)
        if not is_scoped:
            file.publish(file.text(name), constant)
    file.scope = scope


# Aliases


@handles("alias_declaration")
def _alias_declaration(file: CppFile, node: Node) -> None:
    template, name = file.take_template(), node.child_by_field_name("name")
    if name is not None and file.text(name) != "_":
        type_ = file.lower(node.child_by_field_name("type"))
        index = _alias(file, name, template.node or node, type_)
        file.declarations[index].type_parameters = template.parameters


@handles("type_definition")
def _typedef(file: CppFile, node: Node) -> None:
    declarators = node.children_by_field_name("declarator")
    written = node.child_by_field_name("type")
    body = None if written is None else written.child_by_field_name("body")
    tag = None if written is None else written.child_by_field_name("name")
    if written and body and declarators and not tag and declarators[0].type == "type_identifier":
        tag = declarators[0]
        specified = _define_class(file, written, tag, body)
    else:
        specified = types.specified_type(file, node)
    is_tagged = written is not None and written.type.endswith("_specifier") and tag is not None
    for declarator in declarators:
        declared = types.read_declarator(file, declarator, specified)
        if declared.name is None:
            continue
        if not (is_tagged and tag and file.text(tag) == file.text(declared.name)):
            _alias(file, declared.name, node, types.whole_type(file, declared))
            continue
        if body is None and tag is not None:
            _forward_declare(file, tag)
        if declared.name != tag:
            types.type_of(file, declared.name)


def _alias(file: CppFile, name: Node, whole: Node, type_: Ref) -> int:
    text = file.text(name)
    if file.is_inside(Kind.FUNCTIONS):
        index = file.declare(Kind.ALIAS, text)
        file.other(name)
    else:
        index = file.documented(Kind.ALIAS, name, whole, None, text)
    file.declarations[index].type = type_
    file.publish(text, index, is_type=True)
    return index
