"""The keys and modifiers that PHP's front end leaves for its rules.

A global name is its *sort* (class, function, const or file) and then each
full name that it may mean: `function App.run run`.
Among members a method is `run()`, a property `$size` and a constant `MAX`.
"""

from __future__ import annotations

from typing import Final

from brevi.graph.facts import Modifier
from brevi.graph.languages.keys import Namespace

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
METHOD: Final = Namespace(suffix="()")
PROPERTY: Final = Namespace(prefix="$")
TYPE_ALIAS: Final = Namespace(prefix="@type ")
ENTRY: Final = Namespace(prefix="@entry ")
"""The entries of an array whose keys are known."""

TRAIT: Final = Modifier("trait")
PROMOTED: Final = Modifier("promoted")
"""Marks a property that a constructor's parameter declares."""
DOCUMENTED: Final = Modifier("documented")
"""Marks a method that only a `@method` tag declares."""


def method_key(name: str) -> str:
    return METHOD.key(name.lower())


def user_key(trait: str) -> str:
    """The key of the classes that use a trait of this name, in any namespace."""
    return "php user " + trait.rpartition(".")[2].lower()


def global_key(sort: str, name: str) -> str:
    """Only the last part of a constant's name depends on its case."""
    namespace, dot, last = name.rpartition(".")
    return f"php {sort} {namespace.lower()}{dot}{last if sort == CONSTANT else last.lower()}"


def vendor_key(name: str) -> str:
    """The key that a file provides for the first part of each of its namespaces."""
    return f"php vendor {name.partition('.')[0].lower()}"
