"""Editing JSON, also with comments and trailing commas, in the style that the file has.

The *mask* is the text with a space for each character of a comment or a trailing comma. It is plain
JSON with the same offsets, so the standard decoder checks it and finds where each value ends.
"""

from __future__ import annotations

import json
import re
from typing import Any, Final, NamedTuple, NoReturn

from brevi import jsonc
from brevi.agents.installation.documents import Document, Place, UnusableError, dotted, newline_of

_COMMENTS_ON_THE_LINE: Final = re.compile(r"(?:[ \t]*(?://[^\r\n]*|(?s:/\*.*?\*/)))*")
_GAP: Final = re.compile(r"[\s:]*")
_INDENT: Final = re.compile(r"[ \t]*")


class _Item(NamedTuple):
    key: str | int
    start: int
    value: int
    end: int
    comma: int | None


class _Container(NamedTuple):
    opening: int
    closing: int
    items: list[_Item]


class JsonText(Document):
    def __init__(self, text: str) -> None:
        self._newline = newline_of(text)
        self._read(text if text.strip() else "{}" + self._newline)
        indented = re.search(r'^([ \t]+)"', self._mask, re.MULTILINE)
        self._step = indented[1] if indented else "  "

    @property
    def is_plain(self) -> bool:
        """Whether it has neither a comment nor a trailing comma."""
        return self._mask == self.text

    def put(self, place: Place, value: object) -> None:
        *above, key = place
        if self.get(tuple(above)) is None:
            self.put(tuple(above), [value] if isinstance(key, int) else {key: value})
            return
        container = self._container(tuple(above))
        if item := _find(container, place):
            spread = "\n" in self.text[item.value : item.end]
            indent = self._indent_at(item.start) if spread else None
            self._splice((item.value, item.end, self._written(value, indent)))
        else:
            self._append(container, f"{json.dumps(key)}: " if isinstance(key, str) else "", value)

    def remove(self, place: Place) -> None:
        container = self._container(place[:-1])
        item = _find(container, place)
        assert item
        cuts = [(self._start_of_cut(item), item.end, "")]
        if item.comma is not None:
            cuts.append((item.comma, item.comma + 1, ""))
        elif len(container.items) > 1 and (comma := container.items[-2].comma):
            cuts.append((comma, comma + 1, ""))
        self._splice(*cuts)
        if self.blank_inside(place[:-1]):
            self.fill(place[:-1], "")

    def source(self, place: Place) -> str:
        item = self._item(place)
        return self.text[item.value : item.end]

    def put_source(self, place: Place, source: str) -> None:
        item = self._item(place)
        self._splice((item.value, item.end, source))

    def blank_inside(self, place: Place) -> str | None:
        """Return the white space in a table or a list that holds nothing else."""
        if self.get(place) not in ({}, []):
            return None
        opening, closing, _ = self._container(place)
        inside = self.text[opening + 1 : closing]
        return None if inside.strip() else inside

    def fill(self, place: Place, blank: str) -> None:
        opening, closing, _ = self._container(place)
        self._splice((opening + 1, closing, blank))

    def _start_of_cut(self, item: _Item) -> int:
        """Return where removing an item starts: at its leading spaces, or its line if alone."""
        before = self.text[: item.start].rstrip(" \t")
        if not before.endswith("\n"):
            return len(before)
        before = before.removesuffix("\n").removesuffix("\r")
        after = item.end if item.comma is None else item.comma + 1
        following = self.text[_end(_INDENT, self.text, after)]
        if following in "\r\n" or (following in "]}" and not jsonc.ends_in_line_comment(before)):
            return len(before)
        return item.start

    def _append(self, container: _Container, label: str, value: object) -> None:
        opening, closing, items = container
        outer = self._indent_at(opening)
        if not items:
            indent = outer + self._step
            line = self._newline + indent + label + self._written(value, indent)
            if comments := self.text[opening + 1 : closing].rstrip():
                self._splice(_insertion(self._line_end(opening + 1 + len(comments)), line))
            else:
                self._splice((opening + 1, closing, line + self._newline + outer))
            return
        last = items[-1]
        end, comma = (last.end, "") if last.comma is None else (last.comma + 1, ",")
        if "\n" in self.text[opening : items[0].start]:
            indent = self._indent_at(last.start)
            new = self._newline + indent + label + self._written(value, indent) + comma
            position = self._line_end(end)
        else:
            new, position = f" {label}{self._written(value, None)}{comma}", end
        self._splice((end, position, ("" if comma else ",") + self.text[end:position] + new))

    def _line_end(self, position: int) -> int:
        """Step over the comments and spaces that belong to what ends at `position`."""
        position = _end(_COMMENTS_ON_THE_LINE, self.text, position)
        spaces = _end(_INDENT, self.text, position)
        return spaces if self.text[spaces] in "\r\n" else position

    def _written(self, value: object, indent: str | None) -> str:
        written = json.dumps(value, indent=None if indent is None else self._step)
        return written.replace("\n", self._newline + (indent or ""))

    def _indent_at(self, position: int) -> str:
        start = self.text.rfind("\n", 0, position) + 1
        return self.text[start : _end(_INDENT, self.text, start)]

    def _item(self, place: Place) -> _Item:
        item = _find(self._container(place[:-1]), place)
        assert item
        return item

    def _container(self, place: Place) -> _Container:
        container = self._scan(_end(_GAP, self._mask, 0))
        for depth in range(1, len(place) + 1):
            item = _find(container, place[:depth])
            assert item
            container = self._scan(item.value)
        return container

    def _scan(self, opening: int) -> _Container:
        mask = self._mask
        items: list[_Item] = []
        position = _end(_GAP, mask, opening + 1)
        while mask[position] not in "]}":
            start = position
            key: str | int = len(items)
            if mask[opening] == "{":
                key, position = _DECODER.raw_decode(mask, position)
            value = _end(_GAP, mask, position)
            _, end = _DECODER.raw_decode(mask, value)
            position = _end(_GAP, self._uncommented, end)
            comma = position if self._uncommented[position] == "," else None
            items.append(_Item(key, start, value, end, comma))
            position = _end(_GAP, mask, position + (comma is not None))
        return _Container(opening, position, items)

    def _splice(self, *edits: tuple[int, int, str]) -> None:
        text = self.text
        for start, end, new in sorted(edits, reverse=True):
            text = text[:start] + new + text[end:]
        self._read(text)

    def _read(self, text: str) -> None:
        self.text = text
        self._uncommented = jsonc.blank_comments(text)
        if not self._uncommented.strip():
            self._read(f"{text}{self._newline}{{}}{self._newline}")
            return
        self._mask = jsonc.blank_trailing_commas(self._uncommented)
        try:
            self.value = _DECODER.decode(self._mask)
        except RecursionError:
            raise UnusableError("is nested too deeply") from None
        except ValueError as error:
            raise UnusableError(f"is not valid JSON: {error}") from None
        if not isinstance(self.value, dict):
            raise UnusableError("must hold a JSON object")


def _no_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a value")


_DECODER: Final[Any] = json.JSONDecoder(parse_constant=_no_constant)


def _find(container: _Container, place: Place) -> _Item | None:
    found = [item for item in container.items if item.key == place[-1]]
    if len(found) > 1:
        raise UnusableError(f"{dotted(place)} is given twice")
    return found[0] if found else None


def _insertion(position: int, text: str) -> tuple[int, int, str]:
    return position, position, text


def _end(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position
