"""Finds the type of a macro's body, so that `APP()->run()` and `wait(LIMIT)` can be resolved.

A body that is an expression, or that ends by assigning one, is parsed on its own. Its parameters
have no type there, and its names are looked up in the global namespace.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from tree_sitter import Parser

from brevi.graph.expressions import NOTHING, Operation, Ref
from brevi.graph.languages.cpp import ops
from brevi.graph.languages.cpp.dialect import DIALECT

if TYPE_CHECKING:
    from brevi.graph.languages.c.preprocessor import Define
    from brevi.graph.languages.cpp.extract import CppFile

_BODY_LIMIT: Final = 2000
_NOT_A_VALUE: Final = re.compile(rb"\s*+(?:\Z|(?:do|if|for|while|template|namespace|__\w++)\b)")
_PASTED: Final = re.compile(rb"\w*+(?:\s*+##\s*+\w++)++|#\s*+\w++")
_WORD: Final = re.compile(rb"\w++")
_BLOCK: Final = re.compile(rb"\{[^{}]*+\}")
_DECLARED: Final = re.compile(rb"(?:[^=()?]|\([^()]*+\))*+(?<![!<>])=(?!=)")
_MASKED: Final = re.compile(rb'"++')
"""A string or a character, as the preprocessor leaves it."""


def macro_values(file: CppFile) -> None:
    parser = Parser(DIALECT.grammar)
    for macros in file.macros.values():
        for define, index in macros:
            declaration = file.declarations[index]
            if not declaration.value and define.end - define.body < _BODY_LIMIT:
                declaration.type = _value(file, parser, define)


def _value(file: CppFile, parser: Parser, define: Define) -> Ref:
    body = file.preprocessed.code[define.body : define.end].replace(b"\\", b" ")
    if _NOT_A_VALUE.match(body):
        return NOTHING
    written = file.written[define.body : define.end]
    body = _MASKED.sub(lambda run: b"'_'" if written[run.start()] == ord("'") else b'""', body)
    body = _BLOCK.sub(b"{}", _PASTED.sub(b"__VA_ARGS__", body))
    if b";" in body:
        return NOTHING
    if declared := _DECLARED.match(body):
        body = body[declared.end() :]
    source = b"(%b);" % body
    root = parser.parse(source).root_node
    if root.has_error:
        return NOTHING
    mark, sites, outer = file.open(), len(file.sites), file.source
    for name in map(bytes.decode, _WORD.findall(body)):
        if name != define.name and (own := file.own_macro(name, len(file.written))):
            file.bind(name, own)
    file.bind_type("__VA_ARGS__", NOTHING)
    for position, name in enumerate(define.parameters or ()):
        file.bind_type(name, file.ref(Operation(ops.ARGUMENT, (), str(position))))
    others, recorded = len(file.others), file.recorded
    file.source, file.recorded = source, set()
    value = file.lower(root.children[0].children[0])
    file.source, file.recorded = outer, recorded
    del file.sites[sites:], file.others[others:]
    file.close(mark)
    return value
