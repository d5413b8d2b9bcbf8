"""Adds and removes entries in one document, and records a diff and how to undo each edit."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence

from brevi.agents.installation.documents import Document, Place, dotted
from brevi.agents.installation.json_text import JsonText
from brevi.agents.installation.record import FileRecord


class Editor:
    """The diff lists entries and not lines, because a line may hold another setting's secret."""

    def __init__(self, document: Document, before: FileRecord) -> None:
        self.document, self._before = document, before
        self.diff: list[str] = []

    def put(self, place: Place, value: object) -> None:
        old = self.document.get(place)
        if old == value:
            return
        for above in _tables_above(place):
            if (blank := self._blank_inside(above)) is not None:
                self._before.empty[dotted(above)] = blank
        self.diff += [] if old is None else [_line("-", place, old)]
        self.diff.append(_line("+", place, value))
        self.document.put(place, value)

    def is_users(self, key: str) -> bool:
        """Whether the user had this entry before the first install."""
        return key in self._before.own

    def restore(self, key: str, places: Sequence[Place]) -> None:
        """Give an entry of the user's its original command back."""
        for place, source in zip(places, self._before.own[key], strict=False):
            if self.document.source(place) != source:
                self.diff.append(_line("-", place, self.document.get(place)))
                self.document.put_source(place, source)
                self.diff.append(_line("+", place, self.document.get(place)))

    def supply(self, place: Place, value: object) -> None:
        """Add a setting that an entry needs, unless the user has it."""
        if place[-1] not in self.document.table(place[:-1]):
            self._before.supplied.append(dotted(place))
            self.put(place, value)

    def drop_supplied(self, place: Place) -> None:
        if dotted(place) in self._before.supplied and self.document.get(place) is not None:
            self.drop(place, self.document.get(place))

    def drop(self, place: Place, shown: object) -> None:
        """Remove an entry, and each table above it that was made for it."""
        self.diff.append(_line("-", place, shown))
        self.document.remove(place)
        for above in _tables_above(place):
            if not isinstance(self.document, JsonText) or self._blank_inside(above) is None:
                return
            if (blank := self._before.empty.pop(dotted(above), None)) is not None:
                self.document.fill(above, "" if blank.strip(" \t\r\n") else blank)
                return
            self.document.remove(above)

    def _blank_inside(self, place: Place) -> str | None:
        return self.document.blank_inside(place) if isinstance(self.document, JsonText) else None


def _tables_above(place: Place) -> Iterator[Place]:
    return (place[:depth] for depth in range(len(place) - 1, 0, -1))


def _line(sign: str, place: Place, value: object) -> str:
    return f"{sign} {dotted(place)} = {json.dumps(value, ensure_ascii=False)}"
