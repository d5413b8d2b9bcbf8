"""Lowers C#'s member accesses and calls."""

from __future__ import annotations

from typing import Final

from tree_sitter import Node

from brevi.graph.expressions import (
    ANY_LIBRARY,
    NOTHING,
    Call,
    ClassOf,
    Declared,
    FreeName,
    Member,
    NamedType,
    Ref,
)
from brevi.graph.facts import Kind, Use
from brevi.graph.frameworks.base import Marker
from brevi.graph.languages.arguments import argument
from brevi.graph.languages.csharp import ops
from brevi.graph.languages.csharp.lowering import CSharp
from brevi.graph.languages.csharp.names import BY_REFERENCE, INDEXER, type_name
from brevi.graph.languages.csharp.nodes import last_name, operands, parts
from brevi.graph.languages.csharp.types import mention, type_arguments
from brevi.graph.languages.lowering import handles
from brevi.graph.uses import Role

_ACCESSES: Final = ("member_access_expression", "member_binding_expression")
_OBJECT_RESULTS: Final = {"ToString": "String", "GetHashCode": "Int32", "GetType": "Type"}
"""What these return on any receiver, even one of unknown type, unless the project declares them."""


def arguments(
    file: CSharp, node: Node | None, created: Ref = NOTHING
) -> tuple[tuple[Ref, ...], tuple[str, ...]]:
    """The values and the labels of a call's arguments. A constructor's call has `created`."""
    values: list[Ref] = []
    labels: list[str] = []
    for each in node.named_children if node else ():
        if each.type != "argument":
            continue
        children, label = each.children, ""
        if len(children) > 1:
            name = each.child_by_field_name("name")
            label = file.word(name) if name else ""
            label = BY_REFERENCE.key(label) if children[-2].type in ("ref", "out") else label
            if name and created:
                key = file.operation(ops.ARGUMENT, created, detail=file.word(name))
                file.mention(Role.WRITE, key, name)
            elif name:
                file.other(name)
        labels.append(label)
        is_discard = label and BY_REFERENCE.has(label) and file.text(children[-1]) == "_"
        values.append(file.target() if is_discard else file.lower(children[-1]))
        if len(children) > 1 and children[-2].type == "out":
            file.assigned(children[-1])
    return tuple(values), tuple(labels) if any(labels) else ()


class Calls:
    def __init__(self, file: CSharp) -> None:
        self.file = file
        self._subject = NOTHING
        """What stands before the last `?.`. The grammar leaves it out of the access after it."""

    def _receiver(self, access: Node) -> Ref:
        if access.type == "member_binding_expression":
            return self._subject
        file, written = self.file, access.child_by_field_name("expression")
        receiver = file.lower(written)
        if written and written.type == "identifier" and file.text(written)[:1].isupper():
            file.qualifies(receiver, file.word(last_name(access)))
        return receiver

    @handles(*_ACCESSES)
    def _member(self, node: Node) -> Ref:
        file, receiver = self.file, self._receiver(node)
        name = node.child_by_field_name("name") or node
        if name.type == "generic_name":
            types = type_arguments(file, name)
            key = type_name(file.word(last_name(name)), len(types))
            generic = file.ref(Member(receiver, key, receiver))
            file.generic_name(generic, file.ref(Member(receiver, file.word(last_name(name)))), name)
            return file.ref(ClassOf(file.ref(NamedType(generic, types))))
        ref = file.read_member(receiver, name)
        if file.source.startswith((b"System.", b"global::System."), node.start_byte):
            return file.operation(ops.QUALIFIED, ref, detail=type_name(file.word(name)))
        return ref

    @handles("conditional_access_expression")
    def _conditional_access(self, node: Node) -> Ref:
        found = operands(node)
        self._subject = self.file.operation(ops.NON_NULL, self.file.lower(found[0]))
        return self.file.operation(ops.NULLABLE, self.file.lower(found[-1]))

    @handles("element_access_expression", "element_binding_expression")
    def _element(self, node: Node) -> Ref:
        subscript = node.child_by_field_name("subscript")
        subject = self._receiver(node) if subscript else self._subject
        indexes = self.file.lower_operands(subscript or node)
        self.file.implicit_use(subscript or node, INDEXER, subject, *indexes)
        return self.file.operation(ops.INDEX, subject, *indexes)

    @handles("invocation_expression")
    def _invocation(self, node: Node) -> Ref:
        file, written = self.file, node.child_by_field_name("arguments")
        function = node.child_by_field_name("function") or node.children[0]
        is_member, name_node = function.type in _ACCESSES, last_name(function)
        if not is_member and function.type not in ("identifier", "generic_name"):
            callee = file.operation(ops.INVOKED, file.lower(function))
            return file.call(Call(callee, *arguments(file, written)))
        name = file.word(name_node)
        if name == "nameof" and not is_member and _is_one_name(written):
            file.lower_without_edges(parts(written)[0])
            return file.builtin("String")
        receiver = self._receiver(function) if is_member else NOTHING
        values, labels = arguments(file, written)
        if types := type_arguments(file, function):
            for each in parts((function.child_by_field_name("name") or function).children[-1]):
                mention(file, each)
        if not is_member and name in file.locals:
            callee = self._local_callee(file.local(Role.NONE, name, name_node))
        else:
            # What the name means depends on the arguments, so they are its context.
            context = file.ref(Call(file.declared(file.scope), values, labels, types))
            callee = file.ref(
                Member(receiver, name, context)
                if is_member
                else FreeName(name, file.scope, context)
            )
        ref = file.call(Call(callee, values, labels, types))
        file.site(Use.CALL, ref, name_node, name)
        if file.is_watched("calls", name):
            nodes = [each.children[-1] for each in parts(written) if each.type == "argument"]
            given = list(map(argument, nodes, labels or [""] * len(nodes), values))
            ref = (
                file.report(
                    "calls", Marker(name, name_node, file.caller, callee, given, ref, types)
                )
                or ref
            )
        if name == "ToString" or (not values and name in _OBJECT_RESULTS):
            usual = file.builtin(_OBJECT_RESULTS[name])
            # An override keeps the result's type. An overload, or a `new GetType`, need not.
            is_fixed = not values and name != "GetType"
            return usual if is_fixed else file.if_from(callee, ANY_LIBRARY, usual, ref)
        return ref

    def _local_callee(self, local: Ref) -> Ref:
        file, node = self.file, self.file.nodes[local]
        if type(node) is Declared and file.declarations[node.declaration].kind == Kind.FUNCTION:
            return local
        return file.operation(ops.INVOKED, local)


def _is_one_name(argument_list: Node | None) -> bool:
    """The `nameof` operator takes one name. With anything else, it is a method of that name."""
    found = parts(argument_list)
    kind = found[0].children[-1].type if len(found) == 1 and found[0].children else ""
    return kind == "identifier" or kind in _ACCESSES or kind.endswith("_name")
