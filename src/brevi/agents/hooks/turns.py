"""Chooses a turn's skills without seeing the earlier turns.

The proxy sees a whole conversation, but a hook sees one prompt. So the session's state holds the
skills that were already described, and whether a turn has set the task. It holds no prompt.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Final

from brevi.agents.hooks.dispatch import HookContext
from brevi.agents.hooks.sessions import SessionState, read_state, write_state
from brevi.catalog import embedded, markup
from brevi.catalog.api import SkillCatalog
from brevi.catalog.entries import Skill, matches
from brevi.catalog.harness import own_words
from brevi.catalog.loaders import read_skills
from brevi.catalog.ranking import ranker
from brevi.catalog.records import encoding_of
from brevi.catalog.settings import load_skill_settings
from brevi.cost import tokens
from brevi.folders import find_root

_LATER_SHARE: Final = 0.35
"""The share of the budget that each later turn gets, as in the mode `stable`."""
_LONGEST: Final = 10_000
"""In characters. Past this, Claude Code and Cursor put a hook's text in a file."""
_FRONT_MATTER_BYTES: Final = 8192
_NOT_MODEL_INVOCABLE: Final = re.compile(
    r"""^["']?disable-model-invocation["']?[ \t]*:[ \t]*["']?(?:true|yes|on|1)\b""",
    re.MULTILINE | re.IGNORECASE,
)


class Turns(SkillCatalog):
    def __init__(self, skills: Iterable[Skill], context: HookContext) -> None:
        mode = _mode(context)
        super().__init__(skills, project=context.folder, mode=mode, warn=context.warn)
        self._context = context

    def attachment(self, prompt: str, *, has_always: bool) -> str:
        """Return the text to add. `has_always` means that the catalog describes `always`."""
        options, words = self._settings.options, own_words(prompt)
        if options.mode != "stable" or not words:
            return ""
        offered = {s.name: s for s in self.skills if not matches(s.name, options.never)}
        ranked = ranker(tuple(offered.values()), self._hints)(words)
        clear = [each for each in ranked if each.is_named or each.is_clear]
        state = read_state(self._context)
        if state.has_task or (state.names and not clear):
            due, room = [], round(options.budget * _LATER_SHARE)
            for skill, is_named, _ in clear:
                if (cost := tokens(markup.entry(skill))) <= room or is_named:
                    room -= cost
                    due.append(skill)
        else:
            due = [offered[name] for name in self.render(words).promoted]
        new: list[Skill] = []
        for skill in due:
            is_known = skill.name in state.names or (
                has_always and matches(skill.name, options.always)
            )
            if not is_known and len(markup.attachment([*new, skill])) <= _LONGEST:
                new.append(skill)
        names = (*state.names, *(skill.name for skill in new))
        # A second hook for the same turn may have answered meanwhile.
        if read_state(self._context) != state:
            return ""
        if (now := SessionState(names, state.has_task or bool(clear))) != state:
            write_state(self._context, now)
        return markup.attachment(new)


def loadable(folders: Iterable[Path]) -> list[Skill]:
    """Return the skills that the model may load. The first of a name wins; bad ones are skipped."""
    skills: dict[str, Skill] = {}
    for folder in folders:
        for skill in read_skills(folder, lambda _: None):
            skills.setdefault(skill.name, skill)
    return [skill for skill in skills.values() if not _is_user_only(skill)]


def listed(instructions: str) -> list[Skill]:
    return [skill for found in embedded.in_instructions(instructions) for skill in found.skills]


def with_short_catalog(instructions: str, context: HookContext, always: Sequence[str] = ()) -> str:
    mode = _mode(context)
    if mode == "off":
        return instructions
    # Go backwards, so that the offsets of the earlier catalogs stay valid.
    for start, end, skills in reversed(embedded.in_instructions(instructions)):
        catalog = SkillCatalog(
            skills, project=context.folder, mode=mode, always=always, pins=False, semantic=False
        )
        instructions = instructions[:start] + catalog.render().system + instructions[end:]
    return instructions


def _mode(context: HookContext) -> str:
    """`hybrid` needs the catalog and the turns together, which only the proxy has."""
    mode = load_skill_settings(find_root(context.folder)).options.mode
    return "stable" if mode == "hybrid" else mode


def _is_user_only(skill: Skill) -> bool:
    with open(skill.location, "rb") as file:
        start = file.read(_FRONT_MATTER_BYTES)
    front_matter = start.decode(encoding_of(start), "replace").lstrip().partition("\n---")[0]
    return bool(_NOT_MODEL_INVOCABLE.search(front_matter))
