"""What manifests and bundlers' settings say about the names that a project imports."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Collection, Iterable
from posixpath import dirname
from typing import Final, NamedTuple

from brevi.graph.conventions.globs import matches
from brevi.graph.conventions.loading import BUILD_OUTPUT
from brevi.graph.languages import language_of
from brevi.graph.paths import join
from brevi.graph.project_model import UNREADABLE
from brevi.graph.project_model.fields import json_object, table

_DEPENDENCY_KEYS: Final = ("dependencies", "devDependencies", "peerDependencies")
BUNDLER_SETTINGS: Final = "*.config.* *.conf.* .babelrc* jest*.json"
_PLATFORM: Final = r'"(browser|node|deno|bun|worker\w*|react-\w+|development|production)":'
_TABLE: Final = r"[\[{](?:[^][{}]|[\[{][^][{}]*+[]}])*+[]}]"
"""An object or a list, two levels deep at most."""
_ALIASES: Final = re.compile(
    rf"""(?is)(?:alias|moduleNameMapper)(?:["']?: ?({_TABLE})|.{{0,4000}})"""
)


class Packages(NamedTuple):
    outside: set[str]
    """The declared dependencies, less those that are the project's own or may be an alias."""
    own: set[str]
    """The paths of the project's Go modules. Each starts the imports of its packages."""
    built: set[str]
    """The project's npm packages whose entry point depends on a build or on the platform.

    `#` stands for the names in a manifest's `imports`.
    """
    mains: dict[str, str]
    """The path of each package's `main` file, by the package's folder."""


def read_packages(
    data: Iterable[str], sources: Collection[str], read: Callable[[str], str]
) -> Packages:
    built: set[str] = set()
    mains: dict[str, str] = {}
    declared: set[str] = set()
    local: set[str] = set()
    own: set[str] = set()
    for path in (*data, *sources):
        if matches("go.mod", path):
            own.update(re.findall(r"""(?m)^module[ \t]+"?([^\s"]+)""", read(path)))
        elif matches(BUNDLER_SETTINGS, path):
            local |= _aliases(read(path))
        elif matches("package.json", path):
            try:
                manifest = json_object(read(path))
            except UNREADABLE:
                continue
            for key in _DEPENDENCY_KEYS:
                for name, version in table(manifest.get(key)).items():
                    is_local = re.match(r"work|file|link|portal|\.", str(version))
                    (local if is_local else declared).add(name)
            rest = {key: value for key, value in manifest.items() if key not in _DEPENDENCY_KEYS}
            local |= {str(manifest.get("name")), *_aliases(json.dumps(rest))}
            if _is_built(manifest, dirname(path), sources):
                built.add(str(manifest.get("name")))
            if re.search(_PLATFORM, json.dumps(manifest.get("imports"))):
                built.add("#")
            if isinstance(main := manifest.get("main"), str):
                mains[dirname(path)] = join(dirname(path), main)
    return Packages(declared - local, own, built, mains)


def _is_built(manifest: dict[str, object], folder: str, sources: Collection[str]) -> bool:
    entries = json.dumps([manifest.get(key) for key in ("main", "module", "exports")])
    if "browser" in manifest or re.search(_PLATFORM, entries):
        return True
    files = (join(folder, name) for name in re.findall(r'"([^"]+)"[],}]', entries))
    return any(
        matches(BUILD_OUTPUT, file) or (language_of(file) and "*" not in file)
        for file in files
        if file not in sources
    )


def package_of(module: str) -> str:
    """Return the npm package that an import names."""
    return "/".join(module.split("/")[: 2 if module.startswith("@") else 1])


def _aliases(settings: str) -> set[str]:
    """Any name in a table of aliases may be one. If the table is computed, any name may."""
    parts = (
        settings if "..." in (each[1] or "") else each[0] for each in _ALIASES.finditer(settings)
    )
    text = " ".join(parts).replace("\\", "")
    return set(map(package_of, re.findall(r"@?\w[\w/.-]*", text)))
