"""Runs read-only git commands in a repository that is not trusted.

A repository's own settings can name programs for git to run. Each of those that a read-only
command could reach is overridden here, and nothing else in Brevi starts git.
"""

from __future__ import annotations

import os
import subprocess
from pathlib import Path
from typing import Final

from brevi.errors import BreviError

_OVERRIDES: Final = (
    "--no-pager",
    "--no-optional-locks",
    # Empty, not "false": a git older than 2.36 would run a program of that name.
    *("-c", "core.fsmonitor="),
    *("-c", f"core.hooksPath={os.devnull}"),
)

# A partial clone fetches the objects that it lacks, by a transport that its settings choose.
_NO_FETCHING: Final = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}

# Git's messages are matched in English.
_ENGLISH: Final = {"LC_ALL": "C", "LANGUAGE": "C"}
_NO_REPOSITORY: Final = b"fatal: not a git repository"

# Set inside git's hooks, where they would redirect every command to the hook's repository.
REDIRECTIONS: Final = frozenset({"GIT_COMMON_DIR", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"})


class GitError(BreviError):
    """The folder is in a repository, but git refuses to read it or fails to."""


def read(
    folder: Path, *arguments: str, stdin: bytes = b"", successes: tuple[int, ...] = (0,)
) -> bytes | None:
    """Return what git prints, or None if git is missing or fails for any reason."""
    finished = _run(folder, arguments, stdin)
    return finished.stdout if finished and finished.returncode in successes else None


def read_checked(folder: Path, *arguments: str) -> bytes | None:
    """Return what git prints, or None if git is missing or the folder is in no repository.

    Any other failure raises `GitError` with git's reason: the repository has another owner, say,
    or a damaged index. Use this where treating that as "no repository" would change the answer.
    """
    finished = _run(folder, arguments, b"")
    if finished is None:
        return None
    if finished.returncode == 0:
        return finished.stdout
    if _NO_REPOSITORY in finished.stderr:
        return None
    reason = " ".join(os.fsdecode(finished.stderr).split()) or f"exit code {finished.returncode}"
    raise GitError(f"{folder}: git cannot read this repository: {reason}")


def _run(
    folder: Path, arguments: tuple[str, ...], stdin: bytes
) -> subprocess.CompletedProcess[bytes] | None:
    program = _find_program()
    if program is None:
        return None
    environment = {name: text for name, text in os.environ.items() if name not in REDIRECTIONS}
    try:
        return subprocess.run(
            [program, *_OVERRIDES, *arguments],
            cwd=folder,
            env=environment | _NO_FETCHING | _ENGLISH,
            input=stdin,
            capture_output=True,
            check=False,
        )
    except OSError:
        return None


def _find_program() -> str | None:
    """Search only absolute folders: Windows, or a `.` in PATH, would try the repository first."""
    name = "git.exe" if os.name == "nt" else "git"
    for folder in filter(os.path.isabs, os.get_exec_path()):
        program = os.path.join(folder, name)
        if os.path.isfile(program) and os.access(program, os.X_OK):
            return program
    return None
