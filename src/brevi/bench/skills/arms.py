"""The arms of the catalog benchmark: each mode, at its default settings."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from brevi.bench.skills.contract import Exposure, exposure
from brevi.bench.skills.prompt_cache import Turn
from brevi.bench.tokens import count_tokens
from brevi.catalog.entries import SKILL_MODES, RankingHints, Skill, SkillOptions, Tool, ToolOptions
from brevi.catalog.renderer import Rendering, render
from brevi.catalog.tools import select


class Shown(NamedTuple):
    text: str
    tokens: int
    exposure: Exposure


class Arm(NamedTuple):
    mode: str
    show: Callable[[str], Shown]
    """Renders the catalog for a conversation's first query."""
    converse: Callable[[Sequence[str]], tuple[list[Turn], list[str]]]
    """Returns each turn as it was first sent, and any change that would invalidate the cache."""


def skill_arms(skills: Sequence[Skill], hints: RankingHints) -> list[Arm]:
    return [_skill_arm(skills, SkillOptions(mode), hints) for mode in SKILL_MODES]


def tool_arms(tools: Sequence[Tool], hints: RankingHints) -> list[Arm]:
    """Return an arm for each mode but `drop`, which only applies the user's prefixes."""
    return [_tool_arm(tools, ToolOptions(mode), hints) for mode in ("off", "relevance")]


def _skill_arm(skills: Sequence[Skill], options: SkillOptions, hints: RankingHints) -> Arm:
    @lru_cache(maxsize=1)
    def read(rendering: Rendering) -> Shown:
        return Shown(rendering.text, count_tokens(rendering.text), exposure(skills, rendering))

    def converse(turns: Sequence[str]) -> tuple[list[Turn], list[str]]:
        each = [render(skills, turns[: n + 1], options, hints) for n in range(len(turns))]
        sent = [Turn(rendering.system, rendering.attachments[-1]) for rendering in each]
        faults = list(read(each[-1]).exposure.breaches)
        if options.mode != "hybrid" and len({turn.head for turn in sent}) > 1:
            faults.append("the system prompt changed within a conversation")
        attached = tuple(turn.attachment for turn in sent)
        if any(r.attachments != attached[: len(r.attachments)] for r in each):
            faults.append("an earlier turn changed")
        return sent, faults

    return Arm(options.mode, lambda query: read(render(skills, [query], options, hints)), converse)


def _tool_arm(tools: Sequence[Tool], options: ToolOptions, hints: RankingHints) -> Arm:
    @cache
    def written(tool: Tool) -> tuple[str, int]:
        schema = json.loads(tool.schema)
        fields = {"name": tool.name, "description": tool.description, "input_schema": schema}
        text = json.dumps(fields, ensure_ascii=False, separators=(",", ":"))
        return text, count_tokens(text)

    def text_of(kept: Sequence[Tool]) -> str:
        return "".join(written(tool)[0] for tool in kept)

    def show(query: str) -> Shown:
        kept = select(tools, [query], options, hints)
        chosen, names = set(kept), frozenset(tool.name for tool in kept)
        is_sound = kept == [tool for tool in tools if tool in chosen]
        faults = () if is_sound else ("the tools are altered or out of order",)
        tokens = sum(written(tool)[1] for tool in kept)
        return Shown(text_of(kept), tokens, Exposure(names, names, names, faults))

    def converse(turns: Sequence[str]) -> tuple[list[Turn], list[str]]:
        each = [select(tools, turns[: n + 1], options, hints) for n in range(len(turns))]
        only_grows = all(set(before) <= set(after) for before, after in pairwise(each))
        faults = [] if only_grows else ["a tool was taken away within a conversation"]
        return [Turn(text_of(kept)) for kept in each], faults

    return Arm(options.mode, show, converse)
