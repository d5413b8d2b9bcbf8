"""Counts many paths in few bytes: by file name where there is room, and otherwise by folder.

    src/cart/ (120), src/tax/ (31)
    src/: 14 more matches
    src/pay/: card.py (3), cash.py (1)

Each path is counted exactly once. A folder with its own row is not counted in its parent's.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from typing import Final

from brevi.output.marks import Note, Rank

_MOST_NAMES: Final = 30_000
_MOST_FOLDERS: Final = 40_000
_DEEPEST: Final = 40
_ROW_BYTES: Final = 24
_LONG_PREFIX: Final = 16
_SCORE: Final = 5000


def counted(number: int, noun: str) -> str:
    plural = {"entry": "entries", "match": "matches"}.get(noun, f"{noun}s")
    return f"{number:,} {noun if number == 1 else plural}"


class _Folder:
    def __init__(self) -> None:
        self.total = 0
        self.files: dict[str, int] = {}
        self.folders: dict[str, _Folder] = {}
        """The subfolders, by name with a trailing separator."""
        self.shown: list[str] = []


class PathCounts:
    """Counts paths, or some `unit` in each path, such as matches."""

    def __init__(self, unit: str, *, counts_paths: bool = False) -> None:
        self._unit = unit
        self._counts_paths = counts_paths
        self._root = _Folder()
        self._names = self._folders = 0
        self._last = "", [self._root], True

    @property
    def total(self) -> int:
        return self._root.total

    def add(self, path: str, count: int = 1) -> None:
        cut = max(path.rfind("/", 0, -1), path.rfind("\\", 0, -1)) + 1
        if path[:cut] != self._last[0]:
            self._last = path[:cut], *self._descend(path[:cut])
        _, chain, is_whole = self._last
        for folder in chain:
            folder.total += count
        files, name = chain[-1].files, path[cut:]
        if is_whole and (name in files or self._names < _MOST_NAMES):
            self._names += name not in files
            files[name] = files.get(name, 0) + count

    def _descend(self, path: str) -> tuple[list[_Folder], bool]:
        """Return the folders down to a path, and whether the limits let them reach it."""
        chain = [self._root]
        separator = "/" if "/" in path else "\\"
        for part in path.split(separator)[:-1]:
            folders, name = chain[-1].folders, part + separator
            if name not in folders:
                # Near the memory limit, deep folders are dropped before shallow ones.
                if len(chain) > _DEEPEST or self._folders >= _MOST_FOLDERS * (1 + 1 / len(chain)):
                    return chain, False
                folders[name] = _Folder()
                self._folders += 1
            chain.append(folders[name])
        return chain, True

    def notes(self, line: int, heading: str, size: int) -> Iterator[Note]:
        """Yield a heading and the rows, in about `size` bytes."""
        prefix, top = "", self._root
        while len(top.folders) == 1:
            [(name, only)] = top.folders.items()
            if only.total + top.files.get(name[:-1], top.files.get(name, 0)) < top.total:
                break
            prefix, top = prefix + name, only
        if len(prefix) > _LONG_PREFIX:
            heading, prefix = f"{heading}, under {prefix}", ""
        self._choose(prefix, top, size)
        yield Note(Rank.WARNING, _SCORE, line, heading)
        yield from (Note(Rank.WARNING, _SCORE, line, row) for row in self._rows(prefix, top))

    def _choose(self, prefix: str, top: _Folder, size: int) -> None:
        """Choose the names to show: shallow before deep, folders before files, larger first."""
        queue = [(0, 0, prefix, False, top), (1, 0, prefix, True, top)]
        while queue:
            level, _, path, of_files, folder = heapq.heappop(queue)
            counts = self._files(folder) if of_files else _totals(folder)
            gap = 2 if of_files else 2 + len(path)
            costs = {name: len(self._entry(name, n, of_files)) + gap for name, n in counts.items()}
            spent = 0 if folder.shown else len(path) + _ROW_BYTES
            names = list(counts)
            if spent + sum(costs.values()) > size:
                if folder is not top or (of_files and self._counts_paths):
                    continue
                names, free = [], size * 0.8
                for name in sorted(counts, key=counts.__getitem__, reverse=True):
                    if (free := free - costs[name]) > 0:
                        names.append(name)
            if names:
                size -= spent + sum(costs[name] for name in names)
                folder.shown += names
            for name in [] if of_files else names:
                child = folder.folders[name]
                heapq.heappush(queue, (level + 1, -child.total, path + name, False, child))
                heapq.heappush(queue, (level + 2, -child.total, path + name, True, child))

    def _files(self, folder: _Folder) -> dict[str, int]:
        """Return a folder's files, without the subfolders that a listing named like files."""
        return {
            name: count
            for name, count in folder.files.items()
            if not any(name + end in folder.folders for end in ("", "/", "\\"))
        }

    def _entry(self, name: str, count: int, is_file: bool) -> str:
        return name if is_file and self._counts_paths else f"{name} ({count:,})"

    def _rows(self, path: str, folder: _Folder) -> Iterator[str]:
        entries, closed, opened, rest = [], [], [], folder.total
        for name in folder.shown:
            if child := folder.folders.get(name):
                rest -= child.total + sum(folder.files.get(own, 0) for own in (name, name[:-1]))
                if child.shown:
                    opened.append(name)
                else:
                    closed.append(self._entry(path + name, child.total, is_file=False))
            else:
                rest -= folder.files[name]
                entries.append(self._entry(name, folder.files[name], is_file=True))
        if rest:
            entries.append(counted(rest, self._unit).replace(" ", " more ", bool(folder.shown)))
        if closed:
            yield ", ".join(closed)
        if entries:
            yield f"{path or './'}: {', '.join(entries)}"
        for name in opened:
            yield from self._rows(path + name, folder.folders[name])


def _totals(folder: _Folder) -> dict[str, int]:
    return {name: child.total for name, child in folder.folders.items()}
