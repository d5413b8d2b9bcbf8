"""The general reducer: test runs, builds, linters, installs, CI and server logs, and the unknown.

Evidence is kept, once. When something failed, so are the lines most likely to explain it. Of the
rest a reader gets the two ends, the lines that are unlike the others, and one line of each crowd.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Final

from brevi.output import relevance
from brevi.output.clipping import around
from brevi.output.evidence import Kind, alarms_in, kind_of
from brevi.output.lines import Lines
from brevi.output.marks import WIDTHS, Keep, Mark, Rank, Repeats, Request, Span
from brevi.output.stretches import Stretch, stretches
from brevi.output.templates import CROWD

# Points, as `relevance` gives them: -200 is about one chance in 8, -450 in 90, -900 in 8,000.
_PROBABLE: Final = -200
_POSSIBLE: Final = -450
_REMOTE: Final = -900
_DECISIVE: Final = 3000
_POINTS_PER_DOUBLING: Final = 35
"""Of two lines that are equally likely, the shorter leaves more room."""

_NOISE: Final = frozenset((Kind.BLANK, Kind.PASSED, Kind.PROGRESS))
_FAILED: Final = frozenset((Kind.DIAGNOSTIC, Kind.FAILURE, Kind.TEST, Kind.EXIT))

_COUNTS_FAILURES: Final = re.compile(r"(?i)[1-9]\d* (?:fail|err)|(?:fail|err)\w*[:=] ?[1-9]")
_TEST_NAME: Final = re.compile(r"\b[Tt]est(?!s?[/\\])\w++(?![.:]+\w)(?:\[.*?\]|/\S+)?")

_FIRST_LINES: Final = 2
_LAST_LINES: Final = 5
_CROWDS: Final = 8
_RETELLINGS: Final = 3
"""How often a line is shown again, where it is a part of another failure."""
_REACH: Final = {Kind.TEST: 25, Kind.DIAGNOSTIC: 6}
"""How many of the lines after a failure may be a part of it."""
_MOST_COUNTED: Final = 100_000


def fits(lines: Lines, request: Request) -> bool:
    return True


def marks(lines: Lines, request: Request) -> Iterator[Mark]:
    tally = _Tally()
    for stretch in stretches(lines, only_exact_repeats=not request.budget):
        choice = _Choice(stretch, request.exit_code)
        for line, (rank, points) in choice.lines.items():
            at = stretch.first + line
            is_long = request.budget and len(stretch.texts[line]) > 400
            yield Keep(rank, points, at, _spans(lines[at], rank) if is_long else ())
        tally.add(stretch, choice)
    yield from tally.repeats()


def reports_failure(lines: Lines) -> bool:
    return any(kind_of(text) in _FAILED for text in lines)


def _spans(text: str, rank: Rank) -> tuple[Span, ...]:
    """Return the parts to show of a long line whose error is too far in to be seen at an end."""
    width = WIDTHS[rank]
    inner = [span for span in alarms_in(text) if span[0] > width // 2]
    return around(text, [*inner, (len(text), len(text))], width) if inner else ()


class _Tally:
    """How many lines each shown line stands for, over all stretches."""

    def __init__(self) -> None:
        self._firsts: dict[int, int] = {}
        self._crowds: dict[str, int] = {}
        self._others: Counter[int] = Counter()

    def add(self, stretch: Stretch, choice: _Choice) -> None:
        groups = stretch.census.groups
        self._crowds |= {crowd: stretch.first + groups[crowd][0] for crowd in choice.crowds}
        for crowd, first in self._crowds.items():
            self._others[first] += sum(line not in choice.lines for line in groups.get(crowd, ()))

        for line, (kind, saying) in enumerate(zip(stretch.kinds, stretch.sayings, strict=True)):
            if kind < Kind.WARNING or len(stretch.texts[line].strip()) < 3:
                continue
            if saying in self._firsts:
                self._others[self._firsts[saying]] += line not in choice.lines
            elif len(self._firsts) < _MOST_COUNTED:
                self._firsts[saying] = stretch.first + line

    def repeats(self) -> Iterator[Repeats]:
        return (Repeats(line, others + 1) for line, others in self._others.items() if others)


class _Choice:
    """The lines of a stretch that are worth showing, each with its rank and points."""

    def __init__(self, stretch: Stretch, exit_code: int | None) -> None:
        self._stretch = stretch
        self._kinds = kinds = stretch.kinds
        self.lines: dict[int, tuple[Rank, int]] = {}
        self.crowds: list[str] = []
        """The groups whose first line is shown for all."""

        has_failed = bool(exit_code) or not _FAILED.isdisjoint(kinds)
        is_test_run = kinds.count(Kind.PASSED) > CROWD or _is_dotted(kinds)
        is_failed_job = has_failed and exit_code != 0 and kinds.count(Kind.COMMAND) >= 3
        self._points = relevance.points(stretch) if has_failed else [_POSSIBLE] * len(kinds)

        self._keep_evidence()
        self._keep_ends()
        if is_failed_job:
            # Any step may be the cause, in any words, so the budget is spent.
            self._keep_causes(range(len(kinds)), _REMOTE)
            return
        new = (line for line in stretch.census.rare() if not stretch.earlier[line])
        rare = [line for line in new if kinds[line] not in _NOISE]
        if has_failed:
            self._keep_causes(self._telling(), _POSSIBLE)
            self._keep_causes((line for line in rare if kinds[line] is Kind.SUSPECT), _REMOTE)
        if is_test_run:
            # Most rare lines of a test run are its banner and the names of its suites.
            tests = [line for line, kind in enumerate(kinds) if kind is Kind.PASSED]
            amid = [line for line in rare if tests[0] < line < tests[-1]]
            self._keep_rare(amid if len(amid) <= _LAST_LINES else [])
        else:
            self._keep_rare(rare)
            self._keep_odd()
            self._keep_crowds()

    def _keep(self, line: int, rank: Rank, points: int) -> None:
        self.lines[line] = max((rank, points), self.lines.get(line, (rank, points)))

    def _worth(self, line: int) -> int:
        doublings = (len(self._stretch.texts[line]) // 16).bit_length()
        return self._points[line] - _POINTS_PER_DOUBLING * doublings

    def _keep_evidence(self) -> None:
        earlier = self._stretch.earlier
        interim, bonuses = self._interim_summaries(), self._bonuses()
        part_ends = 0
        for line, kind in enumerate(self._kinds):
            if kind < Kind.WARNING or line in interim:
                continue
            if not earlier[line]:
                rank = Rank.WARNING if kind is Kind.WARNING else Rank.EVIDENCE
                self._keep(line, rank, self._worth(line) + bonuses.get(line, 0))
                if kind in _FAILED and self._is_sequel(line + 1):
                    self._keep(line + 1, Rank.WARNING, _POSSIBLE)
                part_ends = max(part_ends, line + 1 + _REACH.get(kind, 0))
            elif self._is_retold(line, part_ends):
                self._keep(line, Rank.WARNING, self._worth(line))

    def _bonuses(self) -> dict[int, int]:
        """Order evidence for when it cannot all be shown: totals first, second mentions last."""
        bonuses = {}
        messages = set()
        tests: dict[str, int] = {}
        for line, (kind, text) in enumerate(zip(self._kinds, self._stretch.texts, strict=True)):
            if kind in (Kind.EXIT, Kind.SUMMARY) and line > len(self._kinds) - CROWD:
                bonuses[line] = _DECISIVE
            elif kind is Kind.DIAGNOSTIC:
                bonuses[line] = -_DECISIVE * (text in messages)
                messages.add(text)
            elif kind is Kind.TEST and (name := _TEST_NAME.search(text)):
                if name[0] in tests:
                    bonuses[tests[name[0]]] = -_DECISIVE
                tests[name[0]] = line
        return bonuses

    def _is_sequel(self, line: int) -> bool:
        """Tell whether the line after a failure may go on with its story."""
        is_unread = line < len(self._kinds) and self._kinds[line] in (Kind.PLAIN, Kind.SUSPECT)
        return is_unread and not self._stretch.earlier[line] and not self._is_crowded(line)

    def _interim_summaries(self) -> set[int]:
        """Of a crowd of summaries, one for each package, return the early ones with no failure."""
        lines = [line for line, kind in enumerate(self._kinds) if kind is Kind.SUMMARY]
        early = lines[:-_LAST_LINES] if len(lines) >= CROWD else []
        return {line for line in early if not _COUNTS_FAILURES.search(self._stretch.texts[line])}

    def _is_retold(self, line: int, part_ends: int) -> bool:
        """Tell whether a repeated line is a part of a new failure, and not only an echo."""
        sayings, earlier = self._stretch.sayings, self._stretch.earlier
        if sayings[line] in (*sayings[max(line - 2, 0) : line], *sayings[line + 1 : line + 3]):
            return False
        return line < part_ends and earlier[line] < _RETELLINGS

    def _keep_ends(self) -> None:
        said = [line for line, kind in enumerate(self._kinds) if kind is not Kind.BLANK]
        ends = [] if self._stretch.first else said[:_FIRST_LINES]
        if said and not self._stretch.lines_after:
            ends += said[-_LAST_LINES:]
            if not self._is_echo(said[-1]):
                self._keep(said[-1], Rank.WARNING, _DECISIVE)
        for line in ends:
            if not (self._kinds[line] in _NOISE or self._is_crowded(line) or self._is_echo(line)):
                self._keep(line, Rank.CONTEXT, _POSSIBLE)

    def _is_crowded(self, line: int) -> bool:
        return len(self._stretch.census.group_of[line]) >= CROWD

    def _is_echo(self, line: int) -> bool:
        times = self._stretch.earlier[line]
        return times >= (1 if self._kinds[line] >= Kind.WARNING else _RETELLINGS)

    def _telling(self) -> Iterator[int]:
        """Yield the lines that are not routine: no success, no heading of one, and in no crowd."""
        kinds = self._kinds
        for line, kind in enumerate(kinds):
            is_routine = kind in _NOISE or Kind.PASSED in kinds[line + 1 : line + 2]
            if not is_routine and (self._points[line] > 0 or not self._is_crowded(line)):
                yield line

    def _keep_causes(self, lines: Iterable[int], least: int) -> None:
        for line in lines:
            points = self._points[line]
            if points >= least and not self._is_echo(line):
                rank = Rank.WARNING if points >= _POSSIBLE else Rank.CONTEXT
                self._keep(line, rank, self._worth(line))

    def _keep_rare(self, lines: Iterable[int]) -> None:
        after = len(self._kinds) + self._stretch.lines_after
        for line in lines:
            # Where all is rare, as in prose, the two ends are read first.
            from_an_end = min(self._stretch.first + line, after - line)
            is_suspect = self._kinds[line] is Kind.SUSPECT
            self._keep(line, Rank.CONTEXT, _POSSIBLE - (0 if is_suspect else from_an_end))

    def _keep_odd(self) -> None:
        for line in self._stretch.census.odd():
            if self._kinds[line] not in _NOISE:
                self._keep(line, Rank.WARNING, _PROBABLE)

    def _keep_crowds(self) -> None:
        """Show what a log is mostly made of. In a compiler's output that is only quoted source."""
        texts, groups = self._stretch.texts, self._stretch.census.groups
        if self._stretch.first or Kind.DIAGNOSTIC in self._kinds:
            return
        crowds = [
            crowd
            for crowd, (first, *others) in groups.items()
            if len(others) >= _RETELLINGS and self._kinds[first] < Kind.WARNING
            if texts[first][:1].strip()
        ]
        self.crowds = sorted(crowds, key=lambda crowd: -len(groups[crowd]))[:_CROWDS]
        for crowd in self.crowds:
            self._keep(groups[crowd][0], Rank.CONTEXT, _POSSIBLE)


def _is_dotted(kinds: Sequence[Kind]) -> bool:
    return Kind.PASSED in kinds and Kind.SUMMARY in kinds[-CROWD:]
