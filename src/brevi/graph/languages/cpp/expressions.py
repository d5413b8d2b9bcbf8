"""Expressions, and the calls in them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    SPREAD,
    Annotated,
    Builtin,
    Call,
    FreeName,
    Literal,
    Member,
    NamedType,
    Operation,
    Ref,
    TupleOf,
)
from brevi.graph.facts import Use
from brevi.graph.languages.cpp import names
from brevi.graph.languages.cpp.literals import LiteralLowering
from brevi.graph.languages.cpp.types import TEMPLATES
from brevi.graph.languages.lowering import handles, parts

if TYPE_CHECKING:
    from tree_sitter import Node

_CASTS: Final = frozenset({"static_cast", "dynamic_cast", "reinterpret_cast", "const_cast"})
_FACTORIES: Final = frozenset({"make_unique", "make_shared", "make_optional"})
_NO_LABELS: Final[tuple[str, ...]] = ()
_NAMES: Final = TEMPLATES | {"identifier", "qualified_identifier", "type_identifier"}
_COMPARISONS: Final = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||", "and", "or"})


class ExpressionLowering(LiteralLowering):
    # Names

    @handles("identifier", "qualified_identifier", "template_function")
    def name(self, node: Node) -> Ref:
        return self.named(self.path_of(node))

    def passed(self, node: Node | None) -> Ref:
        """A value that is handed on. If it names a function, that is a reference to it."""
        value = self.lower(node)
        if (
            node is not None
            and node.type in _NAMES
            and type(self.nodes[value]) in (FreeName, Member)
        ):
            self.site(Use.READ, self.operation("refer", value), node)
        return value

    @handles("this")
    def this(self, node: Node) -> Ref:
        return self.ref(Annotated(self.operation("this", self.scope), "self"))

    @handles("field_expression")
    def field(self, node: Node) -> Ref:
        receiver = self.lower(node.child_by_field_name("argument"))
        field, operator = node.child_by_field_name("field"), node.child_by_field_name("operator")
        if field is None or operator is None or operator.type not in (names.DOT, names.ARROW):
            return NOTHING
        path = self.path_of(field)
        if path.qualifier:
            return self.named(path)
        context = self.dot if operator.type == names.DOT else self.arrow
        return self.ref(Member(receiver, self.name_of(path.name), context))

    # Calls

    @handles("call_expression")
    def call_expression(self, node: Node) -> Ref:
        function, listed = (
            node.child_by_field_name("function"),
            node.child_by_field_name("arguments"),
        )
        if function is None:
            return self.descend(node)
        kind = function.type
        if kind in ("primitive_type", "sized_type_specifier", "decltype"):
            self.arguments(listed)
            return self.operation("cast", self.lower(function))
        written = function.child_by_field_name("field") if kind == "field_expression" else function
        path = self.path_of(written or function)
        is_named = kind in _NAMES or kind == "field_expression"
        name = self.name_of(path.name) if is_named else ""
        type_arguments = self.type_arguments(path.arguments)
        if name in _CASTS and type_arguments:
            self.arguments(listed)
            return self.ref(Annotated(self.operation("cast", type_arguments[0])))
        callee = self.named(path) if kind in _NAMES else self.lower(function)
        if self.is_algorithm(path, name) and listed is not None:
            arguments, labels = (
                self._with_elements(listed, is_range="ranges" in path.qualifiers),
                _NO_LABELS,
            )
        else:
            arguments, labels = self.arguments(listed)
        if type(self.nodes[callee]) is Builtin:
            return self.operation("cast", callee)
        call = self.ref(Call(callee, arguments, labels, type_arguments))
        self.site(Use.CALL, call, path.name if is_named else listed or function, name)
        if name in _FACTORIES and type_arguments:
            self.construct(type_arguments[0], listed, path.name, Use.IMPLICIT_CALL, call)
        index = self.nodes[type_arguments[0]] if type_arguments and arguments else None
        if (
            name == "get"
            and path.qualifiers == ["std"]
            and type(index) is Literal
            and index.text.isdecimal()
        ):
            return self.operation("unpack", arguments[0], detail=index.text[:6])
        return self.over_range(path, name, arguments) or call

    def _with_elements(self, listed: Node, *, is_range: bool) -> tuple[Ref, ...]:
        """The arguments of an algorithm, whose lambda takes the elements of the first."""
        arguments: list[Ref] = []
        for argument in parts(listed):
            if arguments and argument.type == "lambda_expression":
                self.element = self.operation("iterate" if is_range else "*", arguments[0])
            arguments.append(self.passed(argument))
        return tuple(arguments)

    def arguments(self, node: Node | None) -> tuple[tuple[Ref, ...], tuple[str, ...]]:
        listed = [] if node is None else parts(node)
        labels = [SPREAD if each.type == "parameter_pack_expansion" else "" for each in listed]
        return tuple([self.passed(each) for each in listed]), tuple(labels) if any(labels) else ()

    def construct(
        self, type_: Ref, listed: Node | None, at: Node, use: int = Use.CALL, like: Ref = NOTHING
    ) -> Ref:
        """Create an instance, with the arguments in a list or with those of the call `like`."""
        model = self.nodes[like]
        if type(model) is Call:
            return self.create(type_, model.arguments, model.labels, at, use)
        arguments, labels = self.arguments(listed)
        return self.create(type_, arguments, labels, at, use)

    def create(
        self, type_: Ref, arguments: tuple[Ref, ...], labels: tuple[str, ...], at: Node, use: int
    ) -> Ref:
        named = self.nodes[type_]
        if type(named) is Operation and named.name == names.CONST:
            named = self.nodes[named.operands[0]]
        if type(named) is not NamedType:
            return type_
        call = self.ref(Call(named.name, arguments, labels, named.arguments, True))
        name = self.path_of(at).name
        self.site(use, call, name, self.text(name))
        return call

    @handles("new_expression")
    def new(self, node: Node) -> Ref:
        written = node.child_by_field_name("type")
        self.lower(node.child_by_field_name("placement"))
        self.lower(node.child_by_field_name("declarator"))
        type_ = self.type_of(written)
        self.construct(type_, node.child_by_field_name("arguments"), written or node)
        return self.ref(Annotated(self.operation("cast", self.pointer_to(type_)), "constructor"))

    @handles("compound_literal_expression")
    def braced(self, node: Node) -> Ref:
        written = node.child_by_field_name("type")
        type_ = self.type_of(written)
        return self.construct(type_, node.child_by_field_name("value"), written or node)

    @handles("initializer_list")
    def initializer_list(self, node: Node) -> Ref:
        return self.ref(TupleOf(self.arguments(node)[0]))

    @handles("initializer_pair")
    def designated(self, node: Node) -> Ref:
        self.passed(node.child_by_field_name("value"))
        return NOTHING

    # Operators

    @handles("parenthesized_expression", "parameter_pack_expansion", "comma_expression")
    def last(self, node: Node) -> Ref:
        value = NOTHING
        for child in parts(node):
            value = self.lower(child)
        return value

    @handles("cast_expression")
    def cast(self, node: Node) -> Ref:
        self.passed(node.child_by_field_name("value"))
        return self.ref(
            Annotated(self.operation("cast", self.lower(node.child_by_field_name("type"))))
        )

    @handles("pointer_expression")
    def pointer(self, node: Node) -> Ref:
        argument = node.child_by_field_name("argument")
        if self.source.startswith(b"&", node.start_byte):
            return self.operation("address", self.passed(argument))
        return self.operation("*", self.lower(argument))

    @handles("subscript_expression")
    def subscript(self, node: Node) -> Ref:
        subject = self.lower(node.child_by_field_name("argument"))
        return self.operation(
            "index", subject, *self.arguments(node.child_by_field_name("indices"))[0]
        )

    @handles("binary_expression")
    def binary(self, node: Node) -> Ref:
        left = self.lower(node.child_by_field_name("left"))
        written, operator = node.child_by_field_name("right"), node.child_by_field_name("operator")
        if written and operator and operator.type == "|" and (name := self.adaptor(written)):
            self.element = self.operation("iterate", left)
            arguments = self.arguments(written.child_by_field_name("arguments"))[0]
            self.element = NOTHING
            return self.view(name, left, arguments[0] if arguments else NOTHING)
        right = self.lower(written)
        if operator is not None and operator.type in ("&&", "||") and left:
            return self.operation("logic", left, right, detail=operator.type)
        if operator is None or operator.type in _COMPARISONS:
            return self.builtin("__bool")
        return self.operation("arithmetic", left, right, detail=operator.type)

    @handles("unary_expression")
    def unary(self, node: Node) -> Ref:
        value = self.lower(node.child_by_field_name("argument"))
        if self.source.startswith((b"!", b"not"), node.start_byte):
            return self.operation("logic", value, detail="!") or self.builtin("__bool")
        return self.operation("arithmetic", value, detail=chr(self.source[node.start_byte]))

    @handles("update_expression")
    def update(self, node: Node) -> Ref:
        return self.lower(node.child_by_field_name("argument"))

    @handles("assignment_expression")
    def assignment(self, node: Node) -> Ref:
        self.passed(node.child_by_field_name("right"))
        return self.lower(node.child_by_field_name("left"))

    @handles("conditional_expression")
    def conditional(self, node: Node) -> Ref:
        self.lower(node.child_by_field_name("condition"))
        one = self.passed(node.child_by_field_name("consequence"))
        other = self.passed(node.child_by_field_name("alternative"))
        return self.ref(Operation("choice", (one, other)))

    @handles("sizeof_expression", "alignof_expression")
    def size(self, node: Node) -> Ref:
        self.lower(node.child_by_field_name("value"))
        return self.builtin("__unsigned_long")
