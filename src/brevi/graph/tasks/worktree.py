"""Asks git what has changed, without running any program that the repository's settings name."""

from __future__ import annotations

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Final

from brevi import git
from brevi.errors import BreviError
from brevi.graph.conventions.globs import matches
from brevi.graph.conventions.loading import LITTER
from brevi.graph.snapshot.decoding import normalise
from brevi.graph.snapshot.reading import read_bytes

_SUBMODULE: Final = "160000"
_NEW_MODE: Final = ([":100755", "100644"], [":100644", "100755"])
_RAW: Final = ("--raw", "-z", "--relative", "--no-renames")
_RANGE: Final = re.compile(r"(.*?)(\.\.\.?)(.*)")


def differences(root: Path, since: str | None) -> dict[str, bytes | None] | None:
    """Return each path that differs, with its earlier text if any, or None if git cannot say."""
    if not git.read_checked(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard"):
        if since is not None:
            raise BreviError(f"{root}: not in a git repository, so there is no {since!r}")
        return None
    if since and not _commit(root, since) and (ends := _RANGE.fullmatch(since)):
        return _in_range(root, *ends.groups())
    commit = _commit(root, "HEAD" if since is None else since)
    if commit is None and since is not None:
        raise BreviError(f"{since!r} is not a commit of this repository")
    found = _tracked(root, commit) if commit else dict.fromkeys(_listed(root, "--cached"))
    if found is None:
        return None
    untracked = _listed(root, "--others", "--exclude-standard")
    # Git lists a nested repository as one folder. That of a worktree has a file named `.git`.
    new = (path for path in untracked if not (root / path / ".git").is_file())
    return {path: None for path in new if not matches(LITTER, path)} | found


def merge_base(root: Path, name: str) -> str:
    """Return the commit at which HEAD's branch left another."""
    if (commit := _commit(root, name)) is None:
        raise BreviError(f"{name!r} is not a commit of this repository")
    return _merge_base(root, commit, "HEAD", name)


def _merge_base(root: Path, one: str, other: str, written: str) -> str:
    if not (base := git.read(root, "merge-base", one, other)):
        raise BreviError(f"{written}: has no merge base; a shallow clone may lack it")
    return base.decode().strip()


def _in_range(root: Path, first: str, dots: str, last: str) -> dict[str, bytes | None]:
    """Compare two commits as `git diff` does: `A...B` starts from their merge base."""
    start, end = (_commit(root, name or "HEAD") for name in (first, last))
    if not start or not end:
        raise BreviError(f"{last if start else first!r} is not a commit of this repository")
    if dots == "...":
        start = _merge_base(root, start, end, f"{first}...{last}")
    fields = _fields(git.read_checked(root, "diff-tree", "-r", *_RAW, start, end, "--"))
    records = dict(zip(fields[1::2], map(str.split, fields[::2]), strict=True))
    contents = _contents(root, [record[2] for record in records.values()])
    # The graph is that of the working tree. A file that differs there counts whole.
    return {
        path: normalise(path, data) if data and _is_known(root / path, record[3]) else None
        for (path, record), data in zip(records.items(), contents, strict=True)
    }


def _is_known(file: Path, blob: str) -> bool:
    return _holds(file, blob) or not os.path.lexists(file)


def _commit(root: Path, name: str) -> str | None:
    if not name or name.startswith(("-", "^")) or not name.isprintable():
        return None
    # In two steps, since a suffix would become part of a search such as `:/fix`.
    found = git.read(root, "rev-parse", "--verify", "--quiet", name)
    peeled = f"{(found or b'').decode().strip()}^{{commit}}"
    found = found and git.read(root, "rev-parse", "--verify", "--quiet", peeled)
    return found.decode().strip() if found else None


def _tracked(root: Path, commit: str) -> dict[str, bytes | None] | None:
    no_filters = _without_filters(root)
    if no_filters is None:
        return None
    output = git.read(
        root, *no_filters, "diff-index", *_RAW, "--ignore-submodules=all", commit, "--"
    )
    if output is None:
        return None
    fields = _fields(output)
    # Each record is ":mode mode object object status". Git lists a file that was only touched.
    records = dict(zip(fields[1::2], map(str.split, fields[::2]), strict=True))
    blobs = {path: each[2] for path, each in records.items() if not _holds(root / path, each[2])}
    # A script that is no longer executable has changed too.
    modes = (path for path, record in records.items() if record[:2] in _NEW_MODE)
    found = {path: normalise(path, read_bytes(root, path) or b"") for path in modes}
    for path, data in zip(blobs, _contents(root, list(blobs.values())), strict=True):
        earlier = None if data is None else normalise(path, data)
        now = read_bytes(root, path)
        # A checkout may have converted the ends of its lines.
        if now is None or data is None or now.replace(b"\r\n", b"\n") != data:
            found[path] = earlier
    return found | _in_submodules(root, commit)


def _in_submodules(root: Path, commit: str) -> dict[str, bytes | None]:
    found: dict[str, bytes | None] = {}
    if not (root / ".gitmodules").exists():
        return found
    for record in _fields(git.read(root, "ls-tree", "-r", "-z", commit)):
        entry, _, path = record.partition("\t")
        folder = root / path
        if entry.startswith(_SUBMODULE) and folder.resolve() == folder:
            try:
                inner = differences(folder, entry.split()[2]) if (folder / ".git").exists() else {}
            except BreviError:
                inner = None
            found |= {path: None} if inner is None else {f"{path}/{p}": inner[p] for p in inner}
    return found


def _without_filters(root: Path) -> list[str] | None:
    """Git passes a recently saved file through its filter. None if one cannot be turned off."""
    keys = git.read(root, "config", "-z", "--name-only", "--get-regexp", r"^filter\.")
    drivers = sorted({key.rpartition(".")[0] for key in _fields(keys)})
    if any("=" in driver for driver in drivers):
        return None
    settings = ("clean=", "process=", "required=false")
    return [word for driver in drivers for each in settings for word in ("-c", f"{driver}.{each}")]


def _holds(file: Path, blob: str) -> bool:
    digest = hashlib.new("sha1" if len(blob) == 40 else "sha256", usedforsecurity=False)
    with suppress(OSError):
        if file.is_symlink():
            target = os.fsencode(os.readlink(file))
            digest.update(b"blob %d\0%s" % (len(target), target))
        elif file.is_file():
            digest.update(b"blob %d\0" % file.stat().st_size)
            with file.open("rb") as stream:
                while block := stream.read(1 << 20):
                    digest.update(block)
    return digest.hexdigest() == blob


def _contents(root: Path, blobs: list[str]) -> list[bytes | None]:
    request = "".join(f"{blob}\n" for blob in blobs).encode()
    output = (git.read(root, "cat-file", "--batch", stdin=request) if blobs else None) or b""
    contents: list[bytes | None] = []
    at = 0
    for _ in blobs:
        start = output.find(b"\n", at) + 1
        size = output[at:start].rpartition(b" ")[2].strip()
        contents.append(output[start : start + int(size)] if size.isdigit() else None)
        at = start + int(size) + 1 if size.isdigit() else start or len(output)
    return contents


def _listed(root: Path, *options: str) -> list[str]:
    return _fields(git.read(root, "ls-files", "-z", *options))


def _fields(output: bytes | None) -> list[str]:
    return os.fsdecode(output or b"").split("\0")[:-1]
