"""The keys and modifiers in C#'s facts.

Types have their own namespace, and their keys end in their number of type parameters, as in .NET:
"List`1". Methods, properties and fields are stored under their plain names.
"""

from __future__ import annotations

from typing import Final

from brevi.graph.facts import Modifier
from brevi.graph.languages.keys import Namespace

CONSTRUCTOR: Final = ".ctor"
INDEXER: Final = "this[]"
CONVERSION: Final = "implicit operator"
DECONSTRUCT: Final = "Deconstruct"
INVOKE: Final = "()"
"""The member of a delegate type that holds its signature."""
ARRAY: Final = "Vector_"
MATRIX: Final = "Matrix_"
"""An array of several dimensions, which converts to no array of one."""
BY_REFERENCE: Final = Namespace(prefix="&")
"""The names of `ref` and `out` parameters, and the labels of their arguments."""
ON_TYPE: Final = Namespace(prefix="static ")
"""The extension methods that are called on a type rather than on an instance."""
OPERATOR: Final = Namespace(prefix="operator ")
FRIENDS: Final = "InternalsVisibleTo"
"""The attribute, and the key of the files that hold it."""
GLOBAL_USINGS: Final = "csharp global usings"
BY_FOLDER: Final = "__Razor"
"""The namespace of a Razor file that states none, until `razor.py` finds the real one."""
RAZOR_IMPORTS: Final = {"razor": "_Imports.razor", "cshtml": "_ViewImports.cshtml"}
"""By a Razor file's extension: the files whose directives it shares."""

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

ASYNC: Final = Modifier("async")
PARTIAL: Final = Modifier("partial")
VIRTUAL: Final = Modifier("virtual")
OVERRIDE: Final = Modifier("override")
EXPLICIT: Final = Modifier("explicit")  # an explicit implementation of an interface's member
FILE: Final = Modifier("file")
COVARIANT: Final = Modifier("out")
CONTRAVARIANT: Final = Modifier("in")
VALUE_TYPE: Final = Modifier("struct")
REFERENCE_TYPE: Final = Modifier("class")


def type_name(name: str, arity: int = 0) -> str:
    return f"{name}`{arity}"


def is_type_name(key: str) -> bool:
    return "`" in key


def as_type_name(key: str) -> str:
    return key if is_type_name(key) else type_name(key)


def type_key(name: str) -> str:
    """The key of the types of one name and arity, in whatever namespace."""
    return f"csharp type {name}"


def namespace_key(name: str) -> str:
    return f"csharp namespace {name}"


def extension_property_key(name: str) -> str:
    return f"csharp extension property {name}"


def extension_key(name: str) -> str:
    return f"csharp extension {name}"


def imports_key(path: str) -> str:
    """The key of the `using` directives in one of the `RAZOR_IMPORTS`."""
    return f"razor imports {path}"
