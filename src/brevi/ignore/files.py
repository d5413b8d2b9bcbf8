"""Reading and replacing the ignore files of a project, which may have come with a clone."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Final

from brevi.atomic import replace_file
from brevi.disk import read_bounded, target_within
from brevi.errors import BreviError
from brevi.folders import require_project
from brevi.ignore.core.block import decoded, encoded
from brevi.ignore.core.patterns import lines_of
from brevi.ignore.core.verdicts import FILE_NAME

_MOST_BYTES: Final = 10_000_000


def read_root_file(root: Path) -> str:
    """Return the text of the root's .gitignore, which is empty if there is none."""
    return _read(target_within(root, FILE_NAME), FILE_NAME)


def read_nested_files(root: Path, paths: Iterable[str]) -> dict[str, list[str]]:
    """Return the lines of the ignore files among `paths`. Like git, it follows no link to one."""
    return {
        path.removesuffix(FILE_NAME): lines_of(_read(root / path, path))
        for path in sorted(path for path in paths if path.endswith(f"/{FILE_NAME}"))
        if Path(os.path.realpath(root / path)) == root / path and os.path.isfile(root / path)
    }


def replace_root_file(root: Path, text: str) -> None:
    """A reader sees the old file or the new one. A link to it, its mode and its owner stay."""
    require_project(root)
    target = target_within(root, FILE_NAME)
    try:
        replace_file(target, encoded(text))
    except OSError as error:
        raise BreviError(f"{FILE_NAME}: cannot be written: {error.strerror}") from error


def _read(path: Path, origin: str) -> str:
    return decoded(read_bounded(path, origin, _MOST_BYTES) or b"", origin)
