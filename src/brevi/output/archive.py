"""Stores the original outputs, each named by its hash and readable only by its owner.

    v1/ID           the bytes; its modification time is when it was last shortened
    v1/ID.projects  the root of each project that produced it, each ended by a NUL
    v1/ID.log       what a background process wrote after its command ended; this ID is random
    v1/ID.*.part    a write in progress
    swept           empty; its modification time is when a large archive was last swept

No lock is needed: an entry appears by a rename, and all writers of an id write the same bytes.

An agent's sandbox makes the archive read-only. An original then goes to a *spare*: an archive in a
temporary folder, which is read, expired and purged along with the main one.
"""

from __future__ import annotations

import errno
import os
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, Final

from brevi.disk import is_private_folder, owner_only, write_privately
from brevi.errors import BreviError, NotFoundError

ID_DIGITS: Final = 12

_LAYOUT: Final = "v1"
_DAY: Final = 24 * 60 * 60
_ABANDONED_SECONDS: Final = 60 * 60
_MANY_FILES: Final = 400
_SECONDS_BETWEEN_SWEEPS: Final = 10 * 60
"""A hook runs after every command, and would spend much of its time looking at many files."""
_SANDBOX_ERRORS: Final = (errno.EROFS, errno.EACCES, errno.EPERM)


class NotArchivedError(Exception):
    """The original could not be stored, so the output must not be shortened."""


def id_of(data: bytes) -> str:
    import hashlib

    return hashlib.sha256(data).hexdigest()[:ID_DIGITS]


class Archive:
    def __init__(
        self, folder: Path, megabytes: float = 1024, days: float = 14, spares: Sequence[Path] = ()
    ) -> None:
        self._folder = folder / _LAYOUT
        self._spare_folders = spares
        self._capacity = int(megabytes * (1 << 20))
        self._days = days

    def store(self, archive_id: str, data: bytes, project: Path) -> None:
        """Keep `data` under its `id_of`, and make room by removing the oldest entries."""
        if len(data) > self._capacity:
            raise NotArchivedError(f"it is larger than the archive's {self._capacity:,} bytes")
        entry = self._entry(archive_id)
        try:
            self._make_folders()
            if _holds(entry, data):
                os.utime(entry)
            else:
                _write(entry, data)
            if project not in self.projects(archive_id):
                with open(f"{entry}.projects", "ab", opener=owner_only) as file:
                    file.write(os.fsencode(project) + b"\0")
            self._prune(keep=archive_id)
        except OSError as error:
            for spare in self._spares(create=True) if error.errno in _SANDBOX_ERRORS else ():
                with suppress(NotArchivedError):
                    return spare.store(archive_id, data, project)
            raise NotArchivedError(f"{self._folder}: {error.strerror or error}") from error

    def create_log(self) -> BinaryIO:
        """Open a new file for a background process's output. It expires like an original."""
        try:
            self._make_folders()
            path = self._folder / f"{os.urandom(ID_DIGITS // 2).hex()}.log"
            return open(path, "xb", opener=owner_only)
        except OSError as error:
            for spare in self._spares(create=True) if error.errno in _SANDBOX_ERRORS else ():
                with suppress(OSError):
                    return spare.create_log()
            raise

    def refresh(self, archive_id: str) -> bool:
        """Reset an entry's age. Return whether it exists and has not expired."""
        if any(spare.refresh(archive_id) for spare in self._spares()):
            return True
        entry = self._entry(archive_id)
        try:
            if self._has_expired(entry.stat().st_mtime):
                return False
        except OSError:
            return False
        with suppress(OSError):
            os.utime(entry)
        return True

    def read(self, archive_id: str, project: Path | None = None) -> bytes:
        """Return an original. With `project`, only one that came from that root."""
        for spare in self._spares():
            with suppress(BreviError):
                return spare.read(archive_id, project)
        entry = self._entry(archive_id)
        missing = NotFoundError(
            f"no output has the id {archive_id}; it is unknown or has expired "
            f"(the archive keeps {self._days:g} days and {self._capacity / (1 << 20):g} MiB)"
        )
        if project is not None and project not in self.projects(archive_id):
            raise missing
        try:
            if self._has_expired(entry.stat().st_mtime):
                raise missing
            data = entry.read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            raise missing from None
        except OSError as error:
            raise BreviError(f"{entry}: {error.strerror}") from error
        if id_of(data) != archive_id:
            raise BreviError(f"{entry}: damaged, for its bytes no longer have this hash")
        return data

    def delete_expired(self) -> None:
        """Delete what is past its time or over the capacity. A failure waits for the next call."""
        for spare in self._spares():
            spare.delete_expired()
        with suppress(OSError):
            if len(os.listdir(self._folder)) <= _MANY_FILES or self._start_sweep():
                self._prune()

    def purge(self) -> int:
        """Delete every entry, with any unfinished write. Return how many entries there were."""
        in_spares = sum(spare.purge() for spare in self._spares())
        try:
            names = [name for name in os.listdir(self._folder) if _is_id(name[:ID_DIGITS])]
            for name in names:
                (self._folder / name).unlink(missing_ok=True)
        except (FileNotFoundError, NotADirectoryError):
            return in_spares
        except OSError as error:
            raise BreviError(f"{error.filename}: cannot be deleted: {error.strerror}") from error
        return in_spares + sum(bool(_is_id(name)) for name in names)

    def projects(self, archive_id: str) -> list[Path]:
        try:
            roots = self._entry(archive_id).with_suffix(".projects").read_bytes()
        except OSError:
            return []
        return [Path(os.fsdecode(root)) for root in roots.split(b"\0")[:-1]]

    def _spares(self, *, create: bool = False) -> Iterator[Archive]:
        for folder in self._spare_folders:
            if create:
                with suppress(OSError):
                    folder.mkdir(0o700)
            if is_private_folder(folder):
                yield Archive(folder / "archive", self._capacity / (1 << 20), self._days)

    def _entry(self, archive_id: str) -> Path:
        if not _is_id(archive_id):
            raise BreviError(f"{archive_id!r} is not an id, which is {ID_DIGITS} hex digits")
        return self._folder / archive_id

    def _has_expired(self, modified: float) -> bool:
        return time.time() - modified > self._days * _DAY

    def _make_folders(self) -> None:
        for folder in (self._folder.parent.parent, self._folder.parent, self._folder):
            folder.mkdir(0o700, parents=True, exist_ok=True)
        if os.name == "posix":
            # An existing folder may be open to other users. This fails if one of them owns it.
            self._folder.chmod(0o700)

    def _start_sweep(self) -> bool:
        """Return whether a sweep is due, and if so note that it has begun."""
        stamp = self._folder.with_name("swept")
        with suppress(OSError):
            if 0 <= time.time() - stamp.stat().st_mtime < _SECONDS_BETWEEN_SWEEPS:
                return False
        with suppress(OSError):
            stamp.touch(0o600)
        return True

    def _prune(self, keep: str = "") -> None:
        names = set(os.listdir(self._folder))
        abandoned = time.time() - _ABANDONED_SECONDS
        entries = []
        for name in names:
            if name.endswith(".projects") and name.removesuffix(".projects") in names:
                continue
            # Another process may be pruning too.
            with suppress(OSError):
                status = os.stat(path := os.path.join(self._folder, name))
                if _is_id(name.removesuffix(".log")):
                    entries.append((name == keep, status.st_mtime, name, status.st_size))
                elif _is_id(name[:ID_DIGITS]) and status.st_mtime < abandoned:
                    os.unlink(path)
        size = sum(entry[-1] for entry in entries)
        for is_kept, modified, name, bytes_held in sorted(entries):
            if is_kept or (size <= self._capacity and not self._has_expired(modified)):
                break
            size -= bytes_held
            with suppress(OSError):
                (self._folder / name).unlink()
                (self._folder / f"{name}.projects").unlink()


_is_id: Final = re.compile(f"[0-9a-f]{{{ID_DIGITS}}}").fullmatch


def _write(entry: Path, data: bytes) -> None:
    try:
        write_privately(entry, data)
    except PermissionError:
        # Windows cannot replace a file that is open, as when another writer was quicker.
        if not _holds(entry, data):
            raise


def _holds(entry: Path, data: bytes) -> bool:
    """Return whether the entry holds `data`. A missing or damaged entry does not.

    Raise if it holds another output with the same id, since a collision can be made on purpose.
    """
    import hashlib

    try:
        with entry.open("rb") as file:
            held = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return False
    if not held.startswith(entry.name):
        return False
    if held != hashlib.sha256(data).hexdigest():
        raise NotArchivedError(f"another output has the id {entry.name}")
    return True
