"""Lists a project's paths: those that git tracks, and those that are only on disk."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterator, Set
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from brevi import git
from brevi.disk import is_junction
from brevi.errors import BreviError

_NEVER_LISTED: Final = frozenset({".brevi", ".git", ".hg", ".jj", ".svn"})
_FOREIGN_MARKERS: Final = frozenset({".git", "CACHEDIR.TAG", "conda-meta", "pyvenv.cfg"})
"""A folder that holds one of these is another repository, a cache or an environment."""


def tracked_paths(root: Path) -> frozenset[str]:
    """Return the paths in git's index, including submodules and files that are not checked out."""
    return frozenset(_listed(root, "--cached") if _is_in_repository(root) else ())


def untracked_paths(root: Path, is_skipped: Callable[[str], object]) -> Iterator[str]:
    """Yield each untracked file and link. A folder that is not entered is yielded as one path."""
    # Git skips the files that it tracks much faster than a walk would.
    found = _listed(root, "--others", "--directory") if _is_in_repository(root) else ["./"]
    start = [path.removeprefix("./") for path in found]
    return (path.removesuffix("/") for path in _walk(root, start, is_skipped, _FOREIGN_MARKERS))


def addable_paths(root: Path, is_ignored: Callable[[str], object]) -> Iterator[str]:
    """Yield what `git add -A` could add: files, links, and other repositories with a last slash."""
    return (path for path in _walk(root, [""], is_ignored, {".git"}) if not is_ignored(path))


def ignored_by_git(root: Path, paths: Collection[str]) -> set[str]:
    """Return the paths that git ignores now, counting global excludes and parents' files too."""
    if not paths:
        return set()
    # Without "./", git would read a leading colon as pathspec magic.
    asked = "".join(f"./{path}\0" for path in paths).encode("utf-8", "surrogateescape")
    with ExitStack() as stack:
        options: tuple[str, ...] = ()
        if not _is_in_repository(root):
            # The global excludes will apply after `git init`, so ask an empty repository.
            empty = stack.enter_context(TemporaryDirectory())
            git.read(Path(empty), "init", "--bare", "--template=")
            options = (f"--git-dir={empty}", f"--work-tree={root}")
        question = (*options, "check-ignore", "-z", "--stdin")
        answer = git.read(root, *question, stdin=asked, successes=(0, 1))
    return {path.removeprefix("./") for path in _split(answer or b"")}


def _walk(
    root: Path, start: list[str], is_skipped: Callable[[str], object], markers: Set[str]
) -> Iterator[str]:
    """Yield files, and with a slash each folder that is skipped or holds one of `markers`."""
    pending = list(start)
    while pending:
        path = pending.pop()
        if path.removesuffix("/").rpartition("/")[2] in _NEVER_LISTED:
            continue
        may_enter = not path or (path.endswith("/") and not is_skipped(path))
        inside = _entries(os.path.join(root, path)) if may_enter else None
        if inside is None or (path and not markers.isdisjoint(inside)):
            yield path
        else:
            pending += (path + entry for entry in inside.values())


def _is_in_repository(root: Path) -> bool:
    return any(os.path.lexists(folder / ".git") for folder in (root, *root.parents))


def _listed(root: Path, *options: str) -> list[str]:
    output = git.read_checked(root, "ls-files", "-z", *options)
    if output is None:
        raise BreviError(
            f"{root}: git is missing or cannot read this repository, so the tracked files are"
            " not known; see what `git ls-files` says, or list them with --paths-from"
        )
    return _split(output)


def _split(output: bytes) -> list[str]:
    return output.decode("utf-8", "surrogateescape").split("\0")[:-1]


def _entries(folder: str) -> dict[str, str]:
    """Map each name in a folder to itself, with a slash added for a real folder (not a link)."""
    try:
        with os.scandir(folder) as found:
            return {
                entry.name: entry.name
                + "/" * (entry.is_dir(follow_symlinks=False) and not is_junction(entry))
                for entry in found
            }
    except OSError:
        return {}
