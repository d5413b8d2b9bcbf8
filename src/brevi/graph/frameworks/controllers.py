"""What the frameworks share whose routes are annotated methods, as in Spring and ASP.NET.

A class that has routes is a router. Each controller mounts itself and its ancestors under its
prefix, which it may inherit too. So the routes of an abstract class appear once for each subclass,
and those of an interface that nothing implements do not appear.
"""

from __future__ import annotations

from typing import Final

from brevi.graph.expressions import ANY_LIBRARY, FrameworkValue, Ref
from brevi.graph.facts import Flag, Kind
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.frameworks.registry import functions, register, registered
from brevi.graph.languages.blocks import BlockLowering
from brevi.graph.languages.lowering import Lowering
from brevi.graph.languages.routing import Own, Part
from brevi.graph.paths import upward
from brevi.graph.resolve.values import NEVER, UNKNOWN, Unit, Value, class_symbol

_PREFIX: Final = "[prefix]"
_ROUTER: Final = "[router]"
"""These two are keys among a class's members."""
_SETTING: Final = "setting"
_FILTERS: Final = "filters"


def keep(file: BlockLowering, marker: Marker) -> None:
    """Have the front end record an annotation that another handler reads."""


def decorators(file: BlockLowering, index: int, names: str) -> list[Marker]:
    return [each for each in file.decorators.get(index, ()) if each.last_name in names.split()]


def given(marker: Marker, *labels: str) -> list[Part]:
    """The arguments that have one of some labels. A positional one has the empty label."""
    return [each.node for each in marker.arguments if each.label in labels]


def is_library(file: BlockLowering, marker: Marker) -> Ref:
    """A condition that holds unless a marker's name is the project's own."""
    return file.if_from(marker.callee, ANY_LIBRARY, file.builtin("String"))


def is_concrete(file: BlockLowering, cls: int) -> bool:
    declaration = file.declarations[cls]
    return declaration.kind == Kind.CLASS and not declaration.flags & Flag.ABSTRACT


def router(file: Lowering, cls: int) -> Own:
    """Mark a class as one that has routes, and return it as their router."""
    file.members_of(cls)[_ROUTER] = file.declared(cls)
    return Own(cls)


def routers(file: Lowering, cls: Ref) -> Ref:
    """Those that have routes, of a class and its ancestors."""
    return file.ref(FrameworkValue("controllers", _ROUTER, (cls,)))


def set_prefix(file: BlockLowering, cls: int, value: Part) -> None:
    file.members_of(cls)[_PREFIX] = file.declared(file.routing.variable(value))


def prefix(file: BlockLowering, cls: Ref) -> Ref:
    """A class's prefix, or its nearest ancestor's."""
    return file.ref(FrameworkValue("controllers", _PREFIX, (cls,)))


def add_filter(file: BlockLowering, folder: str, methods: Ref) -> None:
    """State that some methods may run around each route in or below a folder."""
    register(file, f"{_FILTERS} {folder}", methods)


def filters(file: BlockLowering) -> Ref:
    return file.ref(FrameworkValue("controllers", _FILTERS, ()))


def set_setting(file: BlockLowering, key: str, value: Part) -> None:
    """Give a part to the whole application, such as its root path."""
    file.provide(key, file.routing.variable(value))


def setting(file: BlockLowering, *keys: str) -> Ref:
    return file.ref(FrameworkValue("controllers", _SETTING, (), "\n".join(keys)))


class Controllers(Framework):
    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        evaluator = self.evaluator
        if node.name == _SETTING:
            found = [each for key in node.detail.split("\n") for each in self.files.provided(key)]
            return self.values.union(map(evaluator.declared, found))
        if node.name == _FILTERS:
            keys = [f"{_FILTERS} {folder}" for folder in upward(unit.folder)]
            return functions(evaluator, [e for key in keys for e in registered(evaluator, key)])
        value = evaluator.concrete(unit, node.operands[0])
        cls = class_symbol(value) or class_symbol(self.values.class_of(value))
        if cls is None:
            return UNKNOWN if node.name == _ROUTER else NEVER
        own = [
            evaluator.rules.own_member(e, node.name) for e in evaluator.hierarchy.mro(cls).by_symbol
        ]
        members = [each for each in own if each is not None]
        return self.values.union(members) if node.name == _ROUTER else next(iter(members), NEVER)


FRAMEWORK: Final = Controllers
