"""The types of literals."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Call, Ref
from brevi.graph.languages.cpp import names
from brevi.graph.languages.cpp.ranges import RangeLowering
from brevi.graph.languages.lowering import handles, parts

if TYPE_CHECKING:
    from tree_sitter import Node

_NUMBER: Final = re.compile(
    r"[-+]?(?:0[xb][\da-f']+|[\d']+|(?P<real>[\d.']+(?:e[-+]?\d+)?))(?P<suffix>[ulfz]*)"
)
_STRINGS: Final = {"s": "basic_string", "sv": "basic_string_view"}
_CHARACTERS: Final = {"L": "__wchar_t", "u": "__char16_t", "U": "__char32_t"}


class LiteralLowering(RangeLowering):
    @handles("number_literal")
    def number(self, node: Node) -> Ref:
        text = self.text(node)
        found = _NUMBER.fullmatch(text.lower())
        if found is None:
            return NOTHING
        suffix = found["suffix"]
        if found["real"]:
            return self.builtin({"f": "__float", "l": "__long_double"}.get(suffix, "__double"))
        words = ["unsigned"] * ("u" in suffix) + ["long"] * suffix.count("l")
        return self.literal("__" + ("_".join(words) or "int"), text)

    @handles("string_literal", "raw_string_literal", "concatenated_string")
    def string(self, node: Node) -> Ref:
        return self.pointer_to(self.operation(names.CONST, self.character(node)))

    @handles("char_literal")
    def character(self, node: Node) -> Ref:
        start = self.source[node.start_byte : node.start_byte + 2].decode("latin-1")
        return self.builtin(
            _CHARACTERS.get(start[:1], "__char") if start[1:] in "\"'R" else "__char"
        )

    @handles("user_defined_literal")
    def suffixed(self, node: Node) -> Ref:
        children = parts(node)
        if len(children) != 2:
            return NOTHING
        suffix, arguments = self.text(children[1]), [self.lower(children[0])]
        if "string" in children[0].type:
            if suffix in _STRINGS:
                return self.builtin(_STRINGS[suffix], self.character(children[0]))
            arguments.append(self.builtin("__unsigned_long"))
        return self.ref(Call(self.lookup(f'operator""{suffix}'), tuple(arguments)))

    @handles("true", "false")
    def boolean(self, node: Node) -> Ref:
        return self.literal("__bool", node.type)

    @handles("null")
    def null(self, node: Node) -> Ref:
        is_macro = self.text(node) == "NULL"
        return self.literal("__long", "0") if is_macro else self.builtin(names.NULL_POINTER)
