"""Showing a witness all that a snapshot depends on: folders, source files and git's own state."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from brevi import git
from brevi.disk import is_junction
from brevi.graph.languages import is_manifest, language_of
from brevi.graph.settings import Settings
from brevi.graph.snapshot.listing import NEVER_LISTED, Listing, list_project
from brevi.graph.snapshot.witness import Stamps, best_witness


class Vigil:
    """Tells whether a snapshot that is taken after this was made would still be the same."""

    def __init__(self, root: Path, settings: Settings) -> None:
        self._root = root
        self._settings = settings
        self._identity = _identity(root)
        self._tree = best_witness()
        # These may be missing, or links, and change by being replaced: no watch suits them.
        self._rules = Stamps()
        try:
            self._see_all()
        except BaseException:
            self.close()
            raise

    def holds(self, settings: Settings) -> bool:
        is_same = settings == self._settings and _identity(self._root) == self._identity
        return is_same and not self._rules.saw_change() and not self._tree.saw_change()

    def close(self) -> None:
        self._tree.close()

    def _see_all(self) -> None:
        self._see_repository("")
        before = self._list()
        for repository in before.repositories:
            self._see_repository(repository)
        self._see_tree(before)
        # The listing said where to look, and may have been overtaken before all was seen.
        # Git's needs only its own state to be right, unless it names other repositories.
        is_plain = before.entered is None and not before.repositories and not before.closed
        if not is_plain and self._list() != before:
            self.close()

    def _see_tree(self, listing: Listing) -> None:
        occupied = {""}
        for path in (*listing.files, *listing.closed, *listing.repositories):
            while (path := path[: path.rfind("/", 0, -1) + 1]) not in occupied:
                occupied.add(path)
        occupied |= listing.repositories | listing.closed.keys()
        pending = [""]
        while pending:
            bare: list[str] = []
            while pending:
                folder = pending.pop()
                self._tree.see(f"{self._root}/{folder}".removesuffix("/") or "/", is_folder=True)
                for inner in () if folder in listing.closed else self._see_inside(folder):
                    (pending if inner in occupied else bare).append(inner)
            # A folder with nothing to list now may get its first file at any time.
            pending = _unignored(self._root, bare, listing)

    def _list(self) -> Listing:
        return list_project(self._root, enter_installations=bool(self._settings.include))

    def _see_inside(self, folder: str) -> list[str]:
        """See the folder's files, and return its folders."""
        try:
            with os.scandir(f"{self._root}/{folder}") as found:
                entries = [entry for entry in found if entry.name not in NEVER_LISTED]
        except OSError:
            return []
        folders = []
        for entry in entries:
            path = folder + entry.name
            if entry.is_dir(follow_symlinks=False) and not is_junction(entry):
                folders.append(path + "/")
            elif entry.name == ".gitignore" or language_of(path) or is_manifest(path):
                self._tree.see(entry.path)
        return folders

    def _see_repository(self, folder: str) -> None:
        for path in _git_state(self._root / folder):
            for location in {str(path), os.path.realpath(path)}:
                self._rules.see(location)


def _identity(root: Path) -> tuple[int, int]:
    """No witness is told when a folder above the root is moved."""
    status = os.stat(root)
    return status.st_dev, status.st_ino


def _git_state(folder: Path) -> Iterator[Path]:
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


def _unignored(root: Path, folders: list[str], listing: Listing) -> list[str]:
    if listing.entered is not None:
        return [folder for folder in folders if folder in listing.entered]
    owned: dict[str, list[str]] = {}
    for folder in folders:
        owner = max(filter(folder.startswith, listing.repositories), key=len, default="")
        owned.setdefault(owner, []).append(folder)
    kept = []
    for owner, its in owned.items():
        # With its slash, a folder would match `folder/*`, under which a negation still works.
        asked = {os.fsencode(f"./{folder[len(owner) : -1]}"): folder for folder in its}
        arguments = ("check-ignore", "--no-index", "-z", "--stdin")
        answer = git.read(root / owner, *arguments, stdin=b"\0".join(asked), successes=(0, 1))
        ignored = set((answer or b"").split(b"\0"))
        kept += [folder for written, folder in asked.items() if written not in ignored]
    return kept
