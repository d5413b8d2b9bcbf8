"""Finds the uses that have no edge, by looking for a symbol's name in the text."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Final

from brevi.graph.conventions.loading import loading_of
from brevi.graph.facts import Kind
from brevi.graph.languages import kin
from brevi.graph.queries.index import Node
from brevi.graph.queries.unknowns import possible_callers
from brevi.graph.tasks.affected.imported import Destination
from brevi.graph.tasks.affected.loading import Loading
from brevi.graph.tasks.affected.project import CODE, METHODS, Project
from brevi.graph.tasks.affected.source import WORD, Source
from brevi.graph.tasks.affected.steps import EDGE, GUESS, Dependent

_ALIAS: Final = re.compile(r"\s*(?:as\s|:(?!:))\s*([\w$]+)")
_TAKES_MEMBERS: Final = re.compile(r"\.|::")


class Occurrences:
    """It yields the result of each search only once, so ask about the nearest symbols first."""

    def __init__(self, project: Project, loading: Loading) -> None:
        self._project = project
        self._loading = loading
        self._searched: dict[tuple[str, ...], bool] = {}
        self._modules_seen: set[str] = set()

    def of_member(self, node: Node) -> Iterator[Dependent]:
        """Yield the likely uses. The member's class stands for all the others."""
        project = self._project
        called = project.owner(node).name if node.is_constructor else node.name
        if node.kind not in METHODS or ("call", called, node.language) in self._searched:
            return
        self._searched["call", called, node.language] = True
        for site in sorted(possible_callers(project.index, [node])):
            yield Dependent(project.nodes[site.source], site.line, "may call", GUESS)
        for path in self._files(node.name, node.language):
            source = project.source(path)
            for offset in source.offsets_of(node.name):
                end, line = offset + len(node.name), source.line_at(offset)
                is_read = source.text[offset - 1] == "." and source.text[end : end + 1] != "("
                if is_read and not project.explained(path, line, node.name):
                    yield Dependent(project.at(path, line), line, "may read", GUESS)

    def of_top_level(self, node: Node) -> Iterator[Dependent]:
        """Yield every occurrence that no edge explains, in the files that can name the symbol."""
        row, loading = loading_of(node.path), self._loading
        can_name: Callable[[str], bool]
        if row.private_mark and re.search(row.private_mark, node.signature.partition("(")[0]):
            scope, can_name = node.path, node.path.__eq__
        elif row.needs_import:
            scope, can_name = node.path, lambda file: loading.sees(file, node.path)
        else:
            scope, can_name = "", bool
        distance = GUESS if node.kind in CODE else EDGE
        yield from self.named(node.name, node.language, can_name, scope, distance)

    def of_module(self, path: str) -> Iterator[Dependent]:
        """Yield the places that may use any of a module's names."""
        for user, line, relation in self._loading.whole_users(path, self._modules_seen):
            # A runner loads its settings for the whole of a test file.
            is_whole = relation == "runs with"
            node = self._project.modules[user] if is_whole else self._project.at(user, line)
            yield Dependent(node, line, relation, GUESS)

    def was_found(self, node: Node) -> bool:
        """Whether `of_top_level` has found the symbol's name anywhere."""
        keys = ((node.name, node.language, scope) for scope in (node.path, ""))
        return any(self._searched.get(key) for key in keys)

    def named(
        self,
        name: str,
        language: str,
        can_name: Callable[[str], bool],
        scope: str,
        distance: int,
        *,
        is_gone: bool = False,
    ) -> Iterator[Dependent]:
        """`scope` tells searches for one name apart. The import of a name that is gone fails."""
        project, key = self._project, (name, language, scope)
        if key in self._searched:
            return
        self._searched[key] = False
        # Ruby's `empty?` is found by its word. An operator has none.
        word = "".join(WORD.findall(name)[-1:])
        for path in filter(can_name, self._files(word, language)):
            source = project.source(path)
            uses: Counter[int] = Counter()
            for offset in source.offsets_of(word):
                if source.import_at(offset) and not is_gone:
                    yield from self._through_import(path, offset, word, distance)
                else:
                    uses[source.line_at(offset)] += 1
            for line, count in uses.items():
                if count > project.explained(path, line, name) and not _is_inert(source, line):
                    self._searched[key] = True
                    yield Dependent(project.at(path, line), line, "names", distance)

    def _through_import(self, path: str, at: int, name: str, distance: int) -> Iterator[Dependent]:
        """An import uses nothing, but it may give the symbol or its members other names."""
        project, source = self._project, self._project.source(path)
        imports = self._loading.imported.by(path)
        leads = {
            each.destination for each in imports if each.written.start <= at < each.written.end
        }
        if leads <= {Destination.INERT, Destination.LIBRARY}:
            return
        module, line, row = project.modules[path], source.line_at(at), loading_of(path)
        alias = _ALIAS.match(source.text, at + len(name))
        is_static = re.search(r"using (static|\w+ =)", source.lines[line - 1])
        takes_members = not row.needs_import and _TAKES_MEMBERS.match(source.text, at + len(name))
        is_class = any(each.kind in Kind.CLASSES for each in project.named.get(name, ()))
        if is_static or (takes_members and is_class) or (alias and alias[1] == "default"):
            yield Dependent(module, line, "imports", GUESS)
        elif alias:
            can_name = (lambda f: self._loading.sees(f, path)) if row.needs_import else bool
            yield from self.named(alias[1], module.language, can_name, path, distance)
        if row.imports_files:
            yield from self.of_module(path)

    def _files(self, word: str, language: str) -> list[str]:
        modules = self._project.modules
        return [f for f in self._project.files_with(word) if modules[f].language in kin(language)]


def _is_inert(source: Source, line: int) -> bool:
    mark = loading_of(source.path).inert_line_mark
    return bool(mark and re.match(mark, source.lines[line - 1].strip()))
