"""Answer keys: for each call in a repository, where a compiler says that it goes.

A key is JSON Lines, with a `Site` on each. A packed key is gzipped, and opens with tables of the
targets and of their groups, which its sites name by index.
"""

from __future__ import annotations

import gzip
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import msgspec

from brevi.errors import BreviError


class Target(msgspec.Struct, frozen=True, order=True, omit_defaults=True):
    file: str
    name: str
    line: int
    """The line of its name."""
    start_line: int
    """Its first line, including decorators."""
    doc_line: int = 0


class Site(msgspec.Struct, frozen=True, order=True):
    """A call whose callee ends in a name."""

    file: str
    name: str
    line: int
    """The line of the callee's name."""
    start_line: int
    """The first line of the whole call."""
    status: Literal["internal", "external", "indirect", "unknown"]
    targets: tuple[Target, ...] = ()
    """Equivalent answers, such as a class and its constructor."""
    overrides: tuple[Target, ...] = ()


def in_order(sites: Iterable[Site]) -> list[Site]:
    return sorted(sites, key=lambda site: (site.file, site.line, site))


def agreement(reference: Iterable[Site], sites: Iterable[Site]) -> tuple[int, int]:
    """Return how many of the reference's internal sites `sites` agrees with, and their total."""

    def claims(site: Site) -> set[tuple[object, ...]]:
        return {(site.file, site.line, site.name, to.file, to.line) for to in site.targets}

    ours = {claim for site in sites if site.status == "internal" for claim in claims(site)}
    internal = [site for site in reference if site.status == "internal"]
    return sum(not ours.isdisjoint(claims(site)) for site in internal), len(internal)


def encode(sites: Iterable[Site]) -> bytes:
    return msgspec.json.Encoder().encode_lines(list(sites))


def decode(rows: bytes) -> list[Site]:
    return msgspec.json.Decoder(Site).decode_lines(rows)


def read_key(path: Path) -> list[Site]:
    try:
        data = path.read_bytes()
        rows = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
        rows = rows.removeprefix(b"\xef\xbb\xbf")
        return _unpack(rows) if b'"groups"' in rows.partition(b"\n")[0] else decode(rows)
    except OSError as error:
        raise BreviError(f"{path}: {error.strerror or error}") from error
    except (msgspec.MsgspecError, EOFError, LookupError, TypeError, ValueError) as error:
        raise BreviError(f"{path}: not a key: {error}") from error


def _unpack(rows: bytes) -> list[Site]:
    tables, *files = msgspec.json.Decoder().decode_lines(rows)
    targets = [Target(f, name, line, start, doc) for f, name, doc, start, line in tables["decls"]]
    groups = [tuple(targets[index] for index in group) for group in tables["groups"]]
    return [
        Site(file["file"], name, line, start, status, groups[group], groups[overrides])
        for file in files
        for name, line, start, status, group, overrides in file["sites"]
    ]
