"""Reads `deno.json` and the import map that it may name."""

from __future__ import annotations

import posixpath
from typing import NamedTuple

from brevi.graph.paths import join
from brevi.graph.project_model import aliases, npm
from brevi.graph.project_model.aliases import Alias, absolute
from brevi.graph.project_model.fields import json_object, string, table


class Manifest(NamedTuple):
    scopes: dict[str, list[Alias]]
    """The import map, by the folder that each part applies in. Its `imports` are under ""."""
    import_map: str | None
    """The file that holds the map instead."""
    workspace: npm.Manifest


def read(path: str, text: str) -> Manifest:
    folder, document = posixpath.dirname(path), json_object(text)
    scopes = {"": _aliases(folder, document.get("imports"))}
    for scope, entries in table(document.get("scopes")).items():
        scopes[join(folder, scope)] = _aliases(folder, entries) + scopes.get(
            join(folder, scope), []
        )
    file = None if {"imports", "scopes"} & document.keys() else string(document.get("importMap"))
    listed = document.get("workspace")
    workspace = npm.workspace(folder, table(listed).get("members", listed))
    package = npm.package(folder, document) if "name" in document else None
    return Manifest(scopes, file and join(folder, file), workspace._replace(package=package))


def _aliases(folder: str, entries: object) -> list[Alias]:
    """The longest key wins. One that names a package also stands for the paths in it."""
    found = []
    for key, target in sorted(table(entries).items(), key=lambda entry: -len(entry[0])):
        if isinstance(target, str):
            is_path = target.startswith(".")
            replacement = absolute(join(folder, target)) if is_path else target
            is_prefix = key.endswith("/") or not is_path
            found.append((aliases.prefix if is_prefix else aliases.exact)(key, [replacement]))
    return found
