"""Finds the checkouts of one git repository. Reading git's files is quick enough for each call."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path


def checkouts(folder: Path) -> list[Path]:
    """Return the top of the checkout that holds `folder`, then those of its repository's others."""
    top = next((each for each in (folder, *folder.parents) if os.path.exists(each / ".git")), None)
    if top is None or (repository := _repository(top)) is None:
        return []
    found = [top, repository.parent]
    for link in sorted(repository.glob("worktrees/*/gitdir")):
        with suppress(OSError, ValueError):
            found.append(_named_in(link).parent)
    # Git keeps listing a worktree that was deleted, though another project may now be there.
    return [each for each in dict.fromkeys(found) if _repository(each) == repository]


def counterparts(folder: Path) -> list[Path]:
    """Return `folder`, and then the same folder in each other checkout that has it."""
    tops = checkouts(folder)
    others = (top / folder.relative_to(tops[0]) for top in tops[1:])
    return [folder, *(each for each in others if os.path.isdir(each) and each == each.resolve())]


def holder(folder: Path, tops: list[Path]) -> Path | None:
    """Return the innermost of `tops` that holds `folder`. A worktree may be inside another."""
    folder = Path(os.path.realpath(folder))
    return next((each for each in (folder, *folder.parents) if each in tops), None)


def _repository(top: Path) -> Path | None:
    """Return the git folder that all the checkouts share."""
    try:
        own = top / ".git"
        own = own.resolve() if own.is_dir() else _named_in(own)
        return _named_in(own / "commondir") if (own / "commondir").exists() else own
    except (OSError, ValueError):
        return None


def _named_in(file: Path) -> Path:
    if not file.is_file():
        raise FileNotFoundError(file)
    name = os.fsdecode(file.read_bytes()).removeprefix("gitdir: ").rstrip("\r\n")
    return Path(os.path.realpath(file.parent / name))
