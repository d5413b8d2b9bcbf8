"""Lowers names, types and declarators."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Final, NamedTuple

from tree_sitter import Node

from brevi.graph.expressions import NOTHING, Builtin, Expression, Member, NamedType, Operation, Ref
from brevi.graph.languages.cpp import names, ops
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from brevi.graph.languages.cpp.extract import CppFile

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


def path_of(file: CppFile, node: Node) -> Path:
    qualifier = NOTHING
    qualifiers: list[str] = []
    while True:
        kind = node.type
        if kind == "qualified_identifier":
            inner, scope = node.child_by_field_name("name"), node.child_by_field_name("scope")
            if inner is None:
                break
            if scope is None:
                qualifier = file.ref(Operation(ops.GLOBAL, ()))
            elif scope.type == "decltype":
                qualifier = file.lower(scope) or file.auto
            else:
                step = path_of(file, scope)
                qualifiers.append(file.text(step.name))
                qualifier = lookup_path(
                    file, step._replace(qualifier=qualifier), Role.TYPE, is_type=True
                )
                if step.arguments is not None:
                    qualifier = file.ref(NamedType(qualifier, file.lower_parts(step.arguments)))
            node = inner
        elif kind in ("dependent_name", "dependent_type") and node.named_child_count:
            node = node.named_children[-1]
        elif kind in TEMPLATES:
            name = node.child_by_field_name("name") or node
            return Path(qualifier, qualifiers, name, node.child_by_field_name("arguments"))
        else:
            break
    return Path(qualifier, qualifiers, node, None)


def lookup_path(file: CppFile, path: Path, role: int = Role.NONE, *, is_type: bool = False) -> Ref:
    """The declaration that a path names. With `is_type`, only types and namespaces are found.

    `role` is that of the path's last name.
    """
    name = file.name_of(path.name)
    key = names.TYPE.key(name) if is_type else name
    if not path.qualifier:
        macro = file.own_macro(name, path.name.start_byte)
        ref = file.lookup(key) if is_type else macro or file.lookup(key)
        file.name(role, macro or ref, path.name, is_bare=not macro)
        return ref
    if name in _PRIMITIVES:
        return file.builtin(_PRIMITIVES[name])
    ref = file.ref(Member(path.qualifier, key, file.colons))
    file.name(role, ref, path.name)
    return ref


# Types


def type_of(file: CppFile, node: Node | None) -> Ref:
    """The type that a specifier names."""
    if node is None:
        return NOTHING
    kind = node.type
    if kind == "type_identifier" and file.text(node) in _PRIMITIVES:
        return _primitive(file, node)
    if kind in _NAMES:
        if file.depth >= file.ceiling:
            return file.deeper(partial(type_of, file), node, NOTHING)
        file.depth += 1
        path = path_of(file, node)
        name, arguments = (
            lookup_path(file, path, Role.TYPE, is_type=True),
            file.lower_parts(path.arguments),
        )
        file.depth -= 1
        return name if type(file.nodes[name]) is Builtin else file.ref(NamedType(name, arguments))
    return file.lower(node)


def specified_type(file: CppFile, node: Node) -> Ref:
    """The type that the declarators of a declaration start from."""
    type_ = type_of(file, node.child_by_field_name("type"))
    return file.qualified(names.CONST, type_) if type_ and _is_const(file, node) else type_


def _is_const(file: CppFile, node: Node) -> bool:
    for child in node.named_children:
        if child.type == "type_qualifier" and file.text(child) == "const":
            return True
    return False


@handles("type_descriptor")
def _descriptor(file: CppFile, node: Node) -> Ref:
    return whole_type(file, declarator_of(file, node))


def parameter_uses(file: CppFile, function: Node | None) -> None:
    """Record the names in the parameters of a function type, which bind nothing."""
    listed = None if function is None else function.child_by_field_name("parameters")
    if listed is None or file.depth >= file.ceiling:
        return
    file.depth += 1
    for parameter in parts(listed):
        declared = declarator_of(file, parameter)
        parameter_uses(file, declared.function)
        if declared.name is not None:
            file.other(declared.name)
    file.depth -= 1


def whole_type(file: CppFile, declared: Declarator) -> Ref:
    parameter_uses(file, declared.function)
    return file.builtin("__function", declared.type) if declared.function else declared.type


@handles("primitive_type")
def _primitive(file: CppFile, node: Node) -> Ref:
    name = _PRIMITIVES.get(file.text(node))
    return file.builtin(name) if name else NOTHING


@handles("sized_type_specifier")
def _sized(file: CppFile, node: Node) -> Ref:
    words = file.text(node).split()
    if "double" in words:
        return file.builtin("__long_double")
    size = [word for word in words if word in ("char", "short", "long")]
    sign = ["unsigned"] if "unsigned" in words else []
    if "signed" in words and size == ["char"]:
        sign = ["signed"]
    return file.builtin("__" + ("_".join(sign + size) or "int"))


@handles("decltype")
def _decltype(file: CppFile, node: Node) -> Ref:
    inner = parts(node)
    return file.lower(inner[0]) if inner else NOTHING


# Declarators


def declarator_of(file: CppFile, node: Node) -> Declarator:
    """Read a node that has a type and one declarator, as a parameter does."""
    return read_declarator(file, node.child_by_field_name("declarator"), specified_type(file, node))


def read_declarator(file: CppFile, node: Node | None, type_: Ref) -> Declarator:
    """Read a declarator from the outside in, which is how its type is built up."""
    function: Node | None = None
    is_pack = False
    while node is not None:
        kind = node.type.removeprefix("abstract_")
        if not kind.endswith("_declarator") or kind == "structured_binding_declarator":
            break
        if function is not None and kind in _DERIVED:
            parameter_uses(file, function)
            type_, function = file.builtin("__function", type_), None
        inner = node.child_by_field_name("declarator")
        if inner is None and kind in _WITHOUT_FIELD:
            inner = next((each for each in parts(node) if each.type != "ms_call_modifier"), None)
        if kind == "function_declarator":
            function = node
        elif kind == "reference_declarator":
            is_rvalue = file.source.startswith(b"&&", node.start_byte)
            type_ = file.qualified(names.RVALUE if is_rvalue else names.LVALUE, type_)
        elif kind in _DERIVED:
            type_ = file.pointer_to(type_)
            file.lower(node.child_by_field_name("size"))
            if node.named_child_count > 1 and _is_const(file, node):
                type_ = file.qualified(names.CONST, type_)
        elif kind == "variadic_declarator":
            is_pack = True
        node = inner
    return Declarator(node, type_, function, is_pack)


def without_const(file: CppFile, type_: Ref) -> Expression:
    node = file.nodes[type_]
    if type(node) is Operation and node.detail == names.CONST:
        return file.nodes[node.operands[0]]
    return node


def is_deduced(file: CppFile, type_: Ref) -> bool:
    """Whether a type is `auto`, with whatever qualifiers."""
    return _unwrapped(file, type_)[0] == file.auto


def _unwrapped(file: CppFile, type_: Ref) -> tuple[Ref, list[str]]:
    """A type without its qualifiers and pointers, and the list of those from the outside in."""
    qualifiers: list[str] = []
    while True:
        node = file.nodes[type_]
        if type(node) is Builtin and node.arguments:
            type_, qualifier = node.arguments[0], node.name
        elif type(node) is Operation and node.name == ops.QUALIFY:
            type_, qualifier = node.operands[0], node.detail
        else:
            return type_, qualifiers
        qualifiers.append(qualifier)


def deduce(file: CppFile, pattern: Ref, value: Ref) -> Ref:
    """The type that an `auto`, with its qualifiers, takes from a value."""
    qualifiers = _unwrapped(file, pattern)[1]
    if not value:
        return NOTHING
    if names.POINTER in qualifiers and qualifiers[-1] == names.CONST:
        return file.pointer_to(file.qualified(names.CONST, file.operation(ops.DEREFERENCE, value)))
    if names.LVALUE not in qualifiers and names.RVALUE not in qualifiers:
        value = file.operation(ops.COPY, value)
    return file.operation(ops.CONST_COPY, value) if names.CONST in qualifiers else value
