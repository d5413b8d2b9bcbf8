"""Computes the features that rank the candidate files and their symbols.

A feature gives each candidate a number from 0 to 1. One that it does not list has 0.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable
from posixpath import dirname
from typing import Final

from brevi.graph.languages import language_of
from brevi.graph.queries.index import Index, Node, per_revision
from brevi.graph.tasks.context import roles
from brevi.graph.tasks.context.bodies import (
    CALLABLE,
    Matcher,
    best_matches,
    by_names,
    by_phrases,
    by_terms,
)
from brevi.graph.tasks.context.candidates import Matches
from brevi.graph.tasks.context.leads import callees, callers, leads, relocated
from brevi.graph.tasks.context.scores import Scores, best_few, by_file, scaled
from brevi.graph.tasks.context.search import Search, idf, terms_of, weighted
from brevi.graph.tasks.context.task import read_task
from brevi.graph.vocabulary import spaced

_FRAME_INTEREST: Final = 1000
_HEAD_LINES: Final = 20
_PATHS: Final = "SELECT path FROM files WHERE language NOT NULL ORDER BY path"
_USES: Final = "SELECT count(*) FROM used JOIN files ON id = file WHERE path = ?"
_USERS: Final = (
    "SELECT id, (SELECT count(*) FROM used WHERE target = id) FROM symbols WHERE file = ?"
)


class Features:
    def __init__(self, index: Index, text: str) -> None:
        task = read_task(text, (path for (path,) in index.connection.execute(_PATHS)))
        task = task._replace(places=tuple(relocated(index, place) for place in task.places))
        self._index, self._task = index, task
        self.is_sentence = not (task.queries["prose"] or task.queries["code"])
        """Whether the task is only a title."""
        self._search = search = Search(index, task)
        self._matcher = Matcher(task, search.terms)
        self.matches = Matches(search)
        tests = best_matches(search, self._matcher.bodies(index, self.matches.tests))
        self._leads = leads(index, task, search) | {"called by tests": callees(index, tests)}
        led = {name: by_file(scores, index.node) for name, scores in self._leads.items()}
        self.paths = self.matches.candidates([self._given_paths(), *led.values()], led["frame"])
        self._bodies = list(self._matcher.bodies(index, self.paths))
        self.nodes = {body.node.id: body.node for body in self._bodies}
        self.of_symbols = self._of_text() | self._of_graph() | self._of_shape()
        self.of_files = self._of_files()
        self.relevant = {body.node.id for body in self._bodies if body.counts}
        """The symbols that hold a term of the task, or that a lead reaches."""
        for name in (*self._leads, "owner named"):
            self.relevant.update(id_ for id_, score in self.of_symbols[name].items() if score)

    def interest(self, node: Node) -> dict[int, float]:
        """Weigh a symbol's lines by their terms. A line in a stack trace outweighs any other."""
        first = max(node.start_line, 1)
        lines = self._index.lines(node.path)[first - 1 : node.end_line]
        terms = (self._matcher.terms(spaced(line.encode()).split()) for line in lines)
        weights = {n: self._search.weight("text", each) for n, each in enumerate(terms, first)}
        weights |= {p.line: _FRAME_INTEREST for p in self._task.places if p.path == node.path}
        return {number: weight for number, weight in weights.items() if weight}

    def _of_text(self) -> dict[str, Scores]:
        """How well each symbol's text and name match the task."""
        search, matching = self._search, [body for body in self._bodies if body.counts]
        features = {part: by_terms(query, matching) for part, query in search.queries.items()}
        named = {b.node.id: b.node.name for b in matching if not b.node.is_module}
        for part in ("text", "title"):
            features[f"name fits {part}"] = scaled({i: search.fit(part, named[i]) for i in named})
        # A term that is rare in the project may be everywhere in the candidates.
        rarity = idf((body.counts for body in matching), len(self._bodies))
        return features | {
            "rare terms": by_terms(weighted(self._task.queries["text"], rarity), matching),
            "exact names": by_names(self._task, matching),
            "phrase": by_phrases(search, matching),
            "owner fits title": self._of_owner(features["name fits title"]),
        }

    def _of_graph(self) -> dict[str, Scores]:
        """How near each symbol is to what the task names and matches."""
        index, best = self._index, best_matches(self._search, self._bodies)
        reached = self._leads | {
            "called by matches": callees(index, best),
            "calls matches": callers(index, best),
        }
        features = {
            name: scaled({id_: score for id_, score in scores.items() if id_ in self.nodes})
            for name, scores in reached.items()
        }
        return features | {
            # It is not scaled, or a doubtful request would count as a sure one.
            "pointed at": {i: s for i, s in reached["pointed at"].items() if i in self.nodes},
            "owner named": self._of_owner(features["named"]),
            "owner in title": self._of_owner(features["named in title"]),
        }

    def _of_shape(self) -> dict[str, Scores]:
        """How likely each symbol is to change, whatever the task."""
        users = {
            id_: math.log1p(count)
            for file in {node.file for node in self.nodes.values()}
            for id_, count in _user_counts(self._index, file)
        }
        return {
            "length": scaled({b.node.id: math.log1p(b.length) for b in self._bodies}),
            "branches": scaled({b.node.id: math.log1p(b.branches) for b in self._bodies}),
            "users": scaled(users),
            "function": {id_: 1 for id_, node in self.nodes.items() if node.kind in CALLABLE},
            "constructor": {id_: 1 for id_, node in self.nodes.items() if node.is_constructor},
            "top level": {id_: 1 for id_, node in self.nodes.items() if node.is_module},
        }

    def _of_owner(self, scores: Scores) -> Scores:
        return {id_: scores[n.parent] for id_, n in self.nodes.items() if n.parent in scores}

    def _of_files(self) -> dict[str, dict[str, float]]:
        search, lines, node = self._search, self._index.lines, self.nodes.__getitem__
        execute = self._index.connection.execute
        measures: dict[str, Callable[[str], float]] = {
            "coverage": lambda path: search.weight("text", search.counts.get(path, ())),
            "title coverage": lambda path: search.weight("title", search.counts.get(path, ())),
            "path": lambda path: search.weight("text", terms_of(path.rpartition(".")[0])),
            "folder in title": lambda path: search.weight("title", terms_of(dirname(path))),
            "name fits text": lambda path: search.fit("text", roles.title(path)),
            "name fits title": lambda path: search.fit("title", roles.title(path)),
            "named like tests": self._named_like_tests,
            "size": lambda path: math.log1p(search.lengths.get(path, 0)),
            "uses": lambda path: math.log1p(*execute(_USES, (path,)).fetchone()),
            "entry": roles.prominence,
            "template": lambda path: language_of(path) is None,
            "peripheral": roles.is_peripheral,
            "declarations": roles.is_declarations,
            "derived": lambda path: roles.is_derived(path, "\n".join(lines(path)[:_HEAD_LINES])),
        }
        features = {part: search.files(part, self.paths) for part in search.queries}
        for name, measure in measures.items():
            features[name] = {path: measure(path) for path in self.paths}
        branches = {body.node.id: float(body.branches) for body in self._bodies}
        features["branches"] = by_file(branches, node, lambda each: math.log1p(sum(each)))
        for name in ("users", "calls matches"):
            features[f"all {name}"] = by_file(self.of_symbols[name], node, math.fsum)
        for name in ("text", "title"):
            features[f"best few {name}"] = by_file(self.of_symbols[name], node, best_few)
        return {
            **{name: scaled(scores) for name, scores in features.items()},
            **{f"best {name}": by_file(scores, node) for name, scores in self.of_symbols.items()},
            "path given": self._given_paths(),
        }

    def _given_paths(self) -> dict[str, float]:
        """Score the files that the task names outside a trace. Namesakes share the score."""
        places = [place for place in self._task.places if not place.function]
        names = Counter(roles.stem(path) for path in {place.path for place in places})
        return {p.path: 1 if p.is_certain else 1 / names[roles.stem(p.path)] for p in places}

    def _named_like_tests(self, path: str) -> float:
        name, tests = roles.title(path).lower(), self.matches.tests
        return max((tests[test] for test in tests if name in roles.stem(test).lower()), default=0)


@per_revision
def _user_counts(index: Index, file: int) -> list[tuple[int, int]]:
    return index.connection.execute(_USERS, (file,)).fetchall()
