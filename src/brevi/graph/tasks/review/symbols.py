"""Pairs the symbols of each changed file with those that it had, and says how each changed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator
from typing import Final, NamedTuple

from brevi.graph.facts import Kind
from brevi.graph.queries.index import Index, Node
from brevi.graph.tasks.review.versions import Versions

REMOVED: Final = "removed"
SIGNATURE: Final = "signature"
BODY: Final = "body"
ADDED: Final = "added"

_VALUES: Final = (Kind.VARIABLE, Kind.FIELD)


class Change(NamedTuple):
    kind: str
    old: Node | None
    new: Node | None

    @property
    def node(self) -> Node:
        node = self.new or self.old
        assert node is not None
        return node


def changes(versions: Versions) -> list[Change]:
    return [each for path in versions.paths for each in _in_file(versions, path)]


def _in_file(versions: Versions, path: str) -> Iterator[Change]:
    old, new = (_symbols(each.graph, path) for each in (versions.before, versions.after))
    pairs: dict[Node, Node] = {}
    # An overload's id is its position, so overloads are paired by their signatures first.
    _pair(old, new, pairs, lambda node: (node.qualified, node.kind, _signature(node)))
    _pair(old, new, pairs, lambda node: (node.qualified, node.is_module))
    kept = versions.kept_lines(path)
    edited = _holders(versions.before.graph, path, old, kept.keys())
    edited |= _holders(versions.after.graph, path, new, set(kept.values()))
    for before in old:
        after = pairs.get(before)
        if after is None:
            yield Change(REMOVED, before, None)
        elif _signature(before) != _signature(after):
            yield Change(SIGNATURE, before, after)
        elif before in edited or after in edited:
            yield Change(BODY, before, after)
    paired = set(pairs.values())
    yield from (Change(ADDED, None, after) for after in new if after not in paired)


def _symbols(index: Index, path: str) -> list[Node]:
    return [node for node in index.nodes("path = ?", path) if not node.is_route]


def _signature(node: Node) -> str:
    """A variable's value is its body."""
    heading = node.signature.partition("=")[0] if node.kind in _VALUES else node.signature
    return "".join(heading.split())


def _pair(
    old: list[Node], new: list[Node], pairs: dict[Node, Node], key: Callable[[Node], Hashable]
) -> None:
    taken = set(pairs.values())
    free: dict[Hashable, list[Node]] = defaultdict(list)
    for node in reversed(new):
        if node not in taken:
            free[key(node)].append(node)
    for node in old:
        if node not in pairs and free[key(node)]:
            pairs[node] = free[key(node)].pop()


def _holders(index: Index, path: str, nodes: list[Node], kept: Collection[int]) -> set[Node]:
    """Return the innermost symbol around each line that changed and is not blank."""
    innermost: dict[int, Node] = {}
    by_id = {node.id: node for node in nodes}
    for node in sorted(
        nodes, key=lambda node: (not node.is_module, node.start_line - node.end_line)
    ):
        # `self.size = 0` declares a field, but is a statement of its function.
        around = innermost.get(node.line)
        is_statement = around and around.kind in Kind.FUNCTIONS and around.id != node.parent
        if not (is_statement and node.kind in _VALUES and node.parent in by_id):
            innermost.update(dict.fromkeys(range(node.start_line, node.end_line + 1), node))
    lines = enumerate(index.lines(path), 1)
    return {innermost[n] for n, text in lines if n not in kept and text.strip() and n in innermost}
