"""Parses a catalog that a person wrote as a Markdown list.

    * **pdf** - Fill in forms. (location: /skills/pdf/SKILL.md)
    2. `csv` (/skills/csv/SKILL.md): Sum the columns,
       and chart them.

Nothing marks the end of such a list. So an item that may be an instruction rather than a skill is
left where it is.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from brevi.catalog.entries import Skill

BULLET: Final = r"(?:[-*+•]|\d{1,4}[.)])[ \t]"
USUAL_NAME: Final = re.compile(r"[a-z0-9][a-z0-9:._/-]*")

# A bullet, and the lines that are indented further.
_ITEM: Final = re.compile(
    rf"(?P<gap>(?:[ \t\r]*+\n)*+)(?P<indent>[ \t]*+){BULLET}"
    r"(?P<text>.*+(?:\n(?:[ \t\r]*+\n)*+(?P=indent)[ \t]++[^\s<].*+)*+)"
)
_LABEL: Final = r"(?:(?i:file|location|path): ?)"
_ENTRY: Final = re.compile(
    r"(?P<mark>\*\*`|\*\*|`|)(?P<name>\w[\w:./+#-]{0,200}?(?: \w{1,40}){0,3}?)"
    r"(?::(?P=mark)(?=\s)|(?:`\*\*|(?P=mark))"
    rf"(?: \({_LABEL}?(?P<location>[^()\n]{{1,1024}}\.md)\))?"
    r"(?::(?=\s)|\N{FULLWIDTH COLON}| [-\N{EN DASH}\N{EM DASH}]{1,2}(?=\s)|:?\Z))"
    r"(?P<description>.*)",
    re.DOTALL,
)
_LOCATION: Final = re.compile(
    rf"(?<!\S)(?:[(\[]{_LABEL}?`?(?=[^()\[\]]*[/\\])([^()\[\]`\n]+SKILL\.md)`?[)\]]"
    rf"|(?:{BULLET})?{_LABEL}`?([^`\n]+\.md)`?)\Z"
)
_LONGEST_LOCATION: Final = 1024


def read(text: str, position: int) -> tuple[list[Skill], int]:
    """Return the skills in the list at `position`, if most of its items have skill-like names.

    Also return where the skills end or, if there are none, how far the text was read. The caller
    resumes there, so no text is read twice.
    """
    entries = list(_entries(text, position))
    position = entries[-1][1] if entries else position
    while entries and not USUAL_NAME.fullmatch(entries[-1][0].name):
        entries.pop()
    skills = [skill for skill, _ in entries]
    usual = [skill for skill in skills if skill.description and USUAL_NAME.fullmatch(skill.name)]
    return (skills, entries[-1][1]) if 2 * len(usual) > len(skills) else ([], position)


def _entries(text: str, position: int) -> Iterator[tuple[Skill, int]]:
    """Yield each skill and its end. A blank line ends the list, unless it is a spaced list."""
    gaps: list[bool] = []
    while item := _ITEM.match(text, position):
        gaps.append(item["gap"].count("\n") > 1)
        entry = _ENTRY.fullmatch(item["text"].strip())
        if not entry or (len(gaps) > 2 and gaps[-1] and not gaps[1]):
            return
        position = item.end()
        yield _skill(entry), item.start("text") + len(item["text"].rstrip())


def _skill(entry: re.Match[str]) -> Skill:
    description = entry["description"].strip()
    found = _LOCATION.search(description, max(len(description) - _LONGEST_LOCATION, 0))
    if entry["location"] or not found:
        return Skill(entry["name"], description, entry["location"] or "")
    return Skill(entry["name"], description[: found.start()].rstrip(), found[1] or found[2])
