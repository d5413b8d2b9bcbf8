"""Finds the top-level package that a name comes from, to tell a library's name from a namesake.

It follows imports through the project's files:

    # compat.py                       # test_cart.py
    from pytest import fixture        from compat import fixture      comes from "pytest"
    def skip(): ...                   from compat import skip         comes from "compat"
"""

from __future__ import annotations

import re
from typing import Final

from brevi.graph.expressions import ANY_LIBRARY, Import, Member, Ref
from brevi.graph.project_model.installed import module_path
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.evidence import origin
from brevi.graph.resolve.values import (
    UNKNOWN,
    External,
    Module,
    Symbol,
    Unit,
    class_symbol,
    conjuncts,
    options,
)

_SEPARATOR: Final = re.compile(r"[.:/]")


class Packages(Component):
    def may_be_from(self, unit: Unit, name: Ref, packages: str) -> bool:
        """A name that cannot be traced passes: a library is usually not there to be read."""
        if packages == ANY_LIBRARY:
            value = self.evaluator.value(unit, name)
            heads = [class_symbol(each) or each.head for each in conjuncts(value)]
            own = [each for each in heads if type(each) is Symbol and not each.unit.standard]
            return not any([each.declaration.id for each in own])
        package = self.package_of(unit, name)
        return not package or package in packages.split()

    def package_of(self, unit: Unit, name: Ref) -> str:
        """Return "" for a name that cannot be traced."""
        return _SEPARATOR.split(self._source((unit, name)))[0]

    @memoised("")
    def _source(self, key: tuple[Unit, Ref]) -> str:
        """The qualified name of what an expression names, or of its module. Empty if unknown."""
        unit, ref = key
        value = next(iter(options(self.evaluator.concrete(unit, ref))), UNKNOWN)
        if isinstance(head := class_symbol(value) or value.head, Symbol):
            return _qualified(head)
        node = origin(self.evaluator, unit, ref)
        if type(node) is Import:
            holder, name = self.evaluator.rules.module(unit, node.module), node.name
        elif type(node) is Member and node.context:  # its receiver may not be what declares it
            return value.head if type(value) is External else ""
        elif type(node) is Member:
            holder, name = self.evaluator.value(unit, node.receiver), node.name
            if type(holder) is External and not holder.head:
                return self._source((unit, node.receiver))
        else:
            return ""
        if type(holder) is External:
            return holder.head
        for path in self.evaluator.rules.module_files(holder) if type(holder) is Module else ():
            source = self.files.unit(path)
            if exported := self.files.member(source.symbol(0), name):
                return self._source((source, exported))
        return value.head if type(holder) is Module and type(value) is External else ""


def _qualified(symbol: Symbol) -> str:
    """Empty for a builtin, which is in no package."""
    name = symbol.declaration.qualified
    if symbol.unit.installed:
        return f"{module_path(symbol.unit.path)}.{name}"
    if symbol.unit.standard:
        return name if "." in name else ""
    return f"{symbol.unit.symbol(0).declaration.qualified}.{name}".lstrip(".")
