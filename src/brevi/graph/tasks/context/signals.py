"""Computes the features that rank a file for a task, from its text and its neighbours.

Each signal gives every file a number from 0 to 1. `ranking.py` weighs them.
"""

from __future__ import annotations

import math
import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from posixpath import basename, dirname
from typing import Final

from brevi.graph.conventions.testing import is_test_code
from brevi.graph.queries.index import Index, Node
from brevi.graph.tasks.context.task import Task, terms_of
from brevi.graph.tasks.context.term_search import Matches

Signal = dict[str, float]

_USUAL_SYMBOL_LINES: Final = 25
_SEEDS: Final = 10
_CONTAINERS: Final = frozenset({"class", "interface", "namespace", "struct", "enum", "module"})
_ENTRIES: Final = frozenset({"__init__", "index", "lib", "mod"})
_PERIPHERY: Final = re.compile(
    r"(?:^|/)(?:_?examples?|samples?|demos?|docs?|bench\w*|jmh|scripts?|playground|fuzz\w*)/",
    re.IGNORECASE,
)
_PAIRS: Final = """
    SELECT edges.file, symbols.file, count(*) FROM edges JOIN symbols ON symbols.id = target
    WHERE edges.file != symbols.file GROUP BY 1, 2
"""


class Signals:
    def __init__(self, index: Index, task: Task, paths: Mapping[int, str]) -> None:
        self._index, self._task, self._paths = index, task, paths
        self.matches = Matches(index, paths.values(), task)
        self._tests = set(filter(is_test_code, paths.values()))
        self.sources = [path for path in paths.values() if path not in self._tests]
        self.nodes = {
            path: index.nodes("file = ? AND parent IS NOT NULL", file)
            for file, path in paths.items()
            if self.matches.texts[path].hits and path not in self._tests
        }
        self.bodies = {node: self._body(node) for nodes in self.nodes.values() for node in nodes}
        self.names = {node: self._name(node) for node in self.bodies}

    def all(self) -> dict[str, Signal]:
        texts = self.matches.texts
        usual = sum(texts[path].length for path in self.sources) / (len(self.sources) or 1) or 1
        text = {
            path: self.matches.score(
                ((term, len(lines)) for term, lines in hits.items()), length / usual
            )
            for path, (length, hits) in texts.items()
        }
        named = {path: self._path(path) for path in texts}
        uses, used_by = self._links()
        own = self._scaled(text)
        for path, value in self._scaled(named).items():
            own[path] += value
        tests = {path: text[path] + named[path] for path in self._tests}
        signals: dict[str, Mapping[str, float]] = {
            "text": text,
            "coverage": {path: self.matches.weight(texts[path].hits) for path in self.sources},
            "line": {p: max(self.matches.by_line(p).values(), default=0) for p in self.sources},
            "path": named,
            "file name": {path: self._fit(_title(path)) for path in self.sources},
            "body": self._best(self.bodies),
            "name": self._best(self.names),
            "declares": self._declares(),
            "used by matches": _spread(own, uses),
            "uses matches": _spread(own, used_by),
            "used by tests": _spread(tests, uses),
            "size": {path: math.log(texts[path].length) for path in self.sources},
            "links": {path: math.log1p(others.total()) for path, others in uses.items()},
            "entry": {path: _prominence(path) for path in self.sources},
            "periphery": {path: bool(_PERIPHERY.search(path)) for path in self.sources},
        }
        return {name: self._scaled(signal) for name, signal in signals.items()}

    def _scaled(self, signal: Mapping[str, float]) -> Signal:
        best = max((signal.get(path, 0) for path in self.sources), default=0) or 1
        return {path: signal.get(path, 0) / best for path in self.sources}

    def _path(self, path: str) -> float:
        return self.matches.weight(terms_of(path.rpartition(".")[0]))

    def _fit(self, name: str) -> float:
        """Weigh the terms that a name shares with the task, scaled by their share of the name."""
        terms = terms_of(name)
        shared = terms.intersection(self._task.terms)
        return self.matches.weight(shared) * len(shared) / len(terms) if shared else 0

    def _name(self, node: Node) -> float:
        is_written = node.name in self._task.words
        return self._fit(node.name) * (2 if is_written else 1)

    def _body(self, node: Node) -> float:
        if node.kind in _CONTAINERS:
            return 0
        counts = [
            (term, count)
            for term, lines in self.matches.texts[node.path].hits.items()
            if (count := bisect_right(lines, node.end_line) - bisect_left(lines, node.start_line))
        ]
        length = max(node.end_line - node.start_line, _USUAL_SYMBOL_LINES) / _USUAL_SYMBOL_LINES
        return self.matches.score(counts, length) if counts else 0

    def _best(self, scores: Mapping[Node, float]) -> Signal:
        return {
            path: max((scores[node] for node in nodes), default=0)
            for path, nodes in self.nodes.items()
        }

    def _declares(self) -> Signal:
        """Score the files that declare a word of the task. They split that word's weight."""
        files = defaultdict(set)
        for node in self.names:
            files[node.name].add(node.path)
        signal: Signal = defaultdict(float)
        for word in self._task.words:
            declarers = files[word]
            weight = self.matches.weight({word} | terms_of(word))
            for path in declarers:
                signal[path] += weight / math.sqrt(len(declarers))
        return signal

    def _links(self) -> tuple[dict[str, Counter[str]], dict[str, Counter[str]]]:
        uses: dict[str, Counter[str]] = defaultdict(Counter)
        used_by: dict[str, Counter[str]] = defaultdict(Counter)
        for source, target, count in self._index.connection.execute(_PAIRS):
            uses[self._paths[source]][self._paths[target]] = count
            used_by[self._paths[target]][self._paths[source]] = count
        return uses, used_by


def _spread(scores: Mapping[str, float], links: Mapping[str, Counter[str]]) -> Signal:
    """Pass the best files' scores to their neighbours, more to those with more edges."""
    signal: Signal = defaultdict(float)
    for rank, seed in enumerate(_leaders(scores), 1):
        shares = {path: math.sqrt(count) for path, count in links.get(seed, {}).items()}
        whole = math.fsum(shares.values())
        for path, share in shares.items():
            signal[path] += scores[seed] / rank * math.sqrt(share / whole)
    return signal


def _leaders(scores: Mapping[str, float]) -> Iterator[str]:
    ranked = sorted(scores, key=lambda path: (-scores[path], path))
    return (path for path in ranked[:_SEEDS] if scores[path])


def _prominence(path: str) -> float:
    """Favour a package's entry file, which often changes but has little text to match."""
    if _stem(path) not in _ENTRIES:
        return 0
    return 1 / max(path.removeprefix("src/").count("/"), 1) ** 2


def _title(path: str) -> str:
    """Return the file's name, or its folder's name if it is a package's entry file."""
    return _stem(dirname(path) if _stem(path) in _ENTRIES else path)


def _stem(path: str) -> str:
    return basename(path).partition(".")[0]
