"""Reads the types that JavaScript states in JSDoc comments.

It reads names, type arguments, arrays, unions and `import("module").Name`. With any other type,
the value is inferred as if it had no comment.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final, TypeAlias

from brevi.graph.expressions import NOTHING, NULL_TYPE, Annotated, Import, NamedType, Ref
from brevi.graph.facts import Kind
from brevi.graph.languages.comments import split_outside_brackets
from brevi.graph.languages.typescript.names import TYPE
from brevi.graph.languages.typescript.types import PREDEFINED, type_name

if TYPE_CHECKING:
    from brevi.graph.languages.typescript.extract import TypeScript

Tags: TypeAlias = dict[str, str]
"""The text of each type in a comment: a parameter's under its name, another's under its tag."""
RETURNS: Final = "@returns"
TEMPLATE: Final = "@template"
VALUE: Final = "@type"
_TAG: Final = re.compile(r"@(param|returns?|type)\s*\{([^{}]{1,200})\}[ \t]*\[?([\w$.]*)")
_TEMPLATE: Final = re.compile(r"@template\s+(?:\{[^{}]*\}\s*)?(\w+(?:, *\w+)*)")
_TYPEDEF: Final = re.compile(rb"@typedef\s*\{([^{}]{1,200})\}\s*(\w+)")
_NAMED: Final = re.compile(r"""(?:import\(['"]([^'"]+)['"]\)\.)?([\w$.]+?)(?:\.?<(.+)>)?""")
_VAGUE: Final = frozenset({"any", "unknown", "object", "Object", "function", "Function"})
_BUILTINS: Final = {**PREDEFINED, "null": NULL_TYPE, "undefined": NULL_TYPE}
_GAP: Final = 200
"""How many bytes of white space may lie between a comment and what it documents."""


class Comments:
    """Finds the tags in a file's documentation comments."""

    def __init__(self, source: bytes, *, is_script: bool) -> None:
        self._source = source
        self.has_tags = is_script and b"/**" in source
        self.by_symbol: dict[int, Tags] = {}

    def tags(self, start: int) -> Tags:
        """The types in the comment that ends just before a byte offset."""
        source = self._source
        end = source.rfind(b"*/", max(start - _GAP, 0), start) if self.has_tags else -1
        if end < 0 or source[end + 2 : start].strip():
            return {}
        comment = source[source.rfind(b"/*", 0, end) : end].decode("utf-8", "replace")
        if not comment.startswith("/**") or "@typedef" in comment or "@callback" in comment:
            return {}
        keys = {"return": RETURNS, "returns": RETURNS, "type": VALUE}
        tags = {keys.get(tag, name): text for tag, text, name in _TAG.findall(comment)}
        if variables := _TEMPLATE.findall(comment):
            tags[TEMPLATE] = ",".join(variables).replace(" ", "")
        return tags


def tagged_type(ts: TypeScript, tags: Tags, key: str) -> Ref:
    """The type that a comment states under a key."""
    stated = _type(ts, tags[key]) if key in tags else NOTHING
    return ts.ref(Annotated(stated)) if stated else NOTHING


def commented_type(ts: TypeScript, start: int) -> Ref:
    """The `@type` of the declaration that starts at a byte offset."""
    return tagged_type(ts, ts.comments.tags(start), VALUE) if ts.comments.has_tags else NOTHING


def declare_typedefs(ts: TypeScript) -> None:
    for text, name in _TYPEDEF.findall(ts.written) if ts.comments.has_tags else ():
        index = ts.declare(Kind.ALIAS, name.decode(), _type(ts, text.decode("utf-8", "replace")))
        ref = ts.exports[TYPE.key(name.decode())] = ts.declared(index)
        ts.top.names[TYPE.key(name.decode())] = [ref]


def _type(ts: TypeScript, text: str) -> Ref:
    if len(options := split_outside_brackets(text, "|")) > 1:
        return ts.union([_type(ts, option) for option in options])
    text = text.strip(" ?!=").removeprefix("...")
    if text.endswith("[]"):
        return ts.builtin("Array", _type(ts, text[:-2]))
    if text.startswith("(") and text.endswith(")"):
        return _type(ts, text[1:-1])
    found = _NAMED.fullmatch(text)
    if found is None or found[2] in _VAGUE:
        return NOTHING
    module, name, listed = found.groups()
    if name in _BUILTINS:
        return ts.builtin(_BUILTINS[name])
    arguments = [_type(ts, each) for each in split_outside_brackets(listed, ",")] if listed else []
    named = ts.ref(Import(module, TYPE.key(name))) if module else _name_of_type(ts, name)
    return ts.ref(NamedType(named, tuple(arguments)))


def _name_of_type(ts: TypeScript, name: str) -> Ref:
    """A class that came from `require` is bound as a value only."""
    if ts.binder(name, ts.scope) and not ts.binder(TYPE.key(name), ts.scope):
        return ts.name(name)
    return type_name(ts, name)
