"""Looks up what a Kotlin file can name outside its classes.

The file finds a name at four *levels*: its imports by name, its package, its wildcard imports, and
the default imports. All levels are kept, since a call moves on when no function at one level fits.
A *source set*, such as `jvmMain`, is told by its folder, and limits which files see each other.

    import a.parse; import b.*         levels("parse()") is ([a.parse], [b.parse])
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Final, NamedTuple

from brevi.graph.expressions import Import, IntersectionOf
from brevi.graph.facts import Flag
from brevi.graph.languages.java.names import METHOD, PRIMITIVES, TYPE, primitive, type_key
from brevi.graph.languages.keys import Namespace
from brevi.graph.languages.kotlin.names import (
    COMPANION,
    EXPECT,
    EXTENSION,
    IMPORTED,
    NAMESPACES,
    OBJECT,
    top_level_key,
)
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import (
    EXTERNAL,
    UNKNOWN,
    Alias,
    Class,
    External,
    Instance,
    Module,
    Symbol,
    Unit,
    Value,
    class_symbol,
    conjuncts,
)
from brevi.prefixes import common_prefix_length

_COLLECTIONS: Final = ("Collection", "List", "Set", "Map", "Iterator", "ListIterator")
_ALIASED: Final = ("ArrayList", "HashMap", "HashSet", "LinkedHashMap", "LinkedHashSet")
_MAPPED: Final = {
    **{name.capitalize(): ("java.lang", primitive(name)) for name in sorted(PRIMITIVES)},
    **{name: ("java.util", name) for name in (*_COLLECTIONS, *_ALIASED, "Comparator")},
    **{"Mutable" + name: ("java.util", name) for name in _COLLECTIONS},
    "ArrayDeque": ("java.util", "LinkedList"),
    "MutableIterable": ("java.lang", "Iterable"),
    "Any": ("java.lang", "Object"),
    "Array": ("java.lang", "Array_"),
    "Unit": ("java.lang", primitive("void")),
}
"""The Kotlin types that are Java's under another name."""

_DEFAULT_IMPORTS: Final = frozenset(
    {"kotlin.collections", "kotlin.io", "kotlin.ranges", "kotlin.reflect", "kotlin.sequences"}
    | {"kotlin.text", "kotlin.properties", "kotlin"}
)
"""The packages that the single stub `kotlin.kt` describes."""

_SOURCE_SET: Final = re.compile(
    r"(?:^|/)(?:(?P<web>js|wasm|web)|(?P<native>native|posix|nix|darwin|apple|ios|macos|linux|mingw"
    r"|windows|androidNative|nonJvm)|(?P<jvm>jvm(?!And)|android))(?:[A-Z]\w*)?/(?:src|test|kotlin)/"
)


class Level(NamedTuple):
    """Declarations that compete as equals, and hide those of later levels."""

    members: tuple[Value, ...]
    is_imported: bool = False
    """Whether the file imports them by name."""
    is_contested: bool = False
    """Whether the file finds anything else under that name."""


@lru_cache(maxsize=1 << 14)
def _platform(folder: str) -> str:
    found = _SOURCE_SET.search(folder + "/")
    return (found.lastgroup or "") if found else ""


def closeness(unit: Unit, symbol: Symbol) -> tuple[bool, bool, bool, int, bool]:
    """How likely a file is to be compiled with a declaration rather than with its namesakes."""
    theirs = symbol.unit.folder
    return (
        symbol.unit is unit,
        _platform(theirs) == _platform(unit.folder),
        EXPECT in symbol.declaration.modifiers,
        common_prefix_length(unit.folder.split("/"), theirs.split("/")),
        "test/" not in theirs.lower() + "/",
    )


def is_available(unit: Unit, symbol: Symbol) -> bool:
    if symbol.unit is unit or symbol.unit.standard:
        return True
    ours, theirs = _platform(unit.folder), _platform(symbol.unit.folder)
    is_built = theirs in ("", ours) or (theirs == "jvm" and not ours)
    return is_built and not symbol.declaration.flags & Flag.PRIVATE


class Packages(Component):
    def __init__(self, evaluator: Evaluator, *, keeps_aliases: bool = False) -> None:
        super().__init__(evaluator)
        self._keeps_aliases = keeps_aliases

    @memoised(())
    def levels(self, key: tuple[Unit, str]) -> tuple[Level, ...]:
        """All that a file finds under a name, with the levels that hide others first."""
        unit, name = key
        namespace = next(each for each in NAMESPACES if each.has(name))
        named: list[Value] = []
        for each in self._imports(unit, namespace.name(name)):
            named += self._imported(unit, each, namespace)
        starred: list[Value] = []
        for holder in self.evaluator.each(unit, tuple(unit.facts.wildcards)):
            starred += self.within(unit, holder, name)
        default = self.top_level((unit, "kotlin", name))
        if namespace is TYPE and not default:
            default = self.top_level((unit, "java.lang", name))
        beside = self.top_level((unit, unit.facts.namespace, name))
        levels = (
            Level(tuple(named), True, bool(beside or starred or default)),
            Level(beside),
            Level(tuple(dict.fromkeys(starred))),
            Level(default),
        )
        return tuple([level for level in levels if level.members])

    def _imports(self, unit: Unit, name: str) -> list[Import]:
        ref = self.files.member(unit.symbol(0), IMPORTED.key(name))
        if ref is None:
            return []
        node = unit.expressions[ref]
        nodes = (
            [unit.expressions[each] for each in node.parts]
            if type(node) is IntersectionOf
            else [node]
        )
        return [each for each in nodes if type(each) is Import]

    def _imported(self, unit: Unit, import_: Import, namespace: Namespace) -> list[Value]:
        """What an import brings into one namespace. If no namespace has it, it is external."""
        holder, name = self.qualified((unit, import_.module)), import_.name
        if found := self.within(unit, holder, namespace.key(name)):
            return found
        if any([self.within(unit, holder, each.key(name)) for each in NAMESPACES]):
            return []
        if namespace is TYPE:
            is_type = name[:1].isupper()
            return [self.values.make(External, f"{import_.module}.{name}")] if is_type else []
        return [] if name[:1].isupper() else [EXTERNAL]

    @memoised(UNKNOWN)
    def qualified(self, key: tuple[Unit, str]) -> Value:
        """A package, a class or a nested class by its full name."""
        unit, path = key
        parent, _, name = path.rpartition(".")
        if not path.islower() and name:
            holder = self.qualified((unit, parent))
            if found := self.within(unit, holder, TYPE.key(name)):
                return found[0]
            if name[:1].isupper():
                return self.values.make(External, path)
        return self.values.make(Module, (path, unit.folder))

    def within(self, unit: Unit, holder: Value, name: str) -> list[Value]:
        """What can be imported from a package, a class or an object."""
        if type(holder) is Module:
            return list(self.top_level((unit, holder.head[0], name)))
        if type(holder) is not Class or type(holder.parts[0]) is not Instance:
            return []
        member = self.evaluator.members.inherited((holder.parts[0].head, name, 0))
        return list(conjuncts(self.evaluator.members.get(holder, name))) if member else []

    @memoised(())
    def top_level(self, key: tuple[Unit, str, str]) -> tuple[Value, ...]:
        """Look up a name in a package: all of its overloads, or its nearest declaration."""
        unit, package, name = key
        declared = self._declared((package, name, unit.standard))
        found = [each for each in declared if is_available(unit, _symbol(each))]
        if len(found) > 1 and not (METHOD.has(name) or EXTENSION.has(name)):
            ranks = [closeness(unit, _symbol(each)) for each in found]
            found = [each for each, rank in zip(found, ranks, strict=True) if rank == max(ranks)]
            if len(dict.fromkeys(found)) > 1:
                return (UNKNOWN,)
        return tuple([self._unaliased(each) for each in dict.fromkeys(found)])

    @memoised(())
    def _declared(self, key: tuple[str, str, bool]) -> tuple[Value, ...]:
        package, name, is_standard = key
        is_type = TYPE.has(name)
        provided = type_key(package, TYPE.name(name)) if is_type else top_level_key(package, name)
        paths = () if is_standard else self.files.providers(provided)
        units = [self.files.unit(path) for path in paths]
        if not units:
            if package in _DEFAULT_IMPORTS:
                package = "kotlin"
                if is_type and TYPE.name(name) in _MAPPED:
                    package, name = (
                        _MAPPED[TYPE.name(name)][0],
                        TYPE.key(_MAPPED[TYPE.name(name)][1]),
                    )
            units = [unit] if (unit := self.evaluator.standard(package)) else []
        found: list[Value] = []
        for each in units:
            member = self.evaluator.rules.own_member(each.symbol(0), name)
            found += conjuncts(member) if member is not None else ()
        return tuple([each for each in found if isinstance(_head(each), Symbol)])

    def _unaliased(self, value: Value) -> Value:
        """The type behind an alias, so that both spellings of a signature are the same."""
        alias = value.parts[0] if type(value) is Class else UNKNOWN
        if (
            self._keeps_aliases
            or type(alias) is not Alias
            or alias.head.declaration.type_parameters
        ):
            return value
        meaning = self.evaluator.generics.unalias(alias)
        return meaning if type(meaning) is External else self.values.class_of(meaning)

    def singleton(self, cls: Value) -> Value | None:
        """What the name of a class is as a value: the object itself, or the companion."""
        instance = self.evaluator.generics.unalias(cls.parts[0])
        if type(instance) is not Instance:
            return None
        if OBJECT in instance.head.declaration.modifiers:
            return instance
        return self.evaluator.rules.own_member(instance.head, COMPANION)


def _head(value: Value) -> object:
    return class_symbol(value) or value.head


def _symbol(value: Value) -> Symbol:
    symbol = _head(value)
    assert isinstance(symbol, Symbol)
    return symbol
