"""Selects the part of an original that `recall` is asked for. Line numbers are the markers'."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator

from brevi.errors import BreviError
from brevi.output.lines import ESCAPES, Lines, encoded
from brevi.output.marks import Span
from brevi.output.regexes import compiled
from brevi.settings import checked
from brevi.windows import output_text


def excerpt(
    data: bytes,
    span: str | None,
    grep: str | None,
    numbered: bool,
    chars: str | None = None,
    around: int | None = None,
) -> bytes:
    if around is not None:
        if type(around) is not int or around < 0:
            raise BreviError(f"around must be a number of characters, not {around!r}")
        if grep is None or chars is not None:
            raise BreviError("around needs grep, and cannot be used with chars")
    if span is None and grep is None and chars is None and not numbered:
        return data
    first, last = (1, None) if span is None else _range("lines", span)
    columns = None if chars is None else _range("chars", chars)
    pattern = None if grep is None else checked("grep", compiled, grep)
    lines = Lines(data)
    if span is not None and first > len(lines):
        raise BreviError(f"lines {span} are past the end: the output has {len(lines)}")
    chosen = io.BytesIO()
    for number, line in enumerate(lines.originals(first - 1, last), first):
        if pattern and not _matches(pattern, line):
            continue
        if pattern and around is not None:
            text = _text(line)
            for start, end in _surroundings(pattern, text, around):
                place = f"[brevi: line {number}, chars {start + 1}-{end} of {len(text)}]"
                chosen.write(encoded(f"{place} {text[start:end]}\n"))
        else:
            part = encoded(_text(line)[columns[0] - 1 : columns[1]] + "\n") if columns else line
            chosen.writelines((b"%d:" % number, part) if numbered else (part,))
    return chosen.getvalue()


def _range(option: str, span: str) -> tuple[int, int | None]:
    if written := re.fullmatch(r"([0-9]{1,18})(-([0-9]{1,18})?)?", span):
        first = int(written[1])
        last = int(written[3]) if written[3] else None if written[2] else first
        if first >= 1 and (last is None or first <= last):
            return first, last
    raise BreviError(f"{option} must be A, A-B or A-, counted from 1 and with A <= B, not {span!r}")


def _text(line: bytes) -> str:
    """Return a line without its colour codes and its line end."""
    text = output_text(line, "surrogateescape").removeprefix("\ufeff")
    return ESCAPES.sub("", text).rstrip("\r\n")


def _surroundings(pattern: re.Pattern[str], text: str, reach: int) -> Iterator[Span]:
    """Yield each match with `reach` characters on each side. Parts that touch are joined."""
    part: Span | None = None
    for match_start, match_end in _spans(pattern, text):
        start, end = max(match_start - reach, 0), min(match_end + reach, len(text))
        if part and start <= part[1]:
            start = part[0]
        elif part:
            yield part
        part = start, end
    if part:
        yield part


def _spans(pattern: re.Pattern[str], text: str) -> Iterator[Span]:
    """Yield the matches in a line or, if it has none, in each of its overwritten frames."""
    offset = 0
    for frame in [text] if pattern.search(text) else text.split("\r"):
        yield from ((offset + m.start(), offset + m.end()) for m in pattern.finditer(frame))
        offset += len(frame) + 1


def _matches(pattern: re.Pattern[str], line: bytes) -> bool:
    """Return whether the line, or any of its overwritten frames, matches."""
    text = _text(line)
    frames = text.split("\r") if "\r" in text else ()
    return any(map(pattern.search, (text, *frames)))
