"""The change detector tells a long-lived workspace which files were edited since it last looked.

It watches all that a snapshot depends on: each folder that is not ignored, the sources, manifests
and `.gitignore` files in those folders, and git's index and settings. It names the files whose
content may have changed. If the *list* of files may have changed, it asks for a rescan.

An editor often saves `cart.py` by writing `cart.py.tmp` and renaming it. The monitor reports both
the folder and the file. The folder still has the same entries, so the answer is `{"cart.py"}`.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from brevi import git
from brevi.disk import is_junction
from brevi.graph.languages import may_hold_code
from brevi.graph.project_model import may_be_manifest
from brevi.graph.settings import Settings
from brevi.graph.snapshot.listing import NEVER_LISTED, Listing, list_project
from brevi.graph.snapshot.monitors import PollingMonitor, best_monitor
from brevi.graph.snapshot.scan import Snapshot, take_snapshot


class _Folder(NamedTuple):
    """What a folder holds. While this stays the same, so does the folder's part of the listing."""

    identity: tuple[int, ...] | None = None
    subfolders: frozenset[tuple[str, int]] = frozenset()
    """Each one's path and inode."""
    watched_files: frozenset[str] = frozenset()
    entries: frozenset[tuple[str, bool]] = frozenset()
    """Each name, and whether it is a regular file. Any may matter, as `pyvenv.cfg` does."""


class ChangeDetector:
    def __init__(self, root: Path) -> None:
        self.needs_rescan = True
        """True before the first scan, and after one during which the list of files could change."""
        self._root = root
        self._settings: Settings | None = None
        self._folders: dict[str, _Folder] = {}
        self._repositories = {""}
        self._tree = best_monitor(root)
        # Git's files may be missing, or links, and git replaces them. Polling suits that best.
        self._git = PollingMonitor(root)

    def close(self) -> None:
        self._tree.close()

    def take_changes(self, settings: Settings) -> set[str] | None:
        """Return the files that may have been edited since the last call, or None for "rescan"."""
        was_due, self.needs_rescan = self.needs_rescan, True
        is_same = not was_due and settings == self._settings and not self._git.changed()
        # No monitor is told when a folder above the root is moved.
        if "" in self._folders and self._folders[""].identity != _identity(self._root):
            self._forget_folder("")
            return None
        changed = self._tree.changed()
        folders = changed & self._folders.keys()
        for path in changed - folders:
            self._tree.watch(path)
        for folder in sorted(folders):
            if folder in self._folders:
                is_same &= self._watch_folder(folder)
        self.needs_rescan = not is_same
        return changed - folders if is_same else None

    def rescan(self, settings: Settings) -> Snapshot:
        """Take a snapshot, and watch what it depends on. Call `take_changes` just before."""
        self.needs_rescan, self._settings = True, settings
        self._git = PollingMonitor(self._root)
        for repository in self._repositories:
            for path in _git_files(self._root / repository):
                for location in {str(path), os.path.realpath(path)}:
                    self._git.watch(location)
        listing = list_project(self._root, enter_installations=bool(settings.include))
        watched_before = self._folders.keys() | set(), self._repositories
        self._repositories = {"", *listing.repositories}
        self._watch_tree(listing)
        snapshot = take_snapshot(self._root, settings, listing)
        # The listing is known to be current only if it was watched from before it was made.
        self.needs_rescan = not (
            self._folders.keys() <= watched_before[0]
            and self._repositories <= watched_before[1]
            and self._tree.changed().isdisjoint(self._folders)
            and not self._git.changed()
        )
        return snapshot

    def _watch_tree(self, listing: Listing) -> None:
        """Watch each folder that has a listed file, or that could get one, and no other."""
        occupied = {""}
        for path in (*listing.files, *listing.closed, *listing.repositories):
            while (path := path[: path.rfind("/", 0, -1) + 1]) not in occupied:
                occupied.add(path)
        occupied |= listing.repositories | listing.closed.keys()
        unvisited, pending = set(self._folders), [""]
        while pending:
            unlisted: list[str] = []
            while pending:
                folder = pending.pop()
                unvisited.discard(folder)
                if folder not in self._folders:
                    self._watch_folder(folder)
                for inner, _ in (
                    () if folder in listing.closed else self._folders[folder].subfolders
                ):
                    (pending if inner in occupied else unlisted).append(inner)
            pending = _not_ignored(self._root, unlisted, listing)
        for folder in unvisited:
            self._forget_folder(folder)

    def _watch_folder(self, folder: str) -> bool:
        """Watch a folder and its files, and return whether it holds what it did before."""
        self._tree.watch(folder)
        old = self._folders.get(folder, _Folder())
        new = self._folders[folder] = _read_folder(self._root, folder)
        for inner, _ in old.subfolders - new.subfolders:
            self._forget_folder(inner)
        for path in old.watched_files - new.watched_files:
            self._tree.unwatch(path)
        for path in new.watched_files - old.watched_files:
            self._tree.watch(path)
        return new == old

    def _forget_folder(self, folder: str) -> None:
        pending = [folder]
        for each in pending:
            old = self._folders.pop(each, _Folder())
            pending += [inner for inner, _ in old.subfolders]
            for path in (each, *old.watched_files):
                self._tree.unwatch(path)


def _identity(folder: str | Path) -> tuple[int, ...] | None:
    try:
        status = os.lstat(folder)
    except OSError:
        return None
    return status.st_dev, status.st_ino, status.st_mode, status.st_uid, status.st_gid


def _read_folder(root: Path, folder: str) -> _Folder:
    location = f"{root}/{folder[:-1]}"
    identity = _identity(location)
    subfolders, files, entries = [], [], []
    try:
        with os.scandir(location) as found:
            for entry in found:
                path = folder + entry.name
                entries.append((entry.name, entry.is_file(follow_symlinks=False)))
                if entry.is_dir(follow_symlinks=False) and not is_junction(entry):
                    if entry.name not in NEVER_LISTED:
                        subfolders.append((path + "/", entry.inode()))
                elif entry.name == ".gitignore" or may_hold_code(path) or may_be_manifest(path):
                    files.append(path)
    except OSError:
        return _Folder(identity)
    return _Folder(identity, frozenset(subfolders), frozenset(files), frozenset(entries))


def _git_files(folder: Path) -> Iterator[Path]:
    """Yield the files, besides those in `folder`, that decide what git lists there."""
    for above in (folder, *folder.parents):
        yield above / ".gitignore"
        yield above / ".git/HEAD"
        if os.path.lexists(above / ".git"):
            break
    home = Path(os.path.expanduser("~"))
    users = Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config", "git")
    yield from (home / ".gitconfig", users / "config", users / "ignore")
    names = ("index", "config", "info/exclude")
    own = git.read(folder, "rev-parse", *(word for name in names for word in ("--git-path", name)))
    if own is None:
        return
    yield from (folder / path for path in os.fsdecode(own).splitlines())
    settings = git.read(folder, "config", "-z", "--list", "--name-only", "--show-origin")
    for origin in set(os.fsdecode(settings or b"").split("\0")):
        if origin.startswith("file:"):
            yield above / origin.removeprefix("file:")
    if excludes := git.read(folder, "config", "-z", "--path", "--get", "core.excludesFile"):
        yield above / os.fsdecode(excludes[:-1])


def _not_ignored(root: Path, folders: list[str], listing: Listing) -> list[str]:
    if listing.entered is not None:
        return [folder for folder in folders if folder in listing.entered]
    by_repository: dict[str, list[str]] = {}
    for folder in folders:
        owner = max(filter(folder.startswith, listing.repositories), key=len, default="")
        by_repository.setdefault(owner, []).append(folder)
    kept = []
    for owner, its_folders in by_repository.items():
        # With its slash, a folder would match `folder/*`, under which a negation still works.
        asked = {os.fsencode(f"./{folder[len(owner) : -1]}"): folder for folder in its_folders}
        arguments = ("check-ignore", "--no-index", "-z", "--stdin")
        answer = git.read(root / owner, *arguments, stdin=b"\0".join(asked), successes=(0, 1))
        ignored = set((answer or b"").split(b"\0"))
        kept += [folder for written, folder in asked.items() if written not in ignored]
    return kept
