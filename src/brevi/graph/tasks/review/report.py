"""Puts a review together, worst first."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from typing import Final, TypeVar

from brevi.errors import BreviError
from brevi.graph.facts import Kind
from brevi.graph.queries.index import Index, cut, symbols
from brevi.graph.queries.ordering import is_in_test
from brevi.graph.tasks.affected import select
from brevi.graph.tasks.review.breakage import UseCheck
from brevi.graph.tasks.review.findings import Findings
from brevi.graph.tasks.review.overrides import OverrideCheck
from brevi.graph.tasks.review.reach import Reach
from brevi.graph.tasks.review.records import Review
from brevi.graph.tasks.review.requests import RequestCheck
from brevi.graph.tasks.review.signatures import SignatureCheck
from brevi.graph.tasks.review.suspects import Suspects
from brevi.graph.tasks.review.symbols import (
    ADDED,
    BODY,
    MOVED,
    REMOVED,
    SIGNATURE,
    Change,
    Counterparts,
    changes,
    with_moves,
)
from brevi.graph.tasks.review.versions import Versions
from brevi.graph.tasks.worktree import differences, merge_base

T = TypeVar("T")

_WORST_FIRST: Final = (REMOVED, SIGNATURE, BODY, ADDED, MOVED)


def review(index: Index, since: str | None, limit: int | None) -> Review:
    root = index.snapshot.root
    earlier = differences(root, None if since is None else merge_base(root, since))
    if earlier is None:
        raise BreviError(f"{root}: review needs a git repository, to compare with a commit")
    omitted: dict[str, int] = {}

    def first(name: str, rows: Sequence[T]) -> tuple[T, ...]:
        kept, more = cut(rows, limit)
        omitted.update({name: more} if more else {})
        return tuple(kept)

    with closing(Versions(index, earlier)) as versions:
        found = changes(versions)
        findings, reach = _inspect(versions, found), Reach(versions)
        listed = sorted(_outermost(with_moves(versions, found)), key=_order)
        written = [each.node for each in listed if each.kind not in (REMOVED, MOVED)]
        code = [node for node in written if node.kind in Kind.FUNCTIONS]
        selection = select(index, earlier)
        unused = reach.left_unused()
        return Review(
            files=first("files", sorted(earlier)),
            broken=first("broken", findings.rows(is_sure=True)),
            doubtful=first("doubtful", findings.rows(is_sure=False)),
            changed=tuple(reach.describe(each, limit) for each in first("changed", listed)),
            tests=first("tests", [test.file for test in selection.tests]),
            test_files=selection.test_files,
            untested=symbols(first("untested", [n for n in code if not reach.is_tested(n)])),
            unused=symbols(first("unused", unused)),
            omitted=omitted,
        )


def _inspect(versions: Versions, found: list[Change]) -> Findings:
    findings, now = Findings(versions.after.graph), Counterparts(versions.after.graph, found)
    UseCheck(versions, Suspects(versions, found), findings).run()
    SignatureCheck(versions, findings).run(found)
    OverrideCheck(versions, now, findings).run(found)
    RequestCheck(versions, now, findings).run(found)
    return findings


def _outermost(found: list[Change]) -> list[Change]:
    """Leave out the members of a type that came or went, and a file that has a listed symbol."""
    came_or_went = [each for each in found if each.kind not in (SIGNATURE, BODY)]
    types = {(not each.new, each.node.id) for each in came_or_went if not each.node.is_module}
    inner = {each for each in came_or_went if (not each.new, each.node.parent) in types}
    files = {each.node.path for each in found if not each.node.is_module}
    return [
        each
        for each in found
        if each not in inner and not (each.node.is_module and each.node.path in files)
    ]


def _order(change: Change) -> tuple[object, ...]:
    node = change.node
    return is_in_test(node.path, node), _WORST_FIRST.index(change.kind), node.position
