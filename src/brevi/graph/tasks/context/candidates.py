"""Chooses the few dozen files that are worth reading for a task."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Final

from brevi.graph.conventions.testing import is_test_code
from brevi.graph.tasks.context import roles
from brevi.graph.tasks.context.scores import leaders, scaled
from brevi.graph.tasks.context.search import Search

_SHORTLIST: Final = 300
_BY_TEXT: Final = 20
_BY_EACH_LEAD: Final = 3
_FEWEST_FILES: Final = 30
_TEST_FILES: Final = 4


class Matches:
    """The files that hold a term of the task, with a first score from their text alone."""

    def __init__(self, search: Search) -> None:
        self._search = search
        text, title = (scaled(search.files(part, search.counts)) for part in ("text", "title"))
        self.sources = {path: text[path] + title[path] / 2 for path in text}
        tests = {path: self.sources.pop(path) for path in text if is_test_code(path)}
        self.tests = {path: tests[path] for path in leaders(tests, _TEST_FILES)}
        """Only the best few."""

    def candidates(self, leads: Iterable[Mapping[str, float]], framed: Iterable[str]) -> list[str]:
        """Take the files with the best text, the best few by each lead, and all those in frames."""
        search = self._search
        own = {
            path: self.sources[path] / (3 if roles.is_minor(path) else 1)
            for path in leaders(self.sources, _SHORTLIST)
        }
        by_text = [
            search.files("message", own),
            {path: search.fit("text", roles.title(path)) * own[path] for path in own},
            {path: search.weight("text", search.counts[path]) for path in own},
        ]
        found = {*leaders(own, _BY_TEXT), *framed}
        for scores in (*by_text, *leads):
            sources = (path for path in leaders(scores) if scores[path] and not is_test_code(path))
            found.update(islice(sources, _BY_EACH_LEAD))
        if 0 < len(found) < _FEWEST_FILES:
            # A vague task may match few files. The largest are then the next most likely.
            spare = (
                path
                for path in leaders(search.lengths)
                if not (path in found or is_test_code(path) or roles.is_minor(path))
            )
            found.update(list(islice(spare, _FEWEST_FILES - len(found))))
        return sorted(found)
