"""The questions that the resolver asks a language. Each language subclasses `Rules`.

Only `module` and `free` are required. To resolve `os.path.join(a, b)` in Python, the resolver
asks `module` what `import os` means, then `module_member` for `path` and again for `join`.

A hook may read other files only through `self.files`, which records the read. Before adding a
hook, check whether the front end can say the same in the facts, or whether it belongs to the
overload policy or to a module of `frameworks/`.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from brevi.graph.facts import Kind
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.hierarchy import Ancestor, last_occurrences
from brevi.graph.resolve.overloads.policy import Overloads
from brevi.graph.resolve.values import (
    UNKNOWN,
    Deferred,
    Function,
    Instance,
    Module,
    Nominal,
    Symbol,
    Unit,
    Value,
)

if TYPE_CHECKING:
    from brevi.graph.edges import Edge
    from brevi.graph.expressions import Call, FreeName, Import, Member, Opcode, Operation, Ref
    from brevi.graph.resolve.assignability import Assignable
    from brevi.graph.resolve.evaluator import Evaluator
    from brevi.graph.resolve.summariser import Summariser


class Record(NamedTuple):
    fields: dict[str, bool]
    """Each field's name, and whether it needs an argument."""
    is_exact: bool
    """False if a library writes the constructor, which may then take other arguments."""


class ResolvedCall(NamedTuple):
    callee: Value
    result: Value


class Rules(Component, ABC):
    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self.overloads = Overloads(evaluator)
        """The overload policy. A language that has its own assigns it in its `__init__`."""

    # Names and modules

    @abstractmethod
    def module(self, unit: Unit, specifier: str) -> Value:
        """Return the module that an import in this file refers to."""

    def module_member(self, module: Module, name: str) -> Value | None:
        """Look up a name in a module. Return None if the module has no such name."""
        return None

    @abstractmethod
    def free(self, unit: Unit, name: FreeName) -> Value:
        """Look up a name that the file itself does not bind."""

    def builtin(self, name: str) -> Symbol | None:
        """Look up one of the language's own types."""
        return None

    def imported(self, unit: Unit, specifier: str, name: str) -> Value:
        """Return what an import binds: a name in the module or, without a name, the module."""
        module = self.module(unit, specifier)
        return self.evaluator.members.get(module, name) if name else module

    def missing_name(self, unit: Unit, ref: Ref, node: Import) -> str:
        """Return the name that an import binds if it looks like the project's and is not found.

        That may be `ANY_NAME`. Otherwise return "", as also where the name is unknown anyway.
        """
        return ""

    def may_be_macro(self, name: str) -> bool:
        """Whether the name in a call may be a macro that stands for the function's."""
        return False

    new_initialises_fields: ClassVar[bool] = False
    """Whether a `new` call of a field sets that field, as in a constructor's initialiser list."""

    modules_are_files: ClassVar[bool] = False
    """Whether a module's head starts with the path of its one file."""

    def module_files(self, module: Module) -> Sequence[str]:
        """Return the files at which the edges of a module's import end."""
        return module.head[:1] if self.modules_are_files else ()

    def names_a_type(self, member: str) -> bool:
        """Return whether a member of something external may be a type, which keeps its name."""
        return False

    def is_library_name(self, unit: Unit, name: str) -> bool:
        """Whether a bare name that the project does not declare is known to be a library's."""
        return False

    def denotation(self, unit: Unit, ref: Ref) -> Value:
        """Return the declaration that a name denotes, as a value. See `denotation.py`.

        Override this where evaluation loses the declaration, as for a member of an enum.
        """
        return self.evaluator.value(unit, ref)

    # Operations

    operation_evidence: ClassVar[Mapping[Opcode, str]] = {}
    """The evidence for a call on an operation's result, where it is not "operator"."""

    def evaluate_operation(self, unit: Unit, operation: Operation) -> Value:
        return UNKNOWN

    # Types

    tuple_type: ClassVar[str] = ""
    """The builtin that gives a tuple its members."""
    structural: ClassVar[bool] = False
    """Whether a value is of any type whose members it has, as in TypeScript."""

    def assignable(self, value: Value, wanted: Value) -> Assignable | None:
        """Return whether a value is of the wanted type, or None to leave it to the shared rule."""
        return None

    def join(self, values: Sequence[Value]) -> Value:
        """Return the type to infer for a type parameter that has several candidates."""
        return self.values.union(values)

    def type_parameters(self, symbol: Symbol) -> tuple[Nominal, ...]:
        return self.evaluator.generics.declared_parameters(symbol)

    def captured(self, symbol: Symbol) -> tuple[Nominal, ...]:
        """Return the type variables of enclosing declarations that this one may mention."""
        return self.evaluator.generics.enclosing_parameters(symbol)

    def compute(self, deferred: Deferred) -> Value:
        """Evaluate a computed type. If it stays as it is, `missing_member` gives its members."""
        return UNKNOWN

    def inferable(self, deferred: Deferred) -> Value | None:
        """Return the type to infer in place of a computed one, such as `T` for `Partial<T>`."""
        return None

    # Declarations that are written in several places: see `fragments.py`

    has_fragments: ClassVar[bool] = False
    """Whether `own_member` searches every fragment of a type."""

    def primary(self, fragment: Symbol) -> Symbol:
        """Return the declaration that stands for all fragments of a type or a method."""
        return fragment

    def fragments(self, primary: Symbol) -> Sequence[Symbol]:
        """Return all fragments of a type, the primary one included."""
        return (primary,)

    # Members

    static_prefix: ClassVar[str] = ""
    """The prefix of static members' keys, if those have a namespace of their own."""

    def own_member(self, symbol: Symbol, name: str) -> Value | None:
        """Look up a member that a type has without inheriting it."""
        if self.has_fragments and symbol.declaration.kind in Kind.CLASSES:
            return self.evaluator.fragments.member(symbol, name)
        ref = self.files.member(symbol, name)
        return None if ref is None else self.evaluator.members.evaluate(symbol.unit, ref)

    def own_member_names(self, symbol: Symbol) -> Sequence[str]:
        if self.has_fragments and symbol.declaration.kind in Kind.CLASSES:
            return self.evaluator.fragments.member_names(symbol)
        return list(self.files.member_names(symbol))

    def member_in_context(self, unit: Unit, member: Member) -> Value:
        """Look up a member that depends on where it is named, such as an extension method."""
        return self.evaluator.members.get(self.evaluator.value(unit, member.receiver), member.name)

    def missing_member(self, receiver: Value, name: str) -> Value | None:
        """Supply a member that no ancestor declares, as `__getattr__` does."""
        return None

    def added_member(self, instance: Instance, name: str) -> Value | None:
        """Supply such a member even where an unseen base might declare it."""
        return None

    def added_to_external(self, external: str, name: str) -> Value | None:
        """Supply a member that the project declares for something external."""
        return None

    def installed_member(
        self, bundled: Instance, name: str, this: Value, via: Value
    ) -> Value | None:
        """Look up a member that a library's type lacks in its other, installed declarations."""
        for twin in self.twins(bundled.head):
            instance = self.values.make(Instance, twin, bundled.parts)
            if (member := self.evaluator.members.declared(instance, name, this, via)) is not None:
                return member
        return None

    def twins(self, symbol: Symbol) -> Sequence[Symbol]:
        """Return the installed declarations that fill in behind a library's type."""
        return ()

    def bind(self, member: Value, receiver: Value) -> Value:
        """Adapt a member to the instance or class that it is read from, as a descriptor does."""
        return member

    def is_visible(self, symbol: Symbol, unit: Unit) -> bool:
        """Return whether code in this file can call or override a method."""
        return True

    # Calls

    call_member: ClassVar[str] = "()"
    """The member that makes an object callable."""
    externals_are_closed: ClassVar[bool] = False
    """Whether an external function's result is external, whatever its arguments are."""

    def resolve_call(self, unit: Unit, call: Call, ref: Ref) -> ResolvedCall | None:
        """Resolve a whole call, bypassing `invocation.py` and the overload policy."""
        return None

    def implicit_callees(self, callee: Value) -> list[Symbol]:
        """Return what else a call runs that has no edge, such as an inherited constructor."""
        return []

    def is_constant(self, variable: Symbol) -> bool:
        """Return whether calling a variable or a field is sure to run its initial value."""
        return False

    def function_type(self, wanted: Value) -> Sequence[Function]:
        """Return the signatures that a lambda takes on when it is passed for this type."""
        return self.evaluator.calls.signatures(wanted)

    def result_given(self, function: Function, types: Sequence[Value]) -> Value:
        """Return the result of a function, passed as a value, for arguments of these types."""
        return self.evaluator.calls.declared_result(function)

    summariser: ClassVar[type[Summariser] | None] = None
    """The class that writes a file's summary, if the language takes part in `graph/flow/`."""

    def summarise(self, unit: Unit) -> Summariser | None:
        return None if self.summariser is None else self.summariser(self.evaluator, unit)

    # Creating instances

    constructors: ClassVar[tuple[str, ...]] = ()
    """The keys of constructors. An edge ends at the first one that the class declares."""
    inherits_constructors: ClassVar[bool] = True
    calling_a_class_creates: ClassVar[bool] = False
    """Whether `Cart()` creates an instance without `new`."""

    def creation(self, cls: Symbol, unit: Unit, call: Call) -> Sequence[Symbol] | None:
        """Return the possible targets of creating an instance, or None for the shared rule."""
        return None

    def record(self, cls: Symbol) -> Record | None:
        """Return what a class that declares no constructor takes, or None if that is not known."""
        return None

    def made_by(self, function: Function) -> Value:
        """Return the instance that `new` creates from a plain function."""
        return UNKNOWN

    # Inheritance

    root: ClassVar[str] = ""
    """The builtin that every class extends."""
    markers: ClassVar[tuple[str, ...]] = ()
    """The standard types that have no methods to override."""
    overridable_variables: ClassVar[tuple[str, ...]] = (Kind.PROPERTY,)
    """The kinds of variable that take the place of an ancestor's of the same name."""

    def has_root(self, symbol: Symbol) -> bool:
        return bool(self.root)

    def order(self, lines: list[list[Ancestor]]) -> list[Ancestor]:
        """Merge the MROs of a type's parents into one."""
        return last_occurrences(lines)

    def is_overridable(self, parent: Symbol) -> bool:
        """Return whether a call on the parent can run a method of its child."""
        return True

    def override_key(self, method: Nominal) -> Hashable:
        """Return a key that a method shares with each one that it overrides."""
        return self.overloads.erasure(method)

    def overrides(self, method: Nominal, base: Nominal) -> bool:
        """Return whether a method overrides an ancestor's method of the same name and key."""
        return True

    def conformances(self, unit: Unit) -> Sequence[Edge]:
        """Return the edges that no site states, such as the inheritance in an `impl`."""
        return ()

    def implements_implicitly(self, symbol: Symbol) -> bool:
        """Return whether a type can implement a structural interface without naming it."""
        return False

    def satisfies(self, member: Value, required: Value) -> bool:
        """Return whether a member meets the one of that name in a structural interface."""
        return True
