"""Reads source roots and entry points from `pyproject.toml`, `setup.cfg` and their like."""

from __future__ import annotations

import configparser
import posixpath
import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from brevi.graph.paths import join
from brevi.graph.project_model.fields import table, toml_table

_TOML_ROOTS: Final = (
    "tool.pytest.ini_options.pythonpath",
    "tool.pytest.pythonpath",
    "tool.setuptools.packages.find.where",
    "tool.poetry.packages.from",
    "tool.hatch.build.sources",
    "tool.hatch.build.targets.wheel.sources",
    "tool.pdm.build.package-dir",
    "tool.maturin.python-source",
    "tool.uv.build-backend.module-root",
    "tool.pyright.extraPaths",
    "tool.mypy.mypy_path",
)
_INI_ROOTS: Final = (
    ("options.packages.find", "where"),
    ("pytest", "pythonpath"),
    ("tool:pytest", "pythonpath"),
)
_TOML_ENTRIES: Final = (
    *("project.scripts.*", "project.gui-scripts.*", "project.entry-points.*.*"),
    *("tool.poetry.scripts.*", "tool.poetry.plugins.*.*"),
)
_INI_ENTRIES: Final = re.compile(r"(?ms)^\[options\.entry_points\](.*?)(?=^\[|\Z)")
_TARGET: Final = re.compile(r"(?<![\w.])(\w[\w.]*+) ?: ?(\w[\w.]*)")
_SETUP_FOLDERS: Final = re.compile(r"""\bpackage_dir["']?\s*[=:]\s*\{([^{}]*)\}""")
_SETUP_ENTRY: Final = re.compile(r"""["']([\w.]*)["']\s*:\s*["']([^"'\n]*)["']\s*(?:,|$)""")


class Layout(NamedTuple):
    """Folders are from the project's root."""

    roots: list[str]
    """The folders on the import path."""
    packages: list[tuple[str, str]]
    """Each package that setuptools' `package-dir` places, with its folder."""
    entry_points: list[tuple[str, str, str]]
    """The manifest's folder, a module, and the name in it of each script or plugin."""


def read(path: str, text: str) -> Layout:
    """After the roots that the file states come its `src` and its own folder."""
    folder, extension = posixpath.dirname(path), posixpath.splitext(path)[1]
    roots, folders = {".toml": _toml, ".py": _setup}.get(extension, _ini)(text)
    if "" in folders:
        roots.insert(0, folders.pop(""))
    if extension != ".py":  # A `setup.py` may be an ordinary module.
        roots += ["src", "."]
    packages = [(name, join(folder, each)) for name, each in folders.items()]
    entries = _TARGET.findall("\n".join(_entries(extension, text)))
    targets = [(folder, module, name) for module, name in entries]
    return Layout([join(folder, root) for root in roots], packages, targets)


def _entries(extension: str, text: str) -> list[str]:
    """The texts that hold entry points. The graph reads those of a `setup.py` as code."""
    if extension == ".toml":
        document = toml_table(text)
        return [each for key in _TOML_ENTRIES for each in _strings(document, key.split("."))]
    return _INI_ENTRIES.findall(text) if extension == ".cfg" else []


def _toml(text: str) -> tuple[list[str], dict[str, str]]:
    document = toml_table(text)
    roots = [root for key in _TOML_ROOTS for root in _strings(document, key.split("."))]
    folders = table(table(table(document.get("tool")).get("setuptools")).get("package-dir"))
    return roots, {name: each for name, each in folders.items() if isinstance(each, str)}


def _setup(text: str) -> tuple[list[str], dict[str, str]]:
    found = _SETUP_FOLDERS.search(re.sub("#.*", "", text))
    return [], dict(_SETUP_ENTRY.findall(found[1])) if found else {}


def _ini(text: str) -> tuple[list[str], dict[str, str]]:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(text)
    except configparser.Error as error:
        raise ValueError(error) from error
    roots = [word for place in _INI_ROOTS for word in parser.get(*place, fallback="").split()]
    entries = re.split("[\n,]", parser.get("options", "package_dir", fallback=""))
    pairs = [each.rpartition("=") for each in entries if each.strip()]
    return roots, {name.strip(): folder.strip() for name, _, folder in pairs}


def _strings(value: object, keys: list[str]) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _strings(item, keys)
    elif keys and isinstance(value, dict):
        inner = list(value.values()) if keys[0] == "*" else value.get(keys[0])
        yield from _strings(inner, keys[1:])
    elif not keys and isinstance(value, str):
        yield value
