"""Lowering Rust's bindings, branches, loops and closures."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from brevi.graph.expressions import NOTHING, Annotated, Operation, Ref
from brevi.graph.facts import Kind, Parameter
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.rust.expressions import Expressions

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.syntax import Dialect


class Statements(Expressions):
    def __init__(self, path: str, source: bytes, dialect: Dialect) -> None:
        super().__init__(path, source, dialect)
        self.result = NOTHING
        """What the function being written returns."""
        self._breaks: dict[str, list[Ref]] = {}
        """The values that leave each loop or block, by its label. The innermost loop's is empty."""

    def future(self, output: Ref) -> Ref:
        return self.builtin("Future", self.ref(Operation("binding", (output,), "Output")))

    @handles("expression_statement")
    def _statement(self, node: Node) -> Ref:
        value = self.lower(node.children[0])
        return value if node.child_count == 1 else NOTHING

    @handles("let_declaration", "let_condition")
    def _let(self, node: Node) -> Ref:
        field = node.child_by_field_name
        value, written = self.lower(field("value")), field("type")
        self.lower(field("alternative"))
        if written is not None:
            stated = self.lower(written)
            self.expect(value, stated)
            if "_" in self.text(written):
                stated = self.ref(Operation("refine", (stated, value)))
            value = self.ref(Annotated(stated))
        elif node.children[1].type == "mutable_specifier" or field("value") is None:
            value = self.ref(Operation("refine", (value, NOTHING)))
            self.unsettled.add(value)
        self.contextual.discard(value)
        pattern, borrow = field("pattern") or node, self.borrow_of(written or field("value"))
        self.match(value, pattern)
        if pattern.type == "identifier":
            self.mark_borrowed(self.word(pattern), borrow)
        return NOTHING

    @handles("if_expression")
    def _if(self, node: Node) -> Ref:
        values: list[Ref] = []
        rest: Node | None = node
        while rest is not None and rest.type == "if_expression":
            mark = self.open()
            self.lower(rest.child_by_field_name("condition"))
            values.append(self.lower(rest.child_by_field_name("consequence")))
            self.close(mark)
            clause = rest.child_by_field_name("alternative")
            rest = clause.children[-1] if clause else None
        return self.branches([*values, self.lower(rest)])

    @handles("match_expression")
    def _match(self, node: Node) -> Ref:
        subject = self.lower(node.child_by_field_name("value"))
        values: list[Ref] = []
        for arm in node.children[-1].named_children:
            if (pattern := arm.child_by_field_name("pattern")) is not None and pattern.child_count:
                mark = self.open()
                self.match(subject, pattern.children[0])
                self.lower(pattern.child_by_field_name("condition"))
                values.append(self.lower(arm.child_by_field_name("value")))
                self.close(mark)
        return self.branches(values)

    @handles("while_expression")
    def _while(self, node: Node) -> Ref:
        return self.block(node)

    @handles("for_expression")
    def _for(self, node: Node) -> Ref:
        element = self.operation("iterate", self.lower(node.child_by_field_name("value")))
        mark = self.open()
        self.match(element, node.child_by_field_name("pattern") or node)
        self.lower(node.child_by_field_name("body"))
        self.close(mark)
        return NOTHING

    @handles("loop_expression")
    def _loop(self, node: Node) -> Ref:
        with self.left_by_break(node) as values:
            self.lower(node.child_by_field_name("body"))
        return self.branches(values)

    @contextmanager
    def left_by_break(self, node: Node) -> Iterator[list[Ref]]:
        """Collect the values that `break` gives to a loop or to a block with a label."""
        outer, first = self._breaks, node.children[0]
        labels = [self.text(first)] * (first.type == "label") + [""] * (node.type != "block")
        values: list[Ref] = []
        self._breaks = {**outer, **dict.fromkeys(labels, values)}
        yield values
        self._breaks = outer

    @handles("break_expression")
    def _break(self, node: Node) -> Ref:
        written = parts(node)
        label = self.text(written.pop(0)) if written and written[0].type == "label" else ""
        self._breaks.get(label, []).extend([self.lower(each) for each in written])
        return NOTHING

    @handles("label", "lifetime", "attribute_item", "inner_attribute_item", "token_tree")
    def _inert(self, node: Node) -> Ref:
        return NOTHING

    @handles("return_expression")
    def _return(self, node: Node) -> Ref:
        for value in self.each(node):
            self.expect(value, self.result)
        return NOTHING

    @handles("unsafe_block", "const_block")
    def _marked_block(self, node: Node) -> Ref:
        return self.lower(node.children[-1])

    @handles("async_block")
    def _async(self, node: Node) -> Ref:
        outer, self.result = self.result, NOTHING
        value = self.lower(node.children[-1])
        self.result = outer
        return self.future(value)

    @handles("closure_expression")
    def _closure(self, node: Node) -> Ref:
        index = self.declare(Kind.LAMBDA)
        declaration, ref = self.declarations[index], self.declared(index)
        field = node.child_by_field_name
        mark, outer = self.open(), self.result
        written = (field("parameters") or node).children[1:-1]
        for each in written:
            if each.type == "," or each.is_extra:
                continue
            stated = self.lower(each.child_by_field_name("type")) if each.type == "parameter" else 0
            position = str(len(declaration.parameters))
            declaration.parameters += (Parameter("", stated),)
            given = self.operation("closure parameter", ref, detail=position)
            if stated:
                is_partial = "_" in self.text(each.children[-1])
                given = self.ref(
                    Annotated(self.operation("refine", stated, given if is_partial else 0))
                )
            self.match(given, (each.child_by_field_name("pattern") or each) if stated else each)
        self.result = self.lower(field("return_type"))
        body = self.lower(field("body"))
        self.expect(body, self.result)
        declaration.type = self.result or body
        if any([each.type == "async" for each in node.children]):
            declaration.type = self.future(declaration.type)
        self.close(mark)
        self.result = outer
        self.contextual.add(ref)
        return ref
