"""Reads a unified diff, as `git diff`, `git log -p` and `diff -u` write it, and marks its lines.

Each file's changes are split into *parts* of about 1,200 bytes. If not all fit, every file gets its
first part before any gets its second, and changed lines come before context lines. A *folded* file,
such as a lock file, shows only its header and its counts.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from brevi.output.lines import Lines
from brevi.output.marks import Keep, Mark, Note, Rank
from brevi.output.regexes import lazy
from brevi.output.shapes.path_counts import PathCounts, counted
from brevi.output.shapes.shortlist import MARKER_BYTES, Shortlist, cost

GENERATED: Final = lazy(
    r"""(?x)
    (?:^|/)(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.(?:work\.)?sum
        |Package\.resolved|pylock\.toml|\.terraform\.lock\.hcl)$
    | \.(?:lock|lockb|lockfile|lock\.json|min\.js|min\.css|js\.map|css\.map|pb\.go|pb\.cc|pb\.h)$
    | _pb2(?:_grpc)?\.pyi?$ | [._]generated\.\w+$ | (?:^|/)node_modules/
    """
)
HUNK: Final = lazy(r"(@{2,9}) (?:-\d+(?:,(\d{1,9}))? )+\+\d+(?:,(\d{1,9}))? @@")
FILE: Final = lazy(r"diff (?:--git|--cc|--combined|-\S+) ")
BOILERPLATE: Final = lazy(r"index [0-9a-f,]+\.\.|(?:dis)?similarity index |--- |\+\+\+ ")
METADATA: Final = lazy(
    r"(?:new|deleted) file mode |(?:old|new) mode |mode \d|(?:rename|copy) (?:from|to) "
    r"|Binary files |GIT binary patch"
)
_CONFLICT: Final = lazy(r"[ +]{1,2}(<{7}|>{7}|={7}|\|{7})(?: |$)")
_BINARY: Final = lazy(r"(?:literal|delta) \d+$|[A-Za-z][!-~]{5,65}$|$")
_PART_BYTES: Final = 1200
_MINIFIED: Final = 2000
_HEADER_BYTES: Final = 70
"""The bytes that a file's gap marker and counts add to its header."""


class _File:
    def __init__(self, path: str, line: int, score: int) -> None:
        self.path, self.header, self.score = path, [line], score
        self.added = self.removed = self.size = 0
        self.offered = 0
        """The bytes of the parts that were offered to the shortlist so far."""
        self.is_folded = bool(GENERATED.search(path))
        self.has_hunks = self.in_conflict = False
        self.changed: list[int] = []
        self.context: list[int] = []


class Patch:
    """Parses a diff a line at a time. `feed` returns whether the line belongs to the diff."""

    def __init__(self, lines: Lines, size: float) -> None:
        self.score = 0
        """The base score of each file that is read from now on."""
        self._lines = lines
        self._size = size
        self._parts = Shortlist(size)
        self._counts = PathCounts("changed line")
        self._files: list[_File] = []
        self._file_count = self._header_bytes = self._last = 0
        self._file: _File | None = None
        self._conflicts: list[Keep] = []
        self._old = self._new = 0
        self._columns = 1
        self._is_binary = False

    def feed(self, line: int, text: str) -> bool:
        file = self._file
        if file and (self._old > 0 or self._new > 0) and text[:1] in " +-":
            self._change(file, line, text)
        elif file and (hunk := HUNK.match(text)):
            self._offer(file)
            self._columns = len(hunk[1]) - 1
            self._old = int(hunk[2] or 1) if self._columns == 1 else 0
            self._new = int(hunk[3] or 1)
            file.has_hunks = True
            file.changed.append(line)
        elif FILE.match(text):
            self._open(line, _path(text))
        elif self._starts_plain_file(line, text):
            self._open(line, _path(self._lines[line + 1])).header.append(line + 1)
        elif file and not file.has_hunks and METADATA.match(text):
            file.header += [line] * (len(file.header) < 8)
            file.is_folded |= text.startswith("deleted")
            self._is_binary = text.startswith("GIT")
        elif file and file.has_hunks and text.startswith("\\ "):
            file.changed += [line] * (not file.is_folded)
        elif file and self._columns > 1 and text.startswith(("- ", " -", "--")):
            self._change(file, line, text)
        elif not (file and not file.has_hunks and BOILERPLATE.match(text)):
            return self._is_binary and bool(_BINARY.match(text))
        self._last = line
        return True

    def end_file(self) -> None:
        if file := self._file:
            self._offer(file)
            self._counts.add(file.path, file.added + file.removed)
            self._file_count += 1
            self._header_bytes += _HEADER_BYTES + sum(cost(self._lines[at]) for at in file.header)
            if self._header_bytes <= self._size / 2:
                self._files.append(file)
        self._file, self._is_binary = None, False
        self._old = self._new = 0

    def marks(self, scope: str = "") -> Iterator[Mark]:
        self.end_file()
        yield from self._conflicts
        yield from self._parts
        if len(self._files) < self._file_count:
            changed = counted(self._counts.total, "changed line")
            heading = f"{counted(self._file_count, 'file')} with {changed}{scope}"
            yield from self._counts.notes(self._last, heading, int(self._size / 3))
            return
        for file in self._files:
            yield from (Keep(Rank.WARNING, file.score, line) for line in file.header)
            if file.has_hunks and (file.is_folded or not self._parts.is_complete):
                changes = f"{counted(file.added, 'line')} added, {file.removed:,} removed"
                yield Note(Rank.WARNING, file.score, file.header[-1], changes)

    def _starts_plain_file(self, line: int, text: str) -> bool:
        return (
            text.startswith("--- ")
            and (self._file is None or self._file.has_hunks)
            and line + 2 < len(self._lines)
            and self._lines[line + 1].startswith("+++ ")
            and self._lines[line + 2].startswith("@@")
        )

    def _open(self, line: int, path: str) -> _File:
        self.end_file()
        self._columns = 1
        self._file = _File(path, line, self.score)
        return self._file

    def _change(self, file: _File, line: int, text: str) -> None:
        signs = text[: self._columns]
        is_added, is_removed = "+" in signs, "-" in signs
        self._old -= not is_added
        self._new -= not is_removed
        file.added += is_added
        file.removed += is_removed
        if is_added or self._columns > 1:
            self._look_for_conflict(file, line, text)
        if len(text) > _MINIFIED and file.added + file.removed < 4:
            file.is_folded = True
        if not file.is_folded:
            (file.changed if is_added or is_removed else file.context).append(line)
            file.size += cost(text) + 10
            if file.size > _PART_BYTES:
                self._offer(file)

    def _look_for_conflict(self, file: _File, line: int, text: str) -> None:
        marker = found[1][0] if (found := _CONFLICT.match(text)) else ""
        if marker == "<":
            file.in_conflict = True
            file.score = max(file.score, 1000)
            self._conflicts.append(Keep(Rank.EVIDENCE, 100, file.header[0]))
        # A row of `=` outside a conflict may only underline a heading.
        if marker and file.in_conflict:
            self._conflicts.append(Keep(Rank.EVIDENCE, 100, line))
            file.in_conflict = marker != ">"

    def _offer(self, file: _File) -> None:
        if not file.is_folded and (file.changed or file.context):
            score = file.score - file.offered // _PART_BYTES
            header = [] if file.offered else file.header
            file.offered += file.size or 1
            markers = MARKER_BYTES + _HEADER_BYTES * bool(header)
            groups = (score, header + file.changed, markers), (score - 2000, file.context, 0)
            for part_score, part, extra in groups:
                if part and self._parts.wants(part_score):
                    size = extra + sum(cost(self._lines[line]) for line in part)
                    keeps = [Keep(Rank.CONTEXT, part_score, line) for line in part]
                    self._parts.offer(part_score, size, keeps)
        file.changed, file.context, file.size = [], [], 0


def _path(header: str) -> str:
    """Return the new name in a `diff` or `+++` line."""
    header = header[:1000]
    if header.startswith("+++ "):
        return header[4:].partition("\t")[0].removeprefix("b/")
    if found := re.search(r' "?[bwi]/(.*?)"?$', header):
        return found[1]
    return header.split(" ", 2)[2] if header.startswith("diff --c") else header.split()[-1]
