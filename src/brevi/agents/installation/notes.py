"""The notes that `install` prints: what the user still has to do or should know."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Final

from brevi.agents import gemini_settings
from brevi.agents.installation.layouts import TITLES
from brevi.agents.other_hooks import find_other_hook
from brevi.agents.other_shorteners import find_shorteners
from brevi.agents.proxy_setups import PROXY_SETUPS

_ASKS: Final = {
    "claude": "Claude Code will ask before it first uses each of Brevi's tools.",
    "codex": "Codex skips a new or changed hook until you trust it: type /hooks there.",
    "gemini": "Gemini CLI starts the server only in a folder that you trust, and asks before it "
    "uses a tool.",
    "cursor": "Cursor will ask before it uses a tool, and may ask you to enable the server.",
    "copilot": "Copilot CLI may ask before it uses one of Brevi's tools.",
}
_ASKS_IN_A_PROJECT: Final = {
    "claude": "Claude Code will ask you to trust this folder and approve its server.",
    "codex": "Codex reads .codex/ only in a project that you trust.",
    "gemini": "Gemini CLI will warn once about the project's new hooks.",
    "pi": "pi loads .pi/extensions only in a project that you trust.",
    "cursor": "Cursor runs the project's hooks only in a workspace that you trust.",
    "copilot": "Copilot CLI loads the project's hooks and server only in a folder that you trust.",
}
_UNSUPPORTED: Final = {
    "cursor": "shorten command output or shorten the list of skills",
    "copilot": "shorten the list of skills",
}
"""These agents send their requests to their makers' servers, so they cannot use the proxy."""


def install_notes(agent: str, root: Path, project: bool) -> Iterator[str]:
    if project and agent in _ASKS_IN_A_PROJECT:
        yield _ASKS_IN_A_PROJECT[agent]
    if agent in _ASKS:
        yield _ASKS[agent]
    if setup := PROXY_SETUPS.get(agent):
        yield (
            f"Only the proxy can {setup.needed_to}. To use it, keep the first command running in"
            f" your project, and start {TITLES[agent]} with the second:\n"
            f"  brevi proxy --upstream https://{setup.host}\n  {setup.start}\n{setup.caveat}"
        )
    if agent in _UNSUPPORTED:
        yield f"In {TITLES[agent]}, neither a hook nor the proxy can {_UNSUPPORTED[agent]}."
    yield from skipped_work(agent, root)


def skipped_work(agent: str, root: Path) -> Iterator[str]:
    """Say what the hook leaves undone because of the agent's other settings."""
    for shortener in find_shorteners(agent, root):
        yield (
            f"{shortener.name} is installed ({shortener.path}), so Brevi's hook leaves the"
            f" {shortener.shortens} to it."
        )
    if path := find_other_hook(agent, root):
        whose = "a passing command's" if agent == "claude" else "command"
        yield (
            f"Brevi's hook leaves {whose} output alone, because {path} has another PostToolUse"
            " hook, which may hide secrets in it. See docs/agents.md."
        )
    if agent == "gemini" and (obstacle := gemini_settings.obstacle(root)):
        yield f"Brevi's hook leaves command output alone, because {obstacle}."
