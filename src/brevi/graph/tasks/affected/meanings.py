"""Finds the files that a text may name, and those that they name in turn if they are data."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import filterfalse
from typing import Final, NamedTuple, TypeAlias

from brevi.graph.conventions.contents import TEMPLATE, content_of
from brevi.graph.conventions.globs import matches
from brevi.graph.conventions.loading import (
    NAMES_NO_CODE,
    loading_of,
)
from brevi.graph.languages import language_of
from brevi.graph.languages.formats import is_jinja
from brevi.graph.tasks.affected.bitsets import Closure, numbers_in, packed, unpacked
from brevi.graph.tasks.affected.locator import Locator
from brevi.graph.tasks.affected.project import Project
from brevi.graph.tasks.affected.suite import Suite

_QUOTED_FILE: Final = re.compile(
    r"""(?:\b(?:include|extends|import|from|render|embed|use|layout|partial|src|static|template)\w*"""
    r"""[ (=:]+["']|\{\{> ?|^[ \t]*(?:include|extends) )([\w@~./-]{1,200})""",
    re.MULTILINE,
)
"""A file that a template names."""
IN_DATA: Final = re.compile(r"(?<![\w@~$./\\*-])[\w@~$./\\*-]{1,200}+(?::[\w:.]+)?")
_MOST_FILES: Final = 300
"""A string that names more source files is a gap, so that the number of loads stays linear."""

_Vertex: TypeAlias = str | bytes
"""A data file, or the packed bits of the files that one name may mean."""


class Load(NamedTuple):
    """The file `path` loads another, at `line`."""

    path: str
    line: int
    relation: str
    symbol: int = 0
    """The symbol that loads it, or 0 if the file's own loading does."""


class Naming(NamedTuple):
    """Some places, and the files that they name, directly or through data files.

    A file is its number in `Project.files`.
    """

    loads: list[Load]
    indexed: list[int]
    in_part: list[int]
    """Those of which the text names one symbol or none, and not all."""
    others: bytes
    """The packed bits of the files that the graph does not hold."""
    gaps: list[str]
    """A description, if it names unindexed code or too many files."""


class _Bits(NamedTuple):
    """Some kinds of file, as sets of bits."""

    indexed: int
    unread: int
    listed: int
    data: int
    scripts: int
    tests: int


class Meanings:
    """Each set of files is an integer. See `Project.files`."""

    def __init__(self, project: Project, suite: Suite, locator: Locator) -> None:
        self._project = project
        self._suite = suite
        self._locator = locator
        self.data = {*project.others.data, *filter(is_jinja, project.others.unread)}
        self._named = Closure[_Vertex](_own_bits, self._next_named)
        """Code that reads a data file may load whatever that file names, as with plug-ins."""
        self._meanings = cache(self._find_meaning)

    def with_what_data_names(self, files: int) -> int:
        return files | self._named[packed(files & self.bits.data)]

    def in_data(self, path: str, text: str) -> Iterator[int]:
        """Yield the files that each of the names in a data file may mean."""
        return self._groups(path, IN_DATA.findall(text))

    def bit(self, path: str) -> int:
        numbers = self._project.files.numbers
        return 1 << numbers[path] if path in numbers else 0

    def naming(self, files: int, loads: list[Load], origin: str) -> Naming:
        bits = self.bits
        found = self.with_what_data_names(files)
        if not is_script(origin):  # A page names its scripts, but only a browser runs them.
            found &= ~bits.scripts | files
        indexed = found & bits.indexed
        # An ignored namesake of an indexed file is commonly a copy in a build's folder.
        unread = found & bits.unread & (bits.listed if indexed else -1)
        gaps = [f"names the unindexed {x}" for x in self._project.files.paths_in(unread & -unread)]
        if (indexed := indexed & ~self.bit(origin)).bit_count() > _MOST_FILES:
            indexed, gaps = 0, [*gaps, "names much of the project"]
        return Naming(loads, list(numbers_in(indexed)), [], packed(found & ~bits.indexed), gaps)

    @cached_property
    def bits(self) -> _Bits:
        project, files = self._project, self._project.files
        others = files.paths[: -len(project.paths) or None]
        return _Bits(
            indexed=-1 << len(others),
            unread=files.bits(path for path in others if path not in self.data),
            listed=files.bits(project.others.listed.intersection(others)),
            data=files.bits(self.data),
            tests=files.bits(self._suite.indexed),
            scripts=files.bits(filter(is_script, files.paths)),
        )

    def _next_named(self, named: _Vertex) -> Iterable[_Vertex]:
        if isinstance(named, bytes):
            return self._project.files.paths_in(unpacked(named) & self.bits.data)
        text = "" if matches(NAMES_NO_CODE, named) else self._project.text(named)
        if not is_template(named):
            return map(packed, self.in_data(named, text))
        groups = self._groups(named, _QUOTED_FILE.findall(text))
        return (packed(files & self._for_pages) for files in groups)

    @cached_property
    def _for_pages(self) -> int:
        """What a template can load: another template, data, or a browser's script."""
        files = self._project.files
        not_code = (path for path in files.paths if not language_of(path) or is_template(path))
        return files.bits(not_code) | self.bits.scripts

    def _groups(self, data: str, names: list[str]) -> Iterator[int]:
        meant = (self.of(data, name) for name in filterfalse(str.isidentifier, set(names)))
        return filter(None, meant)

    def of(self, origin: str, text: str, *, is_path: bool = False, is_module: bool = False) -> int:
        """A text that is not a relative path means the same in every file."""
        origin = origin if text.startswith(("./", "../")) else ""
        return self._meanings(origin, text, is_path, is_module)

    def _find_meaning(self, origin: str, text: str, is_path: bool, is_module: bool) -> int:
        files = list(self._locator.named(origin, text, is_path=is_path, is_module=is_module))
        return self._project.files.bits(files) if files else 0


def _own_bits(vertex: _Vertex) -> int:
    return 0 if isinstance(vertex, str) else unpacked(vertex)


def is_template(path: str) -> bool:
    return content_of(path) == TEMPLATE or is_jinja(path)


def is_script(path: str) -> bool:
    """Whether a browser can run the file."""
    return bool(loading_of(path).host_mark)
