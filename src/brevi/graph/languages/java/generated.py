"""The members that no one writes: those of enums and records, and those that Lombok adds.

They are no symbols, so no edge ends at them, but a chain of calls passes through them.
"""

from __future__ import annotations

from typing import Final, NamedTuple

from brevi.graph.expressions import NOTHING, Declared, IntersectionOf, NamedType, Ref
from brevi.graph.facts import Flag, Kind, Parameter
from brevi.graph.languages.java.names import ARRAY, CONSTRUCTOR, METHOD, TYPE, primitive
from brevi.graph.languages.java.statements import Statements

_GETTERS: Final = frozenset({"Getter", "Data", "Value"})
_SETTERS: Final = frozenset({"Setter", "Data"})
_BUILDERS: Final = frozenset({"Builder", "SuperBuilder"})
_ALL_ARGUMENTS: Final = frozenset({"AllArgsConstructor", "Value"})


class Field(NamedTuple):
    """An instance field of a class that uses Lombok."""

    formal: Parameter
    """The parameter that sets it."""
    annotations: frozenset[str]
    is_required: bool
    """Whether it is final and has no value, so that a constructor must give it one."""


class Generated(Statements):
    @property
    def members(self) -> dict[str, Ref]:
        """Those of the class being written."""
        members = self.declarations[self.klass].members
        assert members is not None
        return members

    def overload(self, members: dict[str, Ref], key: str, ref: Ref) -> None:
        """Add a member beside those of the same name."""
        if key in members:
            earlier = self.nodes[members[key]]
            others = earlier.parts if type(earlier) is IntersectionOf else (members[key],)
            ref = self.ref(IntersectionOf((*others, ref)))
        members[key] = ref

    def complete_enum(self, instance: Ref) -> None:
        self._generate(METHOD.key("values"), self.builtin(ARRAY, instance))
        self._generate(METHOD.key("valueOf"), instance, Parameter("name", self.builtin("String")))

    def complete_record(self, components: tuple[Parameter, ...]) -> None:
        for component in components:
            self._generate(METHOD.key(component.name), self.members[component.name])
        self._generate(CONSTRUCTOR, NOTHING, *components)

    def complete_lombok(self, annotations: frozenset[str], fields: list[Field]) -> None:
        for field in fields:
            self._accessors(field.formal, annotations | field.annotations)
        formals = [field.formal for field in fields]
        if annotations & _ALL_ARGUMENTS:
            self._generate(CONSTRUCTOR, NOTHING, *formals)
        if "RequiredArgsConstructor" in annotations:
            required = [field.formal for field in fields if field.is_required]
            self._generate(CONSTRUCTOR, NOTHING, *required)
        if "NoArgsConstructor" in annotations:
            self._generate(CONSTRUCTOR, NOTHING)
        if annotations & _BUILDERS:
            self._builder(formals)

    def _accessors(self, field: Parameter, annotations: frozenset[str]) -> None:
        suffix = METHOD.key(field.name[:1].upper() + field.name[1:])
        if annotations & _GETTERS:
            is_flag = field.type == self.builtin(primitive("boolean"))
            self._generate(("is" if is_flag else "get") + suffix, field.type)
        if annotations & _SETTERS:
            # A setter returns nothing or, if it is configured to chain, its receiver.
            self._generate("set" + suffix, self._instance(), field)
        if "With" in annotations:
            self._generate("with" + suffix, self._instance(), field)

    def _builder(self, fields: list[Parameter]) -> None:
        name, product = self.declarations[self.klass].name + "Builder", self._instance()
        if TYPE.key(name) in self.members:
            return
        index = self.declare(Kind.CLASS, name)
        self.declarations[index].members, self.declarations[index].flags = {}, Flag.STATIC
        self.members[TYPE.key(name)] = self.declared(index)
        outer = self.klass
        self.owner = self.klass = index
        builder = self._instance()
        for field in fields:
            self._generate(METHOD.key(field.name), builder, field)
        self._generate(METHOD.key("build"), product)
        self.owner = self.klass = outer
        self._generate(METHOD.key("builder"), builder)
        self._generate(METHOD.key("toBuilder"), builder)

    def _instance(self) -> Ref:
        own = self.declarations[self.klass].type_parameters
        variables = tuple([self.ref(NamedType(self.declared(index))) for index in own])
        return self.ref(NamedType(self.declared(self.klass), variables))

    def _generate(self, key: str, result: Ref, *parameters: Parameter) -> None:
        """Add a method or a constructor, unless the class has written it."""
        if [each.type for each in parameters] in self._written(key):
            return
        kind = Kind.CONSTRUCTOR if key == CONSTRUCTOR else Kind.METHOD
        index = self.declare(kind, METHOD.name(key))
        self.declarations[index].type, self.declarations[index].parameters = result, parameters
        self.overload(self.members, key, self.declared(index))

    def _written(self, key: str) -> list[list[Ref]]:
        """The parameter types of each overload of a member."""
        member = self.nodes[self.members.get(key, NOTHING)]
        overloads = (
            [self.nodes[ref] for ref in member.parts]
            if type(member) is IntersectionOf
            else [member]
        )
        return [
            [formal.type for formal in self.declarations[each.declaration].parameters]
            for each in overloads
            if type(each) is Declared
        ]
