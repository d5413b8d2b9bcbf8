"""Finds a declaration's first line, for oracles that report only the line of its name.

Some tools report the line of its first annotation or its return type, and must not be marked wrong
for that.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Final

from msgspec.structs import replace

from brevi.bench.graph.keys import Site, Target

_UNFINISHED: Final = rb".*[^;{}]$"
_LEADS_IN: Final = {
    "c": _UNFINISHED,
    "cpp": _UNFINISHED,
    "kotlin": rb"@(?!.*\b(?:fun|class|constructor)\b)",
    "rust": rb"#\[",
}
"""A line that belongs to the declaration below it."""


def with_headings(language: str, root: Path, sites: Iterable[Site]) -> list[Site]:
    if language not in _LEADS_IN:
        return list(sites)
    leads_in = re.compile(_LEADS_IN[language]).match
    lines = cache(lambda file: (root / file).read_bytes().split(b"\n"))

    @cache
    def widened(target: Target) -> Target:
        first = target.start_line
        while first > 1 and leads_in(lines(target.file)[first - 2].strip()):
            first -= 1
        return replace(target, doc_line=first)

    return [
        replace(
            site,
            targets=tuple(map(widened, site.targets)),
            overrides=tuple(map(widened, site.overrides)),
        )
        for site in sites
    ]
