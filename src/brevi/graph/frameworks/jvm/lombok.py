"""Lombok, whose annotations add accessors, constructors and a builder to a Java class.

A class in the same package hides one from `import lombok.*`, and only the resolver can see that.
So each generated member is conditional on where its annotation comes from.
"""

from __future__ import annotations

from functools import partial
from typing import ClassVar, Final

from brevi.graph.expressions import NOTHING, NamedType, Ref, UnionOf
from brevi.graph.facts import Declaration, Flag, Kind, Parameter
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.java.extract import Java
from brevi.graph.languages.java.jvm import generate, is_imported
from brevi.graph.languages.java.names import CONSTRUCTOR, TYPE, primitive

_PACKAGES: Final = ("lombok",)


class _Target:
    """The class that an annotation adds to, and the instance fields that it covers."""

    def __init__(self, java: Java, marker: Marker) -> None:
        self.java, self.marker = java, marker
        annotated = java.declarations[marker.declaration]
        self.is_class = annotated.kind in Kind.CLASSES
        self.owner = marker.declaration if self.is_class else annotated.owner
        self.fields: list[Parameter] = []
        self.indexes: dict[str, int] = {}
        self.required: list[Parameter] = []
        for index, has_value in java.fields.get(self.owner, {}).items():
            field = java.declarations[index]
            if (self.is_class or field is annotated) and not field.flags & Flag.STATIC:
                self.fields.append(Parameter(field.name, field.type))
                self.indexes[field.name] = index
                if field.flags & Flag.FINAL and not has_value:
                    self.required.append(self.fields[-1])
        own = java.declarations[self.owner].type_parameters
        variables = tuple([java.ref(NamedType(java.declared(index))) for index in own])
        self.instance = java.ref(NamedType(java.declared(self.owner), variables))

    @property
    def add(self) -> partial[None]:
        """Not an attribute, which would make a cycle that keeps the file's syntax tree alive."""
        return partial(generate, self.java, self.owner, condition=self.if_lombok)

    def if_lombok(self, member: Ref, otherwise: Ref = NOTHING) -> Ref:
        absent = self.java.ref(UnionOf(()))
        return self.java.if_from(self.marker.callee, "lombok", member, otherwise or absent)


def _annotation(java: Java, marker: Marker) -> None:
    if not is_imported(java, marker, _PACKAGES):
        return
    name, target = marker.last_name, _Target(java, marker)
    for field in target.fields:
        stem = field.name[:1].upper() + field.name[1:]
        add = partial(target.add, field=target.indexes[field.name])
        if name in ("Getter", "Data", "Value"):
            is_boolean = field.type == java.builtin(primitive("boolean"))
            add(("is" if is_boolean else "get") + stem, field.type)
        if name in ("Setter", "Data"):
            # A setter returns nothing or, if it is configured to chain, its receiver.
            add("set" + stem, target.instance, field)
        if name == "With":
            add("with" + stem, target.instance, field)
    if name in ("AllArgsConstructor", "Value"):
        target.add(CONSTRUCTOR, NOTHING, *target.fields)
    elif name == "RequiredArgsConstructor":
        target.add(CONSTRUCTOR, NOTHING, *target.required)
    elif name == "NoArgsConstructor":
        target.add(CONSTRUCTOR, NOTHING)
    elif name in ("Builder", "SuperBuilder") and target.is_class:
        _builder(java, target)


def _builder(java: Java, target: _Target) -> None:
    name, members = java.declarations[target.owner].name + "Builder", java.members_of(target.owner)
    if TYPE.key(name) in members:
        return
    index = len(java.declarations)
    java.declarations.append(Declaration(Kind.CLASS, name, target.owner, flags=Flag.STATIC))
    members[TYPE.key(name)] = target.if_lombok(java.declared(index))
    builder = java.ref(NamedType(java.declared(index)))
    for field in target.fields:
        generate(java, index, field.name, builder, field, field=target.indexes[field.name])
    generate(java, index, "build", target.instance)
    target.add("builder", builder)
    target.add("toBuilder", builder)


def _val(java: Java, marker: Marker) -> Ref | None:
    """`val` declares a variable whose type is inferred."""
    return NOTHING if is_imported(java, marker, _PACKAGES) else None


class Lombok(Framework):
    decorators: ClassVar = {
        "Getter Setter With Data Value *ArgsConstructor Builder SuperBuilder": _annotation
    }
    types: ClassVar = {"val": _val}


FRAMEWORK: Final = Lombok
