"""Lowers C#'s types and their members."""

from __future__ import annotations

from typing import Final

from tree_sitter import Node

from brevi.graph.expressions import NOTHING, Annotated, Declared, NamedType, Ref
from brevi.graph.facts import Declaration, Flag, Kind, Parameter
from brevi.graph.languages.csharp import names, types
from brevi.graph.languages.csharp.creation import construct
from brevi.graph.languages.csharp.functions import Functions
from brevi.graph.languages.csharp.names import CONSTRUCTOR, EXPLICIT, OPERATOR, PARTIAL
from brevi.graph.languages.csharp.nodes import last_name, operands, parts
from brevi.graph.languages.csharp.symbols import add_symbol
from brevi.graph.languages.lowering import child, handles, has_token
from brevi.graph.uses import Role

_TYPES: Final = {
    "class_declaration": Kind.CLASS,
    "record_declaration": Kind.CLASS,
    "struct_declaration": Kind.STRUCT,
    "interface_declaration": Kind.INTERFACE,
    "enum_declaration": Kind.ENUM,
    "delegate_declaration": Kind.TYPE,
}
_IMPLIED_BASES: Final = {Kind.ENUM: "Enum", Kind.TYPE: "Delegate"}


def _gives_way(earlier: Declaration, cls: Declaration) -> bool:
    """Whether a later member takes over its name. Among the branches of an `#if` the first wins."""
    if earlier.kind != Kind.PROPERTY:
        return earlier.kind != Kind.FIELD
    is_positional = earlier.name in [each.name for each in cls.parameters]
    return is_positional or EXPLICIT in earlier.modifiers or PARTIAL in earlier.modifiers


class Declarations:
    def __init__(self, functions: Functions) -> None:
        self.file, self.functions = functions.file, functions

    def _members(self) -> dict[str, Ref]:
        index = self.file.enclosing_class
        return self.file.members_of(index) if index else {}

    def _add_overload(self, key: str, index: int) -> None:
        self.file.add_overload(self._members(), key, self.file.declared(index))

    # Types

    @handles(*_TYPES)
    def _type(self, node: Node) -> None:
        file = self.file
        kind = Kind.STRUCT if has_token(node, "struct") else _TYPES[node.type]
        index = add_symbol(file, kind, last_name(node), node, node.child_by_field_name("body"))
        declaration, members = file.declarations[index], file.members_of(index)
        declaration.flags &= ~Flag.STATIC  # every nested type sees the type parameters around it
        with file.inside(index):
            declaration.type_parameters = types.type_parameters(file, node)
            key = names.type_name(declaration.name, len(declaration.type_parameters))
            file.provide(names.type_key(key), index)
            self._members().setdefault(key, file.declared(index))
            if not declaration.type_parameters:
                self._members().setdefault(declaration.name, file.declared(index))
            bases = child(node, "base_list")
            if kind in _IMPLIED_BASES:
                declaration.bases = (file.builtin(_IMPLIED_BASES[kind]),)
            elif bases is not None:
                written = [e.child_by_field_name("type") or e for e in parts(bases)]
                written = [each for each in written if each.type != "argument_list"]
                for each in written:
                    declaration.bases += (types.lower_type(file, each),)
                    file.recast(Role.INHERIT, last_name(each))
            outer = (file.enclosing_class, file.scope)
            file.enclosing_class = file.scope = index
            if kind == Kind.TYPE:
                invoke = file.declare(Kind.SIGNATURE, "Invoke")
                signature = file.declarations[invoke]
                signature.parameters = types.parameters(
                    file, node.child_by_field_name("parameters")
                )
                signature.type, members[names.INVOKE] = (
                    types.type_of(file, node),
                    file.declared(invoke),
                )
            else:
                self._class_body(index, node, bases)
            file.enclosing_class, file.scope = outer

    def _class_body(self, index: int, node: Node, bases: Node | None) -> None:
        file, members, primary = self.file, self._members(), child(node, "parameter_list")
        declaration, mark = file.declarations[index], file.open()
        declaration.parameters = types.parameters(file, primary)
        captured = {e.name: file.locals.get(e.name, NOTHING) for e in declaration.parameters}
        for each in parts(primary) if node.type == "record_declaration" else ():
            if each.type == "parameter":
                component = file.symbol(Kind.PROPERTY, last_name(each), each)
                name = file.word(last_name(each))
                file.declarations[component].type = captured.get(name, NOTHING)
                members[name] = file.declared(component)
                file.bind(name, members[name])
        if bases is not None and declaration.bases:
            parent = child(bases, "primary_constructor_base_type") or bases
            if child(parent, "argument_list") is not None:
                construct(file, declaration.bases[0], parent, last_name(parts(parent)[0]))
        file.close(mark)
        if primary is not None:
            self._implied_constructor(declaration.parameters)
        file.lower(node.child_by_field_name("body"))
        for name, value in captured.items():
            members.setdefault(name, value)
        if declaration.kind == Kind.STRUCT and CONSTRUCTOR in members:
            own = [e for e in file.declarations[index:] if e.kind == Kind.CONSTRUCTOR]
            if all(e.parameters or e.flags & Flag.STATIC for e in own if e.owner == index):
                self._implied_constructor(())  # a struct always has one with no parameters

    def _implied_constructor(self, parameters: tuple[Parameter, ...]) -> None:
        """Add a constructor that is not a symbol, so that its calls end at the type."""
        self._add_overload(CONSTRUCTOR, self.file.declare(Kind.CONSTRUCTOR, parameters=parameters))

    @handles("extension_declaration")
    def _extension(self, node: Node) -> None:
        file, mark = self.file, self.file.open()
        variables = types.type_parameters(file, node)
        written = child(node, "receiver_parameter") or node
        receiver = Parameter(file.local_name(last_name(written)), types.type_of(file, written))
        file.bind(receiver.name, file.ref(Annotated(receiver.type)))
        for member in parts(node.children[-1]):
            if member.type == "method_declaration":
                self._method(member, variables, receiver)
                continue
            index = len(file.declarations)
            file.lower(member)
            if member.type == "property_declaration" and not variables:
                file.declarations[index].bases = (receiver.type,)
                file.provide(names.extension_property_key(file.declarations[index].name), index)
        file.close(mark)

    # Fields and properties

    @handles("field_declaration", "event_field_declaration")
    def _fields(self, node: Node) -> None:
        variables = child(node, "variable_declaration") or node
        type_ = NOTHING
        for declarator in variables.named_children:
            if declarator.type == "variable_declarator" and (found := operands(declarator)):
                value = found[-1] if len(found) > 1 else None
                index = add_symbol(self.file, Kind.FIELD, found[0], node, value)
                type_ = type_ or self._type_of(index, variables)
                self._variable(index, type_, value)

    def _type_of(self, index: int, node: Node) -> Ref:
        with self.file.inside(index):
            return types.type_of(self.file, node)

    @handles("enum_member_declaration")
    def _enum_member(self, node: Node) -> None:
        file, index = self.file, add_symbol(self.file, Kind.FIELD, last_name(node), node, None)
        type_ = file.ref(NamedType(file.declared(file.enclosing_class)))
        self._variable(index, type_, node.child_by_field_name("value"))

    @handles("property_declaration", "event_declaration")
    def _property(self, node: Node) -> None:
        accessors, value = node.child_by_field_name("accessors"), node.child_by_field_name("value")
        index = add_symbol(self.file, Kind.PROPERTY, last_name(node), node, accessors or value)
        self._variable(index, self._type_of(index, node), value, accessors)

    def _variable(
        self, index: int, type_: Ref, value: Node | None, accessors: Node | None = None
    ) -> None:
        file, members, declaration = self.file, self._members(), self.file.declarations[index]
        declaration.type = type_
        earlier = file.nodes[members.get(declaration.name, NOTHING)]
        if type(earlier) is not Declared or (
            EXPLICIT not in declaration.modifiers
            and _gives_way(
                file.declarations[earlier.declaration], file.declarations[file.enclosing_class]
            )
        ):
            members[declaration.name] = file.declared(index)
        with file.inside(index):
            if accessors is not None and "field" not in members:
                file.bind("field", file.ref(Annotated(type_)))
            file.expect(file.lower(value), type_)
            self.functions.accessors(accessors, type_)

    # Methods

    @handles("method_declaration")
    def _method(
        self, node: Node, variables: tuple[int, ...] = (), receiver: Parameter | None = None
    ) -> None:
        """In an `extension` block, a method takes the block's type parameters and receiver."""
        file, body = self.file, node.child_by_field_name("body")
        index = add_symbol(file, Kind.METHOD, last_name(node), node, body)
        declaration = file.declarations[index]
        self.functions.lower(index, node)
        declaration.type_parameters = variables + declaration.type_parameters
        if PARTIAL in declaration.modifiers and body is None:
            declaration.flags |= Flag.OVERLOAD
        if receiver is not None and not declaration.flags & Flag.STATIC:
            declaration.parameters = (receiver, *declaration.parameters)
            declaration.flags |= Flag.STATIC | Flag.TAKES_RECEIVER
        elif receiver is not None:
            declaration.bases = (receiver.type,)
            file.provide(names.extension_key(names.ON_TYPE.key(declaration.name)), index)
        elif declaration.flags & Flag.STATIC and self._takes_this(node):
            declaration.flags |= Flag.TAKES_RECEIVER
        if declaration.flags & Flag.TAKES_RECEIVER:
            file.provide(names.extension_key(declaration.name), index)
        self._add_overload(declaration.name, index)

    def _takes_this(self, method: Node) -> bool:
        first = child(method.child_by_field_name("parameters") or method, "parameter")
        return first is not None and any(self.file.text(each) == "this" for each in first.children)

    @handles("constructor_declaration", "destructor_declaration")
    def _constructor(self, node: Node) -> None:
        file, name = self.file, last_name(node)
        body = child(node, "constructor_initializer") or node.child_by_field_name("body")
        if node.type == "destructor_declaration":
            index = add_symbol(file, Kind.METHOD, name, node, body, "~" + file.word(name))
        else:
            index = add_symbol(file, Kind.CONSTRUCTOR, name, node, body)
            if not file.declarations[index].flags & Flag.STATIC:
                self._add_overload(CONSTRUCTOR, index)
        if file.word(name) == file.declarations[file.enclosing_class].name:
            with file.inside(index):
                file.mention(Role.TYPE, file.declared(file.enclosing_class), name)
        self.functions.lower(index, node)

    @handles("indexer_declaration", "operator_declaration", "conversion_operator_declaration")
    def _operator(self, node: Node) -> None:
        field = node.child_by_field_name
        keyword = next((each for each in node.children if each.type in ("this", "operator")), node)
        name, key = "this", names.INDEXER
        if keyword.type != "this":
            name = key = OPERATOR.key(self.file.text(field("operator") or field("type") or keyword))
        body = field("body") or field("accessors") or field("value")
        index = add_symbol(self.file, Kind.METHOD, keyword, node, body, name)
        self._add_overload(names.CONVERSION if has_token(node, "implicit") else key, index)
        self.functions.lower(index, node)
