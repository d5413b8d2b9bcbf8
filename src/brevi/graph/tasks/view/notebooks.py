"""Reduces a notebook to its code. The JSON is hard to read, and its outputs may hold private data.

Each line of code keeps the number that it has in the JSON, which is the one that commands print.
"""

from __future__ import annotations

import re

from brevi.graph.languages.formats.notebook import translate
from brevi.graph.tasks.view.sources import Source, SourceFile


class Notebook:
    def __init__(self, file: SourceFile) -> None:
        self._file = file
        self._translation = translate(file.path, file.data)
        # The translation has code of its own in place of magics. Only what it copied is shown.
        code = self._translation.code
        self._code, self._mask = bytearray(re.sub(rb".", b" ", code)), bytearray(b"c" * len(code))
        self._lines: dict[int, slice] = {}
        """The code that is on each line of the JSON."""
        for in_file, in_code in self._translation.copies():
            self._code[in_code], self._mask[in_code] = code[in_code], file.mask[in_file]
            line, _ = file.position(in_file.start)
            known = self._lines.get(line)
            start = known.start if known else code.rfind(b"\n", 0, in_code.start) + 1
            self._lines[line] = slice(start, in_code.stop - code.endswith(b"\n", 0, in_code.stop))

    def source(self) -> Source:
        """A line of JSON may hold several lines of code. A carriage return then separates them."""
        last = max(self._lines, default=0)
        lines = [self._lines.get(line, slice(0)) for line in range(1, last + 1)]
        text = b"\n".join(self._code[line].replace(b"\n", b"\r") for line in lines)
        return Source.of(text, b"c".join(self._mask[line] for line in lines))

    def column(self, line: int, column: int) -> int:
        """Turn a column of the JSON into one of `source`, or into -1 if no code is there."""
        if column < 0 or line not in self._lines:
            return -1
        offset = self._translation.offset_in_code(self._file.offset(line, column))
        return -1 if offset is None else offset - int(self._lines[line].start)
