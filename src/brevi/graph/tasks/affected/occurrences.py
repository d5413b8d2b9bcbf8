"""Finds the uses that have no edge, by looking for a symbol's name in the text.

An occurrence counts as a use unless it is shown to be something else: an edge on its line explains
it, it is a word of a message, or its file has no way to mean the symbol by that name.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Final

from brevi.graph.conventions.imports import EVERY_NAME
from brevi.graph.conventions.loading import loading_of
from brevi.graph.edges import EdgeKind
from brevi.graph.facts import Kind
from brevi.graph.languages import kin
from brevi.graph.queries.index import Node
from brevi.graph.queries.unknowns import possible_callers
from brevi.graph.tasks.affected.imported import Destination
from brevi.graph.tasks.affected.loading import Loading
from brevi.graph.tasks.affected.project import CODE, METHODS, Project
from brevi.graph.tasks.affected.source import WORD
from brevi.graph.tasks.affected.steps import EDGE, GUESS, Dependent
from brevi.graph.tasks.affected.suite import Suite

_ALIAS: Final = re.compile(r"\s*(?:as\s|:(?!:))\s*([\w$]+)")
_SEPARATOR: Final = re.compile(r"\.|::")
_QUALIFIER: Final = re.compile(r"([\w$]*+)(?:\s*+(?:\??\.|::|\\)\s*+[\w$]*+)+$")
_OWN: Final = (Destination.PROJECT, Destination.LOST)


class Occurrences:
    """It yields the result of each search only once, so ask about the nearest symbols first."""

    def __init__(self, project: Project, suite: Suite, loading: Loading) -> None:
        self._suite = suite
        self._project = project
        self._loading = loading
        self._searched: set[tuple[str, str]] = set()
        self._modules_seen: set[str] = set()

    def of_member(self, node: Node) -> Iterator[Dependent]:
        """Yield the likely uses of a method, for the order. Its class stands for all the others."""
        project, row = self._project, loading_of(node.path)
        if node.kind not in METHODS:
            return
        for site in sorted(possible_callers(project.index, [node])):
            if not row.needs_import or self._loading.sees(site.path, node.path):
                yield Dependent(project.nodes[site.source], site.line, "may call", GUESS)
        for path in project.files_with(node.name) if row.imports_files else ():
            source = project.source(path)
            for offset in (
                source.offsets_of(node.name) if self._loading.sees(path, node.path) else ()
            ):
                end, line = offset + len(node.name), source.line_at(offset)
                is_read = source.text[offset - 1] == "." and source.text[end : end + 1] != "("
                if is_read and not project.explained(path, line, node.name):
                    yield Dependent(project.at(path, line), line, "may read", GUESS)

    def of_top_level(self, node: Node, name: str, origin: str) -> Iterator[Dependent]:
        """Yield the uses of a symbol by a name that the file `origin` gives it."""
        row, project = loading_of(node.path), self._project
        if name == "_" or (name, origin) in self._searched:
            return
        self._searched.add((name, origin))
        is_private = row.private_mark and re.search(row.private_mark, node.signature.split("(")[0])
        # Ruby's `empty?` is found by its word.
        word = "".join(WORD.findall(name)[-1:])
        distance = GUESS if node.kind in CODE else EDGE
        is_for_tests = self._suite.is_only_tests(origin) and not row.is_linked
        for path in [origin] if is_private else self._files(word, node.language):
            if row.needs_import and not self._loading.sees(path, origin):
                continue
            # A test can give source code a class by name, but not a function.
            if node.kind in CODE and is_for_tests and not self._suite.is_test_code(path):
                continue
            source = project.source(path)
            offsets = source.offsets_of(word)
            imported = [at for at in offsets if self._is_in_own_import(path, at)]
            for at in imported:
                yield from self._through_import(node, path, at + len(word))
            is_bare = self._may_be_bare(node, path, origin, name, is_imported=bool(imported))
            uses = [at for at in offsets if not source.import_at(at)]
            uses = [at for at in uses if is_bare or self._may_be_qualified(path, at)]
            yield from self._unexplained(path, name, uses, distance)

    def of_module(self, path: str) -> Iterator[Dependent]:
        """Yield the places that may use any of a module's names."""
        for user, line, relation in self._loading.whole_users(path, self._modules_seen):
            # A runner loads its settings for the whole of a test file.
            is_whole = relation == "runs with"
            node = self._project.modules[user] if is_whole else self._project.at(user, line)
            yield Dependent(node, line, relation, GUESS)

    def anywhere(
        self, name: str, language: str, can_name: Callable[[str], bool] = bool
    ) -> Iterator[Dependent]:
        """Yield each occurrence that no edge explains, in imports too."""
        word = "".join(WORD.findall(name)[-1:])
        for path in filter(can_name, self._files(word, language)):
            offsets = self._project.source(path).offsets_of(word)
            yield from self._unexplained(path, name, offsets, EDGE)

    def _unexplained(
        self, path: str, name: str, offsets: list[int], distance: int
    ) -> Iterator[Dependent]:
        project, source = self._project, self._project.source(path)
        lines = Counter(source.line_at(at) for at in offsets if not source.is_in_message(at))
        for line, count in lines.items():
            if count > project.explained(path, line, name) and not source.is_inert(line):
                yield Dependent(project.at(path, line), line, "names", distance)

    def _may_be_bare(
        self, node: Node, path: str, origin: str, name: str, *, is_imported: bool
    ) -> bool:
        """Whether the name may mean the symbol in a file when nothing qualifies it."""
        project, row = self._project, loading_of(path)
        if path == origin:
            return True
        if row.needs_import:
            imports = project.source(path).imports
            is_neighbour = row.is_packaged and path.rpartition("/")[0] == origin.rpartition("/")[0]
            return is_imported or is_neighbour or any(i.binding == EVERY_NAME for i in imports)
        if node.kind not in Kind.CLASSES or row.runs_on_import:
            return True  # A function has overloads, and a Ruby class may be reopened.
        links = (link for link in project.links_in[path] if link.kind == EdgeKind.IMPORTS)
        imported = [project.nodes[link.target] for link in links]
        declared = project.children[project.modules[path].id]
        namesakes = [n for n in (*imported, *declared) if n.name == name and n.kind in Kind.CLASSES]
        return not namesakes or any(n.full_name == node.full_name for n in namesakes)

    def _may_be_qualified(self, path: str, offset: int) -> bool:
        """Whether the name follows a qualifier that may be one of the project's modules."""
        qualifier = _QUALIFIER.search(
            self._project.source(path).text[max(0, offset - 200) : offset]
        )
        if not qualifier or not loading_of(path).imports_files:
            return bool(qualifier)
        imports = (
            each.written for each in self._loading.imported.by(path) if each.destination in _OWN
        )
        return any(qualifier[1] in (each.binding, each.name.partition(".")[0]) for each in imports)

    def _is_in_own_import(self, path: str, offset: int) -> bool:
        imports = (each for each in self._loading.imported.by(path) if each.destination in _OWN)
        return any(each.written.start <= offset < each.written.end for each in imports)

    def _through_import(self, node: Node, path: str, end: int) -> Iterator[Dependent]:
        """An import uses nothing, but it may give other names to the symbol or to its members."""
        source, row = self._project.source(path), loading_of(path)
        line, alias = source.line_at(end - 1), _ALIAS.match(source.text, end)
        takes_members = (
            not row.needs_import
            and node.kind in Kind.CLASSES
            and (
                _SEPARATOR.match(source.text, end)
                or re.search(r"static |=", source.lines[line - 1])
            )
        )
        if takes_members or (alias and alias[1] == "default"):
            yield Dependent(self._project.modules[path], line, "imports", GUESS)
        elif alias:
            yield from self.of_top_level(node, alias[1], path)
        if row.imports_files:
            yield from self.of_module(path)

    def _files(self, word: str, language: str) -> list[str]:
        modules = self._project.modules
        return [f for f in self._project.files_with(word) if modules[f].language in kin(language)]
