"""C#'s overload resolution.

A lambda's parameters get their types from the overload, and its body may choose the overload. So a
call is ranked twice: `choose` looks at no body, and types the parameters; `choose_for` then does.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Final, NamedTuple

from brevi.graph.expressions import Call, Free, Member, Operation
from brevi.graph.facts import Flag, Formal, Kind, Passing
from brevi.graph.languages.csharp.conversions import (
    WIDER,
    Conversions,
    is_value_type,
    present,
    standard_name,
)
from brevi.graph.languages.csharp.lambdas import Lambdas, is_function, lacks_types
from brevi.graph.languages.csharp.names import BY_REFERENCE, TARGET, Modifier
from brevi.graph.languages.csharp.namespaces import Namespaces
from brevi.graph.resolve.assignability import MAYBE, NO, YES, Fit
from brevi.graph.resolve.inference import Goal
from brevi.graph.resolve.overloads import Overloads, formals
from brevi.graph.resolve.part import remembered
from brevi.graph.resolve.values import (
    EXTERNAL,
    NULL,
    UNKNOWN,
    Atom,
    Bindings,
    External,
    Function,
    Instance,
    Method,
    Symbol,
    Unit,
    Value,
    Variable,
)

if TYPE_CHECKING:
    from brevi.graph.resolve.evaluator import Evaluator

_ANYTHING: Final = Atom("new(), default or out var")
_COLLECTION: Final = Atom("collection expression")


class Applicable(NamedTuple):
    function: Function
    fit: Fit
    types: list[Value]
    """What it wants of each argument, the receiver of an extension first."""
    written: list[Value]
    """The same before its type arguments are put in."""
    is_expanded: bool


def match(parameters: tuple[Formal, ...], call: Call) -> tuple[list[Formal | None], bool]:
    """The parameter that takes each argument, and whether their numbers, names and modes agree."""
    taken: list[Formal | None] = []
    for index in range(len(call.arguments)):
        label = call.labels[index] if call.labels else ""
        formal: Formal | None = None
        if label.lstrip(BY_REFERENCE):
            formal = next((each for each in parameters if each.name == label), None)
        elif index < len(parameters) or (parameters and parameters[-1].passing == Passing.REST):
            formal = parameters[min(index, len(parameters) - 1)]
            if formal.name.startswith(BY_REFERENCE) != bool(label):
                formal = None
        taken.append(formal)
    if None in taken:
        return taken, False
    left = parameters if call.labels else parameters[len(taken) :]
    return taken, all([each.optional or (bool(call.labels) and each in taken) for each in left])


class Ranking(Overloads):
    def __init__(
        self,
        evaluator: Evaluator,
        conversions: Conversions,
        lambdas: Lambdas,
        namespaces: Namespaces,
    ) -> None:
        super().__init__(evaluator)
        self._namespaces = namespaces
        self._conversions = conversions
        self._lambdas = lambdas

    def choose(self, signatures: Sequence[Function], unit: Unit, call: Call) -> list[Function]:
        if len(signatures) == 1:
            return list(signatures)
        return self._settle(signatures, unit, call, False)

    def choose_for(
        self, callee: Value, signatures: Sequence[Function], unit: Unit, call: Call
    ) -> list[Function]:
        if len(signatures) == 1:
            return list(signatures)
        return self._settle(signatures, unit, call, True)

    def _settle(
        self, signatures: Sequence[Function], unit: Unit, call: Call, reads_bodies: bool
    ) -> list[Function]:
        """A type's own methods go before any extension, so the two are never compared."""
        chosen: list[Function] = []
        for kind in (Function, Method):
            group = [each for each in signatures if (type(each) is Method) == (kind is Method)]
            found = self.best(group, unit, call, reads_bodies)
            chosen += [each.function for each in found]
            if any([each.fit is YES for each in found]):
                break
        return chosen

    def best(
        self, functions: Sequence[Function], unit: Unit, call: Call, reads_bodies: bool = False
    ) -> list[Applicable]:
        """Those that may be called. The code compiles, so a lone one that may apply is the one."""
        matched = [(each, match(formals(each), call)) for each in functions]
        usable = [
            (each, taken)
            for each, (taken, agrees) in matched
            if agrees and self._is_callable(each, unit, call)
        ]
        if not usable:
            return []
        arguments = [self._argument(unit, ref) for ref in call.arguments]
        for position, argument in enumerate(arguments):
            if argument is EXTERNAL and len(usable) > 1:
                wanted = [self.formal_type(each, taken[position]) for each, taken in usable]
                arguments[position] = _constant(unit, call.arguments[position], wanted)
        tried = [
            self._apply(each, taken, arguments, unit, call, reads_bodies) for each, taken in usable
        ]
        found = [each for each in tried if each.fit is not NO]
        if len(found) < 2:
            return found
        if type(found[0].function) is Method:
            arguments = [found[0].function.parts[-1], *arguments]
        if not reads_bodies and any([is_function(each) for each in arguments]):
            return found
        return [
            each
            for each in found
            if not any(
                [other is not each and self._beats(other, each, arguments) for other in found]
            )
        ]

    def _argument(self, unit: Unit, ref: int) -> Value:
        node = unit.expressions[ref]
        if type(node) is Operation and node.name == TARGET:
            return _COLLECTION if node.detail else _ANYTHING
        return self.evaluator.generics.unalias(self.evaluator.value(unit, ref))

    def _is_callable(self, function: Function, unit: Unit, call: Call) -> bool:
        symbol: Symbol = function.head
        declaration = symbol.declaration
        if call.type_arguments and len(call.type_arguments) != len(declaration.type_parameters):
            return False
        if (
            declaration.flags & Flag.PRIVATE
            and symbol.unit is not unit
            and not symbol.unit.standard
        ):
            return any([each.unit is unit for each in self.evaluator.rules.fragments(symbol.owner)])
        if declaration.flags & Flag.PACKAGE_PRIVATE and not self._namespaces.trusts(
            symbol.unit, unit
        ):
            return False
        return not declaration.flags & Modifier.EXPLICIT

    # Applicability

    def _apply(
        self,
        function: Function,
        taken: list[Formal | None],
        arguments: list[Value],
        unit: Unit,
        call: Call,
        reads_bodies: bool,
    ) -> Applicable:
        conversions, parameters = self._conversions, function.head.declaration.parameters
        written = [self.formal_type(function, formal) for formal in taken]
        is_expanded = bool(parameters) and parameters[-1].passing == Passing.REST
        if is_expanded and taken and taken[-1] is parameters[-1] and taken.count(taken[-1]) == 1:
            whole = self._written_type(function, parameters[-1])
            if self._is_the_rest(arguments[-1], whole):
                written[-1], is_expanded = whole, False
        is_extension = type(function) is Method
        if is_extension:
            written = [self.formal_type(function, parameters[0]), *written]
            arguments = [function.parts[-1], *arguments]
        bindings, fit = self._infer(function, written, arguments, unit, call, reads_bodies)
        types = (
            [self.values.substitute(each, bindings) for each in written] if bindings else written
        )
        for position, argument in enumerate(arguments):
            if fit is NO:
                break
            wanted = types[position]
            if is_extension and not position:
                fit = min(fit, conversions.reference((argument, wanted)))
            elif argument is _COLLECTION and wanted is UNKNOWN and written[position].variables:
                fit = NO  # it has no type to infer from
            elif type(written[position]) is not Variable or wanted is not UNKNOWN:
                fit = min(fit, self._passes(argument, wanted, reads_bodies))
        return Applicable(function, fit, types, written, is_expanded)

    def _written_type(self, function: Function, formal: Formal) -> Value:
        """Of a `params` parameter that is the collection, where the formal has its element."""
        node = function.head.unit.expressions[formal.type]
        if formal.passing == Passing.REST and isinstance(node, Operation):
            formal = Formal(formal.name, node.operands[0])
        return self.formal_type(function, formal)

    def _is_the_rest(self, argument: Value, whole: Value) -> bool:
        """Whether the one argument of a `params` parameter is the whole collection."""
        if argument is _COLLECTION:
            return True
        unsettled: Bindings = dict.fromkeys(whole.variables, UNKNOWN)
        fit = self._conversions.implicit((argument, self.values.substitute(whole, unsettled)))
        return fit is YES or (fit is MAYBE and self._conversions.element(argument) is not UNKNOWN)

    def _passes(self, argument: Value, wanted: Value, reads_bodies: bool) -> Fit:
        if argument is _ANYTHING:
            return YES
        if argument is _COLLECTION:
            if type(wanted) is not Instance:
                return MAYBE
            is_collection = self._conversions.element(wanted) is not UNKNOWN or bool(wanted.parts)
            return YES if is_collection and standard_name(wanted) != "String" else NO
        if is_function(argument):
            return self._lambdas.fit(argument, wanted, reads_body=reads_bodies)
        return self._conversions.implicit((argument, wanted))

    def _infer(
        self,
        function: Function,
        written: list[Value],
        arguments: list[Value],
        unit: Unit,
        call: Call,
        reads_bodies: bool,
    ) -> tuple[Bindings, Fit]:
        """The type arguments, and whether they could be found and meet their constraints."""
        evaluator, symbol = self.evaluator, function.head
        is_constructor = symbol.declaration.kind == Kind.CONSTRUCTOR
        own = evaluator.rules.type_parameters(symbol)
        if is_constructor:
            own = evaluator.generics.generic_instance(evaluator.rules.whole(symbol.owner)).parts
        if not own:
            return {}, YES
        given = evaluator.each(unit, call.type_arguments)
        if is_constructor and call.callee:
            created = evaluator.value(unit, call.callee)
            given = evaluator.calls.created(created).parts if created.parts else ()
        bindings: Bindings = dict.fromkeys(own, UNKNOWN)
        bindings.update(zip(own, given, strict=False))
        if is_constructor:
            return bindings, YES
        if not given:
            goal = Goal(own)
            open_: set[Value] = set()
            goal.reads_lambdas = reads_bodies
            for pattern, argument in zip(written, arguments, strict=True):
                is_untyped = type(pattern) is Variable and lacks_types(argument)
                if argument is not NULL and argument is not _ANYTHING and not is_untyped:
                    open_.update(pattern.variables)
                    plain = self._conversions.plain(argument)
                    evaluator.inference.unify(
                        pattern, UNKNOWN if plain is _COLLECTION else plain, goal
                    )
            if not open_.issuperset(own):
                return bindings, NO
            for variable, candidates in goal.candidates.items():
                bindings[variable] = evaluator.rules.join(candidates)
        known = {**evaluator.generics.bindings(function), **bindings}
        return bindings, min([self._meets(each, known) for each in own])

    def _meets(self, variable: Value, bindings: Bindings) -> Fit:
        value, flags = self._conversions.plain(bindings[variable]), variable.head.declaration.flags
        if standard_name(value).endswith("Span") and value.parts:
            return NO  # it lives on the stack, and cannot be a type argument
        if type(value) is Instance or type(value) is Variable:
            if flags & Modifier.VALUE_TYPE and (
                not is_value_type(value) or present(value) is not value
            ):
                return NO
            if flags & Modifier.REFERENCE_TYPE and is_value_type(value):
                return NO
        bound = self.values.substitute(self.evaluator.generics.bound(variable), bindings)
        return self._conversions.reference((value, bound))

    # Betterness

    def _beats(self, one: Applicable, other: Applicable, arguments: list[Value]) -> bool:
        """Whether a candidate is the better one, and applies whenever the other does."""
        if one.fit is YES and self._hides(one.function.head, other.function.head):
            return True
        if self._hides(other.function.head, one.function.head):
            return False
        is_better = differs = False
        for argument, ours, theirs in zip(arguments, one.types, other.types, strict=True):
            if ours is theirs or self._conversions.same(ours, theirs) is YES:
                continue
            preference = self._preference(argument, ours, theirs)
            if preference is None or preference < 0:
                return False
            is_better, differs = is_better or preference > 0, True
            if one.fit is not YES and self._passes(argument, ours, True) is not YES:
                return False
        if is_better:
            return True
        if differs:
            return _defaults(one) == 0 < _defaults(other)
        if (ours_rank := _generality(one)) != (theirs_rank := _generality(other)):
            return ours_rank < theirs_rank
        if (
            one.is_expanded
            and other.is_expanded
            and self._takes_span(one) != self._takes_span(other)
        ):
            return self._takes_span(one)
        return sum(map(_detail, one.written)) > sum(map(_detail, other.written))

    def _takes_span(self, candidate: Applicable) -> bool:
        rest = candidate.function.head.declaration.parameters[-1]
        return standard_name(self._written_type(candidate.function, rest)).endswith("Span")

    def _hides(self, one: Symbol, other: Symbol) -> bool:
        """A method that applies hides those of the base types, unless it only overrides one."""
        if one.declaration.flags & (Modifier.OVERRIDE | Flag.TAKES_RECEIVER):
            return False
        if one.owner is other.owner:
            return bool(other.declaration.flags & Modifier.OVERRIDE)
        whole = self.evaluator.rules.whole
        ours, theirs = whole(one.owner), whole(other.owner)
        return ours is not theirs and theirs in self.evaluator.hierarchy.lineage(ours).by_symbol

    def _preference(self, argument: Value, one: Value, other: Value) -> int | None:
        conversions = self._conversions
        if is_function(argument):
            return self._lambdas.preference(argument, one, other, reads_body=True)
        if type(argument) is not Atom or argument is UNKNOWN:
            exact = [conversions.same(argument, each) for each in (one, other)]
            if YES in exact:
                return 1 if exact[0] is YES else -1
            if MAYBE in exact and type(conversions.plain(argument)) is not Instance:
                return None
        down, up = conversions.implicit((one, other)), conversions.implicit((other, one))
        if (down is YES) != (up is YES):
            return 1 if down is YES else -1
        names = [standard_name(present(each)) for each in (one, other)]
        if names[0] in WIDER and names[1] in WIDER:
            return names[1].startswith(("U", "Byte")) - names[0].startswith(("U", "Byte"))
        return None if MAYBE in (down, up) else 0

    # Signatures

    def not_overridden(self, functions: list[Value]) -> list[Value]:
        """An explicit implementation overrides nothing that can be named, and is kept beside it."""
        kept: dict[Hashable, Value] = {}
        for function in functions:
            declaration = function.head.declaration
            key = function if declaration.flags & Modifier.EXPLICIT else self.erasure(function)
            first = kept.setdefault(key, function)
            if first.head.declaration.flags & declaration.flags & Modifier.PARTIAL:
                # Of the two halves of a partial method, the target is the one with the body.
                kept[key] = function if first.head.declaration.flags & Flag.OVERLOAD else first
        return list(kept.values())

    def erasure(self, function: Value) -> Hashable:
        return self._signature(function) if isinstance(function, Function) else ()

    @remembered(())
    def _signature(self, function: Function) -> Hashable:
        """The whole signature: type arguments count, and the names of type parameters do not."""
        own = self.evaluator.rules.type_parameters(function.head)
        numbered: Bindings = {
            each: self.values.make(External, str(i)) for i, each in enumerate(own)
        }
        return len(own), *[
            (
                formal.name.startswith(BY_REFERENCE),
                self.values.substitute(self._written_type(function, formal), numbered),
            )
            for formal in function.head.declaration.parameters
        ]


def _constant(unit: Unit, ref: int, wanted: list[Value]) -> Value:
    """A library's `Level.Debug` is taken to be a `Level` where an overload asks for one."""
    node = unit.expressions[ref]
    holder = unit.expressions[node.receiver] if isinstance(node, Member) else node
    if holder is not node and isinstance(holder, Free):
        for each in wanted:
            if type(each) is External and each.head == holder.name:
                return each
    return EXTERNAL


def _defaults(candidate: Applicable) -> int:
    left = len(candidate.function.head.declaration.parameters) - len(candidate.types)
    return max(left - candidate.is_expanded, 0)


def _generality(candidate: Applicable) -> tuple[bool, bool, bool, int]:
    """Of overloads that want the same types, the generic one loses, then the one that stretches."""
    declaration = candidate.function.head.declaration
    declared = -len(declaration.parameters) if candidate.is_expanded else 0
    return (
        bool(declaration.type_parameters),
        candidate.is_expanded,
        _defaults(candidate) > 0,
        declared,
    )


def _detail(written: Value) -> int:
    """How much of a type is not left to type parameters."""
    return 0 if type(written) is Variable else 1 + sum(map(_detail, written.parts))
