"""Reads `package.json`, and the workspace lists of pnpm and Lerna."""

from __future__ import annotations

import posixpath
from collections.abc import Mapping
from typing import Final, NamedTuple

from brevi.graph.paths import join, upward
from brevi.graph.project_model import globs
from brevi.graph.project_model.fields import json_object, string, strings, table

_FILES: Final = ("package.json", "pnpm-workspace.yaml", "lerna.json")
_LOCAL_VERSIONS: Final = ("workspace:", "file:", "link:", "portal:")
_ENTRY_FIELDS: Final = ("source", "module", "main", "types", "typings")
_DEEPEST_CONDITION: Final = 10


class Package(NamedTuple):
    name: str | None
    exports: dict[str, list[str]]
    """The files behind each subpath, under any condition. Like `imports`, from its own folder."""
    imports: dict[str, list[str]]
    entry_points: list[str]
    """The files that `main`, `types` and the like name."""
    local_dependencies: dict[str, str]
    """The folder of each dependency whose version is a path, from the project's root."""


class Manifest(NamedTuple):
    package: Package | None
    members: list[str]
    """Globs for the folders of the workspace's packages, from the project's root."""
    non_members: list[str]


def read(path: str, text: str) -> Manifest:
    folder, name = posixpath.split(path)
    document = _yaml(text) if name.endswith(".yaml") else json_object(text)
    is_package = name == "package.json"
    listed = document.get("workspaces") if is_package else document
    manifest = Manifest(_package(folder, document) if is_package and document else None, [], [])
    for written in strings(listed) + strings(table(listed).get("packages")):
        side = manifest.non_members if written.startswith("!") else manifest.members
        side += [join(globs.escape(folder), g) for g in globs.expand_braces(written.lstrip("!"))]
    return manifest


def _yaml(text: str) -> dict[str, object]:
    import yaml

    try:
        # This loader builds only strings, lists and mappings.
        return table(yaml.load(text, yaml.BaseLoader))
    except yaml.YAMLError as error:
        raise ValueError(f"not valid YAML: {getattr(error, 'problem', error)}") from error


def _package(folder: str, document: dict[str, object]) -> Package:
    exports = document.get("exports")
    if not any(key.startswith(".") for key in table(exports)):
        exports = {".": exports}
    versions = table(document.get("devDependencies")) | table(document.get("dependencies"))
    return Package(
        string(document.get("name")),
        {subpath: _targets(entry) for subpath, entry in table(exports).items()},
        {alias: _targets(entry) for alias, entry in table(document.get("imports")).items()},
        [path for field in _ENTRY_FIELDS for path in strings(document.get(field))],
        {
            name: join(folder, version.partition(":")[2])
            for name, version in versions.items()
            if isinstance(version, str) and version.startswith(_LOCAL_VERSIONS) and "/" in version
        },
    )


def _targets(entry: object, depth: int = 0) -> list[str]:
    """Return every path in an entry of `exports` or `imports`, whatever its conditions."""
    nested = list(entry.values()) if isinstance(entry, dict) else entry
    if isinstance(nested, list) and depth < _DEEPEST_CONDITION:
        return [path for each in nested for path in _targets(each, depth + 1)]
    return strings(entry)


class Packages:
    """The project's own packages, and the workspaces that link them."""

    def __init__(self, manifests: Mapping[str, Manifest]) -> None:
        self._manifests = manifests
        self.by_folder = {
            posixpath.dirname(p): m.package for p, m in manifests.items() if m.package
        }
        self._folders_by_name: dict[str | None, list[str]] = {}
        for folder, package in self.by_folder.items():
            self._folders_by_name.setdefault(package.name, []).append(folder)

    def locate(self, folder: str, specifier: str) -> tuple[str, str] | None:
        """Return the package's folder and the subpath, if a specifier names one of these packages.

        `folder` is that of the importing file.
        """
        pieces = specifier.split("/")
        length = 2 if specifier.startswith("@") else 1
        name, subpath = "/".join(pieces[:length]), "/".join([".", *pieces[length:]])
        for above in upward(folder):
            for candidate in self._folders_by_name.get(name, ()):
                if candidate == above or self._is_member(above, candidate):
                    return candidate, subpath
            package = self.by_folder.get(above)
            if package and name in package.local_dependencies:
                return package.local_dependencies[name], subpath
        return None

    def _is_member(self, root: str, folder: str) -> bool:
        found = list(filter(None, (self._manifests.get(join(root, name)) for name in _FILES)))
        if any(globs.matches(folder, glob) for each in found for glob in each.non_members):
            return False
        return any(globs.matches(folder, glob) for each in found for glob in each.members)
