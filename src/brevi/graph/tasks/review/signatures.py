"""Finds the uses that a changed signature broke, where the resolver reports no fault.

Each check compares the two signatures, and blames the places that stayed as they were.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from brevi.graph.conventions.checking import checking_of
from brevi.graph.edges import FLOW, TEST_FLOW
from brevi.graph.expressions import SPREAD, Call, TupleOf
from brevi.graph.facts import Kind, Passing
from brevi.graph.queries.index import Node
from brevi.graph.queries.references import Use
from brevi.graph.tasks.review.findings import Findings
from brevi.graph.tasks.review.symbols import SIGNATURE, Change
from brevi.graph.tasks.review.versions import Version, Versions
from brevi.graph.uses import Role

_IS_PRIVATE: Final = re.compile(r"^[^(=]*\bprivate ")
_IS_PLAIN_LIST: Final = re.compile(r"[\w .,()?!]+")


class SignatureCheck:
    def __init__(self, versions: Versions, findings: Findings) -> None:
        self._versions, self._add = versions, findings.add
        self._before, self._after = versions.before, versions.after

    def run(self, changes: list[Change]) -> None:
        for kind, old, new in changes:
            if old and new and kind == SIGNATURE:
                checking = checking_of(new.path)
                if checking.private_is_within_file:
                    self._check_privacy(old, new)
                if new.kind in Kind.FUNCTIONS and checking.counts_results:
                    self._check_results(old, new)
                if new.kind in Kind.FUNCTIONS and checking.selects_by_arguments:
                    self._check_arguments(old, new)

    def _check_privacy(self, old: Node, new: Node) -> None:
        if _IS_PRIVATE.match(new.signature) and not _IS_PRIVATE.match(old.signature):
            for use in self._after.references.to([new.id]):
                is_typed = use.evidence not in (FLOW, TEST_FLOW) and use.role <= Role.IMPORT
                if use.path != new.path and use.name == new.name and is_typed:
                    is_sure = checking_of(use.path) == checking_of(new.path)
                    self._add(use.path, use.line, f"`{new.label}` is private now", is_sure=is_sure)

    def _check_results(self, old: Node, new: Node) -> None:
        """In Go, an assignment that fitted one number of results fits no other."""
        had, has = _count_results(self._before, old), _count_results(self._after, new)
        assigned = re.compile(rf"[\w\]] :?= (?:\w+(?:\(\))?\.)*{re.escape(new.name)}\(")
        problem = f"the assignment does not fit the results of `{new.signature}`"
        for use, line, targets in self._kept_calls(old) if had and had != has else ():
            if new in targets and assigned.search(self._after.graph.line(use.path, line)):
                self._add(use.path, line, problem, is_sure=True)

    def _check_arguments(self, old: Node, new: Node) -> None:
        before, after = self._before, self._after
        took = _arities(before, old)
        namesakes = after.graph.nodes("qualified = ?", new.qualified)
        takes = [_arities(after, each) for each in namesakes]
        for use, line, targets in self._kept_calls(old):
            counts = _counts(before, use.path, use.line, use.name)
            is_disjoint = bool(took) and all(e and e.isdisjoint([*took, *counts]) for e in takes)
            is_same = counts and counts == _counts(after, use.path, line, use.name)
            if is_same and (not targets or (is_disjoint and set(targets) <= set(namesakes))):
                problem = f"the call does not fit `{new.signature}`"
                is_sure = is_disjoint and not after.problems(new.path)
                self._add(use.path, line, problem, is_sure=is_sure)

    def _kept_calls(self, old: Node) -> Iterator[tuple[Use, int, list[Node]]]:
        """Yield each earlier call on a line that stayed, its line now, and what it calls now."""
        for use in self._before.references.to([old.id]):
            line = self._versions.line_now(use.path, use.line)
            if line and use.role == Role.CALL and use.evidence not in (FLOW, TEST_FLOW):
                now = self._after.references.in_file(use.path, [line])
                targets = [self._after.graph.node(e.target) for e in now if e.name == use.name]
                yield use, line, targets


def _arities(version: Version, function: Node) -> set[int]:
    """Return the numbers of arguments that a function takes, if it takes them by position alone."""
    parameters = version.declaration(function).parameters
    # Ruby's facts do not say how a parameter is passed.
    is_unclear = function.language == "ruby" and not _IS_PLAIN_LIST.fullmatch(function.signature)
    if is_unclear or any(each.passing != Passing.POSITION for each in parameters):
        return set()
    return set(range(sum(not each.optional for each in parameters), len(parameters) + 1))


def _counts(version: Version, path: str, line: int, name: str) -> list[int]:
    """Return the number of arguments in each call of a name on a line."""
    facts = version.facts(path)
    sites = [each for each in facts.sites if each.line == line and each.name == name]
    calls = [facts.expressions[each.expression] for each in sites]
    return [len(e.arguments) for e in calls if type(e) is Call and SPREAD not in e.labels]


def _count_results(version: Version, function: Node) -> int:
    ref = version.declaration(function).type
    result = version.facts(function.path).expressions[ref]
    return len(result.items) if type(result) is TupleOf else int(bool(ref))
