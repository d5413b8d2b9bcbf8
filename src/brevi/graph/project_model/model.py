"""All of a project's manifests. A format is imported and parsed when a language first needs it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from brevi.graph.project_model import UNREADABLE, manifest_format

if TYPE_CHECKING:
    from brevi.graph.project_model import cargo, gomod, msbuild, node

Record = TypeVar("Record")


class ProjectModel:
    """`texts` holds each manifest by its path. After one changes, make a new model."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._texts = texts

    @cached_property
    def source_roots(self) -> list[str]:
        """The folders that Python's tools put on the import path."""
        from brevi.graph.project_model import pyproject

        roots = self._read("pyproject", pyproject.read, empty="")
        return list(dict.fromkeys(root for each in roots.values() for root in each))

    @cached_property
    def node_imports(self) -> node.Imports:
        from brevi.graph.project_model import node, npm, tsconfig

        packages = npm.Packages(self._read("npm", npm.read, empty="{}"))
        configs = self._read("tsconfig", tsconfig.read, empty="{}")
        return node.Imports(packages, tsconfig.Configs(configs, packages))

    @cached_property
    def go_modules(self) -> gomod.Modules:
        from brevi.graph.project_model import gomod

        return gomod.Modules(self._read("gomod", gomod.read, empty='module ""'))

    @cached_property
    def cargo_manifests(self) -> dict[str, cargo.Manifest]:
        """Each `Cargo.toml`, by its folder."""
        from brevi.graph.project_model import cargo

        manifests = self._read("cargo", cargo.read, empty="")
        return {path.rpartition("/")[0]: manifest for path, manifest in manifests.items()}

    @cached_property
    def msbuild_projects(self) -> msbuild.Projects:
        from brevi.graph.project_model import msbuild

        return msbuild.Projects(self._read("msbuild", msbuild.read, empty="<Project/>"))

    def _read(self, kind: str, read: Callable[[str, str], Record], empty: str) -> dict[str, Record]:
        """A broken manifest is read as the text `empty`, so that it still marks its folder."""
        records = {}
        for path in sorted(path for path in self._texts if manifest_format(path) == kind):
            try:
                records[path] = read(path, self._texts[path])
            except UNREADABLE:
                records[path] = read(path, empty)
        return records
