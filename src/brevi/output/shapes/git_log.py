"""Summarises `git log` and `git show`: many hashes and subjects, and the first commits whole."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from brevi.output.lines import Lines
from brevi.output.marks import Keep, Mark, Note, Rank, Request
from brevi.output.regexes import lazy
from brevi.output.shapes import git_diff
from brevi.output.shapes.foreign_lines import ForeignLines
from brevi.output.shapes.patch import Patch
from brevi.output.shapes.path_counts import counted
from brevi.output.shapes.sample import mostly, opening, sample
from brevi.output.shapes.shortlist import MARKER_BYTES, Shortlist, budget_share, cost

_GRAPH: Final = "*|/\\_ "
_COMMIT: Final = lazy(r"(?:[*|/\\_.-][*|/\\_. -]{0,200})?(?=commit [0-9a-f]{7,64}(?: \(|$|\t))")
_ONE_LINE: Final = lazy(
    r"(?:[*|/\\_][*|/\\_. -]{0,200})?(?P<hash>[0-9a-f]{7,64}) "
    r"(?! |\*|\W?(?:INFO|DEBUG|WARN|ERROR)|[^()]{0,200}\([^()]{0,80}\d{4}-\d\d-\d\d[^()]{0,40}\d\))"
)
"""Matches `git log --oneline`, but not a checksum, a log with request ids, or `git blame`."""
_FIELD: Final = lazy(r"(?:Author|Commit)(?:Date)?: |Date: |Merge: |Notes.{0,80}:$")
_FILE: Final = lazy(
    r" \S.{0,400} \| +(?:\d|Bin)| \d+ files? changed| (?:create|delete|rename|mode) "
    r"|[ACDMRTU]\d{0,3}\t|[\d-]+\t[\d-]+\t|:\d{6} |[^\s:]*[./][^\s:]*$|---$"
)
"""The lines of `--stat`, `--summary`, `--name-status`, `--numstat`, `--raw` and `--name-only`."""

_SUBJECT_SCORE: Final = 3000
_DETAILED: Final = 3
_WITH_PATCHES: Final = 10
_MOST_DETAILS: Final = 30


def fits(lines: Lines, request: Request) -> bool:
    texts = opening(lines)
    if any(map(_COMMIT.match, texts)):
        if not any(_FIELD.match(text.lstrip(_GRAPH)) for text in texts):
            return False
    else:
        hashes = [found["hash"] for text in texts if (found := _ONE_LINE.match(text))]
        is_hex = not all(map(str.isdigit, hashes))
        if not is_hex or len(set(hashes)) < len(hashes) or not any(map(_ONE_LINE.match, texts[:3])):
            return False
    return mostly(_may_belong, sample(lines))


def _may_belong(text: str) -> bool:
    kinds = _COMMIT, _ONE_LINE, _FIELD, _FILE
    return text[0] in _GRAPH or git_diff.may_belong(text) or any(k.match(text) for k in kinds)


def marks(lines: Lines, request: Request) -> Iterator[Mark]:
    foreign = ForeignLines(lines)
    subjects, details = (
        Shortlist(budget_share(request, 0.25)),
        Shortlist(budget_share(request, 0.12)),
    )
    shown = Patch(lines, budget_share(request, 0.65) if request.budget else float("inf"))
    patch, is_small = shown, lines.size <= budget_share(request, 0.3)
    commits = indent = detail_count = last = 0
    header: int | None = None  # The line of a commit whose subject is still to come.
    is_graph = False

    for line, whole in enumerate(lines):
        text = whole
        if is_graph:
            if whole.lstrip(_GRAPH).startswith("diff --"):
                indent = whole.index("diff --")
            text = whole if whole[:indent].strip(_GRAPH) else whole[indent:]
        if commits and patch.feed(line, text):
            continue
        if commit := (full := _COMMIT.match(whole)) or _ONE_LINE.match(whole):
            commits += 1
            patch.end_file()
            if commits == _WITH_PATCHES + 1:
                patch = Patch(lines, 0)
            patch.score, detail_count = -100 * commits, 0
            indent = commit.end() if full else commit.start("hash")
            is_graph = indent > 0
            header = line if full else None
            if header is None:
                subjects.offer(0, cost(whole), [Keep(Rank.CONTEXT, _SUBJECT_SCORE, line)])
        elif not text.strip(_GRAPH):
            if is_graph and "*" not in text and whole.strip(" |"):
                subjects.offer(0, cost(whole), [Keep(Rank.CONTEXT, _SUBJECT_SCORE, line)])
            continue
        elif not commits or not _is_detail(text, is_graph):
            foreign.add(line)
            continue
        elif header is not None and not _FIELD.match(text.lstrip(_GRAPH)):
            keeps = [Keep(Rank.CONTEXT, _SUBJECT_SCORE, at) for at in (header, line)]
            subjects.offer(0, cost(lines[header]) + cost(whole) + 2 * MARKER_BYTES, keeps)
            header = None
        elif commits <= _DETAILED or lines.size <= budget_share(request, 1):
            detail_count += 1
            is_total = "changed" in text and " | " not in text
            score = -commits - (0 if is_total else detail_count // _MOST_DETAILS * 100)
            details.offer(score, cost(whole), [Keep(Rank.CONTEXT, 2000 + score, line)])
        if is_small:
            yield Keep(Rank.CONTEXT, 0, line)
        last = line

    yield from foreign.marks(request)
    yield from subjects
    yield from details
    yield from shown.marks(f" in the first {_WITH_PATCHES} commits" * (patch is not shown))
    if not subjects.is_complete:
        yield Note(Rank.WARNING, 0, last, f"{counted(commits, 'commit')} in all")


def _is_detail(text: str, is_graph: bool) -> bool:
    if text.startswith("    ") or _FIELD.match(text) or _FILE.match(text):
        return True
    return is_graph and text[0] in _GRAPH
