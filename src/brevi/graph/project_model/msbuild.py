"""Reads `*.csproj` and `Directory.Build.props`: which project has a file, and what it can see.

Conditions are not evaluated, so every item counts.
"""

from __future__ import annotations

import re
import xml.etree.ElementTree as ET
from collections.abc import Mapping
from typing import Final, NamedTuple

from brevi.graph.paths import join, upward
from brevi.graph.project_model import globs

_SHARED: Final = "Directory.Build.props"
_HOSTED_SDKS: Final = ("Microsoft.NET.Sdk.Web", "Microsoft.NET.Sdk.Worker")
_IMPLICIT: Final = (
    "System System.Collections.Generic System.IO System.Linq System.Net.Http System.Threading"
    " System.Threading.Tasks"
)
_IMPLICIT_IN_HOSTS: Final = (
    "System.Net.Http.Json Microsoft.AspNetCore.Builder Microsoft.AspNetCore.Hosting"
    " Microsoft.AspNetCore.Http Microsoft.AspNetCore.Routing Microsoft.Extensions.Configuration"
    " Microsoft.Extensions.DependencyInjection Microsoft.Extensions.Hosting"
    " Microsoft.Extensions.Logging"
)
LOOSE: Final = "/"
"""Stands for the project of a file that has no project file above it."""


class Item(NamedTuple):
    """One `Include`. MSBuild ignores the case of `kind` and of the metadata's names."""

    kind: str
    value: str
    metadata: dict[str, str]


class Manifest(NamedTuple):
    items: list[Item]
    implicit_usings: list[str]
    """Each value that it gives the property `ImplicitUsings`, in lower case."""
    words: str
    """Its tags, attribute values and text, without the comments."""
    root_namespace: str


class Project(NamedTuple):
    """A project file, merged with each `Directory.Build.props` above it."""

    references: list[str]
    """The folders of the projects that it refers to."""
    linked: list[str]
    """Globs for the files outside its folder that it compiles too."""
    namespaces: list[str]
    statics: list[str]
    aliases: dict[str, str]
    has_friends: bool
    """Whether it shows its internal members to some other assembly."""


def read(path: str, text: str) -> Manifest:
    try:
        root = ET.fromstring(text)
    except ET.ParseError as error:
        raise ValueError(f"not valid XML: {error}") from error
    if _tag(root) != "project":
        raise ValueError("no Project element")
    items, switches, words = [], [], []
    for element in root.iter():
        words += [element.tag, *element.attrib.values(), element.text or ""]
        if _tag(element) == "implicitusings" and (value := (element.text or "").strip()):
            switches.append(value.lower())
        # Metadata may be written as attributes or as child elements.
        metadata = {name.lower(): value for name, value in element.attrib.items()}
        metadata |= {_tag(child): (child.text or "").strip() for child in element}
        values = filter(None, map(str.strip, element.get("Include", "").split(";")))
        items += [Item(_tag(element), value, metadata) for value in values]
    stated = ((each.text or "").strip() for each in root.iter() if _tag(each) == "rootnamespace")
    name = path.rpartition("/")[2].rpartition(".")[0]
    namespace = next(stated, name).replace("$(MSBuildProjectName)", name)
    return Manifest(items, switches, " ".join(words), namespace)


def _tag(element: ET.Element) -> str:
    """Older project files put their elements in an XML namespace."""
    return element.tag.rpartition("}")[2].lower()


class Projects:
    """A project is named by its folder."""

    def __init__(self, manifests: Mapping[str, Manifest]) -> None:
        self._manifests = manifests
        self._files: dict[str, list[str]] = {}
        for path in manifests:
            if path.endswith(".csproj"):
                self._files.setdefault(path.rpartition("/")[0], []).append(path)
        self._owners: dict[str, str] = {}
        self._merged: dict[str, Project] = {}
        self._visible: dict[str, set[str]] = {}

    def may_use(self, package: str) -> bool:
        return not self._files or any(package in each.words for each in self._manifests.values())

    def owner(self, folder: str) -> str:
        if folder not in self._owners:
            self._owners[folder] = next(filter(self._files.__contains__, upward(folder)), LOOSE)
        return self._owners[folder]

    def root_namespace(self, project: str) -> str:
        return next((self._manifests[p].root_namespace for p in self._files.get(project, ())), "")

    def compiles(self, project: str, path: str) -> bool:
        if self.owner(path.rpartition("/")[0]) == project:
            return True
        return any(globs.matches(path, glob) for glob in self.manifest(project).linked)

    def sees(self, project: str, path: str) -> bool:
        """Whether a file is in a project, or in one that it refers to, however indirectly."""
        if project not in self._visible:
            found = [project]
            for each in found:
                found += [other for other in self.manifest(each).references if other not in found]
            self._visible[project] = set(found)
        owner = self.owner(path.rpartition("/")[0])
        if LOOSE in (project, owner) or owner in self._visible[project]:
            return True
        return self.compiles(project, path)

    def manifest(self, project: str) -> Project:
        if project not in self._merged:
            shared = [join(folder, _SHARED) for folder in reversed(upward(project))]
            paths = [path for path in shared if path in self._manifests]
            self._merged[project] = self._merge(project, paths + self._files.get(project, []))
        return self._merged[project]

    def _merge(self, project: str, paths: list[str]) -> Project:
        manifests = [self._manifests[path] for path in paths]
        words = " ".join(each.words for each in manifests)
        merged = Project([], [], [], [], {}, "InternalsVisibleTo" in words)
        switches = ["enable", *(value for each in manifests for value in each.implicit_usings)]
        if switches[-1] in ("enable", "true"):
            merged.namespaces.extend(_IMPLICIT.split())
            if project == LOOSE or any(sdk in words for sdk in _HOSTED_SDKS):
                merged.namespaces.extend(_IMPLICIT_IN_HOSTS.split())
        for path, manifest in zip(paths, manifests, strict=True):
            for item in manifest.items:
                if item.kind == "using":
                    _add_using(merged, item)
                elif item.kind == "compile":
                    # Brackets are not special to MSBuild.
                    merged.linked.append(_path(project, path, item).replace("[", "[[]"))
                elif item.kind == "projectreference":
                    merged.references.extend(self._referred(_path(project, path, item)))
        return merged

    def _referred(self, path: str) -> list[str]:
        """A path that is built from properties is matched by its file's name."""
        if "$(" not in path:
            return [path.rpartition("/")[0]]
        name = "/" + re.split(r"[/)]", path)[-1]
        return [folder for folder, files in self._files.items() if f"/{files[0]}".endswith(name)]


def _add_using(project: Project, using: Item) -> None:
    if alias := using.metadata.get("alias"):
        project.aliases[alias] = using.value
    elif using.metadata.get("static", "").lower() == "true":
        project.statics.append(using.value)
    else:
        project.namespaces.append(using.value)


def _path(project: str, manifest: str, item: Item) -> str:
    """An item's path starts at the project's folder, unless it names its own file's folder."""
    written = item.value.replace("\\", "/")
    relative = written.removeprefix("$(MSBuildThisFileDirectory)")
    folder = project if relative == written else manifest.rpartition("/")[0]
    return join(folder, relative.lstrip("/"))
