"""Names, types and declarators."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final, NamedTuple

from brevi.graph.expressions import (
    NOTHING,
    Builtin,
    FreeName,
    Literal,
    Member,
    NamedType,
    Operation,
    Ref,
)
from brevi.graph.languages.c.directives import Directives
from brevi.graph.languages.cpp import names
from brevi.graph.languages.lowering import handles, parts

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.syntax import Dialect

TEMPLATES: Final = frozenset({"template_type", "template_function", "template_method"})
_PRIMITIVES: Final = {
    **{name: f"__{name}" for name in ("void", "bool", "char", "int", "float", "double")},
    **dict.fromkeys(("size_t", "uint64_t", "uintptr_t"), "__unsigned_long"),
    **dict.fromkeys(("ssize_t", "int64_t", "intptr_t", "ptrdiff_t"), "__long"),
    "int8_t": "__signed_char",
    "uint8_t": "__unsigned_char",
    "int16_t": "__short",
    "uint16_t": "__unsigned_short",
    "int32_t": "__int",
    "pid_t": "__int",
    "uint32_t": "__unsigned",
    **{name: f"__{name}" for name in ("wchar_t", "char8_t", "char16_t", "char32_t")},
    "nullptr_t": names.NULL_POINTER,
}
_SPACE_IN_OPERATOR: Final = re.compile(r"\s+(?!\w)|(?<!\w)\s+")


class Path(NamedTuple):
    """A name that may be qualified: `a::B<T>::name<U>`."""

    qualifier: Ref
    qualifiers: list[str]
    name: Node
    arguments: Node | None


class Declarator(NamedTuple):
    name: Node | None
    type: Ref
    """The type of what is declared, or a function's result."""
    function: Node | None
    """The node with the parameters, if a function is declared."""
    is_pack: bool = False


class TypeLowering(Directives):
    def __init__(self, path: str, source: bytes, dialect: Dialect) -> None:
        super().__init__(path, source, dialect, cplusplus=True)
        self.scope = self.ref(Operation(names.IN_NAMESPACE, (NOTHING,)))
        self.dot = self.ref(Operation(names.DOT, ()))
        self.arrow = self.ref(Operation(names.ARROW, ()))
        self.colons = self.ref(Operation(names.QUALIFIED, ()))
        self.auto = self.ref(Operation("auto", ()))
        self.element = NOTHING
        """What the `auto` parameters of the lambda that comes next are given."""

    # Names

    def name_of(self, node: Node) -> str:
        text = self.text(node)
        if text.isidentifier():
            return text
        if node.type == "operator_cast":
            text = text.partition("(")[0]
        return _SPACE_IN_OPERATOR.sub("", " ".join(text.split()))

    def lookup(self, name: str) -> Ref:
        local = self.locals.get(name)
        return self.nonlocal_name(name) if local is None else local

    def nonlocal_name(self, name: str) -> Ref:
        return self.ref(FreeName(name, 0, self.scope))

    def path_of(self, node: Node) -> Path:
        qualifier = NOTHING
        qualifiers: list[str] = []
        while True:
            kind = node.type
            if kind == "qualified_identifier":
                inner, scope = node.child_by_field_name("name"), node.child_by_field_name("scope")
                if inner is None:
                    break
                if scope is None:
                    qualifier = self.ref(Operation("namespace", ()))
                elif scope.type == "decltype":
                    qualifier = self.lower(scope) or self.auto
                else:
                    step = self.path_of(scope)
                    qualifiers.append(self.text(step.name))
                    qualifier = self.named(step._replace(qualifier=qualifier), names.QUALIFIED)
                    if step.arguments is not None:
                        qualifier = self.ref(
                            NamedType(qualifier, self.type_arguments(step.arguments))
                        )
                node = inner
            elif kind in ("dependent_name", "dependent_type") and node.named_child_count:
                node = node.named_children[-1]
            elif kind in TEMPLATES:
                name = node.child_by_field_name("name") or node
                return Path(qualifier, qualifiers, name, node.child_by_field_name("arguments"))
            else:
                break
        return Path(qualifier, qualifiers, node, None)

    def named(self, path: Path, mark: str = "") -> Ref:
        """What a path names. With a `mark`, only types and namespaces are looked for."""
        name = self.name_of(path.name)
        if path.qualifier:
            if name in _PRIMITIVES:
                return self.builtin(_PRIMITIVES[name])
            return self.ref(Member(path.qualifier, name + mark, self.colons))
        if not mark:
            return self.own_macro(name, path.name.start_byte) or self.lookup(name)
        return self.lookup(name + mark)

    def bind_type(self, name: str, value: Ref) -> None:
        self.bind(name, value)
        self.bind(name + names.QUALIFIED, value)

    # Types

    def type_of(self, node: Node | None) -> Ref:
        """The type that a specifier names."""
        if node is None:
            return NOTHING
        kind = node.type
        if kind == "type_identifier" and self.text(node) in _PRIMITIVES:
            return self.primitive(node)
        if kind in _NAMES:
            if self.depth >= self.ceiling:
                return self.deeper(self.type_of, node, NOTHING)
            self.depth += 1
            path = self.path_of(node)
            name, arguments = self.named(path, names.QUALIFIED), self.type_arguments(path.arguments)
            self.depth -= 1
            return (
                name if type(self.nodes[name]) is Builtin else self.ref(NamedType(name, arguments))
            )
        return self.lower(node)

    def type_arguments(self, node: Node | None) -> tuple[Ref, ...]:
        return () if node is None else tuple([self.lower(each) for each in parts(node)])

    def specified(self, node: Node) -> Ref:
        """The type that the declarators of a declaration start from."""
        type_ = self.type_of(node.child_by_field_name("type"))
        return self.operation(names.CONST, type_) if type_ and self.is_const(node) else type_

    def is_const(self, node: Node) -> bool:
        for child in node.named_children:
            if child.type == "type_qualifier" and self.text(child) == "const":
                return True
        return False

    @handles("type_descriptor")
    def descriptor(self, node: Node) -> Ref:
        declared = self.declarator(node.child_by_field_name("declarator"), self.specified(node))
        return self.builtin("__function", declared.type) if declared.function else declared.type

    @handles("primitive_type")
    def primitive(self, node: Node) -> Ref:
        name = _PRIMITIVES.get(self.text(node))
        return self.builtin(name) if name else NOTHING

    @handles("sized_type_specifier")
    def sized(self, node: Node) -> Ref:
        words = self.text(node).split()
        if "double" in words:
            return self.builtin("__long_double")
        size = [word for word in words if word in ("char", "short", "long")]
        sign = ["unsigned"] if "unsigned" in words else []
        if "signed" in words and size == ["char"]:
            sign = ["signed"]
        return self.builtin("__" + ("_".join(sign + size) or "int"))

    @handles("decltype")
    def decltype(self, node: Node) -> Ref:
        inner = parts(node)
        return self.lower(inner[0]) if inner else NOTHING

    def pointer_to(self, type_: Ref) -> Ref:
        return self.builtin(names.POINTER, type_)

    def literal(self, name: str, text: str) -> Ref:
        return self.ref(Literal(name, text))

    # Declarators

    def declarator(self, node: Node | None, type_: Ref) -> Declarator:
        """Read a declarator from the outside in, which is how its type is built up."""
        function: Node | None = None
        is_pack = False
        while node is not None:
            kind = node.type.removeprefix("abstract_")
            if not kind.endswith("_declarator") or kind == "structured_binding_declarator":
                break
            if function is not None and kind in _DERIVED:
                type_, function = self.builtin("__function", type_), None
            inner = node.child_by_field_name("declarator")
            if inner is None and kind in _WITHOUT_FIELD:
                inner = next(
                    (each for each in parts(node) if each.type != "ms_call_modifier"), None
                )
            if kind == "function_declarator":
                function = node
            elif kind == "reference_declarator":
                is_rvalue = self.source.startswith(b"&&", node.start_byte)
                type_ = self.operation(names.RVALUE if is_rvalue else names.LVALUE, type_)
            elif kind in _DERIVED:
                type_ = self.pointer_to(type_)
                if node.named_child_count > 1 and self.is_const(node):
                    type_ = self.operation(names.CONST, type_)
            elif kind == "variadic_declarator":
                is_pack = True
            node = inner
        return Declarator(node, type_, function, is_pack)

    def is_deduced(self, type_: Ref) -> bool:
        """Whether a type is `auto`, with whatever qualifiers."""
        return self.unwrapped(type_)[0] == self.auto

    def unwrapped(self, type_: Ref) -> tuple[Ref, list[str]]:
        """A type without its qualifiers and pointers, and those from the outside in."""
        qualifiers: list[str] = []
        while True:
            node = self.nodes[type_]
            if type(node) is Builtin and node.arguments:
                type_ = node.arguments[0]
            elif type(node) is Operation and node.name in names.QUALIFIERS:
                type_ = node.operands[0]
            else:
                return type_, qualifiers
            qualifiers.append(node.name)

    def deduced(self, pattern: Ref, value: Ref) -> Ref:
        """The type of an `auto` that is given a value."""
        qualifiers = self.unwrapped(pattern)[1]
        if not value:
            return NOTHING
        if names.POINTER in qualifiers and qualifiers[-1] == names.CONST:
            return self.pointer_to(self.operation(names.CONST, self.operation("*", value)))
        if names.LVALUE not in qualifiers and names.RVALUE not in qualifiers:
            value = self.operation("copy", value)
        return self.operation("const", value) if names.CONST in qualifiers else value


_NAMES: Final = TEMPLATES | {
    "type_identifier",
    "identifier",
    "qualified_identifier",
    "dependent_type",
}
_DERIVED: Final = frozenset({"pointer_declarator", "array_declarator", "reference_declarator"})
_WITHOUT_FIELD: Final = frozenset(
    {
        "reference_declarator",
        "parenthesized_declarator",
        "variadic_declarator",
        "attributed_declarator",
    }
)
