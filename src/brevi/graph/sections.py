"""Sections: the pieces of a file that a long-lived workspace resolves separately.

A section is a run of neighbouring sites in one declaration, such as the body of a function. Each
has its own edges and its own reads. When a signature changes, a test file with 200 functions of
which 3 call it has only those 3 resolved again, and the file's result is merged from all 200.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from brevi.graph import reads
from brevi.graph.edges import Resolution
from brevi.graph.flow import summary
from brevi.graph.uses import FileUses

if TYPE_CHECKING:
    from brevi.graph.facts import Site


class Section(NamedTuple):
    sites: range
    """Indexes into the file's sites. The index after the last stands for its inheritance."""
    resolution: Resolution
    is_cyclic: bool
    """Whether it met a cycle. Its result may then depend on the cyclic sections before it."""

    def survives(self, changed_keys: set[int]) -> bool:
        """Whether its result still holds after an edit of other files."""
        return not (self.is_cyclic or reads.overlaps(self.resolution.reads, changed_keys))


def split(sites: Sequence[Site]) -> list[range]:
    """Return the sites of each section. The last section is the file's inheritance alone."""
    owners = [-1, *(site.declaration for site in sites), -2]
    starts = [n for n in range(len(sites) + 1) if owners[n] != owners[n + 1]]
    return list(map(range, starts, [*starts[1:], len(sites) + 1]))


def merge(sections: Sequence[Section]) -> Resolution:
    """Return what resolving the whole file at once gives."""
    parts = [section.resolution for section in sections]
    return Resolution(
        edges=sorted({edge for part in parts for edge in part.edges}),
        unresolved=sorted({call for part in parts for call in part.unresolved}),
        resolved=sum(part.resolved for part in parts),
        external=sum(part.external for part in parts),
        indirect=sum(part.indirect for part in parts),
        names=FileUses(
            [use for part in parts for use in part.names.uses],
            [number for part in parts for number in part.names.others],
            [number for part in parts for number in part.names.unknown_members],
        ),
        routing=[statement for part in parts for statement in part.routing],
        summary=summary.merge([part.summary for part in parts if part.summary is not None]),
        reads=reads.pack(set(reads.unpack(b"".join(part.reads for part in parts)))),
    )
