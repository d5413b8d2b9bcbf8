"""Lowering Python's type annotations."""

from __future__ import annotations

import re
from abc import ABC
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    NULL_TYPE,
    Annotated,
    Builtin,
    ClassOf,
    Literal,
    Member,
    Name,
    NamedType,
    Ref,
    This,
    TupleOf,
)
from brevi.graph.facts import Kind, Parameter, Passing
from brevi.graph.languages.flow import FlowLowering
from brevi.graph.languages.lowering import parts
from brevi.graph.languages.python.dialect import DIALECT
from brevi.graph.syntax import parse

if TYPE_CHECKING:
    from tree_sitter import Node

_WRAPPERS: Final = frozenset(
    {"Annotated", "ClassVar", "Final", "InitVar", "NotRequired", "ReadOnly", "Required"}
)
SPECIAL_FORMS: Final = _WRAPPERS | {"Callable", "Literal", "Optional", "Tuple", "Type", "Union"}
_QUOTED_LIMIT: Final = 1000
_TYPE_COMMENT: Final = re.compile(rb" *# type: *+(?!ignore\b)([^#\n]+)")


class Annotations(FlowLowering, ABC):
    klass: int = 0
    """The class being written."""

    def annotation(self, node: Node | None) -> Ref:
        if node is None:
            return NOTHING
        match node.type:
            case "type" | "parenthesized_expression":
                return self.annotation(next(iter(parts(node)), None))
            case "identifier" | "attribute" | "member_type":
                return self._named(self.text(node))
            case "none":
                return self.builtin(NULL_TYPE)
            case "union_type" | "binary_operator":
                return self.either([self.annotation(part) for part in parts(node)])
            case "generic_type":
                name, arguments = parts(node)[0], parts(node)[-1]
                return self._generic(name, parts(arguments))
            case "subscript":
                name, *subscripts = parts(node)
                return self._generic(name, subscripts)
            case "string":
                return self._quoted(self.string_text(node).strip())
        return NOTHING

    def commented_type(self, end: int) -> Ref:
        """The type in a `# type:` comment right after a byte."""
        comment = _TYPE_COMMENT.match(self.source, end)
        type_ = self._quoted(comment[1].decode("utf-8", "replace").strip()) if comment else NOTHING
        return self.ref(Annotated(type_)) if type_ else NOTHING

    def last_name(self, node: Node) -> str:
        return self.text(node).rpartition(".")[2]

    def string_text(self, node: Node) -> str:
        children = node.named_children
        if node.type != "string" or len(children) < 2:
            return ""
        return self.source[children[0].end_byte : children[-1].start_byte].decode(
            "utf-8", "replace"
        )

    def _named(self, dotted: str) -> Ref:
        if self.klass and dotted.rpartition(".")[2] == "Self":
            return self.ref(This(self.klass))
        return self.ref(NamedType(self.reference(dotted)))

    def reference(self, dotted: str) -> Ref:
        """A dotted name. It may be defined further down, so the flow is not asked."""
        first, *rest = dotted.split(".")
        scope = self.scope
        if scope.kind == Kind.CLASS and scope.parent and not self._is_type_in_class(first):
            scope = scope.parent
        ref = self.ref(Name(first.strip(), scope.id))
        for name in rest:
            ref = self.ref(Member(ref, name.strip()))
        return ref

    def _is_type_in_class(self, name: str) -> bool:
        """In `date: date`, or beside a method called `list`, the type is the one outside."""
        return name[:1].isupper() and name not in self.scope.stated

    def _quoted(self, text: str) -> Ref:
        if not text or len(text) > _QUOTED_LIMIT:
            return NOTHING
        if text != "None" and text.replace(".", "_").isidentifier():
            return self._named(text)
        source = f"({text})".encode()
        statements = parse(DIALECT, source).root.named_children
        if len(statements) != 1 or not statements[0].named_children:
            return NOTHING
        outer, self.source = self.source, source
        ref = self.annotation(statements[0].named_children[0])
        self.source = outer
        return ref

    def _generic(self, name: Node, arguments: list[Node]) -> Ref:
        form = self.last_name(name)
        if not arguments:
            return NOTHING
        if form in _WRAPPERS:
            return self.annotation(arguments[0])
        if form == "Callable":
            return self._callable(arguments[0], arguments[-1])
        if form == "Literal":
            return self.either([self._literal(argument) for argument in arguments])
        types = [self.annotation(argument) for argument in arguments]
        if form in ("Optional", "Union"):
            return self.either([*types, self.builtin(NULL_TYPE)] if form == "Optional" else types)
        if form in ("Type", "type"):
            return self.ref(ClassOf(types[0]))
        if form in ("Tuple", "tuple"):
            uniform = self.text(arguments[-1]) == "..."
            return self.ref(Builtin("tuple", (types[0],)) if uniform else TupleOf(tuple(types)))
        return self.ref(NamedType(self.reference(self.text(name)), tuple(types)))

    def _literal(self, node: Node) -> Ref:
        node = _unwrapped(node)
        if node.type == "string":
            return self.ref(Literal("str", self.string_text(node)))
        return self.lower(node)

    def _callable(self, parameters: Node, result: Node) -> Ref:
        parameters = _unwrapped(parameters)
        index = self.declare(Kind.SIGNATURE)
        signature = self.declarations[index]
        signature.parameters = (Parameter("", NOTHING, True, Passing.REST),)
        if parameters.type == "list":
            signature.parameters = tuple(
                Parameter("", self.annotation(p)) for p in parts(parameters)
            )
        signature.type = self.annotation(result)
        return self.declared(index)

    def type_parameters(self, node: Node | None) -> tuple[int, ...]:
        """Declare the parameters of `def f[T: Bound]` in the current scope."""
        indexes = []
        for parameter in parts(node) if node else ():
            inner = _unwrapped(parameter)
            constrained = inner.type == "constrained_type"
            name = self.text(parts(inner)[0] if constrained else inner).lstrip("*")
            index = self.declare(Kind.TYPE_PARAMETER, name)
            self.scope.names[name] = [self.declared(index)]
            if constrained:
                self.declarations[index].type = self.annotation(parts(inner)[-1])
            indexes.append(index)
        return tuple(indexes)


def _unwrapped(node: Node) -> Node:
    return node.named_children[0] if node.type == "type" and node.named_children else node
