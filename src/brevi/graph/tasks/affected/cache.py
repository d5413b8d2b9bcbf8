"""Keeps the working data of `affected` in the index, from one question to the next.

A `per_file` result lasts until its file changes, so after an edit only that file is scanned again.
A `per_project` result joins those, and lasts until any file changes.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, cached_property, wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeAlias, TypeVar, get_type_hints

from msgspec import msgpack

from brevi.graph.queries.index import Index

Version: TypeAlias = int | None
"""A number that changes when a result may. It is None if that is not known: see `Entry.stamp`."""


class Cache:
    """It has one table for each function, whose keys are paths."""

    def __init__(self, index: Index, project_version: Callable[[], Version]) -> None:
        self._index = index
        self._files = index.snapshot.files
        self.project_version = cache(project_version)
        self._tables: dict[str, dict[str, tuple[Version, Any]]] = {}
        self._computed: dict[str, set[str]] = {}

    def file_version(self, path: str) -> Version:
        return self._files[path].stamp if path in self._files else None

    def get(
        self, name: str, key: str, version: Version, compute: Callable[..., T], *arguments: object
    ) -> T:
        if (table := self._tables.get(name)) is None:
            table = self._tables[name] = self._load(name, compute)
            self._computed[name] = set()
        entry = table.get(key)
        if entry is None or entry[0] != version:
            entry = table[key] = version, compute(*arguments)
            self._computed[name].add(key)
        value: T = entry[1]
        return value

    def save(self) -> None:
        """Store each table that has a new result. Those of deleted files are dropped."""
        rows = {}
        for name, table in self._tables.items():
            if any(table[key][0] is not None for key in self._computed[name]):
                keys = (key for key in table if not key or key in self._files)
                rows[name] = msgpack.encode({k: table[k] for k in keys if table[k][0] is not None})
        self._index.store_cached(rows)

    def _load(self, name: str, compute: Callable[..., object]) -> dict[str, tuple[Version, Any]]:
        if (encoded := self._index.cached(name)) is None:
            return {}
        result = get_type_hints(compute)["return"]
        return msgpack.decode(encoded, type=dict[str, tuple[Version, result]])  # type: ignore[valid-type]


class HasCache(Protocol):
    cache: Cache


T = TypeVar("T")
Owner = TypeVar("Owner", bound=HasCache)
P = ParamSpec("P")


def per_file(
    method: Callable[Concatenate[Owner, str, P], T],
) -> Callable[Concatenate[Owner, str, P], T]:
    """Store a method's results. It may read only the file at `path` and that file's symbols."""

    @wraps(method)
    def stored(owner: Owner, path: str, /, *arguments: P.args, **_: P.kwargs) -> T:
        name = " ".join((method.__qualname__, *map(str, arguments)))
        version = owner.cache.file_version(path)
        return owner.cache.get(name, path, version, method, owner, path, *arguments)

    return stored


def per_project(method: Callable[[Owner], T]) -> cached_property[T]:
    """Make a stored property. It may read anything but the change."""

    def stored(owner: Owner) -> T:
        version = owner.cache.project_version()
        return owner.cache.get(method.__qualname__, "", version, method, owner)

    return cached_property(stored)
