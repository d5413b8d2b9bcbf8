"""What a call runs, what it expects of its arguments, and what it returns."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Final

from brevi.graph.expressions import NOTHING, Builtin, Call, Literal, Ref
from brevi.graph.facts import Flag, Kind, Passing
from brevi.graph.resolve.inference import Goal
from brevi.graph.resolve.overloads import formals, match
from brevi.graph.resolve.part import Part, remembered
from brevi.graph.resolve.values import (
    EXTERNAL,
    NULL,
    UNKNOWN,
    Above,
    Bindings,
    Class,
    External,
    Function,
    Instance,
    Intersection,
    Method,
    Symbol,
    Union,
    Unit,
    Value,
    Variable,
    facets,
    options,
)

_NO_ARGUMENTS: Final = Call(NOTHING)
_EVERY_ARGUMENT: Final = 1 << 30


class Calls(Part):
    # Signatures

    @remembered(())
    def signatures(self, callee: Value) -> tuple[Function, ...]:
        """The ways to call a value, in the order in which they are tried."""
        callee = self.evaluator.generics.concrete(callee)
        if isinstance(callee, Function):
            return self._overloads(callee)
        if type(callee) is Instance:
            member = self.evaluator.members.find(callee, self.evaluator.rules.call_member)
            return self.signatures(member) if member is not None else ()
        if type(callee) is Intersection or type(callee) is Union:
            return tuple([each for part in callee.parts for each in self.signatures(part)])
        return ()

    def _overloads(self, function: Function) -> tuple[Function, ...]:
        """A function's overloads or its stated type, if it has such; else its own signature."""
        symbol = function.head
        if not symbol.declaration.value:
            return (function,)
        stated = self.evaluator.value(symbol.unit, symbol.declaration.value)
        stated = self.values.substitute(stated, self.evaluator.generics.bindings(function))
        found = [
            self.values.make(type(function), each.head, each.parts)
            for part in facets(stated)
            for each in ((part,) if part.head is symbol else self.signatures(part))
        ]
        return tuple(found) or (function,)

    def construct_signatures(self, value: Value) -> tuple[Function, ...]:
        """The ways to apply `new` to an object that is not a class."""
        found: list[Function] = []
        for part in facets(self.evaluator.generics.concrete(value)):
            if type(part) is Instance:
                member = self.evaluator.members.find(part, self.evaluator.rules.new_member)
                found += self.signatures(member) if member is not None else ()
        return tuple(found)

    def constructed(self, value: Value) -> Value:
        """An instance of a class that was computed, such as the result of a mixin."""
        found: list[Value] = []
        for part in facets(self.evaluator.generics.concrete(value)):
            if type(part) is Class:
                found.append(part.parts[0])
            elif isinstance(part, Function):
                found.append(self.evaluator.rules.made_by(part))
            else:
                found += [
                    self.declared_result(each) for each in self.construct_signatures(part)[:1]
                ]
        return self.values.intersection(found)

    def created(self, cls: Value) -> Value:
        """The instance that a class creates; for `super`, an instance of the parent."""
        instance = self.evaluator.generics.concrete(cls.parts[0])
        if type(instance) is Above:
            parents = self.evaluator.hierarchy.parents(instance.head)
            is_class = parents and (
                type(parents[0]) is not Instance
                or parents[0].head.declaration.kind != Kind.INTERFACE
            )
            return parents[0] if is_class else EXTERNAL
        return instance

    @remembered(())
    def constructors(self, symbol: Symbol) -> tuple[Function, ...]:
        """The constructors of a class, in terms of its own type parameters."""
        rules = self.evaluator.rules
        for name in rules.constructors:
            member = rules.own_member(symbol, name)
            if member is None and rules.inherits_constructors:
                member = self.evaluator.members.inherited((symbol, name, 1))
            if member is not None:
                return self.signatures(rules.bind(member, self.values.make(Variable, symbol)))
        return ()

    def declared_result(self, function: Function) -> Value:
        """What a function returns, with its own type parameters left open."""
        symbol = function.head
        value = self.evaluator.value(symbol.unit, symbol.declaration.type)
        if value.variables and function.parts:
            return self.values.substitute(value, self.evaluator.generics.bindings(function))
        return value

    # Results

    def invoke(self, receiver: Value, method: str, unit: Unit, *arguments: Ref) -> Value:
        """The result of a call that the language makes on the source's behalf."""
        call = Call(NOTHING, arguments) if arguments else _NO_ARGUMENTS
        return self.result(self.evaluator.members.get(receiver, method), unit, call, NOTHING)

    def result(self, callee: Value, unit: Unit, call: Call, ref: Ref) -> Value:
        callee = self.evaluator.generics.concrete(callee)
        if callee is UNKNOWN:
            return callee
        if type(callee) is Union:
            results = [
                self.result(each, unit, call, ref) for each in callee.parts if each is not NULL
            ]
            return self.values.union(results)
        if type(callee) is External:
            return self._external_result(callee, unit, call)
        if type(facets(callee)[0]) is Class:
            return self._instantiate(facets(callee)[0], unit, call, ref)
        signatures = self._signatures_for(callee, call)
        if len(signatures) > 1 or (signatures and type(callee) is Intersection):
            signatures = self.evaluator.overloads.choose_for(callee, signatures, unit, call)
        results = [self._result_of(each, unit, call, ref) for each in signatures]
        return results[0] if len(set(results)) == 1 else UNKNOWN

    def _signatures_for(self, callee: Value, call: Call) -> Sequence[Function]:
        if call.new:
            return self.construct_signatures(callee) or self.signatures(callee)
        return self.signatures(callee)

    def _external_result(self, callee: Value, unit: Unit, call: Call) -> Value:
        """External code can hand back the project's objects only if it was given some."""
        rules = self.evaluator.rules
        if call.new:
            arguments = self.evaluator.each(unit, call.type_arguments) or callee.parts
            return self.values.make(External, callee.head, arguments)
        if callee.parts or call.type_arguments:
            return UNKNOWN
        if not rules.externals_are_closed:
            for argument in call.arguments:
                node = unit.expressions[argument]
                if type(node) is not Literal and (type(node) is not Builtin or node.arguments):
                    return UNKNOWN
        return EXTERNAL

    def _result_of(self, function: Function, unit: Unit, call: Call, ref: Ref) -> Value:
        symbol = function.head
        if call.new and symbol.declaration.members and not symbol.unit.standard:
            return self.evaluator.rules.made_by(function)
        result = self.evaluator.value(symbol.unit, symbol.declaration.type)
        if not result.variables:
            return result
        bindings = self.evaluator.generics.bindings(function)
        wanted = [variable for variable in result.variables if variable not in bindings]
        if wanted:
            own = self.evaluator.rules.type_parameters(symbol)
            inferred = self._infer(function, own, wanted, result, unit, call, ref, _EVERY_ARGUMENT)
            bindings = {**bindings, **inferred}
        return self.values.substitute(result, bindings)

    def _instantiate(self, cls: Value, unit: Unit, call: Call, ref: Ref) -> Value:
        written = cls.parts[0]
        if type(written) is not Instance:
            return written
        own = self.evaluator.rules.type_parameters(written.head)
        generic = self.evaluator.generics.generic_instance(written.head)
        if len(written.parts) >= len(generic.parts):
            return written
        chosen = self._chosen_constructors(written.head, unit, call)
        function = chosen[0] if chosen else None
        bindings = self._infer(function, own, own, generic, unit, call, ref, _EVERY_ARGUMENT)
        parts = written.parts + tuple([bindings[variable] for variable in own])
        return self.values.make(Instance, written.head, parts)

    def _chosen_constructors(self, symbol: Symbol, unit: Unit, call: Call) -> list[Function]:
        constructors = self.constructors(symbol)
        return self.evaluator.overloads.choose(constructors, unit, call) if constructors else []

    def _infer(
        self,
        function: Function | None,
        own: tuple[Value, ...],
        wanted: Collection[Value],
        result: Value,
        unit: Unit,
        call: Call,
        ref: Ref,
        before: int,
    ) -> Bindings:
        """Bind the wanted variables. Only lambdas ahead of argument `before` are looked into."""
        evaluator = self.evaluator
        bindings: Bindings = {}
        if call.type_arguments:
            bindings.update(zip(own, evaluator.each(unit, call.type_arguments), strict=False))
        goal = Goal([variable for variable in wanted if variable not in bindings])
        if function is not None and goal.variables:
            self._infer_from_arguments(function, goal, unit, call, before)
        for variable, candidates in goal.candidates.items():
            known = [each for each in candidates if each is not UNKNOWN]
            if known:
                bindings[variable] = evaluator.rules.join(known)
        left = [variable for variable in wanted if variable not in bindings]
        if left and before != _EVERY_ARGUMENT and ref in unit.facts.expected:
            goal = Goal(left)
            evaluator.inference.unify(result, evaluator.expected(unit, ref), goal)
            bindings.update({variable: found[0] for variable, found in goal.candidates.items()})
        for variable in own:
            if variable not in bindings:
                bindings[variable] = evaluator.generics.default(variable, bindings)
        return bindings

    def _infer_from_arguments(
        self, function: Function, goal: Goal, unit: Unit, call: Call, before: int
    ) -> None:
        evaluator = self.evaluator
        goal.known = evaluator.generics.bindings(function)
        parameters = function.head.declaration.parameters
        if type(function) is Method and parameters and parameters[0].type and function.parts:
            receiver = function.parts[-1]
            if function.head.declaration.flags & Flag.CLASS_METHOD:
                receiver = self.values.class_of(receiver)
            pattern = evaluator.value(function.head.unit, parameters[0].type)
            evaluator.inference.unify(pattern, receiver, goal)
        for position, formal in enumerate(match(formals(function), call)[0]):
            if formal is None or not formal.type:
                continue
            argument = call.arguments[position]
            goal.reads_lambdas = position < before or argument not in unit.facts.expected
            if goal.reads_lambdas or type(unit.expressions[argument]) is not Call:
                # A constructor's pattern is in terms of its class, which its parts translate.
                pattern = evaluator.value(function.head.unit, formal.type)
                if function.head.declaration.kind in (Kind.CONSTRUCTOR, Kind.SIGNATURE):
                    pattern = evaluator.overloads.formal_type(function, formal)
                if goal.concerns(pattern):
                    evaluator.inference.unify(pattern, evaluator.value(unit, argument), goal)

    # Expectations

    def argument_type(self, unit: Unit, ref: Ref, position: int) -> Value:
        """The type that a call expects at a position, as far as its other arguments settle it."""
        call = unit.expressions[ref]
        assert type(call) is Call
        found: list[Value] = []
        for callee in options(self.evaluator.concrete(unit, call.callee)):
            if type(callee) is Class:
                found += self._constructor_argument(callee, unit, call, ref, position)
            elif signatures := self._signatures_for(callee, call):
                for function in self.evaluator.overloads.choose(signatures, unit, call):
                    own = self.evaluator.rules.type_parameters(function.head)
                    found.append(self._argument(function, own, None, unit, call, ref, position))
        return self.values.union(found) if found else UNKNOWN

    def _constructor_argument(
        self, cls: Value, unit: Unit, call: Call, ref: Ref, position: int
    ) -> list[Value]:
        instance = self.created(cls)
        if type(instance) is not Instance:
            return []
        generic = self.evaluator.generics.generic_instance(instance.head)
        given = dict(zip(generic.parts, instance.parts, strict=False))
        own = generic.parts[len(instance.parts) :]
        return [
            self.values.substitute(
                self._argument(each, own, generic, unit, call, ref, position), given
            )
            for each in self._chosen_constructors(instance.head, unit, call)
        ]

    def _argument(
        self,
        function: Function,
        own: tuple[Value, ...],
        created: Value | None,
        unit: Unit,
        call: Call,
        ref: Ref,
        position: int,
    ) -> Value:
        formal = match(formals(function), call)[0][position]
        if formal is None:
            return UNKNOWN
        declared = self.evaluator.value(function.head.unit, formal.type)
        bindings = self.evaluator.generics.bindings(function)
        if created is not None:
            declared, bindings = self.values.substitute(declared, bindings), {}
        wanted = [variable for variable in declared.variables if variable not in bindings]
        if wanted:
            stated = not function.head.declaration.flags & Flag.INFERRED
            result = created or (self.declared_result(function) if stated else UNKNOWN)
            inferred = self._infer(function, own, wanted, result, unit, call, ref, position)
            bindings = {**inferred, **bindings}
            for variable in wanted:
                bindings[variable] = self._within_bound(variable, bindings)
        return self.values.substitute(declared, bindings)

    def _within_bound(self, variable: Value, bindings: Bindings) -> Value:
        """A variable inferred from the very lambda being typed says less than its bound."""
        value = bindings.get(variable, variable)
        if isinstance(value.head, Symbol) and value.head.declaration.kind == Kind.LAMBDA:
            return self.values.substitute(self.evaluator.generics.bound(variable), bindings)
        return value

    def parameter_type(self, expected: Value, position: int) -> Value:
        """The type of a lambda's parameter, given the type that is expected of the lambda."""
        found: list[Value] = []
        for option in options(self.evaluator.generics.concrete(expected)):
            for signature in self.evaluator.rules.function_type(option):
                parameters = formals(signature)
                if parameters and (
                    position < len(parameters) or parameters[-1].passing == Passing.REST
                ):
                    formal = parameters[min(position, len(parameters) - 1)]
                    found.append(self.evaluator.overloads.formal_type(signature, formal))
                    break
        return self.values.union(found) if found else UNKNOWN
