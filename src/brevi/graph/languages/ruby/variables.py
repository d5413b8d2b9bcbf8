"""Lowers literals, variables and assignments."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, NULL_TYPE, Call, Member, Operation, Ref, TupleOf
from brevi.graph.facts import Kind, Use
from brevi.graph.languages.lowering import first_part, handles, parts
from brevi.graph.languages.ruby import mentions, names, ops
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.ruby.extract import Ruby

_LITERALS: Final = {
    **dict.fromkeys(("string", "chained_string", "heredoc_beginning", "subshell"), "String"),
    **dict.fromkeys(("simple_symbol", "delimited_symbol", "hash_key_symbol"), "Symbol"),
    **dict.fromkeys(("true", "false"), "Boolean"),
    **dict.fromkeys(("string_array", "symbol_array"), "Array"),
    "integer": "Integer",
    "float": "Float",
    "regex": "Regexp",
    "range": "Range",
}
FIELDS: Final = ("instance_variable", "class_variable", "global_variable")
VARIABLES: Final = ("identifier", *FIELDS)
_LISTS: Final = ("left_assignment_list", "destructured_left_assignment", "destructured_parameter")
_ROW_LIMIT: Final = 8
_ENTRY_LIMIT: Final = 32


def dotted(path: str) -> str:
    return path.removeprefix("::").replace("::", ".")


@handles(*_LITERALS)
def _literal(rb: Ruby, node: Node) -> Ref:
    if node.child_count > 2 or node.type in ("range", "chained_string"):
        rb.descend(node)
    return rb.container(_LITERALS[node.type])


@handles("self")
def _self(rb: Ruby, node: Node) -> Ref:
    return rb.context.this


@handles("array", "right_assignment_list")
def _array(rb: Ruby, node: Node) -> Ref:
    children = parts(node)
    items = [rb.lower(child) for child in children]
    if 1 < len(items) <= _ROW_LIMIT and all(c.type != "splat_argument" for c in children):
        return rb.ref(TupleOf(tuple(items)))
    return rb.container("Array", rb.union(items)) if items else rb.container("Array")


@handles("splat_argument")
def _splat(rb: Ruby, node: Node) -> Ref:
    return rb.operation(ops.ITERATE, rb.lower(first_part(node)))


@handles("hash")
def _hash(rb: Ruby, node: Node) -> Ref:
    values = [rb.lower(child) for child in parts(node)]
    if not values:
        return rb.container("Hash")
    if len(set(values)) > 1 and len(values) <= _ENTRY_LIMIT:
        keys = [rb.literal_key(each.children[0]) for each in parts(node)]
        if all(keys):
            return rb.ref(Operation(ops.RECORD, tuple(values), "\n".join(keys)))
    return rb.container("Hash", NOTHING, rb.union(values))


def field_key(rb: Ruby, name: str) -> tuple[int, str]:
    """The class that keeps a variable, and its name there."""
    if name.startswith("$"):
        return 0, name
    return rb.context.holder, name if name.startswith("@@") else rb.context.fields.key(name)


@handles("interpolation")
def _interpolation(rb: Ruby, node: Node) -> None:
    rb.operator(node, rb.last_value(node), "to_s", Use.NAME)


@handles(*FIELDS)
def _field(rb: Ruby, node: Node) -> Ref:
    mentions.variable(rb, Role.READ, node)
    return read_field(rb, node)


def read_field(rb: Ruby, node: Node) -> Ref:
    name = rb.text(node)
    return rb.flow.get(name) or field_named(rb, name)


def field_named(rb: Ruby, name: str) -> Ref:
    holder, key = field_key(rb, name)
    return rb.operation(ops.FIELD, rb.method_context(holder, names.INSTANCE).this, detail=key)


def assign(rb: Ruby, target: Node, value: Ref) -> None:
    kind = target.type
    if kind == "identifier":
        rb.other(target)
        rb.bind(rb.text(target), value)
    elif kind in FIELDS:
        mentions.variable(rb, Role.WRITE, target)
        name = rb.text(target)
        rb.append(*field_key(rb, name), value)
        rb.flow.pop(name, None)
        if value and value != rb.builtin(NULL_TYPE):
            rb.flow[name] = value
    elif kind in _LISTS:
        unpack(rb, parts(target), value)
    elif kind == "rest_assignment" or kind == "splat_parameter":
        for child in parts(target):
            assign(rb, child, rb.container("Array", NOTHING))
    elif kind == "call":
        _set(rb, target, rb.lower(target.child_by_field_name("receiver")), value)
    elif kind == "element_reference":
        holder = target.child_by_field_name("object")
        values = [rb.lower(child) for child in parts(target)]
        if holder is not None and values[0]:
            rb.operator(holder.next_sibling or target, values[0], "[]=")
            fill(rb, holder, value, rb.literal_key(parts(target)[-1]))
    elif path := rb.path_of(target):
        index = rb.symbol(Kind.VARIABLE, target, target.parent or target, name=dotted(path))
        name_by_last_part(rb, index, target, path)
        rb.declarations[index].type = value
        rb.set_path(index, path)


def name_by_last_part(rb: Ruby, index: int, node: Node, path: str) -> None:
    """In `class Shop::Cart`, the name is `Cart`, and `Shop` is a use."""
    declaration = rb.declarations[index]
    declaration.name = path.rpartition("::")[2]
    declaration.column = (node.child_by_field_name("name") or node).start_point[1]
    mentions.constant(rb, Role.NONE, path, *node.start_point)


def unpack(rb: Ruby, targets: list[Node], value: Ref) -> None:
    if rb.depth >= rb.ceiling:
        return
    rb.depth += 1
    for position, target in enumerate(targets):
        assign(rb, target, rb.operation(ops.UNPACK, value, detail=str(position)))
        if target.type in ("rest_assignment", "splat_parameter"):
            value = NOTHING
    rb.depth -= 1


def _set(rb: Ruby, target: Node, receiver: Ref, value: Ref) -> None:
    if (method := target.child_by_field_name("method")) is not None:
        name = rb.text(method)
        rb.site(Use.CALL, rb.ref(Call(rb.method_of(receiver, name + "="))), method, name + "=")
        rb.pass_arguments(rb.method_of(receiver, name + "="), [value], [""], method)
        if receiver == rb.context.this:
            rb.append(*field_key(rb, "@" + name), value)


def fill(rb: Ruby, container: Node, item: Ref, key: str = "") -> None:
    """Record that an item is put into the array or hash that a variable holds."""
    if container.type not in VARIABLES or not item:
        return
    name = rb.text(container)
    if name not in rb.locals:
        holder, field = field_key(rb, name if container.type in FIELDS else "@" + name)
        rb.append(holder, names.HELD.key(field), item)
    if rb.flow.get(name):
        rb.flow[name] = rb.operation(ops.FILL, rb.flow[name], item, detail=key)


def lower_assignment(rb: Ruby, left: Node, right: Node | None) -> Ref:
    if left.type == "identifier":
        rb.locals.add(rb.text(left))
    value = rb.lower(right)
    assign(rb, left, value)
    return value


@handles("operator_assignment")
def _operator_assignment(rb: Ruby, node: Node) -> Ref:
    left, operator = node.child_by_field_name("left"), node.child_by_field_name("operator")
    if left is None or operator is None:
        return rb.descend(node)
    is_new = left.type == "identifier" and rb.text(left) not in rb.locals
    if left.type in FIELDS:
        mentions.variable(rb, Role.WRITE, left)
        old = read_field(rb, left)
    else:
        old = rb.builtin(NULL_TYPE) if is_new or rb.path_of(left) else rb.lower(left)
    new = rb.lower(node.child_by_field_name("right"))
    is_logical = operator.type in ("||=", "&&=")
    if not is_logical:
        rb.operator(operator, old, operator.type[:-1], Use.NAME)
        new = rb.result(old, operator.type[:-1], new)
    value = rb.union([old, new]) if is_logical else new
    if left.type in FIELDS:
        if is_logical:
            rb.append(*field_key(rb, rb.text(left)), new)
            rb.flow[rb.text(left)] = value
    elif left.type == "element_reference":
        fill(rb, left.named_children[0], new)
    elif left.type == "call":
        result = rb.nodes[old]
        operands: tuple[Ref, ...] = getattr(result, "operands", ())
        getter = rb.nodes[operands[0]] if operands else None
        _set(rb, left, getter.receiver if type(getter) is Member else NOTHING, new)
    else:
        assign(rb, left, value)
    return value
