"""Lowering Java's statements: the scopes of locals, and what is returned or yielded."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Annotated, Ref
from brevi.graph.languages.java import ops
from brevi.graph.languages.java.patterns import Patterns
from brevi.graph.languages.lowering import handles, parts

if TYPE_CHECKING:
    from tree_sitter import Node

_JUMPS: Final = frozenset({"return", "throw", "break", "continue", "yield"})


class Statements(Patterns):
    yields: list[Ref] | None = None
    """The values of the `switch` being written."""

    @handles("block", "constructor_body", "catch_clause")
    def _block(self, node: Node) -> Ref:
        return self.block(node)

    @handles("if_statement")
    def _if(self, node: Node) -> Ref:
        """A pattern's variable outlives the statement if the branch without it jumps away."""
        field = node.child_by_field_name
        consequence, alternative = field("consequence"), field("alternative")
        holds, fails = self.test(field("condition"))
        self.lower_with(holds, consequence)
        self.lower_with(fails, alternative)
        if fails and _jumps(consequence):
            self.bind_all(fails)
        elif holds and _jumps(alternative):
            self.bind_all(holds)
        return NOTHING

    @handles("for_statement", "while_statement")
    def _loop(self, node: Node) -> Ref:
        mark = self.open()
        for initializer in node.children_by_field_name("init"):
            self.lower(initializer)
        holds, fails = self.test(node.child_by_field_name("condition"))
        self.bind_all(holds)
        for update in node.children_by_field_name("update"):
            self.lower(update)
        self.lower(node.child_by_field_name("body"))
        self.close(mark)
        self.bind_all(fails)
        return NOTHING

    @handles("local_variable_declaration")
    def _locals(self, node: Node) -> Ref:
        type_ = self.variable_type(node.child_by_field_name("type"))
        for declarator in node.children_by_field_name("declarator"):
            self._local(declarator, type_)
        return NOTHING

    def _local(self, node: Node, type_: Ref, *, element: bool = False) -> None:
        value = self.lower(node.child_by_field_name("value"))
        if type_:
            type_ = self.with_dimensions(type_, node)
            self.expect(value, type_)
            value = self.ref(Annotated(type_))
        elif element:
            value = self.operation(ops.ITERATE, value)
        self.bind(self.text(node.child_by_field_name("name") or node), value)

    @handles("try_with_resources_statement")
    def _try(self, node: Node) -> Ref:
        """The resources are in scope in the body, but not in the clauses after it."""
        mark = self.open()
        for child in node.named_children:
            self.lower(child)
            if child.type == "block":
                self.close(mark)
        self.close(mark)
        return NOTHING

    @handles("resource")
    def _resource(self, node: Node) -> Ref:
        if node.child_by_field_name("name") is not None:
            self._local(node, self.variable_type(node.child_by_field_name("type")))
        return NOTHING

    @handles("enhanced_for_statement")
    def _for_each(self, node: Node) -> Ref:
        mark = self.open()
        self._local(node, self.variable_type(node.child_by_field_name("type")), element=True)
        self.lower(node.child_by_field_name("body"))
        self.close(mark)
        return NOTHING

    @handles("catch_formal_parameter")
    def _caught(self, node: Node) -> Ref:
        types = next((self.types(each) for each in parts(node) if each.type == "catch_type"), ())
        name = self.text(node.child_by_field_name("name") or node)
        self.bind(name, self.ref(Annotated(self.one_of(list(types)))))
        return NOTHING

    @handles("switch_expression")
    def _switch(self, node: Node) -> Ref:
        self.lower(node.child_by_field_name("condition"))
        outer, mark = self.yields, self.open()
        values: list[Ref] = []
        self.yields = values
        for case in parts(node.named_children[-1]):
            rule = self.open()
            for part in parts(case):
                value = self.lower(part)
                if case.type == "switch_rule" and part.type == "expression_statement":
                    values.append(value)
            if case.type == "switch_rule":
                self.close(rule)
        self.close(mark)
        self.yields = outer
        return self.one_of(values)

    @handles("yield_statement")
    def _yield(self, node: Node) -> Ref:
        values = [self.lower(part) for part in parts(node)]
        if self.yields is not None:
            self.yields += values
        return NOTHING

    @handles("return_statement")
    def _return(self, node: Node) -> Ref:
        for part in parts(node):
            self.give_back(self.lower(part))
        return NOTHING


def _jumps(statement: Node | None) -> bool:
    """Whether a statement ends in a jump on every way through its blocks and `if`s."""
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
