"""Detects other programs that shorten output or skills, so that nothing is shortened twice.

A program counts when the agent's own settings load it. Being on the PATH, or being named in a
permission or a comment, is not enough.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Final, NamedTuple

from brevi.agent_folders import project_folder, user_folder
from brevi.agents.config import config_files, read_config

_KNOWN: Final = (
    # Its name, how its program or package is written, and what it shortens.
    ("RTK", "rtk", "output"),
    ("Headroom", "headroom", "output"),
    ("lean-ctx", "lean-ctx", "output"),
    ("context-mode", "context-mode", "output"),
    ("tokf", "tokf", "output"),
    ("squeez", "squeez", "output"),
    ("pi-skill-optimizer", "pi-skill-optimizer", "skills"),
)

_PLUGIN_FOLDERS: Final[Mapping[str, tuple[str, ...]]] = {
    "opencode": ("plugins", "plugin"),
    "pi": ("extensions",),
    "gemini": ("extensions",),
}
_LOADING_KEYS: Final = ("hooks", "enabledPlugins", "plugin", "plugins", "packages", "extensions")


class Shortener(NamedTuple):
    name: str
    shortens: str
    """Either "output" or "skills". Brevi's hook skips only that work."""
    path: Path
    """The file that loads it."""


def find_shorteners(agent: str, root: Path) -> tuple[Shortener, ...]:
    """Return each program once, from the project at `root` and then from the user's settings."""
    found: dict[str, Shortener] = {}
    for path, loaded in _loaded(agent, root):
        for name, word, shortens in _KNOWN:
            if word in loaded and _is_named(word, loaded):
                found.setdefault(name, Shortener(name, shortens, path))
    return tuple(found.values())


def _is_named(word: str, loaded: str) -> bool:
    """Whether a command runs the program `word`.

    A parent folder does not count, as in /home/rtk/format.sh. The program's own folder of hooks
    does, as in .tokf/hooks/pre-tool-use.sh.
    """
    itself = rf"{word}(?![a-z0-9])(?![\w.-]*/\S)"
    its_folder = rf"(?<!/home/)(?<!/users/){word}/(?:[\d.]+/)?hooks/"
    return bool(re.search(rf"(?<![a-z0-9])(?:{itself}|{its_folder})", loaded.replace("\\", "/")))


def _loaded(agent: str, root: Path) -> Iterator[tuple[Path, str]]:
    for path in reversed(config_files(agent, root)):
        settings = read_config(path, (word for _, word, _ in _KNOWN))
        for key in _LOADING_KEYS:
            yield from ((path, text.lower()) for text in _names(settings.get(key)))
    folders = [project_folder(agent, root), user_folder(agent)]
    for plugins in (folder / name for folder in folders for name in _PLUGIN_FOLDERS.get(agent, ())):
        try:
            yield from ((plugins / name, name.lower()) for name in sorted(os.listdir(plugins)))
        except OSError:
            continue


def _names(value: object) -> Iterator[str]:
    """Yield the commands and packages in a setting, and the keys that are switched on."""
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            for key, inner in value.items():
                if key in ("command", "bash", "powershell", "source") or not isinstance(inner, str):
                    pending.append(key if inner is True else inner)
