"""Decides whether a Swift value has a type, and whether a method meets a requirement."""

from __future__ import annotations

from brevi.graph.facts import Kind
from brevi.graph.resolve.assignability import MAYBE, NO, YES, Assignable
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import (
    EXTERNAL,
    NULL,
    UNKNOWN,
    Class,
    Constant,
    External,
    Function,
    Instance,
    Nominal,
    Union,
    Value,
)


def unwrapped(evaluator: Evaluator, value: Value) -> Value:
    """An optional is the union of its wrapped type and nil."""
    value = evaluator.generics.unalias(value)
    if type(value) is not Union:
        return value
    found = [unwrapped(evaluator, each) if each.depth else each for each in value.parts]
    present = [each for each in found if each is not NULL]
    return evaluator.values.union(present) if present else UNKNOWN


class Subtyping(Component):
    def assignable(self, value: Value, wanted: Value) -> Assignable | None:
        if wanted is UNKNOWN or value is UNKNOWN or value is NULL or wanted is NULL:
            return None
        if value is EXTERNAL or wanted is EXTERNAL:
            return MAYBE
        is_literal = type(value) is Constant
        value = value.parts[0] if is_literal else value
        wanted = wanted.parts[0] if type(wanted) is Constant else wanted
        if isinstance(value, Function) != isinstance(wanted, Function):
            other = wanted if isinstance(value, Function) else value
            return MAYBE if type(other) in (External, Class) else NO
        if type(value) is External and type(wanted) is Instance:
            is_open = wanted.head.declaration.kind in (Kind.INTERFACE, Kind.TYPE)
            return MAYBE if is_open else NO
        if type(value) is not Instance:
            return None
        hierarchy = self.evaluator.hierarchy
        if type(wanted) is External:
            unseen = hierarchy.mro(value.head).unseen_bases
            is_open = bool(unseen) or value.head.unit.standard
            return YES if wanted in unseen else MAYBE if is_open else NO
        if type(wanted) is not Instance:
            return None
        if (view := hierarchy.view(value, wanted.head)) is not None:
            pairs = zip(view.parts, wanted.parts, strict=False)
            fits = [self.evaluator.assignability.assignable(a, b) for a, b in pairs]
            return NO if NO in fits else YES
        return self._unrelated(value, wanted, is_literal)

    def _unrelated(self, value: Instance, wanted: Instance, is_literal: bool) -> Assignable:
        ours, theirs = value.head.declaration, wanted.head.declaration
        unseen = self.evaluator.hierarchy.mro(wanted.head).unseen_bases
        if is_literal or ours.name in ("Array", "Dictionary"):
            if (ours.name, theirs.name) in (("Int", "Double"), ("Array", "Set")):
                return YES
            if any(type(each) is External and "Literal" in each.head for each in unseen):
                return MAYBE
        is_outside = value.head.unit.standard or bool(
            self.evaluator.hierarchy.mro(value.head).unseen_bases
        )
        if theirs.kind == Kind.TYPE or (
            theirs.kind == Kind.INTERFACE and wanted.head.unit.standard
        ):
            return MAYBE if is_outside else NO
        return MAYBE if ours.kind == Kind.TYPE and theirs.kind == Kind.INTERFACE else NO

    def overrides(self, method: Nominal, base: Nominal) -> bool:
        ours, theirs = method.head.declaration, base.head.declaration
        if base.head.owner.declaration.kind == Kind.TYPE:
            return False
        if not isinstance(method, Function) or not isinstance(base, Function):
            return True
        if [each.name for each in ours.parameters] != [each.name for each in theirs.parameters]:
            return False
        type_of = self.evaluator.overloads.formal_type
        fit = self.evaluator.assignability.assignable
        pairs = zip(ours.parameters, theirs.parameters, strict=True)
        return NO not in [fit(type_of(method, a), type_of(base, b)) for a, b in pairs]
