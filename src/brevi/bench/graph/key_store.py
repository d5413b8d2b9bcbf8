"""A folder of stored keys: NAME.jsonl(.gz), and beside it NAME.origin.json if that is known."""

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
    """Empty if it was not recorded."""

    @property
    def digest(self) -> str:
        return hashlib.sha256(keys.encode(self.sites)).hexdigest()[:16]


class _Origin(msgspec.Struct):
    compiler: str
    key: str
    """The digest of the key that this tells of, which may since have been replaced."""
    sources: str
    """The digest of the files that the key names."""


def find(folder: Path, name: str, root: Path) -> Key | None:
    """A key that is known to be of other code than `root` has is refused."""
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
    # The key comes last and whole, so that an interrupted run leaves no part of one.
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
    """Line endings do not count, since git may change them and no line moves by that."""
    digest = hashlib.sha256()
    paths = {site.file for site in sites} | {to.file for site in sites for to in site.targets}
    for path in sorted(paths):
        with suppress(OSError):
            digest.update((root / path).read_bytes().replace(b"\r\n", b"\n"))
        digest.update(b"\0")
    return digest.hexdigest()[:16]
