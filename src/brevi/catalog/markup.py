"""Formats a catalog for a model, in few tokens, escaped so that no description can forge markup."""

from __future__ import annotations

import html
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Final

from brevi.catalog.entries import Skill

CATALOG_TAG: Final = "skill_catalog"
ATTACHMENT_TAG: Final = "relevant_skills"

_NAME: Final = "{name}"
_PLAIN_NAME: Final = re.compile(r"\w(?:[\w.:+@/-]*[\w+])?")
_MARKUP: Final = re.compile(r"<(?=[\w/!?])|&(?=#?\w+;)")
_ENTRY: Final = re.compile(
    r"(?:(?<=[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]))(?=- |At .*\{name\}|By name:)"
)
_SENTENCE_END: Final = re.compile(r"(?<=[^\W\d_]{2}|.[)\"'`])[.!?](?= [^a-z])|[。！？]")  # noqa: RUF001
_OPENING: Final = re.compile(
    r"(?i)(?:you (?:must|should) )?"
    r"(?:use (?:this(?: skill)? )?(?:when(?:ever)?|for|to) |this skill (?:should be used when )?)"
    r"(?:(?:the |a )?users? (?:wants?|asks?|needs?) to )?"
)
_SHORT: Final = 72
"""The most characters of a short description."""


def full_catalog(skills: Iterable[Skill]) -> str:
    """Return the catalog as agents write it when nothing shortens it."""
    rows = ["<available_skills>"]
    for skill in skills:
        fields = (f"    <{f}>{html.escape(v)}</{f}>" for f, v in skill._asdict().items() if v)
        rows += ["  <skill>", *fields, "  </skill>"]
    return "\n".join([*rows, "</available_skills>"])


def catalog(skills: Sequence[Skill], descriptions: Mapping[Skill, str], remark: str) -> str:
    """Return every name in order, with the descriptions that are given."""
    rows = [f"<{CATALOG_TAG}>", remark]
    for index, (template, run) in enumerate(_runs(skills)):
        if template:
            rows.append(f"At {_text(template)}:")
        elif index:
            rows.append("By name:")
        for is_described, alike in groupby(run, key=descriptions.__contains__):
            if is_described:
                rows += (f"- {_label(s, template)}: {_text(descriptions[s])}" for s in alike)
            else:
                rows.append(" ".join(_label(skill, template) for skill in alike))
    return "\n".join([*rows, f"</{CATALOG_TAG}>"])


def attachment(skills: Sequence[Skill]) -> str:
    rows = [f"<{ATTACHMENT_TAG}>", *map(entry, skills), f"</{ATTACHMENT_TAG}>"]
    return "\n".join(rows) if skills else ""


def entry(skill: Skill) -> str:
    return f"- {_name(skill.name)}: {_text(skill.description)}"


def short(description: str) -> str:
    """Return the start of a description, without "Use this skill when", and with `…` if cut."""
    text = " ".join(description[:1000].split())
    if len(text) <= _SHORT and len(description) <= 1000:
        return text
    opening = _OPENING.match(text)
    text = text[opening.end() :] if opening else text
    if sentence := _SENTENCE_END.search(text, 24, _SHORT):
        return f"{text[: sentence.end()]} …"
    words = text[: _SHORT + 1].rpartition(" ")[0] if len(text) > _SHORT else text
    return f"{words if len(words) >= _SHORT // 3 else text[:_SHORT]}…"


def _runs(skills: Sequence[Skill]) -> Iterator[tuple[str, list[Skill]]]:
    """Group consecutive skills by path template. A lone exception joins its neighbours' group."""
    template, run = "", list[Skill]()
    for its_own, group in groupby(skills, key=_path_template):
        alike = list(group)
        is_exception = all(s.location for s in alike) and (len(alike) == 1 or not its_own)
        if its_own != template and not (is_exception and (template or not its_own)):
            if run:
                yield template, run
            template, run = its_own, []
        run += alike
    if run:
        yield template, run


def _path_template(skill: Skill) -> str:
    """Return the skill's location, with `{name}` for the last part that equals its name."""
    if _NAME in skill.location or not skill.location.isprintable() or not skill.name:
        return ""
    places = list(
        re.finditer(rf"(?<![^/\\]){re.escape(skill.name)}(?=[/\\]|\.md$|$)", skill.location)
    )
    if not places:
        return ""
    return skill.location[: places[-1].start()] + _NAME + skill.location[places[-1].end() :]


def _label(skill: Skill, template: str) -> str:
    if not skill.location or skill.location == template.replace(_NAME, skill.name):
        return _name(skill.name)
    is_plain = skill.location.isprintable() and not set(skill.location) & set('()"')
    return f"{_name(skill.name)} ({_text(skill.location) if is_plain else _quoted(skill.location)})"


def _name(name: str) -> str:
    return name if _PLAIN_NAME.fullmatch(name) and name not in ("At", "By") else _quoted(name)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.isprintable()).replace("<", "\\u003c")


def _text(text: str) -> str:
    escaped = _MARKUP.sub(lambda found: "&lt;" if found[0] == "<" else "&amp;", text)
    return _ENTRY.sub("  ", escaped)
