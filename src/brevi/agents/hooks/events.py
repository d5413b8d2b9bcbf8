"""The events that `brevi hook AGENT` is registered for, and what each agent's hooks cannot do."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Final, NamedTuple


class Event(NamedTuple):
    name: str
    matcher: str = ""
    """A pattern of the tools that trigger it. If empty, the setting has no `matcher`."""


AGENTS: Final = ("claude", "codex", "gemini", "opencode", "pi", "cursor")

TIMEOUT_SECONDS: Final = 30
"""The timeout that `install` writes in the agent's settings. The hook itself gives up sooner."""

EVENTS: Final[Mapping[str, tuple[Event, ...]]] = {
    "claude": (
        Event("PostToolUse", "Bash|PowerShell"),
        Event("UserPromptSubmit"),
        Event("PreCompact"),
    ),
    "codex": (Event("UserPromptSubmit"), Event("PreCompact")),
    "gemini": (Event("BeforeAgent"),),
    "cursor": (Event("beforeSubmitPrompt"), Event("preCompact")),
}
"""pi and OpenCode have a file in `agents/plugins/` instead. pi's also registers the MCP server."""

PROXY_ONLY: Final[Mapping[str, tuple[str, ...]]] = {
    "claude": ("shorten the output of a command that fails", "shorten the list of skills"),
    "codex": ("shorten command output", "shorten the list of skills"),
    "gemini": ("shorten command output", "shorten the list of skills"),
    "opencode": (),
    "pi": (),
    "cursor": (),
}
"""What the agent's hooks cannot do. Each phrase completes "Only the proxy can ..."."""

UNSUPPORTED: Final[Mapping[str, tuple[str, ...]]] = {
    "cursor": ("shorten command output", "shorten the list of skills"),
}
"""What neither a hook nor the proxy can do. Cursor sends its requests from its own servers."""
