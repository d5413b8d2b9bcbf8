"""Lowers Kotlin's blocks, branches and loops. All but the loops have a value."""

from __future__ import annotations

from typing import TYPE_CHECKING

from brevi.graph.expressions import NOTHING, Annotated, Ref
from brevi.graph.languages.kotlin.casts import Cast, assume, casts_if, exit_guard, lower_assuming
from brevi.graph.languages.kotlin.context import bind_local, element_of, implicit_use, implied_call
from brevi.graph.languages.kotlin.types import type_in
from brevi.graph.languages.lowering import child, handles, has_token, parts

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.kotlin.extract import Kotlin


@handles("block")
def _block(file: Kotlin, node: Node) -> Ref:
    mark = file.open()
    value = file.lower_each(parts(node))
    file.close(mark)
    return value


def bind_variable(file: Kotlin, node: Node, value: Ref) -> None:
    """Bind a variable, or each variable of a destructuring declaration."""
    if node.type == "multi_variable_declaration":
        for position, each in enumerate(parts(node), 1):
            implicit_use(file, node, value, f"component{position}")
            bind_variable(file, each, implied_call(file, value, f"component{position}"))
    elif name := child(node, "identifier"):
        type_ = type_in(file, node)
        file.expect(value, type_)
        file.other(name)
        bind_local(file, file.word(name), file.ref(Annotated(type_)) if type_ else value)


@handles("if_expression")
def _if(file: Kotlin, node: Node) -> Ref:
    test = node.child_by_field_name("condition") or node.children[0]
    branches: list[Node | None] = [None, None]
    side = 0
    for each in node.children:
        if each.type == "else":
            side = 1
        elif each.is_named and not each.is_extra and each.start_byte > test.start_byte:
            branches[side] = each
    file.lower(test)
    if_true, if_false = casts_if(test, True), casts_if(test, False)
    first = lower_assuming(file, if_true, branches[0])
    second = lower_assuming(file, if_false, branches[1])
    if (guard := exit_guard(file, branches[0], first)) is not None:
        assume(file, if_false, guard)
    elif (guard := exit_guard(file, branches[1], second)) is not None:
        assume(file, if_true, guard)
    return file.common([first, second]) if side else file.unit()


@handles("when_expression")
def _when(file: Kotlin, node: Node) -> Ref:
    mark = file.open()
    subject: Node | None = None
    values: list[Ref] = []
    for each in parts(node):
        children = parts(each)
        if each.type == "when_subject" and children:
            subject, value = children[0], file.lower(children[-1])
            if subject.type == "variable_declaration":
                bind_variable(file, subject, value)
                subject = subject.children[0]
        elif children:
            values.append(_when_branch(file, subject, each))
    file.close(mark)
    return file.common(values)


def _when_branch(file: Kotlin, subject: Node | None, branch: Node) -> Ref:
    *tests, body = parts(branch)
    # `dialect.py` turns the guard in `is A if b ->` into a second test.
    if len(tests) == 2 and b"if" in file.written[tests[0].end_byte : tests[1].start_byte]:
        casts = _branch_casts(subject, tests[0], True)
        lower_assuming(file, casts, tests[1])
        return lower_assuming(file, casts + casts_if(tests[1], True), body)
    file.lower_each(tests)
    test = tests[0] if len(tests) == 1 else branch
    value = lower_assuming(file, _branch_casts(subject, test, True), body)
    assume(file, _branch_casts(subject, test, False))
    return value


def _branch_casts(subject: Node | None, test: Node, holds: bool) -> list[Cast]:
    if subject is None:
        return casts_if(test, holds)
    if test.type == "type_test" and has_token(test, "is") == holds:
        return [Cast(subject, test.children[-1])]
    return []


@handles("try_expression")
def _try(file: Kotlin, node: Node) -> Ref:
    values = [(each.type, file.lower(each)) for each in parts(node)]
    return file.common([value for kind, value in values if kind != "finally_block"])


@handles("catch_block")
def _catch(file: Kotlin, node: Node) -> Ref:
    mark = file.open()
    bind_variable(file, node, NOTHING)
    value = file.lower(child(node, "block"))
    file.close(mark)
    return value


@handles("for_statement")
def _for(file: Kotlin, node: Node) -> None:
    children = [each for each in parts(node) if each.type not in ("label", "annotation")]
    mark = file.open()
    if len(children) > 1:
        collection = file.lower(children[1])
        implicit_use(file, node, collection, "iterator")
        element = element_of(file, collection)
        bind_variable(file, children[0], file.ref(Annotated(element, "element")))
    file.lower_each(children[2:])
    file.close(mark)


@handles("while_statement")
def _while(file: Kotlin, node: Node) -> None:
    test = node.child_by_field_name("condition") or node
    for each in parts(node):
        lower_assuming(file, [] if each == test else casts_if(test, True), each)


@handles("do_while_statement")
def _do_while(file: Kotlin, node: Node) -> None:
    """The condition sees the variables of the body."""
    mark = file.open()
    for each in parts(node):
        file.lower_each(parts(each) if each.type == "block" else [each])
    file.close(mark)
