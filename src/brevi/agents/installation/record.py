"""What `uninstall` cannot tell from a file: whether the user had it, or an empty table in it.

Entries are known by their commands, so all else works without this record.
"""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Final

import msgspec

from brevi.agents.installation import files
from brevi.errors import BreviError
from brevi.folders import user_state

_FORMAT: Final = 1


class Before(msgspec.Struct):
    """A file as it was before the first install."""

    existed: bool = False
    bare: str | None = None
    """Its text, if it held no setting."""
    empty: dict[str, str] = {}
    """The white space inside each empty table or list that now holds an entry."""
    supplied: list[str] = []
    """The settings that it lacked, and that an entry needs."""


class Record(msgspec.Struct):
    version: int = _FORMAT
    files: dict[str, Before] = {}
    folders: list[str] = []
    """Those that an install made."""


def load() -> tuple[files.File, Record]:
    file = files.read(user_state() / "installed.json")
    if file.data is None:
        return file, Record()
    try:
        written = json.loads(file.text)
        if isinstance(written, dict) and (version := written.get("version")) != _FORMAT:
            raise BreviError(f"{file.name}: version is {version!r}, but this Brevi reads {_FORMAT}")
        return file, msgspec.convert(written, Record)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise BreviError(f"{file.name}: is damaged, and may be deleted: {error}") from None


def commit(file: files.File, record: Record, writes: list[files.Write]) -> None:
    """Make the writes, keep the record in step, and remove the folders that are no longer used."""
    targets = [write.file.target for write in writes] + [file.target]
    folders = {Path(folder) for folder in record.folders if os.path.isdir(folder)}
    folders.update(folder for target in targets for folder in files.missing_folders(target))
    record.folders = sorted(map(str, folders))
    data = json.dumps(msgspec.to_builtins(record)).encode() if record.files else None
    own = [files.Write(file, data, private=True)] if data != file.data else []
    files.write_all(own + writes)
    files.remove_if_empty(folders)
