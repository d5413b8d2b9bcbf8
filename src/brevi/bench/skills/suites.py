"""Loads catalogs and their labelled queries from a folder."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Final, NamedTuple

from brevi.catalog.entries import Skill, Tool
from brevi.catalog.loaders import read_skills, read_tools
from brevi.catalog.records import Record, read_records
from brevi.errors import BreviError

LOCATION: Final = "/home/user/.pi/agent/skills/{}/SKILL.md"
"""The location for a skill that has none. A real agent would send one, and it costs tokens."""

_SKILL_FILES: Final = ("catalog.jsonl", "queries.jsonl")
_TOOL_FILES: Final = ("tools.jsonl", "tool-queries.jsonl")


class Query(NamedTuple):
    id: str
    text: str
    needed: tuple[str, ...]
    unneeded: tuple[str, ...] = ()
    """The entries labelled as not useful. An unlabelled entry may or may not be useful."""


class Suite(NamedTuple):
    skills: tuple[Skill, ...] = ()
    skill_queries: tuple[Query, ...] = ()
    tools: tuple[Tool, ...] = ()
    tool_queries: tuple[Query, ...] = ()


def read_suite(folder: Path, warn: Callable[[str], None]) -> Suite:
    """Read a suite. Half of a pair of files is an error, so that no gate is skipped silently."""
    if not folder.is_dir():
        raise BreviError(f"{folder}: no such folder")
    _check_version(folder / "corpus.json")
    suite = Suite()
    if any((folder / name).exists() for name in _SKILL_FILES):
        catalog, queries = (folder / name for name in _SKILL_FILES)
        skills = tuple(
            skill._replace(location=skill.location or LOCATION.format(skill.name))
            for skill in read_skills(catalog, warn)
        )
        suite = Suite(skills, _queries(queries, "skills", skills))
    if any((folder / name).exists() for name in _TOOL_FILES):
        catalog, queries = (folder / name for name in _TOOL_FILES)
        tools = read_tools(catalog, warn)
        suite = suite._replace(tools=tools, tool_queries=_queries(queries, "tools", tools))
    if suite == Suite():
        pairs = (" and ".join(pair) for pair in (_SKILL_FILES, _TOOL_FILES))
        raise BreviError(f"{folder}: holds neither {' nor '.join(pairs)}")
    return suite


def _check_version(path: Path) -> None:
    for record in read_records(path) if path.exists() else ():
        if record.fields.get("version") != 1:
            raise BreviError(f"{path}: written by another version of Brevi")


def _queries(path: Path, field: str, catalog: Sequence[Skill | Tool]) -> tuple[Query, ...]:
    names = {entry.name for entry in catalog}
    queries = []
    for number, record in enumerate(read_records(path), 1):
        needed, unneeded = (tuple(_labels(record, key, names)) for key in (field, f"not_{field}"))
        if not needed:
            raise BreviError(f'{record.origin}: "{field}" names none')
        if both := set(needed) & set(unneeded):
            raise BreviError(f"{record.origin}: {min(both)!r} is labelled both ways")
        name = str(record.fields.get("id", number))
        queries.append(Query(name, record.text("query"), needed, unneeded))
    if not queries:
        raise BreviError(f"{path}: holds no query")
    return tuple(queries)


def _labels(record: Record, key: str, names: set[str]) -> Iterator[str]:
    labels = record.fields.get(key, [])
    if not (isinstance(labels, list) and all(isinstance(label, str) for label in labels)):
        raise BreviError(f'{record.origin}: "{key}" must be a list of names')
    for label in dict.fromkeys(labels):
        if label not in names:
            raise BreviError(f"{record.origin}: {label!r} is not in the catalog")
        yield label
