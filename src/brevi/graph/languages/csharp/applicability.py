"""Whether a C# method can take a call's arguments, and with which type arguments."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, NamedTuple

from brevi.graph.expressions import Call, Operation
from brevi.graph.facts import Kind, Parameter, Passing
from brevi.graph.languages.csharp import ops
from brevi.graph.languages.csharp.conversions import (
    Conversions,
    is_value_type,
    present,
    standard_name,
)
from brevi.graph.languages.csharp.lambdas import Lambdas, is_function, lacks_types
from brevi.graph.languages.csharp.names import BY_REFERENCE, REFERENCE_TYPE, VALUE_TYPE
from brevi.graph.resolve.assignability import MAYBE, NO, YES, Assignable
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.inference import InferenceContext
from brevi.graph.resolve.values import (
    NULL,
    UNKNOWN,
    Atom,
    Bindings,
    BoundMethod,
    Function,
    Instance,
    Tuple,
    TypeVariable,
    Unit,
    Value,
)

if TYPE_CHECKING:
    from brevi.graph.resolve.evaluator import Evaluator

_ANYTHING: Final = Atom("new(), default or out var")


class Applicable(NamedTuple):
    function: Function
    fit: Assignable
    types: list[Value]
    """What it wants of each argument, the receiver of an extension first."""
    written: list[Value]
    """The same before its type arguments are put in."""
    is_expanded: bool


def match(parameters: tuple[Parameter, ...], call: Call) -> tuple[list[Parameter | None], bool]:
    """The parameter that takes each argument, and whether their numbers, names and modes agree."""
    taken: list[Parameter | None] = []
    for index in range(len(call.arguments)):
        label = call.labels[index] if call.labels else ""
        formal: Parameter | None = None
        if BY_REFERENCE.name(label):
            formal = next((each for each in parameters if each.name == label), None)
        elif index < len(parameters) or (parameters and parameters[-1].passing == Passing.REST):
            formal = parameters[min(index, len(parameters) - 1)]
            if BY_REFERENCE.has(formal.name) != bool(label):
                formal = None
        taken.append(formal)
    if None in taken:
        return taken, False
    left = parameters if call.labels else parameters[len(taken) :]
    return taken, all([each.optional or (bool(call.labels) and each in taken) for each in left])


class Applicability(Component):
    def __init__(self, evaluator: Evaluator, conversions: Conversions, lambdas: Lambdas) -> None:
        super().__init__(evaluator)
        self._conversions = conversions
        self._lambdas = lambdas

    def argument(self, unit: Unit, ref: int) -> Value:
        """A collection expression has no type, and is given as a `Tuple` of its items."""
        node = unit.expressions[ref]
        if type(node) is Operation and node.name == ops.TARGET:
            if not node.detail:
                return _ANYTHING
            return self.values.make(Tuple, None, self.evaluator.each(unit, node.operands[1:]))
        return self.evaluator.generics.unalias(self.evaluator.value(unit, ref))

    def apply(
        self,
        function: Function,
        taken: list[Parameter | None],
        arguments: list[Value],
        unit: Unit,
        call: Call,
        reads_bodies: bool,
    ) -> Applicable:
        conversions, parameters = self._conversions, function.head.declaration.parameters
        written = [self.evaluator.overloads.formal_type(function, formal) for formal in taken]
        is_expanded = bool(parameters) and parameters[-1].passing == Passing.REST
        if is_expanded and taken and taken[-1] is parameters[-1] and taken.count(taken[-1]) == 1:
            whole = self.written_type(function, parameters[-1])
            if self._is_the_rest(arguments[-1], whole):
                written[-1], is_expanded = whole, False
        is_extension = type(function) is BoundMethod
        if is_extension:
            written = [self.evaluator.overloads.formal_type(function, parameters[0]), *written]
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
            elif type(argument) is Tuple and wanted is UNKNOWN and written[position].variables:
                fit = NO  # it has no type to infer from
            elif function.head.unit.standard and standard_name(wanted) == "Object":
                continue  # in the library's description it stands for any type, a delegate's too
            elif type(written[position]) is not TypeVariable or wanted is not UNKNOWN:
                fit = min(fit, self.passes(argument, wanted, reads_bodies))
        return Applicable(function, fit, types, written, is_expanded)

    def written_type(self, function: Function, formal: Parameter) -> Value:
        """Of a `params` parameter that is the collection, where the formal has its element."""
        node = function.head.unit.expressions[formal.type]
        if formal.passing == Passing.REST and isinstance(node, Operation):
            formal = Parameter(formal.name, node.operands[0])
        return self.evaluator.overloads.formal_type(function, formal)

    def _is_the_rest(self, argument: Value, whole: Value) -> bool:
        """Whether the one argument of a `params` parameter is the whole collection."""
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
        # An item of unknown type takes no part: it would only make every overload doubtful.
        fits = [self.passes(each, element, False) for each in items.parts if each is not UNKNOWN]
        return min(fits, default=YES)

    def _infer(
        self,
        function: Function,
        written: list[Value],
        arguments: list[Value],
        unit: Unit,
        call: Call,
        reads_bodies: bool,
    ) -> tuple[Bindings, Assignable]:
        """The type arguments, and whether they could be found and meet their constraints."""
        evaluator, symbol = self.evaluator, function.head
        is_constructor = symbol.declaration.kind == Kind.CONSTRUCTOR
        own = evaluator.rules.type_parameters(symbol)
        if is_constructor:
            own = evaluator.generics.generic_instance(evaluator.rules.primary(symbol.owner)).parts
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
            goal = InferenceContext(own)
            open_: set[Value] = set()
            goal.reads_lambdas = reads_bodies
            for pattern, argument in zip(written, arguments, strict=True):
                is_untyped = type(pattern) is TypeVariable and lacks_types(argument)
                if argument is not NULL and argument is not _ANYTHING and not is_untyped:
                    open_.update(pattern.variables)
                    self._unify(pattern, argument, goal)
            if not open_.issuperset(own):
                return bindings, NO
            for variable, candidates in goal.candidates.items():
                bindings[variable] = evaluator.rules.join(candidates)
        known = {**evaluator.generics.bindings(function), **bindings}
        return bindings, min([self._meets(each, known) for each in own])

    def _unify(self, pattern: Value, argument: Value, goal: InferenceContext) -> None:
        if type(argument) is not Tuple:
            self.evaluator.inference.unify(pattern, self._conversions.plain(argument), goal)
        elif type(pattern) is not TypeVariable:
            for item in argument.parts:
                self._unify(self._conversions.element(pattern), item, goal)

    def _meets(self, variable: Value, bindings: Bindings) -> Assignable:
        value, modifiers = (
            self._conversions.plain(bindings[variable]),
            variable.head.declaration.modifiers,
        )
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
