"""Turns the facts of a project into the rows of a file's edges. A failure costs only that file."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence

from brevi.graph import blobs, languages, uses
from brevi.graph.conventions.testing import is_test_code
from brevi.graph.dependencies.environment import Environment
from brevi.graph.dependencies.files import DiskFiles
from brevi.graph.edges import Resolution
from brevi.graph.facts import Facts, decompress
from brevi.graph.flow import summary
from brevi.graph.project_model.model import ProjectModel
from brevi.graph.resolve import Languages, Project, Resolver
from brevi.graph.sections import Section, merge
from brevi.graph.store.damage import is_damage
from brevi.graph.store.schema import Rows
from brevi.graph.sync.failures import TRANSIENT
from brevi.graph.sync.messages import Pack, Resolved, Target

__all__ = ["Resolver", "project", "resolve_files", "resolver_for"]


def project(
    paths: Collection[str],
    providers: Callable[[str], Sequence[str] | None],
    model: ProjectModel,
    load: Callable[[str], Facts],
    environment: Environment | None = None,
) -> Project:
    """Join a project's files with Brevi's languages."""
    built_in = Languages(languages.rules_of, languages.stub, languages.host_of, is_test_code)
    return Project(
        paths, providers, model, load, built_in, DiskFiles(environment) if environment else None
    )


def resolver_for(pack: Pack) -> Resolver:
    def load(path: str) -> Facts:
        return decompress(pack.facts[path])

    model = ProjectModel(pack.manifests)
    return Resolver(project(pack.facts, pack.providers.get, model, load, pack.environment))


def resolve_files(
    resolver: Resolver,
    targets: list[Target],
    reusable: Mapping[str, Sequence[Section | range]] | None = None,
    previous: Mapping[str, list[Section]] | None = None,
) -> Resolved:
    """Resolve each file whole or, if `reusable` is given, by sections.

    A file whose sections equal its `previous` ones is left out, since the index has its rows.
    """
    resolved = Resolved([], defaultdict(list), {})
    for target in targets:
        try:
            if reusable is None:
                resolution = resolver.resolve(target.path)
            else:
                sections = resolver.resolve_sections(target.path, reusable.get(target.path, ()))
                if previous and sections == previous.get(target.path):
                    continue
                resolved.sections[target.path] = sections
                resolution = merge(sections)
        except Exception as error:
            _add_without_frameworks(resolved.rows, resolver.project, target, _cause(error))
        else:
            _add_rows(resolved.rows, target.file, resolution)
        resolved.targets.append(target)
    if isinstance(installed := resolver.project.installed, DiskFiles):
        resolved.rows["probes"] += installed.take_probes()
    return resolved


def _cause(error: Exception) -> str:
    """Name a failure that the file caused, and raise any other again."""
    if isinstance(error, (*TRANSIENT, sqlite3.Error)) or is_damage(error):
        raise error
    return type(error).__name__


def _add_without_frameworks(rows: Rows, whole: Project, target: Target, cause: str) -> None:
    """Try a file once more, so that a fault in a framework's module costs only what that adds."""
    try:
        resolution = Resolver(whole._replace(has_frameworks=False)).resolve(target.path)
    except Exception as error:
        rows["resolutions"].append(target.failure(_cause(error)))
    else:
        _add_rows(rows, target.file, resolution, f"it was resolved without frameworks ({cause})")


def _add_rows(rows: Rows, file: int, found: Resolution, failure: str | None = None) -> None:
    counts = found.resolved, found.external, found.indirect
    rows["resolutions"].append((file, *counts, failure, found.reads))
    rows["edges"] += [
        (file, int(kind), line, source, callee, evidence)
        for kind, line, source, callee, evidence in found.edges
    ]
    rows["unresolved"] += [(file, *call) for call in found.unresolved]
    rows["routing"] += [(file, *statement) for statement in found.routing]
    if found.summary is not None:
        rows["summaries"].append((file, blobs.compress(summary.encode(found.summary))))
    rows["uses"].append((file, uses.compress(found.names)))
    rows["used"] += [(file, target) for target in sorted({use[4] for use in found.names.uses})]
