"""Reads and prints for `brevi hook`, without importing click."""

from __future__ import annotations

import sys
from contextlib import suppress
from pathlib import Path

from brevi.agents.hooks.dispatch import answer
from brevi.cli.printing import print_json, warn


def answer_standard_input(folder: Path, agent: str) -> None:
    """Never fail: an agent takes exit code 2 to mean that the prompt or result is blocked."""
    with suppress(OSError):
        event = sys.stdin.buffer.read() if sys.stdin else b""
        if reply := answer(agent, event, folder, warn):
            print_json(reply)
