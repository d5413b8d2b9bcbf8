"""Evaluates an `#if` in the default build: GCC or Clang on Linux, with no options."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from typing import Final

from brevi.graph.languages.c import library

PREDEFINED: Final = {
    # Only that these are defined is known. Like any unknown name, they count as 0.
    **dict.fromkeys([name.encode() for name in sorted(library.MACROS)], 0),
    **dict.fromkeys((b"__has_cpp_attribute", b"__GXX_RTTI", b"__cpp_rtti"), 1),
    **dict.fromkeys((b"__STDC__", b"__linux__", b"__linux", b"__unix__", b"__unix"), 1),
    **dict.fromkeys((b"__x86_64__", b"__LP64__", b"__EXCEPTIONS", b"__cpp_exceptions"), 1),
    **dict.fromkeys((b"__has_include", b"__has_attribute", b"__has_builtin", b"true"), 1),
    **dict.fromkeys((b"LONG_MAX", b"LLONG_MAX", b"INT64_MAX"), 2**63 - 1),
    **dict.fromkeys((b"ULONG_MAX", b"ULLONG_MAX", b"UINT64_MAX", b"SIZE_MAX"), 2**64 - 1),
    b"INT_MAX": 2**31 - 1,
    b"UINT_MAX": 2**32 - 1,
    b"_POSIX_VERSION": 200809,
    b"__GNUC__": 14,
    b"__GLIBC__": 2,
    b"__STDC_VERSION__": 201710,
}
PREDEFINED_IN_CPP: Final = {
    b"__cplusplus": 201703,
    b"_GLIBCXX_RELEASE": 14,
    # The features of C++17 that are often tested.
    **dict.fromkeys((b"__cpp_lib_integer_sequence", b"__cpp_lib_make_unique"), 201304),
    **dict.fromkeys((b"__cpp_constexpr", b"__cpp_fold_expressions", b"__cpp_lib_byte"), 201603),
    **dict.fromkeys((b"__cpp_if_constexpr", b"__cpp_inline_variables"), 201606),
    **dict.fromkeys((b"__cpp_deduction_guides", b"__cpp_lib_filesystem"), 201703),
    b"__cpp_lib_optional": 201606,
    b"__cpp_lib_string_view": 201803,
    b"__cpp_lib_variant": 202102,
}

_TOKEN: Final = re.compile(rb"\w+|&&|\|\||[<>=!]=|<<|>>|[^\s\\]")
_NUMBER: Final = re.compile(rb"0[xX][\da-fA-F]{1,16}|\d{1,20}")
_NAME: Final = re.compile(rb"\bdefined\s*(?:\(\s*(\w+)\s*\)|(\w+))|\b([A-Za-z_]\w*)\b(?!\s*\()")
_TOKEN_LIMIT: Final = 200
_OPERATORS: Final[dict[bytes, tuple[int, Callable[[int, int], int]]]] = {
    b"||": (1, lambda left, right: left or right),
    b"&&": (2, lambda left, right: left and right),
    b"==": (3, operator.eq),
    b"!=": (3, operator.ne),
    b"<": (4, operator.lt),
    b">": (4, operator.gt),
    b"<=": (4, operator.le),
    b">=": (4, operator.ge),
    b"<<": (5, lambda left, right: left << min(right, 64)),
    b">>": (5, operator.rshift),
    b"+": (6, operator.add),
    b"-": (6, operator.sub),
    b"*": (7, operator.mul),
}


def evaluate(condition: bytes, defined: dict[bytes, int]) -> int:
    """The value of a condition. As for the compiler, a name that is not defined is 0."""
    tokens = _TOKEN.findall(condition)[:_TOKEN_LIMIT]
    return _expression(tokens[::-1], defined, 0)


def macros_in(condition: bytes) -> list[bytes]:
    """The macros on which a condition depends."""
    return [b"".join(groups) for groups in _NAME.findall(condition)]


def reduce(condition: bytes, defined: dict[bytes, int]) -> bytes:
    """Replace the defined macros in a condition with their values."""

    def known(found: re.Match[bytes]) -> bytes:
        name = found[1] or found[2] or found[3]
        if name not in defined:
            return found[0]
        return b"%d" % defined[name] if found[3] else b"1"

    return b" ".join(_NAME.sub(known, condition).split())


def _expression(tokens: list[bytes], defined: dict[bytes, int], above: int) -> int:
    value = _operand(tokens, defined)
    while tokens and tokens[-1] in _OPERATORS and _OPERATORS[tokens[-1]][0] > above:
        precedence, apply = _OPERATORS[tokens.pop()]
        value = int(apply(value, _expression(tokens, defined, precedence))) % (1 << 64)
    return value


def _operand(tokens: list[bytes], defined: dict[bytes, int]) -> int:
    token = tokens.pop() if tokens else b""
    if token == b"!":
        return int(not _operand(tokens, defined))
    if token == b"(":
        value = _expression(tokens, defined, 0)
        _close(tokens)
        return value
    if number := _NUMBER.match(token):
        return int(number[0], 10 if number[0].isdigit() else 16)
    name = b""
    if tokens and tokens[-1] == b"(":
        tokens.pop()
        name = tokens[-1] if tokens else b""
        _close(tokens)
    if token == b"defined":
        return int((name or (tokens.pop() if tokens else b"")) in defined)
    return defined.get(token, 0)


def _close(tokens: list[bytes]) -> None:
    """Drop the tokens up to the bracket that closes the one just taken."""
    depth = 1
    while tokens and depth:
        token = tokens.pop()
        depth += (token == b"(") - (token == b")")
