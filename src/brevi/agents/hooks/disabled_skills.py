"""Which skills the user has turned off in an agent's own settings. A hook must not offer them."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Final

from brevi.agents.config import config_files, read_config
from brevi.catalog.entries import Skill

Reader = Callable[[Mapping[str, Any], Skill], Iterator[bool]]
"""Yields, for each setting in one file that applies to the skill, whether it turns it on."""


def enabled(skills: Iterable[Skill], agent: str, root: Path) -> list[Skill]:
    """Return the skills that are on. The last setting that applies to a skill decides."""
    if not (reader := _READERS.get(agent)):
        return list(skills)
    configs = [read_config(path, ["skill"]) for path in config_files(agent, root)]
    return [
        skill
        for skill in skills
        if [True, *(is_on for config in configs for is_on in reader(config, skill))][-1]
    ]


def _claude(config: Mapping[str, Any], skill: Skill) -> Iterator[bool]:
    """`off`, `name-only` and `user-invocable-only` all keep the description from the model."""
    match config.get("skillOverrides"):
        case {skill.name: state}:
            yield state == "on"


def _codex(config: Mapping[str, Any], skill: Skill) -> Iterator[bool]:
    match config:
        case {"skills": {"config": [*rules]}}:
            for rule in rules:
                match rule:
                    case {"name": skill.name, "enabled": bool(is_on)}:
                        yield is_on
                    case {"path": str(path), "enabled": bool(is_on)} if _is_file_of(skill, path):
                        yield is_on


def _gemini(config: Mapping[str, Any], skill: Skill) -> Iterator[bool]:
    match config.get("skills"):
        case {"enabled": False}:
            yield False
        case {"disabled": [*names]} if skill.name in names:
            yield False


def _copilot(config: Mapping[str, Any], skill: Skill) -> Iterator[bool]:
    match config.get("disabledSkills"):
        case [*names] if skill.name in names:
            yield False


def _opencode(config: Mapping[str, Any], skill: Skill) -> Iterator[bool]:
    match config:
        case {"permission": {"skill": str(action)}}:
            yield action != "deny"
        case {"permission": {"skill": dict(rules)}}:
            yield from (rules[name] != "deny" for name in rules if fnmatchcase(skill.name, name))


def _is_file_of(skill: Skill, path: str) -> bool:
    try:
        return os.path.samefile(os.path.expanduser(path), skill.location)
    except (OSError, ValueError):
        return False


_READERS: Final[Mapping[str, Reader]] = {
    "claude": _claude,
    "codex": _codex,
    "gemini": _gemini,
    "copilot": _copilot,
    "opencode": _opencode,
}
