"""Lowers the calls with which JavaScript builds objects, or gives a function its `this`.

    const reply = Object.create(base)                 a new object, whose base is `base`
    Object.assign(Cart.prototype, sums)               adds `sums` to the bases of every Cart
    Object.defineProperty(reply, "size", { get })     declares the property `size`
    items.forEach(function () {}, this)               the function shares this `this`

These handlers replace that of `calls.py` in scripts, and pass each call on to it.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, NULL_TYPE, Call, Import, Member, Ref
from brevi.graph.facts import Flag, Kind, Modifier, Use
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.typescript import calls, ops
from brevi.graph.languages.typescript.expressions import bare
from brevi.graph.languages.typescript.holders import (
    as_receiver,
    holder_of,
    is_exports,
    mark_helper,
    peek,
    prefix_in,
    prototype_of,
)
from brevi.graph.languages.typescript.names import COPIES, GETTER, INHERITS, SETTER, STATIC

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.typescript.extract import TypeScript

_COPYING: Final = re.compile(r"mix|exten|assign|merge|defaults|copy|setPrototypeOf", re.IGNORECASE)
"""Only the resolver can tell whether a function copies members. It is asked of those named so."""
_COPYING_PACKAGES: Final = (
    "extend jquery lodash merge-descriptors node object-assign setprototypeof underscore util "
    "utils-merge xtend"
)
_INHERITING_PACKAGES: Final = "inherits node util"
_DEFINER: Final = re.compile(
    rb"function +([\w$]+) *\(([\w$]+), *([\w$]+), *([\w$]+)[^(){}]*\)\s*\{"
    rb"(?:\s|//.*+)*+(?:return +)?"
    rb"Object\.defineProperty\(\2, *\3, *\{[^{}]*?\b(get|value): *\4\b"
)


def find_definers(ts: TypeScript) -> dict[str, str]:
    """The file's functions that only pass an object, a name and a value to `defineProperty`.

    Each is given with the key, `get` or `value`, that the value has in the descriptor.
    """
    found = _DEFINER.findall(ts.source) if b"defineProperty" in ts.source else []
    return {each[0].decode(): each[-1].decode() for each in found}


@handles("call_expression")
def _call(ts: TypeScript, node: Node) -> Ref:
    function = node.named_children[0]
    is_member = function.type == "member_expression"
    if not is_member and function.type != "identifier":
        return calls.lower_call(ts, node)
    name = ts.text(function.named_children[-1] if is_member else function)
    idiom = _OF_ANY_VALUE.get(name) if is_member else _by_definer if name in ts.definers else None
    if is_member and name in _OF_OBJECT and _is_builtin(ts, function.named_children[0]):
        idiom = _OF_OBJECT[name]
    elif idiom is None and node.parent and node.parent.type == "expression_statement":
        # A helper whose result is dropped must work on its argument.
        idiom = _inherit if "inherits" in name else _copy if _COPYING.search(name) else None
    arguments = parts(node.named_children[-1]) if idiom else []
    return idiom(ts, node, arguments) if idiom and arguments else calls.lower_call(ts, node)


def _is_builtin(ts: TypeScript, receiver: Node) -> bool:
    name = ts.text(receiver) if receiver.type == "identifier" else ""
    return name in ("Object", "Reflect") and not ts.binder(name, ts.scope)


def _lower(ts: TypeScript, node: Node, owner: int = 0) -> tuple[Ref, Call]:
    """Lower a call whose symbols belong to a holder. Returns its value and the call itself."""
    prefix, ts.prefix = ts.prefix, prefix_in(ts, owner) if owner else ts.prefix
    ref = calls.lower_call(ts, node)
    ts.prefix = prefix
    call = ts.nodes[ref]
    return ref, call if type(call) is Call else Call(NOTHING)


def _holder(ts: TypeScript, target: Node) -> tuple[int, str]:
    """The declaration that a call's target stands for, and the prefix of its members' keys."""
    return holder_of(ts, target, ts.this if target.type == "this" else NOTHING, "")


# Bases


def _create(ts: TypeScript, node: Node, arguments: list[Node]) -> Ref:
    index = ts.declare(Kind.OBJECT, members={})
    _give_this(ts, _descriptors(arguments[1:]), ts.declared(index))
    values = _lower(ts, node)[1].arguments
    ts.declarations[index].bases = values[:1]
    for key, descriptor in _entries(arguments[1:]):
        _add_described(ts, (index, ""), key, descriptor, _member(ts, values[1:], key))
    return ts.declared(index)


def _assign(ts: TypeScript, node: Node, arguments: list[Node]) -> Ref:
    """Lower `Object.assign` or `Object.setPrototypeOf`."""
    owner, prefix = _holder(ts, arguments[0])
    if owner:
        _give_this(ts, arguments[1:], as_receiver(ts, owner, prefix))
    ref, call = _lower(ts, node, owner)
    for source in call.arguments[1:]:
        if is_exports(ts, ts.text(arguments[0])):
            _export_all(ts, source)
        elif owner and (literal := ts.declarations[ts.index_of(source)]).kind == Kind.OBJECT:
            own = literal.members or {}
            ts.members_of(owner).update({prefix + key: value for key, value in own.items()})
            for base in literal.bases:
                _add_base(ts, owner, prefix, base)
        elif owner:
            _add_base(ts, owner, prefix, source)
    return ref


def _copy(ts: TypeScript, node: Node, arguments: list[Node]) -> Ref:
    """Lower a call of what may be a mixin helper, such as `extend(target, source)`."""
    owner, prefix = _holder(ts, arguments[0])
    ref, call = _lower(ts, node)
    for argument, source in zip(arguments[1:], call.arguments[1:], strict=False) if owner else ():
        if argument.type not in ("true", "false", "string", "number"):
            base = _if_helper(ts, call.callee, _COPYING_PACKAGES, COPIES, source)
            _add_base(ts, owner, prefix, base)
    return ref


def _inherit(ts: TypeScript, node: Node, arguments: list[Node]) -> Ref:
    owner = _holder(ts, arguments[0])[0]
    ref, call = _lower(ts, node)
    if ts.declarations[owner].kind == Kind.FUNCTION and len(call.arguments) > 1:
        parent = ts.ref(Member(call.arguments[1], "prototype"))
        base = _if_helper(ts, call.callee, _INHERITING_PACKAGES, INHERITS, parent)
        _add_base(ts, prototype_of(ts, owner), "", base)
    return ref


def _if_helper(ts: TypeScript, callee: Ref, packages: str, effect: Modifier, value: Ref) -> Ref:
    """A value that holds if the callee is from one of the packages, or is seen to act alike."""
    otherwise = ts.operation(ops.IF_MARKED, callee, value, detail=effect)
    return ts.if_from(callee, packages, value, otherwise or ts.builtin(NULL_TYPE))


def _add_base(ts: TypeScript, owner: int, prefix: str, base: Ref) -> None:
    """What is copied later hides what was copied earlier."""
    holder = ts.declarations[owner]
    if holder.kind in Kind.FUNCTIONS:
        # A function has one base, so an object stands for all that it is given.
        if not holder.bases:
            holder.bases = (ts.declared(ts.declare(Kind.OBJECT, members={})),)
        holder = ts.declarations[ts.index_of(holder.bases[0])]
    if holder.kind == Kind.OBJECT:
        holder.bases = (base, *holder.bases)
    elif holder.kind == Kind.CLASS and not prefix:
        holder.bases += (base,)  # The first one stays the superclass.


def _export_all(ts: TypeScript, source: Ref) -> None:
    node = ts.nodes[source]
    if type(node) is Import:
        ts.wildcards.append(ts.ref(Import(node.module)))
    elif index := ts.index_of(source):
        ts.exports.update(ts.declarations[index].members or {})


# Properties


def _define_property(ts: TypeScript, node: Node, arguments: list[Node]) -> Ref:
    holder = _holder(ts, arguments[0])
    _give_this(ts, arguments[2:], _this_of(ts, holder, arguments[0]))
    ref, call = _lower(ts, node, holder[0])
    if len(call.arguments) != 3 or len(arguments) != 3:
        return ref
    descriptor = ts.declarations[ts.index_of(call.arguments[2])]
    if arguments[1].type != "string":
        if descriptor.kind != Kind.OBJECT:
            mark_helper(ts, ts.text(arguments[0]), COPIES)
    elif not is_exports(ts, ts.text(arguments[0])):
        _add_described(ts, holder, arguments[1], node, call.arguments[2])
    elif getter := (descriptor.members or {}).get("get"):
        ts.exports[_name(ts, arguments[1])] = ts.ref(Call(getter))
    return ref


def _define_properties(ts: TypeScript, node: Node, arguments: list[Node]) -> Ref:
    holder = _holder(ts, arguments[0])
    _give_this(ts, _descriptors(arguments[1:]), _this_of(ts, holder, arguments[0]))
    ref, call = _lower(ts, node, holder[0])
    for key, descriptor in _entries(arguments[1:]):
        _add_described(ts, holder, key, descriptor, _member(ts, call.arguments[1:], key))
    return ref


def _by_definer(ts: TypeScript, node: Node, arguments: list[Node]) -> Ref:
    holder = _holder(ts, arguments[0])
    _give_this(ts, arguments[2:3], _this_of(ts, holder, arguments[0]))
    ref, call = _lower(ts, node, holder[0])
    if len(call.arguments) >= 3 and arguments[1].type == "string":
        descriptor = {ts.definers[ts.text(node.named_children[0])]: call.arguments[2]}
        _add_property(ts, holder, arguments[1], node, descriptor)
    return ref


def _this_of(ts: TypeScript, holder: tuple[int, str], target: Node) -> Ref:
    return as_receiver(ts, *holder) if holder[0] else peek(ts, target)


def _entries(arguments: list[Node]) -> list[tuple[Node, Node]]:
    """The key and the whole of each pair, if the first argument is an object literal."""
    items = parts(arguments[0]) if arguments and arguments[0].type == "object" else []
    pairs = [(item.named_children[0], item) for item in items if item.type == "pair"]
    return [pair for pair in pairs if pair[0].type in ("string", "property_identifier")]


def _descriptors(arguments: list[Node]) -> list[Node]:
    return [pair.named_children[-1] for _, pair in _entries(arguments)]


def _name(ts: TypeScript, key: Node) -> str:
    return ts.text(key).strip("'\"")


def _member(ts: TypeScript, literals: tuple[Ref, ...], key: Node) -> Ref:
    members = ts.declarations[ts.index_of(literals[0])].members if literals else None
    return (members or {}).get(_name(ts, key), NOTHING)


def _add_described(
    ts: TypeScript, holder: tuple[int, str], key: Node, whole: Node, descriptor: Ref
) -> None:
    literal = ts.declarations[ts.index_of(descriptor)]
    if literal.kind == Kind.OBJECT:
        _add_property(ts, holder, key, whole, literal.members or {})


def _add_property(
    ts: TypeScript, holder: tuple[int, str], key: Node, whole: Node, descriptor: dict[str, Ref]
) -> None:
    """Declare a property or a field at its key. A property runs its descriptor's functions."""
    (owner, prefix), name = holder, _name(ts, key)
    if not owner or not name or prefix + name in ts.members_of(owner):
        return
    accessors = {
        to: descriptor[of] for of, to in (("get", GETTER), ("set", SETTER)) if of in descriptor
    }
    place = (ts.owner, ts.caller, ts.prefix)
    ts.owner, ts.prefix = owner, prefix_in(ts, owner)
    kind, name_node = Kind.PROPERTY if accessors else Kind.FIELD, (parts(key) or [key])[0]
    index = ts.add_symbol(kind, name_node, whole, key.next_sibling, name)
    ts.members_of(owner)[STATIC.key(name) if prefix else name] = ts.declared(index)
    if accessors:
        ts.declarations[index].members = accessors
        ts.declarations[index].type = ts.ref(Call(accessors.get(GETTER, NOTHING)))
        ts.declarations[index].flags |= Flag.INFERRED
        ts.caller = index
        for accessor in accessors.values():
            ts.site(Use.READ, accessor, name_node)
    else:
        ts.assigned[index] = [descriptor.get("value", NOTHING)]
    ts.leave(place)


# The `this` of a function


def _give_this(ts: TypeScript, nodes: list[Node], this: Ref) -> None:
    for node in nodes if this else ():
        ts.receivers[bare(node).id] = this


def _bind(ts: TypeScript, node: Node, arguments: list[Node]) -> Ref:
    """Lower `bind`, `call` or `apply`, which may follow a function expression."""
    function = bare(node.named_children[0].named_children[0])
    if function.type == "function_expression":
        _give_this(ts, [function], peek(ts, arguments[0]))
    return calls.lower_call(ts, node)


def _visit(ts: TypeScript, node: Node, arguments: list[Node]) -> Ref:
    """Lower a method of `Array` that takes a callback and its `this`."""
    if len(arguments) == 2 and arguments[0].type == "function_expression":
        _give_this(ts, arguments[:1], peek(ts, arguments[1]))
    return calls.lower_call(ts, node)


_Idiom = Callable[["TypeScript", "Node", "list[Node]"], Ref]

_OF_OBJECT: Final[dict[str, _Idiom]] = {
    "assign": _assign,
    "create": _create,
    "defineProperties": _define_properties,
    "defineProperty": _define_property,
    "setPrototypeOf": _assign,
}
_OF_ANY_VALUE: Final[dict[str, _Idiom]] = {
    **dict.fromkeys(("apply", "bind", "call"), _bind),
    **dict.fromkeys(("every", "filter", "find", "flatMap", "forEach", "map", "some"), _visit),
}
