"""A folder for private data. Only its owner can read it, and git ignores it."""

from __future__ import annotations

from pathlib import Path
from typing import Final

from brevi.disk import write_privately
from brevi.errors import BreviError

_IGNORE_ALL: Final = b"# Private: written by brevi bench.\n*\n"


class PrivateFolder:
    def __init__(self, path: Path) -> None:
        """Use a folder that is new, empty or already ours. Refuse one with the user's files."""
        self.path = path
        mark = path / ".gitignore"
        try:
            path.mkdir(0o700, parents=True, exist_ok=True)
            is_claimed = mark.is_file() and mark.read_bytes() == _IGNORE_ALL
            if not is_claimed and any(path.iterdir()):
                raise BreviError(f"{path}: holds other files; name a new or empty folder")
            path.chmod(0o700)
        except OSError as error:
            raise BreviError(f"{path}: {error.strerror}") from error
        if not is_claimed:
            self.write(mark.name, _IGNORE_ALL)

    def write(self, name: str, data: bytes) -> None:
        """Write a file atomically, in this folder or one level down."""
        path = self.path / name
        try:
            path.parent.mkdir(0o700, exist_ok=True)
            write_privately(path, data)
        except OSError as error:
            raise BreviError(f"{path}: {error.strerror}") from error

    def read(self, name: str) -> bytes | None:
        try:
            return (self.path / name).read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise BreviError(f"{self.path / name}: {error.strerror}") from error
