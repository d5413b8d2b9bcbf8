"""Finds the failed tests that share a cause, so that one traceback can stand for them all.

A *report* is what a runner prints of one failed test, from its heading to the next test:

    ERROR: test_refund (test_shop.Shop.test_refund)     the test's name
      File "test_shop.py", line 35, in test_refund      a place
      File "store.py", line 3, in connect               the *origin*: the innermost place
    RuntimeError: no schema                             the message

Reports have one cause if they have the same message and origin. The origins may differ if they are
in the tests themselves, as after a rename, unless an assertion failed there.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import dropwhile, pairwise, takewhile
from typing import Final, NamedTuple

from brevi.output.evidence import Kind, lines_of
from brevi.output.regexes import lazy
from brevi.output.templates import without_times

_MANY: Final = 5
"""Fewer reports with one cause are all shown."""
_LONGEST_NAME: Final = 6
"""Mocha and Minitest write a test's name on the lines after its heading, and end it with ":"."""

_ENDS_REPORT: Final = frozenset((Kind.PASSED, Kind.COMMAND, Kind.SUMMARY, Kind.EXIT))
_MESSAGES: Final = frozenset((Kind.FAILURE, Kind.DETAIL, Kind.DIAGNOSTIC))

_PLACE: Final = lazy(
    r"\s*+(?:\S+:\d+:(?: in \S+| [\w.]+)? *$|(?:test at|Error Trace:\s*+|\S+) ?\(?\S+:\d+\)?$)"
)
_NO_MESSAGE: Final = lazy(r"\s*+(?:Traceback \(|> |note: |Test: +\t|[_ ]+$|[EF]$)")
_CLOSING: Final = lazy(r"={3,} |FAILURES!|failures:$")
_OWN_PREFIX: Final = lazy(
    r"^\s*+(?:thread '[^']*' (?:\(\d+\) )?|\S+_test\.go:\d+: (?!.*\b(?:got|want|expect)))"
)
"""Matches the part of a message that only says which test it is from, in Rust and Go."""
_ASSERTION: Final = lazy(r"(?i)assert|\bexpect|matcher|opentest4j|comparisonfailure|chai\b")
_IN_A_TEST: Final = lazy(r"(?<![a-z])(?:test|spec)_?(?![a-z])|Tests?\b")
_FOLDERS: Final = lazy(r"[^\s(]*[/\\]")
_COUNTER: Final = lazy(r"^\s*+(?:not ok )?\d+\)? ")


class Cause(NamedTuple):
    """The lines of the reports that share a cause."""

    last: int
    """The last message or place in the first report, which is shown as usual."""
    others: int
    """How many other tests failed."""
    names: list[int]
    """The lines that name them, unless the runner lists them elsewhere."""
    redundant: set[int]
    """The lines of the other reports that are not worth showing."""


class Report(NamedTuple):
    name: range
    body: range
    places: list[int]
    message: list[int]


def shared_causes(texts: Sequence[str], kinds: Sequence[Kind]) -> tuple[list[Cause], list[Report]]:
    """Return the causes of many failures, the commonest first, and the reports left to show."""
    groups: defaultdict[tuple[str, ...], list[Report]] = defaultdict(list)
    listed: list[int] = []
    for report in _reports(texts, kinds):
        if report.message:
            groups[_cause_of(report, texts)].append(report)
        else:
            listed.append(report.name.start)
    causes: list[Cause] = []
    shown: list[Report] = []
    for group in sorted(groups.values(), key=len, reverse=True):
        # Node prints each report twice.
        by_name = {_name_of(report, texts): report for report in reversed(group)}
        if len(by_name) < _MANY:
            shown += group
            continue
        first, *others = group
        shown.append(first)
        known = {_plain(texts[line]) for line in first.body}
        redundant = {
            line
            for name, body, _, message in others
            for line in (*name, *body)
            if line < message[0] or _plain(texts[line]) in known
        }.union(*(report.places for report in others))
        names = [line for report in by_name.values() if report is not first for line in report.name]
        # Only one cause may leave its names to a list, or the reader could not tell them apart.
        if not causes and (mentions := _mentions(by_name.keys(), listed, texts)):
            names = []
            if len(by_name) == len(group):
                redundant.update(line for lines in mentions for line in lines[:-1])
        last = max(first.message + first.places)
        causes.append(Cause(last, len(by_name) - 1, names, redundant - set(names)))
    return causes, shown


def _reports(texts: Sequence[str], kinds: Sequence[Kind]) -> Iterator[Report]:
    headings = list(_headings(texts, kinds))
    for heading, following in pairwise([*headings, len(kinds)]):
        after = range(heading + 1, following)
        ends = (n for n in after if kinds[n] in _ENDS_REPORT or _CLOSING.match(texts[n]))
        stop = next(ends, following)
        start = heading + 1
        for line in range(start, min(heading + _LONGEST_NAME, stop)):
            if kinds[line] not in (Kind.PLAIN, Kind.SUSPECT):
                break
            if texts[line].endswith(":"):
                start = line + 1
                break
        places: list[int] = []
        message: list[int] = []
        for line in range(start, stop):
            kind, text = kinds[line], texts[line]
            if kind is Kind.FRAME or (kind in _MESSAGES and _PLACE.match(text)):
                places.append(line)
            elif kind is Kind.BLANK or _NO_MESSAGE.match(text):
                continue
            elif kind in _MESSAGES or message[-1:] == [line - 1]:
                message.append(line)
        if places and not message:
            # Jest prints the message of a plain `Error` with nothing before it.
            said = dropwhile(lambda line: kinds[line] is Kind.BLANK, range(start, places[0]))
            message += takewhile(lambda line: kinds[line] is not Kind.BLANK, said)
        yield Report(range(heading, start), range(start, stop), places, message)


def _headings(texts: Sequence[str], kinds: Sequence[Kind]) -> Iterator[int]:
    test = Kind.TEST
    for line in lines_of(kinds, {test, Kind.PASSED}):
        if texts[line].startswith("=== RUN"):
            # `go test -v` prints a test's messages before its verdict.
            if not _MESSAGES.isdisjoint(kinds[line + 1 : line + 2]):
                yield line
        # pytest separates a report's frames with a line that looks like a heading.
        elif kinds[line] is test and texts[line].strip("_ "):
            yield line


def _cause_of(report: Report, texts: Sequence[str]) -> tuple[str, ...]:
    message = [_plain(texts[line]) for line in report.message]
    places = [texts[line].strip() for line in report.places]
    if places and report.places[0] < report.message[0]:
        # Python prints the innermost frame last, and its source line after it.
        places = [place for place in reversed(places) if re.search(r'", line \d|:\d', place)]
    if any(map(_ASSERTION.search, message)):
        # Skip the assertion library's frames, but not a test that has such a word in its name.
        own = next((n for n, place in enumerate(places) if not _ASSERTION.search(place)), 0)
        return *message, *places[: own + 1]
    origins = [place for place in places[:1] if not _IN_A_TEST.search(_FOLDERS.sub("", place))]
    return *message, *origins


def _plain(text: str) -> str:
    return without_times(_OWN_PREFIX.sub("", text)).strip()


def _name_of(report: Report, texts: Sequence[str]) -> frozenset[str]:
    return _words(" ".join(texts[line] for line in report.name))


def _words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"_*+[^\W_]\w*", without_times(_COUNTER.sub("", text))))


def _mentions(
    names: Collection[frozenset[str]], listed: Sequence[int], texts: Sequence[str]
) -> list[list[int]]:
    """Return each test's lines in the lists of failures, or nothing if a test is in none.

    A list spells a name in its own way, so only the words that tell the tests apart are compared.
    """
    vocabulary = frozenset.union(*names) - frozenset.intersection(*names)
    lines: defaultdict[frozenset[str], list[int]] = defaultdict(list)
    for line in listed:
        lines[_words(texts[line]) & vocabulary].append(line)
    mentions = [lines[name & vocabulary] for name in names]
    return mentions if all(mentions) and all(name & vocabulary for name in names) else []
