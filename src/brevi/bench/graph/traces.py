"""Reads the calls that a test run really made, and grades a tool's uses against them.

A *trace* is gzipped JSON Lines, with a `TracedCall` for each distinct site and callee. A call is
*found* if, on one of its lines, the tool has a call of any of these:

- the callee, or a method that it overrides;
- the function that the callee wraps, if the callee is a decorator's wrapper;
- for `Cart()`, the class or any of its constructors that ran.
"""

from __future__ import annotations

import gzip
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Final, Literal, NamedTuple

import msgspec

from brevi.bench.graph.grader import Edge
from brevi.errors import BreviError

_DECORATOR_LINES: Final = 3
"""Some tools place a declaration at its first decorator, up to this many lines above its name."""


class Symbol(NamedTuple):
    file: str
    name: str
    line: int
    """In a trace, 0 stands for a class, which is known only by its name."""


class Callee(msgspec.Struct, frozen=True):
    file: str
    start: int
    line: int
    name: str
    qualified: str
    test: bool


class TracedCall(msgspec.Struct, frozen=True):
    file: str
    line: int
    """The line of the callee's name. The whole call spans `start` to `end`."""
    start: int
    end: int
    written: str
    alone: bool
    """Whether no other call is written on that line."""
    caller: str
    test: bool
    kind: Literal["explicit", "implicit"]
    callee: Callee
    same: list[Symbol]
    """The class that is created, and its constructors."""
    wraps: list[Symbol]

    @property
    def is_between_sources(self) -> bool:
        return not (self.test or self.callee.test)


class Uses(NamedTuple):
    """What a tool says of a repository."""

    calls: Sequence[Edge]
    overrides: Sequence[Edge] = ()
    """Each starts at the line of the overriding method."""
    others: Sequence[Edge] = ()
    """Reads, writes and implicit uses. Any of them may stand for a call that is not written."""


Share = tuple[int, int]
"""A count, and the total that it is part of."""


class Grade(msgspec.Struct, frozen=True):
    recall: Share
    """Found, of the written calls from source to source."""
    site_recall: Share
    """The same, but a site counts once and any of its callees will do."""
    recall_with_tests: Share
    implicit_recall: Share
    targets_hit: Share
    """Of the tool's targets at the sites that ran, those that ran."""
    targets_per_site: Share


def read_trace(path: Path) -> list[TracedCall]:
    try:
        return msgspec.json.Decoder(TracedCall).decode_lines(gzip.decompress(path.read_bytes()))
    except (msgspec.MsgspecError, gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise BreviError(f"{path}: not a trace: {error}") from error
    except OSError as error:
        raise BreviError(f"{path}: {error.strerror}") from error


class Grader:
    def __init__(self, trace: Sequence[TracedCall], uses: Uses) -> None:
        self._trace = trace
        self._calls, self._overrides = _Lines(uses.calls), _Lines(uses.overrides)
        self._all_uses = _Lines([*uses.calls, *uses.others])
        self._callees: defaultdict[tuple[str, str, str], list[Symbol]] = defaultdict(list)
        """What each function of a file called, by the callee's name."""
        for call in trace:
            self._callees[call.file, call.caller, call.callee.name].append(_symbol(call.callee))

    def grade(self) -> Grade:
        written = [call for call in self._trace if call.kind == "explicit"]
        source = [call for call in written if call.is_between_sources]
        implicit = [c for c in self._trace if c.kind == "implicit" and c.is_between_sources]
        sites = [hits for site in _sites(written) if (hits := list(self._hits(site)))]
        return Grade(
            recall=_share(map(self.finds, source)),
            site_recall=_share(any(map(self.finds, site)) for site in _sites(source)),
            recall_with_tests=_share(map(self.finds, written)),
            implicit_recall=_share(map(self.finds, implicit)),
            targets_hit=_share(hit for hits in sites for hit in hits),
            targets_per_site=(sum(map(len, sites)), len(sites)),
        )

    def finds(self, call: TracedCall) -> bool:
        uses = self._calls if call.kind == "explicit" else self._all_uses
        return any(self._is_right(to, call) for to in uses.targets(call.file, call.start, call.end))

    def _hits(self, site: Sequence[TracedCall]) -> Iterator[bool]:
        """Say of each target at a site whether it ran.

        On a line with several calls, a target is this site's if it ran or has the written name.
        """
        first = site[0]
        is_alone = first.alone and first.start == first.line
        for target in self._calls.targets(first.file, first.start, first.line):
            ran = any(self._is_right(target, call) for call in site)
            if ran or is_alone or target.name == first.written:
                yield ran

    def _is_right(self, target: Symbol, call: TracedCall) -> bool:
        callee = call.callee
        if target.file == callee.file and callee.start <= target.line <= callee.line:
            return True
        return any(
            (target.file, target.name) == (other.file, other.name)
            and (not other.line or 0 <= other.line - target.line <= _DECORATOR_LINES)
            for other in self._equivalents(call)
        )

    def _equivalents(self, call: TracedCall) -> set[Symbol]:
        callee = call.callee
        found = {*call.same, *call.wraps}
        if "<locals>" in callee.qualified and callee.name != call.written:
            # A wrapper that does not say what it wraps went on to call it by the written name.
            found.update(self._callees.get((callee.file, callee.qualified, call.written), ()))
        methods = [_symbol(callee), *found]
        for file, _, line in methods:
            bases = self._overrides.targets(file, line, line) - found
            found |= bases
            methods += bases
        return found


class _Lines:
    """The targets of some edges, by the line that each starts at."""

    def __init__(self, edges: Iterable[Edge]) -> None:
        self._targets: defaultdict[tuple[str, int], set[Symbol]] = defaultdict(set)
        for edge in edges:
            target = Symbol(edge.target_file, edge.name, edge.target_line)
            self._targets[edge.file, edge.line].add(target)

    def targets(self, file: str, first: int, last: int) -> set[Symbol]:
        return {to for line in range(first, last + 1) for to in self._targets.get((file, line), ())}


def _symbol(callee: Callee) -> Symbol:
    return Symbol(callee.file, callee.name, callee.line)


def _sites(calls: Iterable[TracedCall]) -> Iterable[list[TracedCall]]:
    sites = defaultdict(list)
    for call in calls:
        sites[call.file, call.line, call.written].append(call)
    return sites.values()


def _share(verdicts: Iterable[bool]) -> Share:
    listed = list(verdicts)
    return sum(listed), len(listed)
