"""Finds the dependents that have no edge: a symbol's other uses, and its name's unsettled places.

An unsettled place counts as a use, unless it is a word of a message or its file cannot reach the
symbol's. See `queries/account.py` for the terms.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Final, NamedTuple

from brevi.graph.conventions.globs import matches
from brevi.graph.conventions.loading import STUBS, loading_of
from brevi.graph.edges import FLOWS
from brevi.graph.facts import Kind
from brevi.graph.languages import kin
from brevi.graph.queries.index import Node
from brevi.graph.queries.receivers import may_follow_receiver, module_word
from brevi.graph.queries.references import Position, References, Use
from brevi.graph.tasks.affected.cache import Table, Version, combined
from brevi.graph.tasks.affected.loading import Loading
from brevi.graph.tasks.affected.project import CODE, DATA, Project, grouped, is_extension
from brevi.graph.tasks.affected.source import WORD
from brevi.graph.tasks.affected.suite import Suite
from brevi.graph.tasks.affected.walk import EDGE, GUESS, NOT_RULED_OUT, Dependent, through
from brevi.graph.uses import Role, UseRow

_ALIAS: Final = re.compile(r"\s*(?:as\s|:(?!:))\s*([\w$]+)")
_ASSIGNED: Final = re.compile(r" = (?:async )?function\b")
_RECEIVER: Final = re.compile(r"([\w$]*)(?<!\.)(?:[?!)\]]*\.|(?<=\w):)\Z")
_DOTTED: Final = re.compile(r"""["']([\w.]+)\Z""")
_MODULE: Final = re.compile(r"(?<![\w$.])([\w$]+)(?:\.path)?\.\Z")
_GLOBAL_OBJECTS: Final = ("exports", "window", "globalThis", "global")
_SETTINGS: Final = ("settings", "config", "conf")
_SEPARATOR: Final = re.compile(r"\.|::")


class _Unsettled(NamedTuple):
    """The offsets of one word in one file."""

    bare: list[int]
    members: list[int]
    unbound: list[int]
    """Those that are neither a declaration nor a use of a symbol. They include the others."""


class Occurrences:
    def __init__(self, project: Project, suite: Suite, loading: Loading) -> None:
        self._suite = suite
        self._project = project
        self._loading = loading
        self._with_word = cache(
            lambda word, language: project.files.bits(self._uncovered(word, language))
        )
        self._references = References(project.index)
        self._settled = cache(self._references.settled)
        self._names_on = cache(self._find_names_on)
        self._by_line = cache(lambda path: grouped(project.in_file(path), lambda node: node.line))
        self._version = cache(self._find_version)
        self._unsettled = cache(self._find_unsettled)
        self._member_lines = cache(self._table_of_member_lines)
        self._declarers = cache(self._count_declarers)

    def as_member(self, name: str, language: str) -> Iterator[Dependent]:
        """Yield the places that write a member's name, on any receiver or in a string."""
        for path in self._files(word := _word(name), language):
            for line, is_bound in self._member_lines(word)[path].items():
                distance = NOT_RULED_OUT if is_bound else GUESS
                yield Dependent(self._project.at(path, line), line, "may use", distance)

    def is_member_in(self, name: str, language: str, is_wanted: Callable[[str], bool]) -> bool:
        """Whether `as_member` has a place in one of the wanted files."""
        files = filter(is_wanted, self._files(word := _word(name), language))
        return any(self._member_lines(word)[path] for path in files)

    def _table_of_member_lines(self, word: str) -> Table[dict[int, bool]]:
        """A common name is in hundreds of files, and each edit of a method asks for it again."""
        find = self._find_member_lines
        return self._project.cache.table(find, partial(find, word), self._version, word)

    def _find_version(self, path: str) -> Version:
        return combined(self._loading.imported.version(path), self._references.checksum(path))

    def _find_member_lines(self, word: str, path: str) -> dict[int, bool]:
        """Return each line, and whether the index binds the name there."""
        source, found = self._project.source(path), dict[int, bool]()
        bare, members, _ = self._unsettled(path, word)
        unsettled = {*bare, *members}
        for offset in source.offsets_of(word):
            is_bound, end = offset not in unsettled, offset + len(word)
            if is_bound and not self._follows_object(path, offset):
                continue
            start = max(offset - 100, 0)
            string = not source.is_code(offset) and _DOTTED.search(source.text, start, end)
            if string and self._loading.is_module_name(string[1]):
                continue
            if source.may_name(offset, end) and not _ASSIGNED.match(source.text, end):
                found.setdefault(source.line_at(offset), is_bound)
        return found

    def _follows_object(self, path: str, offset: int) -> bool:
        """Whether a word follows a dot, and what is before that is not a module."""
        text = self._project.source(path).text
        if text[offset - 1] != ".":
            return False
        receiver = _MODULE.search(text, max(offset - 60, 0), offset)
        return not receiver or receiver[1] not in self._loading.imported.by[path].modules

    def unresolved_calls(self, name: str, language: str) -> Iterator[Dependent]:
        project = self._project
        query = """
            SELECT source, line, path FROM unresolved JOIN files ON id = file
            WHERE name = ? AND language = ? ORDER BY 1, 2
        """
        for source, line, path in project.index.connection.execute(query, (name, language)):
            if path in project.modules:
                yield Dependent(project.node(source), line, "may call", GUESS)

    def readers(self, node: Node) -> Iterator[Dependent]:
        """Yield the places that the index binds to a variable or a field."""
        for path, (line, _, role, source, _, _) in self._references.rows_to(node.id):
            if role != Role.IMPORT and path in self._project.modules:
                yield Dependent(self._project.node(source), line, "names", EDGE)

    def of_test(self, node: Node) -> Iterator[Dependent]:
        """Yield the test files that import a test or its class, and so run it as their own."""
        name = node.qualified.partition(".")[0]
        for path, line, relation, _ in self._loading.loaders(node.path):
            source = self._project.source(path)
            is_imported = path in self._loading.star_importers(node.path) or any(
                map(source.import_at, source.offsets_of(name))
            )
            if relation == "imports" and is_imported and path in self._suite.indexed:
                yield Dependent(self._project.modules[path], line, relation, GUESS)

    def of_uses(self, node: Node) -> Iterator[Dependent]:
        """Yield the uses of a symbol and its twins, less overrides and the calls with an edge."""
        project = self._project
        twins = {each.id for each in project.twins(node)}
        # Which of two classes with one full name is meant depends on the build.
        may_have_rivals = node.kind in Kind.CLASSES and not loading_of(node.path).needs_import
        rivals = project.named(node.name) if may_have_rivals else ()
        found = twins | {each.id for each in rivals if each.full_name == node.full_name}
        # A library's types, which the index does not have, may decide between two extensions.
        if is_extension(node):
            found |= {each.id for each in project.named(node.name) if is_extension(each)}

        def lacks_edge(row: UseRow) -> bool:
            _, _, role, _, target, evidence = row
            is_call = role == Role.CALL and target in twins
            return not (is_call or role == Role.OVERRIDE or evidence in ("route", *FLOWS))

        for use in self._references.to(found, self._loading.covered, lacks_edge):
            if use.path in project.modules and not self._is_in_comment(use):
                offset = project.source(use.path).offset_at(use.line, use.column)
                yield from self._at(node, use.path, offset, use.name)

    def _is_in_comment(self, use: Use) -> bool:
        """A type in JavaScript's comments runs nothing. PHP's may be read at run time."""
        is_comment = not self._project.source(use.path).line(use.line)
        return is_comment and loading_of(use.path).imports_files

    def of_top_level(self, node: Node, name: str, origin: str) -> Iterator[Dependent]:
        """Yield the unsettled places that have a name that the file `origin` gives the symbol."""
        row, word, is_code = loading_of(origin), _word(name), node.kind in CODE
        if name == "_" or name.startswith("<"):
            return
        if not row.needs_import:
            # A test can give source code a class by name, but not a function.
            is_for_tests = is_code and self._suite.is_only_tests(origin) and not row.is_linked
            yield through(self._in_language, word, node.language, node.kind, is_for_tests)
            return
        if not (files := self._with_word(word, node.language)):
            return
        may_replace = self._may_replace_namesake(node)
        star_importers = self._loading.star_importers(origin) if row.package_file else ()
        for path in self._loading.that_load(origin, files):
            if path in self._loading.covered:
                continue
            bare, members, _ = self._unsettled(path, word)
            is_ambiguous = origin in self._loading.imported.by[path].ambiguous
            if may_replace or is_ambiguous or path in star_importers:
                bare, members = self._project.source(path).offsets_of(word), []
            elif members and not may_follow_receiver(self._project.index, node, path):
                members = []
            for offset in (*bare, *members):
                if not row.imports_files or self._may_be_top_level(
                    node, origin, path, offset, word
                ):
                    yield from self._at(node, path, offset, word)

    def _may_be_top_level(self, node: Node, origin: str, path: str, offset: int, word: str) -> bool:
        """Whether a word may be a module's own name. `Loading.whole_users` has the other ways.

        After a receiver, that must be a module. A string alone may name a class, as an ORM's does.
        """
        source = self._project.source(path)
        receiver = _RECEIVER.search(source.text, max(offset - 60, 0), offset)
        is_code = source.is_code(offset)
        if receiver and (is_code or source.may_name(offset, offset + len(word))):
            is_import = any(each.binding == receiver[1] for each in source.imports)
            is_forwarded = node.kind in DATA and receiver[1].lower() in _SETTINGS
            is_own = receiver[1] in (module_word(origin), *_GLOBAL_OBJECTS)
            is_import = is_import or bool(source.import_at(offset - 1))
            return is_import or is_forwarded or is_own or not self._project.owner(node).is_module
        if is_code or source.import_at(offset) or source.text[offset - 1] == "{":
            return True
        return (
            node.kind not in CODE
            and source.may_name(offset, offset + len(word))
            and not word.islower()
        )

    def _in_language(
        self, word: str, language: str, kind: str, is_for_tests: bool
    ) -> Iterator[Dependent]:
        """Without imports, namesakes of one kind have the same unsettled places."""
        project = self._project
        namesakes = (n for n in project.named(word) if n.kind == kind)
        node = next(namesakes, next(iter(project.modules.values())))
        node = node._replace(kind=kind, language=language)
        for path in self._files(word, language):
            if not is_for_tests or self._suite.is_test_code(path):
                bare, members, _ = self._unsettled(path, word)
                if members and not may_follow_receiver(project.index, node, path):
                    members = []
                for offset in (*bare, *members):
                    yield from self._at(node, path, offset, word)

    def anywhere(
        self, name: str, language: str, can_name: Callable[[str], bool] = bool
    ) -> Iterator[Dependent]:
        """Yield each occurrence that no symbol explains, in imports and as a parameter too."""
        project, word = self._project, _word(name)
        for path in filter(can_name, self._uncovered(word, language)):
            for offset in self._unsettled(path, word).unbound:
                if (source := project.source(path)).may_run(offset):
                    line = source.line_at(offset)
                    yield Dependent(project.at(path, line), line, "names", EDGE)

    def _may_replace_namesake(self, node: Node) -> bool:
        """Whether the symbol may run where the index has bound its name to another.

        A stub may declare what its module re-exports. Python's `import *` replaces a name.
        """
        row = loading_of(node.path)
        if not row.imports_files:
            return False
        files, has_stub = self._declarers(node.name)
        is_imported = bool(row.package_file and self._loading.star_importers(node.path))
        return files > 1 and (has_stub or is_imported)

    def _count_declarers(self, name: str) -> tuple[int, bool]:
        """Return how many files declare a name at their top level, and whether one is a stub."""
        project = self._project
        files = {node.path for node in project.named(name) if project.owner(node).is_module}
        return len(files), any(matches(STUBS, file) for file in files)

    def _at(self, node: Node, path: str, offset: int, word: str) -> Iterator[Dependent]:
        source = self._project.source(path)
        if written := source.import_at(offset):
            if written.start in self._loading.imported.by[path].own:
                yield from self._through_import(node, path, offset + len(word))
        elif source.may_run(offset):
            line, distance = source.line_at(offset), GUESS if node.kind in CODE else EDGE
            yield Dependent(self._project.at(path, line), line, "names", distance)

    def _find_unsettled(self, path: str, word: str) -> _Unsettled:
        source, found = self._project.source(path), _Unsettled([], [], [])
        for offset in source.offsets_of(word):
            uses, others, unknown_members = self._settled(path)
            positions = source.positions(offset)
            is_use, line = not uses.isdisjoint(positions), positions[0][0]
            if is_unbound := not is_use and self._names_on(path, line).isdisjoint(positions):
                found.unbound.append(offset)
            if not unknown_members.isdisjoint(positions):
                found.members.append(offset)
            elif is_unbound and others.isdisjoint(positions):
                found.bare.append(offset)
        return found

    def _find_names_on(self, path: str, line: int) -> set[Position]:
        """Return the positions of the names that a line declares."""
        declared = (node for node in self._by_line(path)[line] if not node.is_module)
        return set(map(self._references.declared_at, declared))

    def _through_import(self, node: Node, path: str, end: int) -> Iterator[Dependent]:
        """An import uses nothing, but it may give other names to the symbol or to its members."""
        source, row = self._project.source(path), loading_of(path)
        line, alias = source.line_at(end - 1), _ALIAS.match(source.text, end)
        takes_members = (
            not row.needs_import
            and node.kind in Kind.CLASSES
            and (_SEPARATOR.match(source.text, end) or re.search(r"static |=", source.line(line)))
        )
        if takes_members or (alias and alias[1] == "default"):
            yield Dependent(self._project.modules[path], line, "imports", GUESS)
        elif alias:
            yield through(self.of_top_level, node, alias[1], path)
        if row.imports_files:
            yield through(self._loading.whole_users, path)

    def _uncovered(self, word: str, language: str) -> list[str]:
        return [path for path in self._files(word, language) if path not in self._loading.covered]

    def _files(self, word: str, language: str) -> list[str]:
        modules, languages = self._project.modules, kin(language)
        return [f for f in self._project.files_with(word) if modules[f].language in languages]


def _word(name: str) -> str:
    """A name such as `empty?` is found by its word."""
    return "".join(WORD.findall(name)[-1:])
