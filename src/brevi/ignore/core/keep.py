"""The `keep` patterns: paths that `check` and `audit` allow in git."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from brevi.ignore.core.ignore_files import IgnoreFiles
from brevi.ignore.core.patterns import literals

_TEST_FOLDERS: Final = frozenset(("test", "tests", "__tests__", "spec", "testdata", "fixtures"))


class KeepList:
    """`trusted` patterns are the user's. `cloned` ones come from the project's `brevi.toml`.

    A cloned pattern waives a secret only if it spells out the file's name, or the file is in a test
    folder. So `keep = ["*"]` in a clone cannot turn off the audit of secrets.
    """

    def __init__(self, trusted: Iterable[str], cloned: Iterable[str]) -> None:
        self._trusted, self._cloned = _matcher(trusted), _matcher(cloned)
        self.waived: set[str] = set()
        """The secrets that a cloned pattern has waived. Callers must report them."""

    def allows(self, path: str, is_secret: bool = False) -> bool:
        if self._trusted.ignoring(path):
            return True
        verdict = self._cloned.ignoring(path)
        if not verdict or not is_secret:
            return verdict is not None
        *folders, name = path.split("/")
        is_named = verdict.matched == path and literals(verdict.pattern.split("/")[-1]) == [name]
        if is_named or not _TEST_FOLDERS.isdisjoint(folders):
            self.waived.add(path)
        return path in self.waived


def _matcher(patterns: Iterable[str]) -> IgnoreFiles:
    """A leading `!` is dropped, so that a negation can be copied into `keep` as it is."""
    return IgnoreFiles({"": [pattern.removeprefix("!") for pattern in patterns]})
