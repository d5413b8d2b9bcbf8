"""Reading `Cargo.toml`."""

from __future__ import annotations

import posixpath
import tomllib
from typing import Final, NamedTuple

from brevi.graph.languages.paths import join

_DEPENDENCIES: Final = ("dependencies", "dev-dependencies", "build-dependencies")
_TARGETS: Final = ("bin", "test", "example", "bench")


class Dependency(NamedTuple):
    package: str
    folder: str | None
    is_inherited: bool


class Manifest(NamedTuple):
    """Paths are from the project's root, and names are spelled as code spells them."""

    package: str
    library_name: str
    library: str
    roots: list[str]
    """The other crates' first files, where they are stated."""
    is_2015: bool
    dependencies: dict[str, Dependency]
    shared: dict[str, Dependency]
    """Those that the members of a workspace may inherit."""
    patches: dict[str, Dependency]


def problem(path: str, text: str) -> str | None:
    try:
        tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        return str(error).partition("\n")[0]
    return None


def read(path: str, text: str) -> Manifest:
    try:
        top = _table(tomllib.loads(text))
    except (ValueError, RecursionError):
        top = {}
    folder, package = posixpath.dirname(path), _table(top.get("package"))
    name = _text(package, "name").replace("-", "_")
    platforms = [top, *[_table(each) for each in _table(top.get("target")).values()]]
    lists = [top.get(kind) for kind in _TARGETS]
    targets = [target for each in lists if isinstance(each, list) for target in each]
    return Manifest(
        name,
        _text(top.get("lib"), "name") or name,
        join(folder, _text(top.get("lib"), "path") or "src/lib.rs"),
        [join(folder, _text(each, "path")) for each in targets],
        bool(name) and package.get("edition", "2015") == "2015",
        _dependencies(folder, [each.get(kind) for each in platforms for kind in _DEPENDENCIES]),
        _dependencies(folder, [_table(top.get("workspace")).get("dependencies")]),
        _dependencies(folder, list(_table(top.get("patch")).values())),
    )


def _dependencies(folder: str, tables: list[object]) -> dict[str, Dependency]:
    return {
        name.replace("-", "_"): Dependency(
            (_text(entry, "package") or name).replace("-", "_"),
            join(folder, _text(entry, "path")) if _text(entry, "path") else None,
            _table(entry).get("workspace") is True,
        )
        for table in tables
        for name, entry in _table(table).items()
    }


def _table(value: object) -> dict[str, object]:
    return value if isinstance(value, dict) else {}


def _text(table: object, key: str) -> str:
    value = _table(table).get(key)
    return value.replace("\\", "/") if isinstance(value, str) else ""
