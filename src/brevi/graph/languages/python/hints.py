"""Lowers Python's type hints.

A *special form* is a name from `typing` that is no ordinary generic class, such as `Optional`. If
the file's imports do not show that the name is typing's, both readings are kept for the resolver:

    from kinds import Type
    Type[str]                 IfFrom(Type, "typing", ClassOf(str), NamedType(Type, (str,)))
"""

from __future__ import annotations

import re
from itertools import pairwise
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
from brevi.graph.languages.lowering import first_part, parts
from brevi.graph.languages.python.dialect import DIALECT
from brevi.graph.syntax.parsing import parse
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.flow import Scope
    from brevi.graph.languages.python.extract import Python

_WRAPPERS: Final = frozenset(
    {"Annotated", "ClassVar", "Final", "InitVar", "NotRequired", "ReadOnly", "Required"}
)
SPECIAL_FORMS: Final = _WRAPPERS | {"Callable", "Literal", "Optional", "Tuple", "Type", "Union"}
_TYPING_PACKAGES: Final = "typing typing_extensions _typeshed collections dataclasses"
_DOTTED: Final = ("attribute", "dotted_name", "member_type")
_TYPE_ARGUMENTS: Final = {"Annotated": 1, "Literal": 0}
"""How many of a special form's arguments are types. The rest are values."""
_QUOTED_LIMIT: Final = 1000
_NAME_IN_TEXT: Final = re.compile(
    rb"""'[^']*'|"[^"]*"|#.*|([A-Za-z_\x80-\xff][\w.\x80-\xff]*+)(?!\s*=)|\w+"""
)
_TYPE_COMMENT: Final = re.compile(rb" *# type: *+(?!ignore\b)([^#\n]+)")


def _unwrapped(node: Node) -> Node:
    return node.named_children[0] if node.type == "type" and node.named_children else node


def _between_colons(node: Node) -> list[Node]:
    inner = _unwrapped(node)
    if inner.type != "constrained_type":
        return [inner]
    return [each for part in parts(inner) for each in _between_colons(part)]


def lower_hint(py: Python, node: Node | None) -> Ref:
    if node is None:
        return NOTHING
    match node.type:
        case "type" | "parenthesized_expression":
            return lower_hint(py, first_part(node))
        case "identifier" | "attribute" | "member_type":
            return _named(py, py.text(node))
        case "none":
            return py.builtin(NULL_TYPE)
        case "union_type" | "binary_operator":
            return py.union([lower_hint(py, part) for part in parts(node)])
        case "generic_type":
            name, arguments = parts(node)[0], parts(node)[-1]
            return _generic(py, name, parts(arguments))
        case "subscript":
            name, *subscripts = parts(node)
            return _generic(py, name, subscripts)
        case "string":
            return _quoted(py, py.string_text(node).strip())
    return NOTHING


def annotation(py: Python, node: Node | None) -> Ref:
    """Lower a hint, and record the uses of its names."""
    mention_types(py, node)
    return lower_hint(py, node)


def mention_types(py: Python, hint: Node | None, role: int = Role.TYPE) -> None:
    """Record the names in a hint. `role` is that of the first, as in `class Bag(Box[Tea])`."""
    pending = [] if hint is None else [hint]
    while pending:
        node = pending.pop()
        kind = node.type
        if kind == "identifier":
            name = py.text(node)
            py.use_name(role, node, name, _scope_of(py, name))
        elif kind in _DOTTED and node.start_point[0] == node.end_point[0]:
            row, column = node.start_point
            _mention_dotted(py, py.text(node), role, row, column)
        elif kind == "string":
            if node.named_child_count == 3:
                content = node.named_children[1]
                row, column = content.start_point
                _mention_text(py, py.source[content.start_byte : content.end_byte], row, column)
        elif kind in ("call", "attribute", "lambda"):
            py.lower(node)
        elif kind in ("generic_type", "subscript"):
            name_node, *rest = parts(node)
            arguments = parts(rest[-1]) if kind == "generic_type" and rest else rest
            types = _TYPE_ARGUMENTS.get(py.imported_name(py.text(name_node)), len(arguments))
            for value in arguments[types:]:
                py.lower(value)
            pending += [*arguments[:types], name_node]
            continue
        elif kind not in _DOTTED:
            pending += node.named_children
            continue
        role = Role.TYPE


def _mention_text(py: Python, text: bytes, row: int, column: int) -> None:
    """Record the names of a hint that is written in a string or a comment."""
    for line in text.split(b"\n") if len(text) <= _QUOTED_LIMIT else ():
        for found in _NAME_IN_TEXT.finditer(line):
            if found[1]:
                dotted = found[1].decode("utf-8", "replace")
                _mention_dotted(py, dotted, Role.TYPE, row, column + found.start())
        row, column = row + 1, 0


def _mention_dotted(py: Python, dotted: str, role: int, row: int, column: int) -> None:
    first, *rest = dotted.split(".")
    if not all([each.isidentifier() for each in (first, *rest)]):
        return
    scope = _scope_of(py, first)
    py.use_name_at(Role.READ if rest else role, row, column, first, scope)
    ref, before = py.ref(Name(first, scope.id)), first
    for count, name in enumerate(rest, 1):
        column += len(before.encode()) + 1
        ref, before = py.ref(Member(ref, name)), name
        py.mention_at(role if count == len(rest) else Role.READ, ref, row, column)


def commented_type(py: Python, node: Node) -> Ref:
    """The type in a `# type:` comment that follows a node."""
    comment = _TYPE_COMMENT.match(py.source, node.end_byte)
    if comment is None:
        return NOTHING
    row, column = node.end_point
    _mention_text(py, comment[1], row, column + comment.start(1) - node.end_byte)
    type_ = _quoted(py, comment[1].decode("utf-8", "replace").strip())
    return py.ref(Annotated(type_)) if type_ else NOTHING


def _named(py: Python, dotted: str) -> Ref:
    named = py.ref(NamedType(dotted_name(py, dotted)))
    if py.klass and dotted.endswith("Self") and py.imported_name(dotted) == "Self":
        return if_typing(py, dotted, py.ref(This(py.klass)), named)
    return named


def if_typing(py: Python, dotted: str, special: Ref, plain: Ref) -> Ref:
    """`special` if a name is the standard library's, and `plain` if it is a namesake."""
    if py.is_standard(dotted):
        return special
    return py.if_from(dotted_name(py, dotted), _TYPING_PACKAGES, special, plain)


def dotted_name(py: Python, dotted: str) -> Ref:
    """A name in a hint. It may be defined further down, so the flow is not consulted."""
    first, *rest = dotted.split(".")
    ref = py.ref(Name(first.strip(), _scope_of(py, first).id))
    for name in rest:
        ref = py.ref(Member(ref, name.strip()))
    return ref


def _scope_of(py: Python, name: str) -> Scope:
    """In `date: date`, or beside a method called `list`, the type is the one outside."""
    scope = py.scope
    may_be_inside = name[:1].isupper() and name not in scope.stated
    return (
        scope.parent if scope.kind == Kind.CLASS and scope.parent and not may_be_inside else scope
    )


def _quoted(py: Python, text: str) -> Ref:
    if not text or len(text) > _QUOTED_LIMIT:
        return NOTHING
    if text != "None" and text.replace(".", "_").isidentifier():
        return _named(py, text)
    source = f"({text})".encode()
    statements = parse(DIALECT, source).root.named_children
    if len(statements) != 1 or not statements[0].named_children:
        return NOTHING
    outer, py.source = py.source, source
    ref = lower_hint(py, statements[0].named_children[0])
    py.source = outer
    return ref


def _generic(py: Python, name: Node, arguments: list[Node]) -> Ref:
    dotted = py.text(name)
    form = py.imported_name(dotted)
    if not arguments:
        return NOTHING
    lower = _literal if form == "Literal" else lower_hint
    types = [lower(py, each) for each in (arguments[:1] if form == "Annotated" else arguments)]
    special = _special_form(py, form, arguments, types)
    if special is not None and py.is_standard(dotted):
        return special
    plain = py.ref(NamedType(dotted_name(py, dotted), tuple(types)))
    return plain if special is None else if_typing(py, dotted, special, plain)


def _special_form(py: Python, form: str, arguments: list[Node], types: list[Ref]) -> Ref | None:
    if form in _WRAPPERS:
        return types[0]
    if form == "Callable":
        return _callable(py, arguments[0], types[-1])
    if form in ("Literal", "Optional", "Union"):
        return py.union([*types, py.null] if form == "Optional" else types)
    if form in ("Type", "type"):
        return py.ref(ClassOf(types[0]))
    if form in ("Tuple", "tuple"):
        uniform = py.text(arguments[-1]) == "..."
        return py.ref(Builtin("tuple", (types[0],)) if uniform else TupleOf(tuple(types)))
    return None


def _literal(py: Python, node: Node) -> Ref:
    node = _unwrapped(node)
    if node.type == "string":
        return py.ref(Literal("str", py.string_text(node)))
    if node.type == "attribute":
        return dotted_name(py, py.text(node))
    if node.named_child_count or node.type == "identifier":
        return lower_hint(py, node)
    return py.lower(node)


def _callable(py: Python, parameters: Node, result: Ref) -> Ref:
    parameters = _unwrapped(parameters)
    index = py.declare(Kind.SIGNATURE, "", result, (Parameter("", NOTHING, True, Passing.REST),))
    signature = py.declarations[index]
    if parameters.type == "list":
        signature.parameters = tuple(Parameter("", lower_hint(py, p)) for p in parts(parameters))
    return py.declared(index)


def declare_type_parameters(py: Python, node: Node | None) -> tuple[int, ...]:
    """Declare the parameters of `def f[T: Bound]` in the current scope."""
    indexes = []
    for parameter in parts(node):
        name_node, *hints = _between_colons(parameter)
        name = py.text(name_node).lstrip("*")
        index = py.declare(Kind.TYPE_PARAMETER, name)
        py.scope.names[name] = [py.declared(index)]
        declaration = py.declarations[index]
        py.other(name_node)
        for before, hint in pairwise([name_node, *hints]):
            if b"=" in py.written[before.end_byte : hint.start_byte]:
                declaration.value = annotation(py, hint)
            else:
                declaration.type = annotation(py, hint)
        indexes.append(index)
    return tuple(indexes)
