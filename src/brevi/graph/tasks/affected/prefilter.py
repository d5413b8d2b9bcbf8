"""Rules out a match of a regular expression quickly, from the literals that any match needs.

    \\b(from|import) "node:|\\bDeno\\.       needs `from "node:`, `import "node:` or `Deno.`

`re` tries such a pattern at every position. Looking for the literals is many times quicker, and
most files have none. It is quicker still to look for their letters in the file's distinct words.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Final, TypeAlias

_Choice: TypeAlias = "list[list[str | _Choice | None]]"
"""A pattern's alternatives. Each is a sequence of characters, groups, and None for any text."""
_Needs: TypeAlias = "list[list[tuple[str, str] | _Needs]]"
"""A text must meet one item of each inner list. A pair is a literal's longest word, and itself."""

_TOKEN: Final = re.compile(
    r"(?P<open>\((?:\?(?:P<\w+>|[:>]|(?P<look><?[=!])|(?P<other>)))?)|(?P<bar>\|)"
    r"|(?:(?P<close>\))|\[(?P<set>\^?\]?(?:\\.|[^]\\])*)\]|(?P<position>[$^]|\\[bBAZ])"
    r"|\\(?P<escaped>\W)|\\(?:[xuU\d]\w*|N\{[^}]*\}|.)|\.|(?P<plain>.))"
    r"(?P<repeat>(?:[*+?]|\{[\d,]+\})[+?]?)?",
    re.DOTALL,
)
_INDIVISIBLE: Final = re.compile(r"^\(\?[a-zA-Z]+\)|\\[1-9]")
"""A flag for the whole pattern, or a reference to a group by its number."""
_MOST_LITERALS: Final = 16


def possible(pattern: str, text: str, words: str) -> Iterator[str]:
    """Yield those of a pattern's alternatives that may match.

    `words` has each run of letters and digits that the text has.
    """
    return (each for each, needs in _alternatives(pattern) if _meets(text, words, needs))


def _meets(text: str, words: str, needs: _Needs) -> bool:
    for options in needs:
        for each in options:
            if isinstance(each, list):
                if _meets(text, words, each):
                    break
            elif each[0] in words and each[1] in text:
                break
        else:
            return False
    return True


@cache
def _alternatives(pattern: str) -> list[tuple[str, _Needs]]:
    if _INDIVISIBLE.search(pattern):
        return [(pattern, [])]
    tokens, depth, bars = list(_TOKEN.finditer(pattern)), 0, [-1]
    for token in tokens:
        depth += bool(token["open"]) - bool(token["close"])
        bars += [token.start()] if token["bar"] and not depth else []
    texts = (pattern[start + 1 : end] for start, end in pairwise([*bars, len(pattern)]))
    return list(zip(texts, map(_needs, _parse(iter(tokens))), strict=True))


def _parse(tokens: Iterator[re.Match[str]], opener: re.Match[str] | None = None) -> _Choice:
    """Read up to the end of a group. Any part that is repeated or has a flag may be any text."""
    choice: _Choice = [[]]
    for token in tokens:
        if token["close"] and opener:
            if opener["look"]:
                return [[]]
            return [[None]] if token["repeat"] or opener["other"] is not None else choice
        if token["bar"]:
            choice.append([])
        elif token["open"]:
            choice[-1].append(_parse(tokens, token))
        elif token["set"] and not token["repeat"] and not re.search(r"[\\^-]", token["set"]):
            choice[-1].append([[each] for each in token["set"]])
        elif not token["position"]:
            choice[-1].append(None if token["repeat"] else token["plain"] or token["escaped"])
    return choice


def _needs(sequence: list[str | _Choice | None]) -> _Needs:
    """Join the neighbouring parts that have few spellings. Try any other choice in turn."""
    runs = [[""]]
    for position, part in enumerate(sequence):
        spellings = _spellings(part)
        if not spellings and isinstance(part, list):
            before, after = sequence[:position], sequence[position + 1 :]
            return [[_needs([*before, *each, *after]) for each in part]]
        if joined := _joined(runs[-1], spellings):
            runs[-1] = joined
        else:
            runs.append(spellings or [""])
    # A longer literal is rarer, so it settles the question sooner.
    runs.sort(key=lambda run: -min(map(len, run)))
    return [[(max(re.split(r"\W", x), key=len), x) for x in run] for run in runs if all(run)]


def _spellings(part: str | _Choice | None) -> list[str]:
    """Return every text that a part may match, or nothing if there are too many."""
    if not isinstance(part, list):
        return [part] if part else []
    found = []
    for sequence in part:
        texts = [""]
        for each in sequence:
            if not (texts := _joined(texts, _spellings(each))):
                return []
        found += texts
    return _joined([""], found)


def _joined(starts: list[str], ends: list[str]) -> list[str]:
    is_few = len(starts) * len(ends) <= _MOST_LITERALS
    return [start + end for start in starts for end in ends] if is_few else []
