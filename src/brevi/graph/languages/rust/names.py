"""The keys and modifiers that Rust's front end and its rules share.

Rust has three namespaces: types and modules, values, and macros. A *key* is a name with the suffix
of its namespace: `Cart`, `total()` or `log!`.
"""

from __future__ import annotations

from typing import Final

from brevi.graph.facts import Declaration, Modifier
from brevi.graph.languages.keys import Namespace

TYPE: Final[Namespace] = Namespace()
VALUE: Final = Namespace(suffix="()")
MACRO: Final = Namespace(suffix="!")
BOUND: Final = Namespace(suffix=":")
"""An associated type for which a `where` clause gives a bound, and not a value."""

GLOB: Final = "*"
GLOB_ROOT: Final = Namespace(prefix="^")
"""The first name in a glob's path, which must be looked up without that glob."""
UNNAMED: Final = "_"
"""The key of imports that may bring a trait into scope under another name, or under none."""
MACRO_USE: Final = "#[macro_use]"

# A call's style is how its receiver or first argument is borrowed, perhaps marked as a namesake.
SHARED: Final = Modifier("& ")  # also of an impl for `&T`, and of a function that takes one first
EXCLUSIVE: Final = Modifier("&mut ")
OWNED: Final = "owned "
NAMESAKE: Final = Namespace(prefix="namesake ")  # it has the name of the function that it is in

CONSUMES: Final = Modifier("consumes")  # a method that takes `self` by value
UNBUILT: Final = Modifier("unbuilt")  # an item that a `#[cfg]` leaves out
TAKES_WORDS: Final = Modifier("takes words")  # a macro that matches `word(...)` and makes no call

ANY_TYPE: Final = "*"
TUPLE: Final = "(..)"
INTEGER: Final = "{integer}"

INTEGERS: Final = frozenset(
    [sign + size for sign in "iu" for size in ("8", "16", "32", "64", "128", "size")]
)
PRIMITIVES: Final = INTEGERS | {"bool", "char", "f32", "f64"}


def split(key: str) -> tuple[str, Namespace]:
    namespace = VALUE if VALUE.has(key) else MACRO if MACRO.has(key) else TYPE
    return namespace.name(key), namespace


def modifiers_of(borrow: str) -> tuple[Modifier, ...]:
    return tuple([each for each in (SHARED, EXCLUSIVE) if each == borrow])


def borrow_in(declaration: Declaration) -> str:
    modifiers = declaration.modifiers
    return SHARED if SHARED in modifiers else EXCLUSIVE if EXCLUSIVE in modifiers else ""


def use_key(name: str, *, public: bool) -> str:
    return f"pub use {name}" if public else f"use {name}"


def impl_key(type_name: str) -> str:
    """For the impls that are written for a type of this name, and the aliases that stand for it."""
    return f"rust impl {type_name}"


def generated_key(trait: str) -> str:
    """Provided by the files with a macro that implements a trait of this name."""
    return f"rust generated {trait}"


def file_key(path: str) -> str:
    """For the `mod` items that may mean this file."""
    return f"rust file {path}"


def macro_key(name: str) -> str:
    """For the macros that are exported from the root of their crate."""
    return f"rust macro {name}"
