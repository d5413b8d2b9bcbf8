"""Lists what the walk did not reach."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from brevi.graph.answers import Symbol
from brevi.graph.queries.index import Index, Node, cut, symbols
from brevi.graph.queries.ordering import is_in_test
from brevi.graph.queries.references import References
from brevi.graph.queries.traversal import closure
from brevi.graph.sync.batches import collector_paused
from brevi.graph.tasks.unused.liveness import Liveness
from brevi.graph.tasks.unused.walk import Level
from brevi.graph.uses import Role


class Unused(NamedTuple):
    """Each list is in order of position, and leaves out the members of a type that it has."""

    symbols: tuple[Symbol, ...]
    """What nothing reaches. A file has the kind `module`, and is followed by its symbols."""
    only_imported: tuple[Symbol, ...]
    """What nothing reaches, but can go only with an import or an export in a file that stays."""
    only_tested: tuple[Symbol, ...]
    omitted: dict[str, int]
    """For each list above that a limit cut, the number of entries left out."""


@collector_paused()
def unused(index: Index, paths: Collection[str], limit: int | None) -> Unused:
    """`paths` are files and folders, from the project's root. With none, all are listed."""
    liveness = Liveness(index, References(index))
    liveness.settle()
    starts = tuple(f"{path}/".lstrip("/") for path in paths or [""])
    nodes = [node for node in _in_order(liveness) if f"{node.path}/".startswith(starts)]
    omitted: dict[str, int] = {}

    def first(name: str, level: Level) -> tuple[Symbol, ...]:
        kept, more = cut([node for node in nodes if _is_listed(liveness, node, level)], limit)
        omitted.update({name: more} if more else {})
        return symbols(kept)

    return Unused(
        symbols=first("symbols", Level.UNUSED),
        only_imported=first("only_imported", Level.IMPORTED),
        only_tested=first("only_tested", Level.TESTED),
        omitted=omitted,
    )


def left_unused(index: Index, references: References, lost: Collection[int]) -> list[Node]:
    """Return those of `lost` that nothing reaches now, and what only they lead to."""
    lost = [each for each in lost if not _is_tested(index.node(each), references)]
    if not lost:
        return []
    liveness = Liveness(index, references)
    liveness.settle(lost)

    def unreached(symbols: Iterable[int]) -> list[int]:
        return [each for each in symbols if liveness.level(each) >= Level.IMPORTED]

    found = set(closure(0, lambda at: unreached(liveness.used_by(at) if at else lost)))
    nodes = (node for node in _in_order(liveness) if node.id in found)
    return [node for node in nodes if _is_listed(liveness, node, liveness.level(node.id))]


def _is_tested(node: Node, references: References) -> bool:
    users = (path for path, row in references.rows_to(node.id) if row[2] != Role.IMPORT)
    return is_in_test(node.path) or any(map(is_in_test, users))


def _in_order(liveness: Liveness) -> Iterator[Node]:
    for file in liveness.outline.files.values():
        yield file.module
        yield from file.nodes


def _is_listed(liveness: Liveness, node: Node, level: Level) -> bool:
    if liveness.level(node.id) != level:
        return False
    if node.parent is None:
        return node.id in liveness.listable
    outline = liveness.outline
    if not outline.nodes[node.parent].is_module and liveness.level(node.parent) == level:
        return False
    # A method that is written outside its type must be deleted with it.
    owner = outline.owner[node.id].id
    goes_with_type = owner != node.parent and owner in liveness.listable
    return node.id in liveness.listable or (goes_with_type and liveness.level(owner) == level)
