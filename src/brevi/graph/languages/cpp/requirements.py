"""Lowering what a template asks of its arguments: concepts, `requires` and `enable_if`.

A condition is an operation: `all`, `any`, `not`, or a `trait` with its name and then its types.
`NOTHING` is one that cannot be read.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, NamedType, Operation, Ref
from brevi.graph.facts import Declaration, Kind
from brevi.graph.languages.cpp import names
from brevi.graph.languages.cpp.classes import ClassLowering, Template
from brevi.graph.languages.cpp.names import Trait
from brevi.graph.languages.lowering import handles, parts

if TYPE_CHECKING:
    from tree_sitter import Node

_DEPTH_LIMIT: Final = 16
_ENABLER: Final = re.compile(rb"(?i)enable_?if")
_UNREADABLE: Final = re.compile(rb"void_t\b|[A-Z_]*ENABLE_?IF")
_JUNCTIONS: Final = {"&&": "all", "and": "all", "||": "any", "or": "any"}
_WRAPPERS: Final = ("parenthesized_expression", "requires_clause", "type_descriptor")
_CONCEPTS: Final = ("type_identifier", "qualified_identifier", "template_type")


def _is_in_default(node: Node | None) -> bool:
    while node is not None and not node.type.endswith("_declaration"):
        node = node.parent
    return node is not None and node.type == "optional_type_parameter_declaration"


class RequirementLowering(ClassLowering):
    @handles("concept_definition")
    def concept(self, node: Node) -> Ref:
        template, written = self.take_template(), parts(node)
        if len(written) == 2:
            index = self.declare(Kind.VARIABLE, self.text(written[0]))
            declaration = self.declarations[index]
            declaration.type_parameters = template.parameters
            declaration.members = {names.REQUIRES: self._condition(written[1], 0)}
            self.publish(declaration.name, index)
        return NOTHING

    def require(self, declaration: Declaration, template: Template, function: Node) -> None:
        """Record the conditions in the heading of a function template."""
        assert template.node is not None
        start, end = template.node.start_byte, function.end_byte
        stated = self._concepts(template)
        if not (stated or self.constraint(start, end)):
            return
        for node in self._clauses(template.node, end):
            stated.append((node, self._condition(node, 0)))
        conditions = [condition for _, condition in stated]
        if not conditions or _UNREADABLE.search(self.preprocessed.code, start, end):
            conditions.append(NOTHING)
        repeated = [node for node, _ in stated if not _is_in_default(node)]
        self._constrain(declaration, conditions, repeated)

    def _constrain(self, declaration: Declaration, conditions: list[Ref], text: list[Node]) -> None:
        """Add conditions, with the text that every declaration of the function repeats."""
        members = declaration.members = declaration.members or {}
        earlier = self.nodes[members.get(names.REQUIRES, NOTHING)]
        whole = earlier if type(earlier) is Operation else Operation("all", ())
        words = "".join([word for node in text for word in self.text(node).split()])
        operands = (*whole.operands, *conditions)
        members[names.REQUIRES] = self.ref(Operation("all", operands, whole.detail + words))
        declaration.flags |= Trait.CONSTRAINED

    @handles("placeholder_type_specifier")
    def placeholder(self, node: Node) -> Ref:
        """In `void f(auto x)`, and `Concept auto x`, it is a template's parameter."""
        function, parent = self.declarations[self.owner], node.parent
        is_parameter = parent is not None and parent.type.endswith("parameter_declaration")
        if not is_parameter or function.kind not in Kind.FUNCTIONS or function.kind == Kind.LAMBDA:
            return self.auto
        index = self.declare(Kind.TYPE_PARAMETER, f"auto {len(function.type_parameters)}")
        function.type_parameters += (index,)
        type_ = self.ref(NamedType(self.declared(index)))
        if (concept := node.child_by_field_name("constraint")) is not None:
            self._constrain(function, [self._trait(concept, type_)], [concept])
        return type_

    def _concepts(self, template: Template) -> list[tuple[Node, Ref]]:
        """Those of `template <Name T>`. Only the resolver can tell them from a constant's type."""
        listed = template.node.child_by_field_name("parameters") if template.node else None
        found: list[tuple[Node, Ref]] = []
        for node in parts(listed) if listed else []:
            written, name = node.child_by_field_name("type"), node.child_by_field_name("declarator")
            if written is None or name is None or written.type not in _CONCEPTS:
                continue
            if not _ENABLER.search(self.source, written.start_byte, written.end_byte):
                subject = self.type_of(name) if name.type == "identifier" else NOTHING
                found.append((written, self._trait(written, subject)))
        return found

    def _clauses(self, heading: Node, end: int) -> list[Node]:
        """Each `requires`, and the first argument of each `enable_if`, before a position."""
        found: list[Node] = []
        pending = [heading]
        for node in pending:
            name = node.child_by_field_name("name") if node.type == "template_type" else None
            if node.type == "requires_clause":
                found.append(node)
            elif name is not None and _ENABLER.search(self.source, name.start_byte, name.end_byte):
                is_plain = self.text(name) in ("enable_if", "enable_if_t")
                found += parts(node.named_children[-1])[:1] if is_plain else [name]
            else:
                pending += [each for each in node.named_children if each.start_byte < end]
        return found

    def _condition(self, node: Node, depth: int) -> Ref:
        inner = parts(node)
        if depth > _DEPTH_LIMIT or not inner:
            return NOTHING
        if node.type in _WRAPPERS and len(inner) == 1:
            return self._condition(inner[0], depth + 1)
        operator = node.child_by_field_name("operator")
        if operator is None:
            return self._trait(node)
        operands = tuple([self._condition(each, depth + 1) for each in inner])
        name = "not" if operator.type in ("!", "not") else _JUNCTIONS.get(operator.type)
        return self.ref(Operation(name, operands)) if name else NOTHING

    def _trait(self, node: Node, *subject: Ref) -> Ref:
        """`is_same<A, B>::value`, `is_same_v<A, B>` or a concept."""
        path = self.path_of(node)
        if path.qualifier and self.text(path.name) == "value":
            return self.ref(Operation("value", (path.qualifier,)))
        if not path.name.type.endswith("identifier"):
            return NOTHING
        arguments = (*subject, *self.type_arguments(path.arguments))
        return self.ref(Operation("trait", (self.named(path), *arguments)))
