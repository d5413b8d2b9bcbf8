"""Swift's overload policy.

Labels settle most calls: `add(item:)` and `add(items:)` never compete. Among the overloads with
the same labels, Swift's solver adds up a score for each argument, where other languages compare
argument by argument. So this policy has its own `rank`. For `show(1)`, `show(_: Int)` is exact,
`show(_: Int?)` needs a conversion, and `show<T>(_: T)` is generic.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from msgspec.structs import replace

from brevi.graph.expressions import Call, Member, Operation, Ref
from brevi.graph.facts import Flag, Kind, Parameter, Parameters, Passing
from brevi.graph.languages.swift import ops
from brevi.graph.languages.swift.members import labels_of
from brevi.graph.languages.swift.names import ASYNC, DISFAVOURED, FUNCTION, STATIC, TRAILING
from brevi.graph.languages.swift.subtyping import unwrapped
from brevi.graph.resolve.assignability import MAYBE, NO, YES, Assignable
from brevi.graph.resolve.component import memoised
from brevi.graph.resolve.overloads.policy import UNMATCHED, CallSite
from brevi.graph.resolve.overloads.ranking import Candidate, Ranking
from brevi.graph.resolve.values import (
    NULL,
    UNKNOWN,
    External,
    Function,
    Instance,
    Symbol,
    Type,
    TypeVariable,
    Unit,
    Value,
    options,
)

_OPEN: Final = (Kind.TYPE, Kind.MODULE)
_CLOSURE_ALIASES: Final = ("Handler", "Closure", "Block", "Callback", "Completion")
"""A library's alias cannot be resolved, so its name is all that shows a function type."""
_UNSURE: Final = 1
_GENERIC: Final = 2
_CONVERTED: Final = 3
_EXACT: Final = 4
"""These scores say how well an argument suits a parameter. Zero means not at all."""


def _trailing(parameters: Parameters, start: int, later: tuple[str, ...]) -> int:
    """Return the index of the parameter that takes the first trailing closure."""
    free: list[int] = []
    for position in range(start, len(parameters)):
        if later and parameters[position].name == later[0]:
            break
        if not parameters[position].optional:
            return position
        free.append(position)
    closures = [each for each in free if parameters[each].passing == Passing.KEYWORD]
    return closures[0] if closures else free[-1] if free else UNMATCHED


class _ImplicitMember(Type[str]):
    """An argument such as `.red`, whose type is whatever the parameter's is."""


class SwiftOverloads(Ranking):
    def choose(self, functions: Sequence[Function], site: CallSite) -> list[Function]:
        if len(functions) == 1 and functions[0].head.declaration.kind == Kind.LAMBDA:
            return list(functions)
        found = self.matching(functions, site)
        # A library may add overloads to a global or an extension, so there the types always count.
        if len(found) != 1 or found[0].function.head.owner.declaration.kind in _OPEN:
            found = self.rank(self.applicable(found, site, ()), site)
        return [each.function for each in found]

    def parameters(self, function: Function, site: CallSite) -> Parameters:
        """Mark as `KEYWORD` each parameter with a default that can take a trailing closure."""
        parameters = super().parameters(function, site)
        if TRAILING not in site.call.labels:
            return parameters
        return tuple([self._marked(function, each) for each in parameters])

    def _marked(self, function: Function, parameter: Parameter) -> Parameter:
        if not parameter.optional or parameter.passing == Passing.REST:
            return parameter
        type_ = unwrapped(self.evaluator, self.formal_type(function, parameter))
        is_alias = type(type_) is External and type_.head.endswith(_CLOSURE_ALIASES)
        is_closure = is_alias or isinstance(type_, Function)
        return replace(parameter, passing=Passing.KEYWORD) if is_closure else parameter

    def parameter_for(
        self, label: str, position: int, parameters: Parameters, call: Call, taken: list[int]
    ) -> int:
        """Arguments come in the parameters' order, but may skip those that have defaults."""
        if not label and taken and parameters and parameters[taken[-1]].passing == Passing.REST:
            return taken[-1]
        start = len(parameters) if UNMATCHED in taken else taken[-1] + 1 if taken else 0
        if label == TRAILING:
            return _trailing(parameters, start, call.labels[len(taken) + 1 :])
        for index in range(start, len(parameters)):
            if parameters[index].name == label:
                return index
            if not parameters[index].optional:
                break
        return UNMATCHED

    def argument(self, unit: Unit, ref: Ref) -> Value:
        name = _implicit_name(unit, ref)
        return self.values.make(_ImplicitMember, name) if name else self.evaluator.value(unit, ref)

    def passes(self, argument: Value, wanted: Value, site: CallSite) -> Assignable:
        return MAYBE if self._score((argument, wanted)) else NO  # `rank` tells the scores apart

    def rank(self, candidates: list[Candidate], site: CallSite) -> list[Candidate]:
        """Return the best candidate, then those that an argument of unknown type could favour."""
        if not candidates:
            return []
        best = first = candidates[0]
        if not first.declaration.flags & Flag.ABSTRACT:
            # A protocol's requirement does not compete with the method that meets it.
            candidates = [
                each
                for each in candidates
                if not each.declaration.flags & Flag.ABSTRACT
                or not self.evaluator.rules.overrides(first.function, each.function)
            ]
        for each in candidates[1:]:
            if self.beats(each, best, site):
                best = each
        if self._may_be_outside(best, site.unit):
            return []
        return [best] + [e for e in candidates if e is not best and self._may_rival(e, best)]

    def _scores(self, candidate: Candidate) -> list[int]:
        return list(map(self._score, zip(candidate.arguments, candidate.types, strict=True)))

    def returning(self, overloads: Value, wanted: Value) -> Value:
        """Drop each overload whose result is not wanted, if one with its labels remains."""
        fit, result = self.evaluator.assignability.assignable, self.evaluator.calls.declared_result
        wanted = unwrapped(self.evaluator, wanted)
        fits: dict[Value, Assignable] = {
            each: fit(unwrapped(self.evaluator, result(each)), wanted)
            for each in overloads.parts
            if isinstance(each, Function)
        }
        possible = {labels_of(each) for each in fits if fits[each] is not NO}
        return self.values.intersection(
            [e for e in overloads.parts if fits.get(e) is not NO or labels_of(e) not in possible]
        )

    def _may_be_outside(self, best: Candidate, unit: Unit) -> bool:
        """A global for a generic standard type often overloads a library's, which may be meant."""
        symbol = best.function.head
        if symbol.declaration.owner or symbol.unit.folder == unit.folder or symbol.unit.standard:
            return False
        shapes = [unwrapped(self.evaluator, each) for each in best.types]
        return any(
            score == _UNSURE and shape.variables
            for shape, score in zip(shapes, self._scores(best), strict=True)
            if type(shape) is Instance and shape.head.unit.standard
        )

    def beats(self, one: Candidate, other: Candidate, site: CallSite) -> bool:
        if lead := sum(self._scores(one)) - sum(self._scores(other)):
            return lead > 0
        is_narrower = self.as_specific(one, other) is YES
        if is_narrower != (self.as_specific(other, one) is YES):
            return is_narrower
        ours, theirs = one.declaration, other.declaration
        if (ASYNC in ours.modifiers) != (ASYNC in theirs.modifiers):
            return False  # the lookup has listed first the one that suits the call
        if (DISFAVOURED in ours.modifiers) != (DISFAVOURED in theirs.modifiers):
            return DISFAVOURED not in ours.modifiers
        return len(ours.parameters) < len(theirs.parameters)

    def _may_rival(self, one: Candidate, best: Candidate) -> bool:
        """Return whether an argument of unknown type could make `one` the better overload."""
        concrete = self.evaluator.generics.concrete
        is_open = False
        for ours, theirs, score, top in zip(
            one.types, best.types, self._scores(one), self._scores(best), strict=True
        ):
            if score < top and top >= _CONVERTED:
                return False
            a, b = concrete(ours), concrete(theirs)
            if _UNSURE in (score, top) and a is not b:
                is_open = is_open or not (isinstance(a, Function) and isinstance(b, Function))
        return is_open

    @memoised(_UNSURE)
    def _score(self, key: tuple[Value, Value]) -> int:
        evaluator, (argument, type_) = self.evaluator, key
        bare = unwrapped(evaluator, type_)
        wanted = evaluator.generics.concrete(bare)
        if type(argument) is _ImplicitMember:
            return self._implicit(wanted, argument.head)
        given = evaluator.generics.unalias(argument)
        is_optional = bare is not evaluator.generics.unalias(type_)
        if given is NULL:
            return _EXACT if is_optional else 0
        if NULL in options(given) and not is_optional and wanted is not UNKNOWN:
            return 0
        value = evaluator.generics.concrete(unwrapped(evaluator, given))
        if isinstance(value, Function) and isinstance(wanted, Function):
            return self._function(value, wanted)
        fit = evaluator.assignability.assignable(value, wanted)
        if fit is not YES:
            return _UNSURE if fit is MAYBE else 0
        if type(bare) is TypeVariable or wanted is UNKNOWN:
            return _GENERIC
        is_same = evaluator.hierarchy.as_instance(value).head == wanted.head
        return _EXACT if is_same and is_optional == (NULL in options(given)) else _CONVERTED

    def _implicit(self, wanted: Value, name: str) -> int:
        if type(wanted) is not Instance or wanted.head.declaration.kind == Kind.TYPE:
            return 0 if isinstance(wanted, Function) else _UNSURE
        for ancestor in self.evaluator.hierarchy.mro(wanted.head).by_symbol:
            for fragment in self.evaluator.rules.fragments(ancestor):
                if ancestor is not wanted.head and self._is_for_another(fragment, wanted):
                    continue
                for key in (STATIC.key(name), STATIC.key(FUNCTION.key(name))):
                    if self.files.member(fragment, key) is not None:
                        return _CONVERTED
        return _UNSURE if name in ("init", "none", "some") or wanted.head.unit.standard else 0

    def _is_for_another(self, extension: Symbol, wanted: Value) -> bool:
        """Return whether `where Self == Other` excludes a type from a protocol's extension."""
        fit = self.evaluator.assignability.assignable
        conditions = self.evaluator.generics.declared_parameters(extension)
        return NO in [fit(wanted, c) for c in conditions if c.head.declaration.name == "Self"]

    def _function(self, value: Function, wanted: Function) -> int:
        ours, theirs = value.head.declaration, wanted.head.declaration
        if len(ours.parameters) == len(theirs.parameters):
            return _EXACT
        return _GENERIC if len(theirs.parameters) == 1 or ours.name == "\\" else _UNSURE


def _implicit_name(unit: Unit, ref: Ref) -> str:
    """Return the first name in `.name.more()`, which has no type until an overload is chosen."""
    node = unit.expressions[ref if ref in unit.facts.expected else 0]
    while True:
        if type(node) is Call:
            node = unit.expressions[node.callee]
        elif type(node) is Member:
            node = unit.expressions[node.receiver]
        else:
            return node.detail if type(node) is Operation and node.name == ops.EXPECTED else ""
