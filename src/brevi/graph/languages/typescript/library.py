"""Says what JavaScript's library does with values, for `graph/flow/`.

A method is known by its name, since its receiver seldom has a type. That is safe: only a container
has items, so `push` on anything else stores nothing. A promise stands for its own value.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import Call, FreeName, Member, Ref
from brevi.graph.flow.summary import EMPTY, Key, Name, Op
from brevi.graph.languages.typescript.member_names import ANY, possible_names, text_of
from brevi.graph.languages.typescript.names import LISTENERS, VALUES
from brevi.graph.resolve.evidence import origin

if TYPE_CHECKING:
    from brevi.graph.resolve.summariser import Summariser

_ADD: Final = frozenset(["add", "push", "splice", "unshift"])
_GIVE_AN_ITEM: Final = frozenset(["at", "find", "findLast", "get", "pop", "shift"])
_SAME_ITEMS: Final = frozenset(
    ["filter", "reverse", "slice", "sort", "splice", "toReversed", "toSorted", "values"]
)
_VISIT: Final = frozenset(
    ["every", "filter", "find", "findIndex", "findLast", "flatMap", "forEach", "map", "some"]
)
_LISTEN: Final = frozenset(["addListener", "on", "once", "prependListener", "prependOnceListener"])
EVENTS: Final = _LISTEN | {"emit"}
WITH_EFFECTS: Final = _ADD | _VISIT | EVENTS | {"reduce", "set", "sort", "then"}
"""The methods that store an argument or call it."""
_SAME_VALUE: Final = frozenset([
    "Object.assign", "Object.defineProperties", "Object.defineProperty", "Object.freeze",
    "Object.seal", "Object.setPrototypeOf", "Promise.all", "Promise.resolve",
])  # fmt: skip
_GLOBALS: Final = ("Array", "Object", "Promise")


def add_effects(flow: Summariser, method: Member, call: Call) -> None:
    """Add what a call with arguments stores, and the callbacks that it runs."""
    name, arguments = _name(flow, method), call.arguments
    if name == "Object.assign" or name == "Object.setPrototypeOf":
        inherit(flow, arguments)
    elif name in _ADD:
        items = flow.union([flow.lower(each) for each in arguments])
        flow.set_item(flow.lower(method.receiver) if items else EMPTY, items)
    elif name == "set" and len(arguments) == 2 and (item := flow.lower(arguments[1])):
        flow.set_item(flow.lower(method.receiver), item, _key(flow, arguments[0]))
    elif name in _LISTEN and len(arguments) > 1 and (listener := flow.lower(arguments[1])):
        for event in _events(flow, arguments[0]):
            flow.add(Op.SET_MEMBER, flow.lower(method.receiver), listener, name=event)
    elif name == "bind" and (function := flow.lower(method.receiver)):
        given = [flow.lower(each) for each in arguments]
        flow.apply(function, given[1:], call.labels[1:], given[0])
    else:
        _run_callback(flow, method, call)


def inherit(flow: Summariser, arguments: tuple[Ref, ...]) -> None:
    """Give the first argument the members of the others."""
    if sources := flow.union([flow.lower(each) for each in arguments[1:]]):
        flow.add(Op.SET_MEMBER, flow.lower(arguments[0]), sources, name=Name.PARENTS)


def emit(flow: Summariser, method: Member, call: Call) -> Key:
    """Run the listeners of `emitter.emit(event, ...)`, and return them."""
    if not call.arguments or not (emitter := flow.lower(method.receiver)):
        return EMPTY
    found = flow.union([flow.member(emitter, each) for each in _events(flow, call.arguments[0])])
    if found:
        flow.apply(found, [flow.lower(a) for a in call.arguments[1:]], call.labels[1:], emitter)
    return found


def result(flow: Summariser, method: Member, call: Call) -> Key:
    name, first = _name(flow, method), call.arguments[0] if call.arguments else 0
    if name in _SAME_VALUE:
        sources = call.arguments if name == "Object.assign" else call.arguments[:1]
        return flow.union([flow.lower(each) for each in sources])
    if name == "Array.from":
        return flow.sequence(flow.item(flow.lower(first), Name.ITERATED))
    if name == "Object.values" or name == "Object.entries":
        holder = flow.lower(first)
        values = flow.union([flow.member(holder, VALUES), flow.item(holder)])
        return flow.sequence(values if name == "Object.values" else flow.tuple_of([EMPTY, values]))
    if name in _GIVE_AN_ITEM:
        key = _key(flow, first) if name == "get" else Name.ANY_KEY
        return flow.item(flow.lower(method.receiver), key)
    if name in _SAME_ITEMS:
        return flow.sequence(flow.item(flow.lower(method.receiver)))
    if name == "entries":
        return flow.sequence(flow.tuple_of([EMPTY, flow.item(flow.lower(method.receiver))]))
    if name == "concat":
        added = flow.union([flow.lower(each) for each in call.arguments])
        items = flow.item(flow.union([flow.lower(method.receiver), added]))
        return flow.sequence(flow.union([items, added]))
    if name == "catch" or name == "finally":
        return flow.lower(method.receiver)
    if name == "map" or name == "flatMap":
        mapped = _run_callback(flow, method, call)
        return flow.sequence(flow.item(mapped) if name == "flatMap" else mapped)
    return _run_callback(flow, method, call) if name == "then" or name == "reduce" else EMPTY


def _run_callback(flow: Summariser, method: Member, call: Call) -> Key:
    """Call the first argument of a method such as `map`, and return what that gives."""
    name, arguments = method.name, call.arguments
    if not arguments or not (name in _VISIT or name in ("reduce", "sort", "then")):
        return EMPTY
    callback, receiver = flow.lower(arguments[0]), flow.lower(method.receiver)
    if name == "then":
        return flow.apply(callback, [receiver])
    item, second = flow.item(receiver), flow.lower(arguments[1]) if arguments[1:] else EMPTY
    if name == "reduce":
        return flow.union([flow.apply(callback, [second, item]), second])
    return flow.apply(callback, [item, item] if name == "sort" else [item], (), second)


def _name(flow: Summariser, method: Member) -> str:
    """The name of a method, after that of its receiver if that is a global such as `Object`."""
    receiver = origin(flow.evaluator, flow.unit, method.receiver)
    is_global = type(receiver) is FreeName and receiver.name in _GLOBALS
    return (
        f"{receiver.name}.{method.name}"
        if type(receiver) is FreeName and is_global
        else method.name
    )


def _key(flow: Summariser, key: Ref) -> str:
    text = text_of(flow.unit.expressions, key)
    return Name.ANY_KEY if ANY in text or text[:1] in ("", "[") else text


def _events(flow: Summariser, event: Ref) -> list[str]:
    """The members under which an emitter keeps the listeners of an event with a known name."""
    names = possible_names(flow.evaluator, flow.unit, event)
    return [LISTENERS.key(each) for each in names if ANY not in each]
