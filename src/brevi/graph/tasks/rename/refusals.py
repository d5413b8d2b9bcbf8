"""Refuses the renames that can be seen to be wrong before any text is edited."""

from __future__ import annotations

import re
from posixpath import dirname
from typing import Final

from brevi.graph import languages
from brevi.graph.answers import ANY_EXTERNAL, Edit, RenameError
from brevi.graph.conventions import renaming
from brevi.graph.conventions.imports import imports_in
from brevi.graph.conventions.naming import naming_of
from brevi.graph.conventions.renaming import renaming_of
from brevi.graph.edges import UNNAMED_BASE, EdgeKind
from brevi.graph.queries.account import Account, Occurrence, Reason
from brevi.graph.queries.index import Index, Node
from brevi.graph.queries.interfaces import unfollowed
from brevi.graph.queries.references import References
from brevi.graph.queries.text_search import excerpt
from brevi.graph.queries.traversal import closure, overridden
from brevi.graph.tasks.rename.group import CALLABLES, MEMBERS, Group, can_clash
from brevi.graph.uses import Role

MAY_OVERRIDE: Final = "may override a library's method"
MAY_IMPLEMENT: Final = "may implement an interface"
ALSO_IMPORTED: Final = "also imported"

_ALIASED: Final = r"\s+as\b|\s*:"
_BOUND_WORD: Final = re.compile(
    r"""#.*|//.*|"[^"\n]*"|'[^'\n]*'|\bfrom\s+[\w.]+|"""
    rf"([\w$]++)(?!{_ALIASED}|[.\\(])"
)
"""In an import statement, group 1 is a name that it binds. The rest is skipped."""
_COMMENT_OR_ARGUMENTS: Final = re.compile(r"(?m)^\s*(/?\*|//|#\s).*|\([^()]*\)")
_TYPES: Final = ("class", "interface", "enum", "alias")
_INHERITS: Final = (EdgeKind.EXTENDS, EdgeKind.IMPLEMENTS)


def check_names(group: Group) -> None:
    old, new = group.old, group.new
    for node in group.nodes:
        language, is_member = node.language, node.kind in MEMBERS
        special = [name for name in (old, new) if renaming.is_special(language, name)]
        if not renaming.is_identifier(language, old):
            problem = f"`{node.name}` is not a name that can be changed"
        elif _is_named_by_file(node):
            problem = f"`{node.name}` is not written in its file, so rename the file instead"
        elif new == old:
            problem = f"it is named `{new}` already"
        elif not renaming.is_identifier(language, new):
            problem = f"`{new}` is not a valid name"
        elif renaming.is_keyword(language, new, is_member=is_member):
            problem = f"`{new}` is a reserved word"
        elif special and (node.kind in CALLABLES or not special[0].isalpha()):
            problem = f"the language gives `{special[0]}` a meaning of its own"
        else:
            continue
        raise RenameError(problem, node.path, node.line)


def _is_named_by_file(node: Node) -> bool:
    """Whether the symbol is a component or a view. No code starts at the first byte of one."""
    found = languages.formats.format_of(node.path)
    return bool(found and found.module) and (node.line, node.name_column) == (1, 0)


def check_collisions(index: Index, references: References, group: Group) -> None:
    """Refuse a name that is declared in the same scope, in a base or in a subtype."""
    for node in group.nodes:
        taken = index.nodes(
            "name = ? AND parent IS NOT NULL", node.name.replace(group.old, group.new)
        )
        owners = _with_bases_and_subtypes(index, node.parent) if taken and node.parent else set()
        for other in taken:
            if can_clash(node, other) and (other.parent in owners or _share_a_folder(node, other)):
                problem = f"`{group.new}` collides with `{other.label}`, which is declared here"
                raise RenameError(problem, other.path, *references.declared_at(other))


def _with_bases_and_subtypes(index: Index, owner: int) -> set[int]:
    def bases(symbol: int) -> list[int]:
        return [link.target for link in index.links_from(index.node(symbol), _INHERITS)]

    def subtypes(symbol: int) -> list[int]:
        return [link.source for link in index.links_to(symbol, _INHERITS)]

    below = [owner, *closure(owner, subtypes)]
    return {*below, *(base for each in below for base in closure(each, bases))}


def _share_a_folder(node: Node, other: Node) -> bool:
    def scope(each: Node) -> tuple[str, str, str]:
        return each.language, dirname(each.path), each.full_name.removesuffix(each.name)

    return renaming_of(node.language).folder_is_scope and scope(node) == scope(other)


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
        text = "\n".join(index.lines(path))
        for each in {found[:2] for found in imports_in(path, text)}:
            for word in _BOUND_WORD.finditer(text, *each):
                line_start = text.rfind("\n", 0, word.start()) + 1
                place = path, text.count("\n", 0, word.start()) + 1, word.start() - line_start + 1
                if word[1] == group.new:
                    raise RenameError(f"`{group.new}` collides with this import", *place)
                if word[1] == group.old and place not in planned:
                    shown = excerpt(text, word.start())
                    doubts.append(Occurrence(*place, group.old, shown, ALSO_IMPORTED))
    return sorted(doubts)


def check_visibility(group: Group, edits: list[Edit]) -> None:
    """Where a name's first letter exports it, refuse to hide a name that another package uses."""
    node = group.nodes[0]
    is_private = naming_of(node.language).is_private
    if renaming_of(node.language).case_is_visibility and is_private(group.new, ""):
        for edit in edits:
            if not is_private(group.old, "") and dirname(edit.file) != dirname(node.path):
                raise RenameError(f"`{group.new}` would not be visible here", *edit[:3])


def check_libraries(
    index: Index, references: References, group: Group, found: Account
) -> list[Occurrence]:
    """Refuse a method that overrides a library's. Return the methods that may do so.

    Dependencies are not read, so the project's own text and Brevi's stubs must tell.
    """
    is_used = any(use.role != Role.OVERRIDE for use in found.uses) or any(
        each.reason in (Reason.TEMPLATE, Reason.RECEIVER) for each in found.unsettled
    )
    doubts = []
    for node in group.nodes:
        place = node.path, *references.declared_at(node)
        bases = index.outside_bases(node.id)
        if problem := _override_problem(index, node, bases, group.new):
            raise RenameError(problem, *place)
        if renaming_of(node.language).must_mark_overrides or overridden(index, node):
            continue
        if bases and not is_used:
            problem = f"nothing here uses `{node.label}`, so it may override {_method_of(bases)}"
            raise RenameError(problem, *place)
        interfaces = set(unfollowed(index, [node]))
        if (
            bases
            or interfaces - {ANY_EXTERNAL}
            or (not is_used and (interfaces or _is_key(index, node)))
        ):
            text = excerpt(index.lines(node.path)[node.line - 1], place[2] - 1)
            reason = MAY_OVERRIDE if bases else MAY_IMPLEMENT
            doubts.append(Occurrence(*place, node.name, text, reason))
    return doubts


def _is_key(index: Index, node: Node) -> bool:
    """Whether a member belongs to an object literal, which may be written for a library."""
    owner = index.node(node.parent or node.id)
    is_structural = naming_of(node.language).is_structural
    return is_structural and node.kind in MEMBERS and owner.kind not in _TYPES


def _override_problem(index: Index, node: Node, bases: list[str], new: str) -> str | None:
    language = node.language
    if node.kind == "method":
        if standard := (naming_of(language).standard_interfaces or {}).get(node.name):
            return f"`{node.label}` implements {_method_of([standard])}"
        if taken := _declaring(language, [*bases, languages.rules_of(language).root], new):
            return f"`{new}` would override {_method_of(taken)}"
    declaring = _declaring(language, bases, node.name)
    if declaring or _shows_override(index, node, bases):
        return f"`{node.label}` overrides {_method_of(declaring or bases)}"
    return None


def _method_of(bases: list[str]) -> str:
    named = [base for base in bases if base != UNNAMED_BASE]
    return f"a method of `{named[0]}`" if named else "a library's method"


def _shows_override(index: Index, node: Node, bases: list[str]) -> bool:
    """Whether a method that overrides none of the project's says that it overrides."""
    if node.kind not in ("method", "property") or overridden(index, node):
        return False
    rules, lines = renaming_of(node.language), index.lines(node.path)
    # A class on one line would lend its method the marks of the others.
    head = _COMMENT_OR_ARGUMENTS.sub("", "\n".join(lines[node.start_line - 1 : node.line]))
    marked = next((part for part in re.split(r"[{};]", head) if node.name in part), "")
    if rules.override_mark and node.name != "override" and re.search(rules.override_mark, marked):
        return True
    if rules.marks_by_block:
        return bool(bases)
    body = "\n".join(lines[node.line - 1 : node.end_line])
    return bool(bases and re.search(rf"{rules.base_call}{re.escape(node.name)}\b", body))


def _declaring(language: str, bases: list[str], member: str) -> list[str]:
    """Return the bases that have the member in one of Brevi's stubs."""
    named = set(bases) - {"", UNNAMED_BASE}
    stubs = [languages.stub(language, name) for name in languages.stub_names(language) if named]
    return [
        owner
        for facts in filter(None, stubs)
        for each in facts.declarations
        if each.name == member and (owner := facts.declarations[each.owner].name) in named
    ]
