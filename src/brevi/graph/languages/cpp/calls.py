"""Resolves a call to the function that it runs and the type that it returns.

For `swap(a, b)`, the candidates are those that `scopes.py` finds for the name and those that
`adl.py` finds for the arguments. `overloads.py` chooses one. `definitions.py` then leads from its
declaration to its body, or `specializations.py` to the body for these template arguments.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brevi.graph import expressions as ex
from brevi.graph.facts import Kind
from brevi.graph.languages.c import ops as c_ops
from brevi.graph.languages.c.includes import Includes
from brevi.graph.languages.cpp import names, ops
from brevi.graph.languages.cpp.adl import ArgumentLookup
from brevi.graph.languages.cpp.definitions import Definitions, is_member
from brevi.graph.languages.cpp.macro_types import MacroTypes
from brevi.graph.languages.cpp.members import Classes
from brevi.graph.languages.cpp.overloads import Overloads
from brevi.graph.languages.cpp.qualifiers import (
    Typed,
    functions_in,
    is_class,
    is_dependent,
    lacks_arguments,
    standard_name,
)
from brevi.graph.languages.cpp.ranking import Arguments, Match
from brevi.graph.languages.cpp.scopes import Scopes
from brevi.graph.languages.cpp.specializations import Specializations
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.rules import ResolvedCall
from brevi.graph.resolve.values import (
    EXTERNAL,
    UNKNOWN,
    Alias,
    Class,
    External,
    Function,
    FunctionVariable,
    Instance,
    Unit,
    Value,
)

_ARROWS: Final = 8
"""How many `operator->` in a row are followed."""
_TEMPORARIES: Final = (ex.Call, ex.Literal, ex.Builtin, ex.TupleOf, ex.Declared, ex.IfFrom)
_COMPUTED: Final = (ops.CAST, ops.ARITHMETIC, ops.LOGIC, ops.ADDRESS, ops.THIS)


_UNRESOLVED: Final = ResolvedCall(UNKNOWN, UNKNOWN)


class Calls(Component):
    def __init__(
        self,
        evaluator: Evaluator,
        types: Classes,
        scopes: Scopes,
        overloads: Overloads,
        definitions: Definitions,
        includes: Includes,
    ) -> None:
        super().__init__(evaluator)
        self._types = types
        self._scopes = scopes
        self.adl = ArgumentLookup(evaluator, types, scopes)
        self._overloads = overloads
        self._definitions = definitions
        self._specializations = Specializations(evaluator, types, definitions, includes)
        self.macros = MacroTypes(evaluator, types, scopes, includes, self.typed)

    def typed(self, unit: Unit, ref: ex.Ref) -> Typed:
        """The type of an expression, whose `reference` says whether it is a temporary."""
        value = self.evaluator.value(unit, ref)
        type_, is_const, reference = self._types.peel(value)
        node = unit.expressions[ref]
        if type(value) is External and isinstance(node, (ex.FreeName, ex.Member)):
            return Typed(EXTERNAL)  # the name is that of a library's variable, not of its type
        if type(value) is Alias and value.head.unit.facts.language == "c":
            return Typed(UNKNOWN)
        if type(node) is ex.Annotated:
            node = unit.expressions[node.value]
            is_temporary = type(node) is ex.Operation and node.name in (ops.CAST, ops.THIS)
        elif type(node) is ex.FreeName or (
            type(node) is ex.Operation and node.name == c_ops.EXPAND
        ):
            is_temporary = reference == names.RVALUE  # what a macro stands for
        else:
            is_temporary = isinstance(node, _TEMPORARIES) or (
                type(node) is ex.Operation and node.name in _COMPUTED
            )
        is_temporary = is_temporary and reference != names.LVALUE
        return Typed(type_, is_const, names.RVALUE if is_temporary else names.LVALUE)

    @memoised(_UNRESOLVED)
    def outcome(self, key: tuple[Unit, ex.Ref]) -> ResolvedCall:
        unit, ref = key
        call = unit.expressions[ref]
        assert type(call) is ex.Call
        callee, node = self.evaluator.value(unit, call.callee), unit.expressions[call.callee]
        if type(callee) is Function and callee.head.declaration.kind == Kind.MACRO:
            return ResolvedCall(callee, self.macros.result(unit, call, callee.head))
        if type(node) is ex.FreeName and not node.context:
            return self._in_macro(unit, callee)
        functions = functions_in(callee)
        is_unqualified = type(node) is ex.FreeName or type(node) is ex.UnionOf
        if not functions and (
            callee is UNKNOWN or (type(callee) is External and not is_unqualified)
        ):
            return ResolvedCall(callee, self._external_result(callee, call))
        count = call.labels.index(ex.SPREAD) if call.labels else len(call.arguments)
        values = tuple([self.typed(unit, each) for each in call.arguments[:count]])
        arguments = Arguments(
            values, self.evaluator.each(unit, call.type_arguments), is_open=bool(call.labels)
        )
        if type(callee) is Class or call.new:
            return self._create(unit, callee, arguments)
        if not functions and type(callee) is not External:
            return self._call_object(unit, callee, arguments)
        if functions and is_member(functions[0].head):
            arguments = arguments._replace(receiver=self._receiver(unit, node))
        elif is_unqualified:
            name = node.name if type(node) is ex.FreeName else self._name(unit, node)
            functions = tuple(dict.fromkeys([*functions, *self.adl.find(unit, name, values)]))
            if not functions:
                return ResolvedCall(callee, self._external_result(callee, call))
        outcome = self.run(unit, functions, arguments, is_sure=type(callee) is not External)
        if type(node) is ex.Annotated and isinstance(outcome.callee, Function):
            return ResolvedCall(
                self.values.make(FunctionVariable, outcome.callee.head), outcome.result
            )
        return outcome

    def _name(self, unit: Unit, node: ex.Expression) -> str:
        used = unit.expressions[node.options[0]] if type(node) is ex.UnionOf else node
        return used.name if type(used) is ex.Member else ""

    def _in_macro(self, unit: Unit, callee: Value) -> ResolvedCall:
        """A macro's body has no argument types, so an overloaded name stays unresolved."""
        functions = self._overloads.distinct(functions_in(callee))
        if len(functions) == 1:
            return ResolvedCall(self.defined(unit, functions[0]), UNKNOWN)
        return ResolvedCall(callee if type(callee) is External else UNKNOWN, UNKNOWN)

    def _external_result(self, callee: Value, call: ex.Call) -> Value:
        is_closed = callee is not UNKNOWN and not (
            callee.parts or call.arguments or call.type_arguments
        )
        return EXTERNAL if is_closed else UNKNOWN

    def _receiver(self, unit: Unit, node: ex.Expression) -> Typed:
        if type(node) is ex.FreeName:
            return Typed(UNKNOWN, self._scopes.scope((unit, node.context)).is_const, names.LVALUE)
        context = unit.expressions[node.context] if type(node) is ex.Member else node
        if (
            type(node) is not ex.Member
            or type(context) is not ex.Operation
            or context.name == ops.COLONS
        ):
            return Typed(UNKNOWN)
        if context.name == ops.DOT:
            return self.typed(unit, node.receiver)._replace(type=UNKNOWN)
        target = self._types.peel(self.arrow(self.evaluator.value(unit, node.receiver)))
        return Typed(UNKNOWN, target.is_const, names.LVALUE)

    def run(
        self,
        unit: Unit,
        functions: tuple[Function, ...],
        arguments: Arguments,
        *,
        is_sure: bool = True,
    ) -> ResolvedCall:
        """Choose an overload. `is_sure` says that no library has the name, so one must fit."""
        overloads = self._overloads
        matches = overloads.choose((functions, arguments))
        if not matches:
            usable = overloads.usable(functions, arguments)
            if len(usable) == 1 and is_sure and (is_member(usable[0].head) or len(functions) == 1):
                matches = (overloads.match(usable[0], arguments),)
            elif not (is_sure and usable) or any([each.head.unit.standard for each in functions]):
                return ResolvedCall(EXTERNAL, UNKNOWN)
        return self._outcome(unit, matches)

    def _outcome(self, unit: Unit, matches: Sequence[Match]) -> ResolvedCall:
        results = {self._overloads.result(each) for each in matches}
        result = results.pop() if len(results) == 1 else UNKNOWN
        if len(matches) == 1:
            body = self._specializations.body(unit, matches[0])
            return ResolvedCall(
                UNKNOWN if body is None else self.values.make(Function, body), result
            )
        is_external = matches and all([each.function.head.unit.standard for each in matches])
        return ResolvedCall(EXTERNAL if is_external else UNKNOWN, result)

    def defined(self, unit: Unit, function: Function) -> Value:
        symbol = self._definitions.of_function(unit, function.head)
        return UNKNOWN if symbol is None else self.values.make(Function, symbol)

    def _create(self, unit: Unit, callee: Value, arguments: Arguments) -> ResolvedCall:
        types = self._types
        written = (
            self.evaluator.generics.apply(callee, arguments.types)
            if type(callee) is Class
            else callee
        )
        instance = types.presumed(written)
        if not arguments.types and lacks_arguments(instance):
            instance = self._overloads.deduced_class(instance, arguments)
        if not is_class(instance) or instance.head.unit.standard:
            return ResolvedCall(
                UNKNOWN if is_dependent(instance) or instance is UNKNOWN else EXTERNAL, instance
            )
        whole = types.specialized(instance)
        if type(whole) is not Instance:
            return ResolvedCall(UNKNOWN, instance)
        constructors = functions_in(types.constructors(whole))
        arguments = arguments._replace(types=())
        matches = self._overloads.choose((constructors, arguments))
        is_copy = len(arguments.values) == 1 and any(
            [
                each.head is whole.head or each is instance
                for each in self._ancestors(arguments.values[0].type)
            ]
        )
        if is_copy:
            matches = tuple(
                [each for each in matches if each.wanted and each.wanted[0].type.head is whole.head]
            )
        if matches:
            return ResolvedCall(self._outcome(unit, matches).callee, instance)
        if is_copy and arguments.values[0] == Typed(instance, False, names.RVALUE):
            return ResolvedCall(EXTERNAL, instance)  # the copy of a temporary is elided
        if is_copy or not constructors or not arguments.values:
            return ResolvedCall(self.values.class_of(whole), instance)
        return ResolvedCall(self.run(unit, constructors, arguments).callee, instance)

    def _ancestors(self, type_: Value) -> list[Value]:
        return list(self._types.ancestors(type_)) if type(type_) is Instance else []

    def _call_object(self, unit: Unit, callee: Value, arguments: Arguments) -> ResolvedCall:
        """Call a functor, or a variable that holds a function."""
        types = self._types
        held, is_const, _ = types.peel(callee)
        variable = callee
        if type(callee) is Alias and callee.head.unit.standard and callee.parts:
            variable = callee.parts[0]
        if (
            type(variable) is not Alias
            or variable.head.unit.standard
            or variable.head.declaration.kind == Kind.ALIAS
        ):
            variable = self.values.make(FunctionVariable, None)
        if isinstance(held, Function):
            return ResolvedCall(
                variable, self._overloads.result(self._overloads.match(held, arguments))
            )
        signature = types.plain(types.pointee(held) or held)
        if standard_name(signature) == "__function" and signature.parts:
            return ResolvedCall(variable, signature.parts[0])
        functions = functions_in(types.find(held, "operator()")) if type(held) is Instance else ()
        if not functions:
            return ResolvedCall(variable, UNKNOWN)
        outcome = self.run(unit, functions, arguments._replace(receiver=Typed(UNKNOWN, is_const)))
        return (
            ResolvedCall(variable, outcome.result) if functions[0].head.unit.standard else outcome
        )

    def invoke(self, receiver: Value, name: str, *arguments: Typed) -> Value:
        """The result of an implicit call, such as that of `operator*` or `begin`."""
        type_, is_const = self._types.presumed(receiver), self._types.peel(receiver).is_const
        functions = functions_in(self._types.find(type_, name)) if type(type_) is Instance else ()
        given = Arguments(arguments, (), Typed(UNKNOWN, is_const, names.LVALUE))
        return self.common_result(functions, given)

    def operator(self, unit: Unit, name: str, operands: list[Typed]) -> Value:
        """The function that an operator runs, if just one fits: a member, or else a free one."""
        left, is_const, reference = operands[0]
        members = functions_in(self._types.find(left, name)) if type(left) is Instance else ()
        given = Arguments(tuple(operands[1:]), (), Typed(UNKNOWN, is_const, reference))
        matches = self._overloads.choose((members, given)) if members else ()
        if not matches:
            functions = tuple(self.adl.find(unit, name, operands))
            matches = self._overloads.choose((functions, Arguments(tuple(operands))))
        return self._outcome(unit, matches).callee

    def fits(self, functions: tuple[Function, ...], arguments: Arguments) -> bool:
        return bool(self._overloads.choose((functions, arguments)))

    def common_result(self, functions: tuple[Function, ...], arguments: Arguments) -> Value:
        results = {
            self._overloads.result(each) for each in self._overloads.choose((functions, arguments))
        }
        return results.pop() if len(results) == 1 else UNKNOWN

    @memoised(UNKNOWN)
    def arrow(self, value: Value) -> Value:
        """The object whose members `->` reaches."""
        for _ in range(_ARROWS):
            type_ = self._types.presumed(value)
            if type(type_) is not Instance:
                return type_ if type(type_) is External else UNKNOWN
            if (pointee := self._types.pointee(type_)) is not None:
                return pointee
            if self._types.member(type_, "operator->") is UNKNOWN:
                return type_  # C's facts treat a pointer as its target
            value = self.invoke(value, "operator->")
        return UNKNOWN
