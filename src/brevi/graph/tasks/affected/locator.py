"""Finds the files that a piece of text may name: an import, a path, a glob or a dotted name.

Brevi does not know the search path or working folder at run time. So a name that is not relative
matches every file whose path ends with it.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from posixpath import dirname
from typing import Final

from brevi.graph.conventions.globs import matches
from brevi.graph.conventions.loading import (
    EXTENSION,
    IMPLIED_ENDING,
    has_packages,
    loading_of,
)
from brevi.graph.facts import Kind
from brevi.graph.languages import language_of
from brevi.graph.paths import join, upward
from brevi.graph.tasks.affected.project import Project

_EXTENSION: Final = re.compile(EXTENSION)
_DOTTED: Final = re.compile(r"(\w+(?:(?:\.|::|\\+)\w+)*)(:[\w.()]+|#\w+)?")
_COMPUTED_NAME: Final = re.compile(r"(\w[\w.]*)\.(?:$|[$#]?\{|%s)")
"""The start of a dotted name whose rest is computed: `shop.{name}`, or `shop.` before a `+`."""
_INTERPOLATION: Final = re.compile(r"(?<=.)[$#]?\{[\w.]*\}|%s")
_PLACEHOLDER: Final = re.compile(r"^(?:[@~#$<{][^/]*|\.*)(?:/|$)")
"""A first part that stands for an unknown folder: `@`, `${dir}`, `<rootDir>`, `..`."""


class Locator:
    def __init__(self, project: Project) -> None:
        others = project.others
        self._code = [*project.modules, *others.unread, *others.linked_folders]
        self._files: dict[str, list[str]] = defaultdict(list)
        """The files by each ending of their path. A key that starts with `/` is a whole path."""
        self._modules: dict[str, list[str]] = defaultdict(list)
        """The same for code, without the extension."""
        self._folders: dict[str, list[str]] = defaultdict(list)
        """The same for folders, each with every file below it."""
        self._dotted: dict[str, list[str]] = defaultdict(list)
        """The code by its module's name or, where no import is needed, by its classes' names."""
        self._links = set(others.linked_folders)
        for path in (*self._code, *others.data):
            _add(self._files, path, path)
            for folder in upward(dirname(path))[:-1]:
                _add(self._folders, folder, path)
        for path in self._code:
            bare = _EXTENSION.sub("", path)
            for name in {bare, re.sub(IMPLIED_ENDING, "", bare), bare.removesuffix("/index")}:
                _add(self._modules, name, path)
        for node in project.nodes.values():
            by_module = loading_of(node.path).needs_import
            if node.is_module if by_module else node.kind in Kind.CLASSES:
                self._dotted[node.full_name.replace(".", "/")].append(node.path)
        self.top_level_names = _top_level_names(self._code, self._links)
        """The first parts of the dotted imports that may lead into the project."""

    def imported(self, importer: str, module: str) -> list[str]:
        """Return the code that an import may load, or the linked folder that it leads through."""
        name = _key(importer, module)
        found = self._modules.get(name) or self._modules.get(_EXTENSION.sub("", name))
        links = (each for above in upward(name) for each in self._modules.get(above, ()))
        return found or [each for each in links if each in self._links]

    def is_data(self, importer: str, module: str) -> bool:
        """Whether an import leaves out the extension of a data file."""
        return f"{_key(importer, module)}.json" in self._files

    def is_folder(self, importer: str, module: str) -> bool:
        return (key := _key(importer, module)) == "/" or key in self._folders

    def has_name(self, word: str) -> bool:
        """Whether a single word is the name of any module, folder or class."""
        return word in self._modules or word in self._folders or word in self._dotted

    def named(self, origin: str, text: str, *, is_path: bool, is_module: bool) -> Iterator[str]:
        """Yield the files that a string in the file `origin` may name.

        A single word names nothing, unless its surroundings suggest a path or a module.
        """
        if package := _COMPUTED_NAME.match(text):
            yield from self._folders.get(package[1].replace(".", "/"), ())
        elif "/" in text and _EXTENSION.search(text):
            text = _INTERPOLATION.sub("*", text)
        is_relative = text.startswith(("./", "../"))
        name = _without_placeholders(text.replace("\\", "/").partition(":")[0]).strip("/")
        exact = "/" + join(dirname(origin), text) if is_relative else ""
        if "*" in name:
            yield from self._by_glob(name)
        elif is_relative and any(exact in t for t in (self._files, self._modules, self._folders)):
            for table in (self._files, self._modules, self._folders):
                yield from table.get(exact, ())
        elif "." in name and name in self._files:
            yield from self._files[name]
        elif is_path or is_relative:
            yield from (*self._module(name), *self._folders.get(name, ()))
        elif "/" in text and not text.startswith("/"):
            yield from self._module(name)
        if (found := _DOTTED.fullmatch(text)) and (is_module or not text.isidentifier()):
            yield from self._by_dotted_name(re.sub(r"\.|::|\\+", "/", found[1]))

    def _module(self, name: str) -> list[str]:
        """A path may have the extension of the built file, and not that of its source."""
        bare = _EXTENSION.sub("", name) if language_of(name) else name
        return self._modules.get(name) or self._modules.get(bare, [])

    def _by_glob(self, glob: str) -> list[str]:
        """Match only the folder before the first wildcard, and the text after the last."""
        folder = dirname(re.split(r"[*{\[]", glob)[0])
        ending = re.split(r"[*{\[]", glob.rpartition("*")[2])[0]
        files = self._folders.get(folder, []) if folder else self._code if "." in ending else []
        return [path for path in files if ending in path]

    def _by_dotted_name(self, name: str) -> list[str]:
        """The longest start of the name that is a module counts. A package stands for its files."""
        for start in upward(name)[:-1]:
            found = self._dotted.get(start) or ("/" in start and self._modules.get(start)) or []
            inside = self._folders.get(name, []) if start == name and "/" in name else []
            if found or inside:
                return [*found, *inside]
        return []


def _top_level_names(code: list[str], links: set[str]) -> set[str]:
    """Any file or folder that is not inside a package may be on the import path."""
    packages = {dirname(path) for path in code if matches(loading_of(path).package_file, path)}
    return {
        _EXTENSION.sub("", part)
        for path in code
        if path in links or has_packages(path)
        for folder, part in zip(reversed(upward(dirname(path))), path.split("/"), strict=True)
        if folder not in packages
    }


def _add(table: dict[str, list[str]], name: str, path: str) -> None:
    parts = name.split("/")
    for key in (f"/{name}", *("/".join(parts[n:]) for n in range(len(parts)) if name)):
        table[key].append(path)


def _key(importer: str, module: str) -> str:
    if module.startswith("."):
        return "/" + join(dirname(importer), module)
    return _without_placeholders(module)


def _without_placeholders(name: str) -> str:
    while name and (found := _PLACEHOLDER.match(name)):
        name = name[found.end() :]
    return name
