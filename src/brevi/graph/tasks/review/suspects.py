"""Chooses the names and the files to check, so that a review need not resolve the whole project."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from brevi.graph.conventions.checking import checking_of
from brevi.graph.edges import EdgeKind
from brevi.graph.facts import Kind
from brevi.graph.queries.account import words_of
from brevi.graph.queries.index import Node
from brevi.graph.tasks.review.symbols import ADDED, BODY, REMOVED, SIGNATURE, Change
from brevi.graph.tasks.review.versions import Versions
from brevi.graph.uses import Role

_DEFAULT_EXPORT: Final = "default"
_WHOLE_EXPORT: Final = "="
_NAMING: Final = (Role.TYPE, Role.IMPORT)
"""The uses that pass no arguments."""
_CONSTRUCTING: Final = ("base", "cls", "super", "this")


class Suspects:
    """Creating this resolves the earlier version of the files that it chooses."""

    def __init__(self, versions: Versions, changes: list[Change]) -> None:
        self._versions = versions
        self._before, self._after = versions.before, versions.after
        self.removed = self._by_word(changes, REMOVED)
        self.added = self._by_word(changes, ADDED)
        self.callees = {node.id: node for each in changes for node in self._callees(each)}
        """The functions and classes that may take other arguments than they did."""
        self.lost: dict[str, str] = {}
        """The names that a module or a class no longer passes on, each with the problem."""
        words = self._words(self.callees.values())
        calls = [use for use in self._after.references.to(self.callees) if use.role not in _NAMING]
        searched = self._words(filter(_may_lose_users, self.callees.values()))
        self.files = {*versions.files_naming({*self.removed, *searched}), *(e.path for e in calls)}
        has_class = any(node.kind in Kind.CLASSES for node in self.callees.values())
        constructing = _CONSTRUCTING if has_class else ()
        written = {*self.removed, *words, *(f"{word}(" for word in constructing)}
        versions.resolve({*versions.paths, *self.files}, written)
        for change in changes:
            if change.old and change.new and change.kind == SIGNATURE:
                self._add_lost_members(change.old, change.new)
        self.files.update(versions.files_naming(self.lost))
        for path in versions.paths:
            self._add_lost_bindings(path)
        # A call may be written with another word, such as an alias.
        self.names = {*self.removed, *self.lost, *words, *constructing, *(e.name for e in calls)}

    def removal(self, word: str) -> str:
        """Say what became of a removed name."""
        old = self.removed[word][0].node
        label = old.path if old.is_module else old.label
        moved = [each.node.path for each in self.added.get(word, ()) if each.node.path != old.path]
        return f"`{label}` moved to {moved[0]}" if moved else f"`{label}` was removed"

    def _words(self, nodes: Iterable[Node]) -> set[str]:
        return {word for node in nodes for word in words_of(self._after.graph, node)}

    def _by_word(self, changes: list[Change], kind: str) -> dict[str, list[Change]]:
        found: dict[str, list[Change]] = {}
        for change in changes:
            index = (self._after if change.new else self._before).graph
            for word in words_of(index, change.node) if change.kind == kind else ():
                found.setdefault(word, []).append(change)
        return found

    def _callees(self, change: Change) -> list[Node]:
        node, after = change.node, self._after
        found = []
        if change.kind in (SIGNATURE, REMOVED) and not node.is_module:
            found += after.graph.nodes("path = ? AND qualified = ?", node.path, node.qualified)
        has_fields = checking_of(node.path).fields_are_parameters and node.kind == Kind.FIELD
        if has_fields or (node.is_constructor and change.kind != BODY):
            found += after.graph.nodes("symbols.id = ?", node.parent or 0)
        return [each for callee in found for each in after.descendants(callee)]

    def _add_lost_members(self, old: Node, new: Node) -> None:
        """A class loses the members of a base that it no longer extends."""
        kept = {each.id for each in self._after.ancestors(new)}
        for base in self._before.ancestors(old):
            for member in () if base.id in kept else self._before.graph.members(base):
                self.lost[member.name] = f"`{new.label}` no longer inherits `{member.label}`"

    def _add_lost_bindings(self, path: str) -> None:
        """A module loses the names that it no longer imports or exports."""
        before, after = self._before, self._after
        modules = after.graph.nodes("path = ? AND parent IS NULL", path)
        if not (modules and before.graph.language(path) and checking_of(path).lists_bindings):
            return
        had = before.bindings(path)
        if len(before.wildcards(path)) > len(after.wildcards(path)):
            for link in before.graph.links_from(modules[0], [EdgeKind.IMPORTS]):
                if not self._versions.line_now(path, link.line):
                    had |= before.bindings(before.graph.node(link.target).path)
        lost = had - after.bindings(path) - self.removed.keys()
        if _WHOLE_EXPORT in had ^ after.bindings(path):
            return  # It changed between CommonJS and ES modules, which name exports differently.
        if lost and not (after.has_lazy_names(path) or after.problems(path)):
            self.lost.update({name: f"{path} no longer has `{name}`" for name in lost})
            importers = {e.path for e in after.graph.links_to(modules[0].id, [EdgeKind.IMPORTS])}
            if _DEFAULT_EXPORT not in lost:
                importers.intersection_update(self._versions.files_naming(lost))
            self.files.update(importers, [path])


def _may_lose_users(callee: Node) -> bool:
    """Whether a call or an override that no longer fits is no longer bound to the symbol."""
    checking = checking_of(callee.path)
    is_member = callee.kind not in (Kind.FUNCTION, Kind.VARIABLE, *Kind.CLASSES)
    return checking.selects_by_arguments or (checking.checks_types and is_member)
