"""The entry to the resolver: it resolves one file after another, and keeps what it learns."""

from __future__ import annotations

import gc
from collections.abc import Callable, Collection, Sequence, Set
from functools import partial
from typing import Final, TypeVar

from brevi.graph import reads
from brevi.graph.edges import Resolution
from brevi.graph.recursion import deep_recursion
from brevi.graph.resolve import outcome, sites
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.faults import Fault, find_faults
from brevi.graph.resolve.inheritance import Inheritance
from brevi.graph.resolve.memo import Memo
from brevi.graph.resolve.project import Files, Project
from brevi.graph.resolve.values import Unit
from brevi.graph.sections import Section, split

_MOST_FILES: Final = 3000
"""With more files than this in memory, the resolver starts afresh."""

Result = TypeVar("Result")


class Resolver:
    """Resolves the files of a project. The answers do not depend on the order of the questions.

    If it `outlives_edits`, call `invalidate` after each. When files are added or removed, or a
    manifest changes, make a new resolver. Do so now and then in any case, because its interned
    values keep the old versions of edited files alive.
    """

    def __init__(self, project: Project, outlives_edits: bool = False) -> None:
        self.project = project
        self._outlives_edits = outlives_edits
        self._reset()

    def resolve(self, path: str) -> Resolution:
        return self._in_file(path, self._resolve_whole)

    def resolve_sections(self, path: str, known: Sequence[Section | range] = ()) -> list[Section]:
        """Resolve a file section by section.

        `known` is an earlier result, in which each stale section is replaced by its sites.
        """
        return self._in_file(path, partial(self._resolve_sections, known))

    def faults(self, path: str, names: Set[str]) -> list[Fault]:
        """Find the uses of these names in a file that a compiler would reject."""
        return self._in_file(path, partial(self._faults, names))

    def invalidate(self, edited: Collection[str], changed_keys: set[int]) -> None:
        """Forget the old facts of the `edited` files, and all that was computed from them."""
        assert self._outlives_edits
        for path in edited:
            self._files.forget(path)
        # An answer holds declarations as objects, so it goes even if they have only moved.
        self._memo.invalidate(changed_keys | {reads.contents_key(path) for path in edited})

    def _reset(self) -> None:
        self._memo = Memo(self._outlives_edits)
        self._files = Files(self.project, self._memo)
        self._evaluators: dict[str, Evaluator] = {}

    def _in_file(self, path: str, work: Callable[[Unit], Result]) -> Result:
        if len(self._files.units) > _MOST_FILES:
            self._reset()
            gc.collect()  # The components refer to each other, and the collector is paused.
        try:
            with deep_recursion:
                unit = self._files.with_sites(self._files.unit(path))
                result = work(unit)
        except BaseException:
            self._reset()  # the memo holds answers that were cut short
            raise
        self._memo.finish_file(unit.values)
        return result

    def _faults(self, names: Set[str], unit: Unit) -> list[Fault]:
        found = find_faults(self._evaluator(unit.facts.language), unit, names)
        self._memo.take_reads()
        return found

    def _resolve_whole(self, unit: Unit) -> Resolution:
        section = self._resolve_section(unit, range(len(unit.facts.sites) + 1))
        self._files.drop_sites(unit)
        return section.resolution

    def _resolve_sections(self, known: Sequence[Section | range], unit: Unit) -> list[Section]:
        self._memo.take_reads()
        return [
            self._resolve_section(unit, each) if isinstance(each, range) else each
            for each in known or split(unit.facts.sites)
        ]

    def _resolve_section(self, unit: Unit, indexes: range) -> Section:
        cycles = self._memo.cycles
        self._memo.read_log.append(unit.key)
        evaluator = self._evaluator(unit.facts.language)
        calls = sites.Sites(evaluator, unit)
        calls.resolve(unit.facts.sites[indexes.start : indexes.stop])
        edges = calls.edges
        if indexes.stop > len(unit.facts.sites):
            inheritance = Inheritance(evaluator, unit)
            inheritance.resolve()
            edges |= inheritance.edges
            if calls.summariser is not None:
                calls.summariser.declarations()
            calls.naming.found.others.extend(unit.facts.others)
        resolution = Resolution(
            edges=sorted(edges),
            unresolved=sorted(calls.unresolved),
            resolved=calls.counts[outcome.RESOLVED],
            external=calls.counts[outcome.EXTERNAL],
            indirect=calls.counts[outcome.INDIRECT],
            names=calls.naming.found,
            routing=calls.routing,
            summary=None if calls.summariser is None else calls.summariser.summary,
            reads=reads.pack(self._memo.take_reads()),
        )
        return Section(indexes, resolution, self._memo.cycles != cycles)

    def _evaluator(self, language: str) -> Evaluator:
        languages = self.project.languages
        host = languages.host_of(language)
        if host and self._files.providers(host[1]):
            language = host[0]
        if language not in self._evaluators:
            rules, stub = languages.rules_of(language), partial(languages.stub, language)
            self._evaluators[language] = Evaluator(language, rules, stub, self._files, self._memo)
        return self._evaluators[language]
