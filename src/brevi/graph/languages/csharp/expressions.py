"""Lowers C#'s names, literals and operators."""

from __future__ import annotations

from typing import Final

from tree_sitter import Node

from brevi.graph.expressions import (
    NOTHING,
    Annotated,
    ClassOf,
    FreeName,
    Literal,
    Member,
    Ref,
)
from brevi.graph.languages.csharp import ops, types
from brevi.graph.languages.csharp.lowering import CSharp
from brevi.graph.languages.csharp.names import OPERATOR, type_name
from brevi.graph.languages.csharp.nodes import last_name, operands
from brevi.graph.languages.lowering import handles
from brevi.graph.uses import Role

_TESTS: Final = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||"})
_INTEGERS: Final = {"u": "UInt32", "l": "Int64", "ul": "UInt64", "lu": "UInt64"}
_REALS: Final = {"f": "Single", "m": "Decimal"}


@handles('"this"', '"base"')
def _receiver(file: CSharp, keyword: Node) -> Ref:
    return file.own_instance(is_super=keyword.type == "base")


@handles("identifier")
def _identifier(file: CSharp, node: Node) -> Ref:
    name = file.word(node)
    for key in (name, type_name(name)):
        if key in file.locals:
            return file.local(Role.READ, key, node)
    return file.read(file.ref(FreeName(name, file.scope)), node)


@handles("generic_name", "predefined_type", "qualified_name")
def _class(file: CSharp, node: Node) -> Ref:
    types.mention(file, node)
    instance = types.lower_type(file, node)
    if node.type == "generic_name":
        name = last_name(node)
        file.recast(Role.NONE, name)
        method = file.locals.get(file.word(name)) or file.ref(FreeName(file.word(name), file.scope))
        file.generic_name(types.class_name(file, node, role=Role.NONE), method, node)
    return file.ref(ClassOf(instance))


@handles("alias_qualified_name")
def _through_alias(file: CSharp, node: Node) -> Ref:
    ref = file.ref(Member(types.aliased_namespace(file, node), file.word(last_name(node))))
    return file.mention(Role.READ, ref, last_name(node))


@handles("string_literal", "verbatim_string_literal", "raw_string_literal")
def _string(file: CSharp, node: Node) -> Ref:
    if file.source[node.end_byte - 1] == ord("8"):  # "text"u8
        return file.builtin("ReadOnlySpan`1", file.builtin("Byte"))
    return file.builtin("String")


@handles("interpolated_string_expression")
def _interpolated(file: CSharp, node: Node) -> Ref:
    file.descend(node)
    return file.ref(Literal("String", "$"))


@handles("integer_literal")
def _integer(file: CSharp, node: Node) -> Ref:
    text = file.text(node).lower()
    if suffix := text[len(text.rstrip("ul")) :]:
        return file.builtin(_INTEGERS.get(suffix, "Int64"))
    return file.ref(Literal("Int32", "0" if text == "0" else "1"))  # only 0 converts to an enum


@handles("real_literal")
def _real(file: CSharp, node: Node) -> Ref:
    return file.builtin(_REALS.get(file.text(node)[-1:].lower(), "Double"))


@handles("typeof_expression", "sizeof_expression")
def _typeof(file: CSharp, node: Node) -> Ref:
    types.mention(file, node.child_by_field_name("type"))
    types.type_of(file, node)
    return file.builtin("Type" if node.type == "typeof_expression" else "Int32")


@handles("default_expression")
def _default(file: CSharp, node: Node) -> Ref:
    return types.type_of(file, node) if node.child_by_field_name("type") else file.target()


@handles(
    "argument",
    "arrow_expression_clause",
    "checked_expression",
    "collection_element",
    "expression_element",
    "parenthesized_expression",
    "ref_expression",
)
def _wrapped(file: CSharp, node: Node) -> Ref:
    return file.lower_last(node)


@handles("labeled_statement")
def _labelled(file: CSharp, node: Node) -> Ref:
    file.other(node.children[0])
    return file.lower_last(node)


@handles("prefix_unary_expression", "postfix_unary_expression")
def _unary(file: CSharp, node: Node) -> Ref:
    is_prefix = node.type == "prefix_unary_expression"
    operand, sign = file.lower_last(node), node.children[0 if is_prefix else -1]
    operator = sign.type
    if operator in ("++", "--"):
        file.assigned(node.children[-1 if is_prefix else 0])
    elif not is_prefix:
        return operand  # `a!`
    file.implicit_use(sign, OPERATOR.key(operator), operand)
    if operator == "!":
        return file.builtin("Boolean")
    return NOTHING if operator in ("*", "&") else operand


@handles("binary_expression")
def _binary(file: CSharp, node: Node) -> Ref:
    field = node.child_by_field_name
    operator = (field("operator") or node).type
    left, right = file.lower(field("left")), file.lower(field("right"))
    if operator not in ("&&", "||", "??"):
        file.implicit_use(field("operator") or node, OPERATOR.key(operator), left, right)
    if operator in _TESTS:
        return file.builtin("Boolean")
    if operator == "??":
        file.expect(right, left)
        return file.common([file.operation(ops.NON_NULL, left), right])
    if operator == "+" and file.builtin("String") in (left, right):
        return file.builtin("String")
    return file.operation(ops.ARITHMETIC, left, right, detail=operator)


@handles("conditional_expression")
def _conditional(file: CSharp, node: Node) -> Ref:
    return file.common(file.lower_operands(node)[1:])


@handles("throw_expression", "throw_statement")
def _throw(file: CSharp, node: Node) -> Ref:
    file.expect(file.lower_last(node), file.builtin("Exception"))
    return file.never() if node.type == "throw_expression" else NOTHING


@handles("cast_expression", "as_expression")
def _cast(file: CSharp, node: Node) -> Ref:
    field = node.child_by_field_name
    type_ = types.lower_type(file, field("type") or field("right"))
    file.expect(file.lower(field("value") or field("left")), type_)
    return file.ref(Annotated(type_, "cast"))


@handles("await_expression", "spread_element")
def _await_or_spread(file: CSharp, node: Node) -> Ref:
    opcode = ops.AWAIT if node.type == "await_expression" else ops.ITERATE
    return file.operation(opcode, file.lower_last(node))


@handles("tuple_expression")
def _tuple(file: CSharp, node: Node) -> Ref:
    """An item's name is the one that is written, or else the last name in its value."""
    names = [last_name((operands(each) or [each])[0]) for each in operands(node)]
    labels = [file.word(each) if each.type == "identifier" else "" for each in names]
    for each in operands(node):
        if (label := each.child_by_field_name("name")) is not None:
            file.other(label)
    items = file.lower_operands(node)
    ref = types.tuple_type(file, items, labels)
    if file.contextual.isdisjoint(items):
        return ref
    whole = file.target()
    for position, item in enumerate(items):
        file.expect(item, file.operation(ops.UNPACK, whole, detail=f"{position}/{len(items)}"))
    return whole
