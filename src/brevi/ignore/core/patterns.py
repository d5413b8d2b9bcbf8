"""Parses and matches ignore patterns as git does (see gitignore(5) and wildmatch.c)."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import takewhile
from typing import Final, NamedTuple

_TOKEN: Final = re.compile(r"\\.|\*+|\[[!^]?\]?(?:\[:\w+:\]|\\.|[^\]\\])*+\]|.", re.DOTALL)
_MEMBER: Final = re.compile(r"\[:(\w+):\]|(\\.|.)(?:-(\\.|.))?", re.DOTALL)
_TRAILING_SPACES: Final = re.compile(r"((?: *+(?:\\.|[^\\ ]))*+) *", re.DOTALL)
_SPECIAL: Final = re.compile(r"[\\*?\[]| \Z")
_NOTHING: Final = "(?!)"
_CLASSES: Final = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t\n\r",
    "upper": "A-Z",
    "xdigit": "0-9a-fA-F",
}


class Pattern(NamedTuple):
    parts: tuple[str, ...]
    """The globs between its slashes. One that applies at any depth starts with `**`.

    Unlike git, Brevi also splits at a slash between brackets, so such a pattern matches nothing.
    """
    is_negation: bool
    is_for_folders: bool

    def test(self, *, any_case: bool = False) -> Callable[[str], object]:
        """Return a function that tests a path itself, not its parent folders."""
        return _regex(self.parts, any_case).fullmatch


def lines_of(text: str) -> list[str]:
    """Split as git does: at LF alone, without a BOM or one CR before each LF."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    return text.removesuffix("\n").split("\n") if text else []


@lru_cache(maxsize=1 << 14)
def parse(line: str) -> Pattern | None:
    """Return None for a comment or a blank line."""
    if line.endswith(" ") and (found := _TRAILING_SPACES.fullmatch(line)):
        line = found[1]
    glob = line.removeprefix("!").removesuffix("/")
    if line.startswith("#") or not glob:
        return None
    parts = glob.removeprefix("/").split("/") if "/" in glob else ["**", glob]
    return Pattern(tuple(parts), line.startswith("!"), line.endswith("/"))


def escaped(path: str) -> str:
    """Return a glob for just this path. A line break in the path becomes `?`."""
    return re.sub("[\r\n]", "?", _SPECIAL.sub(r"\\\g<0>", path))


def exact_pattern(path: str) -> str:
    """Return a line for the root's .gitignore that matches only this path."""
    return f"/{escaped(path)}"


def contents_of(line: str) -> str:
    """Return a line that ignores a folder's contents, from one that ignores the folder."""
    glob = line.removesuffix("/")
    return f"{glob}/*" if "/" in glob else f"**/{glob}/*"


def literals(glob: str) -> list[str]:
    """Return the runs of plain characters, with an empty one wherever a wildcard is at an end."""
    if not _SPECIAL.search(glob):
        return [glob]
    runs = [""]
    for token in _TOKEN.findall(glob):
        if token[0] in "*?[":
            runs.append("")
        else:
            runs[-1] += token[-1]
    return runs


def ending(glob: str) -> re.Pattern[str]:
    """Return a regex that cheaply filters names, each ending in a slash, by a glob's suffix."""
    tail = takewhile(lambda token: token[0] != "*", reversed(_TOKEN.findall(glob)))
    return re.compile(_name("".join(reversed(list(tail)))) + "/", re.IGNORECASE)


class Matcher:
    """The lines of one ignore file, for paths relative to its folder."""

    def __init__(self, lines: Iterable[str], *, any_case: bool = False) -> None:
        numbered = [(number, parse(line)) for number, line in enumerate(lines)]
        self._patterns = [(number, pattern) for number, pattern in reversed(numbered) if pattern]
        self._any_case = any_case

    def deciding(self, path: str) -> tuple[int, bool] | None:
        """Return the index of the line that decides, and whether it ignores the path.

        A folder's path ends in a slash. No negation applies under an ignored folder.
        """
        for folder in ancestors(path.removesuffix("/")):
            if (verdict := self._last_match(folder, is_folder=True)) and verdict[1]:
                return verdict
        return self._last_match(path.removesuffix("/"), is_folder=path.endswith("/"))

    def ignores(self, path: str) -> bool:
        verdict = self.deciding(path)
        return verdict is not None and verdict[1]

    def _last_match(self, path: str, *, is_folder: bool) -> tuple[int, bool] | None:
        for number, pattern in self._patterns:
            applies = is_folder or not pattern.is_for_folders
            if applies and pattern.test(any_case=self._any_case)(path):
                return number, not pattern.is_negation
        return None


def ancestors(path: str) -> Iterator[str]:
    """Yield the folders that hold a path, the outermost first."""
    end = path.find("/")
    while end >= 0:
        yield path[:end]
        end = path.find("/", end + 1)


def common_folder(folders: Iterable[str]) -> str:
    """Return the innermost folder that is or holds each of some folders."""
    common = []
    for names in zip(*(folder.split("/") for folder in folders), strict=False):
        if len(set(names)) > 1:
            break
        common.append(names[0])
    return "/".join(common)


@lru_cache(maxsize=1 << 12)
def _regex(parts: tuple[str, ...], any_case: bool) -> re.Pattern[str]:
    # An atomic group matches the text between two `**`, which prevents exponential backtracking.
    runs: list[list[str]] = [[]]
    for part in parts[:-1]:
        if _is_any_depth(part):
            runs.append([])
        else:
            runs[-1].append(f"{_name(part)}/")
    runs[-1].append(".+" if _is_any_depth(parts[-1]) else _name(parts[-1]))
    first, *others = map("".join, runs)
    middle = "".join(f"(?>(?:[^/]+/)*?{run})" for run in others[:-1])
    last = f"(?:.*/)?{others[-1]}" if others else ""
    return re.compile(first + middle + last, re.DOTALL | (re.IGNORECASE if any_case else 0))


def _is_any_depth(part: str) -> bool:
    return len(part) > 1 and not part.strip("*")


def _name(glob: str) -> str:
    runs = [""]
    for token in _TOKEN.findall(glob):
        if token[0] == "*":
            runs.append("")
        elif token in ("[", "\\"):
            return _NOTHING
        else:
            runs[-1] += _one_character(token)
    first, *others = runs
    middle = "".join(f"(?>[^/]*?{run})" for run in others[:-1])
    return first + middle + (f"[^/]*{others[-1]}" if others else "")


def _one_character(token: str) -> str:
    if token[0] != "[":
        return "[^/]" if token == "?" else re.escape(token[-1])
    is_inverted = token[1] in "!^"
    members = ""
    for name, low, high in _MEMBER.findall(token[1 + is_inverted : -1]):
        if name and name not in _CLASSES:
            return _NOTHING
        members += _CLASSES[name] if name else re.escape(low[-1])
        if high and high[-1] > low[-1]:
            members += f"-{re.escape(high[-1])}"
    return f"(?!/)[{'^' * is_inverted}{members}]" if members else _NOTHING
