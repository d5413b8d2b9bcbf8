"""Finds the *holder* of a member that JavaScript adds by assignment: the declaration that gains it.

Cart.prototype.add = ...     the object that stands for the instances of Cart
shop.carts.open = ...        the literal that `shop.carts` was first given
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    ClassOf,
    Declared,
    InferredParameter,
    Member,
    Operation,
    Ref,
    This,
    UnionOf,
)
from brevi.graph.facts import Kind, Modifier
from brevi.graph.languages.typescript import ops
from brevi.graph.languages.typescript.names import STATIC, WHOLE

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.typescript.extract import TypeScript

PATHS: Final = frozenset({"identifier", "member_expression"})
_EXPORTS: Final = ("exports", "module.exports")


def holder_of(ts: TypeScript, holder: Node, receiver: Ref, name: str) -> tuple[int, str]:
    """The declaration that an assignment to a member adds that member to, and its key."""
    node = ts.nodes[receiver]
    is_static = type(node) is ClassOf
    if type(node) is ClassOf:
        node = ts.nodes[node.value]
    if type(node) is This:
        key = STATIC.key(name) if is_static else name
        members = ts.declarations[node.declaration].members or {}
        return (node.declaration, key) if ts.is_script or key in members else (0, "")
    if holder.type == "this":
        return ts.index_of(ts.this) if ts.is_script else 0, name
    path = ts.text(holder) if holder.type in PATHS else ""
    index = declared_at(ts, path.removesuffix(".prototype"))
    declaration, on_prototype = ts.declarations[index], path.endswith(".prototype")
    # TypeScript lets an assignment declare only a member of a function.
    if not index or not (ts.is_script or (declaration.kind == Kind.FUNCTION and not on_prototype)):
        return 0, ""
    if declaration.kind == Kind.CLASS:
        return index, name if on_prototype else STATIC.key(name)
    if declaration.kind == Kind.FUNCTION and (on_prototype or name == "prototype"):
        prototype = prototype_of(ts, index)
        return (prototype if on_prototype else index), name
    declaration.members = declaration.members or {}
    return index, name


def declared_at(ts: TypeScript, path: str) -> int:
    """The function, class or object literal that a dotted path leads to in this file, or 0."""
    first, *names = path.split(".")
    scope = ts.binder(first, ts.scope)
    index = _content(ts, scope.names[first][0]) if scope else 0
    for name in names:
        members = ts.declarations[index].members if index and ts.is_script else None
        index = _content(ts, members.get(name, NOTHING)) if members else 0
    return index


def _content(ts: TypeScript, ref: Ref) -> int:
    """The declaration that a variable is first given, as in `var App = App || {}`."""
    node = ts.nodes[ref]
    is_this = type(node) is Operation and node.name == ops.SELF  # as in `var self = this`
    index = ts.index_of(node.operands[0] if type(node) is Operation and is_this else ref)
    if ts.declarations[index].kind not in (Kind.VARIABLE, Kind.FIELD):
        return index
    given = (ts.assigned.get(index) or [ts.declarations[index].value])[0]
    node = ts.nodes[given]
    index = ts.index_of(node.options[-1] if type(node) is UnionOf and node.options else given)
    is_variable = ts.declarations[index].kind in (Kind.VARIABLE, Kind.FIELD)
    return index if ts.is_script and not is_variable else 0


def prefix_in(ts: TypeScript, owner: int) -> str:
    """What the names of an object's members start with. A prototype has its function's name."""
    holder = ts.declarations[owner]
    named = holder if holder.qualified else ts.declarations[holder.owner]
    return named.qualified + "." if named.qualified and named.kind != Kind.MODULE else ""


def is_exports(ts: TypeScript, path: str) -> bool:
    """Whether a path is CommonJS's exports, and not a variable that holds an object literal."""
    if path not in _EXPORTS:
        return False
    scope = ts.binder(name := path.partition(".")[0], ts.scope)
    bound = scope.names[name][0] if scope else NOTHING
    index = _content(ts, bound)
    is_own = ts.declarations[index].kind == Kind.OBJECT and bound != ts.interface.module_object
    return not is_own or ts.exports.get(WHOLE) == ts.declared(index)


def prototype_of(ts: TypeScript, function: int) -> int:
    """The object that stands for the instances of a constructor function."""
    members = ts.members_of(function)
    existing = ts.nodes[members.get("prototype", NOTHING)]
    if type(existing) is Declared:
        return existing.declaration
    index = ts.declare(Kind.OBJECT, members={})
    ts.declarations[index].owner = function
    members["prototype"] = ts.declared(index)
    return index


def peek(ts: TypeScript, node: Node) -> Ref:
    """The value of `this`, a name or a dotted path, without recording a use of it."""
    names: list[str] = []
    while node.type == "member_expression":
        names.append(ts.text(node.named_children[-1]))
        node = node.named_children[0]
    if node.type not in ("this", "identifier"):
        return NOTHING
    ref = ts.lower(node) if node.type == "this" else ts.name(ts.text(node))
    for name in reversed(names):
        ref = ts.ref(Member(ref, name))
    return ref


def as_receiver(ts: TypeScript, owner: int, key: str = "") -> Ref:
    """`this` in a function that is added to a holder."""
    if ts.declarations[owner].kind != Kind.CLASS:
        return ts.declared(owner)
    this = ts.ref(This(owner))
    return ts.ref(ClassOf(this)) if STATIC.has(key) else this


def mark_helper(ts: TypeScript, target: str, effect: Modifier) -> bool:
    """Record what an enclosing function does to its first parameter. False for any other target."""
    scope = ts.binder(target, ts.scope)
    bound = ts.nodes[scope.names[target][0] if scope else NOTHING]
    if type(bound) is InferredParameter and not bound.position:
        function = ts.declarations[ts.index_of(bound.function)]
        function.modifiers += () if effect in function.modifiers else (effect,)
        return True
    return False
