"""Finding the type that a Java name means. A package's head is its name and the asking folder."""

from __future__ import annotations

from brevi.graph.languages.java.names import TYPE, type_key
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.values import UNKNOWN, External, Module, Value


class Packages(Component):
    def qualified(self, folder: str, name: str) -> Value:
        """A package, a type or a nested type by its full name."""
        value: Value = self.values.make(Module, ("", folder))
        for piece in name.split("."):
            value = self.evaluator.members.get(value, TYPE.key(piece))
        return value

    def member(self, package: Value, name: str) -> Value:
        """A type of a package or else, going by its first letter, an external one or a package."""
        parent, folder = package.head
        qualified = f"{parent}.{name}" if parent else name
        found = self.type((folder, parent, name)) if parent else None
        if found is None and name[:1].isupper():
            return self.values.make(External, qualified)
        return found or self.values.make(Module, (qualified, folder))

    @memoised(UNKNOWN)
    def type(self, key: tuple[str, str, str]) -> Value | None:
        """A top-level type. Where source roots have namesakes, the one nearest to the folder."""
        folder, package, name = key
        paths = () if folder == "<standard>" else self.files.providers(type_key(package, name))
        if len(paths) > 1:
            nearest = max(_nearness(folder, path) for path in paths)
            paths = [path for path in paths if _nearness(folder, path) == nearest]
        if len(paths) > 1:
            return UNKNOWN
        unit = self.files.unit(paths[0]) if paths else self.evaluator.standard(package)
        return self.evaluator.rules.own_member(unit.symbol(0), TYPE.key(name)) if unit else None


def _nearness(folder: str, path: str) -> tuple[int, bool]:
    """How many leading folders a file shares with the asker, and whether it is no test."""
    shared = 0
    for ours, theirs in zip(folder.split("/"), path.split("/"), strict=False):
        if ours != theirs:
            break
        shared += 1
    return shared, "/main/java/" in "/" + path
