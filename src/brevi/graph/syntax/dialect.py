"""The settings with which one language is parsed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from tree_sitter import Language

from brevi.graph.syntax.draft import Draft
from brevi.graph.syntax.lexicon import Lexicon


@dataclass(frozen=True)
class Dialect:
    """A grammar, the repairs for its gaps, and what recovery must know of its statements."""

    grammar: Language
    lexicon: Lexicon
    repair: Callable[[Draft], None]
    """Rewrites the valid code that the grammar rejects."""
    clauses: tuple[bytes, ...]
    """The keywords that continue the previous statement, such as `else`."""
    headers: tuple[bytes, ...]
    """Replacements for a block's header that cannot be patched, in the order to try them."""
    endings: tuple[bytes, ...]
    """Text that may complete a truncated header."""
    labels: tuple[bytes, ...] = ()
    """The words that start an indented block, such as `case`."""
    braces: bool = True
    """Braces delimit blocks. Otherwise indentation does."""
    semicolons: bool = False
    """A semicolon outside brackets always ends a statement."""
    prologue: bytes = b""
    """What must come before a statement for the grammar to read it as code."""
