"""How names and members resolve in C#. `scopes.py` has the order of lookup."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brevi.graph.expressions import Call, Declared, FreeName, Import, Member, Operation, Ref
from brevi.graph.facts import Kind
from brevi.graph.languages.csharp import ops
from brevi.graph.languages.csharp.callees import Callees
from brevi.graph.languages.csharp.conversions import Conversions
from brevi.graph.languages.csharp.denotation import Denotations
from brevi.graph.languages.csharp.lambdas import Lambdas, is_function
from brevi.graph.languages.csharp.names import (
    ARRAY,
    CONSTRUCTOR,
    MATRIX,
    OVERRIDE,
    PARTIAL,
    VIRTUAL,
    extension_property_key,
    is_type_name,
    type_key,
    type_name,
)
from brevi.graph.languages.csharp.namespaces import Namespaces
from brevi.graph.languages.csharp.operations import Operations
from brevi.graph.languages.csharp.overloads import CSharpOverloads
from brevi.graph.languages.csharp.scopes import Scopes
from brevi.graph.resolve.component import memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.hierarchy import Ancestor, classes_first
from brevi.graph.resolve.missing import ANY_NAME
from brevi.graph.resolve.rules import Rules
from brevi.graph.resolve.values import (
    EXTERNAL,
    UNKNOWN,
    Class,
    External,
    Function,
    Intersection,
    Module,
    Nominal,
    Symbol,
    Unit,
    Value,
    class_symbol,
    standard_name,
)


class CSharpRules(Rules):
    constructors = (CONSTRUCTOR,)
    inherits_constructors = False
    has_fragments = True
    root = "Object"
    markers = ("Attribute", "Delegate", "Enum", "EventArgs")
    tuple_type = ARRAY
    operation_evidence = ops.EVIDENCE

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self._namespaces = Namespaces(evaluator)
        self._scopes = Scopes(evaluator, self._namespaces)
        self._conversions = conversions = Conversions(evaluator)
        self._lambdas = Lambdas(evaluator, conversions)
        self._operations = Operations(evaluator, conversions)
        self.overloads = ranking = CSharpOverloads(
            evaluator, conversions, self._lambdas, self._namespaces
        )
        self._callees = Callees(evaluator, self._scopes, conversions, self._lambdas, ranking)
        self._denotations = Denotations(evaluator, conversions, ranking)

    # Names

    def module(self, unit: Unit, specifier: str) -> Value:
        return self._namespaces.namespace(specifier, unit)

    def missing_name(self, unit: Unit, ref: Ref, node: Import) -> str:
        """Projects add to the platform's namespaces, so those do not count as their own."""
        namespace, exists = self.evaluator.value(unit, ref), self._namespaces.exists
        name = namespace.head[0] if type(namespace) is Module else ""
        root = name.partition(".")[0]
        is_own = root not in ("", "System", "Microsoft") and exists(root)
        return ANY_NAME if is_own and not exists(name) else ""

    def imported(self, unit: Unit, specifier: str, name: str) -> Value:
        """Look up the namespace of a `using`, relative to `name`, the namespace that it is in."""
        while name and not self._namespaces.exists(f"{name}.{specifier.partition('.')[0]}"):
            name = name.rpartition(".")[0]
        return self.module(unit, f"{name}.{specifier}" if name else specifier)

    def module_member(self, module: Module, name: str) -> Value | None:
        return self._namespaces.member(module, name)

    def free(self, unit: Unit, name: FreeName) -> Value:
        scope, call = unit.symbol(name.declaration), unit.expressions[name.context]
        if type(call) is Call:
            return self._callees.free(scope, name.name, call)
        return self._scopes.find(scope, name.name, is_called=False)

    def denotation(self, unit: Unit, ref: Ref) -> Value:
        return self._denotations.of(unit, ref)

    def member_in_context(self, unit: Unit, member: Member) -> Value:
        """Look up a method, whose context is its call, or a type, whose context is a qualifier."""
        receiver = self.evaluator.value(unit, member.receiver)
        call = unit.expressions[member.context]
        if not is_type_name(member.name) and type(call) is Call:
            scope = unit.expressions[call.callee]
            assert type(scope) is Declared
            return self._called(receiver, member, unit.symbol(scope.declaration), call)
        if type(receiver) is not External:
            found = self.evaluator.members.get(receiver, member.name)
            if type(found) is not External:
                return found
        return self._namespaces.standard(member.name)

    def _called(self, receiver: Value, member: Member, scope: Symbol, call: Call) -> Value:
        found = self._callees.member(receiver, member.name, scope, call)
        written = scope.unit.expressions[member.receiver]
        if receiver is EXTERNAL and type(written) is FreeName:
            receiver = self.values.make(External, written.name)  # a library's type, if any
        elif type(receiver) is not Class or is_function(found):
            return found
        return self._callees.on_type(receiver, member.name, scope, call) or found

    @memoised(None)
    def builtin(self, name: str) -> Symbol | None:
        key = name if is_type_name(name) else type_name(name, int(name in (ARRAY, MATRIX)))
        found = self._namespaces.described(type_key(key))
        return found[0] if found else None

    # Types

    def primary(self, fragment: Symbol) -> Symbol:
        return self.fragments(fragment)[0]

    def fragments(self, primary: Symbol) -> Sequence[Symbol]:
        if PARTIAL in primary.declaration.modifiers and primary.declaration.kind in Kind.CLASSES:
            return self._namespaces.fragments(primary)
        return (primary,)

    def order(self, lines: list[list[Ancestor]]) -> list[Ancestor]:
        return classes_first(lines)

    def join(self, values: Sequence[Value]) -> Value:
        return self._conversions.common(values)

    def evaluate_operation(self, unit: Unit, operation: Operation) -> Value:
        subject = operation.operands[0]
        if operation.name == ops.QUALIFIER or operation.name == ops.EITHER:
            return self.evaluator.value(unit, subject)
        if operation.name == ops.TARGET:
            return self._conversions.plain(self.evaluator.expected(unit, subject))
        if operation.name == ops.RESULT:
            return self._lambdas.result(self.evaluator.expected(unit, subject))
        if operation.name == ops.QUALIFIED:  # the stubs have no namespaces to walk through
            found = self.evaluator.value(unit, subject)
            is_described = type(found) is External and self.builtin(operation.detail) is not None
            return self._namespaces.standard(operation.detail) if is_described else found
        if operation.name == ops.GROUP:
            group = self.evaluator.value(unit, subject)
            if type(group) is not Intersection or not is_function(group):
                return UNKNOWN
            return self._lambdas.converted(group, self.evaluator.value(unit, operation.operands[1]))
        if operation.name == ops.INVOKED:
            return self._callees.held(self.evaluator.value(unit, subject))
        if operation.name == ops.ATTRIBUTE:
            suffixed = self.evaluator.value(unit, subject)
            if type(suffixed) is Class:
                return suffixed
            plain = self.evaluator.value(unit, operation.operands[1])
            return plain if self._is_attribute(class_symbol(plain)) else suffixed
        return self._operations.evaluate(unit, operation)

    def _is_attribute(self, symbol: Symbol | None) -> bool:
        """A library's base class is assumed to be an attribute if its name ends in `Attribute`."""
        if symbol is None or symbol.declaration.kind != Kind.CLASS:
            return False
        mro = self.evaluator.hierarchy.mro(symbol)
        unseen = [each.head for each in mro.unseen_bases if type(each) is External]
        return self.builtin("Attribute") in mro.by_symbol or any(
            [name.endswith("Attribute") for name in unseen]
        )

    # Members and calls

    def missing_member(self, receiver: Value, name: str) -> Value | None:
        if standard_name(receiver) == "ValueTuple" and receiver.parts:
            names = str(receiver.parts[-1].head).split(",")
            return receiver.parts[names.index(name)] if name in names else None
        provided = self._namespaces.provided(extension_property_key(name))
        return self._callees.extension_property(receiver, provided) if provided else None

    def function_type(self, wanted: Value) -> Sequence[Function]:
        return self._lambdas.signature(wanted)

    def overrides(self, method: Nominal, base: Nominal) -> bool:
        """Without `override`, a member only hides its base class's."""
        if base.head.owner.declaration.kind == Kind.INTERFACE:
            return VIRTUAL in base.head.declaration.modifiers
        return OVERRIDE in method.head.declaration.modifiers


RULES: Final = CSharpRules
