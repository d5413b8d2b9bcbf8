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
    Call,
    ClassOf,
    Import,
    Member,
    Ref,
    This,
    UnionOf,
)
from brevi.graph.facts import Kind
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.typescript import ops, scripts
from brevi.graph.languages.typescript.classes import define, lower_definition
from brevi.graph.languages.typescript.expressions import bare, lower_target, mention_setter
from brevi.graph.languages.typescript.functions import FUNCTION_VALUES, prototype_of
from brevi.graph.languages.typescript.jsdoc import commented_type
from brevi.graph.languages.typescript.names import SHARED, STATIC, TYPE, WHOLE
from brevi.graph.languages.typescript.patterns import destructure
from brevi.graph.languages.typescript.variables import assign, is_require
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.typescript.extract import TypeScript

_PATHS: Final = frozenset({"identifier", "member_expression"})
_CREATIONS: Final = FUNCTION_VALUES | {"class", "object", "new_expression"}
_FORWARDED: Final = _PATHS | {"assignment_expression", "unary_expression", "null", "undefined"}
"""An export of one of these is no new symbol. Compilers start with `exports.a = void 0`."""
_EXPORTS: Final = ("exports", "module.exports")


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
        element, value = ts.lower(target), ts.lower(right)
        ts.expect(value, element)
        return value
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
    if _is_exports(ts, f"{path}.{name}" if path == "module" else path):
        ts.other(holder)
        ts.other(name_node if path == "module" else (holder.named_children or [holder])[-1])
        return _export(ts, node, name_node, right, WHOLE if path == "module" else name)
    receiver = ts.receiver(holder)
    if ts.is_script and scripts.is_global_object(ts, receiver) and _is_new_global(ts, name, right):
        ref, value = define(ts, name_node, node, right, NOTHING)
        scripts.share(ts, name, ref)
        return value
    owner, key = _expandable(ts, holder, receiver, name)
    members = ts.declarations[owner].members if owner else None
    member, field = ts.member_name(receiver, name), 0
    if members is not None and key not in members:
        ts.read(name_node, member)
        value = _new_member(ts, owner, key, node, name_node, right)
    else:
        ts.read(name_node, member, Role.WRITE)
        mention_setter(ts, member, name_node)
        value = ts.lower(right)
        field = ts.index_of(members[key]) if members is not None else 0
        if field in ts.assigned:
            ts.assigned[field].append(value)
        elif name == "prototype" and members is not None and field:
            ts.declarations[field].bases += (value,)
    ts.expect(value, member)
    if field and holder.type == "this" and _has_alternatives(ts, field):
        ts.remember(ts.text(target), ts.operation(ops.ASSIGN, member, value))
    else:
        ts.forget(ts.text(target))
    return value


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


def _expandable(ts: TypeScript, holder: Node, receiver: Ref, name: str) -> tuple[int, str]:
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
        return ts.index_of(receiver) if ts.is_script else 0, name
    path = ts.text(holder) if holder.type in _PATHS else ""
    index = _declared_at(ts, path.removesuffix(".prototype"))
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


def _declared_at(ts: TypeScript, path: str) -> int:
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
    index = ts.index_of(ref)
    if ts.declarations[index].kind not in (Kind.VARIABLE, Kind.FIELD):
        return index
    given = (ts.assigned.get(index) or [ts.declarations[index].value])[0]
    node = ts.nodes[given]
    index = ts.index_of(node.options[-1] if type(node) is UnionOf and node.options else given)
    is_variable = ts.declarations[index].kind in (Kind.VARIABLE, Kind.FIELD)
    return index if ts.is_script and not is_variable else 0


def _new_member(
    ts: TypeScript, owner: int, key: str, node: Node, name_node: Node, right: Node
) -> Ref:
    holder, members = ts.declarations[owner], ts.members_of(owner)
    place = (ts.owner, ts.caller, ts.prefix)
    ts.owner, ts.prefix = owner, _prefix_in(ts, owner)
    this = ts.ref(This(owner)) if holder.kind == Kind.CLASS else ts.declared(owner)
    value = members[key] = lower_definition(ts, Kind.METHOD, name_node, node, right, this)
    if not value:
        field = ts.add_symbol(Kind.FIELD, name_node, node, right)
        ts.declarations[field].type = commented_type(ts, node.start_byte)
        members[key] = ts.declared(field)
        ts.leave(place)
        value = ts.lower(right)
        ts.assigned.setdefault(field, []).append(value)
    ts.leave(place)
    return value


def _prefix_in(ts: TypeScript, owner: int) -> str:
    """What the names of an object's members start with. A prototype has its function's name."""
    holder = ts.declarations[owner]
    named = holder if holder.qualified else ts.declarations[holder.owner]
    return named.qualified + "." if named.qualified and named.kind != Kind.MODULE else ""


def lower_composition(ts: TypeScript, node: Node) -> None:
    """Lower a call that adds members to its first argument, such as `Object.assign`."""
    arguments = parts(node.named_children[-1]) if node.type == "call_expression" else []
    if not arguments or node.named_children[0].type == "call_expression":
        ts.lower(node)
        return
    helper, target = ts.text(node.named_children[0]), arguments[0]
    owner = _expandable(ts, target, ts.this if target.type == "this" else NOTHING, "")[0]
    prefix, ts.prefix = ts.prefix, _prefix_in(ts, owner) if owner else ts.prefix
    call = ts.nodes[ts.lower(node)]
    ts.prefix = prefix
    if type(call) is not Call or (helper.startswith("Object.") and ts.binder("Object", ts.scope)):
        return
    for source in call.arguments[1:]:
        if helper == "Object.assign" and _is_exports(ts, ts.text(target)):
            _export_all(ts, source)
        elif helper.endswith("inherits") and ts.declarations[owner].kind == Kind.FUNCTION:
            parent = ts.ref(Member(source, "prototype"))
            _mix(ts, prototype_of(ts, owner), ts.if_from(call.callee, "util node inherits", parent))
        elif owner and helper in {"Object.assign", "Object.setPrototypeOf"}:
            _mix(ts, owner, source)


def _mix(ts: TypeScript, owner: int, source: Ref) -> None:
    holder, literal = ts.declarations[owner], ts.declarations[ts.index_of(source)]
    if literal.kind == Kind.OBJECT and holder.members is not None:
        holder.members.update(literal.members or {})
        # The `this` of the literal's methods is the object that they were copied to.
        if holder.kind == Kind.OBJECT:
            literal.bases += (ts.declared(owner),)
    elif holder.kind == Kind.OBJECT:
        holder.bases += (source,)


def _is_exports(ts: TypeScript, path: str) -> bool:
    """Whether a path is CommonJS's exports, and not a variable that holds an object literal."""
    if path not in _EXPORTS:
        return False
    scope = ts.binder(name := path.partition(".")[0], ts.scope)
    bound = scope.names[name][0] if scope else NOTHING
    index = _content(ts, bound)
    is_own = ts.declarations[index].kind == Kind.OBJECT and bound != ts.interface.module_object
    return not is_own or ts.exports.get(WHOLE) == ts.declared(index)


def _export_all(ts: TypeScript, source: Ref) -> None:
    node = ts.nodes[source]
    if type(node) is Import:
        ts.wildcards.append(ts.ref(Import(node.module)))
    elif index := ts.index_of(source):
        ts.exports.update(ts.declarations[index].members or {})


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
