"""Turns paths and rules into .gitignore text. It has no dependencies and does no I/O."""

from typing import Final

VERSION: Final = 2
"""Raise this whenever the same paths and rules would give different text."""
