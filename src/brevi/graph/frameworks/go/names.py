"""What Go's routers ask the resolver: where a value comes from, and which function is a handler."""

from __future__ import annotations

import re
from typing import Final

from brevi.graph import expressions as ex
from brevi.graph.frameworks.base import Framework
from brevi.graph.languages.go import ops
from brevi.graph.languages.lowering import Lowering
from brevi.graph.resolve.values import UNKNOWN, External, Function, Instance, Unit, Value

_VERSION: Final = re.compile(r"/v\d+\b")
_HANDLER: Final = "handler"


def is_from(go: Lowering, ref: ex.Ref, packages: str, names: str) -> ex.Ref:
    """A condition: a value is one of some library functions, or has or embeds one of its types."""
    return go.ref(ex.FrameworkValue("go.names", packages, (ref,), names))


def handler(go: Lowering, ref: ex.Ref) -> ex.Ref:
    """The function that answers, inside any wrappers, or else the function that makes it."""
    return go.ref(ex.FrameworkValue("go.names", _HANDLER, (ref,)))


class GoNames(Framework):
    def evaluate(self, unit: Unit, node: ex.FrameworkValue) -> Value:
        if node.name == _HANDLER:
            return self._handler(unit, node.operands[0]) or UNKNOWN
        types = [self.evaluator.concrete(unit, node.operands[0])]
        if type(types[0]) is Instance:
            types += self.evaluator.hierarchy.mro(types[0].head).unseen_bases
        wanted = {f"{each}.{name}" for each in node.name.split() for name in node.detail.split()}
        return next((each for each in types if _VERSION.sub("", _name(each)) in wanted), UNKNOWN)

    def _handler(self, unit: Unit, ref: ex.Ref) -> Value | None:
        node, value = unit.expressions[ref], self.evaluator.concrete(unit, ref)
        if type(node) is ex.Operation and node.name in (ops.FIRST, ops.UNPACK):
            return self._handler(unit, node.operands[0])
        for each in node.arguments if type(node) is ex.Call else ():
            if found := self._handler(unit, each):
                return found
        if type(value) is Instance:
            method = self.evaluator.members.get(value, "ServeHTTP")
            return method if isinstance(method, Function) else None
        if type(node) is not ex.Call:
            # A function of only strings and numbers is an option, and not a handler.
            taken = self._parameters(value)
            is_plain = all(_name(each) and "." not in _name(each) for each in taken)
            return None if is_plain or any(map(_is_handler_type, taken)) else value
        maker = self.evaluator.concrete(unit, node.callee)
        is_made = isinstance(maker, Function) and (
            _is_handler_type(value) or type(value) is Function
        )
        return (
            maker if is_made and not any(map(_is_handler_type, self._parameters(maker))) else None
        )

    def _parameters(self, function: Value) -> list[Value]:
        if not isinstance(function, Function) or not function.head.declaration.id:
            return []
        unit, declaration = function.head.unit, function.head.declaration
        return [self.evaluator.concrete(unit, each.type) for each in declaration.parameters]


def _name(value: Value) -> str:
    return value.head if type(value) is External else ""


def _is_handler_type(value: Value) -> bool:
    return "Handler" in _name(value)


FRAMEWORK: Final = GoNames
