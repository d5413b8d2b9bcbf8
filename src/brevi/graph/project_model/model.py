"""All of a project's manifests. A format is imported and parsed when a language first needs it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from posixpath import dirname
from typing import TYPE_CHECKING, TypeVar

from brevi.graph.paths import join, upward
from brevi.graph.project_model import UNREADABLE, manifest_format

if TYPE_CHECKING:
    from brevi.graph.project_model import cargo, gomod, msbuild, node, pyproject

Record = TypeVar("Record")


class ProjectModel:
    """`texts` holds each manifest by its path. After one changes, make a new model."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._texts = texts

    @cached_property
    def python_layout(self) -> pyproject.Layout:
        from brevi.graph.project_model import pyproject

        layouts = self._read("pyproject", pyproject.read, empty="").values()
        roots = list(dict.fromkeys(root for each in layouts for root in each.roots))
        packages = [pair for each in layouts for pair in each.packages]
        entry_points = [found for each in layouts for found in each.entry_points]
        return pyproject.Layout(roots, packages, entry_points)

    @cached_property
    def node_imports(self) -> node.Imports:
        from brevi.graph.project_model import bundlers, deno, node, npm, tsconfig

        denos = self._read("deno", deno.read, empty="{}")
        named = self._read(None, deno.read, empty="{}") if denos else {}
        maps = {dirname(p): named.get(each.import_map or "", each) for p, each in denos.items()}
        workspaces = self._read("npm", npm.read, empty="{}")
        workspaces |= {path: each.workspace for path, each in denos.items()}
        packages = npm.Packages(workspaces.items())
        configs = self._read("tsconfig", tsconfig.read, empty="{}")
        configs |= self._read(None, tsconfig.read, empty="{}")

        def bundler(path: str, text: str) -> bundlers.Manifest:
            above = (f for f in upward(dirname(path)) if join(f, "package.json") in self._texts)
            return bundlers.read(path, text, next(above, ""))

        bundled = self._read("bundlers", bundler, empty="{}").values()
        return node.Imports(packages, tsconfig.Configs(configs, packages), bundled, maps)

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

    def _read(
        self, kind: str | None, read: Callable[[str, str], Record], empty: str
    ) -> dict[str, Record]:
        """A broken manifest is read as the text `empty`, so that it still marks its folder.

        The kind None stands for the files that a manifest may include.
        """
        records = {}
        for path in sorted(path for path in self._texts if manifest_format(path) == kind):
            try:
                records[path] = read(path, self._texts[path])
            except UNREADABLE:
                records[path] = read(path, empty)
        return records
