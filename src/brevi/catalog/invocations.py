"""Detects which skills an agent has used, from the tools that it called."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Final

from brevi.catalog.entries import Skill
from brevi.catalog.lossless_json import compact
from brevi.catalog.providers.request import Call

# The tools that load a skill by name, in lower case, and the arguments that hold the name.
_LOADERS: Final = ("skill", "activate_skill")
_NAME: Final = re.compile(r'"(?:skill|name|command)"\s*:\s*"/?([^"]+)"')
_WRITER: Final = re.compile("write|edit|patch|replace", re.IGNORECASE)
_FILE: Final = "/SKILL.md"
_LONGEST_PATH: Final = 1024


def loaded(skills: Sequence[Skill], calls: Iterable[Call]) -> Iterator[str]:
    """Yield a skill's name each time that the agent invokes it or reads its file."""
    names = {skill.name for skill in skills}
    # Identify a SKILL.md by its folder, since an agent may use a link or a relative path.
    by_folder = {name: name for name in names} | {
        _folder(_slashed(skill.location).removesuffix(_FILE)): skill.name
        for skill in reversed(skills)
        if skill.location
    }
    for name, arguments in calls:
        if _WRITER.search(name):
            continue
        text = arguments if isinstance(arguments, str) else compact(arguments)
        if name.lower() in _LOADERS:
            yield from (found for found in _NAME.findall(text) if found in names)
        for before in _slashed(text).split(_FILE)[:-1]:
            folder = _folder(before[-_LONGEST_PATH:])
            if found := by_folder.get(folder) or by_folder.get(re.split("[\"' ]", folder)[-1]):
                yield found


def _slashed(path: str) -> str:
    return path.replace("\\\\", "/").replace("\\", "/")


def _folder(path: str) -> str:
    return path.rpartition("/")[2]
