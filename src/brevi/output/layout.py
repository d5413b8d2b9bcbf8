"""Writes the result: the best marked lines that fit the budget, with a marker for each gap.

Every line of a result is either a line of the original or starts with `[brevi`.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Final, NamedTuple

from brevi.output.clip import clipped
from brevi.output.lines import Lines, encoded
from brevi.output.marks import WIDTHS, Keep, Mark, Note, Rank, Repeats, Request, Span

SMALLEST_BUDGET: Final = 200
"""The first line and one gap's marker always fit in this."""

_WORTH_CLIPPING: Final = 60
"""Clipping must save this many bytes to be worth its marker."""
_LONGEST_FILLED_GAP: Final = 4
_MOST_CANDIDATES: Final = 20_000
_TIER_GAP: Final = 1000
_MOST_TIERS: Final = 12


class Shortened(NamedTuple):
    data: bytes
    evidence_left_out: int
    """How many lines of evidence, or parts of one, did not fit the budget."""


def lay_out(lines: Lines, marks: Iterable[Mark], request: Request, archive_id: str) -> Shortened:
    """Rank the marks, and show as many of the best as fit the budget."""
    candidates = _Candidates(marks, len(lines), request.budget)
    renderer = _Renderer(lines, candidates, request, archive_id)
    ranked = candidates.ranked
    if not request.budget:
        return renderer.render(ranked)

    def overflows(count: int) -> bool:
        return len(renderer.render(ranked[:count]).data) > request.budget

    # Adding lines can shrink the result by closing gaps, so a binary search alone could stop too
    # early. Whole tiers of similar score are tried first.
    count = next((end for end in reversed(_tier_ends(ranked)) if not overflows(end)), 0)
    count += bisect_left(range(count + 1, len(ranked) + 1), True, key=overflows)
    return renderer.render(ranked[:count])


def _tier_ends(ranked: Sequence[Keep | Note]) -> list[int]:
    ends = [
        end
        for end, (last, following) in enumerate(pairwise(ranked), start=1)
        if last.rank != following.rank or last.score - following.score > _TIER_GAP
    ]
    return [*ends[:_MOST_TIERS], len(ranked)]


class _Candidates:
    """Ranks the marks, best first. To bound memory, it drops those that could never fit."""

    def __init__(self, marks: Iterable[Mark], line_count: int, budget: int) -> None:
        self.ranked: list[Keep | Note] = []
        self.repeats: dict[int, int] = {}
        self._is_evidence = bytearray(line_count)
        self._parts = 0
        most = max(budget // 8, 100) if budget else None
        for mark in marks:
            if isinstance(mark, Repeats):
                self.repeats[mark.line] = mark.times
                continue
            if _is_part_of_evidence(mark):
                self._parts += 1
            elif isinstance(mark, Keep) and mark.rank is Rank.EVIDENCE:
                self._is_evidence[mark.line] = True
            self.ranked.append(mark)
            if most and len(self.ranked) > 2 * most + _MOST_CANDIDATES:
                self._rank(most)
        self._rank(most)
        self._evidence = self._is_evidence.count(True)

    def evidence_not_in(self, lines: Iterable[int], marks: Iterable[Keep | Note]) -> int:
        shown = sum(self._is_evidence[line] for line in lines)
        return self._evidence + self._parts - shown - sum(map(_is_part_of_evidence, marks))

    def _rank(self, most: int | None) -> None:
        self.ranked.sort(key=lambda mark: (-mark.rank, -mark.score, mark.line))
        self.ranked = self.ranked[:most]


class _Renderer:
    def __init__(
        self, lines: Lines, candidates: _Candidates, request: Request, archive_id: str
    ) -> None:
        self._lines = lines
        self._candidates = candidates
        self._request = request
        self._archive_id = archive_id
        self._written: dict[tuple[int, Rank, tuple[Span, ...]], str] = {}

    def render(self, marks: Sequence[Keep | Note]) -> Shortened:
        keeps: defaultdict[int, list[Keep]] = defaultdict(list)
        for mark in marks:
            if isinstance(mark, Keep):
                keeps[mark.line].append(mark)
        shown = {line: self._write(line, its_keeps) for line, its_keeps in keeps.items()}
        shown |= self._short_gaps(sorted(shown))

        notes = [(mark.line, mark.text) for mark in marks if isinstance(mark, Note)]
        rows = [
            *((line, 0, text) for line, text in shown.items()),
            *((gap.start, 0, _gap_marker(gap)) for gap in self._gaps(sorted(shown))),
            *((line, 1, _marker(text)) for line, text in _counts(shown, self._candidates.repeats)),
            *((line, 2, _marker(text)) for line, text in notes),
        ]
        rows.sort(key=lambda row: row[:2])
        left_out = self._candidates.evidence_not_in(shown, marks)
        text = "\n".join([self._heading(len(shown), left_out), *(row[2] for row in rows), ""])
        return Shortened(encoded(text), left_out)

    def _heading(self, shown: int, left_out: int) -> str:
        parts = [f"{shown} of {len(self._lines)} lines"]
        if self._request.exit_code is not None:
            parts.insert(0, f"exit code {self._request.exit_code}")
        if left_out:
            parts.append(f"{left_out} more with evidence not shown")
        parts.append(f"read the rest with brevi recall {self._archive_id} --lines A-B or --grep RE")
        return _marker("; ".join(parts))

    def _write(self, line: int, keeps: Sequence[Keep]) -> str:
        rank = keeps[0].rank
        key = line, rank, tuple(span for keep in keeps for span in keep.spans)
        if key not in self._written:
            text = self._lines[line]
            width = WIDTHS[rank]
            if self._request.budget:
                width = min(width, self._request.budget // 4)
            elif rank is Rank.EVIDENCE and not key[2]:
                width = len(text)
            part = clipped(text, key[2], width)
            size = self._lines.length(line)
            if size - len(encoded(part)) > _WORTH_CLIPPING:
                text = f"{_marker(f'line {line + 1}, clipped from {size} bytes')} {part}"
            elif text.lstrip().startswith("[brevi"):
                text = f"{_marker(f'line {line + 1} reads')} {text}"
            self._written[key] = text
        return self._written[key]

    def _gaps(self, shown: Sequence[int]) -> Iterator[range]:
        for before, after in zip([-1, *shown], [*shown, len(self._lines)], strict=True):
            if after - before > 1:
                yield range(before + 1, after)

    def _short_gaps(self, shown: Sequence[int]) -> dict[int, str]:
        """Return the lines of each gap that is no longer than its marker."""
        filled: dict[int, str] = {}
        for gap in self._gaps(shown):
            if len(gap) <= _LONGEST_FILLED_GAP:
                texts = {line: self._lines[line] for line in gap}
                size = sum(len(text) + 1 for text in texts.values())
                if size <= len(_gap_marker(gap)) and not any("[brevi" in t for t in texts.values()):
                    filled |= texts
        return filled


def _is_part_of_evidence(mark: Keep | Note) -> bool:
    """Return whether a mark is for part of a line, such as one record in a line of JSON."""
    return isinstance(mark, Keep) and mark.rank is Rank.EVIDENCE and bool(mark.spans)


def _counts(shown: Mapping[int, str], repeats: Mapping[int, int]) -> Iterator[tuple[int, str]]:
    """Yield the notes that count repeats. Adjacent lines with the same count share one note."""
    counted = sorted(line for line in shown if line in repeats)
    first = None
    for line in counted:
        first = line if first is None else first
        if line + 1 in shown and repeats.get(line + 1) == repeats[line]:
            continue
        subject = "this line" if first == line else f"lines {first + 1}-{line + 1}"
        yield line, f"{repeats[line] - 1} more like {subject}"
        first = None


def _gap_marker(gap: range) -> str:
    where = f"line {gap.stop}" if len(gap) == 1 else f"lines {gap.start + 1}-{gap.stop}"
    return _marker(f"{where} cut")


def _marker(words: str) -> str:
    return f"[brevi: {' '.join(words.splitlines())}]"
