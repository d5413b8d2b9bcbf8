"""Evaluates the types that are functions of other types: conditional, mapped and indexed ones.

Such a type is a `Deferred` until its type variables are known. *Unfolding* it takes one step at a
time, until the result is no longer deferred. A mapped type stays deferred, and gives its members
one by one.

    type Item<T> = T extends Array<infer U> ? U : never
    Item<Cart[]>      unify Array<U> with Cart[], find it assignable, and give U, which is Cart
"""

from __future__ import annotations

from typing import Final, TypeAlias

from brevi.graph.facts import Kind
from brevi.graph.languages.typescript import ops
from brevi.graph.languages.typescript.names import INDEX
from brevi.graph.resolve.assignability import MAYBE, NO, YES
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.inference import InferenceContext
from brevi.graph.resolve.values import (
    NEVER,
    NULL,
    UNKNOWN,
    Alias,
    Bindings,
    Constant,
    Deferred,
    Instance,
    Intersection,
    Tuple,
    TypeVariable,
    Union,
    Value,
    conjuncts,
    options,
)

Steps: TypeAlias = dict[Value, Value]
"""What each type has unfolded into so far, in the work on one computed type."""

_STEP_LIMIT: Final = 48
"""A computed type that needs more steps than this is unknown."""
_UNFOLDING: Final = frozenset({Deferred, Union, Intersection})
_TAG_DEPTH: Final = 3
_KEYS_LIMIT: Final = 64
"""Indexing by a union of more keys than this gives an unknown type."""


def _bindings(deferred: Deferred) -> Bindings:
    return dict(zip(deferred.head.variables, deferred.parts, strict=True))


def _is_mapped(deferred: Deferred) -> bool:
    return deferred.head.name == ops.MAPPED


class ComputedTypes(Component):
    @memoised(UNKNOWN)
    def compute(self, deferred: Deferred) -> Value:
        """Unfold a computed type fully.

        A recursive type can grow for ever without repeating itself. Each call counts its own steps,
        apart from the memo, so the same type always stops at the same place.
        """
        return self._unfold(deferred, {})

    def _unfold(self, value: Value, steps: Steps) -> Value:
        if type(value) is Alias:
            value = self._opened(value)
        if value in steps:
            return steps[value]
        if type(value) not in _UNFOLDING or (type(value) is Deferred and _is_mapped(value)):
            return value
        if len(steps) >= _STEP_LIMIT:
            return UNKNOWN
        steps[value] = UNKNOWN
        if type(value) is Deferred:
            result = self._unfold(self._step(value, steps), steps)
        else:
            parts = [self._unfold(part, steps) for part in value.parts]
            join = self.values.union if type(value) is Union else self.values.intersection
            result = join(parts)
        steps[value] = result
        return result

    def _opened(self, alias: Alias) -> Value:
        """The type behind an alias. A field is kept as a call's target, unless it may recurse."""
        if alias.head.declaration.kind == Kind.ALIAS:
            return self.evaluator.generics.unalias(alias)
        if alias.parts and alias.head.owner.declaration.kind == Kind.OBJECT:
            opened = self.evaluator.generics.unalias(alias)
            return opened if type(opened) in _UNFOLDING else alias
        return alias

    def _step(self, deferred: Deferred, steps: Steps) -> Value:
        name, operands = deferred.head[:2]
        bindings = _bindings(deferred)
        if name == ops.CONDITIONAL:
            return self._conditional(operands, bindings, steps)
        if name == ops.TEMPLATE:
            return self.evaluator.builtin("String")
        subject = self._unfold(self.values.substitute(operands[0], bindings), steps)
        if name == ops.KEYOF:
            return self._keys(subject)
        if name == ops.ELEMENT:
            return self.index(subject, self.evaluator.builtin("Number"))
        return self.index(subject, self.values.substitute(operands[1], bindings))

    def index(self, container: Value, key: Value) -> Value:
        keys = options(self.evaluator.generics.concrete(key))
        if len(keys) > _KEYS_LIMIT:
            return UNKNOWN
        return self.values.union([self._at(container, each) for each in keys])

    def _at(self, container: Value, key: Value) -> Value:
        members = self.evaluator.members
        if type(key) is Constant and not key.head.isdecimal():
            return members.get(container, key.head)
        found: list[Value] = []
        for option in options(self.evaluator.generics.concrete(container)):
            if (
                type(option) is Tuple
                and type(key) is Constant
                and int(key.head) < len(option.parts)
            ):
                found.append(option.parts[int(key.head)])
            elif option is not NULL:
                found.append(members.get(option, INDEX))
        return self.values.union(found)

    def _keys(self, value: Value) -> Value:
        string = self.evaluator.builtin("String")
        names: list[str] = []
        for part in conjuncts(self.evaluator.generics.concrete(value)):
            if type(part) is not Instance:
                return string
            mro = self.evaluator.hierarchy.mro(part.head)
            names += [n for each in mro.by_symbol for n in self.files.member_names(each)]
            if mro.unseen_bases or INDEX in names:
                return string
        keys = [
            self.values.make(Constant, name, (string,)) for name in names if name.isidentifier()
        ]
        return self.values.union(keys)

    def _conditional(self, operands: tuple[Value, ...], bindings: Bindings, steps: Steps) -> Value:
        checked = operands[0]
        if type(checked) is not TypeVariable:
            return self._decide(operands, bindings, steps)
        # A bare type parameter is tested one alternative at a time.
        given = self.evaluator.generics.unalias(self._unfold(bindings[checked], steps))
        if type(given) is not TypeVariable:
            given = self.evaluator.generics.concrete(given)
        decided = [
            self._decide(operands, {**bindings, checked: each}, steps) for each in options(given)
        ]
        return self.values.union(decided)

    def _decide(self, operands: tuple[Value, ...], bindings: Bindings, steps: Steps) -> Value:
        evaluator, substitute = self.evaluator, self.values.substitute
        checked, pattern, yes, no, *variables = operands
        bindings = {key: value for key, value in bindings.items() if key not in variables}
        checked, pattern = substitute(checked, bindings), substitute(pattern, bindings)
        if type(checked) is Tuple:
            items = [self._unfold(item, steps) for item in checked.parts]
            checked = self.values.make(Tuple, None, tuple(items))
        elif type(checked) is not Alias or checked.head is not pattern.head:
            checked = self._unfold(checked, steps)
        context = InferenceContext(variables)
        evaluator.inference.unify(pattern, checked, context)
        inferred = {
            variable: self.values.union(context.candidates.get(variable, [UNKNOWN]))
            for variable in variables
        }
        verdict = evaluator.assignability.assignable(
            checked, substitute(pattern, dict.fromkeys(variables, UNKNOWN))
        )
        if verdict is MAYBE and self._differs_in_tag(checked, pattern, _TAG_DEPTH):
            verdict = NO
        if verdict is NO and type(checked) is TypeVariable:
            verdict = MAYBE
        if verdict is YES or (verdict is MAYBE and context.candidates):
            return substitute(yes, {**bindings, **inferred})
        if verdict is NO:
            return substitute(no, bindings)
        return self.values.union(
            [substitute(yes, {**bindings, **inferred}), substitute(no, bindings)]
        )

    def _differs_in_tag(self, value: Value, pattern: Value, depth: int) -> bool:
        """Whether `value` cannot have the literal that a pattern such as `{ kind: "cart" }` has."""
        concrete, get = self.evaluator.generics.concrete, self.evaluator.members.get
        value, pattern = concrete(value), concrete(pattern)
        if all([type(each) is Constant for each in (*options(value), *options(pattern))]):
            return set(options(value)).isdisjoint(options(pattern))
        if not depth or type(pattern) is not Instance:
            return False
        is_written_out = pattern.head.declaration.kind == Kind.OBJECT
        return any(
            [
                self._differs_in_tag(get(value, name), get(pattern, name), depth - 1)
                for name in (self.files.member_names(pattern.head) if is_written_out else ())
            ]
        )

    def source(self, mapped: Deferred) -> Value | None:
        """The type whose keys a mapped type goes over, if it has the form `[K in keyof T]`."""
        name, operands = mapped.head[:2]
        if (
            name != ops.MAPPED
            or type(operands[1]) is not Deferred
            or operands[1].head.name != ops.KEYOF
        ):
            return None
        keys = self.values.substitute(operands[1], _bindings(mapped))
        assert type(keys) is Deferred
        return self.values.substitute(keys.head.operands[0], _bindings(keys))

    def copied(self, mapped: Deferred) -> Value | None:
        """The type whose members a mapped type keeps under their names, as `Pick` does."""
        if (source := self.source(mapped)) is not None or not _is_mapped(mapped):
            return source
        variable, _, template, _ = mapped.head.operands
        if type(template) is not Deferred or template.head.name != ops.INDEX:
            return None
        container, key = template.head.operands
        return self.values.substitute(container, _bindings(mapped)) if key is variable else None

    def has_keys_of_a_type(self, mapped: Deferred) -> bool:
        """Whether a mapped type's keys are computed, as in `Record<keyof Cart, string>`."""
        if not _is_mapped(mapped):
            return True
        keys = self.values.substitute(mapped.head.operands[1], _bindings(mapped))
        return type(self.evaluator.generics.unalias(keys)) is Deferred

    def _renamed_to(self, mapped: Deferred, key: Value) -> list[Value]:
        """The types that have a given key in a mapped type such as `[N in Node as N["kind"]]`."""
        concrete, substitute = self.evaluator.generics.concrete, self.values.substitute
        variable, keys, _, renamed = mapped.head.operands
        bindings = _bindings(mapped)
        return [
            each
            for each in options(concrete(substitute(keys, bindings)))
            if type(each) is Instance
            and not each.head.unit.standard
            and concrete(substitute(renamed, {**bindings, variable: each})) is key
        ]

    def mapped_member(self, mapped: Deferred, name: str) -> Value | None:
        evaluator, substitute = self.evaluator, self.values.substitute
        variable, keys, template, renamed = mapped.head.operands
        key = evaluator.builtin("String")
        if name != INDEX:
            key = self.values.make(Constant, name, (key,))
        bindings = {**_bindings(mapped), variable: key}
        if (source := self.source(mapped)) is not None:
            if evaluator.members.find(source, name) is None:
                return None
        elif renamed is not variable and (found := self._renamed_to(mapped, key)):
            return self.values.union(
                [substitute(template, {**bindings, variable: each}) for each in found]
            )
        elif (
            name != INDEX
            and evaluator.assignability.assignable(key, substitute(keys, bindings)) is NO
        ):
            return None
        if (
            renamed is not variable
            and evaluator.generics.concrete(substitute(renamed, bindings)) is NEVER
        ):
            return None
        return substitute(template, bindings)
