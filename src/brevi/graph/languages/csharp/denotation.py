"""Finds the declaration that a C# name denotes, where that is not simply its value.

Color Color { get; }      in `Color.Red` the name denotes the type, since `Red` is static
total + tip               the `+` denotes the operator of either operand's type
"""

from __future__ import annotations

from brevi.graph.expressions import NOTHING, Call, Member, Operation, Ref
from brevi.graph.facts import Flag, Kind
from brevi.graph.languages.csharp import ops
from brevi.graph.languages.csharp.conversions import Conversions, present
from brevi.graph.languages.csharp.names import DECONSTRUCT, OPERATOR
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.overloads import CallSite, Ranking
from brevi.graph.resolve.values import (
    EXTERNAL,
    UNKNOWN,
    Alias,
    Class,
    Function,
    Instance,
    Intersection,
    TypeVariable,
    Unit,
    Value,
    conjuncts,
    is_nominal,
    standard_name,
)


class Denotations(Component):
    def __init__(self, evaluator: Evaluator, conversions: Conversions, ranking: Ranking) -> None:
        super().__init__(evaluator)
        self._conversions = conversions
        self._ranking = ranking

    def of(self, unit: Unit, ref: Ref) -> Value:
        evaluator, node = self.evaluator, unit.expressions[ref]
        if type(node) is Operation and node.name == ops.IMPLIED:
            return self._implied(unit, node)
        if type(node) is Operation and node.name == ops.ARGUMENT:
            return self._positional(evaluator.concrete(unit, node.operands[0]), node.detail)
        if type(node) is Member and not node.context and self._is_unnamed(unit, node.receiver):
            return EXTERNAL
        value = evaluator.value(unit, ref)
        if type(node) is Operation and node.name == ops.EITHER:
            value = evaluator.value(unit, node.operands[0])
            value = value if type(value) is Class else evaluator.value(unit, node.operands[1])
        elif type(node) is Operation and node.name == ops.QUALIFIER and type(value) is Alias:
            return self._type_or_variable(value, node.detail)
        elif (
            type(node) is Member and node.name == "Invoke" and node.context and type(value) is Alias
        ):
            return EXTERNAL  # a call of `Invoke` has the value of its delegate
        if type(value) is Intersection:
            return UNKNOWN  # a method group has a second site, for the overload that is chosen
        # A primary constructor's parameter is stored among the members, as its type.
        return EXTERNAL if type(value) is Instance or type(value) is TypeVariable else value

    def _is_unnamed(self, unit: Unit, receiver: Ref) -> bool:
        """A member of a tuple or of an anonymous object has the value that it was made from."""
        type_ = self.evaluator.concrete(unit, receiver)
        return type(type_) is Instance and (
            type_.head.declaration.kind == Kind.OBJECT or standard_name(type_) == "ValueTuple"
        )

    def _type_or_variable(self, variable: Alias, name: str) -> Value:
        type_, own = self.evaluator.generics.concrete(variable), variable.head.declaration.name
        if type(type_) is not Instance or type_.head.declaration.name != own:
            return variable
        members = conjuncts(self.evaluator.members.get(type_, name))
        return self.values.class_of(type_) if all(map(_is_static, members)) else variable

    def _positional(self, record: Value, name: str) -> Value:
        if type(record) is Instance and name in [
            e.name for e in record.head.declaration.parameters
        ]:
            member = self.evaluator.members.get(record, name)
            if type(member) is Alias and member.head.owner is record.head:
                return member
        return UNKNOWN if record is UNKNOWN else EXTERNAL

    def _implied(self, unit: Unit, node: Operation) -> Value:
        is_operator = OPERATOR.has(node.detail)
        found: dict[Function, None] = {}
        for ref in node.operands if is_operator else node.operands[:1]:
            holder = present(self._conversions.plain(self.evaluator.value(unit, ref)))
            if is_nominal(holder) and not holder.head.unit.standard:
                members = conjuncts(self.evaluator.members.get(holder, node.detail))
                found.update({each: None for each in members if isinstance(each, Function)})
        arguments = node.operands if is_operator else node.operands[1:]
        if node.detail == DECONSTRUCT:
            chosen = [e for e in found if len(e.head.declaration.parameters) == len(arguments)]
        else:
            site = CallSite(unit, Call(NOTHING, arguments))
            chosen = (
                [each.function for each in self._ranking.best(list(found), site)] if found else []
            )
        return chosen[0] if len(chosen) == 1 else UNKNOWN


def _is_static(member: Value) -> bool:
    return type(member) is Class or (
        is_nominal(member)
        and bool(
            member.head.declaration.flags & Flag.STATIC
            or member.head.owner.declaration.kind == Kind.ENUM
        )
    )
