"""The keys and modifiers that Swift's front end and its rules share.

A type, a property and a function may share a name, so each has its own key among the members: `type
Cart`, `total`, `add()` and `static add()`. A callee's *spelling* includes the labels of its call,
as in `add(item:_:{:)`, because they decide whether it means a method or a property.
"""

from __future__ import annotations

from typing import Final

from brevi.graph.facts import Modifier
from brevi.graph.languages.keys import Namespace

TYPE: Final = Namespace("type ")
INSTANCE: Final = Namespace()
STATIC: Final = Namespace("static ")
BOUND: Final = Namespace("bound ")
"""The constraint that a protocol puts on an associated type."""
FUNCTION: Final = Namespace(suffix="()")
INITIALIZER: Final = "init()"
SUBSCRIPT: Final = "subscript"
TRAILING: Final = "{"
"""The label of the first trailing closure."""
AWAITED: Final = " await"
TESTABLE: Final = "@testable"

ASYNC: Final = Modifier("async")
EXTENSION: Final = Modifier("extension")
CASE: Final = Modifier("case")
DISFAVOURED: Final = Modifier("disfavoured")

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
