"""Picks the JSON records worth showing: the first, the last, the failed and the unusual.

A record is unusual if it has a rare field, a rare value, or a number more than four standard
deviations from the mean. A *place* is whatever the caller uses to find a record again.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from itertools import islice
from typing import Final, Generic, NamedTuple, TypeVar

from brevi.output import evidence
from brevi.output.marks import Rank, Request
from brevi.output.query import query_words
from brevi.output.regexes import lazy
from brevi.output.templates import template

Place = TypeVar("Place")

NAMING: Final = lazy(r"(?i:(?:^|[._-])(?:id|name|key|title|path|url|test|number))$|Id$|Name$")
MESSAGE: Final = lazy(r"(?i)(?:^|[._])(?:msg|message|output|log|text|event|stderr|reason)$")
_OUTCOME: Final = lazy(
    r"(?i)(?:level|levelname|lvl|severity|status|state|result|conclusion|outcome|action|phase|code)$"
)
_ERROR_FIELD: Final = lazy(
    r"(?i)(?:^|[._])(?:err|errors?|exception|exc_info|stack|traceback)(?:$|\.|_?message)"
)
_FAILED: Final = lazy(r"(?i)err|fatal|crit|panic|fail|emerg|alert|severe|crash|timed.?out")
_STATUS: Final = lazy(r"(?<=[ =])[1-5]\d\d(?= |$)")

_MOST_FIELDS: Final = 300
_MOST_VALUES: Final = 64
_MOST_FAULTS: Final = 20_000
_EXAMPLES: Final = 3
_MOST_MATCHES: Final = 10
_FEWEST_RECORDS: Final = 10
_KEYS: Final = "\0keys"
"""A record's set of keys is counted like a field's value."""


class Pick(NamedTuple, Generic[Place]):
    rank: Rank
    score: int
    place: Place
    field: str = ""
    """The field for which it was picked."""
    times: int = 1


class _Seen(Generic[Place]):
    def __init__(self) -> None:
        self.times = 0
        self.places: list[Place] = []

    def add(self, place: Place, most: int = _EXAMPLES) -> None:
        self.times += 1
        if self.times <= most:
            self.places.append(place)


class _Field(Generic[Place]):
    def __init__(self, name: str, is_message: bool, is_outcome: bool, is_error: bool) -> None:
        self.name = name
        self.is_message, self.is_outcome, self.is_error = is_message, is_outcome, is_error
        self.seen: _Seen[Place] = _Seen()
        self.values: dict[object, _Seen[Place]] | None = {}
        """The count of each value, or None once there are too many values for any to be rare."""
        self.numbers = 0
        self.mean = self.squares = 0.0
        self.largest: list[tuple[float, int, Place]] = []
        self.smallest: tuple[float, Place] | None = None

    def count(self, value: object, place: Place) -> None:
        if self.values is not None:
            (self.values.get(value) or self.values.setdefault(value, _Seen())).add(place)
            if len(self.values) > _MOST_VALUES * (30 if self.is_message else 1):
                self.values = None

    def measure(self, number: float, place: Place) -> None:
        self.numbers += 1
        step = number - self.mean
        self.mean += step / self.numbers
        self.squares += step * (number - self.mean)
        push = heapq.heappush if len(self.largest) < _EXAMPLES else heapq.heappushpop
        push(self.largest, (number, -self.numbers, place))
        if self.smallest is None or number < self.smallest[0]:
            self.smallest = number, place

    def extremes(self) -> Iterator[Place]:
        if self.smallest and self.squares > 0:
            reach = 4 * (self.squares / self.numbers) ** 0.5
            ends = [(number, place) for number, _, place in self.largest] + [self.smallest]
            yield from (place for number, place in ends if abs(number - self.mean) > reach)

    def rank(self, value: object) -> Rank:
        if self.is_error and value:
            return Rank.EVIDENCE
        if self.is_outcome and isinstance(value, str):
            if _FAILED.match(value):
                return Rank.EVIDENCE
            return Rank.WARNING if value[:4].lower() == "warn" else Rank.CONTEXT
        if self.is_outcome and isinstance(value, int):
            # Node's loggers number their levels, with 50 for an error.
            failed = range(50, 61, 10) if self.name == "level" else range(500, 600)
            return Rank.EVIDENCE if value in failed else Rank.CONTEXT
        if self.is_message and isinstance(value, str) and evidence.is_protected(value):
            return Rank.EVIDENCE
        return Rank.EVIDENCE if value is False and self.name in ("ok", "success") else Rank.CONTEXT


class Records(Generic[Place]):
    """Counts what the records of one array or stream have in common, in bounded memory."""

    def __init__(self, request: Request) -> None:
        self._all: _Seen[Place] = _Seen()
        self._last: list[Place] = []
        self._fields: dict[str, _Field[Place]] = {}
        self._faults: dict[tuple[Rank, str, int], _Seen[Place]] = {}
        self._patterns = request.keep
        self._kept: list[Place] = []
        self._words: dict[str, _Seen[Place]] = {w: _Seen() for w in query_words(request.query)}

    def __len__(self) -> int:
        return self._all.times

    def add(self, record: object, source: str, place: Place) -> None:
        self._all.add(place)
        self._last = [place]
        self._match(source, place)
        rank, cause, signature = Rank.CONTEXT, "", []
        for name, value in islice(_flattened(record, ""), _MOST_FIELDS):
            if not (known := self._fields.get(name) or self._field(name)):
                continue
            known.seen.add(place)
            if (its_rank := known.rank(value)) > rank:
                rank, cause = its_rank, name
            if isinstance(value, str) and (known.is_message or its_rank or " " in value[:80]):
                status = known.is_message and _STATUS.search(value, 0, 400)
                if statuses := status and self._field(f"{name}\0status"):
                    statuses.count(status and status[0], place)
                signature.append(template(value))
                known.count(signature[-1], place)
                continue
            if its_rank:
                signature.append(str(value))
            if isinstance(value, int | float) and not known.is_outcome and abs(value) < 1e100:
                known.measure(value, place)
            known.count(value[:200] if isinstance(value, str) else value, place)
        if isinstance(record, dict) and (keys := self._field(_KEYS)):
            keys.count(hash(frozenset(record)), place)
        fault = rank, cause, hash(tuple(signature))
        if rank and (fault in self._faults or len(self._faults) < _MOST_FAULTS * rank):
            self._faults.setdefault(fault, _Seen()).add(place, _MOST_MATCHES)

    def picks(self) -> Iterator[Pick[Place]]:
        yield from (Pick(Rank.EVIDENCE, 9000, place) for place in self._kept)
        for seen in self._words.values():
            if seen.times <= _MOST_MATCHES:
                yield from (Pick(Rank.WARNING, 9000 - seen.times, place) for place in seen.places)
        for (rank, cause, _), seen in self._faults.items():
            yield Pick(rank, 1000 - seen.times.bit_length(), seen.places[0], cause, seen.times)
            if rank is Rank.EVIDENCE and seen.times <= _MOST_MATCHES:
                yield from (Pick(Rank.CONTEXT, 700, place, cause) for place in seen.places[1:])
        yield from (Pick(Rank.CONTEXT, 900, place) for place in self._all.places[:1])
        yield from (Pick(Rank.CONTEXT, 650, place) for place in self._last)
        if len(self) >= _FEWEST_RECORDS:
            for known in self._fields.values():
                yield from self._unusual(known)

    def summary(self) -> str:
        """Return the counts of each field that has few values: `state: done (899), failed (1)`."""
        parts = []
        for name, known in self._fields.items():
            values = known.values or {}
            is_plain = all(len(str(value)) < 30 and "#" not in str(value) for value in values)
            if "\0" not in name and is_plain and 1 < len(values) <= min(6, known.seen.times / 5):
                counts = (f"{_spelled(value)} ({seen.times:,})" for value, seen in values.items())
                parts.append(f"{name[:60] or 'values'}: {', '.join(counts)}")
        return "; ".join(parts[:4])

    def _unusual(self, known: _Field[Place]) -> Iterator[Pick[Place]]:
        name, few = known.name.partition("\0")[0], max(1, len(self) // 50)
        if known.seen.times <= few:
            yield from (Pick(Rank.CONTEXT, 300, place, name) for place in known.seen.places[:1])
        yield from (Pick(Rank.CONTEXT, 400, place, name) for place in known.extremes())
        groups = list((known.values or {}).values())
        rare = [seen for seen in groups if seen.times <= few]
        if 10 * sum(seen.times for seen in rare) <= sum(seen.times for seen in groups):
            for seen in rare:
                score = 600 + 100 * known.is_outcome - 10 * len(rare).bit_length()
                score -= seen.times.bit_length()
                for order, place in enumerate(seen.places[: 1 if seen.times > _EXAMPLES else None]):
                    yield Pick(Rank.CONTEXT, score - 200 * order, place, name)
        if known.is_message:
            yield from (Pick(Rank.CONTEXT, 100, seen.places[0], name) for seen in groups[:20])

    def _match(self, source: str, place: Place) -> None:
        if len(self._kept) < _MOST_FAULTS and any(p.search(source) for p in self._patterns):
            self._kept.append(place)
        for word, seen in self._words.items():
            if word in source.lower():
                seen.add(place, _MOST_MATCHES)

    def _field(self, name: str) -> _Field[Place] | None:
        if name not in self._fields:
            roles = [bool(kind.search(name[-80:])) for kind in (MESSAGE, _OUTCOME, _ERROR_FIELD)]
            if len(self._fields) >= _MOST_FIELDS * (1 + any(roles)):
                return None
            self._fields[name] = _Field(name, roles[0], roles[1], roles[2])
        return self._fields[name]


def _flattened(value: object, path: str, depth: int = 8) -> Iterator[tuple[str, object]]:
    if isinstance(value, dict):
        for key, inner in value.items() if depth else ():
            yield from _flattened(inner, f"{path}.{key}" if path else key, depth - 1)
    elif isinstance(value, list):
        for inner in value[:20] if depth else ():
            yield from _flattened(inner, path, depth - 1)
    else:
        yield path, value


def _spelled(value: object) -> str:
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    return str(value)
