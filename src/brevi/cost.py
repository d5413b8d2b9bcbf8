"""About how many tokens a text is, with no tokenizer to load."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Final

_TOKEN: Final = re.compile(r" ?[A-Z]?[a-z]{1,11}| ?[A-Z]{1,3}|\d{1,3}| ?[!-/:-@\[-`{-~]{1,3}|\s+|.")


@lru_cache(maxsize=1 << 14)
def tokens(text: str) -> int:
    return len(_TOKEN.findall(text))
