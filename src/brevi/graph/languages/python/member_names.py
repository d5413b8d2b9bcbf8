"""Works out which members the name in a call of `getattr` can stand for.

    getattr(self, "on_" + event)                            on_*
    for step in ("wash", "dry"): getattr(self, step)        wash, dry

It follows a name within its own file. The front end keeps a string's text, as the `source` of its
expression, only near such a call.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph import expressions as ex
from brevi.graph.languages.python import ops
from brevi.graph.resolve.values import Alias, Unit

if TYPE_CHECKING:
    from brevi.graph.resolve.evaluator import Evaluator

_ANY: Final = "*"
_PLACEHOLDER: Final = re.compile(r"%(\(\w+\))?[sd]|\{[^}]*\}")
_BETWEEN_STARS: Final = re.compile(r"\*.*\*")
_KEEP_TEXT: Final = ("format", "lower", "replace", "strip")
"""These methods are taken to change only the part of a name that is not known."""
_DEEPEST: Final = 8
_MOST_NAMES: Final = 64


def constant_text(unit: Unit, ref: ex.Ref) -> str:
    node = unit.expressions[ref]
    source = unit.expressions[node.source] if type(node) is ex.Builtin else node
    return source.text if type(source) is ex.Literal and source.name == "str" else ""


def possible_names(evaluator: Evaluator, unit: Unit, ref: ex.Ref) -> list[str]:
    """Return names, and patterns with one `*`. A pattern must have a letter to be of any use."""
    patterns = {_BETWEEN_STARS.sub(_ANY, each) for each in _patterns(evaluator, unit, ref, 0)}
    return sorted([each for each in patterns if each.strip("*_")])


def _patterns(evaluator: Evaluator, unit: Unit, ref: ex.Ref, depth: int) -> list[str]:
    """A container stands for its items."""
    if text := constant_text(unit, ref):
        return [_PLACEHOLDER.sub(_ANY, text)]
    node = unit.expressions[ref]
    sources = _sources(evaluator, unit, ref) if depth < _DEEPEST else ()
    found = [_patterns(evaluator, unit, each, depth + 1) for each in sources[:_MOST_NAMES]]
    if type(node) is ex.Operation and node.detail == "+" and len(found) == 2:
        return [left + right for left in found[0] for right in found[1]][:_MOST_NAMES]
    return list(dict.fromkeys([each for some in found for each in some]))[:_MOST_NAMES] or [_ANY]


def _sources(evaluator: Evaluator, unit: Unit, ref: ex.Ref) -> tuple[ex.Ref, ...]:
    node = unit.expressions[ref]
    if type(node) is ex.UnionOf:
        return node.options
    if type(node) is ex.TupleOf:
        return node.items
    if type(node) is ex.Builtin:
        return node.arguments[-1:]
    if type(node) is ex.Operation:
        if node.name == ops.BINARY:
            return node.operands if node.detail == "+" else node.operands[:1]
        return node.operands[1:] if node.name == ops.FIELD else node.operands[:1]
    if type(node) is ex.Call:
        method = unit.expressions[node.callee]
        return (method.receiver,) if type(method) is ex.Member and method.name in _KEEP_TEXT else ()
    variable = evaluator.value(unit, ref)
    is_here = type(variable) is Alias and variable.head.unit is unit
    return (variable.head.declaration.type,) if is_here and type(variable) is Alias else ()
