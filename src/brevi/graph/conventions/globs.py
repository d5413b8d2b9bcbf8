"""The table's lists of names and paths: globs with spaces between them."""

from __future__ import annotations

import re
from fnmatch import translate
from functools import cache


def matches(globs: str, path: str) -> bool:
    """A glob with a `/` must match the end of the path. Any other must match its last name."""
    by_name, by_path = _compiled(globs)
    return bool(by_name.match(path.rpartition("/")[2]) or by_path.match("/" + path))


@cache
def _compiled(globs: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    names = [translate(glob) for glob in globs.split() if "/" not in glob]
    paths = [translate("*/" + glob) for glob in globs.split() if "/" in glob]
    return re.compile("|".join(names) or "(?!)"), re.compile("|".join(paths) or "(?!)")


def matches_whole(globs: str, name: str) -> bool:
    return bool(_compiled_whole(globs).match(name))


@cache
def _compiled_whole(globs: str) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, globs.split())) or "(?!)")
