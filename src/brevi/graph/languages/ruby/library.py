"""Evaluates the methods of arrays, hashes and other core classes.

Ruby has no syntax to say that `first` returns an element, so this is code and not a stub. An array,
a set or an enumerator is `External("Array", (element,))`, a hash `External("Hash", (key, value))`.
"""

from __future__ import annotations

from typing import Final

from brevi.graph.languages.ruby import core
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.values import (
    EXTERNAL,
    NEVER,
    NULL,
    UNKNOWN,
    Class,
    External,
    Tuple,
    Type,
    Value,
    options,
)

_DEFERRED: Final = (("Proc", "call"), ("Proc", "[]"), ("Thread", "value"))
"""The methods that return the value of the block that their object was created with."""


class Entries(Type[tuple[str, ...]]):
    """Stands for the key type of a hash literal: its keys, with the value of each."""

    __slots__ = ()


class Library(Component):
    def array(self, item: Value) -> Value:
        return self.values.make(External, "Array", (item,))

    def hash(self, key: Value, value: Value) -> Value:
        return self.values.make(External, "Hash", (key, value))

    def record(self, keys: tuple[str, ...], held: tuple[Value, ...]) -> Value:
        return self.hash(self.values.make(Entries, keys, held), self.values.union(held))

    def entry(self, container: Value, key: str) -> Value | None:
        """What a literal key picks from a container whose entries were written out."""
        if type(container) is Tuple:
            is_inside = key in [str(each) for each in range(len(container.parts))]
            return container.parts[int(key)] if is_inside else None
        entries = container.parts[0] if container.head == "Hash" and container.parts else None
        if type(entries) is Entries and key in entries.head:
            return entries.parts[entries.head.index(key)]
        return None

    def _row(self, *items: Value) -> Value:
        return self.values.make(Tuple, None, items)

    def element(self, value: Value) -> Value:
        found: list[Value] = []
        for each in options(value):
            if type(each) is Tuple:
                found += each.parts
            elif type(each) is External and each.head in ("Array", "Hash", "Set"):
                found += [self._row(*each.parts)] if len(each.parts) == 2 else each.parts
            elif each is not NULL:
                found.append(UNKNOWN)
        return self.values.union(found)

    def item(self, value: Value, position: int) -> Value:
        """What a target of a multiple assignment gets."""
        found: list[Value] = []
        for each in options(value):
            if type(each) is not Tuple:
                found.append(self.element(each))
            elif position < len(each.parts):
                found.append(each.parts[position])
        return self.values.union(found)

    def filled(self, value: Value, item: Value, key: str = "") -> Value:
        """A container after an item was put into it, perhaps under a literal key."""
        return self.values.union([self._filled(each, item, key) for each in options(value)])

    def _filled(self, container: Value, item: Value, key: str) -> Value:
        parts = container.parts
        if type(container) is Tuple and self.entry(container, key) is not None:
            return self._row(*parts[: int(key)], item, *parts[int(key) + 1 :])
        if type(container) is Tuple or container.head in ("Array", "Set", "Queue"):
            return self.array(self.values.union([*parts, item]))
        if container.head == "Hash":
            return self.hash(UNKNOWN, self.values.union([*parts[1:], item]))
        return container

    def yields(self, receiver: Value, name: str, argument: Value) -> Value:
        """The arguments that a method gives its block."""
        if name in ("tap", "then", "yield_self"):
            return self._row(receiver)
        item = self.element(receiver)
        if receiver.head == "Hash" and name in ("each_value", "transform_values"):
            return self._row(self.item(item, 1))
        if name in ("each_with_index", "with_index"):
            return self._row(item, EXTERNAL)
        if name in ("each_with_object", "with_object"):
            return self._row(item, argument)
        if name in ("inject", "reduce"):
            return self._row(item if argument is NEVER else argument, item)
        if name in ("each_slice", "each_cons"):
            return self._row(self.array(item))
        if name in ("sort", "sort!", "min", "max"):
            return self._row(item, item)
        visits = (
            name in core.SOME or name in core.MAPS or name in core.VISITS or name == "each_pair"
        )
        return self._row(item) if visits or (name in core.ONE and name != "fetch") else UNKNOWN

    def result(self, receiver: Value, name: str, block: Value, argument: Value) -> Value:
        """`block` and `argument` are `NEVER` where the call has none."""
        if name in core.ITSELF:
            return receiver
        if name in core.BLOCK_RESULTS:
            return block
        if name in core.MAPS and block is not NEVER:
            return self.array(block)
        if name in ("each_with_object", "with_object"):
            return argument
        if name in ("inject", "reduce") and block is not NEVER:
            return self.values.union([argument, block])
        if name == "grep" and type(argument) is Class:
            return self.array(argument.parts[0] if block is NEVER else block)
        if name in ("to_s", "inspect", "join"):
            return self.values.make(External, "String")
        if name == "Array":
            return self.array(self.element(argument))
        if name in ("lambda", "proc"):
            return self.values.make(External, "Proc", (block,))
        if name == "new" and type(receiver) is External and not receiver.parts:
            return self._created(receiver, block, argument)
        if type(receiver) is Tuple or receiver.head == "Array":
            return self._of_array(receiver, name, block, argument)
        if receiver.head == "Hash" and receiver.parts:
            return self._of_hash(receiver, name, block, argument)
        if receiver.parts and (receiver.head, name) in _DEFERRED:
            return receiver.parts[0]
        return self._of_other(receiver, name, argument) if type(receiver) is External else UNKNOWN

    def _of_other(self, receiver: External, name: str, argument: Value) -> Value:
        if receiver.head == "Set" and name == "[]":
            return self.array(argument)
        if receiver.head == "String" and name in core.PIECES:
            return self.array(receiver)
        # A number that is combined with another kind of thing gives that kind.
        if receiver.head != "Integer" or argument is NEVER or argument is receiver:
            for returned, methods in core.RESULTS.get(receiver.head, {}).items():
                if name in methods:
                    return self.values.make(External, returned)
        if name == "map" or name.startswith("each") or name == "times":
            return self.array(UNKNOWN)
        is_closed = receiver.head in ("String", "Symbol", "Integer", "Float", "Regexp", "File")
        return EXTERNAL if is_closed else UNKNOWN

    def _created(self, cls: Value, block: Value, argument: Value) -> Value:
        if cls.head == "Array" and block is not NEVER:
            return self.array(block)
        if cls.head == "Hash" and block is not NEVER:
            return self.hash(UNKNOWN, block)
        if cls.head in ("Thread", "Proc") and block is not NEVER:
            return self.values.make(External, cls.head, (block,))
        return self.array(self.element(argument)) if cls.head == "Set" else cls

    def _of_array(self, receiver: Value, name: str, block: Value, argument: Value) -> Value:
        item = self.element(receiver)
        if type(receiver) is Tuple and receiver.parts and name in ("first", "last", "[]"):
            if name == "[]":
                return item if len(set(receiver.parts)) == 1 else UNKNOWN
            if argument is NEVER:
                return receiver.parts[0 if name == "first" else -1]
        if name in core.ONE:
            is_index = (name in core.INDEXES or name == "delete_at") and argument.head != "Range"
            return item if is_index or argument is NEVER else self.array(item)
        if name in core.SOME or name in core.MAPS:
            return self.array(item)
        if name in ("+", "|", "concat"):
            return self.array(self.values.union([item, self.element(argument)]))
        if name == "flat_map":
            return self.array(self.element(block))
        if name == "flatten":
            flat = [self.element(e) if e.head in ("Array", None) else e for e in options(item)]
            return self.array(self.values.union(flat))
        if name == "partition":
            return self._row(self.array(item), self.array(item))
        if name == "group_by":
            return self.hash(block, self.array(item))
        if name == "index_by":
            return self.hash(block, item)
        if name == "to_h":
            pair = item if block is NEVER else block
            return self.hash(self.item(pair, 0), self.item(pair, 1))
        if name == "zip":
            return self.array(self._row(item, self.element(argument)))
        if name in ("each_slice", "each_cons"):
            return self.array(self.array(item))
        return UNKNOWN

    def _of_hash(self, receiver: Value, name: str, block: Value, argument: Value) -> Value:
        key, value = receiver.parts[0], receiver.parts[-1]
        if name in ("[]", "fetch", "dig", "delete"):
            # A hash of several kinds of value is a record, and the key says which is meant.
            kinds = [each for each in options(value) if each is not NULL]
            is_mixed = any([type(each) is External for each in kinds]) and len(kinds) > 1
            return UNKNOWN if is_mixed else self.values.union([value, block])
        if name in ("values", "each_value", "values_at"):
            return self.array(value)
        if name == "transform_values":
            return self.hash(UNKNOWN if type(key) is Entries else key, block)
        if name in ("merge", "merge!") and argument is not NEVER:
            return self.filled(receiver, self.item(self.element(argument), 1))
        if name in core.SAME_HASH:
            return receiver
        return self._of_array(self.array(self.element(receiver)), name, block, argument)
