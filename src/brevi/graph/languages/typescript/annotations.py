"""Lowering TypeScript's types."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    GUARD_TYPE,
    NOTHING,
    NULL_TYPE,
    ComputedType,
    IntersectionOf,
    Literal,
    Member,
    Name,
    NamedType,
    Ref,
    This,
    TupleOf,
    UnionOf,
)
from brevi.graph.facts import Flag, Kind, Parameter, Passing
from brevi.graph.languages.flow import FlowLowering
from brevi.graph.languages.lowering import handles, has_token, parts
from brevi.graph.languages.typescript.names import NEW, THIS, TYPE

if TYPE_CHECKING:
    from tree_sitter import Node

PREDEFINED: Final = {
    "string": "String",
    "number": "Number",
    "boolean": "Boolean",
    "bigint": "BigInt",
    "symbol": "Symbol",
    "object": "Object",
    "void": NULL_TYPE,
}


class Types(FlowLowering, ABC):
    """Types are lowered by `lower` like values, since the grammar gives them kinds of their own."""

    klass: int = 0
    """The class or interface being written."""

    inferring: list[int] | None = None
    """Collects the `infer` variables of the conditional type being written."""

    @abstractmethod
    def members(self, index: int, body: Node) -> None:
        """Lower the members of a class, an interface or an object type."""

    def type_arguments(self, node: Node | None) -> tuple[Ref, ...]:
        return tuple([self.lower(argument) for argument in parts(node)]) if node else ()

    def type_parameters(self, node: Node | None) -> tuple[int, ...]:
        """Declare the parameters of `<T extends Bound = Default>` in the current scope."""
        if node is None:
            return ()
        nodes = parts(node)
        names = [self.text(each.child_by_field_name("name") or each) for each in nodes]
        indexes = [self.type_variable(name) for name in names]
        for index, each in zip(indexes, nodes, strict=True):
            variable = self.declarations[index]
            variable.type = self.lower(each.child_by_field_name("constraint"))
            variable.value = self.lower(each.child_by_field_name("value"))
        return tuple(indexes)

    def type_variable(self, name: str) -> int:
        index = self.declare(Kind.TYPE_PARAMETER, name)
        self.scope.names[name + TYPE] = [self.declared(index)]
        return index

    def formals(self, nodes: list[Node]) -> list[tuple[Parameter, ...]]:
        """What each parameter adds to a signature: `...pair: [A, B]` adds two, `this` none."""
        found: list[tuple[Parameter, ...]] = []
        for node in nodes:
            pattern = node.child_by_field_name("pattern") or node
            stated = node.child_by_field_name("type")
            if pattern.type == "this":
                found.append(())
            elif pattern.type == "rest_pattern":
                found.append(self._rest(stated.named_children[-1] if stated else None))
            else:
                optional = node.type == "optional_parameter" or bool(
                    node.child_by_field_name("value")
                )
                found.append((Parameter("", self.lower(stated), optional),))
        return found

    def _rest(self, stated: Node | None) -> tuple[Parameter, ...]:
        if stated is None:
            return (Parameter("", NOTHING, True, Passing.REST),)
        if stated.type == "readonly_type":
            return self._rest(stated.named_children[-1])
        if stated.type == "array_type":
            return (Parameter("", self.lower(stated.named_children[0]), True, Passing.REST),)
        if stated.type != "tuple_type":
            return (
                Parameter("", self._computed("element", self.lower(stated)), True, Passing.REST),
            )
        formals: list[Parameter] = []
        for item in parts(stated):
            if item.type == "rest_type":
                return (*formals, *self._rest(item.named_children[-1]))
            formals.append(Parameter("", self._item(item), item.type.startswith("optional")))
        return tuple(formals)

    def _computed(self, name: str, *operands: Ref) -> Ref:
        return self.ref(ComputedType(name, operands))

    def type_name(self, dotted: str) -> Ref:
        if "." not in dotted:
            return self.ref(Name(dotted + TYPE, self.scope.id))
        first, *qualifiers, name = [each.strip() for each in dotted.split(".")]
        ref = self.ref(Name(first, self.scope.id))
        for qualifier in qualifiers:
            ref = self.ref(Member(ref, qualifier))
        return self.ref(Member(ref, name + TYPE))

    @handles("type_identifier", "nested_type_identifier")
    def _named(self, node: Node) -> Ref:
        return self.ref(NamedType(self.type_name(self.text(node))))

    @handles("generic_type")
    def _generic(self, node: Node) -> Ref:
        name, arguments = node.named_children[0], node.named_children[-1]
        return self.ref(NamedType(self.type_name(self.text(name)), self.type_arguments(arguments)))

    @handles("predefined_type")
    def _predefined(self, node: Node) -> Ref:
        text = self.text(node)
        if text == "never":
            return self.ref(UnionOf(()))
        return self.builtin(PREDEFINED[text]) if text in PREDEFINED else NOTHING

    @handles(
        "type_annotation",
        "opting_type_annotation",
        "omitting_type_annotation",
        "adding_type_annotation",
        "type_predicate_annotation",
        "asserts_annotation",
        "asserts",
        "parenthesized_type",
        "readonly_type",
        "optional_type",
        "literal_type",
        "constraint",
        "default_type",
    )
    def _wrapped(self, node: Node) -> Ref:
        inner = node.named_children
        if len(inner) > 1:
            inner = parts(node)
        if not inner or (node.type == "asserts" and inner[0].type != "type_predicate"):
            return NOTHING
        return self.lower(inner[0])

    @handles("type_predicate")
    def _predicate(self, node: Node) -> Ref:
        return self.builtin(GUARD_TYPE, self.lower(node.child_by_field_name("type")))

    @handles("this_type")
    def _this_type(self, node: Node) -> Ref:
        return self.ref(This(self.klass)) if self.klass else NOTHING

    @handles("template_literal_type")
    def _template_type(self, node: Node) -> Ref:
        return self._computed("template", *[self.lower(part) for part in node.named_children])

    @handles("array_type")
    def _array_type(self, node: Node) -> Ref:
        return self.builtin("Array", self.lower(node.named_children[0]))

    @handles("tuple_type")
    def _tuple_type(self, node: Node) -> Ref:
        items = [self._item(item) for item in parts(node)]
        if any(self.text(item).startswith("...") for item in parts(node)):
            return self.builtin("Array", self.either(items))
        return self.ref(TupleOf(tuple(items)))

    def _item(self, node: Node) -> Ref:
        if node.type == "rest_type":
            return self._computed("element", self.lower(node.named_children[-1]))
        return self.lower(node.child_by_field_name("type") if "parameter" in node.type else node)

    @handles("union_type", "intersection_type")
    def _combined(self, node: Node) -> Ref:
        kind = node.type
        found: list[Ref] = []
        pending = [node]
        while pending:
            each = pending.pop()
            if each.type == kind:
                pending += reversed(parts(each))
            else:
                found.append(self.lower(each))
        return (
            self.either(found) if kind == "union_type" else self.ref(IntersectionOf(tuple(found)))
        )

    @handles("index_type_query")
    def _keyof(self, node: Node) -> Ref:
        return self._computed("keyof", self.lower(node.named_children[-1]))

    @handles("lookup_type")
    def _lookup(self, node: Node) -> Ref:
        inner = parts(node)
        return self._computed("index", self.lower(inner[0]), self.lower(inner[-1]))

    @handles("conditional_type")
    def _conditional_type(self, node: Node) -> Ref:
        checked = self.lower(node.child_by_field_name("left"))
        holder = self.declare(Kind.SIGNATURE)
        place, outer = self.enter(holder), self.inferring
        self.open(Kind.LAMBDA)
        variables: list[int] = []
        self.inferring = variables
        pattern = self.lower(node.child_by_field_name("right"))
        self.declarations[holder].type_parameters = tuple(variables)
        self.inferring = outer
        yes = self.lower(node.child_by_field_name("consequence"))
        self.close()
        self.leave(place)
        no = self.lower(node.child_by_field_name("alternative"))
        inferred = [self.ref(NamedType(self.declared(index))) for index in variables]
        return self._computed("conditional", checked, pattern, yes, no, *inferred)

    @handles("infer_type")
    def _infer(self, node: Node) -> Ref:
        if self.inferring is None:
            return NOTHING
        name, *bound = parts(node)
        scope = self.scope
        while scope.kind != Kind.LAMBDA and scope.parent:  # out of a function type's own scope
            scope = scope.parent
        inner, self.scope = self.scope, scope
        index = self.type_variable(self.text(name))
        self.scope = inner
        self.inferring.append(index)
        self.declarations[index].type = self.lower(bound[0]) if bound else NOTHING
        return self.ref(NamedType(self.declared(index)))

    @handles("function_type", "constructor_type")
    def _function_type(self, node: Node) -> Ref:
        if node.type == "function_type":
            return self.signature(self.declare(Kind.SIGNATURE), node)
        index = self.declare(Kind.OBJECT)
        place = self.enter(index)
        self.declarations[index].members = {NEW: self.signature(self.declare(Kind.SIGNATURE), node)}
        self.leave(place)
        return self.declared(index)

    def signature(self, index: int, node: Node) -> Ref:
        """Fill in a function that has no body."""
        declaration = self.declarations[index]
        place, scope = self.enter(index), self.scope
        if (generics := node.child_by_field_name("type_parameters")) is not None:
            self.open(Kind.FUNCTION)
            declaration.type_parameters = self.type_parameters(generics)
        parameters = node.child_by_field_name("parameters")
        nodes = parts(parameters) if parameters else []
        formals = self.formals(nodes)
        declaration.parameters = sum(formals, ())
        if nodes and not formals[0] and self.text(nodes[0]).startswith("this"):
            declaration.members = {THIS: self.lower(nodes[0].child_by_field_name("type"))}
        result = node.child_by_field_name("return_type") or node.child_by_field_name("type")
        declaration.type = self.lower(result)
        if node.type == "method_signature" and has_token(node, "?"):
            declaration.flags |= Flag.OPTIONAL
        self.scope = scope
        self.leave(place)
        return self.declared(index)

    @handles("object_type")
    def _object_type(self, node: Node) -> Ref:
        for member in node.named_children:
            if (
                member.type == "index_signature"
                and member.named_children[0].type == "mapped_type_clause"
            ):
                return self._mapped(member.named_children[0], member.child_by_field_name("type"))
        index = self.declare(Kind.OBJECT)
        place = self.enter(index)
        self.members(index, node)
        self.leave(place)
        return self.declared(index)

    def _mapped(self, clause: Node, template: Node | None) -> Ref:
        keys = self.lower(clause.child_by_field_name("type"))
        holder = self.declare(Kind.SIGNATURE)
        place = self.enter(holder)
        self.open(Kind.LAMBDA)
        key = self.type_variable(self.text(clause.named_children[0]))
        self.declarations[holder].type_parameters = (key,)
        variable = self.ref(NamedType(self.declared(key)))
        renamed = self.lower(clause.child_by_field_name("alias")) or variable
        ref = self._computed("mapped", variable, keys, self.lower(template), renamed)
        self.close()
        self.leave(place)
        return ref

    def literal(self, type_name: str, text: str) -> Ref:
        return self.ref(Literal(type_name, text))
