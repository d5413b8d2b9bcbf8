"""Lowering what declares C#'s locals: statements, patterns and queries."""

from __future__ import annotations

from typing import TYPE_CHECKING

from brevi.graph.expressions import NOTHING, Annotated, Member, Ref
from brevi.graph.languages.csharp import ops
from brevi.graph.languages.csharp.calls import Calls
from brevi.graph.languages.csharp.expressions import operands
from brevi.graph.languages.csharp.types import last_name, parts
from brevi.graph.languages.lowering import handles

if TYPE_CHECKING:
    from tree_sitter import Node


class Statements(Calls):
    @handles(
        "for_statement", "while_statement", "using_statement", "fixed_statement", "catch_clause"
    )
    def _scoped(self, node: Node) -> Ref:
        return self.block(node)

    @handles("variable_declaration")
    def _variables(self, node: Node) -> Ref:
        type_ = self.instance(node.child_by_field_name("type"))
        is_dynamic = self.source.startswith(b"dynamic ", node.start_byte)
        for declarator in node.named_children:
            if declarator.type != "variable_declarator":
                continue
            found = operands(declarator)
            name = self.word(found[0]) if found else ""
            self.bind(name, self.ref(Annotated(type_)))
            value = self.lower(found[-1]) if len(found) > 1 else NOTHING
            self.expect(value, type_)
            if not type_ and not is_dynamic:
                self.contextual.discard(value)
                self.bind(
                    name, self.operation(ops.VARIABLE, value) if self._is_name(found) else value
                )
        return NOTHING

    def _is_name(self, declarator: list[Node]) -> bool:
        """A variable that is given a literal or a function is no longer one itself."""
        return len(declarator) > 1 and declarator[-1].type.endswith(("literal", "identifier"))

    @handles("declaration_expression", "catch_declaration")
    def _declaration(self, node: Node) -> Ref:
        type_ = self.instance(node.child_by_field_name("type"))
        value = self.ref(Annotated(type_)) if type_ else self.target()
        if (name := node.child_by_field_name("name")) is not None:
            self.bind(self.word(name), value)
        return value

    @handles("assignment_expression")
    def _assignment(self, node: Node) -> Ref:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left is not None and left.type in ("tuple_expression", "declaration_expression"):
            value = self.lower(right)
            self.match(left, value)
            return value
        target = self.lower(left)
        self.expect(self.lower(right), target)
        return target

    @handles("foreach_statement")
    def _foreach(self, node: Node) -> Ref:
        field, mark = node.child_by_field_name, self.open()
        element = self.operation(ops.ITERATE, self.lower(field("right")))
        type_, left = self.instance(field("type")), field("left")
        if left is not None and left.type == "identifier":
            self.bind(self.word(left), self.ref(Annotated(type_)) if type_ else element)
        elif left is not None:
            self.match(left, element)
        self.lower(field("body"))
        self.close(mark)
        return NOTHING

    @handles("return_statement")
    def _return(self, node: Node) -> Ref:
        if operands(node):
            self.give_back(self.last(node))
        return NOTHING

    @handles("yield_statement")
    def _yield(self, node: Node) -> Ref:
        self.expect(self.last(node), self.operation(ops.ITERATE, self.result))
        return NOTHING

    @handles("throw_statement")
    def _throw_statement(self, node: Node) -> Ref:
        self.expect(self.last(node), self.builtin("Exception"))
        return NOTHING

    # Patterns

    @handles("is_pattern_expression", "is_expression")
    def _test(self, node: Node) -> Ref:
        found = operands(node)
        subject = self.lower(found[0])
        if node.type == "is_expression":
            self.mention(found[-1])
        else:
            self.match(found[-1], subject)
        return self.builtin("Boolean")

    @handles("switch_statement")
    def _switch(self, node: Node) -> Ref:
        subject, body = self.lower(node.child_by_field_name("value")), node.children[-1]
        mark = self.open()
        for section in operands(body):
            self._arm(section, subject)
        self.close(mark)
        return NOTHING

    @handles("switch_expression")
    def _switch_expression(self, node: Node) -> Ref:
        first, *arms = operands(node)
        subject = self.lower(first)
        values: list[Ref] = []
        for arm in arms:
            mark = self.open()
            values.append(self._arm(arm, subject))
            self.close(mark)
        return self.one_of(values)

    def _arm(self, node: Node, subject: Ref) -> Ref:
        value = NOTHING
        for each in operands(node):
            if each.type.endswith("_pattern"):
                self.match(each, subject)
            else:
                value = self.lower(each)
        return value

    def match(self, pattern: Node, subject: Ref) -> None:
        """Bind what a pattern, or the left of a deconstruction, takes from a value."""
        if self.depth >= self.ceiling:
            self.lower(pattern)
            return
        self.depth += 1
        self._match(pattern, pattern.type, subject)
        self.depth -= 1

    def _match(self, node: Node, kind: str, subject: Ref) -> None:
        if kind in ("tuple_expression", "positional_pattern_clause") or kind.endswith(
            "designation"
        ):
            items = operands(node)
            for position, item in enumerate(items):
                value = self.operation(ops.UNPACK, subject, detail=f"{position}/{len(items)}")
                if item.type == "identifier":
                    self.bind(self.word(item), value)
                else:
                    self.match((operands(item) or [item])[-1] if _is_slot(item) else item, value)
        elif kind == "property_pattern_clause":
            for item in parts(node):
                if found := operands(item):
                    self.match(found[-1], self._path(found[0], subject))
        elif kind.endswith("_pattern") or kind == "declaration_expression":
            written, name = node.child_by_field_name("type"), node.child_by_field_name("name")
            if type_ := self.instance(written):
                subject = self.ref(Annotated(type_, "narrowing"))
            elif kind == "recursive_pattern":
                subject = self.operation(ops.NON_NULL, subject)
            if name is not None:
                self.bind(self.word(name), subject)
            inner = self.operation(ops.ITERATE, subject) if kind == "list_pattern" else subject
            for each in operands(node):
                if each not in (written, name):
                    self.match(each, subject if each.type == "slice_pattern" else inner)
        else:
            self.lower(node)

    def _path(self, node: Node, subject: Ref) -> Ref:
        for name in self.text(node).split("."):
            subject = self.ref(Member(subject, name.strip()))
        return subject

    # Queries

    @handles("query_expression")
    def _query(self, node: Node) -> Ref:
        """A query is taken to run on the standard operators, whatever its source."""
        mark, element = self.open(), NOTHING
        for clause in operands(node):
            kind = clause.type
            if kind in ("from_clause", "join_clause"):
                self._range_variable(clause)
            elif kind == "let_clause":
                self.bind(self.word(last_name(clause)), self.last(clause))
            elif kind == "select_clause":
                element = self.last(clause)
            elif kind == "group_clause":
                element = self.builtin("IGrouping`2", *reversed(self.each(clause)))
            elif kind == "identifier":  # after `into`
                self.bind(self.word(clause), element)
            else:
                self.descend(clause)
        self.close(mark)
        return self.builtin("IEnumerable`1", element)

    def _range_variable(self, clause: Node) -> None:
        written, name = clause.child_by_field_name("type"), last_name(clause)
        rest = [each for each in operands(clause) if each not in (written, name)]
        source = self.lower(rest[0] if rest else None)
        element = self.instance(written) or self.operation(ops.ITERATE, source)
        self.bind(self.word(name), element)
        for each in rest[1:]:
            if each.type == "join_into_clause":
                self.bind(self.word(last_name(each)), self.builtin("IEnumerable`1", element))
            else:
                self.lower(each)


def _is_slot(node: Node) -> bool:
    return node.type in ("argument", "subpattern")
