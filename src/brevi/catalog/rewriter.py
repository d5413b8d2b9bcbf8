"""Rewrites a request to a model so that it has a shorter catalog and fewer tools.

No state is kept between requests. Each request holds the whole conversation, and a turn's
attachment depends only on that turn and earlier ones. So earlier turns come out the same every
time.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from hashlib import sha256
from typing import Final, NamedTuple

from brevi.catalog import embedded, lossless_json, providers
from brevi.catalog.entries import RankingHints, Skill, SkillOptions, ToolOptions
from brevi.catalog.harness import own_words
from brevi.catalog.invocations import loaded
from brevi.catalog.markup import ATTACHMENT_TAG, entry
from brevi.catalog.providers.request import Request, Text
from brevi.catalog.ranking import named_in
from brevi.catalog.renderer import render
from brevi.catalog.tools import select

LARGEST_REQUEST: Final = 64 << 20

# Tools are ranked against each other, so a second pass over the selected tools could drop more.
# This white space after the JSON marks them as selected. Providers ignore it.
_SELECTED_MARK: Final = b" \t\n"

# Gemini CLI escapes the tags in what a hook adds.
_FROM_A_HOOK: Final = re.compile(rf"(?:<|&lt;){ATTACHMENT_TAG}(?:>|&gt;)(\n[^<]*)")


class Conversation(NamedTuple):
    key: str
    """A hash that is the same in every request of the conversation."""
    skills: tuple[Skill, ...]
    is_new: bool


class Rewritten(NamedTuple):
    body: bytes
    """The original object, if nothing changed."""
    reason: str
    """What was done, or why nothing was. It quotes nothing from the request."""
    key: str = ""
    used: tuple[str, ...] = ()
    """The skills that the user has named, or the agent has loaded, in this conversation."""


class _Turn(NamedTuple):
    words: str
    end: Text
    """The turn's last text that holds the user's own words."""
    given: str = ""
    """The descriptions that `brevi hook` had already added when the model answered this turn."""


class _Catalog(NamedTuple):
    text: Text
    found: embedded.Embedded
    first_turn: int
    """The first turn that was still unanswered when this catalog appeared.

    Claude Code sends its catalog after the opening turn, and may announce more skills later. Those
    must not change the turns that were already sent.
    """


def rewrite(
    body: bytes,
    skills: SkillOptions,
    tools: ToolOptions,
    hints: Callable[[Conversation], RankingHints] = lambda _: RankingHints(),
) -> Rewritten:
    if skills.mode == tools.mode == "off":
        return Rewritten(body, "the mode is off")
    if len(body) > LARGEST_REQUEST:
        return Rewritten(body, f"it has more than {LARGEST_REQUEST:,} bytes")
    try:
        return _rewrite(body, skills, tools, hints)
    except RecursionError:
        return Rewritten(body, "it is nested too deeply")


def _rewrite(
    body: bytes,
    skills: SkillOptions,
    tools: ToolOptions,
    hints_for: Callable[[Conversation], RankingHints],
) -> Rewritten:
    try:
        document = lossless_json.parse(body)
    except ValueError:
        return Rewritten(body, "it is not JSON, or it repeats a key")
    if (request := providers.read(document)) is None:
        return Rewritten(body, "it is not a request in a known format")
    turns, catalogs = _turns_and_catalogs(request)
    if skills.mode == "off":
        catalogs = []
    if skills.mode == "hybrid" and request.is_signed:
        # The system prompt can no longer change, so new descriptions must go with the turns.
        skills = skills._replace(mode="stable")
    if tools.mode == "relevance" and body.endswith(_SELECTED_MARK):
        tools = tools._replace(mode="drop")
    if not catalogs and tools.mode == "off":
        return Rewritten(body, "it has no catalog")

    words = [turn.words for turn in turns]
    listed = tuple(dict.fromkeys(skill for item in catalogs for skill in item.found.skills))
    key = _key(request, words)
    is_new = len(turns) <= 1 and not (request.calls or request.is_continued)
    hints = hints_for(Conversation(key, listed, is_new))
    if request.is_continued:
        # The pins were sent with the first turn, which the provider has stored.
        hints = hints._replace(pinned=())
    _replace_catalogs(catalogs, turns, skills, hints)
    dropped = _drop_tools(request, words, tools, hints)
    if not (catalogs or dropped):
        return Rewritten(body, "it has no catalog, and no tool to drop", key)
    named = [skill.name for turn in words for skill in named_in(listed, turn)] if listed else []
    used = tuple(dict.fromkeys([*named, *loaded(listed, request.calls)]))
    reason = f"skills rewritten: {len(listed)}, tools dropped: {dropped}"
    is_chosen = body.endswith(_SELECTED_MARK) or (dropped and tools.mode == "relevance")
    return Rewritten(
        lossless_json.encode(document) + (_SELECTED_MARK if is_chosen else b""), reason, key, used
    )


def _turns_and_catalogs(request: Request) -> tuple[list[_Turn], list[_Catalog]]:
    turns: list[_Turn] = []
    catalogs: list[_Catalog] = []
    answered, given = 0, ""
    for role, texts in request.messages:
        if role == "model":
            answered = len(turns)
        find = embedded.in_user_message if role == "user" else embedded.in_instructions
        catalogs += [
            _Catalog(text, found, answered) for text in texts for found in find(text.read())
        ]
        if role == "user" and (said := list(_said(texts))):
            turns.append(_Turn("\n".join(part.words for part in said), said[-1].end))
        given += "".join(found for text in texts for found in _FROM_A_HOOK.findall(text.read()))
        turns[answered:] = [turn._replace(given=given) for turn in turns[answered:]]
    return turns, catalogs


def _said(texts: Sequence[Text]) -> Iterator[_Turn]:
    for text in texts:
        if words := own_words(text.read()):
            yield _Turn(words, text)


def _key(request: Request, words: Sequence[str]) -> str:
    opening = [] if request.is_continued else words[:1]
    return sha256(lossless_json.encode([request.session, opening])).hexdigest()[:32]


def _replace_catalogs(
    catalogs: Sequence[_Catalog], turns: Sequence[_Turn], options: SkillOptions, hints: RankingHints
) -> None:
    attachments: list[list[str]] = [[] for _ in turns]
    # Replace from the end, so that the earlier catalogs' offsets stay valid.
    for text, (start, end, skills), first in reversed(catalogs):
        known = [
            skill._replace(description=skill.description or hints.descriptions.get(skill.name, ""))
            for skill in skills
        ]
        rendering = render(known, [turn.words for turn in turns[first:]], options, hints)
        text.write(text.read()[:start] + rendering.system + text.read()[end:])
        for turn, attached, due in zip(
            turns[first:], attachments[first:], rendering.attachments, strict=True
        ):
            if (new := _without_given(due, known, turn.given)) and new not in attached:
                attached.insert(0, new)
    # Append to the user's text instead of adding a block. The result is then the same whether the
    # client sends a string or blocks, and wherever it puts its cache marker.
    for (_, text, _), attached in zip(turns, attachments, strict=True):
        if not text.read().endswith(f"</{ATTACHMENT_TAG}>"):
            text.write("\n\n".join([text.read(), *attached]))


def _without_given(due: str, skills: Sequence[Skill], given: str) -> str:
    for row in (f"\n{entry(skill)}\n" for skill in skills if due and given):
        if row in given:
            due = due.replace(row, "\n")
    return "" if due == f"<{ATTACHMENT_TAG}>\n</{ATTACHMENT_TAG}>" else due


def _drop_tools(
    request: Request, words: Sequence[str], options: ToolOptions, hints: RankingHints
) -> int:
    if options.mode == "off":
        return 0
    if request.is_continued:
        # The provider holds the earlier turns and calls, so relevance cannot be judged.
        options = options._replace(mode="drop")
    offered = request.tools()
    needed = {*request.required, *(call.name for call in request.calls)}
    kept = select(offered, words, options, hints, needed)
    names = {tool.name for tool in offered} - {tool.name for tool in kept} - needed
    return len(names) if names and request.drop(names) else 0
