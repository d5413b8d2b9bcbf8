"""Lowering assignments, with which JavaScript also declares members, prototypes and exports."""

from __future__ import annotations

from abc import ABC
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
from brevi.graph.languages.typescript.expressions import bare
from brevi.graph.languages.typescript.names import STATIC, TYPE, WHOLE
from brevi.graph.languages.typescript.variables import Variables

if TYPE_CHECKING:
    from tree_sitter import Node


_PATHS: Final = frozenset({"identifier", "member_expression"})
_EXPORTS: Final = ("exports", "module.exports")


class Assignments(Variables, ABC):
    @handles("assignment_expression", "augmented_assignment_expression")
    def _assignment(self, node: Node) -> Ref:
        target, right = bare(node.named_children[0]), node.named_children[-1]
        if node.type != "assignment_expression" and node.children[1].type not in ("??=", "||="):
            return self.descend(node)
        if target.type == "member_expression":
            return self._assign_member(node, target, right)
        if target.type == "subscript_expression":
            element, value = self.lower(target), self.lower(right)
            self.expect(value, element)
            return value
        value = self.lower(right)
        if node.children[0].type == "using":
            # The grammar reads this declaration as an assignment.
            self.bind(self.text(target), value)
            return NOTHING
        for name_node, part in self.leaves(target, value):
            self.assign(name_node, part)
        return value

    def _assign_member(self, node: Node, target: Node, right: Node) -> Ref:
        holder, name_node = target.named_children[0], target.named_children[-1]
        name, path = self.text(name_node), self.text(holder)
        if f"{path}.{name}" == "module.exports" or path in _EXPORTS:
            return self._export(node, name_node, right, WHOLE if path == "module" else name)
        receiver = self.receiver(holder)
        member = self.read(name_node, self.ref(Member(receiver, name)))
        owner, key = self._expandable(holder, receiver, name)
        members = self.declarations[owner].members if owner else None
        field = 0
        if members is not None and key not in members:
            value = self._new_member(owner, key, node, name_node, right)
        else:
            value = self.lower(right)
            field = self.index_of(members[key]) if members is not None else 0
            if field in self.assigned:
                self.assigned[field].append(value)
            elif name == "prototype" and members is not None and field:
                self.declarations[field].bases += (value,)
        self.expect(value, member)
        if field and holder.type == "this" and self._has_alternatives(field):
            self.remember(self.text(target), self.operation("assign", member, value))
        else:
            self.forget(self.text(target))
        return value

    def _has_alternatives(self, field: int) -> bool:
        """Whether a field is stated to be of two or more types, between which a value decides."""
        node = self.nodes[self.declarations[field].type]
        if type(node) is Annotated:
            node = self.nodes[node.value]
        return type(node) is UnionOf and len(set(node.options) - {self.builtin(NULL_TYPE)}) > 1

    def _expandable(self, holder: Node, receiver: Ref, name: str) -> tuple[int, str]:
        """The declaration that an assignment to a member adds that member to, and its key."""
        node = self.nodes[receiver]
        is_static = type(node) is ClassOf
        if type(node) is ClassOf:
            node = self.nodes[node.value]
        if type(node) is This:
            key = STATIC + name if is_static else name
            members = self.declarations[node.declaration].members or {}
            return (node.declaration, key) if self.is_script or key in members else (0, "")
        if holder.type == "this":
            return self.index_of(receiver) if self.is_script else 0, name
        path = self.text(holder) if holder.type in _PATHS else ""
        index = self._declared_at(path.removesuffix(".prototype"))
        declaration, on_prototype = self.declarations[index], path.endswith(".prototype")
        # TypeScript lets an assignment declare only a member of a function.
        if not index or not (
            self.is_script or (declaration.kind == Kind.FUNCTION and not on_prototype)
        ):
            return 0, ""
        if declaration.kind == Kind.CLASS:
            return index, name if on_prototype else STATIC + name
        if declaration.kind == Kind.FUNCTION and (on_prototype or name == "prototype"):
            prototype = self.prototype(index)
            return (prototype if on_prototype else index), name
        declaration.members = declaration.members or {}
        return index, name

    def _declared_at(self, path: str) -> int:
        """The function, class or object literal that a dotted path leads to in this file, or 0."""
        first, *names = path.split(".")
        scope = self.binder(first, self.scope)
        index = self._content(scope.names[first][0]) if scope else 0
        for name in names:
            members = self.declarations[index].members if index and self.is_script else None
            index = self._content(members.get(name, NOTHING)) if members else 0
        return index

    def _content(self, ref: Ref) -> int:
        """The declaration that a variable is first given, as in `var App = App || {}`."""
        index = self.index_of(ref)
        if self.declarations[index].kind not in (Kind.VARIABLE, Kind.FIELD):
            return index
        given = (self.assigned.get(index) or [self.declarations[index].value])[0]
        node = self.nodes[given]
        index = self.index_of(node.options[-1] if type(node) is UnionOf and node.options else given)
        is_variable = self.declarations[index].kind in (Kind.VARIABLE, Kind.FIELD)
        return index if self.is_script and not is_variable else 0

    def _new_member(self, owner: int, key: str, node: Node, name_node: Node, right: Node) -> Ref:
        holder = self.declarations[owner]
        assert holder.members is not None
        place = (self.owner, self.caller, self.prefix)
        self.owner, self.prefix = owner, self._prefix_in(owner)
        this = self.ref(This(owner)) if holder.kind == Kind.CLASS else self.declared(owner)
        value = holder.members[key] = self.definition(Kind.METHOD, name_node, node, right, this)
        if not value:
            field = self.named(Kind.FIELD, name_node, node, right)
            self.declarations[field].type = self.commented_type(node.start_byte)
            holder.members[key] = self.declared(field)
            self.leave(place)
            value = self.lower(right)
            self.assigned.setdefault(field, []).append(value)
        self.leave(place)
        return value

    def _prefix_in(self, owner: int) -> str:
        """What the names of an object's members start with. A prototype has its function's name."""
        holder = self.declarations[owner]
        named = holder if holder.qualified else self.declarations[holder.owner]
        return named.qualified + "." if named.qualified and named.kind != Kind.MODULE else ""

    # Composition

    def composition(self, node: Node) -> None:
        """Lower a call that adds members to its first argument, such as `Object.assign`."""
        arguments = parts(node.named_children[-1]) if node.type == "call_expression" else []
        if not arguments or node.named_children[0].type == "call_expression":
            self.lower(node)
            return
        helper, target = self.text(node.named_children[0]), arguments[0]
        owner = self._expandable(target, self.this if target.type == "this" else NOTHING, "")[0]
        prefix, self.prefix = self.prefix, self._prefix_in(owner) if owner else self.prefix
        call = self.nodes[self.lower(node)]
        self.prefix = prefix
        for source in call.arguments[1:] if type(call) is Call else ():
            if helper == "Object.assign" and self.text(target) in _EXPORTS:
                self._export_all(source)
            elif helper.endswith("inherits") and self.declarations[owner].kind == Kind.FUNCTION:
                self._mix(self.prototype(owner), self.ref(Member(source, "prototype")))
            elif owner and helper in {"Object.assign", "Object.setPrototypeOf"}:
                self._mix(owner, source)

    def _mix(self, owner: int, source: Ref) -> None:
        holder, literal = self.declarations[owner], self.declarations[self.index_of(source)]
        if literal.kind == Kind.OBJECT and holder.members is not None:
            holder.members.update(literal.members or {})
            # The `this` of the literal's methods is the object that they were copied to.
            if holder.kind == Kind.OBJECT:
                literal.bases += (self.declared(owner),)
        elif holder.kind == Kind.OBJECT:
            holder.bases += (source,)

    # CommonJS

    def _export_all(self, source: Ref) -> None:
        node = self.nodes[source]
        if type(node) is Import:
            self.wildcards.append(self.ref(Import(node.module)))
        elif index := self.index_of(source):
            self.exports.update(self.declarations[index].members or {})

    def _export(self, node: Node, name_node: Node, right: Node, key: str) -> Ref:
        inner = bare(right)
        if key == WHOLE and (own_name := inner.child_by_field_name("name")):
            name_node = own_name
        this = self.declared(0)
        value = self.definition(Kind.FUNCTION, name_node, node, right, this) or self.lower(right)
        if value != self.builtin(NULL_TYPE):
            self.exports[key] = self.exports[key + TYPE] = value
        return value

    def bind_exports(self) -> None:
        """As values, `exports` and `module.exports` are what requiring this very file gives."""
        exports = self.ref(Import("./" + self.path.rpartition("/")[2], WHOLE))
        self.top.names["exports"] = [exports]
        if self.is_script:
            module = self.declare(Kind.OBJECT)
            self.declarations[module].members = {"exports": exports}
            self.top.names["module"] = [self.declared(module)]
