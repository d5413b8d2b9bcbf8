"""Finds the files that `require` loads (Ruby's *features*), and their top-level functions."""

from __future__ import annotations

from typing import Final

from brevi.graph.expressions import Import
from brevi.graph.languages.ruby import names
from brevi.graph.paths import join
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.values import Unit, Value

_LOAD_PATH: Final = ("lib", "test", "spec", "src", "")
"""The names of the folders that a gem or a test runner puts on the load path; "" is the root."""


class Features(Component):
    @memoised("")
    def find(self, key: tuple[str, str]) -> str:
        """The file that a feature means in a folder, or "" if it is not the project's."""
        folder, feature = key
        file = feature.removesuffix(".rb") + ".rb"
        if feature.startswith("."):
            path = join(folder, file)
            return path if self.files.exists(path) else ""
        found: list[tuple[int, str]] = []
        for path in self.files.providers(names.FEATURE.key(file[:-3].rpartition("/")[2])):
            root = f"/{path}".removesuffix(f"/{file}")
            gem, _, name = root.rpartition("/")
            if len(root) <= len(path) and name in _LOAD_PATH:
                found.append((-len(gem) if f"/{folder}/".startswith(gem + "/") else 1, path))
        return min(found)[1] if found else ""

    @memoised(frozenset())
    def _loaded(self, start: Unit) -> frozenset[str]:
        seen = {start.path}
        pending = [start]
        for unit in pending:
            for ref in unit.facts.wildcards:
                node = unit.expressions[ref]
                path = self.find((unit.folder, node.module)) if type(node) is Import else ""
                if path and path not in seen:
                    seen.add(path)
                    pending.append(self.files.unit(path))
        return frozenset(seen)

    def function(self, unit: Unit, name: str, *, must_be_loaded: bool) -> Value | None:
        """A top-level function is global, but only once its file has been loaded."""
        homes = list(
            dict.fromkeys(each.unit for each in self.files.provided(names.FUNCTION.key(name)))
        )
        if not homes:
            return None
        loaded = [unit] if unit in homes else [e for e in homes if e.path in self._loaded(unit)]
        if not loaded and not must_be_loaded:
            loaded = [each for each in homes if not names.is_auxiliary(each.path)]
        ref = self.files.member(loaded[0].symbol(0), name) if len(loaded) == 1 else None
        return self.evaluator.value(loaded[0], ref) if ref else None
