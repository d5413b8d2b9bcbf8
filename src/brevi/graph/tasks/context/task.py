"""Reads a task by its parts: the title, the prose, the code that it shows and quoted messages."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Final, NamedTuple

from brevi.graph.tasks.context.places import PLACE, Place, find_places
from brevi.graph.tasks.context.roles import has_common_name
from brevi.graph.vocabulary import pairs, spaced, terms_of_word

LONGEST_TASK: Final = 200_000
"""In characters. The middle of a longer task is skipped."""

_LONGEST_TITLE: Final = 200
_LONGEST_LINE: Final = 2000
_MOST_TERMS: Final = 100
"""For each part, so that a long log cannot crowd out the prose."""
_MOST_NAMES: Final = 200
_MOST_REQUESTS: Final = 10
IN_TITLE, IN_PROSE, IN_CODE = 4, 2, 1
"""How prominent a name is in each part of the task."""

# Function words, and words such as "fix" that say what to do but not where.
_STOP_WORDS: Final = b"""
    a about after again all also an and another any are as at be because been before being better
    but by can could did do does doesn doing don each etc for from had has have how i if in instead
    into is isn it its just like make may me more most my need no not now of on only or other our
    out over please properly correctly re same should so some still such than that the their them
    then there these they this those to too up us use using via vs was we were what when where
    whether which while who why will with without won would you your
    add added adds allow avoid bug chore ensure feat feature fix fixed fixes fixing implement
    improve improvement issue minor refactor support tweak typo update updated
    traceback recent hi hello thanks thank think seems expected actual behavior behaviour
"""

_COMMENT: Final = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_FORM: Final = re.compile(
    r"#{1,6} .{0,60}|\*\*[^*]{1,60}\*\*:?|[-*] \[[ xX]\].*|_No response_"  # an issue's template
    r"|\W{0,4}(?:[\w@/.()-]++[ :=|*`\"]++){1,4}[v^~]?\d++\.\d++.{0,100}"  # a list of versions
)
_NOISE: Final = re.compile(
    r"\bhttps?://\S+|#\d+|\b0x[0-9a-f]+\b|\b(?:line |:)\d+|\bv?\d++\.\d[\w.]*"
)
_FENCE: Final = re.compile(r"\s*+(?:```|~~~)[^`]*")
_CODE_LINE: Final = re.compile(r"\t|    |\s*+(?:>>>|\.\.\. |\$ |In \[|Out ?\[|File \"|at \S+ ?\()")
_ERROR: Final = re.compile(r"(?:[Ee]rror|Exception|[Ww]arning|panic|[Ff]atal|\b[A-Z]\d{4}): (.+)")
_QUOTED: Final = re.compile(r"(?<!\w)([\"'`])(\w[^\"'`\n]*? [^\"'`\n]*+)\1")
_NAME: Final = re.compile(
    r"(?:(?<!\w)(\w++)(?:\(\))?(?:\.|::|#|->))?(?<!\w)(?=([^\W\d]\w++)(\()?)", re.ASCII
)
_INLINE_CODE: Final = re.compile(r"`([^`\n]+)`")
_LOOKS_LIKE_CODE: Final = re.compile(r"_|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}")
_REQUEST: Final = re.compile(
    r"(?:\b(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS) ++[\"'`]?|(?<![^\s\"'`(]))"
    r"(?:https?://[\w.:-]++)?(/(?!/)[\w/.:{}<>~@%-]*+)"
)

Query = dict[int, float]
"""The weight of each term."""
Phrase = tuple[bytes, bytes, bytes]


class Mention(NamedTuple):
    """A word that may be a symbol's name."""

    is_code: bool
    """Whether it is written as code: in backticks, say, or with an underscore."""
    prominence: int
    owners: frozenset[str]
    """What stands before it, as `Cart` does in `Cart.add`."""


class Task(NamedTuple):
    queries: dict[str, Query]
    """One for each of `title`, `prose`, `code` and `message`, and `text` for them all."""
    mentions: dict[str, Mention]
    phrases: frozenset[Phrase]
    places: tuple[Place, ...]
    """The innermost frame first."""
    is_trace: bool
    """Whether the task opens with a place, as a bare stack trace or a compiler's error does."""
    requests: tuple[str, ...]
    """Each is a URL's path, after its method if the task gives one."""


def read_task(text: str, paths: Iterable[str]) -> Task:
    half = LONGEST_TASK // 2
    text = text if len(text) <= LONGEST_TASK else f"{text[:half]}\n{text[-half:]}"
    text = _COMMENT.sub("", text).strip() or text
    lines = list(_short_lines(text.encode(errors="replace").decode()))
    title, prose, code = (_without_noise("\n".join(part)) for part in _parts(lines))
    whole = f"{title}\n{prose}\n{code}"
    messages = [*_ERROR.findall(whole), *(quoted for _, quoted in _QUOTED.findall(whole))]
    mentions = _mentions(title, prose, code)
    names = {name.encode() for name, mention in mentions.items() if mention.is_code}
    stop_words = frozenset(_STOP_WORDS.split()) - names
    parts = {"title": title, "prose": prose, "code": code, "message": "\n".join(messages)}
    counts = {name: _count(part, stop_words) for name, part in parts.items()}
    counts["text"] = counts["title"] + counts["title"] + counts["prose"] + counts["code"]
    requests = (
        " ".join(found).strip(" .:") for found in _REQUEST.findall(text) if found != ("", "/")
    )
    return Task(
        {name: {t: 1 + math.log(n) for t, n in each.items()} for name, each in counts.items()},
        mentions,
        frozenset(phrases(spaced(whole.encode()).lower().split())),
        find_places(lines, paths),
        any(place["line"] for place in PLACE.finditer("\n".join(lines[:2]))),
        tuple(sorted(dict.fromkeys(requests), key=lambda r: " " not in r)[:_MOST_REQUESTS]),
    )


def phrases(words: Sequence[bytes]) -> Iterator[Phrase]:
    return zip(words, words[1:], words[2:], strict=False)


def _short_lines(text: str) -> Iterator[str]:
    for line in text.splitlines():
        yield from (line[at : at + _LONGEST_LINE] for at in range(0, len(line), _LONGEST_LINE))


def _parts(lines: Sequence[str]) -> tuple[list[str], list[str], list[str]]:
    """Divide the lines into title, prose and code. Drop a template's headings and versions."""
    title: list[str] = []
    prose: list[str] = []
    code: list[str] = []
    is_fenced = False
    for line in lines:
        if _FENCE.fullmatch(line):
            is_fenced = not is_fenced
        elif not (title or prose or code or is_fenced or line.startswith("Traceback (")):
            end = len(line) if len(line) <= _LONGEST_TITLE else line.find(". ") + 1 or len(line)
            title.append(line[:end])
            prose.append(line[end:])
        elif not _FORM.fullmatch(line.strip()):
            (code if is_fenced or _CODE_LINE.match(line) else prose).append(line)
    return title, prose, code


def _without_noise(text: str) -> str:
    return _NOISE.sub(" ", PLACE.sub(_file_name, text))


def _file_name(place: re.Match[str]) -> str:
    """A frame's file is already identified, so its folders would only add noise."""
    name = re.split(r"[\\/]", place["path"])[-1]
    if place["line"] or place["path"] == name:
        return "" if has_common_name(name) else place[0][place[0].rfind(name) :]
    return place[0]


def _count(text: str, stop_words: frozenset[bytes]) -> Counter[int]:
    words = spaced(text.encode()).split()
    telling = (word for word in words if word.lower() not in stop_words)
    counts = Counter(chain.from_iterable(map(terms_of_word, telling)))
    # Two words may be one identifier in the source, as `--max-age` is `max_age`.
    joined = Counter(pairs([term for word in words for term in terms_of_word(word)[:1]]))
    return Counter(dict(joined.most_common(_MOST_TERMS) + counts.most_common(_MOST_TERMS)))


def _mentions(title: str, prose: str, code: str) -> dict[str, Mention]:
    stop_words = frozenset(_STOP_WORDS.decode().split())
    in_code = {
        name
        for span in _INLINE_CODE.findall(f"{title}\n{prose}")
        for name in re.findall(r"\w+", span)
    }
    found: dict[str, Mention] = {}
    for prominence, part in ((IN_TITLE, title), (IN_PROSE, prose), (IN_CODE, code)):
        for owner, name, call in _NAME.findall(part):
            is_code = bool(owner or call or name in in_code or _LOOKS_LIKE_CODE.search(name))
            if is_code or name.lower() not in stop_words:
                old = found.get(name, Mention(is_code, prominence, frozenset()))
                owners = (
                    old.owners | {owner} if owner and len(old.owners) < _MOST_NAMES else old.owners
                )
                found[name] = Mention(is_code or old.is_code, old.prominence, owners)
    best = sorted(
        found, key=lambda name: (found[name].prominence < IN_TITLE, not found[name].is_code)
    )
    return {name: found[name] for name in best[:_MOST_NAMES]}
