"""Where `brevi hook AGENT` is registered, and what each agent leaves to the proxy."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Final, NamedTuple


class Event(NamedTuple):
    name: str
    matcher: str = ""
    """Which tools it is for. With none, the setting has no `matcher`."""


AGENTS: Final = ("claude", "codex", "gemini", "opencode", "pi", "cursor")

TIMEOUT_SECONDS: Final = 30
"""For the agent's settings. Gemini CLI counts in milliseconds. The hook gives up sooner."""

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

LEFT_TO_THE_PROXY: Final[Mapping[str, tuple[str, ...]]] = {
    "claude": ("shorten the output of a command that fails", "shorten the list of skills"),
    "codex": ("shorten command output", "shorten the list of skills"),
    "gemini": ("shorten command output", "shorten the list of skills"),
    "opencode": (),
    "pi": (),
    "cursor": (),
}
"""What the agent's hooks cannot do. Each goes on from "only the proxy can"."""

OUT_OF_REACH: Final[Mapping[str, tuple[str, ...]]] = {
    "cursor": ("shorten command output", "shorten the list of skills"),
}
"""What neither can do: Cursor's requests leave from its own servers, not from this machine."""
