"""Filters the events that wake `--watch`: could an event at this path change the index?"""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Final

from brevi.errors import BreviError
from brevi.graph.languages import holds_code, may_hold_code
from brevi.graph.project_model import may_be_manifest
from brevi.graph.settings import load_settings
from brevi.graph.snapshot.listing import NEVER_LISTED, matcher
from brevi.graph.snapshot.skipping import is_vendored

_RULES: Final = frozenset({".gitignore", "brevi.toml"})
_GIT_STATE: Final = frozenset({"HEAD", "config", "exclude", "index"})
"""The files under `.git` that decide what git lists."""


class Relevance:
    """Judges one burst of events. If unsure it says yes, which only causes an empty sync."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._vendored: dict[str, bool] = {}

    def matters(self, location: str, *, came_or_went: bool) -> bool:
        path = os.path.relpath(location, self._root).replace(os.sep, "/")
        *folders, name = parts = path.split("/")
        if not NEVER_LISTED.isdisjoint(parts):
            return ".git" in folders and name in _GIT_STATE
        above = accumulate(folders, lambda parent, child: f"{parent}/{child}")
        if any(map(self._is_vendored, above)) and not self._is_included(path):
            return False
        if name in _RULES or holds_code(path) or may_be_manifest(path):
            return True
        if may_hold_code(path) and os.path.isfile(location):
            return True
        # Moving a folder gives one event for all its files. A deleted path may have been a folder.
        return came_or_went and not os.path.isfile(location)

    def _is_vendored(self, folder: str) -> bool:
        if folder not in self._vendored:
            self._vendored[folder] = is_vendored(str(self._root), folder)
        return self._vendored[folder]

    @cached_property
    def _is_included(self) -> Callable[[str], bool]:
        try:
            return matcher(load_settings(self._root).include)
        except BreviError:
            return matcher(())
