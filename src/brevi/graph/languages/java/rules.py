"""How names, members and operations resolve in Java. `scopes.py` has the order of lookup."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brevi.graph.expressions import Call, FreeName, Import, Opcode, Operation, Ref
from brevi.graph.facts import Flag, Kind
from brevi.graph.languages.java import ops
from brevi.graph.languages.java.conversions import Conversions, is_primitive
from brevi.graph.languages.java.lambdas import Lambdas
from brevi.graph.languages.java.names import ARRAY, CONSTRUCTOR, METHOD, TYPE, package_key
from brevi.graph.languages.java.overloads import JavaOverloads
from brevi.graph.languages.java.packages import Packages
from brevi.graph.languages.java.scopes import Scopes
from brevi.graph.resolve.assignability import Assignable
from brevi.graph.resolve.component import memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.hierarchy import Ancestor, classes_first
from brevi.graph.resolve.missing import ANY_NAME
from brevi.graph.resolve.overloads.policy import CallSite
from brevi.graph.resolve.rules import Rules
from brevi.graph.resolve.values import (
    EXTERNAL,
    EXTERNAL_MEMBER,
    UNKNOWN,
    Alias,
    BoundSuper,
    Class,
    External,
    Function,
    Instance,
    Module,
    Symbol,
    TypeVariable,
    Unit,
    Value,
    class_symbol,
    conjuncts,
    standard_name,
)


class JavaRules(Rules):
    constructors = (CONSTRUCTOR,)
    inherits_constructors = False
    root = "Object"
    markers = ("Cloneable", "Enum", "RandomAccess", "Serializable")
    tuple_type = ARRAY
    operation_evidence = ops.EVIDENCE

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self._packages = Packages(evaluator)
        self._scopes = Scopes(evaluator, self._packages)
        self._conversions = Conversions(evaluator)
        self._lambdas = Lambdas(evaluator, self._conversions)
        self.overloads = JavaOverloads(evaluator, self._conversions, self._lambdas)

    # Names

    def module(self, unit: Unit, specifier: str) -> Value:
        return self._packages.qualified((unit.folder, specifier))

    def missing_name(self, unit: Unit, ref: Ref, node: Import) -> str:
        value = self.evaluator.value(unit, ref)
        if ref in unit.facts.wildcards:
            is_lost = type(value) is External or (
                type(value) is Module and not self.files.providers(package_key(node.module))
            )
            name = ANY_NAME if is_lost else ""
        elif type(value) is External or value is UNKNOWN:
            name = METHOD.name(TYPE.name(node.name)) or node.module.rpartition(".")[2]
        else:
            return ""
        return name if name and self._packages.looks_own(unit, node.module) else ""

    def module_member(self, module: Module, name: str) -> Value | None:
        if METHOD.has(name):
            return EXTERNAL_MEMBER
        return self._packages.member(module, TYPE.name(name))

    def names_a_type(self, member: str) -> bool:
        return TYPE.has(member) or (
            member[:1].isupper() and not member.isupper() and member.isidentifier()
        )

    def free(self, unit: Unit, name: FreeName) -> Value:
        return self._scopes.find(unit, name)

    def is_library_name(self, unit: Unit, name: str) -> bool:
        """An import by name says where it is from. `missing_name` tells the project's own."""
        module = unit.symbol(0)
        return any([self.files.member(module, key) for key in (name, TYPE.key(name))])

    def denotation(self, unit: Unit, ref: Ref) -> Value:
        """A call denotes the overload that it runs, and a generated accessor denotes its field."""
        evaluator, node = self.evaluator, unit.expressions[ref]
        if type(node) is Call:
            functions = self._functions(evaluator.value(unit, node.callee), node)
            return self._only(self.overloads.choose(functions, CallSite(unit, node)))
        if type(node) is Operation and node.name == ops.CAPTURED:
            return self._hiding_field(unit, node) or EXTERNAL
        if type(node) is Operation and node.name == ops.REFERENCE:
            value = evaluator.value(unit, node.operands[0])
            if len(functions := self._functions(value)) > 1:
                return self._only(self.overloads.choose_for_reference(functions, unit, ref))
        else:
            value = evaluator.value(unit, ref)
        return self._accessed(value) or value

    def _hiding_field(self, unit: Unit, captured: Operation) -> Value | None:
        classes = self.evaluator.each(unit, captured.operands[1:])
        return self._scopes.inherited_field(classes, captured.detail)

    def _functions(self, callee: Value, call: Call | None = None) -> Sequence[Function]:
        if call is not None and call.new and (cls := class_symbol(callee)):
            return self.evaluator.calls.constructors(cls)
        return [each for each in conjuncts(callee) if isinstance(each, Function)]

    def _only(self, functions: Sequence[Function]) -> Value:
        return (self._accessed(functions[0]) or functions[0]) if len(functions) == 1 else UNKNOWN

    def _accessed(self, method: Value) -> Value | None:
        """Return the field for which a method was generated, if it was."""
        for each in conjuncts(method):
            if isinstance(each, Function) and each.head.declaration.kind == Kind.METHOD:
                owner = each.head.owner
                if owner.declaration.kind == Kind.FIELD:
                    return self.evaluator.declared(owner)
        return None

    @memoised(None)
    def builtin(self, name: str) -> Symbol | None:
        return self.stub_class("java.lang", name)

    def stub_class(self, package: str, name: str) -> Symbol | None:
        unit = self.evaluator.standard(package)
        return class_symbol(self.own_member(unit.symbol(0), TYPE.key(name))) if unit else None

    # Types

    def has_root(self, symbol: Symbol) -> bool:
        return not is_primitive(self.values.make(Instance, symbol))

    def order(self, lines: list[list[Ancestor]]) -> list[Ancestor]:
        return classes_first(lines)

    def assignable(self, value: Value, wanted: Value) -> Assignable | None:
        if isinstance(value, Function) or type(value) is Class:
            return self._lambdas.assignable(value, wanted)
        return self._conversions.assignable(value, wanted)

    def join(self, values: Sequence[Value]) -> Value:
        return self._conversions.boxed(self._conversions.common(values))

    def evaluate_operation(self, unit: Unit, operation: Operation) -> Value:
        evaluator = self.evaluator
        name, subject = operation.name, operation.operands[0]
        if name == ops.RESULT:
            return evaluator.calls.expected_result(evaluator.expected(unit, subject))
        written = evaluator.value(unit, subject)
        if name == ops.REFERENCE:
            is_unseen = written is UNKNOWN or type(written) is External
            return evaluator.value(unit, operation.operands[1]) if is_unseen else written
        if name == ops.ACCESSED:
            return self._accessed(written) or UNKNOWN
        if name == ops.CAPTURED:
            return self._hiding_field(unit, operation) or written
        if name == ops.LINK and type(written) is not Alias:
            return self._only(self._functions(evaluator.value(unit, operation.operands[1])))
        if name == ops.LINK:
            return written
        if name == ops.CASE:
            subject_type = evaluator.concrete(unit, operation.operands[1])
            constant = self._enum_constant(subject_type, operation.detail)
            return constant or self._label_in_scope(written)
        if name == ops.JOIN:
            return self._conversions.common([written])
        value = evaluator.generics.concrete(written)
        if name == ops.ARITHMETIC:
            right = evaluator.concrete(unit, operation.operands[1])
            return self._conversions.arithmetic(operation.detail, value, right)
        if name == ops.ITERATE:
            return self._element(value, unit)
        if name == ops.COMPONENT:
            return self._component(value, int(operation.detail))
        if name == ops.COLLECT:
            return self._collected(written, evaluator.value(unit, operation.operands[1]), unit)
        return self._qualified_receiver(name, value)

    def _label_in_scope(self, field: Value) -> Value:
        """A field that holds an object is no `case` label: the label is a library's constant."""
        held = self.evaluator.generics.concrete(field)
        if type(held) is not Instance or held.head.unit.standard:
            return field
        return field if held.head.declaration.kind == Kind.ENUM else EXTERNAL

    def _enum_constant(self, subject: Value, name: str) -> Value | None:
        """Look up the label of a `case`, unless the subject may be a number or a string."""
        if type(subject) is External and subject.head:
            return EXTERNAL
        if type(subject) is Instance and subject.head.declaration.kind == Kind.ENUM:
            return self.evaluator.members.get(subject, name)
        return None

    def _element(self, container: Value, unit: Unit) -> Value:
        invoke = self.evaluator.calls.invoke
        return invoke(invoke(container, METHOD.key("iterator"), unit), METHOD.key("next"), unit)

    def _component(self, record: Value, position: int) -> Value:
        components = record.head.declaration.parameters if type(record) is Instance else ()
        if position >= len(components):
            return UNKNOWN
        return self.evaluator.members.get(record, components[position].name)

    def _collected(self, result: Value, stream: Value, unit: Unit) -> Value:
        """Replace the placeholder `Element_` in a collector's stub with the stream's element."""
        name = standard_name(result)
        if name == "Element_":
            return self._element(stream, unit)
        if not name:
            return result
        parts = tuple([self._collected(part, stream, unit) for part in result.parts])
        return self.values.make(Instance, result.head, parts)

    def _qualified_receiver(self, keyword: Opcode, value: Value) -> Value:
        """Evaluate `Outer.this`, `Outer.super` or `Interface.super`."""
        if type(value) is not Class or type(value.parts[0]) is not Instance:
            return EXTERNAL
        symbol = value.parts[0].head
        this = self.values.make(TypeVariable, symbol)
        if keyword == ops.THIS or symbol.declaration.kind == Kind.INTERFACE:
            return this
        return self.values.make(BoundSuper, symbol, (this,))

    # Members and calls

    def is_visible(self, symbol: Symbol, unit: Unit) -> bool:
        flags = symbol.declaration.flags
        if symbol.unit is unit or symbol.unit.standard:
            return True
        if flags & Flag.PACKAGE_PRIVATE:
            return symbol.unit.facts.namespace == unit.facts.namespace
        return not flags & Flag.PRIVATE

    def function_type(self, wanted: Value) -> Sequence[Function]:
        return self._lambdas.function_type(wanted)

    def result_given(self, function: Function, types: Sequence[Value]) -> Value:
        return self._lambdas.result_given(function, types)


RULES: Final = JavaRules
