"""Finds the class, function, constant or file that a full name means."""

from __future__ import annotations

from typing import Final

from brevi.graph.languages.php.names import FILE, global_key
from brevi.graph.paths import join, upward
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.values import EXTERNAL, UNKNOWN, External, Module, Symbol, Unit, Value

_TEST_FOLDERS: Final = frozenset({"test", "tests"})


class Globals(Component):
    def find(self, unit: Unit, name: str) -> Value:
        sort, _, rest = name.partition(" ")
        if sort == FILE:
            return self._file(unit, rest)
        candidates = rest.split(" ")
        for candidate in [] if unit.standard else candidates:
            found = self._provided(global_key(sort, candidate))
            if found and candidate != candidates[-1] and not _is_test(unit):
                # Tests replace a global function by declaring one in their subject's namespace.
                found = [each for each in found if not _is_test(each.unit)]
            if found:
                chosen = found[0] if len(found) == 1 else self._nearest(unit, found)
                return self.evaluator.declared(chosen) if chosen else UNKNOWN
        return self.standard(global_key(sort, candidates[-1])) or self.values.make(
            External, candidates[-1]
        )

    @memoised([])
    def _provided(self, key: str) -> list[Symbol]:
        return self.files.provided(key)

    def standard(self, key: str) -> Value | None:
        """A name from a stub. Each vendor's namespace has its own, which is read on first use."""
        vendor, dot, _ = key.rpartition(" ")[2].partition(".")
        for stub in (vendor,) if dot else ("standard", "globals"):
            unit = self.evaluator.standard(stub)
            if unit and (ref := self.files.member(unit.symbol(0), key)):
                return self.evaluator.value(unit, ref)
        return None

    def _nearest(self, unit: Unit, namesakes: list[Symbol]) -> Symbol | None:
        """The one in the asking file, else in a file that it requires, else the nearest."""
        modules = self.evaluator.each(unit, tuple(unit.facts.wildcards))
        required = [each.head[0] for each in modules if type(each) is Module]
        folders = set(upward(unit.folder))
        ranks = [
            (
                each.unit.path == unit.path,
                each.unit.path in required,
                len(folders.intersection(upward(each.unit.folder))),
                each.unit.folder == unit.folder,
                not _is_test(each.unit),
            )
            for each in namesakes
        ]
        top = max(ranks)
        best = [each for each, rank in zip(namesakes, ranks, strict=True) if rank == top]
        return best[0] if best[0].unit is best[-1].unit else None

    def _file(self, unit: Unit, written: str) -> Value:
        """A relative path is tried from the file's folder, then from the project's root."""
        for folder in (unit.folder,) if written.startswith("/") else (unit.folder, ""):
            path = join(folder, written.lstrip("/"))
            if path.endswith((".php", ".phtml")) and self.files.exists(path):
                return self.values.make(Module, (path,))
        return EXTERNAL


def _is_test(unit: Unit) -> bool:
    return not _TEST_FOLDERS.isdisjoint(unit.folder.lower().split("/"))
