"""How PHP's names are spelled in facts.

A global name is its sort and then each full name that it may mean: `function App.run run`.
Among members a method is `run()`, a property `$size` and a constant `MAX`.
"""

from __future__ import annotations

from typing import Final

CLASS: Final = "class"
FUNCTION: Final = "function"
CONSTANT: Final = "const"
FILE: Final = "file"

ARRAY: Final = "__Array"
LIST: Final = "__List"
CONSTRUCTOR: Final = "__construct()"
INVOKE: Final = "__invoke()"

PARENT: Final = "@parent"
TRAITS: Final = "@traits"
MIXINS: Final = "@mixins"
TYPE_ALIAS: Final = "@type "
ENTRY: Final = "@entry "
LOADED: Final = "$__loaded"
"""In the stub of a relation: what the model's property of the same name holds."""

TRAIT: Final = 1 << 24
DOCUMENTED: Final = 1 << 25
"""A method that only a `@method` tag declares."""


def method_key(name: str) -> str:
    return name.lower() + "()"


def user_key(trait: str) -> str:
    """The key of the classes that use a trait of this name, in any namespace."""
    return "php user " + trait.rpartition(".")[2].lower()


def global_key(sort: str, name: str) -> str:
    """Only the last part of a constant's name depends on its case."""
    namespace, dot, last = name.rpartition(".")
    return f"php {sort} {namespace.lower()}{dot}{last if sort == CONSTANT else last.lower()}"
