"""Summarises a JSON document, whether it is indented or on one line.

A *table* is a large array, an object with many members, or a sequence of documents. Its items are
*records*, and `records` picks those to show. The *outline* is everything outside the tables, and is
shown as far as it fits. In `{"total": 400, "items": [...]}`, `total` is in the outline and `.items`
is a table. JSON that is too large or too deep goes to the general reducer.
"""

from __future__ import annotations

import io
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple

from brevi.output.lines import Lines
from brevi.output.marks import Keep, Mark, Note, Rank, Request, Span
from brevi.output.regexes import lazy
from brevi.output.shapes import json_syntax as syntax
from brevi.output.shapes import log
from brevi.output.shapes.foreign_lines import ForeignLines
from brevi.output.shapes.path_counts import counted
from brevi.output.shapes.records import Records
from brevi.output.shapes.sample import opening, sample
from brevi.output.shapes.shortlist import MARKER_BYTES, Shortlist, budget_share

LARGEST: Final = 16_000_000
"""This is in bytes. A document is held as one string, which may take four times as much memory."""

_OPENS: Final = lazy(r'\s*(?:\{\s*(?:"|$)|\[\s*(?:["{\[]|-?[\d.]+,|$))')
_CONTINUES: Final = lazy(
    r'\s*+(?:"|[]}]|[{\[]\s*[]}]|(?:-?\d[\d.eE+-]*|true|false|null)\s*(?:[]},]|$)|$)'
)
_LARGEST_RECORD: Final = 30_000
_MOST_MEMBERS: Final = 40
_MOST_TABLES: Final = 50
_LONG_LINE: Final = 400


class _Place(NamedTuple):
    start: int
    value: int
    """Where the value starts, after its key if it has one."""
    end: int


def fits(lines: Lines, request: Request) -> bool:
    if lines.size > LARGEST or not any(map(_OPENS.match, opening(lines))):
        return False
    texts = sample(lines)
    foreign = [text for text in texts if not _belongs(text)]
    if len(texts) < 50:
        return sum(map(len, foreign)) <= lines.size / 3 and all(len(t) < 1000 for t in foreign)
    return len(foreign) <= len(texts) / 5


def marks(lines: Lines, request: Request) -> Iterator[Mark]:
    try:
        document = _Document(lines, request)
    except syntax.TooDeepError:
        return log.marks(lines, request)
    return document.marks()


def _belongs(text: str) -> bool:
    return bool(_CONTINUES.match(text) or _OPENS.match(text))


class _Document:
    def __init__(self, lines: Lines, request: Request) -> None:
        self._lines, self._request = lines, request
        self._foreign = ForeignLines(lines)
        self._starts = array("L")
        self._text = self._joined()
        self._outline = Shortlist(budget_share(request, 0.3))
        self._tables: dict[str, tuple[Records[_Place], int]] = {}
        """Maps each table's path to its records and the offset at which the first one ends."""
        self._faults: list[Mark] = []
        self._read()

    def marks(self) -> Iterator[Mark]:
        yield from self._foreign.marks(self._request)
        yield from self._faults
        yield from self._outline
        if self._lines.size <= budget_share(self._request, 0.3):
            yield from self._keeps(Rank.CONTEXT, 0, [(0, len(self._text))])
        shortlist, offered = Shortlist(budget_share(self._request, 0.25)), set()
        for path, (records, first) in self._tables.items():
            told = f"{counted(len(records), 'record')} in {path[-200:] or '.'}", records.summary()
            note = Note(Rank.CONTEXT, 2000, self._line(first), "; ".join(filter(None, told)))
            penalty = 300 * path.count("[]")
            shortlist.offer(1000 - penalty, len(note.text) + 10, [note])
            for pick in sorted(records.picks(), key=lambda pick: (-pick.rank, -pick.score)):
                score = pick.score - penalty
                if pick.place in offered or not (pick.rank or shortlist.wants(score)):
                    continue
                offered.add(pick.place)
                spans = self._parts(pick.place, pick.field, syntax.WHOLE * (1 + 2 * pick.rank))
                shown: list[Mark] = [*self._keeps(pick.rank, score, spans)]
                if pick.times > 1:
                    alike = f"{pick.times - 1:,} more records like this, by {pick.field[-80:]}"
                    shown.append(Note(pick.rank, score, self._line(pick.place.end - 1), alike))
                if pick.rank is Rank.CONTEXT:
                    shortlist.offer(score, self._cost(spans), shown)
                else:
                    yield from shown
        yield from shortlist

    def _joined(self) -> str:
        """Return the text with the lines that are not JSON left empty."""
        text, at = io.StringIO(newline=""), 0
        for line, whole in enumerate(self._lines):
            self._starts.append(at)
            if is_json := _belongs(whole):
                at += text.write(whole)
            at += text.write("\n")
            if not is_json:
                self._foreign.add(line)
        return text.getvalue()

    def _read(self) -> None:
        text = self._text
        at = syntax.after_space(text, 0)
        # In a run of documents, each closes and the next opens at the margin.
        is_run = text.count("\n}\n{\n") >= 5
        try:
            while at < len(text):
                if not text.startswith(("{", "["), at):
                    raise syntax.MalformedError(at)
                end = self._record("", 0, at, at) if is_run else self._outer("", 0, at, at)
                at = syntax.after_space(text, end)
        except syntax.MalformedError as error:
            at = min(error.at, len(text.rstrip()) - 1)
            line = self._line(at)
            end = text.index("\n", at)
            spans = [(max(at - 100, 0), min(at + 300, end)), (max(at, end - 300), end)]
            self._faults += self._keeps(Rank.WARNING, 3000, spans)
            self._faults.append(Note(Rank.WARNING, 3000, line, "not read as JSON past this point"))
            for later in range(line + 1, len(self._lines)):
                self._foreign.add(later)

    def _outer(self, path: str, depth: int, start: int, at: int) -> int:
        """Read a value of the outline, and return its end."""
        if found := syntax.small(self._text, at, syntax.WHOLE):
            end = found[1]
            is_scalar = self._text[at] not in "{["
            self._show(50 * is_scalar - 100 * depth, (start, min(end, start + syntax.WHOLE)))
            self._outer_fault(path, found[0], _Place(start, at, end))
            return end
        self._show(60 - 100 * depth, (start, at + 1))
        is_object, count = self._text[at] == "{", 0

        def visit(key: str, start: int, at: int) -> int:
            nonlocal count
            count += 1
            if is_object and count <= _MOST_MEMBERS * (1 if depth else 3):
                return self._outer(f"{path}.{key}", depth + 1, start, at)
            return self._record(path, depth + 1, start, at)

        end = syntax.members(self._text, at, depth, visit)
        self._show(60 - 100 * depth, (end - 1, end))
        return end

    def _outer_fault(self, path: str, value: object, place: _Place) -> None:
        """Mark a value of the outline as evidence if it reports a failure."""
        alone: Records[_Place] = Records(Request())
        alone.add({path[1:]: value}, "", place)
        if any(pick.rank is Rank.EVIDENCE for pick in alone.picks()):
            self._faults += self._keeps(Rank.EVIDENCE, 1000, [(place.start, place.end)])

    def _record(self, path: str, depth: int, start: int, at: int) -> int:
        """Read a record. The large members of a large one are tables of their own."""
        text = self._text
        fields: dict[str, object] = {}

        def visit(key: str, start: int, at: int) -> int:
            if found := key and syntax.small(text, at, _LARGEST_RECORD // 10):
                if len(fields) < 5 * _MOST_MEMBERS:
                    fields[key] = found[0]
                    return found[1]
                key = ""
            inner = f"{path}[].{key}" if key else f"{path}[]"
            if not key or text[at] != "[":
                return self._record(inner, depth + 1, start, at)
            return syntax.members(
                text, at, depth + 1, lambda _, start, at: self._record(inner, depth + 2, start, at)
            )

        found = syntax.small(text, at, _LARGEST_RECORD)
        value, end = found or (fields, syntax.members(text, at, depth, visit))
        if path not in self._tables and len(self._tables) >= _MOST_TABLES:
            path = "other arrays"
        if path not in self._tables:
            self._tables[path] = Records(self._request), end - 1
        source = text[start : min(end, start + _LARGEST_RECORD)]
        self._tables[path][0].add(value, source, _Place(start, at, end))
        return end

    def _show(self, score: int, span: Span) -> None:
        if self._outline.wants(score):
            size = span[1] - span[0] + 10
            self._outline.offer(score, size, list(self._keeps(Rank.CONTEXT, 3000 + score, [span])))

    def _parts(self, place: _Place, field: str, most: int) -> list[Span]:
        if place.end - place.start <= most:
            return [(place.start, place.end)]
        source = self._text[place.value : min(place.end, place.value + 10 * _LARGEST_RECORD)]
        inner = ((place.value + a, place.value + b) for a, b in syntax.essentials(source, field))
        return [(place.start, place.value + 1), *inner]

    def _cost(self, spans: list[Span]) -> int:
        return MARKER_BYTES + sum(end - start + MARKER_BYTES // 2 for start, end in spans)

    def _keeps(self, rank: Rank, score: int, spans: Iterable[Span]) -> Iterator[Keep]:
        for start, end in spans:
            for line in range(self._line(start), self._line(max(start, end - 1)) + 1):
                first, length = self._starts[line], len(self._lines[line])
                part = max(start - first, 0), min(end - first, length)
                yield Keep(rank, score, line, (part,) if length > _LONG_LINE else ())

    def _line(self, at: int) -> int:
        return bisect_right(self._starts, at) - 1
