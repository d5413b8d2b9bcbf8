"""What the hooks remember, in small files that are named by a hash of the agent and its session.

The main file holds the skills that the session was given. A *note* is one line of text, for a later
hook, the MCP server or `doctor`.

Where Brevi is installed both for the user and in the project, two hooks answer each event at once.
"""

from __future__ import annotations

import json
import os
import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Final, NamedTuple

from brevi.agents.hooks.dispatch import HookContext
from brevi.disk import owner_only, write_privately
from brevi.folders import user_state

_KEPT_SECONDS: Final = 14 * 24 * 3600

Key = tuple[str, ...]
"""Names a note: the agent, its session or "" for all, and what the note is about."""


class SessionState(NamedTuple):
    names: tuple[str, ...] = ()
    has_task: bool = False
    """Whether a turn has clearly matched a skill, and so has had the whole budget."""


def read_state(context: HookContext) -> SessionState:
    """Return an empty state if the file cannot be read. At worst, descriptions are repeated."""
    try:
        stored = json.loads(_file(context).read_bytes())
        return SessionState(tuple(stored["names"]), stored["has_task"])
    except (OSError, ValueError, LookupError, TypeError):
        return SessionState()


def write_state(context: HookContext, state: SessionState) -> None:
    if not context.session:
        return
    _write(_file(context), json.dumps(state._asdict()))


def write_note(key: Key, text: str) -> None:
    _write(_named(*key), text)


def read_note(key: Key) -> str:
    try:
        return os.fsdecode(_named(*key).read_bytes())
    except OSError:
        return ""


def delete_note(key: Key) -> None:
    with suppress(OSError):
        _named(*key).unlink()


def folder_key(call: str) -> Key:
    """The note that tells the MCP server which folder Claude Code is in as it makes a call."""
    return "claude", "", "folder", call


def mismatch_key(agent: str) -> Key:
    """The note that tells `doctor` what the hook last failed to recognise."""
    return agent, "", "mismatch"


def is_first(context: HookContext, *what: str) -> bool:
    """Return True to only the first hook of a session that asks with `what`, or on an error."""
    mark = _file(context, *what)
    with suppress(OSError):
        _make_folder(mark.parent)
        try:
            os.close(owner_only(str(mark), os.O_CREAT | os.O_EXCL | os.O_WRONLY))
        except FileExistsError:
            return False
        sweep(mark.parent)
    return True


def forget(context: HookContext) -> None:
    """Clear the state, because after a compaction the model no longer has the descriptions."""
    _file(context).unlink(missing_ok=True)


def sweep(folder: Path, kept_seconds: int = _KEPT_SECONDS) -> None:
    oldest = time.time() - kept_seconds
    for file in list(os.scandir(folder)):
        # Another hook may be sweeping too.
        with suppress(OSError):
            if file.stat().st_mtime < oldest:
                os.unlink(file)


def _make_folder(folder: Path) -> None:
    os.makedirs(user_state(), 0o700, exist_ok=True)
    os.makedirs(folder, 0o700, exist_ok=True)


def _write(file: Path, text: str) -> None:
    with suppress(OSError):
        _make_folder(file.parent)
        write_privately(file, os.fsencode(text))
        sweep(file.parent)


def _file(context: HookContext, *what: str) -> Path:
    return _named(context.agent, context.session, *what)


def _named(*parts: str) -> Path:
    key = sha256(json.dumps(parts).encode()).hexdigest()[:32]
    return user_state() / "sessions" / "v1" / key
