"""Evaluates the operations in `ops.py` that are about values: `await`, iteration, narrowing."""

from __future__ import annotations

from typing import TypeAlias

from brevi.graph.expressions import FreeName, Operation, Ref
from brevi.graph.facts import Flag
from brevi.graph.languages.typescript import ops
from brevi.graph.languages.typescript.computed import ComputedTypes
from brevi.graph.languages.typescript.names import ASSERTS, THIS
from brevi.graph.resolve.assignability import MAYBE, NO
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.evidence import origin
from brevi.graph.resolve.values import (
    NEVER,
    NULL,
    UNKNOWN,
    Computation,
    Constant,
    Deferred,
    External,
    Instance,
    Symbol,
    Tuple,
    TypeVariable,
    Unit,
    Value,
    conjuncts,
    is_nominal,
    options,
)

_Places: TypeAlias = dict[Value, list[int]]


def _is_required(member: Value | None) -> bool:
    if member is None or not isinstance(member.head, Symbol):
        return False
    return not member.head.declaration.flags & Flag.OPTIONAL


class Operations(Component):
    def __init__(self, evaluator: Evaluator, computed: ComputedTypes) -> None:
        super().__init__(evaluator)
        self._computed = computed

    def evaluate_operation(self, unit: Unit, operation: Operation) -> Value:
        evaluator = self.evaluator
        name, operands, detail = operation.name, operation.operands, operation.detail
        # These must not evaluate all their operands, which could be a cycle.
        match name:
            case ops.EXPECTED:
                return evaluator.expected(unit, operands[0])
            case ops.RESULT:
                return evaluator.calls.expected_result(evaluator.expected(unit, operands[0]))
            case ops.ASSERTED:
                asserts = self._may_assert(evaluator.value(unit, operands[2]))
                return evaluator.value(unit, operands[0 if asserts else 1])
            case ops.EXCLUDE:
                return self._excluded(unit, operation)
            case ops.THIS:
                return self._this(unit, operands[0], operands[1])
            case ops.SELF | ops.CREATED:
                return evaluator.value(unit, operands[0])
            case ops.FUNCTION:
                return self._function(evaluator.value(unit, operands[0]), detail)
            case ops.DOCUMENTED:
                return self._documented(unit, operands)
            case ops.FORWARDED:
                is_function = evaluator.value(unit, operands[0]) is not UNKNOWN
                return evaluator.value(unit, operands[1 if is_function else 2])
            case ops.IF_MARKED:
                functions = evaluator.calls.signatures(evaluator.value(unit, operands[0]))
                is_marked = any([detail in each.head.declaration.modifiers for each in functions])
                return evaluator.value(unit, operands[1]) if is_marked else NULL
        value, other = evaluator.value(unit, operands[0]), evaluator.value(unit, operands[-1])
        match name:
            case ops.AWAIT:
                return self._awaited(value)
            case ops.ITERATE:
                return self._element(value)
            case ops.UNPACK:
                return self._unpacked(value, detail)
            case ops.INDEX:
                return self._indexed(value, other)
            case ops.ASSIGN:
                return self._assigned(value, other)
            case ops.BIND:
                return value if evaluator.calls.signatures(value) else other
            case ops.CASED:
                return self._cased(value, is_lower=detail == "toLowerCase") or other
            case ops.TRUTHY | ops.FALSY:
                return self._by_truth(value, detail, truthy=name == ops.TRUTHY)
            case ops.HAVING | ops.LACKING:
                return self._by_member(value, detail, present=name == ops.HAVING)
        return self._discriminated(value, detail, other)

    def _this(self, unit: Unit, function: Ref, literal: Ref) -> Value:
        """What the expected type of a function, or of the literal that holds it, says of `this`."""
        evaluator = self.evaluator
        for signature in evaluator.calls.signatures(evaluator.expected(unit, function)):
            if (stated := evaluator.rules.own_member(signature.head, THIS)) is not None:
                return self.values.substitute(stated, evaluator.generics.bindings(signature))
        own = evaluator.value(unit, literal)
        expected = evaluator.generics.concrete(evaluator.expected(unit, literal))
        for part in [each for option in options(expected) for each in conjuncts(option)]:
            if type(part) is External and part.head == "ThisType" and part.parts:
                return self.values.intersection([part.parts[0], own])
        return self.values.intersection([own, expected]) if type(expected) is Instance else own

    def _documented(self, unit: Unit, meanings: tuple[Ref, ...]) -> Value:
        for ref in meanings:
            value = self.evaluator.value(unit, ref)
            if (
                type(value) is not External
                or type(origin(self.evaluator, unit, ref)) is not FreeName
            ):
                return value
        return UNKNOWN

    def _function(self, value: Value, method: str) -> Value:
        evaluator = self.evaluator
        member = evaluator.members.find(value, method)
        is_own = any([is_nominal(each) for each in options(member or UNKNOWN)])
        return value if evaluator.calls.signatures(value) and not is_own else UNKNOWN

    def _cased(self, text: Value, *, is_lower: bool) -> Value | None:
        found: list[Value] = []
        for each in options(self.evaluator.generics.concrete(text)):
            if type(each) is not Constant:
                return None
            cased = each.head.lower() if is_lower else each.head.upper()
            found.append(self.values.make(Constant, cased, each.parts))
        return self.values.union(found)

    def _indexed(self, container: Value, key: Value) -> Value:
        """`table[key]`. If the key's type is a type parameter, the result is deferred."""
        key = self.evaluator.generics.unalias(key)
        if type(key) is not TypeVariable:
            return self._computed.index(container, key)
        variables = Tuple(None, (container, key)).variables
        computation = Computation(ops.INDEX, (container, key), variables)
        return self.values.make(Deferred, computation, variables)

    def _unpacked(self, value: Value, position: str) -> Value:
        key = self.values.make(Constant, position, (self.evaluator.builtin("Number"),))
        item = self._computed.index(value, key)
        return self._element(value) if item is UNKNOWN or type(item) is External else item

    def _argument_as(self, value: Value, ancestor: str) -> Value | None:
        """The type argument of a value seen as a standard interface, such as `Iterable`."""
        seen = self.evaluator.hierarchy.view_as_builtin(value, ancestor)
        return None if seen is None else seen.parts[0] if seen.parts else UNKNOWN

    @memoised(UNKNOWN)
    def _awaited(self, value: Value) -> Value:
        generics = self.evaluator.generics
        if type(generics.unalias(value)) is TypeVariable:
            return value
        before = options(generics.concrete(value))
        promised = [self._argument_as(option, "PromiseLike") for option in before]
        if not any(promised):
            return value
        pairs = zip(before, promised, strict=True)
        return self.values.union(
            [self._awaited(inner) if inner else option for option, inner in pairs]
        )

    def _element(self, value: Value) -> Value:
        calls, concrete = self.evaluator.calls, self.evaluator.generics.concrete
        found: list[Value] = []
        for option in options(concrete(value)):
            for method in ("[Symbol.iterator]", "[Symbol.asyncIterator]"):
                for each in calls.signatures(self.evaluator.members.get(option, method))[:1]:
                    iterator = concrete(calls.declared_result(each))
                    found.append(self._argument_as(iterator, "Iterable") or UNKNOWN)
        return self.values.union(found) if found else UNKNOWN

    # Narrowing

    def _assigned(self, stated: Value, value: Value) -> Value:
        """Narrow a union to the alternatives that the assigned value fits best."""
        concrete = self.evaluator.generics.concrete
        assignable = self.evaluator.assignability.assignable
        alternatives = options(concrete(stated))
        kept: list[Value] = []
        for given in options(concrete(value)):
            if given is UNKNOWN or len(alternatives) < 2:
                return stated
            verdicts = {option: assignable(given, option) for option in alternatives}
            best = max(*verdicts.values(), MAYBE)
            kept += [option for option in alternatives if verdicts[option] is best]
        return self.values.union(kept) if kept else stated

    def _may_assert(self, callee: Value) -> bool:
        """False if the project declares the callee with no `asserts` result."""
        signatures = self.evaluator.calls.signatures(callee)
        return all([ASSERTS in each.head.declaration.modifiers for each in signatures])

    def _by_member(self, value: Value, name: str, *, present: bool) -> Value:
        """The alternatives that `"name" in value` leaves. An optional member decides nothing."""
        before = options(self.evaluator.generics.concrete(value))
        kept: list[Value] = []
        for option in before:
            member = self.evaluator.members.find(option, name)
            if member is not None if present else not _is_required(member):
                kept.append(option)
        return self.values.union(kept) if 0 < len(kept) < len(before) else value

    def _by_truth(self, value: Value, tag: str, *, truthy: bool) -> Value:
        """The alternatives that a test of `value.tag` leaves."""
        concrete = self.evaluator.generics.concrete
        before = options(concrete(value))
        if len(before) < 2:
            return value
        excluded = self.values.make(
            Constant, "false" if truthy else "true", (self.evaluator.builtin("Boolean"),)
        )
        impossible = (excluded, NULL, NEVER) if truthy else (excluded,)
        members = self.evaluator.members
        kept = [each for each in before if concrete(members.get(each, tag)) not in impossible]
        return self.values.union(kept) if 0 < len(kept) < len(before) else value

    def _discriminated(self, value: Value, tag: str, compared: Value) -> Value:
        """The alternatives that `value.tag === compared` leaves."""
        evaluator = self.evaluator
        whole, compared = evaluator.generics.concrete(value), evaluator.generics.concrete(compared)
        before = options(whole)
        if len(before) < 2 or type(compared) is not Constant:
            return value
        constants, others = self._by_tag((whole, tag))
        kept = list(constants.get(compared, []))
        for its_tag, places in others.items():
            if evaluator.assignability.assignable(compared, its_tag) is not NO:
                kept += places
        return self.values.union([before[place] for place in sorted(kept)]) if kept else value

    def _excluded(self, unit: Unit, last: Operation) -> Value:
        """The alternatives that a run of failed tests of one tag leaves, as in a `default`."""
        evaluator, concrete = self.evaluator, self.evaluator.generics.concrete
        tests = [last]
        while True:
            inner = unit.expressions[tests[-1].operands[0]]
            if type(inner) is not Operation or (inner.name, inner.detail) != (
                last.name,
                last.detail,
            ):
                break
            tests.append(inner)
        value = evaluator.value(unit, tests[-1].operands[0])
        whole = concrete(value)
        failed = [concrete(evaluator.value(unit, test.operands[-1])) for test in reversed(tests)]
        failed = [each for each in failed if type(each) is Constant]
        if len(options(whole)) < 2 or not failed:
            return value
        constants, _ = self._by_tag((whole, last.detail))
        kept = dict(enumerate(options(whole)))
        for compared in failed:
            places = [place for place in constants.get(compared, []) if place in kept]
            if len(places) < len(kept):  # A test that would leave nothing is ignored.
                for place in places:
                    del kept[place]
        return self.values.union(kept.values())

    @memoised(({}, {}))
    def _by_tag(self, key: tuple[Value, str]) -> tuple[_Places, _Places]:
        """Group a union's alternatives by the type of their tag: the constants, then the others."""
        whole, tag = key
        constants: _Places = {}
        others: _Places = {}
        for place, option in enumerate(options(whole)):
            its_tag = self.evaluator.generics.concrete(self.evaluator.members.get(option, tag))
            (constants if type(its_tag) is Constant else others).setdefault(its_tag, []).append(
                place
            )
        return constants, others
