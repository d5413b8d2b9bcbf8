"""What the resolver asks of a language. The defaults suit most."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

from mypy_extensions import mypyc_attr

from brevi.graph.facts import Kind
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.evidence import BY_OPERATION
from brevi.graph.resolve.hierarchy import Ancestor, last_occurrences
from brevi.graph.resolve.overloads import match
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
    from brevi.graph.expressions import Call, FreeName, Member, Opcode, Operation
    from brevi.graph.facts import Parameter
    from brevi.graph.resolve.assignability import Assignable


@mypyc_attr(allow_interpreted_subclasses=True)
class Rules(Component, ABC):
    constructors: ClassVar[tuple[str, ...]] = ()
    """The member names of constructors, the one that is the target of a call first."""
    inherits_constructors: ClassVar[bool] = True
    calling_a_class_creates: ClassVar[bool] = False
    call_member: ClassVar[str] = "()"
    """The member that makes an object callable."""
    new_member: ClassVar[str] = "new()"
    """The member that lets `new` be applied to an object."""
    static_prefix: ClassVar[str] = ""
    """What precedes the names of static members, where they have a namespace of their own."""
    overloads_by_type: ClassVar[bool] = False
    """Whether overloads are separate functions, of which the most specific is called."""
    chooses_callees: ClassVar[bool] = False
    """Whether the rules rank overloads themselves, in `callee` and `result`."""
    compares_signatures: ClassVar[bool] = False
    """Whether `overrides` alone says which overloads override which."""
    has_fragments: ClassVar[bool] = False
    """Whether a type may be declared in several places: see `fragments.py`."""
    structural: ClassVar[bool] = False
    """Whether having the members of any type is enough to be one."""
    has_structural_interfaces: ClassVar[bool] = False
    """Whether a type may implement an interface without naming it."""
    structural_subtyping: ClassVar[bool] = False
    """Whether such an interface is linked to the smaller ones that it satisfies."""
    externals_are_closed: ClassVar[bool] = False
    """Whether what an external function returns is external, whatever it was given."""
    root: ClassVar[str] = ""
    """The builtin that every class extends."""
    markers: ClassVar[tuple[str, ...]] = ()
    """The standard types that have no methods for a subtype to override."""
    operation_evidence: ClassVar[Mapping[Opcode, str]] = BY_OPERATION
    """The evidence for a call on an operation's result, where it is not "operator"."""
    tuple_type: ClassVar[str] = ""
    """The builtin whose members a tuple has."""

    # Names

    @abstractmethod
    def module(self, unit: Unit, specifier: str) -> Value:
        """What an import in a file refers to."""

    @abstractmethod
    def module_member(self, module: Module, name: str) -> Value | None:
        """A name in a module, or None when it has no such name."""

    @abstractmethod
    def free(self, unit: Unit, name: FreeName) -> Value:
        """A name that the file does not bind."""

    @abstractmethod
    def builtin(self, name: str) -> Symbol | None:
        """One of the language's own types."""

    def imported(self, unit: Unit, specifier: str, name: str) -> Value:
        """What importing a name from a module gives."""
        module = self.module(unit, specifier)
        return self.evaluator.members.get(module, name) if name else module

    def module_files(self, module: Module) -> Sequence[str]:
        """The files that importing a module depends on."""
        return ()

    # Types

    def type_parameters(self, symbol: Symbol) -> tuple[Nominal, ...]:
        return self.evaluator.generics.declared_parameters(symbol)

    def captured(self, symbol: Symbol) -> tuple[Nominal, ...]:
        """The type variables of its surroundings that a declaration may mention."""
        return self.evaluator.generics.enclosing_parameters(symbol)

    def primary(self, fragment: Symbol) -> Symbol:
        """The declaration that stands for the type of which this is a part."""
        return fragment

    def fragments(self, whole: Symbol) -> Sequence[Symbol]:
        """All parts of a type, with itself. Of any other declaration, that alone."""
        return (whole,)

    def extended(self, fragment: Symbol) -> Value:
        """The type that a fragment adds to, in terms of the fragment's own type parameters."""
        parts = self.evaluator.generics.generic_instance(fragment).parts
        return self.values.make(Instance, self.primary(fragment), parts)

    def order(self, lines: list[list[Ancestor]]) -> list[Ancestor]:
        """Merge the lines of descent through each parent into the order of member lookup."""
        return last_occurrences(lines)

    def has_root(self, symbol: Symbol) -> bool:
        return bool(self.root)

    def evaluate_operation(self, unit: Unit, operation: Operation) -> Value:
        return UNKNOWN

    def compute(self, pending: Deferred) -> Value:
        """Work out a computed type, or return it as it is to have `shaped_member` asked of it."""
        return UNKNOWN

    def inferable(self, pending: Deferred) -> Value | None:
        """The type to infer from in place of a computed one that keeps its shape."""
        return None

    def join(self, values: Sequence[Value]) -> Value:
        """The type that is inferred from several candidates."""
        return self.values.union(values)

    def assignable(self, value: Value, wanted: Value) -> Assignable | None:
        """Whether a value may be passed for a type, where the language has a rule of its own."""
        return None

    def convert(self, value: Value, wanted: Value) -> Value | None:
        """The value after the conversion that is tried when no overload fits without one."""
        return None

    # Members and calls

    def own_member(self, symbol: Symbol, name: str) -> Value | None:
        """A member that a type has without inheriting it."""
        if self.has_fragments and symbol.declaration.kind in Kind.CLASSES:
            return self.evaluator.fragments.member(symbol, name)
        ref = self.files.member(symbol, name)
        return None if ref is None else self.evaluator.value(symbol.unit, ref)

    def own_member_names(self, symbol: Symbol) -> Sequence[str]:
        if self.has_fragments and symbol.declaration.kind in Kind.CLASSES:
            return self.evaluator.fragments.member_names(symbol)
        return list(self.files.member_names(symbol))

    def member_in_context(self, unit: Unit, member: Member) -> Value:
        """A member that may come from the place where it is named, as an extension does."""
        return self.evaluator.members.get(self.evaluator.value(unit, member.receiver), member.name)

    def match(
        self, parameters: tuple[Parameter, ...], call: Call
    ) -> tuple[list[Parameter | None], bool]:
        """The parameter that takes each argument, and whether their numbers and labels agree."""
        return match(parameters, call)

    def callee(self, unit: Unit, call: Call, ref: int) -> Value:
        """What a call runs."""
        return self.evaluator.value(unit, call.callee)

    def result(self, unit: Unit, call: Call, ref: int) -> Value:
        """What a call returns, under `chooses_callees`."""
        return UNKNOWN

    def definition(self, method: Symbol) -> Symbol:
        """Where a method has its body, which may be outside its class."""
        return method

    def overrides(self, method: Nominal, base: Nominal) -> bool:
        """Whether a method overrides an ancestor's of the same name, and does not just hide it."""
        return True

    def choose(
        self, signatures: Sequence[Function], unit: Unit, call: Call
    ) -> list[Function] | None:
        """The overloads that a call may mean, where the language has a ranking of its own."""
        return None

    def bind(self, member: Value, receiver: Value) -> Value:
        """A member as it is seen through an instance or a class."""
        return member

    def missing_member(self, receiver: Value, name: str) -> Value | None:
        """A member that no ancestor declares, if the receiver has a way to answer for it."""
        return None

    def deferred_member(self, receiver: Deferred, name: str) -> Value | None:
        return None

    def names_a_type(self, member: str) -> bool:
        """Whether a member of something external is a type, to be told apart by its name."""
        return False

    def is_visible(self, symbol: Symbol, unit: Unit) -> bool:
        """Whether a file may call an overload."""
        return True

    def function_type(self, wanted: Value) -> Sequence[Function]:
        """The signatures that a lambda takes on when it is passed for a type."""
        return self.evaluator.calls.signatures(wanted)

    def result_given(self, function: Function, types: Sequence[Value]) -> Value:
        """What a function that is passed as a value returns for arguments of these types."""
        return self.evaluator.calls.declared_result(function)

    def suits_better(self, argument: Value, one: Value, other: Value) -> bool:
        """Whether an argument prefers one of two types, neither of which extends the other."""
        return False

    def creation(self, cls: Symbol, unit: Unit, call: Call) -> Sequence[Symbol] | None:
        """What creating an instance targets, by a rule of the language's own."""
        return None

    def made_by(self, function: Function) -> Value:
        """What `new` makes of a plain function."""
        return UNKNOWN

    def is_constant(self, variable: Symbol) -> bool:
        """Whether a call of a variable or a field is a call of the function that it was given."""
        return False

    def conformances(self, unit: Unit) -> Sequence[Edge]:
        """The edges of inheritance that a file states apart from the types that they join."""
        return ()

    def is_overridable(self, parent: Symbol) -> bool:
        """Whether a call on the parent can run a method of its child."""
        return True

    def satisfies(self, member: Value, required: Value) -> bool:
        """Whether a member meets one of the same name in a structural interface."""
        return True
