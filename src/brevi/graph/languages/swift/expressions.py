"""Chains of members and calls, and the operators between them.

The grammar reads `a + b.c()` as a call of `a + b.c`. So the suffixes of a chain are collected
first, and handed down to the last operand of whatever they were found on.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from brevi.graph.expressions import (
    NOTHING,
    ArgumentType,
    Call,
    ClassOf,
    Declared,
    FreeName,
    IntersectionOf,
    Member,
    Operation,
    Ref,
)
from brevi.graph.facts import Kind, Use
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.swift.names import RETURNING, SUBSCRIPT, TRAILING, TYPE, callee
from brevi.graph.languages.swift.operands import Operands
from brevi.graph.languages.swift.types import child

if TYPE_CHECKING:
    from tree_sitter import Node

_CHAINS: Final = frozenset(
    {"call_expression", "navigation_expression", "postfix_expression", "constructor_expression"}
)
_CALLS: Final = frozenset({"call_suffix", "constructor_suffix"})
TESTS: Final = frozenset(
    f"{each}_expression" for each in ("comparison", "equality", "conjunction", "disjunction")
)
_OPERATORS: Final = TESTS | {
    *(f"{each}_expression" for each in ("additive", "multiplicative", "nil_coalescing", "range")),
    *(f"{each}_expression" for each in ("infix", "ternary", "prefix", "try", "await")),
    "open_start_range_expression",
    "bitwise_operation",
}
_TYPES: Final = frozenset({"user_type", "array_type", "dictionary_type"})


def _operands(node: Node) -> list[Node]:
    return [each for each in node.children if not each.is_extra]


class Expressions(Operands):
    def __init__(self, path: str, source: bytes) -> None:
        super().__init__(path, source)
        self.awaited = False
        self.wanted = (0, NOTHING)
        """Where the call ends whose result has a stated type, and that type."""

    def lower_for(self, type_: Ref, node: Node | None) -> Ref:
        """Lower a value of a stated type, which may tell overloads apart."""
        outer, self.wanted = self.wanted, (node.end_byte if node else 0, type_)
        value = self.lower(node)
        self.wanted = outer
        return value

    def shorthand(self, position: int) -> Ref:
        """`$0` and the like."""
        raise NotImplementedError

    def operator(self, kind: str, children: list[Node], outer: list[Node]) -> Ref:
        """An operator's value, with suffixes that belong to its last operand."""
        raise NotImplementedError

    # Chains

    @handles(*_CHAINS, *_OPERATORS)
    def expression(self, node: Node) -> Ref:
        return self.chain([], node)

    def chain(self, outer: list[Node], node: Node) -> Ref:
        """The value of a node with further suffixes, which are listed last first."""
        if self.depth >= self.ceiling:
            return self.deeper(partial(self.chain, outer), node, NOTHING)
        while node.type in _CHAINS and (children := _operands(node)):
            outer.extend(children[:0:-1])
            node = children[0]
        self.depth += 1
        if node.type not in _OPERATORS:
            value = self._suffixed(node, outer[::-1])
        elif (children := _operands(node)) and self._is_dot(children[0]):
            value = self._implicit(children[-1], outer)
        else:
            value = self.operator(node.type, children, outer) if children else NOTHING
        self.depth -= 1
        return value

    def _is_dot(self, node: Node) -> bool:
        """The grammar takes the start of `!.name` for one operator."""
        return node.type == "." or (node.type == "custom_operator" and self.text(node) == "!.")

    def _implicit(self, node: Node, outer: list[Node]) -> Ref:
        """`.name` is a static member of the type that is expected of its whole chain."""
        while node.type in _CHAINS and (children := _operands(node)):
            outer.extend(children[:0:-1])
            node = children[0]
        hole = self.hole()
        base = self.operation("expected", hole, detail=self.name(node))
        return self.depend(self._follow(base, node, outer[::-1]), [(hole, "")])

    def _suffixed(self, node: Node, suffixes: list[Node]) -> Ref:
        kind = node.type
        if kind == "simple_identifier":
            return self._follow(None, node, suffixes)
        if kind == "key_path_expression":
            return self._key_path(node, suffixes)
        value = self.lower(node)
        if kind in _TYPES:
            value = self.ref(ClassOf(value))
        if suffixes and suffixes[0].type in _CALLS and not self._is_subscript(suffixes[0]):
            if kind in ("array_literal", "dictionary_literal"):
                value = self.operation("spelled", value)
            names = [each for each in node.children if each.type == "type_identifier"]
            return self._follow(value, None, suffixes, names[-1] if names else None)
        return self._follow(value, None, suffixes)

    def _key_path(self, node: Node, suffixes: list[Node]) -> Ref:
        """A key path is taken as the function that follows it."""
        root = child(node, "type_identifier")
        index = self.declare(Kind.LAMBDA, "\\")
        function = self.declared(index)
        if root is not None:
            start = self.operation("instance", self.type_name(self.name(root)))
        else:
            start = self.operation("splat", function, function, detail="0")
        self.declarations[index].type = self._follow(start, None, suffixes)
        self.contextual.add(function)
        return function

    def _follow(
        self, value: Ref | None, name: Node | None, suffixes: list[Node], shown: Node | None = None
    ) -> Ref:
        """Apply suffixes to a value's member `name`, or with no value to a bare name."""
        position, is_optional = 0, False
        while True:
            suffix = suffixes[position] if position < len(suffixes) else None
            if suffix is not None and suffix.type in _CALLS and not self._is_subscript(suffix):
                group = [suffix]
                position += 1
                # The grammar may take a trailing closure for a call of the call's result.
                if position < len(suffixes) and self.source[suffixes[position].start_byte] == 123:
                    group.append(suffixes[position])
                    position += 1
                value, name, shown = self._call(value, name, group, shown), None, None
                continue
            if name is not None:
                value, shown, name = self._read(value, name), name, None
            value = value or NOTHING
            if suffix is None:
                return self.operation("optional", value) if is_optional else value
            position += 1
            if suffix.type == "navigation_suffix":
                name = suffix.child_by_field_name("suffix")
            elif suffix.type in _CALLS:
                arguments, labels = self._arguments([suffix])
                found = self.member(value, callee(SUBSCRIPT, labels))
                value, shown = self.apply(found, arguments, labels), None
            elif suffix.type in ("?", "bang", "!"):
                value = self.operation("unwrap", value)
                is_optional = is_optional or suffix.type == "?"

    def _is_subscript(self, suffix: Node) -> bool:
        return self.source.startswith(b"[", suffix.start_byte)

    @handles("simple_identifier")
    def identifier(self, node: Node) -> Ref:
        return self._read(None, node)

    def _read(self, receiver: Ref | None, node: Node) -> Ref:
        name = self.name(node)
        if "<" in name:
            return self.specialised(receiver, node)
        if receiver is not None:
            if name == "self" or not receiver:
                return receiver
            value = self.member(receiver, name)
        elif (local := self._local(name)) is not None:
            if self._is_function(local):
                self.site(Use.READ, local, node)
            return local
        else:
            value = self.ref(FreeName(name, self.enclosing, self.receiver))
        self.site(Use.READ, value, node)
        return value

    def _local(self, name: str) -> Ref | None:
        if name.startswith("$") and name[1:].isdecimal() and len(name) < 4:
            return self.shorthand(int(name[1:]))
        if name == "Self":
            return self.type_name(name)
        local = self.locals.get(name)
        return self.locals.get(TYPE + name) if local is None else local

    def _is_function(self, value: Ref) -> bool:
        node = self.nodes[value]
        return type(node) is Declared and self.declarations[node.declaration].kind == Kind.FUNCTION

    # Calls

    def _call(
        self, receiver: Ref | None, node: Node | None, group: list[Node], shown: Node | None
    ) -> Ref:
        if node is not None and self.source.startswith(b":)", group[0].end_byte - 2):
            # `f(a:b:)` names a function and calls nothing.
            labels = tuple(["" if each == "_" else each for each in self._selector(group[0])])
            value = self._callee(receiver, self.name(node), labels)
            self.site(Use.READ, value, node)
            return value
        arguments, labels = self._arguments(group)
        name = self.name(node) if node is not None else ""
        if receiver is None and name == "defer":
            return NOTHING
        if receiver is None and name == "type" and labels == ("of",):
            return self.ref(ClassOf(arguments[0]))
        function = self._callee(receiver, name, labels) if name else receiver or NOTHING
        end, wanted = self.wanted
        if (
            wanted
            and end == group[-1].end_byte
            and isinstance(named := self.nodes[function], Member | FreeName)
        ):
            context = self.ref(Operation(RETURNING, (named.context, wanted)))
            function = self.ref(replace(named, context=context))
        value = self.apply(function, arguments, labels)
        if (place := node or shown) is not None:
            self.site(Use.CALL, value, place, self.name(place))
            if node is not None and self._may_be_case(function):
                self.site(Use.LITERAL, self.operation("case", function), node)
        return value

    def _selector(self, suffix: Node) -> list[str]:
        return self.text(suffix)[1:].split(":")[:-1]

    def _callee(self, receiver: Ref | None, name: str, labels: tuple[str, ...]) -> Ref:
        spelling = callee(name, labels, awaited=self.awaited)
        if receiver is not None:
            return self.member(receiver, spelling)
        local = self._local(name)
        if local is not None:
            # A variable takes no labels, so with them the name means something further out.
            is_plain = all(label in ("", TRAILING) for label in labels)
            is_function = self._is_function(local) or type(self.nodes[local]) is IntersectionOf
            if is_plain or is_function or name not in self.locals:
                return local
        return self.ref(FreeName(spelling, self.enclosing, self.receiver))

    def _may_be_case(self, function: Ref) -> bool:
        node = self.nodes[function]
        if type(node) is not Member:
            return False
        receiver = self.nodes[node.receiver]
        if type(receiver) is FreeName or type(receiver) is Member:
            return receiver.name.removeprefix(TYPE)[:1].isupper()
        if type(receiver) is Operation:
            return receiver.name == "expected"
        return type(receiver) is ClassOf

    def _arguments(self, suffixes: list[Node]) -> tuple[tuple[Ref, ...], tuple[str, ...]]:
        values: list[Ref] = []
        labels: list[str] = []
        label = TRAILING
        for part in [each for suffix in suffixes for each in parts(suffix)]:
            if part.type == "value_arguments":
                for argument in parts(part):
                    name = argument.child_by_field_name("name")
                    labels.append(self.name(name) if name else "")
                    values.append(self.lower(argument.child_by_field_name("value")))
            elif part.type == "simple_identifier":
                label = self.name(part)
            else:
                labels.append(label)
                values.append(self.lower(part))
        return tuple(values), tuple(labels)

    def apply(self, function: Ref, arguments: tuple[Ref, ...], labels: tuple[str, ...]) -> Ref:
        ref = self.ref(Call(function, arguments, labels))
        for position, argument in enumerate(arguments):
            if argument in self.contextual:
                self.expect(argument, self.ref(ArgumentType(ref, position)))
        return ref

    @handles("macro_invocation")
    def macro(self, node: Node) -> Ref:
        suffix = child(node, "call_suffix")
        arguments = self._arguments([suffix])[0] if suffix else ()
        if arguments and self.source.startswith(b"#require", node.start_byte):
            return self.operation("unwrap", arguments[0])
        return NOTHING
