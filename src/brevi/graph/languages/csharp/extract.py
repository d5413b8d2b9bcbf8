"""Lowering C#'s namespaces and types, and with them a whole file.

A namespace keeps its `using` directives as its `bases`, and its aliases as its `members`. Those of
the file are in a namespace with no name around all the others.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Annotated, ClassOf, Import, Ref
from brevi.graph.facts import Facts, Flag, Kind, Parameter, Use
from brevi.graph.languages.csharp.dialect import DIALECT, with_all_branches
from brevi.graph.languages.csharp.members import Members
from brevi.graph.languages.csharp.names import (
    CONSTRUCTOR,
    GLOBAL_USINGS,
    INVOKE,
    extension_property_key,
    namespace_key,
    type_key,
    type_name,
)
from brevi.graph.languages.csharp.types import child, last_name, parts
from brevi.graph.languages.lowering import handles, has_token

if TYPE_CHECKING:
    from tree_sitter import Node

_TYPES: Final = {
    "class_declaration": Kind.CLASS,
    "record_declaration": Kind.CLASS,
    "struct_declaration": Kind.STRUCT,
    "interface_declaration": Kind.INTERFACE,
    "enum_declaration": Kind.ENUM,
    "delegate_declaration": Kind.TYPE,
}
_ROOTS: Final = {Kind.ENUM: "Enum", Kind.TYPE: "Delegate"}


def lower(path: str, source: bytes) -> Facts:
    return CSharp(path, source).module()


class CSharp(Members):
    language = "csharp"

    def __init__(self, path: str, source: bytes) -> None:
        super().__init__(path, with_all_branches(source), DIALECT)
        self.written = source
        self.global_usings = 0

    def module(self) -> Facts:
        top = [each for each in self.root.named_children if "namespace" in each.type]
        if len({self._dotted(each) for each in top}) == 1:
            self.namespace = self.declarations[0].qualified = self._dotted(top[0])
        self.owner = self.scope = self._space("")
        self.statements(self.root)
        return self.facts()

    # Namespaces

    def _dotted(self, namespace: Node) -> str:
        name = namespace.child_by_field_name("name")
        return "".join(self.text(name).replace("@", "").split()) if name else ""

    def _space(self, name: str) -> int:
        index = self.declare(Kind.NAMESPACE, name)
        self.declarations[index].members = {}
        return index

    @handles("namespace_declaration", "file_scoped_namespace_declaration")
    def _namespace(self, node: Node) -> Ref:
        outer = (self.owner, self.scope, self.prefix)
        for piece in self._dotted(node).split("."):
            name = f"{self.declarations[self.scope].name}.{piece}".lstrip(".")
            self.owner = self.scope = self._space(name)
            self.provides.append(namespace_key(name))
            self.prefix = f"{name}.".removeprefix(f"{self.namespace}.")
        for each in (node.child_by_field_name("body") or node).named_children:
            if each != node.child_by_field_name("name"):
                self.lower(each)
        if node.type == "namespace_declaration":
            self.owner, self.scope, self.prefix = outer
        return NOTHING

    @handles("using_directive")
    def _using(self, node: Node) -> Ref:
        written, alias = parts(node)[-1], node.child_by_field_name("name")
        holder, scope = self.declarations[self.scope], self.scope
        if has_token(node, "global"):
            if not self.global_usings:
                self.global_usings = self._space("")
                self.provide(GLOBAL_USINGS, self.global_usings)
            holder = self.declarations[self.global_usings]
        # A directive sees the namespaces around it, but not the directives beside it.
        owner, self.owner = self.owner, self.declarations[scope].owner
        self.scope = self.declare(Kind.NAMESPACE, self.declarations[scope].name)
        if alias is None and not has_token(node, "static"):
            path = "".join(self.text(written).replace("@", "").split()).rpartition("::")[2]
            ref = self.ref(Import(path, self.declarations[scope].name))
        elif written.type.endswith("_type") or self.type_arguments(written):
            ref = self.ref(ClassOf(self.instance(written)))
        else:
            ref = self.type_name(written)
        if alias is None:
            holder.bases += (ref,)
        elif holder.members is not None:
            holder.members[type_name(self.word(alias))] = ref
        self.owner, self.scope = owner, scope
        self.site(Use.IMPORT, ref, node)
        return NOTHING

    # Types

    @handles(*_TYPES)
    def _type(self, node: Node) -> Ref:
        body = node.child_by_field_name("body")
        kind = Kind.STRUCT if has_token(node, "struct") else _TYPES[node.type]
        index = self.declaration(kind, last_name(node), node, body)
        declaration = self.declarations[index]
        declaration.flags &= ~Flag.STATIC  # every nested type sees the type parameters around it
        declaration.members = {}
        place, mark = self.enter(index), self.open()
        declaration.type_parameters = self.type_parameters(node)
        key = type_name(declaration.name, len(declaration.type_parameters))
        self.provide(type_key(key), index)
        self.members.setdefault(key, self.declared(index))
        if not declaration.type_parameters:
            self.members.setdefault(declaration.name, self.declared(index))
        bases = child(node, "base_list")
        written = [each for each in parts(bases) if each.type != "argument_list"] if bases else []
        if kind in _ROOTS:
            declaration.bases = (self.builtin(_ROOTS[kind]),)
        else:
            types = [each.child_by_field_name("type") or each for each in written]
            declaration.bases = tuple([self.instance(each) for each in types])
        outer = (self.klass, self.scope)
        self.klass = self.scope = index
        if kind == Kind.TYPE:
            self._signature(node)
        else:
            self._class_body(node, bases)
        self.klass, self.scope = outer
        self.close(mark)
        self.leave(place)
        return NOTHING

    def _signature(self, delegate: Node) -> None:
        index = self.declare(Kind.SIGNATURE, "Invoke")
        signature = self.declarations[index]
        signature.parameters = self.parameters(delegate.child_by_field_name("parameters"))
        signature.type = self.instance(delegate.child_by_field_name("type"))
        self.members[INVOKE] = self.declared(index)

    def _class_body(self, node: Node, bases: Node | None) -> None:
        declaration, primary = self.declarations[self.klass], child(node, "parameter_list")
        mark = self.open()
        declaration.parameters = self.parameters(primary)
        captured = {
            each.name: self.locals.get(each.name, NOTHING) for each in declaration.parameters
        }
        if bases is not None and declaration.bases:
            parent = child(bases, "primary_constructor_base_type") or bases
            if (arguments := child(parent, "argument_list")) is not None:
                self.construct(declaration.bases[0], arguments, last_name(parts(parent)[0]))
        self.close(mark)
        if primary is not None:
            self._implied_constructor(declaration.parameters)
            if node.type == "record_declaration":
                self._components(primary)
        self.lower(node.child_by_field_name("body"))
        for name, value in captured.items():
            self.members.setdefault(name, value)
        if declaration.kind == Kind.STRUCT and CONSTRUCTOR in self.members:
            written = self.declarations[self.klass :]
            own = [e for e in written if e.kind == Kind.CONSTRUCTOR and e.owner == self.klass]
            if all(each.parameters or each.flags & Flag.STATIC for each in own):
                self._implied_constructor(())

    def _implied_constructor(self, parameters: tuple[Parameter, ...]) -> None:
        """One that has no declaration of its own, so that its calls end at the type."""
        index = self.declare(Kind.CONSTRUCTOR)
        self.declarations[index].parameters = parameters
        self.overload(CONSTRUCTOR, index)

    def _components(self, parameters: Node) -> None:
        for each in parts(parameters):
            if each.type == "parameter":
                index = self.symbol(Kind.PROPERTY, last_name(each), each)
                self.declarations[index].type = self.instance(each.child_by_field_name("type"))
                self.members[self.word(last_name(each))] = self.declared(index)

    @handles("extension_declaration")
    def _extension(self, node: Node) -> Ref:
        mark = self.open()
        variables = self.type_parameters(node)
        written = child(node, "receiver_parameter") or node
        type_ = self.instance(written.child_by_field_name("type"))
        receiver = Parameter(self.word(last_name(written)), type_)
        self.bind(receiver.name, self.ref(Annotated(type_)))
        for member in parts(node.children[-1]):
            if member.type == "method_declaration":
                self.method(member, variables, receiver)
                continue
            index = len(self.declarations)
            self.lower(member)
            if member.type == "property_declaration" and not variables:
                self.declarations[index].bases = (type_,)
                self.provide(extension_property_key(self.declarations[index].name), index)
        self.close(mark)
        return NOTHING
