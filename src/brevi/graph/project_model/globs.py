"""Globs as npm and MSBuild read them: `*` stays within a name, and `**` spans any number."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase
from typing import Final

_BRACES: Final = re.compile(r"\{([^{},]*+,[^{}]*+)\}")
_MOST_EXPANSIONS: Final = 1000


def matches(path: str, glob: str) -> bool:
    names = path.split("/") if path else []
    # How many of the path's names the glob's parts so far can have used up.
    used = {0}
    for part in glob.split("/") if glob else []:
        if part == "**":
            used = set(range(min(used), len(names) + 1))
        else:
            used = {n + 1 for n in used if n < len(names) and fnmatchcase(names[n], part)}
        if not used:
            return False
    return len(names) in used


def escape(path: str) -> str:
    """Return the glob that matches only this path, which may have a name such as `[slug]`."""
    return re.sub(r"[*?[]", r"[\g<0>]", path)


def expand_braces(glob: str) -> list[str]:
    """Turn `{apps,libs}/*` into `apps/*` and `libs/*`."""
    globs = [glob]
    for each in globs:
        if found := _BRACES.search(each):
            before, after = each[: found.start()], each[found.end() :]
            globs += [before + choice + after for choice in found[1].split(",")]
        if len(globs) > _MOST_EXPANSIONS:
            raise ValueError(f"a glob has more than {_MOST_EXPANSIONS} alternatives")
    return [each for each in dict.fromkeys(globs) if not _BRACES.search(each)]
