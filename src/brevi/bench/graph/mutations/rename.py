"""The rename mutation: renames the target but not its calls, if they cannot bind to another."""

from __future__ import annotations

import posixpath
from typing import Final

from tree_sitter import Node

from brevi.bench.graph.mutations.changes import Insertion
from brevi.bench.graph.mutations.sources import Call, Source, Sources, enclosing, text

_USES: Final = frozenset(
    {
        *("call", "call_expression", "method_invocation", "method_reference", "scoped_identifier"),
        *("attribute", "member_expression", "selector_expression", "arguments", "argument_list"),
        *("dotted_name", "import_specifier", "export_specifier", "decorator"),
    }
)
"""The syntax nodes that use a name without declaring it. Any other is assumed to declare it."""

_CLASSES: Final = ("class_definition", "class_declaration")
_BASES: Final = frozenset({"argument_list", "class_heritage", "superclass", "super_interfaces"})


def rename(call: Call, _language: str, number: int, sources: Sources) -> list[Insertion]:
    export = call.declaration.parent
    # An importer chooses its own name for a default export, so a rename would change nothing.
    if export and any(child.type == "default" for child in export.children):
        return []
    namesakes = {
        each.path for each in sources.mentioning(call.site.name) if _has_namesake(each, call)
    }
    if namesakes and not _is_out_of_reach(namesakes, call):
        return []
    return [Insertion(call.home.path, call.declared_name.end_byte, f"Renamed{number}")]


def _has_namesake(source: Source, call: Call) -> bool:
    return any(_declares(n) for n in source.named(call.site.name) if n != call.declared_name)


def _declares(name: Node) -> bool:
    holder = name.parent
    if not holder or holder.type not in _USES or holder.child_by_field_name("alias") == name:
        return True
    above = holder.parent
    return bool(above and "assignment" in above.type and above.children[0] == holder)


def _is_out_of_reach(namesakes: set[str], call: Call) -> bool:
    """Whether the call can reach no namesake. Such namesakes test tools that match by name."""
    if namesakes & {call.source.path, call.home.path}:
        return False
    if not call.is_method:
        # A folder is a package in Go, and elsewhere often exported as one.
        is_near = posixpath.dirname(call.home.path) in map(posixpath.dirname, namesakes)
        return not is_near and b"import *" not in call.source.data
    owner = enclosing(call.declaration, *_CLASSES)
    if not owner or any(child.type in _BASES for child in owner.children):
        return False
    if text(call.receiver) in ("self", "this"):
        return enclosing(call.node, *_CLASSES) == owner
    return text(call.receiver) == text(owner.child_by_field_name("name"))
