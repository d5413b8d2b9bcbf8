"""Decides where each written import leads: into the project, to a library, or nowhere known."""

from __future__ import annotations

from collections.abc import Hashable
from enum import Enum, auto
from functools import cache, cached_property
from posixpath import basename, dirname, split
from typing import NamedTuple

from brevi.graph.conventions.globs import matches, matches_whole
from brevi.graph.conventions.imports import Import
from brevi.graph.conventions.loading import ANY_NAME, ASSETS, BUILD_OUTPUT, STUBS, loading_of
from brevi.graph.conventions.manifests import Packages, package_of, read_packages
from brevi.graph.languages import kin, language_of
from brevi.graph.paths import join, upward
from brevi.graph.tasks.affected.cache import per_file, per_project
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
    line: int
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
        self.cache = project.cache
        self._followed: dict[Hashable, tuple[Destination, list[str]]] = {}
        self.by = cache(self._follow_all)
        self.module_names = cache(self._find_module_names)
        self._exported = cache(lambda file: set().union(*project.imports_from(file).values()))

    @per_file
    def _written(self, path: str) -> list[tuple[Import, int, int]]:
        """Return each import with its first and last line."""
        source = self._project.source(path)
        return [(x, source.line_at(x.start), source.line_at(x.end)) for x in source.imports]

    def _follow_all(self, path: str) -> list[Followed]:
        edges, found = self._project.imports_from(path), []
        is_special = matches(f"{loading_of(path).package_file} {BUILD_OUTPUT}", path)
        for written, first, last in self._written(path):
            targets = {file for line in range(first, last + 1) for file in edges.get(line, ())}
            # Most imports lead to the same place from every file of a language.
            origin = path if is_special or written.module.startswith(".") else language_of(path)
            key = origin, written.module, written.may_be_member, written.is_indented, *targets
            if key not in self._followed:
                self._followed[key] = self._follow(path, written, targets)
            found.append(Followed(written, first, *self._followed[key]))
        return found

    def own(self, path: str) -> Own:
        return self._own[path]

    @per_project
    def _own(self) -> dict[str, Own]:
        return {path: self._find_own(path) for path in self._project.paths}

    def _find_own(self, path: str) -> Own:
        own = [x for x in self.by(path) if x.destination in (Destination.PROJECT, Destination.LOST)]
        ambiguous = {file for each in own if len(each.files) > 1 for file in each.files}
        return Own({each.written.start for each in own}, ambiguous)

    def _find_module_names(self, path: str) -> set[str]:
        """Return the names in a file that are modules, so that what follows them is no method."""
        found = set()
        for written, _, destination, files in self.by(path):
            is_library = destination in (Destination.INERT, Destination.LIBRARY)
            # In JavaScript, one of the project's modules may export any object.
            is_own = files and loading_of(path).package_file
            if is_own or (is_library and not written.may_be_member):
                found.add(written.binding)
        return found

    def _follow(
        self, path: str, written: Import, targets: set[str]
    ) -> tuple[Destination, list[str]]:
        row, name, has_edge = loading_of(path), written.module, bool(targets)
        is_inert = written.is_standard or matches_whole(row.inert, name)
        outside = Destination.INERT if is_inert else Destination.LIBRARY
        if not row.imports_files:
            return self._by_namespace(name, has_edge, outside), []
        if not has_edge and (written.is_standard or self._is_dependency(path, name)):
            return Destination.LOST if self._hides(path, name) else outside, []

        found = self._locator.imported(path, name)
        languages = kin(language_of(path))
        files = [each for each in found if each in self._project.modules]
        files = [each for each in files if language_of(each) in languages]
        if (
            (not found and _is_optional(written))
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
        return destination, files

    def _by_namespace(self, name: str, has_edge: bool, outside: Destination) -> Destination:
        """What is missing from one of the project's own namespaces is ignored or generated."""
        if has_edge or name.startswith(".") or name in self._namespaces:
            return Destination.PROJECT
        starts = upward(name)[:-1]
        if not self._packages.own.isdisjoint(starts):
            return Destination.LOST
        if outside == Destination.INERT or not any(map(self._namespaces.get, starts)):
            return outside
        return Destination.PROJECT if self._project.named(basename(name)) else Destination.LOST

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
        others = (file for file in files if file != path)
        if any(
            f" {member} " in self._project.words(f) or self._project.search(f, ANY_NAME)
            for f in others
        ):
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


def _is_optional(written: Import) -> bool:
    """Whether the import is of a developer's own settings, which may be missing."""
    return written.is_indented and "settings" in written.module
