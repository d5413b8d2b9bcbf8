"""Records, with each Kotlin name, all that the resolver needs to look it up.

An *implicit receiver* is an object whose members can be named without a dot: the enclosing
instance, an extension's receiver, or a lambda's. The *scope* is the chain of them, innermost first.
A name's *context* is `TupleOf(scope, arguments, local)`, which `tower.py` reads.

    fun Cart.fill() = box.apply {     the scope is now (the lambda's receiver, Cart)
        add(tea)                      FreeName("add()", context=(scope, Call(tea), NOTHING))
    }
"""

from __future__ import annotations

from typing import Final

from tree_sitter import Node

from brevi.graph.expressions import (
    NOTHING,
    Annotated,
    Call,
    FreeName,
    Member,
    Operation,
    Ref,
    TupleOf,
)
from brevi.graph.facts import Use
from brevi.graph.languages.blocks import BlockLowering
from brevi.graph.languages.java.names import METHOD, TYPE
from brevi.graph.languages.kotlin import ops
from brevi.graph.languages.kotlin.names import PROPERTY
from brevi.graph.uses import Role

_SCOPE: Final = "<scope>"
_STATIC_SCOPE: Final = "<static scope>"
"""Both are stored as locals. A nested class gets the second, which lacks the outer instances."""


class Arguments:
    def __init__(self, *values: Ref) -> None:
        self.values = list(values)
        self.labels = [""] * len(values)
        self.nodes: list[Node] = []
        """The values as they are written, if they are."""
        self.types: tuple[Ref, ...] = ()
        self.names: list[Node] = []
        """The labels as they are written."""

    def passed_to(self, callee: Ref, *, new: bool = False) -> Call:
        labels = tuple(self.labels) if any(self.labels) else ()
        return Call(callee, tuple(self.values), labels, self.types, new)


def add_receiver(file: BlockLowering, value: Ref, label: str) -> None:
    """Add an implicit receiver until the block ends."""
    file.bind(_SCOPE, file.ref(Operation(ops.SCOPE, (value, file.locals.get(_SCOPE, NOTHING)))))
    file.bind(f"this@{label}", value)
    file.bind("this", value)


def add_class(file: BlockLowering, cls: Ref, *, is_static: bool) -> None:
    """Add a class's companion and nested classes to the scope until the block ends."""
    static = file.locals.get(_STATIC_SCOPE, NOTHING)
    outer = static if is_static else file.locals.get(_SCOPE, NOTHING)
    file.bind(_STATIC_SCOPE, file.ref(Operation(ops.SCOPE, (cls, static))))
    file.bind(_SCOPE, file.ref(Operation(ops.SCOPE, (cls, outer))))


def name_context(file: BlockLowering, arguments: Ref = NOTHING, local: Ref = NOTHING) -> Ref:
    return file.ref(TupleOf((file.locals.get(_SCOPE, NOTHING), arguments, local)))


def bind_local(file: BlockLowering, name: str, value: Ref) -> None:
    file.bind(name, value)
    if file.locals.get(PROPERTY.key(name)):
        file.bind(PROPERTY.key(name), NOTHING)


def variable(file: BlockLowering, name: str) -> Ref:
    """What a bare name denotes, or `NOTHING` if it is a local."""
    if name in file.locals:
        return file.locals.get(PROPERTY.key(name), NOTHING)
    local_class = file.locals.get(TYPE.key(name))
    return local_class or file.ref(FreeName(name, file.enclosing_class, name_context(file)))


def call_context(file: BlockLowering, name: str, arguments: Arguments) -> Ref:
    find = file.locals.get
    local = find(METHOD.key(name)) or find(TYPE.key(name)) or find(name)
    if local == NOTHING:  # a local of unknown type still hides what is outside
        local = file.ref(Annotated(NOTHING))
    return name_context(file, file.ref(arguments.passed_to(NOTHING)), local or NOTHING)


def method(file: BlockLowering, receiver: Ref, name: str, arguments: Arguments) -> Ref:
    return file.ref(Member(receiver, METHOD.key(name), call_context(file, name, arguments)))


def implied_call(
    file: BlockLowering, receiver: Ref, name: str, *values: Ref, place: Node | None = None
) -> Ref:
    """A call that is not written as one, such as `a[i]`. At `place` it makes a reference."""
    arguments = Arguments(*values)
    callee = method(file, receiver, name, arguments)
    if place is not None:
        file.site(Use.READ, callee, place, role=Role.IMPLICIT)
    return file.call(arguments.passed_to(callee))


def implicit_use(file: BlockLowering, place: Node, receiver: Ref, name: str, *values: Ref) -> None:
    """Record an operator's use of a method, where the result does not matter. It makes no edge."""
    if receiver:
        file.mention(Role.IMPLICIT, method(file, receiver, name, Arguments(*values)), place)


def element_of(file: BlockLowering, collection: Ref) -> Ref:
    return implied_call(file, implied_call(file, collection, "iterator"), "next")
