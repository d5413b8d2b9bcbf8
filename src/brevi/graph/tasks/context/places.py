"""Finds the project's files and lines that a task names, as in a stack trace."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import Final, NamedTuple

from brevi.graph.tasks.context.roles import has_common_name

_MOST_PLACES: Final = 100

PLACE: Final = re.compile(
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


def find_places(lines: Sequence[str], paths: Iterable[str]) -> tuple[Place, ...]:
    """Return the places in a text, with the innermost frame first."""
    places = list(_places(lines, paths))
    if any("most recent call last" in line or '", line ' in line for line in lines):
        places.reverse()
    return tuple(islice(dict.fromkeys(places), _MOST_PLACES))


def _places(lines: Iterable[str], paths: Iterable[str]) -> Iterator[Place]:
    by_name = defaultdict(list)
    for path in paths:
        by_name[path.rpartition("/")[2]].append(path)
    for before, line in pairwise(("", *lines)):
        named = _FUNCTION.search(line) or (
            _PLACE_BELOW.match(line) and _FUNCTION_ABOVE.match(before)
        )
        function = "".join(named.groups("")) if named else ""
        for found in PLACE.finditer(line):
            folders = (found["package"] or "").replace(".", "/")
            written = folders + re.sub(r"[\\/]+", "/", found["path"])
            if "/" not in written and not found["line"] and has_common_name(written):
                continue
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
