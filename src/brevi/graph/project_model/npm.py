"""Reads `package.json`, and the workspace lists of pnpm, Lerna and Rush."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Iterable, Mapping
from typing import Final, NamedTuple, TypeVar

from brevi.graph.paths import join, upward
from brevi.graph.project_model import UNREADABLE, globs, jest
from brevi.graph.project_model.aliases import Alias
from brevi.graph.project_model.fields import items, json_object, string, strings, table

BUILT_IN: Final = frozenset(
    """assert async_hooks buffer child_process cluster console constants crypto dgram dns domain
    diagnostics_channel events fs http http2 https inspector module net os path perf_hooks process
    punycode querystring readline repl stream string_decoder timers tls tty url util v8 vm
    worker_threads zlib""".split()  # noqa: SIM905
)
"""Node's own modules."""

_DEPENDENCIES: Final = (
    *("peerDependencies", "optionalDependencies", "devDependencies", "dependencies"),
)
_PATH_VERSION: Final = re.compile(r"(?:file:|link:|portal:|workspace:(?=\.)|(?=\.\.?/))(.+)")
_WORKSPACE_VERSION: Final = re.compile(r"workspace:(?:(@?[^@]+)@)?")
_OTHER_RUNTIMES: Final = frozenset(
    {"browser", "bun", "deno", "edge-light", "electron", "react-native", "react-server"}
    | {"worker", "workerd"}
)
_FOR_TYPES: Final = frozenset({"types", "import", "require", "node", "default"})
_DEEPEST_CONDITION: Final = 10

_Entry = TypeVar("_Entry")


class Target(NamedTuple):
    """A path in `exports` or `imports`, from the package's own folder."""

    path: str
    conditions: frozenset[str]


class Package(NamedTuple):
    name: str | None
    exports: dict[str, list[Target]]
    imports: dict[str, list[Target]]
    mains: dict[str, str]
    """The files that `main`, `types` and the like name."""
    dependencies: dict[str, str]
    """The version of each, as it is written."""
    test_aliases: list[Alias]

    def exported(self, subpath: str, *, required: bool = False) -> list[str]:
        return _for_node(self.exports, subpath, required)

    def imported(self, name: str, *, required: bool) -> list[str]:
        return _for_node(self.imports, name, required)

    def entry_points(self, *, required: bool) -> list[str]:
        fields = ("source", *(("main", "module") if required else ("module", "main")))
        mains = {"main": "index", **self.mains} if required else self.mains  # Node's default
        return [mains[each] for each in (*fields, "types", "typings") if each in mains]

    def is_entry(self, folder: str, path: str) -> bool:
        """Whether a path, with or without its extension, is what the package's name leads to."""
        entries = [join(folder, each) for each in (*self.mains.values(), *self.exported("."))]
        return any(path in (each, posixpath.splitext(each)[0]) for each in entries)


class Manifest(NamedTuple):
    package: Package | None
    members: list[str]
    """Globs for the folders of the workspace's packages, from the project's root."""
    non_members: list[str]
    decoupled: dict[str, list[str]]
    """For a member's folder, the other members that Rush installs from the registry."""


def read(path: str, text: str) -> Manifest:
    folder, name = posixpath.split(path)
    document = _yaml(text) if name.endswith(".yaml") else json_object(text)
    if name == "rush.json":
        return _rush(folder, document)
    listed = document.get("workspaces") if name == "package.json" else document
    manifest = workspace(folder, table(listed).get("packages", listed))
    is_package = name == "package.json" and document
    return manifest._replace(package=package(folder, document)) if is_package else manifest


def workspace(folder: str, listed: object) -> Manifest:
    manifest = Manifest(None, [], [], {})
    for written in strings(listed):
        side = manifest.non_members if written.startswith("!") else manifest.members
        side += [join(globs.escape(folder), g) for g in globs.expand_braces(written.lstrip("!"))]
    return manifest


def _rush(folder: str, document: dict[str, object]) -> Manifest:
    decoupled = {
        join(folder, string(each.get("projectFolder")) or ""): strings(
            each.get("decoupledLocalDependencies", each.get("cyclicDependencyProjects"))
        )
        for each in map(table, items(document.get("projects")))
    }
    return Manifest(None, list(map(globs.escape, decoupled)), [], decoupled)


def _yaml(text: str) -> dict[str, object]:
    import yaml

    try:
        # This loader builds only strings, lists and mappings.
        return table(yaml.load(text, yaml.BaseLoader))
    except yaml.YAMLError as error:
        raise ValueError(f"not valid YAML: {getattr(error, 'problem', error)}") from error


def package(folder: str, document: dict[str, object]) -> Package:
    exports = document.get("exports")
    if not any(key.startswith(".") for key in table(exports)):
        exports = {".": exports}
    mains = ("source", "module", "main", "types", "typings", "tsconfig")
    return Package(
        string(document.get("name")),
        {subpath: _targets(entry) for subpath, entry in table(exports).items()},
        {alias: _targets(entry) for alias, entry in table(document.get("imports")).items()},
        {field: path for field in mains if (path := string(document.get(field)))},
        {n: str(v) for key in _DEPENDENCIES for n, v in table(document.get(key)).items()},
        jest.read(folder, table(document.get("jest"))),
    )


def _targets(entry: object, conditions: tuple[str, ...] = ()) -> list[Target]:
    """Return every path in an entry of `exports` or `imports`, with its conditions."""
    if isinstance(entry, str):
        return [Target(entry, frozenset(conditions))]
    nested = [*table(entry).items(), *(("default", each) for each in items(entry))]
    if len(conditions) >= _DEEPEST_CONDITION:
        return []
    return [target for key, each in nested for target in _targets(each, (*conditions, key))]


def _for_node(patterns: Mapping[str, list[Target]], name: str, required: bool) -> list[str]:
    """Return the paths that Node would take first, and then those for other conditions.

    A condition that no runtime defines counts as met: projects use those to name their source.
    """

    def rank(target: Target) -> tuple[bool, bool]:
        is_other_kind = ("import" if required else "require") in target.conditions
        return not _OTHER_RUNTIMES.isdisjoint(target.conditions), is_other_kind

    targets, matched = _match(patterns, name)
    return [each.path.replace("*", matched) for each in sorted(targets, key=rank)]


def look_up(patterns: Mapping[str, list[str]], name: str) -> list[str]:
    paths, matched = _match(patterns, name)
    return [path.replace("*", matched) for path in paths]


def _match(patterns: Mapping[str, list[_Entry]], name: str) -> tuple[list[_Entry], str]:
    """Find the exact key, else the pattern with the longest prefix, and what its `*` stands for."""
    if name in patterns:
        return patterns[name], ""
    for pattern in sorted(patterns, key=lambda each: -each.find("*")):
        before, star, after = pattern.partition("*")
        if star and name.startswith(before) and name[len(before) :].endswith(after):
            return patterns[pattern], name[len(before) : len(name) - len(after)]
    return [], ""


def declarations(text: str, subpath: str, *, required: bool) -> list[str]:
    """Return the paths at which an installed package's `package.json` may put a subpath's types."""
    try:
        document = table(json.loads(text))
    except UNREADABLE:
        document = {}
    read = package("", document)
    usable = {
        key: [each for each in targets if each.conditions <= _FOR_TYPES]
        for key, targets in read.exports.items()
    }
    mains = [read.mains[each] for each in ("types", "typings", "main") if each in read.mains]
    plain = [join("", each) for each in ([*mains, "index"] if subpath == "." else [subpath])]
    # A range with an upper end is for an old compiler.
    current = [
        v for versions, v in table(document.get("typesVersions")).items() if "<" not in versions
    ]
    mapping = {key: strings(paths) for each in current[:1] for key, paths in table(each).items()}
    mapped = [each for path in plain for each in look_up(mapping, path)]
    return [*_for_node(usable, subpath, required), *mapped, *plain]


def split(specifier: str) -> tuple[str, str]:
    """Split `@shop/cart/tax` into the package's name and the subpath `./tax`."""
    pieces = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(pieces[:length]), "/".join([".", *pieces[length:]])


class Packages:
    """The project's own packages, and the workspaces that link them."""

    def __init__(self, manifests: Iterable[tuple[str, Manifest]]) -> None:
        self.by_folder: dict[str, Package] = {}
        self._workspaces: dict[str, list[Manifest]] = {}
        self._decoupled: dict[str, list[str]] = {}
        for path, manifest in manifests:
            self._workspaces.setdefault(posixpath.dirname(path), []).append(manifest)
            self._decoupled |= manifest.decoupled
            if manifest.package:
                self.by_folder.setdefault(posixpath.dirname(path), manifest.package)
        self._folders_by_name: dict[str | None, list[str]] = {}
        for folder, each in self.by_folder.items():
            self._folders_by_name.setdefault(each.name, []).append(folder)

    def has(self, name: str) -> bool:
        return name in self._folders_by_name

    def owner(self, path: str) -> str | None:
        """Return the folder of the nearest package at or above a path."""
        return next((each for each in upward(path) if each in self.by_folder), None)

    def version(self, folder: str, name: str) -> str | None:
        """Return the version by which a package at or above `folder` depends on this one."""
        for each in filter(None, map(self.by_folder.get, upward(folder))):
            version = each.dependencies.get(name, each.dependencies.get(f"@types/{name}"))
            if version is not None:
                return version
        return None

    def locate(self, folder: str, specifier: str) -> tuple[str, str] | None:
        """Return the package's folder and the subpath, if a specifier names one of these packages.

        `folder` is that of the importing file.
        """
        name, subpath = split(specifier)
        for above in upward(folder):
            if name in self._decoupled.get(above, ()):
                return None
            own = self.by_folder.get(above)
            version = own.dependencies.get(name, "") if own else ""
            if renamed := _WORKSPACE_VERSION.match(version):
                name = renamed[1] or name
            for candidate in self._folders_by_name.get(name, ()):
                if candidate == above or self._is_member(above, candidate):
                    return candidate, subpath
            if (path := _PATH_VERSION.match(version)) and not version.endswith((".tgz", ".gz")):
                return join(above, path[1]), subpath
        return None

    def _is_member(self, root: str, folder: str) -> bool:
        found = self._workspaces.get(root, [])
        if any(globs.matches(folder, glob) for each in found for glob in each.non_members):
            return False
        return any(globs.matches(folder, glob) for each in found for glob in each.members)
