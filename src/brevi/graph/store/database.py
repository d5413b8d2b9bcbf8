"""Opens the index, and replaces it with an empty one if it cannot be used.

The file's header holds the format's version and a *seal*: a checksum of Brevi's fingerprint and the
folder's identity. Both are checked before SQLite sees the file. So SQLite never opens a database
that came from another version of Brevi, another folder or a clone.
"""

from __future__ import annotations

import sqlite3
import struct
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Final

from brevi.disk import make_private
from brevi.graph.store import schema
from brevi.graph.store.damage import is_damage
from brevi.graph.store.fingerprint import fingerprint
from brevi.graph.store.home import identity, plain_size, remove
from brevi.graph.store.receipt import Receipt

# The magic string, `user_version` and `application_id`: sqlite.org/fileformat.html, section 1.3.
_HEADER: Final = struct.Struct(">16s44xi4xi")
_MAGIC: Final = b"SQLite format 3\0"
_PAGE_BYTES: Final = 4096
_CACHE_KIB: Final = 16 * 1024
_SIDE_FILES: Final = ("-journal", "-wal", "-shm")


class Database:
    """The open index. The caller holds the folder's lock until it is closed."""

    def __init__(self, folder: Path, *, discard: bool = False) -> None:
        self.path = folder / "index.db"
        self._seal = zlib.crc32(repr((fingerprint(), identity(folder))).encode()) >> 1
        self._receipt = Receipt(self.path)
        self._journal = Path(f"{self.path}-journal")
        side_files = [Path(f"{self.path}{suffix}") for suffix in _SIDE_FILES]
        for path in side_files:
            if plain_size(path) is None:
                remove(path)
        self.is_new = discard or not (self._is_ours() and self._is_intact())
        if self.is_new:
            for path in (self.path, *side_files):
                remove(path)
            self._receipt.withdraw()
            self.path.touch(mode=0o600)
        # SQLite gives its journal the same mode. A file system without modes may refuse.
        with suppress(PermissionError):
            make_private(self.path)
        # Deep in a recursion, the resolver reads facts from another thread while this one waits.
        self.connection = sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)

    def close(self) -> None:
        self.connection.close()
        # If a journal is left, the rollback failed too, and the next command must finish it.
        if not self._receipt.exists() and not self._journal.exists():
            self._receipt.issue()

    def revision(self) -> bytes:
        """Return a random value that changes whenever any process commits a sync."""
        (nonce,) = self.connection.execute("SELECT nonce FROM revision").fetchone()
        return bytes(nonce)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Publish all of the block's writes, or none. A new index gets its tables here."""
        self._receipt.withdraw()
        execute = self.connection.execute
        execute(f"PRAGMA page_size = {_PAGE_BYTES}")
        execute("PRAGMA synchronous = NORMAL")
        execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
        execute("BEGIN IMMEDIATE")
        with self.connection:
            if self.is_new:
                execute(f"PRAGMA user_version = {schema.FORMAT}")
                execute(f"PRAGMA application_id = {self._seal}")
                for statement in schema.TABLES:
                    execute(statement)
            execute("REPLACE INTO revision VALUES (1, randomblob(16))")
            yield
            # Sorting once at the end is several times faster than keeping an index up to date.
            if self.is_new:
                for statement in schema.INDEXES:
                    execute(statement)

    def store_derived(self, name: str, json: str) -> None:
        """The revision stays, since no answer changes. A failure only costs the next question."""
        with suppress(OSError, sqlite3.OperationalError):
            self._receipt.withdraw()
            self.connection.execute("PRAGMA synchronous = NORMAL")
            self.connection.execute("REPLACE INTO derived VALUES (?, ?)", (name, json))

    def _is_intact(self) -> bool:
        if self._receipt.exists():
            return self._receipt.matches()
        # A sync was killed. Opening the file rolls it back, after which the journal is not needed.
        try:
            with closing(sqlite3.connect(self.path)) as connection:
                (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
        except sqlite3.Error as error:
            if is_damage(error):
                return False
            raise
        remove(self._journal)
        return bool(verdict == "ok")

    def _is_ours(self) -> bool:
        size = plain_size(self.path)
        # SQLite reads zeros for the part of a last page that is cut off, and does not complain.
        if not size or size % _PAGE_BYTES:
            return False
        with open(self.path, "rb", buffering=0) as file:
            return _HEADER.unpack(file.read(_HEADER.size)) == (_MAGIC, schema.FORMAT, self._seal)
