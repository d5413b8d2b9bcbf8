"""Finds a symbol's direct dependents: the symbols that may behave differently when it does.

An affected function affects what calls or names it. An affected class affects what creates,
extends or names it. An affected module may behave differently when it is loaded, so it affects what
loads it. `members` says when a member affects its class, and `gaps` what else may run a symbol.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Final

from brevi.graph.conventions import django
from brevi.graph.conventions.globs import matches
from brevi.graph.conventions.loading import OPERATOR, loading_of
from brevi.graph.facts import Kind
from brevi.graph.queries.index import Node
from brevi.graph.queries.receivers import module_word
from brevi.graph.tasks.affected.gaps import Gaps
from brevi.graph.tasks.affected.loading import Loading
from brevi.graph.tasks.affected.members import Members
from brevi.graph.tasks.affected.occurrences import Occurrences
from brevi.graph.tasks.affected.project import CODE, DATA, METHODS, Project, is_container
from brevi.graph.tasks.affected.registration import has_call, is_registered, wrapping_decorator
from brevi.graph.tasks.affected.requests import Requests
from brevi.graph.tasks.affected.source import LONG_LINE, WORD
from brevi.graph.tasks.affected.suite import Suite
from brevi.graph.tasks.affected.templates import Templates
from brevi.graph.tasks.affected.users import Users
from brevi.graph.tasks.affected.walk import EDGE, GUESS, LOADING, NOT_RULED_OUT, Dependent, through

EXAMPLES: Final = "examples"
"""The kind of a stand-in for a file's doctests, which have no edges and may use any name in it."""
DELETED: Final = "deleted"
"""The kind of a stand-in for a symbol that the change removed."""


class Dependents:
    """The `Rules` of a walk that starts from the symbols `changed`."""

    def __init__(
        self, project: Project, suite: Suite, loading: Loading, changed: list[Node]
    ) -> None:
        self._project = project
        self._suite = suite
        self._loading = loading
        self._changed = {node.id for node in changed}
        self._changed_files = {node.path for node in changed}
        self._is_standalone = cache(self._find_standalone)
        self._names = Occurrences(project, suite, loading)
        self._templates = Templates(project, suite, loading)
        self._members = Members(project, suite, loading, self._names, self._templates)
        self._requests = Requests(project, suite)
        self._gaps = Gaps(project, suite, loading, self._requests)
        self._users = Users(project, suite, loading, self._names, self._gaps)

    def of(self, node: Node) -> Iterable[Dependent]:
        if node.kind == EXAMPLES or self._is_standalone(node.path):
            return ()
        if node.kind == DELETED:
            return self._of_deleted(node)
        if node.is_module or not (flows := self._project.flows_to(node.id)):
            return self._without_flow(node.id)
        # Flow merges what all callers pass to a function, so its edges would add wrong tests.
        # With this guard, they only shorten the chains of the tests that are found without them.
        others = through(self._without_flow, node.id)
        callers = self._users.along(flows, "may call")
        return others, *(each._replace(guard=others.vertex) for each in callers)

    def callers(self, node: Node) -> Iterator[Dependent]:
        if node.kind == DELETED:
            yield from self._names.anywhere(node.name, node.language)
            return
        callers, owner = list(self._users.callers(node)), self._project.owner(node)
        yield from callers
        if not is_container(owner) and not self._suite.is_test(node):
            yield from self._owner(node, owner, is_called=bool(callers))

    def cover(self, module: Node) -> bool:
        path = module.path
        if module.kind == EXAMPLES or not loading_of(path).needs_import:
            return False
        # A changed file that no source loads may be used in a way that only its names show.
        if path in self._changed_files and not self._loading.is_loaded_by_source(path):
            return False
        self._loading.covered.add(path)
        return True

    def bit_of(self, node: Node) -> int:
        bit = self._suite.bits.get(node.path, 0)
        return bit if bit and (node.kind == EXAMPLES or self._suite.is_run_by_own_file(node)) else 0

    def _of_deleted(self, gone: Node) -> Iterator[Dependent]:
        """A deleted symbol has no edges left, so whatever has its name is affected."""
        yield from self._names.anywhere(gone.name, gone.language)
        yield self._users.of_whole_module(gone.path)
        yield through(self._templates.readers_of, gone.name)
        yield from self._gaps.that_may_run(self._project.modules[gone.path], is_used=False)

    def _find_standalone(self, path: str) -> bool:
        """Whether a test file only runs as a whole, and no other file uses it."""
        suite = self._suite
        if not (loading_of(path).imports_files and suite.is_surely_tests(path)):
            return False
        return not (suite.functions(path) or self._loading.is_loaded(path) or suite.is_shared(path))

    def _without_flow(self, symbol: int) -> Iterator[Dependent]:
        project = self._project
        node = project.node(symbol)
        if node.is_route:
            yield from self._requests.dependents(node)
            yield from self._gaps.that_may_run(node, is_used=False)
        elif is_container(node):
            yield from self._of_container(node)
        elif self._suite.is_test(node):
            yield from self._of_test(node)
        elif self._members.runs_only_by_name(node):
            guard = self._users.instance(project.owner(node))
            yield through(self._of_named_member, symbol, guard=guard)
            if not loading_of(node.path).lookup_mark:  # A static method needs no instance.
                yield from self._users.by_edges(node)
                yield from self._users.of_generated(project.owner(node))
            yield from self._gaps.that_may_run(node, is_used=True)
        else:
            yield from self._of_symbol(node, project.owner(node))
        if project.has(node.path, loading_of(node.path).everywhere_mark):
            yield through(self._users.every_test, node.language, "runs with")
        yield from self._examples(node.name)

    def _of_container(self, node: Node) -> Iterator[Dependent]:
        project, row = self._project, loading_of(node.path)
        yield from self._gaps.that_may_run(node, is_used=False)
        # Where there is no import to follow, follow each symbol inside.
        for each in () if row.needs_import else project.in_file(node.path):
            if node.is_module or node.start_line <= each.line <= node.end_line:
                yield Dependent(each, each.line, "is declared in", LOADING)
        if not node.is_module:
            return
        for load in self._loading.loaders(node.path):
            yield Dependent(self._loading.loader(load), load.line, load.relation, LOADING)
        if matches(django.COMMANDS, node.path):
            yield through(
                self._names.anywhere, module_word(node.path), node.language, distance=GUESS
            )
        for hit in project.search(node.path, row.declaring_mark):
            yield from self._names.anywhere("".join(hit.groups), node.language)
        # A doctest's own imports are not followed, so any may use a covered file.
        for each in project.in_file(node.path) if self._suite.doctests else ():
            yield from self._examples(each.name)

    def _examples(self, name: str) -> Iterator[Dependent]:
        for path in self._suite.doctests_with(name):
            module = self._project.modules[path]
            examples = module._replace(id=~module.id, kind=EXAMPLES)
            yield Dependent(examples, 1, "has examples that may use", NOT_RULED_OUT)

    def _of_test(self, node: Node) -> Iterator[Dependent]:
        project = self._project
        yield from self._users.by_edges(node)
        yield from self._gaps.that_may_run(node, is_used=False)
        yield through(self._subclasses, project.owner(node).id)
        if loading_of(node.path).imports_files:
            yield from self._names.of_test(node)

    def _subclasses(self, cls: int) -> Iterator[Dependent]:
        """A subclass runs the tests that it inherits."""
        uses = self._users.along(self._project.links_to(cls))
        return (each for each in uses if each.relation == "inherits")

    def _of_named_member(self, symbol: int) -> Iterator[Dependent]:
        node, users = self._project.node(symbol), self._users
        assignment = self._project.modules[node.path], node.line
        for use in (*users.by_edges(node), *self._names.of_uses(node)):
            if use[:2] != assignment:
                yield from users.in_context(use, node.name)
        for hub in self._members.unlinked_users(node):
            yield users.shared(hub.dependents, *hub.arguments)

    def _of_symbol(self, node: Node, owner: Node) -> Iterator[Dependent]:
        project, users = self._project, self._users
        uses = [*users.by_edges(node), *users.by_name(node, owner)]
        known = [use.vertex for use in uses if isinstance(use.vertex, Node)]
        in_templates = project.is_in_template(node)
        is_called = (
            in_templates or bool(known) or any(map(project.is_used, project.ancestors(node)))
        )
        is_used = in_templates or any(
            each.id != node.id and not self._suite.is_test_code(each.path) for each in known
        )
        if in_templates:
            yield through(self._templates.readers_of, node.name)
        if self._is_exported(node, owner):
            yield users.of_whole_module(node.path)
        if owner.is_module and loading_of(node.path).imports_files:
            yield users.shared(self._loading.reflections, node.path)
        decorator = wrapping_decorator(project, node)
        for use in uses:
            is_returned = decorator and use.vertex == owner
            if not is_returned and not self._requests.only_registers(use, node):
                yield from users.in_context(use, node.name)
        yield from self._gaps.that_may_run(node, is_used=is_used)

        if decorator:
            yield from self._decorated_by(decorator)
        elif not node.is_constructor and re.match(django.ADMIN_MARK, owner.signature):
            yield from self._requests.of_admin()
            return
        elif not is_container(owner) and not _is_independent(node, owner):
            yield from self._owner(node, owner, is_called=is_called)
        elif node.kind in CODE or not loading_of(node.path).needs_import:
            yield from self._implicit_callers(node, is_called=is_called)
        if is_container(owner) and self._is_part_of_file(node):
            yield Dependent(project.modules[node.path], node.line, "depends on", NOT_RULED_OUT)
        if reason := self._why_loading_runs(node, owner, is_used=is_used, is_called=is_called):
            yield from users.on_loading(node, node.line, *reason)

    def _is_exported(self, node: Node, owner: Node) -> bool:
        """Whether the declaration exports the symbol. `in_context` follows a separate export."""
        row = loading_of(node.path)
        if owner.kind not in (Kind.MODULE, Kind.NAMESPACE):
            return _is_independent(node, owner)
        if not row.export_mark or "export" in self._project.heading(node):
            return True
        return self._project.has(node.path, row.globals_mark)

    def _decorated_by(self, decorator: Node) -> Iterator[Dependent]:
        """A wrapper runs when what it wraps is called, and not when that is decorated."""
        users, module = self._users, self._project.modules[decorator.path]
        for use in (*users.by_edges(decorator), *users.by_name(decorator, module)):
            is_decoration = isinstance(use.vertex, Node) and use.line < use.vertex.line
            yield from [use] if is_decoration else users.in_context(use, decorator.name)
        yield users.of_whole_module(decorator.path)

    def _owner(self, node: Node, owner: Node, *, is_called: bool) -> Iterator[Dependent]:
        """Yield the step from a symbol to the one around it."""
        project, line = self._project, node.line if owner.path == node.path else owner.line
        if node.kind in METHODS:  # The step to the class finds these tests too, but further off.
            name, guard = (owner if node.is_constructor else node).name, self._users.instance(owner)
            yield through(self._names.unresolved_calls, name, node.language, guard=guard)
        if node.name == "__init_subclass__":
            yield through(self._users.definitions, owner.id)
        if owner.kind in CODE:
            if not self._requests.is_handler(node):
                yield Dependent(owner, line, "declares", EDGE)
        elif self._suite.is_hook(node):
            yield Dependent(owner, line, "is set up by", EDGE)
        elif node.is_constructor or node.kind in DATA:
            yield Dependent(owner, line, "is made by" if node.is_constructor else "holds", EDGE)
        elif (
            not is_called
            or any(map(project.overrides_outside, (node, *project.ancestors(node))))
            or matches(loading_of(node.path).implicit, node.name)
        ):
            yield Dependent(owner, line, "may implicitly call", LOADING)
        else:
            yield Dependent(owner, line, "has", NOT_RULED_OUT)

    def _implicit_callers(self, node: Node, *, is_called: bool) -> Iterator[Dependent]:
        """Code that is called implicitly, such as an operator, affects its signature's types."""
        project, row = self._project, loading_of(node.path)
        is_operator = not row.needs_import and bool(re.search(OPERATOR, node.signature))
        is_implicit = matches(row.implicit, node.name)
        if is_implicit:
            yield Dependent(project.modules[node.path], node.line, "may implicitly call", LOADING)
        is_unnamed = not (is_called or row.needs_import or self._suite.is_test_code(node.path))
        if is_operator or is_unnamed or (is_implicit and not row.needs_import):
            words = [word for word in WORD.findall(node.signature) if word != node.name]
            types = [each for word in words for each in project.types_named(word, node.language)]
            yield from (Dependent(t, t.line, "may implicitly call", NOT_RULED_OUT) for t in types)
            if is_operator and not types:
                yield through(self._users.every_test, node.language, "may implicitly call")

    def _is_part_of_file(self, node: Node) -> bool:
        """Whether the rest of the file may depend on a top-level symbol without naming it."""
        project, row = self._project, loading_of(node.path)
        if len(project.index.lines(node.path)[node.line - 1]) > LONG_LINE:
            return True
        if node.kind == Kind.PROPERTY:  # It may be set when anything in its file is first used.
            return bool(re.search(r"=.*\(", project.heading(node)))
        if node.kind in CODE:
            return not row.imports_files and project.has(node.path, row.reflection_mark)
        return bool(row.numbered_mark and re.search(row.numbered_mark, project.heading(node)))

    def _why_loading_runs(
        self, node: Node, owner: Node, *, is_used: bool, is_called: bool
    ) -> tuple[str, int] | None:
        """Return a relation and distance if loading the file may run or register the symbol."""
        project, row = self._project, loading_of(node.path)
        if owner.is_module and self._suite.is_hook(node):
            return "is set up by", EDGE
        is_test_class = node.kind in Kind.CLASSES and self._suite.is_only_tests(node.path)
        if not row.runs_on_import or owner.kind in CODE or is_test_class:
            return None
        if node.kind in DATA and has_call(node.path, project.body(node).split("=", 1)[-1]):
            return "runs on loading", LOADING
        if is_registered(project, node, is_used=is_used):
            return "registers", NOT_RULED_OUT if is_called and not owner.is_module else LOADING
        if not owner.is_module or not row.imports_files:
            return None
        if "." in node.qualified or node.kind in METHODS:
            return "assigns", NOT_RULED_OUT if is_called else LOADING
        # An uncalled function may be looked up by a computed name. That is likely if it is private,
        # if someone has just edited it, or if its uses may have been bound to a namesake.
        has_namesake = len(project.named(node.name)) > 1
        is_likely_used = node.name.startswith("_") or node.id in self._changed or has_namesake
        if is_likely_used and not is_called and not self._suite.is_fixture(node):
            return "may look up", NOT_RULED_OUT
        return None


def _is_independent(node: Node, owner: Node) -> bool:
    """Whether a symbol is a nested class that does not affect the class around it.

    In Python it may: Django reads a model's `class Meta` without any code naming it.
    """
    is_nested_class = node.kind in Kind.CLASSES and owner.kind in Kind.CLASSES
    return is_nested_class and not loading_of(node.path).needs_import
