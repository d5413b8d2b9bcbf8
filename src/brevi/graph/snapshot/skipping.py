"""Decides which files are not the project's own source, and names the reasons that `status` gives.

Skipping real source would lose callers silently, while indexing a library only costs time. So a
common folder name is never enough: `build`, `target` and `env` are read unless they are ignored,
and `vendor` is skipped only if something else confirms it.
"""

from __future__ import annotations

import os
from typing import Final

MAX_FILE_BYTES: Final = 2 * 1024 * 1024


class Reason:
    VENDORED: Final = "vendored"
    EXCLUDED: Final = "excluded by a setting"
    REPOSITORY: Final = "a separate repository"
    MINIFIED: Final = "minified"
    BINARY: Final = "binary"
    LINK: Final = "a symbolic link"
    TOO_LARGE: Final = "larger than 2 MB"
    UNREADABLE: Final = "unreadable"
    BAD_NAME: Final = "its name is not UTF-8"
    CRASHED: Final = "the parser failed on it"


LOSSES: Final = frozenset({Reason.TOO_LARGE, Reason.UNREADABLE, Reason.BAD_NAME, Reason.CRASHED})
"""A file skipped for one of these may hold the project's own calls, so answers warn of it."""

_INSTALLATIONS: Final = frozenset(
    {".yarn", "__pypackages__", "bower_components", "jspm_packages", "node_modules"}
    | {"dist-packages", "site-packages"}
)
_FILLED_FROM: Final = {"Carthage": "Cartfile", "Pods": "Podfile", ".build": "Package.swift"}
"""A folder with one of these names holds installed packages only if that manifest is beside it."""
_COPIES: Final = frozenset({"_vendor", "_vendored", "third-party", "third_party", "vendored"})
_VENDOR_PARENTS: Final = frozenset({"assets", "public", "static"})
_VENDOR_MARKS: Final = ("modules.txt", "../go.mod", "../composer.json", "../Gemfile")

_SCRIPTS: Final = (".js", ".mjs", ".cjs")
_MINIFIED_NAMES: Final = tuple(mark + end for mark in (".min", "-min") for end in _SCRIPTS)
_LONG_LINE: Final = 500
_MOST_BYTES_PER_STATEMENT: Final = 200


def is_installation(folder: str) -> bool:
    """Whether a package manager filled this folder."""
    name = os.path.basename(folder)
    if name in _FILLED_FROM and os.access(folder.removesuffix(name) + _FILLED_FROM[name], os.F_OK):
        return True
    return (
        name in _INSTALLATIONS
        or os.access(f"{folder}/pyvenv.cfg", os.F_OK)
        or os.access(f"{folder}/conda-meta", os.F_OK)
    )


def is_vendored(root: str, folder: str) -> bool:
    """Whether `folder`, a relative path with no final slash, holds other people's code."""
    *parents, name = folder.split("/")
    location = f"{root}/{folder}"
    if is_installation(location):
        return True
    if name != "vendor" and name not in _COPIES:
        return False
    if "java" in parents or _holds_java_package(location, name):
        return False
    if name in _COPIES or any(os.path.exists(f"{location}/{mark}") for mark in _VENDOR_MARKS):
        return True
    # A shop may well have a Python package about its vendors.
    is_conventional = not parents or not _VENDOR_PARENTS.isdisjoint(parents)
    return is_conventional and not os.path.exists(f"{location}/__init__.py")


def _holds_java_package(location: str, name: str) -> bool:
    try:
        return name.isidentifier() and any(file.endswith(".java") for file in os.listdir(location))
    except OSError:
        return False


def is_minified(path: str, source: bytes) -> bool:
    """Whether a script is mostly long lines of many statements.

    One long string, table or sum does not count.
    """
    if not path.endswith(_SCRIPTS):
        return False
    if path.endswith(_MINIFIED_NAMES):
        return True
    long_lines = b"".join(line for line in source.split(b"\n") if len(line) > _LONG_LINE)
    statements = sum(map(long_lines.count, (b";", b"function", b"=>")))
    is_dense = statements * _MOST_BYTES_PER_STATEMENT > len(long_lines)
    return is_dense and 2 * len(long_lines) > len(source)
