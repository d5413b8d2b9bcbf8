"""Evaluates `#[cfg]` in the default configuration: tests on 64-bit Linux, with every feature."""

from __future__ import annotations

import re
from typing import Final

_TOKEN: Final = re.compile(r'\w+\s*\(|\)|\w+(?:\s*=\s*"[^"]*")?')
_TRUE: Final = re.compile(
    r"unix|test|true|debug_assertions|(?:feature|target_has_atomic)\b.*"
    r'|\w+\s*=\s*"(?:linux|unix|gnu|x86_64|64|little|unwind)"'
)


def is_built(attribute: str) -> bool:
    if not attribute.startswith("#[cfg("):
        return True
    operators: list[str] = []
    operands: list[list[bool]] = [[]]
    for token in _TOKEN.findall(attribute):
        if token.endswith("("):
            operators.append(token[:-1].strip())
            operands.append([])
        elif token != ")":
            operands[-1].append(_TRUE.fullmatch(token) is not None)
        elif operators:
            operator, given = operators.pop(), operands.pop()
            holds = any(given) if operator == "any" else all(given)
            operands[-1].append(holds != (operator == "not"))
    return all(operands[0])
