"""Keeps the part of a request that a signature covers as it was first sent.

Claude signs each thinking block together with the system prompt, the tools and all earlier
messages, as the provider received them. A later request in which they differ is refused. The agent
sends its own originals each time, so Brevi has to repeat its earlier edits exactly, even if the
mode, the settings or its own code would now give others.

So the edits are recorded. A request's new edits are saved under a hash of its texts. When the next
request brings the signature of the reply, they are saved under that signature too. Everything
before the last signature then gets the recorded edits and no others.

An agent's plugin sees the system prompt alone, so its edits are saved under the conversation's ids.

A *part* is a text, named by its hash, or a tool. An edit of a text is stored as a zstd delta from
the original, so the record does not repeat a prompt or an output. An edit of a tool is its removal.
"""

from __future__ import annotations

import sqlite3
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from hashlib import sha256
from typing import Final, NamedTuple

import msgspec

from brevi.catalog import lossless_json, providers
from brevi.catalog.history import create_privately
from brevi.catalog.lossless_json import Object
from brevi.catalog.providers.request import (
    Request,
    Text,
    expects_signature,
    objects,
    signature,
    texts,
)
from brevi.errors import BreviError
from brevi.folders import user_state
from brevi.zstd import zstd

VERSION: Final = 1
DAYS_KEPT: Final = 90

_SCHEMA: Final = (
    "CREATE TABLE records (key BLOB PRIMARY KEY, previous BLOB, edits BLOB, day INTEGER)",
    "CREATE INDEX by_day ON records (day)",
    f"PRAGMA user_version = {VERSION}",
)
_BUSY_TIMEOUT: Final = 10.0
_TOOL: Final = b"tool "

_Edits = dict[bytes, bytes]


class _Record(NamedTuple):
    previous: bytes | None
    """The last signature in the request. Its record has the edits before this one's."""
    edits: _Edits


class _Keys(NamedTuple):
    """Two hashes of a request's texts. Conversations that open alike share the loose one."""

    exact: bytes
    loose: bytes
    """It leaves out the system prompt, in which Claude Code has a line that varies."""


class _Signature(NamedTuple):
    key: bytes
    request: _Keys
    """The request that it answered."""
    covered: int
    """How many texts come before it."""


class _Conversation(NamedTuple):
    document: Object
    request: Request
    keys: _Keys
    texts: dict[bytes, Text]
    signatures: list[_Signature]

    def tools(self) -> list[bytes]:
        return [_TOOL + _bytes(tool.name) for tool in self.request.tools()]


class EditRecords:
    """The SQLite store. Threads and processes may share it."""

    def __init__(self) -> None:
        self._path = user_state() / "edits.db"

    def reconcile(self, original: bytes, edited: bytes) -> bytes:
        """Return the body to send: `edited`, but with the recorded edits where it is signed.

        Raise `BreviError` if the request needs the store, and it cannot be used.
        """
        is_unedited = edited is original
        given = None if is_unedited and not self._path.exists() else _read(original)
        if not (given and given.request.may_be_signed):
            return edited
        wanted = given if is_unedited else _read(edited)
        assert wanted is not None
        covered = given.signatures[-1].covered if given.signatures else 0
        pairs = list(zip(given.texts.items(), wanted.texts.values(), strict=True))
        new = {
            part: _delta(text.read(), changed.read())
            for (part, text), changed in pairs[covered:]
            if text.read() != changed.read()
        }
        if not given.signatures:
            new |= dict.fromkeys(set(given.tools()) - set(wanted.tools()), b"")
        last = given.signatures[-1].key if given.signatures else None
        try:
            with self._transaction() as db:
                recorded = _recorded(db, given)
                for key in given.keys:
                    _save(db, key, _Record(last, new))
        except BreviError:
            if last or expects_signature(given.document):
                raise
            return edited
        if not given.signatures:
            return edited
        for part, text in list(given.texts.items())[:covered]:
            if part in recorded:
                text.write(_patched(text.read(), recorded[part]))
        for (_, text), changed in pairs[covered:]:
            text.write(changed.read())
        if names := {t.name for t in given.request.tools() if _TOOL + _bytes(t.name) in recorded}:
            given.request.drop(names)
        return lossless_json.encode(given.document) if recorded or new else original

    def as_first_sent(self, original: str, edited: str, ids: Sequence[str], has_reply: bool) -> str:
        """Return a text of the system prompt as the conversation first got it.

        The first of `ids` that has a record identifies the conversation. One that has a reply but
        no record began without Brevi, and keeps `original`.
        """
        keys, part = [sha256(_bytes(each)).digest() for each in ids], _digest(original)
        with self._transaction() as db:
            edits = next((record.edits for key in keys if (record := _load(db, key))), {})
            if part not in edits:
                edits[part] = _delta(original, original if has_reply and not edits else edited)
            for key in keys:
                _save(db, key, _Record(None, edits))
        return _patched(original, edits[part])

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            create_privately(self._path)
            connection = sqlite3.connect(self._path, _BUSY_TIMEOUT, isolation_level=None)
            with closing(connection) as db, db:
                db.execute("BEGIN IMMEDIATE")
                (version,) = db.execute("PRAGMA user_version").fetchone()
                if version > VERSION:
                    raise sqlite3.Error(f"version is {version}, but this Brevi reads {VERSION}")
                for statement in () if version else _SCHEMA:
                    db.execute(statement)
                yield db
                db.execute("DELETE FROM records WHERE day < ?", (_today() - DAYS_KEPT,))
        except (OSError, sqlite3.Error, msgspec.DecodeError) as error:
            raise BreviError(f"{self._path}: {getattr(error, 'strerror', error)}") from None


def _read(body: bytes) -> _Conversation | None:
    try:
        document = lossless_json.parse(body)
        request = providers.read(document)
    except (ValueError, RecursionError):
        return None
    if not (request and isinstance(document, dict)):
        return None
    parts: dict[bytes, Text] = {}
    seen: Counter[bytes] = Counter()

    def add(text: Text) -> bytes:
        digest = _digest(text.read())
        seen[digest] += 1
        parts[b"%s%d" % (digest, seen[digest])] = text
        return digest

    system = b"system" + b"".join(map(add, texts(document, "system")))
    said, signatures = sha256(), []

    def keys() -> _Keys:
        return _Keys(sha256(system + said.digest()).digest(), said.digest())

    for message in objects(document.get("messages")):
        if message.get("role") != "assistant":
            for holder in (message, *objects(message.get("content"))):
                said.update(b"".join(map(add, texts(holder, "content"))))
        elif signed := signature(message):
            signatures.append(_Signature(sha256(_bytes(signed)).digest(), keys(), len(parts)))
    return _Conversation(document, request, keys(), parts, signatures)


def _recorded(db: sqlite3.Connection, conversation: _Conversation) -> _Edits:
    """Return the edits that the last signature covers, and record any signature that is new."""
    last = None
    for key, request, _ in conversation.signatures:
        if not db.execute("SELECT 1 FROM records WHERE key = ?", (key,)).fetchone():
            # With no record of the request, the reply came without Brevi.
            _save(
                db, key, _load(db, request.exact) or _load(db, request.loose) or _Record(last, {})
            )
        last = key
    # The agent may have dropped its oldest thinking, so follow the records and not the request.
    chain: dict[bytes, _Edits] = {}
    while last and last not in chain and (record := _load(db, last)):
        chain[last], last = record.edits, record.previous
    today = _today()
    renewal = "UPDATE records SET day = ? WHERE key = ? AND day < ?"
    db.executemany(renewal, [(today, key, today) for key in chain])
    return {part: edit for edits in chain.values() for part, edit in edits.items()}


def _load(db: sqlite3.Connection, key: bytes) -> _Record | None:
    row = db.execute("SELECT previous, edits FROM records WHERE key = ?", (key,)).fetchone()
    return _Record(row[0], msgspec.msgpack.decode(row[1], type=_Edits)) if row else None


def _save(db: sqlite3.Connection, key: bytes, record: _Record) -> None:
    row = key, record.previous, msgspec.msgpack.encode(record.edits), _today()
    db.execute("REPLACE INTO records VALUES (?, ?, ?, ?)", row)


def _digest(text: str) -> bytes:
    return sha256(_bytes(text)).digest()[:16]


def _delta(original: str, edited: str) -> bytes:
    return zstd.compress(_bytes(edited), level=9, zstd_dict=_prefix(original))


def _patched(original: str, delta: bytes) -> str:
    return zstd.decompress(delta, _prefix(original)).decode(errors="surrogatepass")


def _prefix(original: str) -> tuple[zstd.ZstdDict, int]:
    # A dictionary must have at least 8 bytes.
    return zstd.ZstdDict(_bytes(original).ljust(8), is_raw=True).as_prefix


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _today() -> int:
    return int(time.time() // (24 * 60 * 60))
