"""Summarises a list of files from find, git ls-files, ls, tree or du.

Every folder is counted, and unusual names and the largest files are shown.
"""

from __future__ import annotations

import heapq
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple

from brevi.output import evidence
from brevi.output.lines import Lines
from brevi.output.marks import Keep, Mark, Note, Rank, Request
from brevi.output.regexes import lazy
from brevi.output.shapes.foreign_lines import ForeignLines
from brevi.output.shapes.path_counts import PathCounts, counted
from brevi.output.shapes.sample import more_than, mostly, sample
from brevi.output.shapes.shortlist import MARKER_BYTES, Shortlist, budget_share, cost

_LONGEST_LINE: Final = 1000
_MOST_KINDS: Final = 1000
_FIRST_SHOWN: Final = 5
_LARGEST_SHOWN: Final = 15

_LONG: Final = lazy(
    r"\s*(?:\d+\s+){0,2}[-dlcbps][-rwxsStT]{9}[.+@]?\s+\d+\s+(?:\S+\s+){1,3}?"
    r"(?P<size>\d[\d.,]*[BKMGT]?)\s+"
    r"(?:\S+\s+\S+\s+(?:\d\d?:\d\d|\d{4})|\d{4}-\d\d-\d\d \S+(?: [-+]\d{4})?)"
    r"\s+(?P<name>\S.*)"
)
_SIZED: Final = lazy(
    r"\s*(?P<size>\d[\d.,]*[BKMGT]?)(?:\t(?=\S)| (?=\S*[./]\S*$))(?P<name>[^\t:]+)"
)
_BRANCH: Final = lazy(r"(?P<indent>(?:[│| ][ \xa0]{2} )*)(?:[├└]──|[|`]--) (?P<name>.+)")
_PACKAGE: Final = lazy(r" v?\d+\.\d|@\d|==|: ")
"""Matches a package with a version, to tell a tree of dependencies from a tree of files."""
_FOLDER: Final = lazy(r"(?:[^\s:]+|[^\s:]*/[^:]*):")
_TOTAL: Final = lazy(r"total \d[\d.,]*[BKMGT]?")
_PATH: Final = lazy(r"""(?:[A-Za-z]:(?=[\\/]))?(?!.*  )[^\s:<>|*?{][^:<>|*?\t]*""")
_PLAIN_PATH: Final = lazy(r"[\w.@+-]*+/[\w./@+-]*+")
"""Most lines are like this. Trying it first saves trying each of the other patterns."""
_EXTENSION: Final = lazy(r"(?<=[^/\\])\.[A-Za-z]\w{0,11}$")
_LEFTOVER: Final = lazy(
    r"(?:\.(?:orig|rej|bak|old|tmp|sw[op]|dump|pem|key|env|DS_Store)|~|[/\\]core\.\d+|nohup\.out)$"
)
_UNITS: Final = "BKMGT"


class _Entry(NamedTuple):
    path: str
    size: float | None = None
    heading: int | None = None
    """The line that names its folder, if its own does not."""


def fits(lines: Lines, request: Request) -> bool:
    texts = sample(lines)
    if more_than(len(texts) // 10, (entry is None for entry in _read(texts))):
        return False
    read = list(zip(texts, _read(texts), strict=True))
    names = [text for text, entry in read if isinstance(entry, _Entry)]
    if 2 * len(set(names)) < len(names):
        return False
    if re.match(r"(?:ls|find|fd|tree|du|git ls-files)\b[^|;&]*$", request.command):
        return bool(names)
    has_folders = any(entry is False for _, entry in read)
    return mostly(_is_surely_a_file, names) or (
        has_folders and 2 * sum(map(_is_surely_a_file, names)) > len(names)
    )


def marks(lines: Lines, request: Request) -> Iterator[Mark]:
    foreign, counts = ForeignLines(lines), PathCounts("entry", counts_paths=True)
    shortlist = Shortlist(budget_share(request, 0.15))
    is_small = lines.size <= budget_share(request, 0.3)
    kinds: Counter[str] = Counter()
    examples: dict[str, list[tuple[int, _Entry]]] = {}
    largest: list[tuple[float, int, _Entry]] = []
    last = 0

    def offer(score: int, line: int, entry: _Entry) -> None:
        if shortlist.wants(score):
            shown = [line] if entry.heading is None else [entry.heading, line]
            size = sum(cost(lines[at]) + MARKER_BYTES for at in shown)
            shortlist.offer(score, size, [Keep(Rank.CONTEXT, score, at) for at in shown])

    for line, entry in enumerate(_read(lines)):
        if entry is None:
            foreign.add(line)
        elif is_small:
            yield Keep(Rank.CONTEXT, 0, line)
        elif isinstance(entry, _Entry):
            counts.add(entry.path)
            last = line
            if counts.total <= _FIRST_SHOWN:
                offer(20, line, entry)
            kind = _kind(entry.path)
            if _LEFTOVER.search(entry.path[-16:]):
                offer(40 if kinds[kind] < 3 else 0, line, entry)
            if kind and (kind in kinds or len(kinds) < _MOST_KINDS):
                kinds[kind] += 1
                if kinds[kind] <= 2:
                    examples.setdefault(kind, []).append((line, entry))
            if entry.size:
                push = heapq.heappush if len(largest) < _LARGEST_SHOWN else heapq.heappushpop
                push(largest, (entry.size, -line, entry))

    yield from foreign.marks(request)
    if not counts.total:
        return
    for place, (_, negated, entry) in enumerate(sorted(largest, reverse=True)):
        offer(30 - place, -negated, entry)
    for kind, found in examples.items():
        for line, entry in found if kinds[kind] <= 2 else ():
            offer(10 - kinds[kind], line, entry)
    yield from shortlist
    yield from counts.notes(last, counted(counts.total, "entry"), budget_share(request, 0.25))
    if kinds:
        commonest = ", ".join(f"{kind} ({count:,})" for kind, count in kinds.most_common(12))
        yield Note(Rank.WARNING, 0, last, f"commonest endings: {commonest}")


def _read(texts: Iterable[str]) -> Iterator[_Entry | bool | None]:
    """Yield for each line its entry, False for a heading or divider, or None if it is foreign."""
    folder, heading = "", None
    branches: list[tuple[str, int]] = []
    follows_blank = True
    for line, text in enumerate(texts):
        if len(text) > _LONGEST_LINE:
            yield None
        elif _PLAIN_PATH.fullmatch(text):
            yield _Entry(folder + text, None, heading)
        elif not text or _TOTAL.fullmatch(text):
            yield False
        elif (found := _branch(text)) and not _PACKAGE.search(found["name"]):
            del branches[len(found["indent"]) // 4 :]
            parent, parent_line = branches[-1] if branches else ("", None)
            path = parent + found["name"].partition(" -> ")[0].rstrip("/")
            branches.append((f"{path}/", line))
            yield _Entry(path, None, parent_line)
        elif found := (long := _LONG.fullmatch(text)) or _SIZED.fullmatch(text):
            name = found["name"].partition(" -> ")[0]
            is_dot = long and name in (".", "..")
            yield not is_dot and _Entry(folder + name, _bytes(found["size"]), heading)
        elif text.endswith(":") and _FOLDER.fullmatch(text) and (follows_blank or "/" in text):
            folder, heading = text[:-1].rstrip("/") + "/", line
            yield False
        else:
            yield _Entry(folder + text, None, heading) if _is_path(text) else None
        follows_blank = not text


def _is_path(text: str) -> bool:
    if not _PATH.fullmatch(text):
        return False
    if " " not in text:
        return "/" in text or "\\" in text or not evidence.is_protected(text) or bool(_kind(text))
    has_folder = "/" in text.partition(" ")[0] or "\\" in text.partition(" ")[0]
    is_named = bool(_kind(text)) or (has_folder and text.startswith(("./", "/")))
    return is_named and not evidence.is_protected(text)


def _branch(text: str) -> re.Match[str] | None:
    """Most outputs have no such line, and the pattern is slow to compile."""
    return _BRANCH.fullmatch(text) if "── " in text or "-- " in text else None


def _is_surely_a_file(text: str) -> bool:
    if _LONG.fullmatch(text) or _branch(text):
        return True
    word = found["name"] if (found := _SIZED.fullmatch(text)) else text
    first = word.partition(" ")[0]
    return "/" in first or "\\" in first or bool(_kind(first))


def _kind(path: str) -> str:
    return found[0] if (found := _EXTENSION.search(path[-14:])) else ""


def _bytes(size: str) -> float:
    number = re.sub(r",(?=\d$)", ".", size.rstrip(_UNITS)).replace(",", "")
    try:
        return float(number) * float(1024 ** max(_UNITS.find(size[-1]), 0))
    except ValueError:
        return 0
