"""Opens the index, and replaces it with an empty one if it cannot be used.

The file's header holds the format's version and a *seal*: a checksum of Brevi's fingerprint and the
folder's identity. Both are checked before SQLite sees the file. So SQLite never opens a database
that came from another version of Brevi, with a copy of a folder, or with a clone.
"""

from __future__ import annotations

import os
import sqlite3
import struct
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Final

from brevi.disk import make_private
from brevi.graph.store import schema
from brevi.graph.store.damage import is_damage
from brevi.graph.store.fingerprint import fingerprint
from brevi.graph.store.home import identity, plain_size, remove
from brevi.graph.store.receipt import Receipt

FILE_NAME: Final = "index.db"

# The magic string, `user_version` and `application_id`: sqlite.org/fileformat.html, section 1.3.
_HEADER: Final = struct.Struct(">16s44xi4xi")
_MAGIC: Final = b"SQLite format 3\0"
_PAGE_BYTES: Final = 4096
_CACHE_KIB: Final = 16 * 1024
_SIDE_FILES: Final = ("-journal", "-wal", "-shm")


class Database:
    """The open index. The caller holds the folder's lock until it is closed."""

    def __init__(self, folder: Path, *, discard: bool = False) -> None:
        self.path = folder / FILE_NAME
        self._seal = _seal(folder)
        self._receipt = Receipt(self.path)
        self._journal = Path(f"{self.path}-journal")
        side_files = [Path(f"{self.path}{suffix}") for suffix in _SIDE_FILES]
        for path in side_files:
            if plain_size(path) is None:
                remove(path)
        self.is_new = discard or not (is_sealed(folder) and self._is_intact())
        if self.is_new:
            for path in (self.path, *side_files):
                remove(path)
            self._receipt.withdraw()
            self.path.touch(mode=0o600)
        # SQLite gives its journal the same mode. A file system without modes may refuse.
        with suppress(PermissionError):
            make_private(self.path)
        self.connection = self._connect()

    def close(self) -> None:
        self.connection.close()
        # If a journal is left, the rollback failed too, and the next command must finish it.
        if not self._receipt.exists() and not self._journal.exists():
            self._receipt.issue()

    def copy_from(self, folder: Path) -> bool:
        """Fill a new index from that of another folder, whose lock the caller holds.

        Return False unless Brevi built that index in that folder, and nothing has touched it since.
        """
        import shutil

        source = folder / FILE_NAME
        if not (is_sealed(folder) and Receipt(source).exists() and Receipt(source).matches()):
            return False
        self.connection.close()
        try:
            shutil.copyfile(source, self.path)
            self.connection, self.is_new = self._connect(), False
            # Until this commits, the copy has the other folder's seal, so a crash discards it.
            with self.transaction():
                self.connection.execute(f"PRAGMA application_id = {self._seal}")
                self.connection.execute("UPDATE files SET stamp = NULL")
                self.connection.execute("UPDATE probes SET stamp = NULL")
        except (OSError, sqlite3.Error):
            self.connection.close()
            os.truncate(self.path, 0)
            self.connection, self.is_new = self._connect(), True
        return not self.is_new

    def revision(self) -> bytes:
        """Return a random value that changes whenever any process commits a sync."""
        (nonce,) = self.connection.execute("SELECT nonce FROM revision").fetchone()
        return bytes(nonce)

    def keep_locks(self) -> None:
        """Spare each later statement its system calls. Workers cannot read the file after this."""
        self.connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        self.connection.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")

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

    def store(self, table: str, rows: Mapping[str, str | bytes]) -> None:
        """Keep a question's working data in `derived` or `cached`.

        The revision stays, since no answer changes. A failure only costs the next question time.
        """
        with suppress(OSError, sqlite3.OperationalError), self.connection:
            self._receipt.withdraw()
            self.connection.execute("PRAGMA synchronous = NORMAL")
            self.connection.execute("BEGIN IMMEDIATE")
            self.connection.executemany(f"REPLACE INTO {table} VALUES (?, ?)", rows.items())

    def _connect(self) -> sqlite3.Connection:
        # Deep in a recursion, the resolver reads facts from another thread while this one waits.
        return sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)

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


def is_sealed(folder: Path) -> bool:
    """Whether the folder has an index that this version of Brevi built there."""
    try:
        size = plain_size(folder / FILE_NAME)
        # SQLite reads zeros for the part of a last page that is cut off, and does not complain.
        if not size or size % _PAGE_BYTES:
            return False
        with open(folder / FILE_NAME, "rb", buffering=0) as file:
            header = file.read(_HEADER.size)
        expected = _MAGIC, schema.FORMAT, _seal(folder)
        return len(header) == _HEADER.size and _HEADER.unpack(header) == expected
    except (FileNotFoundError, PermissionError):
        return False


def _seal(folder: Path) -> int:
    return zlib.crc32(repr((fingerprint(), identity(folder))).encode()) >> 1
