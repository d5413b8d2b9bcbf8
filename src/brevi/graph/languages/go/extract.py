"""Lowers a Go file to facts. This module reads the package clause and the imports.

A package's *namespace* is its folder and its name, since `shop` and `shop_test` share a folder.
A method may be in another file than its type, so it is exported from its file as `Type.Method`.
A pointer has the type that it points to.

    package shop                     namespace "store/shop:shop"
    type Cart struct{ Base }         exports "Cart", whose base is `Base`
    func (c *Cart) Add(i Item) {}    exports "Cart.Add"; `c` is a local of type `Cart`
"""

from __future__ import annotations

import re
from typing import Final

from tree_sitter import Node

from brevi.graph.expressions import Import
from brevi.graph.facts import Facts, Use
from brevi.graph.languages.blocks import BlockLowering
from brevi.graph.languages.go import names, ops
from brevi.graph.languages.go.constraints import platforms
from brevi.graph.languages.go.declarations import Declarations
from brevi.graph.languages.go.dialect import DIALECT
from brevi.graph.languages.go.expressions import Expressions
from brevi.graph.languages.go.statements import Statements
from brevi.graph.languages.go.types import Types
from brevi.graph.languages.lowering import handles

_VERSION: Final = re.compile(r"/v\d+$")


def lower(path: str, source: bytes) -> Facts:
    file = Go(path, source)
    types, statements = Types(file), Statements(file)
    file.use(types, statements, Expressions(file, types), Declarations(file, types, statements))
    file.descend(file.root)
    return file.facts()


class Go(BlockLowering):
    language = "go"
    ignored = ("interpreted_string_literal", "raw_string_literal", "comment")

    def __init__(self, path: str, source: bytes) -> None:
        super().__init__(path, source, DIALECT)
        self.imports: dict[str, str] = {}
        """For frameworks: each imported path, without a version, and its likely name here."""

    @handles("package_clause")
    def _package(self, node: Node) -> None:
        folder, package = self.path.rpartition("/")[0], self.local_name(node.named_children[-1])
        self.namespace = names.namespace(folder, package)
        self.platforms = platforms(self.path, self.source[: node.start_byte])
        module = self.declarations[0]
        module.qualified, module.doc = package, self.comment_above(node.start_byte)
        if not self.path.endswith("_test.go"):
            self.provides.append(names.package_key(folder))

    @handles("import_spec")
    def _import(self, node: Node) -> None:
        alias = node.child_by_field_name("name")
        path = self.text(node.named_children[-1])[1:-1]
        ref, plain = self.ref(Import(path)), _VERSION.sub("", path)
        self.imports[plain] = self.text(alias) if alias else plain.rpartition("/")[2]
        self.site(Use.IMPORT, ref, node)
        if alias is None:
            # The name that this binds is in the imported package's files, so the resolver binds it.
            self.wildcards.append(self.operation(ops.PACKAGE, ref))
        elif alias.type == "dot":
            self.wildcards.append(ref)
        else:
            self.bind(self.local_name(alias), ref)
