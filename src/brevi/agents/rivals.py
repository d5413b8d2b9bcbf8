"""Finding another program that does the same work inside an agent. Two would cut a text twice.

A rival counts when the agent's own settings load it. Being on the PATH, or being named in a
permission or a comment, is not enough.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Final, NamedTuple

from brevi.agents.config import config_files, read_config
from brevi.homes import project_folder, user_folder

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


class Rival(NamedTuple):
    name: str
    shortens: str
    """Either "output" or "skills". The hook stands down from that work alone."""
    path: Path
    """The file that loads it."""


def find_rivals(agent: str, root: Path) -> tuple[Rival, ...]:
    """Return each rival once, from the project at `root` and then from the user's settings."""
    found: dict[str, Rival] = {}
    for path, loaded in _loaded(agent, root):
        for name, word, shortens in _KNOWN:
            if word in loaded and _is_named(word, loaded):
                found.setdefault(name, Rival(name, shortens, path))
    return tuple(found.values())


def _is_named(word: str, loaded: str) -> bool:
    """A folder on the way, as in /home/rtk/format.sh, is not what is loaded. But some keep scripts
    of ordinary names in a folder of their own, as in .tokf/hooks/pre-tool-use.sh."""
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
                if key in ("command", "source") or not isinstance(inner, str):
                    pending.append(key if inner is True else inner)
