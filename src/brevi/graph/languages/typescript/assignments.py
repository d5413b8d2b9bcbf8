"""Lowers assignments. In JavaScript they also declare members, prototypes and exports.

function Cart() {}
Cart.prototype.add = function () {}      declares `add` in the object that stands for a Cart
module.exports = Cart                    exports it under the key WHOLE
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    NULL_TYPE,
    Annotated,
    Import,
    Member,
    Operation,
    Ref,
    TupleOf,
    UnionOf,
)
from brevi.graph.facts import Kind
from brevi.graph.languages.lowering import handles
from brevi.graph.languages.typescript import ops, scripts
from brevi.graph.languages.typescript.classes import define, lower_definition
from brevi.graph.languages.typescript.expressions import bare, lower_target, mention_setter
from brevi.graph.languages.typescript.functions import FUNCTION_VALUES, lower_function_value
from brevi.graph.languages.typescript.holders import (
    PATHS,
    as_receiver,
    holder_of,
    is_exports,
    mark_helper,
    prefix_in,
)
from brevi.graph.languages.typescript.jsdoc import commented_type
from brevi.graph.languages.typescript.names import (
    COMPUTED,
    COPIES,
    HAS_COMPUTED,
    INHERITS,
    SHARED,
    TYPE,
    WHOLE,
)
from brevi.graph.languages.typescript.patterns import destructure
from brevi.graph.languages.typescript.variables import assign, is_require
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.typescript.extract import TypeScript

_CREATIONS: Final = FUNCTION_VALUES | {"class", "object", "new_expression"}
_FORWARDED: Final = PATHS | {"assignment_expression", "unary_expression", "null", "undefined"}
"""An export of one of these is no new symbol. Compilers start with `exports.a = void 0`."""


@handles("assignment_expression", "augmented_assignment_expression")
def _assignment(ts: TypeScript, node: Node) -> Ref:
    target, right = bare(node.named_children[0]), node.named_children[-1]
    if node.type != "assignment_expression" and node.children[1].type not in ("??=", "||="):
        lower_target(ts, target)
        ts.lower(right)
        return NOTHING
    if target.type == "member_expression":
        return _assign_member(ts, node, target, right)
    if target.type == "subscript_expression":
        return _assign_element(ts, node, target, right)
    value = ts.lower(right)
    if node.children[0].type == "using":
        # The grammar reads this declaration as an assignment.
        ts.bind_local(target, value)
        ts.mention(Role.IMPLICIT, ts.ref(Member(value, "[Symbol.dispose]")), node)
        return NOTHING
    for name_node, part in destructure(ts, target, value):
        assign(ts, name_node, part)
    return value


def _assign_member(ts: TypeScript, node: Node, target: Node, right: Node) -> Ref:
    holder, name_node = target.named_children[0], target.named_children[-1]
    name, path = ts.text(name_node), ts.text(holder)
    if is_exports(ts, f"{path}.{name}" if path == "module" else path):
        ts.other(holder)
        ts.other(name_node if path == "module" else (holder.named_children or [holder])[-1])
        return _export(ts, node, name_node, right, WHOLE if path == "module" else name)
    receiver = ts.receiver(holder)
    if ts.is_script and scripts.is_global_object(ts, receiver) and _is_new_global(ts, name, right):
        ref, value = define(ts, name_node, node, right, NOTHING)
        scripts.share(ts, name, ref)
        return value
    if name == "prototype":
        mark_helper(ts, path, INHERITS)
    owner, key = holder_of(ts, holder, receiver, name)
    members = ts.declarations[owner].members if owner else None
    member, field = ts.member_name(receiver, name), 0
    if members is not None and key not in members:
        ts.read(name_node, member)
        value = _new_member(ts, owner, key, node, name_node, right)
    else:
        ts.read(name_node, member, Role.WRITE)
        mention_setter(ts, member, name_node)
        value = _replacement(ts, node, name_node, right, receiver, owner) or ts.lower(right)
        field = ts.index_of(members[key]) if members is not None else 0
        if field in ts.assigned and not ts.declarations[field].type:
            ts.assigned[field].append(value)
        elif name == "prototype" and members is not None and field:
            ts.declarations[field].bases += (value,)
        elif receiver:
            ts.store(member, value)
    ts.expect(value, member)
    if field and holder.type == "this" and _has_alternatives(ts, field):
        ts.remember(ts.text(target), ts.operation(ops.ASSIGN, member, value))
    else:
        ts.forget(ts.text(target))
    return value


def _replacement(
    ts: TypeScript, node: Node, name_node: Node, right: Node, receiver: Ref, owner: int
) -> Ref:
    """In JavaScript, a function is a symbol even if its member is declared elsewhere."""
    if not ts.is_script or right.type not in FUNCTION_VALUES:
        return NOTHING
    outer, ts.prefix = ts.prefix, prefix_in(ts, owner) if owner else ts.prefix
    index = ts.add_symbol(Kind.METHOD, name_node, node, right.child_by_field_name("body"))
    ts.prefix, method = outer, ts.declarations[index]
    member = ts.member_name(receiver, method.name)
    ts.mention_by(Role.OVERRIDE, member, method.line, method.column, index)
    return lower_function_value(ts, index, right, receiver)


def _assign_element(ts: TypeScript, node: Node, target: Node, right: Node) -> Ref:
    """Lower `holder[key] = value`. A function becomes a symbol, which is named `[key]`."""
    element, inner = ts.lower(target), bare(right)
    holder, key = target.named_children[0], target.named_children[-1]
    operation = ts.nodes[element]
    if not ts.is_script or type(operation) is not Operation:
        value = ts.lower(right)
        ts.expect(value, element)
        ts.store(element, value)
        return value
    receiver, names = operation.operands
    owner, prefix = holder_of(ts, holder, receiver, "")
    is_copy = inner.type == "subscript_expression" and ts.text(inner.named_children[-1]) == ts.text(
        key
    )
    # Flow copies at each call of a helper, so that its callers' objects stay apart.
    is_helper = is_copy and mark_helper(ts, ts.text(holder), COPIES)
    if inner.type in FUNCTION_VALUES:
        outer, ts.prefix = ts.prefix, prefix_in(ts, owner) if owner else ts.prefix
        name = f"[{ts.heading(key.start_byte, key.end_byte)}]"
        bracket = next(each for each in target.children if each.type == "[")
        index = ts.add_symbol(Kind.METHOD, bracket, node, inner.child_by_field_name("body"), name)
        ts.prefix = outer
        this = as_receiver(ts, owner, prefix) if owner else receiver
        value = lower_function_value(ts, index, inner, this)
        if owner and names:
            _add_computed(ts, owner, prefix + COMPUTED, ts.ref(TupleOf((names, value))))
    else:
        value = ts.lower(right)
    ts.expect(value, element)
    ts.store(NOTHING if is_helper else element, value)
    return value


def _add_computed(ts: TypeScript, owner: int, key: str, entry: Ref) -> None:
    members = ts.members_of(owner)
    earlier = ts.nodes[members.get(key, NOTHING)]
    members[key] = ts.ref(TupleOf((*(earlier.items if type(earlier) is TupleOf else ()), entry)))
    if HAS_COMPUTED not in ts.declarations[owner].modifiers:
        ts.declarations[owner].modifiers += (HAS_COMPUTED,)


def _is_new_global(ts: TypeScript, name: str, value: Node) -> bool:
    """Whether `window.name = value` declares a global, and does not set one of the browser's."""
    is_handler = name.startswith("on") and name.islower()
    return value.type in _CREATIONS and not is_handler and SHARED.key(name) not in ts.exports


def _has_alternatives(ts: TypeScript, field: int) -> bool:
    """Whether a field's stated type is a union that an assignment can narrow."""
    node = ts.nodes[ts.declarations[field].type]
    if type(node) is Annotated:
        node = ts.nodes[node.value]
    return type(node) is UnionOf and len(set(node.options) - {ts.builtin(NULL_TYPE)}) > 1


def _new_member(
    ts: TypeScript, owner: int, key: str, node: Node, name_node: Node, right: Node
) -> Ref:
    members = ts.members_of(owner)
    place = (ts.owner, ts.caller, ts.prefix)
    ts.owner, ts.prefix = owner, prefix_in(ts, owner)
    this = as_receiver(ts, owner, key)
    value = members[key] = lower_definition(ts, Kind.METHOD, name_node, node, right, this)
    if not value:
        field = ts.add_symbol(Kind.FIELD, name_node, node, right)
        ts.declarations[field].type = commented_type(ts, node.start_byte)
        members[key] = ts.declared(field)
        ts.leave(place)
        value = ts.lower(right)
        ts.assigned.setdefault(field, []).append(value)
        if ts.declarations[field].type:
            ts.store(ts.declared(field), value)
    ts.leave(place)
    return value


def _export(ts: TypeScript, node: Node, name_node: Node, right: Node, key: str) -> Ref:
    inner = bare(right)
    if key == WHOLE and (own_name := inner.child_by_field_name("name")):
        name_node = own_name
    this = ts.declared(0)
    is_forwarded = inner.type in _FORWARDED or is_require(ts, inner)
    if key == WHOLE and (is_forwarded or inner.type == "object"):
        ts.interface.exported_literal = inner.id
        ref = value = ts.lower(right)
    elif is_forwarded:
        ref = value = ts.lower(right)
        ts.mention(Role.IMPORT, ts.ref(Member(ts.top.names["exports"][0], key)), name_node)
    elif ts.declarations[ts.owner].kind == Kind.VARIABLE and inner.type not in _CREATIONS:
        ref, value = ts.declared(ts.owner), ts.lower(right)  # `var app = module.exports = make()`
    else:
        ref, value = define(ts, name_node, node, right, this)
    if value != ts.builtin(NULL_TYPE):
        ts.exports[key] = ts.exports[TYPE.key(key)] = ref
    return value


def bind_exports(ts: TypeScript) -> None:
    """As values, `exports` and `module.exports` are what requiring this very file gives."""
    exports = ts.ref(Import("./" + ts.path.rpartition("/")[2], WHOLE))
    ts.top.names["exports"] = [exports]
    if ts.is_script:
        module = ts.declare(Kind.OBJECT, members={"exports": exports})
        ts.interface.module_object = ts.declared(module)
        ts.top.names["module"] = [ts.interface.module_object]
