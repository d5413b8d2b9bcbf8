"""Lowering Go's types and declarations, and with them a whole file."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from brevi.graph.expressions import (
    NOTHING,
    Annotated,
    Builtin,
    Import,
    IntersectionOf,
    NamedType,
    Ref,
    TupleOf,
)
from brevi.graph.facts import Declaration, Facts, Flag, Kind, Parameter, Passing, Use
from brevi.graph.languages.go import names, ops
from brevi.graph.languages.go.constraints import platforms
from brevi.graph.languages.go.dialect import DIALECT
from brevi.graph.languages.go.statements import Statements
from brevi.graph.languages.lowering import handles, parts

if TYPE_CHECKING:
    from tree_sitter import Node

_TYPE_KINDS: Final = {"struct_type": Kind.STRUCT, "interface_type": Kind.INTERFACE}


def lower(path: str, source: bytes) -> Facts:
    return Go(path, source, DIALECT).module()


class Go(Statements):
    language = "go"

    def module(self) -> Facts:
        self.descend(self.root)
        return self.facts()

    def _publish(self, name: str, value: Ref) -> None:
        """Bind a name in the package or, inside a function, in the block."""
        if self.owner:
            self.bind(name, value)
        elif name not in ("_", "init"):
            self.exports[name] = value
            self.provides.append(names.name_key(self.namespace, name))

    def _documented(self, kind: str, name_node: Node, whole: Node, end: Node | None) -> int:
        index = self.symbol(kind, name_node, whole, end.start_byte if end else None)
        self.declarations[index].doc = self.comment_above(whole.start_byte)
        return index

    # The heading

    @handles("package_clause")
    def _package(self, node: Node) -> Ref:
        folder, package = self.path.rpartition("/")[0], self.text(node.named_children[-1])
        self.namespace = names.namespace(folder, package)
        self.platforms = platforms(self.path, self.source[: node.start_byte])
        module = self.declarations[0]
        module.qualified, module.doc = package, self.comment_above(node.start_byte)
        if not self.path.endswith("_test.go"):
            self.provides.append(names.package_key(folder))
        return NOTHING

    @handles("import_spec")
    def _import(self, node: Node) -> Ref:
        alias = node.child_by_field_name("name")
        ref = self.ref(Import(self.text(node.named_children[-1])[1:-1]))
        self.site(Use.IMPORT, ref, node)
        if alias is None:
            # Only the package itself knows the name that this binds.
            self.wildcards.append(self.operation(ops.PACKAGE, ref))
        elif alias.type == "dot":
            self.wildcards.append(ref)
        else:
            self.bind(self.text(alias), ref)
        return NOTHING

    # Types

    @handles("type_identifier", "qualified_type")
    def _named(self, node: Node) -> Ref:
        return self.ref(NamedType(self.reference(node)))

    @handles("generic_type")
    def _generic(self, node: Node) -> Ref:
        arguments = tuple([self.lower(each) for each in parts(node.named_children[-1])])
        return self.ref(NamedType(self.reference(node.named_children[0]), arguments))

    @handles("type_instantiation_expression")
    def _instantiation(self, node: Node) -> Ref:
        ref = self.reference(node.named_children[0])
        self.site(Use.READ, ref, node)
        return ref

    @handles("pointer_type", "parenthesized_type", "negated_type", "type_elem", "type_constraint")
    def _wrapped(self, node: Node) -> Ref:
        return self.either([self.lower(part) for part in parts(node)])

    @handles("slice_type", "array_type", "implicit_length_array_type")
    def _slice(self, node: Node) -> Ref:
        self.lower(node.child_by_field_name("length"))
        return self.builtin("Slice", self.lower(node.child_by_field_name("element")))

    @handles("map_type")
    def _map(self, node: Node) -> Ref:
        return self.builtin("Map", *[self.lower(part) for part in parts(node)])

    @handles("channel_type")
    def _channel(self, node: Node) -> Ref:
        return self.builtin("Channel", self.lower(node.child_by_field_name("value")))

    @handles("struct_type", "interface_type")
    def _anonymous(self, node: Node) -> Ref:
        index = self.declare(Kind.OBJECT)
        self._members(index, node)
        return self.declared(index)

    @handles("type_spec", "type_alias")
    def _type(self, node: Node) -> Ref:
        name_node, type_node = node.named_children[0], node.child_by_field_name("type") or node
        is_alias = node.type == "type_alias"
        kind = Kind.ALIAS if is_alias else _TYPE_KINDS.get(type_node.type, Kind.TYPE)
        index = self._documented(kind, name_node, node, None)
        declaration = self.declarations[index]
        declaration.signature = "type " + declaration.signature.partition(" {")[0]
        self._publish(declaration.name, self.declared(index))
        place, mark = self.enter(index), self.open()
        declaration.type_parameters = self._type_parameters(
            node.child_by_field_name("type_parameters")
        )
        if kind == Kind.ALIAS:
            declaration.type = self.lower(type_node)
        elif type_node.type == "function_type":
            declaration.members = {"()": self.lower(type_node)}
        elif kind == Kind.TYPE:
            declaration.type = self.lower(type_node)
            declaration.bases = (self.operation(ops.UNDERLYING, declaration.type),)
        else:
            self._members(index, type_node)
        self.close(mark)
        self.leave(place)
        if kind == Kind.INTERFACE:
            declaration.flags |= Flag.STRUCTURAL
            if declaration.members:
                self.offer_interface(index, min(declaration.members))
        return NOTHING

    def _members(self, index: int, node: Node) -> None:
        declaration = self.declarations[index]
        members = declaration.members = {}
        owner, self.owner = self.owner, index
        items = parts(node.named_children[-1]) if node.type == "struct_type" else parts(node)
        for item in items:
            if item.type == "method_elem":
                method = self._documented(Kind.METHOD, item.named_children[0], item, None)
                members[self.declarations[method].name] = self._function(method, item)
                continue
            type_node = item.child_by_field_name("type") or item
            type_ = self.lower(type_node)
            name_nodes = item.children_by_field_name("name")
            for name_node in name_nodes:
                field = self.symbol(Kind.FIELD, name_node, item, type_node.end_byte)
                self.declarations[field].type = type_
                members[self.text(name_node)] = self.declared(field)
            if not name_nodes:
                declaration.bases += (type_,)
                if node.type == "struct_type":
                    embedded = self.text(type_node).partition("[")[0].rpartition(".")[2]
                    members[embedded] = self.ref(Annotated(type_, "field"))
        self.owner = owner

    def _type_parameters(self, node: Node | None) -> tuple[int, ...]:
        declared = [
            (self._type_variable(name), group.child_by_field_name("type"))
            for group in (parts(node) if node else ())
            for name in group.children_by_field_name("name")
        ]
        for index, constraint in declared:
            self.declarations[index].type = self.lower(constraint)
        return tuple([index for index, _ in declared])

    def _type_variable(self, name_node: Node) -> int:
        index = self.declare(Kind.TYPE_PARAMETER, self.text(name_node))
        self.bind(self.text(name_node), self.declared(index))
        return index

    # Functions

    @handles("function_type", "func_literal")
    def _anonymous_function(self, node: Node) -> Ref:
        return self._function(self.declare(Kind.SIGNATURE), node)

    @handles("function_declaration")
    def _function_declaration(self, node: Node) -> Ref:
        name_node = node.child_by_field_name("name") or node
        index = self._documented(Kind.FUNCTION, name_node, node, node.child_by_field_name("body"))
        self._publish(self.text(name_node), self.declared(index))
        return self._function(index, node)

    @handles("method_declaration")
    def _method(self, node: Node) -> Ref:
        receivers = node.named_children[0]
        receiver = next(iter(parts(receivers)), receivers)
        type_node = receiver.child_by_field_name("type") or receiver
        while type_node.type in ("pointer_type", "parenthesized_type"):
            type_node = type_node.named_children[-1]
        type_name = self.text(type_node).partition("[")[0].strip()
        place, mark = (self.owner, self.caller, self.prefix), self.open()
        if type_node.type == "generic_type":
            # The receiver names its type's parameters anew, and the method captures those.
            self.owner = self.declare(Kind.SIGNATURE)
            variables = [self._type_variable(each) for each in parts(type_node.named_children[-1])]
            self.declarations[self.owner].type_parameters = tuple(variables)
            for position, variable in enumerate(variables):
                named = self.name(type_name)
                self.declarations[variable].type = self.operation(
                    ops.BOUND, named, detail=str(position)
                )
        self.prefix = type_name + "."
        name_node = node.child_by_field_name("name") or node
        index = self._documented(Kind.METHOD, name_node, node, node.child_by_field_name("body"))
        this = self.ref(Annotated(self.lower(type_node), "self"))
        for name in receiver.children_by_field_name("name"):
            self.bind(self.text(name), this)
        self._function(index, node)
        self.close(mark)
        self.leave(place)
        self._publish(self.declarations[index].qualified, self.declared(index))
        self.provides.append(names.name_key(self.namespace, type_name + "."))
        return NOTHING

    def _function(self, index: int, node: Node) -> Ref:
        declaration, field = self.declarations[index], node.child_by_field_name
        place, outer = self.enter(index), self.block_start
        self.block_start = self.open()
        declaration.type_parameters = self._type_parameters(field("type_parameters"))
        declaration.parameters = self._parameters(field("parameters"))
        result = field("result")
        results: tuple[Parameter, ...] = ()
        if result is not None and result.type == "parameter_list":
            results = self._parameters(result)
            types = tuple([formal.type for formal in results])
            declaration.type = types[0] if len(types) == 1 else self.ref(TupleOf(types))
        else:
            declaration.type = self.lower(result)
        if (body := field("body")) is not None:
            # Bound last: in `func(url url.URL) url.Values`, both types are the package's.
            for formal in (*declaration.parameters, *results):
                is_rest = formal.passing == Passing.REST
                type_ = self.builtin("Slice", formal.type) if is_rest else formal.type
                self.bind(formal.name, self.ref(Annotated(type_)))
            self.descend(body)
        if declaration.type_parameters:
            declaration.parameters = self._with_core_types(declaration)
        self.close(self.block_start)
        self.block_start = outer
        self.leave(place)
        return self.declared(index)

    def _with_core_types(self, function: Declaration) -> tuple[Parameter, ...]:
        """In `func F[S ~[]E, E any](s S)`, the argument for `s` settles `E` as well as `S`."""
        widened = {}
        for index in function.type_parameters:
            variable, core = (
                self.ref(NamedType(self.declared(index))),
                self.declarations[index].type,
            )
            if type(self.nodes[core]) is Builtin:
                widened[variable] = self.ref(IntersectionOf((variable, core)))
        return tuple(
            [replace(each, type=widened.get(each.type, each.type)) for each in function.parameters]
        )

    def _parameters(self, node: Node | None) -> tuple[Parameter, ...]:
        formals: list[Parameter] = []
        for group in parts(node) if node else ():
            type_ = self.lower(group.child_by_field_name("type"))
            is_rest = group.type == "variadic_parameter_declaration"
            passing = Passing.REST if is_rest else Passing.POSITION
            written = [self.text(each) for each in group.children_by_field_name("name")]
            formals += [Parameter(name, type_, is_rest, passing) for name in written or [""]]
        return tuple(formals)

    # Variables

    @handles("const_declaration")
    def _constants(self, node: Node) -> Ref:
        previous = NOTHING
        for spec in parts(node):
            previous = self._specification(spec, previous)
        return NOTHING

    @handles("var_spec")
    def _variables(self, node: Node) -> Ref:
        self._specification(node, NOTHING)
        return NOTHING

    def _specification(self, node: Node, repeated: Ref) -> Ref:
        """Declare `a, b T = x, y`. A constant with neither type nor value repeats the last one."""
        name_nodes = [each for each in node.children_by_field_name("name") if each.is_named]
        type_node, value_node = node.child_by_field_name("type"), node.child_by_field_name("value")
        in_package = [] if self.owner else name_nodes
        symbols = [self._documented(Kind.VARIABLE, each, node, value_node) for each in in_package]
        place = self.enter(symbols[0]) if symbols else (self.owner, self.caller, self.prefix)
        stated = self.ref(Annotated(self.lower(type_node))) if type_node else NOTHING
        values = self.values(value_node, len(name_nodes))
        self.leave(place)
        for position, name_node in enumerate(name_nodes):
            value = stated or (values[position] if value_node else repeated)
            repeated = value
            if symbols:
                variable = self.declarations[symbols[position]]
                variable.type, variable.signature = value, variable.signature.removesuffix(" =")
                value = self.declared(symbols[position])
            else:
                value = self.variable(value)
            self._publish(self.text(name_node), value)
        return repeated
