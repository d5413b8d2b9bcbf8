"""Reports attributes, calls and functions to the frameworks.

A marker's name is its path as written, with dots: `web.scope`. A method's name starts with a dot.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Call, Member
from brevi.graph.frameworks.base import Argument, Marker
from brevi.graph.languages.lowering import parts
from brevi.graph.languages.rust import names, types

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.rust.extract import RustFile

_STRINGS: Final = ("string_literal", "raw_string_literal")


def report_call(file: RustFile, name: str, function: Node, listed: Node, call: Call) -> None:
    if file.is_watched("calls", name) and (node := listed.parent) is not None:
        is_method = function.type == "field_expression"
        path = f".{name}" if is_method else re.sub(r"(::<.*>)?::", ".", file.text(function))
        given = [
            Argument(each, "", _strings(file, each), value)
            for each, value in zip(parts(listed), call.arguments, strict=False)
        ]
        # Any library's `new` resolves to one stub, so only its type tells whose it is.
        callee = file.nodes[call.callee]
        named = callee.receiver if name == "new" and type(callee) is Member else call.callee
        file.report("calls", Marker(path, node, file.owner, named, given))


def report_attributes(file: RustFile, index: int) -> None:
    """Report each attribute of the current item, and each that a `cfg_attr` holds."""
    for item in file.attributes:
        path, *rest = parts(item.named_children[0]) or [item]
        written = [(path, rest[0] if rest else path)]
        if file.text(path) == "cfg_attr" and rest:
            written = [pair for pair in pairwise(rest[0].children) if pair[1].type == "token_tree"]
        for name, tree in written:
            dotted = file.text(name).replace("::", ".")
            if file.is_watched("decorators", dotted.rpartition(".")[2]):
                place, count = file.enter(index), len(file.sites)
                callee = types.path(file, name, names.MACRO) if name == path else NOTHING
                del file.sites[count:]
                file.report("decorators", Marker(dotted, item, index, callee, _listed(file, tree)))
                file.leave(place)


def serves(file: RustFile, crate: bytes) -> bool:
    """Whether the file names a crate, and the walk is outside its module of tests."""
    return file.spells(crate) and not re.search(r"(?:^|\.)tests?\.", file.prefix)


def chain(node: Node) -> Iterator[tuple[str, Node, list[Node]]]:
    """Yield the name, the node and the arguments of each call in `a().b().c()`, the last first."""
    while node.type == "call_expression":
        function = node.children[0]
        name = function.children[-1] if function.type == "field_expression" else function
        yield (types.last_name(name).text or b"").decode(), node, parts(node.children[-1])
        node = function.children[0] if function.type == "field_expression" else function


def _listed(file: RustFile, tree: Node) -> list[Argument]:
    """The strings in `("/a", method = "GET")`."""
    tokens = tree.children if tree.type == "token_tree" else []
    return [
        Argument(each, file.text(tokens[n - 2]) * (tokens[n - 1].type == "="), _strings(file, each))
        for n, each in enumerate(tokens)
        if each.type in _STRINGS
    ]


def _strings(file: RustFile, node: Node) -> list[str]:
    return ["".join(map(file.text, parts(node)))] if node.type in _STRINGS else []
