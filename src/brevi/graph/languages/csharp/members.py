"""Lowering the members of C#'s types, and local functions."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Annotated, IntersectionOf, NamedType, Ref
from brevi.graph.facts import Flag, Kind, Parameter, Use
from brevi.graph.languages.comments import first_line
from brevi.graph.languages.csharp import ops
from brevi.graph.languages.csharp.expressions import operands
from brevi.graph.languages.csharp.names import (
    CONSTRUCTOR,
    CONVERSION,
    EXPLICIT,
    FILE,
    FRIENDS,
    INDEXER,
    ON_TYPE,
    OPERATOR,
    OVERRIDE,
    PARTIAL,
    VIRTUAL,
    extension_key,
)
from brevi.graph.languages.csharp.statements import Statements
from brevi.graph.languages.csharp.types import child, last_name, parts
from brevi.graph.languages.lowering import handles, has_token

if TYPE_CHECKING:
    from tree_sitter import Node

_FLAGS: Final = {
    "abstract": Flag.ABSTRACT,
    "internal": Flag.PACKAGE_PRIVATE,
    "sealed": Flag.FINAL,
    "static": Flag.STATIC,
}
_MODIFIERS: Final = {
    "abstract": (VIRTUAL,),
    "file": (FILE,),
    "override": (OVERRIDE, VIRTUAL),
    "partial": (PARTIAL,),
    "virtual": (VIRTUAL,),
}
_ACCESS: Final = frozenset({"public", "protected", "internal"})
_MARKUP: Final = re.compile(r'<\w+ (?:cref|name|langword)="(?:\w:)?([^"]*)"\s*/>|</?\w[^<>]*>')
_OBSERVABLE: Final = re.compile(rb"\bObservableProperty\b")
"""The attribute for which the MVVM Toolkit generates a property from a field."""
_DOC_REACH: Final = 1200


class Members(Statements):
    @property
    def members(self) -> dict[str, Ref]:
        members = self.declarations[self.klass].members if self.klass else None
        return {} if members is None else members

    def overload(self, key: str, index: int) -> None:
        members, ref = self.members, self.declared(index)
        if key in members:
            earlier = self.nodes[members[key]]
            ref = self.ref(
                IntersectionOf(
                    (*(earlier.parts if type(earlier) is IntersectionOf else [members[key]]), ref)
                )
            )
        members[key] = ref

    def declaration(
        self, kind: str, name: Node, node: Node, end: Node | None, text: str = ""
    ) -> int:
        """Add a symbol with its modifiers. Its signature leaves the attributes out."""
        index = self.symbol(kind, name, node, node.start_byte, text or self.word(name))
        declaration = self.declarations[index]
        declaration.doc = self._documentation(node)
        start, is_protected = node.start_byte, False
        is_private = self.owner == self.klass != 0
        if self.declarations[self.owner].kind == Kind.INTERFACE:
            is_private, declaration.modifiers = False, (VIRTUAL,)
        for each in node.named_children:
            if each.type == "attribute_list":
                caller, self.caller = self.caller, index
                self.lower(each)
                self.caller, start = caller, each.end_byte
            elif each.type == "modifier":
                word = self.text(each)
                declaration.flags |= _FLAGS.get(word, 0)
                declaration.modifiers += _MODIFIERS.get(word, ())
                is_protected = is_protected or word == "protected"
                is_private = is_private and word not in _ACCESS
            elif each.type == "explicit_interface_specifier":
                is_private = False
                declaration.modifiers += (EXPLICIT,)
        if is_protected:
            declaration.flags &= ~Flag.PACKAGE_PRIVATE
        declaration.flags |= Flag.PRIVATE if is_private else 0
        signature = self.heading(start, end.start_byte if end else node.end_byte)
        declaration.signature = signature.strip(" =")
        return index

    def _documentation(self, node: Node) -> str:
        source = self.written
        end = begin = source.rfind(b"\n", 0, node.start_byte) + 1
        while begin:
            above = source.rfind(b"\n", 0, begin - 1) + 1
            if not source[above:begin].lstrip().startswith(b"///"):
                break
            begin = above
        if begin == end:
            return self.comment_above(node.start_byte)
        comment = source[begin : min(end, begin + _DOC_REACH)].decode("utf-8", "ignore")
        return first_line(_MARKUP.sub(lambda found: found[1] or "", comment), " \t/")

    @handles("attribute")
    def _attribute(self, node: Node) -> Ref:
        name = node.child_by_field_name("name") or node
        suffix = "" if self.word(last_name(name)).endswith("Attribute") else "Attribute"
        if self.word(last_name(name)).startswith(FRIENDS):
            self.provides.append(FRIENDS)
        self.site(Use.DECORATOR, self.type_name(name, suffix), name)
        for arguments in node.named_children[1:]:
            for argument in parts(arguments):
                self.last(argument)
        return NOTHING

    # Fields and properties

    @handles("field_declaration", "event_field_declaration")
    def _fields(self, node: Node) -> Ref:
        variables = child(node, "variable_declaration") or node
        type_ = self.instance(variables.child_by_field_name("type"))
        for declarator in variables.named_children:
            if declarator.type == "variable_declarator" and (found := operands(declarator)):
                value = found[-1] if len(found) > 1 else None
                index = self.declaration(Kind.FIELD, found[0], node, value)
                self._holder(index, type_, value)
                if _OBSERVABLE.search(self.source, node.start_byte, variables.start_byte):
                    name = self.declarations[index].name.removeprefix("m_").lstrip("_")
                    self.members.setdefault(name[:1].upper() + name[1:], self.declared(index))
        return NOTHING

    @handles("enum_member_declaration")
    def _enum_member(self, node: Node) -> Ref:
        index = self.declaration(Kind.FIELD, last_name(node), node, None)
        type_ = self.ref(NamedType(self.declared(self.klass)))
        self._holder(index, type_, node.child_by_field_name("value"))
        return NOTHING

    @handles("property_declaration", "event_declaration")
    def _property(self, node: Node) -> Ref:
        field = node.child_by_field_name
        accessors, value, type_ = field("accessors"), field("value"), self.instance(field("type"))
        index = self.declaration(Kind.PROPERTY, last_name(node), node, accessors or value)
        self._holder(index, type_, value, accessors)
        return NOTHING

    def _holder(
        self, index: int, type_: Ref, value: Node | None, accessors: Node | None = None
    ) -> None:
        declaration = self.declarations[index]
        declaration.type = type_
        if EXPLICIT not in declaration.modifiers or declaration.name not in self.members:
            self.members[declaration.name] = self.declared(index)
        place, mark = self.enter(index), self.open()
        if accessors is not None and "field" not in self.members:
            self.bind("field", self.ref(Annotated(type_)))
        self.expect(self.lower(value), type_)
        self._accessors(accessors, type_)
        self.close(mark)
        self.leave(place)

    def _accessors(self, node: Node | None, type_: Ref) -> None:
        for accessor in parts(node) if node else ():
            if (body := accessor.child_by_field_name("body")) is not None:
                mark = self.open()
                if not has_token(accessor, "get"):
                    self.bind("value", self.ref(Annotated(type_)))
                self._body(body, type_)
                self.close(mark)

    # Functions

    @handles("method_declaration")
    def _method(self, node: Node) -> Ref:
        self.method(node, (), None)
        return NOTHING

    def method(self, node: Node, variables: tuple[int, ...], receiver: Parameter | None) -> None:
        """In an `extension` block, a method takes the block's type parameters and receiver."""
        index = self.declaration(
            Kind.METHOD, last_name(node), node, node.child_by_field_name("body")
        )
        declaration = self.declarations[index]
        self._function(index, node)
        declaration.type_parameters = variables + declaration.type_parameters
        if PARTIAL in declaration.modifiers and node.child_by_field_name("body") is None:
            declaration.flags |= Flag.OVERLOAD
        if receiver is not None and not declaration.flags & Flag.STATIC:
            declaration.parameters = (receiver, *declaration.parameters)
            declaration.flags |= Flag.STATIC | Flag.TAKES_RECEIVER
        elif receiver is not None:
            declaration.bases = (receiver.type,)
            self.provide(extension_key(ON_TYPE.key(declaration.name)), index)
        elif declaration.flags & Flag.STATIC and self._takes_this(node):
            declaration.flags |= Flag.TAKES_RECEIVER
        if declaration.flags & Flag.TAKES_RECEIVER:
            self.provide(extension_key(declaration.name), index)
        self.overload(declaration.name, index)

    def _takes_this(self, method: Node) -> bool:
        first = child(method.child_by_field_name("parameters") or method, "parameter")
        return first is not None and any(self.text(each) == "this" for each in first.children)

    @handles("constructor_declaration", "destructor_declaration")
    def _constructor(self, node: Node) -> Ref:
        end = child(node, "constructor_initializer") or node.child_by_field_name("body")
        name = last_name(node)
        if node.type == "destructor_declaration":
            index = self.declaration(Kind.METHOD, name, node, end, "~" + self.word(name))
        else:
            index = self.declaration(Kind.CONSTRUCTOR, name, node, end)
            if not self.declarations[index].flags & Flag.STATIC:
                self.overload(CONSTRUCTOR, index)
        self._function(index, node)
        return NOTHING

    @handles("indexer_declaration", "operator_declaration", "conversion_operator_declaration")
    def _operator(self, node: Node) -> Ref:
        field = node.child_by_field_name
        keyword = next((each for each in node.children if each.type in ("this", "operator")), node)
        name, key = "this", INDEXER
        if keyword.type != "this":
            name = key = OPERATOR.key(self.text(field("operator") or field("type") or keyword))
        end = field("body") or field("accessors") or field("value")
        index = self.declaration(Kind.METHOD, keyword, node, end, name)
        self.overload(CONVERSION if has_token(node, "implicit") else key, index)
        self._function(index, node)
        return NOTHING

    def _function(self, index: int, node: Node) -> None:
        declaration, field = self.declarations[index], node.child_by_field_name
        place, mark = self.enter(index), self.open()
        declaration.type_parameters = self.type_parameters(node)
        declaration.parameters = self.parameters(field("parameters"))
        result = declaration.type = self.instance(field("returns") or field("type"))
        if declaration.kind == Kind.CONSTRUCTOR:
            self.lower(child(node, "constructor_initializer"))
        if result and self.is_async(node) and b"Enumerable" not in self._result_text(node):
            result = self.operation(ops.AWAIT, result)
        self._body(field("body") or field("value"), result)
        self._accessors(field("accessors"), result)
        self.close(mark)
        self.leave(place)

    def _result_text(self, function: Node) -> bytes:
        node = function.child_by_field_name("returns") or function.child_by_field_name("type")
        return self.source[node.start_byte : node.end_byte].partition(b"<")[0] if node else b""

    def _body(self, body: Node | None, result: Ref) -> None:
        outer = (self.result, self.returns)
        self.result, self.returns = result, []
        self.expect(self.lower(body), result)
        self.result, self.returns = outer

    # Local functions

    @handles("block")
    def statements(self, node: Node) -> Ref:
        """A local function may be called above its declaration."""
        mark, children = self.open(), node.named_children
        for each in children:
            statement = (each.named_child(0) or each) if each.type == "global_statement" else each
            if statement.type == "local_function_statement":
                self._hoist(statement)
        for each in children:
            self.lower(each)
        self.close(mark)
        return NOTHING

    def _hoist(self, node: Node) -> int:
        index = self.declaration(
            Kind.FUNCTION, last_name(node), node, node.child_by_field_name("body")
        )
        self.hoisted[node.start_byte] = index
        self.local_functions.add(self.declared(index))
        self.bind(self.declarations[index].name, self.declared(index))
        return index

    @handles("local_function_statement")
    def _local_function(self, node: Node) -> Ref:
        self._function(self.hoisted.get(node.start_byte) or self._hoist(node), node)
        return NOTHING
