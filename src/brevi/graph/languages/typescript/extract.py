"""Lowering a TypeScript or JavaScript file: its imports, exports and namespaces.

The walk is one class in layers, each of which uses only those before it: `annotations`, `jsdoc`,
`expressions`, `calls`, `conditions`, `functions`, `classes`, `variables`, `assignments`,
`statements`, and this module.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from brevi.graph.expressions import NOTHING, Import, Name, Ref
from brevi.graph.facts import Facts, Kind, Use
from brevi.graph.languages.flow import Scope
from brevi.graph.languages.lowering import handles, has_token, parts
from brevi.graph.languages.typescript.dialect import TSX, TYPESCRIPT
from brevi.graph.languages.typescript.names import AMBIENT, GLOBAL, STATIC, TYPE, WHOLE
from brevi.graph.languages.typescript.statements import Statements

if TYPE_CHECKING:
    from tree_sitter import Node


def lower(path: str, source: bytes) -> Facts:
    return TypeScript(path, source).module()


class TypeScript(Statements):
    language = "typescript"

    def __init__(self, path: str, source: bytes) -> None:
        super().__init__(path, source, TYPESCRIPT if path.endswith("ts") else TSX)
        self.public = self.exports
        """The members of the module or namespace being written."""
        self.ambient = ".d." in path.rpartition("/")[2]
        self.is_module = False
        self.listed: list[tuple[dict[str, Ref], str, str, Scope]] = []
        """The names in `export { name }`, which may be a value, a type or both."""

    def module(self) -> Facts:
        module = self.declarations[0]
        module.qualified = self.path.rpartition(".")[0].replace("/", ".")
        module.name = module.qualified.rpartition(".")[2]
        self.bind_exports()
        self.declare_typedefs()
        self.descend(self.root)
        for public, exported, name, scope in self.listed:
            for suffix in ("", TYPE):
                if self.binder(name + suffix, scope):
                    public[exported + suffix] = self.ref(Name(name + suffix, scope.id))
        if self.ambient and not self.is_module:
            self.namespace = GLOBAL
            self._offer_globals({name: self.binding(self.top, name) for name in self.top.names})
        return self.facts()

    def _offer_globals(self, names: dict[str, Ref]) -> None:
        for name, ref in names.items():
            if name != "exports":
                self.exports[GLOBAL + name] = ref
                self.provides.append(GLOBAL + name)

    # Imports

    def _specifier(self, node: Node) -> str:
        source = node.child_by_field_name("source")
        return self.text(source)[1:-1] if source else ""

    def _import_name(self, local: Node, specifier: str, name: str) -> None:
        ref = self.ref(Import(specifier, name))
        self.site(Use.IMPORT, ref, local)
        self.scope.names[self.text(local)] = [ref]
        if name:
            self.scope.names.setdefault(
                self.text(local) + TYPE, [self.ref(Import(specifier, name + TYPE))]
            )

    @handles("import_statement")
    def _import(self, node: Node) -> Ref:
        self.is_module |= self.scope is self.top
        specifier, clause = self._specifier(node), parts(node)[0]
        if clause.type == "import_require_clause":
            self._import_name(clause.named_children[0], self._specifier(clause), WHOLE)
        elif clause.type != "import_clause":
            self.site(Use.IMPORT, self.ref(Import(specifier)), node)
        for item in parts(clause) if clause.type == "import_clause" else ():
            if item.type == "identifier":
                self._import_name(item, specifier, "default")
            elif item.type == "namespace_import":
                self._import_name(item.named_children[-1], specifier, "")
            else:
                for each in parts(item):
                    names = parts(each) or [each]
                    self._import_name(names[-1], specifier, self.key(names[0]))
        return NOTHING

    @handles("import_alias")
    def _import_alias(self, node: Node) -> Ref:
        name, target = self.text(node.named_children[0]), node.named_children[-1]
        self.bind(name, self.lower(target))
        self.bind(name + TYPE, self.type_name(self.text(target)))
        return NOTHING

    # Exports

    @handles("export_statement")
    def _export_statement(self, node: Node) -> Ref:
        self.is_module |= self.scope is self.top
        outer = (self.exporting, self.statement)
        self.statement = node
        for decorator in node.children_by_field_name("decorator"):
            self.lower(decorator)
        if (declaration := node.child_by_field_name("declaration")) is not None:
            name_node = declaration.child_by_field_name("name")
            if name_node is not None and has_token(node, "default"):
                self.listed.append((self.public, "default", self.text(name_node), self.scope))
            else:
                self.exporting = self.public
            self.lower(declaration)
        elif has_token(node, "default") or has_token(node, "="):
            self._export_value(node, "default" if has_token(node, "default") else WHOLE)
        else:
            self._export_list(node)
        self.exporting, self.statement = outer
        return NOTHING

    def _export_value(self, node: Node, key: str) -> None:
        value_node = node.child_by_field_name("value") or parts(node)[-1]
        if value_node.type == "identifier":
            self.listed.append((self.public, key, self.text(value_node), self.scope))
            return
        keyword = next(child for child in node.children if child.type in ("default", "="))
        value = self.definition(Kind.FUNCTION, keyword, node, value_node, NOTHING)
        self.public[key] = self.public[key + TYPE] = value or self.lower(value_node)

    def _export_list(self, node: Node) -> None:
        specifier = self._specifier(node)
        clause = next(iter(parts(node)), node)
        if specifier:
            module = self.ref(Import(specifier))
            self.site(Use.IMPORT, module, node)
            if clause.type == "namespace_export":
                self.public[self.key((parts(clause) or clause.children)[-1])] = module
            elif clause.type != "export_clause":
                self.wildcards.append(module)
        for item in parts(clause) if clause.type == "export_clause" else ():
            name = self.key(item.child_by_field_name("name") or item)
            alias = item.child_by_field_name("alias")
            exported = self.key(alias) if alias else name
            if not specifier:
                self.listed.append((self.public, exported, name, self.scope))
                continue
            self.public[exported] = self.ref(Import(specifier, name))
            self.public[exported + TYPE] = self.ref(Import(specifier, name + TYPE))

    # Namespaces

    @handles("ambient_declaration")
    def _ambient(self, node: Node) -> Ref:
        ambient, self.ambient = self.ambient, True
        if has_token(node, "global"):
            names: dict[str, Ref] = {}
            self._namespace_body(names, node.named_children[-1])
            self._offer_globals(names)
        else:
            self.descend(node)
        self.ambient = ambient
        return NOTHING

    @handles("internal_module", "module")
    def _namespace(self, node: Node) -> Ref:
        name_node, body = node.child_by_field_name("name") or node, node.child_by_field_name("body")
        if body is None:
            return NOTHING
        place = (self.owner, self.caller, self.prefix)
        public: dict[str, Ref] | None = None
        index = 0
        for name in (
            [self.key(name_node)] if name_node.type == "string" else self.text(name_node).split(".")
        ):
            known = (
                self.scope.names.get(name, [NOTHING])[-1]
                if public is None
                else public.get(name, NOTHING)
            )
            index = self.index_of(known) or self.named(Kind.NAMESPACE, name_node, node, body, name)
            if name_node.type == "string":
                self.exports[AMBIENT + name] = self.declared(index)
                self.provides.append(AMBIENT + name)
            elif public is None:
                self.bind(name, known if self.index_of(known) else self.declared(index))
            else:
                public[name] = self.declared(index)
            self.enter(index)
            declaration = self.declarations[index]
            public = declaration.members = declaration.members or {}
        assert public is not None
        names: dict[str, Ref] = {}
        merges_with_class = self.declarations[index].kind in Kind.CLASSES
        self._namespace_body(names if merges_with_class else public, body)
        public.update({STATIC + name: ref for name, ref in names.items()})
        self.leave(place)
        return NOTHING

    def _namespace_body(self, public: dict[str, Ref], body: Node) -> None:
        outer = (self.scope, self.module_scope, self.public, self.exporting, self.statement)
        self.module_scope = self.open(Kind.FUNCTION)
        self.scope.names.update({name: [ref] for name, ref in public.items()})
        self.public, self.exporting, self.statement = public, public if self.ambient else None, None
        self.descend(body)
        self.scope, self.module_scope, self.public, self.exporting, self.statement = outer
