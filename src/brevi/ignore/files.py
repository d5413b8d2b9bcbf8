"""Reads and replaces a project's ignore files. They may come from a clone, so are not trusted."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable
from pathlib import Path
from typing import Final

from brevi.atomic import replace_file
from brevi.disk import read_bounded, target_within
from brevi.errors import BreviError
from brevi.folders import require_project
from brevi.ignore.core.block import decode_file, encode_file
from brevi.ignore.core.ignore_files import FILE_NAME
from brevi.ignore.core.patterns import lines_of

_MAX_BYTES: Final = 10_000_000
_HEAD_BYTES: Final = 8192


def read_root_file(root: Path) -> str:
    """Return the text of the root's .gitignore, which is empty if there is none."""
    return _read(target_within(root, FILE_NAME), FILE_NAME)


def read_nested_files(root: Path, paths: Iterable[str]) -> dict[str, list[str]]:
    """Return the lines of the ignore files among `paths`. Like git, it skips links."""
    return {
        path.removesuffix(FILE_NAME): lines_of(_read(root / path, path))
        for path in sorted(path for path in paths if path.endswith(f"/{FILE_NAME}"))
        if Path(os.path.realpath(root / path)) == root / path and os.path.isfile(root / path)
    }


def read_head(root: Path, path: str) -> str:
    """Return the start of a regular file. A link, a pipe or an unreadable file gives nothing."""
    try:
        if not stat.S_ISREG(os.lstat(root / path).st_mode):
            return ""
        with open(root / path, "rb") as file:
            return file.read(_HEAD_BYTES).decode(errors="replace")
    except OSError:
        return ""


def replace_root_file(root: Path, text: str) -> None:
    """Replace the file atomically. A link to it, its mode and its owner are preserved."""
    require_project(root)
    target = target_within(root, FILE_NAME)
    try:
        replace_file(target, encode_file(text))
    except OSError as error:
        raise BreviError(f"{FILE_NAME}: cannot be written: {error.strerror}") from error


def _read(path: Path, origin: str) -> str:
    return decode_file(read_bounded(path, origin, _MAX_BYTES) or b"", origin)
