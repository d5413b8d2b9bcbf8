"""Keeps the facts of installed files in the user's cache, so that each content is parsed once.

An entry is a file whose name hashes the content and the fingerprint of Brevi's own code. It is
written under another name and then renamed, so builds can share the folder without a lock. It is
compressed, and so has a checksum: a damaged entry is made again.
"""

from __future__ import annotations

import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import Final

import msgspec

from brevi.graph import blobs, languages
from brevi.graph.facts import Facts, decode, encode
from brevi.graph.snapshot.decoding import normalise

MOST_BYTES: Final = 256 * 1024 * 1024
_DAY: Final = 24 * 60 * 60
_NAME: Final = re.compile(r"(?:__init__)?(?:\.d)?\.\w+$")
"""The part of a file's name that decides how it is read."""


class FactCache:
    def __init__(self, folder: Path, version: int) -> None:
        self._folder = folder
        self._version = version
        self._room = 0
        """How many more bytes may be written before the folder's size is checked."""

    def facts(self, path: str, data: bytes) -> Facts:
        facts = decode(self._entry("facts", path, data, lambda: encode(_declarations(path, data))))
        facts.path = path
        return facts

    def provides(self, path: str, data: bytes) -> list[str]:
        def make() -> bytes:
            return msgspec.msgpack.encode(self.facts(path, data).provides)

        return msgspec.msgpack.decode(self._entry("provides", path, data, make), type=list[str])

    def _entry(self, kind: str, path: str, data: bytes, make: Callable[[], bytes]) -> bytes:
        key = blake2b(f"{self._version} {kind} {_plain_name(path)}\0".encode(), digest_size=20)
        key.update(data)
        file = self._folder / key.hexdigest()
        with suppress(OSError, blobs.DamagedBlobError):
            entry = blobs.decompress(file.read_bytes())
            if time.time() - file.stat().st_mtime > _DAY:
                with suppress(OSError):
                    file.touch()
            return entry
        entry = make()
        with suppress(OSError):  # A full or read-only cache only costs time.
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            draft = file.with_suffix(f".{os.urandom(8).hex()}")
            self._room -= draft.write_bytes(blobs.compress(entry))
            draft.replace(file)
            if self._room < 0:
                self._trim()
        return entry

    def _trim(self) -> None:
        """Delete the entries that were used longest ago, until a tenth of the limit is free."""
        self._room = MOST_BYTES // 10
        found = []
        for file in self._folder.iterdir():
            with suppress(FileNotFoundError):
                status = file.stat()
                found.append((status.st_mtime, status.st_size, file))
        total = self._room
        for _, size, file in sorted(found, reverse=True):
            total += size
            if total > MOST_BYTES:
                file.unlink(missing_ok=True)


def _plain_name(path: str) -> str:
    found = _NAME.search(path)
    return f"package/{found[0] if found else ''}"


def _declarations(path: str, data: bytes) -> Facts:
    """Extract what other files can see. With no ids, no edge can end at one of its declarations."""
    name = _plain_name(path)
    try:
        facts = languages.extract(name, normalise(name, data) or b"")
    except (MemoryError, OSError):
        raise
    except Exception:  # As in the project, a crash costs only its file.
        facts = languages.extract(name, b"")
    facts.sites, facts.others, facts.problems = [], [], []
    for declaration in facts.declarations:
        declaration.id, declaration.signature, declaration.doc = 0, "", ""
    return facts
