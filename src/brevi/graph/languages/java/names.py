"""How Java's three namespaces are spelt in the facts. A variable's name is left as it is."""

from __future__ import annotations

from typing import Final

METHOD: Final = "()"
"""Ends the name of a method."""

TYPE: Final = ":"
"""Ends the name of a type."""

CONSTRUCTOR: Final = "<init>"
ARRAY: Final = "Array_"
PRIMITIVES: Final = frozenset(
    {"boolean", "byte", "short", "char", "int", "long", "float", "double"}
)


def primitive(name: str) -> str:
    """The name of the class that describes a primitive type, or `void`."""
    return name + "_"


def type_key(package: str, name: str) -> str:
    """Provided by the file that declares a top-level type."""
    return f"java {package}.{name}"
