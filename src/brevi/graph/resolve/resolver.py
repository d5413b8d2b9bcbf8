"""Resolving one file after another."""

from __future__ import annotations

import gc
from functools import partial
from typing import Final

from brevi.graph import reads
from brevi.graph.edges import Resolution
from brevi.graph.recursion import deep_recursion
from brevi.graph.resolve import sites
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.inheritance import Inheritance
from brevi.graph.resolve.memo import Memo
from brevi.graph.resolve.project import Files, Project

_FILES_KEPT: Final = 3000
"""With more files than this in memory, the resolver starts afresh."""


class Resolver:
    """Resolves the files of a project. The answers do not depend on the order of the questions."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._forget()

    def _forget(self) -> None:
        self._memo = Memo()
        self._files = Files(self._project, self._memo)
        self._evaluators: dict[str, Evaluator] = {}

    def resolve(self, path: str) -> Resolution:
        if len(self._files.units) > _FILES_KEPT:
            self._forget()
            gc.collect()  # the parts refer to each other, and a worker never collects by itself
        try:
            with deep_recursion:
                return self._resolve(path)
        except BaseException:
            self._forget()  # the memo holds answers that were cut short
            raise

    def _resolve(self, path: str) -> Resolution:
        unit = self._files.unit(path)
        evaluator = self._evaluator(unit.facts.language)
        calls, relations = sites.Sites(evaluator, unit), Inheritance(evaluator, unit)
        calls.resolve()
        relations.resolve()
        keys = self._memo.finish_file()
        # Little of a file's body is asked for again, and that is cheaper to redo than to keep.
        unit.values.clear()
        return Resolution(
            edges=sorted(calls.edges | relations.edges),
            unresolved=sorted(calls.unresolved),
            resolved=calls.counts[sites.RESOLVED],
            external=calls.counts[sites.EXTERNAL],
            indirect=calls.counts[sites.INDIRECT],
            reads=reads.pack(keys),
        )

    def _evaluator(self, language: str) -> Evaluator:
        languages = self._project.languages
        host = languages.host_of(language)
        if host and self._files.providers(host[1]):
            language = host[0]
        if language not in self._evaluators:
            rules, stub = languages.rules_of(language), partial(languages.stub, language)
            self._evaluators[language] = Evaluator(language, rules, stub, self._files, self._memo)
        return self._evaluators[language]
