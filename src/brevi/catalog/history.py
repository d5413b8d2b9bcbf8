"""Stores which skills were used, and the pins that each conversation started with.

Pins affect how a request is rewritten. To keep the prompt cache valid, a conversation's pins are
saved at its first request and never change. The store holds skill names and conversation hashes,
but no prompt text. Row ids order the events, so no clock is read.
"""

from __future__ import annotations

import json
import os
import sqlite3
import threading
from collections.abc import Callable, Collection, Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import Final, TypeVar

from brevi.errors import BreviError

T = TypeVar("T")

VERSION: Final = 1
MOST_PINS: Final = 3
MOST_USES: Final = 1000
MOST_CONVERSATIONS: Final = 10_000

_CREATING: Final = threading.Lock()
"""Closing a newly created file would release any lock that another thread had taken on it."""
_BUSY_TIMEOUT: Final = 3.0
"""Seconds to wait for another writer."""
_SCHEMA: Final = (
    """CREATE TABLE uses (
        id INTEGER PRIMARY KEY, conversation TEXT, skill TEXT, UNIQUE (conversation, skill)
    )""",
    "CREATE TABLE conversations (id INTEGER PRIMARY KEY, key TEXT UNIQUE, pins TEXT)",
    f"PRAGMA user_version = {VERSION}",
)
# SQLITE_ERROR is what a missing table gives.
_CORRUPTION_CODES: Final = frozenset(
    {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR}
)
_PRIMARY_CODE: Final = 0xFF


class History:
    """The SQLite store. Each method opens its own connection, and may raise `BreviError`."""

    def __init__(self, path: Path, warn: Callable[[str], None]) -> None:
        self._path = path
        self._warn = warn

    def most_used(self, names: Collection[str]) -> tuple[str, ...]:
        """Return the pins that a conversation would get if it started now. Nothing is written."""
        if not os.path.exists(self._path):
            return ()
        try:
            with closing(self._connect("ro")) as db:
                return _most_used(db, names) if self._version(db) else ()
        except sqlite3.Error as error:
            raise BreviError(f"{self._path}: {error}") from None

    def pins(self, key: str, names: Collection[str], *, is_new: bool) -> tuple[str, ...]:
        """Return a conversation's pins, and save them if this is its first request.

        A conversation that is first seen midway gets none, since its earlier turns had none.
        """

        def settle(db: sqlite3.Connection) -> tuple[str, ...]:
            query = "SELECT pins, (SELECT max(id) FROM conversations) - id FROM conversations"
            if row := db.execute(f"{query} WHERE key = ?", (key,)).fetchone():
                pins = _decoded(row[0])
                # Renew an active conversation's row long before it would be deleted as old.
                if row[1] < MOST_CONVERSATIONS // 10:
                    return pins
            else:
                pins = _most_used(db, names) if is_new else ()
            db.execute("REPLACE INTO conversations VALUES (NULL, ?, ?)", (key, json.dumps(pins)))
            _delete_oldest(db, "conversations", MOST_CONVERSATIONS)
            return pins

        return self._write(settle)

    def record(self, key: str, used: Iterable[str]) -> None:
        """Record the skills used. Each counts once for a conversation."""
        # SQLite cannot hold a lone surrogate.
        rows = [(key, name.encode(errors="replace").decode()) for name in used]

        def insert(db: sqlite3.Connection) -> None:
            db.executemany("INSERT OR IGNORE INTO uses VALUES (NULL, ?, ?)", rows)
            _delete_oldest(db, "uses", MOST_USES)

        if rows:
            self._write(insert)

    def _write(self, work: Callable[[sqlite3.Connection], T]) -> T:
        try:
            opened = self._create()
            try:
                return self._transaction(work)
            except sqlite3.Error as error:
                code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT)
                if code & _PRIMARY_CODE not in _CORRUPTION_CODES:
                    raise
            self._set_aside(opened)
            self._create()
            return self._transaction(work)
        except (OSError, sqlite3.Error) as error:
            raise BreviError(f"{self._path}: {getattr(error, 'strerror', error)}") from None

    def _create(self) -> os.stat_result:
        create_privately(self._path)
        return self._path.stat()

    def _transaction(self, work: Callable[[sqlite3.Connection], T]) -> T:
        with closing(self._connect("rw")) as db, db:
            db.execute("BEGIN IMMEDIATE")
            if not self._version(db):
                for statement in _SCHEMA:
                    db.execute(statement)
            return work(db)

    def _connect(self, mode: str) -> sqlite3.Connection:
        uri = f"{self._path.absolute().as_uri()}?mode={mode}"
        return sqlite3.connect(uri, timeout=_BUSY_TIMEOUT, isolation_level=None, uri=True)

    def _version(self, db: sqlite3.Connection) -> int:
        version: int = db.execute("PRAGMA user_version").fetchone()[0]
        if version > VERSION:
            raise BreviError(f"{self._path}: version is {version}, but this Brevi reads {VERSION}")
        return version

    def _set_aside(self, damaged: os.stat_result) -> None:
        # Another writer may already have moved the damaged file.
        with suppress(FileNotFoundError):
            if os.path.samestat(damaged, self._path.stat()):
                aside = self._path.with_name(f"{self._path.name}.damaged-{os.urandom(4).hex()}")
                self._path.rename(aside)
                self._warn(f"{self._path} was damaged, and is kept as {aside.name}")


def create_privately(path: Path) -> None:
    """Create a database's file for its owner only. SQLite's default would let all users read it."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _CREATING, suppress(FileExistsError):
        path.touch(0o600, exist_ok=False)


def _most_used(db: sqlite3.Connection, names: Collection[str]) -> tuple[str, ...]:
    rows = db.execute("SELECT skill FROM uses GROUP BY skill ORDER BY count(*) DESC, max(id) DESC")
    return tuple(name for (name,) in rows if name in names)[:MOST_PINS]


def _decoded(pins: str) -> tuple[str, ...]:
    try:
        return tuple(map(str, json.loads(pins)))
    except (ValueError, TypeError):
        raise sqlite3.DatabaseError("the pins are not a list") from None


def _delete_oldest(db: sqlite3.Connection, table: str, most: int) -> None:
    db.execute(f"DELETE FROM {table} WHERE id <= (SELECT max(id) FROM {table}) - ?", (most,))
