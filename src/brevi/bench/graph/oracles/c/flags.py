"""Finds each file's compiler flags in a compilation database, or else guesses them."""

from __future__ import annotations

import json
import os
import re
import shlex
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from brevi.bench.processes import RunError

_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]', re.MULTILINE)
_WITH_OPERAND = ("-I", "-isystem", "-iquote", "-include", "-D", "-U")
_OF_THE_SYSTEM = ("stdio.h", "stdlib.h", "stdint.h", "string.h", "time.h", "errno.h", "math.h")


def recorded(root: Path) -> dict[str, list[str]]:
    """Read the include, macro and `-std` flags from `compile_commands.json`, by real path."""
    found: dict[str, list[str]] = {}
    for database in (root / "compile_commands.json", root / "build/compile_commands.json"):
        try:
            found.update(
                map(_entry, json.loads(database.read_bytes()) if database.is_file() else ())
            )
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise RunError(f"{database}: not a compilation database: {error}") from error
    return found


def _entry(entry: dict[str, Any]) -> tuple[str, list[str]]:
    words = entry.get("arguments") or shlex.split(entry["command"])
    kept = [
        word
        for before, word in pairwise(words)
        if word.startswith((*_WITH_OPERAND, "-std=")) or before in _WITH_OPERAND
    ]
    path = os.path.realpath(Path(entry["directory"], entry["file"]))
    return path, ["-working-directory", entry["directory"], *kept]


def given() -> list[str]:
    try:
        return shlex.split(os.environ.get("CPPFLAGS", ""))
    except ValueError as error:
        raise RunError(f"CPPFLAGS: {error}") from error


def include_folders(root: Path, paths: Sequence[str]) -> list[Path]:
    """The folders in which some file's `#include` would find a file that is not beside it."""
    by_name = defaultdict(list)
    for path in paths:
        by_name[path.rpartition("/")[2]].append(f"/{path}")
    folders = set()
    for path in paths:
        for name in map(os.fsdecode, _INCLUDE.findall((root / path).read_bytes())):
            for header in by_name[name.rpartition("/")[2]]:
                if header.endswith(f"/{name}") and header != f"/{Path(path).parent}/{name}":
                    folders.add(root / header.removesuffix(name)[1:])
    return sorted(folders)


def guessed(file: Path, folders: Sequence[Path]) -> list[str]:
    """Return `-I` flags, nearest folder first. One that would hide a system header goes last."""
    flags = []
    for folder in sorted(folders, key=lambda each: -len(os.path.commonpath([each, file]))):
        hides = any((folder / name).exists() for name in _OF_THE_SYSTEM)
        flags += ["-idirafter" if hides else "-I", str(folder)]
    return flags
