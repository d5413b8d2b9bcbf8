"""Finds the uses that have no edge, by looking for a symbol's name in the text.

An occurrence counts as a use unless it is shown to be something else: an edge on its line explains
it, it is a word of a message, or its file has no way to mean the symbol by that name.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from posixpath import dirname
from typing import Final

from brevi.graph.conventions.imports import EVERY_NAME
from brevi.graph.conventions.loading import loading_of
from brevi.graph.edges import EdgeKind
from brevi.graph.facts import Kind
from brevi.graph.languages import kin
from brevi.graph.queries.index import Node
from brevi.graph.queries.unknowns import possible_callers
from brevi.graph.tasks.affected.loading import Loading
from brevi.graph.tasks.affected.project import CODE, METHODS, Project
from brevi.graph.tasks.affected.source import LONG_LINE, WORD
from brevi.graph.tasks.affected.steps import EDGE, GUESS, Dependent
from brevi.graph.tasks.affected.suite import Suite

_ALIAS: Final = re.compile(r"\s*(?:as\s|:(?!:))\s*([\w$]+)")
_SEPARATOR: Final = re.compile(r"\.|::")
_QUALIFIER: Final = re.compile(r"([\w$]*+)(?:\s*+(?:\??\.|::|\\)\s*+[\w$]*+)+$")


class Occurrences:
    """It yields the result of each search only once, so ask about the nearest symbols first."""

    def __init__(self, project: Project, suite: Suite, loading: Loading) -> None:
        self._suite = suite
        self._project = project
        self._loading = loading
        self._searched: set[tuple[str, str]] = set()
        self._modules_seen: set[str] = set()
        self._with_word: dict[tuple[str, str], int] = {}
        self._by_meaning: dict[tuple[str, str, str, bool], dict[str, list[str]]] = {}
        self._members: dict[tuple[str, str], tuple[int, dict[str, list[Dependent]]]] = {}
        """For a method's name: the bits of the files not yet yielded, and the uses in each."""

    def of_member(self, node: Node) -> Iterator[Dependent]:
        """Yield the likely uses of a method, for the order. Its class stands for all the others."""
        if node.kind not in METHODS:
            return
        key = self._project.owner(node).name if node.is_constructor else node.name, node.language
        if key not in self._members:
            uses = defaultdict(list)
            for use in self._member_uses(node):
                uses[use.node.path].append(use)
            self._members[key] = self._loading.bits(uses), uses
        bits, left = self._members[key]
        needs_import = loading_of(node.path).needs_import
        files = list(self._loading.that_see(node.path, bits) if needs_import else left)
        self._members[key] = bits & ~self._loading.bits(files), left
        for path in files:
            yield from left.pop(path)

    def _member_uses(self, node: Node) -> Iterator[Dependent]:
        project = self._project
        for site in sorted(possible_callers(project.index, [node])):
            yield Dependent(project.nodes[site.source], site.line, "may call", GUESS)
        for path in project.files_with(node.name) if loading_of(node.path).imports_files else ():
            source = project.source(path)
            for offset in source.offsets_of(node.name):
                end, line = offset + len(node.name), source.line_at(offset)
                is_read = source.text[offset - 1] == "." and source.text[end : end + 1] != "("
                if is_read and not project.explained(path, line, node.name):
                    yield Dependent(project.at(path, line), line, "may read", GUESS)

    def of_test(self, node: Node) -> Iterator[Dependent]:
        """Yield the test files that import a test or its class, and so run it as their own."""
        name = node.qualified.partition(".")[0]
        for path, line, relation in self._loading.loaders(node.path):
            source = self._project.source(path)
            is_taken = self._loading.takes_all(path, node.path) or any(
                map(source.import_at, source.offsets_of(name))
            )
            if relation == "imports" and is_taken and path in self._suite.indexed:
                yield Dependent(self._project.modules[path], line, relation, GUESS)

    def of_top_level(self, node: Node, name: str, origin: str) -> Iterator[Dependent]:
        """Yield the uses of a symbol by a name that the file `origin` gives it."""
        row, project = loading_of(node.path), self._project
        place = dirname(origin) if row.is_packaged else origin
        if name == "_" or (name, place) in self._searched:
            return
        self._searched.add((name, place))
        is_private = row.private_mark and re.search(row.private_mark, node.signature.split("(")[0])
        word = _word(name)
        distance = GUESS if node.kind in CODE else EDGE
        for path in [origin] if is_private else self._files_to_search(node, name, origin):
            source = project.source(path)
            offsets = source.offsets_of(word)
            imported = [at for at in offsets if self._is_in_own_import(path, at)]
            for at in imported:
                yield from self._through_import(node, path, at + len(word))
            is_bare = self._may_be_bare(node, path, origin, name, is_imported=bool(imported))
            uses = [at for at in offsets if not source.import_at(at)]
            uses = [at for at in uses if is_bare or self._may_be_qualified(path, at)]
            is_ambiguous = origin in self._loading.imported.own(path).ambiguous
            yield from self._unexplained(path, "" if is_ambiguous else name, uses, distance)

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
        word = _word(name)
        for path in filter(can_name, self._files(word, language)):
            offsets = self._project.source(path).offsets_of(word)
            yield from self._unexplained(path, name, offsets, EDGE)

    def _unexplained(
        self, path: str, name: str, offsets: list[int], distance: int
    ) -> Iterator[Dependent]:
        """Yield the occurrences that no declaration or edge of this name explains."""
        project, source = self._project, self._project.source(path)
        lines = Counter(source.line_at(at) for at in offsets if not source.is_in_message(at))
        for line, count in lines.items():
            if count > project.explained(path, line, name) and not source.is_inert(line):
                yield Dependent(project.at(path, line), line, "names", distance)

    def _may_be_bare(
        self, node: Node, path: str, origin: str, name: str, *, is_imported: bool
    ) -> bool:
        """Whether the name may mean the symbol in a file when nothing qualifies it."""
        row = loading_of(path)
        if path == origin:
            return True
        if row.needs_import:
            is_neighbour = row.is_packaged and dirname(path) == dirname(origin)
            return is_imported or is_neighbour or EVERY_NAME in self._bindings(path)
        meanings = self._meanings(node, path, name)
        return not meanings or node.full_name in meanings

    def _meanings(self, node: Node, path: str, name: str) -> set[str]:
        """Return the full names of the classes that a file imports or declares by this name."""
        project = self._project
        if node.kind not in Kind.CLASSES or loading_of(path).runs_on_import:
            return set()  # A function has overloads, and a Ruby class may be reopened.
        links = (link for link in project.links_in[path] if link.kind == EdgeKind.IMPORTS)
        imported = [project.nodes[link.target] for link in links]
        namesakes = (*imported, *project.children[project.modules[path].id])
        return {n.full_name for n in namesakes if n.name == name and n.kind in Kind.CLASSES}

    def _may_be_qualified(self, path: str, offset: int) -> bool:
        """Whether the name follows a qualifier that may be one of the project's modules."""
        before = self._project.source(path).text[max(0, offset - 200) : offset].rstrip()
        qualifier = _QUALIFIER.search(before) if before.endswith((".", "::", "\\")) else None
        if not qualifier or not loading_of(path).imports_files:
            return bool(qualifier)
        return qualifier[1] in self._bindings(path)

    def _bindings(self, path: str) -> set[str]:
        return self._loading.imported.own(path).qualifiers

    def _is_in_own_import(self, path: str, offset: int) -> bool:
        written = self._project.source(path).import_at(offset)
        return written is not None and written.start in self._loading.imported.own(path).starts

    def _through_import(self, node: Node, path: str, end: int) -> Iterator[Dependent]:
        """An import uses nothing, but it may give other names to the symbol or to its members."""
        source, row = self._project.source(path), loading_of(path)
        line, alias = source.line_at(end - 1), _ALIAS.match(source.text, end)
        takes_members = (
            not row.needs_import
            and node.kind in Kind.CLASSES
            and (
                _SEPARATOR.match(source.text, end)
                or re.search(r"static |=", source.lines[line - 1][:LONG_LINE])
            )
        )
        if takes_members or (alias and alias[1] == "default"):
            yield Dependent(self._project.modules[path], line, "imports", GUESS)
        elif alias:
            yield from self.of_top_level(node, alias[1], path)
        if row.imports_files:
            yield from self.of_module(path)

    def _files_to_search(self, node: Node, name: str, origin: str) -> list[str]:
        row, language, word = loading_of(origin), node.language, _word(name)
        if row.needs_import:
            if (word, language) not in self._with_word:
                self._with_word[word, language] = self._loading.bits(self._files(word, language))
            return list(self._loading.that_see(origin, self._with_word[word, language]))
        # A test can give source code a class by name, but not a function.
        is_for_tests = node.kind in CODE and self._suite.is_only_tests(origin) and not row.is_linked
        # After a namesake, only the files that mean this very class by the word have more to give.
        key = name, language, node.kind, is_for_tests
        if key in self._by_meaning:
            return [origin, *self._by_meaning[key][node.full_name]]
        self._by_meaning[key] = defaultdict(list)
        files = self._files(word, language)
        for path in files:
            for meaning in self._meanings(node, path, name):
                self._by_meaning[key][meaning].append(path)
        return [path for path in files if not is_for_tests or self._suite.is_test_code(path)]

    def _files(self, word: str, language: str) -> list[str]:
        modules = self._project.modules
        return [f for f in self._project.files_with(word) if modules[f].language in kin(language)]


def _word(name: str) -> str:
    """A name such as `empty?` is found by its word."""
    return "".join(WORD.findall(name)[-1:])
