"""Finding headers without a build system, and what a file sees through them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brevi.graph.expressions import (
    NOTHING,
    Declared,
    Expression,
    Import,
    Literal,
    Operation,
    UnionOf,
)
from brevi.graph.languages.c import conditions, library, names, ops
from brevi.graph.paths import join
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.values import Symbol, Unit

DORMANT_RANK: Final = 1 << 20
"""From this rank on, a file is included only by branches that the likeliest build leaves out."""

_INCLUDERS: Final = 8


def nearness(one: str, other: str) -> int:
    """How many folders, from the root, two paths have in common. The same folder counts most."""
    left, right = one.split("/")[:-1], other.split("/")[:-1]
    shared = 0
    while shared < min(len(left), len(right)) and left[shared] == right[shared]:
        shared += 1
    return 2 * shared + (left == right)


class Includes(Component):
    @memoised(None)
    def find(self, key: tuple[str, str]) -> str | None:
        """The file that a header's name, with its quotes or angle brackets, means in a folder."""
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
            return -(nearness(f"{folder}/", path) // 2), not is_public, path.count("/")

        fitting.sort(key=rank)
        if len(fitting) > 1 and rank(fitting[0]) == rank(fitting[1]):
            return None
        return fitting[0] if fitting else None

    @memoised(())
    def _direct(self, path: str) -> tuple[tuple[str, bool], ...]:
        """The files that one includes itself, and whether it does so in a dormant branch."""
        unit = self.files.unit(path)
        found: list[tuple[str, bool]] = []
        for ref in unit.facts.wildcards:
            node = unit.expressions[ref]
            dormant = False
            if type(node) is Operation and node.name == ops.DORMANT:
                node, dormant = unit.expressions[node.operands[0]], True
            if type(node) is Import and (header := self.find((unit.folder, node.module))):
                found.append((header, dormant))
        return tuple(found)

    @memoised({})
    def closure(self, unit: Unit) -> dict[str, int]:
        """The rank of a file and of all that it includes, however indirectly, the nearest first."""
        ranks = {unit.path: 0}
        for base in (0, DORMANT_RANK):
            pending = list(ranks)
            for path in pending:
                for header, dormant in self._direct(path):
                    if header not in ranks and (base or not dormant):
                        ranks[header] = base + len(ranks)
                        pending.append(header)
        return ranks

    @memoised(())
    def includers(self, unit: Unit) -> tuple[Unit, ...]:
        """The first few files that include one themselves."""
        found: list[Unit] = []
        for path in self.files.providers(names.includer_key(unit.path)):
            if len(found) < _INCLUDERS and any(each == unit.path for each, _ in self._direct(path)):
                found.append(self.files.unit(path))
        return tuple(found)

    @memoised(False)
    def has_unknown_header(self, unit: Unit) -> bool:
        """Whether a file includes what is neither the project's nor the C library's."""
        for path in self.closure(unit):
            other = self.files.unit(path)
            for node in [other.expressions[ref] for ref in other.facts.wildcards]:
                if type(node) is Import and not self.find((other.folder, node.module)):
                    name = node.module[1:-1].removesuffix(".h")
                    if name not in library.HEADERS and not name.startswith("sys/"):
                        return True
        return False

    def sees(self, unit: Unit, path: str) -> bool:
        """Whether a file is the other, or includes it however indirectly."""
        return path == unit.path or path in self.closure(unit)

    def visible(self, unit: Unit, key: str) -> list[Symbol]:
        """What a file and its includes offer under a key, the nearest first."""
        paths: Sequence[str] = self.files.providers(key)
        if not paths:
            return []
        ranks = self.closure(unit)
        seen = sorted([path for path in paths if path in ranks], key=ranks.__getitem__)
        return [each for path in seen for each in self.offered_by(self.files.unit(path), key)]

    def offered_by(self, unit: Unit, key: str) -> list[Symbol]:
        options = self._options(unit, key)
        return [unit.symbol(each.declaration) for each in options if type(each) is Declared]

    def _options(self, unit: Unit, key: str) -> list[Expression]:
        node = unit.expressions[self.files.member(unit.symbol(0), key) or NOTHING]
        return (
            [unit.expressions[each] for each in node.options] if type(node) is UnionOf else [node]
        )

    def is_dormant(self, unit: Unit, symbol: Symbol) -> bool:
        """Whether the likeliest build of a file leaves out a declaration that it sees."""
        rank = self.closure(unit).get(symbol.unit.path, 0)
        return rank >= DORMANT_RANK or not self.is_built(symbol)

    def is_built(self, symbol: Symbol) -> bool:
        """Whether the likeliest build has a declaration, given what its file's headers define."""
        ref = self.files.member(symbol, names.CONDITION)
        test = symbol.unit.expressions[ref or NOTHING]
        verdict = self._holds((symbol.unit, test.text, True)) if type(test) is Literal else None
        return names.DORMANT not in symbol.declaration.modifiers if verdict is None else verdict

    @memoised(None)
    def _holds(self, key: tuple[Unit, str, bool]) -> bool | None:
        """None if no header defines a macro of the condition.

        The flag asks for a look at the conditions of the dormant definitions too.
        """
        unit, condition = key[0], key[1].encode("latin-1")
        ranks, defined = self.closure(unit), {}
        for name in conditions.open_names(condition):
            setting = names.setting_key(name.decode())
            for path in self.files.providers(setting):
                if ranks.get(path, DORMANT_RANK) >= DORMANT_RANK:
                    continue
                header = self.files.unit(path)
                for option in self._options(header, setting):
                    if type(option) is not Literal:
                        continue
                    if option.name:
                        holds = (
                            key[2]
                            and option.name != key[1]
                            and self._holds((header, option.name, False))
                        )
                    else:
                        holds = header is not unit
                    if holds:
                        defined[name] = int(option.text)
        return bool(conditions.evaluate(condition, defined)) if defined else None
