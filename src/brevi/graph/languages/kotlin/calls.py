"""Lowers Kotlin's names, member accesses and calls."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    NULL_TYPE,
    SPREAD,
    ArgumentType,
    FreeName,
    Member,
    NamedType,
    Operation,
    Ref,
)
from brevi.graph.facts import Use
from brevi.graph.languages.java.names import METHOD, primitive
from brevi.graph.languages.kotlin import markers, ops
from brevi.graph.languages.kotlin.casts import assume, casts_after_call
from brevi.graph.languages.kotlin.context import (
    Arguments,
    call_context,
    implicit_use,
    method,
    name_context,
    variable,
)
from brevi.graph.languages.kotlin.names import PROPERTY, TRAILING
from brevi.graph.languages.kotlin.types import type_in
from brevi.graph.languages.lowering import child, handles, parts
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.kotlin.extract import Kotlin

_OPERATIONS: Final = frozenset(
    {"unary_expression", "binary_expression", "infix_expression", "range_expression"}
)
_LITERALS: Final = {"true": primitive("boolean"), "false": primitive("boolean"), "null": NULL_TYPE}
"""The grammar parses these as identifiers, as it does `break` and `continue`."""


class Calls:
    def __init__(self, file: Kotlin) -> None:
        self.file = file
        self.label = ""
        """The name of the call whose arguments are being lowered, as in `this@apply`."""
        self._misplaced: dict[int, list[Node]] = {}
        """Arguments that the grammar gave to a whole operation, by the id of their real callee."""

    # Names

    @handles("identifier")
    def _identifier(self, node: Node) -> Ref:
        if self._misplaced and node.id in self._misplaced:
            return self._apply(node, self._misplaced.pop(node.id))
        file, name = self.file, self.file.word(node)
        if (local := file.locals.get(name)) is not None:
            if property_ := variable(file, name):
                file.mention(Role.READ, property_, node)
            else:
                file.other(node)
            return local
        if name in _LITERALS:
            return file.builtin(_LITERALS[name])
        if name in ("break", "continue"):
            return file.never()
        return self._read(variable(file, name), node, name)

    def _read(self, ref: Ref, name_node: Node, name: str) -> Ref:
        self.file.site(Use.READ, ref, name_node, role=Role.READ)
        # The name of a class stands for its companion. `_receiver` undoes this before a dot.
        return self.file.operation(ops.VALUE, ref) if name[:1].isupper() else ref

    def _receiver(self, node: Node) -> Ref:
        ref = self.file.lower(node)
        value = self.file.nodes[ref]
        return value.operands[0] if type(value) is Operation and value.name == ops.VALUE else ref

    @handles("navigation_expression")
    def _navigation(self, node: Node) -> Ref:
        if self._misplaced and node.id in self._misplaced:
            return self._apply(node, self._misplaced.pop(node.id))
        file, children = self.file, node.children
        receiver, last = self._receiver(children[0]), children[-1]
        if children[-2].type == "::":
            return self._reference(receiver, last)
        name = file.word(last)
        ref = self._read(file.ref(Member(receiver, name, name_context(file))), last, name)
        if node.end_byte - node.start_byte < 80:
            return file.locals.get(file.text(node), ref)  # a smart cast may have bound `a.b`
        return ref

    @handles("callable_reference")
    def _callable_reference(self, node: Node) -> Ref:
        return self._reference(type_in(self.file, node), node.children[-1])

    def _reference(self, holder: Ref, name_node: Node) -> Ref:
        file, name = self.file, self.file.word(name_node)
        if name == "class":
            return file.builtin("KClass", file.operation(ops.INSTANCE, holder))
        key = METHOD.key(name)
        context = name_context(file, NOTHING, file.locals.get(key, NOTHING))
        target = file.ref(
            Member(holder, key, context) if holder else FreeName(key, file.enclosing_class, context)
        )
        # The detail makes this expression distinct, so that it has its own expected type.
        ref = file.operation(ops.CALLABLE, target, holder, detail=str(len(file.declarations)))
        file.contextual.add(ref)
        file.site(Use.READ, ref, name_node, role=Role.READ)
        file.site(Use.READ, target, name_node)  # for a property, since `ref` is only its type
        return ref

    # Calls

    def record(self, callee: Ref, arguments: Arguments, name_node: Node, *, new: bool) -> Ref:
        """Add a written call and its site."""
        file, call = self.file, arguments.passed_to(callee, new=new)
        has_lambda = not file.contextual.isdisjoint(call.arguments)
        ref = file.call(call)
        # An outer call chooses its overload by this one's result, so it cannot also supply it.
        file.contextual.discard(ref)
        if call.new and len(call.arguments) == 1 and has_lambda:  # perhaps `Runnable { }`
            argument = file.ref(ArgumentType(ref, 0))
            interface = file.ref(NamedType(call.callee, call.type_arguments))
            file.expected[call.arguments[0]] = file.operation(ops.CONVERTED, argument, interface)
        file.site(Use.CALL, ref, name_node, file.word(name_node))
        self.record_labels(ref, arguments)
        return ref

    def record_labels(self, call: Ref, arguments: Arguments) -> None:
        file = self.file
        for node in arguments.names:
            file.mention(
                Role.WRITE, file.operation(ops.ARGUMENT, call, detail=file.word(node)), node
            )

    def arguments(self, name: str, lists: list[Node]) -> Arguments:
        """Lower the type arguments, the parentheses and the trailing lambda that follow a name."""
        file, arguments, outer = self.file, Arguments(), self.label
        for node in lists:
            self.label = name
            if node.type == "value_arguments":
                for each in parts(node):
                    self._argument(each, arguments)
            elif node.type == "annotated_lambda":
                if label := child(node, "label"):
                    self.label = file.text(label).rstrip("@")
                arguments.values.append(file.lower(node.named_children[-1]))
                arguments.labels.append(TRAILING)
                arguments.nodes.append(node)
            elif node.type == "type_arguments":
                arguments.types = file.lower_parts(node)
        self.label = outer
        return arguments

    def _argument(self, node: Node, arguments: Arguments) -> None:
        file, children = self.file, parts(node)
        value = children[-1] if children else node
        arguments.values.append(file.lower(value))
        arguments.nodes.append(value)
        if len(children) > 1:
            arguments.labels.append(file.word(children[0]))
            arguments.names.append(children[0])
        else:
            arguments.labels.append(SPREAD if file.source[value.start_byte] == ord("*") else "")

    @handles("call_expression")
    def _call(self, node: Node) -> Ref:
        target, *lists = parts(node)
        if target.type == "call_expression" and lists and lists[0].type == "annotated_lambda":
            target, *inner = parts(target)
            lists = inner + lists
        callee = target
        while callee.type in _OPERATIONS and callee.children[-1].is_named:
            callee = callee.children[-1]
        if callee is target or callee.type not in ("identifier", "navigation_expression"):
            return self._apply(target, lists)
        # The grammar reads `a ?: b<T>(c)` as `(a ?: b)<T>(c)`.
        self._misplaced[callee.id] = lists
        return self.file.lower(target)

    def _apply(self, target: Node, lists: list[Node]) -> Ref:
        file = self.file
        if target.type == "identifier":
            name_node, name = target, file.word(target)
            arguments = self.arguments(name, lists)
            context = call_context(file, name, arguments)
            callee = file.ref(FreeName(METHOD.key(name), file.enclosing_class, context))
            if held := file.locals.get(PROPERTY.key(name)):
                file.mention(Role.READ, file.operation(ops.INVOKED, callee, held), name_node)
        elif target.type == "navigation_expression":
            name_node = target.children[-1]
            name, receiver = file.word(name_node), self._receiver(target.children[0])
            arguments = self.arguments(name, lists)
            callee = method(file, receiver, name, arguments)
        else:
            value, arguments = file.lower(target), self.arguments("", lists)
            if lists:
                implicit_use(file, lists[0], value, "invoke", *arguments.values)
            return file.call(arguments.passed_to(method(file, value, "invoke", arguments)))
        ref = self.record(callee, arguments, name_node, new=name[:1].isupper())
        assume(file, casts_after_call(name, lists), ref)
        return markers.call(file, name_node, callee, arguments) or ref

    @handles("infix_expression")
    def _infix(self, node: Node) -> Ref:
        file, children = self.file, parts(node)
        if len(children) != 3:
            return file.descend(node)
        receiver, name = file.lower(children[0]), file.word(children[1])
        arguments = Arguments(file.lower(children[2]))
        return self.record(
            method(file, receiver, name, arguments), arguments, children[1], new=False
        )
