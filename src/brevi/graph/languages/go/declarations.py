"""Lowers Go's declarations of types, functions, methods, variables and constants."""

from __future__ import annotations

from typing import Final

from msgspec.structs import replace
from tree_sitter import Node

from brevi.graph.expressions import (
    NOTHING,
    Annotated,
    Builtin,
    IntersectionOf,
    NamedType,
    Ref,
    TupleOf,
)
from brevi.graph.facts import Declaration, Flag, Kind, Parameter, Passing
from brevi.graph.languages.blocks import BlockLowering
from brevi.graph.languages.go import ops
from brevi.graph.languages.go.names import name_key
from brevi.graph.languages.go.statements import Statements
from brevi.graph.languages.go.types import Types, type_name
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.uses import Role

_TYPE_KINDS: Final = {"struct_type": Kind.STRUCT, "interface_type": Kind.INTERFACE}


class Declarations:
    def __init__(self, file: BlockLowering, types: Types, statements: Statements) -> None:
        self.file, self.types, self.statements = file, types, statements

    def _bind(self, name: str, value: Ref) -> None:
        """Bind a name in the package or, inside a function, in the block."""
        if self.file.owner:
            self.file.bind(name, value)
        elif name not in ("_", "init"):
            self.file.exports[name] = value
            self.file.provides.append(name_key(self.file.namespace, name))

    def _symbol(self, kind: str, name_node: Node, node: Node, body: Node | None) -> int:
        return self.file.documented_symbol(kind, name_node, node, body.start_byte if body else None)

    # Types

    @handles("struct_type", "interface_type")
    def _anonymous_type(self, node: Node) -> Ref:
        index = self.file.declare(Kind.OBJECT)
        self._members(index, node)
        return self.file.declared(index)

    @handles("type_spec", "type_alias")
    def _type(self, node: Node) -> None:
        file, field = self.file, node.child_by_field_name
        type_node, is_alias = field("type") or node, node.type == "type_alias"
        kind = Kind.ALIAS if is_alias else _TYPE_KINDS.get(type_node.type, Kind.TYPE)
        index = self._symbol(kind, node.named_children[0], node, None)
        declaration = file.declarations[index]
        declaration.signature = "type " + declaration.signature.partition(" {")[0]
        self._bind(declaration.name, file.declared(index))
        with file.inside(index):
            declaration.type_parameters = self.types.type_parameters(field("type_parameters"))
            if is_alias:
                declaration.type = file.lower(type_node)
            elif type_node.type == "function_type":
                declaration.members = {"()": file.lower(type_node)}
            elif kind == Kind.TYPE:
                declaration.type = file.lower(type_node)
                declaration.bases = (file.operation(ops.UNDERLYING, declaration.type),)
            else:
                self._members(index, type_node)
        if kind == Kind.INTERFACE:
            declaration.flags |= Flag.STRUCTURAL
            if declaration.members:
                file.provide_interface(index, min(declaration.members))

    def _members(self, index: int, node: Node) -> None:
        """Declare the fields or methods of a type. An embedded type becomes a base."""
        file, members = self.file, self.file.members_of(index)
        owner, file.owner = file.owner, index
        for item in parts(node.named_children[-1] if node.type == "struct_type" else node):
            if item.type == "method_elem":
                method = self._symbol(Kind.METHOD, item.named_children[0], item, None)
                members[file.declarations[method].name] = self._function(method, item)
                continue
            type_node = item.child_by_field_name("type") or item
            type_ = file.lower(type_node)
            name_nodes = item.children_by_field_name("name")
            for name_node in name_nodes:
                field = file.symbol(Kind.FIELD, name_node, item, type_node.end_byte)
                file.declarations[field].type = type_
                members[file.text(name_node)] = file.declared(field)
            if not name_nodes:
                file.declarations[index].bases += (type_,)
                if type_node.type != "type_elem" or type_node.named_child_count == 1:
                    file.recast(Role.INHERIT, type_name(type_node))
                if node.type == "struct_type":
                    embedded = file.text(type_node).partition("[")[0].rpartition(".")[2]
                    members[embedded] = file.ref(Annotated(type_, "field"))
        file.owner = owner

    # Functions

    @handles("function_type", "func_literal")
    def _anonymous_function(self, node: Node) -> Ref:
        return self._function(self.file.declare(Kind.SIGNATURE), node)

    @handles("function_declaration")
    def _function_declaration(self, node: Node) -> Ref:
        name_node = node.child_by_field_name("name") or node
        index = self._symbol(Kind.FUNCTION, name_node, node, node.child_by_field_name("body"))
        self._bind(self.file.text(name_node), self.file.declared(index))
        return self._function(index, node)

    @handles("method_declaration")
    def _method(self, node: Node) -> None:
        file, field, receivers = self.file, node.child_by_field_name, node.named_children[0]
        receiver = next(iter(parts(receivers)), receivers)
        type_node = receiver.child_by_field_name("type") or receiver
        while type_node.type in ("pointer_type", "parenthesized_type"):
            type_node = type_node.named_children[-1]
        owner = file.text(type_node).partition("[")[0].strip()
        place, mark = (file.owner, file.caller, file.prefix), file.open()
        if type_node.type == "generic_type":
            self._enter_type_parameters(owner, parts(type_node.named_children[-1]))
        file.prefix = owner + "."
        index = self._symbol(Kind.METHOD, field("name") or node, node, field("body"))
        this = file.ref(Annotated(file.lower(type_node), "self"))
        for name in receiver.children_by_field_name("name"):
            file.bind(file.local_name(name), this)
        self._function(index, node)
        file.close(mark)
        file.leave(place)
        self._bind(file.declarations[index].qualified, file.declared(index))
        file.provides.append(name_key(file.namespace, owner + "."))

    def _enter_type_parameters(self, owner: str, names: list[Node]) -> None:
        """A receiver such as `List[T]` gives its type's parameters new names, for one method."""
        file = self.file
        file.owner = file.declare(Kind.SIGNATURE)
        variables = tuple([file.type_variable(file.text(each)) for each in names])
        file.declarations[file.owner].type_parameters = variables
        for position, variable in enumerate(variables):
            bound = file.operation(ops.BOUND, file.lookup(owner), detail=str(position))
            file.declarations[variable].type = bound

    def _function(self, index: int, node: Node) -> Ref:
        file, field = self.file, node.child_by_field_name
        declaration = file.declarations[index]
        with file.inside(index):
            self.statements.open_block()
            declaration.type_parameters = self.types.type_parameters(field("type_parameters"))
            declaration.parameters = self.types.parameters(field("parameters"))
            result = field("result")
            results: tuple[Parameter, ...] = ()
            if result is not None and result.type == "parameter_list":
                results = self.types.parameters(result)
                types = tuple([each.type for each in results])
                declaration.type = types[0] if len(types) == 1 else file.ref(TupleOf(types))
            else:
                declaration.type = file.lower(result)
            if (body := field("body")) is not None:
                # Names are bound last: in `func(url url.URL) url.Values`, each `url.` is a package.
                for each in (*declaration.parameters, *results):
                    is_rest = each.passing == Passing.REST
                    type_ = file.builtin("Slice", each.type) if is_rest else each.type
                    file.bind(each.name, file.ref(Annotated(type_)))
                file.descend(body)
            if declaration.type_parameters:
                declaration.parameters = self._with_core_types(declaration)
            self.statements.close_block()
        return file.declared(index)

    def _with_core_types(self, function: Declaration) -> tuple[Parameter, ...]:
        """In `func F[S ~[]E, E any](s S)`, the argument for `s` decides `E` as well as `S`."""
        file, widened = self.file, {}
        for index in function.type_parameters:
            variable, core = (
                file.ref(NamedType(file.declared(index))),
                file.declarations[index].type,
            )
            if type(file.nodes[core]) is Builtin:
                widened[variable] = file.ref(IntersectionOf((variable, core)))
        return tuple(
            [replace(each, type=widened.get(each.type, each.type)) for each in function.parameters]
        )

    # Variables

    @handles("const_declaration", "var_spec")
    def _variables(self, node: Node) -> None:
        previous = NOTHING
        for spec in [node] if node.type == "var_spec" else parts(node):
            previous = self._specification(spec, previous)

    def _specification(self, node: Node, repeated: Ref) -> Ref:
        """Declare `a, b T = x, y`. A constant with neither type nor value repeats the last one."""
        file = self.file
        name_nodes = [each for each in node.children_by_field_name("name") if each.is_named]
        type_node, value_node = node.child_by_field_name("type"), node.child_by_field_name("value")
        in_package = [] if file.owner else name_nodes
        symbols = [self._symbol(Kind.VARIABLE, each, node, value_node) for each in in_package]
        place = file.enter(symbols[0]) if symbols else (file.owner, file.caller, file.prefix)
        annotated = file.ref(Annotated(file.lower(type_node))) if type_node else NOTHING
        values = self.statements.assigned_values(value_node, len(name_nodes))
        file.leave(place)
        for position, name_node in enumerate(name_nodes):
            value = repeated = annotated or (values[position] if value_node else repeated)
            if symbols:
                variable = file.declarations[symbols[position]]
                variable.type, variable.signature = value, variable.signature.removesuffix(" =")
                value = file.declared(symbols[position])
            else:
                value = self.statements.in_variable(value)
                file.other(name_node)
            self._bind(file.text(name_node), value)
        return repeated
