"""Lowering C#'s names, literals and operators."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    NULL_TYPE,
    Annotated,
    ClassOf,
    FreeName,
    Literal,
    Member,
    NamedType,
    Ref,
    Super,
    This,
)
from brevi.graph.languages.csharp import ops
from brevi.graph.languages.csharp.names import type_name
from brevi.graph.languages.csharp.types import Types, last_name
from brevi.graph.languages.lowering import handles

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.syntax import Dialect

_TESTS: Final = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||"})
_INTEGERS: Final = {"u": "UInt32", "l": "Int64", "ul": "UInt64", "lu": "UInt64"}
_REALS: Final = {"f": "Single", "m": "Decimal"}


def operands(node: Node) -> list[Node]:
    """The children that mean something. The grammar gives `this` and `base` no name."""
    return [
        each
        for each in node.children
        if (
            not each.is_extra and not each.type.startswith("preproc")
            if each.is_named
            else each.type in ("this", "base")
        )
    ]


class Expressions(Types):
    def __init__(self, path: str, source: bytes, dialect: Dialect) -> None:
        super().__init__(path, source, dialect)
        self.subject = NOTHING
        """What stands before the last `?.`."""

    # Names

    @handles('"this"', '"base"')
    def receiver(self, keyword: Node) -> Ref:
        if not self.klass:
            return NOTHING
        return self.ref(This(self.klass) if keyword.type == "this" else Super(self.klass))

    @handles("identifier")
    def identifier(self, node: Node) -> Ref:
        name = self.word(node)
        if (ref := self.locals.get(name)) is not None:
            return ref
        if (ref := self.locals.get(type_name(name))) is not None:
            return ref
        return self.read(self.ref(FreeName(name, self.scope)), node)

    @handles("generic_name", "predefined_type", "qualified_name")
    def _class(self, node: Node) -> Ref:
        self.mention(node)
        return self.ref(ClassOf(self.instance(node)))

    @handles("alias_qualified_name")
    def _through_alias(self, node: Node) -> Ref:
        return self.ref(Member(self.aliased(node), self.word(last_name(node))))

    @handles("extern_alias_directive")
    def _extern_alias(self, node: Node) -> Ref:
        self.roots.add(self.word(last_name(node)))
        return NOTHING

    @handles("member_access_expression", "member_binding_expression")
    def _member(self, node: Node) -> Ref:
        receiver, name = self.receiver_of(node), node.child_by_field_name("name") or node
        if name.type == "generic_name":
            arguments = self.type_arguments(name)
            key = type_name(self.word(last_name(name)), len(arguments))
            generic = self.ref(Member(receiver, key, receiver))
            return self.ref(ClassOf(self.ref(NamedType(generic, arguments))))
        ref = self.member(receiver, name)
        if self.source.startswith((b"System.", b"global::System."), node.start_byte):
            return self.operation(ops.QUALIFIED, ref, detail=type_name(self.word(name)))
        return ref

    def receiver_of(self, access: Node) -> Ref:
        if access.type == "member_binding_expression":
            return self.subject
        return self.lower(access.child_by_field_name("expression"))

    def member(self, receiver: Ref, name: Node) -> Ref:
        return self.read(self.ref(Member(receiver, self.word(name))), name)

    @handles("conditional_access_expression")
    def _conditional_access(self, node: Node) -> Ref:
        found = operands(node)
        self.subject = self.operation(ops.NON_NULL, self.lower(found[0]))
        return self.operation(ops.NULLABLE, self.lower(found[-1]))

    @handles("element_access_expression", "element_binding_expression")
    def _element(self, node: Node) -> Ref:
        subscript = node.child_by_field_name("subscript")
        subject = self.receiver_of(node) if subscript else self.subject
        return self.operation(ops.INDEX, subject, *self.each(subscript or node))

    def each(self, node: Node) -> list[Ref]:
        return [self.lower(each) for each in operands(node)]

    # Literals

    @handles("string_literal", "verbatim_string_literal", "raw_string_literal")
    def _string(self, node: Node) -> Ref:
        if self.source[node.end_byte - 1] == ord("8"):
            return self.builtin("ReadOnlySpan`1", self.builtin("Byte"))
        return self.builtin("String")

    @handles("interpolated_string_expression")
    def _interpolated(self, node: Node) -> Ref:
        self.descend(node)
        return self.ref(Literal("String", "$"))

    @handles("integer_literal")
    def _integer(self, node: Node) -> Ref:
        text = self.text(node).lower()
        if suffix := text[len(text.rstrip("ul")) :]:
            return self.builtin(_INTEGERS.get(suffix, "Int64"))
        return self.ref(Literal("Int32", "0" if text == "0" else "1"))

    @handles("real_literal")
    def _real(self, node: Node) -> Ref:
        return self.builtin(_REALS.get(self.text(node)[-1:].lower(), "Double"))

    @handles("boolean_literal")
    def _boolean(self, node: Node) -> Ref:
        return self.builtin("Boolean")

    @handles("character_literal")
    def _character(self, node: Node) -> Ref:
        return self.builtin("Char")

    @handles("null_literal")
    def _null(self, node: Node) -> Ref:
        return self.builtin(NULL_TYPE)

    @handles("typeof_expression", "sizeof_expression")
    def _typeof(self, node: Node) -> Ref:
        self.mention(node.child_by_field_name("type"))
        return self.builtin("Type" if node.type == "typeof_expression" else "Int32")

    @handles("default_expression")
    def _default(self, node: Node) -> Ref:
        written = node.child_by_field_name("type")
        return self.instance(written) if written else self.target()

    @handles("preproc_if", "preproc_pragma", "preproc_define", "preproc_undef", "goto_statement")
    def _nothing(self, node: Node) -> Ref:
        return NOTHING

    # Operators

    @handles(
        "argument",
        "parenthesized_expression",
        "checked_expression",
        "ref_expression",
        "postfix_unary_expression",
        "arrow_expression_clause",
        "expression_element",
        "collection_element",
        "labeled_statement",
    )
    def last(self, node: Node) -> Ref:
        found = operands(node)
        return self.lower(found[-1]) if found else NOTHING

    @handles("prefix_unary_expression")
    def _prefix(self, node: Node) -> Ref:
        operand, operator = self.last(node), node.children[0].type
        if operator == "!":
            return self.builtin("Boolean")
        return NOTHING if operator in ("*", "&") else operand

    @handles("binary_expression")
    def _binary(self, node: Node) -> Ref:
        operator = (node.child_by_field_name("operator") or node).type
        left = self.lower(node.child_by_field_name("left"))
        right = self.lower(node.child_by_field_name("right"))
        if operator in _TESTS:
            return self.builtin("Boolean")
        if operator == "??":
            self.expect(right, left)
            return self.one_of([self.operation(ops.NON_NULL, left), right])
        if operator == "+" and self.builtin("String") in (left, right):
            return self.builtin("String")
        return self.operation(ops.ARITHMETIC, left, right, detail=operator)

    @handles("range_expression")
    def _range(self, node: Node) -> Ref:
        self.descend(node)
        return self.builtin("Range")

    @handles("conditional_expression")
    def _conditional(self, node: Node) -> Ref:
        return self.one_of(self.each(node)[1:])

    def one_of(self, branches: list[Ref]) -> Ref:
        """The common type of several values. Those with no type of their own take the others'."""
        distinct = [each for each in dict.fromkeys(branches) if each != self.never()]
        if len(distinct) < 2:
            return distinct[0] if distinct else NOTHING
        typed = [each for each in distinct if each not in self.contextual]
        if typed and typed != [self.builtin(NULL_TYPE)]:
            ref = self.operation(ops.JOIN, *sorted(typed, reverse=True))
            for each in distinct:
                self.expect(each, ref)
            return ref
        ref = self.target()
        self.branches[ref] = tuple(distinct)
        return ref

    def never(self) -> Ref:
        return self.builtin("Never_")

    @handles("throw_expression")
    def _throw(self, node: Node) -> Ref:
        self.expect(self.last(node), self.builtin("Exception"))
        return self.never()

    @handles("cast_expression", "as_expression")
    def _cast(self, node: Node) -> Ref:
        field = node.child_by_field_name
        type_ = self.instance(field("type") or field("right"))
        self.expect(self.lower(field("value") or field("left")), type_)
        return self.ref(Annotated(type_, "cast"))

    @handles("await_expression")
    def _await(self, node: Node) -> Ref:
        return self.operation(ops.AWAIT, self.last(node))

    @handles("tuple_expression")
    def _tuple(self, node: Node) -> Ref:
        names = [self.implied_name(each) for each in operands(node)]
        items = self.each(node)
        ref = self.tuple_of(items, names)
        if self.contextual.isdisjoint(items):
            return ref
        whole = self.target()
        for position, item in enumerate(items):
            self.expect(item, self.operation(ops.UNPACK, whole, detail=f"{position}/{len(items)}"))
        return whole

    def implied_name(self, item: Node) -> str:
        """The name of a tuple's item: the one written, or the last one in its value."""
        found = operands(item)
        name = last_name(found[0] if found else item)
        return self.word(name) if name.type == "identifier" else ""
