"""Registries that are searched by type, as a container finds a bean and a bus finds a listener.

An entry is provided under the simple name of its type, so a search reads only the files that may
answer it. The resolver then compares the types themselves.

    @EventListener void print(Paid paid)      register("listener", Paid, print)
    events.publishEvent(new Paid())           accepting("listener", Paid) evaluates to `print`
"""

from __future__ import annotations

import re
from typing import Final

from brevi.graph import expressions as ex
from brevi.graph.expressions import NOTHING, FrameworkValue, Ref
from brevi.graph.facts import Flag, Kind, Site, Use
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.lowering import Lowering
from brevi.graph.resolve.values import UNKNOWN, External, Instance, Symbol, Unit, Value, options
from brevi.graph.uses import Role

_WORD: Final = re.compile(r"[\w$]*")
_EXACT: Final = "="
"""Starts the detail of a search that ignores the type's ancestors."""


def written(file: Lowering, type_: Ref) -> ex.NamedType:
    """A written type's name and arguments, less what surrounds them, such as a `?`."""
    node = file.nodes[type_]
    while isinstance(node, (ex.Annotated, ex.Operation)):
        node = file.nodes[node.value if isinstance(node, ex.Annotated) else node.operands[0]]
    if type(node) is ex.Call and node.new:  # Kotlin infers the type in `fun clock() = Clock()`
        return ex.NamedType(node.callee)
    return node if type(node) is ex.NamedType else ex.NamedType(NOTHING)


def simple_name(file: Lowering, type_: Ref) -> str:
    node = file.nodes[written(file, type_).name]
    if type(node) is ex.Declared:
        return file.declarations[node.declaration].name
    found = _WORD.match(node.name if isinstance(node, (ex.FreeName, ex.Member)) else "")
    return found[0] if found else ""


def register(
    file: Lowering,
    registry: str,
    type_: Ref,
    target: Ref,
    name: str = "",
    *,
    is_default: bool = False,
) -> None:
    """Enter `target` under a type. Of several entries, `named` chooses by `name` or the default."""
    if simple := simple_name(file, type_):
        entry = file.declare(Kind.SIGNATURE, name, type_)
        file.declarations[entry].value = target
        file.declarations[entry].flags = Flag.FINAL if is_default else 0
        file.provide(f"{registry} {simple}", entry)


def accepting(file: Lowering, registry: str, value: Ref) -> Ref:
    """The entries for a value's type, and for each of its ancestors."""
    return file.ref(FrameworkValue("by_type", registry, (value,)))


def named(file: Lowering, registry: str, type_: Ref, name: str = "", hint: str = "") -> Ref:
    """Of one type's entries: that with the name, else the default, else the hinted, else all."""
    return file.ref(FrameworkValue("by_type", registry, (type_,), f"{_EXACT}{name}\n{hint}"))


def every(file: Lowering, registry: str, type_: Ref) -> Ref:
    return file.ref(FrameworkValue("by_type", registry, (type_,), _EXACT))


def use_by_call(file: Lowering, marker: Marker, targets: Ref, evidence: str) -> None:
    """Record what a library's call runs. The use goes after its name, which is not theirs."""
    row, column = marker.node.end_point
    used = file.if_from(marker.callee, ex.ANY_LIBRARY, targets)
    file.sites.append(
        Site(Use.IMPLICIT, used, row + 1, file.caller, evidence, column, Role.IMPLICIT)
    )


class ByType(Framework):
    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        entries: list[Symbol] = []
        for value in options(self.evaluator.concrete(unit, node.operands[0])):
            for type_ in [value] if node.detail else self._ancestors(value):
                entries += self._entries(node.name, type_)
        name, chooses, hint = node.detail.removeprefix(_EXACT).partition("\n")
        if chooses:
            entries = (
                [each for each in entries if name and each.declaration.name == name]
                or [each for each in entries if each.declaration.flags & Flag.FINAL]
                or [each for each in entries if each.declaration.name == hint]
                or entries
            )
        targets = [self.evaluator.value(each.unit, each.declaration.value) for each in entries]
        return self.values.union(targets) if targets else UNKNOWN

    def _ancestors(self, value: Value) -> list[Value]:
        if type(value) is not Instance:
            return [value]
        hierarchy = self.evaluator.hierarchy
        mro = hierarchy.mro(value.head)
        return [
            *(hierarchy.view(value, each) or UNKNOWN for each in mro.by_symbol),
            *mro.unseen_bases,
        ]

    def _entries(self, registry: str, wanted: Value) -> list[Symbol]:
        name = _name(wanted).rpartition(".")[2]
        found = self.files.provided(f"{registry} {name}") if name else []
        concrete = self.evaluator.concrete
        return [
            each for each in found if _agree(concrete(each.unit, each.declaration.type), wanted)
        ]


def _name(type_: Value) -> str:
    if type(type_) is Instance:
        return type_.head.declaration.name
    return type_.head if type(type_) is External else ""


def _agree(one: Value, other: Value) -> bool:
    """A library's type that a wildcard imports has no package, so it agrees with any."""
    if type(one) is External and type(other) is External:
        short, long = sorted([one.head, other.head], key=len)
        is_same = f".{long}".endswith(f".{short}")
    else:
        is_same = one.head is other.head
    arguments = zip(one.parts, other.parts, strict=False)
    return is_same and all(_agree(a, b) for a, b in arguments if _name(a) and _name(b))


FRAMEWORK: Final = ByType
