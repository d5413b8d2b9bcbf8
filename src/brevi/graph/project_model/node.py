"""Lists the paths that a Node or TypeScript import may mean, by the manifests alone.

The paths may lack an extension, and may not exist. The resolver takes the first that is a file.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Final, NamedTuple

from brevi.graph.paths import join, upward
from brevi.graph.project_model import aliases, bundlers, deno
from brevi.graph.project_model.aliases import ROOT, Alias
from brevi.graph.project_model.npm import BUILT_IN, Packages, look_up, split
from brevi.graph.project_model.outputs import Outputs
from brevi.graph.project_model.tsconfig import Configs

_NO_PACKAGE: Final = re.compile(r"[#~/]|@/|[@$]\w*$|@@|\$lib/")
"""The start of a specifier that no registry could serve."""
_REGISTRY: Final = re.compile(r"^(?:jsr|npm):/?(@?[^@]+)(?:@[^/]*)?")
_NATIVE_PACKAGES: Final = ("react-native", "expo")


class Candidates(NamedTuple):
    paths: list[str]
    is_own: bool
    """Whether the specifier means the project's code, even if none of the paths exists."""


class Imports:
    def __init__(
        self,
        packages: Packages,
        configs: Configs,
        bundled: Iterable[bundlers.Manifest],
        maps: Mapping[str, deno.Manifest],
    ) -> None:
        self._packages = packages
        self._configs = configs
        self._outputs = Outputs(packages, configs)
        self._maps = maps
        self._aliases: dict[str, list[Alias]] = {}
        self._fallbacks: dict[str, list[Alias]] = {}
        for each in bundled:
            self._aliases.setdefault(each.folder, []).extend(each.aliases)
            self._fallbacks.setdefault(each.folder, []).extend(each.fallbacks)
        for folder, package in packages.by_folder.items():
            self._fallbacks.setdefault(folder, []).extend(package.test_aliases)
            self._aliases.setdefault(folder, []).extend(
                aliases.prefix(name, [aliases.absolute(join(folder, path))])
                for dependency, implied in bundlers.IMPLIED.items()
                if dependency in package.dependencies
                for name, path in implied.items()
            )

    def published(self, folder: str) -> Iterator[list[str]]:
        """Yield each file that a package offers by name, followed by its likely sources."""
        if package := self._packages.by_folder.get(folder):
            targets = (target.path for each in package.exports.values() for target in each)
            for path in (*package.mains.values(), *targets):
                yield [join(folder, path), *self._outputs.sources(join(folder, path))]

    def relative(self, folder: str, specifier: str, *, required: bool = False) -> Iterator[str]:
        """Return the paths for a specifier such as `./cart`, in a file of `folder`."""
        path = join(folder, specifier)
        twins = [each for o in self._configs.governing(folder) for each in o.twins(path)]
        return self._at([path, *twins], required)

    def bare(self, folder: str, specifier: str, *, required: bool = False) -> Candidates:
        """Return the paths for a specifier such as `@shop/cart`, in a file of `folder`."""
        paths, is_own = self._by_compiler(folder, specifier)
        rewritten = self._by_import_map(folder, specifier)
        rewritten = rewritten or _rewrite(self._aliases, folder, specifier)
        if not rewritten and (self.may_be_own(folder, specifier) or self.is_package(specifier)):
            rewritten = [specifier, *_rewrite(self._fallbacks, folder, specifier)]
        for each in rewritten or [specifier]:
            if each.startswith(ROOT):
                path = aliases.inside("", each)
                found = None if _is_installed(path) else list(self._at([path], required))
            else:
                found = self._in_package(folder, _REGISTRY.sub(r"\1", each), required)
            paths += found or []
            is_own = is_own or found is not None or _NO_PACKAGE.match(each) is not None
        return Candidates(paths, is_own)

    def may_be_own(self, folder: str, specifier: str) -> bool:
        """Whether a bare specifier is neither Node's nor a package that a manifest installs."""
        name = split(specifier)[0]
        if name in BUILT_IN or ":" in name or self._by_import_map(folder, specifier):
            return False
        version = self._packages.version(folder, name)
        return version is None or version.startswith("workspace:")

    def is_package(self, specifier: str) -> bool:
        """Whether a package of the project has this name, linked or not."""
        return self._packages.has(split(specifier)[0])

    def dependencies(self, folder: str) -> Iterable[str]:
        """Return what the package in this very folder depends on."""
        package = self._packages.by_folder.get(folder)
        return package.dependencies if package else ()

    def global_types(self) -> list[tuple[str, str]]:
        """Return the packages whose globals need no import, each with the folder that names it."""
        packages = self._packages.by_folder.items()
        named = [
            (f, n) for f, each in packages for n in each.dependencies if n.startswith("@types/")
        ]
        return [*self._configs.types(), *named]

    def suffixes(self, folder: str) -> tuple[str, ...]:
        """Return the option `moduleSuffixes`. The first suffix that a file has wins."""
        stated = (each.suffixes for each in self._configs.governing(folder))
        return next(filter(None, stated), ("",))

    def is_native(self, folder: str) -> bool:
        """Whether React Native bundles the folder, and so picks a file for each platform."""
        owner = self._packages.owner(folder)
        used = () if owner is None else self._packages.by_folder[owner].dependencies
        return any(name in used for name in _NATIVE_PACKAGES)

    def _by_compiler(self, folder: str, specifier: str) -> Candidates:
        found: list[str] = []
        is_own = False
        for options in self._configs.governing(folder):
            if stated := options.paths:
                base = stated.folder if options.base_url is None else options.base_url
                paths = [options.at(base, p) for p in look_up(stated.targets, specifier)]
                # The pattern `*` matches every library too.
                is_named = look_up({k: v for k, v in stated.targets.items() if k != "*"}, specifier)
                found += self._at(paths, False) if is_named else paths
                if is_named and not any(map(_is_installed, paths)):
                    is_own = is_own or self.may_be_own(folder, specifier)
            if options.base_url is not None:
                found.append(join(options.base_url, specifier))
        return Candidates(found, is_own)

    def _by_import_map(self, folder: str, specifier: str) -> list[str]:
        """A member of a Deno workspace falls back on the map of its root."""
        folders = upward(folder) if self._maps else []
        for manifest in filter(None, map(self._maps.get, folders)):
            for alias in (each for scope in folders for each in manifest.scopes.get(scope, ())):
                if found := alias.apply(specifier):
                    return found
        return []

    def _in_package(self, folder: str, specifier: str, required: bool) -> list[str] | None:
        """Return None if the specifier leads to no package of the project."""
        if not specifier.startswith("#"):
            if located := self._packages.locate(folder, specifier):
                return self._entries(*located, required)
            version = self._packages.version(folder, split(specifier)[0])
            return [] if version and version.startswith("workspace:") else None
        owner = self._packages.owner(folder)
        if owner is None:
            return None
        targets = self._packages.by_folder[owner].imported(specifier, required=required)
        linked = (self._packages.locate(owner, each) for each in targets)
        found = [path for each in linked if each for path in self._entries(*each, required)]
        return self._with_sources(owner, targets) + found

    def _entries(self, folder: str, subpath: str, required: bool) -> list[str]:
        """Return the paths for the package in `folder`, or for a subpath of it."""
        package = self._packages.by_folder.get(folder)
        paths = package.exported(subpath, required=required) if package else []
        if package and subpath == ".":
            paths += package.entry_points(required=required)
        return self._with_sources(folder, [*paths, subpath, join("src", subpath)])

    def _with_sources(self, folder: str, paths: list[str]) -> list[str]:
        """A package names its build output. Put the likely source of each file before it."""
        built = [join(folder, path) for path in sorted(paths, key=lambda each: ".d." in each)]
        return [each for path in built for each in (*self._outputs.sources(path), path)]

    def _at(self, paths: list[str], required: bool) -> Iterator[str]:
        """Yield what each path means: a file, a package's folder, or absent build output."""
        for path in paths:
            if package := self._packages.by_folder.get(path):
                # Node reads `exports` only for an import by the package's name.
                yield from self._with_sources(path, package.entry_points(required=required))
                yield from self._entries(path, ".", required)
            else:
                yield path
        for path in paths:
            yield from self._outputs.sources(path)
            owner = self._packages.owner(path)
            if owner is not None and self._packages.by_folder[owner].is_entry(owner, path):
                yield from self._entries(owner, ".", required)


def _rewrite(by_folder: Mapping[str, list[Alias]], folder: str, specifier: str) -> list[str]:
    """Apply the aliases of the nearest folder that has one for the specifier."""
    for above in upward(folder):
        if found := [each for alias in by_folder.get(above, ()) for each in alias.apply(specifier)]:
            return found
    return []


def _is_installed(path: str) -> bool:
    return "node_modules" in path.split("/")
