"""Serves the resolver the files of the installations, and nothing outside them.

A path is walked one name at a time, through the folders' listings. So no name in an import or a
manifest reaches the system unless a listing has it. A link is followed only if its text leads
into an installation, as pnpm's do.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Final

from brevi.graph.dependencies.cache import FactCache
from brevi.graph.dependencies.environment import Environment
from brevi.graph.dependencies.probes import FILE, FOLDER, Probe, list_folder, read_file
from brevi.graph.facts import Facts
from brevi.graph.project_model.installed import Installation

_MOST_LINKS: Final = 16


class DiskFiles:
    """It implements `InstalledFiles`. Make a new one when the environment changes."""

    def __init__(self, environment: Environment) -> None:
        self.installations: Sequence[Installation] = environment.installations
        self._root = environment.root
        self._cache = FactCache(environment.cache, environment.version)
        self._locations = {each.folder: each.location for each in self.installations}
        self._listings: dict[str, dict[str, str]] = {}
        self._probes: list[Probe] = []

    def take_probes(self) -> list[Probe]:
        """Return the probes that were made since the last call."""
        probes, self._probes = self._probes, []
        return probes

    def real(self, path: str) -> str | None:
        return self._follow(path)[0] or None

    def is_file(self, path: str) -> bool:
        return self._follow(path)[1] == FILE

    def names(self, folder: str) -> Collection[str]:
        real, kind = self._follow(folder)
        return self._listing(real) if kind == FOLDER else ()

    def text(self, path: str) -> str:
        return self._read(path).decode("utf-8-sig", "replace")

    def facts(self, path: str) -> Facts:
        return self._cache.facts(path, self._read(path))

    def provides(self, path: str) -> Sequence[str]:
        return self._cache.provides(path, self._read(path))

    def _read(self, path: str) -> bytes:
        real, kind = self._follow(path)
        if kind != FILE:
            return b""
        data, probe = read_file(self._root, self._location(real))
        self._probes.append(probe)
        return data

    def _listing(self, folder: str) -> dict[str, str]:
        if folder not in self._listings:
            self._listings[folder], probe = list_folder(self._root, self._location(folder))
            self._probes.append(probe)
        return self._listings[folder]

    def _follow(self, path: str) -> tuple[str, str]:
        """Return the path without links, and whether it is a `FILE` or a `FOLDER`, or two ""."""
        for _ in range(_MOST_LINKS):
            real, kind = self._top(path), FOLDER
            names = path[len(real) :].split("/")[1:]
            while real and names and kind == FOLDER:
                kind = self._listing(real).get(names[0], "")
                real = f"{real}/{names.pop(0)}"
            if not real or not kind or (kind == FILE and names):
                break
            if kind in (FILE, FOLDER):
                return real, kind
            path = "/".join([self._target(real, kind), *names])
        return "", ""

    def _target(self, link: str, written: str) -> str:
        """Where a link leads, or "" if that is outside the installations."""
        folder = (self._root / self._location(link)).parent
        # Windows gives a junction's target with this prefix.
        target = Path(os.path.normpath(folder / written.removeprefix("\\\\?\\")))
        for top, location in self._locations.items():
            if target.is_relative_to(self._root / location):
                return "/".join([top, *target.relative_to(self._root / location).parts])
        return ""

    def _top(self, path: str) -> str:
        """The folder of the installation that holds a path, or ""."""
        while path and path not in self._locations:
            path = path.rpartition("/")[0]
        return path

    def _location(self, path: str) -> str:
        top = self._top(path)
        return self._locations[top] + path[len(top) :]
