"""Knowing, without taking a snapshot, that the last one still holds.

A witness is shown each folder before it is listed and each file before it is read, and says later
whether any has changed since. Neither kind runs in the background, so neither can be late. A
witness in doubt says yes, which costs a snapshot.
"""

from __future__ import annotations

import os
import sys
import time
from contextlib import suppress
from typing import Final

_COARSE_TICK_NS: Final = 2_000_000_000
_FINE_TICK_NS: Final = 100_000_000
"""Well above the tick of any file system whose times have a fraction of a second."""

# From inotify(7).
_MODIFY, _ATTRIB, _CLOSE_WRITE = 0x2, 0x4, 0x8
_ENTRIES: Final = 0x40 | 0x80 | 0x100 | 0x200
"""Moved from, moved to, created and deleted."""
_ITSELF: Final = _ATTRIB | 0x400 | 0x800 | 0x02000000
"""Also deleted or moved, and the flag that follows no link."""

_LOCAL_SYSTEMS: Final = {
    0xEF53: "ext",
    0x58465342: "xfs",
    0x9123683E: "btrfs",
    0xF2F52010: "f2fs",
    0x2FC12FC1: "zfs",
    0x01021994: "tmpfs",
    0x794C7630: "overlay",
}
"""By their numbers in statfs(2). On a shared or a network disk the kernel misses others' writes."""

_SHARE_OF_WATCHES: Final = 4
"""The user's editor needs watches too: take a quarter at most."""


class Stamps:
    """Compares each path's size and times with what they were. It works everywhere."""

    def __init__(self) -> None:
        self._stamps: dict[str, tuple[int, ...] | None] = {}
        self._is_unsure = False

    def see(self, location: str, *, is_folder: bool = False) -> None:
        now = time.time_ns()
        stamp = self._stamps[location] = _stamp(location)
        for moment in stamp[:2] if stamp else ():
            # Another save within the same tick would leave the times as they are.
            tick = _FINE_TICK_NS if moment % 1_000_000_000 else _COARSE_TICK_NS
            self._is_unsure |= abs(now - moment) < tick

    def saw_change(self) -> bool:
        stamps = self._stamps
        return self._is_unsure or list(map(_stamp, stamps)) != list(stamps.values())

    def close(self) -> None:
        self._is_unsure = True


class Events(Stamps):
    """Asks Linux, which queues an event before the call that caused it returns.

    What cannot be watched is stamped. Files are watched as well as their folders, because a write
    through another hard link is told only to the file.
    """

    def __init__(self) -> None:
        import ctypes

        super().__init__()
        with open("/proc/sys/fs/inotify/max_user_watches", "rb") as file:
            self._room = int(file.read()) // _SHARE_OF_WATCHES
        self._libc = ctypes.CDLL(None)
        self._system = (ctypes.c_ulong * 32)()
        self._devices: dict[int, bool] = {}
        descriptor = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        if descriptor < 0:
            raise OSError("inotify is not available")
        self._queue = open(descriptor, "rb", buffering=0)  # noqa: SIM115

    def see(self, location: str, *, is_folder: bool = False) -> None:
        mask = _ITSELF | (_ENTRIES if is_folder else _MODIFY | _CLOSE_WRITE)
        path = os.fsencode(location)
        can_watch = self._room > 0 and self._is_local(path)
        if can_watch and self._libc.inotify_add_watch(self._queue.fileno(), path, mask) >= 0:
            self._room -= 1
        else:
            super().see(location)

    def saw_change(self) -> bool:
        self._is_unsure = self._is_unsure or self._queue.read(4096) is not None
        return super().saw_change()

    def close(self) -> None:
        super().close()
        self._queue.close()

    def _is_local(self, path: bytes) -> bool:
        try:
            device = os.lstat(path).st_dev
        except OSError:
            return False
        if device not in self._devices:
            is_known = self._libc.statfs(path, self._system) == 0
            self._devices[device] = is_known and self._system[0] & 0xFFFFFFFF in _LOCAL_SYSTEMS
        return self._devices[device]


def best_witness() -> Stamps:
    if sys.platform == "linux":
        with suppress(ImportError, OSError, AttributeError):
            return Events()
    return Stamps()


def _stamp(location: str) -> tuple[int, ...] | None:
    try:
        status = os.lstat(location)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
