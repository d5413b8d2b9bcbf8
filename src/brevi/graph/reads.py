"""Keys for the things that resolving a file can read: a name, a file, a folder or a provider.

The index stores the keys that each file read. After an edit, `changes.py` gives the keys whose
answers changed, and a sync resolves again each file that read one of them.

A key is a 32-bit hash. If two keys collide, a file is resolved needlessly, but never wrongly.
"""

from __future__ import annotations

import struct
from collections.abc import Collection
from typing import Final
from zlib import crc32

EVERY_MEMBER: Final = "*"
"""The name that is recorded when the resolver lists all the members of a type."""

_MOST_SEARCHED_KEYS: Final = 16
"""Up to this many keys, SQLite finds their readers faster than Python does."""


def _key(text: str) -> int:
    return crc32(text.encode("utf-8", "surrogatepass"))


def contents_key(path: str) -> int:
    """A file as a whole: that it has facts, and its namespace, platforms and wildcard imports."""
    return _key(f"{path}\0")


def name_key(contents: int, name: str) -> int:
    """A name in the file with this `contents_key`: the module's, or a member of any type there."""
    return crc32(name.encode("utf-8", "surrogatepass"), contents)


def file_key(path: str) -> int:
    """Whether a file exists. One key serves every extension, since lookups try many."""
    folder, _, name = path.rpartition("/")
    return _key(f"file\0{folder}/{name.partition('.')[0]}")


def folder_key(path: str) -> int:
    """Whether a folder holds source."""
    return _key(f"folder\0{path}")


def provider_key(provided: str) -> int:
    """Which files list this in their `provides`."""
    return _key(f"provider\0{provided}")


def pack(keys: Collection[int]) -> bytes:
    return struct.pack(f"<{len(keys)}I", *sorted(keys))


def unpack(packed: bytes) -> tuple[int, ...]:
    return struct.unpack(f"<{len(packed) // 4}I", packed)


def search(keys: set[int]) -> tuple[str, list[bytes]]:
    """Return an SQL test, with its values, that a column `reads` passes if it `overlaps` them."""
    searched = [pack([key]) for key in keys] if len(keys) <= _MOST_SEARCHED_KEYS else []
    return " OR ".join(["instr(reads, ?)"] * len(searched) or ["TRUE"]), searched


def overlaps(packed: bytes, keys: set[int]) -> bool:
    """Whether any of the keys is among the packed ones."""
    return not keys.isdisjoint(unpack(packed))
