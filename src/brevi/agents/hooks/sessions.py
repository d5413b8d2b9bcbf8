"""Remembers which skills each session has been given, in a small file named by a hash of its id.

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
    file = _file(context)
    with suppress(OSError):
        _make_folder(file.parent)
        write_privately(file, json.dumps(state._asdict()).encode())
        _sweep(file.parent)


def is_first(context: HookContext, *what: str) -> bool:
    """Return True to only the first hook of a session that asks with `what`, or on an error."""
    mark = _file(context, *what)
    with suppress(OSError):
        _make_folder(mark.parent)
        try:
            os.close(owner_only(str(mark), os.O_CREAT | os.O_EXCL | os.O_WRONLY))
        except FileExistsError:
            return False
        _sweep(mark.parent)
    return True


def forget(context: HookContext) -> None:
    """Clear the state, because after a compaction the model no longer has the descriptions."""
    _file(context).unlink(missing_ok=True)


def _make_folder(folder: Path) -> None:
    os.makedirs(user_state(), 0o700, exist_ok=True)
    os.makedirs(folder, 0o700, exist_ok=True)


def _sweep(folder: Path) -> None:
    for file in folder.iterdir():
        if file.stat().st_mtime < time.time() - _KEPT_SECONDS:
            file.unlink()


def _file(context: HookContext, *what: str) -> Path:
    key = sha256(json.dumps([context.agent, context.session, *what]).encode()).hexdigest()[:32]
    return user_state() / "sessions" / "v1" / key
