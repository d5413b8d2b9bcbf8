"""Keeps the project's texts in memory, so that a server need not read them for each search."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Final

from brevi.graph.snapshot.monitors import best_monitor
from brevi.graph.snapshot.skipping import MAX_FILE_BYTES
from brevi.graph.snapshot.texts import Texts

_MOST_BYTES: Final = 128 * 1024 * 1024
"""Once this much text is kept, any further file is read from the disk each time."""


class TextCache(Texts):
    """A monitor of its own watches each file that was read. Call `refresh` before each question."""

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self._monitor = best_monitor(root)
        self._kept: dict[str, bytes] = {}
        self._inodes: dict[str, int] = {}
        self._size = self._changes = 0
        self._is_list_current = self._is_checked = True

    def close(self) -> None:
        self._monitor.close()

    def forget_list(self) -> None:
        """Note that files may have come, gone or moved."""
        self._files, self._is_list_current = None, False

    def refresh(self) -> None:
        self._is_checked = False
        # Without git, the list includes installed packages, which the workspace does not watch.
        if self._files and not self._files.is_from_git:
            self.forget_list()

    def version(self) -> object:
        self._forget_changed()
        return self._changes, self.files()

    def holding(self, needles: list[bytes], paths: Iterable[str]) -> Iterator[tuple[str, str]]:
        self._forget_changed()
        for path in paths:
            data = self._kept.get(path)
            if data is None and (data := self._keep(path)) is None:
                yield from super().holding(needles, [path])
                continue
            for needle in needles:
                if needle in data:
                    yield path, data.decode()
                    break

    def _forget_changed(self) -> None:
        if self._is_checked:
            return
        changed, self._is_checked = self._monitor.changed(), True
        if not self._is_list_current:
            # A file's monitor is not told when a folder above it is replaced.
            changed |= {p for p, inode in self._inodes.items() if self._status(p)[0] != inode}
            self._is_list_current = True
        for path in changed & self._inodes.keys():
            self._monitor.unwatch(path)
            self._size -= len(self._kept.pop(path, b""))
            self._changes += 1
            del self._inodes[path]

    def _keep(self, path: str) -> bytes | None:
        if path in self._inodes:
            return None
        self._monitor.watch(path)
        self._inodes[path], size = self._status(path)
        if not self._inodes[path] or size > MAX_FILE_BYTES or self._size + size > _MOST_BYTES:
            return None
        data = self._kept[path] = self._text_with(path, [b""]).encode()
        self._size += len(data)
        return data

    def _status(self, path: str) -> tuple[int, int]:
        """Return a file's inode and size, or zeros if it is not there."""
        try:
            status = os.lstat(f"{self._root}/{path}")
        except OSError:
            return 0, 0
        return status.st_ino, status.st_size
