"""Finds the files that something outside the project starts, loads or imports."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from posixpath import basename, dirname, splitext
from typing import Final

from brevi.graph.conventions.globs import matches, matches_whole
from brevi.graph.conventions.reachability import CHECKERS, GENERATED, STUBS, is_sample
from brevi.graph.edges import EdgeKind
from brevi.graph.languages import language_of
from brevi.graph.languages.formats import HEAD_BYTES
from brevi.graph.paths import upward
from brevi.graph.tasks.unused.outline import File, Outline, lines_of, pattern, scan
from brevi.graph.tasks.unused.packages import Packages

_STRING: Final = re.compile(r"""["'`]([^"'`\s]{1,200})["'`]""")
_OWN_FOLDER: Final = re.compile(
    r"""__path__|__package__|__name__ ?[+}]|["'`]\./["'`$*{#]|f["']\.\{"""
)
_OWN_PLACE: Final = re.compile(r"(?i)__(dir|file|name)|import\.meta\.[ud]")
_BUILDS_PATH: Final = re.compile(r"(?i)path|dir|join|glob|package|module|plugin|resolve| / |^\w+ =")
_BEFORE_GAP: Final = re.compile(r"(?<![\w-])[\w-]++(?=[./\\]+(?:$|[*{%$#]))")
_AFTER_GAP: Final = re.compile(r"(?:^|[}*]|%s)[./]([\w-]+)(?:\.\w+)?$")
"""These two match the words around the computed part of a path."""
_ASSIGNED: Final = re.compile(r"\s*(?:(?:const|let|var) )?(\w+) = (?:await )?[\w.]+\(.*\);?$")
_USE: Final = (
    r"""((?:get|has)attr\((?={0}, ["']\w+["'][,)]))?\b{0}\b(?:\.(?!__dict__)(\w+)|( = ))?"""
)
"""A use of the variable `{0}`. A group matches if it reads a written member, or is assigned."""
_BANNER_LINES: Final = 8


class Files:
    """An *exposed* file is one from which something outside may read any public name.

    A file that is *read by name* is loaded in the same way, but only names that the project
    writes are read from it, or `special` ones.
    """

    def __init__(
        self,
        outline: Outline,
        imported: set[str],
        entered: set[str],
        registers: Callable[[File], bool],
    ) -> None:
        """Production code uses the files in `imported`, and those in `entered` have an entry point.

        `registers` says whether a file hands something to a framework.
        """
        self._registers = registers
        self._outline = outline
        self._imported = imported
        files = outline.production
        self.scripts = {file.path for file in files if _runs_statements(file)}
        self._programs = entered | {file.path for file in files if self._is_program(file)}
        self.packages = Packages(outline, self._programs)
        self.loaders = [file for file in files if _is_loader(file)]
        self.exposed = {file.path for file in files if self._is_entry(file)}
        loaded = self._loaded_by_name(files)
        self.exposed |= loaded | self._loaded_by_place(files)
        plain = {*filter(_is_fixed, files), *self._plugins(loaded)}
        self.read_by_name = {file.path for file in plain if not self.packages.is_library(file)}

    def is_orphan(self, file: File) -> bool:
        return file.path not in self._imported and file.path not in self._programs

    def _is_program(self, file: File) -> bool:
        if file.rules.loads_by_path:
            return file.path in self.scripts and file.path not in self._imported
        return any(matches_whole(file.rules.main, node.name) for node in file.nodes)

    def _is_entry(self, file: File) -> bool:
        rules, path = file.rules, file.path
        is_published = self.packages.is_published(file, is_imported=path in self._imported)
        if is_published or matches(rules.entry_files, path):
            return True
        if not rules.loads_by_path or path in self._imported:
            return False
        # Where names are exported one by one, a script exports them for something outside.
        if (rules.has_exports and path in self.scripts) or matches(rules.start_files, path):
            return True
        return self.is_orphan(file) and self._registers(file)

    def _loaded_by_name(self, files: list[File]) -> set[str]:
        """Return the files that a computed name may lead to, judging by the loader's strings."""
        by_word: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        for file in files:
            *folders, stem = splitext(file.path)[0].split("/")
            nearest = set(folders[-2 if file.rules.loads_by_path else -1 :]) - {"src"}
            for word in (*nearest, f"/{stem}", f"{file.folder}/"):
                by_word[word, file.module.language].append(file.path)
        wanted: set[tuple[str, str]] = set()
        for file in self.loaders:
            language = file.module.language
            named = {(word, language) for word in _path_words(file)} & by_word.keys()
            is_near = not named and (_OWN_PLACE.search(file.text) or not file.rules.loads_by_path)
            if is_near or _OWN_FOLDER.search(file.text):
                named.add((f"{file.folder}/", language))
            wanted |= named
        return {path for key in wanted for path in by_word[key]}

    def _plugins(self, loaded: set[str]) -> Iterator[File]:
        """Yield the files of each folder whose loader is the project's, and only reads members.

        A folder is a loader's if most of its files declare all the members that it needs.
        """
        needs = [names for file in self.loaders for names in _members_read(file)]
        folders: defaultdict[str, list[File]] = defaultdict(list)
        for path in loaded if needs else ():
            folders[dirname(path)].append(self._outline.files[path])
        for files in folders.values():
            declared = [{node.qualified for node in file.nodes} for file in files]
            fitting = max(sum(names <= each for each in declared) for names in needs)
            if fitting > max(len(files) / 2, 1):
                yield from files

    def _loaded_by_place(self, files: list[File]) -> set[str]:
        """Return the files that some unknown framework seems to load by their paths.

        Nothing imports such a file, and the same holds for most of its folder, or for a file of
        the same name in another folder. The index file of a folder counts if nothing outside the
        folder imports from it.
        """
        files = [
            file
            for file in files
            if file.rules.loads_by_path and not matches(file.rules.plain_files, file.path)
        ]
        entered = self._folders_entered()
        found = {
            file.path
            for file in files
            if matches(file.rules.index_files, file.path) and file.folder not in entered
        }
        balance: defaultdict[str, int] = defaultdict(int)
        orphans = []
        for file in files:
            if not self.is_orphan(file):
                balance[file.folder] += 1
            elif file.nodes and not matches(file.rules.index_files, file.path):
                balance[file.folder] -= 1
                orphans.append(file.path)
        names = Counter(map(basename, orphans))
        return found | {p for p in orphans if balance[dirname(p)] < 0 or names[basename(p)] > 1}

    def _folders_entered(self) -> set[str]:
        """Return the folders from which a file outside them imports, and so runs an index file."""
        files, nodes = self._outline.files, self._outline.nodes
        crossings = {
            (files[link.path].folder, files[nodes[link.target].path].folder)
            for link in self._outline.links(EdgeKind.IMPORTS)
            if not files[link.path].is_test
        }
        return {each for start, end in crossings for each in {*upward(end)} - {*upward(start)}}


def is_opaque(file: File) -> bool:
    """Whether nothing in the file is judged: it is a sample, a stub, generated or a template."""
    banner = "\n".join(map(file.line, range(1, _BANNER_LINES)))[:HEAD_BYTES]
    return (
        is_sample(file.path)
        or matches(STUBS, file.path)
        or (language_of(file.path) is None and bool(splitext(file.path)[1]))
        or bool(pattern(GENERATED).search(banner))
        or file.finds(file.rules.namespace_readers)
    )


def _is_loader(file: File) -> bool:
    return file.finds(file.rules.loaders) and not matches(CHECKERS, file.path)


def _is_fixed(file: File) -> bool:
    return matches(file.rules.fixed_files, file.path) and file.has(file.rules.fixed_mark)


def _members_read(file: File) -> Iterator[set[str]]:
    """For each `x = load(...)`, yield the names after `x.`, unless `x` is used in another way."""
    for line, _ in lines_of(scan(file.rules.loaders, file.text)):
        if assigned := _ASSIGNED.match(file.line(line)):
            uses = re.findall(_USE.format(assigned[1]), file.text)
            names = {name for _, name, _ in uses if name and not name.startswith("__")}
            if names and all(map(any, uses)):
                yield names


def _path_words(file: File) -> Iterator[str]:
    """Yield the folders that a loader's strings may name, and the files' stems after a `/`."""
    own = file.path.split("/")
    for line in file.lines:
        for text in _STRING.findall(line):
            yield from _BEFORE_GAP.findall(text)
            yield from (f"/{stem}" for stem in _AFTER_GAP.findall(text))
            if (last := re.split(r"[./]", text)[-1]) not in own and _BUILDS_PATH.search(line):
                yield last


def _runs_statements(file: File) -> bool:
    mark = pattern(file.rules.statement_mark)
    return file.line(1).startswith("#!") or any(map(mark.match, file.loose_lines()))
