"""Making a declaration a member of its class or file, under Kotlin's name and under Java's."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Ref
from brevi.graph.facts import Declaration, Kind, Parameter
from brevi.graph.languages.java.names import METHOD
from brevi.graph.languages.kotlin.dialect import DIALECT
from brevi.graph.languages.kotlin.names import top_level_key
from brevi.graph.languages.kotlin.simplification import Annotation, simplify
from brevi.graph.languages.kotlin.statements import Statements
from brevi.graph.languages.kotlin.types import child
from brevi.graph.languages.lowering import has_token

if TYPE_CHECKING:
    from tree_sitter import Node

_JVM_NAME: Final = re.compile(r'\bJvmName\([^"]*"([^"]+)')


def jvm_name(annotations: list[Annotation]) -> str:
    for each in annotations:
        if found := _JVM_NAME.search(each.name + each.arguments):
            return found[1]
    return ""


def is_marked(annotations: list[Annotation], name: str) -> bool:
    return any(name in (each.name or each.arguments) for each in annotations)


class Publishing(Statements):
    def __init__(self, path: str, source: bytes) -> None:
        simplified, annotations = simplify(source)
        super().__init__(path, simplified, DIALECT)
        self.written = source
        self.annotations = annotations
        self.facade: dict[str, Ref] = {}
        """The members of the class in which Java finds what is outside any."""
        self.host: dict[str, Ref] | None = None
        """Those of the class whose companion is being written."""
        self.records: set[int] = set()
        """The classes whose properties Java reads as a record's components."""

    def annotations_of(self, node: Node) -> list[Annotation]:
        return self.annotations.get(node.start_byte, [])

    def publish(self, key: str, ref: Ref) -> None:
        """Make a member of the class or the file."""
        members = self.declarations[self.klass].members
        if members is not None:
            self.overload(members, key, ref)
        if not self.klass:
            self.provides.append(top_level_key(self.namespace, key))

    def function_for_java(self, key: str, ref: Ref, node: Node) -> None:
        marks = self.annotations_of(node)
        renamed = METHOD.key(jvm_name(marks))
        is_published = renamed in (METHOD.key(""), key)
        self._for_java(key if is_published else renamed, ref, marks, is_published=is_published)

    def property_for_java(self, index: int, node: Node) -> None:
        declaration = self.declarations[index]
        name, receiver = declaration.name, declaration.parameters
        if not receiver:
            self._for_java(name, self.declared(index), [], is_published=True)
        is_flag = name.startswith("is") and name[2:3].isupper()
        stem = name[2:] if is_flag else name[:1].upper() + name[1:]
        is_plain = is_flag or (self.klass in self.records and node.type == "class_parameter")
        accessors = [("get", name if is_plain else "get" + stem, declaration.type, receiver)]
        if has_token(node, "var"):
            formals = (*receiver, Parameter("", declaration.type))
            accessors.append(("set", "set" + stem, NOTHING, formals))
        for use, usual, type_, formals in accessors:
            marks = [each for each in self.annotations_of(node) if each.target in ("", use)]
            if (written := child(node, use + "ter")) is not None:
                marks += self.annotations_of(written)
            called = jvm_name(marks) or usual
            self.declarations.append(Declaration(Kind.METHOD, called, index, type_, 0, formals))
            accessor = self.declared(len(self.declarations) - 1)
            self._for_java(METHOD.key(called), accessor, marks, is_published=False)

    def _for_java(self, key: str, ref: Ref, marks: list[Annotation], *, is_published: bool) -> None:
        if not self.klass:
            self.overload(self.facade, key, ref)
        elif not is_published:
            self.publish(key, ref)
        if self.host is not None and (is_marked(marks, "JvmStatic") or not METHOD.has(key)):
            self.overload(self.host, key, ref)
