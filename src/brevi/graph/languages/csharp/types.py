"""Lowering C#'s types, and the parameters that state them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from brevi.graph.expressions import (
    NOTHING,
    Annotated,
    FreeName,
    Import,
    IntersectionOf,
    Literal,
    Member,
    NamedType,
    Operation,
    Ref,
)
from brevi.graph.facts import Kind, Parameter, Passing, Use
from brevi.graph.languages.blocks import BlockLowering
from brevi.graph.languages.csharp import ops
from brevi.graph.languages.csharp.names import (
    ARRAY,
    BY_REFERENCE,
    CONTRAVARIANT,
    COVARIANT,
    KEYWORDS,
    MATRIX,
    REFERENCE_TYPE,
    VALUE_TYPE,
    type_name,
)
from brevi.graph.languages.lowering import has_token

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.syntax import Dialect


def last_name(node: Node) -> Node:
    """The identifier that a qualified or generic name ends in."""
    node = node.child_by_field_name("name") or node
    return (node.named_child(0) or node) if node.type == "generic_name" else node


def parts(node: Node) -> list[Node]:
    """The named children, without comments and without the directives that stand among them."""
    return [
        each
        for each in node.named_children
        if not each.is_extra and not each.type.startswith("preproc")
    ]


def child(node: Node, kind: str) -> Node | None:
    for each in node.named_children:
        if each.type == kind:
            return each
    return None


class Types(BlockLowering):
    def __init__(self, path: str, source: bytes, dialect: Dialect) -> None:
        super().__init__(path, source, dialect)
        self.klass = 0
        """The type being written."""
        self.scope = 0
        """That type or, outside any, the namespace."""
        self.branches: dict[Ref, tuple[Ref, ...]] = {}
        """The values that a conditional passes its expected type on to."""
        self.reads: dict[Ref, Node] = {}
        """Where each name was last read. It may be a group of overloads."""
        self.roots = {"global"}
        """The names that mean the global namespace before a `::`."""

    def word(self, node: Node) -> str:
        return self.text(node).lstrip("@")

    # Expected types

    def target(self, detail: str = "", *items: Ref) -> Ref:
        """A value of whatever type turns out to be expected of it. A collection has `items`."""
        place = self.declared(self.declare(Kind.LAMBDA))
        ref = self.operation(ops.TARGET, place, *items, detail=detail)
        self.contextual.add(ref)
        return ref

    def read(self, ref: Ref, name: Node) -> Ref:
        self.site(Use.READ, ref, name)
        self.reads[ref] = name
        return ref

    def expect(self, value: Ref, type_: Ref) -> None:
        if type_ and value in self.reads:
            self.site(Use.READ, self.operation(ops.GROUP, value, type_), self.reads[value])
        if value not in self.contextual or not type_:
            return
        self.contextual.discard(value)
        node = self.nodes[value]
        self.expected[node.operands[0] if isinstance(node, Operation) else value] = type_
        for branch in self.branches.get(value, ()):
            self.expect(branch, type_)

    # Types

    def type_name(self, node: Node, suffix: str = "") -> Ref:
        """The type or the namespace that a name means, without its type arguments."""
        if self.depth >= self.ceiling:
            return self.deeper(self.type_name, node, NOTHING)
        last = node.child_by_field_name("name") or node
        arity = len(parts(last.named_children[-1])) if last.type == "generic_name" else 0
        if last.type == "generic_name" and not arity:
            arity = self.text(last).count(",") + 1
        name = type_name(self.word(last_name(node)) + suffix, arity)
        if last is node:
            return self.locals.get(name) or self.ref(FreeName(name, self.scope))
        holder = self.aliased(node)
        qualifier = node.child_by_field_name("qualifier") or node.child_by_field_name("expression")
        if qualifier is not None:
            self.depth += 1
            holder = self.type_name(qualifier)
            self.depth -= 1
            if arguments := self.type_arguments(qualifier):
                holder = self.ref(NamedType(holder, arguments))
        return self.ref(Member(holder, name, holder))

    def aliased(self, name: Node) -> Ref:
        """The namespace before a name's `::`."""
        alias = name.child_by_field_name("alias")
        if alias is None or self.word(alias) in self.roots:
            return self.ref(Import(""))
        return self.ref(FreeName(type_name(self.word(alias)), self.scope))

    def type_arguments(self, name: Node) -> tuple[Ref, ...]:
        name = name.child_by_field_name("name") or name
        if name.type != "generic_name":
            return ()
        return tuple([self.instance(each) for each in parts(name.named_children[-1])])

    def instance(self, node: Node | None) -> Ref:
        """An instance of a written type. Nothing is stated by `var` or `dynamic`."""
        if node is None:
            return NOTHING
        if self.depth >= self.ceiling:
            return self.deeper(self.instance, node, NOTHING)
        self.depth += 1
        ref = self._written(node, node.type)
        self.depth -= 1
        return ref

    def _written(self, node: Node, kind: str) -> Ref:
        if kind == "predefined_type":
            return self.builtin(KEYWORDS.get(self.text(node), "Object"))
        if kind == "implicit_type" or (kind == "identifier" and self.text(node) == "dynamic"):
            return NOTHING
        if kind == "identifier" or kind.endswith("_name") or kind == "member_access_expression":
            return self.ref(NamedType(self.type_name(node), self.type_arguments(node)))
        if kind == "tuple_type":
            items = [self.instance(each.child_by_field_name("type")) for each in parts(node)]
            names = [each.child_by_field_name("name") for each in parts(node)]
            return self.tuple_of(items, [self.word(name) if name else "" for name in names])
        inner = self.instance(node.child_by_field_name("type"))
        if kind == "array_type":
            rank = node.child_by_field_name("rank")
            self.lower(rank)
            return self.builtin(MATRIX if rank and has_token(rank, ",") else ARRAY, inner)
        if kind == "nullable_type":
            return self.operation(ops.NULLABLE, inner)
        return inner if kind in ("ref_type", "scoped_type") else NOTHING

    def tuple_of(self, items: list[Ref], names: list[str]) -> Ref:
        """The names of the items follow their types, as one more type argument."""
        labels = self.ref(Literal("String", ",".join(names)))
        return self.builtin(type_name("ValueTuple", len(items)), *items, labels)

    def mention(self, node: Node | None) -> None:
        """Record a type that is used as a value: in `typeof`, or as a call's type argument."""
        if node is not None and (node.type == "identifier" or node.type.endswith("_name")):
            self.site(Use.READ, self.type_name(node), last_name(node))

    # Parameters

    def parameters(self, node: Node | None) -> tuple[Parameter, ...]:
        """Bind the parameters of a function."""
        formals: list[Parameter] = []
        rest: Node | None = None
        for each in parts(node) if node else ():
            if each.type == "parameter":
                formals.append(self.parameter(each))
            elif each.type == "attribute_list":
                self.lower(each)
            elif rest is None:  # the type and the name after `params` have no node around them
                rest = each
            else:
                name, type_ = self.word(each), self.instance(rest)
                formals.append(
                    Parameter(name, self.operation(ops.ITERATE, type_), True, Passing.REST)
                )
                self.bind(name, self.ref(Annotated(type_)))
        return tuple(formals)

    def parameter(self, node: Node) -> Parameter:
        name = self.word(node.child_by_field_name("name") or node)
        type_ = self.instance(node.child_by_field_name("type"))
        self.bind(name, self.ref(Annotated(type_)))
        is_optional = False
        words: list[str] = []
        for each in node.children:
            kind = each.type
            if kind == "modifier":
                words.append(self.text(each))
            elif kind == "attribute_list" or is_optional:
                self.expect(self.lower(each), type_)
            elif kind == "=":
                is_optional = True
        if "out" in words or ("ref" in words and "readonly" not in words):
            name = BY_REFERENCE.key(name)
        return Parameter(name, type_, is_optional)

    def type_parameters(self, holder: Node) -> tuple[int, ...]:
        """Bind all the names first, since a constraint may mention any of them."""
        written = child(holder, "type_parameter_list")
        if written is None:
            return ()
        indexes: dict[str, int] = {}
        for parameter in parts(written):
            name = self.word(last_name(parameter))
            index = indexes[name] = self.declare(Kind.TYPE_PARAMETER, name)
            self.declarations[index].type = self.builtin("Object")
            if has_token(parameter, "out"):
                self.declarations[index].modifiers += (COVARIANT,)
            elif has_token(parameter, "in"):
                self.declarations[index].modifiers += (CONTRAVARIANT,)
            self.bind(type_name(name), self.declared(index))
        for clause in holder.named_children:
            if clause.type == "type_parameter_constraints_clause":
                subject, *constraints = parts(clause)
                if self.word(subject) in indexes:
                    self._constrain(indexes[self.word(subject)], constraints)
        return tuple(indexes.values())

    def _constrain(self, index: int, constraints: list[Node]) -> None:
        declaration = self.declarations[index]
        bounds: list[Ref] = []
        for constraint in constraints:
            word = self.text(constraint).rstrip("?")
            if word in ("struct", "unmanaged"):
                declaration.modifiers += (VALUE_TYPE,)
            elif word == "class":
                declaration.modifiers += (REFERENCE_TYPE,)
            elif word != "notnull" and (
                bound := self.instance(constraint.child_by_field_name("type"))
            ):
                bounds.append(bound)
        if bounds:
            declaration.type = (
                bounds[0] if len(bounds) == 1 else self.ref(IntersectionOf(tuple(bounds)))
            )
