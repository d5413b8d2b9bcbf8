"""Separates the user's own words from the text that the agent adds to the user's messages."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from brevi.catalog.markup import ATTACHMENT_TAG

_REMINDER: Final = "system-reminder"

# The tags of elements that an agent adds to a message.
_TAGS: Final = (
    ATTACHMENT_TAG,
    # Claude Code and OpenCode
    *(_REMINDER, "task-notification", "ide_opened_file", "ide_selection"),
    *("local-command-caveat", "local-command-stdout", "local-command-stderr"),
    *("bash-stdout", "bash-stderr"),
    # Codex
    *("environment_context", "user_instructions", "user_shell_command", "turn_aborted", "skill"),
    # Gemini CLI
    *("session_context", "hook_context"),
)

# A text that starts with one of these was written entirely by the agent.
_OPENINGS: Final = (
    # Claude Code
    *("Base directory for this skill:", "[Request interrupted by user"),
    # Codex
    "# AGENTS.md instructions",
    # Gemini CLI
    "This is the Gemini CLI. We are setting up the context",
    # pi
    "Attached image(s) from tool result",
)

_ELEMENT: Final = re.compile(f"<({'|'.join(_TAGS)})>")
_LEADING_REMINDER: Final = re.compile(rf"\s*<{_REMINDER}>(.*?)</{_REMINDER}>", re.DOTALL)


def own_words(text: str) -> str:
    if text.lstrip().startswith(_OPENINGS):
        return ""
    pieces, position, unclosed = [], 0, set()
    for opening in _ELEMENT.finditer(text):
        closing = f"</{opening[1]}>"
        if opening.start() < position or closing in unclosed:
            continue
        if (end := text.find(closing, opening.end())) < 0:
            unclosed.add(closing)
        else:
            pieces.append(text[position : opening.start()])
            position = end + len(closing)
    return "".join([*pieces, text[position:]]).strip()


def reminders(text: str) -> Iterator[tuple[int, int]]:
    """Yield the spans inside the `<system-reminder>` elements at the start of the text.

    A reminder that follows the user's own words is a quotation.
    """
    position = 0
    while reminder := _LEADING_REMINDER.match(text, position):
        yield reminder.span(1)
        position = reminder.end()
