"""Finds the names that may come from an import that looks like the project's, but is not found.

    import shop.gen.Till;     `shop` is the project's, and has no `gen`: it is generated, or gone
    till.close();             so `Till` and `close` are unsettled, and not a library's

Such a name still evaluates to something external, which keeps the calls around it resolved.
"""

from __future__ import annotations

from typing import Final

from brevi.graph.expressions import Import, Member, Ref
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.evidence import origin
from brevi.graph.resolve.values import Class, External, Unit

ANY_NAME: Final = "*"
"""An import that brings in names without listing them may bind any."""


class MissingImports(Component):
    def may_bind(self, unit: Unit, ref: Ref, word: str) -> bool:
        """Whether a name that denotes no symbol, or its receiver, may come from such an import."""
        missing = self._names(unit)
        if not missing:
            return False
        node = origin(self.evaluator, unit, ref)
        if type(node) is not Member and word in missing:
            return True
        value = self.evaluator.concrete(unit, node.receiver if type(node) is Member else ref)
        value = value.parts[0] if type(value) is Class else value
        if type(value) is not External:
            return False
        pieces = str(value.head).split(".")
        return not missing.isdisjoint(pieces) or (ANY_NAME in missing and len(pieces) == 1)

    @memoised(frozenset())
    def _names(self, unit: Unit) -> frozenset[str]:
        self.files.unit(unit.path)
        rules = self.evaluator.rules
        names = [
            rules.missing_name(unit, ref, node)
            for ref, node in enumerate(unit.facts.expressions)
            if type(node) is Import
        ]
        return frozenset([name for name in names if name])
