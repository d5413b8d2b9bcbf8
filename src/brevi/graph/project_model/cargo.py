"""Reads `Cargo.toml`."""

from __future__ import annotations

import posixpath
from typing import Final, NamedTuple

from brevi.graph.paths import join
from brevi.graph.project_model.fields import items, string, table, toml_table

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
    """The root files of its binaries, tests, examples and benchmarks, where it names them."""
    is_2015: bool
    dependencies: dict[str, Dependency]
    shared: dict[str, Dependency]
    """The dependencies that the members of a workspace may inherit."""
    patches: dict[str, Dependency]


def read(path: str, text: str) -> Manifest:
    top = toml_table(text)
    folder, package = posixpath.dirname(path), table(top.get("package"))
    name = _text(package, "name").replace("-", "_")
    platforms = [top, *[table(each) for each in table(top.get("target")).values()]]
    targets = [target for kind in _TARGETS for target in items(top.get(kind))]
    return Manifest(
        name,
        _text(top.get("lib"), "name") or name,
        join(folder, _text(top.get("lib"), "path") or "src/lib.rs"),
        [join(folder, _text(each, "path")) for each in targets],
        bool(name) and package.get("edition", "2015") == "2015",
        _dependencies(folder, [each.get(kind) for each in platforms for kind in _DEPENDENCIES]),
        _dependencies(folder, [table(top.get("workspace")).get("dependencies")]),
        _dependencies(folder, list(table(top.get("patch")).values())),
    )


def _dependencies(folder: str, sections: list[object]) -> dict[str, Dependency]:
    return {
        name.replace("-", "_"): Dependency(
            (_text(entry, "package") or name).replace("-", "_"),
            join(folder, _text(entry, "path")) if _text(entry, "path") else None,
            table(entry).get("workspace") is True,
        )
        for section in sections
        for name, entry in table(section).items()
    }


def _text(section: object, key: str) -> str:
    return (string(table(section).get(key)) or "").replace("\\", "/")
