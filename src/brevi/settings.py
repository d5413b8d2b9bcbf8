"""Settings: `BREVI_*` variables, then the project's `brevi.toml`, then the user's.

Flags outrank all three, and arrive as arguments. A project's file comes with the clone, so no
setting that is read from it may name an endpoint, a key or a command.
"""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from brevi.errors import BreviError
from brevi.folders import user_config

_FORMAT = 1
"""The version of `brevi.toml`. A file that names none is of version 1."""


class Settings(NamedTuple):
    jobs: int
    """The most worker processes that a build may use."""
    exclude: tuple[str, ...]
    """Patterns, as in `.gitignore`, of files to leave out of the graph."""
    include: tuple[str, ...]
    """Patterns of files that are the project's own, although their folder looks vendored."""


class _Given(NamedTuple):
    value: object
    origin: str


def load_settings(root: Path) -> Settings:
    given = _from_file(user_config() / "brevi.toml") | _from_file(root / "brevi.toml")
    given |= _from_environment()
    return Settings(
        jobs=_count(given["jobs"]) if "jobs" in given else _usable_cores(),
        exclude=_patterns(given["exclude"]) if "exclude" in given else (),
        include=_patterns(given["include"]) if "include" in given else (),
    )


def _from_file(path: Path) -> dict[str, _Given]:
    if not os.path.isfile(path):
        return {}
    import tomllib

    try:
        document = tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise BreviError(f"{path}: {error}") from error
    if (version := document.get("version", 1)) != _FORMAT:
        raise BreviError(f"{path}: version is {version!r}, but this Brevi reads {_FORMAT}")
    table = document.get("graph", {})
    if not isinstance(table, dict):
        raise BreviError(f"{path}: graph must be a table")
    if unknown := sorted(table.keys() - set(Settings._fields)):
        known = ", ".join(Settings._fields)
        raise BreviError(f"{path}: graph.{unknown[0]} is not a setting; there are {known}")
    return {name: _Given(value, f"{path}: graph.{name}") for name, value in table.items()}


def _from_environment() -> dict[str, _Given]:
    given = {}
    if jobs := os.environ.get("BREVI_JOBS"):
        given["jobs"] = _Given(int(jobs) if jobs.isdecimal() else jobs, "BREVI_JOBS")
    for name in ("exclude", "include"):
        variable = f"BREVI_{name.upper()}"
        if patterns := os.environ.get(variable):
            given[name] = _Given([pattern.strip() for pattern in patterns.split(",")], variable)
    return given


def _count(given: _Given) -> int:
    if type(given.value) is not int or given.value < 1:
        raise BreviError(f"{given.origin} must be a whole number from 1, not {given.value!r}")
    return given.value


def _patterns(given: _Given) -> tuple[str, ...]:
    if not isinstance(given.value, list) or not all(isinstance(p, str) for p in given.value):
        raise BreviError(f"{given.origin} must be a list of patterns")
    return tuple(given.value)


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
