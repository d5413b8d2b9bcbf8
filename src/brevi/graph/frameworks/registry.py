"""Values that one file registers under a key and another looks up, such as an event's listeners.

Where the key is a type, with its ancestors and arguments, see `by_type.py`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, FrameworkValue
from brevi.graph.facts import Kind
from brevi.graph.frameworks.base import Framework
from brevi.graph.resolve.values import (
    EXTERNAL,
    UNKNOWN,
    Class,
    Function,
    Instance,
    Unit,
    Value,
    options,
)

if TYPE_CHECKING:
    from brevi.graph.expressions import Ref
    from brevi.graph.languages.lowering import Lowering
    from brevi.graph.resolve.evaluator import Evaluator


def register(front_end: Lowering, key: str, value: Ref, holder: Ref = NOTHING) -> None:
    """Declare a variable that is no symbol. Its one base is `holder`, which the value is for."""
    index = front_end.declare(Kind.VARIABLE, key, value)
    front_end.declarations[index].bases = (holder,)
    front_end.provide(key, index)


def provided(front_end: Lowering, key: str) -> Ref:
    """An expression for any of the declarations that files `provide` under a key."""
    return front_end.ref(FrameworkValue("registry", key, ()))


def registered(evaluator: Evaluator, key: str) -> list[Value]:
    found = evaluator.files.provided(key)
    return [evaluator.value(each.unit, each.declaration.type) for each in found]


def declared(evaluator: Evaluator, key: str) -> Value:
    """Any of the declarations that files `provide` under a key, or unknown if there are none."""
    found = evaluator.files.provided(key)
    return evaluator.values.union(map(evaluator.declared, found)) if found else UNKNOWN


def class_names(evaluator: Evaluator, value: Value) -> list[str]:
    """The qualified name of each class of the project that a value may be, or be an instance of."""
    found: list[str] = []
    for each in options(evaluator.generics.concrete(value)):
        instance = evaluator.generics.concrete(each.parts[0]) if type(each) is Class else each
        if type(instance) is Instance:
            module = instance.head.unit.symbol(0).declaration
            found.append(f"{module.qualified}.{instance.head.declaration.qualified}".lstrip("."))
    return found


def functions(evaluator: Evaluator, values: list[Value]) -> Value:
    """The project's functions among some values, as the targets of an implicit use."""
    found = [each for value in values for each in options(value) if isinstance(each, Function)]
    return evaluator.values.union(found) if found else EXTERNAL


class Registry(Framework):
    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        return declared(self.evaluator, node.name)


FRAMEWORK: Final = Registry
