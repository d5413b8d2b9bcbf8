"""What a project's manifests say about where an import may lead. No source file is consulted."""

from __future__ import annotations

import posixpath
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Any, Final, NamedTuple

from brevi.graph.languages.paths import join, upward
from brevi.graph.languages.typescript.manifests import read, strings, table

_CONFIGS: Final = ("tsconfig.json", "jsconfig.json")
_LOCAL_VERSIONS: Final = ("workspace:", "file:", "link:", "portal:")
_OUTPUT_FOLDERS: Final = frozenset({"dist", "build", "lib", "out", "esm", "cjs", "es", "types"})


class Options(NamedTuple):
    """A tsconfig with all that it extends. Paths are from the project's root."""

    base_url: str | None = None
    paths: Mapping[str, Any] = {}
    paths_base: str = ""
    out_dir: str | None = None
    root_dir: str | None = None


def _substituted(patterns: Mapping[str, Any], name: str) -> tuple[Any, str]:
    """The entry for a name, and what its `*` matched: an exact key, else the longest prefix."""
    if name in patterns:
        return patterns[name], ""
    for pattern in sorted(patterns, key=lambda each: -each.find("*")):
        before, star, after = pattern.partition("*")
        if star and name.startswith(before) and name[len(before) :].endswith(after):
            return patterns[pattern], name[len(before) : len(name) - len(after)]
    return None, ""


def _targets(entry: object, depth: int = 0) -> list[str]:
    """Every path in an `exports` entry, whatever its conditions."""
    nested = list(entry.values()) if isinstance(entry, dict) else entry
    if isinstance(nested, list) and depth < 10:
        return [path for each in nested for path in _targets(each, depth + 1)]
    return strings(entry)


class Settings:
    def __init__(self, manifests: Mapping[str, str]) -> None:
        self._manifests = manifests
        self._documents: dict[str, dict[str, Any]] = {}
        self._options: dict[str, Options] = {}
        self._by_name: dict[str, list[str]] = {}
        for path in sorted(manifests):
            folder, _, file = path.rpartition("/")
            for name in strings(self._document(path).get("name")) if file == "package.json" else ():
                self._by_name.setdefault(name, []).append(folder)

    def candidates(self, folder: str, specifier: str) -> list[str]:
        """The paths, with or without an extension, that a bare specifier may mean."""
        found: list[str] = []
        for options in self._configs(folder):
            entry, star = _substituted(options.paths, specifier)
            base = options.paths_base if options.base_url is None else options.base_url
            found += [join(base, path.replace("*", star)) for path in strings(entry)]
            if options.base_url is not None:
                found.append(join(options.base_url, specifier))
        if specifier.startswith("#"):
            for owner in self._owners(folder)[:1]:
                entry, star = _substituted(table(self._package(owner).get("imports")), specifier)
                found += self._sources(owner, [path.replace("*", star) for path in _targets(entry)])
        elif (located := self._locate(folder, specifier)) is not None:
            found += self.entries(*located)
        return found

    def entries(self, folder: str, subpath: str = ".") -> list[str]:
        """The paths that a package's own name, or a subpath of it, may mean."""
        package = self._package(folder)
        exports = package.get("exports")
        if not any(key.startswith(".") for key in table(exports)):
            exports = {".": exports}
        entry, star = _substituted(table(exports), subpath)
        paths = [path.replace("*", star) for path in _targets(entry)]
        if subpath == ".":
            fields = ("source", "module", "main", "types", "typings")
            paths += [path for field in fields for path in strings(package.get(field))]
        return self._sources(folder, [*paths, subpath, join("src", subpath)] if package else [])

    def _sources(self, folder: str, paths: list[str]) -> list[str]:
        """A package names what it builds. The source of that comes first."""
        options = self._config(join(folder, "tsconfig.json"))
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

    def _document(self, path: str) -> dict[str, Any]:
        if path not in self._documents:
            self._documents[path] = read(path, self._manifests.get(path))
        return self._documents[path]

    # Packages

    def _package(self, folder: str) -> dict[str, Any]:
        return self._document(join(folder, "package.json"))

    def _owners(self, folder: str) -> list[str]:
        return [each for each in upward(folder) if self._package(each)]

    def _locate(self, folder: str, specifier: str) -> tuple[str, str] | None:
        """The folder and the subpath that a specifier names, if the package is this project's."""
        pieces = specifier.split("/")
        length = 2 if specifier.startswith("@") else 1
        name, subpath = "/".join(pieces[:length]), "/".join([".", *pieces[length:]])
        for above in upward(folder):
            for candidate in self._by_name.get(name, ()):
                if candidate == above or self._is_member(above, candidate):
                    return candidate, subpath
            package = self._package(above)
            declared = {
                **table(package.get("devDependencies")),
                **table(package.get("dependencies")),
            }
            for version in strings(declared.get(name)):
                if version.startswith(_LOCAL_VERSIONS) and "/" in version:
                    return join(above, version.partition(":")[2]), subpath
        return None

    def _is_member(self, root: str, folder: str) -> bool:
        workspaces = self._package(root).get("workspaces")
        globs = strings(workspaces) + strings(table(workspaces).get("packages"))
        for file in ("pnpm-workspace.yaml", "lerna.json"):
            globs += strings(self._document(join(root, file)).get("packages"))
        excluded = [glob[1:] for glob in globs if glob.startswith("!")]
        return any(fnmatchcase(folder, join(root, glob)) for glob in globs) and not any(
            fnmatchcase(folder, join(root, glob)) for glob in excluded
        )

    # Compiler options

    def _configs(self, folder: str) -> list[Options]:
        """The nearest configuration, and those that it lists as the parts of its project."""
        for above in upward(folder):
            for path in [join(above, name) for name in _CONFIGS]:
                if self._manifests.get(path) is not None:
                    listed = self._document(path).get("references")
                    references = listed if isinstance(listed, list) else []
                    parts = [
                        each for item in references for each in strings(table(item).get("path"))
                    ]
                    beside = [join(above, each) for each in parts if each.endswith(".json")]
                    return [self._config(each) for each in (path, *beside)]
        return []

    def _config(self, path: str, extending: tuple[str, ...] = ()) -> Options:
        if path in extending:
            return Options()
        if not extending and path in self._options:
            return self._options[path]
        folder, document = posixpath.dirname(path), self._document(path)
        options = Options()
        for parent in strings(document.get("extends")):
            inherited = self._config(self._parent(folder, parent), (*extending, path))
            changed = {
                k: v for k, v in inherited._asdict().items() if v != Options._field_defaults[k]
            }
            options = options._replace(**changed)
        own = table(document.get("compilerOptions"))
        for field, key in (("base_url", "baseUrl"), ("out_dir", "outDir"), ("root_dir", "rootDir")):
            for value in strings(own.get(key)):
                options = options._replace(**{field: join(folder, value)})  # type: ignore[arg-type]
        if "paths" in own:
            options = options._replace(paths=table(own["paths"]), paths_base=folder)
        if not extending:
            self._options[path] = options
        return options

    def _parent(self, folder: str, name: str) -> str:
        located = (folder, name) if name.startswith(".") else self._locate(folder, name)
        path = join(*located) if located else name
        spellings = (path, path + ".json", join(path, "tsconfig.json"))
        return next((each for each in spellings if self._manifests.get(each) is not None), path)
