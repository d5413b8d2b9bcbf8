"""Decides where each written import leads: into the project, to a library, or nowhere known."""

from __future__ import annotations

from collections import defaultdict
from enum import Enum, auto
from functools import cache, cached_property
from posixpath import basename, dirname, split
from typing import NamedTuple

from brevi.graph.conventions.globs import matches, matches_whole
from brevi.graph.conventions.imports import Import
from brevi.graph.conventions.loading import ANY_NAME, ASSETS, BUILD_OUTPUT, STUBS, loading_of
from brevi.graph.conventions.manifests import Packages, package_of, read_packages
from brevi.graph.edges import EdgeKind
from brevi.graph.languages import kin, language_of
from brevi.graph.paths import join, upward
from brevi.graph.tasks.affected.locator import Locator
from brevi.graph.tasks.affected.project import Project


class Destination(Enum):
    PROJECT = auto()
    INERT = auto()
    """A library that runs only the code that it is handed, or a file of data."""
    LIBRARY = auto()
    """Any other library."""
    LOST = auto()
    """It may be the project's own code, but the graph does not hold it."""


class Followed(NamedTuple):
    written: Import
    destination: Destination
    files: list[str]
    """The modules that its name matches. The graph's edges may lead past them."""


class Own(NamedTuple):
    """A file's imports of what may be the project's own code."""

    starts: set[int]
    ambiguous: set[str]
    """The files that share an import with another. The graph may have chosen the wrong one."""


class Imported:
    def __init__(self, project: Project, locator: Locator) -> None:
        self._project = project
        self._locator = locator
        self._followed: dict[str, list[Followed]] = {}
        self._own: dict[str, Own] = {}
        self.library_modules = cache(self._find_library_modules)
        self._exported = cache(lambda file: set().union(*self._edges(file).values()))

    def by(self, path: str) -> list[Followed]:
        if path not in self._followed:
            source = self._project.source(path)
            edges = self._edges(path)
            self._followed[path] = []
            for each in source.imports:
                span = range(source.line_at(each.start), source.line_at(each.end) + 1)
                targets = {file for line in span for file in edges.get(line, ())}
                self._followed[path].append(self._follow(path, each, targets))
        return self._followed[path]

    def own(self, path: str) -> Own:
        if path not in self._own:
            lost_or_own = (Destination.PROJECT, Destination.LOST)
            own = [each for each in self.by(path) if each.destination in lost_or_own]
            self._own[path] = Own(
                {each.written.start for each in own},
                {file for each in own if len(each.files) > 1 for file in each.files},
            )
        return self._own[path]

    def _find_library_modules(self, path: str) -> set[str]:
        """Return the names that a file gives to whole modules that are not the project's."""
        outside = (Destination.INERT, Destination.LIBRARY)
        imports = (each.written for each in self.by(path) if each.destination in outside)
        return {each.binding for each in imports if not each.may_be_member}

    def _edges(self, path: str) -> dict[int, set[str]]:
        """Return the files at which the graph ends each line's imports."""
        files = defaultdict(set)
        for link in self._project.links_in[path]:
            if link.kind == EdgeKind.IMPORTS:
                files[link.line].add(self._project.nodes[link.target].path)
        return files

    def _follow(self, path: str, written: Import, targets: set[str]) -> Followed:
        row, name, has_edge = loading_of(path), written.module, bool(targets)
        is_inert = written.is_standard or matches_whole(row.inert, name)
        outside = Destination.INERT if is_inert else Destination.LIBRARY
        if not row.imports_files:
            return Followed(written, self._by_namespace(name, has_edge, outside), [])
        if not has_edge and (written.is_standard or self._is_dependency(path, name)):
            return Followed(written, Destination.LOST if self._hides(path, name) else outside, [])

        found = self._locator.imported(path, name)
        languages = kin(language_of(path))
        files = [each for each in found if each in self._project.modules]
        files = [each for each in files if language_of(each) in languages]
        if (
            (not found and self._is_optional(path, written))
            or matches(ASSETS, name)
            or (not found and self._locator.is_data(path, name))
        ):
            destination = Destination.INERT
        elif files and not self._is_really_another_file(path, name, files, targets):
            destination = Destination.PROJECT
        elif written.may_be_member:
            is_lost = any(each not in self._project.modules for each in found)
            is_lost = is_lost or self._is_missing_from_package(path, name)
            destination = Destination.LOST if is_lost else Destination.INERT
        elif row.package_file and self._is_folder(path, name):
            destination = Destination.PROJECT
        elif name.startswith(".") or has_edge or self._may_be_own(path, name, is_inert):
            destination = Destination.LOST
        else:
            destination = outside
        return Followed(written, destination, files)

    def _is_optional(self, path: str, written: Import) -> bool:
        """Whether the import is of a developer's own settings, which may be missing."""
        return (
            "settings" in written.module and self._project.source(path).text[written.start] == " "
        )

    def _by_namespace(self, name: str, has_edge: bool, outside: Destination) -> Destination:
        """What is missing from one of the project's own namespaces is ignored or generated."""
        if has_edge or name.startswith(".") or name in self._namespaces:
            return Destination.PROJECT
        starts = upward(name)[:-1]
        if not self._packages.own.isdisjoint(starts):
            return Destination.LOST
        if outside == Destination.INERT or not any(map(self._namespaces.get, starts)):
            return outside
        return Destination.PROJECT if self._project.named.get(basename(name)) else Destination.LOST

    def _is_really_another_file(
        self, path: str, name: str, files: list[str], targets: set[str]
    ) -> bool:
        """A match is no proof for an alias, a declaration file, a component or build output."""
        if loading_of(path).package_file:
            return all(matches(STUBS, file) for file in files)
        if matches(loading_of(path).unparsed, name):
            return True
        unread = set(self._locator.imported(path, name)).difference(files)
        if all(matches(STUBS, file) for file in files):
            return bool(unread)
        if any(matches(BUILD_OUTPUT, f) for f in files) and not matches(BUILD_OUTPUT, path):
            return True
        if name.startswith("."):
            main = self._packages.mains.get(join(dirname(path), name))
            return bool(unread) or not (main is None or any(f.startswith(main) for f in files))
        if not self._project.others.listed.isdisjoint(unread):
            return True
        if not targets or ("#" if name[0] == "#" else package_of(name)) in self._packages.built:
            return True
        return not all(any(self._leads_to(file, each) for file in files) for each in targets)

    def _leads_to(self, file: str, target: str) -> bool:
        """Whether a file is the target, or may be a barrel that exports what the target has."""
        folder, name = split(file)
        if target == file or (name.startswith("index.") and target.startswith(f"{folder}/")):
            return True
        return target in self._exported(file)

    def _is_missing_from_package(self, path: str, name: str) -> bool:
        """Whether `from a import b` takes what neither the package `a` nor its folder has."""
        package, _, member = name.rpartition("/")
        files = [f for f in self._locator.imported(path, package) if f in self._project.modules]
        if any(not matches(loading_of(file).package_file, file) for file in files):
            return False
        sources = [self._project.source(file) for file in files if file != path]
        if any(each.offsets_of(member) or each.has(ANY_NAME) for each in sources):
            return False
        return self._is_folder(path, package) and not self._is_folder(path, name)

    def _is_folder(self, path: str, name: str) -> bool:
        return self._locator.is_folder(path, name) and (
            name.startswith(".") or name.partition("/")[0] in self._locator.top_level_names
        )

    def _may_be_own(self, path: str, name: str, is_inert: bool) -> bool:
        """Node's libraries are declared, so any other name may be an alias. Python's are not."""
        if loading_of(path).package_file:
            return name.partition("/")[0] in self._locator.top_level_names
        return not is_inert

    def _hides(self, path: str, name: str) -> bool:
        """Whether a module in a source root has the name of a standard one, and may replace it."""
        top, init = name.partition("/")[0], loading_of(path).package_file
        files = (root + top + end for root in ("", "src/") for end in (".py", f"/{init}"))
        return bool(init) and any(file in self._project.modules for file in files)

    def _is_dependency(self, path: str, name: str) -> bool:
        return not loading_of(path).package_file and package_of(name) in self._packages.outside

    @cached_property
    def _namespaces(self) -> dict[str, bool]:
        """Each namespace that the project declares, with True, and each above one."""
        modules = self._project.modules.values()
        names = {m.module.replace(".", "/") for m in modules if not loading_of(m.path).needs_import}
        return {above: above in names for name in names for above in upward(name)}

    @cached_property
    def _packages(self) -> Packages:
        project = self._project
        return read_packages(project.others.data, project.modules, project.text)
