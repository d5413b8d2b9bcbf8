"""Lists the paths that a Node or TypeScript import may mean, by the manifests alone.

The paths may lack an extension, and may not exist. The resolver takes the first that is a file.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Final

from brevi.graph.paths import join, upward
from brevi.graph.project_model.npm import Packages
from brevi.graph.project_model.tsconfig import Configs

_OUTPUT_FOLDERS: Final = frozenset({"dist", "build", "lib", "out", "esm", "cjs", "es", "types"})


class Imports:
    def __init__(self, packages: Packages, configs: Configs) -> None:
        self._packages = packages
        self._configs = configs

    def candidates(self, folder: str, specifier: str) -> list[str]:
        """Return the paths for a bare specifier, such as `@shop/cart`, in a file of `folder`."""
        found: list[str] = []
        for options in self._configs.governing(folder):
            if aliases := options.aliases:
                base = aliases.folder if options.base_url is None else options.base_url
                found += [join(base, path) for path in _look_up(aliases.targets, specifier)]
            if options.base_url is not None:
                found.append(join(options.base_url, specifier))
        if specifier.startswith("#"):
            packages = self._packages.by_folder
            for owner in [each for each in upward(folder) if each in packages][:1]:
                found += self._with_sources(owner, _look_up(packages[owner].imports, specifier))
        elif (located := self._packages.locate(folder, specifier)) is not None:
            found += self.entries(*located)
        return found

    def entries(self, folder: str, subpath: str = ".") -> list[str]:
        """Return the paths for the package in `folder`, or for a subpath of it."""
        package = self._packages.by_folder.get(folder)
        if package is None:
            return []
        paths = _look_up(package.exports, subpath)
        if subpath == ".":
            paths += package.entry_points
        return self._with_sources(folder, [*paths, subpath, join("src", subpath)])

    def _with_sources(self, folder: str, paths: list[str]) -> list[str]:
        """A package names its build output. Put the likely source of each file before it."""
        options = self._configs.options(join(folder, "tsconfig.json"))
        found: list[str] = []
        for path in sorted(paths, key=lambda each: ".d." in each):
            built = join(folder, path)
            if options.out_dir and built.startswith(options.out_dir + "/"):
                root = join(folder, "src") if options.root_dir is None else options.root_dir
                found.append(join(root, built[len(options.out_dir) + 1 :]))
            pieces = join("", path).split("/")
            while len(pieces) > 1 and pieces[0] in _OUTPUT_FOLDERS:
                del pieces[0]
                found.append(join(folder, "/".join(["src", *pieces])))
            found.append(built)
        return found


def _look_up(patterns: Mapping[str, list[str]], name: str) -> list[str]:
    """Return the targets of an exact key, else of the pattern with the longest prefix."""
    if name in patterns:
        return [path.replace("*", "") for path in patterns[name]]
    for pattern in sorted(patterns, key=lambda each: -each.find("*")):
        before, star, after = pattern.partition("*")
        if star and name.startswith(before) and name[len(before) :].endswith(after):
            matched = name[len(before) : len(name) - len(after)]
            return [path.replace("*", matched) for path in patterns[pattern]]
    return []
