"""Reads an agent's files, and replaces several of them as one transaction."""

from __future__ import annotations

import codecs
import os
import stat
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Final, NamedTuple

from brevi.atomic import staged
from brevi.disk import read_bounded, target_within
from brevi.errors import BreviError

_MOST_BYTES: Final = 50_000_000
_ENCODINGS: Final = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    b"": "utf-8",
}


class File(NamedTuple):
    name: str
    """The name to use in messages."""
    target: Path
    """Its real path, with links resolved."""
    data: bytes | None
    """None if it does not exist."""

    @property
    def text(self) -> str:
        try:
            return (self.data or b"").removeprefix(self._mark).decode(*self._codec)
        except UnicodeDecodeError as error:
            raise BreviError(f"{self.name}: is not valid {error.encoding}") from None

    def encoded(self, text: str) -> bytes:
        return self._mark + text.encode(*self._codec)

    @property
    def _mark(self) -> bytes:
        return next(mark for mark in _ENCODINGS if (self.data or b"").startswith(mark))

    @property
    def _codec(self) -> tuple[str, str]:
        encoding = _ENCODINGS[self._mark]
        return encoding, "surrogateescape" if encoding == "utf-8" else "strict"


class Write(NamedTuple):
    file: File
    data: bytes | None
    """None deletes the file."""
    private: bool
    """Whether a new file is for its owner alone."""


def read(path: Path, root: Path | None = None) -> File:
    """Read a file. With a `root` it belongs to that project, and may not link out of it."""
    name = path.relative_to(root).as_posix() if root else str(path)
    target = target_within(root, name) if root else Path(os.path.realpath(path))
    return File(name, target, read_bounded(target, name, _MOST_BYTES))


def missing_folders(target: Path) -> list[Path]:
    return [folder for folder in target.parents if not os.path.lexists(folder)]


def refuse_if_read_only(file: File) -> None:
    """Refuse a read-only file, even for root, whom the system would allow to write it."""
    if file.data is None:
        return
    writers = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
    if not (os.access(file.target, os.W_OK) and file.target.stat().st_mode & writers):
        raise BreviError(f"{file.name}: is read-only")


def write_all(writes: Sequence[Write]) -> None:
    """Stage every file, check that none has changed, then replace them. Roll back on failure."""
    made = {folder for write in writes for folder in missing_folders(write.file.target)}
    try:
        with ExitStack() as stack:
            commits = [_stage(write, stack) for write in writes]
            for file, _, _ in writes:
                if read_bounded(file.target, file.name, _MOST_BYTES) != file.data:
                    raise BreviError(f"{file.name}: another program changed it; try again")
            with ExitStack() as undoing:
                for write, commit in zip(writes, commits, strict=True):
                    _replace(write.file, commit)
                    undoing.callback(_restore, write)
                undoing.pop_all()
    finally:
        remove_if_empty(made)


def remove_if_empty(folders: set[Path]) -> None:
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            folder.rmdir()


def _replace(file: File, commit: Callable[[], None]) -> None:
    """Replace or delete a file. This fails if it is a mount, or on Windows is open elsewhere."""
    try:
        commit()
    except OSError as error:
        cause = f"{error.strerror}; is it a mount, or open in another program?"
        raise BreviError(f"{file.name}: cannot be replaced: {cause}") from error


def _restore(write: Write) -> None:
    with ExitStack() as stack:
        _replace(write.file, _stage(write._replace(data=write.file.data), stack))


def _stage(write: Write, stack: ExitStack) -> Callable[[], None]:
    file = write.file
    if write.data is None:
        return file.target.unlink
    try:
        file.target.parent.mkdir(parents=True, exist_ok=True)
        return stack.enter_context(staged(file.target, write.data, private=write.private))
    except OSError as error:
        raise BreviError(f"{file.name}: cannot be written: {error.strerror}") from error
