"""Lowers literals to their types."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Call, Ref
from brevi.graph.languages.cpp import names
from brevi.graph.languages.lowering import handles, parts

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.cpp.extract import CppFile

_NUMBER: Final = re.compile(
    r"[-+]?(?:0[xb][\da-f']+|[\d']+|(?P<real>[\d.']+(?:e[-+]?\d+)?))(?P<suffix>[ulfz]*)"
)
_STRINGS: Final = {"s": "basic_string", "sv": "basic_string_view"}
_CHARACTERS: Final = {"L": "__wchar_t", "u": "__char16_t", "U": "__char32_t"}


@handles("number_literal")
def _number(file: CppFile, node: Node) -> Ref:
    text = file.text(node)
    found = _NUMBER.fullmatch(text.lower())
    if found is None:
        return NOTHING
    suffix = found["suffix"]
    if found["real"]:
        return file.builtin({"f": "__float", "l": "__long_double"}.get(suffix, "__double"))
    words = ["unsigned"] * ("u" in suffix) + ["long"] * suffix.count("l")
    return file.literal("__" + ("_".join(words) or "int"), text)


@handles("string_literal", "raw_string_literal", "concatenated_string")
def _string(file: CppFile, node: Node) -> Ref:
    return file.pointer_to(file.qualified(names.CONST, _character(file, node)))


@handles("char_literal")
def _character(file: CppFile, node: Node) -> Ref:
    start = file.source[node.start_byte : node.start_byte + 2].decode("latin-1")
    return file.builtin(_CHARACTERS.get(start[:1], "__char") if start[1:] in "\"'R" else "__char")


@handles("user_defined_literal")
def _suffixed(file: CppFile, node: Node) -> Ref:
    children = parts(node)
    if len(children) != 2:
        return NOTHING
    suffix, arguments = file.text(children[1]), [file.lower(children[0])]
    if "string" in children[0].type:
        if suffix in _STRINGS:
            return file.builtin(_STRINGS[suffix], _character(file, children[0]))
        arguments.append(file.builtin("__unsigned_long"))
    return file.ref(Call(file.lookup(f'operator""{suffix}'), tuple(arguments)))


@handles("true", "false")
def _boolean(file: CppFile, node: Node) -> Ref:
    return file.literal("__bool", node.type)


@handles("null")
def _null(file: CppFile, node: Node) -> Ref:
    is_macro = file.text(node) == "NULL"
    return file.literal("__long", "0") if is_macro else file.builtin(names.NULL_POINTER)
