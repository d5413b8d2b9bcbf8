"""Turns a repository's commits into tasks: the subject is the query, and the files the answer."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path
from typing import Final, NamedTuple

from brevi import git
from brevi.errors import BreviError

_MOST_FILES: Final = 10
_FEWEST_WORDS: Final = 3


class Commit(NamedTuple):
    subject: str
    files: frozenset[str]


def commits(root: Path, sources: Collection[str]) -> list[Commit]:
    """Return the commits that changed one to ten of today's `sources`, newest first.

    No commit is left out for being vague, unless its subject has fewer than three words.
    """
    which = ("--no-merges", "--no-renames", "--no-show-signature", "--relative")
    log = git.read(root, "log", *which, "--name-only", "--format=%x01%s", "-z")
    if log is None:
        raise BreviError(f"{root}: git has no history here, from which the tasks come")
    found = []
    for entry in log.decode(errors="replace").split("\x01")[1:]:
        subject, *paths = entry.split("\0")
        files = frozenset(path.lstrip("\n") for path in paths).intersection(sources)
        if 0 < len(files) <= _MOST_FILES and len(subject.split()) >= _FEWEST_WORDS:
            found.append(Commit(subject, files))
    return found
