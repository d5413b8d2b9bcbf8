"""Lowering Rust's expressions."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    Annotated,
    Call,
    Member,
    Operation,
    Ref,
    TupleOf,
    Unknown,
)
from brevi.graph.facts import Use
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.rust import names
from brevi.graph.languages.rust.patterns import Patterns

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.syntax import Dialect

_PATHS: Final = ("identifier", "scoped_identifier")
_SUFFIX: Final = re.compile(r"[iu](?:8|16|32|64|128|size)$|^[\d_.]+(f32|f64)$")
_OPERATORS: Final = {"+": "add", "-": "sub", "*": "mul", "/": "div", "%": "rem", "<<": "shl"}
_OPERATORS.update({">>": "shr", "&": "bitand", "|": "bitor", "^": "bitxor"})
_RANGES: Final = {"a..": "RangeFrom", "..a": "RangeTo", "..": "RangeFull"}
_RANGES.update({"a..=a": "RangeInclusive", "..=a": "RangeToInclusive"})
_FILLING: Final = ("push", "insert", "extend", "replace", "set", "send")
"""How the names start of the methods that may be the first to tell what a container holds."""


class Expressions(Patterns):
    def __init__(self, path: str, source: bytes, dialect: Dialect) -> None:
        super().__init__(path, source, dialect)
        self.unsettled: set[Ref] = set()
        """The values of locals with no stated type, which a later use may complete."""
        self.function_name = ""

    def expect(self, value: Ref, type_: Ref) -> None:
        pending = [value]
        for ref in pending:
            if ref in self.contextual and type_:
                self.contextual.discard(ref)
                self.expected[ref] = type_
                node = self.nodes[ref]
                if type(node) is Operation and node.name == "branches":
                    pending += node.operands

    def branches(self, values: list[Ref]) -> Ref:
        """The one type of several values. Those that never finish are `NOTHING`."""
        known = [each for each in dict.fromkeys(values) if each]
        if len(known) < 2:
            return known[0] if known else NOTHING
        ref = self.operation("branches", *known)
        if not self.contextual.isdisjoint(known):
            self.contextual.add(ref)
        return ref

    def each(self, node: Node) -> list[Ref]:
        return [self.lower(each) for each in parts(node) if each.type != "attribute_item"]

    def refine(self, node: Node, evidence: Ref) -> None:
        """Let a use of a local fill in the type arguments that its first value left open."""
        key = self.word(node) + names.VALUE if node.type == "identifier" else ""
        if (value := self.locals.get(key, NOTHING)) in self.unsettled:
            self.locals[key] = self.operation("refine", value, evidence)

    # Names and literals

    @handles(*_PATHS, "self")
    def _path(self, node: Node) -> Ref:
        local = self.locals.get(self.word(node) + names.VALUE)
        if local is not None:
            return local
        ref = self.reference(node, names.VALUE)
        self.site(Use.READ, ref, self.last_name(node))
        return self.operation("value", ref)

    @handles("generic_function")
    def _specialized(self, node: Node) -> Ref:
        return self.lower(node.children[0])

    @handles("string_literal", "raw_string_literal")
    def _string(self, node: Node) -> Ref:
        if self.source.startswith(b"b", node.start_byte):
            return self.builtin("Array", self.primitive("u8"))
        return self.builtin("str")

    @handles("char_literal")
    def _character(self, node: Node) -> Ref:
        return self.primitive("u8" if self.source.startswith(b"b", node.start_byte) else "char")

    @handles("boolean_literal")
    def _boolean(self, node: Node) -> Ref:
        return self.primitive("bool")

    @handles("integer_literal", "float_literal")
    def _number(self, node: Node) -> Ref:
        if suffix := _SUFFIX.search(self.text(node)):
            return self.primitive(suffix[1] or suffix[0])
        return self.primitive("f64" if node.type == "float_literal" else names.INTEGER)

    @handles("tuple_expression", "unit_expression")
    def _tuple(self, node: Node) -> Ref:
        return self.ref(TupleOf(tuple(self.each(node))))

    @handles("array_expression")
    def _elements(self, node: Node) -> Ref:
        items = self.each(node)
        return self.builtin("Array", items[0] if items else NOTHING)

    @handles("struct_expression")
    def _struct(self, node: Node) -> Ref:
        name = node.children[0]
        shape = self.reference(name)
        fields: list[str] = []
        values: list[Ref] = []
        for each in parts(node.children[-1]):
            if each.type == "base_field_initializer":
                self.expect(self.lower(each.children[-1]), self.operation("type", shape))
            elif each.type != "attribute_item" and each.child_count:
                fields.append(self.word(each.child_by_field_name("field") or each.children[-1]))
                values.append(self.lower(each.children[-1]))
                if values[-1] in self.contextual:
                    wanted = Operation("destructure", (NOTHING, shape), fields[-1])
                    self.expect(values[-1], self.ref(wanted))
        ref = self.operation("struct literal", shape, *values, detail=" ".join(fields))
        self.site(Use.LITERAL, ref, self.last_name(name))
        return ref

    # Operators

    @handles("reference_expression")
    def _borrow(self, node: Node) -> Ref:
        return self.lower(node.children[-1])

    @handles("parenthesized_expression")
    def _parenthesized(self, node: Node) -> Ref:
        return self.branches(self.each(node))

    @handles("field_expression")
    def _field(self, node: Node) -> Ref:
        receiver = self.lower(node.children[0])
        return self.ref(
            Member(receiver, self.word(node.children[-1]), self.context(detail="field"))
        )

    @handles("try_expression")
    def _try(self, node: Node) -> Ref:
        return self.operation("propagate", self.lower(node.children[0]))

    @handles("await_expression")
    def _await(self, node: Node) -> Ref:
        return self.operation("await", self.lower(node.children[0]))

    @handles("type_cast_expression")
    def _cast(self, node: Node) -> Ref:
        self.lower(node.children[0])
        return self.ref(Annotated(self.lower(node.children[-1]), "cast"))

    @handles("index_expression")
    def _index(self, node: Node) -> Ref:
        values = self.each(node)
        return self.operation("index", values[0], values[-1])

    @handles("range_expression")
    def _range(self, node: Node) -> Ref:
        shape = "".join(["a" if each.is_named else each.type for each in node.children])
        return self.builtin(_RANGES.get(shape, "Range"), self.branches(self.each(node)))

    @handles("unary_expression")
    def _unary(self, node: Node) -> Ref:
        operator, operand = node.children[0].type, self.lower(node.children[-1])
        if operator == "*":
            return self.operation("dereference", operand)
        return self.operation("operator", operand, detail="neg" if operator == "-" else "not")

    @handles("binary_expression")
    def _binary(self, node: Node) -> Ref:
        left, right = self.lower(node.children[0]), self.lower(node.children[-1])
        method = _OPERATORS.get((node.child_by_field_name("operator") or node).type)
        if method is None:
            return self.primitive("bool")
        return self.operation("operator", left, right, detail=method)

    @handles("assignment_expression")
    def _assignment(self, node: Node) -> Ref:
        left = node.children[0]
        value = self.lower(node.children[-1])
        self.expect(value, self.lower(left))
        self.refine(left, value)
        return NOTHING

    # Calls

    @handles("call_expression")
    def _call(self, node: Node) -> Ref:
        function = node.children[0]
        types: tuple[Ref, ...] = ()
        if function.type == "generic_function":
            types = self.type_arguments(function.children[-1])
            function = function.children[0]
        if function.type in _PATHS:
            return self._by_path(function, types, node.children[-1])
        name_node = function.children[-1] if function.type == "field_expression" else function
        if name_node.type != "field_identifier":
            callee = self.lower(function)
            held = self.ref(Annotated(callee))
            return self._invoke(Call(held, tuple(self.each(node.children[-1]))), name_node, "")
        name, written = self.word(name_node), function.children[0]
        context = self.context(detail=self._manner(self.borrow_of(written) + "method", name))
        callee = self.ref(Member(self.lower(written), name + names.VALUE, context))
        call = Call(callee, tuple(self.each(node.children[-1])), (), types)
        result = self._invoke(call, name_node, name)
        if name.startswith(_FILLING):
            self.refine(written, self.ref(call))
        elif name.startswith("or_") and written.type == "call_expression":
            # The map of `map.entry(key).or_insert(value)`.
            self.refine(written.children[0].child_by_field_name("value") or written, self.ref(call))
        return result

    def _by_path(self, function: Node, types: tuple[Ref, ...], listed: Node) -> Ref:
        """Which `from` or `default` is meant depends on what is given, and on what is expected."""
        name_node, arguments = self.last_name(function), tuple(self.each(listed))
        name = self.word(name_node)
        hole = context = NOTHING
        if function.type == "scoped_identifier":
            if name in ("default", "from", "from_iter"):
                hole = len(self.nodes)
                self.nodes.append(Unknown())
            plain = [NOTHING if each in self.contextual else each for each in arguments]
            borrow = self.borrow_of(parts(listed)[0]) if arguments else ""
            context = self.context(hole, *plain, detail=self._manner(borrow + "call", name))
        callee = self.reference(function, names.VALUE, context)
        is_contextual = bool(hole) or not self.contextual.isdisjoint(arguments)
        call = Call(callee, arguments, (), types, name[:1].isupper())
        result = self._invoke(call, name_node, name)
        if is_contextual:
            self.contextual.add(result)
        if hole:
            self.expected[hole] = self.operation("expected", result)
        return result

    def _manner(self, manner: str, name: str) -> str:
        return names.NAMESAKE + manner if name == self.function_name else manner

    def _invoke(self, call: Call, name_node: Node, name: str) -> Ref:
        ref = self.ref(call)
        result = self.operation("result of", ref)
        for position, argument in enumerate(call.arguments):
            if argument in self.contextual:
                self.expect(argument, self.operation("argument", ref, result, detail=str(position)))
        self.site(Use.CALL, ref, name_node, name)
        return result
