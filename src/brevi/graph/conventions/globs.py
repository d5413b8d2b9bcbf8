"""The table's lists of names and paths: globs with spaces between them."""

from __future__ import annotations

import re
from fnmatch import translate
from functools import cache


def matches(globs: str, path: str) -> bool:
    """A glob with a `/` must match the end of the path. Any other must match its last name."""
    by_name, by_path, in_path = _compiled(globs)
    if by_name.match(path.rpartition("/")[2]):
        return True
    return bool(in_path.search("/" + path) and by_path.match("/" + path))


@cache
def _compiled(globs: str) -> tuple[re.Pattern[str], ...]:
    """The last pattern has a fixed part of each path, and rules most out several times sooner."""
    names = [glob for glob in globs.split() if "/" not in glob]
    paths = [glob for glob in globs.split() if "/" in glob]
    fixed = (max(re.split(r"[*?]|\[.*\]", f"/{glob}"), key=len) for glob in paths)
    patterns = map(translate, names), (translate(f"*/{x}") for x in paths), map(re.escape, fixed)
    return tuple(re.compile("|".join(each) or r"\A(?!)") for each in patterns)


def matches_whole(globs: str, name: str) -> bool:
    return bool(_compiled_whole(globs).match(name))


@cache
def _compiled_whole(globs: str) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, globs.split())) or "(?!)")
