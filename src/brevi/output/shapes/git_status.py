"""Summarises `git status` in its long, short or porcelain form.

The branch, the state of a merge or a rebase, and each conflict are evidence. A large group of files
is counted by folder.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from brevi.output.lines import Lines
from brevi.output.marks import Keep, Mark, Rank, Request
from brevi.output.regexes import lazy
from brevi.output.shapes.foreign_lines import ForeignLines
from brevi.output.shapes.path_counts import PathCounts, counted
from brevi.output.shapes.sample import mostly, opening, sample
from brevi.output.shapes.shortlist import budget_share, cost

_BRANCH: Final = lazy(
    r"On branch |HEAD detached |Not currently on any branch|(?:interactive )?rebase in progress"
    r"|## \S|# branch\."
)
_STATE: Final = lazy(
    r"Your branch |and have \d|You (?:are|have) |All conflicts fixed|No commits yet|Unmerged paths:"
    r"|(?:Last|Next) commands? |No commands |(?:Cherry-pick|Revert) currently"
    r"|   (?:pick|edit|reword|squash|fixup|exec|drop) "
)
_SECTION: Final = lazy(r"Changes (?:to be|not staged) [a-z ]+:$|(?:Untracked|Ignored) files:$")
_CLOSING: Final = lazy(r"no changes added to commit|nothing (?:added )?to commit")
_ADVICE: Final = lazy(r"  \(.*\)$")
_ENTRIES: Final = (
    lazy(r"\t(?:(?P<state>[a-z ]{6,15}): +)?(?P<path>\S.*)"),
    lazy(r"(?P<state>(?!  )[ MTADRCU]{2}|\?\?|!!) (?P<path>\S.*)"),
    lazy(
        r"(?P<state>[12u] [.MTADRCU]{2}|[?!]) "
        r"(?:[NS]\S{3} (?:[0-9a-f]{6,64} )+(?:[RC]\d+ )?)?(?P<path>\S.*)"
    ),
)
_CONFLICT: Final = lazy(r"both |(?:added|deleted) by |u |U.|.U|AA|DD")
_MOST_GROUPS: Final = 100
_FIRST_SHOWN: Final = 3


class _Group:
    """The files of one section that are in one state."""

    def __init__(self) -> None:
        self.counts = PathCounts("file", counts_paths=True)
        self.lines: list[int] = []
        self.size = self.last = 0


def fits(lines: Lines, request: Request) -> bool:
    texts = sample(lines)
    if any(map(_BRANCH.match, opening(lines))):
        return mostly(
            lambda text: _entry(text) or _rank(text) is not None or _ADVICE.match(text), texts
        )
    return mostly(
        lambda text: text[0] != "\t" and (e := _entry(text)) and _is_path(e["path"]), texts
    )


def marks(lines: Lines, request: Request) -> Iterator[Mark]:
    foreign = ForeignLines(lines)
    groups: dict[tuple[int, str], _Group] = {}
    small = budget_share(request, 0.3 if lines.size <= budget_share(request, 0.3) else 0.1)
    section = -1
    for line, text in enumerate(lines):
        if (rank := _rank(text)) is not None:
            section = line
            yield Keep(rank, 1000, line)
        elif entry := _entry(text):
            state = entry["state"] or ""
            if _CONFLICT.match(state):
                yield Keep(Rank.EVIDENCE, 500, line)
                continue
            key = (section, state) if len(groups) < _MOST_GROUPS else (-1, "")
            group = groups.get(key) or groups.setdefault(key, _Group())
            group.counts.add(
                entry["path"][:1000].rpartition(" -> ")[2].partition("\t")[0].strip('"')
            )
            group.size += cost(text)
            group.last = line
            if group.size <= small:
                group.lines.append(line)
        elif not _ADVICE.match(text):
            foreign.add(line)
        elif re.search("--continue|--abort|conflicts", text):
            yield Keep(Rank.CONTEXT, 100, line)

    yield from foreign.marks(request)
    large = sum(group.size > small for group in groups.values())
    for (_, state), group in groups.items():
        shown = group.lines if group.size <= small else group.lines[:_FIRST_SHOWN]
        yield from (Keep(Rank.CONTEXT, 50 - len(shown).bit_length(), line) for line in shown)
        if group.size > small:
            heading = counted(group.counts.total, "file") + (f' marked "{state}"' if state else "")
            yield from group.counts.notes(group.last, heading, budget_share(request, 0.25) // large)


def _entry(text: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.match(text) for pattern in _ENTRIES)), None)


def _is_path(text: str) -> bool:
    return " " not in text or " -> " in text or text.startswith('"')


def _rank(text: str) -> Rank | None:
    if _BRANCH.match(text) or _STATE.match(text):
        return Rank.EVIDENCE
    return Rank.WARNING if _SECTION.match(text) or _CLOSING.match(text) else None
