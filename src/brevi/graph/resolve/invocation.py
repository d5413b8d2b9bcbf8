"""Works out what one call returns, and what type it expects of each argument.

Both need the chosen overload and the inferred type arguments. The *expected type* of an argument
is how a lambda's parameters get their types.

    def map[A, B](items: list[A], f: Callable[[A], B]) -> list[B]
    map(carts, lambda c: c.total())

`argument_type(1)` infers A from `carts` alone, so `c` is a Cart. `result` can then read the
lambda's body, and infers B from it.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import Builtin, Call, Literal, Ref
from brevi.graph.facts import Flag, Kind
from brevi.graph.resolve.inference import InferenceContext
from brevi.graph.resolve.overloads.policy import CallSite
from brevi.graph.resolve.values import (
    EXTERNAL,
    NULL,
    UNKNOWN,
    Bindings,
    BoundMethod,
    Class,
    External,
    Function,
    Instance,
    Intersection,
    Nominal,
    Symbol,
    Union,
    Unit,
    Value,
    conjuncts,
    options,
)

if TYPE_CHECKING:
    from brevi.graph.resolve.evaluator import Evaluator

_EVERY_ARGUMENT: Final = 1 << 30


class Invocation:
    def __init__(self, evaluator: Evaluator, unit: Unit, call: Call, ref: Ref) -> None:
        self.evaluator = evaluator
        self.values = evaluator.values
        self.unit = unit
        self.call = call
        self.ref = ref

    # Results

    def result(self, callee: Value) -> Value:
        callee = self.evaluator.generics.concrete(callee)
        if callee is UNKNOWN:
            return callee
        if type(callee) is Union:
            return self.values.union(
                [self.result(each) for each in callee.parts if each is not NULL]
            )
        if type(callee) is External:
            return self._external_result(callee)
        if type(conjuncts(callee)[0]) is Class:
            return self._instantiate(conjuncts(callee)[0])
        signatures = self._signatures(callee)
        if len(signatures) > 1 or (signatures and type(callee) is Intersection):
            signatures = self._choose(signatures, callee)
        results = [self._result_of(each) for each in signatures]
        return results[0] if len(set(results)) == 1 else UNKNOWN

    def _signatures(self, callee: Value) -> Sequence[Function]:
        calls = self.evaluator.calls
        if self.call.new:
            return calls.construct_signatures(callee) or calls.signatures(callee)
        return calls.signatures(callee)

    def _choose(self, functions: Sequence[Function], callee: Value | None = None) -> list[Function]:
        return self.evaluator.overloads.choose(functions, CallSite(self.unit, self.call, callee))

    def _constructors(self, symbol: Symbol) -> list[Function]:
        """Return those of a class's constructors that the call may mean."""
        declared = self.evaluator.calls.constructors(symbol)
        return self._choose(declared) if declared else []

    def _external_result(self, callee: Value) -> Value:
        """External code can return the project's objects only if it was given some."""
        call = self.call
        if call.new:
            arguments = self.evaluator.each(self.unit, call.type_arguments) or callee.parts
            return self.values.make(External, callee.head, arguments)
        if callee.parts or call.type_arguments:
            return UNKNOWN
        if not self.evaluator.rules.externals_are_closed:
            for argument in call.arguments:
                node = self.unit.expressions[argument]
                if type(node) is not Literal and (type(node) is not Builtin or node.arguments):
                    return UNKNOWN
        return EXTERNAL

    def _result_of(self, function: Function) -> Value:
        evaluator, symbol = self.evaluator, function.head
        if self.call.new and symbol.declaration.members and not symbol.unit.standard:
            return evaluator.rules.made_by(function)
        result = evaluator.value(symbol.unit, symbol.declaration.type)
        if not result.variables:
            return result
        bindings = evaluator.generics.bindings(function)
        wanted: list[Nominal] = [each for each in result.variables if each not in bindings]
        if wanted:
            own = evaluator.rules.type_parameters(symbol)
            if any([each.head.declaration.value for each in wanted]):
                # A default may name the others, as in `get<In, Out = In>(token: Type<In>): Out`.
                wanted += [each for each in own if each not in wanted and each not in bindings]
            bindings = {**bindings, **self._infer(function, own, wanted)}
        return self.values.substitute(result, bindings)

    def _instantiate(self, cls: Value) -> Value:
        written = cls.parts[0]
        if type(written) is not Instance:
            return written
        if len(written.parts) >= len(self.evaluator.generics.generic_instance(written.head).parts):
            return written
        own = self.evaluator.rules.type_parameters(written.head)
        chosen = self._constructors(written.head)
        bindings = self._infer(chosen[0] if chosen else None, own, own)
        parts = written.parts + tuple([bindings[variable] for variable in own])
        return self.values.make(Instance, written.head, parts)

    # Type arguments

    def _infer(
        self,
        function: Function | None,
        own: tuple[Nominal, ...],
        wanted: Collection[Value],
        before: int = _EVERY_ARGUMENT,
        result: Value = UNKNOWN,
    ) -> Bindings:
        """Infer the wanted variables, and give the callee's other `own` ones their defaults.

        When typing the argument at position `before`, only the lambdas before it are read. If a
        variable is still open, `result` is unified with the type that is expected of the call.
        """
        evaluator, unit = self.evaluator, self.unit
        bindings: Bindings = dict(
            zip(own, evaluator.each(unit, self.call.type_arguments), strict=False)
        )
        context = InferenceContext([variable for variable in wanted if variable not in bindings])
        if function is not None and context.variables:
            self._infer_from_arguments(function, context, before)
        for variable, candidates in context.candidates.items():
            if known := [each for each in candidates if each is not UNKNOWN]:
                bindings[variable] = evaluator.rules.join(known)
        left = [variable for variable in wanted if variable not in bindings]
        if left and result.variables and self.ref in unit.facts.expected:
            context = InferenceContext(left)
            evaluator.inference.unify(result, evaluator.expected(unit, self.ref), context)
            bindings.update({variable: found[0] for variable, found in context.candidates.items()})
        for variable in own:
            if variable not in bindings:
                bindings[variable] = evaluator.generics.default(variable, bindings)
        return bindings

    def _infer_from_arguments(
        self, function: Function, context: InferenceContext, before: int
    ) -> None:
        evaluator, unit, call = self.evaluator, self.unit, self.call
        context.known = evaluator.generics.bindings(function)
        parameters = function.head.declaration.parameters
        if type(function) is BoundMethod and parameters and parameters[0].type and function.parts:
            receiver = function.parts[-1]
            if function.head.declaration.flags & Flag.CLASS_METHOD:
                receiver = self.values.class_of(receiver)
            pattern = evaluator.value(function.head.unit, parameters[0].type)
            evaluator.inference.unify(pattern, receiver, context)
        taken = evaluator.overloads.match(function, CallSite(unit, call))[0]
        for position, parameter in enumerate(taken):
            if parameter is None or not parameter.type:
                continue
            argument = call.arguments[position]
            context.reads_lambdas = position < before or argument not in unit.facts.expected
            if context.reads_lambdas or type(unit.expressions[argument]) is not Call:
                # An inherited constructor's types must be put in terms of the subclass.
                pattern = evaluator.value(function.head.unit, parameter.type)
                if function.head.declaration.kind in (Kind.CONSTRUCTOR, Kind.SIGNATURE):
                    pattern = evaluator.overloads.formal_type(function, parameter)
                if context.concerns(pattern):
                    evaluator.inference.unify(pattern, evaluator.value(unit, argument), context)

    # Expectations

    def argument_type(self, position: int) -> Value:
        """Return the type expected of an argument, as far as the other arguments settle it."""
        evaluator = self.evaluator
        found: list[Value] = []
        for callee in options(evaluator.concrete(self.unit, self.call.callee)):
            if type(callee) is Class:
                found += self._constructor_argument(callee, position)
            elif signatures := self._signatures(callee):
                for function in self._choose(signatures):
                    own = evaluator.rules.type_parameters(function.head)
                    found.append(self._argument(function, own, None, position))
        return self.values.union(found) if found else UNKNOWN

    def _constructor_argument(self, cls: Value, position: int) -> list[Value]:
        instance = self.evaluator.calls.created(cls)
        if type(instance) is not Instance:
            return []
        generic = self.evaluator.generics.generic_instance(instance.head)
        given = dict(zip(generic.parts, instance.parts, strict=False))
        own = self.evaluator.generics.variables(instance.head)[len(instance.parts) :]
        return [
            self.values.substitute(self._argument(each, own, generic, position), given)
            for each in self._constructors(instance.head)
        ]

    def _argument(
        self, function: Function, own: tuple[Nominal, ...], created: Value | None, position: int
    ) -> Value:
        evaluator = self.evaluator
        parameter = evaluator.overloads.match(function, CallSite(self.unit, self.call))[0][position]
        if parameter is None:
            return UNKNOWN
        declared = evaluator.value(function.head.unit, parameter.type)
        bindings = evaluator.generics.bindings(function)
        if created is not None:
            declared, bindings = self.values.substitute(declared, bindings), {}
        wanted = [variable for variable in declared.variables if variable not in bindings]
        if wanted:
            stated = not function.head.declaration.flags & Flag.INFERRED
            result = created or (evaluator.calls.declared_result(function) if stated else UNKNOWN)
            bindings = {**self._infer(function, own, wanted, position, result), **bindings}
            for variable in wanted:
                bindings[variable] = self._within_bound(
                    variable, bindings, self.call.arguments[position]
                )
        return self.values.substitute(declared, bindings)

    def _within_bound(self, variable: Nominal, bindings: Bindings, argument: Ref) -> Value:
        """If a variable was inferred to be the lambda or literal being typed, use its bound."""
        value = bindings.get(variable, variable)
        kind = value.head.declaration.kind if isinstance(value.head, Symbol) else ""
        is_literal = kind == Kind.OBJECT and value.head is self.unit.declared(argument)
        if kind == Kind.LAMBDA or is_literal:
            return self.values.substitute(self.evaluator.generics.bound(variable), bindings)
        return value
