"""Finds the types of the keys and items of arrays and iterators."""

from __future__ import annotations

from brevi.graph.languages.php.names import ARRAY, ENTRY, method_key
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.values import (
    NULL,
    UNKNOWN,
    External,
    Instance,
    Tuple,
    Unit,
    Value,
    conjuncts,
    options,
)


class Containers(Component):
    def item(self, container: Value, unit: Unit, *, is_delegate: bool = False) -> Value:
        """What `foreach` takes from a value."""
        found: list[Value] = []
        for each in self._alternatives(container):
            item = self._argument(each, "Traversable", 1)
            if item is UNKNOWN and type(each) is Instance:
                item = self.evaluator.calls.invoke(each, method_key("current"), unit)
            if item is UNKNOWN and type(each) is Instance and not is_delegate:
                iterator = self.evaluator.calls.invoke(each, method_key("getIterator"), unit)
                item = self.item(iterator, unit, is_delegate=True)
            found.append(item)
        return self._union(found)

    def key(self, container: Value) -> Value:
        return self._union(
            [self._argument(each, "Traversable", 0) for each in self._alternatives(container)]
        )

    def entry(self, container: Value, key: str, unit: Unit) -> Value:
        """What a subscript gives. The key is empty unless it is a literal."""
        found: list[Value] = []
        for each in self._alternatives(container):
            if type(each) is Tuple and key.isascii() and key.isdigit() and len(key) < 4:
                found += each.parts[int(key) : int(key) + 1]
            elif key and type(each) is Instance and not each.head.declaration.name:
                found.append(
                    self.evaluator.members.get(each, ENTRY.key(key))
                    if self.files.member(each.head, ENTRY.key(key))
                    else UNKNOWN
                )
            else:
                item = self._argument(each, "ArrayAccess", 1)
                if item is UNKNOWN and type(each) is Instance:
                    item = self.evaluator.calls.invoke(each, method_key("offsetGet"), unit)
                found.append(item)
        return self._union(found)

    def added(self, container: Value, array: Value) -> Value:
        """A variable after it was given more entries. An object stays what it was."""
        for each in self._alternatives(container):
            if type(each) is Instance and each.head.declaration.name not in ("", ARRAY):
                return container
            if type(each) is External:
                return container
        return self.values.union([container, array])

    def _alternatives(self, container: Value) -> list[Value]:
        concrete = self.evaluator.generics.concrete(container)
        return [
            each for option in options(concrete) for each in conjuncts(option) if each is not NULL
        ]

    def _union(self, found: list[Value]) -> Value:
        return self.values.union(found) if found else UNKNOWN

    def _argument(self, value: Value, interface: str, position: int) -> Value:
        if type(value) is External:
            # By custom, a collection's last type argument is that of its items.
            return value.parts[-1] if value.parts and position else UNKNOWN
        seen = self.evaluator.hierarchy.view_as_builtin(value, interface)
        return seen.parts[position] if seen is not None and len(seen.parts) > position else UNKNOWN
