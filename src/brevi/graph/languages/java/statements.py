"""Lowers Java's statements, which give local variables their scopes and their types."""

from __future__ import annotations

from typing import Final

from tree_sitter import Node

from brevi.graph.expressions import NOTHING, Annotated, Call, Member, Ref
from brevi.graph.languages.java import ops
from brevi.graph.languages.java.names import METHOD
from brevi.graph.languages.java.patterns import Patterns
from brevi.graph.languages.java.types import Types
from brevi.graph.languages.lowering import child, handles, parts
from brevi.graph.uses import Role

_JUMPS: Final = frozenset({"return", "throw", "break", "continue", "yield"})


class Statements:
    def __init__(self, types: Types, patterns: Patterns) -> None:
        self.file, self.types, self.patterns = types.file, types, patterns
        self._yielded: list[Ref] = []
        """The values of the innermost `switch`."""

    @handles("block", "constructor_body", "catch_clause")
    def _block(self, node: Node) -> Ref:
        return self.file.block(node)

    @handles("if_statement")
    def _if(self, node: Node) -> None:
        """A pattern's variable stays in scope after the `if` when the other branch jumps away."""
        patterns, field = self.patterns, node.child_by_field_name
        consequence, alternative = field("consequence"), field("alternative")
        if_true, if_false = patterns.test(field("condition"))
        patterns.lower_with(if_true, consequence)
        patterns.lower_with(if_false, alternative)
        if if_false and _jumps(consequence):
            patterns.bind(if_false)
        elif if_true and _jumps(alternative):
            patterns.bind(if_true)

    @handles("for_statement", "while_statement")
    def _loop(self, node: Node) -> None:
        file, mark = self.file, self.file.open()
        for initializer in node.children_by_field_name("init"):
            file.lower(initializer)
        if_true, if_false = self.patterns.test(node.child_by_field_name("condition"))
        self.patterns.bind(if_true)
        for update in node.children_by_field_name("update"):
            file.lower(update)
        file.lower(node.child_by_field_name("body"))
        file.close(mark)
        self.patterns.bind(if_false)

    @handles("local_variable_declaration")
    def _locals(self, node: Node) -> None:
        type_ = self.types.variable_type(node)
        for declarator in node.children_by_field_name("declarator"):
            self._local(declarator, type_)

    def _local(self, node: Node, type_: Ref, *, is_element: bool = False) -> Ref:
        file = self.file
        value = file.lower(node.child_by_field_name("value"))
        if is_element:
            self._implicit_call(value, "iterator", node.children[0])
        if type_:
            type_ = self.types.with_dimensions(type_, node)
            file.expect(value, type_)
            value = file.ref(Annotated(type_))
        elif is_element:
            value = file.operation(ops.ITERATE, value)
        file.bind(file.local_name(node.child_by_field_name("name") or node), value)
        return value

    def _implicit_call(self, receiver: Ref, name: str, keyword: Node) -> None:
        file = self.file
        callee = file.ref(Member(receiver, METHOD.key(name)))
        file.mention(Role.IMPLICIT, file.ref(Call(callee)), keyword)

    @handles("labeled_statement", "break_statement", "continue_statement")
    def _labelled(self, node: Node) -> None:
        for each in node.named_children:
            if each.type == "identifier":
                self.file.other(each)
            else:
                self.file.lower(each)

    @handles("try_with_resources_statement")
    def _try(self, node: Node) -> None:
        """The resources are in scope in the body, but not in the clauses after it."""
        mark = self.file.open()
        for each in node.named_children:
            if each.type == "resource_specification":
                for resource in parts(each):
                    self._implicit_call(self._resource(resource), "close", node.children[0])
            else:
                self.file.lower(each)
            if each.type == "block":
                self.file.close(mark)
        self.file.close(mark)

    def _resource(self, node: Node) -> Ref:
        if node.child_by_field_name("name") is None:
            return self.file.last_value(node)
        return self._local(node, self.types.variable_type(node))

    @handles("enhanced_for_statement")
    def _for_each(self, node: Node) -> None:
        mark = self.file.open()
        self._local(node, self.types.variable_type(node), is_element=True)
        self.file.lower(node.child_by_field_name("body"))
        self.file.close(mark)

    @handles("catch_formal_parameter")
    def _caught(self, node: Node) -> None:
        file = self.file
        type_ = self.types.common(list(file.lower_parts(child(node, "catch_type"))))
        self.types.annotations(node)
        name = file.local_name(node.child_by_field_name("name") or node)
        file.bind(name, file.ref(Annotated(type_)))

    @handles("switch_expression")
    def _switch(self, node: Node) -> Ref:
        file = self.file
        subject = file.lower(node.child_by_field_name("condition"))
        values: list[Ref] = []
        outer, self._yielded, mark = self._yielded, values, file.open()
        for case in parts(node.named_children[-1]):
            rule = file.open()
            for part in parts(case):
                is_label = part.type == "switch_label"
                value = self._label(part, subject) if is_label else file.lower(part)
                if case.type == "switch_rule" and part.type == "expression_statement":
                    values.append(value)
            if case.type == "switch_rule":
                file.close(rule)
        file.close(mark)
        self._yielded = outer
        return self.types.common(values)

    def _label(self, node: Node, subject: Ref) -> Ref:
        """A simple name is a constant of the subject's enum, even if it is not in scope."""
        file = self.file
        for each in node.named_children:
            if each.type == "identifier" and not file.is_local(name := file.text(each)):
                constant = file.operation(ops.CASE, file.lookup(name), subject, detail=name)
                file.mention(Role.READ, constant, each)
            else:
                file.lower(each)
        return NOTHING

    @handles("yield_statement")
    def _yield(self, node: Node) -> None:
        self._yielded.extend(self.file.lower_parts(node))


def _jumps(statement: Node | None) -> bool:
    """Whether every path through a statement's blocks and `if`s ends in a jump."""
    waiting = [statement]
    while waiting:
        node = waiting.pop()
        if node is None:
            return False
        if node.type == "block":
            waiting.append(next(reversed(parts(node)), None))
        elif node.type == "if_statement":
            waiting += map(node.child_by_field_name, ("consequence", "alternative"))
        elif node.type.removesuffix("_statement") not in _JUMPS:
            return False
    return True
