"""Reads an agent's own settings from a hook, which must be quick and must never fail."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Final

from brevi import jsonc
from brevi.agent_folders import project_folder, user_folder

_FILES: Final[Mapping[str, tuple[str, ...]]] = {
    "claude": ("settings.json", "settings.local.json"),
    "codex": ("hooks.json", "config.toml"),
    "gemini": ("settings.json",),
    "opencode": ("opencode.json", "opencode.jsonc"),
    "pi": ("settings.json",),
    "cursor": ("hooks.json",),
    "copilot": ("settings.json", "copilot/settings.json", "copilot/settings.local.json"),
}
_LARGEST_FILE: Final = 4 << 20


def config_files(agent: str, root: Path) -> list[Path]:
    """Return the user's files and then the project's. A later file overrides an earlier one."""
    folders = [user_folder(agent), *([root] if agent == "opencode" else [])]
    folders.append(project_folder(agent, root))
    files = [folder / name for folder in folders for name in _FILES[agent]]
    if agent == "copilot":
        files += [file for folder in folders for file in sorted(folder.glob("hooks/*.json"))]
    return files


def read_config(path: Path, words: Iterable[str]) -> dict[str, Any]:
    """Parse a file of TOML, or of JSON with comments, if it has any of these lower-case words.

    A file that cannot be read or parsed counts as empty.
    """
    try:
        if not path.is_file() or path.stat().st_size > _LARGEST_FILE:
            return {}
        data = path.read_bytes()
        text = data.decode(json.detect_encoding(data), errors="replace")
        if not any(map(text.lower().__contains__, words)):
            return {}
        if path.suffix == ".toml":
            import tomllib

            return tomllib.loads(text)
        settings = jsonc.loads(text)
    except (OSError, ValueError, RecursionError):
        return {}
    return settings if isinstance(settings, dict) else {}
