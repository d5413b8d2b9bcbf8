"""Which overload a call means: by its labels, and then by the types of its arguments."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final, NamedTuple

from brevi.graph.expressions import Call, Member, Operation, Ref
from brevi.graph.facts import Flag, Kind, Parameter, Passing
from brevi.graph.languages.swift import ops
from brevi.graph.languages.swift.members import labels_of
from brevi.graph.languages.swift.names import ASYNC, DISFAVOURED, TRAILING
from brevi.graph.resolve.assignability import MAYBE, NO, YES, Assignable
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.values import (
    EXTERNAL,
    NULL,
    UNKNOWN,
    Class,
    Constant,
    External,
    Function,
    Instance,
    Symbol,
    TypeVariable,
    Union,
    Unit,
    Value,
    options,
)

if TYPE_CHECKING:
    from brevi.graph.resolve.evaluator import Evaluator

_OPEN: Final = (Kind.TYPE, Kind.MODULE)
_UNSURE: Final = 1
_GENERIC: Final = 2
_CONVERTED: Final = 3
_EXACT: Final = 4
"""How well an argument suits a parameter. Zero is not at all."""


def unwrapped(evaluator: Evaluator, value: Value) -> Value:
    """An optional is the union of its wrapped type and nil."""
    value = evaluator.generics.unalias(value)
    if type(value) is not Union:
        return value
    found = [unwrapped(evaluator, each) if each.depth else each for each in value.parts]
    present = [each for each in found if each is not NULL]
    return evaluator.values.union(present) if present else UNKNOWN


def match(parameters: tuple[Parameter, ...], call: Call) -> tuple[list[Parameter | None], bool]:
    """Arguments come in the parameters' order. Those with defaults may be skipped."""
    taken: list[Parameter | None] = []
    position = 0
    for index, label in enumerate(call.labels):
        if not label and taken and (last := taken[-1]) and last.passing == Passing.REST:
            taken.append(last)
            continue
        if label == TRAILING:
            position = _trailing(parameters, position, call.labels[index + 1 :])
        else:
            while position < len(parameters) and parameters[position].name != label:
                position = position + 1 if parameters[position].optional else len(parameters)
        taken.append(parameters[position] if position < len(parameters) else None)
        position += 1
    return taken, None not in taken and all(each.optional for each in parameters[position:])


def _trailing(parameters: tuple[Parameter, ...], start: int, later: tuple[str, ...]) -> int:
    """The position of the parameter that takes the first trailing closure."""
    free: list[int] = []
    for position in range(start, len(parameters)):
        if later and parameters[position].name == later[0]:
            break
        if not parameters[position].optional:
            return position
        free.append(position)
    closures = [each for each in free if parameters[each].passing == Passing.KEYWORD]
    return closures[0] if closures else free[-1] if free else len(parameters)


class Candidate(NamedTuple):
    function: Function
    types: list[Value]
    scores: list[int]


class Ranking(Component):
    def choose(self, signatures: Sequence[Function], unit: Unit, call: Call) -> list[Function]:
        usable = [each for each in signatures if match(each.head.declaration.parameters, call)[1]]
        # Libraries may overload what is global or in an extension, so there types always count.
        if len(usable) == 1 and usable[0].head.owner.declaration.kind not in _OPEN:
            return usable
        candidates = [self._candidate(each, unit, call) for each in usable]
        candidates = [each for each in candidates if 0 not in each.scores]
        if not candidates:
            return []
        best = candidates[0]
        candidates = [each for each in candidates if not self._meets(best.function, each.function)]
        for each in candidates[1:]:
            if self._beats(each, best):
                best = each
        if self._may_be_outside(best, unit):
            return []
        rivals = [each.function for each in candidates if self._rivals(each, best)]
        return [best.function, *rivals]

    def returning(self, overloads: Value, wanted: Value) -> Value:
        """Without those whose result rules them out in favour of one with the same labels."""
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

    def _meets(self, method: Function, requirement: Function) -> bool:
        is_abstract = bool(requirement.head.declaration.flags & Flag.ABSTRACT)
        is_concrete = not method.head.declaration.flags & Flag.ABSTRACT
        return is_abstract and is_concrete and self.overrides(method, requirement)

    def _may_be_outside(self, best: Candidate, unit: Unit) -> bool:
        """A global for one shape of generic argument often adds to a library's overloads."""
        symbol = best.function.head
        if symbol.declaration.owner or symbol.unit.folder == unit.folder or symbol.unit.standard:
            return False
        shapes = [unwrapped(self.evaluator, each) for each in best.types]
        return any(
            score == _UNSURE and shape.variables
            for shape, score in zip(shapes, best.scores, strict=True)
            if type(shape) is Instance and shape.head.unit.standard
        )

    def _beats(self, one: Candidate, other: Candidate) -> bool:
        if sum(one.scores) != sum(other.scores):
            return sum(one.scores) > sum(other.scores)
        fit = self.evaluator.assignability.assignable
        pairs = list(zip(one.types, other.types, strict=True))
        narrower = all([fit(a, b) is YES for a, b in pairs])
        if narrower != all([fit(b, a) is YES for a, b in pairs]):
            return narrower
        ours, theirs = one.function.head.declaration, other.function.head.declaration
        if (ASYNC in ours.modifiers) != (ASYNC in theirs.modifiers):
            return False  # the one that suits the call was listed first
        if (DISFAVOURED in ours.modifiers) != (DISFAVOURED in theirs.modifiers):
            return DISFAVOURED not in ours.modifiers
        return len(ours.parameters) < len(theirs.parameters)

    def _rivals(self, one: Candidate, best: Candidate) -> bool:
        """Whether an argument of unknown type could make another overload the better one."""
        concrete = self.evaluator.generics.concrete
        is_open = False
        for ours, theirs, score, top in zip(
            one.types, best.types, one.scores, best.scores, strict=True
        ):
            if score < top and top >= _CONVERTED:
                return False
            a, b = concrete(ours), concrete(theirs)
            if _UNSURE in (score, top) and a is not b:
                is_open = is_open or not (isinstance(a, Function) and isinstance(b, Function))
        return is_open

    def _candidate(self, function: Function, unit: Unit, call: Call) -> Candidate:
        taken = match(function.head.declaration.parameters, call)[0]
        types = [self.evaluator.overloads.formal_type(function, each) for each in taken]
        pairs = zip(call.arguments, types, strict=False)
        return Candidate(function, types, [self._score(unit, a, t) for a, t in pairs])

    def _score(self, unit: Unit, argument: Ref, type_: Value) -> int:
        evaluator = self.evaluator
        bare = unwrapped(evaluator, type_)
        wanted = evaluator.generics.concrete(bare)
        if name := _implicit_name(unit, argument):
            return self._implicit(wanted, name)
        given = evaluator.generics.unalias(evaluator.value(unit, argument))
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
                for key in (f"static {name}", f"static {name}()"):
                    if self.files.member(fragment, key) is not None:
                        return _CONVERTED
        return _UNSURE if name in ("init", "none", "some") or wanted.head.unit.standard else 0

    def _is_for_another(self, extension: Symbol, wanted: Value) -> bool:
        """Whether `where Self == Other` keeps a protocol's extension from a conforming type."""
        fit = self.evaluator.assignability.assignable
        conditions = self.evaluator.generics.declared_parameters(extension)
        return NO in [fit(wanted, c) for c in conditions if c.head.declaration.name == "Self"]

    def _function(self, value: Function, wanted: Function) -> int:
        ours, theirs = value.head.declaration, wanted.head.declaration
        if len(ours.parameters) == len(theirs.parameters):
            return _EXACT
        return _GENERIC if len(theirs.parameters) == 1 or ours.name == "\\" else _UNSURE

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
            foreign = hierarchy.mro(value.head).unseen_bases
            is_open = bool(foreign) or value.head.unit.standard
            return YES if wanted in foreign else MAYBE if is_open else NO
        if type(wanted) is not Instance:
            return None
        if (view := hierarchy.view(value, wanted.head)) is not None:
            pairs = zip(view.parts, wanted.parts, strict=False)
            fits = [self.evaluator.assignability.assignable(a, b) for a, b in pairs]
            return NO if NO in fits else YES
        return self._unrelated(value, wanted, is_literal)

    def _unrelated(self, value: Value, wanted: Value, is_literal: bool) -> Assignable:
        ours, theirs = value.head.declaration, wanted.head.declaration
        foreign = self.evaluator.hierarchy.mro(wanted.head).unseen_bases
        if is_literal or ours.name in ("Array", "Dictionary"):
            if (ours.name, theirs.name) in (("Int", "Double"), ("Array", "Set")):
                return YES
            if any(type(each) is External and "Literal" in each.head for each in foreign):
                return MAYBE
        is_outside = value.head.unit.standard or bool(
            self.evaluator.hierarchy.mro(value.head).unseen_bases
        )
        if theirs.kind == Kind.TYPE or (
            theirs.kind == Kind.INTERFACE and wanted.head.unit.standard
        ):
            return MAYBE if is_outside else NO
        return MAYBE if ours.kind == Kind.TYPE and theirs.kind == Kind.INTERFACE else NO

    def overrides(self, method: Value, base: Value) -> bool:
        ours, theirs = method.head.declaration, base.head.declaration
        if base.head.owner.declaration.kind == Kind.TYPE:
            return False
        if not isinstance(method, Function) or not isinstance(base, Function):
            return True
        if [each.name for each in ours.parameters] != [each.name for each in theirs.parameters]:
            return False
        formal_type, fit = (
            self.evaluator.overloads.formal_type,
            self.evaluator.assignability.assignable,
        )
        pairs = zip(ours.parameters, theirs.parameters, strict=True)
        return NO not in [fit(formal_type(method, a), formal_type(base, b)) for a, b in pairs]


def _implicit_name(unit: Unit, ref: Ref) -> str:
    """The first name of `.name.more()`, which cannot be evaluated before its overload is chosen."""
    node = unit.expressions[ref if ref in unit.facts.expected else 0]
    while True:
        if type(node) is Call:
            node = unit.expressions[node.callee]
        elif type(node) is Member:
            node = unit.expressions[node.receiver]
        else:
            return node.detail if type(node) is Operation and node.name == ops.EXPECTED else ""
