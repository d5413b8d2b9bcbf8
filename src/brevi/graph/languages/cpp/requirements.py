"""Lowers the constraints on a template: concepts, `requires` and `enable_if`.

A *condition* is a tree of the operations `all`, `any` and `not`. A leaf is a `trait`, whose
operands are its name and then its types, or `NOTHING` if it cannot be read. `constraints.py`
evaluates them.

    requires integral<T> && !small<T>        all(trait(integral, T), not(trait(small, T)))
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final, NamedTuple

from tree_sitter import Node

from brevi.graph.expressions import NOTHING, NamedType, Operation, Ref
from brevi.graph.facts import Declaration, Kind
from brevi.graph.languages.cpp import names, ops, types
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from brevi.graph.languages.cpp.extract import CppFile

_CONSTRAINT: Final = re.compile(rb"(?i)enable_?if|void_t\b|\brequires\b")
_DEPTH_LIMIT: Final = 16
_ENABLER: Final = re.compile(rb"(?i)enable_?if")
_UNREADABLE: Final = re.compile(rb"void_t\b|[A-Z_]*ENABLE_?IF")
_LOGIC: Final = {
    "&&": ops.ALL,
    "and": ops.ALL,
    "||": ops.ANY,
    "or": ops.ANY,
    "!": ops.NOT,
    "not": ops.NOT,
}
_WRAPPERS: Final = ("parenthesized_expression", "requires_clause", "type_descriptor")
_CONCEPTS: Final = ("type_identifier", "qualified_identifier", "template_type")


class Template(NamedTuple):
    """A `template <...>` heading."""

    node: Node | None = None
    parameters: tuple[int, ...] = ()


def _is_in_default(node: Node | None) -> bool:
    while node is not None and not node.type.endswith("_declaration"):
        node = node.parent
    return node is not None and node.type == "optional_type_parameter_declaration"


def mentions_constraint(file: CppFile, start: int, end: int) -> bool:
    return _CONSTRAINT.search(file.preprocessed.code, start, end) is not None


@handles("concept_definition")
def _concept(file: CppFile, node: Node) -> None:
    template, written = file.take_template(), parts(node)
    if len(written) == 2:
        index = file.declare(Kind.VARIABLE, file.text(written[0]))
        declaration = file.declarations[index]
        declaration.type_parameters = template.parameters
        declaration.members = {names.REQUIRES: _condition(file, written[1], 0)}
        file.publish(declaration.name, index)


def require(file: CppFile, declaration: Declaration, template: Template, function: Node) -> None:
    """Record the conditions in the heading of a function template."""
    assert template.node is not None
    start, end = template.node.start_byte, function.end_byte
    stated = _concepts(file, template)
    if not (stated or mentions_constraint(file, start, end)):
        return
    for node in _clauses(file, template.node, end):
        stated.append((node, _condition(file, node, 0)))
    conditions = [condition for _, condition in stated]
    if not conditions or _UNREADABLE.search(file.preprocessed.code, start, end):
        conditions.append(NOTHING)
    repeated = [node for node, _ in stated if not _is_in_default(node)]
    _constrain(file, declaration, conditions, repeated)


def _constrain(
    file: CppFile, declaration: Declaration, conditions: list[Ref], text: list[Node]
) -> None:
    """Add conditions. Their text tells apart overloads that have the same signature."""
    members = declaration.members = declaration.members or {}
    earlier = file.nodes[members.get(names.REQUIRES, NOTHING)]
    whole = earlier if type(earlier) is Operation else Operation(ops.ALL, ())
    words = "".join([word for node in text for word in file.text(node).split()])
    operands = (*whole.operands, *conditions)
    members[names.REQUIRES] = file.ref(Operation(ops.ALL, operands, whole.detail + words))
    declaration.modifiers += (names.CONSTRAINED,)


@handles("placeholder_type_specifier")
def _placeholder(file: CppFile, node: Node) -> Ref:
    """Lower `auto`. In `void f(auto x)` and `Concept auto x` it declares a template parameter."""
    function, parent = file.declarations[file.owner], node.parent
    is_parameter = parent is not None and parent.type.endswith("parameter_declaration")
    if not is_parameter or function.kind not in Kind.FUNCTIONS or function.kind == Kind.LAMBDA:
        return file.auto
    index = file.declare(Kind.TYPE_PARAMETER, f"auto {len(function.type_parameters)}")
    function.type_parameters += (index,)
    type_ = file.ref(NamedType(file.declared(index)))
    if (concept := node.child_by_field_name("constraint")) is not None:
        _constrain(file, function, [_trait(file, concept, type_)], [concept])
    return type_


def _concepts(file: CppFile, template: Template) -> list[tuple[Node, Ref]]:
    """The concepts in `template <Name T>`. Only the resolver can tell one from a plain type."""
    listed = template.node.child_by_field_name("parameters") if template.node else None
    found: list[tuple[Node, Ref]] = []
    for node in parts(listed):
        written, name = node.child_by_field_name("type"), node.child_by_field_name("declarator")
        if written is None or name is None or written.type not in _CONCEPTS:
            continue
        if not _ENABLER.search(file.source, written.start_byte, written.end_byte):
            subject = types.type_of(file, name) if name.type == "identifier" else NOTHING
            found.append((written, _trait(file, written, subject)))
    return found


def _clauses(file: CppFile, heading: Node, end: int) -> list[Node]:
    """Each `requires`, and the first argument of each `enable_if`, before a position."""
    found: list[Node] = []
    pending = [heading]
    for node in pending:
        name = node.child_by_field_name("name") if node.type == "template_type" else None
        if node.type == "requires_clause":
            found.append(node)
        elif name is not None and _ENABLER.search(file.source, name.start_byte, name.end_byte):
            is_plain = file.text(name) in ("enable_if", "enable_if_t")
            found += parts(node.named_children[-1])[:1] if is_plain else [name]
        else:
            pending += [each for each in node.named_children if each.start_byte < end]
    return found


def _condition(file: CppFile, node: Node, depth: int) -> Ref:
    inner = parts(node)
    if depth > _DEPTH_LIMIT or not inner:
        return NOTHING
    if node.type in _WRAPPERS and len(inner) == 1:
        return _condition(file, inner[0], depth + 1)
    operator = node.child_by_field_name("operator")
    if operator is None:
        return _trait(file, node)
    operands = tuple([_condition(file, each, depth + 1) for each in inner])
    name = _LOGIC.get(operator.type)
    return file.ref(Operation(name, operands)) if name else NOTHING


def _trait(file: CppFile, node: Node, *subject: Ref) -> Ref:
    """`is_same<A, B>::value`, `is_same_v<A, B>` or a concept."""
    path = types.path_of(file, node)
    if path.qualifier and file.text(path.name) == "value":
        return file.ref(Operation(ops.VALUE, (path.qualifier,)))
    if not path.name.type.endswith("identifier"):
        return NOTHING
    arguments = (*subject, *file.lower_parts(path.arguments))
    return file.ref(Operation(ops.TRAIT, (types.lookup_path(file, path, Role.READ), *arguments)))
