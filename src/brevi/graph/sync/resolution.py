"""From the facts of a project to a file's edges. Whatever goes wrong costs that file alone."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Self

from brevi.graph import languages
from brevi.graph.facts import Facts
from brevi.graph.project_model.model import ProjectModel
from brevi.graph.resolve import Languages, Project, Resolver
from brevi.graph.store.damage import is_damage
from brevi.graph.store.schema import Rows
from brevi.graph.store.tables import Tables
from brevi.graph.sync.extraction import decompress
from brevi.graph.sync.failures import MISHAPS
from brevi.graph.sync.messages import Pack, Target


def project(
    paths: Collection[str],
    providers: Mapping[str, Sequence[str]],
    manifests: Mapping[str, str],
    load: Callable[[str], Facts],
) -> Project:
    """Join a project's files with its model and with Brevi's languages."""
    built_in = Languages(languages.rules_of, languages.stub, languages.host_of)
    return Project(paths, providers, ProjectModel(manifests), load, built_in)


class Resolving:
    """One resolver, kept from batch to batch for what it has learnt."""

    def __init__(self, project: Project) -> None:
        self._resolver = Resolver(project)

    @classmethod
    def from_pack(cls, pack: Pack) -> Self:
        def load(path: str) -> Facts:
            return decompress(pack.facts[path])

        return cls(project(pack.facts.keys(), pack.providers, pack.manifests, load))

    @classmethod
    def from_index(cls, tables: Tables) -> Self:
        """Read no more of the index than the files to be resolved lead to."""
        sources = tables.sources()

        def load(path: str) -> Facts:
            return decompress(tables.facts(sources[path]) or b"")

        return cls(project(sources.keys(), tables.lazy_providers(), tables.manifests(), load))

    def rows(self, targets: list[Target]) -> Rows:
        rows: Rows = defaultdict(list)
        for target in targets:
            try:
                found = self._resolver.resolve(target.path)
            except Exception as error:
                if isinstance(error, (*MISHAPS, sqlite3.Error)) or is_damage(error):
                    raise
                rows["resolutions"].append(target.failure(type(error).__name__))
                continue
            file = target.file
            counts = found.resolved, found.external, found.indirect
            rows["resolutions"].append((file, *counts, None, found.reads))
            rows["edges"] += [
                (file, int(kind), line, source, callee, evidence)
                for kind, line, source, callee, evidence in found.edges
            ]
            rows["unresolved"] += [(file, *call) for call in found.unresolved]
        return rows
