"""Describes the project's installed packages to the resolver. `graph/dependencies/` reads them.

An *installation* is a folder that a package manager filled: a `node_modules`, or the
`site-packages` of a virtual environment. Its files have paths of their own, under `INSTALLED`:

    web/node_modules/zod/index.d.ts    is    <installed>/web/node_modules/zod/index.d.ts
"""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Final, NamedTuple, Protocol

if TYPE_CHECKING:
    from brevi.graph.facts import Facts

INSTALLED: Final = "<installed>/"
_AROUND_MODULE: Final = re.compile(r".*/(?:node_modules|site-packages|stdlib)/|-stubs\b|\.[\w.]+$")


def module_path(path: str) -> str:
    """Turn an installed file's path into the one that imports use, such as `yaml/nodes`."""
    return _AROUND_MODULE.sub("", path)


class Installation(NamedTuple):
    language: str
    owner: str
    """The project's folder that it is installed for."""
    location: str
    """Its path from the project's root. It is absolute only if the user's settings name it."""

    @property
    def folder(self) -> str:
        return INSTALLED + self.location.lstrip("/")


class InstalledFiles(Protocol):
    """Only declarations, Python's sources and packages' manifests exist here."""

    installations: Sequence[Installation]

    def real(self, path: str) -> str | None:
        """Follow a path's links. Return None if it leads nowhere, or out of the installations."""

    def is_file(self, path: str) -> bool: ...

    def names(self, folder: str) -> Collection[str]:
        """Return the sorted names in a folder. They are none if there is no such folder."""

    def text(self, path: str) -> str:
        """Return a file's text, which is empty if it cannot be read."""

    def facts(self, path: str) -> Facts: ...

    def provides(self, path: str) -> Sequence[str]:
        """Return `facts(path).provides`, which is much quicker to read alone."""
