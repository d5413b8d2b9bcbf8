"""Kotlin's smart casts: after a type test, a name has the tested type as well.

A smart cast binds the name again as a local, so it ends with the block. Some calls make one too,
but only if they are calls of the library's functions. Such a call is the cast's *guard*, and the
resolver drops the cast if the guard turns out to call the project's own namesake.

    if (shape !is Circle) error("no")     `error` never returns, so from here on
    shape.radius()                        `shape` is Narrowed(shape, Circle)
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, NamedTuple

from tree_sitter import Node

from brevi.graph.expressions import NOTHING, Narrowed, Ref
from brevi.graph.languages.kotlin import ops
from brevi.graph.languages.kotlin.context import add_receiver, variable
from brevi.graph.languages.kotlin.names import PROPERTY
from brevi.graph.languages.lowering import has_token, parts

if TYPE_CHECKING:
    from brevi.graph.languages.kotlin.extract import Kotlin

_ASSERTIONS: Final = frozenset({"require", "check", "assertTrue"})
_NEVER_RETURN: Final = frozenset({"error", "TODO", "fail", "exitProcess"})
_DEPTH_LIMIT: Final = 12


class Cast(NamedTuple):
    subject: Node
    type: Node


def casts_if(test: Node, holds: bool, depth: int = 0) -> list[Cast]:
    """The casts that apply where a condition is true or, without `holds`, false."""
    kind, children = test.type, test.children
    if depth > _DEPTH_LIMIT or len(children) < 2:
        return []
    if kind == "is_expression":
        return [Cast(children[0], children[-1])] if has_token(test, "is") == holds else []
    if kind == "parenthesized_expression":
        return casts_if(children[1], holds, depth + 1)
    if kind == "unary_expression" and children[0].type == "!":
        return casts_if(children[-1], not holds, depth + 1)
    if kind == "binary_expression" and has_token(test, "&&" if holds else "||"):
        return casts_if(children[0], holds, depth + 1) + casts_if(children[-1], holds, depth + 1)
    return []


def casts_after_call(name: str, lists: list[Node]) -> list[Cast]:
    """The casts that an assertion makes by returning. `lists` are its lists of arguments."""
    if name in _ASSERTIONS and lists and (arguments := parts(lists[0])):
        return casts_if(arguments[0].children[-1], True) if arguments[0].children else []
    if name == "assertIs" and len(lists) > 1 and (arguments := parts(lists[1])):
        return [Cast(arguments[0], each) for each in parts(lists[0])]
    return []


def exit_guard(file: Kotlin, branch: Node | None, value: Ref) -> Ref | None:
    """None if a branch completes. Otherwise the call that ends it, or `NOTHING` for a jump."""
    if branch is not None and branch.type == "block" and (statements := parts(branch)):
        branch = statements[-1]
    if branch is not None and branch.type == "call_expression":
        return value if file.text(branch.children[0]) in _NEVER_RETURN else None
    return NOTHING if value == file.never() else None


def narrow(file: Kotlin, subject: Node, value: Ref, type_: Ref, guard: Ref = NOTHING) -> None:
    """Give a name, or a dotted chain of names, one more type until the block ends."""
    name = file.text(subject)
    if name.replace(".", "").replace("@", "").isidentifier():
        tested = file.operation(ops.TESTED, type_, value)
        tested = file.operation(ops.GUARDED, tested, guard, value) if guard else tested
        narrowed = file.ref(Narrowed(value, tested))
        if name == "this":
            add_receiver(file, narrowed, "")
        else:
            file.bind(PROPERTY.key(name), variable(file, name))
            file.bind(name, narrowed)


def assume(file: Kotlin, casts: list[Cast], guard: Ref = NOTHING) -> None:
    for subject, type_ in casts:
        if file.source.find(b"(", subject.start_byte, subject.end_byte) < 0:
            sites = len(file.sites)
            is_argument = subject.type == "value_argument" and subject.child_count
            value = file.lower(subject.children[-1] if is_argument else subject)
            del file.sites[sites:]  # the subject was already lowered as part of the test
            narrow(file, subject, value, file.lower(type_), guard)


def lower_assuming(file: Kotlin, casts: list[Cast], node: Node | None) -> Ref:
    mark = file.open()
    assume(file, casts)
    value = file.lower(node)
    file.close(mark)
    return value
