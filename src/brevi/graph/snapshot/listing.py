"""Lists a project's files: by asking git if it can, and else by walking with `.gitignore`."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Final, TypeAlias

from brevi import git
from brevi.disk import is_junction
from brevi.graph.snapshot.reading import read_bytes
from brevi.graph.snapshot.skipping import Reason, is_installation

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

_Rules: TypeAlias = "tuple[tuple[str, GitIgnoreSpec], ...]"
"""Each `.gitignore` that applies, with its folder, innermost first."""

NEVER_LISTED: Final = frozenset({".brevi", ".git", ".hg", ".jj", ".svn"})
_LINK_MODE: Final = "120000"
_SUBMODULE_MODE: Final = "160000"


@dataclass(slots=True)
class Listing:
    """Paths are relative to the root, with `/`. A folder's path ends with `/`."""

    files: set[str] = field(default_factory=set)
    links: set[str] = field(default_factory=set)
    """The files that may be symbolic links. Git gives no mode for an untracked file."""
    sparse: set[str] = field(default_factory=set)
    """The files that git is told not to check out. They may be there all the same."""
    closed: dict[str, str] = field(default_factory=dict)
    """The folders that were not entered, and why."""
    repositories: set[str] = field(default_factory=set)
    """The submodules that are checked out."""
    entered: set[str] | None = None
    """The folders that were walked. None if git made the listing."""


def list_project(root: Path, *, enter_installations: bool = False) -> Listing:
    listing = Listing()
    _ask_git(root, "", listing)
    # Git also lists nothing for a project that lies in an ignored folder of another.
    if not listing.files:
        _walk(root, listing, enter_installations)
    return listing


def matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    """Return a test of whether a path matches these `.gitignore` patterns."""
    return _compile(list(patterns)).match_file if patterns else lambda _path: False


def _ask_git(root: Path, prefix: str, listing: Listing) -> None:
    output = git.read_checked(
        root / prefix,
        "ls-files",
        "-z",
        "-t",
        "--stage",
        "--cached",
        "--others",
        "--exclude-standard",
    )
    for record in os.fsdecode(output or b"").split("\0")[:-1]:
        # Either "? path" or "H mode object stage\tpath".
        if record[0] != "?":
            mode, path = record[2:8], prefix + record.partition("\t")[2]
            if mode == _SUBMODULE_MODE:
                if _is_checked_out(root, path):
                    listing.repositories.add(path + "/")
                    _ask_git(root, path + "/", listing)
                continue
            listing.files.add(path)
            if record[0] == "S":
                listing.sparse.add(path)
            if mode == _LINK_MODE:
                listing.links.add(path)
        elif record.endswith("/"):
            listing.closed[prefix + record[2:]] = Reason.REPOSITORY
        else:
            listing.files.add(prefix + record[2:])
            listing.links.add(prefix + record[2:])


def _is_checked_out(root: Path, submodule: str) -> bool:
    folder = os.path.join(root, *submodule.split("/"))
    is_inside = os.path.realpath(folder) == folder and Path(folder).is_relative_to(root)
    return is_inside and os.path.exists(os.path.join(folder, ".git"))


def _walk(root: Path, listing: Listing, enter_installations: bool) -> None:
    pending: list[tuple[str, _Rules]] = [("", ())]
    entered = listing.entered = set()
    while pending:
        folder, rules = pending.pop()
        entered.add(folder)
        try:
            with os.scandir(root / folder) as found:
                entries = {entry.name: entry for entry in found}
        except OSError:
            listing.closed[folder or "./"] = Reason.UNREADABLE
            continue
        if ".gitignore" in entries and (text := read_bytes(root, folder + ".gitignore")):
            rules = ((folder, _compile(text.decode("utf-8-sig", "replace").splitlines())), *rules)
        for name, entry in entries.items():
            is_folder = entry.is_dir(follow_symlinks=False) and not is_junction(entry)
            path = folder + name + "/" * is_folder
            if name in NEVER_LISTED or _is_ignored(path, rules):
                continue
            if not is_folder:
                listing.files.add(path)
                if not entry.is_file(follow_symlinks=False):
                    listing.links.add(path)
            elif not enter_installations and is_installation(entry.path):
                listing.closed[path] = Reason.VENDORED
            else:
                pending.append((path, rules))


def _is_ignored(path: str, rules: _Rules) -> bool:
    for folder, spec in rules:
        verdict = spec.check_file(path.removeprefix(folder)).include
        if verdict is not None:
            return verdict
    return False


def _compile(lines: list[str]) -> GitIgnoreSpec:
    """Compile the patterns. A malformed one is skipped, as git skips it."""
    import re

    from pathspec import GitIgnoreSpec

    patterns: list[GitIgnoreSpecPattern] = []
    for line in lines:
        try:
            patterns += GitIgnoreSpec.from_lines([line], backend="simple").patterns
        except (ValueError, re.error):
            continue
    return GitIgnoreSpec(patterns, backend="simple")
