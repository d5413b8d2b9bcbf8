"""What parsing needs to know of a language."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from tree_sitter import Language

from brevi.graph.syntax.draft import Draft
from brevi.graph.syntax.lexicon import Lexicon


@dataclass(frozen=True)
class Dialect:
    """A grammar, what makes up for its gaps, and the shape of the language's statements."""

    grammar: Language
    lexicon: Lexicon
    repair: Callable[[Draft], None]
    """Rewrites the valid code that the grammar rejects."""
    clauses: tuple[bytes, ...]
    """The words that carry on the statement before them, such as `else`."""
    headers: tuple[bytes, ...]
    """Stand-ins for a block's header that is past saving, the most harmless first."""
    endings: tuple[bytes, ...]
    """What may complete a header that has been cut short."""
    labels: tuple[bytes, ...] = ()
    """The words that start an indented block, such as `case`."""
    braces: bool = True
    """Braces delimit blocks. Otherwise indentation does."""
    semicolons: bool = False
    """A semicolon outside brackets always ends a statement."""
    prologue: bytes = b""
    """What must come before a statement for the grammar to read it as code."""
