"""Parses a hook event and passes it to its agent's module.

Any error or timeout results in no reply, so the agent goes on with its original prompt or output.
"""

from __future__ import annotations

import json
import threading
import time
from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any, Final, NamedTuple

from brevi.windows import native_path

TIME_LIMIT_SECONDS: Final = 20.0
"""This is below the agent's own timeout, after which the agent would report a broken hook."""

PROBE: Final = b'{"brevi": "doctor"}'
"""`doctor` sends this event, and the hook sends it back."""

Fields = Mapping[str, Any]
Warn = Callable[[str], None]


class UnexpectedError(Exception):
    """The agent does not behave as the tested version does. `doctor` reports the last of these."""


class HookContext(NamedTuple):
    """The fields that all agents' events have, under common names."""

    agent: str
    folder: Path
    session: str
    warn: Warn
    call: str = ""
    """The id of the tool's call, if the agent gives one."""


def answer(agent: str, event: bytes, folder: Path, warn: Warn) -> Fields | None:
    """Return the reply, or None to change nothing. `folder` is used if the event names none."""
    replies: list[Fields | None] = []

    def work() -> None:
        try:
            replies.append(_reply(agent, event, folder, warn))
        except Exception as error:
            warn(f"the hook changed nothing: {type(error).__name__}: {error}")

    worker = threading.Thread(target=work, daemon=True)
    worker.start()
    worker.join(TIME_LIMIT_SECONDS)
    if worker.is_alive():
        warn(f"the hook changed nothing: it took over {TIME_LIMIT_SECONDS:g} s")
        return None
    return replies[0] if replies else None


def _reply(agent: str, data: bytes, folder: Path, warn: Warn) -> Fields | None:
    event = json.loads(data)
    if not isinstance(event, dict):
        raise ValueError("the event is not a JSON object")
    if event == json.loads(PROBE):
        return event
    # The first key of each kind is Cursor's, and `sessionId` is Copilot's.
    folders = [*(event.get("workspace_roots") or ())[:1], event.get("cwd")]
    session = event.get("conversation_id") or event.get("session_id") or event.get("sessionId")
    # A command may have removed the folder that it ran in.
    start = folder / native_path(next(filter(None, folders), ""))
    start = next(each for each in (start, *start.parents) if each.is_dir())
    module = import_module(f"brevi.agents.hooks.formats.{agent}")
    context = HookContext(
        agent, start, str(session or ""), warn, str(event.get("tool_use_id") or "")
    )
    try:
        reply: Fields | None = module.reply(event, context)
    except UnexpectedError as error:
        from brevi.agents.hooks.sessions import mismatch_key, write_note

        write_note(mismatch_key(agent), f"on {time.strftime('%Y-%m-%d')}, {error}")
        raise
    return reply
