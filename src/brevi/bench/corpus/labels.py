"""Derives labels from what an agent did. They show what it used, not necessarily what it needed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Final

from brevi.bench.corpus.sessions import Event, Output, Prompt, Said, SkillUse

_QUOTED: Final = re.compile(r"`([^`\n]+)`")
_SHORTEST_QUOTE: Final = 12
_MOST_QUOTES: Final = 20


def skills_used(events: Sequence[Event]) -> Iterator[tuple[str, list[SkillUse]]]:
    """Yield each prompt with the skills that were loaded before the next prompt."""
    prompt = ""
    uses: list[SkillUse] = []
    for event in (*events, Prompt("")):
        if isinstance(event, SkillUse):
            uses.append(event)
        elif isinstance(event, Prompt):
            if prompt and uses:
                yield prompt, uses
            prompt, uses = event.text, []


def replies(events: Sequence[Event]) -> Iterator[tuple[Output, str]]:
    """Yield each output with the agent's next message."""
    waiting: list[Output] = []
    for event in (*events, Said("")):
        if isinstance(event, Output):
            waiting.append(event)
        elif isinstance(event, Said):
            yield from ((output, event.text) for output in waiting)
            waiting = []


def quotations(reply: str, output: str, command: str) -> tuple[str, ...]:
    """Return the reply's lines and `spans` that are in the output, and not in the command.

    This uses none of Brevi's own patterns for important lines, or Brevi would be grading itself.
    """
    pieces = dict.fromkeys(map(str.strip, (*_QUOTED.findall(reply), *reply.splitlines())))
    words = (p for p in pieces if len(p) >= _SHORTEST_QUOTE and any(map(str.isalpha, p)))
    return tuple(piece for piece in words if piece in output and piece not in command)[
        :_MOST_QUOTES
    ]
