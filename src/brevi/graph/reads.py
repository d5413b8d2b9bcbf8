"""The keys under which resolution records what it read, so that a sync can tell what is stale.

A key is a 32-bit hash. Two keys that collide cost a needless resolution, never a wrong answer.
"""

from __future__ import annotations

import struct
from collections.abc import Collection
from typing import Final
from zlib import crc32

EVERY_MEMBER: Final = "*"
"""The name that is read by whoever lists the members of a type."""

_SCAN_LIMIT: Final = 16


def _key(text: str) -> int:
    return crc32(text.encode("utf-8", "surrogatepass"))


def name_key(path: str, name: str) -> int:
    """A name in a file: one of the module's, or a member of any type that the file declares."""
    return _key(f"{path}\0{name}")


def contents_key(path: str) -> int:
    """That a file, and what it says about itself as a whole, is still there."""
    return _key(f"{path}\0")


def file_key(path: str) -> int:
    """Whether a file exists. One key serves every extension, since lookups try many."""
    folder, _, name = path.rpartition("/")
    return _key(f"file\0{folder}/{name.partition('.')[0]}")


def folder_key(path: str) -> int:
    """Whether a folder holds source."""
    return _key(f"folder\0{path}")


def provider_key(provided: str) -> int:
    """Which files provide something."""
    return _key(f"provider\0{provided}")


def pack(keys: Collection[int]) -> bytes:
    return struct.pack(f"<{len(keys)}I", *sorted(keys))


def traces(keys: set[int]) -> list[bytes] | None:
    """Bytes of which packed reads hold one if they overlap the keys; None if there are too many."""
    return [pack([key]) for key in sorted(keys)] if len(keys) <= _SCAN_LIMIT else None


def overlaps(packed: bytes, keys: set[int]) -> bool:
    """Whether any of the keys is among the packed ones."""
    return not keys.isdisjoint(struct.unpack(f"<{len(packed) // 4}I", packed))
