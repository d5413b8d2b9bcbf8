"""The calls, definitions and bases of a file, by Python's own parser."""

from __future__ import annotations

import ast
import re
import tokenize
import warnings
from pathlib import Path
from typing import Final, NamedTuple

from brevi.bench.graph.keys import Target

Position = tuple[int, int]
"""A line, and a column in bytes."""

_KEYWORD: Final = re.compile(rb"(?:async\s+)?(?:def|class)\s+")


class Call(NamedTuple):
    name: str
    line: int
    column: int
    start_line: int
    package: str
    """Where the callee is a dotted name that starts with an absolute import, its top package."""


class Definition(NamedTuple):
    target: Target
    owner: Position | None
    is_property: bool
    is_creation: bool


class Module(NamedTuple):
    path: str
    text: str
    calls: list[Call]
    definitions: dict[Position, Definition]
    bases: dict[Position, Position]
    """Maps the position of each base's name to the position of the class that lists it."""


def parse(root: Path, path: str) -> Module | None:
    """Return None for a file that this Python cannot read."""
    try:
        with tokenize.open(root / path) as file, warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text := file.read())
    except (SyntaxError, ValueError, RecursionError):
        return None
    module, lines = Module(path, text, [], {}, {}), text.encode().split(b"\n")
    imported = _imported(tree)

    pending: list[tuple[ast.AST, Position | None]] = [(tree, None)]
    for node, owner in pending:
        if isinstance(node, ast.Call) and (named := _name(node.func)):
            package = imported.get(_first_name(node.func), "")
            module.calls.append(Call(named[0], *named[1], node.lineno, package))
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            keyword = _KEYWORD.match(lines[node.lineno - 1], node.col_offset)
            position = node.lineno, keyword.end() if keyword else 0
            start = min(each.lineno for each in (node, *node.decorator_list))
            is_property = any("property" in ast.unparse(each) for each in node.decorator_list)
            is_creation = isinstance(node, ast.ClassDef) or node.name in ("__init__", "__new__")
            target = Target(path, node.name, node.lineno, start)
            module.definitions[position] = Definition(target, owner, is_property, is_creation)
            owner = position if isinstance(node, ast.ClassDef) else None  # noqa: PLW2901
            for base in node.bases if isinstance(node, ast.ClassDef) else ():
                if named := _name(base.value if isinstance(base, ast.Subscript) else base):
                    module.bases[named[1]] = position
        pending += [(child, owner) for child in ast.iter_child_nodes(node)]
    return module


def _name(node: ast.expr) -> tuple[str, Position] | None:
    if isinstance(node, ast.Name):
        return node.id, (node.lineno, node.col_offset)
    if isinstance(node, ast.Attribute):
        column = (node.end_col_offset or 0) - len(node.attr.encode())
        return node.attr, (node.end_lineno or node.lineno, column)
    return None


def _first_name(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _imported(tree: ast.Module) -> dict[str, str]:
    """The top package of each name that an absolute import binds."""
    packages = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import) or (isinstance(node, ast.ImportFrom) and not node.level):
            for alias in node.names:
                source = getattr(node, "module", alias.name)
                packages[(alias.asname or alias.name).partition(".")[0]] = source.partition(".")[0]
    return packages
