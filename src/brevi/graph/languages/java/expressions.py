"""Lowering Java's expressions."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    NULL_TYPE,
    Annotated,
    Call,
    ClassOf,
    FreeName,
    InferredParameter,
    Member,
    NamedType,
    Ref,
    Super,
    This,
)
from brevi.graph.facts import Flag, Kind, Parameter, Use
from brevi.graph.languages.java import ops
from brevi.graph.languages.java.names import METHOD, TYPE, primitive
from brevi.graph.languages.java.types import Types
from brevi.graph.languages.lowering import handles, parts

if TYPE_CHECKING:
    from tree_sitter import Node

_TESTS: Final = frozenset({"==", "!=", "<", ">", "<=", ">="})
_OBJECT_RESULTS: Final = {"toString": "String", "hashCode": primitive("int")}
"""What these return on any receiver, even one of which nothing is known."""
_ENDLESS: Final = re.compile(
    r"throw\b|(?:for\s*\(\s*;\s*;|while\s*\(\s*true)\s*\)(?!.*\bbreak\b)", re.DOTALL
)
"""A statement that cannot complete normally."""
_STATEMENT_EXPRESSIONS: Final = frozenset(
    {
        "method_invocation",
        "object_creation_expression",
        "assignment_expression",
        "update_expression",
    }
)


class Expressions(Types, ABC):
    result: Ref = NOTHING
    """What is expected of the values that the method or lambda being written returns."""
    returns: list[Ref] | None = None
    """What the lambda being written returns."""

    @abstractmethod
    def anonymous_class(self, parent: Ref, body: Node) -> Ref:
        """Lower the body of `new Parent() { ... }`, and return an instance."""

    @abstractmethod
    def condition(self, node: Node) -> Ref:
        """Lower a test whose patterns declare nothing for what follows it."""

    # Names and literals

    @handles("identifier")
    def _identifier(self, node: Node) -> Ref:
        return self.name(self.text(node))

    @handles("this")
    def _this(self, node: Node) -> Ref:
        return self.ref(This(self.klass)) if self.klass else NOTHING

    @handles("super")
    def _super(self, node: Node) -> Ref:
        return self.ref(Super(self.klass)) if self.klass else NOTHING

    @handles("field_access")
    def _field(self, node: Node) -> Ref:
        children = node.named_children
        if children[-1].type == "this":
            return self.operation(ops.THIS, self.type_name(children[0]))
        return self.ref(Member(self.lower(children[0]), self.text(children[-1])))

    @handles("string_literal")
    def _string(self, node: Node) -> Ref:
        return self.builtin("String")

    @handles(
        "decimal_integer_literal",
        "hex_integer_literal",
        "octal_integer_literal",
        "binary_integer_literal",
    )
    def _integer(self, node: Node) -> Ref:
        return self.builtin(primitive("long" if self.source[node.end_byte - 1] in b"lL" else "int"))

    @handles("decimal_floating_point_literal", "hex_floating_point_literal")
    def _floating(self, node: Node) -> Ref:
        return self.builtin(
            primitive("float" if self.source[node.end_byte - 1] in b"fF" else "double")
        )

    @handles("true", "false")
    def _boolean(self, node: Node) -> Ref:
        return self.builtin(primitive("boolean"))

    @handles("character_literal")
    def _character(self, node: Node) -> Ref:
        return self.builtin(primitive("char"))

    @handles("null_literal")
    def _null(self, node: Node) -> Ref:
        return self.builtin(NULL_TYPE)

    @handles("class_literal")
    def _class_literal(self, node: Node) -> Ref:
        return self.builtin("Class", self.lower(node.named_children[0]))

    # Operators

    @handles("binary_expression")
    def _binary(self, node: Node) -> Ref:
        operator = (node.child_by_field_name("operator") or node).type
        if operator in ("&&", "||"):
            return self.condition(node)
        left = self.lower(node.child_by_field_name("left"))
        right = self.lower(node.child_by_field_name("right"))
        if operator in _TESTS:
            return self.builtin(primitive("boolean"))
        if operator == "+" and self.builtin("String") in (left, right):
            return self.builtin("String")
        if operator in ("<<", ">>", ">>>"):
            right = left
        return self.operation(ops.ARITHMETIC, left, right, detail=operator)

    @handles("unary_expression")
    def _unary(self, node: Node) -> Ref:
        operand = self.lower(node.named_children[-1])
        if node.children[0].type == "!":
            return self.builtin(primitive("boolean"))
        return self.operation(ops.ARITHMETIC, operand, operand)

    @handles("update_expression", "assignment_expression")
    def _assignment(self, node: Node) -> Ref:
        target, *values = [self.lower(part) for part in parts(node)]
        for value in values:
            self.expect(value, target)
        return target

    def one_of(self, branches: list[Ref]) -> Ref:
        either = self.either(branches)
        if either in self.contextual or len(set(branches)) < 2:
            return either
        return self.operation(ops.JOIN, either)

    @handles("cast_expression")
    def _cast(self, node: Node) -> Ref:
        *types, value = [self.lower(part) for part in parts(node)]
        type_ = self.all_of(tuple(types))
        self.expect(value, type_)
        return self.ref(Annotated(type_, "cast"))

    @handles("array_access")
    def _array_access(self, node: Node) -> Ref:
        array = self.lower(node.child_by_field_name("array"))
        self.lower(node.child_by_field_name("index"))
        return self.operation(ops.ITERATE, array)

    @handles("array_creation_expression")
    def _new_array(self, node: Node) -> Ref:
        self.lower(node.child_by_field_name("value"))
        return self.with_dimensions(self.lower(node.child_by_field_name("type")), node)

    # Calls

    def arguments(self, node: Node | None) -> tuple[Ref, ...]:
        if node is None:
            return ()
        return tuple([self.lower(each) for each in node.named_children if not each.is_extra])

    @handles("method_invocation")
    def _invocation(self, node: Node) -> Ref:
        children = parts(node)
        name_node = children[-2]
        name = self.text(name_node)
        if name in ("this", "super"):  # after other statements, which the grammar does not allow
            return self._other_constructor(node, name_node)
        receiver = NOTHING
        types: tuple[Ref, ...] = ()
        if len(children) == 2:
            callee = self.ref(FreeName(METHOD.key(name), self.klass))
        else:
            receiver = self.lower(children[0])
            for extra in children[1:-2]:
                if extra.type == "super":
                    receiver = self.operation(ops.SUPER, receiver)
                else:
                    types = self.types(extra)
            callee = self.ref(Member(receiver, METHOD.key(name)))
        arguments = self.arguments(children[-1])
        ref = self.call(Call(callee, arguments, (), types))
        self.site(Use.CALL, ref, name_node, name)
        if not arguments and name in _OBJECT_RESULTS:
            return self.builtin(_OBJECT_RESULTS[name])
        if name == "collect" and receiver:
            return self.operation(ops.COLLECT, ref, receiver)
        return ref

    @handles("object_creation_expression")
    def _creation(self, node: Node) -> Ref:
        first, last = node.children[0], node.named_children[-1]
        type_node = node.child_by_field_name("type") or node
        cls = self.type_name(type_node)
        if first.type != "new":
            cls = self.ref(
                Member(self.lower(first), TYPE.key(self.text(type_node).partition("<")[0]))
            )
        is_generic = type_node.type == "generic_type"
        types = self.types(type_node.named_children[-1] if is_generic else None)
        name_node = type_node.named_children[0] if is_generic else type_node
        name_node = name_node.named_children[-1] if name_node.named_child_count else name_node
        ref = self.call(
            Call(cls, self.arguments(node.child_by_field_name("arguments")), (), types, True)
        )
        self.site(Use.CALL, ref, name_node, self.text(name_node))
        if last.type == "class_body":
            is_diamond = is_generic and not types
            return self.anonymous_class(
                ref if is_diamond else self.ref(NamedType(cls, types)), last
            )
        return ref

    @handles("explicit_constructor_invocation")
    def _explicit_constructor(self, node: Node) -> Ref:
        return self._other_constructor(node, node.child_by_field_name("constructor") or node)

    def _other_constructor(self, node: Node, keyword: Node) -> Ref:
        self.lower(node.child_by_field_name("object"))
        instance = self._this(node) if self.text(keyword) == "this" else self._super(node)
        cls = self.ref(ClassOf(instance))
        ref = self.call(Call(cls, self.arguments(node.child_by_field_name("arguments")), new=True))
        self.site(Use.CALL, ref, keyword, self.text(keyword))
        return NOTHING

    @handles("method_reference")
    def _method_reference(self, node: Node) -> Ref:
        first, last = node.named_children[0], node.children[-1]
        holder = self.lower(first)
        if first.type.endswith(("type", "type_identifier")):
            holder = self.ref(ClassOf(holder))
        target = (
            holder if last.type == "new" else self.ref(Member(holder, METHOD.key(self.text(last))))
        )
        # The lambda gives each reference an expectation of its own, and stands in for a method
        # that cannot be seen.
        ref = self.operation(ops.REFERENCE, target, self.declared(self.declare(Kind.LAMBDA)))
        self.contextual.add(ref)
        self.site(Use.READ, ref, last)
        return ref

    @handles("lambda_expression")
    def _lambda(self, node: Node) -> Ref:
        index = self.declare(Kind.LAMBDA)
        declaration, ref = self.declarations[index], self.declared(index)
        parameters, body = node.named_children[0], node.named_children[-1]
        outer = (self.owner, self.result, self.returns)
        mark = self.open()
        self.owner, self.result = index, self.operation(ops.RESULT, ref)
        returns: list[Ref] = []
        self.returns = returns
        if parameters.type == "formal_parameters":
            declaration.parameters = self.parameters(parameters)
        else:
            names = parts(parameters) if parameters.type == "inferred_parameters" else [parameters]
            declaration.parameters = tuple([Parameter(self.text(name)) for name in names])
        for position, formal in enumerate(declaration.parameters):
            if not formal.type:
                self.bind(formal.name, self.ref(InferredParameter(ref, position)))
        value = self.lower(body)
        if body.type != "block":
            self.give_back(value)
        declaration.flags = Flag.INFERRED | self._lambda_shape(body, returns)
        declaration.type = self.one_of(returns)
        self.close(mark)
        self.owner, self.result, self.returns = outer
        self.contextual.add(ref)
        return ref

    def _lambda_shape(self, body: Node, returns: list[Ref]) -> int:
        """Whether a lambda must give a value, must not, or may do either."""
        if body.type != "block":
            return 0 if body.type in _STATEMENT_EXPRESSIONS else Flag.RETURNS_VALUE
        if returns:
            return Flag.RETURNS_VALUE
        statements = parts(body)
        return 0 if statements and _ENDLESS.match(self.text(statements[-1])) else Flag.RETURNS_VOID

    def give_back(self, value: Ref) -> None:
        self.expect(value, self.result)
        if self.returns is not None:
            self.returns.append(value)
