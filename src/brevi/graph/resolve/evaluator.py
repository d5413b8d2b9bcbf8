"""Evaluates an expression of `expressions.py` to a value of `values.py`.

Evaluation is lazy and memoised. Each kind of expression has one short method here, which passes
the work to a component or to the language's rules:

    Member(Call(FreeName("load")), "total")
    rules.free gives the function, Invocation its result, and members.get the member
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, Final

from brevi.graph import expressions as ex
from brevi.graph import frameworks
from brevi.graph.facts import Facts, Kind
from brevi.graph.resolve.assignability import Assignability
from brevi.graph.resolve.calls import Calls
from brevi.graph.resolve.fragments import Fragments
from brevi.graph.resolve.generics import Generics
from brevi.graph.resolve.hierarchy import Hierarchy
from brevi.graph.resolve.inference import Inference
from brevi.graph.resolve.invocation import Invocation
from brevi.graph.resolve.members import Members
from brevi.graph.resolve.missing import MissingImports
from brevi.graph.resolve.narrowing import Narrowing
from brevi.graph.resolve.packages import Packages
from brevi.graph.resolve.values import (
    NULL,
    UNKNOWN,
    Alias,
    BoundSuper,
    Computation,
    Constant,
    Deferred,
    Function,
    Instance,
    Symbol,
    Tuple,
    TypeVariable,
    Unit,
    Value,
    Values,
)

if TYPE_CHECKING:
    from brevi.graph.frameworks.base import Framework
    from brevi.graph.resolve.memo import Entry, Memo
    from brevi.graph.resolve.overloads.policy import Overloads
    from brevi.graph.resolve.project import Files
    from brevi.graph.resolve.rules import Rules

_RUNNING: Final[Entry] = (UNKNOWN, None, True)


class Evaluator:
    """Evaluates the files of one language, or of two that call each other, and no others."""

    def __init__(
        self,
        language: str,
        rules: Callable[[Evaluator], Rules],
        stub: Callable[[str], Facts | None],
        files: Files,
        memo: Memo,
    ) -> None:
        self.language = language
        self.files = files
        self.memo = memo
        self.values = Values()
        self.generics = Generics(self)
        self.hierarchy = Hierarchy(self)
        self.members = Members(self)
        self.assignability = Assignability(self)
        self.narrowing = Narrowing(self)
        self.inference = Inference(self)
        self.calls = Calls(self)
        self.fragments = Fragments(self)
        self.packages = Packages(self)
        self.missing_imports = MissingImports(self)
        self.rules = rules(self)
        self.overloads: Overloads = self.rules.overloads
        self._frameworks: dict[str, Framework] = {}
        self._stub = stub
        self._standard: dict[str, Unit | None] = {}
        self._bare: Evaluator | None = None
        if files.bare and files.installations(language):
            self._bare = Evaluator(language, rules, stub, files.bare, memo)

    def bare(self, unit: Unit) -> tuple[Evaluator, Unit]:
        """Return an evaluator that sees no installed package, and a file's unit in it.

        Whatever matches a library by name must use it. A name such as `fastapi.Request` is then
        the same whether or not the package is there, and wherever that declares it.
        """
        if self._bare is None or unit.standard:
            return self, unit
        return self._bare, self._bare.files.unit(unit.path)

    def frameworks_with(self, language: str, *hooks: str) -> list[Framework]:
        """Return a language's frameworks that have one of these methods of their own."""
        found = frameworks.of(language) if self.files.has_frameworks else ()
        return [each(self) for each in found if not vars(each).keys().isdisjoint(hooks)]

    def standard(self, name: str) -> Unit | None:
        """Return the stub of a library's module, if there is one."""
        if name not in self._standard:
            facts = self._stub(name)
            self._standard[name] = Unit(facts, standard=True) if facts else None
        return self._standard[name]

    def builtin(self, name: str, arguments: tuple[Value, ...] = ()) -> Value:
        if name == ex.NULL_TYPE:
            return NULL
        symbol = self.rules.builtin(name)
        return self.values.make(Instance, symbol, arguments) if symbol else UNKNOWN

    def value(self, unit: Unit, ref: ex.Ref) -> Value:
        # This is `@memoised`, inlined because it is the hottest path of a build.
        memo = self.memo
        table = unit.values
        entry = table.get(ref)
        if entry is None:
            if not memo.room:
                return memo.go_deeper(partial(self.value, unit, ref))
            table[ref] = _RUNNING
            start, cycles = len(memo.read_log), memo.cycles
            node = unit.expressions[ref]
            memo.room -= 1
            value: Value = _EVALUATE[type(node)](self, unit, node, ref)
            memo.room += 1
            memo.store(table, ref, value, start, cycles)
            return value
        known: Value = entry[0]
        _, reads, cyclic = entry
        if reads is not None:
            memo.read_log.append(reads)
        if cyclic:
            memo.cycles += 1
        return known

    def concrete(self, unit: Unit, ref: ex.Ref) -> Value:
        return self.generics.concrete(self.value(unit, ref))

    def each(self, unit: Unit, refs: tuple[ex.Ref, ...]) -> tuple[Value, ...]:
        """Evaluate several expressions."""
        return tuple([self.value(unit, ref) for ref in refs]) if refs else ()

    def declared(self, symbol: Symbol) -> Value:
        """Return the value of a declaration's name."""
        kind = symbol.declaration.kind
        if kind == Kind.TYPE_PARAMETER:
            return self.values.class_of(self.values.make(TypeVariable, symbol))
        if kind in Kind.CLASSES:
            symbol = self.rules.primary(symbol)
        value = self.values.make(_VALUE_KINDS[kind], symbol, self.rules.captured(symbol))
        return self.values.class_of(value) if kind in _TYPE_KINDS else value

    def expected(self, unit: Unit, ref: ex.Ref) -> Value:
        """Return the type that the surrounding code expects of an expression."""
        context = unit.facts.expected.get(ref)
        return self.value(unit, context) if context else UNKNOWN

    def _unknown(self, unit: Unit, node: ex.Unknown, ref: ex.Ref) -> Value:
        return UNKNOWN

    def _free(self, unit: Unit, node: ex.FreeName, ref: ex.Ref) -> Value:
        return self.rules.free(unit, node)

    def _declared(self, unit: Unit, node: ex.Declared, ref: ex.Ref) -> Value:
        return self.declared(unit.symbol(node.declaration))

    def _import(self, unit: Unit, node: ex.Import, ref: ex.Ref) -> Value:
        return self.rules.imported(unit, node.module, node.name)

    def _member(self, unit: Unit, node: ex.Member, ref: ex.Ref) -> Value:
        if node.context:
            return self.rules.member_in_context(unit, node)
        return self.members.get(self.value(unit, node.receiver), node.name)

    def _call(self, unit: Unit, node: ex.Call, ref: ex.Ref) -> Value:
        if (resolved := self.rules.resolve_call(unit, node, ref)) is not None:
            return resolved.result
        return Invocation(self, unit, node, ref).result(self.value(unit, node.callee))

    def _this(self, unit: Unit, node: ex.This, ref: ex.Ref) -> Value:
        return self.values.make(TypeVariable, unit.symbol(node.declaration))

    def _super(self, unit: Unit, node: ex.Super, ref: ex.Ref) -> Value:
        symbol = self.rules.primary(unit.symbol(node.declaration))
        return self.values.make(BoundSuper, symbol, (self.values.make(TypeVariable, symbol),))

    def _class_of(self, unit: Unit, node: ex.ClassOf, ref: ex.Ref) -> Value:
        return self.values.class_of(self.value(unit, node.value))

    def _named(self, unit: Unit, node: ex.NamedType, ref: ex.Ref) -> Value:
        return self.generics.apply(self.value(unit, node.name), self.each(unit, node.arguments))

    def _builtin(self, unit: Unit, node: ex.Builtin, ref: ex.Ref) -> Value:
        return self.builtin(node.name, self.each(unit, node.arguments))

    def _literal(self, unit: Unit, node: ex.Literal, ref: ex.Ref) -> Value:
        return self.values.make(Constant, node.text, (self.builtin(node.name),))

    def _annotated(self, unit: Unit, node: ex.Annotated, ref: ex.Ref) -> Value:
        return self.value(unit, node.value)

    def _union_of(self, unit: Unit, node: ex.UnionOf, ref: ex.Ref) -> Value:
        if len(node.options) == 1:
            return self.value(unit, node.options[0])
        return self.values.union(self.each(unit, node.options))

    def _intersection_of(self, unit: Unit, node: ex.IntersectionOf, ref: ex.Ref) -> Value:
        return self.values.intersection(self.each(unit, node.parts))

    def _tuple_of(self, unit: Unit, node: ex.TupleOf, ref: ex.Ref) -> Value:
        return self.values.make(Tuple, None, self.each(unit, node.items))

    def _parameter(self, unit: Unit, node: ex.InferredParameter, ref: ex.Ref) -> Value:
        if node.function not in unit.facts.expected:
            return UNKNOWN
        return self.calls.parameter_type(self.expected(unit, node.function), node.position)

    def _argument(self, unit: Unit, node: ex.ArgumentType, ref: ex.Ref) -> Value:
        call = unit.expressions[node.call]
        assert type(call) is ex.Call
        return Invocation(self, unit, call, node.call).argument_type(node.position)

    def _narrowed(self, unit: Unit, node: ex.Narrowed, ref: ex.Ref) -> Value:
        value, tested = self.value(unit, node.value), self.value(unit, node.type)
        return self.narrowing.narrow(value, tested, holds=node.holds)

    def _guarded(self, unit: Unit, node: ex.Guarded, ref: ex.Ref) -> Value:
        value, verdict = self.value(unit, node.value), self.value(unit, node.call)
        return self.narrowing.guard(value, verdict, holds=node.holds)

    def _operation(self, unit: Unit, node: ex.Operation, ref: ex.Ref) -> Value:
        return self.rules.evaluate_operation(unit, node)

    def _computed(self, unit: Unit, node: ex.ComputedType, ref: ex.Ref) -> Value:
        operands = self.each(unit, node.operands)
        variables = Tuple(None, operands).variables
        computation = Computation(node.name, operands, variables, node.detail)
        return self.values.make(Deferred, computation, variables)

    def _if_from(self, unit: Unit, node: ex.IfFrom, ref: ex.Ref) -> Value:
        bare, own = self.bare(unit)
        holds = bare.packages.may_be_from(own, node.name, node.packages)
        return self.value(unit, node.value if holds else node.otherwise)

    def _framework_value(self, unit: Unit, node: ex.FrameworkValue, ref: ex.Ref) -> Value:
        if not self.files.has_frameworks:
            return UNKNOWN
        if node.framework not in self._frameworks:
            self._frameworks[node.framework] = frameworks.named(node.framework)(self)
        return self._frameworks[node.framework].evaluate(unit, node)


_EVALUATE: Final[dict[type, Callable[[Evaluator, Unit, Any, ex.Ref], Value]]] = {
    ex.Unknown: Evaluator._unknown,
    ex.FreeName: Evaluator._free,
    ex.Declared: Evaluator._declared,
    ex.Import: Evaluator._import,
    ex.Member: Evaluator._member,
    ex.Call: Evaluator._call,
    ex.This: Evaluator._this,
    ex.Super: Evaluator._super,
    ex.ClassOf: Evaluator._class_of,
    ex.NamedType: Evaluator._named,
    ex.Builtin: Evaluator._builtin,
    ex.Literal: Evaluator._literal,
    ex.Annotated: Evaluator._annotated,
    ex.UnionOf: Evaluator._union_of,
    ex.IntersectionOf: Evaluator._intersection_of,
    ex.TupleOf: Evaluator._tuple_of,
    ex.InferredParameter: Evaluator._parameter,
    ex.ArgumentType: Evaluator._argument,
    ex.Narrowed: Evaluator._narrowed,
    ex.Guarded: Evaluator._guarded,
    ex.Operation: Evaluator._operation,
    ex.ComputedType: Evaluator._computed,
    ex.IfFrom: Evaluator._if_from,
    ex.FrameworkValue: Evaluator._framework_value,
}

_TYPE_KINDS: Final = Kind.CLASSES | {Kind.ALIAS}

_VALUE_KINDS: Final[dict[str, type[Value]]] = {
    **dict.fromkeys(Kind.CLASSES | {Kind.OBJECT, Kind.NAMESPACE, Kind.MODULE}, Instance),
    **dict.fromkeys(Kind.FUNCTIONS | {Kind.MACRO}, Function),
    **dict.fromkeys((Kind.ALIAS, Kind.VARIABLE, Kind.FIELD, Kind.PROPERTY), Alias),
}
