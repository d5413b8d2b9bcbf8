"""Parses a task into words, identifiers and source locations."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Final, NamedTuple

from brevi import stemming

LONGEST_TASK: Final = 200_000
"""In characters. The middle of a longer task is skipped."""

_MOST_TERMS: Final = 48
_LONGEST_WORD: Final = 80

# Function words, and words such as "fix" that say what to do but not where.
_STOP_WORDS: Final = """
    a about after again all also an and another any are as at be because been before being better
    but by can could did do does doesn doing don each etc for from had has have how i if in instead
    into is isn it its just like make may me more most my need no not now of on only or other our
    out over please properly correctly re same should so some still such than that the their them
    then there these they this those to too up us use using via vs was we were what when where
    whether which while who why will with without won would you your
    add added adds allow avoid bug chore ensure feat feature fix fixed fixes fixing implement
    improve improvement issue minor refactor support tweak typo update updated
    traceback recent
"""

_WORD: Final = re.compile(r"[\w$]+")
_PART: Final = re.compile(r"[A-Z]+s?(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d{3,}|[^\W\d_a-zA-Z]+")
_LOOKS_LIKE_CODE: Final = re.compile(r"[^\W_]_+[^\W_]|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|^[_$]+\w")
_IN_CODE: Final = re.compile(r"(?<=[\w)]\.)\w+|\b\w+(?=\(\))|(?<=`)\w+")
_NOISE: Final = re.compile(r"\bhttps?://\S+|#\d+|\b0x[0-9a-f]+\b|\b(?:line |:)\d+")
_VERSION: Final = re.compile(r"\bv?\d{1,4}\.\d{1,4}\.\d{1,4}\w*")
_PLACE: Final = re.compile(
    r"(?:\bat (?:[\w.@-]+/)*(?P<package>(?:\w+\.)+)[\w$]+\.[\w$<>]+\()?"
    r"(?<![\w@$.\\/-])(?P<path>[\w@$.\\/-]{1,400}\.[a-z]{1,6})(?!\w)"
    r"(?:(?:\", line |:line | on line |:|\(|#L)(?P<line>\d{1,9}))?"
)
_FUNCTION: Final = re.compile(
    r"\", line \d+, in (\w+)"  # Python
    r"|^\s*+at (?:async )?[\w$.@/-]*?(?<![\w$])([\w$]++) ?\("  # Node, Java, Kotlin, C#
    r"|:\d++:in [`'](?:[\w:]++[#.])?(\w++[?!=]?)'"  # Ruby
    r"|^\s*+#\d++ ++(?:0x\w++ in )?(?:\w++::)*+(\w++)[ (]"  # gdb and the sanitizers
)
_FUNCTION_ABOVE: Final = re.compile(
    r"\S*\.(\w++)\([^()]*\)\Z"  # Go
    r"|\s*+\d++: .*::(\w++)\Z"  # Rust
)
"""Matches a function's name on the line above its location."""
_PLACE_BELOW: Final = re.compile(r".*\.go:|\s++at .*\.rs:")
_DEPENDENCY: Final = re.compile(
    r"/(?:\w+-packages|node_modules|pkg/mod|lib/python[\d.]+|gems/[\w-]+-\d[^/]*|vendor"
    r"|\.cargo|rustc/[0-9a-f]+|\.build/checkouts)/"
)
_USUAL_FOLDERS: Final = frozenset({"src", "lib", "dist", "internal", "Sources"})


class Place(NamedTuple):
    path: str
    line: int
    """0 stands for the whole file."""
    is_certain: bool
    """Whether no other file of the project fits what was written."""
    function: str = ""
    """The function's name, if a stack frame gives one."""


class Task(NamedTuple):
    terms: tuple[str, ...]
    """The stems of the words and of the parts of identifiers."""
    words: tuple[str, ...]
    """The words as they were written."""
    identifiers: tuple[str, ...]
    """The words that look like code: `max_age`, `toJSON`."""
    places: tuple[Place, ...]
    """The innermost frame first."""


def read_task(text: str, paths: Iterable[str]) -> Task:
    half = LONGEST_TASK // 2
    text = text if len(text) <= LONGEST_TASK else f"{text[:half]}\n{text[-half:]}"
    lines = text.splitlines()
    if "most recent call last" in text:
        lines.reverse()
    places = tuple(dict.fromkeys(_places(lines, paths)))
    # A frame's file is already identified, so its folders would only add noise.
    prose = _NOISE.sub(" ", _PLACE.sub(_without_folders, "\n".join(lines)))
    prose = _VERSION.sub(" version ", prose)
    said = [word for word in _WORD.findall(prose) if len(word) <= _LONGEST_WORD]
    words = tuple(dict.fromkeys(said))[: 4 * _MOST_TERMS]
    empty = frozenset(_STOP_WORDS.split()).difference(_IN_CODE.findall(prose))
    parts = [part.lower() for word in words for part in _PART.findall(word)]
    stems = dict.fromkeys(stem(part) for part in parts if part not in empty and len(part) > 1)
    identifiers = [word for word in words if _LOOKS_LIKE_CODE.search(word)]
    return Task(tuple(stems)[:_MOST_TERMS], words, tuple(identifiers[:_MOST_TERMS]), places)


@lru_cache(maxsize=1 << 17)
def terms_of(text: str) -> frozenset[str]:
    return frozenset(stem(part.lower()) for part in _PART.findall(text))


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    return stemming.stem(word)


def _without_folders(place: re.Match[str]) -> str:
    return re.split(r"[\\/]", place[0])[-1] if place["line"] else place[0]


def _places(lines: Iterable[str], paths: Iterable[str]) -> Iterator[Place]:
    by_name = defaultdict(list)
    for path in paths:
        by_name[path.rpartition("/")[2]].append(path)
    for before, line in pairwise(("", *lines)):
        named = _FUNCTION.search(line) or (
            _PLACE_BELOW.match(line) and _FUNCTION_ABOVE.match(before)
        )
        function = "".join(named.groups("")) if named else ""
        for found in _PLACE.finditer(line):
            folders = (found["package"] or "").replace(".", "/")
            written = folders + re.sub(r"[\\/]+", "/", found["path"])
            fitting = _fitting(written, by_name[written.rpartition("/")[2]])
            for path in fitting:
                yield Place(path, int(found["line"] or 0), len(fitting) == 1, function)


def _fitting(written: str, namesakes: list[str]) -> list[str]:
    """Return the files whose paths share the longest suffix with `written`.

    A trace may come from another folder or machine, so the start of its paths differs.
    """
    parts = [part for part in reversed(written.split("/")) if part.strip(".")]
    # A dependency's `src/lib.rs` is not the project's, but an installed copy of the project is.
    is_installed = bool(_DEPENDENCY.search("/" + written))
    shared = {}
    for path in namesakes:
        own = path.split("/")[::-1]
        pairs = list(zip(parts, own, strict=False))
        common = next((at for at, (a, b) in enumerate(pairs) if a != b), len(pairs))
        if is_installed:
            fits = not _USUAL_FOLDERS.issuperset(own[1:common])
        else:
            fits = common > 1 or common == len(pairs)
        if fits:
            shared[path] = common, common == len(own)
    return [path for path, fit in shared.items() if fit == max(shared.values())]
