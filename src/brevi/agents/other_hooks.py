"""Finds another hook that handles the result of a command.

Such a hook may hide a secret. Claude Code and Codex give each hook the original and keep one reply,
so Brevi's could bring the secret back, and so could `recall` in any agent. Brevi cannot tell what
another hook does, so it leaves the result alone.
"""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Final

from brevi.agent_folders import user_folder
from brevi.agents.config import config_files, read_config

_CLAUDE_MANAGED: Final = {
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": r"C:\Program Files\ClaudeCode",
}
_SHELLS: Final = ("bash", "powershell")
_OWN_COMMAND: Final = re.compile(r"brevi\S* hook \w+\Z")


def find_other_hook(agent: str, root: Path) -> Path | None:
    """Return the file that registers one in Claude Code, Codex or Copilot CLI."""
    if agent not in ("claude", "codex", "copilot"):
        return None
    for path in _claude_files(root) if agent == "claude" else config_files(agent, root):
        if has_other_hook(read_config(path, ["posttooluse"]), "PostToolUse", *_SHELLS):
            return path
    return None


def has_other_hook(config: Mapping[str, Any], event: str, *tools: str) -> bool:
    """Whether the agent waits for a hook besides Brevi's at this event of any of these tools."""
    return any(
        not (hook.get("async") is True or _is_brevis(hook))
        for name, groups in _table(config.get("hooks")).items()
        if name.lower() == event.lower()
        for group in _tables(groups)
        if any(_matches(str(group.get("matcher") or "*"), tool) for tool in tools)
        # Copilot has no groups: each hook has its own matcher.
        for hook in _tables(group.get("hooks", [group]))
    )


def _claude_files(root: Path) -> Iterator[Path]:
    # The settings are those of the folder in which Claude Code was started.
    folders = [root, Path(os.environ.get("CLAUDE_PROJECT_DIR") or root)]
    files = [file for folder in folders for file in config_files("claude", folder)]
    managed = Path(_CLAUDE_MANAGED.get(sys.platform, "/etc/claude-code"))
    files += [managed / "managed-settings.json", *sorted(managed.glob("managed-settings.d/*.json"))]
    is_enabled: dict[str, object] = {}
    for file in dict.fromkeys(files):
        yield file
        is_enabled |= _table(read_config(file, ["enabledplugins"]).get("enabledPlugins"))
    installed = read_config(user_folder("claude") / "plugins/installed_plugins.json", ["plugins"])
    for name, copies in _table(installed.get("plugins")).items():
        for copy in _tables(copies) if is_enabled.get(name) else ():
            folder = Path(str(copy.get("installPath")))
            yield from (folder / ".claude-plugin/plugin.json", *sorted(folder.glob("hooks/*.json")))


def _is_brevis(hook: Mapping[str, Any]) -> bool:
    arguments = hook["args"] if isinstance(hook.get("args"), list) else []
    return bool(_OWN_COMMAND.search(" ".join(map(str, [hook.get("command"), *arguments]))))


def _matches(matcher: str, tool: str) -> bool:
    """A matcher is a pattern or a list of names. One that is neither, such as `*`, matches."""
    try:
        return bool(re.search(re.sub(r" *[,|] *", "|", matcher), tool, re.IGNORECASE))
    except re.error:
        return True


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _tables(value: object) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []
