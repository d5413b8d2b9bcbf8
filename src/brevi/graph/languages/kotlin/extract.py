"""Lowers a Kotlin file to facts. This module reads the package, the imports and the annotations.

The facts use Java's keys, so that the two languages can call each other. `context.py` explains how
a name is recorded, `casts.py` smart casts, and `interop.py` what Java sees.
"""

from __future__ import annotations

import re
from typing import ClassVar, Final

from tree_sitter import Node

from brevi.graph.expressions import NOTHING, Import, Opcode, Operation, Ref, UnionOf
from brevi.graph.facts import Facts, Flag, Site, Use
from brevi.graph.frameworks.base import Marker
from brevi.graph.languages.blocks import BlockLowering
from brevi.graph.languages.java.jvm import record_qualifiers, recover_package
from brevi.graph.languages.java.names import primitive
from brevi.graph.languages.kotlin import expressions, markers, ops, statements, types
from brevi.graph.languages.kotlin.calls import Calls
from brevi.graph.languages.kotlin.classes import Classes
from brevi.graph.languages.kotlin.dialect import DIALECT
from brevi.graph.languages.kotlin.interop import Publisher
from brevi.graph.languages.kotlin.members import Members
from brevi.graph.languages.kotlin.names import ACTUAL, EXPECT, IMPORTED, OVERRIDE, SUSPEND
from brevi.graph.languages.kotlin.simplification import Annotation, simplify
from brevi.graph.languages.kotlin.unparsed import Unparsed
from brevi.graph.languages.lowering import child, handles, has_token, parts
from brevi.graph.uses import Role

_FLAGS: Final = {"abstract": Flag.ABSTRACT, "private": Flag.PRIVATE}
_MODIFIERS: Final = {str(each): (each,) for each in (ACTUAL, EXPECT, OVERRIDE, SUSPEND)}
_ANNOTATION_CLASS: Final = re.compile(rb"annotation class (\w+)")
_STANDARD: Final = ("kotlin", "kotlin.jvm")


def lower(path: str, source: bytes) -> Facts:
    file = Kotlin(path, source)
    calls, publisher = Calls(file), Publisher(file)
    members = Members(calls, publisher)
    file.use(types, expressions, statements, calls, members, Classes(members))
    recover_package(file)
    file.descend(file.root)
    publisher.add_facade()
    file.unparsed.remaining_annotations()
    del file.unparsed  # It refers back to the file, and the cycle collector is off during a build.
    return file.facts()


class Kotlin(BlockLowering):
    __deletable__ = ("unparsed",)

    language = "kotlin"
    result_types: ClassVar[dict[str, str]] = {"is_expression": primitive("boolean")}

    def __init__(self, path: str, source: bytes) -> None:
        simplified, self.annotations = simplify(source)
        super().__init__(path, simplified, DIALECT)
        self.written = source
        self.unparsed = Unparsed(self)
        self.annotation_calls: Node | None = None
        """A second syntax tree, of the annotations alone. `markers.py` makes it when needed."""
        self._namesakes = {each.decode() for each in _ANNOTATION_CLASS.findall(source)}
        """The names that this file declares as annotations, or imports from outside Kotlin."""

    def word(self, node: Node) -> str:
        return self.text(node).strip("`")

    def never(self) -> Ref:
        return self.ref(UnionOf(()))

    def unit(self) -> Ref:
        return self.builtin(primitive("void"))

    def lower_each(self, nodes: list[Node]) -> Ref:
        """Lower statements, and return the value of the last."""
        value = NOTHING
        for node in nodes:
            value = self.lower(node)
        return value

    def common(self, branches: list[Ref], opcode: Opcode = ops.BRANCHES) -> Ref:
        """The type of several branches. Lambdas stay a union, so each gets the expected type."""
        never = self.never()
        live = [each for each in dict.fromkeys(branches) if each != never]
        if len(live) < 2:
            return live[0] if live else never
        if not self.contextual.isdisjoint(live):
            return self.union(live)
        return self.ref(Operation(opcode, tuple(live)))

    # The package and the imports

    def _dotted(self, node: Node) -> str:
        name = self.text(child(node, "qualified_identifier") or node)
        return "".join(name.replace("`", "").split())

    @handles("package_header")
    def _package(self, node: Node) -> None:
        self.namespace = self.declarations[0].qualified = self._dotted(node)
        for each in parts(child(node, "qualified_identifier")):
            self.other(each)

    @handles("import")
    def _import(self, node: Node) -> None:
        path = self._dotted(node)
        if has_token(node, "*"):
            ref = self.ref(Import(path))
            self.wildcards.append(ref)
        else:
            holder, _, name = path.rpartition(".")
            ref, alias = self.ref(Import(holder, name)), child(node, "identifier")
            name = self.word(alias) if alias else name
            self.add_overload(self.exports, IMPORTED.key(name), ref)
            if holder not in _STANDARD:
                self._namesakes.add(name)
            if alias:
                self.other(alias)
        self.site(Use.IMPORT, ref, node)
        if names := parts(child(node, "qualified_identifier")):
            record_qualifiers(self, names[:-1])
            self.mention(Role.IMPORT, ref, names[-1])

    # Modifiers and annotations

    def keywords(self, node: Node) -> list[str]:
        first = node.named_child(0) if node.named_child_count else None
        return self.text(first).split() if first and first.type == "modifiers" else []

    def annotations_of(self, node: Node) -> list[Annotation]:
        return self.annotations.get(node.start_byte, [])

    def standard_annotation(self, annotations: list[Annotation], name: str) -> str:
        """The text of Kotlin's own annotation with this name, or "" if it is not among them."""
        for each in annotations:
            if name in (each.name or each.arguments):  # `@[A B]` has no name
                pattern = rf"(?s)(?<![\w.])(kotlin\.(?:jvm\.)?)?{name}\b.*"
                found = re.search(pattern, each.name + each.arguments)
                if found and (found[1] or name not in self._namesakes):
                    return found[0]
        return ""

    def annotated_symbol(
        self, kind: str, name_node: Node, node: Node, end: Node | int | None, name: str = ""
    ) -> int:
        """Add a symbol, with its modifiers and annotations. Its signature stops at `end`."""
        end = end.start_byte if isinstance(end, Node) else end
        index = self.symbol(kind, name_node, node, end, name or self.word(name_node))
        declaration = self.declarations[index]
        declaration.signature = declaration.signature.rstrip(" =")
        for keyword in self.keywords(node):
            declaration.flags |= _FLAGS.get(keyword, 0)
            declaration.modifiers += _MODIFIERS.get(keyword, ())
        start, line = node.start_byte, declaration.start_line
        for annotation in reversed(self.annotations_of(node)):
            line -= self.written.count(b"\n", annotation.start, start)
            start, cls = annotation.start, types.class_name(self, annotation.name.split("."))
            self.sites.append(Site(Use.DECORATOR, cls, line, index, ""))
            markers.annotation(self, annotation, index, cls)
        if self.is_watched("declarations", declaration.name):
            self.defer("declarations", Marker(declaration.name, name_node, index))
        declaration.start_line, declaration.doc = line, self.comment_above(start)
        caller, self.caller = self.caller, index
        self.unparsed.documentation(start)
        self.unparsed.annotations(node.start_byte)
        self.caller = caller
        return index
