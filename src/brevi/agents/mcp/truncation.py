"""Caps the size of any tool's answer, after the tool's own limits have been applied."""

from __future__ import annotations

from typing import Final

MOST_BYTES: Final = 32_000

_LAST_LINES: Final = 5
"""The last lines are kept: they hold an answer's caveats, or a command's final result."""
_LAST_BYTES: Final = 2_000
_MARKER_BYTES: Final = 400


def truncated(text: str, remedy: str) -> str:
    """Return valid Unicode of at most `MOST_BYTES`, in which any gap is marked."""
    data = text.encode(errors="backslashreplace")
    if len(data) <= MOST_BYTES:
        return data.decode()
    last = b"".join(data[-_LAST_BYTES:].splitlines(keepends=True)[1:][-_LAST_LINES:])
    first = data[: MOST_BYTES - _MARKER_BYTES - len(last)]
    # Whole lines, unless that would waste half of the room.
    if (whole := first.rfind(b"\n") + 1) > len(first) // 2:
        first = first[:whole]
    head = first.decode(errors="ignore")
    gap = data[len(head.encode()) : len(data) - len(last)]
    start = head.count("\n") + 1
    end = start + gap.count(b"\n", 0, -1)
    marker = (
        f"[brevi: {len(gap):,} bytes left out, in lines {start}-{end} of this answer; {remedy}]"
    )
    return head + "\n" * (not head.endswith("\n")) + marker + "\n" + last.decode()
