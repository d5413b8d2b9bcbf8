"""Checks a shortened output against the original, from the bytes alone.

It imports nothing from `brevi.output`, so that it cannot share that code's mistakes. Each function
returns a description of each breach, and an empty list means a pass.
"""

from __future__ import annotations

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Final

from brevi.errors import BreviError

_SMALL: Final = 2048
"""An output of this size may pass through, whatever the budget."""

_CODES: Final = re.compile(
    r"""\x1b \[ [\x30-\x3f]* [\x20-\x2f]* [\x40-\x7e]    # colours and the cursor
      | \x1b \] [^\x07\x1b\n]{0,2048} (?:\x07|\x1b\\)    # titles and links
      | \x1b \( B                                        # half of `tput sgr0`""",
    re.VERBOSE,
)
_ID: Final = re.compile(r"\[brevi.*?brevi recall (\w+)")
_GAP: Final = re.compile(r"\[brevi: lines? (\d+)(?:-(\d+))? cut\]")
_CLIPPED: Final = re.compile(r"\[brevi: line (\d+), clipped from [\d,]+ bytes\] ?(.*)")
_QUOTED: Final = re.compile(r"\[brevi: line (\d+) reads\] (.*)")


def breaches(original: bytes, result: bytes, budget: int) -> list[str]:
    """Check that a result is the original, or its lines in order with each gap marked."""
    found = list(_size_breaches(result, budget))
    if result == original:
        return found if len(original) > _SMALL else []
    if len(result) >= len(original):
        found.append("the result is no shorter than the original")
    shown = _lines(_text(result), "\n")
    if not shown or not _ID.match(shown[0]):
        found.append("the first line does not say how to recall the original")
    mismatches = [_first_mismatch(lines, shown) for lines in _line_splits(original)]
    return [*found, mismatches[0]] if all(mismatches) else found


def repetition_breaches(
    original: bytes, result: bytes, trim: Callable[[bytes], bytes]
) -> list[str]:
    checks = {
        "the same input gave other bytes": trim(original) == result,
        "trimming the result changed it": trim(result) == result,
    }
    return [breach for breach, holds in checks.items() if not holds]


def recall_breaches(original: bytes, result: bytes, recall: Callable[[str], bytes]) -> list[str]:
    named = _ID.match(_text(result))
    if result == original or not named:
        return []
    try:
        return [] if recall(named[1]) == original else ["recall returned other bytes"]
    except BreviError as error:
        return [f"recall failed: {error}"]


def peer_breaches(original: bytes, result: bytes, budget: int) -> dict[str, int]:
    """Count a peer's breaches. Its markers are unknown; indentation and blank lines are ignored."""
    source, shown = _frames(_text(original)), _frames(_text(result))
    known = set(source)
    kept = [line for line in shown if line in known]
    counts = {
        "foreign lines": len(shown) - len(kept),
        "out of order": not _is_within(kept, source),
        "over the budget": any(_size_breaches(result, budget)),
    }
    return {breach: int(count) for breach, count in counts.items() if count}


def visible(data: bytes) -> str:
    """Return the text in which evidence is looked for: no colour codes, no carriage returns."""
    decoded = data.decode("utf-16" if _has_utf16_mark(data) else "utf-8", "replace")
    return _CODES.sub("", decoded).replace("\r", "")


def _size_breaches(result: bytes, budget: int) -> Iterator[str]:
    if 0 < budget < len(result):
        yield f"{len(result):,} bytes exceed the budget of {budget:,}"


def _first_mismatch(lines: list[str], shown: list[str]) -> str:
    """Compare the result with the original line by line, and describe the first mismatch."""
    expected = 1
    for line in shown:
        gap, clipped, quoted = _GAP.fullmatch(line), _CLIPPED.match(line), _QUOTED.match(line)
        marker = gap or clipped or quoted
        if not marker and line.startswith("[brevi"):
            continue
        if marker and int(marker[1]) != expected:
            return f"a marker names line {marker[1]} where line {expected} is due"
        last = int(gap[2] or gap[1]) if gap else expected
        if not expected <= last <= len(lines):
            return f"the result reaches line {last} from line {expected}, of {len(lines)} lines"
        if clipped and not _is_clipped_from(clipped[2], lines[expected - 1]):
            return f"the parts shown of line {expected} are not its own, whole and in order"
        if (
            not gap
            and not clipped
            and not _shows(quoted[2] if quoted else line, lines[expected - 1])
        ):
            return f"line {expected} is not as it was written: {line[:80]!r}"
        expected = last + 1
    return (
        f"lines {expected}-{len(lines)} are neither shown nor marked"
        if expected <= len(lines)
        else ""
    )


def _shows(shown: str, line: str) -> bool:
    """Return whether `shown` is the line, less any overwritten frames. The last must be there."""
    frames, kept = _CODES.sub("", line).split("\r"), shown.split("\r")
    if not (drawn := [frame for frame in frames if frame.strip()]):
        return not shown.strip()
    return kept[-1] == drawn[-1] and _is_within(kept, frames)


def _is_clipped_from(shown: str, line: str) -> bool:
    # Half a character would be decoded as a lone surrogate, which the whole line does not hold.
    text, at = _CODES.sub("", line), 0
    for part in re.split("[…\r]", shown):
        if (at := text.find(part, at)) < 0:
            return False
        at += len(part)
    return True


def _is_within(some: Iterable[str], whole: Iterable[str]) -> bool:
    rest = iter(whole)
    return all(line in rest for line in some)


def _line_splits(data: bytes) -> Iterator[list[str]]:
    """Yield each valid way to split the data into lines. The result must match one of them."""
    encodings = ["utf-16"] if _has_utf16_mark(data) else []
    encodings += ["utf-16-le", "utf-16-be"] if 0 in data[:512] else []
    for decoded in [_text(data), *(data.decode(encoding, "replace") for encoding in encodings)]:
        text = decoded.removeprefix("\ufeff")
        yield _lines(text, "\n")
        if "\r" in text and "\n" not in text[:-1]:
            yield _lines(text, "\r")


def _has_utf16_mark(data: bytes) -> bool:
    return data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def _text(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def _lines(text: str, end: str) -> list[str]:
    return text.removesuffix(end).split(end) if text else []


def _frames(text: str) -> list[str]:
    return [frame for part in re.split("[\r\n]", _CODES.sub("", text)) if (frame := part.strip())]
