"""Chooses the candidate files, and computes the features that rank them and their symbols.

A feature gives each candidate a number from 0 to 1. One that it does not list has 0.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import chain, islice
from posixpath import dirname
from typing import Final, TypeVar

from brevi.graph.conventions.testing import is_test_code
from brevi.graph.languages import language_of
from brevi.graph.queries.index import Index, Node
from brevi.graph.tasks.context import roles
from brevi.graph.tasks.context.bodies import Body, Matcher
from brevi.graph.tasks.context.leads import CALLABLE, Scores, callees, callers, leads, relocated
from brevi.graph.tasks.context.search import Search, leaders, terms_of
from brevi.graph.tasks.context.task import read_task
from brevi.graph.vocabulary import spaced, terms_of_word

K = TypeVar("K")

_BY_TEXT: Final = 20
_FEWEST_FILES: Final = 30
_BY_EACH_LEAD: Final = 3
_TEST_FILES: Final = 4
_USUAL_WORDS: Final = 100
_FRAME_INTEREST: Final = 1000
_PATHS: Final = "SELECT path FROM files WHERE language NOT NULL ORDER BY path"
_HEAD_LINES: Final = 20
_PARTS: Final = ("text", "title", "prose", "code", "message")
_USERS: Final = (
    "SELECT id, (SELECT count(*) FROM used WHERE target = id) FROM symbols WHERE file = ?"
)


class Features:
    def __init__(self, index: Index, text: str) -> None:
        task = read_task(text, (path for (path,) in index.connection.execute(_PATHS)))
        task = task._replace(places=tuple(relocated(index, place) for place in task.places))
        self._index, self._task = index, task
        self.search = search = Search(index, task)
        self.matcher = Matcher(search.terms, task.phrases)
        whole, title = (_scaled(search.files(part, search.counts)) for part in ("text", "title"))
        rough = {path: whole[path] + title[path] / 2 for path in whole}
        tests = {path: rough.pop(path) for path in whole if is_test_code(path)}
        self.matching = frozenset(rough)
        """The source files that hold a term of the task."""
        self._tests = {path: tests[path] for path in leaders(tests, _TEST_FILES)}
        self._leads = leads(index, task, search) | {"called by tests": self._tested()}
        self.bodies: dict[int, Body] = {}
        self.paths = self._candidates(rough)
        self.bodies = {
            body.node.id: body for path in self.paths for body in self.matcher.bodies(index, path)
        }
        self.of_symbols = self._of_symbols()
        self.of_files = self._of_files()
        reasons = (self.of_symbols[name].items() for name in (*self._leads, "owner named"))
        led = {id_ for id_, score in chain.from_iterable(reasons) if score}
        self.relevant = {i: body.node for i, body in self.bodies.items() if body.counts or i in led}
        """The symbols that hold a term of the task, or that a lead reaches."""

    def interest(self, node: Node) -> dict[int, float]:
        """Weigh a symbol's lines by their terms. A line in a stack trace outweighs any other."""
        text = "\n".join(self._index.lines(node.path)[max(node.start_line, 1) - 1 : node.end_line])
        weights = {
            number: self.search.weight("text", self.matcher.terms(line.split()))
            for number, line in enumerate(
                spaced(text.encode()).split(b"\n"), max(node.start_line, 1)
            )
        }
        weights |= {p.line: _FRAME_INTEREST for p in self._task.places if p.path == node.path}
        return {number: weight for number, weight in weights.items() if weight}

    def _tested(self) -> Scores:
        """Score what the best matching tests call."""
        bodies = [b for path in self._tests for b in self.matcher.bodies(self._index, path)]
        return callees(self._index, self._seeds(bodies))

    def _seeds(self, bodies: list[Body]) -> Scores:
        """Score bodies as starts for a step in the graph. Squaring lets the best ones dominate."""
        bodies = [body for body in bodies if body.node.language]
        text, title = (self._bm25(part, bodies) for part in ("text", "title"))
        return {id_: (text[id_] + title[id_]) ** 2 for id_ in text}

    def _candidates(self, rough: Mapping[str, float]) -> list[str]:
        """Take the files with the best text, and the best few by each other kind of evidence."""
        own = {path: score / 3 if _is_minor(path) else score for path, score in rough.items()}
        others = [
            self.search.files("message", own),
            {path: self.search.fit("text", roles.title(path)) * own[path] for path in own},
            {path: self.search.weight("text", self.search.counts[path]) for path in own},
            self._named_files(),
            *map(self._by_file, self._leads.values()),
        ]
        chosen = leaders(own, _BY_TEXT)
        for scores in others:
            sources = {p: score for p, score in scores.items() if score and not is_test_code(p)}
            chosen += leaders(sources, _BY_EACH_LEAD)
        found = {*chosen, *self._by_file(self._leads["frame"])}
        # A vague task may match few files. The largest are then the next most likely.
        spare = (
            path
            for path in leaders(self.search.lengths)
            if path not in found and not (is_test_code(path) or _is_minor(path))
        )
        return sorted([*found, *islice(spare, max(_FEWEST_FILES - len(found), 0))]) if found else []

    def _of_symbols(self) -> dict[str, Scores]:
        search, bodies = self.search, self.bodies
        nodes = {id_: body.node for id_, body in bodies.items()}
        matching = [body for body in bodies.values() if body.counts]
        features = {part: self._bm25(part, matching) for part in _PARTS}
        named = [body.node for body in matching if not body.node.is_module]
        for part in ("text", "title"):
            features[f"name fits {part}"] = _scaled({n.id: search.fit(part, n.name) for n in named})
        best = self._seeds(matching)
        spread = {
            "called by matches": callees(self._index, best),
            "calls matches": callers(self._index, best),
            "calls named": callers(self._index, self._leads["named"]),
        }
        for name, scores in (self._leads | spread).items():
            features[name] = _scaled({id_: scores[id_] for id_ in scores.keys() & nodes.keys()})
        named_ones, in_title = features["named"], features["named in title"]
        users = chain.from_iterable(
            self._index.connection.execute(_USERS, (file,))
            for file in {node.file for node in nodes.values()}
        )
        return features | {
            "phrase": self._phrases(matching),
            "owner named": {i: named_ones.get(n.parent or 0, 0) for i, n in nodes.items()},
            "owner in title": {i: in_title.get(n.parent or 0, 0) for i, n in nodes.items()},
            "length": _scaled({id_: math.log1p(body.length) for id_, body in bodies.items()}),
            "users": _scaled({id_: math.log1p(n) for id_, n in users if id_ in nodes}),
            "function": {id_: 1 for id_, node in nodes.items() if node.kind in CALLABLE},
            "constructor": {id_: 1 for id_, node in nodes.items() if node.is_constructor},
            "top level": {id_: 1 for id_, node in nodes.items() if node.is_module},
        }

    def _of_files(self) -> dict[str, dict[str, float]]:
        search, index = self.search, self._index
        measures: dict[str, Callable[[str], float]] = {
            "coverage": lambda path: search.weight("text", search.counts.get(path, ())),
            "title coverage": lambda path: search.weight("title", search.counts.get(path, ())),
            "folder": lambda path: search.weight("text", terms_of(dirname(path))),
            "folder in title": lambda path: search.weight("title", terms_of(dirname(path))),
            "name fits text": lambda path: search.fit("text", roles.title(path)),
            "name fits title": lambda path: search.fit("title", roles.title(path)),
            "named like tests": self._named_like_tests,
            "size": lambda path: math.log1p(search.lengths.get(path, 0)),
            "entry": roles.prominence,
            "template": lambda path: language_of(path) is None,
            "peripheral": roles.is_peripheral,
            "declarations": roles.is_declarations,
            "derived": lambda path: roles.is_derived(
                path, "\n".join(index.lines(path)[:_HEAD_LINES])
            ),
        }
        features = {part: search.files(part, self.paths) for part in _PARTS}
        features |= {
            name: {p: measure(p) for p in self.paths} for name, measure in measures.items()
        }
        features["all named"] = self._by_file(self.of_symbols["named"], math.fsum)
        features["all called by tests"] = self._by_file(
            self.of_symbols["called by tests"], math.fsum
        )
        features["all called by named"] = self._by_file(
            self.of_symbols["called by named"], math.fsum
        )
        features["all users"] = self._by_file(self.of_symbols["users"], math.fsum)
        best = {f"best {name}": self._by_file(scores) for name, scores in self.of_symbols.items()}
        scaled = {name: _scaled(scores) for name, scores in features.items()}
        return scaled | best | {"path given": self._named_files()}

    def _bm25(self, part: str, bodies: Iterable[Body]) -> Scores:
        """A very short body counts as half the usual length, or one word would make it the best."""
        return _scaled(
            {
                node.id: self.search.bm25(part, counts, max(length / _USUAL_WORDS, 0.5))
                for node, length, counts, _ in bodies
                if counts
            }
        )

    def _phrases(self, bodies: list[Body]) -> Scores:
        """Score the runs of three words that a body shares with the task, such as a message."""
        holders = Counter(phrase for body in bodies for phrase in body.phrases)
        weights = {
            phrase: math.fsum(self.search.idf.get(t, 0) for w in phrase for t in terms_of_word(w))
            / n
            for phrase, n in holders.items()
        }
        totals = {b.node.id: math.fsum(map(weights.__getitem__, b.phrases)) for b in bodies}
        half = 3 * math.log(2 + len(self.search.lengths))  # one phrase of three unique words
        return {id_: total / (total + half) for id_, total in totals.items()}

    def _named_files(self) -> dict[str, float]:
        """Score the files that the task names outside a trace. Namesakes share the score."""
        places = [place for place in self._task.places if not place.function]
        names = Counter(roles.stem(path) for path in {place.path for place in places})
        return {p.path: 1 if p.is_certain else 1 / names[roles.stem(p.path)] for p in places}

    def _named_like_tests(self, path: str) -> float:
        name = roles.title(path).lower()
        scores = self._tests.items()
        return max((s for test, s in scores if name in roles.stem(test).lower()), default=0)

    def _by_file(
        self, scores: Scores, combine: Callable[[list[float]], float] = max
    ) -> dict[str, float]:
        found = defaultdict(list)
        for id_, score in scores.items():
            found[
                (self.bodies[id_].node if id_ in self.bodies else self._index.node(id_)).path
            ].append(score)
        return {path: combine(values) for path, values in found.items()}


def _is_minor(path: str) -> bool:
    return roles.is_derived(path) or roles.is_peripheral(path)


def _scaled(scores: Mapping[K, float]) -> dict[K, float]:
    best = max(scores.values(), default=0) or 1
    return {key: score / best for key, score in scores.items()}
