"""Types as they are written, and what they lead the expressions around them to expect."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    NULL_TYPE,
    ClassOf,
    FreeName,
    IntersectionOf,
    Member,
    NamedType,
    Ref,
    This,
    TupleOf,
    UnionOf,
)
from brevi.graph.facts import Kind, Parameter, Use
from brevi.graph.languages.blocks import BlockLowering
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.swift.dialect import DIALECT, clarified
from brevi.graph.languages.swift.names import TYPE

if TYPE_CHECKING:
    from tree_sitter import Node

_INNER_ARGUMENTS: Final = re.compile(r"<[^>]*>")
_NOT_TYPES: Final = frozenset(
    {"type_modifiers", "parameter_modifiers", "attribute", "throws", "throws_clause"}
)


def child(node: Node, kind: str) -> Node | None:
    for each in node.children:
        if each.type == kind:
            return each
    return None


def after(node: Node, token: str) -> Node | None:
    """The type that follows a token. The grammar's field names cannot be relied on for it."""
    seen = False
    for each in node.children:
        if seen and each.is_named and not each.is_extra and each.type not in _NOT_TYPES:
            return each
        seen = seen or each.type == token
    return None


class Types(BlockLowering):
    language = "swift"

    def __init__(self, path: str, source: bytes) -> None:
        draft = clarified(source)
        super().__init__(path, bytes(draft.text) if draft else source, DIALECT)
        if draft:
            draft.reveal(text := bytearray(self.source))
            self.source, self.written = bytes(text), source
        self.enclosing = 0
        """The type or extension being written."""
        self.receiver = NOTHING
        """What `self` is."""
        self.here = self.builtin("Any")
        """The context of every member, since what is visible depends on the file."""
        self.inner: dict[Ref, list[tuple[Ref, str]]] = {}
        """The parts that a contextual expression hands its expected type to, and how."""

    def name(self, node: Node) -> str:
        return self.text(node).strip("`")

    def member(self, receiver: Ref, name: str) -> Ref:
        return self.ref(Member(receiver, name, self.here))

    def optional(self, type_: Ref) -> Ref:
        return self.ref(UnionOf((type_, self.builtin(NULL_TYPE))))

    def depend(self, value: Ref, inner: list[tuple[Ref, str]]) -> Ref:
        """Make a value contextual if any of its parts is."""
        waiting = [each for each in inner if each[0] in self.contextual and each[0] != value]
        if waiting and value:
            self.inner.setdefault(value, []).extend(waiting)
            self.contextual.add(value)
        return value

    def expect(self, value: Ref, type_: Ref) -> None:
        pending = [(value, type_)]
        for part, wanted in pending:
            if wanted and part in self.contextual:
                self.contextual.discard(part)
                self.expected[part] = wanted
                for each, how in self.inner.pop(part, []):
                    seen = self.operation("part", wanted, detail=how) if how else wanted
                    pending.append((each, seen))

    def tuple_of(self, items: list[Ref], labels: list[str]) -> Ref:
        if len(items) == 1:
            return items[0]
        if not any(labels):
            return self.ref(TupleOf(tuple(items)))
        index = self.declare(Kind.OBJECT)
        members = {str(position): item for position, item in enumerate(items)}
        members.update({label: item for label, item in zip(labels, items, strict=True) if label})
        self.declarations[index].members = members
        return self.declared(index)

    def type_name(self, name: str) -> Ref:
        if name == "Self" and self.enclosing:
            return self.ref(ClassOf(self.ref(This(self.enclosing))))
        return self.locals.get(TYPE + name) or self.ref(FreeName(TYPE + name, self.enclosing))

    @handles("user_type")
    def user_type(self, node: Node) -> Ref:
        type_ = named = NOTHING
        for part in parts(node):
            if part.type == "type_arguments":
                arguments = [
                    self.lower(each) for each in parts(part) if each.type not in _NOT_TYPES
                ]
                type_ = self.ref(NamedType(named, tuple(arguments)))
                named = self.ref(ClassOf(type_))
                continue
            name = self.name(part)
            if type_ and name in ("Type", "Protocol"):
                type_ = self.ref(ClassOf(type_))
            else:
                named = self.member(named, TYPE + name) if named else self.type_name(name)
                type_ = self.ref(NamedType(named))
        return type_

    def specialised(self, outer: Ref | None, node: Node) -> Ref:
        """A type such as `Box<Item>` in an expression, which the dialect passes off as one name."""
        name, _, listed = self.text(node).removesuffix(">").partition("<")
        generic = self.type_name(name) if outer is None else self.member(outer, TYPE + name)
        self.site(Use.READ, generic, node, name)
        arguments: list[Ref] = []
        for path in _INNER_ARGUMENTS.sub("", listed).split(","):
            first, *rest = path.strip().split(".")
            named = self.type_name(first)
            for each in rest:
                named = self.member(named, TYPE + each)
            arguments.append(self.ref(NamedType(named)))
        return self.ref(ClassOf(self.ref(NamedType(generic, tuple(arguments)))))

    @handles("type_annotation")
    def annotation(self, node: Node) -> Ref:
        return self.lower(after(node, ":"))

    @handles("opaque_type", "existential_type", "type_pack_expansion", "type_parameter_pack")
    def wrapped_type(self, node: Node) -> Ref:
        found = [self.lower(each) for each in parts(node) if each.type not in _NOT_TYPES]
        return found[0] if found else NOTHING

    @handles("optional_type")
    def optional_type(self, node: Node) -> Ref:
        return self.optional(self.wrapped_type(node))

    @handles("metatype")
    def metatype(self, node: Node) -> Ref:
        return self.ref(ClassOf(self.wrapped_type(node)))

    @handles("array_type")
    def array_type(self, node: Node) -> Ref:
        return self.builtin("Array", self.wrapped_type(node))

    @handles("dictionary_type")
    def dictionary_type(self, node: Node) -> Ref:
        return self.builtin("Dictionary", self.lower(after(node, "[")), self.annotation(node))

    @handles("protocol_composition_type")
    def composition(self, node: Node) -> Ref:
        return self.ref(IntersectionOf(tuple([self.lower(each) for each in parts(node)])))

    @handles("tuple_type_item")
    def tuple_item(self, node: Node) -> Ref:
        found = parts(node)
        return self.lower(found[-1]) if found else NOTHING

    @handles("tuple_type")
    def tuple_type(self, node: Node) -> Ref:
        items = parts(node)
        names = [child(each, "simple_identifier") for each in items]
        labels = [self.name(each) if each else "" for each in names]
        return self.tuple_of([self.lower(each) for each in items], labels)

    @handles("function_type")
    def function_type(self, node: Node) -> Ref:
        given = node.child_by_field_name("params")
        items = [] if given is None else parts(given) if given.type == "tuple_type" else [given]
        formals = tuple([Parameter("", self.lower(each)) for each in items])
        result = self.lower(after(node, "->"))
        index = self.declare(Kind.SIGNATURE)
        self.declarations[index].parameters = formals
        self.declarations[index].type = result
        return self.declared(index)

    # Type parameters

    def type_parameter(self, name: str, bound: Ref = NOTHING) -> int:
        index = self.declare(Kind.TYPE_PARAMETER, name)
        self.declarations[index].type = bound
        self.declarations[self.owner].type_parameters += (index,)
        self.bind(TYPE + name, self.declared(index))
        return index

    def type_parameters(self, node: Node) -> None:
        """Declare those of the declaration being written, with the bounds of its `where`."""
        written = child(node, "type_parameters")
        own: dict[str, int] = {}
        bounds: list[tuple[str, Node | None]] = []
        for each in parts(written) if written else []:
            if (name := child(each, "type_identifier")) is not None:
                own[self.name(name)] = self.type_parameter(self.name(name))
                bounds.append((self.name(name), after(each, ":")))
        for subject, bound in bounds + self.constraints(node):
            if subject in own:
                self.constrain(own[subject], self.lower(bound))

    def constraints(self, node: Node) -> list[tuple[str, Node | None]]:
        """Each name in a `where` clause, with the type that it is or conforms to."""
        clause = child(node, "type_constraints")
        found: list[tuple[str, Node | None]] = []
        for constraint in parts(clause) if clause else []:
            for each in parts(constraint):
                if (subject := each.child_by_field_name("constrained_type")) is not None:
                    name = self.text(subject).removeprefix("Self.")
                    found.append((name, after(each, ":") or after(each, "==")))
        return found

    def constrain(self, index: int, bound: Ref) -> None:
        declaration = self.declarations[index]
        if bound:
            earlier = declaration.type
            declaration.type = self.ref(IntersectionOf((earlier, bound))) if earlier else bound
