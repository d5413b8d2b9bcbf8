"""Lowering C's types: structs with their fields, enums and typedefs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, FreeName, NamedType, Ref
from brevi.graph.facts import Kind
from brevi.graph.languages.c import declarators, names
from brevi.graph.languages.c.expressions import Expressions
from brevi.graph.languages.lowering import handles

if TYPE_CHECKING:
    from tree_sitter import Node

_TAGGED: Final = ("struct_specifier", "union_specifier", "enum_specifier")


class Types(Expressions):
    in_function = False

    def publish(self, name: str, index: int, position: int) -> None:
        """Bind a name in the file or, inside a function, in the block."""
        if self.in_function:
            self.bind(name, self.declared(index))
            return
        declaration, branch = self.declarations[index], self.branch_at(position)
        if declaration.kind in Kind.CLASSES:
            declaration.flags |= names.DORMANT * branch.dormant
        else:
            self.condition(declaration, branch)
        self.provide(names.name_key(name), index)

    def documented(self, kind: str, name_node: Node, whole: Node, end: int) -> int:
        index = self.symbol(kind, name_node, whole, end)
        self.declarations[index].doc = self.comment_above(whole.start_byte)
        return index

    def derived(self, type_: Ref, calls: int) -> Ref:
        """The type of what gives another type when it is called so many times."""
        for _ in range(calls):
            index = self.declare(Kind.SIGNATURE)
            self.declarations[index].type = type_
            type_ = self.declared(index)
        return type_

    def named(self, name: str) -> Ref:
        return self.ref(NamedType(self.locals.get(name) or self.ref(FreeName(name))))

    @handles("type_identifier")
    def _type_name(self, node: Node) -> Ref:
        return self.named(self.text(node))

    @handles("type_descriptor")
    def _descriptor(self, node: Node) -> Ref:
        return self.lower(node.child_by_field_name("type"))

    @handles("struct_specifier", "union_specifier", "enum_specifier")
    def _specifier(self, node: Node) -> Ref:
        return self._tagged(node, node, None)

    def _tagged(self, node: Node, whole: Node, alias: Node | None) -> Ref:
        """A type with no tag takes the name that a typedef gives it."""
        tag, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if body is None:
            return self.named(names.tag(self.text(tag))) if tag else NOTHING
        is_enum = node.type == "enum_specifier"
        place = (self.owner, self.caller, self.prefix)
        if (name_node := tag or alias) is None:
            index = self.declare(Kind.OBJECT)
        else:
            if not self.in_function:
                self.owner, self.prefix = 0, ""  # a tag inside a struct belongs to the file
            kind = Kind.ENUM if is_enum else Kind.STRUCT
            index = self.documented(kind, name_node, whole, body.start_byte)
            if tag is None:
                self.declarations[index].signature += f" {{…}} {self.text(name_node)}"
            else:
                self.publish(names.tag(self.text(tag)), index, node.start_byte)
                if not self.in_function:
                    self.provide(names.definition_key(names.tag(self.text(tag))), index)
        self.enter(index)
        if is_enum:
            self.descend(body)
        else:
            self._fields(index, body)
        self.leave(place)
        return self.ref(NamedType(self.declared(index))) if name_node else self.declared(index)

    @handles("enumerator")
    def _enumerator(self, node: Node) -> Ref:
        self.lower(node.child_by_field_name("value"))
        return NOTHING

    def _fields(self, index: int, body: Node) -> None:
        members: dict[str, Ref] = {}
        self.declarations[index].members = members
        for item in body.named_children:
            if item.type != "field_declaration":
                continue
            type_ = self.lower(item.child_by_field_name("type"))
            written = item.children_by_field_name("declarator")
            if not written and type_:
                self.declarations[index].bases += (type_,)
            for declarator in map(declarators.read, written):
                if declarator.name is not None:
                    field = self.symbol(Kind.FIELD, declarator.name, item)
                    declaration = self.declarations[field]
                    declaration.signature = declaration.signature.partition("{")[0].rstrip()
                    declaration.type = self.derived(type_, declarator.calls)
                    if not self.prefix:
                        declaration.qualified = declaration.name * (declarator.calls > 0)
                    members.setdefault(declaration.name, self.declared(field))

    @handles("type_definition")
    def _typedef(self, node: Node) -> Ref:
        type_node = node.child_by_field_name("type")
        written = [declarators.read(each) for each in node.children_by_field_name("declarator")]
        first, own_name = len(self.declarations), ""
        if type_node is not None and type_node.type in _TAGGED and written:
            type_ = self._tagged(type_node, node, written[0].name)
            tag = type_node.child_by_field_name("name") or written[0].name
            own_name = self.text(tag) if tag else ""
        else:
            type_ = self.lower(type_node)
        has_body = len(self.declarations) > first
        for declarator in written:
            if declarator.name is None:
                continue
            name = self.text(declarator.name)
            if name == own_name:
                index = self.declare(Kind.ALIAS, name)  # the struct is the symbol of that name
            else:
                index = self.documented(Kind.ALIAS, declarator.name, node, node.end_byte)
            declaration = self.declarations[index]
            if has_body and declaration.qualified:
                declaration.signature = f"{declaration.signature.partition('{')[0]}{{…}} {name}"
            declaration.type = self.derived(type_, declarator.calls)
            declaration.flags = names.FUNCTION_TYPE * (declarator.parameters is not None)
            self.publish(name, index, node.start_byte)
        return NOTHING
