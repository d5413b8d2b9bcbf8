"""Lowers PHP's own types and those of PHPDoc."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    ClassOf,
    IntersectionOf,
    Member,
    NamedType,
    Ref,
)
from brevi.graph.facts import Kind, Parameter
from brevi.graph.languages.lowering import parts
from brevi.graph.languages.php import mentions, ops, phpdoc
from brevi.graph.languages.php.names import (
    ENTRY,
    TYPE_ALIAS,
)
from brevi.graph.languages.php.phpdoc import DocType, Reader, Tag
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.php.extract import Php

_SCALARS: Final = frozenset(
    {"int", "float", "string", "bool", "true", "false", "null", "void", "never"}
)
_DOC_SCALARS: Final = frozenset({"integer", "double", "boolean", "scalar", "numeric", "resource"})
"""These are not reserved, so with a capital letter each is the name of a class."""
_ANYTHING: Final = frozenset({"mixed", "object", "callable"})
_ARRAYS: Final = frozenset({"array", "list", "non-empty-array", "non-empty-list"})
_ITERATORS: Final = frozenset(
    {"traversable", "iterator", "iteratoraggregate", "generator", "arrayiterator", "arrayaccess"}
)
_VAGUE_KEYWORDS: Final = _ANYTHING | {"array", "iterable"}
_VAGUE_CLASSES: Final = _ITERATORS | {"closure"}
_TEMPLATES: Final = frozenset({"template", "template-covariant", "template-contravariant"})


def doc_start(php: Php, node: Node) -> int:
    """Where the PHPDoc before a node starts, or -1."""
    start = node.start_byte
    end = php.written.rfind(b"*/", max(start - 200, 0), start)
    if end < 0:
        return -1
    for line in php.written[end + 2 : start].split(b"\n"):
        if line.strip() and not line.lstrip().startswith(b"//"):
            return -1
    return php.written.find(b"/**", php.written.rfind(b"*/", 0, end) + 1, end)


def tags_above(php: Php, node: Node) -> list[Tag]:
    start = doc_start(php, node)
    if start < 0:
        return []
    end = php.written.find(b"*/", start) + 2
    return phpdoc.tags(php.written[start:end].decode("utf-8", "replace"))


def mention_tags(php: Php, node: Node) -> None:
    """Record the types in the PHPDoc before a node. Its templates must have been declared."""
    if (start := doc_start(php, node)) >= 0:
        above = php.written.count(b"\n", start, node.start_byte)
        mentions.documented_types(php, start, node.start_point[0] - above)


def array_shape(php: Php, entries: dict[str, Ref]) -> Ref:
    """An array whose keys are known, each with its own type."""
    index = php.declare(Kind.OBJECT, members={ENTRY.key(key): ref for key, ref in entries.items()})
    php.declarations[index].bases = (php.array_of(php.union(entries.values())),)
    return php.declared(index)


def native_type(php: Php, node: Node | None) -> Ref:
    if node is None:
        return NOTHING
    if node.type in ("named_type", "primitive_type", "bottom_type"):
        if node.type == "named_type" and node.named_children:
            mentions.class_name(php, Role.TYPE, node.named_children[0])
        return _named(php, php.text(node), ())
    inner = [native_type(php, each) for each in parts(node)]
    return (
        php.ref(IntersectionOf(tuple(inner)))
        if node.type == "intersection_type"
        else php.union(inner)
    )


def is_vague(php: Php, node: Node | None) -> bool:
    """Whether a type is missing or hides what it holds, as `array` does."""
    name = php.text(node).lstrip("?") if node else "mixed"
    return name.lower() in _VAGUE_KEYWORDS or php.imports.class_name(name).lower() in _VAGUE_CLASSES


def stated_type(php: Php, node: Node | None, documented: Ref) -> Ref:
    native = native_type(php, node)
    if not documented or documented == native or is_vague(php, node):
        return documented or native
    if native == php.scalar:
        return documented if type(php.nodes[documented]) is ClassOf else native
    return php.operation(ops.DOCUMENTED, documented, native)


def tagged_type(php: Php, tags: list[Tag], name: str) -> Ref:
    for tag in reversed(tags):
        if tag.name == name:
            return doc_type(php, Reader(tag.text).type())
    return NOTHING


def tagged_variables(php: Php, tags: list[Tag], *names: str) -> dict[str, Ref]:
    """The type of each variable that such tags name. A type with no variable is under ""."""
    found: dict[str, Ref] = {}
    for tag in tags:
        if tag.name in names:
            reader = Reader(tag.text)
            variable = reader.variable() if reader.token != "$this" else ""
            if variable and tag.name != "var":
                continue
            type_ = doc_type(php, reader.type())
            found[variable or reader.variable()] = type_
    return found


def declare_templates(php: Php, tags: list[Tag]) -> None:
    """Give the declaration being written its type parameters."""
    found: dict[str, int] = {}
    for tag in tags:
        if tag.name in _TEMPLATES:
            reader = Reader(tag.text)
            name = reader.take()
            index = found[name] = found.get(name) or php.declare(Kind.TYPE_PARAMETER, name)
            php.doc_names = {**php.doc_names, name: php.ref(NamedType(php.declared(index)))}
            if reader.accept("of") or reader.accept("as"):
                php.declarations[index].type = doc_type(php, reader.type())
            if reader.accept("="):
                php.declarations[index].value = doc_type(php, reader.type())
    php.declarations[php.owner].type_parameters = tuple(found.values())


def declare_aliases(php: Php, tags: list[Tag], members: dict[str, Ref]) -> None:
    for tag in tags:
        if tag.name in ("type", "import-type"):
            reader = Reader(tag.text)
            name = reader.take()
            if reader.accept("from"):
                meaning = php.ref(Member(php.class_name(reader.take()), TYPE_ALIAS.key(name)))
                name = reader.take() if reader.accept("as") else name
            else:
                reader.accept("=")
                meaning = doc_type(php, reader.type())
            members[TYPE_ALIAS.key(name)] = meaning
            php.doc_names = {**php.doc_names, name: meaning}


def doc_type(php: Php, written: DocType) -> Ref:
    name = written.name
    arguments = tuple([doc_type(php, each) for each in written.arguments])
    if name == phpdoc.UNION:
        return php.union(arguments)
    if name == phpdoc.INTERSECTION:
        return php.ref(IntersectionOf(arguments))
    if name == phpdoc.SHAPE:
        return array_shape(php, dict(zip(written.keys, arguments, strict=True)))
    if name == phpdoc.CALLABLE:
        parameters = tuple([Parameter("", each) for each in arguments[:-1]])
        return php.declared(php.declare(Kind.SIGNATURE, "", arguments[-1], parameters))
    known = php.doc_names.get(name)
    return _named(php, name, arguments) if known is None else known


def _named(php: Php, name: str, arguments: tuple[Ref, ...]) -> Ref:
    word = name.lower()
    if word in _SCALARS or name in _DOC_SCALARS:
        return php.scalar
    if word in _ANYTHING:
        return NOTHING
    if word in _ARRAYS:
        return php.array_of(arguments[-1] if arguments else NOTHING)
    if word == "class-string":
        return php.ref(ClassOf(arguments[0] if arguments else NOTHING))
    if "-" in word:
        return NOTHING if word == "value-of" else php.scalar
    if word == "static" and not arguments:
        return php.this()
    if len(arguments) == 1 and (
        word == "iterable" or php.imports.class_name(name).lower() in _ITERATORS
    ):
        arguments = (NOTHING, arguments[0])
    if word == "iterable":
        return php.builtin("Traversable", *arguments)
    named = php.class_name("self" if word == "static" else name)
    return php.ref(NamedType(named, arguments)) if named else NOTHING
