"""The uses that have no edge: unresolved calls, reads of data, and names in strings.

They are found in the text, by a *form*: a regular expression in which `NAME` is the name sought.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import Final

from brevi.graph.edges import EdgeKind
from brevi.graph.facts import Kind
from brevi.graph.languages import kin
from brevi.graph.queries.index import Node
from brevi.graph.queries.unknowns import possible_callers
from brevi.graph.tasks.affected.loading import Loading
from brevi.graph.tasks.affected.project import CODE, DATA, Project
from brevi.graph.tasks.affected.steps import EDGE, GUESS, Dependent
from brevi.graph.tasks.conventions import conventions_of

_NAME: Final = "\N{LATIN LETTER GLOTTAL STOP}"
"""A letter that stands in for the name being sought."""
_REOPENS: Final = re.compile(r"\s*+(?:\w++ ){0,2}(?:extension|impl(?:<.*>)?) [A-Z][^{(]*+\{?\s*$")
"""Such a line runs nothing, and what it adds to a type has its own edges."""
_BINDING: Final = ("python", "typescript", "go")
"""The languages in which a method is commonly read, to be called later, as a field is."""
_MEMBER: Final = r"(?:\.|->|::)NAME\b"


class Mentions:
    def __init__(self, project: Project, loading: Loading) -> None:
        self._project = project
        self._loading = loading
        self._searched: set[tuple[str, ...]] = set()

    def naming(self, name: str, language: str) -> Iterator[Dependent]:
        """Yield whatever has a name in its text, which is all that is left of a deleted symbol."""
        return self.find(name, language, "NAME", even_settled=True)

    def of(self, node: Node, *, is_used: bool) -> Iterator[Dependent]:
        project, name, language = self._project, node.name, node.language
        owner = project.owner(node)
        if project.is_test(node) or (owner.kind in CODE and node.kind != Kind.METHOD):
            return
        is_callable = not (language == "rust" and node.kind == Kind.FIELD)
        called = owner.name if node.is_constructor else name
        if is_callable and self._is_new("call", called, language):
            for site in sorted(possible_callers(project.index, [node])):
                yield Dependent(project.nodes[site.source], site.line, "may call", GUESS)
        if node.is_constructor:
            return
        yield from self.find(name, language, "NAME", project.broken)
        for link in project.links_to.get(node.id, ()):
            is_import = link.kind == EdgeKind.IMPORTS and link.path in project.test_files
            if is_import and not is_used:
                yield Dependent(project.modules[link.path], link.line, "imports", GUESS)
        if node.kind in CODE or (node.kind in Kind.CLASSES and language == "python"):
            yield from self._as_text(node, is_used=is_used)
        else:
            yield from self._as_data(node, owner)

    def _as_text(self, node: Node, *, is_used: bool) -> Iterator[Dependent]:
        """Code that is named in a string or a symbol, or read without being called."""
        name, language = node.name, node.language
        quoted = r"""["'](?:[\w.]+[.:])?NAME["']|[\w.]:NAME\b"""
        dotted = r"""["'][\w.]+[.:]NAME["']|attr\(.*["']NAME["']"""
        yield from self.find(name, language, dotted if is_used else quoted)
        if node.kind == Kind.PROPERTY or (node.kind == Kind.METHOD and language in _BINDING):
            yield from self.find(name, language, r"\.NAME\b(?!\()|\{.*\bNAME\b.*\} = ")
        if language == "ruby":
            # A symbol may call any method. A key is a weak sign, so only for want of another.
            symbol = r"(?<![\w:]):NAME(?!\w)"
            yield from self.find(name, language, symbol if is_used else rf"{symbol}|\bNAME: ")

    def _as_data(self, node: Node, owner: Node) -> Iterator[Dependent]:
        """A type, field or variable, in the files that can name it."""
        name, language = node.name, node.language
        if owner.kind in Kind.CLASSES and node.kind in DATA and language != "java":
            yield from self.find(name, language, _MEMBER, path=node.path)
            if node.kind == Kind.VARIABLE and language == "ruby":
                yield from self.find(name, language, "NAME")
        elif "private" in node.signature.split():
            yield from self.find(name, language, "NAME", {node.path}, path=node.path)
        elif language == "rust":
            yield from self._in_crates(node)
        elif language == "go":
            # Within its package it takes no qualifier, and a receiver is no use of its type.
            own = set(self._loading.package(node.path))
            bare = r"^(?:func \([^)]*\)|(?!func \()).*(?<!\.)\bNAME\b"
            yield from self.find(name, language, bare, own, path=node.path)
            users = {file for file, _, how in self._loading.loaders(node.path) if how == "imports"}
            yield from self.find(name, language, "NAME", users, path=node.path)
        else:
            yield from self.find(name, language, "NAME", path=node.path)
            if form := _unimported(node):
                yield from self.find(name, language, form)

    def _in_crates(self, node: Node) -> Iterator[Dependent]:
        """Modules see each other in circles, so a namesake tells files apart where that cannot."""
        name = node.name
        if node.kind == Kind.MACRO:
            yield from self.find(name, "rust", r"\bNAME!")
            return
        files = {f for f in self._project.files_with(name) if not self._has_namesake(f, node)}
        yield from self.find(name, "rust", "NAME", files, path=node.path)
        yield from self.find(name, "rust", r"^(?!\s*use std::).*::NAME\b")

    def _has_namesake(self, file: str, node: Node) -> bool:
        """Whether a Rust file declares or imports something else by that name."""
        project = self._project
        imported = [project.nodes[link.target] for link in project.imports_in(file)]
        known = {other for other in (*project.in_file[file], *imported) if other.name == node.name}
        if known := {other for other in known if other.kind == node.kind}:
            return node not in known
        lines = (line for _, line in project.mentions(node.name, file))
        return any(line.lstrip().startswith("use std::") for line in lines)

    def find(
        self,
        name: str,
        language: str,
        form: str,
        among: set[str] | None = None,
        *,
        path: str = "",
        even_settled: bool = False,
    ) -> Iterator[Dependent]:
        """Yield what has the name in this form: in the files `among`, or those that see `path`."""
        project = self._project
        if among == set() or not self._is_new(name, language, form, path, str(len(among or ()))):
            return
        is_sure = bool(path) and form != _MEMBER
        pattern = _compiled(form)
        for file in project.files_with(name):
            if project.modules[file].language not in kin(language) or (among and file not in among):
                continue
            if path and file != path and not self._loading.sees(file, path):
                continue
            for number, line in project.mentions(name, file):
                if not pattern.search(line.replace(name, _NAME)) or _REOPENS.match(line):
                    continue
                if project.is_import(file, number) and not even_settled:
                    for alias in re.findall(rf"\b{re.escape(name)} as ([\w$]+)", line):
                        yield from self.find(alias, language, form, path=file)
                elif even_settled or path or not project.is_settled(file, number, name):
                    user = project.at(file, number)
                    if user.name != name or user.line != number:
                        yield Dependent(user, number, "names", EDGE if is_sure else GUESS)

    def _is_new(self, *search: str) -> bool:
        is_new = search not in self._searched
        self._searched.add(search)
        return is_new


def _unimported(node: Node) -> str:
    """Return the form in which a file that imports nothing can still name a type or a variable."""
    if node.language in kin("c"):
        is_linked = node.kind == Kind.VARIABLE and "static" not in node.signature.split()
        return "NAME" if is_linked else ""
    return "" if conventions_of(node.path).needs_import else "NAME"


@cache
def _compiled(form: str) -> re.Pattern[str]:
    """One pattern serves every name, since compiling costs more than searching."""
    return re.compile(form.replace("NAME", _NAME))
