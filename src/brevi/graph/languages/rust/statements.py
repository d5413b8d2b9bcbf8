"""Lowers Rust's `let`, branches, loops and closures."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from brevi.graph.expressions import NOTHING, Annotated, Operation, Ref
from brevi.graph.facts import Kind, Parameter
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.rust import borrows, expressions, ops, patterns
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.rust.extract import RustFile


@dataclass
class Body:
    """The function whose body is being lowered."""

    name: str = ""
    result: Ref = NOTHING
    """The type that `return` must give."""
    breaks: dict[str, list[Ref]] = field(default_factory=dict)
    """The values that leave each loop or block, by label. The innermost loop's label is empty."""


def future(file: RustFile, output: Ref) -> Ref:
    return file.builtin("Future", file.ref(Operation(ops.BINDING, (output,), "Output")))


@handles("expression_statement")
def _statement(file: RustFile, node: Node) -> Ref:
    value = file.lower(node.children[0])
    return value if node.child_count == 1 else NOTHING


@handles("let_declaration", "let_condition")
def _let(file: RustFile, node: Node) -> None:
    part = node.child_by_field_name
    value, written = file.lower(part("value")), part("type")
    file.lower(part("alternative"))
    if written is not None:
        stated = file.lower(written)
        file.expect(value, stated)
        if "_" in file.text(written):
            stated = file.ref(Operation(ops.REFINE, (stated, value)))
        value = file.ref(Annotated(stated))
    elif node.children[1].type == "mutable_specifier" or part("value") is None:
        value = file.ref(Operation(ops.REFINE, (value, NOTHING)))
        file.untyped_locals.add(value)
    file.contextual.discard(value)
    pattern, borrow = part("pattern") or node, borrows.borrow_of(file, written or part("value"))
    patterns.bind(file, value, pattern)
    if pattern.type == "identifier":
        borrows.mark_borrowed(file, file.word(pattern), borrow)


@handles("if_expression")
def _if(file: RustFile, node: Node) -> Ref:
    values: list[Ref] = []
    rest: Node | None = node
    while rest is not None and rest.type == "if_expression":
        mark = file.open()
        file.lower(rest.child_by_field_name("condition"))
        values.append(file.lower(rest.child_by_field_name("consequence")))
        file.close(mark)
        clause = rest.child_by_field_name("alternative")
        rest = clause.children[-1] if clause else None
    return expressions.branches(file, [*values, file.lower(rest)])


@handles("match_expression")
def _match(file: RustFile, node: Node) -> Ref:
    subject = file.lower(node.child_by_field_name("value"))
    values: list[Ref] = []
    for arm in node.children[-1].named_children:
        if (pattern := arm.child_by_field_name("pattern")) is not None and pattern.child_count:
            mark = file.open()
            patterns.bind(file, subject, pattern.children[0])
            file.lower(pattern.child_by_field_name("condition"))
            values.append(file.lower(arm.child_by_field_name("value")))
            file.close(mark)
    return expressions.branches(file, values)


@handles("while_expression")
def _while(file: RustFile, node: Node) -> Ref:
    return file.block(node)


@handles("for_expression")
def _for(file: RustFile, node: Node) -> None:
    element = file.operation(ops.ITERATE, file.lower(node.child_by_field_name("value")))
    if element:
        file.mention(Role.IMPLICIT, element, next(e for e in node.children if e.type == "for"))
    mark = file.open()
    patterns.bind(file, element, node.child_by_field_name("pattern") or node)
    file.lower(node.child_by_field_name("body"))
    file.close(mark)


@handles("loop_expression")
def _loop(file: RustFile, node: Node) -> Ref:
    with break_values(file, node) as values:
        file.lower(node.child_by_field_name("body"))
    return expressions.branches(file, values)


@contextmanager
def break_values(file: RustFile, node: Node) -> Iterator[list[Ref]]:
    """Collect the values that `break` gives to a loop or to a block with a label."""
    outer, first = file.body.breaks, node.children[0]
    labels = [file.text(first)] * (first.type == "label") + [""] * (node.type != "block")
    values: list[Ref] = []
    file.body.breaks = {**outer, **dict.fromkeys(labels, values)}
    yield values
    file.body.breaks = outer


@handles("break_expression")
def _break(file: RustFile, node: Node) -> None:
    written = parts(node)
    label = file.text(written.pop(0)) if written and written[0].type == "label" else ""
    file.body.breaks.get(label, []).extend([file.lower(each) for each in written])


@handles("return_expression")
def _return(file: RustFile, node: Node) -> None:
    for value in expressions.operands(file, node):
        file.expect(value, file.body.result)


@handles("async_block")
def _async(file: RustFile, node: Node) -> Ref:
    outer, file.body.result = file.body.result, NOTHING
    value = file.lower(node.children[-1])
    file.body.result = outer
    return future(file, value)


@handles("closure_expression")
def _closure(file: RustFile, node: Node) -> Ref:
    index = file.declare(Kind.LAMBDA)
    declaration, ref = file.declarations[index], file.declared(index)
    part = node.child_by_field_name
    mark, outer = file.open(), file.body.result
    written = (part("parameters") or node).children[1:-1]
    for each in written:
        if each.type == "," or each.is_extra:
            continue
        stated = file.lower(each.child_by_field_name("type")) if each.type == "parameter" else 0
        position = str(len(declaration.parameters))
        declaration.parameters += (Parameter("", stated),)
        given = file.operation(ops.CLOSURE_PARAMETER, ref, detail=position)
        if stated:
            is_partial = "_" in file.text(each.children[-1])
            given = file.ref(
                Annotated(file.operation(ops.REFINE, stated, given if is_partial else 0))
            )
        patterns.bind(
            file, given, (each.child_by_field_name("pattern") or each) if stated else each
        )
    file.body.result = file.lower(part("return_type"))
    body = file.lower(part("body"))
    file.expect(body, file.body.result)
    declaration.type = file.body.result or body
    if any([each.type == "async" for each in node.children]):
        declaration.type = future(file, declaration.type)
    file.close(mark)
    file.body.result = outer
    file.contextual.add(ref)
    return ref
