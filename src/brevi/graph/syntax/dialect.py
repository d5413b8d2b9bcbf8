"""What parsing needs to know of a language."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from tree_sitter import Language


@dataclass(frozen=True)
class Dialect:
    """A grammar, and what makes up for its gaps."""

    grammar: Language
    repair: Callable[[bytes], bytes] | None = None
