"""Comments and strings in C and C++."""

from __future__ import annotations

import re
from typing import Final

from brevi.graph.syntax import Lexicon, quoted
from brevi.graph.syntax.lexicon import SPACES

_LINE_COMMENT: Final = rb"//(?:[^\n\\]++|\\.)*+"
_CHARACTER: Final = rb"'(?<!\d')(?:[^'\\\n]|\\.){1,10}+'"
_RAW_STRING: Final = (
    rb'"(?:(?<=\WR")|(?<=\W[uUL]R")|(?<=\Wu8R"))'
    rb'(?P<fence>[^\s()\\"]{0,16})\(.*?(?:\)(?P=fence)"|\Z)'
)

LEXICON: Final = Lexicon(
    comment=_LINE_COMMENT + rb"|/\*.*?\*/",
    string=quoted(b'"') + b"|" + _CHARACTER,
    long_string=rb"(?!)",
    long_opener=rb"/\*",
)

_TOKEN: Final = re.compile(
    b"|".join([_LINE_COMMENT, rb"/\*.*?(?:\*/|\Z)", _RAW_STRING, quoted(b'"'), _CHARACTER]),
    re.DOTALL,
)
_QUOTES: Final = bytes([byte if byte == ord("\n") else ord('"') for byte in range(256)])


def mask(source: bytes) -> bytes:
    """The source with spaces for each comment, and `"` for every byte of each string."""
    return _TOKEN.sub(_masked, source)


def _masked(token: re.Match[bytes]) -> bytes:
    text = token[0]
    if text.startswith(b"/"):
        return text.translate(SPACES)
    return text.translate(_QUOTES) if token["fence"] is not None else b'"' * len(text)
