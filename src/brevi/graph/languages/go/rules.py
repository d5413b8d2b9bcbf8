"""How names and members resolve in Go.

A name is looked up in the file's imports, its package, its dot imports and the builtins, in that
order. A type has the fields in its declaration, the methods in any file of its package, and the
members of the types that it embeds.

    type Admin struct{ User }     `Admin` has the fields and the methods of `User`
    type Guest User               `Guest` has its fields, but none of its methods
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Final, TypeGuard

from brevi.graph.expressions import FreeName, Import, Member, Opcode, Operation, Ref
from brevi.graph.facts import Kind
from brevi.graph.languages.go import cgo, names, ops
from brevi.graph.languages.go.identity import Identity
from brevi.graph.languages.go.packages import STANDARD, Packages
from brevi.graph.resolve.component import memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.hierarchy import Ancestor
from brevi.graph.resolve.overloads import parameters_of
from brevi.graph.resolve.rules import Rules
from brevi.graph.resolve.values import (
    EXTERNAL,
    NULL,
    UNKNOWN,
    Alias,
    Class,
    External,
    Function,
    Instance,
    Module,
    Symbol,
    Tuple,
    Unit,
    Value,
    class_symbol,
    options,
    standard_name,
)

_VERSION: Final = re.compile(r"[/.]v\d+$")
_PREDECLARED: Final = frozenset(
    (
        *("any", "bool", "byte", "comparable", "error", "rune", "string", "int", "uint", "uintptr"),
        *(f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)),
        *("float32", "float64", "complex64", "complex128", "complex", "imag", "real"),
        *("cap", "clear", "close", "copy", "delete", "len", "make", "new"),
        *("panic", "print", "println", "recover"),
    )
)


class GoRules(Rules):
    externals_are_closed = True
    operation_evidence = ops.EVIDENCE

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self._packages = Packages(evaluator)
        self._cgo = cgo.Cgo(evaluator)
        self._identity = Identity(evaluator)

    # Names

    def module(self, unit: Unit, specifier: str) -> Value:
        return self._packages.find((unit.folder, specifier))

    def missing_name(self, unit: Unit, ref: Ref, node: Import) -> str:
        return node.module.rpartition("/")[2] if self.module(unit, node.module) is UNKNOWN else ""

    def module_files(self, module: Module) -> Sequence[str]:
        folder = module.head[0]
        return () if folder == STANDARD else self.files.providers(names.package_key(folder))

    def module_member(self, module: Module, name: str) -> Value | None:
        if module.head[0] == cgo.PACKAGE:
            return self._cgo.member((module.head[2], name))
        if module.head[0] != STANDARD:
            return self._in_package(names.namespace(*module.head), name, None)
        unit = self.evaluator.standard(module.head[2])
        found = self.own_member(unit.symbol(0), name) if unit else None
        return found or self.values.make(External, f"{module.head[2]}.{name}")

    def _in_package(self, namespace: str, name: str, user: Unit | None) -> Value | None:
        """Look up a name. Of several declarations, choose the one that is built with `user`."""
        paths = self.files.providers(names.name_key(namespace, name))
        if len(paths) < 2:
            return super().own_member(self.files.unit(paths[0]).symbol(0), name) if paths else None
        platforms = user.facts.platforms if user else -1

        def rank(unit: Unit) -> tuple[bool, bool, int]:
            shared = unit.facts.platforms & platforms
            return unit is not user, not shared, shared & -shared

        units = [self.files.unit(path) for path in paths]
        return super().own_member(min(units, key=rank).symbol(0), name)

    def free(self, unit: Unit, name: FreeName) -> Value:
        if unit.standard:
            found = self.own_member(unit.symbol(0), name.name)
        else:
            found = self._in_package(unit.facts.namespace, name.name, unit)
        builtins = self.evaluator.standard("builtin")
        assert builtins is not None
        package = self._imports(unit).get(name.name)
        # The name of a dependency's package is a guess, so it hides none of the project's.
        if package and (type(package) is Module or "." not in str(package.head)):
            return package
        return (
            found
            or package
            or self._dot_imported(unit, name.name)
            or (self.own_member(builtins.symbol(0), name.name) if name.name.islower() else None)
            or self.values.make(External, name.name)
        )

    @memoised({})
    def _imports(self, unit: Unit) -> dict[str, Value]:
        """The packages that a file imports under their own names."""
        found: dict[str, Value] = {}
        for ref in unit.facts.wildcards:
            if type(node := unit.expressions[ref]) is Operation:
                package = self.evaluator.value(unit, node.operands[0])
                if type(package) is Module:
                    found[package.head[1]] = package
                elif type(package) is External:
                    folder = _VERSION.sub("", package.head).rpartition("/")[2]
                    found.setdefault(folder.removeprefix("go-"), package)
        return found

    def _dot_imported(self, unit: Unit, name: str) -> Value | None:
        for ref in unit.facts.wildcards:
            if type(unit.expressions[ref]) is not Operation:
                package = self.evaluator.value(unit, ref)
                if type(package) is Module and (found := self.module_member(package, name)):
                    return found
        return None

    @memoised(None)
    def builtin(self, name: str) -> Symbol | None:
        builtins = self.evaluator.standard("builtin")
        found = self.own_member(builtins.symbol(0), name) if builtins else None
        return class_symbol(found)

    def is_library_name(self, unit: Unit, name: str) -> bool:
        return name in _PREDECLARED or name in self._imports(unit)

    def denotation(self, unit: Unit, ref: Ref) -> Value:
        node = unit.expressions[ref]
        if type(node) is Operation and node.name == ops.SPECIALIZE:
            return self.denotation(unit, node.operands[0])
        value = self.evaluator.value(unit, ref)
        return self._as_declared(value) if type(node) is Member else value

    def _as_declared(self, member: Value) -> Value:
        """An embedded field has no declaration of its own. Its name is that of its type."""
        return self.values.class_of(member) if type(member) is Instance else member

    def names_a_type(self, member: str) -> bool:
        return True

    # Types

    def order(self, lines: list[list[Ancestor]]) -> list[Ancestor]:
        """The least deeply embedded type wins."""
        merged: dict[Symbol, Ancestor] = {}
        ancestors = [each for line in lines for each in line]
        for ancestor in sorted(ancestors, key=lambda each: each.distance):
            merged.setdefault(ancestor.instance.head, ancestor)
        return list(merged.values())

    def join(self, values: Sequence[Value]) -> Value:
        """A type parameter inferred from a function stands for any function of that type."""
        return super().join(
            [self.values.in_variable(v) if isinstance(v, Function) else v for v in values]
        )

    def evaluate_operation(self, unit: Unit, operation: Operation) -> Value:
        evaluator = self.evaluator
        written = evaluator.value(unit, operation.operands[0])
        value = evaluator.generics.concrete(written)
        name = operation.name
        if name == ops.VARIABLE:
            # A function in a variable can be replaced, so calling the variable is not calling it.
            return self.values.in_variable(value) if isinstance(value, Function) else written
        if name == ops.FIELD_KEY:
            return self._key(unit, value, operation)
        if name == ops.FIRST:
            return value.parts[0] if type(value) is Tuple and value.parts else written
        if name == ops.UNDERLYING:
            return self._embedded(value) if _is_concrete(value) else value
        if name == ops.BOUND and type(value) is Class and type(value.parts[0]) is Instance:
            variables = self.type_parameters(value.parts[0].head)[int(operation.detail) :]
            return evaluator.generics.bound(variables[0]) if variables else UNKNOWN
        if name == ops.UNPACK and type(value) is Tuple:
            return (*value.parts, UNKNOWN)[min(int(operation.detail), len(value.parts))]
        if type(value) is External:
            return UNKNOWN if value.parts or name == ops.SPECIALIZE else EXTERNAL
        if type(value) is Class or (
            isinstance(value, Function) and name in (ops.SPECIALIZE, ops.INDEX)
        ):
            return value
        return self.values.union([self._element(each, name) for each in options(value)])

    def _key(self, unit: Unit, literal: Value, operation: Operation) -> Value:
        """What the name denotes in `T{name: x}`: a struct's field, or else a key or an index."""
        operand = operation.operands[1]
        value = self.evaluator.value(unit, operand) if operand else EXTERNAL
        if type(literal) is External or standard_name(literal) not in ("", "Map", "Slice"):
            return UNKNOWN if type(value) is Alias else EXTERNAL  # It may be a struct or a map.
        if type(literal) is not Instance:
            return UNKNOWN
        if self.evaluator.members.inherited((literal.head, "key_", 0)) is not None:
            return value
        return self._as_declared(self.evaluator.members.get(literal, operation.detail))

    def _embedded(self, instance: Instance) -> Value:
        """What `type B A` embeds. It gets the fields of `A` as well, but none of its methods."""
        parents = self.evaluator.hierarchy.parents(instance.head)
        bindings = self.evaluator.generics.bindings(instance)
        embedded = [self.values.substitute(parent, bindings) for parent in parents]
        return self.values.intersection(embedded) if embedded else NULL

    def _element(self, container: Value, operation: Opcode) -> Value:
        evaluator = self.evaluator
        for iterator in evaluator.calls.signatures(container)[:1]:
            # `range` over a function takes the parameters of the `yield` that it is given.
            for parameter in parameters_of(iterator)[:1]:
                yield_ = evaluator.overloads.formal_type(iterator, parameter)
                return evaluator.calls.parameter_type(yield_, 0 if operation == ops.KEY else 1)
        member = evaluator.members.get(container, "key_" if operation == ops.KEY else "element_")
        return evaluator.generics.unalias(member)

    # Members

    def own_member(self, symbol: Symbol, name: str) -> Value | None:
        found = super().own_member(symbol, name)
        if found is not None or symbol.declaration.kind not in (Kind.STRUCT, Kind.TYPE):
            return found
        found = None if symbol.declaration.owner else self._method(symbol, name)
        return found or (self._field((symbol, name)) if symbol.declaration.type else None)

    def _method(self, symbol: Symbol, name: str) -> Value | None:
        unit, method = symbol.unit, f"{symbol.declaration.name}.{name}"
        if unit.standard:
            found = super().own_member(unit.symbol(0), method)
        else:
            found = self._in_package(unit.facts.namespace, method, unit)
        if found is not None and found.parts:
            return self.values.make(Function, found.head, self.type_parameters(symbol))
        return found

    @memoised(None)
    def _field(self, key: tuple[Symbol, str]) -> Value | None:
        """The field that `type B A` gets from `A`."""
        symbol, name = key
        source = self.evaluator.concrete(symbol.unit, symbol.declaration.type)
        if not _is_concrete(source):
            return None
        field = super().own_member(source.head, name) or self._field((source.head, name))
        return field and self.values.substitute(field, self.evaluator.generics.bindings(source))

    def own_member_names(self, symbol: Symbol) -> Sequence[str]:
        found = list(super().own_member_names(symbol))
        prefix = symbol.declaration.name + "."
        if not symbol.declaration.owner and symbol.declaration.kind in Kind.CLASSES:
            for unit in self._units_with_methods(symbol.unit, prefix):
                declared = self.files.member_names(unit.symbol(0))
                found += [name[len(prefix) :] for name in declared if name.startswith(prefix)]
        return found

    def _units_with_methods(self, home: Unit, prefix: str) -> list[Unit]:
        if home.standard:
            return [home]
        paths = self.files.providers(names.name_key(home.facts.namespace, prefix))
        return [self.files.unit(path) for path in paths]

    def is_overridable(self, parent: Symbol) -> bool:
        return parent.declaration.kind == Kind.INTERFACE

    def implements_implicitly(self, symbol: Symbol) -> bool:
        return True

    def satisfies(self, member: Value, required: Value) -> bool:
        return (
            isinstance(member, Function)
            and isinstance(required, Function)
            and self._identity.same_method(member, required)
        )


def _is_concrete(value: Value) -> TypeGuard[Instance]:
    """Whether a type is the project's own, and not an interface."""
    if type(value) is not Instance or value.head.unit.standard:
        return False
    return value.head.declaration.kind in (Kind.STRUCT, Kind.TYPE)


RULES: Final = GoRules
