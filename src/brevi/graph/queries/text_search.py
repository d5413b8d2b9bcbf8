"""Finds a word in every text file of the project, as `git grep -w` does.

It reads the files that the index skips too: vendored, excluded, too large or in no language. It
follows no link. A file is decoded only if its bytes may hold the word.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache
from typing import Final, NamedTuple

from brevi.graph.snapshot.texts import Texts

_WORD: Final = re.compile(r"\w+", re.ASCII)
_SEPARATORS: Final = bytes(n if _WORD.match(chr(n)) else 32 for n in range(256))
_FEW_WORDS: Final = 64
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
    pattern = _either(longest_first)
    # The ASCII part of a word has the same bytes in every encoding but the wide ones.
    needles = [max(re.split(r"[^ -~]", word), key=len).encode() for word in longest_first]
    for path, text in texts.holding(needles, texts.files().paths if paths is None else paths):
        if matches := list(_matches(text, pattern.finditer(text))):
            yield path, text, matches


def search_each(
    texts: Texts, words: Collection[str], is_wanted: Callable[[str], bool]
) -> Iterator[tuple[str, str, dict[str, list[Match]]]]:
    """Like `search`, for any number of words. It gives each wanted word's matches apart."""
    by_part: dict[bytes, list[str]] = {}
    for word in words:
        by_part.setdefault(max(_parts(word), key=len, default=b""), []).append(word)
    known = frozenset(by_part)
    for path, text in texts.holding([b""], texts.files().paths if words else ()):
        parts = known.intersection([b"", *_parts(text)])
        present = sorted(word for part in parts for word in by_part[part] if is_wanted(word))
        if found := {w: each for w, each in _matches_by_word(text, present).items() if each}:
            yield path, text, found


def _parts(text: str) -> list[bytes]:
    return text.encode().translate(_SEPARATORS).split()


def _matches_by_word(text: str, words: list[str]) -> dict[str, list[Match]]:
    """A search for each word is quickest for a few, and one pass over all tokens for many."""
    found: dict[str, list[Match]] = {word: [] for word in words}
    if len(words) > _FEW_WORDS:
        for match in _matches(text, (each for each in _WORD.finditer(text) if each[0] in found)):
            found[match.word].append(match)
        words = [word for word in words if not _WORD.fullmatch(word)]
    return found | {word: list(_matches(text, _whole(word).finditer(text))) for word in words}


def excerpt(text: str, offset: int) -> str:
    """Return the line that holds an offset, stripped. Of a long line, return the part around it."""
    reach = 4 * _SHOWN_WIDTH
    before = text[max(offset - reach, 0) : offset].rpartition("\n")[2].lstrip()
    after = text[offset : offset + reach].partition("\n")[0].rstrip()
    if len(before) + len(after) > _SHOWN_WIDTH and len(before) > _SHOWN_BEFORE:
        before = "..." + before[3 - _SHOWN_BEFORE :]
    line = before + after
    return line if len(line) <= _SHOWN_WIDTH else line[: _SHOWN_WIDTH - 3] + "..."


@lru_cache(maxsize=1 << 12)
def _whole(word: str) -> re.Pattern[str]:
    return _either([word])


def _either(words: list[str]) -> re.Pattern[str]:
    # The word comes before the look behind it, so that the search can skip to its first letter.
    either = "|".join(rf"{word}(?<!\w{word})" for word in map(re.escape, words))
    return re.compile(rf"(?:{either})(?!\w)", re.ASCII)


def _matches(text: str, words: Iterable[re.Match[str]]) -> Iterator[Match]:
    line, line_start, previous = 1, 0, 0
    for found in words:
        offset = found.start()
        if newlines := text.count("\n", previous, offset):
            line, line_start = line + newlines, text.rindex("\n", previous, offset) + 1
        previous = offset
        yield Match(found[0], line, offset - line_start + 1, offset)
