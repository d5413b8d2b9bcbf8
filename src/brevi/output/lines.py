"""Decodes an output into the lines that a terminal would have shown.

Lines are decoded a block at a time, so a large output is held in memory only once, as bytes. A byte
that is not UTF-8 becomes a lone surrogate, which `encoded` turns back into that byte.
"""

from __future__ import annotations

import codecs
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import Final

from brevi.output.regexes import lazy

_BLOCK_BYTES: Final = 1 << 15
_LONGEST_LINE: Final = 1 << 24
"""Of a longer line, only the ends and the text around error words are read."""

ESCAPES: Final = lazy(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\)|\(B)")
_ERROR_WORDS: Final = (
    "error",
    "Error",
    "ERROR",
    "FAIL",
    "ailed",
    "atal",
    "FATAL",
    "Exception",
    "panic",
)


class Lines:
    """The lines of an output, without colour codes, line ends and overwritten frames."""

    def __init__(self, data: bytes) -> None:
        self.original_size = len(data)
        self._data = data = as_utf8(data)
        self._newline = newline = _newline(data)
        self._offsets = [0]
        self._firsts = [0]
        while (start := self._offsets[-1]) < len(data):
            # A line that is longer than a block has a block to itself.
            last = data.rfind(newline, start, start + _BLOCK_BYTES)
            end = (last if last >= 0 else data.find(newline, start)) + 1 or len(data)
            self._offsets.append(end)
            self._firsts.append(self._firsts[-1] + data.count(newline, start, end - 1) + 1)
        self._cached = lru_cache(maxsize=256)(self._decode)

    @property
    def size(self) -> int:
        return len(self._data)

    def __len__(self) -> int:
        return self._firsts[-1]

    def __getitem__(self, line: int) -> str:
        block = bisect_right(self._firsts, line) - 1
        return self._cached(block)[line - self._firsts[block]]

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(map(self._cached, range(len(self._offsets) - 1)))

    def originals(self, start: int = 0, stop: int | None = None) -> Iterator[bytes]:
        """Yield lines as they were written, with their codes, frames and line ends."""
        stop = len(self) if stop is None else min(stop, len(self))
        block = bisect_right(self._firsts, start) - 1
        while (first := self._firsts[block]) < stop:
            data = self._data[self._offsets[block] : self._offsets[block + 1]]
            *ended, rest = data.split(self._newline)
            lines = [line + self._newline for line in ended] + ([rest] if rest else [])
            yield from lines[max(start - first, 0) : stop - first]
            block += 1

    def length(self, line: int) -> int:
        """Return about how many bytes a line has, also one that was too long to read whole."""
        block = bisect_right(self._firsts, line) - 1
        size = self._offsets[block + 1] - self._offsets[block]
        return size if size > _LONGEST_LINE else len(encoded(self[line]))

    def _decode(self, block: int) -> list[str]:
        start, end = self._offsets[block : block + 2]
        if end - start > _LONGEST_LINE:
            data = _abridged(self._data, start, end)
        else:
            data = self._data[start:end]
        text = ESCAPES.sub("", data.removesuffix(self._newline).decode(errors="surrogateescape"))
        if block == 0:
            text = text.removeprefix("\ufeff")
        lines = text.split(self._newline.decode())
        return [_shown(line) if "\r" in line else line for line in lines] if "\r" in text else lines


def encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def as_utf8(data: bytes) -> bytes:
    """Transcode UTF-16, which PowerShell writes. Anything else is returned as it is."""
    if not (encoding := _utf16(data[:512])):
        return data
    blocks = (data[at : at + _BLOCK_BYTES] for at in range(0, len(data), _BLOCK_BYTES))
    return b"".join(text.encode() for text in codecs.iterdecode(blocks, encoding, "replace"))


def _utf16(head: bytes) -> str | None:
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        # Text in another encoding may start with the same two bytes. Real UTF-16 also has a zero
        # byte in each line end.
        return "utf-16" if 0 in head or b"\n" not in head else None
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) // 3 and min(even, odd) <= len(head) // 64:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _newline(data: bytes) -> bytes:
    """Return the line separator: CR if the text has no LF and is not a progress bar, else LF."""
    is_one_line = data.find(b"\n", 0, len(data) - 1) < 0
    head = data[:4096]
    returns = head.count(b"\r")
    return b"\r" if is_one_line and returns > 2 and head.count(b"%") < returns / 2 else b"\n"


def _shown(line: str) -> str:
    """Return a line's last frame, preceded by any overwritten frame that has an error word."""
    line = line.rstrip("\r")
    if "\r" not in line:
        return line
    *earlier, last = [frame for frame in line.split("\r") if frame.strip()] or [""]
    errors = dict.fromkeys(
        frame for frame in earlier if any(word in frame for word in _ERROR_WORDS)
    )
    return "\r".join([*(frame for frame in errors if frame != last), last])


def _abridged(data: bytes, start: int, end: int) -> bytes:
    reach = 4096
    found = (data.find(word.encode(), start + 2 * reach, end - 2 * reach) for word in _ERROR_WORDS)
    parts = [(start, start + reach)]
    for at in sorted(at for at in found if at >= 0):
        if at - reach >= parts[-1][1]:
            parts.append((at - reach, at + reach))
    parts.append((end - reach, end))
    return "…".encode().join(data[a:b].decode(errors="ignore").encode() for a, b in parts)
