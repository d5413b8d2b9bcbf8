"""The source roots that a Python project's configuration names."""

from __future__ import annotations

import configparser
import posixpath
import tomllib
from collections.abc import Iterator, Mapping
from typing import Final

from brevi.graph.languages.paths import join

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
_BROKEN: Final = (ValueError, configparser.Error, RecursionError)


def problem(path: str, text: str) -> str | None:
    try:
        _configured(path, text)
    except _BROKEN as error:
        return str(error).partition("\n")[0]
    return None


def source_roots(manifests: Mapping[str, str]) -> list[str]:
    """Each project's folder, its `src`, and the folders that its settings put on the path."""
    roots: list[str] = []
    for path, text in manifests.items():
        try:
            configured = _configured(path, text)
        except _BROKEN:
            configured = []
        for root in (*configured, "src", "."):
            roots.append(join(posixpath.dirname(path), root))
    return list(dict.fromkeys(roots))


def _configured(path: str, text: str) -> list[str]:
    if path.endswith(".toml"):
        document = tomllib.loads(text)
        return [root for key in _TOML_ROOTS for root in _strings(document, key.split("."))]
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    parser.read_string(text, path)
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
