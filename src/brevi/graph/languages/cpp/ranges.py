"""Types the standard ranges and algorithms, which pass on elements in ways no stub can express."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Call, Literal, Ref
from brevi.graph.languages.cpp import ops
from brevi.graph.languages.cpp.types import Path

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.cpp.extract import CppFile

_ALGORITHMS: Final = re.compile(
    r"(?:all|any|none)_of|for_each|\w+_if(?:_not)?|(?:stable_)?(?:sort|partition)"
    r"|m(?:in|ax)_element|transform|unique"
)
_SEARCHES: Final = re.compile(r"find(?:_if|_if_not)?|m(?:in|ax)_element|(?:lower|upper)_bound")
_SELECTIONS: Final = re.compile(r"all|common|filter|reverse|stride|(?:take|drop)(?:_while)?")
_HALVES: Final = {"keys": "0", "values": "1"}
_ADAPTOR: Final = re.compile(rb"(?:std::)?(?:ranges::)?views::(\w++)")


def is_algorithm(path: Path, name: str) -> bool:
    """Whether a function gives a lambda the elements of its first argument."""
    is_standard = path.qualifiers[:1] in (["std"], ["ranges"])
    return is_standard and _ALGORITHMS.fullmatch(name) is not None


def result(
    file: CppFile, path: Path, name: str, arguments: tuple[Ref, ...], types: tuple[Ref, ...]
) -> Ref:
    """The result of `std::get<0>(pair)`, `ranges::find(items, x)` or `views::reverse(items)`."""
    index = file.nodes[types[0]] if types and arguments else None
    if name == "get" and path.qualifiers == ["std"] and type(index) is Literal:
        return (
            file.operation(ops.UNPACK, arguments[0], detail=index.text[:6])
            if index.text.isdecimal()
            else NOTHING
        )
    if not arguments or path.qualifiers[:1] not in (["std"], ["ranges"], ["views"]):
        return NOTHING
    if path.qualifiers[-1] == "views":
        return view(file, name, arguments[0], arguments[-1])
    if path.qualifiers[-1] == "ranges" and _SEARCHES.fullmatch(name):
        return file.builtin("iterator_", file.operation(ops.ITERATE, arguments[0]))
    return NOTHING


def adaptor(file: CppFile, node: Node | None) -> str:
    """The name of the view on the right of a `|`."""
    found = None if node is None else _ADAPTOR.match(file.source, node.start_byte)
    return found[1].decode() if found else ""


def view(file: CppFile, name: str, source: Ref, function: Ref) -> Ref:
    element = file.operation(ops.ITERATE, source)
    if name in _HALVES:
        element = file.operation(ops.UNPACK, element, detail=_HALVES[name])
    elif name == "transform":
        element = function and file.ref(Call(function, (element,)))
    elif name == "join":
        element = file.operation(ops.ITERATE, element)
    elif not _SELECTIONS.fullmatch(name):
        return NOTHING
    return file.builtin("view_", element)
