"""Round-trips JSON without changing the order of keys, any digit, or lone surrogates."""

from __future__ import annotations

import json
from typing import Any, Final

Object = dict[str, Any]

# Stands for a number while encoding. The parser would join these two surrogates into one character,
# so no parsed string can equal this.
_PLACEHOLDER: Final = chr(0xD800) + chr(0xDC00)


class _Number:
    __slots__ = ("digits",)

    def __init__(self, digits: str) -> None:
        self.digits = digits


def parse(data: bytes) -> object:
    """Parse JSON. Raise ValueError or RecursionError if it could not be written back unchanged."""
    return json.loads(
        data.decode("utf-8-sig"),
        object_pairs_hook=_object,
        parse_float=_Number,
        parse_int=_Number,
        parse_constant=_Number,
    )


def compact(value: object) -> str:
    numbers: list[str] = []

    def placeholder(number: _Number) -> str:
        numbers.append(number.digits)
        return _PLACEHOLDER

    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=placeholder)
    pieces = zip(text.split(f'"{_PLACEHOLDER}"'), [*numbers, ""], strict=True)
    return "".join([before + digits for before, digits in pieces])


def encode(value: object) -> bytes:
    # Python escapes a lone surrogate just as JSON does.
    return compact(value).encode(errors="backslashreplace")


def _object(pairs: list[tuple[str, Any]]) -> Object:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("a key is repeated")
    return fields
