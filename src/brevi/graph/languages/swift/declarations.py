"""Lowers imports, types, extensions, aliases and enum cases."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, ClassOf, ComputedType, Import, NamedType, Ref, This
from brevi.graph.facts import Flag, Kind, Parameter, Use
from brevi.graph.languages.lowering import child, handles, parts
from brevi.graph.languages.swift import functions, names, ops, types
from brevi.graph.languages.swift.names import BOUND, FUNCTION, INITIALIZER, STATIC, TYPE
from brevi.graph.languages.swift.types import after

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.swift.extract import SwiftFile

_KINDS: Final = {"struct": Kind.STRUCT, "enum": Kind.ENUM, "protocol": Kind.INTERFACE}
_RAW_TYPES: Final = ("String", "Int", "Double", "Character")


def _own_type(file: SwiftFile) -> Ref:
    """The enclosing type, with its own type parameters as arguments."""
    own = file.declarations[file.enclosing].type_parameters
    arguments = tuple([file.ref(NamedType(file.declared(each))) for each in own])
    return file.ref(NamedType(file.declared(file.enclosing), arguments))


@handles("import_declaration")
def _import_declaration(file: SwiftFile, node: Node) -> None:
    path = child(node, "identifier")
    if path is None:
        return
    module, words = file.text(path).partition(".")[0], functions.modifiers(file, node)
    ref = file.ref(Import(module))
    is_testable = names.TESTABLE in words
    file.wildcards.append(file.ref(Import(module, names.TESTABLE)) if is_testable else ref)
    file.provides.append(names.import_key(module))
    if "@_exported" in words:
        file.provide(names.REEXPORTS, file.declare(Kind.NAMESPACE, module))
    file.site(Use.IMPORT, ref, path, module)
    file.other(path)


@handles("class_declaration", "protocol_declaration")
def _type_declaration(file: SwiftFile, node: Node) -> None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    keyword = node.child_by_field_name("declaration_kind")
    if name is None or keyword is None:
        return
    is_extension = keyword.type == "extension"
    if is_extension:
        index = _extension(file, name)
    else:
        index = functions.add_symbol(file, _KINDS.get(keyword.type, Kind.CLASS), name, node, body)
        _publish_type(file, index)
    declaration = file.declarations[index]
    declaration.members = {}
    outer = file.enclosing, file.receiver, file.access, file.memberwise
    with file.inside(index):
        # A project's protocol lists associated types in its brackets. A stub's are parameters.
        if keyword.type != "protocol" or file.path.startswith("<standard>"):
            types.type_parameters(file, node)
        elif (primary := child(node, "type_parameters")) is not None:
            declaration.parameters = tuple([Parameter(file.text(each)) for each in parts(primary)])
        inherited = [each for each in node.children if each.type == "inheritance_specifier"]
        declaration.bases += tuple([types.inherited_type(file, each) for each in inherited])
        # A bound of `Self` is looked up outside the type, whose members depend on it.
        written = [bound for each, bound in types.constraints(file, node) if each == "Self"]
        self_bounds = tuple([file.lower(each) for each in written])
        if keyword.type == "protocol":
            declaration.bases += self_bounds
        file.enclosing, file.receiver, file.memberwise = index, NOTHING, []
        if is_extension:
            file.prefix = declaration.name + "."
            _conditions_of(file, node, list(self_bounds))
        if is_extension or keyword.type == "protocol":
            file.access = functions.access_of(file, [*functions.modifiers(file, node), "internal"])
        else:
            file.access = Flag.PACKAGE_PRIVATE
        if body is not None:
            file.descend(body)
        if keyword.type == "enum" and inherited and file.text(inherited[0]) in _RAW_TYPES:
            declaration.members.setdefault("rawValue", declaration.bases[0])
        if keyword.type == "struct" and INITIALIZER not in declaration.members:
            _memberwise(file)
    file.enclosing, file.receiver, file.access, file.memberwise = outer
    if is_extension:
        _defaults(file, index)


def _publish_type(file: SwiftFile, index: int) -> None:
    key = TYPE.key(file.declarations[index].name)
    if file.declarations[file.owner].members is None:
        file.bind(key, file.declared(index))
    else:
        functions.publish(file, key, index)


def _extension(file: SwiftFile, name: Node) -> int:
    """Declare an extension. It is not a symbol: its members are named after the extended type."""
    sugar = {"array_type": "Array", "dictionary_type": "Dictionary"}.get(name.type, "Optional")
    words = [file.name(each) for each in name.children if each.type == "type_identifier"]
    extended = file.lower(name)
    index = file.declare(Kind.TYPE, ".".join(words) or sugar, extended)
    declaration = file.declarations[index]
    declaration.modifiers += (names.EXTENSION,)
    declaration.line = name.start_point[0] + 1
    declaration.bases = (file.operation(ops.IF_EXTERNAL, extended),)
    file.provide(names.extension_key(declaration.name), index)
    return index


def _conditions_of(file: SwiftFile, node: Node, self_bounds: list[Ref]) -> None:
    """Give an extension a type parameter of its own for each name that its `where` constrains."""
    own: dict[str, int] = {}
    for subject, bound in types.constraints(file, node):
        type_ = self_bounds.pop(0) if subject == "Self" else file.lower(bound)
        if subject not in own:
            own[subject] = types.type_parameter(file, subject)
        types.constrain(file, own[subject], type_)


def _defaults(file: SwiftFile, extension: int) -> None:
    """Declare a hidden subtype with an extension's members, so that they override requirements."""
    source = file.declarations[extension]
    declaration = file.declarations[file.declare(Kind.TYPE, members=source.members)]
    declaration.bases = (file.operation(ops.IF_PROTOCOL, source.type),)


def _memberwise(file: SwiftFile) -> None:
    index = file.declare(
        Kind.CONSTRUCTOR, "init", file.ref(This(file.enclosing)), tuple(file.memberwise)
    )
    functions.publish(file, INITIALIZER, index)


@handles("typealias_declaration")
def _alias(file: SwiftFile, node: Node) -> None:
    if (name := child(node, "type_identifier")) is not None:
        index = functions.add_symbol(file, Kind.ALIAS, name, node)
        _publish_type(file, index)
        with file.inside(index):
            types.type_parameters(file, node)
            file.declarations[index].type = file.lower(after(node, "="))


@handles("associatedtype_declaration")
def _associated_type(file: SwiftFile, node: Node) -> None:
    name, members = child(node, "type_identifier"), file.declarations[file.owner].members
    if name is not None and members is not None and file.enclosing:
        type_ = file.ref(
            ComputedType(ops.ASSOCIATED, (file.ref(This(file.enclosing)),), file.name(name))
        )
        members[TYPE.key(file.name(name))] = file.ref(ClassOf(type_))
        members[BOUND.key(file.name(name))] = file.lower(after(node, ":"))


@handles("enum_entry")
def _cases(file: SwiftFile, node: Node) -> None:
    name = ""
    for position, each in enumerate(node.children if file.enclosing else []):
        if node.field_name_for_child(position) == "name":
            index = functions.add_symbol(file, Kind.FIELD, each, node)
            file.declarations[index].type = _own_type(file)
            file.declarations[index].flags = 0
            name = file.name(each)
            functions.publish(file, STATIC.key(name), index)
        elif each.type == "enum_type_parameters":
            parameters = _payload(file, each)
            index = file.declare(Kind.SIGNATURE, name, _own_type(file), parameters)
            file.declarations[index].modifiers += (names.CASE,)
            functions.publish(file, STATIC.key(FUNCTION.key(name)), index)


def _payload(file: SwiftFile, node: Node) -> tuple[Parameter, ...]:
    parameters: list[Parameter] = []
    label = ""
    for each in parts(node):
        before = each.prev_sibling
        if parameters and before is not None and before.type == "=":
            file.expect(file.lower(each), parameters[-1].type)
            parameters[-1] = Parameter(parameters[-1].name, parameters[-1].type, True)
        elif each.type in ("simple_identifier", "wildcard_pattern"):
            label = label or file.name(each)
            file.other(each)
        elif each.type != "type_modifiers":
            parameters.append(Parameter("" if label == "_" else label, file.lower(each)))
            label = ""
    return tuple(parameters)
