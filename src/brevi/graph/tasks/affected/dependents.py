"""What a symbol can affect, one step away.

An affected function may behave differently when it is called. An affected class may do so through
any of its instances, so it affects whatever makes one. An affected module may do so on being
loaded, so it affects whatever loads it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Final

from brevi.graph.edges import EdgeKind
from brevi.graph.facts import Kind
from brevi.graph.queries.index import Link, Node
from brevi.graph.queries.interfaces import unfollowed
from brevi.graph.tasks.affected.loading import Loading
from brevi.graph.tasks.affected.mentions import Mentions
from brevi.graph.tasks.affected.project import CODE, Project
from brevi.graph.tasks.affected.steps import EDGE, GUESS, LOADING, Dependent
from brevi.graph.tasks.conventions import conventions_of, is_hook, is_test_code, matches

_RELATIONS: Final[dict[int, str]] = {
    EdgeKind.CALLS: "calls",
    EdgeKind.CALLS_VALUE: "calls",
    EdgeKind.INSTANTIATES: "creates",
    EdgeKind.BUILDS: "creates",
    EdgeKind.REFERENCES: "refers to",
}
_DECORATOR: Final = re.compile(r"^\s*@(?:\w+\.)*(\w+)(?![\w.])", re.MULTILINE)
_INERT_DECORATORS: Final = (
    "abstract* cache cached_property classmethod *contextmanager dataclass deleter deprecated"
    " final fixture getter lru_cache overload override property setter staticmethod wraps"
    " Deprecated Nullable Override SafeVarargs SuppressWarnings CanIgnoreReturnValue"
)
"""Any other decorator may register what it decorates, to be called from elsewhere."""
_FIXTURE: Final = re.compile(r"""@(?:\w+\.)*fixture\b(?:[\s\S]*?\bname\s*=\s*["'](\w+))?""")
_BASE: Final = re.compile(r"(?:[(,]|\bextends )\s*(?:\w+\.)*(\w+)(?![\w.]|\s*=)")
_TYPE_ARGUMENTS: Final = re.compile(r"\[[^][]*\]|<[^<>]*>| implements .*")
_INERT_BASES: Final = "ABC Enum Generic NamedTuple Protocol TestCase object"
_MAIN_GUARD: Final = re.compile(r"""if __name__ == ["']__main__["']:""")
_LOOKUP: Final = re.compile(r"getattr\(\s*(?:self|cls)\b|this\[|globals\(\)|getDeclaredMethod")


class Dependents:
    def __init__(self, project: Project, loading: Loading) -> None:
        self._project = project
        self._loading = loading
        self._mentions = Mentions(project, loading)

    def of(self, node: Node) -> Iterator[Dependent]:
        """A guess by name is made once: ask of the nearest symbols first."""
        if node.is_module:
            yield from self._of_module(node)
            yield from self._starters(node)
            return
        if node.kind == Kind.NAMESPACE and node.language != "typescript":
            return  # any file may open it, and its members have their own edges
        if node.qualified == "main":
            yield from self._starters(node)
        users = list(self._users(node))
        yield from users
        yield from self._by_runner(node, is_used=bool(users))
        yield from self._by_owner(node, is_used=bool(users))
        yield from self._mentions.of(node, is_used=bool(users))
        if node.kind in Kind.CLASSES:
            yield from self._heirs(node)

    def _of_module(self, module: Node) -> Iterator[Dependent]:
        modules, tests = self._project.modules, self._project.test_files
        runs = conventions_of(module.path).runs_on_import
        for path, line, relation in self._loading.loaders(module.path):
            if runs or (path in tests and relation == "imports"):
                yield Dependent(modules[path], line, relation, LOADING)

    def _users(self, node: Node) -> Iterator[Dependent]:
        project = self._project
        for twin in project.twins(node):
            yield from self._along(project.links_to.get(twin.id, ()))
        if node.kind in Kind.CLASSES:
            for member in project.in_file[node.path]:
                if member.is_constructor and member.parent == node.id:
                    yield from self._along(project.links_to.get(member.id, ()))
            return
        for base in project.ancestors(node):
            links = [link for link in project.links_to.get(base.id, ()) if link.evidence != "super"]
            yield from self._along(links, "may dispatch to")

    def _along(self, links: Iterable[Link], relation: str = "") -> Iterator[Dependent]:
        project = self._project
        for link in links:
            source = project.nodes[link.source]
            if link.kind not in _RELATIONS:
                continue
            is_script = source.language == "python" and source.kind not in CODE
            if is_script and _is_under_main(project.index.lines(source.path), link.line):
                yield from self._starters(source)
                continue
            # A call on what a fixture returns has the same evidence.
            is_request = link.kind == EdgeKind.REFERENCES and link.evidence == "fixture"
            how = "uses the fixture" if is_request else _RELATIONS[link.kind]
            yield Dependent(source, link.line, relation or how, EDGE)
            is_run = link.kind != EdgeKind.REFERENCES or link.evidence == "decorator"
            if is_run and self._runs_on_loading(source, link.line):
                yield from self._on_loading(source, link.line, "runs on loading")

    def _starters(self, program: Node) -> Iterator[Dependent]:
        for path, line in self._loading.starters(program.path):
            # Where an import runs nothing, it is a function that starts the program.
            at = line if not conventions_of(path).runs_on_import else 0
            yield Dependent(self._project.at(path, at), line, "may start", GUESS)

    def _runs_on_loading(self, source: Node, line: int) -> bool:
        if source.is_module or self._project.owner(source).kind in CODE:
            return False
        if source.language == "python":
            return source.kind not in CODE or line < source.line
        return source.kind == Kind.VARIABLE

    def _on_loading(self, node: Node, line: int, relation: str) -> Iterator[Dependent]:
        modules = self._project.modules
        yield Dependent(modules[node.path], line, relation, EDGE)
        row = conventions_of(node.path)
        if row.is_packaged and row.runs_on_import:
            for path in self._loading.package(node.path):
                yield Dependent(modules[path], 1, "is built with", LOADING)

    def _heirs(self, cls: Node) -> Iterator[Dependent]:
        for link in self._project.links_to.get(cls.id, ()):
            if link.kind in (EdgeKind.EXTENDS, EdgeKind.IMPLEMENTS):
                heir = self._project.nodes[link.source]
                yield Dependent(heir, heir.line, "inherits", EDGE)

    def _by_runner(self, node: Node, *, is_used: bool) -> Iterator[Dependent]:
        """What a test runner does: it calls hooks, inherited tests, and fixtures by name."""
        project = self._project
        owner, heading = project.owner(node), project.heading(node)
        is_for_tests = is_test_code(node.path)
        if (is_for_tests or node.name == "init") and is_hook(node, heading):
            if not owner.is_module:
                yield Dependent(owner, node.line, "is set up by", EDGE)
            elif is_for_tests or node.language == "go":
                yield from self._on_loading(node, node.line, "is set up by")
        elif owner.kind in Kind.CLASSES and project.is_test(node):
            yield from self._heirs(owner)
        if fixture := _FIXTURE.search(heading):
            name = fixture[1] or node.name
            form = r"""["']NAME["']""" if is_used else r"""["']NAME["']|def .*\bNAME\b|^\s*NAME\b"""
            mentions = self._mentions.find(name, node.language, form)
            yield from (each for each in mentions if is_test_code(each.node.path))
            # A fixture that asks for an overridden one is given this one.
            for other in project.named[name]:
                if other.path != node.path and node.path.endswith("conftest.py"):
                    links = project.links_to.get(other.id, ())
                    wanted = [link for link in links if link.path.endswith("conftest.py")]
                    yield from self._along(wanted, "may be given")

    def _by_owner(self, node: Node, *, is_used: bool) -> Iterator[Dependent]:
        """What runs with no written call is reached through what it is declared in."""
        project = self._project
        owner = project.owner(node)
        line = node.line if owner.path == node.path else owner.line
        is_member = owner.kind in Kind.CLASSES
        if owner.kind in CODE:
            yield Dependent(owner, line, "declares", EDGE)
        elif node.is_constructor:
            heirs = self._heirs(owner)
            yield from (each for each in heirs if not project.index.constructors(each.node))
            if node.language == "python" or not is_used:
                yield Dependent(owner, line, "is made by", EDGE)
            else:
                # A subclass's constructor calls it even without saying so.
                yield from self._heirs(owner)
        elif node.kind == Kind.FIELD or (node.kind in CODE - {Kind.FUNCTION} and not is_member):
            yield Dependent(owner, line, "holds", EDGE)
        elif project.is_test(node):
            return
        elif is_registered(project.heading(node)) and not (is_member and is_used):
            yield Dependent(owner, line, "registers", LOADING)
        elif node.kind in CODE and self._is_called_implicitly(node, owner, is_used=is_used):
            yield Dependent(owner, line, "may implicitly call", LOADING)
        elif node.kind in Kind.CLASSES and not is_used and self._may_register(node):
            yield Dependent(owner, line, "may register", GUESS)

    def _may_register(self, cls: Node) -> bool:
        """A base class can keep a list of its subclasses, as those of models and plugins do."""
        is_derived = cls.language == "python" and "(" in cls.signature
        return is_derived and cls.path not in self._project.test_files

    def _is_called_implicitly(self, node: Node, owner: Node, *, is_used: bool) -> bool:
        project = self._project
        if matches(conventions_of(node.path).implicit, node.name):
            return True
        if any(n.id in project.overrides_outside for n in (node, *project.ancestors(node))):
            return True
        if node.language != "python" and unfollowed(project.index, [node]):
            return True
        family = (owner, *project.ancestors(owner))
        if not node.name.startswith(("_", "#")) and any(map(self._has_outside_base, family)):
            return True
        if is_used:
            return False
        if owner.is_module:
            return "globals()" in project.source(owner)
        return any(_LOOKUP.search(project.source(n)) for n in family)

    def _has_outside_base(self, cls: Node) -> bool:
        """Such a base may call any method, and its own are not known."""
        if cls.kind != Kind.CLASS or cls.language == "java":
            return False
        written = _BASE.findall(_TYPE_ARGUMENTS.sub("", cls.signature))
        bases = [name for name in written if not matches(_INERT_BASES, name)]
        return len(bases) > len(self._project.bases.get(cls.id, ()))


def _is_under_main(lines: list[str], number: int) -> bool:
    """Whether a line runs only when its file is started as a program."""
    unindented = (line for line in lines[number - 1 :: -1] if line[:1] not in ("", " ", "\t", "#"))
    return bool(_MAIN_GUARD.match(next(unindented, "")))


def is_registered(heading: str) -> bool:
    return not all(matches(_INERT_DECORATORS, name) for name in _DECORATOR.findall(heading))
