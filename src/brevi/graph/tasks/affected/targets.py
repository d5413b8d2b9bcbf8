"""Turns a selection into a runner's commands, naming single tests where the runner finds them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Final

from brevi.graph.conventions.commands import RUNNERS, Command, Format, Target
from brevi.graph.conventions.globs import matches
from brevi.graph.facts import Kind
from brevi.graph.queries.index import Node
from brevi.graph.tasks.affected.project import Project
from brevi.graph.tasks.affected.records import SelectedFile
from brevi.graph.tasks.affected.suite import Suite
from brevi.graph.tasks.affected.walk import Step

_MOST_PARTS: Final = 20
"""With more, the whole file is named, which keeps a command short."""


def commands(
    project: Project,
    suite: Suite,
    tests: list[SelectedFile],
    steps: Mapping[str, list[Step]],
    name: Format,
) -> tuple[tuple[Command, ...], tuple[str, ...]]:
    """Return the commands, and the selected files that this runner cannot run."""

    def read(path: str) -> str | None:
        return project.text(path) if path in project.others.listed else None

    def target(test: SelectedFile) -> Target:
        parts = () if test.whole else _parts(project, suite, [s.node for s in steps[test.file]])
        classes = (n for n in project.in_file(test.file) if n.kind in Kind.CLASSES)
        names = tuple(n.full_name for n in classes if project.owner(n).kind not in Kind.CLASSES)
        return Target(test.file, parts, names, test.file in suite.doctests)

    runner = RUNNERS[name]
    targets = [target(test) for test in tests if matches(runner.files, test.file)]
    others = tuple(test.file for test in tests if not matches(runner.files, test.file))
    return tuple(runner.commands(targets, read) if targets else ()), others


def _parts(project: Project, suite: Suite, reached: list[Node]) -> tuple[str, ...]:
    """A class that is reached is named whole, since it may inherit tests."""
    classes = [n for n in reached if n.kind in Kind.CLASSES and suite.has_tests(n)]
    functions = [n for n in reached if suite.is_test(n) and project.owner(n) not in classes]
    parts = dict.fromkeys([*classes, *functions])
    if len(parts) > _MOST_PARTS or not all(map(suite.is_addressable, parts)):
        return ()
    return tuple(node.qualified for node in parts)
