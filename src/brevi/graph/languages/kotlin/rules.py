"""How names, members and operations resolve in Kotlin. `tower.py` has the order of lookup.

In a project with both languages these rules resolve the Java files too, and pass them to Java's.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brevi.graph.expressions import Call, FreeName, Member, Operation, Ref
from brevi.graph.facts import Kind
from brevi.graph.languages.java.conversions import is_primitive
from brevi.graph.languages.java.names import METHOD, TYPE
from brevi.graph.languages.java.ops import RESULT
from brevi.graph.languages.java.rules import JavaRules
from brevi.graph.languages.kotlin import ops
from brevi.graph.languages.kotlin.denotation import Denotations
from brevi.graph.languages.kotlin.names import (
    ACTUAL,
    EXPECT,
    FUNCTION,
    IMPORTED,
    MULTIFILE,
    NAMESPACES,
    facade_key,
    platforms_key,
)
from brevi.graph.languages.kotlin.overloads import KotlinOverloads, is_extension
from brevi.graph.languages.kotlin.packages import Packages
from brevi.graph.languages.kotlin.subtyping import Subtyping, has_receiver
from brevi.graph.languages.kotlin.tower import Tower
from brevi.graph.resolve.component import memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import (
    EXTERNAL,
    NEVER,
    UNKNOWN,
    Alias,
    Class,
    Constant,
    External,
    FunctionVariable,
    Instance,
    Module,
    Symbol,
    Tuple,
    Unit,
    Value,
    conjuncts,
    is_nominal,
    options,
)

_NOTHING: Final = ("Nothing", "kotlin.Nothing")


def _is_kotlin(unit: Unit) -> bool:
    return unit.facts.language == "kotlin"


class KotlinRules(JavaRules):
    calling_a_class_creates = True
    operation_evidence = ops.EVIDENCE
    call_member = METHOD.key("invoke")

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self._names = Packages(evaluator)
        self._denotations = Denotations(evaluator)
        self._subtyping = Subtyping(evaluator)
        self.overloads = overloads = KotlinOverloads(evaluator, self._subtyping, self.overloads)
        self._tower = Tower(evaluator, self._names, self._subtyping, overloads)

    # Names

    def module(self, unit: Unit, specifier: str) -> Value:
        if _is_kotlin(unit):
            return self._names.qualified((unit, specifier))
        return super().module(unit, specifier)

    def imported(self, unit: Unit, specifier: str, name: str) -> Value:
        if not (name and _is_kotlin(unit)):
            return super().imported(unit, specifier, name)
        holder = self.module(unit, specifier)
        found: list[Value] = []
        for namespace in NAMESPACES:
            found += self._names.within(unit, holder, namespace.key(name))
        return self.values.union(found) if found else EXTERNAL

    def free(self, unit: Unit, name: FreeName) -> Value:
        if not _is_kotlin(unit):
            found = super().free(unit, name)
            return self._facade_in_reach(unit, name.name) if found is UNKNOWN else found
        if name.context:
            return self._tower.free(unit, name)
        found = self._tower.find_type(unit, name)
        return NEVER if type(found) is External and found.head in _NOTHING else found

    def module_member(self, module: Module, name: str) -> Value | None:
        found = super().module_member(module, name)
        return self._facade(module.head[0], name) if found is UNKNOWN else found

    def is_library_name(self, unit: Unit, name: str) -> bool:
        if not _is_kotlin(unit):
            return super().is_library_name(unit, name)
        return bool(self.files.member(unit.symbol(0), IMPORTED.key(TYPE.name(METHOD.name(name)))))

    def denotation(self, unit: Unit, ref: Ref) -> Value:
        return (
            self._denotations.of(unit, ref) if _is_kotlin(unit) else super().denotation(unit, ref)
        )

    def member_in_context(self, unit: Unit, member: Member) -> Value:
        return self._tower.member(unit, member)

    @memoised(None)
    def builtin(self, name: str) -> Symbol | None:
        return self.stub_class("java.lang", name) or self.stub_class("kotlin", name)

    # Several files may share one facade class, which Java's rules would find ambiguous

    def _facade(self, package: str, name: str) -> Value:
        parts = self.files.provided(facade_key(package, TYPE.name(name)))
        return self.evaluator.declared(parts[0]) if parts else UNKNOWN

    def _facade_in_reach(self, unit: Unit, name: str) -> Value:
        starred = self.evaluator.each(unit, tuple(unit.facts.wildcards))
        packages = [unit.facts.namespace, *[e.head[0] for e in starred if type(e) is Module]]
        found = [self._facade(each, name) for each in packages if name[:1].isupper()]
        return next((each for each in found if each is not UNKNOWN), UNKNOWN)

    # An `expect` class and its `actual` ones are one type

    def primary(self, fragment: Symbol) -> Symbol:
        return (
            self._platforms(fragment)[0] if ACTUAL in fragment.declaration.modifiers else fragment
        )

    def fragments(self, primary: Symbol) -> Sequence[Symbol]:
        declaration = primary.declaration
        if MULTIFILE in declaration.modifiers:
            return self.files.provided(facade_key(primary.unit.facts.namespace, declaration.name))
        return self._platforms(primary) if EXPECT in declaration.modifiers else (primary,)

    @memoised(())
    def _platforms(self, symbol: Symbol) -> tuple[Symbol, ...]:
        """The `expect` class, and then the `actual` ones."""
        names: list[str] = []
        around = symbol
        while around.index:
            names.insert(0, around.declaration.name)
            around = around.owner
        found = self.files.provided(platforms_key(symbol.unit.facts.namespace, ".".join(names)))
        expected = [each for each in found if EXPECT in each.declaration.modifiers]
        if len(expected) != 1:
            return (symbol,)
        actual = [each for each in found if each is not expected[0]]
        return (expected[0], *sorted(actual, key=lambda each: "jvm" not in each.unit.folder))

    def own_member(self, symbol: Symbol, name: str) -> Value | None:
        declaration = symbol.declaration
        is_split = EXPECT in declaration.modifiers or MULTIFILE in declaration.modifiers
        if is_split and declaration.kind in Kind.CLASSES:
            return self.evaluator.fragments.member(symbol, name)
        return super().own_member(symbol, name)

    # Types

    def join(self, values: Sequence[Value]) -> Value:
        if any([type(each) is Constant for each in values]):
            return self._subtyping.common(values)
        return super().join(values)

    # Operations

    def evaluate_operation(self, unit: Unit, operation: Operation) -> Value:
        name, operands, evaluator = operation.name, operation.operands, self.evaluator
        if not _is_kotlin(unit) or name == RESULT:
            return super().evaluate_operation(unit, operation)
        if name == ops.RECEIVER or name == ops.IT:
            return self._lambda_input(unit, operation)
        if name == ops.OPERATOR:
            left = self._subtyping.plain(evaluator.value(unit, operands[1]))
            if is_primitive(self._conversions.unboxed(left)):
                right = self._subtyping.plain(evaluator.value(unit, operands[2]))
                return self._conversions.arithmetic(operation.detail, left, right)
        if name == ops.GUARDED:
            return evaluator.value(unit, operands[0 if self._holds(unit, operands[1]) else 2])
        first = evaluator.value(unit, operands[0])
        if name == ops.NULLABLE:
            return self._conversions.boxed(first)
        if name == ops.SCOPE:
            outer = evaluator.value(unit, operands[1]).parts
            return self.values.make(Tuple, None, (*self._receivers(first), *outer))
        if name == ops.INNERMOST:
            return evaluator.value(unit, operands[1]) if first is NEVER else first
        if name == ops.VALUE:
            return (self._names.singleton(first) or first) if type(first) is Class else first
        if name == ops.INSTANCE:
            return first.parts[0] if type(first) is Class else first
        if name == ops.CALLABLE and type(first) is Alias:
            is_unbound = type(evaluator.value(unit, operands[1])) is Class
            return evaluator.builtin(f"{FUNCTION}1", (UNKNOWN, first)) if is_unbound else UNKNOWN
        if name == ops.TESTED:
            return self._subtyping.completed(first, evaluator.value(unit, operands[1]))
        if name == ops.CONVERTED and first is UNKNOWN:
            interface = evaluator.value(unit, operands[1])
            return interface if self.function_type(interface) else first
        if name == ops.BRANCHES or name == ops.ELVIS:
            common = self._subtyping.common(evaluator.each(unit, operands))
            return first if name == ops.ELVIS and common is UNKNOWN else common
        return first  # the others only mark their operand

    def _holds(self, unit: Unit, guard: Ref) -> bool:
        """Whether a call such as `error(...)` is the library's, or else really never returns."""
        call = unit.expressions[guard]
        callee = self.evaluator.value(unit, call.callee) if type(call) is Call else UNKNOWN
        callee = conjuncts(callee)[0]
        is_ours = type(callee) is FunctionVariable or (
            is_nominal(callee) and not callee.head.unit.standard
        )
        return not is_ours or self.evaluator.concrete(unit, guard) is NEVER

    def _receivers(self, value: Value) -> list[Value]:
        """What a value adds to the implicit receivers. A class adds its ancestors' companions."""
        if type(value) is not Class:
            return [] if value is NEVER else [self._subtyping.plain(value)]
        found: list[Value] = [value]
        if type(value.parts[0]) is Instance:
            for symbol in self.evaluator.hierarchy.mro(value.parts[0].head).by_symbol:
                is_inherited = symbol is not value.parts[0].head
                if not (is_inherited and symbol.declaration.kind == Kind.INTERFACE):
                    singleton = self._names.singleton(self.evaluator.declared(symbol))
                    found += [singleton] if singleton else []
        return found

    def _lambda_input(self, unit: Unit, operation: Operation) -> Value:
        """Evaluate a lambda's receiver or its `it`, from the type that is expected of it."""
        evaluator = self.evaluator
        expected = evaluator.generics.concrete(evaluator.expected(unit, operation.operands[0]))
        found: list[Value] = []
        for type_ in options(expected):
            signatures = self.function_type(type_)
            if not signatures:
                found.append(UNKNOWN)
                continue
            types, receiver = evaluator.overloads.formal_types(signatures[0]), type_.parts[:1]
            if is_extension(signatures[0]):
                receiver = (types.pop(0),)
            elif not has_receiver(type_):
                receiver = ()
            if operation.name == ops.RECEIVER:
                found.append(receiver[0] if receiver else NEVER)
            else:
                found.append(types[0] if types else evaluator.value(unit, operation.operands[1]))
        return found[0] if len(set(found)) == 1 else UNKNOWN


RULES: Final = KotlinRules
