"""Lowers C#'s `new` expressions, initializers and collection expressions."""

from __future__ import annotations

from typing import Final

from tree_sitter import Node

from brevi.graph.expressions import Annotated, Call, ClassOf, Member, Ref
from brevi.graph.facts import Kind, Use
from brevi.graph.frameworks.base import Marker
from brevi.graph.languages.csharp import ops
from brevi.graph.languages.csharp.calls import arguments
from brevi.graph.languages.csharp.lowering import CSharp
from brevi.graph.languages.csharp.names import ARRAY, INDEXER, type_name
from brevi.graph.languages.csharp.nodes import last_name, operands
from brevi.graph.languages.csharp.types import lower_type
from brevi.graph.languages.lowering import child, handles
from brevi.graph.uses import Role

_ITEM_LIMIT: Final = 4
"""How many of a collection expression's items take part in choosing an overload."""


def construct(file: CSharp, instance: Ref, holder: Node, name: Node) -> None:
    """Record a call of a constructor, with the arguments among the children of `holder`."""
    values, labels = arguments(file, child(holder, "argument_list"), instance)
    ref = file.call(Call(file.ref(ClassOf(instance)), values, labels, (), True))
    file.site(Use.CALL, ref, name, file.word(name))
    if file.is_watched("types", file.word(name)):
        file.report("types", Marker(file.word(name), holder, file.caller, instance))


@handles("object_creation_expression", "array_creation_expression", "stackalloc_expression")
def _creation(file: CSharp, node: Node) -> Ref:
    written = node.child_by_field_name("type")
    if written is None:
        return file.descend(node)
    instance, name = lower_type(file, written), last_name(written)
    initializer = child(node, "initializer_expression")
    if written.type == "array_type":
        _expect_elements(file, file.lower_operands(initializer) if initializer else [], instance)
        return instance
    if type_name(file.word(name)) not in file.locals:  # `new T()` runs no known constructor
        file.recast(Role.NONE, name)
        construct(file, instance, node, name)
    _initialize(file, initializer, instance)
    return file.ref(Annotated(instance, "constructor"))


@handles("implicit_object_creation_expression")
def _implicit_creation(file: CSharp, node: Node) -> Ref:
    ref = file.target()
    instance = file.operation(ops.NON_NULL, ref)
    construct(file, instance, node, node.children[0])
    _initialize(file, child(node, "initializer_expression"), instance)
    return ref


@handles("constructor_initializer")
def _other_constructor(file: CSharp, node: Node) -> None:
    keyword = operands(node)[0]
    construct(file, file.lower(keyword), node, keyword)


def _initialize(file: CSharp, node: Node | None, instance: Ref) -> None:
    for item in operands(node) if node else ():
        left, right = item.child_by_field_name("left"), item.child_by_field_name("right")
        if item.type != "assignment_expression" or left is None or right is None:
            is_several = item.type == "initializer_expression"
            values = tuple(file.lower_operands(item) if is_several else [file.lower(item)])
            file.implicit_use(node or item, "Add", instance, *values)
            if not file.contextual.isdisjoint(values):  # the implied `Add` gives them their types
                context = file.ref(Call(file.declared(file.scope), values))
                file.call(Call(file.ref(Member(instance, "Add", context)), values))
            continue
        if left.type == "identifier":
            member = file.read_member(instance, left)
            if right.type != "initializer_expression":
                file.assigned(left)
        else:
            indexes = file.lower_operands(left)
            file.implicit_use(left, INDEXER, instance, *indexes)
            member = file.operation(ops.INDEX, instance, *indexes)
        if right.type != "initializer_expression":
            file.expect(file.lower(right), member)
        elif file.depth < file.ceiling:
            file.depth += 1
            _initialize(file, right, member)
            file.depth -= 1
        else:
            file.lower(right)


def _expect_elements(file: CSharp, items: list[Ref], collection: Ref) -> None:
    for item in items:
        if item in file.contextual:
            file.expect(item, file.operation(ops.ITERATE, collection))


@handles("collection_expression", "initializer_expression")
def _collection(file: CSharp, node: Node) -> Ref:
    items = file.lower_operands(node)
    typed = [each for each in dict.fromkeys(items) if each not in file.contextual]
    ref = file.target("collection", *typed[:_ITEM_LIMIT])
    _expect_elements(file, items, ref)
    return ref


@handles("implicit_array_creation_expression")
def _implicit_array(file: CSharp, node: Node) -> Ref:
    return file.builtin(ARRAY, file.common(file.lower_operands(node.children[-1])))


@handles("with_expression")
def _with(file: CSharp, node: Node) -> Ref:
    subject, *changes = operands(node)
    record = file.lower(subject)
    for change in changes:
        if found := operands(change):
            member = file.read_member(record, found[0])
            file.assigned(found[0])
            file.expect(file.lower(found[-1]), member)
    return record


@handles("anonymous_object_creation_expression")
def _anonymous(file: CSharp, node: Node) -> Ref:
    members: dict[str, Ref] = {}
    name = ""
    for each in operands(node):
        following = each.next_sibling
        if following is not None and following.type == "=":
            name = file.local_name(each)
        else:
            members[name or file.word(last_name(each))], name = file.lower(each), ""
    return file.declared(file.declare(Kind.OBJECT, members=members))
