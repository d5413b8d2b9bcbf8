"""File helpers that the capabilities share: private files, bounded reads and untrusted links."""

from __future__ import annotations

import os
import stat
import sys
from pathlib import Path

from brevi.errors import BreviError


def owner_only(path: str, flags: int) -> int:
    """An `opener` for `open`: a file that it creates is closed to others from the start."""
    return os.open(path, flags, 0o600)


def make_private(path: Path) -> None:
    """Take away any access that the group and others have to an existing file or folder."""
    mode = stat.S_IMODE(os.stat(path).st_mode)
    if os.name == "posix" and mode & 0o077:
        os.chmod(path, mode & ~0o077)


def is_private_folder(path: Path) -> bool:
    """Whether it is a real folder, not a link, that only this user can enter."""
    try:
        status = os.lstat(path)
    except OSError:
        return False
    is_own = sys.platform == "win32" or (
        status.st_uid == os.getuid() and not status.st_mode & 0o077
    )
    return is_own and stat.S_ISDIR(status.st_mode)


def read_bounded(target: Path, name: str, most: int) -> bytes | None:
    """Return a regular file of up to `most` bytes, or None if there is no such file."""
    try:
        status = target.stat()
        if not stat.S_ISREG(status.st_mode):
            raise BreviError(f"{name}: is not a regular file")
        if status.st_size > most:
            raise BreviError(f"{name}: is larger than {most:,} bytes")
        return target.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise BreviError(f"{name}: cannot be read: {error.strerror}") from error


def write_privately(path: Path, data: bytes) -> None:
    """Write a private file in one of Brevi's own folders, whole or not at all.

    It is quicker than `atomic.replace_file`, but the folder's owner must sweep up `NAME.*.part`.
    """
    part = path.with_name(f"{path.name}.{os.urandom(8).hex()}.part")
    try:
        with open(part, "xb", opener=owner_only) as file:
            file.write(data)
        os.replace(part, path)
    finally:
        part.unlink(missing_ok=True)


def target_within(root: Path, name: str) -> Path:
    """Resolve a project's file. Links came with the clone, so they may not lead out of it."""
    target = Path(os.path.realpath(root / name))
    if not target.is_relative_to(root):
        raise BreviError(f"{name}: is a symbolic link that leads outside the project")
    if ".git" in map(str.lower, target.relative_to(root).parts):
        raise BreviError(f"{name}: is a symbolic link into git's own folder")
    return target


def is_junction(entry: os.DirEntry[str]) -> bool:
    """Whether an entry is a Windows junction, which looks like a folder. Its parent is no link."""
    return os.name == "nt" and os.path.realpath(entry) != os.path.normpath(entry)
