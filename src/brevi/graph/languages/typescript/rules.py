"""The rules of TypeScript and JavaScript for resolving names, types and members."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brevi.graph.edges import Edge, EdgeKind
from brevi.graph.expressions import FreeName, Operation, Ref, TupleOf
from brevi.graph.facts import Flag, Kind
from brevi.graph.languages.typescript import ops
from brevi.graph.languages.typescript.computed import ComputedTypes
from brevi.graph.languages.typescript.denotation import Denotation
from brevi.graph.languages.typescript.member_names import ANY, matches, possible_names
from brevi.graph.languages.typescript.modules import Modules
from brevi.graph.languages.typescript.names import (
    CLASSIC,
    COMPUTED,
    GLOBAL,
    HAS_COMPUTED,
    INDEX,
    REQUIRED,
    SHARED,
    STATIC,
    TYPE,
    WHOLE,
)
from brevi.graph.languages.typescript.operations import Operations
from brevi.graph.languages.typescript.summariser import TypeScriptSummariser
from brevi.graph.project_model.npm import split
from brevi.graph.resolve.assignability import MAYBE, NO, YES, Assignable
from brevi.graph.resolve.component import memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.hierarchy import Ancestor
from brevi.graph.resolve.rules import Rules
from brevi.graph.resolve.values import (
    EXTERNAL,
    NULL,
    UNKNOWN,
    Class,
    Constant,
    Deferred,
    External,
    Function,
    Instance,
    Module,
    Symbol,
    Unit,
    Value,
    class_symbol,
    options,
    standard_name,
)

_PRIMITIVES: Final = frozenset({"String", "Number", "Boolean", "BigInt", "Symbol"})


class TypeScriptRules(Rules):
    constructors = ("constructor",)
    static_prefix = STATIC.prefix
    modules_are_files = True
    operation_evidence = ops.EVIDENCE
    overridable_variables = (Kind.PROPERTY, Kind.FIELD)
    structural = True
    tuple_type = "Array"
    summariser = TypeScriptSummariser

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self._modules = Modules(evaluator)
        self._installed = self._modules.installed
        self._computed = ComputedTypes(evaluator)
        self._operations = Operations(evaluator, self._computed)
        self._denotation = Denotation(evaluator, self._computed)
        self._frameworks = evaluator.frameworks_with("typescript", "added_to_external", "injected")

    # Names

    def denotation(self, unit: Unit, ref: Ref) -> Value:
        return self._denotation.of(unit, ref)

    def names_a_type(self, member: str) -> bool:
        return member.endswith(TYPE.suffix)

    def module(self, unit: Unit, specifier: str) -> Value:
        return self._find(unit, specifier, required=False)

    def _find(self, unit: Unit, specifier: str, *, required: bool) -> Value:
        is_typed = unit.path.endswith(("ts", "tsx"))
        return self._modules.find((unit.folder, specifier, is_typed, required))

    def imported(self, unit: Unit, specifier: str, name: str) -> Value:
        modules = options(self._find(unit, specifier, required=name in (WHOLE, REQUIRED)))
        return self.values.union(
            [
                self._from_library(unit, each.head, name)
                if type(each) is External
                else self._taken(each, name)
                for each in modules
            ]
        )

    def _taken(self, module: Value, name: str) -> Value:
        if name in ("", REQUIRED) or module is UNKNOWN:
            return module
        find = self.evaluator.members.find
        if name == WHOLE and type(module) is Module:
            return self._required(module)
        whole = None if type(module) is Module else find(module, WHOLE)
        if whole and whole is not UNKNOWN:
            module = self.values.intersection([whole, module])  # `export =` in `declare module`
            if name == WHOLE:
                return module
        found = find(module, name) or find(module, TYPE.key(name))
        if found is None and TYPE.name(name) == "default":
            return find(module, WHOLE + name[len("default") :]) or module
        return found or UNKNOWN

    def _from_library(self, unit: Unit, specifier: str, name: str) -> Value:
        """What a package exports, by its stub in `frameworks/stubs/` or else as it is installed."""
        external = self.values.make(External, f"{specifier}.{TYPE.name(name)}")
        stub = self.evaluator.standard(
            split(specifier.removeprefix("node:"))[0].replace("/", "+") + ".d"
        )
        if stub and name in ("", "default", WHOLE) and not self.files.member(stub.symbol(0), name):
            return self.values.intersection([external, self.evaluator.declared(stub.symbol(0))])
        if stub and (described := self.own_member(stub.symbol(0), name)):
            return described
        module = self._installed.module((unit.folder, specifier, name in (WHOLE, REQUIRED)))
        found = self._taken(module, name) if module else UNKNOWN
        return external if found is UNKNOWN else found

    def _required(self, module: Module) -> Value:
        """What `require` gives: the value of `module.exports`, with what was added to it."""
        symbol = self.files.unit(module.head[0]).symbol(0)
        whole = self.own_member(symbol, WHOLE)
        if whole is None:
            return module
        has_more = any(not name.startswith(WHOLE) for name in self.files.member_names(symbol))
        return self.values.intersection([whole, module]) if has_more else whole

    def module_member(self, module: Module, name: str) -> Value | None:
        unit = self.files.unit(module.head[0])
        own = self.own_member(unit.symbol(0), name)
        if own is not None and own is not UNKNOWN:
            return own
        elsewhere: Value | None = own
        for group in self._reexported(unit) if not name.startswith(("default", WHOLE)) else ():
            found: list[Value] = []
            for source in options(group):
                if type(source) is not Module:
                    elsewhere = elsewhere or (EXTERNAL if type(source) is External else UNKNOWN)
                    continue
                member = self.own_member(self.files.unit(source.head[0]).symbol(0), name)
                if member is not None and member is not UNKNOWN:
                    found.append(member)
            if found:
                return self.values.union(found)
        whole = self.own_member(unit.symbol(0), WHOLE) if not name.startswith(WHOLE) else None
        return (self.evaluator.members.find(whole, name) if whole else None) or elsewhere

    @memoised([])
    def _reexported(self, unit: Unit) -> list[Value]:
        """Every module that `export *` reaches from a file, nearest first, despite cycles."""
        found = list(self.evaluator.each(unit, tuple(unit.facts.wildcards)))
        seen = set(found)
        for group in found:
            for module in options(group):
                if type(module) is Module:
                    source = self.files.unit(module.head[0])
                    further = self.evaluator.each(source, tuple(source.facts.wildcards))
                    found += [each for each in further if each not in seen]
                    seen.update(further)
        return found

    def free(self, unit: Unit, name: FreeName) -> Value:
        value = self._global(name.name)
        if type(value) is not External:
            return value
        if unit.installed:
            return (
                self._installed.global_((name.name, ""))
                or self._installed.global_((name.name, unit.path))
                or value
            )
        for framework in self._frameworks:
            if (injected := framework.injected(unit, name.name)) is not None:
                return injected
        return (
            self._shared(unit, SHARED.key(name.name))
            or self._installed.global_((name.name, ""))
            or value
        )

    def _shared(self, unit: Unit, key: str) -> Value | None:
        """A global that this file declares or, for a classic script, that one other file does."""
        module = unit.facts.declarations[0]
        if module.members and key in module.members:
            return self.own_member(unit.symbol(0), key)
        paths = self.files.providers(key) if CLASSIC in module.modifiers else ()
        return (
            self.own_member(self.files.unit(paths[0]).symbol(0), key) if len(paths) == 1 else None
        )

    @memoised(UNKNOWN)
    def _global(self, name: str) -> Value:
        standard = self.evaluator.standard("globals.d")
        assert standard is not None
        if found := self.own_member(standard.symbol(0), GLOBAL.key(name)):
            return found
        for path in self.files.providers(GLOBAL.key(name)):
            found = self.own_member(self.files.unit(path).symbol(0), GLOBAL.key(name))
            # An interface of this kind usually adds to one of the platform's.
            if (
                found is not None
                and not _is_interface(found)
                and not self._adds_to_installed(found, name)
            ):
                return found
        return self.values.make(External, TYPE.name(name))

    def _adds_to_installed(self, value: Value, name: str) -> bool:
        is_namespace = type(value) is Instance and value.head.declaration.kind == Kind.NAMESPACE
        return is_namespace and self._installed.global_((name, "")) is not None

    @memoised(None)
    def builtin(self, name: str) -> Symbol | None:
        return class_symbol(self._global(TYPE.key(name))) if name else None

    # Types

    def order(self, lines: list[list[Ancestor]]) -> list[Ancestor]:
        """The first base that has a member gives it, even if it only inherits it."""
        merged: dict[Symbol, Ancestor] = {}
        for line in lines:
            for ancestor in line:
                merged.setdefault(ancestor.instance.head, ancestor)
        return list(merged.values())

    def primary(self, fragment: Symbol) -> Symbol:
        return self._installed.primary(fragment) if fragment.unit.installed else fragment

    def twins(self, symbol: Symbol) -> Sequence[Symbol]:
        return self._installed.twins(symbol)

    def installed_member(
        self, bundled: Instance, name: str, this: Value, via: Value
    ) -> Value | None:
        symbol, find = bundled.head, self.evaluator.members.find
        if symbol.declaration.kind == Kind.MODULE and symbol.unit.standard:
            module = self._installed.behind(symbol.unit)
            return find(module, name) if module else None
        if STATIC.has(name) and symbol.unit is self.evaluator.standard("globals.d"):
            # The compiler's own library puts static members in a variable, such as `Date`.
            variable = self._installed.global_((symbol.declaration.name, ""))
            return find(variable, STATIC.name(name)) if variable else None
        return super().installed_member(bundled, name, this, via)

    def compute(self, deferred: Deferred) -> Value:
        return self._computed.compute(deferred)

    def inferable(self, deferred: Deferred) -> Value | None:
        return self._computed.source(deferred)

    def assignable(self, value: Value, wanted: Value) -> Assignable | None:
        if type(wanted) is Constant and type(value) is Instance:
            return NO
        plain = self.evaluator.hierarchy.as_instance(value)
        is_primitive = standard_name(plain) in _PRIMITIVES
        if standard_name(wanted) == "Object":
            return MAYBE if value is UNKNOWN else NO if is_primitive or value is NULL else YES
        if standard_name(wanted) in _PRIMITIVES:
            if plain is UNKNOWN or type(plain) is External:
                return MAYBE
            return YES if plain is wanted else NO
        if isinstance(value, Function) and type(wanted) is Deferred:
            entry = self.evaluator.generics.concrete(self.evaluator.members.get(wanted, INDEX))
            return NO if type(entry) is Instance else None  # as for `Record<string, Column>`
        if is_primitive and (type(wanted) is Deferred or isinstance(wanted, Function)):
            return NO
        if is_primitive and type(wanted) is Instance and not wanted.head.unit.standard:
            return NO if self.files.member_names(wanted.head) else YES
        if type(wanted) is Instance and standard_name(wanted) and type(plain) is Instance:
            mro = self.evaluator.hierarchy.mro(plain.head)
            return YES if wanted.head in mro.by_symbol else MAYBE if mro.unseen_bases else NO
        return None

    def evaluate_operation(self, unit: Unit, operation: Operation) -> Value:
        return self._operations.evaluate_operation(unit, operation)

    # Members and calls

    def own_member(self, symbol: Symbol, name: str) -> Value | None:
        ref = self.files.member(symbol, name)
        if ref is not None:
            return self.evaluator.members.evaluate(symbol.unit, ref)
        if HAS_COMPUTED not in symbol.declaration.modifiers:
            return None
        return self._assigned_by_key((symbol, STATIC.has(name))).get(STATIC.name(name))

    @memoised({})
    def _assigned_by_key(self, key: tuple[Symbol, bool]) -> dict[str, Value]:
        """The functions that `holder[key] = function () {}` adds, under each name that key has."""
        symbol, is_static = key
        found: dict[str, Value] = {}
        for entry in self.files.listed(symbol, STATIC.key(COMPUTED) if is_static else COMPUTED):
            pair = symbol.unit.expressions[entry]
            assert type(pair) is TupleOf
            for name in possible_names(self.evaluator, symbol.unit, pair.items[0]):
                found[name] = self.evaluator.value(symbol.unit, pair.items[1])
        return found

    def _assigned_by_pattern(self, instance: Instance, name: str) -> Value | None:
        """A function that was assigned under a key such as `"on" + event`."""
        for each in self.evaluator.hierarchy.mro(instance.head).by_symbol:
            if HAS_COMPUTED in each.declaration.modifiers:
                assigned = self._assigned_by_key((each, STATIC.has(name)))
                for pattern, function in assigned.items():
                    if pattern != ANY and matches(pattern, STATIC.name(name)):
                        return function
        return None

    def missing_member(self, receiver: Value, name: str) -> Value | None:
        if type(receiver) is Deferred:
            return self._computed.mapped_member(receiver, name)
        if isinstance(receiver, Function):
            return EXTERNAL if name in ("call", "apply", "bind", "toString") else None
        if name == INDEX or not name.isidentifier() or type(receiver) is Class:
            return None
        instance = self.evaluator.hierarchy.as_instance(self.evaluator.generics.concrete(receiver))
        if type(instance) is Instance and not standard_name(instance):
            return self.evaluator.members.find(receiver, INDEX)
        return None

    def added_member(self, instance: Instance, name: str) -> Value | None:
        """What the project adds to an installed interface wins, as a later overload does."""
        hierarchy = self.evaluator.hierarchy
        for ancestor in list(hierarchy.mro(instance.head).by_symbol) if self.files.bare else []:
            for twin in self.twins(ancestor) if ancestor.unit.installed else ():
                if not twin.unit.standard and self.files.member(twin, name):
                    parts = (hierarchy.view(instance, ancestor) or instance).parts
                    added = self.values.make(Instance, twin, parts)
                    return self.evaluator.members.declared(added, name, instance, instance)
        return self._assigned_by_pattern(instance, name)

    def added_to_external(self, external: str, name: str) -> Value | None:
        """`declare global { interface Window { till: Till } }` gives `window.till` its type."""
        for framework in self._frameworks if "." in external else ():
            if (added := framework.added_to_external(external, name)) is not None:
                return added
        key = GLOBAL.key(TYPE.key("Window" if external == "window" else external))
        for path in self.files.providers(key):
            interface = class_symbol(self.own_member(self.files.unit(path).symbol(0), key))
            if interface and (member := self.own_member(interface, name)):
                return member
        return None

    def conformances(self, unit: Unit) -> Sequence[Edge]:
        """A constructor function extends that of its prototype's base, as a class does."""
        edges: list[Edge] = []
        for index, declaration in enumerate(unit.facts.declarations):
            if declaration.bases and (function := _constructor_of(unit.symbol(index))):
                edges += self._inherited_by(function, unit.symbol(index))
        return edges

    def _inherited_by(self, function: Symbol, prototype: Symbol) -> list[Edge]:
        links: list[tuple[EdgeKind, Symbol, Symbol]] = []
        for ancestor in list(self.evaluator.hierarchy.mro(prototype).by_symbol)[1:]:
            if not links and (base := _constructor_of(ancestor)):
                links.append((EdgeKind.EXTENDS, function, base))
        for name in self.files.member_names(prototype):
            ours = self.own_member(prototype, name)
            theirs = self.evaluator.members.inherited((prototype, name, 1))
            if type(ours) is Function and type(theirs) is Function:
                links.append((EdgeKind.OVERRIDES, ours.head, theirs.head))
        return [
            Edge(
                int(kind), own.declaration.line, own.declaration.id, base.declaration.id, "declared"
            )
            for kind, own, base in links
            if own.unit is prototype.unit and own is not base and not base.unit.standard
            if own.declaration.id and base.declaration.id
        ]

    def made_by(self, function: Function) -> Value:
        return self.evaluator.members.get(function, "prototype")

    def is_constant(self, variable: Symbol) -> bool:
        declaration = variable.declaration
        return (
            bool(declaration.flags & (Flag.FINAL | Flag.INFERRED))
            and declaration.kind != Kind.PROPERTY
        )


def _constructor_of(prototype: Symbol) -> Symbol | None:
    """The function whose instances an object stands for, if there is one."""
    if prototype.declaration.kind != Kind.OBJECT:
        return None
    function = prototype.owner
    ref = (function.declaration.members or {}).get("prototype")
    return function if ref and prototype.unit.declared(ref) is prototype else None


def _is_interface(value: Value) -> bool:
    symbol = class_symbol(value)
    return symbol is not None and symbol.declaration.kind == Kind.INTERFACE


RULES: Final = TypeScriptRules
