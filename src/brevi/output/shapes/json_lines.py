"""Summarises JSON Lines, such as a server's log, reading one record at a time."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from brevi.output.lines import Lines
from brevi.output.marks import Keep, Mark, Note, Rank, Repeats, Request
from brevi.output.shapes.foreign_lines import ForeignLines
from brevi.output.shapes.json_syntax import WHOLE, essentials
from brevi.output.shapes.path_counts import counted
from brevi.output.shapes.records import Records
from brevi.output.shapes.sample import sample
from brevi.output.shapes.shortlist import MARKER_BYTES, Shortlist, budget_share, cost

_LONGEST_RECORD: Final = 1_000_000
_FEWEST_RECORDS: Final = 5


def fits(lines: Lines, request: Request) -> bool:
    texts = sample(lines)
    records = sum(t.startswith('{"') or (t[0] in "{[" and _record(t) is not None) for t in texts)
    return records >= max(_FEWEST_RECORDS, 0.6 * len(texts))


def marks(lines: Lines, request: Request) -> Iterator[Mark]:
    foreign = ForeignLines(lines)
    records: Records[int] = Records(request)
    last = 0
    for line, text in enumerate(lines):
        if (record := _record(text)) is None:
            foreign.add(line)
        else:
            records.add(record, text, line)
            last = line
            if lines.size <= budget_share(request, 0.3):
                yield Keep(Rank.CONTEXT, 0, line)
    yield from foreign.marks(request)
    if not records:
        return

    shortlist, offered = Shortlist(budget_share(request, 0.25)), set()
    for pick in sorted(records.picks(), key=lambda pick: (-pick.rank, -pick.score)):
        if pick.place in offered and pick.times == 1:
            continue
        offered.add(pick.place)
        text = lines[pick.place]
        is_long = len(text) > WHOLE * (1 + 2 * pick.rank)
        spans = tuple(essentials(text, pick.field)) if is_long else ()
        keep = Keep(pick.rank, pick.score, pick.place, spans)
        if pick.rank is Rank.CONTEXT:
            shortlist.offer(pick.score, cost(text) + MARKER_BYTES, [keep])
        else:
            yield keep
        if pick.times > 1:
            yield Repeats(pick.place, pick.times)
    yield from shortlist
    told = filter(None, [counted(len(records), "record"), records.summary()])
    yield Note(Rank.WARNING, 2000, last, "; ".join(told))


def _record(text: str) -> object:
    if len(text) > _LONGEST_RECORD or not text.startswith(("{", "[")):
        return None
    import json

    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
