"""Caches each tool's index by version, repository and commit. Cost is never measured from it."""

from __future__ import annotations

import hashlib
import shutil
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from typing import Final, NamedTuple

import msgspec

from brevi.folders import user_cache

_RECEIPT: Final = "receipt.json"


class Address(NamedTuple):
    tool: str
    version: str
    repository: str
    commit: str

    @property
    def folder(self) -> Path:
        digest = hashlib.sha256(msgspec.json.encode(self)).hexdigest()[:16]
        return user_cache() / "artifacts" / f"{self.tool}-{self.repository}-{digest}"


class _Receipt(msgspec.Struct):
    built: str
    digests: dict[str, str]


def store(address: Address, index: Path) -> None:
    address.folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=address.folder.parent) as temporary:
        draft = Path(temporary, "draft")
        shutil.copytree(index, draft / "index")
        receipt = _Receipt(datetime.now(UTC).isoformat(timespec="seconds"), _digests(index))
        (draft / _RECEIPT).write_bytes(msgspec.json.encode(receipt))
        shutil.rmtree(address.folder, ignore_errors=True)
        draft.rename(address.folder)


def restore(address: Address, index: Path) -> str | None:
    """Restore the index and return when it was built. Return None if it is absent or damaged."""
    try:
        receipt = msgspec.json.decode((address.folder / _RECEIPT).read_bytes(), type=_Receipt)
        if _digests(address.folder / "index") != receipt.digests:
            return None
    except (OSError, msgspec.MsgspecError):
        return None
    shutil.copytree(address.folder / "index", index)
    return receipt.built


def _digests(folder: Path) -> dict[str, str]:
    return {
        file.relative_to(folder).as_posix(): hashlib.sha256(file.read_bytes()).hexdigest()
        for file in sorted(folder.rglob("*"))
        if file.is_file()
    }
