"""From the changed paths to the tests, nearest first."""

from __future__ import annotations

import heapq
import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, takewhile
from pathlib import Path
from typing import Final, NamedTuple

from brevi.graph.facts import Kind
from brevi.graph.languages import kin, language_of, manifest_language
from brevi.graph.queries.index import Index, Node
from brevi.graph.snapshot.listing import list_project
from brevi.graph.snapshot.skipping import LOSSES
from brevi.graph.tasks.affected.changes import edit_of
from brevi.graph.tasks.affected.dependents import Dependents
from brevi.graph.tasks.affected.loading import Loading, loads_by_name
from brevi.graph.tasks.affected.mentions import Mentions
from brevi.graph.tasks.affected.project import CODE, Project
from brevi.graph.tasks.affected.records import ChangedFile, Doubt, Hop, SelectedFile, Selection
from brevi.graph.tasks.affected.steps import EDGE, GUESS
from brevi.graph.tasks.affected.worktree import differences
from brevi.graph.tasks.conventions import conventions_of, is_test_code, matches

_PROSE: Final = "*.md *.rst *.adoc LICENSE* COPYING* NOTICE* AUTHORS* CHANGELOG* README*"


class _Step(NamedTuple):
    distance: int
    node: Node
    hop: Hop | None = None
    previous: _Step | None = None

    def chain(self) -> Iterator[Hop]:
        step: _Step | None = self
        while step and step.hop:
            yield step.hop
            step = step.previous


def affected(index: Index, names: Sequence[str], since: str | None, start: Path) -> Selection:
    """Select for the files `names` and what differs from `since`; with neither, from HEAD."""
    root = index.snapshot.root
    earlier = differences(root, since) if since is not None or not names else {}
    selector = _Selector(Project(index))
    if earlier is None:
        selector.doubt(".", "git cannot say what has changed here")
    named = {path: None for name in names for path in _paths(index, name, start)}
    for path, text in sorted(((earlier or {}) | named).items()):
        selector.add(path, text)
    return selector.selection()


def _paths(index: Index, name: str, start: Path) -> list[str]:
    """A name is read from `start`, else from the root. A folder stands for its files."""
    root = index.snapshot.root
    written = posixpath.normpath(name.replace(os.sep, "/"))
    for base in (start, root):
        located = Path(os.path.realpath(base / written))
        if located.is_relative_to(root) and os.path.lexists(located):
            path = located.relative_to(root).as_posix()
            if not located.is_dir():
                return [path]
            prefix = "" if located == root else f"{path}/"
            return [file for file in list_project(root).files if file.startswith(prefix)] or [path]
    return [written]


class _Selector:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._loading = Loading(project)
        self._changed: list[ChangedFile] = []
        self._seeds: dict[str, list[_Step]] = {}
        self._doubts: list[Doubt] = []
        self._doubted: dict[str, int] = {}
        """The tests that a doubt selects, with how many folders each shares with its path."""
        self._prose: list[str] = []

    def add(self, path: str, earlier: bytes | None) -> None:
        project = self._project
        edit = None
        if matches(conventions_of(path).build, path):
            self.doubt(path, "it configures the build", language_of(path))
        if path not in project.modules:
            self._add_other(path, was_there=earlier is not None)
        elif path in project.broken or not (edit := edit_of(project, path, earlier)):
            self._seeds[path] = [_Step(0, node) for node in self._whole(path)]
            if path in project.broken:
                self.doubt(path, "it does not parse in full", language_of(path))
        symbols: list[str] = []
        if edit:
            symbols = [n.qualified for n in edit.changed] + [d.qualified for d in edit.deleted]
            classes = [node for node in edit.changed if node.kind in Kind.CLASSES]
            members = [member for cls in classes for member in project.index.members(cls)]
            seeds = self._seeds[path] = [_Step(0, node) for node in (*edit.changed, *members)]
            for gone in edit.deleted:
                mentions = Mentions(project, self._loading)
                for user in mentions.naming(gone.name, project.modules[path].language):
                    where = user.node.path, user.line, user.node.label
                    seeds.append(_Step(EDGE, user.node, Hop(*where, "names", gone.qualified)))
            if path in project.test_files and not seeds:
                seeds.append(_Step(0, project.modules[path]))
        self._changed.append(ChangedFile(path, tuple(dict.fromkeys(symbols))))

    def _whole(self, path: str) -> list[Node]:
        """Where an import runs nothing and may bring a whole package, only declarations count."""
        row, nodes = conventions_of(path), self._project.in_file[path]
        if row.is_packaged and not row.runs_on_import and not is_test_code(path):
            return [node for node in nodes if not node.is_module]
        return nodes

    def _add_other(self, path: str, *, was_there: bool) -> None:
        project = self._project
        language = language_of(path)
        covers = (name for name in project.unread if path.startswith(name))
        if not os.path.lexists(project.index.snapshot.root / path):
            if was_there:
                self.doubt(path, "it was deleted or renamed", language)
            else:
                self.doubt(path, "there is no such file")
        elif language:
            reason = project.unread.get(next(covers, ""), "ignored, or outside the project")
            self.doubt(path, f"it is not indexed ({reason})", language)
        elif matches(_PROSE, path) and not is_test_code(path) and not self._is_named(path):
            self._prose.append(path)
        else:
            self.doubt(path, "it is configuration or data", manifest_language(path))

    def _is_named(self, path: str) -> bool:
        name, tests = posixpath.basename(path), self._project.modules
        lines = self._project.index.lines
        return any(name in "\n".join(lines(file)) for file in tests if is_test_code(file))

    def doubt(self, path: str, reason: str, language: str | None = None) -> None:
        """Select every test of the language or, if that would be none, of the project."""
        every = self._project.test_files
        tests = {test for test in every if language_of(test) in kin(language)} or every
        scope = "every test" if tests == every else "every test in its language"
        self._doubts.append(Doubt(path, f"{reason}, so {scope} is selected"))
        for test in tests:
            pairs = zip(path.split("/"), test.split("/"), strict=False)
            shared = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
            self._doubted[test] = max(self._doubted.get(test, 0), shared)

    def selection(self) -> Selection:
        project = self._project
        seeds = [seed for each in self._seeds.values() for seed in each]
        reached = self._walk(seeds)
        if untested := self._untested(reached):
            fallbacks = [step for path in untested for step in self._loaded(path)]
            reached = self._walk([*seeds, *fallbacks])
        for path in self._prose:
            if not reached and not self._doubted:
                self.doubt(path, "it is not source code")
            else:
                self._doubts.append(Doubt(path, "it is prose that no test names, so it adds none"))
        languages = {each for path in self._seeds for each in kin(language_of(path))}
        for path, reason in project.unread.items():
            if reason in LOSSES and language_of(path) in languages:
                self.doubt(path, f"its calls are not known ({reason})", language_of(path))

        tests = [self._selected(path, steps) for path, steps in reached.items()]
        tests.sort(key=lambda test: _rank(test, reached[test.file]))
        others = sorted(self._doubted.keys() - reached, key=lambda t: (-self._doubted[t], t))
        tests += [SelectedFile(path, None, self._functions(path), True, ()) for path in others]
        doubts = tuple(sorted(set(self._doubts)))
        return Selection(tuple(self._changed), tuple(tests), doubts, len(project.test_files))

    def _untested(self, reached: dict[str, list[_Step]]) -> list[str]:
        """Return the changed files from which no test is reached, but which one loads."""
        project = self._project
        found = []
        for path, seeds in self._seeds.items():
            alone = reached if len(self._seeds) == 1 else self._walk(seeds, first_only=True)
            if alone:
                continue
            if self._walk(self._loaded(path), first_only=True):
                reason = "no test is known to run the change, so those that load the file are"
                self._doubts.append(Doubt(path, f"{reason} selected"))
                found.append(path)
            elif is_test_code(path) or loads_by_name(project, project.modules[path].language):
                self.doubt(path, "no test imports it, but one may load it", language_of(path))
        return found

    def _loaded(self, path: str) -> list[_Step]:
        """A file is loaded by an import or, where none is needed, by naming one of its classes."""
        kinds = {Kind.MODULE} if conventions_of(path).needs_import else {Kind.MODULE, *Kind.CLASSES}
        return [_Step(GUESS, node) for node in self._project.in_file[path] if node.kind in kinds]

    def _walk(self, seeds: Iterable[_Step], *, first_only: bool = False) -> dict[str, list[_Step]]:
        """Return the steps that end in each test file, nearest first."""
        dependents = Dependents(self._project, self._loading)
        order = count()
        queue = sorted((seed.distance, next(order), seed) for seed in seeds)
        best = {seed.node.id: distance for distance, _, seed in reversed(queue)}
        done: set[int] = set()
        reached: dict[str, list[_Step]] = defaultdict(list)
        while queue and not (first_only and reached):
            distance, _, step = heapq.heappop(queue)
            if step.node.id in done:
                continue
            done.add(step.node.id)
            if self._project.runs_in_test(step.node):
                reached[step.node.path].append(step)
            for node, line, relation, length in dependents.of(step.node):
                if (further := distance + length) < best.get(node.id, further + 1):
                    best[node.id] = further
                    hop = Hop(node.path, line, _label(node), relation, _label(step.node))
                    heapq.heappush(queue, (further, next(order), _Step(further, node, hop, step)))
        return reached

    def _selected(self, path: str, steps: list[_Step]) -> SelectedFile:
        project = self._project
        functions: list[str] = []
        nearest = None
        for step in steps:
            node = step.node
            found = [node.qualified] if project.is_test(node) else []
            if node.is_module or node.kind in Kind.CLASSES:
                prefix = "" if node.is_module else f"{node.qualified}."
                found = [name for name in self._functions(path) if name.startswith(prefix)]
            functions += found
            nearest = nearest or (step if found or node.is_module else None)
        whole = path in self._doubted or not functions or any(s.node.is_module for s in steps)
        if whole:
            functions += self._functions(path)
        nearest = steps[0] if steps[0].distance == 0 else nearest or steps[0]
        chain = tuple(nearest.chain())
        return SelectedFile(path, nearest.distance, tuple(dict.fromkeys(functions)), whole, chain)

    def _functions(self, path: str) -> tuple[str, ...]:
        nodes = (node for node in self._project.in_file[path] if node.kind in CODE)
        return tuple(node.qualified for node in nodes if self._project.is_test(node))


def _rank(test: SelectedFile, steps: list[_Step]) -> tuple[int, int, str]:
    """Of two files that are equally near, the one with more code at that distance is first."""
    distance = test.distance or 0
    return distance, -sum(step.distance <= distance for step in steps), test.file


def _label(node: Node) -> str:
    return node.path if node.is_module else node.qualified
