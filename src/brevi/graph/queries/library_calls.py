"""Finds the calls that leave for a library. They have no edge, so this reads the facts."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Final

from brevi.graph import expressions as ex
from brevi.graph.answers import LibraryCall
from brevi.graph.facts import Facts, Site, Use, decompress
from brevi.graph.queries.index import Index, Node
from brevi.graph.queries.references import References
from brevi.graph.store.tables import Tables
from brevi.graph.uses import Role

_RECEIVERS: Final = re.compile(r"(?:[\w$@]+(?:[?!&]?\.|->|::)){0,4}\Z")


def library_calls(index: Index, nodes: Iterable[Node]) -> list[LibraryCall]:
    """Return the first call of each written name in each file. Built-in functions are left out."""
    inside: dict[tuple[str, int], set[int]] = {}
    for node in nodes:
        sources = [node] if node.is_module else [node, *index.members(node)]
        for source in sources:
            inside.setdefault((source.path, source.file), set()).add(source.id)
    first: dict[tuple[str, str], LibraryCall] = {}
    for (path, file), ids in inside.items():
        for call in sorted(_in_file(index, path, file, ids)):
            first.setdefault((path, call.name), call)
    return list(first.values())


def _in_file(index: Index, path: str, file: int, sources: set[int]) -> Iterator[LibraryCall]:
    facts = decompress(Tables(index.connection).facts(file) or b"")
    query = "SELECT line, name FROM unresolved WHERE file = ?"
    unresolved = set(index.connection.execute(query, (file,)))
    used = References(index).settled(path)[0]
    for site in facts.sites:
        if facts.declarations[site.declaration].id in sources and _may_leave(facts, site):
            line = "".join(index.lines(path)[site.line - 1 : site.line]).encode()
            before = line[: site.column].decode(errors="ignore")
            is_own = (site.line, len(before) + 1) in used
            if not is_own and (site.line, site.name) not in unresolved:
                receivers = _RECEIVERS.search(before[-100:])
                yield LibraryCall(path, site.line, (receivers[0] if receivers else "") + site.name)


def _may_leave(facts: Facts, site: Site) -> bool:
    call = facts.expressions[site.expression]
    if site.use != Use.CALL or site.role != Role.CALL or type(call) is not ex.Call:
        return False
    callee = facts.expressions[call.callee]
    if type(callee) is ex.UnionOf and len(callee.options) == 1:
        callee = facts.expressions[callee.options[0]]
    return isinstance(callee, (ex.Member, ex.Import))
