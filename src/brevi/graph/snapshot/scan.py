"""Takes a snapshot: each source file and manifest, with a *stamp* that changes when the file does.

The stamp is a hash of the file's size, times and inode. A snapshot is taken before every command,
so it looks at each folder only once, and opens a file only if its name leaves its format open.
"""

from __future__ import annotations

import os
import stat
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Final, NamedTuple

from brevi.graph.languages import formats, holds_code, is_manifest
from brevi.graph.project_model import may_be_included, may_include
from brevi.graph.settings import Settings
from brevi.graph.snapshot.decoding import normalise
from brevi.graph.snapshot.listing import Listing, list_project, matcher
from brevi.graph.snapshot.reading import read_start
from brevi.graph.snapshot.skipping import MAX_FILE_BYTES, Reason, is_vendored

_CLOCK_TICK_NS: Final = 2_000_000_000
"""The coarsest file times in use are those of FAT."""

_MAX_INCLUDED_BYTES: Final = 64 * 1024
"""A larger JSON file is taken for data, and not for a file that a manifest may include."""

_JUNCTION: Final = 0xA0000003
"""The reparse tag of a junction, a Windows link that looks like a folder."""


class Entry(NamedTuple):
    size: int
    stamp: int | None
    """None for a file saved so recently that another save could leave its times as they are."""


class Snapshot(NamedTuple):
    root: Path
    files: dict[str, Entry]
    """In order of path."""
    skipped: dict[str, str]
    """The reason for each file or folder that is left out unread."""
    listing: Listing
    """All the project's files, whatever they hold."""


def take_snapshot(root: Path, settings: Settings, listing: Listing | None = None) -> Snapshot:
    now = time.time_ns()
    listing = listing or list_project(root, enter_installations=bool(settings.include))
    is_excluded, is_included = matcher(settings.exclude), matcher(settings.include)
    base = str(root)
    linked, vendored = LinkedFolders(root), _VendoredFolders(root)
    files: dict[str, Entry] = {}
    skipped = dict(listing.closed)
    includable: list[str] = []
    # Other languages have templates that look like Jinja's.
    has_python = any(path.endswith(".py") for path in listing.files)

    for path in sorted(listing.files):
        location, folder = f"{base}/{path}", path.rpartition("/")[0]
        is_wanted = holds_code(path) or is_manifest(path)
        if (
            not is_wanted
            and formats.depends_on_content(path)
            and (has_python or not formats.is_jinja(path))
        ):
            # No file is opened through a link.
            is_wanted = not linked[folder] and _starts_with_code(path, location)
        if not is_wanted and not (path in listing.links and _may_lead_to_folder(location)):
            if may_be_included(path):
                includable.append(path)
            continue
        if linked[folder]:
            skipped[linked[folder]] = Reason.LINK
        elif vendored[folder] and not is_included(path):
            skipped[vendored[folder]] = Reason.VENDORED
        elif is_excluded(path):
            skipped[path] = Reason.EXCLUDED
        elif isinstance(found := _inspect(path, location, now), Entry):
            files[path] = found
        elif found:
            skipped[path] = found
    if includable and any(map(may_include, files)):
        for path in includable:
            folder = path.rpartition("/")[0]
            if not (linked[folder] or vendored[folder] or is_excluded(path)):
                found = _inspect(path, f"{base}/{path}", now)
                if isinstance(found, Entry):
                    files[path] = found
        files = dict(sorted(files.items()))
    skipped = {printable(path): reason for path, reason in skipped.items()}
    return Snapshot(root, files, skipped, listing)


def refresh_snapshot(snapshot: Snapshot, edited: Iterable[str]) -> bool:
    """Look at these files again. Return False if one of them joins or leaves the snapshot."""
    now = time.time_ns()
    for path in edited:
        location = f"{snapshot.root}/{path}"
        if formats.depends_on_content(path) and not _starts_with_code(path, location):
            if path in snapshot.files or path in snapshot.skipped:
                return False
            continue
        found = path in snapshot.files and _inspect(path, location, now)
        if not isinstance(found, Entry):
            return False
        snapshot.files[path] = found
    return True


def _starts_with_code(path: str, location: str) -> bool:
    return holds_code(path, normalise(path, read_start(location, formats.HEAD_BYTES)) or b"")


def _inspect(path: str, location: str, now: int) -> Entry | str | None:
    """Return the file's entry, the reason to skip it, or None if it is not there."""
    try:
        status = os.lstat(location)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError:
        return Reason.UNREADABLE
    if not stat.S_ISREG(status.st_mode):
        if is_link(status):
            return Reason.LINK
        return None if stat.S_ISDIR(status.st_mode) else Reason.UNREADABLE
    if status.st_size > MAX_FILE_BYTES:
        return Reason.TOO_LARGE
    if status.st_size > _MAX_INCLUDED_BYTES and may_be_included(path):
        return None
    if not path.isascii() and printable(path) != path:
        return Reason.BAD_NAME
    return Entry(status.st_size, _stamp(status, now))


def stamp_at(location: str | Path) -> int | None:
    """Return the stamp of any file or folder. It is None for one that is missing or just saved."""
    try:
        return _stamp(os.lstat(location), time.time_ns())
    except OSError:
        return None


def _stamp(status: os.stat_result, now: int) -> int | None:
    # A tool can set `mtime` back, but not `ctime`.
    modified, changed = status.st_mtime_ns, status.st_ctime_ns
    if abs(now - modified) < _CLOCK_TICK_NS or abs(now - changed) < _CLOCK_TICK_NS:
        return None
    return hash((status.st_size, modified, changed, status.st_ino))


class LinkedFolders(dict[str, str]):
    """Maps each folder to the nearest link, or `..`, on the way to it, or else to "".

    Git still lists the files of a folder that a link has replaced, and any path in a forged git
    index. Neither may lead out of the project.
    """

    def __init__(self, root: Path) -> None:
        super().__init__({"": ""})
        self._root = str(root)

    def __missing__(self, folder: str) -> str:
        parent, _, name = folder.rpartition("/")
        try:
            is_linked = name in ("", "..") or is_link(os.lstat(f"{self._root}/{folder}"))
        except OSError:
            is_linked = False
        found = self[folder] = folder if is_linked else self[parent]
        return found


class _VendoredFolders(dict[str, str]):
    """Maps each folder to the outermost vendored one at or above it, or else to ""."""

    def __init__(self, root: Path) -> None:
        super().__init__({"": ""})
        self._root = str(root)

    def __missing__(self, folder: str) -> str:
        above = self[folder.rpartition("/")[0]]
        found = self[folder] = above or (f"{folder}/" if is_vendored(self._root, folder) else "")
        return found


def is_link(status: os.stat_result) -> bool:
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _JUNCTION


def _may_lead_to_folder(location: str) -> bool:
    """`status` names a link to a folder or a broken link, but not one to, say, a picture."""
    return not os.path.isfile(location)


def printable(path: str) -> str:
    return os.fsencode(path).decode("utf-8", "backslashreplace")
