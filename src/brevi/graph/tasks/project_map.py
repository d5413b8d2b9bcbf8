"""The `map` query: a project's most central symbols, grouped by file, within a token budget."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain, zip_longest
from typing import Final, NamedTuple

from brevi.cost import cost_of_code
from brevi.errors import BreviError
from brevi.graph.answers import EntryPoint, Symbol
from brevi.graph.queries.entry_points import entry_points
from brevi.graph.queries.index import Index, Node
from brevi.graph.render import counted
from brevi.graph.tasks.centrality import centrality, file_sizes, unranked_files

_SIGNATURE_WIDTH: Final = 100
_CROWDING: Final = 8
"""A symbol's score is halved once this many symbols from its file rank above it."""


class MapEntry(NamedTuple):
    symbol: Symbol
    depth: int
    """Its nesting level: how many listed symbols enclose it."""
    rank: int
    """1 for the most central. An enclosing type comes just before its first member."""


class MapFile(NamedTuple):
    file: str
    entries: tuple[MapEntry, ...]
    """In order of line."""
    omitted: int


class Map(NamedTuple):
    files: tuple[MapFile, ...]
    """Ordered by each file's most central symbol."""
    omitted: int
    """The number of symbols that are not listed, in these files or others."""
    omitted_files: int
    entry_points: tuple[EntryPoint, ...] = ()
    """Some routes, commands and jobs, within a fifth of the budget."""
    entry_points_omitted: tuple[tuple[str, int], ...] = ()
    """The number of the others of each kind."""


def project_map(index: Index, budget: int | None) -> Map:
    order, counts = index.derived("map", lambda: _ranking(index))
    sizes = Counter(counts)
    # Reserve room for the closing line, with the largest counts that it could have.
    spent = cost_of_code(_omission(sizes.total(), len(sizes)))
    if budget is not None and budget < spent:
        raise BreviError(f"a map needs a budget of at least {spent} tokens")

    lead = _lead(list(entry_points(index).values()), budget and (budget - spent) // 5)
    spent += sum(map(cost_of_code, _entry_point_lines(lead)))
    files: dict[str, list[tuple[Node, MapEntry]]] = {}
    depths: dict[int, int] = {}
    for node in chain(map(index.node, order), _unranked(index)):
        for step in _with_enclosing(index, node, depths):
            depth = depths.get(step.parent or 0, -1) + 1
            entry = MapEntry(step.symbol(), depth, len(depths) + 1)
            spent += cost_of_code(_entry_line(entry))
            if step.path not in files:
                spent += cost_of_code(_heading(step.path, sizes[step.path]))
            if budget is not None and spent > budget:
                return _assembled(lead, files, sizes)
            depths[step.id] = depth
            files.setdefault(step.path, []).append((step, entry))
    return _assembled(lead, files, sizes)


def lines(answer: Map) -> Iterator[str]:
    """Render a map as text. The budget was measured on these lines."""
    yield from _entry_point_lines(answer)
    for file in answer.files:
        yield _heading(file.file, file.omitted)
        yield from map(_entry_line, file.entries)
    if answer.omitted:
        yield _omission(answer.omitted, answer.omitted_files)
    elif not answer.files:
        yield "No file declares a symbol."


def _lead(entries: list[EntryPoint], budget: int | None) -> Map:
    """Return a map of entry points alone. If not all fit, it has the shortest of each kind."""
    shortest = sorted(entries, key=lambda each: (each.name.count("/"), len(each.name)))
    kinds = list(dict.fromkeys(each.kind for each in entries))
    columns = [[each for each in shortest if each.kind == kind] for kind in kinds]
    in_turn = [each for row in zip_longest(*columns) for each in row if each]

    def with_first(count: int) -> Map:
        kept = set(in_turn[:count])
        left = Counter(each.kind for each in entries if each not in kept)
        return Map((), 0, 0, tuple(e for e in entries if e in kept), tuple(left.items()))

    def cost(count: int) -> int:
        return sum(map(cost_of_code, _entry_point_lines(with_first(count))))

    if budget is None:
        return with_first(len(entries))
    return with_first(bisect_right(range(1, len(entries) + 1), budget, key=cost))


def _entry_point_lines(answer: Map) -> Iterator[str]:
    omitted = dict(answer.entry_points_omitted)
    for kind in dict.fromkeys(each.kind for each in answer.entry_points):
        names = [each.name for each in answer.entry_points if each.kind == kind]
        more = [f"and {omitted[kind]:,} more"] if kind in omitted else []
        yield f"{counted(len(names) + omitted.get(kind, 0), kind)}: {', '.join(names + more)}"


def _ranking(index: Index) -> tuple[list[int], dict[str, int]]:
    """Return the ids of the ranked symbols, the best first, and how many each file has to list."""
    sizes, unranked = Counter(file_sizes(index)), unranked_files(index)
    own = (index.nodes_in(path) for path in sizes if path not in unranked)
    nodes = {node.id: node for node in chain.from_iterable(own)}
    routes = Counter(node.path for node in index.nodes("symbols.id IN (SELECT id FROM routes)"))
    return [node.id for node in _in_order(nodes, centrality(index, nodes))], sizes - routes


def _unranked(index: Index) -> Iterator[Node]:
    """Yield the symbols of tests and examples, which only a large budget has room for."""
    for path in sorted(unranked_files(index)):
        yield from index.nodes("path = ? AND parent IS NOT NULL AND kind != 'route'", path)


def _in_order(nodes: Mapping[int, Node], scores: Mapping[int, int]) -> list[Node]:
    """Sort by centrality, with a penalty so that no one file or overloaded name dominates."""
    ranked = sorted(
        (n for n in nodes.values() if not (n.is_module or n.is_route)), key=lambda n: -scores[n.id]
    )
    in_file: Counter[int] = Counter()
    overloads: Counter[tuple[int, str]] = Counter()
    worth = {}
    for node in ranked:
        name = node.file, node.qualified
        crowd = (_CROWDING + in_file[node.file]) * (1 + 3 * overloads[name])
        worth[node.id] = scores[node.id] // crowd
        in_file[node.file] += 1
        overloads[name] += 1
    return sorted(ranked, key=lambda node: -worth[node.id])


def _with_enclosing(index: Index, node: Node, listed: Mapping[int, int]) -> list[Node]:
    """Return the symbol and those around it that are not yet listed, the outermost first."""
    found = []
    while node.parent is not None and node.id not in listed:
        found.append(node)
        node = index.node(node.parent)
    return found[::-1]


def _assembled(
    lead: Map, files: Mapping[str, list[tuple[Node, MapEntry]]], sizes: Counter[str]
) -> Map:
    listed = []
    for path, entries in files.items():
        in_order = sorted(entries, key=lambda pair: (pair[0].line, pair[1].depth, pair[0].position))
        listed.append(MapFile(path, tuple(e for _, e in in_order), sizes[path] - len(entries)))
    shown = sum(map(len, files.values()))
    return Map(tuple(listed), sizes.total() - shown, len(sizes) - len(files), *lead[3:])


def _heading(path: str, omitted: int) -> str:
    return f"{path} (+{omitted})" if omitted else path


def _entry_line(entry: MapEntry) -> str:
    symbol = entry.symbol
    header = symbol.signature or f"{symbol.kind} {symbol.name}"
    if len(header) > _SIGNATURE_WIDTH:
        header = header[: _SIGNATURE_WIDTH - 3] + "..."
    return f"{'  ' * (entry.depth + 1)}{symbol.line} {header}"


def _omission(symbols: int, files: int) -> str:
    more = f"... and {symbols:,} more symbol{'s' * (symbols != 1)}"
    where = f"+N above, and {files:,} other file{'s' * (files != 1)}" if files else "+N above"
    return f"{more}: {where} (a greater budget, or outline, shows them)"
