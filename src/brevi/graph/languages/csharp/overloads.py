"""C#'s overload resolution.

A lambda's parameters get their types from the overload, and its body may choose the overload. So a
call is ranked twice: `choose` looks at no body, and types the parameters; `choose_for` then does.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

from brevi.graph.expressions import Call, FreeName, Member
from brevi.graph.facts import Flag
from brevi.graph.languages.csharp.applicability import Applicability, Applicable, match
from brevi.graph.languages.csharp.betterness import Betterness
from brevi.graph.languages.csharp.conversions import (
    Conversions,
)
from brevi.graph.languages.csharp.lambdas import Lambdas, is_function
from brevi.graph.languages.csharp.names import BY_REFERENCE, EXPLICIT, PARTIAL
from brevi.graph.languages.csharp.namespaces import Namespaces
from brevi.graph.resolve.assignability import NO, YES
from brevi.graph.resolve.component import memoised
from brevi.graph.resolve.overloads import Overloads, parameters_of
from brevi.graph.resolve.values import (
    EXTERNAL,
    Bindings,
    BoundMethod,
    External,
    Function,
    Nominal,
    Symbol,
    Unit,
    Value,
)

if TYPE_CHECKING:
    from brevi.graph.resolve.evaluator import Evaluator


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
        self._applicability = Applicability(evaluator, conversions, lambdas)
        self._betterness = Betterness(evaluator, conversions, lambdas, self._applicability)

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
        for kind in (Function, BoundMethod):
            group = [
                each for each in signatures if (type(each) is BoundMethod) == (kind is BoundMethod)
            ]
            found = self.best(group, unit, call, reads_bodies)
            chosen += [each.function for each in found]
            if any([each.fit is YES for each in found]):
                break
        return chosen

    def best(
        self, functions: Sequence[Function], unit: Unit, call: Call, reads_bodies: bool = False
    ) -> list[Applicable]:
        """Those that may be called. The code compiles, so a lone one that may apply is the one."""
        matched = [(each, match(parameters_of(each), call)) for each in functions]
        usable = [
            (each, taken)
            for each, (taken, agrees) in matched
            if agrees and self._is_callable(each, unit, call)
        ]
        if not usable:
            return []
        arguments = [self._applicability.argument(unit, ref) for ref in call.arguments]
        for position, argument in enumerate(arguments):
            if argument is EXTERNAL and len(usable) > 1:
                wanted = [self.formal_type(each, taken[position]) for each, taken in usable]
                arguments[position] = _constant(unit, call.arguments[position], wanted)
        tried = [
            self._applicability.apply(each, taken, arguments, unit, call, reads_bodies)
            for each, taken in usable
        ]
        found = [each for each in tried if each.fit is not NO]
        if len(found) > 1 and not all([each.function.head.unit.standard for each in found]):
            found = [each for each in found if not _is_catch_all(each)]
        if len(found) < 2:
            return found
        if type(found[0].function) is BoundMethod:
            arguments = [found[0].function.parts[-1], *arguments]
        if not reads_bodies and any([is_function(each) for each in arguments]):
            return found
        return [
            each
            for each in found
            if not any(
                [
                    other is not each and self._betterness.beats(other, each, arguments)
                    for other in found
                ]
            )
        ]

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
        return EXPLICIT not in declaration.modifiers

    # Signatures

    def not_overridden(self, functions: list[Nominal]) -> list[Nominal]:
        """An explicit implementation overrides nothing that can be named, and is kept beside it."""
        kept: dict[Hashable, Nominal] = {}
        for function in functions:
            declaration = function.head.declaration
            key = function if EXPLICIT in declaration.modifiers else self.erasure(function)
            first = kept.setdefault(key, function)
            if PARTIAL in first.head.declaration.modifiers and PARTIAL in declaration.modifiers:
                # Of the two halves of a partial method, the target is the one with the body.
                kept[key] = function if first.head.declaration.flags & Flag.OVERLOAD else first
        return list(kept.values())

    def erasure(self, function: Value) -> Hashable:
        return self._signature(function) if isinstance(function, Function) else ()

    @memoised(())
    def _signature(self, function: Function) -> Hashable:
        """The whole signature: type arguments count, and the names of type parameters do not."""
        own = self.evaluator.rules.type_parameters(function.head)
        numbered: Bindings = {
            each: self.values.make(External, str(i)) for i, each in enumerate(own)
        }
        return len(own), *[
            (
                BY_REFERENCE.has(formal.name),
                self.values.substitute(
                    self._applicability.written_type(function, formal), numbered
                ),
            )
            for formal in function.head.declaration.parameters
        ]


def _constant(unit: Unit, ref: int, wanted: list[Value]) -> Value:
    """A library's `Level.Debug` is taken to be a `Level` where an overload asks for one."""
    node = unit.expressions[ref]
    holder = unit.expressions[node.receiver] if isinstance(node, Member) else node
    if holder is not node and isinstance(holder, FreeName):
        for each in wanted:
            if type(each) is External and each.head == holder.name:
                return each
    return EXTERNAL


def _is_catch_all(candidate: Applicable) -> bool:
    """A library's extension whose parameters are not described yields to the project's own."""
    function = candidate.function
    return type(function) is BoundMethod and function.head.unit.standard and candidate.is_expanded
