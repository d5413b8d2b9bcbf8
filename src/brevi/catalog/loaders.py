"""Loads skills, tools and queries from files.

A folder holds many authors' skills, so a bad SKILL.md is reported and skipped. A file of records
has one author, so a bad record is an error.
"""

from __future__ import annotations

import io
import json
import os
import stat
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Final, NamedTuple

from brevi.catalog.discovery import installed_folders, skill_files
from brevi.catalog.entries import Skill, Tool
from brevi.catalog.records import STANDARD_INPUT, Record, encoding_of, read_records, records_in
from brevi.errors import BreviError

Warn = Callable[[str], None]

_TOOL_WRAPPERS: Final = (
    *("function", "custom"),  # OpenAI's Chat Completions
    *("functionDeclarations", "function_declarations"),  # Gemini
    *("result", "tools"),  # MCP's answer to `tools/list`
)
_SCHEMAS: Final = (
    "input_schema",
    "inputSchema",
    "parameters",
    "parametersJsonSchema",
    "parameters_json_schema",
)


class Query(NamedTuple):
    id: object
    text: str


def read_skills(path: Path, warn: Warn) -> tuple[Skill, ...]:
    """Read a folder, one SKILL.md, or a file of records. If names collide, the first wins."""
    if ".." in path.parts:
        # Keep `..` out of the skills' locations. Otherwise leave links unresolved, as agents do.
        path = Path(os.path.realpath(path))
    if path != STANDARD_INPUT and os.path.isdir(path):
        found = _from_files(skill_files(path, warn), warn)
    elif path.suffix.lower() == ".md" and os.path.exists(path):
        found = _from_files([path], warn)
    else:
        found = (
            (each.origin, Skill(each.name(), each.text("description"), each.text("location", "")))
            for each in read_records(path)
        )
    return _each_once(found, warn, is_copy=_is_one_file)


def installed_skills(start: Path, root: Path, warn: Warn) -> tuple[Skill, ...]:
    """Read the installed skills. One that is installed for several agents is listed once."""
    files = (file for top in installed_folders(start, root) for file in skill_files(top, warn))
    return _each_once(_from_files(files, warn), warn, lambda a, b: a.description == b.description)


def read_tools(path: Path, warn: Warn) -> tuple[Tool, ...]:
    tools: dict[tuple[str, str], Tool] = {}
    for record in read_records(path):
        for origin, tool in _tools_in(record, "", warn):
            if tools.setdefault((tool.server, tool.name), tool) is not tool:
                warn(f"{origin}: skipped: an earlier tool is also named {tool.name}")
    return tuple(tools.values())


def read_queries(path: Path) -> list[Query]:
    queries = []
    for record in read_records(path):
        if "id" not in record.fields:
            raise BreviError(f'{record.origin}: "id" is missing')
        queries.append(Query(record.fields["id"], record.text("query")))
    return queries


def _from_files(paths: Iterable[Path], warn: Warn) -> Iterator[tuple[str, Skill]]:
    from brevi.catalog.front_matter import FrontMatterError, read_fields

    for path in paths:
        try:
            # Opening a named pipe would wait for ever.
            if not stat.S_ISREG(path.stat().st_mode):
                raise FrontMatterError("is not a regular file")
            with path.open("rb") as file:
                encoding = encoding_of(file.peek(2))
                errors = "replace" if encoding == "utf-16" else "surrogateescape"
                with io.TextIOWrapper(file, encoding, errors) as stream:
                    name, description = read_fields(stream)
        except FrontMatterError as error:
            warn(f"{path}: skipped: it {error}")
        except OSError as error:
            warn(f"{path}: skipped: {error.strerror}")
        else:
            location = path.absolute()
            yield str(path), Skill(name or location.parent.name, description, location.as_posix())


def _each_once(
    found: Iterable[tuple[str, Skill]], warn: Warn, is_copy: Callable[[Skill, Skill], bool]
) -> tuple[Skill, ...]:
    first: dict[str, tuple[str, Skill]] = {}
    for origin, skill in found:
        winner, kept = first.setdefault(skill.name, (origin, skill))
        if kept is not skill and not is_copy(kept, skill):
            warn(f"{origin}: skipped: the name {skill.name} is taken by {winner}")
    return tuple(skill for _, skill in first.values())


def _is_one_file(one: Skill, other: Skill) -> bool:
    try:
        return os.path.samefile(one.location, other.location)
    except (OSError, ValueError):
        return False


def _tools_in(record: Record, server: str, warn: Warn) -> Iterator[tuple[str, Tool]]:
    fields, server = record.fields, record.text("server", server)
    wrapper = next((key for key in _TOOL_WRAPPERS if key in fields), None)
    if wrapper and "name" not in fields:
        for inner in records_in(fields[wrapper], record.origin):
            yield from _tools_in(inner, server, warn)
    elif "name" not in fields and _is_built_in(fields):
        warn(f"{record.origin}: skipped: a provider's own tool has no name to be chosen by")
    else:
        schema: object = next((fields[key] for key in _SCHEMAS if fields.get(key)), {})
        compact = json.dumps(schema, ensure_ascii=False, separators=(",", ":"))
        yield record.origin, Tool(record.name(), record.text("description", ""), compact, server)


def _is_built_in(fields: dict[str, object]) -> bool:
    """Whether this is a provider's own tool, such as `{"type": "web_search"}`.

    Gemini writes one as `{"googleSearch": {}}`.
    """
    return fields.get("type", "function") != "function" or list(fields.values()) == [{}]
