"""Replacing a file so that a reader, a full disk or a crash sees either the old or the new one.

The new bytes are staged beside the target, and then renamed over it:

    NAME.HEX.part/              only its owner may enter it
    NAME.HEX.part/.gitignore    hides the folder from git
    NAME.HEX.part/new           the new bytes

A file of settings may hold a token, so the staged copy must not outlive the write. On Linux it has
no name until just before the rename, so it vanishes with the process. SIGTERM and SIGHUP wait until
the folder is gone. After SIGKILL or a power cut, the next write of that file removes what is left.
"""

from __future__ import annotations

import errno
import os
import re
import shutil
import signal
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Final

from brevi.errors import BreviError

_DESCRIPTORS: Final = Path("/proc/self/fd")


def replace_file(target: Path, data: bytes, *, private: bool = False) -> None:
    """Write a file whole or not at all. A link at `target` is replaced, not followed."""
    remove_abandoned(target)
    with staged(target, data, private=private) as commit:
        commit()


def write_output(path: Path, data: bytes, *, private: bool = False) -> None:
    """Write to a path that the user named, which may be a link, a device or a pipe."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)
        elif path.exists() and not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        else:
            replace_file(Path(os.path.realpath(path)), data, private=private)
    except OSError as error:
        raise BreviError(f"{path}: {error.strerror or error}") from error


@contextmanager
def staged(target: Path, data: bytes, *, private: bool = False) -> Iterator[Callable[[], None]]:
    """Write a new file with `target`'s mode and owner. Yield a function that puts it in its place.

    If there is no such file yet, `private` makes the new one readable by its owner alone.
    """
    old = target.stat() if target.is_file() and not target.is_symlink() else None
    folder = target.with_name(f"{target.name}.{os.urandom(8).hex()}.part")
    new, mode = folder / "new", 0o600 if private or old else 0o666
    with ExitStack() as stack:
        stack.enter_context(_termination_deferred())
        stack.enter_context(_folder_lock(target.parent, exclusive=False))
        # On Windows, 0o700 would also keep the new file from inheriting its folder's access.
        folder.mkdir(0o700 if os.name == "posix" else 0o777)
        stack.callback(_remove, folder)
        (folder / ".gitignore").write_bytes(b"*\n")
        unnamed = _create_unnamed(folder, mode, stack)
        path = new if unnamed is None else _DESCRIPTORS / str(unnamed)
        with open(path, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if old:
                _copy_owner_and_mode(old, path)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())

        def commit() -> None:
            if unnamed is not None:
                # Any `src_dir_fd` makes Python call linkat, which follows the link in /proc.
                os.link(path, new, src_dir_fd=unnamed)
            os.replace(new, target)

        yield commit


def _create_unnamed(folder: Path, mode: int, stack: ExitStack) -> int | None:
    """Return the descriptor of a new file with no name, where the system has such files."""
    if sys.platform == "linux" and _DESCRIPTORS.is_dir():
        with suppress(OSError):
            descriptor = os.open(folder, os.O_TMPFILE | os.O_RDWR, mode)
            stack.callback(os.close, descriptor)
            return descriptor
    return None


def remove_abandoned(target: Path) -> None:
    """Remove what killed writes of `target` left, unless a write is under way in its folder."""
    is_staged = re.compile(rf"{re.escape(target.name)}\.[0-9a-f]{{16}}\.part").fullmatch
    with suppress(OSError), _folder_lock(target.parent, exclusive=True):
        for name in filter(is_staged, os.listdir(target.parent)):
            _remove(target.with_name(name))


def _remove(path: Path) -> None:
    with suppress(OSError):
        if path.is_dir() and not path.is_symlink():
            # First, so that git never sees the copy without the .gitignore.
            (path / "new").unlink(missing_ok=True)
            shutil.rmtree(path)
        else:
            path.unlink()


def _copy_owner_and_mode(old: os.stat_result, path: Path) -> None:
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(path, old.st_uid, old.st_gid)
    os.chmod(path, stat.S_IMODE(old.st_mode))


@contextmanager
def _folder_lock(folder: Path, *, exclusive: bool) -> Iterator[None]:
    """Writers share the lock. Asking for it exclusively raises `BlockingIOError` if one has it.

    Where folders cannot be locked, a write that races with another may fail, and loses nothing.
    """
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            try:
                descriptor = os.open(folder, os.O_RDONLY)
                stack.callback(os.close, descriptor)
                fcntl.flock(
                    descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB if exclusive else fcntl.LOCK_SH
                )
            except BlockingIOError:
                raise
            except OSError:
                pass
        yield


@contextmanager
def _termination_deferred() -> Iterator[None]:
    with ExitStack() as stack:
        if sys.platform != "win32":
            before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTERM, signal.SIGHUP})
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield
