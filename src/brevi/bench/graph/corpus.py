"""Reads and writes the lock file of pinned repositories, and fetches and verifies checkouts."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Final, Literal

import msgspec

from brevi import git
from brevi.atomic import replace_file
from brevi.bench.processes import RunError, run
from brevi.errors import BreviError

KINDS: Final = ("library", "application", "framework")
LOCK: Final = Path(__file__).with_name("corpus.lock")


class Pin(msgspec.Struct, frozen=True):
    name: Annotated[str, msgspec.Meta(pattern=r"^\w[\w.-]*\Z")]
    language: str
    kind: Literal["library", "application", "framework"]
    files: int
    """The number of files in the commit."""
    commit: Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{40}\Z")]
    remote: Annotated[str, msgspec.Meta(pattern=r"^[^-]")]


class _Lock(msgspec.Struct):
    version: Literal[1]
    repositories: list[Pin]


def read_lock(lock: Path) -> list[Pin]:
    try:
        return msgspec.json.decode(lock.read_text("utf-8-sig"), type=_Lock).repositories
    except OSError as error:
        raise BreviError(f"{lock}: {error.strerror}") from error
    except (msgspec.MsgspecError, UnicodeError) as error:
        raise BreviError(f"{lock}: not a lock file of version 1: {error}") from error


def pin(checkout: Path, language: str, kind: str, remote: str | None, lock: Path) -> Pin:
    """Add a checkout to the lock file, replacing any pin with the same name."""
    if not (checkout / ".git").exists():
        raise BreviError(f"{checkout}: is not the top of a git checkout")
    _require_clean(checkout)
    if not (remote or git.read(checkout, "remote", "get-url", "origin")):
        raise BreviError(f"{checkout}: has no origin; give its address with --remote")
    found = {
        "name": checkout.resolve().name,
        "language": language,
        "kind": kind,
        "files": _file_count(checkout),
        "commit": _ask(checkout, "rev-parse", "HEAD"),
        # A password in the address must not reach a file that is committed.
        "remote": re.sub(
            "://[^/]*@", "://", remote or _ask(checkout, "remote", "get-url", "origin")
        ),
    }
    try:
        new = msgspec.convert(found, Pin)
    except msgspec.ValidationError as error:
        raise BreviError(f"{checkout}: cannot be pinned: {error}") from error
    others = [old for old in read_lock(lock) if old.name != new.name] if lock.exists() else []
    pins = sorted([*others, new], key=lambda each: (each.language, each.name.lower()))
    rows = b",\n".join(msgspec.json.format(msgspec.json.encode(each), indent=0) for each in pins)
    try:
        replace_file(lock, b'{"version": 1, "repositories": [\n%s\n]}\n' % rows)
    except OSError as error:
        raise BreviError(f"{lock}: {error.strerror}") from error
    return new


def select(pins: Sequence[Pin], wanted: Sequence[str]) -> list[Pin]:
    """Select pins by name, language or kind. If `wanted` is empty, select all."""
    for word in wanted:
        if not any(word in (each.name, each.language, each.kind) for each in pins):
            raise BreviError(f"no pinned repository has the name, language or kind {word!r}")
    return [p for p in pins if not wanted or {p.name, p.language, p.kind}.intersection(wanted)]


def fetch(pinned: Pin, folder: Path, mirrors: Path | None = None) -> Path:
    """Check out a pin in `folder`. An existing checkout is verified, and never repaired."""
    checkout = folder / pinned.name
    if not checkout.exists():
        mirror = _mirror(pinned, mirrors) if mirrors else None
        folder.mkdir(parents=True, exist_ok=True)
        # Rename only when complete, so an interrupted download is not mistaken for a checkout.
        with tempfile.TemporaryDirectory(dir=folder) as temporary:
            draft = Path(temporary, pinned.name)
            _check_out(pinned, draft, mirror)
            verified(pinned, draft.parent)
            draft.rename(checkout)
    elif not (checkout / ".git").exists():
        raise BreviError(f"{checkout}: is there already, and is no checkout; move it away first")
    return verified(pinned, folder)


def verified(pinned: Pin, folder: Path) -> Path:
    checkout = folder / pinned.name
    if not (checkout / ".git").exists():
        raise BreviError(f"{checkout}: no checkout; `brevi bench graph fetch` makes it")
    if (commit := _ask(checkout, "rev-parse", "HEAD")) != pinned.commit:
        raise BreviError(f"{checkout}: is at {commit[:12]}, not at its pin {pinned.commit[:12]}")
    if (files := _file_count(checkout)) != pinned.files:
        raise BreviError(f"{checkout}: has {files} files, and its pin {pinned.files}")
    _require_clean(checkout)
    return checkout


def _check_out(pinned: Pin, draft: Path, mirror: Path | None) -> None:
    draft.mkdir()
    checkout = ("-c", "core.autocrlf=false", "checkout", "--quiet", "--force", pinned.commit)
    if mirror is None:
        _run(draft, "init", "--quiet", "--template=")
        _run(draft, "fetch", "--quiet", "--depth=1", "--", pinned.remote, pinned.commit)
        _run(draft, *checkout)
        return
    # A mirror may lack large files. That breaks a fetch but not a clone, and `verified` checks the
    # result.
    _run(draft, "clone", "--quiet", "--no-checkout", "--template=", "--", str(mirror), ".")
    if git.read(draft, "cat-file", "-e", pinned.commit) is None:
        raise BreviError(f"{mirror}: lacks {pinned.commit[:12]}, the pin of {pinned.name}")
    with suppress(BreviError):
        _run(draft, *checkout)


def _require_clean(checkout: Path) -> None:
    """Refuse a changed checkout. A missing file is allowed if a mirror lacked its blob."""
    changes = _ask(checkout, "status", "--porcelain", "-z", "--untracked-files=normal")
    for entry in filter(None, changes.split("\0")):
        state, path = entry.lstrip().split(" ", 1)
        if state != "D" or git.read(checkout, "cat-file", "-e", f"HEAD:{path}") is not None:
            raise BreviError(f"{checkout}: differs from its commit in {path.strip()}")


def _mirror(pinned: Pin, mirrors: Path) -> Path:
    *_, owner, name = ["", *re.split(r"[/:\\]", pinned.remote.rstrip("/").removesuffix(".git"))]
    for stem in (f"{owner}/{name}", f"{owner}+{name}/repo", f"{owner}+{name}", pinned.name):
        for place in (mirrors / stem, mirrors / f"{stem}.git"):
            if (place / "HEAD").is_file() or (place / ".git").exists():
                return place.resolve()
    raise BreviError(f"{mirrors}: has no mirror of {pinned.name}")


def _file_count(checkout: Path) -> int:
    return _ask(checkout, "ls-tree", "-r", "-z", "--name-only", "HEAD").count("\0")


def _ask(checkout: Path, *arguments: str) -> str:
    answer = git.read(checkout, *arguments)
    if answer is None:
        raise BreviError(f"{checkout}: git {arguments[0]} failed there")
    return answer.decode(errors="replace").strip()


def _run(folder: Path, *arguments: str) -> None:
    own = {name: text for name, text in os.environ.items() if name not in git.REDIRECTIONS}
    try:
        run([shutil.which("git") or "git", *arguments], folder, own | {"GIT_TERMINAL_PROMPT": "0"})
    except RunError as error:
        raise BreviError(f"{folder.name}: git could not fetch it: {error}") from error
