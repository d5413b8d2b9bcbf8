"""The keys of Java's three namespaces: variables, methods and types."""

from __future__ import annotations

from typing import Final

from brevi.graph.languages.keys import Namespace

VARIABLE: Final = Namespace()
METHOD: Final = Namespace(suffix="()")
TYPE: Final = Namespace(suffix=":")

CONSTRUCTOR: Final = "<init>"
ARRAY: Final = "Array_"
PRIMITIVES: Final = frozenset(
    {"boolean", "byte", "short", "char", "int", "long", "float", "double"}
)


def primitive(name: str) -> str:
    """The name of the stub class for a primitive type, or for `void`."""
    return name + "_"


def type_key(package: str, name: str) -> str:
    """The key that a file provides for each of its top-level types."""
    return f"java {package}.{name}"


def package_key(package: str) -> str:
    """The key that each file of a package provides."""
    return f"java package {package}"
