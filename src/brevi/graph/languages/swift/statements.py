"""Statements, patterns and closures: all that binds a local."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Annotated, InferredParameter, Operation, Ref
from brevi.graph.facts import Flag, Kind, Parameter
from brevi.graph.languages.lowering import handles, has_token, parts
from brevi.graph.languages.swift.operators import Operators
from brevi.graph.languages.swift.types import after, child

if TYPE_CHECKING:
    from tree_sitter import Node

_BINDING: Final = "value_binding_pattern"
_BRANCHING: Final = ("if_statement", "switch_statement")


class Statements(Operators):
    def __init__(self, path: str, source: bytes) -> None:
        super().__init__(path, source)
        self.result = NOTHING
        """The type that the function being written returns."""
        self.returned: list[Ref] = []
        self._closure = 0

    def hoist(self, statements: list[Node]) -> None:
        """Bind the functions of a block, which may be called above their declarations."""
        raise NotImplementedError

    @handles("statements")
    def statements(self, node: Node) -> Ref:
        """A block of one expression has that value."""
        mark = self.open()
        found = [each for each in parts(node) if each.type != "directive"]
        self.hoist(found)
        values = [self.lower(each) for each in found]
        self.close(mark)
        return values[0] if len(values) == 1 else NOTHING

    def body(self, node: Node | None, result: Ref) -> Ref:
        """Lower the statements in a node as a function's. Returns what they give."""
        outer = self.result, self.returned, self.awaited
        self.result, self.returned, self.awaited = result, [], False
        self._give(self.lower(child(node, "statements") if node else None))
        value = self.first_of(self.returned)
        self.result, self.returned, self.awaited = outer
        return value

    @property
    def stated(self) -> Ref:
        """The result, unless that is a closure's and depends on the call that it is passed to."""
        return NOTHING if type(self.nodes[self.result]) is Operation else self.result

    def _give(self, value: Ref) -> None:
        if value in self.contextual:
            self.expect(value, self.result)
        elif value:
            self.returned.append(value)

    @handles("control_transfer_statement")
    def transfer(self, node: Node) -> Ref:
        if has_token(node, "return"):
            self._give(self.lower_for(self.stated, node.child_by_field_name("result")))
        elif has_token(node, "throw_keyword"):
            self.descend(node)
        return NOTHING

    # Conditions

    @handles("if_statement", "while_statement", "repeat_while_statement")
    def conditional(self, node: Node) -> Ref:
        mark = self.open()
        values: list[Ref] = []
        rest = self._conditions(node.children[1:])
        for position, each in enumerate(rest):
            if each.type == "else":
                self.close(mark)
            elif each.type == "statements" or each.type in _BRANCHING:
                values.append(self.lower(each))
            elif each.type == "while":
                self._conditions(rest[position + 1 :])
        self.close(mark)
        return self.first_of(values) if node.type == "if_statement" else NOTHING

    @handles("guard_statement")
    def guard(self, node: Node) -> Ref:
        self.lower(child(node, "statements"))
        self._conditions(node.children[1:])
        return NOTHING

    def _conditions(self, nodes: list[Node]) -> list[Node]:
        """Lower the list of conditions that the nodes start with, and return what follows it."""
        clause: list[Node] = []
        depth = 0
        for position, node in enumerate(nodes):
            kind = node.type
            depth += (kind == "(") - (kind == ")")
            if kind in ("{", "else"):
                self._condition(clause)
                return nodes[position:]
            if kind == "," and not depth:
                self._condition(clause)
                clause = []
            elif not node.is_extra:
                clause.append(node)
        self._condition(clause)
        return []

    def _condition(self, clause: list[Node]) -> None:
        kinds = [each.type for each in clause]
        if not kinds or kinds[0] not in ("case", _BINDING):
            for each in clause:
                self.lower(each)
            return
        end = kinds.index("=") if "=" in kinds else len(kinds)
        values = [self.lower(each) for each in clause[end + 1 : end + 2] or clause[1:2]]
        value = values[0] if values else NOTHING
        if kinds[0] == "case":
            self._match(clause[1:end], value, binds=False)
        elif "type_annotation" in kinds:
            type_ = self.lower(clause[kinds.index("type_annotation")])
            self.expect(value, type_)
            self._match(clause[1:2], self.ref(Annotated(type_)), binds=True)
        else:
            self._match(clause[1:end], self.operation("unwrap", value), binds=True)

    @handles("for_statement")
    def loop(self, node: Node) -> Ref:
        mark = self.open()
        item = self.operation("iterate", self.lower(node.child_by_field_name("collection")))
        if (annotation := child(node, "type_annotation")) is not None:
            item = self.ref(Annotated(self.lower(annotation)))
        if (pattern := node.child_by_field_name("item")) is not None:
            self.pattern(item, not has_token(pattern, "case"), pattern)
        self.lower(child(node, "where_clause"))
        self.lower(child(node, "statements"))
        self.close(mark)
        return NOTHING

    @handles("switch_statement")
    def switch(self, node: Node) -> Ref:
        subject = self.lower(node.child_by_field_name("expr"))
        values: list[Ref] = []
        for entry in node.named_children:
            if entry.type == "switch_entry":
                values.append(self._clause(entry, subject))
        return self.first_of(values)

    @handles("catch_block")
    def catch(self, node: Node) -> Ref:
        mark = self.open()
        error = self.builtin("Error")
        if node.child_by_field_name("error") is None:
            self.bind("error", error)
        self._clause(node, error)
        self.close(mark)
        return NOTHING

    def _clause(self, node: Node, subject: Ref) -> Ref:
        mark = self.open()
        value = NOTHING
        for each in parts(node):
            if each.type in ("switch_pattern", "pattern"):
                self.pattern(subject, False, each)
            else:
                value = self.lower(each)
        self.close(mark)
        return value

    # Patterns

    def pattern(self, value: Ref, binds: bool, node: Node) -> None:
        if self.depth >= self.ceiling:
            self.deeper(partial(self.pattern, value, binds), node, None)
            return
        self.depth += 1
        self._match([each for each in node.children if not each.is_extra], value, binds=binds)
        self.depth -= 1

    def _match(self, nodes: list[Node], value: Ref, *, binds: bool) -> None:
        """Bind the names in a pattern, of which the grammar gives the tokens in a flat list."""
        while nodes and nodes[0].type in ("case", _BINDING):
            binds, nodes = binds or nodes[0].type == _BINDING, nodes[1:]
        while nodes and nodes[-1].type == "?":
            value, nodes = self.operation("unwrap", value), nodes[:-1]
        kinds = [each.type for each in nodes]
        if "as" in kinds:
            cast = self.ref(Annotated(self.lower(nodes[-1]), "narrowing"))
            self._match(nodes[: kinds.index("as")], cast, binds=binds)
        elif "(" in kinds:
            self._destructure(nodes, kinds.index("("), value, binds)
        elif kinds == ["pattern"]:
            self.pattern(value, binds, nodes[0])
        elif kinds == ["simple_identifier"] and binds:
            self.bind(self.name(nodes[0]), value)
        elif len(nodes) == 1:
            self._expression_pattern(nodes[0], binds)

    def _expression_pattern(self, node: Node, binds: bool) -> None:
        if not binds:
            if not self.source.startswith(b".", node.start_byte):
                self.lower(node)
            return
        # What the grammar took for an expression still hides the names in it.
        pending = [node]
        for each in pending:
            pending += each.named_children
            if each.type == "simple_identifier":
                self.bind(self.name(each), NOTHING)

    def _destructure(self, nodes: list[Node], start: int, value: Ref, binds: bool) -> None:
        items = [each for each in nodes[start:] if each.type == "pattern"]
        if start:
            owner = self.lower(nodes[0]) if nodes[0].type == "user_type" else NOTHING
            value = self.ref(Operation("payload", (value, owner), self.name(nodes[start - 1])))
        for position, item in enumerate(items):
            part = self.operation("unpack", value, detail=str(position))
            self.pattern(part if len(items) > 1 else value, binds, item)

    # Closures

    @handles("lambda_literal")
    def closure(self, node: Node) -> Ref:
        mark = self.open()
        self._captures(child(node, "capture_list"))
        index = self.declare(Kind.LAMBDA)
        declaration, function = self.declarations[index], self.declared(index)
        place, outer = self.enter(index), self._closure
        self._closure = index
        heading = child(node, "lambda_function_type")
        result = NOTHING
        if heading is not None:
            declaration.parameters = self._closure_parameters(heading, function)
            result = self.lower(after(heading, "->"))
        given = self.body(node, result or self.operation("result", function))
        declaration.type = result or self.settled(given)
        declaration.flags = 0 if result else Flag.INFERRED
        self._closure = outer
        self.leave(place)
        self.close(mark)
        self.contextual.add(function)
        return function

    def _captures(self, node: Node | None) -> None:
        for item in parts(node) if node else []:
            name, value = item.child_by_field_name("name"), item.child_by_field_name("value")
            if name is not None and value is not None:
                self.bind(self.name(name), self.lower(value))

    def _closure_parameters(self, heading: Node, function: Ref) -> tuple[Parameter, ...]:
        written = child(heading, "lambda_function_type_parameters")
        formals: list[Parameter] = []
        for position, each in enumerate(parts(written) if written else []):
            type_ = self.lower(after(each, ":"))
            value = self.ref(Annotated(type_)) if type_ else self._parameter(function, position)
            for name in [part for part in each.children if part.type == "simple_identifier"][-1:]:
                self.bind(self.name(name), value)
            formals.append(Parameter("", type_))
        return tuple(formals)

    def _parameter(self, function: Ref, position: int) -> Ref:
        plain = self.ref(InferredParameter(function, position))
        return self.operation("splat", plain, function, detail=str(position))

    def shorthand(self, position: int) -> Ref:
        if not self._closure:
            return NOTHING
        declaration = self.declarations[self._closure]
        declaration.parameters += (Parameter(""),) * (position + 1 - len(declaration.parameters))
        return self._parameter(self.declared(self._closure), position)
