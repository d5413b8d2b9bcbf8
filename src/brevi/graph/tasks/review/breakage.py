"""Finds the uses and calls that a change broke.

A place is *broken* only if the resolver finds a fault there now, found none before, and the fault
is about a name that the change removed or a signature that it altered. A place that Brevi cannot
check is *doubtful*.
"""

from __future__ import annotations

import re
import sys
from typing import Final

from brevi.graph.conventions.checking import checking_of, names_packages
from brevi.graph.edges import EdgeKind
from brevi.graph.facts import Kind
from brevi.graph.queries.account import Reason, account_of_name
from brevi.graph.queries.index import Node
from brevi.graph.queries.traversal import overriding
from brevi.graph.resolve import faults
from brevi.graph.resolve.faults import Fault
from brevi.graph.tasks.review.findings import Findings
from brevi.graph.tasks.review.suspects import Suspects
from brevi.graph.tasks.review.versions import Version, Versions
from brevi.graph.uses import Role

_NAMED_IN_TEXT: Final = (Reason.TEMPLATE, Reason.CONFIGURATION, Reason.STRING, Reason.UNPARSED)
_IS_PLAIN_WORD: Final = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_MAKES_MEMBERS: Final = re.compile(
    r"\b(?:setattr|__dict__|__getattr__|define_method|method_missing|__call|__get|Object\.assign)\b"
)
_TAKES_VOID: Final = re.compile(r"\w: void[,)]")
"""In TypeScript, a call may leave out such a parameter."""


class UseCheck:
    def __init__(self, versions: Versions, suspects: Suspects, findings: Findings) -> None:
        self._versions, self._suspects, self._add = versions, suspects, findings.add
        self._before, self._after = versions.before, versions.after

    def run(self) -> None:
        self._check_sites()
        for word, removed in self._suspects.removed.items():
            self._check_imports([each.node for each in removed if each.node.is_module], word)
            self._check_unbound([each.node for each in removed], word)
        for path in self._versions.paths:
            if (lines := self._after.problems(path)) and not self._before.problems(path):
                self._add(path, lines[0], "the file no longer parses", is_sure=False)

    # The resolver's faults

    def _check_sites(self) -> None:
        new = self._faults(self._after, self._suspects.files)
        old = self._faults(self._before, {path for path, _ in new})
        known = {(path, fault.source, fault.name, fault.kind) for path, fault in old}
        # If a name had faults already, the resolver may misunderstand it.
        misunderstood = {(fault.name, fault.kind) for _, fault in old}
        for path, fault in new:
            is_new = (path, fault.source, fault.name, fault.kind) not in known
            if is_new and (problem := self._problem(path, fault)):
                is_sure = (fault.name, fault.kind) not in misunderstood
                self._add(path, fault.line, problem, is_sure=is_sure and self._is_sure(path, fault))

    def _faults(self, version: Version, paths: set[str]) -> list[tuple[str, Fault]]:
        present = filter(version.graph.language, sorted(paths))
        names = self._suspects.names
        return [(path, each) for path in present for each in version.resolver.faults(path, names)]

    def _problem(self, path: str, fault: Fault) -> str:
        """Say what the change did to the name, or return "" if the fault is not its doing."""
        suspects, checking = self._suspects, checking_of(path)
        if fault.target:
            if checking.selects_by_arguments and not checking.checks_types:
                return ""  # Ruby's blocks and hashes are not matched to parameters.
            is_altered = fault.target in suspects.callees
            return f"the call does not fit `{fault.signature}`" if is_altered else ""
        if fault.kind == faults.ASSIGNED and not checking.checks_types:
            return ""  # The assignment makes the member.
        if any(self._is_meant(path, fault, e.node) for e in suspects.removed.get(fault.name, ())):
            return suspects.removal(fault.name)
        return suspects.lost.get(fault.name, "")

    def _is_meant(self, path: str, fault: Fault, removed: Node) -> bool:
        """Whether a name would mean a removed symbol, and not a namesake that is out of sight."""
        before = self._before
        if any(user == path for user, _ in before.references.rows_to(removed.id)):
            return True
        owners = before.graph.nodes("symbols.id = ?", before.owner(removed))
        types = [each.name for each in owners if each.kind in Kind.CLASSES]
        if fault.holders:
            return any(name in fault.holders for name in types) or not types
        return not types or removed.path == path or fault.kind != faults.UNDECLARED

    def _is_sure(self, path: str, fault: Fault) -> bool:
        if not fault.is_sure or self._after.references.is_broken(path, fault.line):
            return False
        if not fault.target:
            return self._is_gone(path, fault)
        called = self._after.graph.node(fault.target)
        rows = checking_of(path), checking_of(called.path)
        lines = range(called.start_line, called.end_line + 1)
        is_unparsed = any(line in lines for line in self._after.problems(called.path))
        if is_unparsed or _TAKES_VOID.search(fault.signature):
            return False
        if fault.kind == faults.TYPES:
            return all(row.checks_types for row in rows)
        return all(row.counts_arguments for row in rows) and not self._has_other_forms(called)

    def _has_other_forms(self, method: Node) -> bool:
        """Whether a dynamic language's call may be meant for an override with other parameters."""
        after = self._after
        overrides = map(after.graph.node, overriding(after.graph, method))
        counts = {len(after.declaration(each).parameters) for each in (method, *overrides)}
        return len(counts) > 1 and not checking_of(method.path).checks_types

    def _is_gone(self, path: str, fault: Fault) -> bool:
        """False if the name may still have a meaning that the resolver does not see."""
        after = self._after
        if fault.kind == faults.UNDECLARED and self._may_be_imported(path, fault.name):
            return False
        for old in [each.node for each in self._suspects.removed.get(fault.name, ())]:
            # The name may be in the part of its file that no longer parses.
            if after.problems(old.path):
                return False
            for owner in after.graph.nodes("symbols.id = ?", old.parent or 0):
                if not checking_of(owner.path).checks_types and self._may_supply(owner, fault):
                    return False
        return True

    def _may_be_imported(self, path: str, name: str) -> bool:
        """Whether a bare name may be the language's own, or come from a new wildcard import."""
        before, after, removed = self._before, self._after, self._suspects.removed.get(name)
        if name in checking_of(path).globals or (not removed and after.wildcards(path)):
            return True
        paths = {path, *(each.node.path for each in removed or ())}
        return any(len(after.wildcards(each)) > len(before.wildcards(each)) for each in paths)

    def _may_supply(self, owner: Node, fault: Fault) -> bool:
        """Whether a class or a module makes members by name, or leaves one to a subclass."""
        after = self._after
        if owner.is_module:
            return after.has_lazy_names(owner.path)
        is_inherited = fault.name in self._suspects.added and len(after.descendants(owner)) > 1
        if is_inherited and after.graph.node(fault.source).parent == owner.id:
            return True
        return any(_MAKES_MEMBERS.search(after.code(each)) for each in after.ancestors(owner))

    # Removed names that the resolver takes for a library's, or cannot place

    def _check_imports(self, modules: list[Node], word: str) -> None:
        """An import of a removed file is broken, unless a library of that name may be meant."""
        versions = self._versions
        for module in modules:
            if not checking_of(module.path).imports_look_alike:
                continue
            top = re.split(r"[./]", module.module)[0]
            may_be_added = any(map(names_packages, versions.files))
            is_sure = not (may_be_added or top in sys.stdlib_module_names)
            for target in self._before.graph.nodes_in(module.path):
                for link in self._before.graph.links_to(target.id, [EdgeKind.IMPORTS]):
                    line = versions.line_now(link.path, link.line)
                    if line and not self._after.has_import(link.path, line):
                        self._add(link.path, line, self._suspects.removal(word), is_sure=is_sure)

    def _check_unbound(self, removed: list[Node], word: str) -> None:
        """Mark as doubtful each earlier use that is now unbound, and each string with the name."""
        after, problem = self._after, self._suspects.removal(word)
        for use in self._before.references.to([each.id for each in removed]):
            line = self._versions.line_now(use.path, use.line)
            if line and use.role not in (Role.IMPLICIT, Role.OVERRIDE) and use.name == word:
                bound = after.references.in_file(use.path, [line])
                is_declared = after.graph.nodes(
                    "path = ? AND line = ? AND name = ?", use.path, line, word
                )
                if not (is_declared or any(each.name == word for each in bound)):
                    self._add(use.path, line, problem, is_sure=False)
        if not (_IS_PLAIN_WORD.fullmatch(word) or after.graph.nodes("name = ?", word)):
            for each in account_of_name(after.graph, word).unsettled:
                is_untyped = not checking_of(each.path).checks_types
                if each.reason in _NAMED_IN_TEXT or (is_untyped and each.reason == Reason.RECEIVER):
                    self._add(each.path, each.line, problem, is_sure=False)
