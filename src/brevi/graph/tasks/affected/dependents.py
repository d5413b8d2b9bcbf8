"""Finds a symbol's direct dependents: the symbols that may behave differently when it does.

An affected function affects what calls or names it. An affected member also affects its class,
because whatever holds an instance may call any member: a library, a template, `getattr`. An
affected class affects what creates, extends or names it. An affected module may behave
differently when it is loaded, so it affects what loads it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Final

from brevi.graph.conventions.globs import matches
from brevi.graph.conventions.loading import OPERATOR, loading_of
from brevi.graph.conventions.testing import testing_of
from brevi.graph.edges import EdgeKind
from brevi.graph.facts import Kind
from brevi.graph.languages import kin
from brevi.graph.queries.index import Link, Node
from brevi.graph.tasks.affected.loading import Loading
from brevi.graph.tasks.affected.occurrences import Occurrences
from brevi.graph.tasks.affected.project import CODE, DATA, METHODS, Project, is_extension
from brevi.graph.tasks.affected.source import LONG_LINE, WORD
from brevi.graph.tasks.affected.steps import EDGE, LOADING, NOT_RULED_OUT, Dependent
from brevi.graph.tasks.affected.suite import Suite

_RELATIONS: Final[dict[int, str]] = {
    EdgeKind.CALLS: "calls",
    EdgeKind.CALLS_VALUE: "calls",
    EdgeKind.INSTANTIATES: "creates",
    EdgeKind.BUILDS: "creates",
    EdgeKind.REFERENCES: "refers to",
    EdgeKind.EXTENDS: "inherits",
    EdgeKind.IMPLEMENTS: "inherits",
}


class Dependents:
    """A match by name is yielded only once, so call `of` on symbols nearest the change first."""

    def __init__(self, project: Project, suite: Suite, loading: Loading) -> None:
        self._project = project
        self._suite = suite
        self._loading = loading
        self._occurrences = Occurrences(project, suite, loading)
        self._followed: set[tuple[int, str]] = set()
        self._whole_languages: set[str] = set()

    def of(self, node: Node) -> Iterator[Dependent]:
        if node.is_module:
            yield from self._of_module(node)
        elif not _is_container(node):
            yield from self._of_symbol(node)
        is_everywhere = self._project.source(node.path).has(loading_of(node.path).everywhere_mark)
        if is_everywhere:
            yield from self._every_test(node, "runs with")
        if _is_container(node) and not loading_of(node.path).needs_import:
            # There is no import to follow in this language, so follow each symbol inside.
            inside = (n for n in self._project.in_file[node.path] if n.line >= node.start_line)
            for each in inside:
                if node.is_module or each.line <= node.end_line:
                    yield Dependent(each, each.line, "is declared in", LOADING)

    def _of_module(self, module: Node) -> Iterator[Dependent]:
        project = self._project
        for path, line, relation in self._loading.loaders(module.path):
            user = project.at(path, line) if relation == "names" else project.modules[path]
            yield Dependent(user, line, relation, LOADING)
        for found in project.source(module.path).search(loading_of(module.path).declaring_mark):
            yield from self._occurrences.anywhere(found[found.lastindex or 0], module.language)

    def _of_symbol(self, node: Node) -> Iterator[Dependent]:
        project, row = self._project, loading_of(node.path)
        owner, module = project.owner(node), project.modules[node.path]
        uses = list(self._users(node))
        if self._suite.is_test(node):
            # A subclass runs the tests that it inherits.
            yield from (*uses, *self._heirs(owner))
            yield from self._occurrences.of_test(node) if row.imports_files else ()
            return
        uses += [*self._fixture_users(node), *self._by_name(node, owner)]
        # The callers of a base are yielded only for the first method that overrides it.
        links = (link for base in project.ancestors(node) for link in project.links_to[base.id])
        is_used = bool(uses) or any(link.kind == EdgeKind.CALLS for link in links)
        if owner.kind in (Kind.MODULE, Kind.NAMESPACE) or _is_independent(node, owner):
            uses += self._occurrences.of_module(node.path)
        for use in uses:
            yield from self._in_context(use, node)
        if not _is_container(owner) and not _is_independent(node, owner):
            line = node.line if owner.path == node.path else owner.line
            yield Dependent(owner, line, *self._bond_to_owner(node, owner, is_used=is_used))
        elif node.kind in CODE or not row.needs_import:
            yield from self._implicit_callers(node, is_used=is_used)
        if _is_container(owner) and self._is_part_of_file(node):
            yield Dependent(module, node.line, "depends on", NOT_RULED_OUT)
        if reason := self._why_loading_runs(node, owner, is_used=is_used):
            yield from self._on_loading(node, node.line, *reason)

    def _implicit_callers(self, node: Node, *, is_used: bool) -> Iterator[Dependent]:
        """Code that is called implicitly, such as an operator, affects its signature's types."""
        project, row = self._project, loading_of(node.path)
        is_operator = bool(re.search(OPERATOR, node.signature)) and not row.needs_import
        is_implicit = matches(row.implicit, node.name)
        if is_implicit:
            yield Dependent(project.modules[node.path], node.line, "may implicitly call", LOADING)
        is_unnamed = not (is_used or row.needs_import or self._suite.is_test_code(node.path))
        if is_operator or is_unnamed or (is_implicit and not row.needs_import):
            words = [word for word in WORD.findall(node.signature) if word != node.name]
            types = [each for word in words for each in project.types_named(word, node.language)]
            yield from (Dependent(t, t.line, "may implicitly call", NOT_RULED_OUT) for t in types)
            if is_operator and not types:
                yield from self._every_test(node, "may implicitly call")

    def _is_part_of_file(self, node: Node) -> bool:
        """Whether the rest of the file may depend on a top-level symbol without naming it."""
        project, row = self._project, loading_of(node.path)
        if len(project.index.lines(node.path)[node.line - 1]) > LONG_LINE:
            return True
        if node.kind == Kind.PROPERTY:  # It may be set when anything in its file is first used.
            return bool(re.search(r"=.*\(", project.heading(node)))
        if node.kind in CODE:
            return not row.imports_files and project.source(node.path).has(row.reflection_mark)
        return bool(row.numbered_mark and re.search(row.numbered_mark, project.heading(node)))

    def _by_name(self, node: Node, owner: Node) -> Iterator[Dependent]:
        yield from self._occurrences.of_uses(node)
        yield from self._occurrences.of_member(node)
        for pattern in loading_of(node.path).generated.split() if node.kind in Kind.CLASSES else ():
            if not self._project.named.get(name := pattern.format(node.name)):
                yield from self._occurrences.anywhere(name, node.language)
        is_member = owner.kind not in (Kind.MODULE, Kind.NAMESPACE)
        is_named_alone = node.kind in (*Kind.CLASSES, Kind.VARIABLE) or is_extension(node)
        if not is_member or (is_named_alone and owner.kind not in CODE):
            yield from self._occurrences.of_top_level(node, node.name, node.path)

    def _users(self, node: Node) -> Iterator[Dependent]:
        project = self._project
        constructors = [each for each in project.children[node.id] if each.is_constructor]
        twins = project.twins(node)
        for each in (*(twins if self._is_new(twins[0], "twins") else [node]), *constructors):
            yield from self._along(project.links_to.get(each.id, ()))
        for base in () if node.kind in Kind.CLASSES else project.ancestors(node):
            links = project.links_to.get(base.id, ()) if self._is_new(base, "base") else ()
            yield from self._along((x for x in links if x.evidence != "super"), "may dispatch to")

    def _is_new(self, node: Node, role: str) -> bool:
        is_new = (node.id, role) not in self._followed
        self._followed.add((node.id, role))
        return is_new

    def _heirs(self, cls: Node) -> Iterator[Dependent]:
        uses = self._along(self._project.links_to.get(cls.id, ()))
        return (each for each in uses if each.relation == "inherits")

    def _along(self, links: Iterable[Link], relation: str = "") -> Iterator[Dependent]:
        for link in links:
            if link.kind in _RELATIONS:
                # A call on what a fixture returns has the same evidence.
                is_request = link.kind == EdgeKind.REFERENCES and link.evidence == "fixture"
                how = relation or ("uses the fixture" if is_request else _RELATIONS[link.kind])
                yield Dependent(self._project.nodes[link.source], link.line, how, EDGE)

    def _fixture_users(self, node: Node) -> Iterator[Dependent]:
        """Yield the test code that names this fixture, or may get it through an override."""
        project, mark = self._project, testing_of(node.path).fixture_mark
        if fixture := re.search(mark, project.heading(node)) if mark else None:
            name, can_name = fixture[1] or node.name, self._suite.is_test_code
            yield from self._occurrences.anywhere(name, node.language, can_name)
            links = [link for n in project.named[name] for link in project.links_to.get(n.id, ())]
            shared = [link for link in links if matches(testing_of(link.path).shared, link.path)]
            yield from self._along(shared, "may be given")

    def _bond_to_owner(self, node: Node, owner: Node, *, is_used: bool) -> tuple[str, int]:
        """Return the relation and distance of the step from a symbol to its enclosing one."""
        project = self._project
        if owner.kind in CODE:
            return "declares", EDGE
        if self._suite.is_hook(node):
            return "is set up by", EDGE
        if node.is_constructor:
            return "is made by", EDGE
        if node.kind in DATA:
            return "holds", EDGE
        overrides = any(n.id in project.overrides_outside for n in (node, *project.ancestors(node)))
        if overrides or not is_used or matches(loading_of(node.path).implicit, node.name):
            return "may implicitly call", LOADING
        return "has", NOT_RULED_OUT

    def _why_loading_runs(
        self, node: Node, owner: Node, *, is_used: bool
    ) -> tuple[str, int] | None:
        """Return a relation and distance if loading the file may run or register the symbol."""
        project, row = self._project, loading_of(node.path)
        if owner.is_module and self._suite.is_hook(node):
            return "is set up by", EDGE
        is_test_class = node.kind in Kind.CLASSES and self._suite.is_only_tests(node.path)
        if not row.runs_on_import or owner.kind in CODE or is_test_class:
            return None
        if node.kind in DATA and "(" in project.body(node).split("=", 1)[-1]:
            return "runs on loading", LOADING
        if is_registered(node.path, project.heading(node)):
            return "registers", NOT_RULED_OUT if is_used and not owner.is_module else LOADING
        if not owner.is_module or not row.imports_files:
            return None
        if "." in node.qualified or node.kind in METHODS:
            return "assigns", NOT_RULED_OUT if is_used else LOADING
        is_fixture = re.search(testing_of(node.path).fixture_mark or "(?!)", project.heading(node))
        if not (is_used or is_fixture) or project.source(node.path).has(row.reflection_mark):
            return "may look up", NOT_RULED_OUT
        return None

    def _in_context(self, use: Dependent, used: Node) -> Iterator[Dependent]:
        """Yield a use, and the module too if loading its file runs the line."""
        project, user = self._project, use.node
        row = loading_of(user.path)
        if user.kind not in CODE and use.line in project.source(user.path).main_lines:
            return
        yield use
        if not row.runs_on_import or project.owner(user).kind in CODE:
            return
        if user.kind in CODE:
            runs = f"{used.name}(" in user.signature.partition("(")[2]  # as a default value
        else:
            is_statement = _is_container(user) or (
                use.relation == "calls" and user.kind != Kind.MACRO
            )
            runs = is_statement and "(" in project.index.lines(user.path)[use.line - 1]
        if runs:
            yield from self._on_loading(user, use.line, "runs on loading", LOADING)

    def _on_loading(self, node: Node, line: int, relation: str, far: int) -> Iterator[Dependent]:
        modules = self._project.modules
        yield Dependent(modules[node.path], line, relation, far)
        if loading_of(node.path).is_linked and not self._suite.is_only_tests(node.path):
            yield from self._every_test(node, "is linked with")

    def _every_test(self, node: Node, relation: str) -> Iterator[Dependent]:
        if node.language not in self._whole_languages:
            self._whole_languages.add(node.language)
            tests = (self._project.modules[test] for test in sorted(self._suite.indexed))
            kindred = (test for test in tests if test.language in kin(node.language))
            yield from (Dependent(test, 1, relation, NOT_RULED_OUT) for test in kindred)


def _is_container(node: Node) -> bool:
    """Whether a symbol only groups others. A TypeScript namespace does not: it is an object."""
    is_namespace = node.kind == Kind.NAMESPACE and not loading_of(node.path).needs_import
    return node.is_module or is_namespace


def _is_independent(node: Node, owner: Node) -> bool:
    """Whether a symbol is a nested class that does not affect the class around it.

    In Python it may: Django reads a model's `class Meta` without any code naming it.
    """
    is_nested_class = node.kind in Kind.CLASSES and owner.kind in Kind.CLASSES
    return is_nested_class and not loading_of(node.path).needs_import


def is_registered(path: str, heading: str) -> bool:
    mark = loading_of(path).registered_mark
    return bool(mark and re.search(mark, heading, re.MULTILINE))
