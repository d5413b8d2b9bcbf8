"""Finds and parses the skill catalog that an agent has embedded in a prompt.

pi, Gemini CLI and OpenCode write XML, which is not always well formed:

    <available_skills><skill><name>pdf</name><description>…</description>…</available_skills>

Claude Code and Codex write a list, each under its own heading:

    - pdf: Fill in forms.
    - pdf: Fill in forms. (file: r0/pdf/SKILL.md)

People write both kinds more freely; `markdown_list` parses their lists.

Text counts as a catalog only if all of it was understood, so replacing it never loses a skill.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from functools import lru_cache
from typing import Final, NamedTuple
from urllib.parse import unquote

from brevi.catalog import markdown_list
from brevi.catalog.entries import Skill
from brevi.catalog.harness import reminders
from brevi.catalog.markup import CATALOG_TAG


class Embedded(NamedTuple):
    """A catalog's skills, and its span in the text."""

    start: int
    end: int
    skills: tuple[Skill, ...]


_ROOT: Final = "(?:available[_-])?skills"
_CLAUDE_CODES: Final = "The following skills are available for use with the Skill tool:"
_OFFER: Final = (
    r"(?i:(?:available|following|installed) (?:agent )?skills|skills (?:are )?available)"
)
_OPENING: Final = re.compile(
    rf"(?P<rewritten><{CATALOG_TAG}>\n)"
    rf"|(?P<xml><{_ROOT}(?: [^<>]{{0,200}})?>)"
    r"(?P<preface>(?:[^<]|<!--[^<>]*-->){0,1000}+)(?=<skill[\s>])"
    rf"|^(?P<names>[^\n<]{{0,400}}?{_CLAUDE_CODES})\s*\n(?=- )"
    rf"|^(?P<heading>(?P<bare>[ \t#*]{{0,12}}(?i:skills)[:*]{{0,3}})|[ \t]*+<{_ROOT}>"
    rf"|[^\n<]{{0,400}}?{_OFFER}[^\n<]{{0,200}})[ \t\r]*\n"
    rf"(?:(?![#<]|[ \t]*{markdown_list.BULLET}|.*(?:{_OFFER}|<skill)).*\n){{0,4}}"
    rf"(?=[ \t]*{markdown_list.BULLET})",
    re.MULTILINE,
)

_FIELDS: Final = {
    "name": "name",
    "description": "description",
    "location": "location",
    "path": "location",
    "file": "location",
}
"""What each element or attribute of a skill holds."""
_KEY: Final = "|".join(_FIELDS)
_ATTRIBUTE: Final = re.compile(rf"""\s+({_KEY})\s*=\s*("[^"]*"|'[^']*')""")
_SKILL: Final = re.compile(rf"\s*<skill(?P<attributes>(?:{_ATTRIBUTE.pattern})*)\s*(?P<empty>/?)>")
_FIELD: Final = re.compile(rf"\s*<({_KEY})\s*(/?)>")
_SKILL_END: Final = re.compile(r"(?P<text>(?:[^<]|<(?![\w/]))*+)</skill>")
_CATALOG_END: Final = re.compile(rf"\s*</{_ROOT}>")
# A closing tag ends a field only if more of the catalog's structure follows. Otherwise the tag is
# part of the field's text.
_FIELD_ENDS: Final = {
    field: re.compile(
        rf"</{field}>(?=\s*(?:<(?!{field})(?:{_KEY})\s*/?>|</skill>\s*(?:<skill[\s>]|</{_ROOT}>)))"
    )
    for field in _FIELDS
}
_CDATA: Final = re.compile(r"(?:\s*+<!\[CDATA\[.*?(?:\]\]>|\Z))++", re.DOTALL)
_ENTITY: Final = re.compile(r"&(?:(amp|lt|gt|quot|apos)|#([0-9]{1,7})|#x([0-9a-fA-F]{1,6}));")
_ENTITIES: Final = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}

_LINE: Final = re.compile(r"[^\r\n]+(?:\r(?!\n)[^\r\n]*)*")
_ENTRY: Final = re.compile(r"- (\S{1,200}?(?: \S{1,40}?){0,3}?)(?:(:)(?:\s(.*))?)?", re.DOTALL)
_MARGIN: Final = re.compile(r"\r?\n(?=\S)")
_FILE: Final = " (file: "


@lru_cache(maxsize=8)
def in_instructions(text: str) -> tuple[Embedded, ...]:
    """Return the catalogs in a system prompt or a developer's message."""
    return tuple(_catalogs(text, is_reminder=False))


def in_user_message(text: str) -> Iterator[Embedded]:
    """Yield the catalogs in a user's message.

    Only a `<system-reminder>` that starts with a catalog counts. Other reminders quote files, and a
    file may contain a catalog.
    """
    for start, end in reminders(text):
        inside = text[start:end]
        opening = _OPENING.search(inside)
        if opening and "\n" not in inside[: opening.start()].strip():
            for found in _catalogs(inside, is_reminder=True):
                yield found._replace(start=start + found.start, end=start + found.end)


def _catalogs(text: str, *, is_reminder: bool) -> Iterator[Embedded]:
    position = 0
    while opening := _OPENING.search(text, position):
        start = opening.end()
        if opening["rewritten"]:
            end = text.find(f"</{CATALOG_TAG}>", start)
            skills, position = list[Skill](), end if end >= 0 else len(text)
        elif opening["xml"]:
            skills, position = _xml(text, start)
            if not (closing := _CATALOG_END.match(text, position)):
                continue
            # Text before the first skill may be an instruction, so keep it and the outer tags.
            if not opening["preface"].strip():
                start, position = opening.start(), closing.end()
        elif opening["names"]:
            skills, position = _names(text, start, is_reminder=is_reminder)
        else:
            skills, position = _listed(text, opening)
        if skills and not _is_fenced(text, opening.start(), position):
            yield Embedded(start, position, tuple(skills))


def _is_fenced(text: str, start: int, end: int) -> bool:
    before = text[max(start - 40, 0) : start].rstrip().rpartition("\n")[2]
    return before.lstrip().startswith("```") and text[end : end + 40].lstrip().startswith("```")


def _xml(text: str, position: int) -> tuple[list[Skill], int]:
    """Parse XML skills. Also return how far the text was read, so no text is read twice."""
    skills = []
    while opening := _SKILL.match(text, position):
        position = opening.end()
        attributes = _ATTRIBUTE.findall(opening["attributes"])
        fields = {_FIELDS[key]: _unescaped(quoted[1:-1]) for key, quoted in attributes}
        while (field := _FIELD.match(text, position)) and _FIELDS[field[1]] not in fields:
            position = field.end()
            if field[2]:
                fields[_FIELDS[field[1]]] = ""
                continue
            cdata = _CDATA.match(text, position)
            end = _FIELD_ENDS[field[1]].search(text, cdata.end() if cdata else position)
            if not end:
                return [], len(text)
            fields[_FIELDS[field[1]]] = _unescaped(text[position : end.start()])
            position = end.end()
        if not opening["empty"]:
            if not (closing := _SKILL_END.match(text, position)):
                return [], position
            own = _unescaped(closing["text"])
            if own and fields.setdefault("description", own) != own:
                return [], position
            position = closing.end()
        if not fields.get("name"):
            return [], position
        location = _path(fields.get("location", ""))
        skills.append(Skill(fields["name"], fields.get("description", ""), location))
    return skills, position


def _unescaped(text: str) -> str:
    pieces: list[str] = []
    position = 0
    while (start := text.find("<![CDATA[", position)) >= 0 <= (end := text.find("]]>", start)):
        pieces += _ENTITY.sub(_character, text[position:start]), text[start + 9 : end]
        position = end + 3
    return "".join([*pieces, _ENTITY.sub(_character, text[position:])]).strip()


def _character(entity: re.Match[str]) -> str:
    if entity[1]:
        return _ENTITIES[entity[1]]
    code = int(entity[2]) if entity[2] else int(entity[3], 16)
    return chr(code) if code <= sys.maxunicode and not 0xD800 <= code <= 0xDFFF else entity[0]


def _path(location: str) -> str:
    """Turn a file URL into a path, which is what an agent's tools take."""
    if not location.startswith("file:///"):
        return location
    path = unquote(location.removeprefix("file://"))
    return path[1:] if re.match("/[A-Za-z]:/", path) else path


def _files(text: str, position: int) -> tuple[list[Skill], int]:
    """Parse Codex's list, which has one skill on each line, ending with its file."""
    skills = []
    for line in _LINE.finditer(text, position):
        head, has_file, location = line[0].rstrip().rpartition(_FILE)
        name, _, description = f"{head} ".partition(": ")
        if not (has_file and name.startswith("- ") and name[2:].strip() and location.endswith(")")):
            break
        skills.append(Skill(name[2:].strip(), description.strip(), location[:-1]))
        position = line.end()
    return skills, position


def _listed(text: str, opening: re.Match[str]) -> tuple[list[Skill], int]:
    """Parse a Markdown list.

    A heading of just "Skills" may introduce a person's skills, as in a CV. Under it, some entry
    must have a location or a hyphenated name.
    """
    skills, end = _files(text, opening.end())
    written, its_end = markdown_list.read(text, opening.end())
    # Prefer Codex's stricter form if the whole list is in that form.
    if len(written) > len(skills) or any(skill.name[0] in "*`" for skill in skills):
        skills, end = written, its_end
    is_personal = opening["bare"] and not any(s.location or "-" in s.name for s in skills)
    return (skills, end) if skills and not is_personal else ([], max(end, its_end))


def _names(text: str, position: int, *, is_reminder: bool) -> tuple[list[Skill], int]:
    """Parse Claude Code's list.

    The list has no end marker, and a description may have its own paragraphs and bullets. Inside a
    reminder, the list ends with the paragraph of its last entry. Elsewhere, other lists or
    instructions may follow. So the first blank line ends the list, and the last entry keeps only
    its indented lines.
    """
    entries: list[tuple[str, int, int]] = []
    previous, is_within, is_after_blank = position, False, False
    for line in _LINE.finditer(text, position):
        is_after_blank |= text.count("\n", previous, line.start()) > 1
        if (is_after_blank and not is_reminder) or line[0].startswith("</"):
            break
        previous = line.end()
        entry = _ENTRY.fullmatch(line[0].rstrip())
        if entry and _starts_a_skill(entry, is_within=is_within):
            if entries:
                entries[-1] = (*entries[-1][:2], line.start())
            entries.append((entry[1], line.start() + max(entry.end(1), entry.end(2)), line.end()))
            is_within, is_after_blank = (entry[3] or "").endswith(":"), False
        elif not entries:
            break
        else:
            is_within = True
            if not is_after_blank:
                entries[-1] = (*entries[-1][:2], line.end())
    if entries and not is_reminder:
        name, start, end = entries[-1]
        margin = _MARGIN.search(text, start, end)
        entries[-1] = name, start, margin.start() if margin else end
    skills = [
        # Claude Code escapes only these two characters.
        Skill(name, text[start:end].strip().replace("&lt;", "<").replace("&gt;", ">"))
        for name, start, end in entries
    ]
    return skills, entries[-1][2] if entries else position


def _starts_a_skill(entry: re.Match[str], *, is_within: bool) -> bool:
    """Inside a multi-line description, a bullet starts a skill only if it has a skill-like name."""
    if markdown_list.USUAL_NAME.fullmatch(entry[1]):
        return True
    return not is_within and bool(entry[2] or " " not in entry[1])
