"""Lowers a Java file to facts. This module reads the package and the imports.

A local is bound here. Any other name becomes a `FreeName` that carries its enclosing class, and
`scopes.py` looks it up. A *key* is a name together with its namespace (see `names.py`).

    import shop.Item;                 the module's member "Item:" is Import("shop.Item")
    class Cart {                      provides the key "java PACKAGE.Cart"
      void add(Item item) {           Cart's member "add()"; `item` is a local
        check(item.price());          Call(FreeName("check()", Cart), ...)
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import ClassVar, Final

from tree_sitter import Node

from brevi.graph.expressions import NOTHING, NULL_TYPE, Import, Ref
from brevi.graph.facts import Facts, Use
from brevi.graph.frameworks.base import Argument, Marker
from brevi.graph.languages import stub_names
from brevi.graph.languages.blocks import BlockLowering
from brevi.graph.languages.java.calls import Calls
from brevi.graph.languages.java.declarations import Declarations
from brevi.graph.languages.java.dialect import DIALECT
from brevi.graph.languages.java.expressions import Expressions
from brevi.graph.languages.java.functions import Functions
from brevi.graph.languages.java.javadoc import Javadoc
from brevi.graph.languages.java.jvm import record_qualifiers, recover_package
from brevi.graph.languages.java.names import METHOD, TYPE, primitive
from brevi.graph.languages.java.patterns import Patterns
from brevi.graph.languages.java.statements import Statements
from brevi.graph.languages.java.types import Types
from brevi.graph.languages.lowering import handles, has_token, parts
from brevi.graph.uses import Role

_MODULE_IMPORT: Final = re.compile(rb"import\s+module\s+\w")


def lower(path: str, source: bytes) -> Facts:
    file = Java(path, source)
    types = Types(file)
    patterns, calls, functions = Patterns(types), Calls(types), Functions(types)
    file.use(file.javadoc, types, patterns, calls, functions, Declarations(types, calls, functions))
    file.use(Expressions(types, patterns), Statements(types, patterns))
    recover_package(file)
    file.descend(file.root)
    file.import_modules()
    return file.facts()


def _names(dotted: Node) -> list[Node]:
    names: list[Node] = []
    while dotted.type == "scoped_identifier":
        names.append(dotted.named_children[-1])
        dotted = dotted.named_children[0]
    return [dotted, *reversed(names)]


class Java(BlockLowering):
    language = "java"
    wrappers = ("annotated_type", "wildcard", "parenthesized_expression", "expression_statement")
    literal_types: ClassVar[dict[str, str]] = {
        "string_literal": "String",
        "character_literal": primitive("char"),
        "null_literal": NULL_TYPE,
        "true": primitive("boolean"),
        "false": primitive("boolean"),
    }

    def __init__(self, path: str, source: bytes) -> None:
        super().__init__(path, source, DIALECT)
        self.javadoc = Javadoc(self.source)
        self.captured: list[tuple[int, dict[str, Ref]]] = []
        """Each enclosing class, with the variables around it. These are not in `locals`."""
        self.fields: dict[int, dict[int, bool]] = {}
        """For frameworks: the fields of each class, and whether each has an initializer."""
        self.modules: list[str] = []
        """What `import module` names."""

    def import_modules(self) -> None:
        """Import each module's packages, after the other wildcards, which hide them.

        A file with a method outside any class imports `java.base` without saying so.
        """
        is_compact = any([each.type == "method_declaration" for each in self.root.named_children])
        for module in [*self.modules, "java.base"] if is_compact else self.modules:
            is_base = module in ("java.base", "java.se")
            base = [name for name in stub_names("java") if name.startswith("java.")]
            self.wildcards += [self.ref(Import(name)) for name in (base if is_base else [module])]

    @handles("package_declaration")
    def _package(self, node: Node) -> None:
        *annotations, name = parts(node)
        self.namespace = self.declarations[0].qualified = self._dotted(name)
        self.javadoc.read(self, self.javadoc.take())
        for each in annotations:
            self.lower(each)
        for each in _names(name):
            self.other(each)

    @handles("import_declaration")
    def _import(self, node: Node) -> None:
        path = self._dotted(parts(node)[0])
        holder, _, name = path.rpartition(".")
        if _MODULE_IMPORT.match(self.written, node.start_byte):
            self.modules.append(path)
            return
        *qualifiers, last = _names(parts(node)[0])
        record_qualifiers(self, qualifiers)
        if has_token(node, "asterisk"):
            ref = named = self.ref(Import(path))
            self.wildcards.append(ref)
        elif has_token(node, "static"):
            ref = self.ref(Import(holder))
            keys = (name, METHOD.key(name), TYPE.key(name))
            named = self.union([self.ref(Import(holder, key)) for key in keys])
            for key in keys:
                self.add_overload(self.exports, key, self.ref(Import(holder, key)))
        else:
            ref = named = self.exports[TYPE.key(name)] = self.ref(Import(path))
        self.site(Use.IMPORT, ref, node)
        self.mention(Role.IMPORT, named, last)

    def is_local(self, name: str) -> bool:
        return name in self.locals or any([name in variables for _, variables in self.captured])

    def _dotted(self, node: Node) -> str:
        return "".join(self.text(node).split())

    def imported_method(self, name: str) -> str:
        """A bare method's full name, if one static import gives that."""
        imported = self.nodes[self.exports.get(METHOD.key(name), NOTHING)]
        return f"{imported.module}.{name}" if type(imported) is Import else name

    def marker(
        self, name_node: Node, declaration: int, callee: Ref, arguments: Sequence[Argument] = ()
    ) -> Marker:
        """Describe a use of a type to the frameworks, by its full name if an import gives that."""
        name = self._dotted(name_node)
        imported = self.nodes[self.exports.get(TYPE.key(name), NOTHING)]
        if type(imported) is Import and not imported.name:
            name = imported.module
        return Marker(name, name_node, declaration, callee, arguments)
