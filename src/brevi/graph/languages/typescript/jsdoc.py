"""The types that JavaScript states in its documentation comments.

Names, type arguments, arrays, unions and `import("module").Name` are read. Any other type says
nothing, which leaves the value to be inferred as if it had no comment.
"""

from __future__ import annotations

import re
from abc import ABC
from typing import TYPE_CHECKING, Final, TypeAlias

from brevi.graph.expressions import NOTHING, NULL_TYPE, Annotated, Import, NamedType, Ref
from brevi.graph.facts import Kind
from brevi.graph.languages.typescript.annotations import PREDEFINED, Types
from brevi.graph.languages.typescript.names import TYPE

if TYPE_CHECKING:
    from brevi.graph.syntax import Dialect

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


def _split(text: str, separator: str) -> list[str]:
    """The pieces of a type between the separators that no bracket encloses."""
    pieces, depth = [""], 0
    for character in text:
        depth += (character in "<([") - (character in ">)]")
        if character == separator and not depth:
            pieces.append("")
        else:
            pieces[-1] += character
    return pieces


class Comments(Types, ABC):
    def __init__(self, path: str, source: bytes, dialect: Dialect) -> None:
        super().__init__(path, source, dialect)
        self.is_script = path.endswith(("js", "jsx"))
        """JavaScript, where a comment can state a type and an assignment can declare a member."""
        self.has_tags = self.is_script and b"/**" in source

    def tags(self, start: int) -> Tags:
        """The types in the documentation comment that ends just before a byte."""
        source = self.written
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

    def tagged(self, tags: Tags, key: str) -> Ref:
        """The type that a comment states under a key."""
        stated = self._type(tags[key]) if key in tags else NOTHING
        return self.ref(Annotated(stated)) if stated else NOTHING

    def commented_type(self, start: int) -> Ref:
        """The `@type` of what starts at a byte."""
        return self.tagged(self.tags(start), VALUE) if self.has_tags else NOTHING

    def declare_typedefs(self) -> None:
        for text, name in _TYPEDEF.findall(self.written) if self.has_tags else ():
            index = self.declare(Kind.ALIAS, name.decode())
            self.declarations[index].type = self._type(text.decode("utf-8", "replace"))
            ref = self.exports[name.decode() + TYPE] = self.declared(index)
            self.top.names[name.decode() + TYPE] = [ref]

    def _type(self, text: str) -> Ref:
        if len(options := _split(text, "|")) > 1:
            return self.either([self._type(option) for option in options])
        text = text.strip(" ?!=").removeprefix("...")
        if text.endswith("[]"):
            return self.builtin("Array", self._type(text[:-2]))
        if text.startswith("(") and text.endswith(")"):
            return self._type(text[1:-1])
        found = _NAMED.fullmatch(text)
        if found is None or found[2] in _VAGUE:
            return NOTHING
        module, name, listed = found.groups()
        if name in _BUILTINS:
            return self.builtin(_BUILTINS[name])
        arguments = [self._type(each) for each in _split(listed, ",")] if listed else []
        named = self.ref(Import(module, name + TYPE)) if module else self._name_of_type(name)
        return self.ref(NamedType(named, tuple(arguments)))

    def _name_of_type(self, name: str) -> Ref:
        """A class that came from `require` is bound as a value only."""
        if self.binder(name, self.scope) and not self.binder(name + TYPE, self.scope):
            return self.name(name)
        return self.type_name(name)
