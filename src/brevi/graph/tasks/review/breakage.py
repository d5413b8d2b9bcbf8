"""Finds what a change broke: uses, calls, overrides and requests that worked before it.

A place is *broken* only if the resolver finds a fault there now, found none before, and the fault
is about a symbol that the change removed or gave another signature. A place that Brevi cannot
check is *doubtful*.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from brevi.graph.conventions.checking import checking_of
from brevi.graph.edges import EdgeKind
from brevi.graph.facts import Declaration, Kind, Passing
from brevi.graph.queries.account import Reason, account_of_name, words_of
from brevi.graph.queries.index import Link, Node
from brevi.graph.resolve import faults
from brevi.graph.resolve.faults import Fault
from brevi.graph.store.tables import Tables
from brevi.graph.tasks.review.records import Breakage
from brevi.graph.tasks.review.symbols import ADDED, REMOVED, SIGNATURE, Change
from brevi.graph.tasks.review.versions import Version, Versions
from brevi.graph.uses import Role

_SAYS_OVERRIDE: Final = re.compile(r"@[Oo]verride\b|\boverride\b")
_NAMED_IN_TEXT: Final = (Reason.TEMPLATE, Reason.CONFIGURATION, Reason.STRING, Reason.UNPARSED)
_IS_PLAIN_WORD: Final = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")


class Inspection:
    """`broken` and `doubtful` hold the result."""

    def __init__(self, versions: Versions, changes: list[Change]) -> None:
        self._versions = versions
        self._before, self._after = versions.before, versions.after
        self._removed = self._by_word(changes, REMOVED)
        self._altered = self._by_word(changes, SIGNATURE)
        self._added = self._by_word(changes, ADDED)
        self._now = {each.old.id: each.new for each in changes if each.old}
        self._found: dict[tuple[str, int], tuple[bool, str]] = {}
        self._files = versions.files_naming({*self._removed, *self._altered})
        routing = self._routing_files()
        versions.preview.resolve({*versions.paths, *self._files, *routing})
        self._check_sites()
        for change in changes:
            if change.old and change.kind in (REMOVED, SIGNATURE):
                self._check_overrides(change.old, change.new)
        if routing:
            versions.preview.link_routes()
            self._check_requests()
        for word, removed in self._removed.items():
            self._check_unbound(word, removed)
        self.broken, self.doubtful = self._rows(is_sure=True), self._rows(is_sure=False)

    def _by_word(self, changes: list[Change], kind: str) -> dict[str, list[Change]]:
        found: dict[str, list[Change]] = {}
        for change in changes:
            index = (self._after if change.new else self._before).graph
            for word in words_of(index, change.node) if change.kind == kind else ():
                found.setdefault(word, []).append(change)
        return found

    def _add(self, path: str, line: int, problem: str, *, is_sure: bool) -> None:
        if is_sure > self._found.get((path, line), (-1,))[0]:
            self._found[path, line] = is_sure, problem

    def _rows(self, *, is_sure: bool) -> list[Breakage]:
        return [
            Breakage(path, line, problem, self._after.graph.line(path, line))
            for (path, line), (sureness, problem) in sorted(self._found.items())
            if sureness == is_sure
        ]

    # Uses and calls

    def _check_sites(self) -> None:
        names = {*self._removed, *self._altered}
        new = [
            (path, each)
            for path in self._files
            for each in self._after.resolver.faults(path, names)
        ]
        # If a name had faults already, the resolver may misunderstand it.
        files = [path for path in {path for path, _ in new} if self._before.graph.language(path)]
        old = [
            (path, each)
            for path in sorted(files)
            for each in self._before.resolver.faults(path, names)
        ]
        known = {(path, *fault[1:4]) for path, fault in old}
        misunderstood = {fault[2:4] for _, fault in old}
        for path, fault in new:
            if (path, *fault[1:4]) not in known and (problem := self._problem(fault)):
                is_sure = fault[2:4] not in misunderstood and self._is_rejected(path, fault)
                self._add(path, fault.line, problem, is_sure=is_sure)

    def _problem(self, fault: Fault) -> str:
        """Say what the change did to the name, or return "" if the fault is not its doing."""
        if fault.kind == faults.UNDECLARED:
            return self._removal(fault.name) if fault.name in self._removed else ""
        called = self._after.graph.node(fault.target) if fault.target else None
        changes = (*self._altered.get(fault.name, ()), *self._removed.get(fault.name, ()))
        if called and any(each.node.qualified == called.qualified for each in changes):
            return f"the call does not fit `{called.signature}`"
        return ""

    def _removal(self, word: str) -> str:
        old = self._removed[word][0].node
        label = old.path if old.is_module else old.label
        moved = [each.node.path for each in self._added.get(word, ()) if each.node.path != old.path]
        return f"`{label}` moved to {moved[0]}" if moved else f"`{label}` was removed"

    def _is_rejected(self, path: str, fault: Fault) -> bool:
        if self._after.references.is_broken(path, fault.line):
            return False
        if fault.kind == faults.UNDECLARED:
            # The name may be in the part of its file that no longer parses.
            homes = {each.node.path for each in self._removed[fault.name]}
            return not any(self._has_problems(home) for home in homes)
        called = self._after.graph.node(fault.target)
        rows = checking_of(path), checking_of(called.path)
        if fault.kind == faults.TYPES:
            return all(row.checks_types for row in rows)
        # A decorator may supply arguments.
        return all(row.counts_arguments for row in rows) and not _facts(self._after, called).bases

    def _has_problems(self, path: str) -> bool:
        query = "SELECT 1 FROM problems JOIN files ON id = file WHERE path = ?"
        return self._after.graph.connection.execute(query, (path,)).fetchone() is not None

    def _check_unbound(self, word: str, removed: list[Change]) -> None:
        """Doubt each earlier use that now means no symbol, and each string with a lost name."""
        after = self._after
        for use in self._before.references.to([each.node.id for each in removed]):
            line = self._versions.line_now(use.path, use.line)
            if line and use.role not in (Role.IMPLICIT, Role.OVERRIDE) and use.name == word:
                bound = after.references.in_file(use.path, [line]).uses
                is_declared = after.graph.nodes(
                    "path = ? AND line = ? AND name = ?", use.path, line, word
                )
                if not (is_declared or any(each.name == word for each in bound)):
                    self._add(use.path, line, self._removal(word), is_sure=False)
        if not (_IS_PLAIN_WORD.fullmatch(word) or after.graph.nodes("name = ?", word)):
            for each in account_of_name(after.graph, word).unsettled:
                if each.reason in (*_NAMED_IN_TEXT, Reason.RECEIVER):
                    self._add(each.path, each.line, self._removal(word), is_sure=False)

    # Overrides

    def _check_overrides(self, old: Node, new: Node | None) -> None:
        """Check the methods that overrode a changed one, and those that it overrode."""
        before = self._before.graph
        for link in before.links_to(old.id, [EdgeKind.OVERRIDES]):
            self._check_override(link, before.node(link.source), old)
        for link in before.overridden_by(old.id) if new else ():
            self._check_override(link, old, before.node(link.target))

    def _check_override(self, link: Link, old: Node, old_base: Node) -> None:
        after = self._after.graph
        method, base = self._counterpart(old), self._counterpart(old_base)
        if method is None:
            return
        heading = "\n".join(after.lines(method.path)[method.start_line - 1 : method.line])
        is_declared = bool(_SAYS_OVERRIDE.search(heading))
        if not after.overridden_by(method.id):
            if (base or is_declared) and not after.outside_bases(method.id):
                fate = f"no longer matches `{base.signature}`" if base else "overrides nothing now"
                is_sure = is_declared and checking_of(method.path).checks_types
                self._add(method.path, method.line, f"`{method.label}` {fate}", is_sure=is_sure)
        elif base and _fits(self._before, old, old_base) and not _fits(self._after, method, base):
            problem = f"`{method.label}` no longer matches `{base.signature}`"
            # A type may match an interface by accident, and then nothing needs it to.
            is_sure = link.evidence != "structural" and checking_of(method.path).counts_arguments
            self._add(method.path, method.line, problem, is_sure=is_sure)

    def _counterpart(self, old: Node) -> Node | None:
        if old.id in self._now:
            return self._now[old.id]
        same = self._after.graph.nodes("path = ? AND qualified = ?", old.path, old.qualified)
        return next((node for node in same if node.signature == old.signature), None)

    # Requests

    def _routing_files(self) -> set[str]:
        """Return the files to resolve again for the earlier routes. Most changes need none."""
        versions = self._versions
        having = Tables(self._after.graph.connection).routing_files()
        query = f"SELECT EXISTS (SELECT * FROM edges WHERE kind = {EdgeKind.REQUESTS:d})"
        had_routes = any(_has_terms(self._before, path) for path in versions.paths)
        if not (had_routes and (having or self._after.graph.count(query))):
            return set()
        edited = [each for each in self._now.values() if each and each.kind not in Kind.FUNCTIONS]
        return having.intersection(versions.files_naming({node.name for node in edited})) | {
            *versions.paths
        }

    def _check_requests(self) -> None:
        answered = {(link.path, link.line) for link in _requests(self._after)}
        for link in _requests(self._before):
            line = self._versions.line_now(link.path, link.line)
            if line and (link.path, line) not in answered:
                route = self._before.graph.node(link.target).name
                # If the handler is still there, it may be registered in a way that is not known.
                self._add(
                    link.path,
                    line,
                    f"no route answers it; `{route}` did",
                    is_sure=self._is_gone(link),
                )

    def _is_gone(self, request: Link) -> bool:
        """False if the handler remains with no route: Brevi may not see how it is registered."""
        before, after = self._before.graph, self._after.graph
        links = before.links_from(before.node(request.target), [EdgeKind.HANDLES])
        handlers = [
            self._counterpart(before.node(e.target)) for e in links if e.evidence == "route"
        ]
        return not any(
            handler
            and not after.links_to(handler.id, [EdgeKind.HANDLES])
            and self._after.references.rows_to(handler.id)
            for handler in handlers
        )


def _requests(version: Version) -> Iterator[Link]:
    for route in version.graph.nodes("symbols.id IN (SELECT id FROM routes)"):
        yield from version.graph.links_to(route.id, [EdgeKind.REQUESTS])


def _has_terms(version: Version, path: str) -> bool:
    if not version.graph.language(path):
        return False
    return any(
        type(each).__name__ == "Symbolic"
        for each in version.resolver.project.load(path).expressions
    )


def _facts(version: Version, node: Node) -> Declaration:
    declarations = version.resolver.project.load(node.path).declarations
    return next(each for each in declarations if each.id == node.id)


def _fits(version: Version, method: Node, base: Node) -> bool:
    """Whether a method can take all the arguments that a call of its base may pass."""
    own, wanted = _facts(version, method).parameters, _facts(version, base).parameters
    if any(each.passing in (Passing.REST, Passing.KEYWORD_REST) for each in (*own, *wanted)):
        return True
    required = sum(not each.optional for each in own)
    may_ignore = checking_of(method.path).override_may_take_fewer
    return required <= len(wanted) and (may_ignore or len(own) >= len(wanted))
