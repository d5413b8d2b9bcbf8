"""Reading project files: which project a file is in, and what that project sees."""

from __future__ import annotations

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Final, NamedTuple

from brevi.graph.languages.csharp.names import FRIENDS
from brevi.graph.languages.paths import join, upward

_SHARED: Final = "Directory.Build.props"
_COMMENT: Final = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_ITEM: Final = re.compile(r"<(ProjectReference|Compile|Using)\s([^<>]*)>")
_ATTRIBUTE: Final = re.compile(r"""\b(\w+)\s*=\s*["']([^"']*)["']""")
_SWITCH: Final = re.compile(r"<ImplicitUsings>\s*(\w+)")
_HOSTED: Final = re.compile(r"Microsoft\.NET\.Sdk\.(?:Web|Worker)")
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
"""The project of the files that have no project file above them."""


class Manifest(NamedTuple):
    references: list[str]
    """The folders of the projects that it names."""
    linked: list[str]
    """Globs for the files outside its folder that it compiles too."""
    namespaces: list[str]
    statics: list[str]
    aliases: dict[str, str]
    has_friends: bool


def problem(path: str, text: str) -> str | None:
    return None if "<Project" in text else "no Project element"


class Projects:
    """A project goes by its folder. Conditions are not evaluated: every item counts."""

    def __init__(self, manifests: Mapping[str, str]) -> None:
        self._texts = manifests
        self._files: dict[str, list[str]] = {}
        for path in sorted(manifests):
            if path.endswith(".csproj"):
                self._files.setdefault(path.rpartition("/")[0], []).append(path)
        self._owners: dict[str, str] = {}
        self._read: dict[str, Manifest] = {}
        self._seen: dict[str, set[str]] = {}

    def may_use(self, package: str) -> bool:
        texts = [text for path, text in self._texts.items() if path.endswith((".csproj", _SHARED))]
        return not self._files or any(package in text for text in texts)

    def owner(self, folder: str) -> str:
        if folder not in self._owners:
            above = [each for each in upward(folder) if each in self._files]
            self._owners[folder] = above[0] if above else LOOSE
        return self._owners[folder]

    def compiles(self, project: str, path: str) -> bool:
        if self.owner(path.rpartition("/")[0]) == project:
            return True
        return any(fnmatchcase(path, glob) for glob in self.manifest(project).linked)

    def sees(self, project: str, path: str) -> bool:
        """Whether a file is in a project, or in one that it refers to, however indirectly."""
        if project not in self._seen:
            found = [project]
            for each in found:
                found += [other for other in self.manifest(each).references if other not in found]
            self._seen[project] = set(found)
        owner = self.owner(path.rpartition("/")[0])
        if LOOSE in (project, owner) or owner in self._seen[project]:
            return True
        return self.compiles(project, path)

    def manifest(self, project: str) -> Manifest:
        if project not in self._read:
            shared = [join(folder, _SHARED) for folder in reversed(upward(project))]
            paths = [path for path in shared if path in self._texts] + self._files.get(project, [])
            self._read[project] = self._merge(project, paths)
        return self._read[project]

    def _merge(self, project: str, paths: list[str]) -> Manifest:
        texts = [_COMMENT.sub("", self._texts[path]) for path in paths]
        whole = "".join(texts)
        manifest = Manifest([], [], [], [], {}, FRIENDS in whole)
        if ["enable", *_SWITCH.findall(whole)][-1].lower() in ("enable", "true"):
            manifest.namespaces.extend(_IMPLICIT.split())
            if project == LOOSE or _HOSTED.search(whole):
                manifest.namespaces.extend(_IMPLICIT_IN_HOSTS.split())
        for path, text in zip(paths, texts, strict=True):
            for kind, rest in _ITEM.findall(text):
                attributes = dict(_ATTRIBUTE.findall(rest))
                for item in filter(None, attributes.get("Include", "").split(";")):
                    if kind == "Using":
                        _add_using(manifest, item.strip(), attributes)
                    elif kind == "Compile":
                        manifest.linked.append(_place(project, path, item).replace("**/", "*"))
                    else:
                        manifest.references.extend(self._referred(_place(project, path, item)))
        return manifest

    def _referred(self, path: str) -> list[str]:
        """A path that is built from properties is matched by its file's name."""
        if "$(" not in path:
            return [path.rpartition("/")[0]]
        name = "/" + re.split(r"[/)]", path)[-1]
        return [folder for folder, files in self._files.items() if f"/{files[0]}".endswith(name)]


def _add_using(manifest: Manifest, name: str, attributes: dict[str, str]) -> None:
    if "Alias" in attributes:
        manifest.aliases[attributes["Alias"]] = name
    elif attributes.get("Static", "").lower() == "true":
        manifest.statics.append(name)
    else:
        manifest.namespaces.append(name)


def _place(project: str, manifest: str, item: str) -> str:
    item = item.strip().replace("\\", "/")
    relative = item.removeprefix("$(MSBuildThisFileDirectory)")
    return join(project if relative == item else manifest.rpartition("/")[0], relative.lstrip("/"))
