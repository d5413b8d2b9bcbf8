"""Decides where each written import leads: into the project, to a library, or nowhere known."""

from __future__ import annotations

from collections.abc import Hashable
from enum import Enum, auto
from functools import cache, cached_property
from posixpath import basename, dirname
from typing import NamedTuple

from brevi.graph.conventions.globs import matches, matches_whole
from brevi.graph.conventions.imports import Import
from brevi.graph.conventions.loading import ANY_NAME, ASSETS, BUILD_OUTPUT, STUBS, loading_of
from brevi.graph.conventions.manifests import Packages, package_of, read_packages
from brevi.graph.languages import kin, language_of
from brevi.graph.paths import join, upward
from brevi.graph.tasks.affected.cache import Version, combined, per_file, per_file_in_context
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
    UNCONFIRMED = auto()
    """It is lost, unless other files show that it leads into the project."""


class Outside(NamedTuple):
    """An import that may lead out of the graph."""

    symbol: int
    line: int
    name: str
    module: str
    destination: Destination
    files: list[str]
    """The modules that its name matches."""
    targets: set[str]
    """The files at which the graph ends it, less those that `files` plainly lead to."""


class Imports(NamedTuple):
    """What one file imports."""

    files: dict[str, int]
    """The source files, each with the line of its first import."""
    bindings: list[tuple[str, int, str]]
    """The file, the line and the name, for each import that gives a file a name."""
    modules: set[str]
    """The names that are modules, so that what follows them is no method."""
    own: set[int]
    """The offsets of the imports of what may be the project's own code."""
    ambiguous: set[str]
    """The files that share an import with another. The graph may have chosen the wrong one."""
    libraries: set[str]
    """Each `Destination.LIBRARY`."""
    outside: list[Outside]
    """A statement has at most one library here."""


class Imported:
    def __init__(self, project: Project, locator: Locator) -> None:
        self._project = project
        self._locator = locator
        self.cache = project.cache
        self._followed: dict[Hashable, tuple[Destination, list[str]]] = {}
        self._exported = cache(lambda file: set().union(*project.imports_from(file).values()))

    def version(self, path: str) -> Version:
        project = self._project
        return combined(project.layout, self.cache.stamp(path), project.import_versions[path])

    @per_file
    def _written(self, path: str) -> list[tuple[Import, int, int]]:
        """Return each import with its first and last line."""
        source = self._project.source(path)
        return [(x, source.line_at(x.start), source.line_at(x.end)) for x in source.imports]

    @per_file_in_context
    def by(self, path: str) -> Imports:
        edges, row = self._project.imports_from(path), loading_of(path)
        found, with_library = Imports({}, [], set(), set(), set(), set(), []), set()
        for line, targets in reversed(edges.items()):
            found.files.update(dict.fromkeys(sorted(targets), line))
        is_special = matches(f"{row.package_file} {BUILD_OUTPUT}", path)
        for written, line, last in self._written[path]:
            targets = {file for each in range(line, last + 1) for file in edges.get(each, ())}
            # Most imports lead to the same place from every file of a language.
            origin = path if is_special or written.module.startswith(".") else language_of(path)
            key = origin, written.module, written.may_be_member, written.is_indented, *targets
            if key not in self._followed:
                self._followed[key] = self._follow(path, written, targets)
            destination, files = self._followed[key]
            for file in files:
                found.files.setdefault(file, line)
                if written.binding and destination != Destination.INERT:
                    found.bindings.append((file, line, written.binding))
            is_own = destination not in (Destination.INERT, Destination.LIBRARY)
            if is_own:
                found.own.add(written.start)
                found.ambiguous.update(files if len(files) > 1 else ())
            # In JavaScript, one of the project's modules may export any object.
            if (files and row.package_file) or not (is_own or written.may_be_member):
                found.modules.add(written.binding)
            if destination == Destination.LIBRARY:
                found.libraries.add(written.module)
                if written.start in with_library:
                    continue
                with_library.add(written.start)
            if destination not in (Destination.PROJECT, Destination.INERT):
                place = self._project.at(path, line).id, line
                names = written.name, written.module
                found.outside.append(
                    Outside(*place, *names, destination, files, _past(files, targets))
                )
        return found

    def lost(self, path: str) -> list[Outside]:
        """Return the imports of code that the graph does not hold."""
        return [
            each
            for each in self.by[path].outside
            if each.destination == Destination.LOST
            or (each.destination == Destination.UNCONFIRMED and not self._is_confirmed(each))
        ]

    def _is_confirmed(self, each: Outside) -> bool:
        """This reads other source files, so `by` cannot store the answer."""
        if not each.files:
            return bool(self._project.named(basename(each.module)))
        return all(any(x in self._exported(file) for file in each.files) for x in each.targets)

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
            is_plain = row.package_file or name.startswith(".") or _are_stubs(files)
            is_plain = is_plain or not _past(files, targets)
            destination = Destination.PROJECT if is_plain else Destination.UNCONFIRMED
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
        return Destination.UNCONFIRMED

    def _is_really_another_file(
        self, path: str, name: str, files: list[str], targets: set[str]
    ) -> bool:
        """A match is no proof for an alias, a declaration file, a component or build output."""
        if loading_of(path).package_file:
            return _are_stubs(files)
        if matches(loading_of(path).unparsed, name):
            return True
        unread = set(self._locator.imported(path, name)).difference(files)
        if _are_stubs(files):
            return bool(unread)
        if any(matches(BUILD_OUTPUT, f) for f in files) and not matches(BUILD_OUTPUT, path):
            return True
        if name.startswith("."):
            main = self._packages.mains.get(join(dirname(path), name))
            return bool(unread) or not (main is None or any(f.startswith(main) for f in files))
        if not self._project.others.listed.isdisjoint(unread):
            return True
        return not targets or ("#" if name[0] == "#" else package_of(name)) in self._packages.built

    def _is_missing_from_package(self, path: str, name: str) -> bool:
        """Whether `from a import b` takes what neither the package `a` nor its folder has."""
        package, _, member = name.rpartition("/")
        files = [f for f in self._locator.imported(path, package) if f in self._project.modules]
        if any(not matches(loading_of(file).package_file, file) for file in files):
            return False
        others = (file for file in files if file != path)
        if any(
            f" {member} " in self._project.words[f] or self._project.has(f, ANY_NAME)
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


def _are_stubs(files: list[str]) -> bool:
    return all(matches(STUBS, file) for file in files)


def _past(files: list[str], targets: set[str]) -> set[str]:
    """Return the targets that are not among the files, nor below one that may be a barrel."""
    barrels = tuple(f"{dirname(f)}/" for f in files if basename(f).startswith("index."))
    return {target for target in targets if target not in files and not target.startswith(barrels)}


def _is_optional(written: Import) -> bool:
    """Whether the import is of a developer's own settings, which may be missing."""
    return written.is_indented and "settings" in written.module
