"""Asks git what an ignore file hides, so that no score depends on Brevi's own matching."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final, NamedTuple

from brevi import git
from brevi.errors import BreviError

_SETTINGS: Final = ("-c", f"core.excludesFile={os.devnull}", "-c", "core.ignoreCase=false")
_CHECK_IGNORE: Final = ("check-ignore", "--no-index", "--verbose", "-z", "--stdin")


class GitOracle(NamedTuple):
    repository: Path

    def hidden(self, text: str, paths: Iterable[str]) -> dict[str, str]:
        """Return the rule for each path that `text` hides, as the root's `.gitignore`."""
        (self.repository / ".gitignore").write_bytes(_encoded(text))
        # Without "./", a leading colon would be read as a pathspec's magic.
        asked = _encoded("".join(f"./{path}\0" for path in paths))
        answer = git.read(
            self.repository, *_SETTINGS, *_CHECK_IGNORE, stdin=asked, successes=(0, 1)
        )
        if answer is None:
            raise BreviError("git check-ignore refused a path; each must be inside the repository")
        fields = answer.decode("utf-8", "surrogateescape").split("\0")
        return {
            path.removeprefix("./"): rule
            for rule, path in zip(fields[2::4], fields[3::4], strict=True)
            if not rule.startswith("!")
        }


@contextmanager
def git_oracle() -> Iterator[GitOracle]:
    with tempfile.TemporaryDirectory() as folder:
        if git.read(Path(folder), "init", "--template=") is None:
            raise BreviError("real repositories are judged by git, which could not be run")
        yield GitOracle(Path(folder))


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")
