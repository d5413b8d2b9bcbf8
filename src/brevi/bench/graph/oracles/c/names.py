"""Joins the names of all translation units into a key of names."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence, Set

from brevi.bench.graph.names import Declaration, Name

_WORD = re.compile(rb"\w+")


class Names:
    """A name's answers are the definitions of what it denotes, or else its declarations."""

    def __init__(self, paths: Set[str], text: Callable[[str], bytes]) -> None:
        self._paths, self._text = paths, text
        self._declarations: dict[str, set[Declaration]] = defaultdict(set)
        self._definitions: dict[str, set[Declaration]] = defaultdict(set)
        self._uses: set[tuple[Name, str]] = set()
        """Each with the USR to look up in other units, if its own unit has no definition."""

    def add(self, rows: Sequence[list[str]]) -> None:
        # An instantiated member has a USR of its own, but the place of its template's member.
        usrs: dict[tuple[str, ...], str] = {}
        defined: dict[str, set[Declaration]] = defaultdict(set)
        for _, is_definition, given, name, file, line, offset, *spelled in _of_kind("entity", rows):
            if file in self._paths:
                usr = usrs[name, file, offset] = given or f"{file}:{offset}"
                # A name from a macro's body is declared both there and where the macro is used.
                places = {(file, int(line)), (spelled[0], int(spelled[1]))}
                places = {place for place in places if place[0] in self._paths}
                self._declarations[usr] |= places
                if is_definition == "1":
                    defined[usr] |= places
                    self._definitions[usr] |= places
        for _, required, name, file, line, offset, home, _, home_offset in _of_kind("name", rows):
            if not self._is_written(name, file, int(offset)):
                continue
            if home not in self._paths:
                self._uses.add((Name(file, int(line), name, is_required=False, targets=()), ""))
            elif usr := usrs.get((name, home, home_offset), ""):
                use = Name(file, int(line), name, required == "1", tuple(sorted(defined[usr])))
                self._uses.add((use, "" if use.targets else usr))

    def key(self) -> Iterator[Name]:
        for use, usr in self._uses:
            targets = use.targets or self._definitions[usr] or self._declarations[usr]
            yield Name(use.file, use.line, use.name, use.is_required, tuple(sorted(targets)))

    def _is_written(self, name: str, file: str, offset: int) -> bool:
        """A name from a macro's body is reported where the macro is used."""
        word = _WORD.match(self._text(file), offset) if file in self._paths else None
        return word is not None and word[0].decode() == name


def _of_kind(kind: str, rows: Sequence[list[str]]) -> Iterator[list[str]]:
    return (row for row in rows if row[0] == kind)
