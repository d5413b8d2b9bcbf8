"""Finds headers without a build system, and what a file can see through them.

A file's *closure* is itself and all that it includes, directly or not. Each file in it has a
*rank*, by breadth-first order, and a name resolves to the declaration with the lowest.

    main.c includes a.h and b.h, and a.h includes c.h    ranks: main.c 0, a.h 1, b.h 2, c.h 3
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brevi.graph.expressions import (
    NOTHING,
    Expression,
    Import,
    Literal,
    Operation,
    UnionOf,
)
from brevi.graph.languages.c import conditions, library, names, ops
from brevi.graph.paths import join, upward
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.values import Symbol, Unit

INACTIVE_RANK: Final = 1 << 20
"""Files that are only included from inactive branches rank from here on."""

_MAX_INCLUDERS: Final = 8


def proximity(one: str, other: str) -> int:
    """Scores how many leading folders two paths share. The same folder scores highest."""
    left, right = one.split("/")[:-1], other.split("/")[:-1]
    shared = 0
    while shared < min(len(left), len(right)) and left[shared] == right[shared]:
        shared += 1
    return 2 * shared + (left == right)


class Includes(Component):
    @memoised(None)
    def find(self, key: tuple[str, str]) -> str | None:
        """The file that `"name"` or `<name>` refers to from a folder. None if there is a tie."""
        folder, written = key
        name, is_quoted = written[1:-1], written.startswith('"')
        paths = self.files.providers(names.file_key(name))
        if is_quoted and (beside := join(folder, name)) in paths:
            return beside
        ending = "/" + join("", name).replace("../", "")
        fitting = [path for path in paths if f"/{path}".endswith(ending)]
        if not is_quoted and name.removesuffix(".h") in library.HEADERS:
            fitting = [path for path in fitting if f"/{path}".endswith("/include" + ending)]

        def rank(path: str) -> tuple[int, bool, int]:
            is_public = f"/{path}".endswith("/include" + ending)
            return -(proximity(f"{folder}/", path) // 2), not is_public, path.count("/")

        fitting.sort(key=rank)
        if len(fitting) > 1 and rank(fitting[0]) == rank(fitting[1]):
            return None
        return fitting[0] if fitting else None

    @memoised(())
    def _direct(self, path: str) -> tuple[tuple[str, bool], ...]:
        """The files that a file includes directly, each with whether the `#include` is inactive."""
        unit = self.files.unit(path)
        found: list[tuple[str, bool]] = []
        for ref in unit.facts.wildcards:
            node = unit.expressions[ref]
            inactive = False
            if type(node) is Operation and node.name == ops.INACTIVE:
                node, inactive = unit.expressions[node.operands[0]], True
            if type(node) is Import and (header := self.find((unit.folder, node.module))):
                found.append((header, inactive))
        return tuple(found)

    @memoised({})
    def closure(self, unit: Unit) -> dict[str, int]:
        """The rank of a file and of all that it includes, however indirectly, the nearest first."""
        ranks = {unit.path: 0}
        for base in (0, INACTIVE_RANK):
            pending = list(ranks)
            for path in pending:
                for header, inactive in self._direct(path):
                    if header not in ranks and (base or not inactive):
                        ranks[header] = base + len(ranks)
                        pending.append(header)
        return ranks

    @memoised(())
    def includers(self, unit: Unit) -> tuple[Unit, ...]:
        """The first few files that include this one directly."""
        found: list[Unit] = []
        for path in self.files.providers(names.includer_key(unit.path)):
            if len(found) < _MAX_INCLUDERS and any(
                each == unit.path for each, _ in self._direct(path)
            ):
                found.append(self.files.unit(path))
        return tuple(found)

    @memoised(False)
    def has_unknown_header(self, unit: Unit) -> bool:
        """Whether a file includes a header from neither the project nor the C library."""
        for path in self.closure(unit):
            other = self.files.unit(path)
            for node in [other.expressions[ref] for ref in other.facts.wildcards]:
                if type(node) is Import and not self.find((other.folder, node.module)):
                    name = node.module[1:-1].removesuffix(".h")
                    if name not in library.HEADERS and not name.startswith("sys/"):
                        return True
        return False

    def is_missing(self, folder: str, written: str) -> bool:
        """Whether a quoted header is not found, and no library's folder is in its name."""
        name = written[1:-1]
        if written[:1] != '"' or name.removesuffix(".h") in library.HEADERS:
            return False
        first = name.partition("/")[0]
        roots = [each for above in upward(folder) for each in (above, join(above, "include"))]
        return not self.find((folder, written)) and (
            first in (name, ".", "..") or any([self.files.is_folder(join(r, first)) for r in roots])
        )

    def sees(self, unit: Unit, path: str) -> bool:
        """Whether a path is in a file's closure."""
        return path == unit.path or path in self.closure(unit)

    def visible(self, unit: Unit, key: str) -> list[Symbol]:
        """The declarations under a key in a file's closure, the nearest first."""
        paths: Sequence[str] = self.files.providers(key)
        if not paths:
            return []
        ranks = self.closure(unit)
        seen = sorted([path for path in paths if path in ranks], key=ranks.__getitem__)
        return [
            each for path in seen for each in self.files.provided_by(self.files.unit(path), key)
        ]

    def _options(self, unit: Unit, key: str) -> list[Expression]:
        node = unit.expressions[self.files.member(unit.symbol(0), key) or NOTHING]
        return (
            [unit.expressions[each] for each in node.options] if type(node) is UnionOf else [node]
        )

    def is_inactive(self, unit: Unit, symbol: Symbol) -> bool:
        """Whether the default build of a file leaves out a declaration that it sees."""
        rank = self.closure(unit).get(symbol.unit.path, 0)
        return rank >= INACTIVE_RANK or not self.is_built(symbol)

    def is_built(self, symbol: Symbol) -> bool:
        """Whether the default build has a declaration, given what its file's headers define."""
        ref = self.files.member(symbol, names.CONDITION)
        test = symbol.unit.expressions[ref or NOTHING]
        verdict = self._evaluate((symbol.unit, test.text, True)) if type(test) is Literal else None
        return names.INACTIVE not in symbol.declaration.modifiers if verdict is None else verdict

    @memoised(None)
    def _evaluate(self, key: tuple[Unit, str, bool]) -> bool | None:
        """Evaluate a condition with its file's headers. None if they define none of its macros.

        The key's flag says whether to count inactive definitions whose own conditions hold.
        """
        unit, condition = key[0], key[1].encode("latin-1")
        ranks, defined = self.closure(unit), {}
        for name in conditions.macros_in(condition):
            setting = names.setting_key(name.decode())
            for path in self.files.providers(setting):
                if ranks.get(path, INACTIVE_RANK) >= INACTIVE_RANK:
                    continue
                header = self.files.unit(path)
                for option in self._options(header, setting):
                    if type(option) is not Literal:
                        continue
                    if option.name:
                        holds = (
                            key[2]
                            and option.name != key[1]
                            and self._evaluate((header, option.name, False))
                        )
                    else:
                        holds = header is not unit
                    if holds:
                        defined[name] = int(option.text)
        return bool(conditions.evaluate(condition, defined)) if defined else None
