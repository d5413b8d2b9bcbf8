"""Finds the members whose name is fixed by a base or an interface that the rename cannot change.

Dependencies are not read, so the project's own text and Brevi's stubs must tell. What is certain is
refused, and what is possible is unsettled.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from brevi.graph import languages
from brevi.graph.answers import ANY_EXTERNAL, RenameError
from brevi.graph.conventions.naming import naming_of
from brevi.graph.conventions.renaming import renaming_of
from brevi.graph.edges import UNNAMED_BASE
from brevi.graph.queries.account import Account, Occurrence, Reason
from brevi.graph.queries.index import Index, Node
from brevi.graph.queries.interfaces import unfollowed
from brevi.graph.queries.references import References
from brevi.graph.queries.text_search import excerpt
from brevi.graph.queries.traversal import overridden
from brevi.graph.tasks.rename.group import CALLABLES, MEMBERS, TYPES, Group
from brevi.graph.tasks.rename.meanings import INDIRECT
from brevi.graph.uses import Role

MAY_OVERRIDE: Final = "may override a library's method"
MAY_IMPLEMENT: Final = "may implement an interface"

_INTERFACES: Final = ("interface", "alias")
_COMMENT_OR_ARGUMENTS: Final = re.compile(r"(?m)^\s*(/?\*|//|#\s).*|\([^()]*\)")


def check(index: Index, references: References, group: Group, found: Account) -> list[Occurrence]:
    """Refuse a method that overrides a library's. Return the declarations that are in doubt."""
    is_used = any(use.role != Role.OVERRIDE for use in found.uses) or any(
        each.reason in (Reason.TEMPLATE, Reason.RECEIVER) for each in found.unsettled
    )
    doubts: dict[Node, str] = {}
    for node in group.nodes:
        bases = index.outside_bases(node.id)
        if problem := _override_problem(index, node, bases, group.new):
            raise RenameError(problem, node.path, *references.declared_at(node))
        doubts |= {each: MAY_IMPLEMENT for each in _alike(index, node) if each not in group.nodes}
        if renaming_of(node.language).must_mark_overrides or overridden(index, node):
            continue
        if not is_used and set(bases) - _stubbed(node.language, bases, _standard(node)).keys():
            problem = f"nothing here uses `{node.label}`, so it may override {_method_of(bases)}"
            raise RenameError(problem, node.path, *references.declared_at(node))
        if bases:
            doubts[node] = MAY_OVERRIDE
        elif _fits_standard_interface(index, node) or (not is_used and _is_exposed(index, node)):
            doubts[node] = MAY_IMPLEMENT
    declarations = [_occurrence(index, references, *each) for each in doubts.items()]
    return [*declarations, *_record_parameters(index, group.nodes[0], found)]


def _record_parameters(index: Index, node: Node, found: Account) -> Iterator[Occurrence]:
    """Yield the locals that have a record's field's name in its constructors."""
    owner, mark = _owner(index, node), renaming_of(node.language).record_mark
    if mark and re.search(mark, owner.signature):
        lines = {
            n for each in index.constructors(owner) for n in range(each.line, each.end_line + 1)
        }
        for other in found.others:
            if other.path == owner.path and other.line in lines:
                yield other._replace(reason=INDIRECT)


def _occurrence(index: Index, references: References, node: Node, reason: str) -> Occurrence:
    line, column = references.declared_at(node)
    text = excerpt(index.lines(node.path)[line - 1], column - 1)
    return Occurrence(node.path, line, column, node.name, text, reason)


def _alike(index: Index, node: Node) -> Iterator[Node]:
    """Yield a member's namesakes in the types that its own may be passed for, or the reverse.

    With structural typing, no edge shows that. The types' members are compared by name alone.
    """
    if naming_of(node.language).is_structural and node.kind in MEMBERS:
        for other in index.nodes("name = ? AND parent IS NOT NULL", node.name):
            is_member = other.kind in MEMBERS and other.language == node.language
            if is_member and (_provides(index, node, other) or _provides(index, other, node)):
                yield other


def _provides(index: Index, member: Node, wanted: Node) -> bool:
    """Whether an interface requires `wanted`, and `member`'s type has all that it requires."""
    # A function has fields if its signature writes out an object type.
    kinds = (*_INTERFACES, *CALLABLES) if wanted.kind == "field" else _INTERFACES
    if _owner(index, wanted).kind not in kinds or _owner(index, member).kind not in TYPES:
        return False
    required = {n.name for n in _siblings(index, wanted) if f"{n.name}?" not in n.signature}
    return wanted.name in required and required <= {n.name for n in _siblings(index, member)}


def _fits_standard_interface(index: Index, node: Node) -> bool:
    sets = [each.split() for each in renaming_of(node.language).method_sets.split(",")]
    return node.kind == "method" and any(
        set(names) <= {each.name for each in _siblings(index, node)}
        for names in sets
        if node.name in names
    )


def _is_exposed(index: Index, node: Node) -> bool:
    """Whether a library may use a member with no base: an exported method, or a literal's key."""
    if naming_of(node.language).is_structural:
        return node.kind in MEMBERS and _owner(index, node).kind not in TYPES
    return ANY_EXTERNAL in unfollowed(index, [node])


def _owner(index: Index, node: Node) -> Node:
    return index.node(node.parent or node.id)


def _siblings(index: Index, node: Node) -> list[Node]:
    """Return the members of a member's type. A Go type's methods may be in several files."""
    condition = "module = ? AND qualified = ? || name"
    return index.nodes(condition, node.module, node.qualified.removesuffix(node.name))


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
    stubbed = _stubbed(language, bases, languages.stub_names(language))
    return [base for base, members in stubbed.items() if member in members]


def _standard(node: Node) -> list[str]:
    """A framework's stub has only what gives types, and none of the methods that it calls."""
    frameworks = languages.framework_stubs(node.language)
    return [name for name in languages.stub_names(node.language) if name not in frameworks]


def _stubbed(language: str, bases: list[str], names: list[str]) -> dict[str, set[str]]:
    """Return the members of those bases that Brevi's stubs describe. A stub may omit some."""
    named = set(bases) - {"", UNNAMED_BASE}
    stubs = [languages.stub(language, name) for name in names if named]
    found: dict[str, set[str]] = {}
    for facts in filter(None, stubs):
        for each in facts.declarations:
            if each.name in named:
                found.setdefault(each.name, set())
            if (owner := facts.declarations[each.owner].name) in named:
                found.setdefault(owner, set()).add(each.name)
    return found
