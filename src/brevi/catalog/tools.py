"""Selects the tool definitions that a conversation needs.

Tools come first in the prefix that a provider caches, so the first turn chooses for the whole
conversation. A query names a goal and not the steps to it, so a tool's rank depends on its server's
score as well as its own.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import Final

from brevi.catalog.bm25 import Field, Index
from brevi.catalog.entries import NO_HINTS, RankingHints, Similarity, Tool, ToolOptions, matches
from brevi.catalog.scorer import CACHED_TURNS, Scorer, Scores, best_first
from brevi.catalog.vocabulary import CORE_TOOLS, GENERAL_PURPOSES
from brevi.catalog.words import words
from brevi.cost import tokens

_NAME_WEIGHT: Final = 3.0
_SCHEMA_WEIGHT: Final = 0.6
"""The weights of a term in a name and in a schema. A term in the description has weight 1."""

# Bonuses to a tool's own score, on a scale where the best tool scores 1: for being general-purpose,
# for its server's best tool, and for its server as a whole.
_GENERAL: Final = 0.5
_SERVERS_BEST: Final = 0.8
_SERVER: Final = 0.7
_DECAY: Final = 0.98
"""Applied once for each better tool on the same server, so no server takes the whole budget."""

_FRAME_TOKENS: Final = 6
_CONTENDERS: Final = 3
_CLEAR_SCORE: Final = 1.7
"""The score at which a later turn may add a tool. It is high because that loses the cache."""
_LATER_SHARE: Final = 0.2
"""When a later turn adds a tool, this share of the budget goes to others from its server."""

_PROSE: Final = re.compile(
    r'"(?:description|title)": ?"((?:[^"\\]|\\.)*+)"|"(?!properties"|items")(\w+)": ?\{'
    r'|"enum": ?\[([^\]]*)'
)
"""Matches the prose in a schema: descriptions, argument names and enum values."""


def select(
    tools: Sequence[Tool],
    turns: Sequence[str],
    options: ToolOptions,
    hints: RankingHints = NO_HINTS,
    called: Collection[str] = (),
) -> list[Tool]:
    if options.mode == "off":
        return list(tools)
    kept = {tool for tool in tools if not tool.name.startswith(options.drop)}
    if options.mode == "relevance" and turns:
        # Tools that were called stay among the candidates, or each call would change the ranking.
        candidates = tuple(tool for tool in tools if tool in kept and not _is_core(tool))
        kept = {
            candidates[n]
            for n in _selector(candidates, hints.similarity).chosen(turns, options.budget)
        }
    return [
        tool
        for tool in tools
        if tool in kept
        or _is_core(tool)
        or tool.name in called
        or matches(tool.name, options.protect)
    ]


class _Selector:
    """Chooses among the tools that may be dropped. It indexes each tool and each server."""

    def __init__(self, tools: tuple[Tool, ...], similarity: Similarity | None) -> None:
        self._tools = tools
        self._costs = [_FRAME_TOKENS + sum(map(tokens, tool[:3])) for tool in tools]
        numbers: dict[str, int] = {}
        self._servers = [numbers.setdefault(_server(tool), len(numbers)) for tool in tools]

        documents = list(map(_fields, tools))
        texts = [f"{' '.join(words(tool.name))}: {tool.description}" for tool in tools]
        self._scorer = Scorer(documents, texts, similarity)
        servers: list[list[Field]] = [[] for _ in numbers]
        for server, fields in zip(self._servers, documents, strict=True):
            servers[server] += fields
        self._server_index = Index(servers)
        purposes = [_shares(self._scorer.index.scores(purpose)) for purpose in GENERAL_PURPOSES]
        self._generality = [max(shares) ** 2 for shares in zip(*purposes, strict=True)]
        self._asked = lru_cache(maxsize=CACHED_TURNS)(self._ask)

    def chosen(self, turns: Sequence[str], budget: int) -> set[int]:
        needed, order = self._asked(turns[0])
        if sum(self._costs) <= budget or not order:
            return set(range(len(self._tools)))
        kept = self._fitting(order, budget, needed)
        for needed, order in map(self._asked, turns[1:]):
            if missing := needed - kept:
                servers = {self._servers[n] for n in missing}
                companions = (n for n in order if self._servers[n] in servers and n not in kept)
                kept |= self._fitting(companions, round(budget * _LATER_SHARE), missing)
        return kept

    def _ask(self, query: str) -> tuple[set[int], list[int]]:
        scores = self._scorer.scores(query)
        return self._needed(query, scores), self._ranked(query, scores) if scores.has_signal else []

    def _needed(self, query: str, scores: Scores) -> set[int]:
        """Return the tools that a query names, or that match it strongly and are among the best."""
        said = set(re.findall(r"[\w-]+", query))
        names = (tool.name.rpartition("__")[2] for tool in self._tools)
        named = {n for n, name in enumerate(names) if name in said and not name.isalpha()}
        named |= {n for n, tool in enumerate(self._tools) if tool.name in said}
        if not scores.has_signal:
            return named
        shares = _shares(scores.fused())
        best = best_first(shares)[:_CONTENDERS]
        return named | {n for n in best if shares[n] >= 0.8 and scores.is_clear(n, _CLEAR_SCORE)}

    def _ranked(self, query: str, scores: Scores) -> list[int]:
        own = _shares(scores.fused())
        own = [
            share + _GENERAL * general for share, general in zip(own, self._generality, strict=True)
        ]
        wholes = _shares(self._server_index.scores(query))
        bests: dict[int, float] = {}
        places: Counter[int] = Counter()
        worth = [0.0] * len(own)
        for n in best_first(own):
            server = self._servers[n]
            shared = _SERVERS_BEST * bests.setdefault(server, own[n]) + _SERVER * wholes[server]
            worth[n] = (own[n] + shared) * _DECAY ** places[server] / self._costs[n] ** 0.5
            places[server] += 1
        return best_first(worth)

    def _fitting(self, order: Iterable[int], room: int, needed: set[int]) -> set[int]:
        kept = set(needed)
        room -= sum(self._costs[n] for n in needed)
        for n in order:
            if n not in kept and self._costs[n] <= room:
                room -= self._costs[n]
                kept.add(n)
        return kept


_selector: Final = lru_cache(maxsize=8)(_Selector)


def _shares(values: Sequence[float]) -> list[float]:
    """Divide each value by the greatest, and clamp negative ones to 0."""
    most = max(values, default=0)
    return [value / most if value > 0 else 0 for value in values]


def _fields(tool: Tool) -> list[Field]:
    prose = " ".join(map("".join, _PROSE.findall(tool.schema))).replace("\\n", " ")
    return [(tool.name, _NAME_WEIGHT), (tool.description, 1), (prose, _SCHEMA_WEIGHT)]


def _is_core(tool: Tool) -> bool:
    return not tool.server and tool.name.lower().replace("_", "") in CORE_TOOLS


def _server(tool: Tool) -> str:
    """Return the tool's server, which agents put in the name in one of four ways.

    They are `mcp__server__tool`, `mcp_server_tool`, `server_tool` and `server.tool`.
    """
    named = tool.server or tool.name.rpartition("__")[0]
    return named or re.split(r"[_.:/]", tool.name.removeprefix("mcp_"))[0]
