"""Rules out a match of a regular expression quickly, from the literals that any match needs.

    \\b(from|import) "node:|\\bDeno\\.       needs `from "node:`, `import "node:` or `Deno.`

`re` tries such a pattern at every position. Looking for the literals is many times quicker, and
most files have none.
"""

from __future__ import annotations

import re
from functools import cache
from re import _parser  # type: ignore[attr-defined]
from typing import Any, Final, TypeAlias

_Needs: TypeAlias = "list[list[str | _Needs]]"
"""A text must have or meet one item of each inner list."""
_Sequence: TypeAlias = Any
"""A part of a parsed pattern: pairs of an operation and its argument."""

_MOST_LITERALS: Final = 16


def may_match(pattern: str, text: str) -> bool:
    return _meets(text, _needs_of(pattern))


def _meets(text: str, needs: _Needs) -> bool:
    for options in needs:
        for each in options:
            if each in text if isinstance(each, str) else _meets(text, each):
                break
        else:
            return False
    return True


@cache
def _needs_of(pattern: str) -> _Needs:
    parsed = _parser.parse(pattern)
    return [] if parsed.state.flags & re.IGNORECASE else _needs(parsed)


def _needs(sequence: _Sequence) -> _Needs:
    """Join the neighbouring parts that have few spellings. Try any other choice in turn."""
    runs: list[list[str]] = [[""]]
    for position, (operation, argument) in enumerate(sequence):
        spellings = _spellings([(operation, argument)])
        if not spellings and (options := _options(operation.name, argument)):
            before, after = sequence[:position], sequence[position + 1 :]
            return [[_needs([*before, *each, *after]) for each in options]]
        if joined := _joined(runs[-1], spellings):
            runs[-1] = joined
        else:
            runs.append(spellings or [""])
    # A longer literal is rarer, so it settles the question sooner.
    runs.sort(key=lambda run: -min(map(len, run)))
    return [[*run] for run in runs if all(run)]


def _options(operation: str, argument: Any) -> list[_Sequence]:
    """Return the sequences of which a part is one. A group that sets a flag has none."""
    if operation == "SUBPATTERN" and not argument[1]:
        return [argument[-1]]
    return argument[1] if operation == "BRANCH" else []


def _spellings(sequence: _Sequence) -> list[str]:
    """Return every text that a sequence may match, or nothing if there are too many."""
    found = [""]
    for operation, argument in sequence:
        if operation.name == "LITERAL":
            found = _joined(found, [chr(argument)])
        elif operation.name == "IN" and all(kind.name == "LITERAL" for kind, _ in argument):
            found = _joined(found, [chr(code) for _, code in argument])
        elif operation.name in ("BRANCH", "SUBPATTERN"):
            options = [_spellings(each) for each in _options(operation.name, argument)]
            texts = [text for each in options for text in each]
            found = _joined(found, texts) if all(options) else []
        elif operation.name not in ("AT", "ASSERT", "ASSERT_NOT"):
            return []
    return found


def _joined(starts: list[str], ends: list[str]) -> list[str]:
    is_few = len(starts) * len(ends) <= _MOST_LITERALS
    return [start + end for start in starts for end in ends] if is_few else []
