"""Checks a rendering's invariants by parsing its text, as a model would read it.

This shares no code with the catalog's core, so a bug there cannot hide itself.
"""

from __future__ import annotations

import html
import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Final, NamedTuple

if TYPE_CHECKING:
    from brevi.catalog.entries import Skill
    from brevi.catalog.renderer import Rendering

_STRING: Final = r'"(?:[^"\\]|\\.)*"'
_LABEL: Final = rf'(?P<name>{_STRING}|[^\s"(]\S*?)(?: \((?P<place>{_STRING}|[^()"]*)\))?'
_BARE: Final = re.compile(rf"{_LABEL}(?: |\Z)")
_DESCRIBED: Final = re.compile(rf"- {_LABEL}: (?P<text>.*)")
_CONVENTION: Final = re.compile(r"At (.*\{name\}.*):|By name:")
_TAG: Final = re.compile(r"<[A-Za-z/]")
_XML_SKILL: Final = re.compile(
    r"\s*<skill>\s*(?:<name>([^<]*)</name>\s*)?(?:<description>([^<]*)</description>\s*)?"
    r"(?:<location>([^<]*)</location>\s*)?</skill>\s*"
)


class Exposure(NamedTuple):
    whole: frozenset[str]
    """The names of the skills whose whole description is shown."""
    described: frozenset[str]
    """The names of the skills with at least part of their description shown."""
    loadable: frozenset[str]
    breaches: tuple[str, ...]


class _Entry(NamedTuple):
    name: str
    location: str
    text: str | None


def breaches(
    skills: Sequence[Skill], rendering: Rendering, never: Collection[str] = ()
) -> list[str]:
    return list(exposure(skills, rendering, never).breaches)


def exposure(
    skills: Sequence[Skill], rendering: Rendering, never: Collection[str] = ()
) -> Exposure:
    is_untouched = rendering.system.startswith("<available_skills>")
    due = [skill for skill in skills if is_untouched or not _is_among(skill.name, never)]
    reader = _Reader(due)
    listed = list(reader.xml(rendering.system) if is_untouched else reader.listed(rendering.system))
    attached = [entry for text in rendering.attachments if text for entry in reader.added(text)]
    faults = reader.faults

    if [entry.name for entry in listed] != [skill.name for skill in due]:
        faults.append(_disorder([entry.name for entry in listed], [skill.name for skill in due]))
    places = {(entry.name, entry.location) for entry in listed}
    lost = {skill.name for skill in due if (skill.name, skill.location) not in places}
    faults += (f"{name!r} cannot be loaded" for name in sorted(lost))

    whole, described = set(), set()
    for name, _, text in (*listed, *attached):
        if text is None:
            continue
        own = reader.descriptions.get(name, [])
        if any(text.split() == description.split() for description in own):
            whole.add(name)
        elif not any(_is_extract(text.removesuffix("…"), description) for description in own):
            faults.append(f"the text of {name!r} is not an ordered extract of its description")
        elif not text.endswith("…"):
            faults.append(f"the cut in the text of {name!r} is not marked")
        elif text.removesuffix("…").strip():
            described.add(name)
    faults += (
        f"{name!r} is promoted but not whole" for name in rendering.promoted if name not in whole
    )
    loadable = frozenset(skill.name for skill in due) - lost
    return Exposure(frozenset(whole), frozenset(whole | described), loadable, tuple(faults))


class _Reader:
    def __init__(self, skills: Sequence[Skill]) -> None:
        self.faults: list[str] = []
        self.descriptions: dict[str, list[str]] = defaultdict(list)
        for skill in skills:
            self.descriptions[skill.name].append(skill.description)

    def xml(self, block: str) -> Iterator[_Entry]:
        body = block.removeprefix("<available_skills>").removesuffix("</available_skills>")
        if _XML_SKILL.sub("", body).strip():
            self.faults.append("markup did not stay text")
        for fields in _XML_SKILL.findall(body):
            name, text, location = map(html.unescape, fields)
            yield _Entry(name, location, text)

    def listed(self, block: str) -> Iterator[_Entry]:
        # The first line tells the model how to read the rest.
        return self._entries(self._inside("skill_catalog", block)[1:])

    def added(self, block: str) -> Iterator[_Entry]:
        return self._entries(self._inside("relevant_skills", block))

    def _inside(self, tag: str, block: str) -> Sequence[str]:
        lines = block.split("\n")
        if (lines[0], lines[-1]) != (f"<{tag}>", f"</{tag}>"):
            self.faults.append(f"a block is not enclosed in <{tag}>")
        if any(map(_TAG.search, lines[1:-1])):
            self.faults.append("markup did not stay text")
        return lines[1:-1]

    def _entries(self, lines: Sequence[str]) -> Iterator[_Entry]:
        convention, number = "", 0
        while number < len(lines):
            line, number = lines[number], number + 1
            if found := _DESCRIBED.fullmatch(line):
                entry = _entry(found, convention)
                text = self._continued(entry.name, found["text"], lines, number)
                number += text.count("\n")
                if any(map(_is_structure, text.splitlines()[1:])):
                    self.faults.append(f"a line in the text of {entry.name!r} reads as an entry")
                yield entry._replace(text=_plain(text))
            elif found := _CONVENTION.fullmatch(line):
                convention = _plain(found[1] or "")
            else:
                yield from (_entry(label, convention) for label in _BARE.finditer(line))

    def _continued(self, name: str, first: str, lines: Sequence[str], rest: int) -> str:
        """Add the lines that follow, if they are the rest of the skill's description."""
        own = sorted(self.descriptions.get(name, []), key=lambda text: -text.count("\n"))
        for description in own:
            more = lines[rest : rest + description.count("\n")]
            text = "\n".join([first, *more])
            if _unindented(_plain(text)) == _unindented(description):
                return text
        return first


def _entry(label: re.Match[str], convention: str) -> _Entry:
    name = _unquoted(label["name"])
    place = label["place"]
    return _Entry(name, _unquoted(place) if place else convention.replace("{name}", name), None)


def _is_structure(line: str) -> bool:
    return line.startswith("- ") or bool(_CONVENTION.fullmatch(line))


def _unindented(text: str) -> list[str]:
    return [line.lstrip(" ") for line in text.splitlines(keepends=True)]


def _unquoted(text: str) -> str:
    if text.startswith('"'):
        with suppress(ValueError):
            return str(json.loads(text))
    return _plain(text)


def _plain(text: str) -> str:
    return text.replace("&lt;", "<").replace("&amp;", "&")


def _is_among(name: str, patterns: Collection[str]) -> bool:
    return any(fnmatchcase(name, p) or name == p if "*" in p else name == p for p in patterns)


def _is_extract(text: str, description: str) -> bool:
    position = 0
    for word in text.split():
        if (position := description.find(word, position)) < 0:
            return False
        position += len(word)
    return True


def _disorder(listed: Sequence[str], due: Sequence[str]) -> str:
    if missing := set(due) - set(listed):
        return f"{min(missing)!r} is not listed"
    if extra := set(listed) - set(due):
        return f"{min(extra)!r} is listed, and must not be"
    return "the names are repeated or out of order"
