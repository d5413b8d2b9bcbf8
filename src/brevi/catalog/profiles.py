"""Loads and saves profiles: the aliases and sample queries that a model wrote for each skill.

The file is append-only JSON Lines. So an interrupted run keeps the profiles it paid for, concurrent
runs do not overwrite each other, and lines in another format version survive.
"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Final, NamedTuple

from brevi.catalog.entries import Skill
from brevi.disk import owner_only
from brevi.errors import BreviError

VERSION: Final = 1


class Profile(NamedTuple):
    aliases: tuple[str, ...]
    queries: tuple[str, ...]


def load_profiles(path: Path) -> dict[Skill, tuple[str, ...]]:
    """Return each skill's aliases and queries. The keys have no location."""
    try:
        lines = path.read_bytes().splitlines()
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise BreviError(f"{path}: {error.strerror}") from None
    profiles = {}
    for line in lines:
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            continue
        match record:
            case {
                "version": version,
                "name": str(name),
                "description": str(description),
                "aliases": list(aliases),
                "queries": list(queries),
            } if version == VERSION:
                phrases = tuple(each for each in aliases + queries if isinstance(each, str))
                profiles[Skill(name, description)] = phrases
    return profiles


def save_profile(path: Path, skill: Skill, profile: Profile, model: str) -> None:
    record = {"version": VERSION, "name": skill.name, "description": skill.description}
    line = json.dumps(record | profile._asdict() | {"model": model}).encode() + b"\n"
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with open(path, "a+b", opener=owner_only) as file:
            file.seek(max(file.tell() - 1, 0))
            is_torn = file.read(1) not in (b"", b"\n")
            file.write(b"\n" + line if is_torn else line)
    except OSError as error:
        raise BreviError(f"{path}: {error.strerror}") from None
