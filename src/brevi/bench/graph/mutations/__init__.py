"""Whether an arm's edges follow the code when it is edited, or only the names."""

from __future__ import annotations

import msgspec


class Mutated(msgspec.Struct, frozen=True):
    """The counts are of call sites."""

    repository: str
    language: str
    arm: str
    mutation: str
    """`decoy`, `rename` or `shadow`."""
    passed: int
    failed: int
    vacuous: int
    """The arm had not resolved the site before the edit, which is no pass."""
    failures: list[str]
    """Each failing site, as `file:line name`, and what became of its edge."""
