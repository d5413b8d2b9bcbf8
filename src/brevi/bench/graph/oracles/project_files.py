"""Lists the project's own source files, which are the ones that an oracle judges."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path, PurePosixPath

from brevi import git


def sources(root: Path, endings: Sequence[str]) -> list[str]:
    """Return the tracked files, and untracked ones that are neither ignored nor installed."""
    tracked, others = _listed(root, "--cached"), _listed(root, "--others", "--exclude-standard")
    if not (tracked or others):
        others = _without_git(root)

    @cache
    def is_installed(folder: PurePosixPath) -> bool:
        if not folder.name:
            return False
        is_top = folder.name == "node_modules" or os.path.exists(root / folder / "pyvenv.cfg")
        return is_top or is_installed(folder.parent)

    own = tracked | {path for path in others if not is_installed(PurePosixPath(path).parent)}
    return sorted(path for path in own if path.endswith(tuple(endings)) and _is_plain(root / path))


def _without_git(root: Path) -> set[str]:
    """List the files that are neither hidden nor ignored, in a folder with no repository.

    A temporary empty repository lets git apply the ignore rules.
    """
    with tempfile.TemporaryDirectory() as empty:
        git.read(Path(empty), "init", "--template=")
        listed = git.read(
            root,
            *(f"--git-dir={Path(empty, '.git')}", f"--work-tree={root}", "ls-files", "-z"),
            *("--others", "--ignored", "--directory", "--exclude-per-directory=.gitignore"),
        )
    ignored = {path.removesuffix("/") for path in os.fsdecode(listed or b"").split("\0")}
    paths: set[str] = set()
    for folder, folders, files in os.walk(root):
        here = Path(folder).relative_to(root)
        for names in (folders, files):
            names[:] = [n for n in names if n[0] != "." and (here / n).as_posix() not in ignored]
        paths.update((here / name).as_posix() for name in files)
    return paths


def _listed(root: Path, *options: str) -> set[str]:
    return set(os.fsdecode(git.read(root, "ls-files", "-z", *options) or b"").split("\0")[:-1])


def _is_plain(file: Path) -> bool:
    return file.is_file() and not file.is_symlink()
