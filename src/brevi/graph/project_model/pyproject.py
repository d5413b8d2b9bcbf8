"""Reads the source roots from `pyproject.toml`, `setup.cfg` and `pytest.ini`."""

from __future__ import annotations

import configparser
import posixpath
import tomllib
from collections.abc import Iterator
from typing import Final

from brevi.graph.paths import join

_TOML_ROOTS: Final = (
    "tool.pytest.ini_options.pythonpath",
    "tool.pytest.pythonpath",
    "tool.setuptools.package-dir.",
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
    ("options", "package_dir"),
    ("pytest", "pythonpath"),
    ("tool:pytest", "pythonpath"),
)


def read(path: str, text: str) -> list[str]:
    """Return the folders that the file puts on the import path, then its `src` and its own."""
    return [join(posixpath.dirname(path), root) for root in (*_configured(path, text), "src", ".")]


def _configured(path: str, text: str) -> list[str]:
    if path.endswith(".toml"):
        document = tomllib.loads(text)
        return [root for key in _TOML_ROOTS for root in _strings(document, key.split("."))]
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(text, path)
    except configparser.Error as error:
        raise ValueError(error) from error
    return [
        word
        for section, option in _INI_ROOTS
        for word in parser.get(section, option, fallback="").replace("=", " ").split()
    ]


def _strings(value: object, keys: list[str]) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _strings(item, keys)
    elif keys and isinstance(value, dict):
        yield from _strings(value.get(keys[0]), keys[1:])
    elif not keys and isinstance(value, str):
        yield value
