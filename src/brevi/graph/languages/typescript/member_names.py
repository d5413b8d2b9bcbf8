"""Works out which members the key in `holder[key]` can stand for.

this["visit" + kind]     the pattern `visit*`, which the front end keeps as the string's `source`
this[step]               `wash` and `dry`, if the type of `step` is those two constants
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import Builtin, Expression, Literal, Ref, UnionOf
from brevi.graph.resolve.values import NULL, Constant, Unit, options

if TYPE_CHECKING:
    from brevi.graph.languages.lowering import Lowering
    from brevi.graph.resolve.evaluator import Evaluator

ANY: Final = "*"
_PATTERN: Final = re.compile(r"[\w$*]{1,80}")
_BETWEEN_STARS: Final = re.compile(r"\*.*\*")
_MOST_STEPS: Final = 16


def text_of(nodes: list[Expression], ref: Ref) -> str:
    """A string's text or pattern, as far as its own expression shows it."""
    node = nodes[ref]
    node = nodes[node.source] if type(node) is Builtin else node
    return node.text if type(node) is Literal and node.name == "String" else ANY


def joined_string(file: Lowering, pieces: list[str]) -> Ref:
    """A string that is made of pieces. Its pattern is kept if it could match a member's name."""
    pattern = _BETWEEN_STARS.sub(ANY, "".join(pieces))
    if not pattern.strip(ANY) or not _PATTERN.fullmatch(pattern):
        return file.builtin("String")
    return file.ref(Builtin("String", (), file.literal("String", pattern)))


def possible_names(evaluator: Evaluator, unit: Unit, key: Ref) -> list[str]:
    """Return names and patterns. `ANY` is among them if the key may be something else."""
    found: list[str] = []
    pending = [key]
    for ref in pending:
        node = unit.expressions[ref]
        if type(node) is UnionOf and len(pending) < _MOST_STEPS:
            pending += [each for each in node.options if each and each not in pending]
        elif (text := text_of(unit.expressions, ref)) != ANY:
            found.append(text)
        else:
            values = [each for each in options(evaluator.concrete(unit, ref)) if each is not NULL]
            found += [
                v.head if type(v) is Constant and not v.head.isdecimal() else ANY for v in values
            ]
    return sorted(set(found)) or [ANY]


def matches(pattern: str, name: str) -> bool:
    prefix, star, suffix = pattern.partition(ANY)
    return bool(star) and name.startswith(prefix) and name[len(prefix) :].endswith(suffix)
