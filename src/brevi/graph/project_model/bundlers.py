"""Reads the constant aliases of bundlers, of test runners and of the frameworks built on them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from brevi.graph.project_model import aliases, jest
from brevi.graph.project_model.aliases import ROOT, Alias, absolute, inside
from brevi.graph.project_model.fields import items, json_object, string, strings, table
from brevi.graph.project_model.scripts import Regex, Script

_CONFIGURATION_FOLDERS: Final = re.compile(
    r"(?:/\.?(?:build|configs?|internals|jest|scripts|tests?|tools|webpack))+"
)
"""A configuration in one of these serves its whole package."""
_NUXT_ALIAS: Final = re.compile(r"[~@]{1,2}(?=/|$)")

IMPLIED: Final = {
    "@sveltejs/kit": {"$lib": "src/lib"},
    "@vue/cli-service": {"@": "src"},
    "laravel-vite-plugin": {"@": "resources/js"},
}
"""The aliases that a package has by depending on a framework."""


class Manifest(NamedTuple):
    folder: str
    """The aliases apply at and below this folder."""
    aliases: list[Alias]
    fallbacks: list[Alias]
    """Tests' aliases, search paths and aliases that are not constant. None hides a library."""


def read(path: str, text: str, package: str = "") -> Manifest:
    """`package` is the folder of the nearest `package.json`."""
    own, name = posixpath.split(path)
    below = "/" + own[len(package) :].lstrip("/")
    folder = package if _CONFIGURATION_FOLDERS.fullmatch(below) else own
    if name.endswith(".json"):
        return Manifest(folder, [], jest.read(own, json_object(text)))
    tool = re.split("[.-]", name)[0]
    script = Script(path, text, folder)
    settings = {key: _first(script, key) for key in jest.KEYS}
    manifest = Manifest(folder, [], jest.read(own, settings))
    root = folder
    if tool in ("vite", "vitest"):
        root = inside(folder, string(_first(script, "root")) or "")
    implied = _implied(tool, script, folder, is_kit=tool == "svelte" or "sveltekit(" in text)
    for holder, value in script.settings("alias"):
        is_for_tests = tool == "vitest" or holder == "test"
        for find, written in _entries(value):
            if is_for_tests and any(map(jest.STAND_IN.search, written)):
                continue
            targets = [each for one in written for each in _targets(tool, root, one, implied)]
            if alias := _alias(find, targets or [aliases.NOWHERE]):
                side = manifest.fallbacks if is_for_tests or not targets else manifest.aliases
                side.append(alias)
    for holder, value in script.settings("modules"):
        if holder == "resolve":
            manifest.fallbacks.extend(aliases.search_path(folder, strings(value)))
    manifest.aliases.extend(aliases.prefix(name, paths) for name, paths in implied.items())
    return manifest


def _implied(tool: str, script: Script, folder: str, *, is_kit: bool) -> dict[str, list[str]]:
    """Return what a framework would write to the `tsconfig.json` that it generates."""
    paths: dict[str, list[str]] = {}
    if is_kit:
        files = table(_first(script, "files"))
        paths = {"$lib": [string(files.get("lib")) or f"{string(files.get('src')) or 'src'}/lib"]}
    elif tool == "nuxt":
        stated = string(_first(script, "srcDir"))
        sources = [stated] if stated else ["app", "."]
        paths = {"~": sources, "@": sources, "~~": ["."], "@@": ["."]}
        paths |= {"#shared": ["shared"], "#server": ["server"]}
    return {name: [absolute(inside(folder, p)) for p in each] for name, each in paths.items()}


def _entries(value: object) -> Iterator[tuple[object, list[str]]]:
    """Aliases are an object, or a list in Vite's or webpack's form."""
    yield from ((find, strings(written)) for find, written in table(value).items())
    for entry in map(table, items(value)):
        written = entry.get("replacement", entry.get("alias"))
        yield entry.get("find", entry.get("name")), strings(written)


def _targets(tool: str, root: str, written: str, implied: dict[str, list[str]]) -> list[str]:
    if tool == "nuxt" and (found := _NUXT_ALIAS.match(written)):
        return [each + written[found.end() :] for each in implied[found[0]]]
    # SvelteKit takes any target for a path. Vite takes `/src` to start at its root.
    if "$lib" in implied or written.startswith(("/", ".")):
        path = inside(root, written if written.startswith(ROOT) else written.lstrip("/"))
        return [absolute(path) + "/" * written.endswith("/")]
    return [written]


def _alias(find: object, targets: list[str]) -> Alias | None:
    if isinstance(find, Regex):
        return aliases.regex(find.source, targets)
    if not isinstance(find, str) or not find:
        return None
    if find.startswith("^"):  # Babel's module-resolver
        return aliases.regex(
            find, [re.sub(r"\\(?=\d)", "$", t) for t in targets], replaces_all=True
        )
    if find.endswith("/*"):
        return aliases.prefix(find[:-2], [each.removesuffix("/*") for each in targets])
    if find.endswith("$") and find != "$":  # webpack
        return aliases.exact(find[:-1], targets)
    return aliases.prefix(find, targets)


def _first(script: Script, name: str) -> object:
    return next((value for _, value in script.settings(name)), None)
