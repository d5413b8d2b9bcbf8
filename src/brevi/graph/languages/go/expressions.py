"""Lowers Go's operators, composite literals and calls."""

from __future__ import annotations

from tree_sitter import Node

from brevi.graph.expressions import (
    ANY_LIBRARY,
    NOTHING,
    SPREAD,
    Annotated,
    Builtin,
    Call,
    FreeName,
    NamedType,
    Opcode,
    Operation,
    Ref,
)
from brevi.graph.facts import Use
from brevi.graph.frameworks.base import Marker
from brevi.graph.languages.arguments import argument
from brevi.graph.languages.blocks import BlockLowering
from brevi.graph.languages.go import ops
from brevi.graph.languages.go.types import NAMES_AND_SELECTORS, Types, last_name, type_name
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.recursion import NESTING_LIMIT
from brevi.graph.uses import Role


class Expressions:
    def __init__(self, file: BlockLowering, types: Types) -> None:
        self.file, self.types = file, types

    @handles("identifier", "selector_expression")
    def _value(self, node: Node) -> Ref:
        ref = self.types.reference(node)
        is_local = node.type == "identifier" and self.file.text(node) in self.file.locals
        if type(self.file.nodes[ref]) is FreeName or not is_local:
            role = Role.NONE if is_local else Role.READ
            self.file.site(Use.READ, ref, last_name(node), role=role)
        return ref

    @handles("parenthesized_expression", "literal_element", "variadic_argument", "slice_expression")
    def _first(self, node: Node) -> Ref:
        values = self.file.lower_parts(node)
        return values[0] if values else NOTHING

    @handles("unary_expression")
    def _unary(self, node: Node) -> Ref:
        operand = self.file.lower(node.named_children[-1])
        return (
            self.file.operation(ops.ITERATE, operand) if node.children[0].type == "<-" else operand
        )

    @handles("binary_expression")
    def _binary(self, node: Node) -> Ref:
        left = self.file.lower(node.child_by_field_name("left"))
        right = self.file.lower(node.child_by_field_name("right"))
        return left or right

    @handles("index_expression")
    def _index(self, node: Node) -> Ref:
        file, field = self.file, node.child_by_field_name
        return file.operation(ops.INDEX, file.lower(field("operand")), file.lower(field("index")))

    @handles("type_assertion_expression")
    def _assertion(self, node: Node) -> Ref:
        self.file.lower(node.child_by_field_name("operand"))
        return self.file.ref(Annotated(self.file.lower(node.child_by_field_name("type")), "cast"))

    # Composite literals

    @handles("composite_literal")
    def _composite(self, node: Node) -> Ref:
        type_node = node.named_children[0]
        return self._elements(node.named_children[-1], self.file.lower(type_node), type_node)

    def _elements(self, body: Node, type_: Ref, place: Node) -> Ref:
        self.file.site(Use.LITERAL, type_, place)
        for element in parts(body):
            if element.type != "keyed_element":
                self._element(element, type_, ops.INDEX)
                continue
            key, value = element.named_children[0], element.named_children[-1]
            # A key that is a plain name may be a struct's field, so it is not read as a value.
            if key.named_child_count and key.named_children[0].type != "identifier":
                self._element(key, type_, ops.KEY)
            elif key.named_child_count:
                self._name_key(key.named_children[0], type_)
            self._element(value, type_, ops.INDEX)
        return self.file.ref(Annotated(type_, "constructor"))

    def _name_key(self, name: Node, container: Ref) -> None:
        """The key is a field if the literal is a struct's, and otherwise a value."""
        file, text = self.file, self.file.text(name)
        if type(file.nodes[container]) is Builtin:
            self.types.reference(name, Role.READ)
            return
        value = NOTHING if text in file.locals else file.ref(FreeName(text))
        key = file.ref(Operation(ops.FIELD_KEY, (container, value), text))
        file.mention(Role.AMBIGUOUS, key, name)

    def _element(self, node: Node, container: Ref, role: Opcode) -> None:
        """A nested literal may omit its type, which is then the container's key or element type."""
        file = self.file
        inner = node.named_child(0) if node.named_child_count else node
        if inner is None or inner.type != "literal_value":
            file.lower(inner)
        elif file.depth > NESTING_LIMIT:
            file.too_deep(inner)
        else:
            file.depth += 1
            self._elements(inner, file.operation(role, container), inner)
            file.depth -= 1

    # Calls

    @handles("call_expression")
    def _call(self, node: Node) -> Ref:
        function, arguments = node.named_children[0], parts(node.named_children[-1])
        name = self.file.text(function) if function.type == "identifier" else ""
        if arguments and name in ("new", "make") and name not in self.file.locals:
            return self._allocation(function, arguments)
        types = self.file.lower_parts(node.child_by_field_name("type_arguments"))
        if function.type == "index_expression":
            indexed = function.named_children[0]
            if indexed.type in NAMES_AND_SELECTORS:
                return self._indexed_call(indexed, parts(function)[1:], arguments)
        return self._apply(function, self.types.reference(function), types, arguments)

    def _allocation(self, function: Node, arguments: list[Node]) -> Ref:
        """`new(T)` or `make(T, n)`, unless some file of the package declares that name."""
        file, first = self.file, arguments[0]
        sizes, type_ = [file.lower(each) for each in arguments[1:]], self.types.as_type(first)
        allocated = file.ref(Annotated(type_, "constructor"))
        if first.type in ("slice_type", "map_type", "channel_type"):  # no function can take these
            file.other(function)
            return allocated
        value = self.types.reference(first) if first.type in NAMES_AND_SELECTORS else type_
        callee = self.types.reference(function)
        call = file.ref(Call(callee, (value, *sizes)))
        file.site(Use.SHADOWABLE_CALL, call, function, file.text(function), Role.CALL)
        return file.if_from(callee, ANY_LIBRARY, allocated, call)

    @handles("type_conversion_expression")
    def _conversion(self, node: Node) -> Ref:
        type_node, operand = node.named_children[0], node.child_by_field_name("operand")
        if type_node.type == "generic_type" and operand is not None:
            name, arguments = type_node.named_children[0], type_node.named_children[-1]
            return self._indexed_call(name, parts(arguments), [operand])
        self.file.lower(operand)
        return self.file.ref(Annotated(self.file.lower(type_node), "cast"))

    def _indexed_call(self, name: Node, indexes: list[Node], arguments: list[Node]) -> Ref:
        """`f[x](y)` is a generic call, a conversion or a call of an element, depending on `f`."""
        callee = self.file.operation(ops.SPECIALIZE, self.types.reference(name))
        types = tuple([self.types.as_type(index, Role.AMBIGUOUS) for index in indexes])
        return self._apply(name, callee, types, arguments)

    def _apply(self, function: Node, callee: Ref, types: tuple[Ref, ...], nodes: list[Node]) -> Ref:
        file = self.file
        arguments = tuple([file.lower(each) for each in nodes])
        labels: tuple[str, ...] = ()
        if nodes and nodes[-1].type == "variadic_argument":
            labels = ("",) * (len(nodes) - 1) + (SPREAD,)
        elif len(nodes) == 1 and nodes[0].type == "call_expression":
            arguments = (file.operation(ops.FIRST, arguments[0]),)  # as in `must(load())`
        ref = file.ref(Call(callee, arguments, labels, types))
        if function.type in NAMES_AND_SELECTORS:
            name = last_name(function)
            text = file.text(name)
            is_local = name is function and self.types.is_variable(text)
            role = Role.CALL_OF_LOCAL if is_local else Role.CALL
            file.site(Use.CALL, ref, name, text, role)
            if file.is_watched("calls", text):
                given = [argument(n, "", v) for n, v in zip(nodes, arguments, strict=True)]
                return file.report("calls", Marker(text, name, file.caller, callee, given)) or ref
        elif function.type == "parenthesized_expression" and file.text(function).startswith("(*"):
            file.recast(Role.TYPE, type_name(function))
            return file.ref(NamedType(callee))  # the conversion `(*T)(x)`
        return ref
