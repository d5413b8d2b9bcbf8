"""Lowering Kotlin's names, literals, operators and calls.

What a name means depends on the implicit receivers around it, and for a call on its arguments too.
So every name has a *context*: `TupleOf(scope, arguments, local)`, as `tower.py` reads it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    NULL_TYPE,
    SPREAD,
    Annotated,
    ArgumentType,
    Call,
    FreeName,
    Literal,
    Member,
    NamedType,
    Narrowed,
    Operation,
    Ref,
    Super,
    TupleOf,
)
from brevi.graph.facts import Use
from brevi.graph.languages.java.names import METHOD, TYPE, primitive
from brevi.graph.languages.kotlin import ops
from brevi.graph.languages.kotlin.names import TRAILING
from brevi.graph.languages.kotlin.types import Types, child
from brevi.graph.languages.lowering import handles, parts

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.syntax import Dialect

SCOPE: Final = "<scope>"
"""Among the locals, the chain of implicit receivers. `this` and `this@label` are there too."""

_OPERATORS: Final = {"+": "plus", "-": "minus", "*": "times", "/": "div", "%": "rem"}
_OPERATIONS: Final = frozenset(
    {"unary_expression", "binary_expression", "infix_expression", "range_expression"}
)
_BOOLEAN: Final = primitive("boolean")


class Arguments:
    def __init__(self, *values: Ref) -> None:
        self.values = list(values)
        self.labels = [""] * len(values)
        self.types: tuple[Ref, ...] = ()

    def of(self, callee: Ref, *, new: bool = False) -> Call:
        labels = tuple(self.labels) if any(self.labels) else ()
        return Call(callee, tuple(self.values), labels, self.types, new)


class Expressions(Types):
    def __init__(self, path: str, source: bytes, dialect: Dialect) -> None:
        super().__init__(path, source, dialect)
        self.label = ""
        """The name of the call whose arguments are being written, which labels its lambdas."""
        self.detached: dict[int, list[Node]] = {}
        """The arguments that the grammar gave to an operation, by the callee that they follow."""

    # Names

    def context(self, arguments: Ref = NOTHING, local: Ref = NOTHING) -> Ref:
        return self.ref(TupleOf((self.locals.get(SCOPE, NOTHING), arguments, local)))

    def receive(self, value: Ref, label: str) -> None:
        """Add an implicit receiver, until the block ends."""
        self.bind(SCOPE, self.ref(Operation(ops.SCOPE, (value, self.locals.get(SCOPE, NOTHING)))))
        self.bind(f"this@{label}", value)
        self.bind("this", value)

    @handles("identifier")
    def _identifier(self, node: Node) -> Ref:
        if self.detached and node.id in self.detached:
            return self._apply(node, self.detached.pop(node.id))
        name = self.word(node)
        if (local := self.locals.get(name)) is not None:
            return local
        if name in ("true", "false"):
            return self.builtin(_BOOLEAN)
        if name == "null":
            return self.builtin(NULL_TYPE)
        if name in ("break", "continue"):
            return self.never()
        ref = self.locals.get(TYPE.key(name)) or self.ref(
            FreeName(name, self.klass, self.context())
        )
        return self._read(ref, node, name)

    def _read(self, ref: Ref, name_node: Node, name: str) -> Ref:
        self.site(Use.READ, ref, name_node)
        # The name of a class stands for its companion, unless a dot follows.
        return self.operation(ops.VALUE, ref) if name[:1].isupper() else ref

    def receiver(self, node: Node) -> Ref:
        ref = self.lower(node)
        value = self.nodes[ref]
        return value.operands[0] if type(value) is Operation and value.name == ops.VALUE else ref

    @handles("this_expression")
    def _this(self, node: Node) -> Ref:
        return self.locals.get(self.text(node), NOTHING)

    @handles("super_expression")
    def _super(self, node: Node) -> Ref:
        return self.type_in(node) or (self.ref(Super(self.klass)) if self.klass else NOTHING)

    @handles("navigation_expression")
    def _navigation(self, node: Node) -> Ref:
        if self.detached and node.id in self.detached:
            return self._apply(node, self.detached.pop(node.id))
        children = node.children
        receiver, last = self.receiver(children[0]), children[-1]
        if children[-2].type == "::":
            return self._reference(receiver, last)
        name = self.word(last)
        ref = self._read(self.ref(Member(receiver, name, self.context())), last, name)
        if node.end_byte - node.start_byte < 80:
            return self.locals.get(self.text(node), ref)  # after a smart cast
        return ref

    @handles("callable_reference")
    def _callable_reference(self, node: Node) -> Ref:
        return self._reference(self.type_in(node), node.children[-1])

    def _reference(self, holder: Ref, name_node: Node) -> Ref:
        name = self.word(name_node)
        if name == "class":
            return self.builtin("KClass", self.operation(ops.INSTANCE, holder))
        context = self.context(NOTHING, self.locals.get(METHOD.key(name), NOTHING))
        if holder:
            target = self.ref(Member(holder, METHOD.key(name), context))
        else:
            target = self.ref(FreeName(METHOD.key(name), self.klass, context))
        # The position gives each reference an expectation of its own.
        ref = self.operation(ops.CALLABLE, target, holder, detail=str(len(self.declarations)))
        self.contextual.add(ref)
        self.site(Use.READ, ref, name_node)
        self.site(Use.READ, target, name_node)  # a property, of which `ref` keeps only the type
        return ref

    # Literals

    @handles("string_literal", "multiline_string_literal")
    def _string(self, node: Node) -> Ref:
        if self.source.find(b"${", node.start_byte, node.end_byte) >= 0:
            self.descend(node)
        return self.builtin("String")

    @handles("number_literal")
    def _integer(self, node: Node) -> Ref:
        last = self.source[node.end_byte - 1]
        if last in b"uU":
            return NOTHING
        if last == ord("L"):
            return self.builtin(primitive("long"))
        return self.ref(Literal(primitive("int"), ""))

    @handles("float_literal")
    def _floating(self, node: Node) -> Ref:
        is_float = self.source[node.end_byte - 1] in b"fF"
        return self.builtin(primitive("float" if is_float else "double"))

    @handles("character_literal")
    def _character(self, node: Node) -> Ref:
        return self.builtin(primitive("char"))

    # Operators

    @handles(
        "parenthesized_expression", "annotated_expression", "labeled_expression", "unary_expression"
    )
    def _operand(self, node: Node) -> Ref:
        """The grammar reads `!a.b()` as `(!a).b()`, which is harmless if `!a` is taken for `a`."""
        children = parts(node)
        if len(children) == 2 and self.text(children[0]) in ("break@", "continue@"):
            return self.never()
        return self.lower(children[-1]) if children else NOTHING

    @handles("spread_expression")
    def _spread(self, node: Node) -> Ref:
        return self.implied(self.implied(self._operand(node), "iterator"), "next")

    @handles("is_expression", "in_expression")
    def _test(self, node: Node) -> Ref:
        self.descend(node)
        return self.builtin(_BOOLEAN)

    @handles("as_expression")
    def _cast(self, node: Node) -> Ref:
        left = node.children[0]
        value, type_ = self.lower(left), self.lower(node.children[-1])
        self.expect(value, type_)
        if node.children[-2].type == "as":
            self.smart_cast(left, value, type_)
        return self.ref(Annotated(type_, "cast"))

    def smart_cast(self, node: Node, value: Ref, type_: Ref) -> None:
        """A name, or a chain of names, has a further type until the block ends."""
        name = self.text(node)
        if name.replace(".", "").replace("@", "").isidentifier():
            narrowed = self.ref(Narrowed(value, self.operation(ops.TESTED, type_, value)))
            if name == "this":
                self.receive(narrowed, "")
            else:
                self.bind(name, narrowed)

    def arithmetic(self, operator: str, left: Ref, right: Ref, node: Node) -> Ref:
        if operator not in _OPERATORS:
            return self.builtin(_BOOLEAN)
        if left == self.builtin("String"):
            return left
        call = self.implied(left, _OPERATORS[operator], right, place=node)
        return self.operation(ops.OPERATOR, call, left, right, detail=operator)

    @handles("range_expression")
    def _range(self, node: Node) -> Ref:
        left, right = self.lower(node.children[0]), self.lower(node.children[-1])
        return self.implied(left, "rangeTo", right)

    @handles("index_expression")
    def _index(self, node: Node) -> Ref:
        container, *indexes = [self.lower(each) for each in parts(node)]
        element = self.implied(container, "get", *indexes, place=node.children[-1])
        return self.ref(Annotated(element, "element"))

    # Calls

    def implied(self, receiver: Ref, name: str, *values: Ref, place: Node | None = None) -> Ref:
        """A call that is not written as one. At a `place`, it refers to the function."""
        arguments = Arguments(*values)
        callee = self._member(receiver, name, arguments)
        if place is not None:
            self.site(Use.READ, callee, place)
        return self.call(arguments.of(callee))

    def _member(self, receiver: Ref, name: str, arguments: Arguments) -> Ref:
        return self.ref(Member(receiver, METHOD.key(name), self._call_context(name, arguments)))

    def _call_context(self, name: str, arguments: Arguments) -> Ref:
        found = self.locals.get
        local = found(METHOD.key(name)) or found(TYPE.key(name)) or found(name)
        if local is None:
            return self.context(self.ref(arguments.of(NOTHING)))
        return self.context(self.ref(arguments.of(NOTHING)), local or self.stated(NOTHING))

    def written_call(self, call: Call, name_node: Node, name: str) -> Ref:
        lambdas = self.contextual.intersection(call.arguments)
        ref = self.call(call)
        # What an outer call expects depends on this one's result, so it is not asked.
        self.contextual.discard(ref)
        if call.new and len(call.arguments) == 1 and lambdas:
            argument = self.ref(ArgumentType(ref, 0))
            interface = self.ref(NamedType(call.callee, call.type_arguments))
            self.expected[call.arguments[0]] = self.operation(ops.CONVERTED, argument, interface)
        self.site(Use.CALL, ref, name_node, name)
        return ref

    def arguments(self, name: str, nodes: list[Node]) -> Arguments:
        """Lower the type arguments, the parentheses and the lambda that follow a name."""
        arguments = Arguments()
        outer = self.label
        for node in nodes:
            self.label = name
            if node.type == "value_arguments":
                for each in parts(node):
                    self.label = name
                    self._argument(each, arguments)
            elif node.type == "annotated_lambda":
                if label := child(node, "label"):
                    self.label = self.text(label).rstrip("@")
                arguments.values.append(self.lower(node.named_children[-1]))
                arguments.labels.append(TRAILING)
            elif node.type == "type_arguments":
                arguments.types = self.type_arguments(node)
        self.label = outer
        return arguments

    def _argument(self, node: Node, arguments: Arguments) -> None:
        children = parts(node)
        value = children[-1] if children else node
        arguments.values.append(self.lower(value))
        if len(children) > 1:
            arguments.labels.append(self.word(children[0]))
        else:
            arguments.labels.append(SPREAD if self.source[value.start_byte] == ord("*") else "")

    @handles("call_expression")
    def _call(self, node: Node) -> Ref:
        target, *rest = parts(node)
        if target.type == "call_expression" and rest and rest[0].type == "annotated_lambda":
            target, *inner = parts(target)
            rest = inner + rest
        callee = target
        while callee.type in _OPERATIONS and callee.children[-1].is_named:
            callee = callee.children[-1]
        if callee is target or callee.type not in ("identifier", "navigation_expression"):
            return self._apply(target, rest)
        # The grammar reads `a ?: b<T>(c)` as `(a ?: b)<T>(c)`.
        self.detached[callee.id] = rest
        return self.lower(target)

    def _apply(self, target: Node, rest: list[Node]) -> Ref:
        if target.type == "identifier":
            name_node, name = target, self.word(target)
            arguments = self.arguments(name, rest)
            callee = self.ref(
                FreeName(METHOD.key(name), self.klass, self._call_context(name, arguments))
            )
        elif target.type == "navigation_expression":
            name_node = target.children[-1]
            name, receiver = self.word(name_node), self.receiver(target.children[0])
            arguments = self.arguments(name, rest)
            callee = self._member(receiver, name, arguments)
        else:
            value, arguments = self.lower(target), self.arguments("", rest)
            return self.call(arguments.of(self._member(value, "invoke", arguments)))
        call = arguments.of(callee, new=name[:1].isupper())
        return self.called(name, rest, self.written_call(call, name_node, name))

    def called(self, name: str, rest: list[Node], result: Ref) -> Ref:
        """Draw what follows from a call's having returned."""
        return result

    @handles("infix_expression")
    def _infix(self, node: Node) -> Ref:
        children = parts(node)
        if len(children) != 3:
            return self.descend(node)
        receiver, name = self.lower(children[0]), self.word(children[1])
        arguments = Arguments(self.lower(children[2]))
        call = arguments.of(self._member(receiver, name, arguments))
        return self.written_call(call, children[1], name)
