"""Refuses the renames that can be seen to be wrong before any text is edited."""

from __future__ import annotations

import re
from itertools import groupby
from posixpath import dirname
from typing import Final

from brevi.graph import languages
from brevi.graph.answers import Edit, RenameError
from brevi.graph.conventions import renaming
from brevi.graph.conventions.imports import imports_in
from brevi.graph.conventions.naming import naming_of
from brevi.graph.conventions.renaming import renaming_of
from brevi.graph.edges import EdgeKind
from brevi.graph.queries.account import Occurrence, is_named_by_file
from brevi.graph.queries.index import Index, Node
from brevi.graph.queries.references import References
from brevi.graph.queries.text_search import excerpt
from brevi.graph.queries.traversal import closure
from brevi.graph.tasks.rename.group import CALLABLES, MEMBERS, TYPES, Group, can_clash
from brevi.graph.uses import Role

ALSO_IMPORTED: Final = "also imported"

_ALIASED: Final = r"\s+as\b|\s*:"
_BOUND_WORD: Final = re.compile(
    r"""#.*|//.*|"[^"\n]*"|'[^'\n]*'|\bfrom\s+[\w.]+|"""
    rf"([\w$]++)(?!{_ALIASED}|[.\\(])"
)
"""In an import statement, group 1 is a name that it binds. The rest is skipped."""
_INHERITS: Final = (EdgeKind.EXTENDS, EdgeKind.IMPLEMENTS)


def check_names(group: Group) -> None:
    old, new = group.old, group.new
    for node in group.nodes:
        language, is_member = node.language, node.kind in MEMBERS
        special = [name for name in (old, new) if renaming.is_special(language, name)]
        if not renaming.is_identifier(language, old):
            problem = f"`{node.name}` is not a name that can be changed"
        elif is_named_by_file(node):
            problem = f"`{node.name}` is not written in its file, so rename the file instead"
        elif new == old:
            problem = f"it is named `{new}` already"
        elif not renaming.is_identifier(language, new):
            problem = f"`{new}` is not a valid name"
        elif renaming.is_keyword(language, new, is_member=is_member, is_type=node.kind in TYPES):
            problem = f"`{new}` is a reserved word"
        elif special and (node.kind in CALLABLES or not special[0].isalpha()):
            problem = f"the language gives `{special[0]}` a meaning of its own"
        else:
            continue
        raise RenameError(problem, node.path, node.line)


def check_collisions(index: Index, references: References, group: Group) -> None:
    """Refuse a name that is declared in the same scope, in a base or in a subtype."""
    for node in group.nodes:
        taken = index.nodes(
            "name = ? AND parent IS NOT NULL", node.name.replace(group.old, group.new)
        )
        owner = index.node(node.parent or node.id)
        owners = (
            set() if owner.is_module or not taken else _with_bases_and_subtypes(index, owner.id)
        )
        for other in taken:
            is_near = other.parent in owners or _share_a_scope(node, other)
            if (is_near and can_clash(node, other)) or _are_nested_types(node, other):
                problem = f"`{group.new}` collides with `{other.label}`, which is declared here"
                raise RenameError(problem, other.path, *references.declared_at(other))
        before = renaming_of(node.language).annotation
        if before and node.kind in ("method", "property"):
            for other in index.nodes("file = ? AND parent = ?", node.file, owner.id):
                if re.search(rf"{before}{re.escape(group.new)}\b", other.signature):
                    problem = f"`{group.new}` in this signature would mean `{node.label}`"
                    raise RenameError(problem, other.path, other.line)


def _with_bases_and_subtypes(index: Index, owner: int) -> set[int]:
    def bases(symbol: int) -> list[int]:
        return [link.target for link in index.links_from(index.node(symbol), _INHERITS)]

    def subtypes(symbol: int) -> list[int]:
        return [link.source for link in index.links_to(symbol, _INHERITS)]

    below = [owner, *closure(owner, subtypes)]
    return {*below, *(base for each in below for base in closure(each, bases))}


def _are_nested_types(one: Node, other: Node) -> bool:
    outer, inner = sorted((one.qualified, other.qualified))
    is_nested = one.file == other.file and inner.startswith(f"{outer}.")
    return is_nested and one.kind in TYPES and other.kind in TYPES


def _share_a_scope(node: Node, other: Node) -> bool:
    def scope(each: Node) -> tuple[str, str, str]:
        where = dirname(each.path) if renaming_of(node.language).folder_is_scope else each.path
        return each.language, where, each.full_name.removesuffix(each.name)

    return scope(node) == scope(other)


def check_imports(
    index: Index, references: References, group: Group, edits: list[Edit]
) -> list[Occurrence]:
    """Refuse a name that an import binds in the symbol's scope, even if nothing uses the import.

    Return the imports that bind the old name there too, as one does for which it is a fallback.
    """
    top_level = [node for node in group.nodes if index.node(node.parent or node.id).is_module]
    paths = {node.path for node in top_level if node.kind != "method"}
    planned, doubts = {edit[:3] for edit in edits}, []
    for use in references.to({node.id for node in top_level}):
        if use.role == Role.IMPORT and use[:3] in planned:
            rest = index.lines(use.path)[use.line - 1][use.column - 1 + len(group.old) :]
            paths.update([] if re.match(_ALIASED, rest) else [use.path])
    for path in sorted(filter(languages.language_of, paths)):
        text = index.text(path)
        for each in dict.fromkeys(found[:2] for found in imports_in(path, text)):
            for word in _BOUND_WORD.finditer(text, *each):
                line_start = text.rfind("\n", 0, word.start()) + 1
                place = path, text.count("\n", 0, word.start()) + 1, word.start() - line_start + 1
                if word[1] == group.new:
                    raise RenameError(f"`{group.new}` collides with this import", *place)
                if word[1] == group.old and place not in planned:
                    shown = excerpt(text, word.start())
                    doubts.append(Occurrence(*place, group.old, shown, ALSO_IMPORTED))
    return sorted(doubts)


def check_visibility(index: Index, group: Group, edits: list[Edit]) -> None:
    """Where a name's first letter exports it, refuse to hide a name that another package uses."""

    def package(path: str) -> tuple[str, str]:
        clause = re.search(pattern, index.text(path))
        return dirname(path), clause[1] if clause else ""

    node = group.nodes[0]
    pattern = renaming_of(node.language).package_clause
    is_private = naming_of(node.language).is_private
    is_hidden = is_private(group.new, "") and not is_private(group.old, "")
    if pattern and is_hidden:
        for path, its_edits in groupby(edits, lambda edit: edit.file):
            if package(path) != package(node.path):
                raise RenameError(f"`{group.new}` would not be visible here", *next(its_edits)[:3])
