"""Where each agent keeps its own files, for the user and in a project."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Final

_HOMES: Final[Mapping[str, tuple[str, str, str]]] = {
    # For each agent: the variable that overrides its base folder, the default base, and the path
    # from there.
    "claude": ("CLAUDE_CONFIG_DIR", ".claude", ""),
    "codex": ("CODEX_HOME", ".codex", ""),
    "copilot": ("COPILOT_HOME", ".copilot", ""),
    "gemini": ("GEMINI_CLI_HOME", "", ".gemini"),
    "opencode": ("XDG_CONFIG_HOME", ".config", "opencode"),
    "pi": ("PI_CODING_AGENT_DIR", ".pi/agent", ""),
}


def user_folder(agent: str) -> Path:
    variable, usual, rest = _HOMES.get(agent, ("", f".{agent}", ""))
    moved = variable and os.path.expanduser(os.environ.get(variable, ""))
    return Path(moved or Path(os.path.expanduser("~"), usual), rest)


def project_folder(agent: str, root: Path) -> Path:
    return root / (".github" if agent == "copilot" else f".{agent}")
