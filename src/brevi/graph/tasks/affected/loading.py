"""Which files load which.

An import's edge ends at the declaration, past any module that only hands it on, and a module named
in a string has no edge at all. So the imports are also read as they are spelled.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from posixpath import basename, dirname, join, normpath, splitext
from typing import Final

from brevi.graph.languages import kin
from brevi.graph.queries.index import Node
from brevi.graph.tasks.affected.project import Project
from brevi.graph.tasks.conventions import conventions_of, is_test_code, matches

_FROM: Final = re.compile(r"^[ \t]*from[ \t]+(\.*)([\w.]*)[ \t]+import\b", re.MULTILINE)
_QUOTED: Final = re.compile(r"""["'`]([\w@~#./-]{1,200})(?::[\w.()]+)?["'`]""")
_LOADERS: Final = (
    "__import__ entry_points import_module importlib pkgutil runpy subprocess django"
    " child_process execa glob readdir readdirSync Worker exec forName ServiceLoader SpringBootTest"
    " Activator GetTypes WebApplicationFactory const_get constantize Rails Zeitwerk"
    " class_exists Illuminate WebTestCase KernelTestCase dlopen NSClassFromString"
)
_STARTS: Final = re.compile(
    r"subprocess|runpy|sys\.executable|os\.system|exec\.Command|Open3|Command::new|cargo_bin"
)
_ENDING: Final = re.compile(
    r"(?:(?:^|/)(?:src/)?index|/__init__)?(?:\.d)?\.(?:[cm]?[jt]sx?|py\w?)$"
)


class Loading:
    def __init__(self, project: Project) -> None:
        self._project = project

    def loaders(self, path: str) -> Iterator[tuple[str, int, str]]:
        """Yield the file, line and relation of each that loads this file directly."""
        for loader, line in self._importers[path].items():
            yield loader, line, "imports"
        row = conventions_of(path)
        if basename(path) == "__init__.py":
            inside = (file for file in self._below(dirname(path)) if file.endswith(".py"))
            yield from ((file, 1, "is in the package") for file in inside)
        elif matches(row.shared, path):
            yield from ((file, 1, "runs with") for file in self.tests_under(path))
        elif row.is_packaged and not is_test_code(path):
            yield from ((file, 1, "is built with") for file in self.package(path))

    def starters(self, path: str) -> Iterator[tuple[str, int]]:
        """Yield the file and line of each test that may start this file as a program."""
        module = self._project.modules[path]
        names = {module.name, module.module.partition(".")[0], basename(dirname(path))}
        for file, (lines, words) in self._starting.items():
            # A crate's program goes by a name from its manifest.
            is_crate = module.language == self._project.modules[file].language == "rust"
            if is_crate or not names.isdisjoint(words):
                yield from ((file, line) for line in lines)

    def package(self, path: str) -> list[str]:
        return self._packages[_package(self._project.modules[path])]

    def tests_under(self, shared: str) -> list[str]:
        """Return the test files for which a runner loads a shared file."""
        language = self._project.modules[shared].language
        folder = dirname(shared)
        while True:
            tests = self._project.test_files.intersection(self._below(folder))
            found = sorted(t for t in tests if self._project.modules[t].language == language)
            # A JavaScript runner's setup is often kept in a folder of its own.
            if found or not folder or language == "python":
                return found
            folder = dirname(folder)

    def sees(self, file: str, path: str) -> bool:
        """Whether a file could name what `path` declares: by its package, or through imports."""
        return bool(self._seen_by[file] & self._bits[path])

    def _below(self, folder: str) -> list[str]:
        prefix = join(folder, "")
        return [path for path in self._project.modules if path.startswith(prefix)]

    @cached_property
    def _bits(self) -> dict[str, int]:
        return {path: 1 << number for number, path in enumerate(self._project.modules)}

    @cached_property
    def _seen_by(self) -> dict[str, int]:
        """For each file, a bit for each that it sees. Sets would take the square of the project."""
        seen = dict(self._bits)
        for files in self._packages.values():
            if conventions_of(files[0]).is_packaged:
                seen |= dict.fromkeys(files, sum(self._bits[file] for file in files))
        pending = dict.fromkeys(seen)
        while pending:
            grown, pending = pending, {}
            for path in grown:
                for importer in self._importers[path]:
                    if (more := seen[importer] | seen[path]) != seen[importer]:
                        seen[importer], pending[importer] = more, None
        return seen

    @cached_property
    def _starting(self) -> dict[str, tuple[list[int], set[str]]]:
        """The test code that starts a program, with those lines and all its words."""
        found = {}
        for path in filter(is_test_code, self._project.modules):
            text = "\n".join(self._project.index.lines(path))
            if lines := [text.count("\n", 0, at.start()) + 1 for at in _STARTS.finditer(text)]:
                found[path] = lines, set(re.findall(r"\w+", text))
        return found

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        packages = defaultdict(list)
        for path, module in self._project.modules.items():
            packages[_package(module)].append(path)
        return packages

    @cached_property
    def _importers(self) -> dict[str, dict[str, int]]:
        project = self._project
        importers: dict[str, dict[str, int]] = defaultdict(dict)
        for path, module in project.modules.items():
            for link in project.imports_in(path):
                importers[project.nodes[link.target].path].setdefault(path, link.line)
            if conventions_of(path).is_packaged:
                continue
            text = "\n".join(project.index.lines(path))
            for offset, spelling in _spellings(module, text):
                for loaded in self._spelled.get(spelling, ()):
                    if path not in importers[loaded]:
                        importers[loaded][path] = text.count("\n", 0, offset) + 1
        return importers

    @cached_property
    def _spelled(self) -> dict[str, list[str]]:
        """The files by path (`/src/a`), by the end of that (`*/a`), by name and by module."""
        files = defaultdict(list)
        for path, module in self._project.modules.items():
            bare = _ENDING.sub("", path)
            stem = splitext(path)[0]
            keys = {f"/{bare}", f"/{stem}", f"/{stem}".removesuffix("/index")}
            # A runner's settings name test files without loading them.
            keys.add("" if path in self._project.test_files else basename(path))
            if module.language == "python":
                keys.add(module.module)
            elif path in self._project.test_files:
                continue
            else:
                keys.add(f"*/{basename(bare)}")
            for key in keys - {""}:
                files[key].append(path)
        return files


def loads_by_name(project: Project, language: str) -> bool:
    """Whether the project has any means of running a file that nothing imports."""
    files = (file for word in _LOADERS.split() for file in project.files_with(word))
    return any(project.modules[file].language in kin(language) for file in files)


def _spellings(module: Node, text: str) -> Iterator[tuple[int, str]]:
    folder = dirname(module.path)
    is_python, is_test = module.language == "python", is_test_code(module.path)
    for found in _FROM.finditer(text) if is_python else ():
        dots, name = found.groups()
        above = ["../" * (len(dots) - 1)] if dots else []
        yield found.start(), _from_root(folder, *above, *name.split("."))
        yield found.start(), "" if dots else name
    for found in _QUOTED.finditer(text):
        name = found[1]
        if not is_python and name.startswith("."):
            yield found.start(), _from_root(folder, _ENDING.sub("", name))
        elif _ENDING.search(name) and (is_python or not text.endswith("from ", 0, found.start())):
            is_telling = is_test and not basename(name).startswith(("__init__.", "index."))
            yield found.start(), basename(name) if is_telling else ""
        elif not is_python:
            is_imported = text.endswith(("from ", "require(", "import("), 0, found.start())
            yield (
                found.start(),
                f"*/{basename(_ENDING.sub('', name))}" if is_imported and "/" in name else "",
            )
        elif found[0][0] != "`" and (is_test or "." in name or ":" in found[0]):
            yield found.start(), name
            yield found.start(), name.rpartition(".")[0]


def _from_root(*parts: str) -> str:
    return normpath(join("/", *parts))


def _package(module: Node) -> str:
    """A Java package lies in several folders, one of them for its tests."""
    folder = dirname(module.path)
    return f"java {module.module}" if module.language == "java" else f"{module.language} {folder}"
