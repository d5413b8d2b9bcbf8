"""From an agent's event to the reply. No fault here may cost the agent its turn or its output."""

from __future__ import annotations

import json
import threading
from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any, Final, NamedTuple

PATIENCE_SECONDS: Final = 20.0
"""Less than the agent's own limit, past which it would report a broken hook."""

Fields = Mapping[str, Any]
Warn = Callable[[str], None]


class Occasion(NamedTuple):
    """What every agent's event tells, each in its own words."""

    agent: str
    folder: Path
    session: str
    warn: Warn
    call: str = ""
    """The id of the tool's call, if the agent gives one."""


def answer(agent: str, event: bytes, folder: Path, warn: Warn) -> Fields | None:
    """Return the reply, or None to leave all as it is. `folder` stands in for the event's own."""
    replies: list[Fields | None] = []

    def work() -> None:
        try:
            replies.append(_reply(agent, event, folder, warn))
        except Exception as error:
            warn(f"the hook changed nothing: {type(error).__name__}: {error}")

    worker = threading.Thread(target=work, daemon=True)
    worker.start()
    worker.join(PATIENCE_SECONDS)
    if worker.is_alive():
        warn(f"the hook changed nothing: it took over {PATIENCE_SECONDS:g} s")
        return None
    return replies[0] if replies else None


def _reply(agent: str, data: bytes, folder: Path, warn: Warn) -> Fields | None:
    event = json.loads(data)
    if not isinstance(event, dict):
        raise ValueError("the event is not a JSON object")
    # The first of each pair is Cursor's.
    folders = [*(event.get("workspace_roots") or ())[:1], event.get("cwd")]
    session = event.get("conversation_id") or event.get("session_id") or ""
    # A command may have removed the folder that it ran in.
    start = folder / next(filter(None, folders), "")
    start = next(each for each in (start, *start.parents) if each.is_dir())
    module = import_module(f"brevi.agents.hooks.formats.{agent}")
    occasion = Occasion(agent, start, str(session), warn, str(event.get("tool_use_id") or ""))
    reply: Fields | None = module.reply(event, occasion)
    return reply
