"""Finds Java's types by their packages.

A package's `head` is its name and the folder of the file that asks. The folder decides between
source roots that declare the same class, since Maven's and Gradle's files are not read.
"""

from __future__ import annotations

from typing import Final

from brevi.graph.languages.java.names import TYPE, package_key, type_key
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.values import UNKNOWN, External, Module, Unit, Value
from brevi.prefixes import common_prefix_length

_OWN_PREFIX: Final = 3
"""Two parts of a package's name, such as `com.google`, name only its maker."""


class Packages(Component):
    @memoised(UNKNOWN)
    def qualified(self, key: tuple[str, str]) -> Value:
        """A package, a type or a nested type by its full name."""
        folder, name = key
        value: Value = self.values.make(Module, ("", folder))
        for piece in name.split("."):
            value = self.evaluator.members.get(value, TYPE.key(piece))
        return value

    def looks_own(self, unit: Unit, name: str) -> bool:
        """Whether a full name lies in a package of the project, or beside the file's own."""
        pieces = name.split(".")
        if common_prefix_length(pieces, unit.facts.namespace.split(".")) >= _OWN_PREFIX:
            return True
        packages = [".".join(pieces[: n + 1]) for n in range(len(pieces))]
        return any([self.files.providers(package_key(each)) for each in packages])

    def member(self, package: Module, name: str) -> Value:
        """Look up a type. If the project lacks it, a capital means a library's, else a package."""
        parent, folder = package.head
        qualified = f"{parent}.{name}" if parent else name
        found = self.type((folder, parent, name)) if parent else None
        if found is None and name[:1].isupper():
            return self.values.make(External, qualified)
        return found or self.values.make(Module, (qualified, folder))

    @memoised(UNKNOWN)
    def type(self, key: tuple[str, str, str]) -> Value | None:
        """Look up a top-level type. Of several with one name, choose the nearest to the folder."""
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
    """How many leading folders a file shares with `folder`, and whether it is production code."""
    shared = common_prefix_length(folder.split("/"), path.split("/"))
    return shared, "/main/java/" in "/" + path
