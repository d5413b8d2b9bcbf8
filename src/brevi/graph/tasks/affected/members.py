"""Finds what may run a method, where no edge shows it.

Some methods may run without their name being written: a library, an operator or a computed lookup
calls them. Such a method affects its whole class. Any other runs only where its name is written,
in a test that also reaches the class. The name counts on any receiver, since a type may be wrong.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Final, TypeAlias

from brevi.graph.conventions.globs import matches
from brevi.graph.conventions.loading import CALLBACKS, loading_of
from brevi.graph.edges import EdgeKind
from brevi.graph.facts import Kind
from brevi.graph.queries.index import Node
from brevi.graph.tasks.affected.cache import per_project
from brevi.graph.tasks.affected.loading import Loading
from brevi.graph.tasks.affected.occurrences import Occurrences
from brevi.graph.tasks.affected.project import CODE, METHODS, Project, is_extension
from brevi.graph.tasks.affected.registration import is_decorated
from brevi.graph.tasks.affected.suite import Suite
from brevi.graph.tasks.affected.templates import Templates
from brevi.graph.tasks.affected.walk import GUESS, NOT_RULED_OUT, Dependent, Hub

_NAME_PART: Final = (
    r"""["'`](\w*)(?:%s|\$?\{[^{}\n]*\})(\w*)["'`]|["'](\w+)["'] ?\+|\+ ?["'](\w+)["']"""
)
"""A string from which a name may be built. The odd groups are its start, and the even its end."""
_SHORTEST_PART: Final = 2

_Places: TypeAlias = dict[str, list[tuple[int, int]]]
"""Symbols' ids and lines, by some key."""


class Members:
    def __init__(
        self,
        project: Project,
        suite: Suite,
        loading: Loading,
        occurrences: Occurrences,
        templates: Templates,
    ) -> None:
        self._templates = templates
        self._project = project
        self.cache = project.cache
        self._suite = suite
        self._loading = loading
        self._occurrences = occurrences
        self._family = cache(self._find_family)
        self._callbacks = cache(self._find_callbacks)
        self._reaches_library = cache(self._find_reaches_library)
        self._is_written_by_source = cache(self._find_written_by_source)

    def runs_only_by_name(self, node: Node) -> bool:
        project, row = self._project, loading_of(node.path)
        if node.kind not in CODE or node.is_constructor:
            return False
        if not row.lookup_mark:
            return self._is_direct(node)
        owner = project.owner(node)
        # An object literal is commonly a table, or a library's options.
        is_member = owner.kind in Kind.CLASSES or self._is_assigned(node, owner)
        if not is_member or self._suite.is_test_code(node.path):
            return False
        callbacks = self._callbacks(owner)
        if any(matches(names, node.name) for names in (row.implicit, row.protocol, callbacks)):
            return False
        if is_decorated(node.path, project.heading(node)):
            return False
        if callbacks and re.search(rf"\bsuper\b.*\.{re.escape(node.name)}\b", project.body(node)):
            return False
        if self._is_called_by_source(node):
            return True
        name = node.name, node.language
        is_written = self._templates.has(node.name) or self._occurrences.is_member_in(*name, bool)
        return is_written and not self._reaches_library(owner)

    def _is_direct(self, node: Node) -> bool:
        """Judge a method in a language whose libraries may call any other kind by reflection."""
        project, row = self._project, loading_of(node.path)
        if not re.search(row.direct_mark or "(?!)", node.signature) or is_extension(node):
            return False
        owner = project.owner(node)
        if owner.kind not in Kind.CLASSES or self._suite.is_test_code(node.path):
            return False
        is_special = matches(f"{row.implicit} {row.protocol}", node.name)
        is_marked = any(is_decorated(n.path, project.heading(n)) for n in (node, owner))
        return project.is_used(node) and not is_special and not is_marked

    def _is_called_by_source(self, node: Node) -> bool:
        project = self._project
        links = (
            link
            for each in (node, *project.ancestors(node))
            for link in (*project.links_to(each.id), *project.flows_to(each.id))
            if link.kind != EdgeKind.OVERRIDES and link.evidence != "super"
        )
        by_code = any(not self._suite.is_test_code(link.path) for link in links)
        return by_code or project.is_in_template(node)

    def _is_assigned(self, node: Node, owner: Node) -> bool:
        """Whether a function is made a member by a statement, as in `View.prototype.show = `."""
        if owner.is_module or (owner.kind in CODE and node.kind not in METHODS):
            return node.kind in CODE and owner.is_module and "." in node.qualified.partition("<")[0]
        return not owner.start_line <= node.line <= owner.end_line

    def unlinked_users(self, node: Node) -> Iterator[Hub]:
        """Yield what may run such a method with no edge to it, given an instance."""
        name, language, owner = node.name, node.language, self._project.owner(node)
        yield Hub(self._occurrences.as_member, (name, language))
        yield Hub(self._templates.readers_of, (name,))
        if loading_of(node.path).direct_mark:  # Such a method may be called with no receiver.
            yield Hub(self._occurrences.anywhere, (name, language))
            yield Hub(self._reflections_on, (owner.name,))
        parts = (part for n in range(1, len(name)) for part in (f"{name[:n]}*", f"*{name[n:]}"))
        yield from (Hub(self._name_builders, (part,)) for part in parts if part in self._name_parts)
        family = (str(each.id) for each in self._family(owner))
        yield from (Hub(self._lookups_of, (each,)) for each in family if each in self._lookups)
        may_be_looked_up = language in self._lookups and owner.kind in (*Kind.CLASSES, *CODE)
        if may_be_looked_up and not self._is_written_by_source(name, language):
            yield Hub(self._lookups_of, (language,))

    def _find_written_by_source(self, name: str, language: str) -> bool:
        is_test_code = self._suite.is_test_code
        by_code = self._occurrences.is_member_in(name, language, lambda x: not is_test_code(x))
        return by_code or self._templates.has(name)

    def _find_family(self, cls: Node) -> list[Node]:
        """Return the classes whose `self` may be an instance of this one."""
        subclasses = self._project.descendants(cls)
        bases = (base for each in subclasses for base in self._project.ancestors(each))
        return list(dict.fromkeys([*subclasses, *bases]))

    def _find_callbacks(self, cls: Node) -> str:
        """Return the globs of the names that the libraries' bases of a class may call."""
        family = (each for each in self._family(cls) if not self._suite.is_test_code(each.path))
        bases = {base for each in family for base in self._project.outside_bases(each)}
        callbacks = (
            next((names for each, names in CALLBACKS.items() if matches(each, base)), "*")
            for base in sorted(bases)
        )
        return " ".join(callbacks)

    def _find_reaches_library(self, cls: Node) -> bool:
        """Whether a library may get the class or an instance, and call what no source code does."""
        project = self._project
        subclasses = project.descendants(cls) if cls.kind in Kind.CLASSES else []
        if any(
            each.id in project.entry_points or self._loading.is_named(each.path)
            for each in subclasses
        ):
            return True
        links = (link for each in subclasses for link in project.links_to_or_creating(each))
        files = {link.path for link in links if link.kind != EdgeKind.IMPORTS}
        return any(self._loading.imported.by[path].libraries for path in files)

    def _name_builders(self, part: str) -> Iterator[Dependent]:
        return self._at(self._name_parts, part, "may build the name of", GUESS)

    def _reflections_on(self, cls: str) -> Iterator[Dependent]:
        return self._at(self._class_literals, cls, "may look up", NOT_RULED_OUT)

    def _lookups_of(self, key: str) -> Iterator[Dependent]:
        return self._at(self._lookups, key, "may look up", NOT_RULED_OUT)

    def _at(self, places: _Places, key: str, relation: str, distance: int) -> Iterator[Dependent]:
        for symbol, line in places.get(key, ()):
            yield Dependent(self._project.node(symbol), line, relation, distance)

    @per_project
    def _name_parts(self) -> _Places:
        """The places that may build a name, by its fixed part: `visit_*` or `*_view`."""
        found = defaultdict(list)
        for hit in self._project.search_all(lambda row: row.lookup_mark and _NAME_PART):
            start, end = "".join(hit.groups[::2]), "".join(hit.groups[1::2])
            if len(start) >= _SHORTEST_PART or len(end) >= _SHORTEST_PART:
                part = f"{start}*" if len(start) >= len(end) else f"*{end}"
                found[part].append((hit.symbol, hit.line))
        return found

    @per_project
    def _class_literals(self) -> _Places:
        """The places that may reflect on a class, by its name."""
        found = defaultdict(list)
        for hit in self._project.search_all(lambda row: row.class_literal_mark):
            found[hit.groups[0]].append((hit.symbol, hit.line))
        return found

    @per_project
    def _lookups(self) -> _Places:
        """The lookups of computed names: on `self` by their class's id, and all by language."""
        project, found = self._project, defaultdict(list)
        for hit in project.search_all(lambda row: row.lookup_mark):
            cls = user = project.node(hit.symbol)
            while not cls.is_module and (cls.kind in CODE or cls is user):
                cls = project.owner(cls)
            key = str(cls.id) if any(hit.groups) and not cls.is_module else user.language
            found[key].append((hit.symbol, hit.line))
        return found
