"""The base class of the JSON and TOML editors."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any

Place = tuple[str | int, ...]
"""The keys and indexes that lead from the top of a document to a value."""


class UnusableError(ValueError):
    """The file cannot be edited safely. The message completes the file's name."""


class Document(ABC):
    """A configuration file. It is edited as text, so that formatting and comments are kept."""

    text: str
    value: dict[str, Any]

    @abstractmethod
    def put(self, place: Place, value: object) -> None:
        """Add or replace a value, and any table above it. The index after the last appends."""

    @abstractmethod
    def remove(self, place: Place) -> None:
        """Undo the `put` that added a value, but leave the tables above it."""

    @abstractmethod
    def source(self, place: Place) -> str:
        """Return a value's text, exactly as it is written."""

    @abstractmethod
    def put_source(self, place: Place, source: str) -> None:
        """Replace a value with text that `source` returned."""

    def get(self, place: Place) -> Any:
        """Return None where there is nothing."""
        value: Any = self.value
        for step in place:
            if isinstance(value, dict):
                value = value.get(step)
            elif isinstance(value, list) and isinstance(step, int) and step < len(value):
                value = value[step]
            else:
                return None
        return value

    def table(self, place: Place) -> dict[str, Any]:
        return dict(self._shaped(place, dict, "a table"))

    def array(self, place: Place) -> list[Any]:
        return list(self._shaped(place, list, "a list"))

    def _shaped(self, place: Place, kind: type, noun: str) -> Any:
        if place and isinstance(place[-1], str) and place[-1] not in self.table(place[:-1]):
            return ()
        if not isinstance(value := self.get(place), kind):
            raise UnusableError(f"{dotted(place)} must be {noun}")
        return value


def dotted(place: Place) -> str:
    return "".join(f"[{s}]" if isinstance(s, int) else f".{s}" for s in place).removeprefix(".")


def newline_of(text: str) -> str:
    return "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"
