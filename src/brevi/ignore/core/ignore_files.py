"""Decides whether git ignores a path, given all of a project's ignore files."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Final, NamedTuple

from brevi.ignore.core.patterns import Pattern, ancestors, literals, parse

FILE_NAME: Final = ".gitignore"


class Verdict(NamedTuple):
    """The line that decides a path."""

    ignored: bool
    """False if the line is a negation."""
    pattern: str
    file: str
    line: int
    matched: str
    """The path itself, or the ignored folder that contains it."""
    reason: str = ""


class IgnoreFiles:
    """The lines of each ignore file, by its folder: "" for the root, and otherwise with a slash."""

    def __init__(self, lines: Mapping[str, Sequence[str]], *, any_case: bool = False) -> None:
        self.lines = lines
        self._any_case = any_case
        self._latest_first: dict[tuple[str, str], list[tuple[str, Pattern, int]]] = {}
        """Keyed by the file's folder, and by "/" for matching folders or "" for matching files."""
        for folder, rows in lines.items():
            found = [(_required_literal(each), each, number) for number, each in _patterns(rows)]
            found.reverse()
            self._latest_first[folder, "/"] = found
            self._latest_first[folder, ""] = [row for row in found if not row[1].is_for_folders]
        self._of_folders: dict[str, Verdict | None] = {"": None}

    def verdict(self, path: str) -> Verdict | None:
        """A folder's path ends in a slash. No negation applies under an ignored folder."""
        folder, _, name = path.rpartition("/")
        verdict = self._of_folder(folder)
        return verdict if not name or (verdict and verdict.ignored) else self._last_match(path, "")

    def ignoring(self, path: str) -> Verdict | None:
        verdict = self.verdict(path)
        return verdict if verdict and verdict.ignored else None

    def negations(self) -> Iterator[tuple[str, Pattern]]:
        """Yield each negation, with the folder of the file that has it."""
        for folder in sorted(self.lines):
            for _, pattern in _patterns(self.lines[folder]):
                if pattern.is_negation:
                    yield folder, pattern

    def _of_folder(self, folder: str) -> Verdict | None:
        if folder not in self._of_folders:
            above = None
            for each in ancestors(f"{folder}/"):
                if each not in self._of_folders:
                    is_closed = above is not None and above.ignored
                    self._of_folders[each] = above if is_closed else self._last_match(each, "/")
                above = self._of_folders[each]
        return self._of_folders[folder]

    def _last_match(self, path: str, slash: str) -> Verdict | None:
        text = f"/{path.lower()}/"
        end = len(path)
        while end >= 0:
            end = path.rfind("/", 0, end)
            folder, rest = path[: end + 1], path[end + 1 :]
            for literal, pattern, number in self._latest_first.get((folder, slash), ()):
                if literal in text and pattern.test(any_case=self._any_case)(rest):
                    line, file = self.lines[folder][number - 1], folder + FILE_NAME
                    return Verdict(not pattern.is_negation, line, file, number, path + slash)
        return None


def _required_literal(pattern: Pattern) -> str:
    """Return lower-case text that every matching path contains. It is a quick first filter."""
    runs = (run for part in pattern.parts for run in literals(f"/{part}/"))
    return max((run.lower() for run in runs if run.isascii()), key=len, default="")


def _patterns(lines: Sequence[str]) -> Iterator[tuple[int, Pattern]]:
    for number, line in enumerate(lines, start=1):
        if pattern := parse(line):
            yield number, pattern
