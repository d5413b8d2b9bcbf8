"""The general reducer: summarises test runs, builds, logs and any text of no other shape.

It keeps each distinct line of evidence once. If something failed, it adds the lines that
`relevance` scores as likely causes. It also keeps the first and last lines, the rare lines and
outliers, and one line of each frequent cluster, with a count (see `templates`). Of many
failures with one cause, it keeps one report and the tests' names (see `causes`).
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Final

from brevi.output import relevance
from brevi.output.causes import shared_causes
from brevi.output.chunks import Chunk, chunks
from brevi.output.clip import around
from brevi.output.evidence import NOTABLE, Kind, error_spans, kind_of, lines_of
from brevi.output.lines import Lines
from brevi.output.marks import WIDTHS, Keep, Mark, Note, Rank, Repeats, Request, Span
from brevi.output.regexes import lazy
from brevi.output.templates import FREQUENT

# These are scores from `relevance`: -200 is about 1 chance in 8, -450 1 in 90, -900 1 in 8,000.
_PROBABLE: Final = -200
_POSSIBLE: Final = -450
_REMOTE: Final = -900
_DECISIVE: Final = 3000
_PENALTY_PER_DOUBLING: Final = 35
"""Longer lines score lower, because they use more of the budget."""

_NOISE: Final = frozenset((Kind.BLANK, Kind.PASSED, Kind.PROGRESS))
_FAILED: Final = frozenset((Kind.DIAGNOSTIC, Kind.FAILURE, Kind.TEST, Kind.EXIT))

_COUNTS_FAILURES: Final = lazy(r"(?i)[1-9]\d* (?:fail|err)|(?:fail|err)\w*[:=] ?[1-9]")
_TEST_NAME: Final = lazy(r"\b[Tt]est(?!s?[/\\])\w++(?![.:]+\w)(?:\[.*?\]|/\S+)?")

_FIRST_LINES: Final = 2
_LAST_LINES: Final = 5
_MESSAGE_LINES: Final = 5
_MOST_FREQUENT_SHOWN: Final = 8
_MOST_REPEATS_SHOWN: Final = 3
"""How often a line is shown again, where it is a part of another failure."""
_REACH: Final = {Kind.TEST: 25, Kind.DIAGNOSTIC: 6}
"""How many of the lines after a failure may be a part of it."""
_MOST_COUNTED: Final = 100_000


def fits(lines: Lines, request: Request) -> bool:
    return True


def marks(lines: Lines, request: Request) -> Iterator[Mark]:
    repeats = _RepeatCounts()
    for chunk in chunks(lines, only_exact_repeats=not request.budget):
        selection = _Selection(chunk, request.exit_code)
        if request.budget:
            yield from selection.fold_shared_causes()
        for line, (rank, score) in selection.lines.items():
            at = chunk.first + line
            is_long = request.budget and len(chunk.texts[line]) > 400
            yield Keep(rank, score, at, _spans(lines[at], rank) if is_long else ())
        repeats.add(chunk, selection)
    yield from repeats.marks()


def reports_failure(lines: Lines) -> bool:
    return any(kind_of(text) in _FAILED for text in lines)


def _spans(text: str, rank: Rank) -> tuple[Span, ...]:
    """Return the parts to show of a long line whose error is too far in to be seen at an end."""
    width = WIDTHS[rank]
    inner = [span for span in error_spans(text) if span[0] > width // 2]
    return around(text, [*inner, (len(text), len(text))], width) if inner else ()


class _RepeatCounts:
    """Counts, over all chunks, how many cut lines repeat each line that is shown."""

    def __init__(self) -> None:
        self._firsts: dict[int, int] = {}
        self._frequent: dict[str, int] = {}
        self._others: Counter[int] = Counter()

    def add(self, chunk: Chunk, selection: _Selection) -> None:
        groups = chunk.clusters.groups
        self._frequent |= {key: chunk.first + groups[key][0] for key in selection.frequent}
        for key, first in self._frequent.items():
            self._others[first] += sum(line not in selection.lines for line in groups.get(key, ()))

        for line in lines_of(chunk.kinds, NOTABLE):
            if len(chunk.texts[line].strip()) < 3 or line in selection.folded:
                continue
            fingerprint = chunk.fingerprints[line]
            if fingerprint in self._firsts:
                self._others[self._firsts[fingerprint]] += line not in selection.lines
            elif len(self._firsts) < _MOST_COUNTED:
                self._firsts[fingerprint] = chunk.first + line

    def marks(self) -> Iterator[Repeats]:
        return (Repeats(line, others + 1) for line, others in self._others.items() if others)


class _Selection:
    """Selects the lines of a chunk to show, each with its rank and score."""

    def __init__(self, chunk: Chunk, exit_code: int | None) -> None:
        self._chunk = chunk
        self._kinds = kinds = chunk.kinds
        self.lines: dict[int, tuple[Rank, int]] = {}
        self.frequent: list[str] = []
        """The keys of the clusters whose first line is shown with a count."""
        self.folded: set[int] = set()
        """The lines that are cut because another failure's report stands for them."""

        has_failed = bool(exit_code) or not _FAILED.isdisjoint(kinds)
        is_test_run = kinds.count(Kind.PASSED) > FREQUENT or _is_dotted(kinds)
        self._is_failed_job = has_failed and exit_code != 0 and kinds.count(Kind.COMMAND) >= 3
        self._scores = relevance.scores(chunk) if has_failed else [_POSSIBLE] * len(kinds)

        self._keep_evidence()
        self._keep_ends()
        if self._is_failed_job:
            # In a failed CI job any line may be the cause, so fill the budget with the likeliest.
            self._keep_causes(range(len(kinds)), _REMOTE)
            return
        new = (line for line in chunk.clusters.rare() if not chunk.earlier[line])
        rare = [line for line in new if kinds[line] not in _NOISE]
        if has_failed:
            self._keep_causes(self._candidate_causes(), _POSSIBLE)
            self._keep_causes((line for line in rare if kinds[line] is Kind.SUSPECT), _REMOTE)
        if is_test_run:
            # Most rare lines of a test run are its banner and the names of its suites.
            tests = list(lines_of(kinds, {Kind.PASSED}))
            amid = [line for line in rare if tests[0] < line < tests[-1]]
            self._keep_rare(amid if len(amid) <= _LAST_LINES else [])
        else:
            self._keep_rare(rare)
            self._keep_outliers()
            self._keep_frequent()

    def fold_shared_causes(self) -> list[Note]:
        """Cut the reports that repeat another's cause, and return the notes that count them."""
        causes, reports = shared_causes(self._chunk.texts, self._kinds)
        if not causes:
            return []
        messages = [report.message[:_MESSAGE_LINES] for report in reports]
        for line in chain(*messages, *(cause.names for cause in causes)):
            if not self._chunk.earlier[line]:
                self._keep(line, Rank.EVIDENCE, self._line_score(line))
        self.folded.update(*(cause.redundant for cause in causes))
        for line in self.folded & self.lines.keys():
            rank, score = self.lines.pop(line)
            if self._is_failed_job:
                # A job's log fills the budget anyway, so these lines only lose their rank.
                self.lines[line] = min(rank, Rank.WARNING), score
        # If the names do not all fit, they must not crowd out the reports.
        for line in chain.from_iterable((*report.name, *report.body) for report in reports):
            if line in self.lines:
                rank, score = self.lines[line]
                self.lines[line] = rank, score + _DECISIVE // 2
        text = "{} more tests failed with this error"
        return [
            Note(
                Rank.EVIDENCE, _DECISIVE, self._chunk.first + cause.last, text.format(cause.others)
            )
            for cause in causes
        ]

    def _keep(self, line: int, rank: Rank, score: int) -> None:
        self.lines[line] = max((rank, score), self.lines.get(line, (rank, score)))

    def _line_score(self, line: int) -> int:
        doublings = (len(self._chunk.texts[line]) // 16).bit_length()
        return self._scores[line] - _PENALTY_PER_DOUBLING * doublings

    def _keep_evidence(self) -> None:
        earlier = self._chunk.earlier
        interim, bonuses = self._interim_summaries(), self._bonuses()
        part_ends = 0
        for line in lines_of(self._kinds, NOTABLE):
            if line in interim:
                continue
            kind = self._kinds[line]
            if not earlier[line]:
                rank = Rank.WARNING if kind is Kind.WARNING else Rank.EVIDENCE
                self._keep(line, rank, self._line_score(line) + bonuses.get(line, 0))
                if kind in _FAILED and self._continues_failure(line + 1):
                    self._keep(line + 1, Rank.WARNING, _POSSIBLE)
                part_ends = max(part_ends, line + 1 + _REACH.get(kind, 0))
            elif self._repeats_in_new_failure(line, part_ends):
                self._keep(line, Rank.WARNING, self._line_score(line))

    def _bonuses(self) -> dict[int, int]:
        """Return score adjustments that put totals first and second mentions of a failure last."""
        bonuses = {}
        messages = set()
        tests: dict[str, int] = {}
        for line in lines_of(self._kinds, {Kind.EXIT, Kind.SUMMARY, Kind.DIAGNOSTIC, Kind.TEST}):
            kind, text = self._kinds[line], self._chunk.texts[line]
            if kind in (Kind.EXIT, Kind.SUMMARY) and line > len(self._kinds) - FREQUENT:
                bonuses[line] = _DECISIVE
            elif kind is Kind.DIAGNOSTIC:
                bonuses[line] = -_DECISIVE * (text in messages)
                messages.add(text)
            elif kind is Kind.TEST and (name := _TEST_NAME.search(text)):
                if name[0] in tests:
                    bonuses[tests[name[0]]] = -_DECISIVE
                tests[name[0]] = line
        return bonuses

    def _continues_failure(self, line: int) -> bool:
        """Return whether the line after a failure may be the rest of its message."""
        is_unread = line < len(self._kinds) and self._kinds[line] in (Kind.PLAIN, Kind.SUSPECT)
        return is_unread and not self._chunk.earlier[line] and not self._is_frequent(line)

    def _interim_summaries(self) -> set[int]:
        """If there are many summaries, one per package, return the early ones with no failure."""
        lines = list(lines_of(self._kinds, {Kind.SUMMARY}))
        early = lines[:-_LAST_LINES] if len(lines) >= FREQUENT else []
        return {line for line in early if not _COUNTS_FAILURES.search(self._chunk.texts[line])}

    def _repeats_in_new_failure(self, line: int, part_ends: int) -> bool:
        """Return whether a line that was seen before is now part of a different failure."""
        fingerprints, earlier = self._chunk.fingerprints, self._chunk.earlier
        if fingerprints[line] in (
            *fingerprints[max(line - 2, 0) : line],
            *fingerprints[line + 1 : line + 3],
        ):
            return False
        return line < part_ends and earlier[line] < _MOST_REPEATS_SHOWN

    def _keep_ends(self) -> None:
        said = list(lines_of(self._kinds, set(Kind) - {Kind.BLANK}))
        ends = [] if self._chunk.first else said[:_FIRST_LINES]
        if said and not self._chunk.lines_after:
            ends += said[-_LAST_LINES:]
            if not self._is_repeat(said[-1]):
                self._keep(said[-1], Rank.WARNING, _DECISIVE)
        for line in ends:
            if not (
                self._kinds[line] in _NOISE or self._is_frequent(line) or self._is_repeat(line)
            ):
                self._keep(line, Rank.CONTEXT, _POSSIBLE)

    def _is_frequent(self, line: int) -> bool:
        return len(self._chunk.clusters.cluster_of[line]) >= FREQUENT

    def _is_repeat(self, line: int) -> bool:
        times = self._chunk.earlier[line]
        return times >= (1 if self._kinds[line] >= Kind.WARNING else _MOST_REPEATS_SHOWN)

    def _candidate_causes(self) -> Iterator[int]:
        """Yield the lines that are not noise, a passing test's heading or in a frequent cluster."""
        kinds, clusters = self._kinds, self._chunk.clusters.cluster_of
        for line in lines_of(kinds, set(Kind) - _NOISE):
            is_candidate = self._scores[line] > 0 or len(clusters[line]) < FREQUENT
            if is_candidate and Kind.PASSED not in kinds[line + 1 : line + 2]:
                yield line

    def _keep_causes(self, lines: Iterable[int], least: int) -> None:
        for line in lines:
            score = self._scores[line]
            if score >= least and not self._is_repeat(line):
                rank = Rank.WARNING if score >= _POSSIBLE else Rank.CONTEXT
                self._keep(line, rank, self._line_score(line))

    def _keep_rare(self, lines: Iterable[int]) -> None:
        after = len(self._kinds) + self._chunk.lines_after
        for line in lines:
            # If every line is rare, as in prose, those nearest the start and the end win.
            from_an_end = min(self._chunk.first + line, after - line)
            is_suspect = self._kinds[line] is Kind.SUSPECT
            self._keep(line, Rank.CONTEXT, _POSSIBLE - (0 if is_suspect else from_an_end))

    def _keep_outliers(self) -> None:
        for line in self._chunk.clusters.outliers():
            if self._kinds[line] not in _NOISE:
                self._keep(line, Rank.WARNING, _PROBABLE)

    def _keep_frequent(self) -> None:
        """Keep one line of each frequent cluster, unless they are a compiler's snippets."""
        texts, groups = self._chunk.texts, self._chunk.clusters.groups
        if self._chunk.first or Kind.DIAGNOSTIC in self._kinds:
            return
        frequent = [
            key
            for key, group in groups.items()
            if len(group) > _MOST_REPEATS_SHOWN and self._kinds[group[0]] not in NOTABLE
            if texts[group[0]][:1].strip()
        ]
        self.frequent = sorted(frequent, key=lambda key: -len(groups[key]))[:_MOST_FREQUENT_SHOWN]
        for key in self.frequent:
            self._keep(groups[key][0], Rank.CONTEXT, _POSSIBLE)


def _is_dotted(kinds: Sequence[Kind]) -> bool:
    return Kind.PASSED in kinds and Kind.SUMMARY in kinds[-FREQUENT:]
