"""Decides whether a C# method can take a call's arguments, and infers its type arguments.

A `params` method is tried in its *normal form* if one argument is the whole collection, and in its
*expanded form* otherwise. So `Sum(params int[] n)` takes both `Sum(array)` and `Sum(1, 2)`.
"""

from __future__ import annotations

from typing import Final, NamedTuple

from brevi.graph.expressions import Operation
from brevi.graph.facts import Kind, Parameter, Passing
from brevi.graph.languages.csharp import ops
from brevi.graph.languages.csharp.conversions import (
    Conversions,
    is_value_type,
    present,
)
from brevi.graph.languages.csharp.lambdas import Lambdas, is_function, lacks_types
from brevi.graph.languages.csharp.names import REFERENCE_TYPE, VALUE_TYPE
from brevi.graph.resolve.assignability import MAYBE, NO, YES, Assignable
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.inference import InferenceContext
from brevi.graph.resolve.overloads import CallSite, Candidate
from brevi.graph.resolve.values import (
    NULL,
    UNKNOWN,
    Atom,
    Bindings,
    BoundMethod,
    Function,
    Instance,
    Nominal,
    Tuple,
    TypeVariable,
    Unit,
    Value,
    standard_name,
)

_ANYTHING: Final = Atom("new(), default or out var")


class _Source(NamedTuple):
    """The type variables that an argument needs, and those that it then gives."""

    needs: set[Value]
    gives: set[Value]


def _all_inferred(variables: set[Value], sources: list[_Source]) -> bool:
    while variables:
        given = {v for each in sources if variables.isdisjoint(each.needs) for v in each.gives}
        if variables.isdisjoint(given):
            return False
        variables = variables - given
    return True


class Applicability(Component):
    def __init__(self, evaluator: Evaluator, conversions: Conversions, lambdas: Lambdas) -> None:
        super().__init__(evaluator)
        self._conversions = conversions
        self._lambdas = lambdas

    def argument(self, unit: Unit, ref: int) -> Value:
        """A collection expression has no type, so it is returned as a `Tuple` of its items."""
        node = unit.expressions[ref]
        if type(node) is Operation and node.name == ops.TARGET:
            if not node.detail:
                return _ANYTHING
            return self.values.make(Tuple, None, self.evaluator.each(unit, node.operands[1:]))
        return self.evaluator.generics.unalias(self.evaluator.value(unit, ref))

    def check(self, candidate: Candidate, site: CallSite) -> Assignable:
        """Infer the candidate's type arguments, and test each argument against the result."""
        function, parameters = candidate.function, candidate.declaration.parameters
        if candidate.is_variadic and parameters[-1:] == tuple(candidate.parameters[-1:]):
            whole = self.written_type(function, parameters[-1])
            is_alone = candidate.parameters.count(parameters[-1]) == 1
            if is_alone and self._is_the_rest(candidate.arguments[-1], whole):
                candidate.declared[-1], candidate.is_variadic = whole, False
        is_extension = type(function) is BoundMethod
        if is_extension:
            candidate.declared.insert(
                0, self.evaluator.overloads.formal_type(function, parameters[0])
            )
            candidate.arguments = [function.parts[-1], *candidate.arguments]
        bindings, worst = self._infer(candidate, site)
        if bindings:
            candidate.types = [
                self.values.substitute(each, bindings) for each in candidate.declared
            ]
        for position, argument in enumerate(candidate.arguments):
            if worst is NO:
                break
            declared, wanted = candidate.declared[position], candidate.types[position]
            if is_extension and not position:
                worst = min(worst, self._conversions.reference((argument, wanted)))
            elif type(argument) is Tuple and wanted is UNKNOWN and declared.variables:
                worst = NO  # a collection expression has no type to infer from
            elif function.head.unit.standard and standard_name(wanted) == "Object":
                continue  # a stub writes `object` for any type, even that of a delegate
            elif type(declared) is not TypeVariable or wanted is not UNKNOWN:
                worst = min(worst, self.passes(argument, wanted, site.callee is not None))
        return worst

    def written_type(self, function: Function, parameter: Parameter) -> Value:
        """The facts give a `params` parameter its element type. This returns the collection."""
        node = function.head.unit.expressions[parameter.type]
        if parameter.passing == Passing.REST and isinstance(node, Operation):
            parameter = Parameter(parameter.name, node.operands[0])
        return self.evaluator.overloads.formal_type(function, parameter)

    def _is_the_rest(self, argument: Value, whole: Value) -> bool:
        """Return whether the only argument of a `params` parameter is the whole collection."""
        if type(argument) is Tuple:
            return True
        unsettled: Bindings = dict.fromkeys(whole.variables, UNKNOWN)
        fit = self._conversions.implicit((argument, self.values.substitute(whole, unsettled)))
        return fit is YES or (fit is MAYBE and self._conversions.element(argument) is not UNKNOWN)

    def passes(self, argument: Value, wanted: Value, reads_bodies: bool) -> Assignable:
        if argument is _ANYTHING:
            return YES
        if type(argument) is Tuple:
            return self._collects(argument, present(wanted))
        if is_function(argument):
            return self._lambdas.assignable(argument, wanted, reads_body=reads_bodies)
        return self._conversions.implicit((argument, wanted))

    def _collects(self, items: Value, wanted: Value) -> Assignable:
        if type(wanted) is not Instance:
            return MAYBE
        if standard_name(wanted) == "String" or self._lambdas.signature(wanted):
            return NO
        element = self._conversions.element(wanted)
        if element is UNKNOWN:
            return YES if wanted.parts else NO
        # An item of unknown type is ignored, since it would make every overload doubtful.
        fits = [self.passes(each, element, False) for each in items.parts if each is not UNKNOWN]
        return min(fits, default=YES)

    def _infer(self, candidate: Candidate, site: CallSite) -> tuple[Bindings, Assignable]:
        """Return the type arguments, and whether they were found and meet their constraints."""
        evaluator, function, unit, call = self.evaluator, candidate.function, site.unit, site.call
        symbol = function.head
        is_constructor = symbol.declaration.kind == Kind.CONSTRUCTOR
        own = evaluator.rules.type_parameters(symbol)
        if is_constructor:
            own = evaluator.generics.variables(evaluator.rules.primary(symbol.owner))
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
            context = InferenceContext(own)
            sources: list[_Source] = []
            context.reads_lambdas = site.callee is not None
            for pattern, argument in zip(candidate.declared, candidate.arguments, strict=True):
                is_untyped = type(pattern) is TypeVariable and lacks_types(argument)
                if argument is not NULL and argument is not _ANYTHING and not is_untyped:
                    sources.append(self._inferred_from(pattern, argument))
                    self._unify(pattern, argument, context)
            if not _all_inferred(set(own), sources):
                return bindings, NO
            for variable, candidates in context.candidates.items():
                bindings[variable] = evaluator.rules.join(candidates)
        known = {**evaluator.generics.bindings(function), **bindings}
        return bindings, min([self._meets(each, known) for each in own])

    def _inferred_from(self, pattern: Value, argument: Value) -> _Source:
        """A lambda without types tells only its result, and only once its parameters are known."""
        for signature in self._lambdas.signature(pattern) if lacks_types(argument) else ():
            inputs = self.evaluator.overloads.formal_types(signature)
            result = self.evaluator.calls.declared_result(signature)
            return _Source({v for each in inputs for v in each.variables}, set(result.variables))
        return _Source(set(), set(pattern.variables))

    def _unify(self, pattern: Value, argument: Value, context: InferenceContext) -> None:
        if type(argument) is not Tuple:
            self.evaluator.inference.unify(pattern, self._conversions.plain(argument), context)
        elif type(pattern) is not TypeVariable:
            for item in argument.parts:
                self._unify(self._conversions.element(pattern), item, context)

    def _meets(self, variable: Nominal, bindings: Bindings) -> Assignable:
        value = self._conversions.plain(bindings[variable])
        modifiers = variable.head.declaration.modifiers
        if standard_name(value).endswith("Span") and value.parts:
            return NO  # it lives on the stack, and cannot be a type argument
        if type(value) is Instance or type(value) is TypeVariable:
            if VALUE_TYPE in modifiers and (
                not is_value_type(value) or present(value) is not value
            ):
                return NO
            if REFERENCE_TYPE in modifiers and is_value_type(value):
                return NO
        bound = self.values.substitute(self.evaluator.generics.bound(variable), bindings)
        return self._conversions.reference((value, bound))
