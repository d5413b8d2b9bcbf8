"""Binds the names in a pattern to the parts of the value that it matches."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Operation, Ref
from brevi.graph.languages.lowering import parts
from brevi.graph.languages.rust import names, ops, types
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.rust.extract import RustFile

_WRAPPERS: Final = ("ref_pattern", "mut_pattern", "reference_pattern")
_PUNCTUATION: Final = ("(", ")", "[", "]", ",")


def bind(file: RustFile, value: Ref, pattern: Node) -> None:
    if file.depth >= file.ceiling:
        file.deeper(partial(bind, file, value), pattern, None)
        return
    file.depth += 1
    kind = pattern.type
    if kind in ("identifier", "shorthand_field_identifier"):
        # A capital marks a constant or a variant, which binds nothing.
        if (name := file.word(pattern))[:1].isupper() and kind == "identifier":
            types.path(file, pattern, names.VALUE, role=Role.READ)
        else:
            file.bind(names.VALUE.key(name), value)
            file.other(pattern)
    elif kind == "scoped_identifier":
        types.path(file, pattern, names.VALUE, role=Role.READ)
    elif kind == "macro_invocation":
        file.lower(pattern)
    elif kind in _WRAPPERS:
        bind(file, value, pattern.children[-1])
    elif kind in ("or_pattern", "captured_pattern", "range_pattern"):
        for each in reversed(parts(pattern)):
            bind(file, value, each)
    elif kind == "tuple_pattern":
        _positions(file, value, NOTHING, pattern.children)
    elif kind == "tuple_struct_pattern":
        shape = types.path(file, pattern.children[0], role=Role.READ)
        _positions(file, value, shape, pattern.children[1:])
    elif kind == "struct_pattern":
        _fields(file, value, pattern)
    elif kind == "slice_pattern":
        element = file.operation(ops.ITERATE, value)
        for each in parts(pattern):
            is_rest = each.type == "captured_pattern" and file.text(each).endswith("..")
            bind(file, value if is_rest else element, each)
    file.depth -= 1


def _positions(file: RustFile, value: Ref, shape: Ref, children: list[Node]) -> None:
    """Bind a tuple's items. Those after `..` get negative positions."""
    items = [each for each in children if each.type not in _PUNCTUATION and not each.is_extra]
    if not shape and len(items) == 1 and len(children) == 3:
        bind(file, value, items[0])
        return
    shift = 0
    for position, item in enumerate(items):
        if item.type == "remaining_field_pattern":
            shift = len(items)
        elif item.is_named:
            bind(file, _part(file, value, shape, str(position - shift)), item)


def _fields(file: RustFile, value: Ref, pattern: Node) -> None:
    shape = types.path(file, pattern.children[0], role=Role.READ)
    for field in pattern.named_children:
        if field.type == "field_pattern" and (name := field.child_by_field_name("name")):
            word = file.word(name)
            file.mention(Role.READ, file.operation(ops.FIELD_OF, shape, detail=word), name)
            bind(file, _part(file, value, shape, word), field.children[-1])


def _part(file: RustFile, value: Ref, shape: Ref, field: str) -> Ref:
    return file.ref(Operation(ops.DESTRUCTURE, (value, shape), field))
