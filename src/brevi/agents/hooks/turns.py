"""Which skills a turn gets, when the earlier turns are out of sight.

The proxy sees a whole conversation, and a hook one prompt. So the names that were given are
remembered, and whether the task has been set. No prompt is.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Final

from brevi.agents.hooks.answering import Occasion
from brevi.agents.hooks.sessions import Given, read_given, write_given
from brevi.catalog import embedded, markup
from brevi.catalog.api import SkillCatalog
from brevi.catalog.entries import Skill, matches
from brevi.catalog.harness import own_words
from brevi.catalog.ranking import ranker
from brevi.catalog.reading import read_skills
from brevi.catalog.records import encoding_of
from brevi.catalog.settings import load_skill_settings
from brevi.cost import tokens
from brevi.folders import find_root

_LATER_SHARE: Final = 0.35
"""Of the budget, as in the mode `stable`."""
_LONGEST: Final = 10_000
"""In characters. Past this, Claude Code and Cursor put a hook's text in a file."""
_FRONT_MATTER_BYTES: Final = 8192
_FOR_THE_USER_ALONE: Final = re.compile(
    r"""^["']?disable-model-invocation["']?[ \t]*:[ \t]*["']?(?:true|yes|on|1)\b""",
    re.MULTILINE | re.IGNORECASE,
)


class Turns(SkillCatalog):
    def __init__(self, skills: Iterable[Skill], occasion: Occasion) -> None:
        mode = _mode(occasion)
        super().__init__(skills, project=occasion.folder, mode=mode, warn=occasion.warn)
        self._occasion = occasion

    def attachment(self, prompt: str, *, has_always: bool) -> str:
        """`has_always` tells that the catalog already describes the skills in `always`."""
        options, words = self._settings.options, own_words(prompt)
        if options.mode != "stable" or not words:
            return ""
        offered = {s.name: s for s in self.skills if not matches(s.name, options.never)}
        ranked = ranker(tuple(offered.values()), self._aids)(words)
        clear = [each for each in ranked if each.is_named or each.is_clear]
        given = read_given(self._occasion)
        if given.has_task or (given.names and not clear):
            due, room = [], round(options.budget * _LATER_SHARE)
            for skill, is_named, _ in clear:
                if (cost := tokens(markup.entry(skill))) <= room or is_named:
                    room -= cost
                    due.append(skill)
        else:
            due = [offered[name] for name in self.render(words).promoted]
        new: list[Skill] = []
        for skill in due:
            is_known = skill.name in given.names or (
                has_always and matches(skill.name, options.always)
            )
            if not is_known and len(markup.attachment([*new, skill])) <= _LONGEST:
                new.append(skill)
        names = (*given.names, *(skill.name for skill in new))
        # A second hook for the same turn may have answered meanwhile.
        if read_given(self._occasion) != given:
            return ""
        if (now := Given(names, given.has_task or bool(clear))) != given:
            write_given(self._occasion, now)
        return markup.attachment(new)


def loadable(folders: Iterable[Path]) -> list[Skill]:
    """Of two with one name the first wins. A broken skill is for the agent to report."""
    skills: dict[str, Skill] = {}
    for folder in folders:
        for skill in read_skills(folder, lambda _: None):
            skills.setdefault(skill.name, skill)
    return [skill for skill in skills.values() if not _is_for_the_user_alone(skill)]


def listed(instructions: str) -> list[Skill]:
    return [skill for found in embedded.in_instructions(instructions) for skill in found.skills]


def with_short_catalog(instructions: str, occasion: Occasion, always: Sequence[str] = ()) -> str:
    mode = _mode(occasion)
    if mode == "off":
        return instructions
    # From the end, so that the places of the earlier ones hold.
    for start, end, skills in reversed(embedded.in_instructions(instructions)):
        catalog = SkillCatalog(
            skills, project=occasion.folder, mode=mode, always=always, pins=False, semantic=False
        )
        instructions = instructions[:start] + catalog.render().system + instructions[end:]
    return instructions


def _mode(occasion: Occasion) -> str:
    """`hybrid` needs the catalog and the turns together, which only the proxy has."""
    mode = load_skill_settings(find_root(occasion.folder)).options.mode
    return "stable" if mode == "hybrid" else mode


def _is_for_the_user_alone(skill: Skill) -> bool:
    with open(skill.location, "rb") as file:
        start = file.read(_FRONT_MATTER_BYTES)
    front_matter = start.decode(encoding_of(start), "replace").lstrip().partition("\n---")[0]
    return bool(_FOR_THE_USER_ALONE.search(front_matter))
