"""Marks the lines that match the user's `--keep` patterns or `--query`, in any shape."""

from __future__ import annotations

import heapq
import math
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Final

from brevi.output.clip import around
from brevi.output.lines import Lines
from brevi.output.marks import Keep, Mark, Rank, Repeats, Request
from brevi.output.regexes import lazy

_SCORE: Final = 10_000
"""This is higher than any score that a shape gives."""
_MOST_MATCHES: Final = 40
_MOST_WORDS: Final = 32
_MOST_REMEMBERED: Final = 100_000
_STOP_WORD: Final = lazy(
    "an?|about|and|any|are|at|be|by|can|did|do(?:es)?|find|for|from|has|have|how|i[nst]?|its|me|my"
    "|o[fnr]|show|that|the(?:re)?|this|to|was|were|what|when|where|which|who|why|with"
)
_SUFFIX: Final = lazy(r"(?<=[a-z]{4})(?:ing|ed|es|s)$")


def marks(lines: Lines, request: Request) -> Iterator[Mark]:
    if request.keep:
        yield from _keep_matches(lines, request.keep)
    if words := query_words(request.query):
        yield from _query_matches(lines, words)


def query_words(query: str) -> list[str]:
    """Return the search terms in lower case: each word's stem, and each compound such as `a.b`."""
    query = query.lower()
    found = re.findall(r"\w+(?:[-./:]+\w+)+", query) + re.findall(r"\w+", query)
    stems = (_SUFFIX.sub("", word) for word in found if not _STOP_WORD.fullmatch(word))
    return list(dict.fromkeys(stems))[:_MOST_WORDS]


def _keep_matches(lines: Lines, patterns: Sequence[re.Pattern[str]]) -> Iterator[Mark]:
    seen: dict[int, list[int]] = {}
    for line, text in enumerate(lines):
        if not any(pattern.search(text) for pattern in patterns):
            continue
        if first_and_times := seen.get(hash(text)):
            first_and_times[1] += 1
            continue
        if len(seen) < _MOST_REMEMBERED:
            seen[hash(text)] = [line, 1]
        matches = (match for pattern in patterns for match in islice(pattern.finditer(text), 8))
        spans = around(text, (match.span() for match in matches), longer_than=2000)
        yield Keep(Rank.EVIDENCE, _SCORE, line, spans)
    yield from (Repeats(first, times) for first, times in seen.values() if times > 1)


def _query_matches(lines: Lines, words: Sequence[str]) -> Iterator[Keep]:
    """Yield the lines with the query's rarest words, and their neighbours."""
    any_word = re.compile("|".join(map(re.escape, words)), re.IGNORECASE)
    patterns = [re.compile(re.escape(word), re.IGNORECASE) for word in words]
    counts = [0] * len(words)
    by_words: dict[tuple[int, ...], list[int]] = {}
    for line, text in enumerate(lines):
        if any_word.search(text):
            has = tuple(index for index, word in enumerate(patterns) if word.search(text))
            for index in has:
                counts[index] += 1
            if len(by_words) < _MOST_REMEMBERED or has in by_words:
                alike = by_words.setdefault(has, [])
                alike += [line] * (len(alike) < _MOST_MATCHES)

    rarities = [round(100 * math.log((len(lines) + 1) / max(count, 1))) for count in counts]
    scored = [
        (sum(rarities[i] for i in has), -line, has) for has, ls in by_words.items() for line in ls
    ]
    best = heapq.nlargest(_MOST_MATCHES, scored)
    for place, (match_score, negated, has) in enumerate(best):
        if 2 * match_score < best[0][0]:
            break
        line, text = -negated, lines[-negated]
        matches = filter(None, (patterns[index].search(text) for index in has))
        # The best few outrank even the evidence, of which there may be more than fits.
        rank = Rank.EVIDENCE if place < 5 else Rank.WARNING
        yield Keep(
            rank, _SCORE + match_score, line, around(text, (match.span() for match in matches))
        )
        if place < 10:
            neighbours = range(max(line - 1, 0), min(line + 3, len(lines)))
            yield from (Keep(Rank.CONTEXT, _SCORE, n) for n in neighbours if n != line)
