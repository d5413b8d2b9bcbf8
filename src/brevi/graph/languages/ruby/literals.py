"""Evaluates Ruby's literals to Python's, for a framework that reads a file of configuration.

A string and a symbol are a `str`, an array a `list` and a hash a `dict`. What is not constant
stays a node. Variables and the parameters of `each` hold what they were last given.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Final

from brevi.graph.languages.constructs import children, text

if TYPE_CHECKING:
    from tree_sitter import Node

_WORDS: Final = {"true": True, "false": False, "nil": None}
_STRINGS: Final = ("string", "delimited_symbol", "bare_string", "bare_symbol")
_ARRAYS: Final = ("array", "symbol_array", "string_array")
_SPLIT: Final = ("pair", "splat_argument", "hash_splat_argument")


class _Symbol(str):
    __slots__ = ()


def listed(value: Any) -> list[Any]:
    """Like Ruby's `Array(value)`."""
    return value if isinstance(value, list) else [] if value is None else [value]


class Literals:
    def __init__(self) -> None:
        self._variables: dict[str, Any] = {}

    def is_symbol(self, value: object) -> bool:
        return isinstance(value, _Symbol)

    def value(self, node: Node) -> Any:
        kind, inner = node.type, children(node)
        if kind in ("simple_symbol", "hash_key_symbol", "bare_symbol"):
            return _Symbol(text(node).lstrip(":"))
        if kind in _STRINGS:
            return "".join([self._piece(each) for each in inner])
        if kind in _ARRAYS:
            return [self.value(each) for each in inner]
        if kind == "hash":
            return self._split(inner)[1]
        if kind == "call" and text(inner[-1]) in ("freeze", "to_s", "to_sym"):
            return self.value(inner[0])
        if kind in ("identifier", "constant"):
            return self._variables.get(text(node), node)
        return _WORDS.get(kind, node)

    def _piece(self, node: Node) -> str:
        """A part of a string that is not constant is written as a parameter of a path."""
        if node.type != "interpolation":
            return text(node)
        value = self.value(children(node)[0]) if children(node) else ""
        return value if isinstance(value, str) else ":unknown"

    def arguments(self, call: Node) -> tuple[list[Any], dict[str, Any]]:
        """The positional values and the keywords. A pair such as `"a" => b` is "" and `at`."""
        node = call.child_by_field_name("arguments")
        given, keywords = self._split(children(node) if node else [])
        if given and isinstance(given[-1], dict):
            keywords = {**given.pop(), **keywords}
        return given, keywords

    def _split(self, nodes: list[Node]) -> tuple[list[Any], dict[str, Any]]:
        given: list[Any] = []
        keywords: dict[str, Any] = {}
        for node in nodes:
            inner = [self.value(each) for each in children(node)] if node.type in _SPLIT else []
            if node.type == "pair":
                key = inner[0]
                value = inner[1] if inner[1:] else self._variables.get(key)
                keywords.update({key: value} if self.is_symbol(key) else {"": key, "at": value})
            elif node.type == "hash_splat_argument":
                keywords.update(inner[0] if inner and isinstance(inner[0], dict) else {})
            else:
                given += listed(inner[0]) if inner else [self.value(node)]
        return given, keywords

    def assign(self, node: Node) -> bool:
        """Apply a statement if it is an assignment, and return whether it is."""
        if node.type == "assignment":
            self._variables[text(children(node)[0])] = self.value(children(node)[-1])
        return node.type == "assignment"

    def iterations(self, receiver: Node, block: Node | None) -> Iterator[None]:
        """Give a block's parameters each item of a literal in turn. Otherwise, yield once."""
        value, parameters = self.value(receiver), block and block.child_by_field_name("parameters")
        names = [text(each) for each in children(parameters)] if parameters else []
        items = [list(each) for each in value.items()] if isinstance(value, dict) else value
        for item in items if isinstance(items, list) else [receiver]:
            self._variables.update(zip(names, listed(item) if names[1:] else [item], strict=False))
            yield
