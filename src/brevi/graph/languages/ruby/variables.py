"""Literals, variables and assignments."""

from __future__ import annotations

from abc import ABC
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, NULL_TYPE, Call, Member, Operation, Ref, TupleOf
from brevi.graph.facts import Kind, Use
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.ruby import names
from brevi.graph.languages.ruby.scopes import Scopes

if TYPE_CHECKING:
    from tree_sitter import Node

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
_LISTS: Final = ("left_assignment_list", "destructured_left_assignment", "destructured_parameter")
_ROW_LIMIT: Final = 8
_ENTRY_LIMIT: Final = 32


class Variables(Scopes, ABC):
    # Literals

    @handles(*_LITERALS)
    def _literal(self, node: Node) -> Ref:
        if node.child_count > 2 or node.type in ("range", "chained_string"):
            self.descend(node)
        return self.container(_LITERALS[node.type])

    @handles("nil")
    def _nil(self, node: Node) -> Ref:
        return self.builtin(NULL_TYPE)

    @handles("self")
    def _self(self, node: Node) -> Ref:
        return self.context.this

    @handles("array", "right_assignment_list")
    def _array(self, node: Node) -> Ref:
        children = parts(node)
        items = [self.lower(child) for child in children]
        if 1 < len(items) <= _ROW_LIMIT and all(c.type != "splat_argument" for c in children):
            return self.ref(TupleOf(tuple(items)))
        return self.container("Array", self.either(items)) if items else self.container("Array")

    @handles("splat_argument")
    def _splat(self, node: Node) -> Ref:
        return self.operation("iterate", self.lower(next(iter(parts(node)), None)))

    @handles("hash")
    def _hash(self, node: Node) -> Ref:
        values = [self.lower(child) for child in parts(node)]
        if not values:
            return self.container("Hash")
        if len(set(values)) > 1 and len(values) <= _ENTRY_LIMIT:
            keys = [self.literal_key(each.children[0]) for each in parts(node)]
            if all(keys):
                return self.ref(Operation("record", tuple(values), "\n".join(keys)))
        return self.container("Hash", NOTHING, self.either(values))

    # Variables

    def field_key(self, name: str) -> tuple[int, str]:
        """The class that keeps a variable, and its name there."""
        if name.startswith("$"):
            return 0, name
        return self.context.holder, name if name.startswith("@@") else self.context.fields + name

    @handles(*FIELDS)
    def field(self, node: Node) -> Ref:
        name = self.text(node)
        return self.flow.get(name) or self.field_named(name)

    def field_named(self, name: str) -> Ref:
        holder, key = self.field_key(name)
        return self.operation("field", self.method_context(holder, "").this, detail=key)

    def bind(self, name: str, value: Ref) -> None:
        self.locals.add(name)
        self.flow[name] = value

    def assign(self, target: Node, value: Ref) -> None:
        kind = target.type
        if kind == "identifier":
            self.bind(self.text(target), value)
        elif kind in FIELDS:
            name = self.text(target)
            self.note(*self.field_key(name), value)
            self.flow.pop(name, None)
            if value and value != self.builtin(NULL_TYPE):
                self.flow[name] = value
        elif kind in _LISTS:
            self.unpack(parts(target), value)
        elif kind == "rest_assignment" or kind == "splat_parameter":
            for child in parts(target):
                self.assign(child, self.container("Array", NOTHING))
        elif kind == "call":
            self._set(target, self.lower(target.child_by_field_name("receiver")), value)
        elif kind == "element_reference":
            holder = target.child_by_field_name("object")
            values = [self.lower(child) for child in parts(target)]
            if holder is not None and values[0]:
                self.site(Use.READ, self.method_of(values[0], "[]="), target)
                self.fill(holder, value, self.literal_key(parts(target)[-1]))
        elif path := self.path_of(target):
            index = self.symbol(Kind.VARIABLE, target, target.parent or target, name=dotted(path))
            self.declarations[index].name = path.rpartition("::")[2]
            self.declarations[index].type = value
            self.place(index, path)

    def unpack(self, targets: list[Node], value: Ref) -> None:
        if self.depth >= self.ceiling:
            return
        self.depth += 1
        for position, target in enumerate(targets):
            self.assign(target, self.operation("unpack", value, detail=str(position)))
            if target.type in ("rest_assignment", "splat_parameter"):
                value = NOTHING
        self.depth -= 1

    def _set(self, target: Node, receiver: Ref, value: Ref) -> None:
        if (method := target.child_by_field_name("method")) is not None:
            name = self.text(method)
            self.site(
                Use.CALL, self.ref(Call(self.method_of(receiver, name + "="))), method, name + "="
            )
            if receiver == self.context.this:
                self.note(*self.field_key("@" + name), value)

    def fill(self, container: Node, item: Ref, key: str = "") -> None:
        """Note that a variable's array or hash is given an item."""
        if container.type not in ("identifier", *FIELDS) or not item:
            return
        name = self.text(container)
        if name not in self.locals:
            holder, field = self.field_key(name if container.type in FIELDS else "@" + name)
            self.note(holder, field + names.HELD, item)
        if self.flow.get(name):
            self.flow[name] = self.operation("fill", self.flow[name], item, detail=key)

    def assignment(self, left: Node, right: Node | None) -> Ref:
        if left.type == "identifier":
            self.locals.add(self.text(left))
        value = self.lower(right)
        self.assign(left, value)
        return value

    @handles("operator_assignment")
    def _operator_assignment(self, node: Node) -> Ref:
        left, operator = node.child_by_field_name("left"), node.child_by_field_name("operator")
        if left is None or operator is None:
            return self.descend(node)
        is_new = left.type == "identifier" and self.text(left) not in self.locals
        old = self.builtin(NULL_TYPE) if is_new or self.path_of(left) else self.lower(left)
        new = self.lower(node.child_by_field_name("right"))
        is_logical = operator.type in ("||=", "&&=")
        if not is_logical:
            new = self.result(old, operator.type[:-1], new)
        value = self.either([old, new]) if is_logical else new
        if left.type in FIELDS:
            if is_logical:
                self.note(*self.field_key(self.text(left)), new)
                self.flow[self.text(left)] = value
        elif left.type == "element_reference":
            self.fill(left.named_children[0], new)
        elif left.type == "call":
            result = self.nodes[old]
            operands: tuple[Ref, ...] = getattr(result, "operands", ())
            getter = self.nodes[operands[0]] if operands else None
            self._set(left, getter.receiver if type(getter) is Member else NOTHING, new)
        else:
            self.assign(left, value)
        return value


def dotted(path: str) -> str:
    return path.removeprefix("::").replace("::", ".")
