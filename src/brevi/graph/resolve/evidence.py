"""Finds an edge's evidence: one word that tells users how the target of a call was found.

It depends on where the receiver's type came from. `self.add()` has "self", `Cart().add()` has
"constructor", and `load().add()` has "return-type".
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph import expressions as ex
from brevi.graph.facts import Kind
from brevi.graph.resolve.values import Alias, Class, Module, Unit

if TYPE_CHECKING:
    from brevi.graph.resolve.evaluator import Evaluator

_BY_RECEIVER: Final[dict[type, str]] = {
    ex.This: "self",
    ex.Super: "super",
    ex.NamedType: "annotation",
    ex.InferredParameter: "lambda-parameter",
    ex.Narrowed: "narrowing",
    ex.Guarded: "narrowing",
    ex.UnionOf: "assignment",
}
_MAY_LEAD_ON: Final = frozenset({ex.UnionOf, ex.IfFrom, ex.Operation})


def origin(evaluator: Evaluator, unit: Unit, ref: ex.Ref) -> ex.Expression:
    """Follow names that have one binding, and transparent operations, to their expression."""
    node = unit.expressions[ref]
    if type(node) not in _MAY_LEAD_ON:
        return node
    words = evaluator.rules.operation_evidence
    for _ in range(len(unit.expressions)):  # names can be bound to each other in a ring
        if type(node) is ex.UnionOf and len(node.options) == 1:
            node = unit.expressions[node.options[0]]
        elif type(node) is ex.IfFrom:
            node = unit.expressions[node.value]
        elif type(node) is ex.Operation and words.get(node.name) == ex.TRANSPARENT:
            node = unit.expressions[node.operands[0]]
        else:
            break
    return node


def evidence(evaluator: Evaluator, unit: Unit, callee: ex.Ref) -> str:
    node = origin(evaluator, unit, callee)
    if type(node) is ex.Member:
        return _of_receiver(evaluator, unit, node.receiver)
    if type(node) is ex.Import:
        return "import"
    if type(node) is ex.ClassOf:
        return _BY_RECEIVER.get(type(origin(evaluator, unit, node.value)), "scope")
    if type(node) is ex.FreeName or type(node) is ex.Declared:
        return "scope"
    return "assignment"


def _of_receiver(evaluator: Evaluator, unit: Unit, receiver: ex.Ref) -> str:
    node = origin(evaluator, unit, receiver)
    if type(node) is ex.Annotated:
        return node.evidence
    if type(node) is ex.Call:
        creates = node.new or type(evaluator.value(unit, node.callee)) is Class
        return "constructor" if creates else "return-type"
    if type(node) is ex.Operation:
        return evaluator.rules.operation_evidence.get(node.name, "operator")
    if type(node) in _BY_RECEIVER:
        return _BY_RECEIVER[type(node)]
    value = evaluator.value(unit, receiver)
    if type(value) is Module:
        return "import"
    if type(value) is Alias:
        return "variable" if value.head.declaration.kind == Kind.VARIABLE else "field"
    return "class" if type(value) is Class else "member"
