"""Follows what the task names into the graph: symbols, stack frames and requests, then calls."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Final

from brevi.graph.conventions.testing import is_test_code
from brevi.graph.queries.index import Index, Node
from brevi.graph.tasks.context import roles
from brevi.graph.tasks.context.bodies import CALLABLE
from brevi.graph.tasks.context.places import Place
from brevi.graph.tasks.context.scores import Scores, leaders
from brevi.graph.tasks.context.search import Search, terms_of
from brevi.graph.tasks.context.task import IN_PROSE, IN_TITLE, Task

_PLAIN_WORD: Final = 0.25
"""How likely a word of prose is to name the symbol that is spelled like it."""
_SEEDS: Final = 12
_MOST_FRAMES: Final = 30
_MOST_NAMESAKES: Final = 100
_MOST_CALLERS: Final = 50
_TARGETS: Final = "SELECT DISTINCT target FROM edges WHERE file = ? AND line BETWEEN ? AND ?"
_SOURCES: Final = "SELECT source FROM edges WHERE target = ? LIMIT ?"


def leads(index: Index, task: Task, search: Search) -> dict[str, Scores]:
    named, in_prose, in_title = _named(index, task, search)
    frames = list(dict.fromkeys(_frames(index, task.places)))
    framed = {symbol: 1 / depth for depth, symbol in enumerate(frames, 1)}
    handling = _handlers(index, task)
    called = callees(index, named)
    return {
        "named": named,
        "named in prose": in_prose,
        "named in title": in_title,
        "inner frame": framed,
        "frame": dict.fromkeys(frames, 1),
        "pointed at": handling | dict.fromkeys(frames[:1] if task.is_trace else (), 1),
        "called by named": called,
        "two calls from named": callees(index, called),
        "called by frame": callees(index, framed | handling),
    }


def callees(index: Index, seeds: Mapping[int, float]) -> Scores:
    """Pass the best seeds' scores to what they use. A class passes on what its methods use."""
    scores: Scores = defaultdict(float)
    for seed in map(index.node, leaders(seeds, _SEEDS)):
        rows = index.connection.execute(_TARGETS, (seed.file, seed.start_line, seed.end_line))
        targets = [target for (target,) in rows if target != seed.id]
        for target in targets:
            scores[target] += seeds[seed.id] / math.sqrt(len(targets))
    return scores


def callers(index: Index, seeds: Mapping[int, float]) -> Scores:
    """Pass the best seeds' scores to their users, unless they have too many to tell anything."""
    scores: Scores = defaultdict(float)
    for seed in leaders(seeds, _SEEDS):
        rows = index.connection.execute(_SOURCES, (seed, _MOST_CALLERS)).fetchall()
        sources = {source for (source,) in rows} - {seed} if len(rows) < _MOST_CALLERS else ()
        for source in sources:
            scores[source] += seeds[seed] / math.sqrt(len(sources))
    return scores


def relocated(index: Index, place: Place) -> Place:
    """Move a frame to the function that it names, if its line is outside that function.

    The trace may come from another version of the code.
    """
    named = (
        index.nodes("path = ? AND name = ?", place.path, place.function) if place.function else []
    )
    named = [node for node in named if node.kind in CALLABLE]
    if not named or any(node.start_line <= place.line <= node.end_line for node in named):
        return place
    return place._replace(line=min((n.line for n in named), key=lambda at: abs(at - place.line)))


def _named(index: Index, task: Task, search: Search) -> tuple[Scores, Scores, Scores]:
    """Score the symbols named anywhere, as code in a sentence, and in the title.

    Namesakes share a name's weight.
    """
    named: Scores = {}
    in_prose: Scores = {}
    in_title: Scores = {}
    is_rare = "name = ?1 AND (SELECT count(*) FROM symbols WHERE name = ?1) <= ?2"
    for name, mention in task.mentions.items():
        nodes = index.nodes(f"{is_rare} AND parent IS NOT NULL", name, _MOST_NAMESAKES)
        for owner in sorted(mention.owners) if not nodes else ():
            nodes += index.nodes("name = ? AND qualified = ?", name, f"{owner}.{name}")
        nodes = [node for node in nodes if not is_test_code(node.path)]
        nodes = (
            [node for node in nodes if _owner(node) in mention.owners]
            or [node for node in nodes if _owner(node) in task.mentions]
            or nodes
        )
        rarity = max((search.idf.get(term, 0) for term in terms_of(name)), default=0)
        certainty = 1 if mention.is_code else _PLAIN_WORD
        for node in nodes:
            named[node.id] = certainty * math.sqrt(rarity / len(nodes))
            if mention.is_code and mention.prominence >= IN_PROSE:
                in_prose[node.id] = named[node.id]
            if mention.prominence == IN_TITLE:
                in_title[node.id] = named[node.id] / math.sqrt(certainty)
    return named, in_prose, in_title


def _handlers(index: Index, task: Task) -> Scores:
    """Score the handlers of the task's requests. A path with no method may be only a link."""
    if not task.requests:
        return {}
    from brevi.graph.queries.routes import handlers

    scores: Scores = {}
    for request, route, handler in handlers(index, task.requests):
        # A route such as `/{page}` also answers `/tmp`.
        is_specific = not set(route.name.split("/")[1:]).isdisjoint(request.split("/")[1:])
        certainty = (" " in request, is_specific).count(True) ** 2 / 4
        if certainty and not (roles.is_peripheral(handler.path) or is_test_code(handler.path)):
            scores.setdefault(handler.id, certainty / (1 + task.requests.index(request)))
    return scores


def _owner(node: Node) -> str:
    return node.full_name.rpartition(".")[0].rpartition(".")[2]


def _frames(index: Index, places: tuple[Place, ...]) -> Iterator[int]:
    for path, line, is_certain, _ in places[:_MOST_FRAMES]:
        is_in_source = is_certain and not is_test_code(path) and 0 < line <= len(index.lines(path))
        if is_in_source and (node := innermost(index, path, line)):
            yield node.id


def innermost(index: Index, path: str, line: int) -> Node | None:
    """Return the function that holds a line, or else the nearest symbol around it."""
    holds = "path = ? AND (parent IS NULL OR ? BETWEEN start_line AND end_line)"
    return max(index.nodes(holds, path, line), key=_depth, default=None)


def _depth(node: Node) -> tuple[bool, bool, int]:
    return node.kind in CALLABLE, not node.is_module, node.start_line
