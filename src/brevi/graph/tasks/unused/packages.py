"""Tells libraries from applications, and finds the files that a library's users can import."""

from __future__ import annotations

import fnmatch
import re
from collections import Counter, defaultdict
from functools import cache, cached_property
from posixpath import dirname
from typing import Final

from brevi.graph.conventions.globs import matches
from brevi.graph.conventions.reachability import MIGRATIONS, is_sample
from brevi.graph.languages import language_of
from brevi.graph.paths import upward
from brevi.graph.project_model.model import ProjectModel
from brevi.graph.store.tables import Tables
from brevi.graph.tasks.unused.outline import File, Outline, pattern

_ENDING: Final = re.compile(r"(/index)?(\.d)?(\.[cm]?[jt]sx?)?$")


class Packages:
    """A package is a language's files below one manifest, or else in the whole project."""

    def __init__(self, outline: Outline, programs: set[str]) -> None:
        """`programs` are the files at which a program starts, or that answer requests."""
        self._outline = outline
        self._in_folder: defaultdict[str, list[str]] = defaultdict(list)
        for path in outline.index.texts.files().paths:
            self._in_folder[dirname(path)].append(path)
        self._manifests = cache(self._read_manifests)
        self._is_library = cache(self._judge)
        self._files: defaultdict[tuple[str, str], list[File]] = defaultdict(list)
        self._package: dict[str, tuple[str, str]] = {}
        for path, file in outline.files.items():
            globs = file.rules.manifests
            folder = next((f for f in upward(dirname(path)) if self._manifests(f, globs)), "")
            self._package[path] = folder, globs
            if not file.is_test and not is_sample(path):
                self._files[folder, globs].append(file)
        self._programs = programs

    def folder_of(self, file: File) -> str:
        return self._package[file.path][0]

    def is_library(self, file: File) -> bool:
        return self._is_library(self._package[file.path])

    def is_published(self, file: File, *, is_imported: bool) -> bool:
        """Whether code outside the project can import the file."""
        inside = file.path.removeprefix(self.folder_of(file)).lstrip("/")
        if file.rules.loads_by_path and not self._manifests(*self._package[file.path]):
            # With no manifest and no program, the way in is the files that nothing imports.
            return self.is_library(file) and not is_imported
        if file.rules.has_exports:
            return file.path in self._entries
        is_hidden = matches(file.rules.hidden_files, inside) or file.has(
            file.rules.hidden_file_mark
        )
        return self.is_library(file) and not is_hidden

    def _read_manifests(self, folder: str, globs: str) -> str:
        paths = [path for path in self._in_folder.get(folder, ()) if matches(globs, path)]
        return "".join(f"{self._outline.index.text(path)}\n" for path in paths)

    def _judge(self, package: tuple[str, str]) -> bool:
        (folder, globs), files = package, self._files.get(package)
        if not files:
            return True
        rules, manifest = files[0].rules, self._manifests(folder, globs)
        if _is_site(files, folder) and "Libraries" not in manifest:
            return False
        above = upward(folder) if rules.inherits_manifests else [folder]
        texts = filter(None, (self._manifests(each, globs) for each in above))
        if any(pattern(rules.published_mark).search(text) for text in texts):
            return True
        if pattern(rules.application_mark).search(manifest):
            return False
        is_packaged = manifest and pattern(rules.package_mark).search(manifest)
        if is_packaged and any(self._shows_library(file, folder) for file in files):
            return True
        return not any(file.path in self._programs for file in files)

    def _shows_library(self, file: File, folder: str) -> bool:
        if file.rules.has_exports:
            return file.path in self._entries and file.has(r"\bexports?\b")
        inside = file.path.removeprefix(folder).lstrip("/")
        return bool(pattern(file.rules.facade_mark).match(f"{inside}\n{file.text}"))

    @cached_property
    def _entries(self) -> set[str]:
        """The files that an npm package's `main`, `exports` and the like lead to."""
        imports = ProjectModel(Tables(self._outline.index.connection).manifests()).node_imports
        found: set[str] = set()
        for (folder, globs), files in self._files.items():
            rules = files[0].rules
            stems: defaultdict[str, list[str]] = defaultdict(list)
            for file in files if rules.has_exports else ():
                stems[_stem(file.path)].append(file.path)
            for readings in imports.published(folder) if stems else ():
                wanted = list(map(_stem, readings))
                wanted += [
                    stem for each in wanted if "*" in each for stem in fnmatch.filter(stems, each)
                ]
                paths = [path for stem in wanted for path in stems.get(stem, ())]
                is_built = not paths and language_of(readings[0])
                if is_built and pattern(rules.published_mark).search(
                    self._manifests(folder, globs)
                ):
                    paths = [file.path for file in files]  # A build may make it from any.
                found.update(paths)
        return found


def _is_site(files: list[File], folder: str) -> bool:
    """Whether a package is a web site, however it is packaged: it has a database and a server.

    The server's file must be at the top or in the main folder, since a library may have a demo.
    """
    rules = files[0].rules
    if not rules.server_files or not any(matches(MIGRATIONS, file.path) for file in files):
        return False
    inside = {file: file.folder.removeprefix(folder).lstrip("/") for file in files}
    tops = Counter(each.removeprefix("src/").partition("/")[0] for each in inside.values())
    [(main, _)] = tops.most_common(1)
    servers = (file for file in files if inside[file].removeprefix("src/") in ("", main))
    return any(matches(rules.server_files, f.path) and f.has(rules.server_mark) for f in servers)


def _stem(path: str) -> str:
    return _ENDING.sub("", f"/{path}".rstrip("/"))
