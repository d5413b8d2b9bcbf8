"""Declares a C# symbol with its modifiers, attributes and documentation."""

from __future__ import annotations

import re
from typing import Final

from tree_sitter import Node

from brevi.graph.expressions import NOTHING, FreeName, Member
from brevi.graph.facts import Flag, Kind, Use
from brevi.graph.frameworks.base import Argument, Marker
from brevi.graph.languages.arguments import argument
from brevi.graph.languages.comments import comment_lines, first_line
from brevi.graph.languages.csharp import ops
from brevi.graph.languages.csharp.lowering import CSharp
from brevi.graph.languages.csharp.names import (
    EXPLICIT,
    FILE,
    FRIENDS,
    OVERRIDE,
    PARTIAL,
    VIRTUAL,
    type_name,
)
from brevi.graph.languages.csharp.nodes import last_name, parts
from brevi.graph.languages.csharp.types import class_name, lower_type, type_arguments
from brevi.graph.languages.lowering import handles, has_token
from brevi.graph.languages.passages import NAME, Passage
from brevi.graph.uses import Role

_FLAGS: Final = {
    "abstract": Flag.ABSTRACT,
    "const": Flag.STATIC,
    "internal": Flag.PACKAGE_PRIVATE,
    "sealed": Flag.FINAL,
    "static": Flag.STATIC,
}
_MODIFIERS: Final = {
    "abstract": (VIRTUAL,),
    "file": (FILE,),
    "override": (OVERRIDE, VIRTUAL),
    "partial": (PARTIAL,),
    "virtual": (VIRTUAL,),
}
_ACCESS: Final = frozenset({"public", "protected", "internal"})
_MARKUP: Final = re.compile(r'<\w+ (?:cref|name|langword)="(?:\w:)?([^"]*)"\s*/>|</?\w[^<>]*>')
_CREF: Final = re.compile(rb'cref="(?:\w:)?([^"(\n]*+)')
_CREF_PART: Final = re.compile(rb"(%b)(\{[^{}]*+\})?" % NAME)
_DOC_LIMIT: Final = 1200


def add_symbol(
    file: CSharp, kind: str, name: Node, node: Node, body: Node | None, text: str = ""
) -> int:
    """Add a symbol. Its signature runs from after its attributes up to `body`."""
    index = file.symbol(kind, name, node, node.start_byte, text or file.word(name))
    declaration = file.declarations[index]
    declaration.doc = _documentation(file, node)
    caller, file.caller = file.caller, index
    _cross_references(file, node, index if kind in Kind.CLASSES else file.scope)
    start, is_protected = node.start_byte, False
    is_private = file.owner == file.enclosing_class != 0
    if file.declarations[file.owner].kind == Kind.INTERFACE:
        is_private, declaration.modifiers = False, (VIRTUAL,)
    for each in node.named_children:
        if each.type == "attribute_list":
            file.lower(each)
            start = each.end_byte
        elif each.type == "modifier":
            word = file.text(each)
            declaration.flags |= _FLAGS.get(word, 0)
            declaration.modifiers += _MODIFIERS.get(word, ())
            is_protected = is_protected or word == "protected"
            is_private = is_private and word not in _ACCESS
        elif each.type == "explicit_interface_specifier":
            is_private = False
            declaration.modifiers += (EXPLICIT,)
            lower_type(file, parts(each)[0])
    file.caller = caller
    if is_protected:
        declaration.flags &= ~Flag.PACKAGE_PRIVATE
    declaration.flags |= Flag.PRIVATE if is_private else 0
    signature = file.heading(start, body.start_byte if body else node.end_byte)
    declaration.signature = signature.strip(" =")
    if file.is_watched("declarations", declaration.name):
        file.defer("declarations", Marker(declaration.name, name, index))
    return index


def _documentation(file: CSharp, node: Node) -> str:
    begin, end = comment_lines(file.written, node.start_byte, b"///")
    if begin == end:
        return file.comment_above(node.start_byte)
    comment = file.written[begin : min(end, begin + _DOC_LIMIT)].decode("utf-8", "ignore")
    return first_line(_MARKUP.sub(lambda found: found[1] or "", comment), " \t/")


def _cross_references(file: CSharp, node: Node, scope: int) -> None:
    """Record the names in a documentation comment's `cref="Cart{T}.Add"`."""
    begin, end = comment_lines(file.written, node.start_byte, b"///")
    if begin == end:
        return
    passage = Passage(file, node.start_byte, node.start_point[0])
    for cref in _CREF.finditer(file.written, begin, end):
        ref = NOTHING
        for part in _CREF_PART.finditer(file.written, *cref.span(1)):
            key = part[1].decode("utf-8", "replace")
            key = type_name(key, part[2].count(b",") + 1) if part[2] else key
            ref = file.ref(Member(ref, key) if ref else FreeName(key, scope))
            passage.mention(Role.STRING, ref, part.start())


@handles("attribute")
def _attribute(file: CSharp, node: Node) -> None:
    written = node.child_by_field_name("name") or node
    name, cls = file.word(last_name(written)), class_name(file, written, role=Role.NONE)
    if not name.endswith("Attribute"):
        cls = file.operation(ops.ATTRIBUTE, class_name(file, written, "Attribute", Role.NONE), cls)
    name = name.removesuffix("Attribute")
    if name == FRIENDS:
        file.provides.append(FRIENDS)
        file.exports[FRIENDS] = cls
    file.site(Use.DECORATOR, cls, written)
    file.mention(Role.TYPE, cls, last_name(written))
    type_arguments(file, written)
    given: list[Argument] = []
    for arguments in node.named_children[1:]:
        for each in parts(arguments):
            label = each.child_by_field_name("name")
            if label is not None and has_token(each, "="):
                file.mention(Role.WRITE, file.ref(Member(cls, file.word(label))), label)
            elif label is not None:
                file.other(label)
            word = file.word(label) if label else ""
            given.append(argument((parts(each) or [each])[-1], word, file.lower_last(each)))
    if file.is_watched("decorators", name):
        file.defer("decorators", Marker(name, node, file.caller, cls, given))
