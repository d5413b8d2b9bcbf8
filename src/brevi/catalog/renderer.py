"""Builds the text that replaces a skill catalog, in each mode."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Final, NamedTuple

from brevi.catalog import markup
from brevi.catalog.entries import NO_HINTS, RankingHints, Skill, SkillOptions, matches
from brevi.catalog.ranking import Ranked, ranker
from brevi.cost import tokens

_CUT: Final = "A description that ends with … is cut; `brevi skills search WORDS` prints it whole."
_NAMES: Final = (
    "A skill with no description here can be loaded too; `brevi skills search WORDS` finds it."
)
_STABLE: Final = (
    "Every skill's name. Relevant descriptions come with the user's turns; "
    "`brevi skills search WORDS` finds others."
)

_LEAST_ROOM: Final = 16
_PINS_SHARE: Final = 0.25
_LATER_SHARE: Final = 0.35
"""The share of the budget for each turn after the one that set the task."""


class Rendering(NamedTuple):
    system: str
    """The text that replaces the catalog."""
    attachments: tuple[str, ...]
    """The text that is added to each turn."""
    promoted: tuple[str, ...]
    """The names of the skills whose whole description is shown."""

    @property
    def text(self) -> str:
        return "\n".join(filter(None, (self.system, *self.attachments)))


def render(
    skills: Sequence[Skill],
    turns: Sequence[str],
    options: SkillOptions,
    hints: RankingHints = NO_HINTS,
) -> Rendering:
    nothing = ("",) * len(turns)
    if options.mode == "off":
        return Rendering(markup.full_catalog(skills), nothing, _names(skills))
    shown = tuple(skill for skill in skills if not matches(skill.name, options.never))
    always = [skill for skill in shown if matches(skill.name, options.always)]
    if options.mode == "stable":
        return _stable(shown, always, turns, options.budget, hints)

    whole, is_short = always, True
    if options.mode == "hybrid":
        relevant = next(filter(None, map(ranker(shown, hints), reversed(turns))), ())
        pinned = _pinned(shown, always, options.budget, hints)
        whole = always + pinned
        whole += _best(_others(relevant, whole), options.budget - _cost(pinned))
        is_short = not relevant or options.tail == "short"
    descriptions = {skill: markup.short(skill.description) for skill in shown if is_short}
    descriptions |= {skill: skill.description for skill in whole}
    system = markup.catalog(shown, descriptions, _CUT if is_short else _NAMES)
    return Rendering(system, nothing, _names(whole))


def _stable(
    skills: tuple[Skill, ...],
    always: list[Skill],
    turns: Sequence[str],
    budget: int,
    hints: RankingHints,
) -> Rendering:
    """Attach each relevant description to the first turn that needs it.

    A turn's attachment never depends on a later turn, so the prompt cache stays valid.
    """
    described = list(always)
    attachments = []
    has_begun, spent = False, 0
    for number, relevant in enumerate(map(ranker(skills, hints), turns)):
        new = [] if number else _pinned(skills, always, budget, hints)
        if has_begun:
            # Skills that were described earlier count against the budget too, so a turn on the same
            # task adds nothing.
            clear = (each for each in relevant if each.is_named or each.is_clear)
            new = [s for s in _best(clear, round(budget * _LATER_SHARE)) if s not in described]
        else:
            # Vague opening turns share one budget. The first clear turn gets a full one.
            has_begun = any(each.is_named or each.is_clear for each in relevant)
            room = budget - _cost(new) - (0 if has_begun else spent)
            new += _best(_others(relevant, described + new), room)
            spent += _cost(new)
        described += new
        attachments.append(markup.attachment(new))
    return Rendering(_every_name(skills, tuple(always)), tuple(attachments), _names(described))


@lru_cache(maxsize=8)
def _every_name(skills: tuple[Skill, ...], always: tuple[Skill, ...]) -> str:
    return markup.catalog(skills, {skill: skill.description for skill in always}, _STABLE)


def _best(candidates: Iterable[Ranked], room: int) -> list[Skill]:
    """Take skills in order while they fit. A skill that the user named is always taken."""
    chosen = []
    for skill, is_named, _ in candidates:
        if room < _LEAST_ROOM and not is_named:
            break
        cost = _cost([skill])
        if skill.description and (cost <= room or is_named):
            room -= cost
            chosen.append(skill)
    return chosen


def _others(candidates: Iterable[Ranked], described: Collection[Skill]) -> Iterator[Ranked]:
    known = set(described)
    return (each for each in candidates if each.skill not in known)


def _pinned(
    skills: Sequence[Skill], always: list[Skill], budget: int, hints: RankingHints
) -> list[Skill]:
    pins = (Ranked(skill) for name in hints.pinned for skill in skills if skill.name == name)
    return _best(_others(pins, always), round(budget * _PINS_SHARE))


def _cost(skills: Iterable[Skill]) -> int:
    return sum(tokens(markup.entry(skill)) for skill in skills)


def _names(skills: Iterable[Skill]) -> tuple[str, ...]:
    return tuple(skill.name for skill in skills)
