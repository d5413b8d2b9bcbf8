"""Declares a C# symbol with its modifiers, attributes and documentation."""

from __future__ import annotations

import re
from typing import Final

from tree_sitter import Node

from brevi.graph.facts import Flag, Kind, Use
from brevi.graph.frameworks.base import Marker
from brevi.graph.languages.comments import comment_lines, first_line
from brevi.graph.languages.csharp import ops
from brevi.graph.languages.csharp.lowering import CSharp
from brevi.graph.languages.csharp.names import EXPLICIT, FILE, FRIENDS, OVERRIDE, PARTIAL, VIRTUAL
from brevi.graph.languages.csharp.nodes import last_name, parts
from brevi.graph.languages.csharp.types import class_name
from brevi.graph.languages.lowering import handles

_FLAGS: Final = {
    "abstract": Flag.ABSTRACT,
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
_DOC_LIMIT: Final = 1200


def add_symbol(
    file: CSharp, kind: str, name: Node, node: Node, body: Node | None, text: str = ""
) -> int:
    """Add a symbol. Its signature runs from after its attributes up to `body`."""
    index = file.symbol(kind, name, node, node.start_byte, text or file.word(name))
    declaration = file.declarations[index]
    declaration.doc = _documentation(file, node)
    start, is_protected = node.start_byte, False
    is_private = file.owner == file.enclosing_class != 0
    if file.declarations[file.owner].kind == Kind.INTERFACE:
        is_private, declaration.modifiers = False, (VIRTUAL,)
    for each in node.named_children:
        if each.type == "attribute_list":
            caller, file.caller = file.caller, index
            file.lower(each)
            file.caller, start = caller, each.end_byte
        elif each.type == "modifier":
            word = file.text(each)
            declaration.flags |= _FLAGS.get(word, 0)
            declaration.modifiers += _MODIFIERS.get(word, ())
            is_protected = is_protected or word == "protected"
            is_private = is_private and word not in _ACCESS
        elif each.type == "explicit_interface_specifier":
            is_private = False
            declaration.modifiers += (EXPLICIT,)
    if is_protected:
        declaration.flags &= ~Flag.PACKAGE_PRIVATE
    declaration.flags |= Flag.PRIVATE if is_private else 0
    signature = file.heading(start, body.start_byte if body else node.end_byte)
    declaration.signature = signature.strip(" =")
    return index


def _documentation(file: CSharp, node: Node) -> str:
    begin, end = comment_lines(file.written, node.start_byte, b"///")
    if begin == end:
        return file.comment_above(node.start_byte)
    comment = file.written[begin : min(end, begin + _DOC_LIMIT)].decode("utf-8", "ignore")
    return first_line(_MARKUP.sub(lambda found: found[1] or "", comment), " \t/")


@handles("attribute")
def _attribute(file: CSharp, node: Node) -> None:
    written = node.child_by_field_name("name") or node
    name, cls = file.word(last_name(written)), class_name(file, written)
    if not name.endswith("Attribute"):
        cls = file.operation(ops.ATTRIBUTE, class_name(file, written, "Attribute"), cls)
    name = name.removesuffix("Attribute")
    if name == FRIENDS:
        file.provides.append(FRIENDS)
        file.exports[FRIENDS] = cls
    if file.is_watched("decorators", name):
        file.report("decorators", Marker(name, node, file.caller, cls))
    file.site(Use.DECORATOR, cls, written)
    for arguments in node.named_children[1:]:
        for argument in parts(arguments):
            file.lower_last(argument)
