"""Goes from the changed paths to the tests, nearest first."""

from __future__ import annotations

import os
import posixpath
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, filterfalse
from pathlib import Path

from brevi.graph.conventions.commands import Format
from brevi.graph.conventions.globs import matches
from brevi.graph.conventions.loading import loading_of
from brevi.graph.facts import Kind
from brevi.graph.languages import kin, language_of
from brevi.graph.languages.formats import is_jinja
from brevi.graph.queries.index import Index, Node
from brevi.graph.tasks.affected.changes import Edit, edit_of
from brevi.graph.tasks.affected.dependents import DELETED, Dependents
from brevi.graph.tasks.affected.doubts import Doubts
from brevi.graph.tasks.affected.loading import Loading
from brevi.graph.tasks.affected.order import in_order
from brevi.graph.tasks.affected.project import METHODS, Project
from brevi.graph.tasks.affected.records import ChangedFile, SelectedFile, Selection
from brevi.graph.tasks.affected.suite import Suite
from brevi.graph.tasks.affected.targets import commands
from brevi.graph.tasks.affected.walk import GAP, LOADING, Step, Walk
from brevi.graph.tasks.comments import differ_in_comments_only
from brevi.graph.tasks.worktree import differences
from brevi.windows import native_path


def affected(
    index: Index, names: Sequence[str], since: str | None, start: Path, runner: Format | None = None
) -> Selection:
    """Select for the files `names` and what differs from `since`; with neither, from HEAD."""
    root = index.snapshot.root
    earlier = differences(root, since) if since is not None or not names else {}
    return select(index, earlier, names, start, runner)


def select(
    index: Index,
    earlier: dict[str, bytes | None] | None,
    names: Sequence[str] = (),
    start: Path = Path(),
    runner: Format | None = None,
) -> Selection:
    """`earlier` is what `worktree.differences` gives."""
    project = Project(index)
    selector = _Selector(project)
    if earlier is None:
        selector.doubts.add(".", "git cannot say what has changed here")
    named = {path: None for name in names for path in _paths(project, name, start)}
    for path, text in sorted(((earlier or {}) | named).items()):
        selector.add(path, text)
    selection = selector.selection(runner)
    project.cache.save()
    return selection


def _paths(project: Project, name: str, start: Path) -> list[str]:
    """A name is read from `start`, else from the root. A folder stands for its files."""
    root = project.index.snapshot.root
    written = posixpath.normpath(native_path(name).replace(os.sep, "/"))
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
        project, symbols = self._project, list[str]()
        if earlier is not None and self._is_comment_edit(path, earlier):
            self.doubts.add_harmless(path, "only its comments changed")
        # Code may choose a template by a name that it computes.
        elif path not in project.modules or is_jinja(path):
            self.doubts.add_unindexed(path, was_there=earlier is not None)
        elif path not in project.broken and (edit := edit_of(project, path, earlier)):
            symbols = [n.qualified for n in edit.changed] + [d.qualified for d in edit.deleted]
            self._add_edit(project.modules[path], edit)
        else:
            self._seeds += [Step(0, node) for node in project.in_file(path)]
            if path in project.broken:
                self.doubts.add(path, "it does not parse in full", language_of(path))
        if matches(loading_of(path).build, path) and path not in self.doubts.harmless:
            self.doubts.add(path, "it configures the build", language_of(path))
        self._changed.append(ChangedFile(path, tuple(dict.fromkeys(symbols))))

    def _is_comment_edit(self, path: str, earlier: bytes) -> bool:
        """A file among the tests that no runner or import loads may be a test's input."""
        project, suite = self._project, self._suite
        if path not in project.modules or path in project.broken:
            return False
        is_helper = suite.is_test_code(path) and path not in suite.files
        if is_helper and not (suite.is_shared(path) or self._loading.is_imported(path)):
            return False
        return differ_in_comments_only(earlier.decode(errors="replace"), project.text(path), path)

    def _add_edit(self, module: Node, edit: Edit) -> None:
        project, seeds = self._project, self._seeds
        classes = [node for node in edit.changed if node.kind in Kind.CLASSES]
        members = (each for cls in classes for each in project.index.members(cls))
        seeds += [Step(0, n) for n in (*edit.changed, *members) if n.path in project.modules]
        if edit.alters_loading:
            cause = Step(0, (*edit.changed, module)[0])
            seeds.append(Step(LOADING, module, 1, "declares", cause))
        for gone in edit.deleted:
            stand_in = module._replace(id=len(seeds) + 1, parent=module.id, kind=DELETED)
            seeds.append(Step(0, stand_in._replace(name=gone.name, qualified=gone.qualified)))
        if edit.deleted and module.path in self._suite.files:
            seeds.append(Step(0, module))

    def selection(self, runner: Format | None = None) -> Selection:
        suite, doubts = self._suite, self.doubts
        changed = [seed.node for seed in self._seeds]
        wanted: dict[str, int] = defaultdict(int)
        for path in (suite.indexed | suite.doctests) - doubts.tests:
            for language in kin(language_of(path)):
                wanted[language] |= suite.bits[path]
        walk = Walk(self._seeds, Dependents(self._project, suite, self._loading, changed), wanted)
        found = defaultdict(list)
        for step in walk.ends():
            found[step.node.path].append(step)
        affected = walk.affected()
        paths = {node.path for node in affected} | {each.file for each in self._changed}
        if sources := set(filterfalse(suite.is_surely_tests, paths - doubts.harmless)):
            owners = (self._project.owner(node) for node in affected if node.kind in METHODS)
            ids = {node.id for node in (*affected, *owners)}
            doubts.add_unread(sources, lambda node: node.id in ids or walk.is_covered(node))
        whole = found.keys() if walk.is_cut_short else doubts.tests
        far = [steps[0] for path, steps in found.items() if path not in doubts.tests]
        doubts.add_gaps([step for step in far if step.distance >= GAP])

        tests = [
            self._selected(path, found[path], whole=path in whole)
            for path in sorted(found.keys() | doubts.tests)
        ]
        tests = in_order(tests, self._changed, found)
        raised = tuple(sorted(doubts.raised))
        run = commands(self._project, suite, tests, found, runner) if runner else ((), ())
        return Selection(tuple(self._changed), tuple(tests), raised, len(suite.files), *run)

    def _selected(self, path: str, steps: list[Step], *, whole: bool) -> SelectedFile:
        every = self._suite.functions(path)
        functions: list[str] = []
        nearest = None
        inside = defaultdict(list)
        for name in every if any(not step.node.is_module for step in steps) else ():
            for start in accumulate(name.split("."), "{}.{}".format):
                inside[start].append(name)
        for step in steps:
            node = step.node
            found = every if node.is_module else inside[node.qualified]
            functions += found
            if not nearest and (found or node.is_module) and step.distance < GAP:
                nearest = step
        whole = whole or not functions or any(s.node.is_module for s in steps)
        names = tuple(dict.fromkeys([*functions, *(every if whole else ())]))
        if steps and (steps[0].distance == 0 or not nearest):
            nearest = steps[0]
        distance = nearest.distance if nearest and nearest.distance < GAP else None
        return SelectedFile(path, distance, names, whole, tuple(nearest.chain()) if nearest else ())
