"""Lowers a C# file to facts. This module reads the namespaces and the `using` directives.

Each part of a namespace's name becomes a declaration. It keeps its `using` directives as `bases`,
and its aliases as `members`. A namespace with no name stands around them all, for the file.

    using System;                 namespace ""          bases: Import("System")
    namespace Shop.Carts;         namespace "Shop", and in it "Shop.Carts"
    class Cart { }                provides the key "csharp type Cart`0"
"""

from __future__ import annotations

from tree_sitter import Node

from brevi.graph.expressions import ClassOf, Import
from brevi.graph.facts import Facts, Kind, Use
from brevi.graph.languages.csharp import creation, expressions, statements, symbols, types
from brevi.graph.languages.csharp.calls import Calls
from brevi.graph.languages.csharp.declarations import Declarations
from brevi.graph.languages.csharp.functions import Functions
from brevi.graph.languages.csharp.lowering import CSharp
from brevi.graph.languages.csharp.names import (
    BY_FOLDER,
    GLOBAL_USINGS,
    RAZOR_IMPORTS,
    imports_key,
    namespace_key,
    type_name,
)
from brevi.graph.languages.csharp.nodes import last_name, parts
from brevi.graph.languages.lowering import handles, has_token
from brevi.graph.uses import Role


def lower(path: str, source: bytes) -> Facts:
    file = CSharp(path, source)
    functions = Functions(file)
    file.use(creation, expressions, statements, symbols)
    file.use(Calls(file), functions, Declarations(functions), Directives(file))
    functions.block(file.root)
    return file.facts()


class Directives:
    def __init__(self, file: CSharp) -> None:
        self.file = file
        self._global_usings = 0
        top = {self._name(each) for each in file.root.named_children if "namespace" in each.type}
        if len(top) == 1:
            file.namespace = file.declarations[0].qualified = top.pop()
        if file.namespace == BY_FOLDER:
            file.declarations[0].qualified = ""
        file.owner = file.scope = file.declare(Kind.NAMESPACE, members={})
        if file.path.rpartition("/")[2] in RAZOR_IMPORTS.values():
            file.provide(imports_key(file.path), file.scope)

    def _dotted(self, node: Node | None) -> str:
        return "".join(self.file.text(node).replace("@", "").split()) if node else ""

    def _name(self, namespace: Node) -> str:
        return self._dotted(namespace.child_by_field_name("name"))

    def _namespace_names(self, node: Node | None) -> None:
        while node is not None:
            self.file.other(last_name(node))
            node = node.child_by_field_name("qualifier")

    @handles("namespace_declaration", "file_scoped_namespace_declaration")
    def _namespace(self, node: Node) -> None:
        file = self.file
        outer = (file.owner, file.scope, file.prefix)
        for piece in self._name(node).split("."):
            name = f"{file.declarations[file.scope].name}.{piece}".lstrip(".")
            file.owner = file.scope = file.declare(Kind.NAMESPACE, name, members={})
            file.provides.append(namespace_key(name))
            file.prefix = f"{name}.".removeprefix(f"{file.namespace}.")
        self._namespace_names(node.child_by_field_name("name"))
        for each in (node.child_by_field_name("body") or node).named_children:
            if each != node.child_by_field_name("name"):
                file.lower(each)
        if node.type == "namespace_declaration":
            file.owner, file.scope, file.prefix = outer

    @handles("extern_alias_directive")
    def _extern_alias(self, node: Node) -> None:
        self.file.roots.add(self.file.word(last_name(node)))

    @handles("using_directive")
    def _using(self, node: Node) -> None:
        file, written, alias = self.file, parts(node)[-1], node.child_by_field_name("name")
        owner, scope, holder = file.owner, file.scope, file.scope
        if has_token(node, "global"):
            if not self._global_usings:
                self._global_usings = file.declare(Kind.NAMESPACE, members={})
                file.provide(GLOBAL_USINGS, self._global_usings)
            holder = self._global_usings
        # A directive sees the namespaces around it, but not the directives beside it.
        namespace = file.declarations[scope]
        file.owner = namespace.owner
        file.scope = file.declare(Kind.NAMESPACE, namespace.name)
        if alias is None and not has_token(node, "static"):
            ref = file.ref(Import(self._dotted(written).rpartition("::")[2], namespace.name))
            self._namespace_names(written)
        elif written.type.endswith("_type") or types.type_arguments(file, written):
            ref = file.ref(ClassOf(types.lower_type(file, written)))
        else:
            ref = types.class_name(file, written, role=Role.IMPORT)
        if alias is None:
            file.declarations[holder].bases += (ref,)
        else:
            file.members_of(holder)[type_name(file.local_name(alias))] = ref
        file.owner, file.scope = owner, scope
        file.site(Use.IMPORT, ref, node)
