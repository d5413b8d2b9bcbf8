"""What the facts of Kotlin add to Java's spelling of names, which they share."""

from __future__ import annotations

from typing import Final

EXTENSION: Final = "."
"""Ends the name of an extension property."""

COMPANION: Final = "<companion>"

TRAILING: Final = "{"
"""The label of a lambda that follows the parentheses."""

ANY_ARGUMENTS: Final = "..."
"""The name of a library's parameter that stands for those left out of its description."""

NULLABLE: Final = "nullable"
"""The `Operation` around the type of a parameter that takes null."""

FUNCTION: Final = "Function"
RECEIVER_FUNCTION: Final = "Receiver"
"""These two, followed by the number of parameters, name the interfaces of function types."""

SUSPEND: Final = 1 << 25
MULTIFILE: Final = 1 << 26
OBJECT: Final = 1 << 27
EXPECT: Final = 1 << 28
ACTUAL: Final = 1 << 29
OVERRIDE: Final = 1 << 30
"""Bits of `Declaration.flags`, above those of `Flag`."""


def import_key(name: str) -> str:
    """The member of a module that holds what it imports under a name."""
    return f"import {name}"


def top_level_key(package: str, member: str) -> str:
    """Provided by the files that declare a function or a property outside any class."""
    return f"kotlin {package}.{member}"


def platforms_key(package: str, qualified: str) -> str:
    """Offered for an `expect` class and for each `actual` one."""
    return f"kotlin platforms {package}.{qualified}"


def facade_key(package: str, name: str) -> str:
    """Offered for each part of a class that `@JvmMultifileClass` makes of several files."""
    return f"kotlin facade {package}.{name}"
