"""Reads the stored uses of names, and places each in the text as users count: in characters.

The index counts bytes of the text that the parser read. On a line with a syntax error, recovery
may have moved the code a little. So a name is placed on the nearest word that has its spelling.
"""

from __future__ import annotations

import re
import zlib
from bisect import bisect_right
from collections.abc import Callable, Collection, Container, Iterator
from functools import cached_property
from itertools import accumulate
from typing import Final, NamedTuple, TypeAlias

from brevi.graph import uses
from brevi.graph.answers import Reference
from brevi.graph.conventions.testing import is_test_code
from brevi.graph.edges import MIDDLEWARE, EdgeKind
from brevi.graph.queries.index import Index, Node
from brevi.graph.store.schema import ROUTE_EDGES
from brevi.graph.uses import ROLE_NAMES, Role

Position: TypeAlias = tuple[int, int]
"""A line and a column. Both count from 1, and the column counts characters."""

_WORD: Final = re.compile(r"#?[\w$]+|[-+*/%&|^<>=!~]+|\S")
_SIGILS: Final = "$@#:"
_EVERY_LINE: Final = range(1 << 31)

_USERS: Final = f"""
    SELECT path FROM files WHERE id IN (
        SELECT file FROM used WHERE target = ?1 UNION ALL
        SELECT file FROM flow_uses WHERE target = ?1 UNION ALL
        SELECT file FROM edges WHERE target = ?1
        AND (+kind = {EdgeKind.OVERRIDES:d} OR +{ROUTE_EDGES})
    )
"""
_USES: Final = "SELECT id, compressed FROM files LEFT JOIN uses ON id = file WHERE path = ?"
_FLOW_USES: Final = """
    SELECT line, name_column, role, source, target, evidence FROM flow_uses WHERE file = ?
"""
_OVERRIDES: Final = f"""
    SELECT method.line, name_column, {Role.OVERRIDE}, source, target, evidence
    FROM edges JOIN symbols AS method ON method.id = source AND +method.file = edges.file
    WHERE edges.file = ? AND edges.kind = {EdgeKind.OVERRIDES:d} AND source != target
"""
_ROUTE_LINKS: Final = f"""
    SELECT line, (
        SELECT min(name_column) FROM routing
        WHERE routing.file = edges.file AND routing.line = edges.line
    ), kind, source, target, evidence
    FROM edges WHERE file = ? AND {ROUTE_EDGES} AND evidence != '{MIDDLEWARE}'
"""


class Use(NamedTuple):
    path: str
    line: int
    column: int
    name: str
    """The word as written. It differs from the target's name under an alias, or if implicit."""
    role: int
    source: int
    target: int
    evidence: str


class References:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._files = index.decoded.uses
        self._targets = index.decoded.uses_by_target
        self._ends: dict[tuple[str, int], list[int]] = {}
        """For a line outside ASCII, the byte at which each character ends."""

    def to(
        self,
        targets: Collection[int],
        skipped: Container[str] = (),
        is_wanted: Callable[[uses.UseRow], bool] = bool,
    ) -> list[Use]:
        """Return the uses of any of these symbols, in order of position."""
        rows = (each for target in targets for each in self.rows_to(target, skipped))
        return sorted({self._use(path, *row) for path, row in rows if is_wanted(row)})

    def rows_to(
        self, target: int, skipped: Container[str] = (), *, tests: bool = True
    ) -> list[tuple[str, uses.UseRow]]:
        """Return a symbol's uses as they are stored, each with its path. This reads no source."""
        rows = self._index.connection.execute(_USERS, (target,))
        paths = sorted(p for (p,) in rows if p not in skipped and (tests or not is_test_code(p)))
        self._index.users.update(paths)
        return [(path, row) for path in paths for row in self._by_target(path).get(target, ())]

    def rows_in(self, path: str) -> list[uses.UseRow]:
        """Return a file's uses as they are stored."""
        return self._stored(path).uses

    def stored_in(self, path: str) -> uses.FileUses:
        """Return a file's uses, others and unknown members as they are stored."""
        return self._stored(path)

    def in_file(self, path: str, lines: Container[int] = _EVERY_LINE) -> list[Use]:
        """Return the uses on these lines, in order of position."""
        return sorted({self._use(path, *row) for row in self._stored(path).uses if row[0] in lines})

    def naming(self, path: str, lines: Container[int]) -> Iterator[tuple[Position, uses.UseRow]]:
        """Yield the uses on these lines that write a name, each with the position of that name."""
        is_plain = self._index.text(path).isascii() and path not in self._broken_lines
        for row in [row for row in self._stored(path).uses if row[0] in lines]:
            if is_plain and row[2] != Role.IMPLICIT:
                yield (row[0], row[1] + 1), row
            elif self.is_named(use := self._use(path, *row)):
                yield (use.line, use.column), row

    def others(self, path: str, lines: Container[int]) -> set[Position]:
        return self._positions(path, self._stored(path).others, lines)

    def unknown_members(self, path: str, lines: Container[int]) -> set[Position]:
        return self._positions(path, self._stored(path).unknown_members, lines)

    def settled(self, path: str) -> tuple[set[Position], set[Position], set[Position]]:
        """Return the positions of a file's written uses, its others and its unknown members.

        This is several times quicker than `in_file`, but does not correct a broken line.
        """
        stored = self._stored(path)
        written = [n for row in stored.uses if row[2] != Role.IMPLICIT for n in row[:2]]
        return (
            self._positions(path, written, _EVERY_LINE),
            self._positions(path, stored.others, _EVERY_LINE),
            self._positions(path, stored.unknown_members, _EVERY_LINE),
        )

    def declared_at(self, node: Node) -> Position:
        """Return the position of a symbol's name."""
        column, name = self._place(node.path, node.line, node.name_column, node.name)
        # A name may be in quotes, or have no column.
        nearest = name != node.name and _nearest(
            self._line(node.path, node.line), node.name, column
        )
        return node.line, nearest or column

    def is_named(self, use: Use) -> bool:
        """An implicit call is placed on a word that may have a meaning of its own."""
        return use.role != Role.IMPLICIT or use.name == self._index.node(use.target).name

    def row(self, use: Use) -> Reference:
        source, target = self._index.node(use.source), self._index.node(use.target)
        ends = source.label, target.path, target.line, target.name
        return Reference(*use[:4], ROLE_NAMES[use.role], *ends, use.evidence)

    def _by_target(self, path: str) -> dict[int, list[uses.UseRow]]:
        if path not in self._targets:
            rows: dict[int, list[uses.UseRow]] = {}
            for row in self._stored(path).uses:
                rows.setdefault(row[4], []).append(row)
            self._targets[path] = rows
        return self._targets[path]

    def checksum(self, path: str) -> int:
        """Return a hash of the rows that hold a file's uses. This is quicker than decoding them."""
        execute = self._index.connection.execute
        file, data = execute(_USES, (path,)).fetchone() or (0, None)
        rows = [
            execute(each, (file,)).fetchall() for each in (_OVERRIDES, _ROUTE_LINKS, _FLOW_USES)
        ]
        return zlib.crc32(repr(rows).encode(), zlib.crc32(data or b""))

    def _stored(self, path: str) -> uses.FileUses:
        if path not in self._files:
            execute = self._index.connection.execute
            file, data = execute(_USES, (path,)).fetchone() or (0, None)
            stored = uses.decompress(data) if data else uses.FileUses([], [], [])
            found, routing = stored.uses, self._routing(path, file, stored.uses)
            found += [*execute(_OVERRIDES, (file,)), *routing, *execute(_FLOW_USES, (file,))]
            self._files[path] = stored  # Only now, because a question may be cancelled above.
        return self._files[path]

    def _routing(self, path: str, file: int, named: list[uses.UseRow]) -> Iterator[uses.UseRow]:
        """Yield the requests, and each registration of a handler that does not name it."""
        rows = self._index.connection.execute(_ROUTE_LINKS, (file,)).fetchall()
        known = {(row[0], row[4]) for row in named} if rows else set()
        for line, column, kind, source, target, how in rows:
            if (line, target) not in known:
                role = Role.STRING if kind == EdgeKind.REQUESTS else Role.IMPLICIT
                # The word there, such as `post`, names something else. The use goes after it.
                word = re.match(rb"\w* *", self._line(path, line).encode()[column:])
                yield line, column + (word.end() if word else 0), role, source, target, how

    def _use(
        self, path: str, line: int, column: int, role: int, source: int, target: int, how: str
    ) -> Use:
        place = self._place(path, line, column, self._index.node(target).name)
        return Use(path, line, *place, role, source, target, how)

    def _positions(self, path: str, numbers: list[int], lines: Container[int]) -> set[Position]:
        pairs = iter(numbers)
        places = [at for at in zip(pairs, pairs, strict=True) if at[0] in lines]
        if self._index.text(path).isascii():
            return {(line, column + 1) for line, column in places}
        return {(line, self._characters(path, line, column) + 1) for line, column in places}

    def _place(self, path: str, line: int, column: int, name: str) -> tuple[int, str]:
        """Return the column of a name that is probably spelled `name`, and its real spelling."""
        text = self._line(path, line)
        at = column if text.isascii() else self._characters(path, line, column)
        word = _WORD.match(text, at)
        is_template = text[at - 1 : at] == "$"  # In `"$a$b"`, the second `$` ends the first name.
        if text.startswith(name, at) and (is_template or not word or len(word[0]) <= len(name)):
            return at + 1, name
        if self.is_broken(path, line) and (nearest := _nearest(text, name, at + 1)):
            return nearest, name
        return at + 1, word[0] if word else name

    def is_broken(self, path: str, line: int) -> bool:
        return line in self._broken_lines.get(path, ())

    @cached_property
    def _broken_lines(self) -> dict[str, set[int]]:
        found: dict[str, set[int]] = {}
        query = "SELECT path, line FROM problems JOIN files ON id = file"
        for path, line in self._index.connection.execute(query):
            found.setdefault(path, set()).add(line)
        return found

    def _line(self, path: str, number: int) -> str:
        lines = self._index.lines(path)
        return lines[number - 1] if number <= len(lines) else ""

    def _characters(self, path: str, number: int, size: int) -> int:
        """Count the characters in the first `size` bytes of a line."""
        line = self._line(path, number)
        if line.isascii():
            return size
        if (path, number) not in self._ends:
            self._ends[path, number] = list(accumulate(len(each.encode()) for each in line))
        return bisect_right(self._ends[path, number], size)


def positions(text: str, offset: int, position: Position) -> list[Position]:
    """Return where the index may have a word: a front end places it at its sigil, or after."""
    if text[offset - 1] not in _SIGILS:
        return [position]
    before = text[max(offset - 2, 0) : offset]
    sigils = len(before) - len(before.rstrip(_SIGILS))
    return [(position[0], position[1] - back) for back in range(sigils + 1)]


def _nearest(line: str, name: str, column: int) -> int | None:
    """Return the column of the whole word `name` that is nearest to a column."""
    columns = (found.start() + 1 for found in re.finditer(rf"\b{re.escape(name)}\b", line))
    return min(columns, key=lambda each: abs(each - column), default=None)
