"""Finds the dependents that have no edge: a symbol's other uses, and its name's unsettled places.

An unsettled place counts as a use, unless it is a word of a message or its file cannot reach the
symbol's. See `queries/account.py` for the terms.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from typing import Final, NamedTuple

from brevi.graph.conventions.globs import matches
from brevi.graph.conventions.loading import STUBS, loading_of
from brevi.graph.facts import Kind
from brevi.graph.languages import kin
from brevi.graph.queries.index import Node
from brevi.graph.queries.receivers import may_follow_receiver
from brevi.graph.queries.references import Position, References
from brevi.graph.queries.unknowns import possible_callers
from brevi.graph.tasks.affected.loading import Loading
from brevi.graph.tasks.affected.project import CODE, METHODS, Project, is_extension
from brevi.graph.tasks.affected.source import LONG_LINE, WORD
from brevi.graph.tasks.affected.steps import EDGE, GUESS, Dependent
from brevi.graph.tasks.affected.suite import Suite
from brevi.graph.uses import Role

_ALIAS: Final = re.compile(r"\s*(?:as\s|:(?!:))\s*([\w$]+)")
_SEPARATOR: Final = re.compile(r"\.|::")


class _Names(NamedTuple):
    """The positions in one file that the index knows."""

    bound: set[Position]
    """The declarations and the uses of symbols."""
    others: set[Position]
    unknown_members: set[Position]


class _Unsettled(NamedTuple):
    """The offsets of one word in one file."""

    bare: list[int]
    members: list[int]


class Occurrences:
    """It yields the result of each search only once, so ask about the nearest symbols first."""

    def __init__(self, project: Project, suite: Suite, loading: Loading) -> None:
        self._suite = suite
        self._project = project
        self._loading = loading
        self._searched: set[tuple[str, object]] = set()
        self._modules_seen: set[str] = set()
        self._with_word: dict[tuple[str, str], int] = {}
        self._references = References(project.index)
        self._names_in: dict[str, _Names] = {}
        self._used: set[int] = set()
        self._unsettled = cache(self._find_unsettled)
        self._declarers = cache(self._count_declarers)
        self._found: dict[tuple[object, ...], list[Dependent]] = {}
        """What one file's unsettled places give, which is the same for all namesakes of a kind."""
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
            if site.source in project.nodes:
                yield Dependent(project.nodes[site.source], site.line, "may call", GUESS)
        for path in project.files_with(node.name) if loading_of(node.path).imports_files else ():
            source = project.source(path)
            for line in map(source.line_at, self._unsettled(path, node.name).members):
                yield Dependent(project.at(path, line), line, "may read", GUESS)

    def of_test(self, node: Node) -> Iterator[Dependent]:
        """Yield the test files that import a test or its class, and so run it as their own."""
        name = node.qualified.partition(".")[0]
        for path, line, relation in self._loading.loaders(node.path):
            source = self._project.source(path)
            is_taken = path in self._loading.takers(node.path) or any(
                map(source.import_at, source.offsets_of(name))
            )
            if relation == "imports" and is_taken and path in self._suite.indexed:
                yield Dependent(self._project.modules[path], line, relation, GUESS)

    def of_uses(self, node: Node) -> Iterator[Dependent]:
        """Yield the uses of a symbol and its twins, less overrides and the calls with an edge."""
        project = self._project
        if node.id in self._used:
            return
        twins = {each.id for each in project.twins(node)}
        # Which of two classes with one full name is meant depends on the build.
        may_have_rivals = node.kind in Kind.CLASSES and not loading_of(node.path).needs_import
        rivals = project.named[node.name] if may_have_rivals else ()
        found = twins | {each.id for each in rivals if each.full_name == node.full_name}
        # A library's types, which the index does not have, may decide between two extensions.
        if is_extension(node):
            found |= {each.id for each in project.named[node.name] if is_extension(each)}
        self._used |= found
        for use in self._references.to(found):
            has_edge = use.role == Role.OVERRIDE or (use.role == Role.CALL and use.target in twins)
            if not has_edge and use.path in project.modules:
                offset = project.source(use.path).offset_at(use.line, use.column)
                yield from self._at(node, use.path, offset, use.name)

    def of_top_level(self, node: Node, name: str, origin: str) -> Iterator[Dependent]:
        """Yield the unsettled places that have a name that the file `origin` gives the symbol."""
        word, index = _word(name), self._project.index
        files = self._files_to_search(node, name, origin)
        may_replace = bool(files) and self._may_replace_namesake(node)
        takers = self._loading.takers(origin) if files and loading_of(origin).package_file else ()
        for path in files:
            bare, members = self._unsettled(path, word)
            is_ambiguous = origin in self._loading.imported.own(path).ambiguous
            if may_replace or is_ambiguous or path in takers:
                bare, members = self._project.source(path).offsets_of(word), []
            elif members and not may_follow_receiver(index, node, path):
                members = []
            key = path, word, node.kind, len(bare), len(members)
            if key not in self._found:
                self._found[key] = []  # An alias may lead back here.
                found = (d for at in (*bare, *members) for d in self._at(node, path, at, word))
                self._found[key] = list(dict.fromkeys(found))
            yield from self._found[key]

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
        """Yield each occurrence that no symbol explains, in imports and as a parameter too."""
        project, word = self._project, _word(name)
        for path in filter(can_name, self._files(word, language)):
            source = project.source(path)
            bound = self._names(path).bound
            for offset in source.offsets_of(word):
                line = source.line_at(offset)
                if bound.isdisjoint(source.positions(offset)) and source.may_run(offset):
                    yield Dependent(project.at(path, line), line, "names", EDGE)

    def _may_replace_namesake(self, node: Node) -> bool:
        """Whether the symbol may run where the index has bound its name to another.

        A stub may declare what its module re-exports. Python's `import *` replaces a name.
        """
        row = loading_of(node.path)
        if not row.imports_files:
            return False
        files, has_stub = self._declarers(node.name)
        is_taken = bool(row.package_file and self._loading.takers(node.path))
        return files > 1 and (has_stub or is_taken)

    def _count_declarers(self, name: str) -> tuple[int, bool]:
        """Return how many files declare a name at their top level, and whether one is a stub."""
        project = self._project
        files = {node.path for node in project.named[name] if project.owner(node).is_module}
        return len(files), any(matches(STUBS, file) for file in files)

    def _at(self, node: Node, path: str, offset: int, word: str) -> Iterator[Dependent]:
        source = self._project.source(path)
        if written := source.import_at(offset):
            if written.start in self._loading.imported.own(path).starts:
                yield from self._through_import(node, path, offset + len(word))
        elif source.may_run(offset):
            line, distance = source.line_at(offset), GUESS if node.kind in CODE else EDGE
            yield Dependent(self._project.at(path, line), line, "names", distance)

    def _find_unsettled(self, path: str, word: str) -> _Unsettled:
        source, names = self._project.source(path), self._names(path)
        found = _Unsettled([], [])
        for offset in source.offsets_of(word):
            positions = source.positions(offset)
            if not names.unknown_members.isdisjoint(positions):
                found.members.append(offset)
            elif names.bound.isdisjoint(positions) and names.others.isdisjoint(positions):
                found.bare.append(offset)
        return found

    def _names(self, path: str) -> _Names:
        if path not in self._names_in:
            references = self._references
            bound, others, unknown_members = references.settled(path)
            declared = (node for node in self._project.in_file[path] if not node.is_module)
            bound.update(map(references.declared_at, declared))
            self._names_in[path] = _Names(bound, others, unknown_members)
        return self._names_in[path]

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
        # A test can give source code a class by name, but not a function.
        is_for_tests = node.kind in CODE and self._suite.is_only_tests(origin) and not row.is_linked
        # Without imports, namesakes of one kind have the same unsettled places.
        scope = origin if row.needs_import else (language, node.kind, is_for_tests)
        if name == "_" or (name, scope) in self._searched:
            return []
        self._searched.add((name, scope))
        if not row.needs_import:
            files = self._files(word, language)
            return [path for path in files if not is_for_tests or self._suite.is_test_code(path)]
        if (word, language) not in self._with_word:
            self._with_word[word, language] = self._loading.bits(self._files(word, language))
        return list(self._loading.that_see(origin, self._with_word[word, language]))

    def _files(self, word: str, language: str) -> list[str]:
        modules = self._project.modules
        return [f for f in self._project.files_with(word) if modules[f].language in kin(language)]


def _word(name: str) -> str:
    """A name such as `empty?` is found by its word."""
    return "".join(WORD.findall(name)[-1:])
