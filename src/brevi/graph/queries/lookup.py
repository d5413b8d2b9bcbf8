"""Finds the symbol or file that the user means by a name or a path."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Final

from brevi.errors import NotFoundError
from brevi.graph.answers import AmbiguousSymbolError, UnknownSymbolError
from brevi.graph.languages import holds_code
from brevi.graph.queries.index import TOP_LEVEL, Index, Node, symbols
from brevi.graph.queries.spellings import dotted, is_also_named, is_named
from brevi.windows import native_path

_SUGGESTIONS: Final = 5
_ACCESSOR: Final = re.compile(r"(.*\.|)(?:get|is|set|with)([A-Z])(\w*)")
_REQUEST: Final = re.compile(r"(\*|[A-Za-z]+) +/")


def find_symbol(index: Index, text: str, start: Path) -> list[Node]:
    """Return one symbol, or all the overloads of one.

    `text` is a name, a qualified name, `path:line`, `path:name`, a path or a route.
    """
    if _REQUEST.match(text.strip()):
        from brevi.graph.queries.routes import find_route

        return find_route(index, text.strip())
    text = re.sub(r"(?<!\boperator)\(\)$", "", text.strip())
    path, _, place = text.rpartition(":")
    if path and place.isdecimal() and len(place) < 10:
        return _at_line(index, find_file(index, path, start), int(place))
    if holds_code(path) or index.language(path):
        path = find_file(index, path, start)
        found = [node for node in index.nodes_in(path) if is_named(node, place)]
        return _the_one(index, text, [node for node in found if node.label == place] or found)
    found = _named(index, text)
    if not found and not ("\\" in text and holds_code(text)):
        found = _named(index, dotted(text))
    if not found and (holds_code(text) or index.language(text)):
        return index.nodes("path = ? AND parent IS NULL", find_file(index, text, start))
    return _the_one(index, text, found or _behind_accessor(index, text))


def _behind_accessor(index: Index, text: str) -> list[Node]:
    """Find the field for an accessor that Lombok generates, since its calls use that field."""
    accessor = _ACCESSOR.fullmatch(dotted(text))
    named = _named(index, accessor[1] + accessor[2].lower() + accessor[3]) if accessor else []
    fields = [node for node in named if node.kind == "field" and node.path.endswith(".java")]
    return [node for node in fields if any("lombok" in line for line in index.lines(node.path))]


def _named(index: Index, name: str) -> list[Node]:
    candidates = index.nodes("name IN (?, ?)", name, name.rpartition(".")[2])
    found = [node for node in candidates if is_named(node, name)]
    if found and all(node.kind == "prototype" for node in found):
        return _defined_by_shorter_name(index, found[0], candidates) or found
    return found or [node for node in candidates if is_also_named(node, name)]


def _defined_by_shorter_name(index: Index, prototype: Node, namesakes: list[Node]) -> list[Node]:
    """Find a prototype's definition whose name omits namespaces, as after `using namespace`."""
    announced = {node.qualified for node in namesakes if node.kind == "prototype"}
    return [
        node
        for node in namesakes
        if node.qualified not in announced
        and "." in node.qualified
        and prototype.qualified.endswith(f".{node.qualified}")
        and node.parent is not None
        and index.node(node.parent).is_module
    ]


def find_file(index: Index, text: str, start: Path) -> str:
    """Return the indexed file that `text` names, relative to the root or `start`, or by suffix."""
    root = index.snapshot.root
    written = posixpath.normpath(text.replace(os.sep, "/"))
    if index.nodes("path = ? AND parent IS NULL", written):
        return written
    located = Path(os.path.realpath(start / native_path(text)))
    readings = [written]
    if located.is_relative_to(root):
        readings.append(located.relative_to(root).as_posix())

    query = "SELECT path, skipped FROM files WHERE language IS NOT NULL OR skipped IS NOT NULL"
    files: dict[str, str | None] = dict(index.connection.execute(query)) | index.snapshot.skipped
    endings = sorted(path for path in files if path.endswith("/" + written))
    for path in (*readings, *(endings if len(endings) == 1 else ())):
        reasons = (why for name, why in files.items() if why and _covers(name, path))
        if reason := next(reasons, None):
            raise NotFoundError(f"{path}: not indexed: {reason}")
        if path in files:
            return path
    if endings:
        raise UnknownSymbolError(f"{text}: several files have that name", tuple(endings))
    raise UnknownSymbolError(f"{text}: no such source file in the index", _nearest(written, files))


def find_path(index: Index, text: str, start: Path) -> str:
    """Return the folder or the indexed file that `text` names. The root is the empty path."""
    root = index.snapshot.root
    for base in (start, root):
        located = Path(os.path.realpath(base / text))
        if located.is_relative_to(root) and os.path.isdir(located):
            return "/".join(located.relative_to(root).parts)
    return find_file(index, text, start)


def _covers(skipped: str, path: str) -> bool:
    return path.startswith(skipped) if skipped.endswith("/") else path == skipped


def _the_one(index: Index, text: str, found: list[Node]) -> list[Node]:
    # Prefer the function `cart` to the file, and the class `Cart` to its constructor `Cart.Cart`.
    found = [node for node in found if not node.is_module] or found
    found = [node for node in found if node.kind != "prototype"] or found
    constructors = {f"{node.full_name}.{node.name}" for node in found}
    found = [node for node in found if not (node.is_constructor and node.full_name in constructors)]
    if "." in (name := dotted(text)):
        found = [node for node in found if node.full_name in (text, name)] or found
    if not found:
        raise UnknownSymbolError(f"no symbol is named `{text}`", _near_names(index, name))
    if len({(node.file, node.qualified) for node in found}) > 1:
        raise AmbiguousSymbolError(f"`{text}` names {len(found)} symbols", symbols(found))
    return found


def _at_line(index: Index, path: str, line: int) -> list[Node]:
    """Return what is declared on the line, else the innermost symbol that holds it."""
    if not 1 <= line <= len(index.lines(path)):
        raise NotFoundError(f"{path}: there is no line {line}")
    nodes = index.nodes_in(path)
    declared = [node for node in nodes if node.line == line and not node.is_module]
    declared = [node for node in declared if not node.is_route] or declared
    if declared and all(node.is_route for node in declared):
        return declared
    ids = {node.id for node in declared}
    if outermost := [node for node in declared if node.parent not in ids]:
        return _the_one(index, f"{path}:{line}", outermost)
    around = [node for node in nodes if node.is_module or node.start_line <= line <= node.end_line]
    return [min(around, key=lambda node: (node.is_module, node.end_line - node.start_line))]


def _near_names(index: Index, text: str) -> tuple[str, ...]:
    """Suggest names like the last part of `text`. They are qualified if `text` was."""
    name = text.replace(":", ".").rpartition(".")[2]
    known = (name for (name,) in index.connection.execute("SELECT DISTINCT name FROM symbols"))
    names = _nearest(name, known)
    if name == text:
        return names
    labels = {node.label for near in names for node in index.nodes("name = ?", near)}
    return _nearest(text, labels - {TOP_LEVEL}, cutoff=0)


def _nearest(text: str, choices: Iterable[str], cutoff: float = 0.6) -> tuple[str, ...]:
    from difflib import get_close_matches

    by_folded: dict[str, list[str]] = {}
    for choice in sorted(choices):
        by_folded.setdefault(choice.casefold(), []).append(choice)
    nearest = get_close_matches(text.casefold(), by_folded, _SUGGESTIONS, cutoff)
    return tuple(choice for folded in nearest for choice in by_folded[folded])[:_SUGGESTIONS]
