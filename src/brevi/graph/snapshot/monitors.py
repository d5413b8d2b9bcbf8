"""Monitors, which say which of the watched files and folders have changed.

Watch a path first and read it afterwards, and no change is missed. A monitor has no thread: it asks
the system when it is called, so it is never late. If it is unsure of a path, it reports a change.

A path starts at the root, or is absolute. A folder's path ends with `/`, and the root's is empty.
"""

from __future__ import annotations

import os
import struct
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Final

_TICK_NS: Final = 100_000_000
"""Well above the clock tick of any file system whose times are not coarse."""
_COARSE_TICK_NS: Final = 2_000_000_000
_COARSE_UNIT_NS: Final = 10_000_000
"""FAT, exFAT, HFS+ and ext3 store coarse times, which are multiples of this."""

# From inotify(7).
_EVENT: Final = struct.Struct("iI4xI")
_MODIFY, _ATTRIB, _CLOSE_WRITE = 0x2, 0x4, 0x8
_MOVED_FROM, _MOVED_TO, _CREATE, _DELETE = 0x40, 0x80, 0x100, 0x200
_DELETE_SELF, _MOVE_SELF, _Q_OVERFLOW, _DONT_FOLLOW = 0x400, 0x800, 0x4000, 0x02000000
_MASK_ADD: Final = 0x20000000
_ANY_PATH: Final = _ATTRIB | _DELETE_SELF | _MOVE_SELF | _DONT_FOLLOW | _MASK_ADD
_FILE_MASK: Final = _ANY_PATH | _MODIFY | _CLOSE_WRITE
_FOLDER_MASK: Final = _ANY_PATH | _MOVED_FROM | _MOVED_TO | _CREATE | _DELETE

_LOCAL_SYSTEMS: Final = {
    0xEF53: "ext",
    0x58465342: "xfs",
    0x9123683E: "btrfs",
    0xF2F52010: "f2fs",
    0x2FC12FC1: "zfs",
    0x01021994: "tmpfs",
    0x794C7630: "overlay",
}
"""By their numbers in statfs(2). On a network disk, inotify misses other machines' writes."""

_SHARE_OF_WATCHES: Final = 4
"""The user's editor needs inotify watches too, so Brevi takes a quarter at most."""

_UNSURE: Final = (0,)


class PollingMonitor:
    """Compares each path's size, times and inode with what they were. It works everywhere."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._stamps: dict[str, tuple[str, tuple[int, ...] | None]] = {}

    def watch(self, path: str) -> None:
        """Start to watch a path, or start again after it has changed."""
        now, location = time.time_ns(), self._locate(path)
        stamp = _stamp(location)
        if stamp:
            is_coarse = all(moment % _COARSE_UNIT_NS == 0 for moment in stamp[:2])
            # Another save within the same tick would leave the times as they are.
            tick = _COARSE_TICK_NS if is_coarse else _TICK_NS
            is_recent = any(abs(now - moment) < tick for moment in stamp[:2])
            # FAT does not update a folder's time when its entries change.
            if is_recent or (is_coarse and _is_folder(path)):
                stamp = _UNSURE
        self._stamps[path] = location, stamp

    def unwatch(self, path: str) -> None:
        self._stamps.pop(path, None)

    def changed(self) -> set[str]:
        """Return the paths that have changed since `watch` was last called for them."""
        return {path for path, (at, stamp) in self._stamps.items() if _stamp(at) != stamp}

    def close(self) -> None:
        self._stamps.clear()

    def _locate(self, path: str) -> str:
        # With a final slash, the system would follow a link.
        return os.path.join(self._root, path.removesuffix("/")) if path else str(self._root)


class InotifyMonitor(PollingMonitor):
    """Asks Linux, which queues an event before the call that caused it returns.

    It polls the paths that inotify cannot watch. It watches files as well as their folders, because
    only the file gets the event for a write through another hard link.
    """

    def __init__(self, root: Path) -> None:
        import ctypes

        super().__init__(root)
        with open("/proc/sys/fs/inotify/max_user_watches", "rb") as file:
            self._most_watches = int(file.read()) // _SHARE_OF_WATCHES
        self._libc = ctypes.CDLL(None)
        self._statfs = (ctypes.c_ulong * 32)()
        self._local_devices: dict[int, bool] = {}
        self._watches: dict[str, int] = {}
        self._paths: dict[int, list[str]] = {}
        """Hard links to one file share a watch."""
        self._changed: set[str] = set()
        descriptor = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        if descriptor < 0:
            raise OSError("inotify is not available")
        self._queue = open(descriptor, "rb", buffering=0)  # noqa: SIM115

    def watch(self, path: str) -> None:
        location = os.fsencode(self._locate(path))
        mask = _FOLDER_MASK if _is_folder(path) else _FILE_MASK
        has_room = path in self._watches or len(self._paths) < self._most_watches
        watch = -1
        if has_room and self._is_local(location):
            watch = self._libc.inotify_add_watch(self._queue.fileno(), location, mask)
        self._changed.discard(path)
        # Removing a watch queues an event, so setting all watches anew could overflow the queue.
        if watch == self._watches.get(path):
            return
        self.unwatch(path)
        if watch < 0:
            super().watch(path)
        else:
            self._watches[path] = watch
            self._paths.setdefault(watch, []).append(path)

    def unwatch(self, path: str) -> None:
        super().unwatch(path)
        self._changed.discard(path)
        if (watch := self._watches.pop(path, None)) is not None:
            self._paths[watch].remove(path)
            if not self._paths[watch]:
                del self._paths[watch]
                self._libc.inotify_rm_watch(self._queue.fileno(), watch)

    def changed(self) -> set[str]:
        while events := self._queue.read(65536):
            offset = 0
            while offset < len(events):
                watch, mask, length = _EVENT.unpack_from(events, offset)
                offset += _EVENT.size + length
                name = os.fsdecode(events[offset - length : offset].rstrip(b"\0"))
                if mask & _Q_OVERFLOW:
                    self._changed.update(self._watches)
                for path in self._paths.get(watch, ()):
                    self._changed.add(path)
                    if path + name in self._watches:
                        self._changed.add(path + name)
        return self._changed | super().changed()

    def close(self) -> None:
        super().close()
        self._queue.close()

    def _is_local(self, location: bytes) -> bool:
        try:
            device = os.lstat(location).st_dev
        except OSError:
            return False
        if device not in self._local_devices:
            is_known = self._libc.statfs(location, self._statfs) == 0
            self._local_devices[device] = (
                is_known and self._statfs[0] & 0xFFFFFFFF in _LOCAL_SYSTEMS
            )
        return self._local_devices[device]


def best_monitor(root: Path) -> PollingMonitor:
    if sys.platform == "linux":
        with suppress(ImportError, OSError, AttributeError):
            return InotifyMonitor(root)
    return PollingMonitor(root)


def _is_folder(path: str) -> bool:
    return path[-1:] in ("", "/")


def _stamp(location: str) -> tuple[int, ...] | None:
    try:
        status = os.lstat(location)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
