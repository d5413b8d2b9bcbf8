"""Stores answer keys in a folder, as NAME.jsonl(.gz) with an optional NAME.origin.json."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from brevi.atomic import replace_file
from brevi.bench.graph import keys
from brevi.bench.graph.keys import Site
from brevi.errors import BreviError


class Key(NamedTuple):
    sites: list[Site]
    compiler: str
    """The compiler's name and version. Empty if it was not recorded."""

    @property
    def digest(self) -> str:
        return hashlib.sha256(keys.encode(self.sites)).hexdigest()[:16]


class _Origin(msgspec.Struct):
    compiler: str
    key: str
    """The digest of the key that this describes. The key may since have been replaced."""
    sources: str
    """The digest of the files that the key names."""


def find(folder: Path, name: str, root: Path) -> Key | None:
    """Return the stored key, if any. Refuse one that was made from other code than `root` has."""
    files = (folder / f"{name}.jsonl{ending}" for ending in ("", ".gz"))
    if (file := next(filter(Path.exists, files), None)) is None:
        return None
    key = Key(keys.read_key(file), "")
    origin = _read_origin(folder / f"{name}.origin.json")
    if origin is None or origin.key != key.digest:
        return key
    if origin.sources != _sources_digest(root, key.sites):
        raise BreviError(f"{file}: was made from other code than {root} has; delete it to ask anew")
    return key._replace(compiler=origin.compiler)


def store(folder: Path, name: str, root: Path, key: Key) -> None:
    origin = _Origin(key.compiler, key.digest, _sources_digest(root, key.sites))
    # The key is written last and atomically, so an interrupted run leaves no partial key.
    contents = {
        folder / f"{name}.origin.json": msgspec.json.format(msgspec.json.encode(origin)) + b"\n",
        folder / f"{name}.jsonl": keys.encode(key.sites),
    }
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for file, data in contents.items():
            replace_file(file, data)
    except OSError as error:
        raise BreviError(f"{folder}: {error.strerror}") from error


def _read_origin(file: Path) -> _Origin | None:
    if not file.exists():
        return None
    try:
        return msgspec.json.decode(file.read_text("utf-8-sig"), type=_Origin)
    except (OSError, msgspec.MsgspecError, UnicodeError) as error:
        raise BreviError(f"{file}: not the origin of a key: {error}") from error


def _sources_digest(root: Path, sites: Sequence[Site]) -> str:
    """Hash the files that a key names, ignoring line endings, which git may convert."""
    digest = hashlib.sha256()
    paths = {site.file for site in sites} | {to.file for site in sites for to in site.targets}
    for path in sorted(paths):
        with suppress(OSError):
            digest.update((root / path).read_bytes().replace(b"\r\n", b"\n"))
        digest.update(b"\0")
    return digest.hexdigest()[:16]
