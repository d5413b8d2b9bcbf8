"""Decides which words to replace, and replaces them in a file's bytes. Every other byte stays."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterable
from io import StringIO
from itertools import groupby
from pathlib import Path

from brevi.graph.answers import Edit, RenameError
from brevi.graph.conventions.renaming import renaming_of
from brevi.graph.queries.account import Account
from brevi.graph.queries.index import Index
from brevi.graph.queries.references import References
from brevi.graph.snapshot.decoding import exact_encoding, normalise
from brevi.graph.snapshot.reading import read_bytes
from brevi.graph.tasks.rename.group import CALLABLES, Group
from brevi.graph.tasks.rename.shorthands import Shorthand
from brevi.graph.uses import LOOKUP, Role


def plan(index: Index, references: References, group: Group, found: Account) -> list[Edit]:
    """Return the edits, in order of position."""
    word = re.compile(rf"[~#$@:]*?({re.escape(group.old)})(?![\w$])")
    declarations = [(n.path, *references.declared_at(n), Role.NONE, n.id) for n in group.nodes]
    part = re.compile(f"({re.escape(group.old)})")
    known = references.to({n.id for n in group.nodes})
    uses = [(*use[:3], use.role, use.target) for use in known]
    # Django's `owner_id` is a use of the field `owner`.
    keys = {f"{group.old}_id" for node in group.nodes if node.kind == "field"}
    lookups = {use[:3] for use in known if use.evidence == LOOKUP or use.name in keys}
    paths, lines = {use.path for use in known}, {use.line for use in known}
    others = {path: references.others(path, lines) for path in paths}
    edits: dict[tuple[str, int, int], Edit] = {}
    for path, line, column, role, symbol in (*declarations, *uses):
        text = index.lines(path)[line - 1]
        pattern = part if (path, line, column) in lookups else word
        if role == Role.IMPLICIT or not (match := pattern.match(text, column - 1)):
            continue  # It is written as an alias, as a word such as `super`, or not at all.
        place = path, line, match.start(1) + 1
        edit = Edit(*place, group.old, group.new)
        if role != Role.IMPORT and (shorthand := group.shorthands.at(*place)):
            # It is written in full, so that its other half keeps the old name.
            is_key = _is_member(index, symbol) or (shorthand, role) == (
                Shorthand.PATTERN,
                Role.READ,
            )
            full = f"{group.new}: {group.old}" if is_key else f"{group.old}: {group.new}"
            if place not in edits or edits[place].new == full:
                edit = Edit(*place, group.old + ":" * text.startswith(":", match.end()), full)
        elif role and (line, column) in others[path]:
            continue  # A local that holds the symbol.
        edits[place] = edit
    for each in found.declarations:
        if each.name == group.old:
            edits.setdefault(each[:3], Edit(*each[:3], group.old, group.new))
    return sorted(edits.values())


def _is_member(index: Index, symbol: int) -> bool:
    node = index.node(symbol)
    owner = index.node(node.parent or symbol)
    return node.kind == "field" or not (owner.is_module or owner.kind in (*CALLABLES, "namespace"))


def moves(index: Index, group: Group) -> dict[str, str]:
    """Return the new path of each file that must have the name of its type."""
    found = {}
    for node in group.nodes:
        stem, extension = posixpath.splitext(posixpath.basename(node.path))
        is_type = node.kind not in CALLABLES and index.node(node.parent or node.id).is_module
        if is_type and stem == group.old and renaming_of(node.language).names_file:
            to = found[node.path] = posixpath.join(
                posixpath.dirname(node.path), group.new + extension
            )
            root = index.snapshot.root
            # Where file names ignore case, `URL.java` is found at `Url.java`.
            if os.path.lexists(root / to) and to.lower() != node.path.lower():
                raise RenameError(f"{to} exists already", node.path, node.line)
    return found


def apply(root: Path, edits: Iterable[Edit]) -> dict[str, tuple[bytes, bytes]]:
    """Return each edited file's bytes, before and after."""
    contents = {}
    for path, its_edits in groupby(edits, lambda edit: edit.file):
        data = read_bytes(root, path) or b""
        contents[path] = data, _edited(path, data, list(its_edits))
    return contents


def _edited(path: str, data: bytes, edits: list[Edit]) -> bytes:
    encoding = exact_encoding(path, data)
    text = data.decode(encoding, "surrogateescape")
    mark = "\ufeff" if text.startswith("\ufeff") else ""
    try:
        edited = (mark + _replaced(text.removeprefix(mark), edits)).encode(
            encoding, "surrogateescape"
        )
    except UnicodeError:
        raise RenameError(f"{encoding} cannot hold the new name", path, edits[0].line) from None
    expected = _replaced((normalise(path, data) or b"").decode(), edits).encode()
    if text.encode(encoding, "surrogateescape") != data or normalise(path, edited) != expected:
        raise RenameError(f"an edit in {encoding} would change other text", path, edits[0].line)
    return edited


def _replaced(text: str, edits: list[Edit]) -> str:
    lines = StringIO(text, newline="").readlines()
    for number, its_edits in groupby(edits, lambda edit: edit.line):
        line, pieces, end = "".join(lines[number - 1 : number]), [], 0
        for edit in its_edits:
            if not line.startswith(edit.old, edit.column - 1):
                raise RenameError("the file has changed since it was read", *edit[:3])
            pieces += [line[end : edit.column - 1], edit.new]
            end = edit.column - 1 + len(edit.old)
        lines[number - 1] = "".join(pieces) + line[end:]
    return "".join(lines)
