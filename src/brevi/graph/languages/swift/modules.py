"""Decides which module a file is in, and which declarations it can see.

A file's *target* comes from `Package.swift`, or else is guessed from its folder. A declaration's
*distance* from a file is 0 in the file, 1 in its target, 2 in an imported one, 3 in a folder that
may be built with it, and 4 in the standard library.
"""

from __future__ import annotations

from typing import Final, NamedTuple

from brevi.graph.expressions import Import, Literal
from brevi.graph.facts import Flag
from brevi.graph.languages.swift import names
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.values import Symbol, Unit
from brevi.prefixes import common_prefix_length

HIDDEN: Final = 9
_FRAMEWORKS: Final = frozenset({"Foundation", "UIKit", "AppKit", "SwiftUI", "Combine", "CoreData"})
"""Folders often have these names without being modules."""


class Target(NamedTuple):
    name: str
    package: str
    is_closed: bool
    """Whether it is known to be a module. Other folders may be built together, as in Xcode."""


class Modules(Component):
    @memoised(Target("", "", False))
    def target(self, folder: str) -> Target:
        steps = folder.split("/")
        start = 0
        for depth in range(len(steps), -1, -1):
            manifest = "/".join([*steps[:depth], names.MANIFEST])
            if self.files.exists(manifest):
                for end in range(len(steps), depth - 1, -1):
                    key = names.path_key("/".join(steps[depth:end]) or ".")
                    if name := self._stated(manifest, key):
                        return Target(name, manifest, True)
                start = start or depth
        inside = steps[start:] or [""]
        for position, step in enumerate(inside):
            if step not in _FRAMEWORKS and self.files.providers(names.import_key(step)):
                return Target(step, "", True)
            if position and inside[position - 1] in ("Sources", "Tests"):
                return Target(step, "", False)
        return Target(inside[0], "", False)

    def _stated(self, manifest: str, key: str) -> str:
        unit = self.files.unit(manifest)
        node = unit.expressions[self.files.member(unit.symbol(0), key) or 0]
        return node.text if type(node) is Literal else ""

    @memoised(())
    def paths(self, module: str) -> tuple[str, ...]:
        key = names.target_key(module)
        folders = [module] + [self._stated(each, key) for each in self.files.providers(key)]
        found = {
            path
            for folder in folders
            for path in self.files.providers(names.folder_key(folder.rpartition("/")[2]))
            if self.target(path.rpartition("/")[0]).name == module
        }
        return tuple(sorted(found))

    @memoised({})
    def imports(self, unit: Unit) -> dict[str, bool]:
        """The modules that a file sees, and whether it sees their internal declarations."""
        self.files.unit(unit.path)
        found: dict[str, bool] = {}
        for ref in unit.facts.wildcards:
            if type(node := unit.expressions[ref]) is Import:
                found[node.module] = bool(node.name) or found.get(node.module, False)
        reexports = self.files.provided(names.REEXPORTS)
        pending = [self.target(unit.folder).name, *found]
        for module in pending:
            for each in reexports:
                name = each.declaration.name
                if name not in found and self.target(each.unit.folder).name == module:
                    found[name] = False
                    pending.append(name)
        return found

    def distance(self, symbol: Symbol, unit: Unit) -> int:
        """The nearest declaration of a name hides the others."""
        flags = symbol.declaration.flags
        if symbol.unit is unit:
            return 0
        if symbol.unit.standard:
            return 4
        if flags & Flag.PRIVATE or unit.standard:
            return HIDDEN
        ours, theirs = self.target(unit.folder), self.target(symbol.unit.folder)
        if ours == theirs:
            return 1
        sees_all = self.imports(unit).get(theirs.name)
        if sees_all is not None:
            return 2 if sees_all or not flags & Flag.PACKAGE_PRIVATE else HIDDEN
        is_apart = theirs.is_closed or bool(ours.package)
        return HIDDEN if is_apart or _is_test(symbol.unit) > _is_test(unit) else 3

    def nearest(self, symbols: list[Symbol], unit: Unit) -> list[Symbol]:
        """The declarations that a file can see, the nearest first."""
        seen = [each for each in symbols if self.distance(each, unit) < HIDDEN]
        return sorted(seen, key=lambda each: (self.distance(each, unit), -_shared(each.unit, unit)))


def _is_test(unit: Unit) -> bool:
    return "Tests/" in unit.path


def _shared(one: Unit, other: Unit) -> int:
    return common_prefix_length(one.folder.split("/"), other.folder.split("/"))
