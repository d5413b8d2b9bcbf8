"""Reads Jest's `moduleNameMapper` and search path, from its own file or from `package.json`."""

from __future__ import annotations

import re
from typing import Final

from brevi.graph.project_model import aliases
from brevi.graph.project_model.aliases import Alias
from brevi.graph.project_model.fields import string, strings, table

KEYS: Final = ("rootDir", "moduleNameMapper", "modulePaths", "moduleDirectories")
STAND_IN: Final = re.compile("mock|stub|fake", re.IGNORECASE)
"""A test's alias to such a file is left out, since the import still means the real module."""


def read(folder: str, settings: dict[str, object]) -> list[Alias]:
    folder = aliases.inside(folder, string(settings.get("rootDir")) or "")
    root = aliases.absolute(folder)
    found = []
    for source, written in table(settings.get("moduleNameMapper")).items():
        paths = [each for each in strings(written) if not STAND_IN.search(each)]
        targets = [re.sub("^<rootDir>/?", lambda _: f"{root}/", each) for each in paths]
        found.append(aliases.regex(source, targets, replaces_all=True) if targets else None)
    searched = strings(settings.get("modulePaths")) + strings(settings.get("moduleDirectories"))
    found += aliases.search_path(folder, [each.replace("<rootDir>", ".") for each in searched])
    return list(filter(None, found))
