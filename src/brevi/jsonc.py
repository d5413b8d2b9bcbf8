"""Reads JSON with comments and trailing commas, as in `tsconfig.json` and many editors' settings.

Both are replaced by spaces. What remains is plain JSON with the same offsets and line numbers.
"""

from __future__ import annotations

import json
import re
from typing import Any, Final

_STRING: Final = r'"(?:[^"\\]++|\\.?)*+"?'
_COMMENT: Final = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*.*?\*/)|/\*.*", re.DOTALL)
_TRAILING_COMMA: Final = re.compile(rf"{_STRING}|[\[{{]\s*+,|(,)(?=\s*+[\]}}])", re.DOTALL)


def loads(text: str) -> Any:
    """Parse the text. One that is empty, or holds only comments, is an empty object."""
    plain = blank_trailing_commas(blank_comments(text))
    return json.loads(plain) if plain.strip() else {}


def blank_comments(text: str) -> str:
    return _COMMENT.sub(_blanked, text)


def blank_trailing_commas(uncommented: str) -> str:
    return _TRAILING_COMMA.sub(_blanked, uncommented)


def ends_in_line_comment(text: str) -> bool:
    return any(m.end() == len(text) and m[0].startswith("//") for m in _COMMENT.finditer(text))


def _blanked(match: re.Match[str]) -> str:
    return re.sub(r"[^\r\n]", " ", match[0]) if match[1] else match[0]
