"""What a catalog is made of, and what may be asked of it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from fnmatch import fnmatchcase
from types import MappingProxyType
from typing import Final, NamedTuple

SKILL_MODES: Final = ("off", "compact", "hybrid", "stable")
TOOL_MODES: Final = ("off", "drop", "relevance")

Similarity = Callable[[str, tuple[str, ...]], Sequence[float]]
"""How near in meaning a query is to each of some texts, as a cosine."""


class Skill(NamedTuple):
    name: str
    description: str
    location: str = ""
    """Where the agent reads it. Empty if the agent loads skills by name."""


class Tool(NamedTuple):
    name: str
    description: str = ""
    schema: str = "{}"
    """Of its input, as compact JSON."""
    server: str = ""
    """If empty, it is read from a name such as `mcp__server__tool`."""


class SkillOptions(NamedTuple):
    mode: str = "stable"
    budget: int = 1900
    """The most tokens of whole descriptions for one turn. The names come on top."""
    always: tuple[str, ...] = ()
    """Names, or patterns with `*`, of skills that are always described."""
    never: tuple[str, ...] = ()
    """Those that are left out altogether."""
    tail: str = "names"
    """How `hybrid` shows the other skills: "names" or "short"."""


class ToolOptions(NamedTuple):
    mode: str = "off"
    budget: int = 8600
    """The most tokens of the definitions that are chosen by relevance."""
    drop: tuple[str, ...] = ()
    """Prefixes of the names to leave out, in both `drop` and `relevance`."""
    protect: tuple[str, ...] = ()
    """Names, or patterns with `*`, of tools that are never dropped."""


class RankingHints(NamedTuple):
    """What ranking may know besides the catalog and the query."""

    pinned: tuple[str, ...] = ()
    """The names of skills that the user has used, the most used first."""
    profiles: Mapping[Skill, tuple[str, ...]] = MappingProxyType({})
    """Aliases and sample queries, by skill without its location."""
    similarity: Similarity | None = None
    descriptions: Mapping[str, str] = MappingProxyType({})
    """By name, for the skills that a request lists with none."""


NO_HINTS: Final = RankingHints()


def matches(name: str, patterns: Collection[str]) -> bool:
    return name in patterns or any(fnmatchcase(name, p) for p in patterns if "*" in p)
