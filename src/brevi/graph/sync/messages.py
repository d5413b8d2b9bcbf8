"""The messages between a sync and its workers.

They carry all of the project's data, so a worker needs the disk only for installed packages.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from brevi.graph.store.schema import Row, Rows

if TYPE_CHECKING:
    from brevi.graph.dependencies.environment import Environment
    from brevi.graph.sections import Section


class Source(NamedTuple):
    """A file to extract."""

    file: int
    path: str
    size: int
    stamp: int | None
    data: bytes | None
    """None if it could not be read."""
    digest: bytes | None
    old_facts: bytes | None

    def row(
        self, *, language: str | None = None, module: str | None = None, skipped: str | None = None
    ) -> Row:
        """Return its row of the table `files`."""
        return self.file, self.path, self.size, self.stamp, self.digest, language, module, skipped


class Extraction(NamedTuple):
    rows: Rows
    changed_keys: set[int]


class Target(NamedTuple):
    """A file to resolve."""

    file: int
    path: str

    def failure(self, cause: str) -> Row:
        """Return its row of the table `resolutions`, for when it could not be resolved."""
        return self.file, 0, 0, 0, f"the resolver failed on it ({cause})", b""


class Resolved(NamedTuple):
    targets: list[Target]
    """The files whose old rows these replace."""
    rows: Rows
    sections: dict[str, list[Section]]
    """By path, if the files were resolved by sections."""


class Pack(NamedTuple):
    """The project's compressed facts. A worker gets them once, and decodes those that it needs."""

    facts: dict[str, bytes]
    providers: dict[str, list[str]]
    manifests: dict[str, str]
    environment: Environment | None = None
