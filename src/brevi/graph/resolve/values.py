"""Defines the values that expressions evaluate to. A value is a type: "some instance of `Cart`".

Every value has a *head*, which says what it is, and *parts*, which are other values:

    dict[str, Cart]    Instance(head=dict, parts=(Instance(str), Instance(Cart)))
    Cart | None        Union(head=None, parts=(Instance(Cart), NULL))
    Cart, the class    Class(head=None, parts=(Instance(Cart),))

`Values` interns them, so equal values are identical and are compared with `is`. One substitution
serves all kinds of value, because it only has to map over the parts.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any, Final, Generic, NamedTuple, TypeAlias, TypeGuard, TypeVar

from brevi.graph.expressions import Declared, Opcode, Ref
from brevi.graph.facts import Kind
from brevi.graph.reads import contents_key

if TYPE_CHECKING:
    from brevi.graph.facts import Facts
    from brevi.graph.resolve.memo import Table

DEPTH_LIMIT: Final = 10
"""Type arguments nested deeper than this are unknown. This stops types that grow for ever."""


class Unit:
    """A compilation unit: one file's facts, and the values of its expressions so far."""

    __slots__ = (
        "_symbols",
        "expressions",
        "facts",
        "folder",
        "has_sites",
        "installed",
        "key",
        "owners",
        "path",
        "standard",
        "values",
    )

    def __init__(self, facts: Facts, *, standard: bool = False, installed: bool = False) -> None:
        self.facts = facts
        self.path = facts.path
        self.key = contents_key(facts.path)
        """What the read log records when the file is read."""
        self.folder = facts.path.rpartition("/")[0]
        self.expressions = facts.expressions
        self.standard = standard or installed
        """Whether the file is a stub that describes a library, and not one of the project's."""
        self.installed = installed
        """Whether it is from an installed package. Unlike a bundled stub, it omits no member."""
        self.has_sites = True
        """False while its facts lack their sites: see `Files.drop_sites`."""
        self.values: Table = {}
        self.owners: list[int] = []
        """The key by which flow knows each declaration, once one has been asked for."""
        self._symbols: dict[int, Symbol] = {}

    def symbol(self, index: int) -> Symbol:
        symbol = self._symbols.get(index)
        if symbol is None:
            symbol = self._symbols[index] = Symbol(self, index)
        return symbol

    def declared(self, ref: Ref) -> Symbol | None:
        """Return the declaration that an expression names, if it is a `Declared`."""
        node = self.expressions[ref]
        return self.symbol(node.declaration) if type(node) is Declared else None


class Symbol:
    """A declaration together with its file."""

    __slots__ = ("declaration", "index", "unit")

    def __init__(self, unit: Unit, index: int) -> None:
        self.unit = unit
        self.index = index
        self.declaration = unit.facts.declarations[index]

    @property
    def owner(self) -> Symbol:
        return self.unit.symbol(self.declaration.owner)

    @property
    def shown(self) -> Symbol:
        """What a use ends at: this, or for a property that a framework derives, its method."""
        is_derived = self.declaration.kind == Kind.PROPERTY and not self.declaration.id
        return self.owner if is_derived and self.owner.declaration.kind == Kind.METHOD else self

    def __repr__(self) -> str:
        return self.declaration.name or self.declaration.kind


Head_co = TypeVar("Head_co", bound=Hashable, covariant=True)


class Type(Generic[Head_co]):
    __slots__ = ("depth", "head", "parts", "variables")

    def __init__(self, head: Head_co, parts: tuple[Value, ...] = ()) -> None:
        self.head = head
        self.parts = parts
        depth = 0
        variables: tuple[TypeVariable, ...] = ()
        for part in parts:
            if part.depth >= depth:
                depth = part.depth + 1
            if part.variables:
                variables += part.variables
        self.depth: int = depth
        self.variables: tuple[TypeVariable, ...] = (
            tuple(dict.fromkeys(variables)) if len(variables) > 1 else variables
        )
        """The type variables that occur anywhere in the value."""

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.head!r}{list(self.parts) or ''})"


Value: TypeAlias = Type[Hashable]
"""Any value. Test its class, as in `type(value) is Instance`, before using its head."""
Nominal: TypeAlias = Type[Symbol]
"""A value whose head is a declaration: an instance, a function, an alias or a type variable."""
Bindings: TypeAlias = dict[Value, Value]
"""Maps each type variable to its argument."""


class Atom(Type[str]):
    """A value that is only a name, such as `UNKNOWN` or `NULL`."""

    __slots__ = ()


class External(Type[str]):
    """Something from outside the project. The head is its qualified name, if that is known."""

    __slots__ = ()


class Instance(Type[Symbol]):
    """An object. The parts are the arguments of the captured type variables, then of its own."""

    __slots__ = ()


class Function(Type[Symbol]):
    """A function or function type. The parts are the arguments of the captured type variables."""

    __slots__ = ()


class BoundMethod(Function):
    """A function whose first parameter is already taken by its receiver."""

    __slots__ = ()


class FunctionVariable(Function):
    """A function in a variable that can be reassigned. Calling it is an indirect call."""

    __slots__ = ()


class Alias(Type[Symbol]):
    """A variable, a property or a type alias, whose type has not been evaluated yet."""

    __slots__ = ()


class TypeVariable(Type[Symbol]):
    """A type parameter or, if the head is a class, that class's `Self` type."""

    __slots__ = ()

    def __init__(self, head: Symbol, parts: tuple[Value, ...] = ()) -> None:
        super().__init__(head, parts)
        self.variables = (self,)


class BoundSuper(Type[Symbol]):
    """`super` in a class. The part is the receiver."""

    __slots__ = ()


class Class(Type[None]):
    """A class used as a value. The part is an instance of it."""

    __slots__ = ()


class Module(Type[tuple[str, ...]]):
    """A module or package. Each language decides what the head holds."""

    __slots__ = ()


class Constant(Type[str]):
    """A literal type. The head is the literal's text, and the part is its class's instance."""

    __slots__ = ()


class Tuple(Type[None]):
    __slots__ = ()


class Union(Type[None]):
    __slots__ = ()


class Intersection(Type[None]):
    """A value that is all of its parts at once, such as the overloads of a function."""

    __slots__ = ()


class Computation(NamedTuple):
    name: Opcode
    operands: tuple[Value, ...]
    variables: tuple[Value, ...]
    detail: str = ""


class Deferred(Type[Computation]):
    """A computed type that is not evaluated yet. The parts replace its operands' variables."""

    __slots__ = ()


UNKNOWN: Final = Atom("unknown")
NULL: Final = Atom("null")
NEVER: Final = Union(None)
EXTERNAL: Final = External("")
EXTERNAL_MEMBER: Final = External("", (UNKNOWN,))
"""A member of an external container: the call is external, but it may return anything."""

Made = TypeVar("Made", bound=Value)


def options(value: Value) -> tuple[Value, ...]:
    """Return the alternatives of a union, or else the value alone."""
    return value.parts if type(value) is Union else (value,)


def conjuncts(value: Value) -> tuple[Value, ...]:
    """Return the parts of an intersection, or else the value alone."""
    return value.parts if type(value) is Intersection else (value,)


def is_nominal(value: Value) -> TypeGuard[Nominal]:
    return type(value.head) is Symbol


def class_symbol(value: Value | None) -> Symbol | None:
    """Return the declaration that a type's name evaluated to, or None for any other value."""
    head = value.parts[0].head if type(value) is Class else None
    return head if type(head) is Symbol else None


def is_installed(value: Value) -> bool:
    """Return whether an installed package declares a value, or its class."""
    head = class_symbol(value) or conjuncts(value)[0].head
    return type(head) is Symbol and head.unit.installed


def standard_name(value: Value) -> str:
    """Return the name of an instance's class if a bundled stub declares it, and else ""."""
    if type(value) is Instance and value.head.unit.standard and not value.head.unit.installed:
        return value.head.declaration.name
    return ""


class Values:
    """Creates values and interns them."""

    def __init__(self) -> None:
        self._made: dict[object, Any] = {
            (External, each.head, each.parts): each for each in (EXTERNAL, EXTERNAL_MEMBER)
        }

    def make(self, kind: type[Made], head: Hashable, parts: tuple[Value, ...] = ()) -> Made:
        key = (kind, head, parts)
        value: Made | None = self._made.get(key)
        if value is None:
            value = kind(head, parts)
            if value.depth > DEPTH_LIMIT and kind not in (Union, Intersection):
                shallow = [part if part.depth < DEPTH_LIMIT else UNKNOWN for part in parts]
                value = self.make(kind, head, tuple(shallow))
            self._made[key] = value
        return value

    def class_of(self, instance: Value) -> Value:
        if type(instance) is Union:
            return self.union([self.class_of(option) for option in instance.parts])
        return instance if instance is UNKNOWN else self.make(Class, None, (instance,))

    def in_variable(self, function: Value) -> Value:
        """Return a function as one that a variable holds, so that calling it is indirect."""
        return self.make(FunctionVariable, function.head, function.parts)

    def union(self, values: Iterable[Value]) -> Value:
        return self._flat(Union, values, NEVER)

    def intersection(self, values: Iterable[Value]) -> Value:
        return self._flat(Intersection, values, UNKNOWN)

    def _flat(self, kind: type[Value], values: Iterable[Value], empty: Value) -> Value:
        found: dict[Value, None] = {}
        for value in values:
            if type(value) is kind:
                found.update(dict.fromkeys(value.parts))
            else:
                found[value] = None
        if len(found) > 1:
            return self.make(kind, None, tuple(found))
        return next(iter(found), empty)

    def substitute(self, value: Value, bindings: Bindings) -> Value:
        if not value.variables:
            return value
        kind = type(value)
        if kind is TypeVariable:
            return bindings.get(value, value)
        parts = tuple([self.substitute(p, bindings) if p.variables else p for p in value.parts])
        if parts == value.parts:
            return value
        if kind is Union:
            return self.union(parts)
        if kind is Intersection:
            return self.intersection(parts)
        return self.make(kind, value.head, parts)
