"""Keeps the working data of `affected` in the index, from one question to the next.

Each result is stored with a *version*, a hash of all that it was computed from.

- A `per_file` result lasts until its file changes.
- A `per_file_in_context` result also reads what few edits change, such as the list of files. Its
  class's `version` method must cover all of that.
- A `per_project` result joins those, and lasts until any file changes.

So after most edits, Brevi works out one file's results again and repeats the joins.
"""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from functools import cache, cached_property, partial
from typing import Any, Final, Protocol, TypeAlias, TypeVar, get_type_hints

from msgspec import Raw, msgpack

from brevi.graph.blobs import compress, decompress
from brevi.graph.queries.index import Index

T = TypeVar("T")

Version: TypeAlias = int | None
"""It is None if a change could go unnoticed: see `Entry.stamp`. Such a result is not stored."""

_Entries: TypeAlias = dict[str, tuple[int, Any]]
"""Each key's version and value. A value is `Raw` until it is first needed."""

_ENTRIES: Final = msgpack.Decoder(dict[str, tuple[int, Raw]])
_MOST_RECENT: Final = 100


def version_of(*inputs: object, stamps: list[Version]) -> Version:
    if None in stamps:
        return None
    encoded = msgpack.encode((inputs, stamps), order="deterministic")
    return int.from_bytes(hashlib.blake2b(encoded, digest_size=7).digest())


def combined(*versions: Version) -> Version:
    """This is much quicker than `version_of`. A tuple of integers has one hash in every process."""
    return None if None in versions else hash(versions)


class _Stored:
    """One table's entries. A second row has the recent ones, so that an edit writes little."""

    def __init__(self, index: Index, name: str, kind: object) -> None:
        self._rows = name, f"{name} (recent)"
        older, recent = (index.cached(row) for row in self._rows)
        self._recent: set[str] = set()
        self.entries: _Entries = _ENTRIES.decode(decompress(older)) if older else {}
        if recent:
            entries = _ENTRIES.decode(decompress(recent))
            self.entries |= entries
            self._recent.update(entries)
        self.decode = msgpack.Decoder(kind).decode
        self.unsaved: set[str] = set()

    def rows_to_save(self, is_wanted: Callable[[str], bool]) -> dict[str, bytes]:
        if not self.unsaved:
            return {}
        self._recent |= self.unsaved
        self.unsaved, rows = set(), {}
        if len(self._recent) > _MOST_RECENT:
            self.entries = {key: entry for key, entry in self.entries.items() if is_wanted(key)}
            self._recent, rows[self._rows[0]] = set(), self.entries
        rows[self._rows[1]] = {key: self.entries[key] for key in self._recent}
        return {name: compress(msgpack.encode(entries)) for name, entries in rows.items()}


class Table(dict[str, T]):
    """One function's results by path. Looking a path up loads or computes its result."""

    def __init__(
        self, stored: _Stored, compute: Callable[[str], T], version: Callable[[str], Version]
    ) -> None:
        self._stored = stored
        self._compute = compute
        self._version = version

    def __missing__(self, path: str) -> T:
        stored, version = self._stored, self._version(path)
        entry = stored.entries.get(path)
        if entry is None or entry[0] != version:
            value = self._compute(path)
            if version is not None:
                stored.entries[path] = version, value
                stored.unsaved.add(path)
        elif type(value := entry[1]) is Raw:
            value = stored.decode(value)
            stored.entries[path] = entry[0], value
        self[path] = value
        return value


class Cache:
    def __init__(self, index: Index, project_version: Callable[[], Version]) -> None:
        self._index = index
        self._stored: dict[str, _Stored] = index.kept.setdefault(__name__, {})
        self._stamps = {path: entry.stamp for path, entry in index.snapshot.files.items()}
        self.stamp: Callable[[str], Version] = self._stamps.get
        self.project_version = cache(project_version)

    def table(
        self,
        method: Callable[..., T],
        compute: Callable[[str], T],
        version: Callable[[str], Version],
        argument: str = "",
    ) -> Table[T]:
        """The table takes its name, and the type of its results, from `method`."""
        if (name := f"{method.__qualname__} {argument}") not in self._stored:
            self._stored[name] = _Stored(self._index, name, get_type_hints(method)["return"])
        return Table(self._stored[name], compute, version)

    def save(self) -> None:
        rows: dict[str, bytes] = {}
        for stored in self._stored.values():
            rows |= stored.rows_to_save(self._stamps.__contains__)
        self._index.store_cached(rows)


class _HasCache(Protocol):
    cache: Cache


class _HasContext(_HasCache, Protocol):
    def version(self, path: str) -> Version: ...


Owner = TypeVar("Owner", bound=_HasCache)
InContext = TypeVar("InContext", bound=_HasContext)


def per_file(method: Callable[[Owner, str], T]) -> cached_property[Table[T]]:
    """Turn a method into a table. It may read only the file at `path` and that file's symbols."""
    return cached_property(lambda owner: _table(owner, method, owner.cache.stamp))


def per_file_in_context(method: Callable[[InContext, str], T]) -> cached_property[Table[T]]:
    return cached_property(lambda owner: _table(owner, method, owner.version))


def per_project(method: Callable[[Owner], T]) -> cached_property[T]:
    """Make a stored property. It may read anything but the change."""
    return cached_property(lambda owner: _single(owner, method, owner.cache.project_version()))


def per_context(method: Callable[[InContext], T]) -> cached_property[T]:
    """Make a stored property that reads only its class's context, which is `version("")`."""
    return cached_property(lambda owner: _single(owner, method, owner.version("")))


def _table(owner: Owner, method: Callable[..., T], version: Callable[[str], Version]) -> Table[T]:
    return owner.cache.table(method, partial(method, owner), version)


def _single(owner: Owner, method: Callable[[Owner], T], version: Version) -> T:
    return owner.cache.table(method, lambda _: method(owner), lambda _: version)[""]
