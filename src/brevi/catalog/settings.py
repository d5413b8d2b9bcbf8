"""The `[skills]` and `[tools]` tables of the settings.

A project's brevi.toml is untrusted, because it comes with the clone. It may only add to `always`
and `protect`, or set a mode to `off`. Any other value could hide a skill or a tool from the model,
so it is ignored. Even a larger budget changes what fits.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Final, NamedTuple

from brevi.catalog.entries import SKILL_MODES, TOOL_MODES, SkillOptions, ToolOptions
from brevi.settings import (
    Check,
    Setting,
    checked,
    comma_separated,
    number,
    on_or_off,
    patterns,
    read_table,
    switch,
    text,
    users_only,
)

TAILS: Final = ("names", "short")


class SkillSettings(NamedTuple):
    options: SkillOptions
    semantic: bool = False
    """Whether the ranking of skills and tools also uses the embedding model."""
    model_folder: Path | None = None
    pins: bool = True


def _one_of(choices: tuple[str, ...]) -> Check:
    def check(value: object) -> object:
        if value not in choices:
            raise ValueError(f"must be {', '.join(choices[:-1])} or {choices[-1]}, not {value!r}")
        return value

    return check


def _tokens(value: object) -> int:
    if type(value) is not int or value < 0:
        raise ValueError(f"must be a whole number of tokens, not {value!r}")
    return value


def _names(value: object) -> tuple[str, ...]:
    """Drop empty items. A trailing comma leaves one, and as a prefix it would match every name."""
    return tuple(filter(None, patterns(value)))


def _folder(value: object) -> Path | None:
    written = text(os.fspath(value) if isinstance(value, os.PathLike) else value)
    return Path(os.path.expanduser(written)) if written else None


def _projects_semantic(value: object) -> bool:
    if switch(value):
        raise ValueError("cannot be turned on in a project's file: it may download a model")
    return False


_users_setting: Final = partial(Setting, project_value="ignored")

_SKILLS: Final = {
    "mode": _users_setting("BREVI_SKILLS_MODE", _one_of(SKILL_MODES), harmless=("off",)),
    "budget": _users_setting("BREVI_SKILLS_BUDGET", _tokens, number),
    "always": Setting("BREVI_SKILLS_ALWAYS", _names, comma_separated, project_value="adds"),
    "never": _users_setting("BREVI_SKILLS_NEVER", _names, comma_separated),
    "tail": _users_setting("BREVI_SKILLS_TAIL", _one_of(TAILS)),
    "pins": _users_setting("BREVI_SKILLS_PINS", switch, on_or_off),
    "semantic": _users_setting("BREVI_SKILLS_SEMANTIC", switch, on_or_off, _projects_semantic),
    "model_folder": Setting("BREVI_SKILLS_MODEL_FOLDER", _folder, from_project=users_only),
}
_TOOLS: Final = {
    "mode": _users_setting("BREVI_TOOLS_MODE", _one_of(TOOL_MODES), harmless=("off",)),
    "budget": _users_setting("BREVI_TOOLS_BUDGET", _tokens, number),
    "drop": _users_setting("BREVI_TOOLS_DROP", _names, comma_separated),
    "protect": Setting("BREVI_TOOLS_PROTECT", _names, comma_separated, project_value="adds"),
}


def load_skill_settings(
    root: Path | None, warn: Callable[[str], None] | None = None, **flags: object
) -> SkillSettings:
    values = _with_flags(read_table(root, "skills", _SKILLS, warn), "skills", _SKILLS, flags)
    options = {name: values.pop(name) for name in SkillOptions._fields if name in values}
    return SkillSettings(SkillOptions(**options), **values)


def load_tool_options(
    root: Path | None, warn: Callable[[str], None] | None = None, **flags: object
) -> ToolOptions:
    values = _with_flags(read_table(root, "tools", _TOOLS, warn), "tools", _TOOLS, flags)
    return ToolOptions(**values)


def _with_flags(
    values: dict[str, Any], table: str, settings: Mapping[str, Setting], flags: Mapping[str, object]
) -> dict[str, Any]:
    """Apply the flags that are not None. A list extends the setting's list."""
    for name, flag in flags.items():
        if flag is not None:
            value = checked(f"{table}.{name}", settings[name].check, flag)
            values[name] = values.get(name, ()) + value if isinstance(value, tuple) else value
    return values
