"""The member keys and modifiers that Python's front end leaves for its rules."""

from typing import Final

from brevi.graph.facts import Modifier
from brevi.graph.languages.keys import Namespace

MAY_BE_DESCRIPTOR: Final = Modifier("may be descriptor")
"""Marks a field that the class's own body annotates, or assigns the result of a call."""
ON_INSTANCE: Final = Modifier("on instance")
"""Marks a field that a method assigns through `self`."""

ALL: Final = "[all]"
"""A module has this member if its `__all__` is a literal."""
IN_ALL: Final = Namespace(prefix=ALL)
"""The names in that `__all__`."""

SPECIAL: Final = Namespace(prefix="[special]")
"""A special method that syntax calls, without its underscores. No table holds these keys."""
SETTER: Final = Namespace(prefix="[setter]")
DELETER: Final = Namespace(prefix="[deleter]")
"""An attribute that is assigned or deleted. A property holds its accessor under the bare prefix."""


def module_key(path: str) -> str:
    """The key that a file provides: the last part of its module's name."""
    stem = path.removesuffix(".py").removesuffix("/__init__")
    return f"python module {stem.rpartition('/')[2]}"
