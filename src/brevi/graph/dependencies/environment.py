"""Finds the project's *environment*: the installations that its imports may reach.

A cloned repository can hold any link, and any `pyvenv.cfg` or `.pth` file. So no link is followed
on the way to an installation, and no file may name one. Only the user's own settings can.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Final, NamedTuple

from brevi.errors import BreviError
from brevi.folders import user_cache
from brevi.graph.paths import join
from brevi.graph.project_model import manifest_format
from brevi.graph.project_model.installed import Installation
from brevi.graph.settings import Settings
from brevi.graph.snapshot.scan import LinkedFolders, printable
from brevi.graph.store.fingerprint import fingerprint

_VIRTUAL_ENVIRONMENTS: Final = (".venv", "venv", "env", ".env")
_MARKS: Final = ("pyvenv.cfg", "conda-meta")
_INTERPRETER: Final = re.compile(r"(?:python|pypy)3\.(\d+)t?")


class Environment(NamedTuple):
    root: Path
    installations: tuple[Installation, ...]
    cache: Path
    version: int
    """The fingerprint of the code that makes the cached facts."""


def environment_of(root: Path, installations: tuple[Installation, ...]) -> Environment | None:
    if not installations:
        return None
    return Environment(root, installations, user_cache().absolute() / "declarations", fingerprint())


def find_installations(
    root: Path, settings: Settings, manifests: Iterable[str]
) -> tuple[Installation, ...]:
    """Look in the root and beside each manifest. Also look for Python's in each top folder."""
    if not settings.dependencies:
        return ()
    top_folders = _folders_in(root, "")
    owners: dict[str | None, set[str]] = {"npm": {""}, "pyproject": {"", *top_folders}}
    for path in manifests:
        owners.get(manifest_format(path), set()).add(path.rpartition("/")[0])
    found = [
        Installation("typescript", owner, location)
        for owner in sorted(owners["npm"])
        if _is_plain_folder(root, location := join(owner, "node_modules"))
    ]
    if settings.virtualenv:
        return (_named(root, settings.virtualenv), *found)
    for owner in sorted(owners["pyproject"]):
        candidates = [join(owner, name) for name in _VIRTUAL_ENVIRONMENTS]
        candidates += [] if owner else top_folders
        locations = (each for folder in candidates for each in _site_packages(root, folder))
        if first := next(locations, None):
            found.append(Installation("python", owner, first))
    return tuple(sorted(found))


def _named(root: Path, virtualenv: str) -> Installation:
    folder = Path(os.path.realpath(root / os.path.expanduser(virtualenv)))
    location = next(_site_packages(folder, ""), None)
    if location is None:
        raise BreviError(f"{folder}: is no virtual environment, but graph.virtualenv names it")
    return Installation("python", "", (folder / location).as_posix())


def _site_packages(root: Path, folder: str) -> Iterator[str]:
    """Yield the folders of packages in a virtual environment, the newest Python's first."""
    if not _is_plain_folder(root, folder):
        return
    if not any(os.path.lexists(root / folder / mark) for mark in _MARKS):
        return
    matches = filter(None, map(_INTERPRETER.fullmatch, _folders_in(root, join(folder, "lib"))))
    posix = [f"lib/{each[0]}" for each in sorted(matches, key=lambda each: -int(each[1]))]
    for layout in (*posix, "Lib"):
        if _is_plain_folder(root, location := join(folder, f"{layout}/site-packages")):
            yield location


def _is_plain_folder(root: Path, folder: str) -> bool:
    if not os.path.lexists(location := f"{root}/{folder}"):
        return False
    return not LinkedFolders(root)[folder] and os.path.isdir(location)


def _folders_in(root: Path, folder: str) -> list[str]:
    try:
        with os.scandir(root / folder) as entries:
            names = [each.name for each in entries if each.is_dir(follow_symlinks=False)]
    except OSError:
        return []
    return sorted(name for name in names if printable(name) == name)
