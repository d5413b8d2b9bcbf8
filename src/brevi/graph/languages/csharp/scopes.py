"""Looks up a simple C# name that is not a local, and the extension methods that are in scope.

The enclosing types come first. Then each enclosing namespace, from the innermost out, contributes
its own types and then those of its `using` directives. The outermost has the global ones too.

    using Data;
    namespace Shop.Web { class Page { Cart cart; } }     tries Page, Shop.Web, Shop, "", then Data
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from brevi.graph.facts import Flag, Kind
from brevi.graph.languages.csharp.names import (
    GLOBAL_USINGS,
    as_type_name,
    extension_key,
    is_type_name,
    type_key,
    type_name,
)
from brevi.graph.languages.csharp.namespaces import Namespaces, namespace_of
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import (
    EXTERNAL,
    UNKNOWN,
    Class,
    External,
    Function,
    Instance,
    Module,
    Symbol,
    TypeVariable,
    Unit,
    Value,
)


class Usings(NamedTuple):
    namespaces: set[str]
    classes: list[Instance]
    """The classes that `using static` names."""
    aliases: dict[str, Value]


def _outward(scope: Symbol) -> list[Symbol]:
    found: list[Symbol] = []
    while scope.index:
        found.append(scope)
        scope = scope.owner
    return found


class Scopes(Component):
    def __init__(self, evaluator: Evaluator, namespaces: Namespaces) -> None:
        super().__init__(evaluator)
        self._namespaces = namespaces

    def find(self, scope: Symbol, name: str, *, is_called: bool) -> Value:
        if scope.unit.standard:
            return self._namespaces.standard(name)
        evaluator, is_type = self.evaluator, is_type_name(name)
        chain = _outward(scope)
        classes = [each for each in chain if each.declaration.kind in Kind.CLASSES]
        if not is_type or self._may_be_nested(name):
            for symbol in classes:
                if evaluator.members.inherited((evaluator.rules.primary(symbol), name, 0)):
                    return evaluator.members.get(self.values.make(TypeVariable, symbol), name)
        spaces = [each for each in chain if each.declaration.kind == Kind.NAMESPACE]
        if not is_called and (found := self._type(spaces, as_type_name(name))):
            return found
        if found := self._imported_member(spaces, name):
            return found
        if is_type:
            return self._elsewhere(spaces, name)
        if not is_called and type(found := self._elsewhere(spaces, type_name(name))) is Class:
            return found
        return UNKNOWN if any([self._may_inherit_ours(each) for each in classes]) else EXTERNAL

    @memoised(True)
    def _may_be_nested(self, name: str) -> bool:
        provided = self._namespaces.provided(type_key(name))
        return any([each.owner.declaration.kind != Kind.NAMESPACE for each in provided])

    def _may_inherit_ours(self, symbol: Symbol) -> bool:
        """Whether a library's base class may have a member whose type is the project's."""
        foreign = self.evaluator.hierarchy.mro(self.evaluator.rules.primary(symbol)).unseen_bases
        return any([type(base) is not External or bool(base.parts) for base in foreign])

    def _type(self, spaces: list[Symbol], name: str) -> Value | None:
        namespaces = self._namespaces
        is_declared = bool(namespaces.provided(type_key(name)))
        for space in spaces:
            path = space.unit.path
            for here in namespaces.razor.namespaces(space):
                if is_declared and (found := namespaces.type(name, (here,), path)):
                    return found
                inner = f"{here}.{name[:-2]}".lstrip(".")
                if name.endswith("`0") and namespaces.exists(inner):
                    return namespaces.namespace(inner, space.unit)
            usings = self._usings(space)
            if name in usings.aliases:
                return usings.aliases[name]
            if is_declared and (found := namespaces.type(name, usings.namespaces, path)):
                return found
        return None

    def _elsewhere(self, spaces: list[Symbol], name: str) -> Value:
        """Try the stubs, then every project, since not every project reference can be read."""
        found = self._namespaces.standard(name)
        if type(found) is External and spaces and self._namespaces.provided(type_key(name)):
            names = {each.declaration.name for each in spaces if each.declaration.name}
            names.update(*[self._usings(each).namespaces for each in spaces])
            return self._namespaces.type(name, names, spaces[0].unit.path, seen=False) or found
        return found

    def _imported_member(self, spaces: list[Symbol], name: str) -> Value | None:
        members = self.evaluator.members
        for space in spaces:
            found = [
                members.get(self.values.class_of(cls), name)
                for cls in self._usings(space).classes
                if self.evaluator.rules.own_member(cls.head, name)
            ]
            if found:
                return self.values.intersection(found)
        return None

    # Using directives

    @memoised(Usings(set(), [], {}))
    def _usings(self, space: Symbol) -> Usings:
        usings = Usings(set(), [], {})
        if space.declaration.members is None:  # where a directive's own name is looked up
            return usings
        if not space.declaration.name:
            shared = self._global_usings(self._namespaces.projects.owner(space.unit.folder))
            usings = Usings(set(shared.namespaces), list(shared.classes), dict(shared.aliases))
            self._add_from_manifest(usings, space.unit)
            for holder in self._namespaces.razor.imports(space.unit):
                self._add(usings, holder)
        self._add(usings, space)
        return usings

    @memoised(Usings(set(), [], {}))
    def _global_usings(self, project: str) -> Usings:
        projects = self._namespaces.projects
        usings = Usings(set(projects.manifest(project).namespaces), [], {})
        for holder in self._namespaces.provided(GLOBAL_USINGS):
            if projects.compiles(project, holder.unit.path):
                self._add(usings, holder)
        return usings

    def _add(self, usings: Usings, holder: Symbol) -> None:
        for value in self.evaluator.each(holder.unit, holder.declaration.bases):
            _include(usings, value)
        for name in self.files.member_names(holder):
            usings.aliases[name] = self.evaluator.rules.own_member(holder, name) or UNKNOWN

    def _add_from_manifest(self, usings: Usings, unit: Unit) -> None:
        projects = self._namespaces.projects
        manifest = projects.manifest(projects.owner(unit.folder))
        for name in manifest.statics:
            _include(usings, self._qualified(name, unit))
        for alias, name in manifest.aliases.items():
            usings.aliases[type_name(alias)] = self._qualified(name, unit)

    def _qualified(self, name: str, unit: Unit) -> Value:
        value = self._namespaces.namespace("", unit)
        for piece in name.split("."):
            value = self.evaluator.members.get(value, piece)
        return value

    # Extension methods

    @memoised(())
    def extensions(self, key: tuple[Symbol, str]) -> Sequence[list[Function]]:
        """The extension methods of a name, in groups from the nearest namespace outward."""
        scope, name = key
        projects = self._namespaces.projects
        project = projects.owner(scope.unit.folder)
        provided = [
            each
            for each in self._namespaces.provided(extension_key(name))
            if projects.sees(project, each.unit.path)
            and (each.unit is scope.unit or not each.declaration.flags & Flag.PRIVATE)
        ]
        groups: list[list[Symbol]] = []
        for space in _outward(scope) if provided else []:
            if space.declaration.kind == Kind.NAMESPACE:
                usings = self._usings(space)
                classes = [each.head for each in usings.classes]
                for here in self._namespaces.razor.namespaces(space):
                    groups.append([each for each in provided if namespace_of(each) == here])
                groups.append(
                    [
                        each
                        for each in provided
                        if namespace_of(each) in usings.namespaces
                        or self.evaluator.rules.primary(each.owner) in classes
                    ]
                )
        groups[-1:] = [
            [*(groups[-1] if groups else []), *self._namespaces.described(extension_key(name))]
        ]
        return [self._functions(self._own_first(group, project)) for group in groups if group]

    def _own_first(self, group: list[Symbol], project: str) -> list[Symbol]:
        """A project's own class hides one of the same name in another project."""
        compiles = self._namespaces.projects.compiles
        own = {e.owner.declaration.name for e in group if compiles(project, e.unit.path)}
        return [
            e
            for e in group
            if e.owner.declaration.name not in own or compiles(project, e.unit.path)
        ]

    def _functions(self, symbols: list[Symbol]) -> list[Function]:
        captured = self.evaluator.rules.captured
        return [self.values.make(Function, each, captured(each)) for each in symbols]


def _include(usings: Usings, value: Value) -> None:
    if type(value) is Module:
        usings.namespaces.add(value.head[0])
    elif type(value) is Class and type(value.parts[0]) is Instance:
        usings.classes.append(value.parts[0])
