"""The keys and modifiers that Kotlin adds to Java's, which it shares."""

from __future__ import annotations

from typing import Final

from brevi.graph.facts import Modifier
from brevi.graph.languages.java.names import METHOD, TYPE, VARIABLE
from brevi.graph.languages.keys import Namespace

EXTENSION: Final = Namespace(suffix=".")
"""Extension properties."""
NAMESPACES: Final = (TYPE, METHOD, EXTENSION, VARIABLE)
"""Every key belongs to the first of these that has it."""
IMPORTED: Final = Namespace(prefix="import ")
"""What a file imports under a name, among the members of its module."""
PROPERTY: Final = Namespace(prefix="property ")
"""Among locals, the property that a smart cast or a constructor's parameter stands for.

Among a class's members, a property that its primary constructor declares.
"""

COMPANION: Final = "<companion>"

TRAILING: Final = "{"
"""The label of a lambda that follows the parentheses."""

ANY_ARGUMENTS: Final = "..."
"""The name of a stub's parameter that stands for all those that the stub leaves out."""

FUNCTION: Final = "Function"
RECEIVER_FUNCTION: Final = "Receiver"
"""These two, followed by the number of parameters, name the interfaces of function types."""

ACTUAL: Final = Modifier("actual")
EXPECT: Final = Modifier("expect")
MULTIFILE: Final = Modifier("multifile")
OBJECT: Final = Modifier("object")
OVERRIDE: Final = Modifier("override")
SUSPEND: Final = Modifier("suspend")


def top_level_key(package: str, member: str) -> str:
    """The key that a file provides for a function or a property outside any class."""
    return f"kotlin {package}.{member}"


def platforms_key(package: str, qualified: str) -> str:
    """The key of an `expect` class and of each `actual` one."""
    return f"kotlin platforms {package}.{qualified}"


def facade_key(package: str, name: str) -> str:
    """The key of each part of a class that `@JvmMultifileClass` makes of several files."""
    return f"kotlin facade {package}.{name}"
