"""Reads Jest's `moduleNameMapper`, from its own file or from `package.json`."""

from __future__ import annotations

import re
from typing import Final

from brevi.graph.project_model import aliases
from brevi.graph.project_model.aliases import Alias
from brevi.graph.project_model.fields import string, strings, table

STAND_IN: Final = re.compile("mock|stub|fake", re.IGNORECASE)
"""A test's alias to such a file is left out, since the import still means the real module."""


def read(folder: str, settings: dict[str, object]) -> list[Alias]:
    root = aliases.absolute(aliases.inside(folder, string(settings.get("rootDir")) or ""))
    found = []
    for source, written in table(settings.get("moduleNameMapper")).items():
        paths = [each for each in strings(written) if not STAND_IN.search(each)]
        targets = [re.sub("^<rootDir>/?", lambda _: f"{root}/", each) for each in paths]
        found.append(aliases.regex(source, targets, replaces_all=True) if targets else None)
    return list(filter(None, found))
