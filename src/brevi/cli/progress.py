"""A progress bar for long builds, which is erased when the build ends."""

from __future__ import annotations

import time
from typing import Final, TextIO

_QUIET_SECONDS: Final = 0.3
_BAR_WIDTH: Final = 24


class ProgressLine:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._quiet_until = time.monotonic() + _QUIET_SECONDS
        self._width = 0

    def __call__(self, stage: str, done: int, total: int) -> None:
        if not self._stream.isatty() or time.monotonic() < self._quiet_until:
            return
        if total:
            bar = "#" * (_BAR_WIDTH * done // total)
            self._draw(f"{stage:<9} [{bar:<{_BAR_WIDTH}}] {done:,}/{total:,} files")
        else:
            self._draw(f"{stage} for another brevi command")

    def close(self) -> None:
        if self._width:
            self._draw("")

    def _draw(self, line: str) -> None:
        self._stream.write(f"\r{line:<{self._width}}\r")
        self._stream.flush()
        self._width = len(line)
