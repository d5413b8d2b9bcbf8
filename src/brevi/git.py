"""Reading from git in a repository that is not trusted.

A repository's own settings can name programs for git to run. Each of those that a read-only
command could reach is overridden here, and nothing else in Brevi starts git.
"""

from __future__ import annotations

import os
import subprocess
from pathlib import Path
from typing import Final

_OVERRIDES: Final = (
    "--no-pager",
    "--no-optional-locks",
    # Empty, not "false": a git older than 2.36 would run a program of that name.
    *("-c", "core.fsmonitor="),
    *("-c", f"core.hooksPath={os.devnull}"),
)

# A partial clone fetches the objects that it lacks, by a transport that its settings choose.
_NO_FETCHING: Final = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}

# Set inside git's hooks, where they would redirect every command to the hook's repository.
REDIRECTIONS: Final = frozenset({"GIT_COMMON_DIR", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"})


def read(
    folder: Path, *arguments: str, stdin: bytes = b"", successes: tuple[int, ...] = (0,)
) -> bytes | None:
    """Return what git prints, or None if git is missing or does not accept the folder."""
    program = _find_program()
    if program is None:
        return None
    environment = {name: text for name, text in os.environ.items() if name not in REDIRECTIONS}
    try:
        finished = subprocess.run(
            [program, *_OVERRIDES, *arguments],
            cwd=folder,
            env=environment | _NO_FETCHING,
            input=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            check=False,
        )
    except OSError:
        return None
    return finished.stdout if finished.returncode in successes else None


def _find_program() -> str | None:
    """Search only absolute folders: Windows, or a `.` in PATH, would try the repository first."""
    name = "git.exe" if os.name == "nt" else "git"
    for folder in filter(os.path.isabs, os.get_exec_path()):
        program = os.path.join(folder, name)
        if os.path.isfile(program) and os.access(program, os.X_OK):
            return program
    return None
