"""The keys under which a Rust file keeps and offers what it declares.

Types and modules, values, and macros are three namespaces, so a key is a name with a suffix.
"""

from __future__ import annotations

from typing import Final

VALUE: Final = "()"
MACRO: Final = "!"
BOUND: Final = ":"
"""Ends the name of an associated type where a `where` clause gives its bound, not its value."""

GLOB: Final = "*"
GLOB_ROOT: Final = "^"
"""Starts the first name in the path of a glob, whose meaning cannot come from that glob."""
UNNAMED: Final = "_"
"""Imports that may put a trait in scope under another name than its own, or none."""
MACRO_USE: Final = "#[macro_use]"

NAMESAKE: Final = "namesake "
"""Starts the manner of a call that has the name of the function that it is in."""

SHARED: Final = "& "
EXCLUSIVE: Final = "&mut "
OWNED: Final = "owned "
"""How a receiver, or a first argument, is borrowed. One is in a call's manner, and starts the key
of such a local."""

FOR_SHARED: Final = 1 << 20
FOR_EXCLUSIVE: Final = 1 << 21
"""The flags of an impl for `&T` and for `&mut T`, and of a function that takes one first."""
CONSUMES: Final = 1 << 22
"""The flag of a method that takes `self` by value."""

ANY_TYPE: Final = "*"
TUPLE: Final = "(..)"
INTEGER: Final = "{integer}"

INTEGERS: Final = frozenset(
    [sign + size for sign in "iu" for size in ("8", "16", "32", "64", "128", "size")]
)
PRIMITIVES: Final = INTEGERS | {"bool", "char", "f32", "f64"}


def split(key: str) -> tuple[str, str]:
    """A key's name, and the suffix of its namespace."""
    name = key.rstrip("()!")
    return name, key[len(name) :]


def flag_of(borrow: str) -> int:
    return FOR_SHARED if borrow == SHARED else FOR_EXCLUSIVE if borrow == EXCLUSIVE else 0


def borrow_in(flags: int) -> str:
    """The kind of reference that these flags stand for."""
    return SHARED if flags & FOR_SHARED else EXCLUSIVE if flags & FOR_EXCLUSIVE else ""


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
