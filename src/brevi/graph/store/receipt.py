"""Notices when another program has written to the index.

SQLite keeps no checksums, so a few changed bytes can give a wrong answer with no error. Reading the
whole file to check it would take longer than a query. So Brevi writes a *receipt*: a small file
with the size and the modification time that it left the index with. There is no receipt while
Brevi is writing, or if it was killed while writing.
"""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import Final

from brevi.graph.store.home import plain_size, remove

_LENGTH: Final = 48
_CLOCK_TICK_NS: Final = 2_000_000_000


class Receipt:
    def __init__(self, database: Path) -> None:
        self._database = database
        self._path = database.with_name("receipt")

    def exists(self) -> bool:
        return plain_size(self._path) == _LENGTH

    def matches(self) -> bool:
        return self._path.read_bytes() == self._text()

    def withdraw(self) -> None:
        remove(self._path)

    def issue(self) -> None:
        """Errors are ignored: without a receipt, the next command checks the index's structure."""
        with suppress(OSError):
            # Set the time back, so that even a write within this tick of the clock changes it.
            earlier = os.lstat(self._database).st_mtime_ns - _CLOCK_TICK_NS
            os.utime(self._database, ns=(earlier, earlier))
        with suppress(OSError):
            self.withdraw()
            self._path.write_bytes(self._text())

    def _text(self) -> bytes:
        status = os.lstat(self._database)
        return f"{status.st_size} {status.st_mtime_ns}".encode().ljust(_LENGTH)
