"""Lists what the walk did not reach."""

from __future__ import annotations

import hashlib
from collections.abc import Collection, Iterable
from typing import Final, NamedTuple

from brevi.graph.answers import Symbol
from brevi.graph.queries.index import Index, Node, cut, symbols
from brevi.graph.queries.references import References
from brevi.graph.queries.traversal import closure
from brevi.graph.tasks.unused.liveness import Liveness
from brevi.graph.tasks.unused.walk import Level

_LISTS: Final = {
    "symbols": Level.UNUSED,
    "only_imported": Level.IMPORTED,
    "only_tested": Level.TESTED,
}


class Unused(NamedTuple):
    """Each list is in order of position, and leaves out the members of a type that it has."""

    symbols: tuple[Symbol, ...]
    """What nothing reaches. A file has the kind `module`, and is followed by its symbols."""
    only_imported: tuple[Symbol, ...]
    """What nothing reaches, but can go only with an import or an export in a file that stays."""
    only_tested: tuple[Symbol, ...]
    omitted: dict[str, int]
    """For each list above that a limit cut, the number of entries left out."""


def unused(index: Index, paths: Collection[str], limit: int | None) -> Unused:
    """`paths` are files and folders, from the project's root. With none, all are listed."""
    found = index.derived(f"unused {_digest_of_other_files(index)}", lambda: _find(index))
    starts = tuple(f"{path}/".lstrip("/") for path in paths or [""])
    lists, omitted = {}, {}
    for name, ids in found.items():
        nodes = [node for node in map(index.node, ids) if f"{node.path}/".startswith(starts)]
        kept, omitted[name] = cut(nodes, limit)
        lists[name] = symbols(kept)
    return Unused(**lists, omitted={name: count for name, count in omitted.items() if count})


def left_unused(index: Index, references: References, lost: Collection[int]) -> list[Node]:
    """Return those of `lost` that nothing reaches now, and what only they lead to."""
    liveness = Liveness(index, references)
    liveness.settle(lost)

    def unreached(symbols: Iterable[int]) -> list[int]:
        return [each for each in symbols if liveness.level(each) >= Level.IMPORTED]

    found = set(closure(0, lambda at: unreached(liveness.used_by(at) if at else lost)))
    return [node for node in _listed(liveness) if node.id in found]


def _find(index: Index) -> dict[str, list[int]]:
    liveness = Liveness(index, References(index))
    liveness.settle()
    listed = _listed(liveness)
    return {
        name: [node.id for node in listed if liveness.level(node.id) == level]
        for name, level in _LISTS.items()
    }


def _digest_of_other_files(index: Index) -> str:
    """A template or a settings file may name a symbol, and its edit does not change the graph."""
    query = "SELECT path FROM files WHERE language NOT NULL"
    parsed = {path for (path,) in index.connection.execute(query)}
    others = [path for path in index.texts.files().paths if path not in parsed]
    digest = hashlib.sha256(ascii(others).encode())
    for path, text in index.texts.holding([b""], others):
        digest.update(f"{path!a} {len(text)} {text}".encode())
    return digest.hexdigest()


def _listed(liveness: Liveness) -> list[Node]:
    files = liveness.outline.production
    nodes = (node for file in files for node in (file.module, *file.nodes))
    return [node for node in nodes if liveness.level(node.id) and _is_listed(liveness, node)]


def _is_listed(liveness: Liveness, node: Node) -> bool:
    if node.parent is None:
        return node.id in liveness.listable
    outline, level = liveness.outline, liveness.level(node.id)
    if not outline.nodes[node.parent].is_module and liveness.level(node.parent) == level:
        return False
    # A method that is written outside its type must be deleted with it.
    owner = outline.owner[node.id].id
    goes_with_type = owner != node.parent and owner in liveness.listable
    return node.id in liveness.listable or (goes_with_type and liveness.level(owner) == level)
