"""Which of each agent's files hold its servers and its hooks."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Final

from brevi.agent_folders import project_folder, user_folder
from brevi.agents.hooks.events import AGENTS, EVENTS, TIMEOUT_SECONDS
from brevi.agents.installation.entries import Hooks, Server
from brevi.agents.installation.launchers import Shell
from brevi.agents.installation.targets import Plugin, Settings
from brevi.errors import BreviError

Target = Settings | Plugin
Choices = tuple[Target, ...]
"""The files that an agent reads for one purpose. A new entry goes in the first that exists, or
else in the last."""

TITLES: Final = {
    "claude": "Claude Code",
    "codex": "Codex",
    "gemini": "Gemini CLI",
    "opencode": "OpenCode",
    "pi": "pi",
    "cursor": "Cursor",
}

_WINDOWS_SHELLS: Final[dict[str, Shell]] = {
    "claude": "sh",
    "codex": "cmd",
    "gemini": "powershell",
    "cursor": "powershell",
}
_STDIO: Final = {"type": "stdio"}


def layout(agent: str, root: Path | None) -> list[Choices]:
    """Return the files of the project at `root`, or the user's files if `root` is None."""
    if agent not in AGENTS:
        raise BreviError(f"{agent!r} is not an agent; there are {', '.join(AGENTS)}")
    folder = project_folder(agent, root) if root else user_folder(agent).absolute()
    servers: Choices
    match agent:
        case "claude":
            paths = [root / ".mcp.json"] if root else _claude_state(folder)
            servers = tuple(Settings(path, Server("mcpServers", _STDIO)) for path in paths)
            return [servers, *_hooks(agent, folder / "settings.json")]
        case "codex":
            servers = (Settings(folder / "config.toml", Server("mcp_servers")),)
            return [servers, *_hooks(agent, folder / "hooks.json")]
        case "gemini":
            servers = (Settings(folder / "settings.json", Server("mcpServers"), comments=True),)
            return [servers, *_hooks(agent, folder / "settings.json")]
        case "cursor":
            # Cursor starts the user's servers in the home folder.
            arguments = ("mcp",) if root else ("-C", "${workspaceFolder}", "mcp")
            server = Server("mcpServers", _STDIO, arguments)
            servers = (Settings(folder / "mcp.json", server, comments=True),)
            return [servers, *_hooks(agent, folder / "hooks.json")]
        case "opencode":
            server = Server("mcp", {"type": "local"}, one_list=True)
            servers = tuple(
                Settings(holder / name, server, comments=True)
                for holder in ([folder, root] if root else [folder])
                for name in ("opencode.jsonc", "opencode.json")
            )
            return [servers, (Plugin(folder / "plugins/brevi.js", "opencode.js"),)]
        case _:
            return [(Plugin(folder / "extensions/brevi.ts", "pi.ts"),)]


def _claude_state(folder: Path) -> list[Path]:
    """Return the paths of Claude Code's state file, the older one first.

    The newer one is beside Claude Code's folder, or inside it if the folder was moved.
    """
    holder = folder if os.environ.get("CLAUDE_CONFIG_DIR") else folder.parent
    return [folder / ".config.json", holder / ".claude.json"]


def _hooks(agent: str, path: Path) -> list[Choices]:
    matchers = {event.name: event.matcher for event in EVENTS.get(agent, ())}
    shell = _WINDOWS_SHELLS[agent] if os.name == "nt" else "sh"
    fields: dict[str, object] = {"timeout": TIMEOUT_SECONDS}
    if agent == "gemini":
        fields = {"name": "brevi", "timeout": TIMEOUT_SECONDS * 1000}
    hooks = Hooks(agent, matchers, shell, fields, flat=agent == "cursor")
    return [(Settings(path, hooks, comments=agent in ("gemini", "cursor")),)] if matchers else []
