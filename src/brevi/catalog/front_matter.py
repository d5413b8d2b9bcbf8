"""Reads the name and description from the front matter of a SKILL.md.

Every value is kept as typed: `1.10` is not a number and `no` is not a boolean. The YAML is parsed
into events and never constructed, so no tag runs and no alias is expanded. Much front matter is not
valid YAML (`description: Use when: …`); the two fields are then read one at a time.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final, TextIO

import yaml

LONGEST: Final = 256 << 10
"""The limit on characters of front matter, and also on the nodes that its aliases expand to."""
DEEPEST: Final = 32

_FIELDS: Final = ("name", "description")
_CLOSERS: Final = {'"': '"', "'": "'", "[": "]", "{": "}"}
_NEXT_KEY: Final = r"""["']?[\w.-]+["']?[ \t]*:(?!\S)"""
_QUICK_PARSER: Final = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class FrontMatterError(Exception):
    """The message completes "The file ..."."""


def read_fields(stream: TextIO) -> tuple[str, str]:
    """Return the name, which may be empty, and the description. The body is not read."""
    header = "".join(_header_lines(stream))
    try:
        header.encode()
    except UnicodeError:
        raise FrontMatterError("is neither UTF-8 nor UTF-16") from None
    try:
        scalars = _scalars(header, _QUICK_PARSER)
    except yaml.YAMLError:
        scalars = {}
    name, description = (
        (scalars[key] if key in scalars else _alone(header, key)).strip() for key in _FIELDS
    )
    if not description:
        raise FrontMatterError("has no description")
    return " ".join(name.splitlines()), description


def _header_lines(stream: TextIO) -> Iterator[str]:
    room, is_open = LONGEST, False
    while line := stream.readline(room + 1):
        room -= len(line)
        if line.rstrip() == "---" or (is_open and line.rstrip() == "..."):
            if is_open:
                return
            is_open = True
        elif is_open:
            yield line
        elif line.strip():
            break
        if room < 0:
            raise FrontMatterError(f"has more than {LONGEST:,} characters of front matter")
    raise FrontMatterError("never closes its front matter" if is_open else "has no front matter")


def _scalars(header: str, parser: type[yaml.BaseLoader]) -> dict[str, str]:
    """Return the fields of the outermost mapping whose values are scalars."""
    anchored: dict[str | None, tuple[str | None, int]] = {}
    open_nodes: list[tuple[str | None, int]] = []
    children: list[str | None] = []
    nodes = 0
    for event in yaml.parse(header, parser):
        if isinstance(event, yaml.CollectionStartEvent):
            if not open_nodes and not isinstance(event, yaml.MappingStartEvent):
                return {}
            if len(open_nodes) == DEEPEST:
                raise FrontMatterError(f"nests its front matter more than {DEEPEST} deep")
            open_nodes.append((event.anchor, nodes))
            nodes += 1
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            anchor, before = open_nodes.pop()
            value, _ = anchored[anchor] = None, nodes - before
        elif isinstance(event, yaml.ScalarEvent):
            value, _ = anchored[event.anchor] = event.value, 1
            nodes += 1
        elif isinstance(event, yaml.AliasEvent):
            value, size = anchored.get(event.anchor, (None, 1))
            if (nodes := nodes + size) > LONGEST:
                raise FrontMatterError(f"has YAML aliases for more than {LONGEST:,} values")
        else:
            continue
        if len(open_nodes) == 1:
            children.append(value)
    pairs = zip(children[::2], children[1::2], strict=True)
    return {key: value for key, value in pairs if key and value is not None}


def _alone(header: str, key: str) -> str:
    """Read one field on its own: as YAML if it is a valid scalar, and otherwise as plain text."""
    entry = re.search(rf"^{key}[ \t]*:(.*(?:\n(?!{_NEXT_KEY}|#).*)*)", header, re.MULTILINE)
    if not entry:
        return ""
    try:
        # Unlike libyaml, this parser takes JSON's escapes of surrogate pairs.
        scalar = _scalars(f"{key}: {entry[1]}", yaml.BaseLoader)[key]
        return scalar.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    except (yaml.YAMLError, KeyError, ValueError, OverflowError):
        typed = " ".join(filter(None, map(str.strip, entry[1].split("\n"))))
    if typed[:1] in _CLOSERS and _CLOSERS[typed[0]] not in typed[1:]:
        raise FrontMatterError(f"never closes the {typed[0]} that opens its {key}")
    return typed
