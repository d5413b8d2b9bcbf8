"""Lowers Java's names, literals and operators."""

from __future__ import annotations

from typing import Final

from tree_sitter import Node

from brevi.graph.expressions import Annotated, Member, Operation, Ref, This
from brevi.graph.languages.java import ops
from brevi.graph.languages.java.names import primitive
from brevi.graph.languages.java.patterns import Patterns
from brevi.graph.languages.java.types import Types
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.uses import Role

_BOOLEAN: Final = primitive("boolean")
_COMPARISONS: Final = frozenset({"==", "!=", "<", ">", "<=", ">="})


class Expressions:
    def __init__(self, types: Types, patterns: Patterns) -> None:
        self.file, self.types, self.patterns = types.file, types, patterns

    @handles("identifier")
    def _identifier(self, node: Node) -> Ref:
        file, name = self.file, self.file.text(node)
        if name not in file.locals:
            classes: list[int] = []
            for cls, variables in reversed(file.captured):
                classes.append(cls)
                if name in variables:
                    operands = (variables[name], *[file.ref(This(each)) for each in classes])
                    local = file.ref(Operation(ops.CAPTURED, operands, name))
                    return file.mention(Role.READ, local, node)
        return file.use_of(Role.READ, name, node)

    @handles("this", "super")
    def _receiver(self, node: Node) -> Ref:
        return self.file.own_instance(is_super=node.type == "super")

    @handles("field_access")
    def _field(self, node: Node) -> Ref:
        file, children = self.file, node.named_children
        if children[-1].type == "this":
            return file.operation(ops.THIS, self._outer_class(children[0]))
        receiver = file.lower(children[0])
        if children[-2].type == "super" and len(children) > 2:
            receiver = file.operation(ops.SUPER, receiver)
        ref = file.ref(Member(receiver, file.text(children[-1])))
        return file.mention(Role.READ, ref, children[-1])

    def _outer_class(self, node: Node) -> Ref:
        return self.file.lower(node) if node.type == "field_access" else self.types.class_name(node)

    # Literals

    @handles(
        "decimal_integer_literal",
        "hex_integer_literal",
        "octal_integer_literal",
        "binary_integer_literal",
    )
    def _integer(self, node: Node) -> Ref:
        is_long = self.file.source[node.end_byte - 1] in b"lL"
        return self.file.builtin(primitive("long" if is_long else "int"))

    @handles("decimal_floating_point_literal", "hex_floating_point_literal")
    def _floating(self, node: Node) -> Ref:
        is_float = self.file.source[node.end_byte - 1] in b"fF"
        return self.file.builtin(primitive("float" if is_float else "double"))

    @handles("class_literal")
    def _class_literal(self, node: Node) -> Ref:
        return self.file.builtin("Class", self.file.lower(node.named_children[0]))

    # Operators

    @handles("instanceof_expression")
    def _condition(self, node: Node) -> Ref:
        self.patterns.test(node)
        return self.file.builtin(_BOOLEAN)

    @handles("ternary_expression")
    def _ternary(self, node: Node) -> Ref:
        field, lower_with = node.child_by_field_name, self.patterns.lower_with
        if_true, if_false = self.patterns.test(field("condition"))
        first = lower_with(if_true, field("consequence"))
        return self.types.common([first, lower_with(if_false, field("alternative"))])

    @handles("binary_expression")
    def _binary(self, node: Node) -> Ref:
        file, field = self.file, node.child_by_field_name
        operator = (field("operator") or node).type
        if operator in ("&&", "||"):
            return self._condition(node)
        left, right = file.lower(field("left")), file.lower(field("right"))
        if operator in _COMPARISONS:
            return file.builtin(_BOOLEAN)
        if operator == "+" and file.builtin("String") in (left, right):
            return file.builtin("String")
        if operator in ("<<", ">>", ">>>"):
            right = left
        return file.operation(ops.ARITHMETIC, left, right, detail=operator)

    @handles("unary_expression")
    def _unary(self, node: Node) -> Ref:
        operand = self.file.lower(node.named_children[-1])
        if node.children[0].type == "!":
            return self.file.builtin(_BOOLEAN)
        return self.file.operation(ops.ARITHMETIC, operand, operand)

    @handles("update_expression", "assignment_expression")
    def _assignment(self, node: Node) -> Ref:
        file, (left, *values) = self.file, parts(node)
        target = file.lower(left)
        if left.type in ("identifier", "field_access"):
            file.recast(Role.WRITE, left.child_by_field_name("field") or left)
        for value in values:
            file.expect(file.lower(value), target)
        return target

    @handles("cast_expression")
    def _cast(self, node: Node) -> Ref:
        *types, value = self.file.lower_parts(node)
        type_ = self.types.all_of(tuple(types))
        self.file.expect(value, type_)
        return self.file.ref(Annotated(type_, "cast"))

    @handles("array_access")
    def _array_access(self, node: Node) -> Ref:
        array = self.file.lower(node.child_by_field_name("array"))
        self.file.lower(node.child_by_field_name("index"))
        return self.file.operation(ops.ITERATE, array)

    @handles("array_creation_expression")
    def _new_array(self, node: Node) -> Ref:
        self.types.annotations(node)
        self.file.lower(node.child_by_field_name("value"))
        return self.types.with_dimensions(self.file.lower(node.child_by_field_name("type")), node)
