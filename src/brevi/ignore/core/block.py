"""The managed block: the one part of a .gitignore that Brevi writes.

    # >>> brevi ignore, format 1 >>>
    # `brevi ignore apply` rewrites this block. Put your own rules below it.
    # checksum: 5f0c2a9e
    # extra: /scratch/
    ...
    # <<< brevi ignore <<<

The block comes first in the file. In git the last matching line wins, so the user's lines override
it. The checksum shows whether anyone has edited the block. Git compares bytes, so the text is
decoded as UTF-8 with invalid bytes escaped, and is written back unchanged.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from hashlib import sha256
from typing import Final, NamedTuple

from brevi.errors import BreviError
from brevi.ignore.core.patterns import lines_of, parse

FORMAT: Final = 1

_START: Final = f"# >>> brevi ignore, format {FORMAT} >>>"
_NOTICE: Final = "# `brevi ignore apply` rewrites this block. Put your own rules below it."
_CHECKSUM: Final = "# checksum: "
_EXTRA: Final = "# extra: "
_END: Final = "# <<< brevi ignore <<<"

_OCCAM_START: Final = "# >>> occam-gitignore >>>"
_OCCAM_SECTION: Final = re.compile(r"# --- (\w+) ---")
_OCCAM_EXTRAS: Final = "user_extra"

_END_OF: Final = {_START: _END, _OCCAM_START: "# <<< occam-gitignore <<<"}
_LIKE_A_MARKER: Final = re.compile(r"\s*#\s*[<>]+\s*(?:brevi ignore|occam-gitignore)\b")
_FORMAT: Final = re.compile(r"format (\d{1,9})\b")
_LINE: Final = re.compile(r"[^\n]*\n|[^\n]+")
_BOM: Final = "\ufeff"


class Document(NamedTuple):
    """A parsed .gitignore."""

    own: str
    """The text outside the block."""
    body: tuple[str, ...]
    """The lines inside the block, without its notice, checksum and record of extras."""
    extras: tuple[str, ...]
    checksum: str
    """The block's checksum line. It is empty in a block that an earlier release wrote."""
    is_adopted: bool
    """True if occam-gitignore wrote the block."""
    bom: str
    line_end: str
    ends_at_marker: bool
    """True if the block is the whole file and its last line has no line end."""

    def is_as_written(self, without: Collection[str] = ()) -> bool:
        """Return whether the block, `without` some lines, is exactly what Brevi wrote."""
        body = (line for line in self.body if line not in without)
        return self.checksum == _checksum([*(_EXTRA + extra for extra in self.extras), *body])

    def with_own_lines(self, above: Sequence[str] = (), below: Sequence[str] = ()) -> Document:
        """Return a copy with more lines above and below the text that is outside the block."""
        if not above and not below:
            return self
        is_unended = bool(below and self.own) and not self.own.endswith("\n")
        first, last = ("".join(each + self.line_end for each in lines) for lines in (above, below))
        own = first + self.own + self.line_end * is_unended + last
        return self._replace(own=own, ends_at_marker=False)


def decode_file(data: bytes, origin: str) -> str:
    if data.startswith((b"\xff\xfe", b"\xfe\xff")) or b"\0" in data:
        raise BreviError(
            f"{origin}: is UTF-16 or holds NUL bytes, which git cannot read; save it as UTF-8"
        )
    return data.decode("utf-8", "surrogateescape")


def encode_file(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def parse_document(text: str, origin: str) -> Document:
    lines = _LINE.findall(text.removeprefix(_BOM))
    start, end = _span(lines, origin)
    own = "".join(lines[:start] + lines[end:])
    block = lines_of("".join(lines[start:end]))
    return Document(
        own,
        body=tuple(
            line for line in block[1:-1] if not line.startswith((_NOTICE, _CHECKSUM, _EXTRA))
        ),
        extras=_extras(block),
        checksum=next((line for line in block if line.startswith(_CHECKSUM)), ""),
        is_adopted=bool(block) and block[0].strip() == _OCCAM_START,
        bom=_BOM if text.startswith(_BOM) else "",
        line_end="\r\n" if lines and lines[0].endswith("\r\n") else "\n",
        ends_at_marker=bool(lines) and not own and not text.endswith("\n"),
    )


def render_document(document: Document, body: Iterable[str], extras: Iterable[str]) -> str:
    """Return the file's new text. The block records `extras` for the next `apply`."""
    content = [*(_EXTRA + extra for extra in extras), *body]
    lines = [_START, _NOTICE, _checksum(content), *content, _END]
    last_end = "" if document.ends_at_marker else document.line_end
    return document.bom + document.line_end.join(lines) + last_end + document.own


def validate_extra(extra: str) -> str:
    if re.search(r"[\r\n\0]", extra):
        raise BreviError(f"the extra {extra!r} has a line break or a NUL; give one pattern each")
    if _LIKE_A_MARKER.match(extra):
        raise BreviError(f"the extra {extra!r} is a marker of the managed block")
    if not parse(extra):
        raise BreviError(f"the extra {extra!r} is blank or a comment, not a pattern")
    return extra


def _checksum(lines: Iterable[str]) -> str:
    return _CHECKSUM + sha256(encode_file("\n".join(lines))).hexdigest()[:8]


def _span(lines: Sequence[str], origin: str) -> tuple[int, int]:
    """Return the slice that is the block, with its markers. It is empty if there is none."""
    markers = [(at, line.strip()) for at, line in enumerate(lines) if _LIKE_A_MARKER.match(line)]
    if not markers:
        return 0, 0

    def error(at: int, cause: str) -> BreviError:
        return BreviError(f"{origin}:{at + 1}: {cause}")

    for at, marker in markers:
        if (stated := _FORMAT.search(marker)) and int(stated[1]) > FORMAT:
            raise error(at, f"the block is of format {stated[1]}, which needs a newer Brevi")
        if marker not in (*_END_OF, *_END_OF.values()):
            raise error(at, f"a damaged marker; the block is between `{_START}` and `{_END}`")
    (start, first), *others = markers
    if first not in _END_OF:
        raise error(start, "an end marker with no start marker before it")
    for number, (at, marker) in enumerate(others):
        if number or marker in _END_OF:
            raise error(at, f"a doubled marker; keep one block, such as that of line {start + 1}")
    if not others or others[0][1] != _END_OF[first]:
        raise error(start, f"a start marker with no end marker `{_END_OF[first]}`")
    return start, others[0][0] + 1


def _extras(block: Sequence[str]) -> tuple[str, ...]:
    if block and block[0].strip() == _OCCAM_START:
        found, section = [], ""
        for line in block[1:-1]:
            if heading := _OCCAM_SECTION.fullmatch(line):
                section = heading[1]
            elif section == _OCCAM_EXTRAS:
                found.append(line)
    else:
        found = [line.removeprefix(_EXTRA) for line in block if line.startswith(_EXTRA)]
    # A record alone must not turn into a live negation, because the file may come from a clone.
    return tuple(each for each in found if parse(each) and (each[0] != "!" or each in block))
