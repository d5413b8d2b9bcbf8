"""Pairs the symbols of each changed file with those that it had, and says how each changed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import Final, NamedTuple

from brevi.graph.facts import Flag, Kind
from brevi.graph.queries.index import Index, Node
from brevi.graph.tasks.review.tokens import tokens_by_line
from brevi.graph.tasks.review.versions import Version, Versions

REMOVED: Final = "removed"
SIGNATURE: Final = "signature"
BODY: Final = "body"
ADDED: Final = "added"

_VALUES: Final = (Kind.VARIABLE, Kind.FIELD)
_CALLING: Final = Flag.STATIC | Flag.CLASS_METHOD | Flag.TAKES_RECEIVER | Flag.ABSTRACT


class Change(NamedTuple):
    kind: str
    old: Node | None
    new: Node | None

    @property
    def node(self) -> Node:
        node = self.new or self.old
        assert node is not None
        return node


class Counterparts:
    """Finds what each symbol of the earlier graph has become."""

    def __init__(self, after: Index, found: list[Change]) -> None:
        self._after = after
        self._changed = {each.old.id: each.new for each in found if each.old}

    def of(self, old: Node) -> Node | None:
        if old.id in self._changed:
            return self._changed[old.id]
        same = self._after.nodes("path = ? AND qualified = ?", old.path, old.qualified)
        return next((node for node in same if _signature(node) == _signature(old)), None)


def changes(versions: Versions) -> list[Change]:
    return [each for path in versions.paths for each in _in_file(versions, path)]


def _in_file(versions: Versions, path: str) -> Iterator[Change]:
    old, new = (_symbols(each.graph, path) for each in (versions.before, versions.after))
    pairs: dict[Node, Node] = {}
    # An overload's id is its position, so overloads are paired by their signatures first.
    _pair(old, new, pairs, lambda node: (node.qualified, node.kind, _signature(node)))
    _pair(old, new, pairs, lambda node: (node.qualified, node.is_module))
    bodies = _bodies(versions.before.graph, path, old), _bodies(versions.after.graph, path, new)
    calling = _calling(versions.before, path), _calling(versions.after, path)
    for before in old:
        after = pairs.get(before)
        if after is None:
            yield Change(REMOVED, before, None)
        elif (_signature(before), calling[0][before.id]) != (
            _signature(after),
            calling[1][after.id],
        ):
            yield Change(SIGNATURE, before, after)
        elif bodies[0][before] != bodies[1][after]:
            yield Change(BODY, before, after)
    paired = set(pairs.values())
    yield from (Change(ADDED, None, after) for after in new if after not in paired)


def _symbols(index: Index, path: str) -> list[Node]:
    return [node for node in index.nodes("path = ?", path) if not node.is_route]


def _signature(node: Node) -> str:
    """A variable's value is its body."""
    heading = node.signature.partition("=")[0] if node.kind in _VALUES else node.signature
    return "".join(token for _, token in tokens_by_line(heading, node.path)).replace(" ", "")


def _calling(version: Version, path: str) -> dict[int, object]:
    """Return what decides how each symbol is called. A decorator can change that."""
    declarations = version.facts(path).declarations if version.graph.language(path) else []
    return {
        each.id: (each.kind, each.flags & _CALLING, [(p.name, p.optional) for p in each.parameters])
        for each in declarations
    }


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


def _bodies(index: Index, path: str, nodes: list[Node]) -> dict[Node, list[str]]:
    """Return each symbol's own tokens: those on the lines that no inner symbol covers."""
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
    bodies: dict[Node, list[str]] = defaultdict(list)
    for line, token in (
        tokens_by_line("\n".join(index.lines(path)), path, is_file=True) if nodes else ()
    ):
        if line in innermost:
            bodies[innermost[line]].append(token)
    return bodies
