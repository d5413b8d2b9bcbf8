"""Goes from the changed paths to the tests, nearest first."""

from __future__ import annotations

import os
import posixpath
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from brevi.graph.conventions.globs import matches
from brevi.graph.conventions.loading import loading_of
from brevi.graph.facts import Kind
from brevi.graph.languages import language_of
from brevi.graph.languages.formats import is_jinja
from brevi.graph.queries.index import Index
from brevi.graph.tasks.affected.changes import edit_of
from brevi.graph.tasks.affected.dependents import Dependents
from brevi.graph.tasks.affected.doubts import Doubts
from brevi.graph.tasks.affected.gaps import Gaps
from brevi.graph.tasks.affected.loading import Loading
from brevi.graph.tasks.affected.occurrences import Occurrences
from brevi.graph.tasks.affected.project import Project
from brevi.graph.tasks.affected.records import ChangedFile, Hop, SelectedFile, Selection
from brevi.graph.tasks.affected.source import WORD
from brevi.graph.tasks.affected.steps import LOADING, NOT_RULED_OUT
from brevi.graph.tasks.affected.suite import Suite
from brevi.graph.tasks.affected.walk import Step, Walk, label
from brevi.graph.tasks.worktree import differences
from brevi.prefixes import common_prefix_length


def affected(index: Index, names: Sequence[str], since: str | None, start: Path) -> Selection:
    """Select for the files `names` and what differs from `since`; with neither, from HEAD."""
    root = index.snapshot.root
    earlier = differences(root, since) if since is not None or not names else {}
    return select(index, earlier, names, start)


def select(
    index: Index,
    earlier: dict[str, bytes | None] | None,
    names: Sequence[str] = (),
    start: Path = Path(),
) -> Selection:
    """`earlier` is what `worktree.differences` gives."""
    project = Project(index)
    if earlier == {} and not names:
        return Selection((), (), (), len(Suite(project).files))
    selector = _Selector(project)
    if earlier is None:
        selector.doubts.add(".", "git cannot say what has changed here")
    named = {path: None for name in names for path in _paths(project, name, start)}
    for path, text in sorted(((earlier or {}) | named).items()):
        selector.add(path, text)
    return selector.selection()


def _paths(project: Project, name: str, start: Path) -> list[str]:
    """A name is read from `start`, else from the root. A folder stands for its files."""
    root = project.index.snapshot.root
    written = posixpath.normpath(name.replace(os.sep, "/"))
    for base in (start, root):
        located = Path(os.path.realpath(base / written))
        if located.is_relative_to(root) and os.path.lexists(located):
            path = located.relative_to(root).as_posix()
            if not located.is_dir():
                return [path]
            prefix = "" if located == root else f"{path}/"
            return [file for file in project.others.listed if file.startswith(prefix)] or [path]
    return [written]


class _Selector:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._suite = Suite(project)
        self._loading = Loading(project, self._suite)
        self._changed: list[ChangedFile] = []
        self._seeds: list[Step] = []
        self.doubts = Doubts(project, self._suite, self._loading)

    def add(self, path: str, earlier: bytes | None) -> None:
        """Take a changed path, with its earlier text if that is known."""
        project, symbols = self._project, []
        if matches(loading_of(path).build, path):
            self.doubts.add(path, "it configures the build", language_of(path))
        # Code may choose a template by a name that it computes.
        if path not in project.modules or is_jinja(path):
            self.doubts.add_unindexed(path, was_there=earlier is not None)
        elif path not in project.broken and (edit := edit_of(project, path, earlier)):
            symbols = [n.qualified for n in edit.changed] + [d.qualified for d in edit.deleted]
            classes = [node for node in edit.changed if node.kind in Kind.CLASSES]
            members = [member for cls in classes for member in project.index.members(cls)]
            members = [member for member in members if member.id in project.nodes]
            self._seeds += [Step(0, node) for node in (*edit.changed, *members)]
            if edit.alters_loading:
                self._add_loading(path, symbols[0])
            for gone in edit.deleted:
                self._add_deleted(path, gone.name, gone.qualified)
        else:
            self._seeds += [Step(0, node) for node in project.in_file[path]]
            if path in project.broken:
                self.doubts.add(path, "it does not parse in full", language_of(path))
        self._changed.append(ChangedFile(path, tuple(dict.fromkeys(symbols))))

    def _add_loading(self, path: str, symbol: str) -> None:
        hop = Hop(path, 1, path, "declares", symbol)
        self._seeds.append(Step(LOADING, self._project.modules[path], hop))

    def _add_deleted(self, path: str, name: str, qualified: str) -> None:
        """A deleted symbol has no edges left, so whatever has its name is affected."""
        module = self._project.modules[path]
        occurrences = Occurrences(self._project, self._suite, self._loading)
        users = occurrences.anywhere(name, module.language)
        for node, line, relation, distance in (*users, *occurrences.of_module(path)):
            hop = Hop(node.path, line, label(node), relation, qualified)
            self._seeds.append(Step(distance, node, hop))
        if path in self._suite.files:
            self._seeds.append(Step(0, module))

    def selection(self) -> Selection:
        project, suite = self._project, self._suite
        walk = Walk(Dependents(project, suite, self._loading))
        steps = list(walk.extend(self._seeds))
        paths = {step.node.path for step in steps} | {each.file for each in self._changed}
        sources = {p for p in paths if not suite.is_surely_tests(p) and p not in self.doubts.prose}
        near = self._by_test_file(steps)
        far: dict[str, list[Step]] = {}
        if sources:
            gaps = Gaps(project, suite, self._loading).that_may_run(sources)
            users = ((gap, project.at(gap.path, gap.line)) for gap in gaps)
            seeds = [Step(0, n, Hop(g.path, g.line, label(n), *g[2:])) for g, n in users]
            beyond = list(walk.extend(seeds))
            far = self._by_test_file(beyond)
            self.doubts.add_unread(sources, [step.node for step in (*steps, *beyond)])
            added = far.keys() - near.keys() - self.doubts.tests
            self.doubts.add_gaps([far[path][0] for path in added])
        self.doubts.add_prose(is_alone=not (near or far))

        tests = [self._selected(path, found, far.get(path, [])) for path, found in near.items()]
        tests.sort(key=lambda test: _rank(test, near[test.file]))
        for path in sorted((far.keys() | self.doubts.tests) - near.keys(), key=self._remoteness):
            tests.append(self._selected(path, [], far.get(path, [])))
        doubts = tuple(sorted(self.doubts.raised))
        return Selection(tuple(self._changed), tuple(tests), doubts, len(suite.files))

    def _by_test_file(self, steps: list[Step]) -> dict[str, list[Step]]:
        """Return the steps that end in each test file, nearest first."""
        found = defaultdict(list)
        nearest: dict[str, Step] = {}
        for step in steps:
            nearest.setdefault(step.node.name, step)
            if self._suite.is_run_by_own_file(step.node):
                found[step.node.path].append(step)
        # An example in a comment has no edges. It may use any name that its file has.
        for path in sorted(self._suite.doctests):
            if words := sorted(nearest.keys() & WORD.findall(self._project.text(path))):
                step = min((nearest[word] for word in words), key=lambda step: step.distance)
                hop = Hop(path, 1, path, "has examples that may use", label(step.node))
                module = self._project.modules[path]
                found[path].append(Step(step.distance + NOT_RULED_OUT, module, hop, step))
        return found

    def _remoteness(self, test: str) -> tuple[int, str]:
        """Order the tests that have no distance by how much of a changed path they share."""
        shared = (
            test.count("/", 0, common_prefix_length(test, each.file)) for each in self._changed
        )
        return -max(shared, default=0), test

    def _selected(self, path: str, near: list[Step], far: list[Step]) -> SelectedFile:
        """`near` are the steps from the change into the file, and `far` those from the gaps."""
        every, steps = self._suite.functions(path), [*near, *far]
        functions: list[str] = []
        nearest = None
        inside = defaultdict(list)
        for name in every:
            for start in accumulate(name.split("."), "{}.{}".format):
                inside[start].append(name)
        for step in steps:
            node = step.node
            found = every if node.is_module else inside[node.qualified]
            functions += found
            nearest = nearest or (step if found or node.is_module else None)
        whole = path in self.doubts.tests or not functions or any(s.node.is_module for s in steps)
        names = tuple(dict.fromkeys([*functions, *(every if whole else ())]))
        if near and (near[0].distance == 0 or nearest not in near):
            nearest = near[0]
        nearest = nearest or next(iter(far), None)
        distance = nearest.distance if nearest and near else None
        return SelectedFile(path, distance, names, whole, tuple(nearest.chain()) if nearest else ())


def _rank(test: SelectedFile, steps: list[Step]) -> tuple[int, int, str]:
    """Of two files that are equally near, the one with more code at that distance is first."""
    distance = test.distance or 0
    return distance, -sum(step.distance <= distance for step in steps), test.file
