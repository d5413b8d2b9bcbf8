"""Looks up a name: first in the enclosing classes, then outwards through the namespaces.

The *viewer* is the file that asks. It sees only what it includes; a viewer of None sees every
header. A *directive* makes one namespace's names visible in another: `using namespace`, or an
inline namespace. A *level* is a group of namespaces that are searched together.

    namespace a::b { using namespace a::c; f(); }    levels: [a::b], [a::c, a], [global]
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, NamedTuple

from brevi.graph.expressions import Operation, Ref
from brevi.graph.facts import Kind
from brevi.graph.languages.c import names as c
from brevi.graph.languages.c.library import has_function
from brevi.graph.languages.c.rules import CRules
from brevi.graph.languages.cpp import names, ops
from brevi.graph.languages.cpp.members import Classes
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import (
    UNKNOWN,
    External,
    Function,
    Instance,
    Module,
    Symbol,
    Unit,
    Value,
    conjuncts,
)

SOURCES: Final = (".c", ".cc", ".cpp", ".cxx", ".c++")
_TYPES: Final = Kind.CLASSES | {Kind.ALIAS, Kind.OBJECT}
_LIBRARY: Final = "std::"


class Scope(NamedTuple):
    classes: tuple[Value, ...] = ()
    """The innermost first."""
    namespace: str = ""
    used: tuple[str, ...] = ()
    """The namespaces of the using-directives in force."""
    is_const: bool = False
    """Whether `this` points to a constant."""


def outwards(namespace: str) -> list[str]:
    """A namespace and those around it."""
    steps = namespace.split("::")[:-1]
    return ["".join([f"{each}::" for each in steps[:end]]) for end in range(len(steps), -1, -1)]


def namespace_of(symbol: Symbol) -> str:
    while symbol.index and symbol.declaration.kind != Kind.NAMESPACE:
        symbol = symbol.owner
    return symbol.declaration.name if symbol.index else ""


class Scopes(Component):
    def __init__(self, evaluator: Evaluator, classes: Classes, rules: CRules) -> None:
        super().__init__(evaluator)
        self._classes = classes
        self._rules = rules

    def namespace(self, path: str) -> Value:
        return self.values.make(Module, (path,))

    @memoised(Scope())
    def scope(self, key: tuple[Unit, Ref]) -> Scope:
        unit, ref = key
        node = unit.expressions[ref]
        if type(node) is not Operation:
            return Scope()
        outer = self.scope((unit, node.operands[0]))
        if node.name == ops.IN_NAMESPACE:
            return Scope((), node.detail, outer.used)
        if node.name == ops.IN_CONST_METHOD:
            return Scope(outer.classes, outer.namespace, outer.used, True)
        inner = self._classes.named(self.evaluator.value(unit, node.operands[1]))
        if type(inner) is Module:
            if node.name == ops.USING:
                return Scope(
                    outer.classes, outer.namespace, (*outer.used, inner.head[0]), outer.is_const
                )
            return Scope((), inner.head[0], outer.used)
        if node.name == ops.USING:
            return Scope((*outer.classes, inner), outer.namespace, outer.used, outer.is_const)
        if type(inner) is not Instance or node.detail:
            return Scope((inner, *outer.classes), outer.namespace, outer.used)
        inner = self._as_written(inner)
        home = self.scope((inner.head.unit, inner.head.declaration.value))
        return Scope(
            (inner, *home.classes), home.namespace, tuple(dict.fromkeys(outer.used + home.used))
        )

    def _as_written(self, instance: Instance) -> Instance:
        """The class whose member is being defined: a specialization, or else the template."""
        whole = self._classes.specialized(instance)
        return (
            whole
            if type(whole) is Instance
            else self.evaluator.generics.generic_instance(instance.head)
        )

    def find(self, unit: Unit, ref: Ref, name: str) -> Value | None:
        scope = self.scope((unit, ref))
        for position, around in enumerate(scope.classes):
            if type(around) is Instance:
                member = self._classes.find_unqualified(around, name)
                if member is not None:
                    return (
                        self._classes.through_const(member)
                        if scope.is_const and not position
                        else member
                    )
        found = self._in_namespaces((unit, scope.namespace, scope.used, name))
        if found is None and self._is_header(unit):
            return self._in_namespaces((None, scope.namespace, scope.used, name))
        return found

    def _is_header(self, unit: Unit) -> bool:
        """A header may rely on what its includer has included, so it may see any header."""
        return not unit.standard and not unit.path.endswith(SOURCES)

    @memoised(None)
    def _in_namespaces(self, key: tuple[Unit | None, str, tuple[str, ...], str]) -> Value | None:
        viewer, namespace, used, name = key
        for level in self._levels((viewer, namespace, used)):
            found = self._among(viewer, level, name)
            if found is not None:
                return found
        return None

    @memoised(())
    def _levels(self, key: tuple[Unit | None, str, tuple[str, ...]]) -> tuple[tuple[str, ...], ...]:
        """The levels to search. A used namespace joins the level of the nearest common ancestor."""
        viewer, namespace, used = key
        waiting = list(used)
        seen: set[str] = set()
        levels: list[tuple[str, ...]] = []
        for path in outwards(namespace):
            waiting += self._reachable(viewer, [path, *waiting], False)
            level = [
                each
                for each in dict.fromkeys(waiting)
                if each.startswith(path) and each not in seen
            ]
            seen.update(level)
            levels.append(tuple(level))
        return tuple(levels)

    def _reachable(self, viewer: Unit | None, paths: list[str], inline_only: bool) -> list[str]:
        """These namespaces, and all that their directives make visible in them."""
        found = list(dict.fromkeys(paths))
        for path in found:
            for directive, target in self._directives(path):
                is_inline = names.INLINE in directive.declaration.modifiers
                applies = is_inline or (
                    not inline_only and viewer and self._sees(viewer, directive)
                )
                if applies and target not in found:
                    found.append(target)
        return found

    @memoised(())
    def _directives(self, path: str) -> tuple[tuple[Symbol, str], ...]:
        found: list[tuple[Symbol, str]] = []
        for synonym_path in self.synonyms(path):
            for directive in self.files.provided(names.directive_key(synonym_path)):
                written = directive.declaration.name
                if written.startswith("::"):
                    is_named = (
                        names.BY_MACRO in directive.declaration.modifiers
                        and len(self.synonyms(written[2:])) > 1
                    )
                    found += [] if is_named else [(directive, written[2:])]
                else:
                    targets = [
                        each + written for each in outwards(path) if self._exists(each + written)
                    ]
                    found += [(directive, each) for each in targets[:1]]
        return tuple(found)

    @memoised(())
    def synonyms(self, path: str) -> tuple[str, ...]:
        """A namespace's path, and the paths that it has in files where a macro opens it."""
        found = [path]
        for outer in outwards(path)[:-1]:
            for synonym in self.files.provided(names.synonym_key(outer)):
                found.append(synonym.declaration.name + path.removeprefix(outer))
        return tuple(dict.fromkeys(found))

    @memoised(False)
    def _exists(self, path: str) -> bool:
        return path == _LIBRARY or any(
            [self.files.providers(names.namespace_key(each)) for each in self.synonyms(path)]
        )

    def member(self, unit: Unit, namespace: str, name: str) -> Value:
        """`namespace::name`."""
        for viewer in (unit, None) if self._is_header(unit) else (unit,):
            for inline_only in (True, False):
                found = self._among(viewer, self._group((viewer, namespace, inline_only)), name)
                if found is not None:
                    return found
        prefix = _LIBRARY if namespace == _LIBRARY else ""
        return self.values.make(External, prefix + names.TYPE.name(name))

    @memoised(())
    def _group(self, key: tuple[Unit | None, str, bool]) -> tuple[str, ...]:
        return tuple(self._reachable(key[0], [key[1]], key[2]))

    def holds(self, outer: str, inner: str) -> bool:
        """Whether a namespace is another, or an inline one in it."""
        return any([inner in self.synonyms(each) for each in self._group((None, outer, True))])

    @memoised(None)
    def associated(self, key: tuple[Unit, str, str]) -> Value | None:
        """The functions that argument-dependent lookup finds in a namespace."""
        unit, namespace, name = key
        return self._among(unit, self._group((None, namespace, True)), name)

    def _among(self, viewer: Unit | None, paths: Sequence[str], name: str) -> Value | None:
        plain = names.TYPE.name(name)
        symbols = [
            each
            for path in paths
            for each in self.declared((path, plain))
            if (plain == name or each.declaration.kind in _TYPES) and self._sees(viewer, each)
        ]
        if viewer is not None and symbols and not viewer.standard:
            includes = self._rules.includes
            built = [each for each in symbols if not includes.is_inactive(viewer, each)]
            # An inactive namesake of a library's function is a fallback for other systems.
            is_fallback = ("" in paths and has_function(plain)) or any(
                [each.declaration.kind == Kind.OBJECT for each in built]
            )
            symbols = built + [each for each in symbols if not (is_fallback or each in built)]
        found = [each for symbol in symbols for each in conjuncts(self._meaning(symbol))]
        if "" in paths and viewer is not None and not viewer.standard:
            found += self._from_c(viewer, plain, is_type=plain != name)
        if functions := [each for each in found if type(each) is Function]:
            return self.values.intersection(functions)
        if len(found) > 1 and len(found) == len(symbols):
            complete = [each for each in symbols if not each.declaration.flags & c.PROTOTYPE]
            return self._meaning((complete or symbols)[0])
        if found:
            return found[0]
        for path in paths:
            if self._exists(f"{path}{plain}::"):
                return self.namespace(f"{path}{plain}::")
        return None

    def _meaning(self, symbol: Symbol) -> Value:
        if symbol.declaration.kind == Kind.OBJECT:
            return self.evaluator.value(symbol.unit, symbol.declaration.type)
        return self.evaluator.declared(symbol)

    @memoised(())
    def declared(self, key: tuple[str, str]) -> tuple[Symbol, ...]:
        """All that any file declares under a name in a namespace."""
        path, name = key
        found = [
            each
            for it in self.synonyms(path)
            for each in self.files.provided(names.name_key(it, name))
        ]
        library = self.evaluator.standard("library") if path == _LIBRARY else None
        if library is not None:
            found += self.files.provided_by(library, names.name_key(path, name))
        return tuple(found)

    def _sees(self, viewer: Unit | None, symbol: Symbol) -> bool:
        unit = symbol.unit
        if unit is viewer or unit.standard:
            return True
        if viewer is None:
            return not unit.path.endswith(SOURCES)
        return not viewer.standard and self._rules.includes.sees(viewer, unit.path)

    def _from_c(self, viewer: Unit, name: str, *, is_type: bool) -> list[Value]:
        """The declarations in headers that were parsed as C, with any C++ overloads."""
        rules = self._rules
        found = rules.file_scope(viewer, name)
        if found is None or (is_type and type(found) is Function):
            found = rules.file_scope(viewer, c.tag(name))
        elif not is_type and (type(found) is Function or found is UNKNOWN):
            headers = [each.unit.path for each in rules.includes.visible(viewer, c.name_key(name))]
            overloads = [
                each
                for each in rules.linkage.definitions(name)
                if each.unit.facts.language != "c"
                and any([rules.includes.sees(each.unit, header) for header in headers])
            ]
            if (
                len({each.unit for each in overloads}) < len(overloads)
                or len({len(each.declaration.parameters) for each in overloads}) > 1
            ):
                return [self.evaluator.declared(each) for each in overloads]
        return [] if found is None else [found]
