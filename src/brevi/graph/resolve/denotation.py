"""Finds the declaration that a name *denotes*, where the evaluator finds the value that it has.

    limit = MAX        the value of `MAX` is an int; it denotes the variable MAX
    cart.total         denotes `Cart.total`, and also `Quote.total` if `cart` may be either

The evaluator keeps a variable or an alias as a value of its own until its type is needed. So the
denotation can be read from the value, provided that the expression is the name itself. A front end
must therefore not record a local, whose expression is whatever was assigned to it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph import expressions as ex
from brevi.graph.facts import Kind
from brevi.graph.resolve.evidence import origin
from brevi.graph.resolve.values import (
    EXTERNAL,
    NEVER,
    NULL,
    UNKNOWN,
    Alias,
    Class,
    Deferred,
    External,
    Function,
    Instance,
    Intersection,
    Module,
    Symbol,
    Union,
    Unit,
    Value,
    is_nominal,
    options,
)

if TYPE_CHECKING:
    from brevi.graph.resolve.evaluator import Evaluator

_MOST_STEPS: Final = 10


def denoted(evaluator: Evaluator, unit: Unit, ref: ex.Ref) -> list[Symbol] | None:
    """Return the project's symbols that a name denotes, or None if what it denotes is not known.

    The list is empty if it denotes something else.
    """
    value = evaluator.rules.denotation(unit, ref)
    if value is UNKNOWN or type(value) is External:
        return None if value is UNKNOWN else []
    found: list[Symbol] = []
    if type(value) is Intersection and all(isinstance(part, Function) for part in value.parts):
        functions = [part for part in value.parts if isinstance(part, Function)]
        chosen = evaluator.overloads.choose_for_reference(functions, unit, ref)
        value = chosen[0] if len(chosen) == 1 else value
    is_known = _collect(evaluator, value, found, 0)
    symbols = [each for each in found if each.declaration.id and not each.unit.standard]
    return symbols if symbols or is_known else None


def may_be_module(evaluator: Evaluator, unit: Unit, receiver: ex.Ref) -> bool:
    """Whether a receiver is a module, or an import that is not found."""
    if evaluator.value(unit, receiver) is UNKNOWN:
        return type(origin(evaluator, unit, receiver)) is ex.Import
    return any([type(each) is Module for each in options(evaluator.concrete(unit, receiver))])


def is_undeclared(evaluator: Evaluator, unit: Unit, ref: ex.Ref) -> bool:
    """Whether a bare name is taken for a library's only because no declaration of it was found.

    It may be the project's all the same: a C function with no prototype, or one just renamed.
    """
    name = origin(evaluator, unit, ref)
    is_bare = type(name) is ex.FreeName and not evaluator.rules.is_library_name(unit, name.name)
    if type(name) is ex.Member and name.context:  # Its receiver may be an unwritten `self`.
        is_bare = isinstance(unit.expressions[name.receiver], (ex.This, ex.IfFrom))
    return is_bare and type(evaluator.value(unit, ref)) is External


def may_be_own(evaluator: Evaluator, unit: Unit, ref: ex.Ref) -> bool:
    """Whether a value that comes from a library may be one of the project's objects all the same.

    `request.user` may be. A value that is declared or created as a library's type is not.
    """
    if evaluator.rules.externals_are_closed or evaluator.concrete(unit, ref) is not EXTERNAL:
        return False
    node = origin(evaluator, unit, ref)
    if type(node) is ex.Call:
        callee = origin(evaluator, unit, node.callee)
        is_class = isinstance(callee, (ex.Member, ex.Import)) and callee.name[:1].isupper()
        return not (node.new or is_class)
    return type(node) is not ex.NamedType and type(node) is not ex.Annotated


def _collect(evaluator: Evaluator, value: Value, found: list[Symbol], steps: int) -> bool:
    """Add the declarations behind a value to `found`, and return whether those are all of them."""
    if type(value) is Alias or isinstance(value, Function):
        found.append(value.head.shown)
    elif type(value) is Class:
        if is_nominal(named := value.parts[0]):
            found.append(named.head)
    elif type(value) is Union or type(value) is Intersection:
        return all([_collect(evaluator, part, found, steps) for part in value.parts])
    elif type(value) is Deferred:
        # A member of a mapped type is the member that it was made from.
        computed = evaluator.rules.compute(value) if steps < _MOST_STEPS else UNKNOWN
        return _collect(evaluator, computed, found, steps + 1)
    elif type(value) is Instance:
        if value.head.declaration.kind not in (Kind.NAMESPACE, Kind.MODULE):
            return False  # The lookup gave the type of a declaration, and not the declaration.
        found.append(value.head)
    return value is not UNKNOWN and value is not NULL and value is not NEVER
