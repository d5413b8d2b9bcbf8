"""What the modules of Python's frameworks share: a call's parts, and a class's ancestors."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, FrameworkValue, Import, Member, NamedType, Ref
from brevi.graph.facts import Use
from brevi.graph.frameworks.base import Argument, Framework, Marker
from brevi.graph.languages.constructs import call_parts, text
from brevi.graph.languages.keys import Namespace
from brevi.graph.languages.python.hints import dotted_name
from brevi.graph.resolve.evidence import origin
from brevi.graph.resolve.values import (
    UNKNOWN,
    Class,
    External,
    Function,
    Instance,
    Symbol,
    Value,
    class_symbol,
    conjuncts,
    options,
)
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.python.extract import Python

RELATED: Final = Namespace(prefix="python related ")
"""The attributes that relations add to the classes at their far ends."""


def library_type(py: Python, module: str, name: str, *arguments: Ref) -> Ref:
    return py.ref(NamedType(py.ref(Import(module, name)), arguments))


def runs(py: Python, marker: Marker, value: FrameworkValue, evidence: str) -> None:
    """Record that a call makes the framework run some functions. The use is on its parenthesis."""
    py.site(Use.IMPLICIT, py.ref(value), marker.node.named_children[-1], evidence, Role.IMPLICIT)


def argument(marker: Marker, label: str, position: int = 99) -> Argument | None:
    """The argument that is passed by keyword, or at a position."""
    before = marker.arguments[: position + 1]
    is_placed = not any(each.label or each.node.type.endswith("splat") for each in before)
    return before[position] if position < len(before) and is_placed else marker.keyword(label)


def given(marker: Marker, label: str, position: int = 99) -> Node | None:
    found = argument(marker, label, position)
    return found.node if found and found.node.type != "none" else None


def receiver(marker: Marker) -> Node | None:
    """What a method is called on, also if the call is a decorator or the method itself is."""
    node = marker.node.named_children[0] if marker.node.type == "decorator" else marker.node
    if node.type == "attribute":
        return node.named_children[0]
    return call_parts(node).receiver if node.type == "call" else None


def receiver_of(py: Python, marker: Marker) -> Ref:
    callee = py.nodes[marker.callee]
    return callee.receiver if type(callee) is Member else NOTHING


def receiver_variable(py: Python, marker: Marker) -> Ref:
    """The receiver as the variable that it names, which tells it from others of its type."""
    dotted = text(receiver(marker))
    return dotted_name(py, dotted) if dotted.replace(".", "").isidentifier() else NOTHING


def mention_last_word(py: Python, value: Ref, string: Argument) -> None:
    """Record the `Shelf` of "library.Shelf" as a use of a value."""
    row, column = string.node.named_children[-1].start_point
    word = string.string.rpartition(".")[2]
    py.mention_at(Role.STRING, value, row, column - len(word.encode()), "relation")


class PythonFramework(Framework):
    def stub_class(self, module: str, name: str) -> Symbol:
        unit = self.evaluator.standard(module)
        assert unit is not None
        symbol = class_symbol(self.evaluator.rules.own_member(unit.symbol(0), name))
        assert symbol is not None
        return symbol

    def instances(self, value: Value) -> list[Instance]:
        """Return all that a value, or an instance of a class, is or may be."""
        concrete = self.evaluator.generics.concrete
        found: list[Instance] = []
        for option in options(concrete(value)):
            if type(option) is Class:
                found += self.instances(option.parts[0])
            else:
                found += [each for each in conjuncts(option) if type(each) is Instance]
        return found

    def outside_bases(self, value: Value) -> list[tuple[str, str]]:
        """Return the package and the name of each base of a class that is not the project's."""
        evaluator, found = self.evaluator, []
        for each in self.instances(value):
            for cls in evaluator.hierarchy.mro(each.head).by_symbol:
                for ref in cls.declaration.bases:
                    base = cls.unit.expressions[ref]
                    if type(base) is NamedType and type(evaluator.value(cls.unit, ref)) is External:
                        name = origin(evaluator, cls.unit, base.name)
                        package = evaluator.packages.package_of(cls.unit, base.name)
                        found.append((package, getattr(name, "name", "")))
        return found

    def methods(self, value: Value) -> list[Function]:
        """Return the methods of a class that the project declares, less those it overrides."""
        return [
            method
            for each in self.instances(value)
            for cls in self.evaluator.hierarchy.mro(each.head).by_symbol
            for name in (() if cls.unit.standard else self.files.member_names(cls))
            if type(method := self.evaluator.members.inherited((each.head, name, 0))) is Function
        ]

    def related(self, instance: Instance, key: str) -> Value | None:
        """Return what the relations that end at a class provide under a key."""
        found: list[Value] = []
        for each in self.files.provided(key):
            holder = self.evaluator.value(each.unit, each.declaration.bases[0])
            ancestors = self.evaluator.hierarchy.mro(instance.head).by_symbol
            if any(end.head in ancestors for end in self.instances(holder)):
                found.append(self.evaluator.declared(each))
        return self.values.union(found) if found else None

    def only(self, candidates: list[Value]) -> Value:
        distinct = list(dict.fromkeys(candidates))
        return distinct[0] if len(distinct) == 1 else UNKNOWN
