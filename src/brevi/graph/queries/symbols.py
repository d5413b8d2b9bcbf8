"""The queries about declarations: search, show and outline."""

from __future__ import annotations

from typing import Final

from brevi.graph.answers import Definition, Matches, Outline, OutlineEntry
from brevi.graph.edges import EdgeKind
from brevi.graph.queries.index import Index, Node, cut, symbols
from brevi.graph.queries.status import problems
from brevi.graph.queries.traversal import DERIVES

_MINOR_KINDS: Final = frozenset({"field", "module", "prototype", "variable"})


def search(index: Index, text: str, limit: int | None) -> Matches:
    """Find the symbols that have every word of `text` in their full name or their doc line."""
    words = text.casefold().split()
    if not words:
        return Matches((), 0)
    # SQLite's own `lower` knows only ASCII.
    index.connection.create_function("casefold", 1, str.casefold, deterministic=True)
    haystack = "casefold(module || '.' || qualified || ' ' || doc)"
    longest = max(words, key=len)
    ranked = [
        (rank, node.kind in _MINOR_KINDS, len(node.name), node.position, node)
        for node in index.nodes(f"instr({haystack}, ?)", longest)
        if (rank := _rank(node, text.strip(), words)) is not None
    ]
    shown, omitted = cut(sorted(ranked), limit)
    return Matches(symbols(entry[-1] for entry in shown), omitted)


def _rank(node: Node, text: str, words: list[str]) -> int | None:
    """Return the index of the strictest test that the symbol passes, or None."""
    name, qualified, full = map(str.casefold, (node.name, node.qualified, node.full_name))
    described = f"{full} {node.doc.casefold()}"
    tests = (
        f".{node.full_name}".endswith(f".{text}"),
        f".{full}".endswith(f".{text.casefold()}"),
        name in words and all(word in qualified for word in words),
        name.startswith(words[0]) and all(word in name for word in words),
        all(word in name for word in words),
        all(word in qualified for word in words) and any(word in name for word in words),
        # Otherwise a module's or class's name would match everything inside it.
        all(word in described for word in words)
        and any(word.rpartition(".")[2] in f"{name} {node.doc.casefold()}" for word in words),
    )
    return tests.index(True) if any(tests) else None


def show(index: Index, nodes: list[Node], limit: int | None) -> tuple[Definition, ...]:
    """A route is followed by its handler."""
    links = [link for node in nodes for link in index.links_from(node, [EdgeKind.HANDLES])]
    handlers = dict.fromkeys(index.node(each.target) for each in links if each.evidence == "route")
    return tuple(_definition(index, node, limit) for node in (*nodes, *handlers))


def _definition(index: Index, node: Node, limit: int | None) -> Definition:
    start = max(node.start_line, 1)
    lines = index.lines(node.path)
    source, omitted = cut(lines[start - 1 : node.end_line or len(lines)], limit)
    upward = index.links_from(node, [EdgeKind.EXTENDS, EdgeKind.IMPLEMENTS])
    bases = {index.node(link.target) for link in upward + index.overridden_by(node.id)}
    derived = {index.node(link.source) for link in index.links_to(node.id, DERIVES)}
    return Definition(
        symbol=node.symbol(),
        start_line=start,
        source=tuple(source),
        omitted=omitted,
        bases=symbols(sorted(bases, key=lambda base: base.position)),
        derived=symbols(sorted(derived, key=lambda heir: heir.position)),
    )


def outline(index: Index, path: str, limit: int | None) -> Outline:
    nodes = {node.id: node for node in index.nodes("path = ? AND parent IS NOT NULL", path)}

    def depth(node: Node) -> int:
        return 1 + depth(nodes[node.parent]) if node.parent in nodes else 0

    shown, omitted = cut(list(nodes.values()), limit)
    entries = tuple(OutlineEntry(node.symbol(), depth(node)) for node in shown)
    own_problems = tuple(problem for problem in problems(index) if problem.file == path)
    return Outline(path, entries, omitted, own_problems)
