"""Finds the files that a piece of text may name: an import, a path, a glob or a dotted name.

Brevi does not know the search path or working folder at run time. So a name that is not relative
matches every file whose path ends with it.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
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
from brevi.graph.paths import folders_of, join, upward
from brevi.graph.tasks.affected.cache import per_file
from brevi.graph.tasks.affected.project import Project

_EXTENSION: Final = re.compile(EXTENSION)
_IMPLIED: Final = re.compile(IMPLIED_ENDING)
_LONGEST_IMPLIED: Final = len("/src/index.android")
_DOTTED: Final = re.compile(r"(\w+(?:(?:\.|::|\\+)\w+)*)(:[\w.()]+|#\w+)?")
_COMPUTED_NAME: Final = re.compile(r"(\w[\w.]*)\.(?:$|[$#]?\{|%s)")
"""The start of a dotted name whose rest is computed: `shop.{name}`, or `shop.` before a `+`."""
_URL: Final = re.compile(r"(?:http|ws|ftp)s?://")
_INTERPOLATION: Final = re.compile(r"(?<=.)[$#]?\{[\w.]*\}|%s")
_PLACEHOLDER: Final = re.compile(r"^(?:[@~#$<{][^/]*|\.*)(?:/|$)")
"""A first part that stands for an unknown folder: `@`, `${dir}`, `<rootDir>`, `..`."""


class _ByEnding:
    """Finds paths by any ending of their names. A key that starts with `/` is a whole name."""

    def __init__(self, entries: Iterable[tuple[str, str]]) -> None:
        self._paths: dict[str, list[str]] = {}
        self._waiting = defaultdict(list)
        """The entries by their last part. They join the table when a key ends with that."""
        for entry in entries:
            self._waiting[entry[0].rpartition("/")[2]].append(entry)

    def __call__(self, key: str) -> list[str]:
        for name, path in self._waiting.pop(key.rpartition("/")[2], ()):
            self._paths.setdefault(f"/{name}", []).append(path)
            ending = name
            while ending:
                self._paths.setdefault(ending, []).append(path)
                ending = ending.partition("/")[2]
        return self._paths.get(key, [])


class Locator:
    def __init__(self, project: Project) -> None:
        self._project, self.cache, others = project, project.cache, project.others
        self._code = [*project.modules, *others.unread, *others.linked_folders]
        self._all = sorted([*self._code, *others.data])
        self._links = set(others.linked_folders)
        self._by_key = cache(self._code_by_key)
        self._in_folders = cache(self._find_in_folders)
        self._with_ending = cache(self._find_with_ending)

    @cached_property
    def _files(self) -> _ByEnding:
        return _ByEnding((path, path) for path in self._all)

    @cached_property
    def _modules(self) -> _ByEnding:
        """The code, without the extension."""
        return _ByEnding((name, path) for path in self._code for name in _module_names(path))

    @cached_property
    def _folders(self) -> _ByEnding:
        return _ByEnding((folder, folder) for folder in sorted(folders_of(self._all)))

    def _find_in_folders(self, ending: str) -> list[str]:
        # "0" is the character after "/".
        spans = ([bisect_left(self._all, f + end) for end in "/0"] for f in self._folders(ending))
        return [path for first, last in spans for path in self._all[first:last]]

    @cached_property
    def dotted(self) -> dict[str, list[str]]:
        """The code by its module's name or, where no import is needed, by its classes' names."""
        found = defaultdict(list)
        for path, module in self._project.modules.items():
            if loading_of(path).needs_import:
                found[module.module.replace(".", "/")].append(path)
                continue
            for name in self._classes[path]:
                found[f"{module.module}.{name}".lstrip(".").replace(".", "/")].append(path)
        return found

    @per_file
    def _classes(self, path: str) -> list[str]:
        nodes = self._project.in_file(path)
        return [node.qualified for node in nodes if node.kind in Kind.CLASSES]

    @cached_property
    def top_level_names(self) -> set[str]:
        """The first parts of the dotted imports that may lead into the project.

        Any file or folder that is not inside a package may be on the import path.
        """
        packages = {dirname(p) for p in self._code if matches(loading_of(p).package_file, p)}
        return {
            _EXTENSION.sub("", part)
            for path in self._code
            if path in self._links or has_packages(path)
            for folder, part in zip(reversed(upward(dirname(path))), path.split("/"), strict=True)
            if folder not in packages
        }

    def imported(self, importer: str, module: str) -> list[str]:
        """Return the code that an import may load, or the linked folder that it leads through."""
        return self._by_key(_key(importer, module))

    def _code_by_key(self, name: str) -> list[str]:
        found = self._modules(name) or self._modules(_EXTENSION.sub("", name))
        links = (each for above in upward(name) for each in self._modules(above))
        return found or [each for each in links if each in self._links]

    def is_data(self, importer: str, module: str) -> bool:
        """Whether an import leaves out the extension of a data file."""
        return bool(self._files(f"{_key(importer, module)}.json"))

    def is_folder(self, importer: str, module: str) -> bool:
        return (key := _key(importer, module)) == "/" or bool(self._folders(key))

    def has_name(self, word: str) -> bool:
        """Whether a single word is the name of any module, folder or class."""
        return bool(self._modules(word) or self._folders(word)) or word in self.dotted

    def named(self, origin: str, text: str, *, is_path: bool, is_module: bool) -> Iterator[str]:
        """Yield the files that a string in the file `origin` may name.

        A single word names nothing, unless its surroundings suggest a path or a module.
        """
        if (text.isidentifier() and not is_path and not is_module) or _URL.match(text):
            return
        if package := _COMPUTED_NAME.match(text):
            yield from self._in_folders(package[1].replace(".", "/"))
        elif "/" in text and _EXTENSION.search(text):
            text = _INTERPOLATION.sub("*", text)
        is_relative = text.startswith(("./", "../"))
        name = _without_placeholders(text.replace("\\", "/").partition(":")[0]).strip("/")
        if "*" in name:
            yield from self._by_glob(name)
        elif is_relative and (exact := self._at("/" + join(dirname(origin), text))):
            yield from exact
        elif "." in name and self._files(name):
            yield from self._files(name)
        elif is_path or is_relative:
            yield from (*self._module(name), *self._in_folders(name))
        elif "/" in text and not text.startswith("/"):
            yield from self._module(name)
        if (found := _DOTTED.fullmatch(text)) and (is_module or not text.isidentifier()):
            yield from self._by_dotted_name(re.sub(r"\.|::|\\+", "/", found[1]))

    def _at(self, key: str) -> list[str]:
        return [*self._files(key), *self._modules(key), *self._in_folders(key)]

    def _module(self, name: str) -> list[str]:
        """A path may have the extension of the built file, and not that of its source."""
        bare = _EXTENSION.sub("", name) if language_of(name) else name
        return self._modules(name) or self._modules(bare)

    def _by_glob(self, glob: str) -> list[str]:
        """Match only the folder before the first wildcard, and the text after the last."""
        folder = dirname(re.split(r"[*{\[]", glob)[0])
        ending = re.split(r"[*{\[]", glob.rpartition("*")[2])[0]
        return self._with_ending(folder, ending)

    def _find_with_ending(self, folder: str, ending: str) -> list[str]:
        files = self._in_folders(folder) if folder else self._code if "." in ending else []
        return [path for path in files if ending in path]

    def _by_dotted_name(self, name: str) -> list[str]:
        """The longest start of the name that is a module counts. A package stands for its files."""
        for start in upward(name)[:-1]:
            found = self.dotted.get(start) or ("/" in start and self._modules(start)) or []
            inside = self._in_folders(name) if start == name and "/" in name else []
            if found or inside:
                return [*found, *inside]
        return []


def _module_names(path: str) -> set[str]:
    bare = _less(_EXTENSION, path, path.rfind("/"))
    return {bare, _less(_IMPLIED, bare, len(bare) - _LONGEST_IMPLIED), bare.removesuffix("/index")}


def _less(ending: re.Pattern[str], text: str, start: int) -> str:
    """Trying the pattern only from `start` is several times quicker."""
    return text[: found.start()] if (found := ending.search(text, start)) else text


def _key(importer: str, module: str) -> str:
    if module.startswith("."):
        return "/" + join(dirname(importer), module)
    return _without_placeholders(module)


def _without_placeholders(name: str) -> str:
    while name and (found := _PLACEHOLDER.match(name)):
        name = name[found.end() :]
    return name
