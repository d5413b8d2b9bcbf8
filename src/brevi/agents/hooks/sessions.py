"""What each of an agent's sessions has been given: a small file of names, by a hash of its id.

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

from brevi.agents.hooks.answering import Occasion
from brevi.disk import owner_only, write_privately
from brevi.folders import user_state

_KEPT_SECONDS: Final = 14 * 24 * 3600


class Given(NamedTuple):
    names: tuple[str, ...] = ()
    has_task: bool = False
    """Whether a turn has clearly matched a skill, and so has had the whole budget."""


def read_given(occasion: Occasion) -> Given:
    """A session that cannot be read starts again, which at worst repeats some descriptions."""
    try:
        stored = json.loads(_file(occasion).read_bytes())
        return Given(tuple(stored["names"]), stored["has_task"])
    except (OSError, ValueError, LookupError, TypeError):
        return Given()


def write_given(occasion: Occasion, given: Given) -> None:
    if not occasion.session:
        return
    file = _file(occasion)
    with suppress(OSError):
        _make_folder(file.parent)
        write_privately(file, json.dumps(given._asdict()).encode())
        _sweep(file.parent)


def is_first(occasion: Occasion, *what: str) -> bool:
    """Say yes to only one of the hooks that ask the same of a session. In doubt, say yes."""
    mark = _file(occasion, *what)
    with suppress(OSError):
        _make_folder(mark.parent)
        try:
            os.close(owner_only(str(mark), os.O_CREAT | os.O_EXCL | os.O_WRONLY))
        except FileExistsError:
            return False
        _sweep(mark.parent)
    return True


def forget(occasion: Occasion) -> None:
    """After a compaction the model no longer has the descriptions."""
    _file(occasion).unlink(missing_ok=True)


def _make_folder(folder: Path) -> None:
    os.makedirs(user_state(), 0o700, exist_ok=True)
    os.makedirs(folder, 0o700, exist_ok=True)


def _sweep(folder: Path) -> None:
    for file in folder.iterdir():
        if file.stat().st_mtime < time.time() - _KEPT_SECONDS:
            file.unlink()


def _file(occasion: Occasion, *what: str) -> Path:
    key = sha256(json.dumps([occasion.agent, occasion.session, *what]).encode()).hexdigest()[:32]
    return user_state() / "sessions" / "v1" / key
