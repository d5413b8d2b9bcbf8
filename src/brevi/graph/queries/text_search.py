"""Finds a word in every text file of the project, as `git grep -w` does.

It reads the files that the index skips too: vendored, excluded, too large or in no language. It
follows no link. A file is decoded only if its bytes may hold the word.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Final, NamedTuple

from brevi.graph.snapshot.texts import Texts

_WORD: Final = re.compile(r"\w+", re.ASCII)
_FEW_WORDS: Final = 16
_SHOWN_WIDTH: Final = 120
_SHOWN_BEFORE: Final = 70


class Match(NamedTuple):
    """Lines and columns count from 1. Columns and offsets count characters."""

    word: str
    line: int
    column: int
    offset: int


def search(
    texts: Texts, words: Collection[str], paths: Iterable[str] | None = None
) -> Iterator[tuple[str, str, list[Match]]]:
    """Yield the path, the text and the matches of each file that has one of the words.

    `paths` are some of the project's files, and by default all of them.
    """
    longest_first = sorted(filter(None, words), key=len, reverse=True)
    if not longest_first:
        return
    paths = texts.files().paths if paths is None else paths
    plain = set(filter(_WORD.fullmatch, longest_first))
    if len(plain) > _FEW_WORDS:
        # Looking each word of a text up in a set takes the same time for any number of words.
        longest_first = [word for word in longest_first if word not in plain]
        pattern = re.compile("|".join([*map(_whole, longest_first), _WORD.pattern]), re.ASCII)
        for path, text in texts.holding([b""], paths):
            if matches := list(
                _matches(text, (f for f in pattern.finditer(text) if f[0] in words))
            ):
                yield path, text, matches
        return
    # The word comes before the look behind it, so that the search can skip to its first letter.
    either = "|".join(rf"{word}(?<!\w{word})" for word in map(re.escape, longest_first))
    pattern = re.compile(rf"(?:{either})(?!\w)", re.ASCII)
    # The ASCII part of a word has the same bytes in every encoding but the wide ones.
    needles = [max(re.split(r"[^ -~]", word), key=len).encode() for word in longest_first]
    for path, text in texts.holding(needles, paths):
        if matches := list(_matches(text, pattern.finditer(text))):
            yield path, text, matches


def excerpt(text: str, offset: int) -> str:
    """Return the line that holds an offset, stripped. Of a long line, return the part around it."""
    reach = 4 * _SHOWN_WIDTH
    before = text[max(offset - reach, 0) : offset].rpartition("\n")[2].lstrip()
    after = text[offset : offset + reach].partition("\n")[0].rstrip()
    if len(before) + len(after) > _SHOWN_WIDTH and len(before) > _SHOWN_BEFORE:
        before = "..." + before[3 - _SHOWN_BEFORE :]
    line = before + after
    return line if len(line) <= _SHOWN_WIDTH else line[: _SHOWN_WIDTH - 3] + "..."


def _whole(word: str) -> str:
    return rf"(?<!\w){re.escape(word)}(?!\w)"


def _matches(text: str, words: Iterable[re.Match[str]]) -> Iterator[Match]:
    line, line_start, previous = 1, 0, 0
    for found in words:
        offset = found.start()
        if newlines := text.count("\n", previous, offset):
            line, line_start = line + newlines, text.rindex("\n", previous, offset) + 1
        previous = offset
        yield Match(found[0], line, offset - line_start + 1, offset)
