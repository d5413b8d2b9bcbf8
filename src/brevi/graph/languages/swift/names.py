"""How extraction spells names for the rules.

A type, a property and a function may share a name, so each has a key of its own among the
members: `type Cart`, `total`, `add()` and `static add()`. A callee carries its call's labels,
as in `add(item:_:{:)`, because they decide whether it means a method or a property.
"""

from __future__ import annotations

from typing import Final

TYPE: Final = "type "
STATIC: Final = "static "
BOUND: Final = "bound "
"""Before the name of an associated type: what its protocol asks of it."""
FUNCTION: Final = "()"
INITIALIZER: Final = "init()"
SUBSCRIPT: Final = "subscript"
TRAILING: Final = "{"
"""The label of the first trailing closure."""
AWAITED: Final = " await"
RETURNING: Final = "returning"
"""The operation that joins a callee's context to the type that is stated for its result."""
TESTABLE: Final = "@testable"

ASYNC: Final = 1 << 24
EXTENSION: Final = 1 << 25
CASE: Final = 1 << 26
DISFAVOURED: Final = 1 << 27
"""Bits of `Declaration.flags` that only Swift's rules read."""

MANIFEST: Final = "Package.swift"
REEXPORTS: Final = "swift reexports"


def callee(name: str, labels: tuple[str, ...], *, awaited: bool = False) -> str:
    written = "".join([f"{label or '_'}:" for label in labels])
    return f"{name}({written}){AWAITED if awaited else ''}"


def labels_of(spelling: str) -> tuple[str, ...]:
    written = spelling.partition("(")[2].split(":")[:-1]
    return tuple(["" if label == "_" else label for label in written])


def global_key(key: str) -> str:
    return f"swift global {key}"


def extension_key(name: str) -> str:
    return f"swift extension {name.rpartition('.')[2]}"


def import_key(module: str) -> str:
    return f"swift import {module}"


def folder_key(name: str) -> str:
    return f"swift folder {name}"


def target_key(name: str) -> str:
    return f"swift target {name}"


def path_key(path: str) -> str:
    return f"swift path {path}"
