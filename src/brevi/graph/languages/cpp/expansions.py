"""The type of what a macro stands for, so that `APP()->run()` and `wait(LIMIT)` can be followed.

A body that is an expression, or that ends by assigning one, is parsed on its own. Its parameters
have no type there, and its names mean what they do outside any namespace.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from tree_sitter import Parser

from brevi.graph.expressions import NOTHING, Operation, Ref
from brevi.graph.languages.cpp import names
from brevi.graph.languages.cpp.requirements import RequirementLowering

if TYPE_CHECKING:
    from brevi.graph.languages.c.preprocessor import Define
    from brevi.graph.syntax import Dialect

_BODY_LIMIT: Final = 2000
_NOT_A_VALUE: Final = re.compile(rb"\s*+(?:\Z|(?:do|if|for|while|template|namespace|__\w++)\b)")
_PASTED: Final = re.compile(rb"\w*+(?:\s*+##\s*+\w++)++|#\s*+\w++")
_WORD: Final = re.compile(rb"\w++")
_BLOCK: Final = re.compile(rb"\{[^{}]*+\}")
_DECLARED: Final = re.compile(rb"(?:[^=()?]|\([^()]*+\))*+(?<![!<>])=(?!=)")
_MASKED: Final = re.compile(rb'"++')
"""A string or a character, as the preprocessor leaves it."""


class ExpansionLowering(RequirementLowering):
    def __init__(self, path: str, source: bytes, dialect: Dialect) -> None:
        super().__init__(path, source, dialect)
        self._parser = Parser(dialect.grammar)

    def macro_values(self) -> None:
        for macros in self.macros.values():
            for define, index in macros:
                declaration = self.declarations[index]
                if not declaration.value and define.end - define.body < _BODY_LIMIT:
                    declaration.type = self._value(define)

    def _value(self, define: Define) -> Ref:
        body = self.preprocessed.code[define.body : define.end].replace(b"\\", b" ")
        if _NOT_A_VALUE.match(body):
            return NOTHING
        written = self.written[define.body : define.end]
        body = _MASKED.sub(lambda run: b"'_'" if written[run.start()] == ord("'") else b'""', body)
        body = _BLOCK.sub(b"{}", _PASTED.sub(b"__VA_ARGS__", body))
        if b";" in body:
            return NOTHING
        if declared := _DECLARED.match(body):
            body = body[declared.end() :]
        source = b"(%b);" % body
        root = self._parser.parse(source).root_node
        if root.has_error:
            return NOTHING
        mark, sites, outer = self.open(), len(self.sites), self.source
        for name in map(bytes.decode, _WORD.findall(body)):
            if name != define.name and (own := self.own_macro(name, len(self.written))):
                self.bind(name, own)
        self.bind_type("__VA_ARGS__", NOTHING)
        for position, name in enumerate(define.parameters or ()):
            self.bind_type(name, self.ref(Operation(names.ARGUMENT, (), str(position))))
        self.source = source
        value = self.lower(root.children[0].children[0])
        self.source = outer
        del self.sites[sites:]
        self.close(mark)
        return value
