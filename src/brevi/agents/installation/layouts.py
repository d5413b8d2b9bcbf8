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
    "copilot": "Copilot CLI",
}

_STDIO: Final = {"type": "stdio"}

_SERVERS_VARIABLES: Final = [
    *("BREVI_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "CODEX_HOME"),
    *("BREVI_ALLOW_HOME", "BREVI_ARCHIVE_DAYS", "BREVI_ARCHIVE_MEGABYTES", "BREVI_JOBS"),
    *("BREVI_EXCLUDE", "BREVI_INCLUDE", "BREVI_DEPENDENCIES", "BREVI_VIRTUALENV"),
    *("BREVI_IGNORE_EXTRA", "BREVI_IGNORE_KEEP", "PYTHONPATH"),
]
"""Codex gives a server only the variables that its entry names. Without these, the server could
use another archive than the commands do, or index other files."""


def layout(agent: str, root: Path | None) -> list[Choices]:
    """Return the files of the project at `root`, or the user's files if `root` is None."""
    if agent not in AGENTS:
        raise BreviError(f"{agent!r} is not an agent; there are {', '.join(AGENTS)}")
    folder = project_folder(agent, root) if root else user_folder(agent).absolute()
    servers: Choices
    match agent:
        case "claude":
            paths = [root / ".mcp.json"] if root else _claude_state(folder)
            server = Server("mcpServers", _STDIO, defaults={"alwaysLoad": True})
            servers = tuple(Settings(path, server) for path in paths)
            return [servers, *_hooks(agent, folder / "settings.json")]
        case "codex":
            server = Server("mcp_servers", defaults={"env_vars": _SERVERS_VARIABLES})
            servers = (Settings(folder / "config.toml", server),)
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
        case "copilot":
            fields = {"type": "local", "tools": ["*"]}
            server = Server("mcpServers", fields, defaults={"deferTools": "never"})
            servers = (Settings(folder / ("mcp.json" if root else "mcp-config.json"), server),)
            return [servers, *_hooks(agent, folder / "hooks/brevi.json")]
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


def hook_shell(agent: str) -> Shell:
    """On Windows, Claude Code uses Git Bash or else PowerShell, so its hook asks for neither."""
    if os.name != "nt":
        return "sh"
    return "none" if agent == "claude" else "powershell"


def _claude_state(folder: Path) -> list[Path]:
    """Return the paths of Claude Code's state file, the older one first.

    The newer one is beside Claude Code's folder, or inside it if the folder was moved.
    """
    holder = folder if os.environ.get("CLAUDE_CONFIG_DIR") else folder.parent
    return [folder / ".config.json", holder / ".claude.json"]


def _hooks(agent: str, path: Path) -> list[Choices]:
    matchers = {event.name: event.matcher for event in EVENTS.get(agent, ())}
    fields: dict[str, object] = {"timeout": TIMEOUT_SECONDS}
    if agent == "gemini":
        fields = {"name": "brevi", "timeout": TIMEOUT_SECONDS * 1000}
    elif agent == "copilot":
        fields = {"type": "command", "timeoutSec": TIMEOUT_SECONDS}
    hooks = Hooks(agent, matchers, hook_shell(agent), fields, flat=agent in ("cursor", "copilot"))
    return [(Settings(path, hooks, comments=agent in ("gemini", "cursor")),)] if matchers else []
