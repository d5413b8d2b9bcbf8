"""How C#'s names and modifiers are spelled in the facts.

Types have a namespace of their own, and are told apart by their number of type parameters, as the
runtime does it: "List`1". Methods, properties and fields go by their plain names.
"""

from __future__ import annotations

from typing import Final

CONSTRUCTOR: Final = ".ctor"
INDEXER: Final = "this[]"
CONVERSION: Final = "implicit operator"
INVOKE: Final = "()"
"""The member of a delegate type that holds its signature."""
ARRAY: Final = "Vector_"
MATRIX: Final = "Matrix_"
"""An array of several dimensions, which converts to no array of one."""
BY_REFERENCE: Final = "&"
"""Starts the name of a `ref` or `out` parameter, and the label of an argument for one."""
ON_TYPE: Final = "static "
"""Starts the name under which an extension method is offered that is called on a type."""
FRIENDS: Final = "InternalsVisibleTo"
"""The attribute, and the key of the files that hold it."""
GLOBAL_USINGS: Final = "csharp global usings"

TARGET: Final = "target"
"""The operation whose type is whatever is expected of it: `new()`, `default`, `[]`, `out var`."""

KEYWORDS: Final = {
    "bool": "Boolean",
    "byte": "Byte",
    "char": "Char",
    "decimal": "Decimal",
    "double": "Double",
    "float": "Single",
    "int": "Int32",
    "long": "Int64",
    "nint": "IntPtr",
    "nuint": "UIntPtr",
    "object": "Object",
    "sbyte": "SByte",
    "short": "Int16",
    "string": "String",
    "uint": "UInt32",
    "ulong": "UInt64",
    "ushort": "UInt16",
    "void": "Void",
}


class Modifier:
    """Bits of `Declaration.flags` that only these rules read."""

    PARTIAL: Final = 1 << 20
    VIRTUAL: Final = 1 << 21
    OVERRIDE: Final = 1 << 22
    EXPLICIT: Final = 1 << 23
    """It implements an interface's member by naming the interface, and has no name of its own."""
    FILE: Final = 1 << 24
    COVARIANT: Final = 1 << 25
    CONTRAVARIANT: Final = 1 << 26
    VALUE_TYPE: Final = 1 << 27
    REFERENCE_TYPE: Final = 1 << 28


def type_name(name: str, arity: int = 0) -> str:
    return f"{name}`{arity}"


def type_key(name: str) -> str:
    """The key of the types of one name and arity, in whatever namespace."""
    return f"csharp type {name}"


def namespace_key(name: str) -> str:
    return f"csharp namespace {name}"


def extension_property_key(name: str) -> str:
    return f"csharp extension property {name}"


def extension_key(name: str) -> str:
    return f"csharp extension {name}"
