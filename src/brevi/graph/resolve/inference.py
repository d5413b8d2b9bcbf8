"""Infers a call's type arguments by unifying its parameters' types with its arguments'.

A *pattern* is a type that holds variables to infer. Unification walks a pattern and a value side
by side, and records a *candidate* wherever it meets a variable. It never fails: a mismatch just
gives no candidate. `invocation.py` then joins each variable's candidates.

    def first[T](items: Iterable[T]) -> T       first(carts), where carts is a list[Cart]
    the list is upcast to Iterable[Cart], so T gets the candidate Cart
"""

from __future__ import annotations

from collections.abc import Collection
from typing import Final

from brevi.graph.facts import Flag, Kind
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.overloads.policy import parameters_of
from brevi.graph.resolve.values import (
    NEVER,
    NULL,
    UNKNOWN,
    Alias,
    Bindings,
    Class,
    Deferred,
    External,
    Function,
    Instance,
    Intersection,
    Tuple,
    TypeVariable,
    Union,
    Value,
    conjuncts,
    options,
)

_DEPTH_LIMIT: Final = 6
_MEMBER_LIMIT: Final = 12
"""A structural type with more members than this is matched by its ancestors alone."""


class InferenceContext:
    """Holds the variables that are being inferred, and the candidates found for each."""

    __slots__ = ("candidates", "known", "reads_lambdas", "variables")

    def __init__(self, variables: Collection[Value]) -> None:
        self.variables = variables
        self.candidates: dict[Value, list[Value]] = {}
        self.known: Bindings = {}
        """The bindings that the call's receiver already gives."""
        self.reads_lambdas = True
        """It is False while a lambda's parameters are being typed, since its body needs them."""

    def concerns(self, value: Value) -> bool:
        for variable in value.variables:  # noqa: SIM110 - no generator on a recursive path
            if variable in self.variables:
                return True
        return False


class Inference(Component):
    def unify(
        self, pattern: Value, value: Value, context: InferenceContext, depth: int = 0
    ) -> None:
        """Record what the variables must be for the value to have the pattern's type."""
        if depth > _DEPTH_LIMIT or not context.concerns(pattern):
            return
        generics = self.evaluator.generics
        if type(pattern) is TypeVariable:
            if value is not NEVER:
                context.candidates.setdefault(pattern, []).append(generics.unalias(value))
        elif type(pattern) is Alias:
            if type(value) is Alias and value.head is pattern.head:
                self._pairwise(pattern, value, context, depth)
            else:
                self.unify(generics.unalias(pattern), value, context, depth + 1)
        elif type(pattern) is Union:
            self._union(pattern, value, context, depth)
        elif type(pattern) is Intersection:
            for part in pattern.parts:
                self.unify(part, value, context, depth + 1)
        elif type(pattern) is Deferred:
            if (source := self.evaluator.rules.inferable(pattern)) is not None:
                self.unify(source, value, context, depth + 1)
        else:
            for option in options(generics.concrete(value)):
                for part in conjuncts(option):
                    self._same_structure(pattern, part, context, depth + 1)

    def _union(self, pattern: Value, value: Value, context: InferenceContext, depth: int) -> None:
        """In `T | list[T]`, the bare `T` takes only what no other alternative matches."""
        bare = [
            part for part in pattern.parts if type(part) is TypeVariable and context.concerns(part)
        ]
        compound = [part for part in pattern.parts if part not in bare]
        for option in options(self.evaluator.generics.unalias(value)):
            if option in compound:
                continue
            before = sum(map(len, context.candidates.values()))
            for part in compound:
                self.unify(part, option, context, depth + 1)
            if bare and sum(map(len, context.candidates.values())) == before:
                self.unify(bare[0], option, context, depth + 1)

    def _same_structure(
        self, pattern: Value, value: Value, context: InferenceContext, depth: int
    ) -> None:
        if value is UNKNOWN or value is NULL:
            return
        if type(pattern) is type(value) and type(value) in (Class, Tuple, External):
            if pattern.head == value.head:
                self._pairwise(pattern, value, context, depth)
        elif type(value) is Class and type(pattern) is Instance and self._is_protocol(pattern):
            required = self.evaluator.assignability.required_members(pattern.head)
            self._members(pattern, value, required, context, depth)
        elif isinstance(pattern, Function) or isinstance(value, Function) or type(value) is Class:
            self._functions(pattern, value, context, depth)
        elif type(pattern) is Tuple:
            self._same_structure(
                self.evaluator.hierarchy.as_instance(pattern), value, context, depth
            )
        elif type(pattern) is Instance:
            self._instances(pattern, self.evaluator.hierarchy.as_instance(value), context, depth)

    def _pairwise(
        self, pattern: Value, value: Value, context: InferenceContext, depth: int
    ) -> None:
        parts = value.parts
        if len(parts) < len(pattern.parts) and (type(value) is Instance or type(value) is Alias):
            parts = tuple(self.evaluator.generics.bindings(value).values())
        for wanted, given in zip(pattern.parts, parts, strict=False):
            self.unify(wanted, given, context, depth)

    def _instances(
        self, pattern: Instance, value: Value, context: InferenceContext, depth: int
    ) -> None:
        if type(value) is not Instance:
            return
        hierarchy, rules = self.evaluator.hierarchy, self.evaluator.rules
        if (seen := hierarchy.view(value, pattern.head)) is not None:
            self._pairwise(pattern, seen, context, depth)
        elif rules.structural or pattern.head.declaration.flags & Flag.STRUCTURAL:
            ancestors = hierarchy.mro(pattern.head).by_symbol
            names = [name for each in ancestors for name in rules.own_member_names(each)]
            if len(names) > _MEMBER_LIMIT and value.head.declaration.kind == Kind.OBJECT:
                names = list(rules.own_member_names(value.head))
            elif len(names) > _MEMBER_LIMIT:
                return
            self._members(pattern, value, names, context, depth)
        elif (seen := hierarchy.view(pattern, value.head)) is not None:
            # The value may be a call's expected type, which is an ancestor of its result.
            self._pairwise(seen, value, context, depth)

    def _is_protocol(self, pattern: Instance) -> bool:
        """Return whether a class object, and not only an instance, can satisfy the type."""
        is_structural = pattern.head.declaration.flags & Flag.STRUCTURAL
        return bool(is_structural) and not self.evaluator.calls.signatures(pattern)

    def _members(
        self,
        pattern: Value,
        value: Value,
        names: Collection[str],
        context: InferenceContext,
        depth: int,
    ) -> None:
        members = self.evaluator.members
        for name in names:
            wanted = members.find(pattern, name)
            if wanted is not None and (given := members.find(value, name)) is not None:
                self.unify(wanted, given, context, depth + 1)

    def _functions(
        self, pattern: Value, value: Value, context: InferenceContext, depth: int
    ) -> None:
        calls, overloads = self.evaluator.calls, self.evaluator.overloads
        wanted = self.evaluator.rules.function_type(pattern) or calls.construct_signatures(pattern)
        if not wanted:
            return
        signature = wanted[-1]
        result = calls.declared_result(signature)
        if type(value) is Class:
            self.unify(result, value.parts[0], context, depth)
            return
        given = calls.signatures(value) or calls.construct_signatures(value)
        if not given:
            return
        function = given[-1]
        own: Bindings = dict.fromkeys(self.evaluator.rules.type_parameters(function.head), UNKNOWN)
        if len(parameters_of(signature)) >= len(parameters_of(function)):
            for ours, theirs in zip(
                parameters_of(signature), parameters_of(function), strict=False
            ):
                type_ = self.values.substitute(overloads.formal_type(function, theirs), own)
                declared = overloads.formal_type(signature, ours)
                if type_ is not UNKNOWN and not any(
                    [v in context.candidates for v in declared.variables]
                ):
                    self.unify(declared, type_, context, depth + 1)
        inferred = function.head.declaration.flags & Flag.INFERRED
        if context.concerns(result) and (context.reads_lambdas or not inferred):
            known = {**dict.fromkeys(context.variables, UNKNOWN), **context.known}
            types = [
                self.values.substitute(overloads.formal_type(signature, each), known)
                for each in parameters_of(signature)
            ]
            returned = self.evaluator.rules.result_given(function, types)
            returned = self.values.substitute(returned, own)
            self.unify(result, returned, context, depth)
