"""Finds a word in every text file of the project, as `git grep -w` does.

It reads the files that the index skips too: vendored, excluded, too large or in no language. It
follows no link. A file is decoded only if its bytes may hold the word.
"""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, Final, NamedTuple

from brevi.graph.snapshot.decoding import SAMPLE_BYTES, is_binary, normalise, wide_encoding
from brevi.graph.snapshot.listing import list_project
from brevi.graph.snapshot.reading import open_cautiously
from brevi.graph.snapshot.scan import linked_folders

_CHUNK_BYTES: Final = 1 << 20
_HEADER_BYTES: Final = 16
_SHOWN_WIDTH: Final = 120
_SHOWN_BEFORE: Final = 70


class Match(NamedTuple):
    """Lines and columns count from 1. Columns and offsets count characters."""

    word: str
    line: int
    column: int
    offset: int


class ProjectFiles(NamedTuple):
    paths: list[str]
    """Each file that git lists, or would list, unless a link leads to its folder."""
    hidden: int
    """The number of files that a sparse checkout leaves out."""


def project_files(root: Path) -> ProjectFiles:
    listing = list_project(root, enter_installations=True)
    hidden = {path for path in listing.sparse if not os.path.lexists(f"{root}/{path}")}
    files = listing.files - hidden
    linked = linked_folders(root, {path.rpartition("/")[0] for path in files})
    paths = sorted(path for path in files if path.rpartition("/")[0] not in linked)
    return ProjectFiles(paths, len(hidden))


def search(
    root: Path, words: Collection[str], paths: Iterable[str] | None = None
) -> Iterator[tuple[str, str, list[Match]]]:
    """Yield the path, the text and the matches of each file that has one of the words.

    `paths` are some of the project's files, and by default all of them.
    """
    longest_first = sorted(filter(None, words), key=len, reverse=True)
    if not longest_first:
        return
    # The word comes before the look behind it, so that the search can skip to its first letter.
    either = "|".join(rf"{word}(?<!\w{word})" for word in map(re.escape, longest_first))
    pattern = re.compile(rf"(?:{either})(?!\w)", re.ASCII)
    # The ASCII part of a word has the same bytes in every encoding but the wide ones.
    needles = [max(re.split(r"[^ -~]", word), key=len).encode() for word in longest_first]
    for path in project_files(root).paths if paths is None else paths:
        text = _text_with(root, path, needles)
        if matches := list(_matches(text, pattern)):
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


def _matches(text: str, pattern: re.Pattern[str]) -> Iterator[Match]:
    line, line_start, previous = 1, 0, 0
    for found in pattern.finditer(text):
        offset = found.start()
        if newlines := text.count("\n", previous, offset):
            line, line_start = line + newlines, text.rindex("\n", previous, offset) + 1
        previous = offset
        yield Match(found[0], line, offset - line_start + 1, offset)


def _text_with(root: Path, path: str, needles: list[bytes]) -> str:
    """Return the text of a regular file that may hold one of the needles, or else nothing."""
    try:
        with open(f"{root}/{path}", "rb", buffering=0, opener=open_cautiously) as file:
            if not stat.S_ISREG(os.lstat(file.name).st_mode) or not _may_hold(file, needles):
                return ""
            file.seek(0)
            return (normalise(path, file.readall()) or b"").decode()
    except OSError:
        return ""


def _may_hold(file: BinaryIO, needles: list[bytes]) -> bool:
    chunk = file.read(SAMPLE_BYTES)
    if b"\0" in chunk or chunk[:1] >= b"\xfe":
        if wide_encoding(chunk):
            return True
        # A picture of one colour has few control characters, but its header has a zero.
        if is_binary(chunk) or b"\0" in chunk[:_HEADER_BYTES]:
            return False
    overlap = max(map(len, needles))
    while not any(needle in chunk for needle in needles):
        if not (more := file.read(_CHUNK_BYTES)):
            return False
        chunk = chunk[-overlap:] + more
    return True
