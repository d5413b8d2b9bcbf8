"""A *probe* records one look at the disk: a file that was read, or a folder that was listed.

The index stores the probes behind its answers, and each question checks them. So a change to an
installed package is noticed if, and only if, the resolver looked at what changed.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Final, NamedTuple

from brevi.graph.snapshot.reading import digest, read_bytes
from brevi.graph.snapshot.scan import is_link, printable, stamp_at

MAX_FILE_BYTES: Final = 8 * 1024 * 1024
"""A larger file counts as empty. TypeScript's description of the browser has about 2 MB."""

FILE: Final = "\0file"
FOLDER: Final = "\0folder"
"""What a listing holds for a name that is no link. For a link, it holds the target."""

_ENDINGS: Final = (".ts", ".tsx", ".mts", ".cts", ".py", ".pyi")
_MANIFESTS: Final = ("package.json", "py.typed")
_CACHES: Final = ("__pycache__", ".cache", ".tmp", ".vite", ".vite-temp")
"""Running the project makes these, which is no change to its packages."""


class Probe(NamedTuple):
    location: str
    """From the project's root, or absolute. A folder's ends in a slash."""
    digest: bytes
    stamp: int | None


def read_file(root: Path, location: str) -> tuple[bytes, Probe]:
    file = root / location
    stamp = stamp_at(file)
    data = read_bytes(file.parent, file.name, MAX_FILE_BYTES) or b""
    return data, Probe(location, digest(data) or b"", stamp)


def list_folder(root: Path, location: str) -> tuple[dict[str, str], Probe]:
    stamp = stamp_at(root / location)
    try:
        with os.scandir(root / location) as entries:
            listing = {each.name: kind for each in entries if (kind := _kind(each))}
    except OSError:
        listing = {}
    listing = dict(sorted(listing.items()))
    # An absolute link may lead into this checkout's packages, and so out of another's.
    seen = (listing, root) if any(map(os.path.isabs, listing.values())) else listing
    return listing, Probe(f"{location}/", digest(ascii(seen).encode()) or b"", stamp)


def _kind(entry: os.DirEntry[str]) -> str | None:
    name = entry.name
    if name in _CACHES or printable(name) != name:
        return None
    if entry.is_symlink() or (os.name == "nt" and is_link(entry.stat(follow_symlinks=False))):
        return os.readlink(entry.path)
    if entry.is_dir():
        return FOLDER
    return FILE if name.endswith(_ENDINGS) or name in _MANIFESTS else None


def recheck(root: Path, probes: Iterable[Probe]) -> list[Probe] | None:
    """Return None if anything has changed, and else the probes that only have a new stamp.

    Give them in order of location. A folder that has become a link is then noticed in its parent,
    before anything is read through it.
    """
    restamped: list[Probe] = []
    for probe in probes:
        location = probe.location.removesuffix("/")
        if probe.stamp is None or probe.stamp != stamp_at(os.path.join(root, location)):
            _, fresh = (read_file if location == probe.location else list_folder)(root, location)
            if fresh.digest != probe.digest:
                return None
            if fresh.stamp != probe.stamp:
                restamped.append(fresh)
    return restamped
