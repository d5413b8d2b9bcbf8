"""Builds the terms of a summary (see `graph/flow/summary.py`), and turns types into atoms.

A builder returns `EMPTY`, and adds nothing, if the term could never hold or do anything.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Final
from zlib import crc32

from brevi.graph.expressions import Ref
from brevi.graph.facts import Flag, Kind, identities
from brevi.graph.flow import atoms
from brevi.graph.flow.atoms import Atom, Owner
from brevi.graph.flow.summary import EMPTY, Key, Name, Op, Summary, Term
from brevi.graph.resolve.values import (
    EXTERNAL_MEMBER,
    NULL,
    UNKNOWN,
    Alias,
    BoundMethod,
    BoundSuper,
    Class,
    Constant,
    External,
    Function,
    Instance,
    Symbol,
    Tuple,
    Unit,
    Value,
    conjuncts,
    options,
)

if TYPE_CHECKING:
    from brevi.graph.resolve.evaluator import Evaluator

_ANY_FUNCTION: Final = ("Callable", "Closure", "Function")
_DEEPEST_TYPE: Final = 3
_WIDEST_UNION: Final = 512
"""A union of more terms, with those nested in it, is `TOO_MANY`. Else its cost is quadratic."""
_BINARY: Final = (Op.SEND, Op.ASSIGN, Op.SET_MEMBER, Op.SET_ITEM)


def is_inert(value: Value) -> bool:
    """Whether a concrete value is known to be nothing of the project's, and to hold nothing."""
    if value is UNKNOWN or value is NULL or value is EXTERNAL_MEMBER:
        return False
    for each in options(value):
        is_plain = type(each) is Instance and each.head.unit.standard and not is_open(each)
        is_outside = (is_plain or type(each) is External) and not each.parts
        if _is_any_function(each) or not (is_outside or each is NULL or type(each) is Constant):
            return False
    return bool(options(value))


def is_open(value: Value, depth: int = 0) -> bool:
    """Whether a concrete type leaves open what a value is, as `Any` and `list[Callable]` do."""
    for each in options(value):
        if each is UNKNOWN or isinstance(each, Function) or _is_any_function(each):
            return True
        if type(each) is Instance and each.head.unit.standard:
            declaration = each.head.declaration
            if declaration.name == "object" or len(each.parts) < len(declaration.type_parameters):
                return True
            if each.parts and depth < _DEEPEST_TYPE and is_open(each.parts[-1], depth + 1):
                return True
    return False


def _is_any_function(value: Value) -> bool:
    return type(value) is External and value.head.rpartition(".")[2] in _ANY_FUNCTION


def _digest(text: str) -> int:
    """Python's own hash of a string differs between processes. That of integers does not."""
    return crc32(text.encode("utf-8", "surrogatepass"))


class FlowTerms:
    def __init__(self, evaluator: Evaluator, unit: Unit) -> None:
        self.evaluator = evaluator
        self.unit = unit
        self.summary = Summary(evaluator.files.is_test(unit.path))
        self._widths: dict[Key, int] = {}
        self._types: dict[tuple[Value, int], Key] = {}

    def value(self, ref: Ref) -> Value:
        return self.evaluator.value(self.unit, ref)

    def is_open(self, ref: Ref) -> bool:
        return is_open(self.evaluator.concrete(self.unit, ref))

    def takes_values(self, symbol: Symbol) -> bool:
        """Whether a variable or a function's result holds what flows in, and no stated type."""
        if symbol.unit.standard:
            return False
        declaration = symbol.declaration
        if declaration.flags & Flag.INFERRED:
            return True
        return is_open(self.evaluator.concrete(symbol.unit, declaration.type))

    # Owners and atoms

    def owner(self, symbol: Symbol) -> Owner:
        unit = symbol.unit
        if not unit.owners:
            in_test = self.evaluator.files.is_test(unit.path)
            digests = identities(unit.facts.declarations)
            unit.owners = [atoms.owner_key(each, in_test=in_test) for each in digests]
        return unit.owners[symbol.index]

    def part_of(self, owner: Owner, number: int) -> Owner:
        """Return an owner for something that has no declaration, such as a function's list."""
        return atoms.owner_key(hash((owner, 2 * number)), in_test=bool(owner & atoms.IN_TEST))

    def field_of(self, holder: Owner, name: str) -> Owner:
        """Return the owner of a field that has no declaration of its own."""
        return self.part_of(holder, _digest(name))

    def variable_kind(self, variable: Symbol) -> int:
        """Return `atoms.FIELD`, or `atoms.ATTRIBUTE` in a language that binds what those hold."""
        return atoms.FIELD

    def member_atom(self, member: Value) -> Atom:
        """Return the entry for a class's table of members, or 0 if the member needs none."""
        if type(member) is Alias and not member.head.unit.standard:
            symbol = member.head
            if symbol.declaration.kind == Kind.PROPERTY:
                return self.owner(symbol) | atoms.PROPERTY
            kind = self.variable_kind(symbol) if self.takes_values(symbol) else atoms.TYPED_FIELD
            return self.owner(symbol) | kind
        if type(member) is Function and not member.head.unit.standard:
            flags = member.head.declaration.flags
            if flags & Flag.TAKES_RECEIVER and not flags & Flag.CLASS_METHOD:
                return self.owner(member.head) | atoms.METHOD
        return self._atom(member, exact=True)

    def _atom(self, value: Value, *, exact: bool) -> Atom:
        if type(value) is Class:
            instance = self.evaluator.generics.concrete(value.parts[0])
            atom = self._atom(instance, exact=exact and instance is value.parts[0])
            is_instance = atom and atom & atoms.KIND <= atoms.SUBINSTANCE
            return atom + atoms.CLASS - atoms.INSTANCE if is_instance else 0
        if type(value) is BoundSuper:
            return self.owner(value.head) | atoms.SUBINSTANCE
        if not (type(value) is Instance or isinstance(value, Function)) or value.head.unit.standard:
            return 0
        declaration = value.head.declaration
        if type(value) is Instance:
            exact = exact or declaration.kind == Kind.OBJECT
            return self.owner(value.head) | (atoms.INSTANCE if exact else atoms.SUBINSTANCE)
        if declaration.kind == Kind.SIGNATURE:
            return 0
        takes_class = declaration.flags & Flag.CLASS_METHOD and declaration.name != "__new__"
        is_bound = type(value) is BoundMethod or takes_class
        return self.owner(value.head) | atoms.FUNCTION | (atoms.BOUND if is_bound else 0)

    # Values as terms

    def of_name(self, value: Value) -> Key:
        """Return the term for exactly the function, class, object or variable that a name means."""
        keys: list[Key] = []
        for each in options(value):
            if type(each) is not Alias:
                keys.append(self.constant([self._atom(conjuncts(each)[0], exact=True)]))
            elif not self.takes_values(each.head):
                keys.append(self.of_type(each))
            elif not is_inert(self.evaluator.generics.concrete(each)):
                keys.append(self.slot(self.owner(each.head), Name.VALUE))
        return self.union(keys)

    def of_type(self, value: Value, depth: int = 0) -> Key:
        """Return the term for any value of a type."""
        if value is UNKNOWN or depth > _DEEPEST_TYPE:
            return EMPTY
        key = self._types.get((value, depth))
        if key is None:
            key = self._types[value, depth] = self.term_of_type(value, depth)
        return key

    def term_of_type(self, value: Value, depth: int) -> Key:
        keys: list[Key] = []
        for option in options(self.evaluator.generics.concrete(value)):
            for each in conjuncts(option):
                if type(each) is Tuple:
                    keys.append(self.tuple_of([self.of_type(p, depth + 1) for p in each.parts]))
                elif type(each) is Instance and each.head.unit.standard:
                    keys.append(self.collection([self.of_type(p, depth + 1) for p in each.parts]))
                else:
                    keys.append(self.constant([self._atom(each, exact=False)]))
        return self.union(keys)

    # Builders

    def add(self, op: int, *operands: int, name: str = "", labels: tuple[str, ...] = ()) -> Key:
        if operands and not (operands[0] and (operands[-1] or op not in _BINARY)):
            return EMPTY
        text = "\0".join((name, *labels)) if labels else name
        key = hash((op, operands, _digest(text) if text else 0, len(text))) >> 2 or 1
        if key not in self.summary.terms:
            self.summary.terms[key] = Term(op, operands, name, labels)
        return key

    def constant(self, values: Sequence[Atom]) -> Key:
        return self.add(Op.ATOMS, *values)

    def union(self, keys: Sequence[Key]) -> Key:
        if len(keys) == 1:
            return keys[0]
        distinct = sorted(set(keys) - {EMPTY})
        if len(distinct) < 2:
            return sum(distinct)
        width = len(distinct) + max([self._widths.get(each, 0) for each in distinct])
        is_wide = width > _WIDEST_UNION
        key = self.constant([atoms.TOO_MANY]) if is_wide else self.add(Op.UNION, *distinct)
        self._widths[key] = min(width, _WIDEST_UNION)
        return key

    def slot(self, owner: Owner, name: str) -> Key:
        return self.add(Op.SLOT, owner, name=name)

    def send(self, owner: Owner, name: str, value: Key) -> None:
        self.add(Op.SEND, owner, value, name=name)

    def member(self, receiver: Key, name: str) -> Key:
        return self.add(Op.MEMBER, receiver, name=name)

    def item(self, container: Key, key: str = Name.ANY_KEY) -> Key:
        return self.add(Op.ITEM, container, name=key)

    def set_item(self, container: Key, value: Key, key: str = Name.ANY_KEY) -> None:
        self.add(Op.SET_ITEM, container, value, name=key)

    def apply(
        self,
        callee: Key,
        arguments: Sequence[Key] = (),
        labels: tuple[str, ...] = (),
        receiver: Key = EMPTY,
    ) -> Key:
        """Return the term of a call. `receiver` is what a method that returns `self` gives."""
        count = len(arguments)
        while count and not arguments[count - 1]:
            count -= 1
        return self.add(Op.CALL, callee, receiver, *arguments[:count], labels=labels[:count])

    def partial(self, callee: Key, count: int) -> Key:
        """Return a callee that has been given its first `count` arguments."""
        return self.add(Op.PARTIAL, callee, labels=("",) * count) if count else callee

    def fill(self, container: Owner, items: Iterable[tuple[str, Key]]) -> None:
        """Give a container its first items, each with its key."""
        every: list[Key] = []
        for key, item in items:
            self.send(container, key, item)
            if key != Name.ITERATED:
                every.append(item)
        self.send(container, Name.EVERY_ITEM, self.union(every))

    def frozen(self, kind: int, items: Sequence[tuple[str, Key]]) -> Key:
        """Return a container that holds just these items. Equal ones in a file are the same."""
        held = [(key, item) for key, item in items if item]
        if not held:
            return EMPTY
        content = hash(tuple([(_digest(key), item) for key, item in held]))
        container = self.part_of(self.owner(self.unit.symbol(0)), content)
        self.fill(container, held)
        return self.constant([container | kind | atoms.FROZEN])

    def sequence(self, item: Key) -> Key:
        return self.frozen(atoms.SEQUENCE, [(Name.ANY_KEY, item)])

    def tuple_of(self, items: Sequence[Key]) -> Key:
        return self.frozen(atoms.SEQUENCE, [(str(index), item) for index, item in enumerate(items)])

    def collection(self, arguments: Sequence[Key]) -> Key:
        """Return a library's container from its type arguments: a key and a value, or an item."""
        if len(arguments) == 2:
            items = [(Name.ITERATED, arguments[0]), (Name.ANY_KEY, arguments[1])]
            return self.frozen(atoms.MAPPING, items)
        return self.sequence(arguments[0]) if arguments else EMPTY
