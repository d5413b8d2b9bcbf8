"""Makes sample paths for a pattern, so that ignore files can be compared by behaviour."""

from __future__ import annotations

import re
import string
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice, product
from typing import Final

from brevi.ignore.core.patterns import Pattern, ancestors

ANYTHING: Final = "anything"
"""The text that replaces a `*`. People write rules for `sample` or `example`, but not for this."""

_TOKEN: Final = re.compile(r"\\.|\*+|\[[!^]?\]?(?:\[:\w+:\]|\\.|[^\]\\])*+\]|.", re.DOTALL)
_CHARACTERS: Final = string.ascii_letters + string.digits + "_-.~#$@+ "
_MAX_SPELLINGS: Final = 8
_MAX_FOLDERS: Final = 50


def samples(pattern: Pattern, project_dirs: Iterable[str] = ()) -> list[str]:
    """Return paths that the pattern itself matches, under `project_dirs` if it matches there.

    With the folder `web`, `/*/dist/` gives `web/dist`. `*.py[co]` gives `web/anything.pyc` and
    `web/anything.pyo`, and the same again one folder down.
    """
    matches = pattern.test()
    project_dirs = sorted(set(project_dirs), key=lambda home: (home.count("/"), home))
    tails = (pattern.parts[start:] for start in reversed(range(len(pattern.parts))))
    spellings = [spelling for tail in tails for spelling in _spellings(tail)]
    candidates = (
        f"{home}/{end}" if home else end for home in project_dirs or [""] for end in spellings
    )
    found = list(islice(filter(matches, candidates), _MAX_FOLDERS * _MAX_SPELLINGS))
    return list(dict.fromkeys(found or filter(matches, spellings)))


def outermost(folders: Sequence[str]) -> list[str]:
    known = set(folders)
    return [""] if "" in known else [f for f in folders if known.isdisjoint(ancestors(f))]


@lru_cache(maxsize=1 << 12)
def _spellings(parts: tuple[str, ...]) -> tuple[str, ...]:
    choices = map(_choices, _TOKEN.findall("/".join(parts)))
    return tuple(map("".join, islice(product(*choices), _MAX_SPELLINGS)))


def _choices(token: str) -> Sequence[str]:
    if token[0] == "*":
        return [ANYTHING]
    if token[0] != "[":
        return "x" if token == "?" else token[-1]
    is_member = Pattern((token,), is_negation=False, is_for_folders=False).test()
    return list(filter(is_member, _CHARACTERS))
