"""Lowering Java's types, expressions and statements."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    NULL_TYPE,
    Both,
    Call,
    ClassOf,
    Free,
    Member,
    Named,
    Parameter,
    Ref,
    Stated,
    Super,
    This,
)
from brevi.graph.facts import Flag, Formal, Kind, Passing, Use
from brevi.graph.languages.blocks import BlockLowering
from brevi.graph.languages.java.names import ARRAY, METHOD, TYPE, primitive
from brevi.graph.languages.lowering import handles, parts

if TYPE_CHECKING:
    from tree_sitter import Node

_TESTS: Final = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||"})
_STATEMENT_EXPRESSIONS: Final = frozenset(
    {
        "method_invocation",
        "object_creation_expression",
        "assignment_expression",
        "update_expression",
    }
)


class Expressions(BlockLowering, ABC):
    klass = 0
    """The class being written."""
    result: Ref = NOTHING
    """What is expected of the values that the method or lambda being written returns."""
    returns: list[Ref] | None = None
    yields: list[Ref] | None = None

    @abstractmethod
    def anonymous_class(self, parent: Ref, body: Node) -> Ref:
        """Lower the body of `new Parent() { ... }`, and return an instance."""

    # Types

    def type_name(self, node: Node) -> Ref:
        """The class that a type's syntax names, without its arguments."""
        kind = node.type
        if kind == "generic_type":
            return self.type_name(node.named_children[0])
        if kind == "annotated_type":
            return self.type_name(node.named_children[-1])
        if kind == "scoped_type_identifier" or kind == "scoped_identifier":
            inner = node.named_children
            return self.ref(Member(self.type_name(inner[0]), self.text(inner[-1]) + TYPE))
        return self.name(self.text(node) + TYPE)

    def name(self, text: str) -> Ref:
        ref = self.locals.get(text)
        return self.ref(Free(text, self.klass)) if ref is None else ref

    @handles("type_identifier", "scoped_type_identifier")
    def _named(self, node: Node) -> Ref:
        return self.ref(Named(self.type_name(node)))

    @handles("generic_type")
    def _generic(self, node: Node) -> Ref:
        return self.ref(Named(self.type_name(node), self.types(node.named_children[-1])))

    def types(self, node: Node | None) -> tuple[Ref, ...]:
        return tuple([self.lower(each) for each in parts(node)]) if node else ()

    @handles("annotated_type", "wildcard", "parenthesized_expression", "expression_statement")
    def _last(self, node: Node) -> Ref:
        value = NOTHING
        for child in node.named_children:
            if not child.is_extra:
                value = self.lower(child)
        return value

    @handles("integral_type", "floating_point_type", "boolean_type", "void_type")
    def _primitive(self, node: Node) -> Ref:
        return self.builtin(primitive(self.text(node)))

    @handles("array_type")
    def _array_type(self, node: Node) -> Ref:
        return self.with_dimensions(self.lower(node.named_children[0]), node)

    def with_dimensions(self, type_: Ref, node: Node) -> Ref:
        for dimensions in node.children_by_field_name("dimensions"):
            self.descend(dimensions)
            for _ in range(
                1 if dimensions.type == "dimensions_expr" else self.text(dimensions).count("[")
            ):
                type_ = self.builtin(ARRAY, type_)
        return type_

    @handles("marker_annotation", "annotation")
    def _annotation(self, node: Node) -> Ref:
        self.site(Use.DECORATOR, self.type_name(node.named_children[0]), node)
        return NOTHING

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
            return self.operation("this", self.type_name(children[0]))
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
        left = self.lower(node.child_by_field_name("left"))
        right = self.lower(node.child_by_field_name("right"))
        operator = (node.child_by_field_name("operator") or node).type
        if operator in _TESTS:
            return self.builtin(primitive("boolean"))
        if operator == "+" and self.builtin("String") in (left, right):
            return self.builtin("String")
        if operator in ("<<", ">>", ">>>"):
            right = left
        return self.operation("arithmetic", left, right, detail=operator)

    @handles("unary_expression")
    def _unary(self, node: Node) -> Ref:
        operand = self.lower(node.named_children[-1])
        if node.children[0].type == "!":
            return self.builtin(primitive("boolean"))
        return self.operation("arithmetic", operand, operand)

    @handles("update_expression", "assignment_expression")
    def _assignment(self, node: Node) -> Ref:
        target, *values = [self.lower(part) for part in parts(node)]
        for value in values:
            self.expect(value, target)
        return target

    @handles("ternary_expression")
    def _ternary(self, node: Node) -> Ref:
        _, *branches = [self.lower(part) for part in parts(node)]
        return self._one_of(branches)

    def _one_of(self, branches: list[Ref]) -> Ref:
        either = self.either(branches)
        if either in self.contextual or len(set(branches)) < 2:
            return either
        return self.operation("join", either)

    @handles("cast_expression")
    def _cast(self, node: Node) -> Ref:
        *types, value = [self.lower(part) for part in parts(node)]
        type_ = types[0] if len(types) == 1 else self.ref(Both(tuple(types)))
        self.expect(value, type_)
        return self.ref(Stated(type_, "cast"))

    @handles("instanceof_expression")
    def _instanceof(self, node: Node) -> Ref:
        self.lower(node.child_by_field_name("left"))
        self.lower(node.child_by_field_name("pattern"))
        if (name := node.child_by_field_name("name")) is not None:
            tested = self.lower(node.child_by_field_name("right"))
            self.bind(self.text(name), self.ref(Stated(tested, "narrowing")))
        return self.builtin(primitive("boolean"))

    @handles("type_pattern", "record_pattern_component")
    def _pattern(self, node: Node) -> Ref:
        inner = parts(node)
        if len(inner) > 1:
            is_inferred = self.text(inner[-2]) == "var"
            tested = NOTHING if is_inferred else self.lower(inner[-2])
            self.bind(self.text(inner[-1]), self.ref(Stated(tested, "narrowing")))
        return NOTHING

    @handles("array_access")
    def _array_access(self, node: Node) -> Ref:
        return self.operation("iterate", *[self.lower(part) for part in parts(node)][:1])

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
        children = node.named_children
        if len(children) > 3:
            children = parts(node)
        name_node = children[-2]
        if name_node.is_extra:
            children, name_node = parts(node), parts(node)[-2]
        name = self.text(name_node)
        if name in ("this", "super"):  # after other statements, which the grammar does not allow
            return self._other_constructor(node, name_node)
        types: tuple[Ref, ...] = ()
        if len(children) == 2:
            callee = self.ref(Free(name + METHOD, self.klass))
        else:
            receiver = self.lower(children[0])
            for extra in children[1:-2]:
                if extra.type == "super":
                    receiver = self.operation("super", receiver)
                else:
                    types = self.types(extra)
            callee = self.ref(Member(receiver, name + METHOD))
        ref = self.call(Call(callee, self.arguments(children[-1]), (), types))
        self.site(Use.CALL, ref, name_node, name)
        return ref

    @handles("object_creation_expression")
    def _creation(self, node: Node) -> Ref:
        first, last = node.children[0], node.named_children[-1]
        type_node = node.child_by_field_name("type") or node
        cls = self.type_name(type_node)
        if first.type != "new":
            cls = self.ref(Member(self.lower(first), self.text(type_node).partition("<")[0] + TYPE))
        name_node, types = type_node, ()
        if type_node.type == "generic_type":
            name_node, types = type_node.named_children[0], self.types(type_node.named_children[-1])
        name_node = name_node.named_children[-1] if name_node.named_child_count else name_node
        ref = self.call(
            Call(cls, self.arguments(node.child_by_field_name("arguments")), (), types, True)
        )
        self.site(Use.CALL, ref, name_node, self.text(name_node))
        if last.type == "class_body":
            is_diamond = type_node.type == "generic_type" and not types
            return self.anonymous_class(ref if is_diamond else self.ref(Named(cls, types)), last)
        return ref

    @handles("explicit_constructor_invocation")
    def _explicit_constructor(self, node: Node) -> Ref:
        return self._other_constructor(node, node.child_by_field_name("constructor") or node)

    def _other_constructor(self, node: Node, keyword: Node) -> Ref:
        self.lower(node.child_by_field_name("object"))
        cls = self.ref(
            ClassOf(self._this(node) if self.text(keyword) == "this" else self._super(node))
        )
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
            holder if last.type == "new" else self.ref(Member(holder, self.text(last) + METHOD))
        )
        # Each reference has an expectation of its own, so each needs an entry of its own.
        ref = self.operation("reference", target, self.declared(self.declare(Kind.LAMBDA)))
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
        self.owner, self.result = index, self.operation("result", ref)
        returns: list[Ref] = []
        self.returns = returns
        if parameters.type == "formal_parameters":
            declaration.parameters = self.parameters(parameters)
        else:
            names = parts(parameters) if parameters.type == "inferred_parameters" else [parameters]
            declaration.parameters = tuple([Formal(self.text(name)) for name in names])
        for position, formal in enumerate(declaration.parameters):
            if not formal.type:
                self.bind(formal.name, self.ref(Parameter(ref, position)))
        value = self.lower(body)
        if body.type != "block":
            self._give_back(value)
        declaration.flags = Flag.INFERRED | self._lambda_shape(body, returns)
        declaration.type = self._one_of(returns)
        self.close(mark)
        self.owner, self.result, self.returns = outer
        self.contextual.add(ref)
        return ref

    def _lambda_shape(self, body: Node, returns: list[Ref]) -> int:
        """Whether a lambda must give a value, must not, or may do either."""
        if body.type != "block":
            return 0 if body.type in _STATEMENT_EXPRESSIONS else Flag.GIVES_VALUE
        if returns:
            return Flag.GIVES_VALUE
        statements = parts(body)
        return 0 if statements and statements[-1].type == "throw_statement" else Flag.GIVES_NOTHING

    def parameters(self, node: Node | None) -> tuple[Formal, ...]:
        """Bind the parameters of a method or a lambda."""
        formals: list[Formal] = []
        for parameter in node.named_children if node else ():
            if parameter.type == "formal_parameter":
                name = self.text(parameter.child_by_field_name("name") or parameter)
                type_ = self.variable_type(parameter.child_by_field_name("type"))
                if parameter.named_children[-1].type == "dimensions":
                    type_ = self.with_dimensions(type_, parameter)
                formals.append(Formal(name, type_))
                self.bind(name, self.ref(Stated(type_)))
            elif parameter.type == "spread_parameter":
                *_, type_node, declarator = [
                    p for p in parts(parameter) if "annotation" not in p.type
                ]
                name, type_ = self.text(declarator), self.lower(type_node)
                formals.append(Formal(name, type_, True, Passing.REST))
                self.bind(name, self.ref(Stated(self.builtin(ARRAY, type_))))
        return tuple(formals)

    # Statements

    def variable_type(self, node: Node | None) -> Ref:
        if node is None or self.source[node.start_byte : node.end_byte] == b"var":
            return NOTHING
        return self.lower(node)

    @handles(
        "block", "constructor_body", "for_statement", "catch_clause", "try_with_resources_statement"
    )
    def _block(self, node: Node) -> Ref:
        return self.block(node)

    @handles("if_statement")
    def _if(self, node: Node) -> Ref:
        """A pattern's variable outlives the statement only after `if (!(x instanceof T t))`."""
        condition = node.child_by_field_name("condition") or node
        return (
            self.descend(node)
            if b"!(" in self.source[condition.start_byte : condition.end_byte]
            else self.block(node)
        )

    @handles("local_variable_declaration")
    def _locals(self, node: Node) -> Ref:
        type_ = self.variable_type(node.child_by_field_name("type"))
        for declarator in node.children_by_field_name("declarator"):
            self._local(declarator, type_)
        return NOTHING

    def _local(self, node: Node, type_: Ref, *, element: bool = False) -> None:
        value = self.lower(node.child_by_field_name("value"))
        if type_:
            type_ = self.with_dimensions(type_, node)
            self.expect(value, type_)
            value = self.ref(Stated(type_))
        elif element:
            value = self.operation("iterate", value)
        self.bind(self.text(node.child_by_field_name("name") or node), value)

    @handles("resource")
    def _resource(self, node: Node) -> Ref:
        if node.child_by_field_name("name") is not None:
            self._local(node, self.variable_type(node.child_by_field_name("type")))
        return NOTHING

    @handles("enhanced_for_statement")
    def _for_each(self, node: Node) -> Ref:
        mark = self.open()
        self._local(node, self.variable_type(node.child_by_field_name("type")), element=True)
        self.lower(node.child_by_field_name("body"))
        self.close(mark)
        return NOTHING

    @handles("catch_formal_parameter")
    def _caught(self, node: Node) -> Ref:
        types = next((self.types(each) for each in parts(node) if each.type == "catch_type"), ())
        name = self.text(node.child_by_field_name("name") or node)
        self.bind(name, self.ref(Stated(self._one_of(list(types)))))
        return NOTHING

    @handles("switch_expression")
    def _switch(self, node: Node) -> Ref:
        self.lower(node.child_by_field_name("condition"))
        outer, mark = self.yields, self.open()
        values: list[Ref] = []
        self.yields = values
        for case in parts(node.named_children[-1]):
            rule = self.open()
            for part in parts(case):
                value = self.lower(part)
                if case.type == "switch_rule" and part.type == "expression_statement":
                    values.append(value)
            if case.type == "switch_rule":
                self.close(rule)
        self.close(mark)
        self.yields = outer
        return self._one_of(values)

    @handles("yield_statement")
    def _yield(self, node: Node) -> Ref:
        values = [self.lower(part) for part in parts(node)]
        if self.yields is not None:
            self.yields += values
        return NOTHING

    @handles("return_statement")
    def _return(self, node: Node) -> Ref:
        for part in parts(node):
            self._give_back(self.lower(part))
        return NOTHING

    def _give_back(self, value: Ref) -> None:
        self.expect(value, self.result)
        if self.returns is not None:
            self.returns.append(value)
