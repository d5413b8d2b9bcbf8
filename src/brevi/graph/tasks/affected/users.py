"""Finds the code that uses a symbol, and what else runs a use: the loading of its file."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Final

from brevi.graph.conventions.globs import matches
from brevi.graph.conventions.loading import loading_of
from brevi.graph.conventions.testing import testing_of
from brevi.graph.edges import EdgeKind
from brevi.graph.facts import Kind
from brevi.graph.languages import kin
from brevi.graph.queries.index import Link, Node
from brevi.graph.tasks.affected.gaps import Gaps
from brevi.graph.tasks.affected.loading import Loading
from brevi.graph.tasks.affected.occurrences import Occurrences
from brevi.graph.tasks.affected.project import (
    CODE,
    DATA,
    METHODS,
    Project,
    is_container,
    is_extension,
)
from brevi.graph.tasks.affected.registration import has_call
from brevi.graph.tasks.affected.source import LONG_LINE
from brevi.graph.tasks.affected.suite import Suite
from brevi.graph.tasks.affected.walk import (
    EDGE,
    GUESS,
    LOADING,
    NOT_RULED_OUT,
    Dependent,
    Hub,
    through,
)

_MOST_EXPORTS: Final = 200
_RELATIONS: Final[dict[int, str]] = {
    EdgeKind.CALLS: "calls",
    EdgeKind.CALLS_VALUE: "calls",
    EdgeKind.INSTANTIATES: "creates",
    EdgeKind.BUILDS: "creates",
    EdgeKind.REFERENCES: "refers to",
    EdgeKind.EXTENDS: "inherits",
    EdgeKind.IMPLEMENTS: "inherits",
    EdgeKind.HANDLES: "is handled by",
    EdgeKind.REQUESTS: "requests",
}


class Users:
    def __init__(
        self, project: Project, suite: Suite, loading: Loading, names: Occurrences, gaps: Gaps
    ) -> None:
        self._project = project
        self._suite = suite
        self._loading = loading
        self._names = names
        self._gaps = gaps

    def along(self, links: Iterable[Link], relation: str = "") -> Iterator[Dependent]:
        for link in links:
            if link.kind in _RELATIONS:
                # A call on what a fixture returns has the same evidence.
                is_request = link.kind == EdgeKind.REFERENCES and link.evidence == "fixture"
                how = relation or ("uses the fixture" if is_request else _RELATIONS[link.kind])
                yield Dependent(self._project.node(link.source), link.line, how, EDGE)

    def by_edges(self, node: Node) -> Iterator[Dependent]:
        """Yield the users of a symbol, its twins and its constructors, and of what it overrides."""
        project = self._project
        if len(twins := project.twins(node)) > 1:
            yield self.shared(self._of_twins, twins[0].id)
        yield from self.along(project.links_to_or_creating(node))
        for base in () if node.kind in Kind.CLASSES else project.ancestors(node):
            step = self.shared(self._dispatchers, base.id)
            is_guarded = loading_of(node.path).imports_files
            yield step._replace(guard=self.instance(project.owner(node))) if is_guarded else step

    def callers(self, node: Node) -> Iterator[Dependent]:
        """Yield the users that the index gives without a look at the source."""
        project = self._project
        yield from self.along(project.links_to_or_creating(node))
        yield from self.along(project.flows_to(node.id), "may call")
        if node.kind in DATA:
            yield from self._names.readers(node)
        if node.kind in METHODS and not node.is_constructor:
            for base in project.ancestors(node):
                yield from self._dispatchers(base.id)
            yield from self._names.unresolved_calls(node.name, node.language)

    def by_name(self, node: Node, owner: Node) -> Iterator[Dependent]:
        """Yield the uses that have no edge, and the unsettled places that may be uses."""
        yield from self._names.of_uses(node)
        yield from self._of_fixture(node)
        if node.kind in Kind.CLASSES:
            yield from self.of_generated(node)
        if is_extension(node):  # The graph may take a call of one for that of a library's method.
            yield through(self._names.anywhere, node.name, node.language, distance=GUESS)
        is_member = owner.kind not in (Kind.MODULE, Kind.NAMESPACE)
        is_named_alone = node.kind in (*Kind.CLASSES, Kind.VARIABLE) or is_extension(node)
        if not is_member or (is_named_alone and owner.kind not in CODE):
            yield from self._names.of_top_level(node, node.name, node.path)

    def of_generated(self, cls: Node) -> Iterator[Dependent]:
        """Yield the users of the classes that a build may make from this one."""
        for pattern in loading_of(cls.path).generated.split():
            if not self._project.named(name := pattern.format(cls.name)):
                yield from self._names.anywhere(name, cls.language)

    def of_whole_module(self, path: str) -> Dependent:
        """Return the step to the code that has a module as a value."""
        return self.shared(self._loading.whole_users, path)

    def instance(self, owner: Node) -> Node | None:
        """Return the guard of a member. A class that nothing names may have instances anywhere."""
        is_named = self._project.is_used(owner) or self._suite.is_test_code(owner.path)
        return owner if is_named or owner.kind not in Kind.CLASSES else None

    def definitions(self, cls: int) -> Iterator[Dependent]:
        """Yield the files that define a class or a subclass, which runs its metaclass."""
        for each in self._project.descendants(self._project.node(cls)):
            yield Dependent(self._project.modules[each.path], each.line, "defines", LOADING)

    def shared(self, uses: Callable[..., Iterable[Dependent]], *arguments: Hashable) -> Dependent:
        """Return the step to a hub of uses, each in its context."""
        return through(self._in_contexts, uses, *arguments)

    def in_context(self, use: Dependent, name: str) -> Iterator[Dependent]:
        """Yield a use of the symbol `name`, and the module too if loading its file runs it."""
        project, user = self._project, use.vertex
        if isinstance(user, Hub) or user.is_route or (user.kind in CODE and use.line > user.line):
            yield use
            return
        row, line = loading_of(user.path), project.index.lines(user.path)[use.line - 1][:LONG_LINE]
        may_be_main = row.main_mark and user.kind not in CODE
        if may_be_main and use.line in project.source(user.path).main_lines:
            yield self._gaps.that_start(user.path)
        elif name and row.export_mark and self._only_exports(user, use.line, name):
            yield self.of_whole_module(user.path)
        else:
            yield use
            if row.runs_on_import and project.owner(user).kind not in CODE:
                if user.kind in Kind.CLASSES and "metaclass" in user.signature:
                    yield through(self.definitions, user.id)
                if _runs_on_loading(use, user, name, line):
                    far = use.distance + LOADING - EDGE
                    yield from self.on_loading(user, use.line, "runs on loading", far)

    def on_loading(self, node: Node, line: int, relation: str, far: int) -> Iterator[Dependent]:
        yield Dependent(self._project.modules[node.path], line, relation, far)
        if loading_of(node.path).is_linked and not self._suite.is_only_tests(node.path):
            yield through(self.every_test, node.language, "is linked with")

    def every_test(self, language: str, relation: str) -> Iterator[Dependent]:
        tests = (self._project.modules[test] for test in sorted(self._suite.indexed))
        kindred = (test for test in tests if test.language in kin(language))
        return (Dependent(test, 1, relation, NOT_RULED_OUT) for test in kindred)

    def _only_exports(self, user: Node, number: int, name: str) -> bool:
        lines = self._project.index.lines(user.path)
        statement = lines[number - 1][:LONG_LINE]
        if user.is_module and statement.strip(" \t,") == name:  # in a list of one name a line
            above = reversed(lines[max(number - _MOST_EXPORTS, 0) : number - 1])
            statement = f"{next((x for x in above if x[:1].strip()), '')} {name} }}"
        mark = loading_of(user.path).export_mark
        return "export" in statement and bool(re.match(mark.format(re.escape(name)), statement))

    def _in_contexts(
        self, uses: Callable[..., Iterable[Dependent]], *arguments: Hashable
    ) -> Iterator[Dependent]:
        for use in uses(*arguments):
            yield from self.in_context(use, "")

    def _of_twins(self, symbol: int) -> Iterator[Dependent]:
        for each in self._project.twins(self._project.node(symbol)):
            yield from self.along(self._project.links_to(each.id))

    def _dispatchers(self, base: int) -> Iterator[Dependent]:
        links = self._project.links_to(base)
        return self.along((x for x in links if x.evidence != "super"), "may dispatch to")

    def _of_fixture(self, node: Node) -> Iterator[Dependent]:
        """Yield the test code that names this fixture, or may get it through an override."""
        project, mark = self._project, testing_of(node.path).fixture_mark
        if not (fixture := mark and re.search(mark, project.heading(node))):
            return
        name = fixture[1] or node.name
        can_name: Callable[[str], bool] = self._suite.is_test_code
        if node.path in self._suite.indexed:  # Only a file that imports a test file gets its own.
            can_name = {node.path, *(x.path for x in self._loading.loaders(node.path))}.__contains__
        yield from self._names.anywhere(name, node.language, can_name)
        links = [link for n in project.named(name) for link in project.links_to(n.id)]
        shared = [link for link in links if matches(testing_of(link.path).shared, link.path)]
        yield from self.along(shared, "may be given")


def _runs_on_loading(use: Dependent, user: Node, name: str, line: str) -> bool:
    """Judge a use that is outside every function's body."""
    if user.start_line <= use.line < user.line:  # as a decorator
        return loading_of(user.path).imports_files and use.relation != "names"
    if user.kind in CODE:  # as a default value
        return f"{name}(" in user.signature.partition("(")[2]
    is_call = use.relation in ("calls", "may use") and user.kind != Kind.MACRO
    return (is_container(user) or is_call) and has_call(user.path, line)
