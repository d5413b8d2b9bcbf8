"""Classes, modules, methods and blocks."""

from __future__ import annotations

from abc import ABC
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    NULL_TYPE,
    Annotated,
    Member,
    Operation,
    Ref,
    TupleOf,
    UnionOf,
)
from brevi.graph.facts import Flag, Kind
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.ruby import names, yard
from brevi.graph.languages.ruby.scopes import Context
from brevi.graph.languages.ruby.statements import Statements
from brevi.graph.languages.ruby.variables import dotted

if TYPE_CHECKING:
    from tree_sitter import Node

_HOOKS: Final = ("included", "prepended")
_NUMBERED: Final = ("it", "_1")


def _module_kind(body: Node | None) -> str:
    """A body that only holds classes and modules adds nothing that could be mixed in."""
    is_wrapper = body is not None and all(each.type in ("class", "module") for each in parts(body))
    return Kind.NAMESPACE if is_wrapper else Kind.INTERFACE


class Definitions(Statements, ABC):
    def apart(self, context: Context, body: Node | None, bound: dict[str, Ref]) -> Ref:
        """Lower a body that sees no local of its surroundings."""
        saved = self.context, self.locals, self.flow
        self.context, self.locals, self.flow = context, set(bound), bound
        self.reachable = True
        value = self.lower(body)
        self.context, self.locals, self.flow = saved
        self.reachable = True
        return value

    # Classes

    def named_class(self, kind: str, name: Node, whole: Node, end: int) -> int:
        path = self.path_of(name) or self.text(name).rpartition("::")[2]
        index = self.symbol(kind, name, whole, end, dotted(path))
        declaration = self.declarations[index]
        declaration.name = path.rpartition("::")[2]
        declaration.members = {}
        declaration.doc = yard.summary(yard.comment_above(self.written, whole.start_byte))
        self.place(index, path)
        return index

    def parent(self, holder: int, node: Node) -> None:
        """Give a class the superclass that an expression names."""
        path = self.path_of(node)
        value = self.constant_path(path, holder) if path else self.lower(node)
        self.inherit(holder, names.SUPERCLASS, value)

    @handles("class", "module")
    def _class(self, node: Node) -> Ref:
        name, above = node.child_by_field_name("name"), node.child_by_field_name("superclass")
        if name is None:
            return self.descend(node)
        body = node.child_by_field_name("body")
        kind = Kind.CLASS if node.type == "class" else _module_kind(body)
        index = self.named_class(kind, name, node, (above or name).end_byte)
        self.declarations[index].flags |= names.IS_SCOPE
        for parent in parts(above) if above is not None else []:
            self.parent(index, parent)
        place, nesting, self.nesting = self.enter(index), self.nesting, index
        self.apart(self.body_context(index), body, {})
        self.nesting = nesting
        self.leave(place)
        return NOTHING

    def singleton_holder(self, node: Node | None) -> tuple[int, str]:
        """Where the methods of `def x.name` and `class << x` go."""
        context = self.context
        if node is not None and node.type == "self" and context.holder and context.fields:
            return context.holder, names.SINGLETON
        if node is not None and node.type == "self" and not (context.holder or context.method):
            return 0, ""
        if path := self.path_of(node):
            if path == self.declarations[context.holder].name:
                return context.holder, names.SINGLETON
            return self.anonymous(reopens=path), names.SINGLETON
        index = self.anonymous()
        if node is not None and (value := self.lower(node)):
            self.inherit(index, names.SUPERCLASS, self.result(value, "class"))
            if node.type == "identifier" and self.text(node) in self.locals:
                self.bind(self.text(node), self.instance(self.declared(index)))
            elif node.type == "self":
                context.this = self.instance(self.declared(index))
        return index, ""

    @handles("singleton_class")
    def _singleton_class(self, node: Node) -> Ref:
        holder, side = self.singleton_holder(node.child_by_field_name("value"))
        context = self.body_context(holder)
        context.side, context.this = side, self.container("Class")
        self.apart(context, node.child_by_field_name("body"), {})
        return NOTHING

    # Methods

    def method(self, name: str, name_node: Node, whole: Node, end: int, context: Context) -> int:
        """Declare a method of the context's class."""
        holder, side = context.holder, context.side
        kind = Kind.METHOD if holder else Kind.FUNCTION
        if name == "initialize" and holder and not side:
            kind = Kind.CONSTRUCTOR
        index = self.symbol(kind, name_node, whole, end, name)
        declaration = self.declarations[index]
        declaration.flags = Flag.STATIC if side else 0
        if holder and holder != self.owner and not self.declarations[holder].name:
            self._qualify(index, holder)
        self.define(holder, side + name, self.declared(index))
        if self.context.exports_functions:
            self.define(holder, names.SINGLETON + name, self.declared(index))
        if not holder:
            self.provide(names.FUNCTION + name, index)
        return index

    def _qualify(self, method: int, holder: int) -> None:
        """Name a method after the class that it is added to from outside."""
        path: str = getattr(self.nodes[self.declarations[holder].value], "text", "")
        if path and "<" not in path:
            declaration = self.declarations[method]
            declaration.qualified = f"{self.prefix}{dotted(path)}.{declaration.name}"

    @handles("method", "singleton_method")
    def _def(self, node: Node) -> Ref:
        name_node, listed = node.child_by_field_name("name"), node.child_by_field_name("parameters")
        if name_node is None:
            return self.descend(node)
        name, holder, side = self.text(name_node), self.context.holder, self.context.side
        if node.type == "singleton_method":
            holder, side = self.singleton_holder(node.child_by_field_name("object"))
        context = self.method_context(holder, side)
        index = context.method = self.method(
            name, name_node, node, (listed or name_node).end_byte, context
        )
        comment = yard.comment_above(self.written, node.start_byte)
        tags = yard.tags(comment)
        place, outer, self.context = self.enter(index), self.context, context
        bound = self._parameters(listed, name, tags)
        if side and name in _HOOKS and bound:
            context.base = next(iter(bound))
        stated = self.stated(tags[yard.RETURN]) if yard.RETURN in tags else NOTHING
        if yields := [self.stated(types) for tag, types in tags.items() if tag[1:].isdigit()]:
            self.note(index, names.YIELDS, self.ref(TupleOf(tuple(yields))))
        self.context = outer
        first = next(iter(bound.values()), NOTHING)
        value = self.apart(context, node.child_by_field_name("body"), bound)
        self.leave(place)
        declaration = self.declarations[index]
        declaration.doc = yard.summary(comment)
        inferred = self.either([*context.returns, value])
        declaration.type = self.operation("assign", stated, inferred) or inferred
        if not stated and (what := self._handed_back(inferred, first)):
            self.define(index, names.HANDS_BACK + what, self.explicit)
        return self.container("Symbol")

    def _handed_back(self, result: Ref, first: Ref) -> str:
        """Whether all that a method returns, but for nil, comes from its caller."""
        found, pending, seen = set(), [result], {self.builtin(NULL_TYPE)}
        for ref in pending:
            if ref not in seen:
                seen.add(ref)
                if type(node := self.nodes[ref]) is UnionOf:
                    pending += node.options
                else:
                    found.add(ref)
        if found == {self.block_value}:
            return names.BLOCK_VALUE
        parameter = self.nodes[first]
        if len(found) != 1 or type(parameter) is not Operation or parameter.detail[-2:] != " 0":
            return ""
        if first in found:
            return names.ARGUMENT
        made = self.nodes[found.pop()]
        if type(made) is not Operation or made.name != "new":
            return ""
        callee = self.nodes[made.operands[0]]
        return names.INSTANCE if type(callee) is Member and callee.receiver == first else ""

    def _parameters(self, listed: Node | None, method: str, tags: dict[str, str]) -> dict[str, Ref]:
        saved = self.locals, self.flow
        self.locals, self.flow = set(), {}
        context = self.context
        position = 0
        for parameter in parts(listed) if listed is not None else []:
            kind = parameter.type
            name_node = parameter if kind == "identifier" else parameter.child_by_field_name("name")
            name = self.text(name_node) if name_node is not None else ""
            value = NOTHING
            if kind in ("identifier", "optional_parameter", "keyword_parameter"):
                label = name if kind == "keyword_parameter" else str(position)
                default = self.lower(parameter.child_by_field_name("value"))
                operands = (self.declared(context.holder), default)
                value = self.ref(Operation("passed", operands, f"{context.side}{method} {label}"))
            elif kind in ("block_parameter", "forward_parameter"):
                context.block = name or "&"
            elif kind == "splat_parameter":
                value, position = self.container("Array", NOTHING), 1000
            elif kind == "destructured_parameter":
                self.assign(parameter, NOTHING)
            if name in tags and (stated := self.stated(tags[name])):
                value = self.ref(Annotated(self.operation("assign", stated, value)))
            position += 1
            if name:
                self.bind(name, value)
        bound = self.flow
        self.locals, self.flow = saved
        return bound

    # Blocks

    def block(
        self, node: Node, yielded: Ref, context: Context | None = None, this: Ref = -1
    ) -> Ref:
        """Lower a block, in a context or with a `self` of its own. `yielded` is its arguments."""
        outer, known, before = self.context, self.locals, self.flow
        outer_this, reachable = outer.this, self.reachable
        self.locals = set(known)
        self.flow = {k: v for k, v in before.items() if context is None or k in known}
        self.context = context or outer
        if this >= 0:
            self.context.this = this
        own = self._block_parameters(node, yielded)
        body = node.child_by_field_name("body")
        if node.type == "lambda" and body is not None:
            body = body.child_by_field_name("body")
        outer.blocks += 1
        value = self.lower(body)
        outer.blocks -= 1
        for name, ref in sorted(self.flow.items() - before.items()):
            is_shared = name in known or (context is None and name in before)
            if is_shared and name not in own and not self.is_refinement(ref):
                before[name] = self.either([before.get(name, ref), ref])
        self.context, self.locals, self.flow = outer, known, before
        outer.this, self.reachable = outer_this, reachable
        return value

    def _block_parameters(self, node: Node, yielded: Ref) -> set[str]:
        listed = node.child_by_field_name("parameters")
        outer, self.locals = self.locals, set()
        if listed is None:
            for name in _NUMBERED:
                if name not in outer:
                    self.flow[name] = self.operation("yielded", yielded, detail="0")
        parameters = parts(listed) if listed is not None else []
        fresh = listed.children_by_field_name("locals") if listed is not None else []
        spread = "*" if len(parameters) - len(fresh) > 1 else ""
        for position, parameter in enumerate(parameters):
            value = self.operation("yielded", yielded, detail=f"{spread}{position}")
            if parameter.type in ("identifier", "destructured_parameter"):
                self.assign(parameter, NOTHING if parameter in fresh else value)
            elif (name_node := parameter.child_by_field_name("name")) is not None:
                self.bind(self.text(name_node), NOTHING)
        own, self.locals = self.locals, outer | self.locals
        for parameter in parameters:
            self.lower(parameter.child_by_field_name("value"))
        return own

    @handles("lambda")
    def _lambda(self, node: Node) -> Ref:
        returns, self.context.returns = self.context.returns, []
        value = self.block(node, NOTHING)
        value = self.either([*self.context.returns, value])
        self.context.returns = returns
        return self.container("Proc", value)

    @handles("yield")
    def _yield(self, node: Node) -> Ref:
        self.yields([self.lower(each) for listed in parts(node) for each in parts(listed)])
        return self.block_value

    def yields(self, values: list[Ref]) -> None:
        if self.context.method:
            self.note(self.context.method, names.YIELDS, self.ref(TupleOf(tuple(values))))
