"""The events that `brevi hook AGENT` is registered for."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Final, NamedTuple


class Event(NamedTuple):
    name: str
    matcher: str = ""
    """A pattern of the tools that trigger it. If empty, the setting has no `matcher`."""


AGENTS: Final = ("claude", "codex", "gemini", "opencode", "pi", "cursor", "copilot")

TIMEOUT_SECONDS: Final = 30
"""The timeout that `install` writes in the agent's settings. The hook itself gives up sooner."""

EVENTS: Final[Mapping[str, tuple[Event, ...]]] = {
    "claude": (
        Event("PostToolUse", "Bash|PowerShell"),
        Event("UserPromptSubmit"),
        Event("PreCompact"),
        Event("SessionStart"),
        Event("PreToolUse", "mcp__brevi__.*"),
    ),
    "codex": (Event("UserPromptSubmit"), Event("PreCompact"), Event("PostToolUse", "Bash")),
    "gemini": (Event("BeforeAgent"), Event("AfterTool", "run_shell_command")),
    "cursor": (Event("beforeSubmitPrompt"), Event("preCompact")),
    "copilot": (
        Event("postToolUse", "bash|powershell|read_bash|read_powershell"),
        Event("userPromptSubmitted"),
        Event("preCompact"),
    ),
}
"""pi and OpenCode have a file in `agents/plugins/` instead. pi's also registers the MCP server."""

TESTED: Final[Mapping[str, str]] = {
    "claude": "2.1.358",
    "codex": "0.177.3",
    "gemini": "0.72.0",
    "copilot": "1.0.102",
}
"""The versions in the live tests, for the agents whose hook relies on something undocumented."""
