"""The records for skills and tools, and the options for rendering them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from fnmatch import fnmatchcase
from types import MappingProxyType
from typing import Final, NamedTuple

SKILL_MODES: Final = ("off", "compact", "hybrid", "stable")
TOOL_MODES: Final = ("off", "drop", "relevance")

Similarity = Callable[[str, tuple[str, ...]], Sequence[float]]
"""Returns the cosine similarity between a query and each text."""


class Skill(NamedTuple):
    name: str
    description: str
    location: str = ""
    """The path of its SKILL.md. Empty if the agent loads skills by name."""


class Tool(NamedTuple):
    name: str
    description: str = ""
    schema: str = "{}"
    """The schema of its input, as compact JSON."""
    server: str = ""
    """Its MCP server. If empty, the server is taken from a name such as `mcp__server__tool`."""


class SkillOptions(NamedTuple):
    mode: str = "stable"
    budget: int = 1900
    """The token limit for one turn's full descriptions. The list of names is extra."""
    always: tuple[str, ...] = ()
    """Names, or patterns with `*`, of skills that are always described."""
    never: tuple[str, ...] = ()
    """Names or patterns of skills that are left out altogether."""
    tail: str = "names"
    """How `hybrid` shows the other skills: "names" or "short"."""


class ToolOptions(NamedTuple):
    mode: str = "off"
    budget: int = 8600
    """The token limit for the definitions that are chosen by relevance."""
    drop: tuple[str, ...] = ()
    """Prefixes of the names to leave out, in both `drop` and `relevance`."""
    protect: tuple[str, ...] = ()
    """Names, or patterns with `*`, of tools that are never dropped."""


class RankingHints(NamedTuple):
    """Optional inputs to ranking, besides the catalog and the query."""

    pinned: tuple[str, ...] = ()
    """The names of skills that the user has used, the most used first."""
    profiles: Mapping[Skill, tuple[str, ...]] = MappingProxyType({})
    """Each skill's aliases and sample queries. The keys have no location."""
    similarity: Similarity | None = None
    descriptions: Mapping[str, str] = MappingProxyType({})
    """Descriptions by name, for skills that a request lists without one."""


NO_HINTS: Final = RankingHints()


def matches(name: str, patterns: Collection[str]) -> bool:
    return name in patterns or any(fnmatchcase(name, p) for p in patterns if "*" in p)
