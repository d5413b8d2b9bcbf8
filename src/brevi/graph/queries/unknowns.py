"""Works out what an answer may be missing: unresolved calls, and files that were not fully read."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from typing import Final, NamedTuple

from brevi.graph.answers import Unknowns, UnresolvedCall
from brevi.graph.queries.index import Index, Node
from brevi.graph.queries.interfaces import unfollowed
from brevi.graph.queries.receivers import may_follow_receiver
from brevi.graph.queries.status import problems, skipped
from brevi.graph.queries.text_search import search
from brevi.graph.snapshot.skipping import LOSSES
from brevi.graph.store.schema import SETTLED_BY_FLOW

_SITES: Final = "SELECT path, line, source, name FROM unresolved JOIN files ON id = file"
_NEAR_LINES: Final = 5
"""A syntax error is reported on one line, but recovery may drop the statement around it."""


class Site(NamedTuple):
    path: str
    line: int
    source: int
    name: str


def possible_callers(index: Index, nodes: Iterable[Node]) -> set[Site]:
    """Return the unresolved calls that have the same name and language as one of `nodes`."""
    names = {(_called_as(index, node), node.language) for node in nodes if not node.is_module}
    query = f"{_SITES} WHERE name = ? AND language = ?"
    return {Site(*row) for name in names for row in index.connection.execute(query, name)}


def likely_callers(index: Index, nodes: Iterable[Node]) -> set[Site]:
    """Return the possible callers, less the calls on a receiver that cannot lead to the symbol."""
    namesakes: dict[tuple[str, str], list[Node]] = {}
    for node in dict.fromkeys(node for node in nodes if not node.is_module):
        namesakes.setdefault((_called_as(index, node), node.language), []).append(node)

    @cache
    def may_follow(name: tuple[str, str], path: str) -> bool:
        return any(may_follow_receiver(index, node, path) for node in namesakes[name])

    return {
        site
        for name, called in namesakes.items()
        for site in possible_callers(index, called[:1])
        if may_follow(name, site.path) or _is_bare(index, site)
    }


def _is_bare(index: Index, site: Site) -> bool:
    """Whether the line has the call's name without a receiver, or does not have it at all."""
    line, name = index.line(site.path, site.line), site.name
    if line.count(name) == line.count(f".{name}"):
        return name not in line
    return bool(re.search(rf"(?<![\w.])(?<!->){re.escape(name)}(?!\w)", line))


def possible_callees(index: Index, nodes: Iterable[Node]) -> set[Site]:
    """Return the unresolved calls that are written in `nodes`."""
    inside = {
        (source.file, source.id)
        for node in nodes
        for source in ([node] if node.is_module else [node, *index.members(node)])
    }
    query = f"{_SITES} WHERE file = ? AND NOT {SETTLED_BY_FLOW}"
    return {
        site
        for file in {file for file, _ in inside}
        for site in map(Site._make, index.connection.execute(query, (file,)))
        if (file, site.source) in inside
    }


def unknowns(
    index: Index,
    sites: set[Site],
    *,
    listed: int | None,
    deeper: bool,
    called: Iterable[Node] = (),
    unread: Iterable[str] = (),
) -> Unknowns:
    """Count the sites, and list the first `listed` of them (None: all).

    `called` are the symbols whose callers were asked for. `unread` are the incomplete files that
    bear on the answer.
    """
    calls = tuple(
        UnresolvedCall(path, line, index.node(source).label, name, index.line(path, line))
        for path, line, source, name in sorted(sites)[:listed]
    )
    names = tuple(sorted({site.name for site in sites}))
    interfaces = unfollowed(index, called)
    incomplete = len(_lost(index).union(problem.file for problem in problems(index)))
    return Unknowns(len(sites), names, calls, incomplete, deeper, interfaces, tuple(sorted(unread)))


def unread_callers(index: Index, nodes: Iterable[Node]) -> set[str]:
    """Return the files that have the name of one of `nodes` in a part that could not be read."""
    words = {_called_as(index, node) for node in nodes if not node.is_module}
    if not words:
        return set()
    lost = {path for path in _lost(index) if not path.endswith("/")}
    found = {path for path, _, _ in search(index.texts, words, lost)} if lost else set()
    for path, line, _ in problems(index):
        near = slice(max(line - 1 - _NEAR_LINES, 0), line + _NEAR_LINES if line else None)
        if not words.isdisjoint(re.findall(r"[\w$]+", "\n".join(index.lines(path)[near]))):
            found.add(path)
    return found


def unread_callees(index: Index, nodes: Iterable[Node]) -> set[str]:
    """Return the files in which a part of one of `nodes` could not be read."""
    lines: dict[str, list[int]] = {}
    for path, line, _ in problems(index):
        lines.setdefault(path, []).append(line)
    return {
        node.path
        for node in nodes
        for line in lines.get(node.path, ())
        if not line or node.is_module or node.start_line <= line <= node.end_line + 1
    }


def _called_as(index: Index, node: Node) -> str:
    return index.node(node.parent).name if node.is_constructor and node.parent else node.name


def _lost(index: Index) -> set[str]:
    return {entry.path for entry in skipped(index) if entry.reason in LOSSES}
