"""Reading and printing for `brevi hook`. Nothing here imports click."""

from __future__ import annotations

import sys
from contextlib import suppress
from pathlib import Path

from brevi.agents.hooks.answering import answer
from brevi.cli.printing import print_json, warn


def answer_standard_input(folder: Path, agent: str) -> None:
    """It always ends with 0: to an agent, 2 means that the prompt or the result is refused."""
    with suppress(OSError):
        event = sys.stdin.buffer.read() if sys.stdin else b""
        if reply := answer(agent, event, folder, warn):
            print_json(reply)
