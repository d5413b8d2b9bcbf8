"""Python's rules for resolving names, types and members."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brevi.graph.edges import Edge, EdgeKind
from brevi.graph.expressions import Expression, FreeName, IfFrom, Import, NamedType, Operation, Ref
from brevi.graph.facts import Flag, Kind
from brevi.graph.languages.python import ops
from brevi.graph.languages.python.denotations import Denotations
from brevi.graph.languages.python.installed import dotted_name
from brevi.graph.languages.python.modules import STANDARD, STRAY, Modules
from brevi.graph.languages.python.names import ALL, IN_ALL, MAY_BE_DESCRIPTOR
from brevi.graph.languages.python.operators import Operators
from brevi.graph.languages.python.records import record_of
from brevi.graph.languages.python.summariser import PythonSummariser
from brevi.graph.resolve.assignability import Assignable
from brevi.graph.resolve.component import memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.hierarchy import Ancestor, last_occurrences
from brevi.graph.resolve.overloads import parameters_of
from brevi.graph.resolve.rules import Record, Rules
from brevi.graph.resolve.values import (
    EXTERNAL,
    NULL,
    UNKNOWN,
    Alias,
    BoundMethod,
    Class,
    External,
    Function,
    Instance,
    Module,
    Nominal,
    Symbol,
    Tuple,
    Union,
    Unit,
    Value,
    class_symbol,
    conjuncts,
    options,
    standard_name,
)


class PythonRules(Rules):
    constructors = ("__init__", "__new__")
    calling_a_class_creates = True
    call_member = "__call__"
    root = "object"
    markers = ("ABC", "Generic", "NamedTuple", "Protocol", "TypedDict")
    overridable_variables = (Kind.PROPERTY, Kind.FIELD)
    tuple_type = "tuple"
    operation_evidence = ops.EVIDENCE
    summariser = PythonSummariser

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self._modules = Modules(evaluator)
        self._operators = Operators(evaluator)
        self._denotations = Denotations(evaluator)
        self._frameworks = evaluator.frameworks_with("python", "added_member")

    # Names

    def denotation(self, unit: Unit, ref: Ref) -> Value:
        return self._denotations.of(unit, ref)

    def module(self, unit: Unit, specifier: str) -> Value:
        return self._modules.find((unit.folder, specifier))

    def imported(self, unit: Unit, specifier: str, name: str) -> Value:
        module = self.module(unit, specifier)
        if name and type(module) is Module and module.head[0] == unit.path:
            # A package that imports from itself means its submodule.
            return self._modules.submodule(module, name) or UNKNOWN
        if type(module) is External and (stub := self._modules.standard(f"{specifier}.{name}")):
            return stub
        return super().imported(unit, specifier, name)

    def module_files(self, module: Module) -> Sequence[str]:
        first: str = module.head[0]
        return () if first in (STANDARD, STRAY) or first.endswith("/") else (first,)

    def _unit(self, module: Module) -> Unit | None:
        if module.head[0] == STANDARD:
            return self.evaluator.standard(module.head[1])
        return next((self.files.unit(path) for path in self.module_files(module)), None)

    def module_member(self, module: Module, name: str) -> Value | None:
        unit = self._unit(module)
        member = self.own_member(unit.symbol(0), name) if unit else None
        if member is None or member is UNKNOWN:
            member = self._modules.submodule(module, name) or member
            if (
                unit
                and type(member) is Module
                and Import(f".{name}") in [unit.expressions[ref] for ref in unit.facts.wildcards]
            ):
                # `from .cart import *` may rebind `cart`.
                member = self._from_wildcards(unit, name) or member
        if member is None and unit is not None:
            member = self._from_wildcards(unit, name)
        if member is None and module.head[0] == STANDARD:
            behind = self._modules.installed.behind(module.head[1])
            member = self.module_member(behind, name) if behind else None
        if member is None and unit is not None and unit.installed:
            return self.values.make(External, f"{dotted_name(unit.path)}.{name}")
        if member is None and (unit is None or unit.standard):
            return self.values.make(External, f"{module.head[-1]}.{name}")
        return member

    def _from_wildcards(self, unit: Unit, name: str) -> Value | None:
        for ref in reversed(unit.facts.wildcards):
            module = self.evaluator.value(unit, ref)
            source = self._unit(module) if type(module) is Module else None
            if source is not None and self._exports(source.symbol(0), name):
                member = self.evaluator.members.find(module, name)
                if (
                    member is not None
                    and member is not UNKNOWN
                    and not (source.standard and type(member) is External)
                ):
                    return member
        return None

    def _exports(self, module: Symbol, name: str) -> bool:
        """Whether `import *` takes a name from a module."""
        name = name.rpartition("]")[2]  # a key such as "[fixture]cart" goes with its name
        if self.files.member(module, ALL):
            return self.files.member(module, IN_ALL.key(name)) is not None
        return not name.startswith("_")

    def free(self, unit: Unit, name: FreeName) -> Value:
        builtins = self.evaluator.standard("builtins")
        assert builtins is not None
        return (
            self._from_wildcards(unit, name.name)
            or self.own_member(builtins.symbol(0), name.name)
            or self._installed_builtin(name.name)
            or self.values.make(External, name.name)
        )

    def _installed_builtin(self, name: str) -> Value | None:
        module = self._modules.installed.behind("builtins")
        unit = self._unit(module) if module else None
        found = self.own_member(unit.symbol(0), name) if unit else None
        # What the stub only imports is no builtin.
        head = class_symbol(found) or (conjuncts(found)[0].head if found else None)
        return found if type(head) is Symbol and head.unit is unit else None

    @memoised(None)
    def builtin(self, name: str) -> Symbol | None:
        builtins = self.evaluator.standard("builtins")
        return class_symbol(self.own_member(builtins.symbol(0), name)) if builtins else None

    # Types

    def primary(self, fragment: Symbol) -> Symbol:
        bundled = self._modules.installed.bundled(fragment) if fragment.unit.installed else None
        return bundled or fragment

    def twins(self, symbol: Symbol) -> Sequence[Symbol]:
        is_bundled = symbol.unit.standard and not symbol.unit.installed
        return self._modules.installed.twins(symbol) if is_bundled else ()

    def type_parameters(self, symbol: Symbol) -> tuple[Nominal, ...]:
        declaration = symbol.declaration
        if (
            declaration.type_parameters
            or not declaration.bases
            or declaration.kind not in Kind.CLASSES
        ):
            return super().type_parameters(symbol)
        return self._parameters_of_bases(symbol)

    @memoised(())
    def _parameters_of_bases(self, symbol: Symbol) -> tuple[Nominal, ...]:
        """A class is generic in the variables of `Generic[...]`, or else of all its bases."""
        expressions = symbol.unit.expressions
        generic = tuple(
            [ref for ref in symbol.declaration.bases if _has_arguments(expressions[ref])]
        )
        bases = self.evaluator.each(symbol.unit, generic)
        listed = [base for base in bases if _lists_parameters(base)]
        return Tuple(None, tuple(listed or bases)).variables

    def captured(self, symbol: Symbol) -> tuple[Nominal, ...]:
        """A `Callable[...]` may mention any `TypeVar`, since those belong to no declaration."""
        declaration = symbol.declaration
        if declaration.kind != Kind.SIGNATURE:
            return super().captured(symbol)
        refs = (declaration.type, *[parameter.type for parameter in declaration.parameters])
        return Tuple(None, self.evaluator.each(symbol.unit, refs)).variables

    def order(self, lines: list[list[Ancestor]]) -> list[Ancestor]:
        """Python's MRO: the C3 linearisation."""
        pending = [list(line) for line in lines] + [[line[0] for line in lines if line]]
        merged: list[Ancestor] = []
        while pending := [line for line in pending if line]:
            later = {ancestor.instance.head for line in pending for ancestor in line[1:]}
            first = next((line[0] for line in pending if line[0].instance.head not in later), None)
            if first is None:
                return last_occurrences(lines)
            merged.append(first)
            pending = [line[line[0].instance.head is first.instance.head :] for line in pending]
        return merged

    def evaluate_operation(self, unit: Unit, operation: Operation) -> Value:
        if operation.name == ops.PATH:
            return self._denotations.part_of_path(unit, operation)
        if operation.name == ops.KEYWORDS:
            callee = self.evaluator.value(unit, operation.operands[0])
            return self._denotations.keywords(callee, operation.detail)
        return self._operators.evaluate(unit, operation)

    # Members and calls

    def bind(self, member: Value, receiver: Value) -> Value:
        if type(member) is Union:
            return self.values.union([self.bind(option, receiver) for option in member.parts])
        if type(member) is Function:
            flags = member.head.declaration.flags
            if flags & Flag.CLASS_METHOD or (
                flags & Flag.TAKES_RECEIVER and type(receiver) is not Class
            ):
                return self.values.make(BoundMethod, member.head, member.parts)
        elif type(member) is Alias and member.head.declaration.kind == Kind.FIELD:
            if type(receiver) is Class and self._operators.is_enum(receiver.parts[0]):
                return receiver.parts[0]
            if MAY_BE_DESCRIPTOR in member.head.declaration.modifiers:
                return self._through_descriptor(member, on_class=type(receiver) is Class) or member
        return member

    def _through_descriptor(self, field: Value, *, on_class: bool) -> Value | None:
        """What reading a field gives, if it holds a descriptor."""
        evaluator = self.evaluator
        held = options(evaluator.generics.concrete(field))[0]
        if type(held) is not Instance or held.head.unit.standard:
            return None
        getters = evaluator.calls.signatures(evaluator.members.get(held, "__get__"))
        for getter in getters:
            # Of its overloads, the one for a read on the class takes None for the instance.
            instance = evaluator.overloads.formal_type(
                getter, next(iter(parameters_of(getter)), None)
            )
            if len(getters) == 1 or (instance is NULL) == on_class:
                results = options(evaluator.calls.declared_result(getter))
                if len(getters) == 1 and held in results:
                    results = (held,) if on_class else tuple([r for r in results if r is not held])
                return self.values.union(results)
        return None

    def assignable(self, value: Value, wanted: Value) -> Assignable | None:
        """A class that is passed for a protocol needs the protocol's members itself."""
        if type(value) is not Class or type(wanted) is not Instance:
            return None
        if wanted.head.declaration.flags & Flag.STRUCTURAL:
            for name in self.evaluator.assignability.required_members(wanted.head):
                if name != self.call_member and self.evaluator.members.find(value, name) is None:
                    return Assignable.NO
        return None

    def record(self, cls: Symbol) -> Record:
        return record_of(self.evaluator, cls)

    def missing_member(self, receiver: Value, name: str) -> Value | None:
        if type(receiver) is Instance and self.files.bare and not name.startswith("__"):
            fallback = self.evaluator.members.declared(receiver, "__getattr__", receiver, receiver)
            if isinstance(fallback, Function) and fallback.head.unit.installed:
                return self.evaluator.calls.declared_result(fallback)
        return EXTERNAL if isinstance(receiver, Function) and name.startswith("__") else None

    def added_member(self, instance: Instance, name: str) -> Value | None:
        for framework in self._frameworks:
            if (member := framework.added_member(instance, name)) is not None:
                return member
        return None

    def conformances(self, unit: Unit) -> Sequence[Edge]:
        """A manifest has no facts, so the file that an entry point names makes its edge."""
        edges: list[Edge] = []
        for folder, specifier, dotted in self.files.model.python_layout.entry_points:
            if specifier.rpartition(".")[2] in unit.path:
                value = self._modules.find((folder, specifier))
                is_here = type(value) is Module and unit.path in self.module_files(value)
                for name in dotted.split(".") if is_here else ():
                    value = self.evaluator.members.get(value, name)
                target = class_symbol(value) or value.head
                if is_here and type(target) is Symbol and not target.unit.standard:
                    source, entered = unit.symbol(0).declaration.id, target.declaration.id
                    line = target.declaration.line if target.unit is unit else 1
                    edges.append(Edge(int(EdgeKind.ENTERS), line, source, entered, "command"))
        return edges

    def implements_implicitly(self, symbol: Symbol) -> bool:
        return not symbol.declaration.flags & Flag.STRUCTURAL

    def implicit_callees(self, callee: Value) -> list[Symbol]:
        return self._denotations.callees(callee)

    def is_constant(self, variable: Symbol) -> bool:
        return (
            bool(variable.declaration.flags & Flag.INFERRED)
            and variable.declaration.kind != Kind.PROPERTY
        )


def _has_arguments(base: Expression) -> bool:
    return type(base) is IfFrom or (type(base) is NamedType and bool(base.arguments))


def _lists_parameters(base: Value) -> bool:
    return standard_name(base) in ("Generic", "Protocol")


RULES: Final = PythonRules
