"""Pairs the symbols of each changed file with those that it had, and says how each changed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import Final, NamedTuple

from brevi.graph.facts import Flag, Kind
from brevi.graph.queries.index import Index, Node
from brevi.graph.tasks.comments import tokens
from brevi.graph.tasks.review.versions import Version, Versions

REMOVED: Final = "removed"
SIGNATURE: Final = "signature"
BODY: Final = "body"
ADDED: Final = "added"
MOVED: Final = "moved"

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
        return next((node for node in same if _has_signature_of(node, old)), None)


def changes(versions: Versions) -> list[Change]:
    return [each for path in versions.paths for each in _in_file(versions, path)]


def _in_file(versions: Versions, path: str) -> Iterator[Change]:
    old, new = (_symbols(each.graph, path) for each in (versions.before, versions.after))
    pairs: dict[Node, Node] = {}
    # An overload's id is its position, so overloads are paired by their signatures first.
    _pair(old, new, pairs, lambda node: (node.qualified, node.kind, node.signature))
    _pair(old, new, pairs, lambda node: (node.qualified, node.kind, _signature(node)))
    _pair(old, new, pairs, lambda node: (node.qualified, node.is_module))
    old_text, new_text = _own_text(versions.before, path, old), _own_text(versions.after, path, new)
    old_calls, new_calls = _calling(versions.before, path), _calling(versions.after, path)
    for before in old:
        after = pairs.get(before)
        if after is None:
            yield Change(REMOVED, before, None)
        elif old_calls[before.id] != new_calls[after.id] or not _has_signature_of(before, after):
            yield Change(SIGNATURE, before, after)
        elif not _is_same_code(old_text[before.id], new_text[after.id], after):
            yield Change(BODY, before, after)
    paired = set(pairs.values())
    yield from (Change(ADDED, None, after) for after in new if after not in paired)


def with_moves(versions: Versions, found: list[Change]) -> list[Change]:
    """Join the removal and the addition of a symbol that went to another file as it was."""
    added = {
        (new.qualified, versions.after.code(new)): new
        for kind, _, new in found
        if new and kind == ADDED
    }
    moves = []
    for kind, old, _ in found:
        key = (old.qualified, versions.before.code(old)) if old and kind == REMOVED else ("", "")
        if new := added.pop(key, None):
            moves.append(Change(MOVED, old, new))
    halves = {half for _, old, new in moves for half in ((old, None), (None, new))}
    return [each for each in found if (each.old, each.new) not in halves] + moves


def _has_signature_of(one: Node, other: Node) -> bool:
    return one.signature == other.signature or _signature(one) == _signature(other)


def _is_same_code(old: list[str], new: list[str], node: Node) -> bool:
    def split(lines: list[str]) -> list[str]:
        return list(tokens("\n".join(lines), node.path, is_file=node.is_module))

    return old == new or split(old) == split(new)


def _symbols(index: Index, path: str) -> list[Node]:
    return [node for node in index.nodes_in(path) if not node.is_route]


def _signature(node: Node) -> str:
    """A variable's value is its body."""
    heading = node.signature.partition("=")[0] if node.kind in _VALUES else node.signature
    return "".join(tokens(heading, node.path)).replace(" ", "")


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


def _own_text(version: Version, path: str, nodes: list[Node]) -> dict[int, list[str]]:
    """Return each symbol's lines, less those that an inner symbol covers."""
    innermost: dict[int, Node] = {}
    ids = {node.id for node in nodes}
    for node in sorted(nodes, key=lambda n: (not n.is_module, n.start_line - n.end_line)):
        # `self.size = 0` declares a field, but is a statement of its function.
        around = innermost.get(node.line)
        is_statement = around and around.kind in Kind.FUNCTIONS and around.id != node.parent
        if not (is_statement and node.kind in _VALUES and node.parent in ids):
            innermost.update(dict.fromkeys(range(node.start_line, node.end_line + 1), node))
    found: dict[int, list[str]] = defaultdict(list)
    for number, line in enumerate(version.graph.lines(path) if nodes else (), 1):
        if number in innermost:
            found[innermost[number].id].append(line)
    return found
