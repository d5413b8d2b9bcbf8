"""Lowering types: those of the language, and those of PHPDoc."""

from __future__ import annotations

from abc import ABC
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, ClassOf, IntersectionOf, Member, NamedType, Ref
from brevi.graph.facts import Kind, Parameter
from brevi.graph.languages.lowering import parts
from brevi.graph.languages.php import phpdoc
from brevi.graph.languages.php.names import ARRAY, ENTRY, TYPE_ALIAS
from brevi.graph.languages.php.namespaces import Namespaces
from brevi.graph.languages.php.phpdoc import DocType, Reader, Tag

if TYPE_CHECKING:
    from tree_sitter import Node

_SCALARS: Final = frozenset(
    {"int", "integer", "float", "double", "string", "bool", "boolean", "true", "false"}
    | {"null", "void", "never", "scalar", "numeric", "resource"}
)
_ANYTHING: Final = frozenset({"mixed", "object", "callable"})
_ARRAYS: Final = frozenset({"array", "list", "non-empty-array", "non-empty-list"})
_ITERATORS: Final = frozenset(
    {"traversable", "iterator", "iteratoraggregate", "generator", "arrayiterator", "arrayaccess"}
)
_VAGUE: Final = _ANYTHING | _ITERATORS | {"array", "iterable", "closure"}
_TEMPLATES: Final = frozenset({"template", "template-covariant", "template-contravariant"})


class Types(Namespaces, ABC):
    def __init__(self, path: str, source: bytes) -> None:
        super().__init__(path, source)
        self.doc_names: dict[str, Ref] = {}
        """The templates and type aliases in scope. It is replaced, never changed."""

    def doc_start(self, node: Node) -> int:
        """Where the PHPDoc before a node starts, or -1."""
        start = node.start_byte
        end = self.written.rfind(b"*/", max(start - 200, 0), start)
        if end < 0:
            return -1
        for line in self.written[end + 2 : start].split(b"\n"):
            if line.strip() and not line.lstrip().startswith(b"//"):
                return -1
        return self.written.find(b"/**", self.written.rfind(b"*/", 0, end) + 1, end)

    def tags_above(self, node: Node) -> list[Tag]:
        start = self.doc_start(node)
        if start < 0:
            return []
        end = self.written.find(b"*/", start) + 2
        return phpdoc.tags(self.written[start:end].decode("utf-8", "replace"))

    def array_of(self, item: Ref, key: Ref = NOTHING) -> Ref:
        return self.builtin(ARRAY, key or self.scalar, item)

    def shape(self, entries: dict[str, Ref]) -> Ref:
        """An array whose keys are known, each with its own type."""
        index = self.declare(Kind.OBJECT)
        declaration = self.declarations[index]
        declaration.members = {ENTRY + key: value for key, value in entries.items()}
        declaration.bases = (self.array_of(self.either(entries.values())),)
        return self.declared(index)

    # The language's types

    def native_type(self, node: Node | None) -> Ref:
        if node is None:
            return NOTHING
        if node.type in ("named_type", "primitive_type", "bottom_type"):
            return self._named(self.text(node), ())
        inner = [self.native_type(each) for each in parts(node)]
        return (
            self.ref(IntersectionOf(tuple(inner)))
            if node.type == "intersection_type"
            else self.either(inner)
        )

    def is_vague(self, node: Node | None) -> bool:
        """Whether a type leaves open what matters, as `array` does."""
        return node is None or self.text(node).lstrip("?\\").lower() in _VAGUE

    def stated_type(self, node: Node | None, documented: Ref) -> Ref:
        native = self.native_type(node)
        if not documented or documented == native or self.is_vague(node):
            return documented or native
        if native == self.scalar:
            return documented if type(self.nodes[documented]) is ClassOf else native
        return self.operation("documented", documented, native)

    # PHPDoc's types

    def tagged_type(self, tags: list[Tag], name: str) -> Ref:
        for tag in reversed(tags):
            if tag.name == name:
                return self.doc_type(Reader(tag.text).type())
        return NOTHING

    def tagged_variables(self, tags: list[Tag], *names: str) -> dict[str, Ref]:
        """The type of each variable that such tags name. A type with no variable is under ""."""
        found: dict[str, Ref] = {}
        for tag in tags:
            if tag.name in names:
                reader = Reader(tag.text)
                variable = reader.variable() if reader.token != "$this" else ""
                if variable and tag.name != "var":
                    continue
                type_ = self.doc_type(reader.type())
                found[variable or reader.variable()] = type_
        return found

    def declare_templates(self, tags: list[Tag]) -> None:
        """Give the declaration being written its type parameters."""
        found: dict[str, int] = {}
        for tag in tags:
            if tag.name in _TEMPLATES:
                reader = Reader(tag.text)
                name = reader.take()
                index = found[name] = found.get(name) or self.declare(Kind.TYPE_PARAMETER, name)
                self.doc_names = {**self.doc_names, name: self.ref(NamedType(self.declared(index)))}
                if reader.accept("of") or reader.accept("as"):
                    self.declarations[index].type = self.doc_type(reader.type())
                if reader.accept("="):
                    self.declarations[index].value = self.doc_type(reader.type())
        self.declarations[self.owner].type_parameters = tuple(found.values())

    def declare_aliases(self, tags: list[Tag], members: dict[str, Ref]) -> None:
        for tag in tags:
            if tag.name in ("type", "import-type"):
                reader = Reader(tag.text)
                name = reader.take()
                if reader.accept("from"):
                    meaning = self.ref(Member(self.class_name(reader.take()), TYPE_ALIAS + name))
                    name = reader.take() if reader.accept("as") else name
                else:
                    reader.accept("=")
                    meaning = self.doc_type(reader.type())
                members[TYPE_ALIAS + name] = meaning
                self.doc_names = {**self.doc_names, name: meaning}

    def doc_type(self, written: DocType) -> Ref:
        name = written.name
        arguments = tuple([self.doc_type(each) for each in written.arguments])
        if name == phpdoc.UNION:
            return self.either(arguments)
        if name == phpdoc.INTERSECTION:
            return self.ref(IntersectionOf(arguments))
        if name == phpdoc.SHAPE:
            return self.shape(dict(zip(written.keys, arguments, strict=True)))
        if name == phpdoc.CALLABLE:
            index = self.declare(Kind.SIGNATURE)
            self.declarations[index].parameters = tuple([Parameter("", t) for t in arguments[:-1]])
            self.declarations[index].type = arguments[-1]
            return self.declared(index)
        known = self.doc_names.get(name)
        return self._named(name, arguments) if known is None else known

    def _named(self, name: str, arguments: tuple[Ref, ...]) -> Ref:
        word = name.lower()
        if word in _SCALARS:
            return self.scalar
        if word in _ANYTHING:
            return NOTHING
        if word in _ARRAYS:
            return self.array_of(arguments[-1] if arguments else NOTHING)
        if word == "class-string":
            return self.ref(ClassOf(arguments[0] if arguments else NOTHING))
        if "-" in word:
            return NOTHING if word == "value-of" else self.scalar
        if word == "static" and not arguments:
            return self.this()
        if len(arguments) == 1 and (word == "iterable" or word.lstrip("\\") in _ITERATORS):
            arguments = (NOTHING, arguments[0])
        if word == "iterable":
            return self.builtin("Traversable", *arguments)
        named = self.class_name("self" if word == "static" else name)
        return self.ref(NamedType(named, arguments)) if named else NOTHING
