"""Finds C#'s types by their namespaces.

A file provides each type under its simple name, and the candidates are filtered by namespace and by
which projects the asking file sees. A namespace's `head` is its name and that file's path. The
stubs have no namespaces, so a type that is not the project's is known only by its simple name.

    Shop.Cart         the providers of "csharp type Cart`0", of which one is in `Shop`
    System.IO.File    no provider, so the stubs' `File`, or else External("File")
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Final

from brevi.graph.facts import Kind
from brevi.graph.languages import framework_stubs
from brevi.graph.languages.csharp.names import (
    FILE,
    FRIENDS,
    PARTIAL,
    as_type_name,
    namespace_key,
    type_key,
    type_name,
)
from brevi.graph.languages.csharp.razor import Razor
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import External, Module, Symbol, Unit, Value
from brevi.prefixes import common_prefix_length

_STUBS: Final = ("System", "Collections", "Linq", "Ancestry", "Hosting", "AspNetCore")


def namespace_of(symbol: Symbol) -> str:
    while symbol.index and symbol.declaration.kind != Kind.NAMESPACE:
        symbol = symbol.owner
    return symbol.declaration.name


class Namespaces(Component):
    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self.projects = self.files.model.msbuild_projects
        self.razor = Razor(evaluator)
        # A package's stub counts if a project file names it, or if there is no project file.
        self._stubs = (*_STUBS, *filter(self.projects.may_use, framework_stubs("csharp")))

    def namespace(self, name: str, unit: Unit) -> Value:
        return self.values.make(Module, (name, unit.path))

    @memoised(False)
    def exists(self, name: str) -> bool:
        return bool(self.files.providers(namespace_key(name)))

    @memoised(())
    def provided(self, key: str) -> Sequence[Symbol]:
        return self.files.provided(key)

    @memoised(())
    def described(self, key: str) -> Sequence[Symbol]:
        """What the stubs provide under a key."""
        found: list[Symbol] = []
        for name in self._stubs:
            if (unit := self.evaluator.standard(name)) is not None:
                found += self.files.provided_by(unit, key)
        return found

    def standard(self, name: str) -> Value:
        """Look up a type that is not the project's."""
        for symbol in self.described(type_key(name)):
            return self.evaluator.declared(symbol)
        return self.values.make(External, name.partition("`")[0])

    def type(
        self, name: str, namespaces: Collection[str], path: str, *, seen: bool = True
    ) -> Value | None:
        """Look up a top-level type in the projects that a file sees or, without `seen`, in all."""
        found = [
            each
            for each in self.provided(type_key(name))
            if each.owner.declaration.kind == Kind.NAMESPACE
            and self.razor.namespace(each.owner) in namespaces
            and (each.unit.path == path or FILE not in each.declaration.modifiers)
        ]
        if not found:
            return None
        projects = self.projects
        project = projects.owner(path.rpartition("/")[0])
        if seen:
            found = [each for each in found if projects.sees(project, each.unit.path)]
        if len(found) > 1:
            found = [each for each in found if projects.compiles(project, each.unit.path)] or found
            folders = path.split("/")
            found.sort(key=lambda each: -common_prefix_length(folders, each.unit.path.split("/")))
        return self.evaluator.declared(found[0]) if found else None

    def member(self, namespace: Module, name: str) -> Value:
        parent, path = namespace.head
        key = as_type_name(name)
        if (found := self.type(key, (parent,), path)) is not None:
            return found
        inner = f"{parent}.{key.partition('`')[0]}".lstrip(".")
        if self.exists(inner):
            return self.values.make(Module, (inner, path))
        if self.described(type_key(key)):
            return self.standard(key)
        return self.type(key, (parent,), path, seen=False) or self.standard(key)

    def trusts(self, declaring: Unit, user: Unit) -> bool:
        """Whether `internal` members may be used. `InternalsVisibleTo` opens them to everyone."""
        projects, own_member = self.projects, self.evaluator.rules.own_member
        project = projects.owner(declaring.folder)
        if projects.compiles(projects.owner(user.folder), declaring.path):
            return True
        paths = [path for path in self.files.providers(FRIENDS) if projects.compiles(project, path)]
        attributes = [own_member(self.files.unit(path).symbol(0), FRIENDS) for path in paths]
        return projects.manifest(project).has_friends or External in map(type, attributes)

    @memoised(())
    def fragments(self, symbol: Symbol) -> Sequence[Symbol]:
        """The parts of a partial type, which are all in one project."""
        declaration, owner = symbol.declaration, self.projects.owner
        name, project = self._full_name(symbol), owner(symbol.unit.folder)
        key = type_key(type_name(declaration.name, len(declaration.type_parameters)))
        found = [
            each
            for each in self.provided(key)
            if PARTIAL in each.declaration.modifiers
            and owner(each.unit.folder) == project
            and self._full_name(each) == name
        ]
        # A Razor file does not write its class's name, so its part comes last.
        found.sort(key=lambda each: (not each.unit.path.endswith(".cs"), len(each.unit.path)))
        return found or [symbol]

    def _full_name(self, symbol: Symbol) -> list[tuple[str, int]]:
        names: list[tuple[str, int]] = []
        while symbol.index and symbol.declaration.kind != Kind.NAMESPACE:
            names.append((symbol.declaration.name, len(symbol.declaration.type_parameters)))
            symbol = symbol.owner
        return [*names, (self.razor.namespace(symbol), 0)]
