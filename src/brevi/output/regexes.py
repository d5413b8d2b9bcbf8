"""Compiles regular expressions: Brevi's own on first use, and users' after a check."""

from __future__ import annotations

import re
import warnings
from typing import Final, cast

_MOST_CHOICES: Final = 32
_LONGEST_REPEAT: Final = 200
_TOKEN: Final = r"""(?asx)
    \\N\{[^}]*\} | \\. | \[\^?\]?(?:\\.|[^\]\\])*\]
    | \(\?: | \(\?i\) | \(\?
    | (?:[*+?]|\{(?:\d+|\d*,\d*)\})[?+]?
    | .
"""


class _Lazy:
    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    def __getattr__(self, name: str) -> object:
        setattr(self, name, value := getattr(re.compile(self.pattern), name))
        return value


def lazy(pattern: str) -> re.Pattern[str]:
    """Compile a pattern when it is first used. Compiling all would be much of a hook's time."""
    return cast("re.Pattern[str]", _Lazy(pattern))


def compiled(pattern: str) -> re.Pattern[str]:
    """Compile a pattern, or raise a `ValueError` whose message follows the setting's name."""
    try:
        # Python only warns of `[[:digit:]]`, and then matches something else.
        with warnings.catch_warnings(action="error"):
            re.compile(pattern)
            # A leading `.*` changes no search's outcome, and takes quadratic time, so drop it.
            return re.compile(re.sub(r"^\.\*\??(?!\+)", "", pattern))
    except (re.error, Warning, OverflowError, RecursionError) as error:
        raise ValueError(f"has {pattern!r}, which is not a regular expression: {error}") from None


def bounded(pattern: str) -> re.Pattern[str]:
    """Compile an untrusted pattern so that a search takes time linear in the line's length.

    Python cannot put a time limit on a search, and a limit would make the result vary. So the
    pattern may have only one repeat of a character or class, and that repeat is capped. A second
    repeat is allowed at the very end.
    """
    tokens = re.findall(_TOKEN, compiled(pattern).pattern)
    repeats, choices, alternatives, is_plain = 0, 1, [1], True
    for at, token in enumerate(tokens):
        if token == "(?" or re.fullmatch(r"\\[1-9]", token):
            is_plain = False
            break
        if token in ("(", "(?:"):
            alternatives.append(1)
        elif token == "|":
            alternatives[-1] += 1
        elif token == ")":
            choices *= alternatives.pop()
        elif token[0] == "?":
            choices *= 2
        elif repeat := re.fullmatch(r"(?:([*+])|\{(\d*)(,?)(\d*)\})([?+]?)", token):
            sign, least, comma, most, manner = repeat.groups("")
            least = "1" if sign == "+" else least or "0"
            most = (most or str(_LONGEST_REPEAT)) if sign or comma else least
            is_plain &= tokens[at - 1] != ")" and int(least) <= int(most) <= _LONGEST_REPEAT
            if not (sign and at == len(tokens) - 1):
                repeats += least != most
                tokens[at] = f"{{{least},{most}}}{manner}"
    if not is_plain or repeats > 1 or choices * alternatives[0] > _MOST_CHOICES:
        raise ValueError(
            f"has {pattern!r}, which could be slow; a project's pattern may repeat one character "
            "or class, and has no backreference, no lookaround and few alternatives"
        )
    return re.compile("".join(tokens))
