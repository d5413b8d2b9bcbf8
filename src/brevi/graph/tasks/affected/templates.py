"""Finds the code that may render a template, or run unread code, that has a given name."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Final

from brevi.graph.languages import language_of
from brevi.graph.tasks.affected.cache import per_project
from brevi.graph.tasks.affected.loading import Loading
from brevi.graph.tasks.affected.meanings import is_template
from brevi.graph.tasks.affected.project import Project
from brevi.graph.tasks.affected.source import WORD
from brevi.graph.tasks.affected.suite import Suite
from brevi.graph.tasks.affected.walk import GAP, GUESS, Dependent, through

_CODE: Final = re.compile(
    r"""(?s)\{[{%].{0,500}?[%}]\}|<%.{0,500}?%>|[$#]\{.{0,500}?\}| [:@(\[*][\w.-]+[)\]]?="[^"]*"""
)
"""The parts of a template that are evaluated: its tags, and the attributes that bind a value."""
_INLINE: Final = r"\{\{[^{}\n]+\}\}|\{%[^{}\n]+%\}|<%.+?%>"


class Templates:
    def __init__(self, project: Project, suite: Suite, loading: Loading) -> None:
        self._project = project
        self._suite = suite
        self._loading = loading
        self.cache = project.cache

    def has(self, word: str) -> bool:
        return word in self._files_by_word

    def readers_of(self, word: str) -> Iterator[Dependent]:
        yield from (through(self._readers, file) for file in self._files_by_word.get(word, ()))
        for symbol, line in self._inline_by_word.get(word, ()):
            yield Dependent(self._project.node(symbol), line, "may render", GUESS)

    def _readers(self, file: str) -> Iterator[Dependent]:
        """Any test may render a template that no code names."""
        project, how = self._project, f"may read {file}, which names"
        for load in (namers := self._loading.mentions.readers(file)):
            yield Dependent(self._loading.loader(load), load.line, how, GUESS)
        if not namers and is_template(file):
            yield from (
                Dependent(project.modules[t], 1, how, GAP) for t in sorted(self._suite.indexed)
            )

    @per_project
    def _files_by_word(self) -> dict[str, list[str]]:
        project, found = self._project, defaultdict(list)
        for path in project.others.data:
            if is_template(path) or self._loading.mentions.has_reader(path):
                for word in set(WORD.findall(" ".join(_CODE.findall(project.text(path))))):
                    found[word].append(path)
        for path in project.others.unread:
            if path in project.others.listed and not language_of(path):
                text = project.text(path)
                code = " ".join(_CODE.findall(text)) if is_template(path) else text
                for word in set(WORD.findall(code)):
                    found[word].append(path)
        return dict(found)

    @per_project
    def _inline_by_word(self) -> dict[str, list[tuple[int, int]]]:
        """The symbol and the line of each template that a source file holds in a string."""
        found = defaultdict(list)
        for hit in self._project.search_all(lambda row: row.lookup_mark and _INLINE):
            for word in set(WORD.findall(hit.text)):
                found[word].append((hit.symbol, hit.line))
        return found
