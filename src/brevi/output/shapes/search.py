"""Summarises search results from grep, ripgrep and git grep.

Every file's matches are counted. Matches that differ only in numbers form a *group*, shown once. A
match's *use* is the text just before and after the pattern. Definitions come first, then rare uses:
among many `total = cents(row)`, both `def cents(row):` and `map(cents, rows)` are shown.
"""

from __future__ import annotations

import re
import shlex
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Final, NamedTuple

from brevi.output import evidence
from brevi.output.lines import Lines
from brevi.output.marks import Keep, Mark, Rank, Repeats, Request, Span
from brevi.output.regexes import lazy
from brevi.output.shapes.foreign_lines import ForeignLines
from brevi.output.shapes.path_counts import PathCounts, counted
from brevi.output.shapes.sample import more_than, mostly, opening, sample
from brevi.output.shapes.shortlist import MARKER_BYTES, Shortlist, budget_share, cost

_MOST_GROUPS: Final = 30_000
_MOST_CONTEXT: Final = 30
_LONG_LINE: Final = 300
_REACH: Final = 80

_PATH: Final = r"(?:[A-Za-z]:(?=[\\/])|(?:HEAD|main|master|origin/|v\d)[\w./~^-]{0,60}:(?!\d))?"
_NAME: Final = r"""[^\s:"'<>|*?=;#][^:"<>|*?=;\t]{0,400}"""
_NUMBERED: Final = lazy(rf"(?P<path>{_PATH}{_NAME}):(?P<number>\d{{1,9}}):")
_UNNUMBERED: Final = lazy(rf"(?P<path>{_PATH}{_NAME}):(?!:|//|\d+(?:$|[ :])|$)")
_HEADING: Final = lazy(rf"{_PATH}{_NAME}")
_UNDER_HEADING: Final = lazy(r"(?P<number>\d{1,9})(?P<sign>[:=-])")
_EXTENSION: Final = lazy(r"\.[A-Za-z]\w{0,11}(?:\.\d+)*$")
_CONTEXT_PATH: Final = lazy(r"\.\w+-\d+-|\.[a-z]+-(?:\s|[^./\\]*$)")
_DIAGNOSTIC: Final = lazy(
    r"(?:\d+:?)? [^\s*]|in [`']"
    r"|(?:\d+:)?\s*(?:[A-Z]{1,4}\d{3,5} "
    r"|(?i:(?:fatal )?error|warning|note|style)(?::\S|: [A-Z'\"]|\[))"
)
"""Matches what follows `path:line:` in a diagnostic. Source is seldom indented by one space."""

_DEFINITION: Final = lazy(
    r"\b(?:def|class|fn|func|function|struct|enum|trait|interface|type|define|module|impl)\s+"
    r"(?:\([^()]*\)\s*)?\w*$"
)
_SEARCHERS: Final = frozenset({"grep", "egrep", "fgrep", "rg", "ag", "ack", "ugrep"})
_FLAG_WITH_VALUE: Final = lazy(r"-[ABCmgtTf]|--(?:glob|type|context|(?:in|ex)clude(?:-dir)?)")
_WORD: Final = lazy(r"[^\W\d]\w{2,}")
_NEIGHBOURS: Final = lazy(r"(\w*\W{0,3})\0(\w*\W?)")
_LITERAL: Final = lazy(r"\d+")


class _Hit(NamedTuple):
    path: str
    number: int
    """0 if the search printed none."""
    start: int
    """Where the file's own text starts."""
    heading: int | None = None


class _Group:
    """Matches that differ only in numbers. The fields describe the first of them."""

    def __init__(
        self, line: int, heading: int | None, use: str, score: int, spans: tuple[Span, ...]
    ) -> None:
        self.line, self.heading, self.use, self.score, self.spans = line, heading, use, score, spans
        self.context: list[int] = []
        self.times = 1


def fits(lines: Lines, request: Request) -> bool:
    texts = opening(lines, 400)
    if more_than(len(texts) // 5, (hit is None for hit, _ in _read(texts))):
        return False
    hits = [hit for hit, _ in _read(texts) if isinstance(hit, _Hit)]
    if len(hits) < 2:
        return False
    # A search visits each file once, from the top down.
    visits = 1 + sum(a.path != b.path or a.number >= b.number > 0 for a, b in pairwise(hits))
    files = len({hit.path for hit in hits})
    is_plain = not any(hit.number for hit in hits)
    if visits > files + len(hits) // 20 or (is_plain and files < 3 and not searched_for(request)):
        return False
    return mostly(lambda text: _hit(text, "") or _may_be_context(text), sample(lines))


def marks(lines: Lines, request: Request) -> Iterator[Mark]:
    pattern = _pattern(lines, request)
    foreign, counts = ForeignLines(lines), PathCounts("match")
    groups: dict[int, _Group] = {}
    uses: Counter[str] = Counter()
    everything = Shortlist(budget_share(request, 0.4))
    before: deque[int] = deque(maxlen=_MOST_CONTEXT // 2)
    group = path = None
    files = last = 0
    for line, (hit, text) in enumerate(_read(lines)):
        if hit is None:
            foreign.add(line)
            continue
        if everything.is_complete:
            everything.offer(0, cost(text), [Keep(Rank.CONTEXT, 0, line)])
        if not isinstance(hit, _Hit):
            last = line
            if not hit:
                group = None
                before.clear()
            elif not group:
                before.append(line)
            elif len(group.context) < _MOST_CONTEXT:
                group.context.append(line)
            continue
        counts.add(hit.path)
        files += hit.path != path
        key = hash(_LITERAL.sub("0", text[hit.start : hit.start + _LONG_LINE].strip()))
        if key in groups:
            groups[key].times += 1
            group = None
        elif group := _group(line, text, hit, pattern, is_full=len(groups) >= _MOST_GROUPS):
            group.score += hit.path != path
            group.context += before
            if len(groups) < 2 * _MOST_GROUPS:
                groups[key] = group
        if key in groups:
            uses[groups[key].use] += 1
        before.clear()
        path, last = hit.path, line

    yield from foreign.marks(request)
    if everything.is_complete and lines.size <= budget_share(request, 0.4):
        yield from everything
        return
    yield from _best(lines, groups.values(), uses, request)
    heading = f"{counted(counts.total, 'match')} in {counted(files, 'file')}"
    notes = counts.notes(
        last, heading if path else counted(counts.total, "match"), budget_share(request, 0.3)
    )
    yield from notes if path else [next(notes)]


def _best(
    lines: Lines, groups: Iterable[_Group], uses: Counter[str], request: Request
) -> Iterator[Mark]:
    """Yield definitions, then one match of each use from the rarest up, then a second of each."""
    shortlist = Shortlist(budget_share(request, 0.5) if request.budget else float("inf"))
    seen: Counter[str] = Counter()
    for group in groups:
        seen[group.use] += 1
        if seen[group.use] > 3 and group.times > 3 and group.score < 100:
            continue
        score = group.score - 20 * seen[group.use].bit_length() - uses[group.use].bit_length()
        if not shortlist.wants(score):
            continue
        others = group.context + ([] if group.heading is None else [group.heading])
        shown: list[Mark] = [Keep(Rank.CONTEXT, score, line) for line in others]
        shown.append(Keep(Rank.CONTEXT, score, group.line, group.spans))
        size = sum(end - start + 50 for start, end in group.spans) or cost(lines[group.line])
        size += MARKER_BYTES + sum(cost(lines[line]) for line in others)
        if group.times > 1:
            shown.append(Repeats(group.line, group.times))
            size += MARKER_BYTES
        shortlist.offer(score, size, shown)
    return iter(shortlist)


def _group(
    line: int, text: str, hit: _Hit, pattern: re.Pattern[str], *, is_full: bool
) -> _Group | None:
    start, end = found.span() if (found := pattern.search(text, hit.start)) else (hit.start,) * 2
    lead = text[max(hit.start, start - _REACH) : start].lstrip()
    is_definition = _DEFINITION.search(lead) is not None
    if is_full and not is_definition:
        return None
    neighbours = _NEIGHBOURS.search(f"{lead[-20:]}\0{text[end : end + 20]}")
    use = neighbours[0] if neighbours else ""
    spans: tuple[Span, ...] = ()
    if len(text) > hit.start + _LONG_LINE:
        spans = (0, hit.start), (max(hit.start, start - _REACH), min(end, start + _REACH) + _REACH)
    score = 300 if is_definition else 30 * evidence.is_protected(text[hit.start : 1000])
    return _Group(line, hit.heading, use, score, spans)


def _read(texts: Iterable[str]) -> Iterator[tuple[_Hit | bool | None, str]]:
    """Yield each line with its role: a hit, True for context, False for a divider, else None."""
    path, heading = "", None
    following = iter(texts)
    text, line = next(following, None), 0
    while text is not None:
        after = next(following, None)
        role: _Hit | bool | None
        if text in ("--", ""):
            role = False
        elif path and text.startswith((f"{path}-", f"{path}=")) and not _is_sibling(text, path):
            role = True
        elif (under := _UNDER_HEADING.match(text)) and (heading is not None or not path):
            role = under["sign"] != ":" or _Hit(path, int(under["number"]), under.end(), heading)
            if under["sign"] == ":" and _DIAGNOSTIC.match(text, under.end()):
                role = None
        elif role := _hit(text, path):
            path, heading = role.path, None
        elif after and _UNDER_HEADING.match(after) and _HEADING.fullmatch(text) and _is_path(text):
            role, path, heading = False, text, line
        elif after and _starts_context(text, after):
            role = True
        yield role, text
        text, line = after, line + 1


def _hit(text: str, current: str) -> _Hit | None:
    numbered = _NUMBERED.match(text)
    found = numbered or _UNNUMBERED.match(text)
    if not found:
        return None
    path = found["path"]
    if path != current and (not _is_path(path) or _DIAGNOSTIC.match(text, found.end())):
        return None
    if text.startswith(" ", found.end()) and _is_error_message(text, found.end()):
        return None
    if numbered:
        return _Hit(path, int(found["number"]), found.end())
    return _Hit(path, 0, found.end()) if path == current or re.search(r"[./\\]", path) else None


def _is_error_message(text: str, start: int) -> bool:
    return bool(_DIAGNOSTIC.match(text, start)) and evidence.is_protected(text[:1000])


def _is_path(text: str) -> bool:
    if _CONTEXT_PATH.search(text):
        return False
    name = text[max(text.rfind("/"), text.rfind("\\")) + 1 :]
    if _EXTENSION.search(name):
        return " " not in text or text.count(" ") < 6
    return " " not in text and name.lstrip("._")[:1].isalpha()


def _is_sibling(text: str, path: str) -> bool:
    """Tell a hit in `run-tests` from a line of context in `run`."""
    found = _NUMBERED.match(text)
    return bool(found and not found["path"][len(path) + 1 :][:1].isdigit() and _hit(text, ""))


def _starts_context(text: str, after: str) -> bool:
    """Tell whether a line opens with the same path as the next, before that path is known."""
    dash = text.find("-", 1, 400)
    while dash > 0 and after.startswith(text[:dash]):
        if after[dash : dash + 1] in ("-", ":") and _EXTENSION.search(text, 0, dash):
            return " " not in text[:dash] or "/" in text[:dash]
        if after[dash : dash + 1] in ("-", ":") and re.match(r"-\d+-", text[dash : dash + 12]):
            return _is_path(text[:dash])
        dash = text.find("-", dash + 1, 400)
    return False


def _may_be_context(text: str) -> bool:
    return text == "--" or bool(re.match(r"\d+[:=-]|\S+-|\S+$", text))


def searched_for(request: Request) -> list[str]:
    """Return what the command's last search looks for."""
    try:
        words = shlex.split(request.command)
    except ValueError:
        return []
    starts = [at for at, word in enumerate(words) if word.rpartition("/")[2] in _SEARCHERS]
    pairs = list(pairwise(words[starts[-1] :])) if starts else []
    named = [word for flag, word in pairs if flag in ("-e", "--regexp")]
    free = (word for flag, word in pairs if not _FLAG_WITH_VALUE.fullmatch(flag))
    return named or [word for word in free if not word.startswith("-")][:1]


def _pattern(lines: Lines, request: Request) -> re.Pattern[str]:
    """Return a pattern of the searched words. The user's own is not run, as it may be slow."""
    branches = (part for pattern in searched_for(request) for part in pattern.split("|"))
    runs = (re.findall(r"\w+", re.sub(r"\\.|\[[^][]*]", " ", branch)) for branch in branches)
    if words := [max(run, key=len) for run in runs if run]:
        return re.compile("|".join(map(re.escape, words)), re.IGNORECASE)
    texts = {text[hit.start :] for hit, text in _read(sample(lines)) if isinstance(hit, _Hit)}
    shared = Counter(word for text in texts for word in set(_WORD.findall(text.lower())))
    # The pattern may be part of a word, so the commonest words are also counted inside others.
    commonest = sorted(shared, key=lambda word: (-shared[word], word))[:20]
    word = max(commonest, key=lambda w: (sum(w in t.lower() for t in texts), len(w)), default="")
    return re.compile(re.escape(word), re.IGNORECASE)
