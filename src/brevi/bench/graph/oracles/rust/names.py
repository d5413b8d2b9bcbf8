"""Turns rust-analyzer's definitions into a key of names."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from brevi.bench.graph.names import Name
from brevi.bench.graph.oracles.rust.lsif import Place
from brevi.bench.graph.oracles.rust.syntax import Source

if TYPE_CHECKING:
    from tree_sitter import Node

_NAMES = ("identifier", "type_identifier", "field_identifier")
_ITEMS = (
    *("function_item", "function_signature_item", "macro_definition", "const_item", "static_item"),
    *("struct_item", "enum_item", "union_item", "trait_item", "type_item", "associated_type"),
    *("enum_variant", "field_declaration"),
)
_ITEM_KEYWORDS = ("fn", "struct", "enum", "union", "trait", "type", "const", "static")


def rows(defined: Mapping[Place, Place], paths: Mapping[Path, str]) -> Iterator[Name]:
    source = cache(lambda file: Source(file.read_bytes()))
    for place, home in defined.items():
        if place.file not in paths or place == home:
            continue
        name = source(place.file).at(place.line, place.column)
        use = paths[place.file], place.line + 1, source(place.file).text(name)
        if not _is_use(name) or use[2] == "Self":
            continue
        if home.file not in paths:
            yield Name(*use, is_required=False, targets=())
            continue
        declared = source(home.file).at(home.line, home.column)
        is_module = (home.line, home.column) == (0, 0) or _parent_type(declared) == "mod_item"
        # `a.b()` never calls a field: rust-analyzer offers one when it finds no method.
        is_guess = _parent_type(declared) == "field_declaration" and _is_called(name)
        if not (is_module or is_guess):
            yield Name(*use, _is_item(declared), ((paths[home.file], home.line + 1),))


def _is_use(name: Node) -> bool:
    """A shorthand such as `Cart { total }` has two meanings, and the index gives only one."""
    is_shorthand = _parent_type(name) == "shorthand_field_initializer"
    return name.type in _NAMES and not is_shorthand and not _is_declared(name)


def _is_declared(name: Node) -> bool:
    if name.parent and name.parent.type in _ITEMS:
        return name.parent.child_by_field_name("name") == name
    before = name.prev_sibling
    is_token = _parent_type(name) == "token_tree"
    return is_token and before is not None and before.type in _ITEM_KEYWORDS


def _is_item(name: Node) -> bool:
    """Whether it declares an item or a member of one, outside any function's body."""
    above = name.parent
    while above and above.type != "block":
        above = above.parent
    return above is None and _is_declared(name)


def _is_called(name: Node) -> bool:
    member = name.parent
    return member is not None and _parent_type(member) == "call_expression"


def _parent_type(node: Node) -> str:
    return node.parent.type if node.parent else ""
