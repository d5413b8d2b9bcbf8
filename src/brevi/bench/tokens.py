"""Counts real tokens. The tokenizer ships with its vocabulary, so nothing is downloaded."""

from __future__ import annotations

import re
from functools import cache
from typing import Final

import bpe_openai

ENCODING: Final = "o200k_base"

_PIECES: Final = re.compile(r".{1,40000}(?:\Z|(?<=\n)(?=[^\s/]))|.{1,40000}", re.DOTALL)
"""Splits long text, because the library takes only 200,000 tokens at a time.

It splits at the start of an unindented line, which no token spans, so the sum is exact. If 40,000
characters have no such line, the count may be off by about a token.
"""


def count_tokens(text: str) -> int:
    return sum(len(_encoding().encode_ordinary(piece)) for piece in _PIECES.findall(text))


@cache
def _encoding() -> bpe_openai.Encoding:
    return bpe_openai.get_encoding(ENCODING)
