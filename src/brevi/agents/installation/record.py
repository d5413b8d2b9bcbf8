"""`installed.json`: what each file held before the first install, so that `uninstall` restores it.

Entries are recognised by their commands. Without a record, `uninstall` removes only those that are
exactly as `install` writes them.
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


class FileRecord(msgspec.Struct):
    """A file as it was before the first install."""

    existed: bool = False
    bare: str | None = None
    """Its text, if it held no setting."""
    empty: dict[str, str] = {}
    """The white space inside each empty table or list that now holds an entry."""
    supplied: list[str] = []
    """The settings that it lacked, and that an entry needs."""
    own: dict[str, list[str]] = {}
    """The entries that the user already had. For each, the text that an install may replace."""
    checksum: int | None = None
    """The checksum of the plugin as `install` last wrote it, to detect the user's edits."""


class Record(msgspec.Struct):
    version: int = _FORMAT
    files: dict[str, FileRecord] = {}
    folders: list[str] = []
    """The folders that `install` created."""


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


def commit(
    file: files.File, record: Record, writes: list[files.Write], *, is_uninstall: bool
) -> None:
    """Make the writes, keep the record in step, and remove the folders that are no longer used."""
    targets = [write.file.target for write in writes] + [file.target]
    folders = {Path(folder) for folder in record.folders if os.path.isdir(folder)}
    folders.update(folder for target in targets for folder in files.missing_folders(target))
    record.folders = sorted(map(str, folders))
    data = json.dumps(msgspec.to_builtins(record)).encode() if record.files else None
    own = [files.Write(file, data, private=True)] if data != file.data else []
    # If the process is killed part way, the record must still cover every file that has changed.
    files.write_all(writes + own if is_uninstall else own + writes)
    files.remove_if_empty(folders)
