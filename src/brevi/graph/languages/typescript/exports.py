"""Lowers a file's imports, exports and namespaces."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Import, IntersectionOf, Name, Ref
from brevi.graph.facts import Kind, Use
from brevi.graph.languages.flow import Scope
from brevi.graph.languages.lowering import handles, has_token, parts
from brevi.graph.languages.typescript import ops
from brevi.graph.languages.typescript.classes import define, lower_in
from brevi.graph.languages.typescript.names import AMBIENT, GLOBAL, REFERENCE, STATIC, TYPE, WHOLE
from brevi.graph.languages.typescript.patterns import mention_key
from brevi.graph.languages.typescript.types import type_name
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.typescript.extract import TypeScript

_REFERENCE: Final = re.compile(
    rb"""^/// *<reference +(path|types|lib) *= *["']([^"'\n]+)""", re.MULTILINE
)


class Interface:
    """What the file shows to other files."""

    def __init__(self, public: dict[str, Ref], *, ambient: bool) -> None:
        self.public = public
        """The members of the module or namespace being lowered."""
        self.ambient = ambient
        self.is_module = False
        self.module_object = NOTHING
        """CommonJS's `module`."""
        self.exported_literal = 0
        """The id of the node that is assigned to `module.exports`."""
        self.listed: list[tuple[dict[str, Ref], str, str, Scope]] = []
        """The names in `export { name }`, which may be a value, a type or both."""
        self.mentioned: list[tuple[Node, str, Scope, int]] = []
        """Where those names and their aliases are written, with the scope and enclosing symbol."""


def finish(ts: TypeScript) -> None:
    """Export the names that were listed, now that the whole file is known."""
    for public, exported, name, scope in ts.interface.listed:
        for key, local in ((exported, name), (TYPE.key(exported), TYPE.key(name))):
            if ts.binder(local, scope):
                public[key] = ts.ref(Name(local, scope.id))
    for node, name, scope, caller in ts.interface.mentioned:
        keys = (name, TYPE.key(name))
        binders = [(key, ts.binder(key, scope)) for key in keys]
        refs = [ref for key, each in binders if each for ref in each.symbols.get(key, [])]
        if refs:
            row, column = node.start_point
            ts.mention_by(Role.IMPORT, ts.operation(ops.EITHER, *refs), row + 1, column, caller)
        else:
            ts.use_name(Role.IMPORT, node, name, scope)
    for kind, target in _REFERENCE.findall(ts.written) if ts.interface.ambient else ():
        for key in (REFERENCE.key(""), REFERENCE.key(f"{kind.decode()} {target.decode()}")):
            if key not in ts.exports:
                ts.exports[key] = NOTHING
                ts.provides.append(key)
    if ts.interface.ambient and not ts.interface.is_module:
        ts.namespace = GLOBAL.prefix
        _provide_globals(ts, {name: ts.binding(ts.top, name) for name in ts.top.names})


def _provide_globals(ts: TypeScript, names: dict[str, Ref]) -> None:
    for name, ref in names.items():
        if name != "exports":
            ts.exports[GLOBAL.key(name)] = ref
            ts.provides.append(GLOBAL.key(name))


def _specifier(ts: TypeScript, node: Node) -> str:
    source = node.child_by_field_name("source")
    return ts.text(source)[1:-1] if source else ""


def _mention_import(ts: TypeScript, written: Node, alias: Node, specifier: str, name: str) -> None:
    """Record the names of `written as alias`. With no alias, the two are the same node."""
    keys = (name, TYPE.key(name)) if name else (name,)
    refs = [ts.ref(Import(specifier, key)) for key in keys]
    for node in [written] if alias == written else [written, alias]:
        mention_key(ts, Role.IMPORT, ts.operation(ops.EITHER, *refs), node)


def _import_name(ts: TypeScript, written: Node, local: Node, specifier: str, name: str) -> None:
    ref, text, scope = ts.ref(Import(specifier, name)), ts.text(local), ts.scope
    ts.site(Use.IMPORT, ref, local)
    _mention_import(ts, local if name == "default" else written, local, specifier, name)
    scope.names[text], scope.symbols[text] = [ref], [ref]
    if name and (key := TYPE.key(text)) not in scope.names:
        type_ = ts.ref(Import(specifier, TYPE.key(name)))
        scope.names[key], scope.symbols[key] = [type_], [type_]


@handles("import_statement")
def _import(ts: TypeScript, node: Node) -> None:
    ts.interface.is_module |= ts.scope is ts.top
    specifier, clause = _specifier(ts, node), parts(node)[0]
    if clause.type == "import_require_clause":
        local = clause.named_children[0]
        _import_name(ts, local, local, _specifier(ts, clause), WHOLE)
    elif clause.type != "import_clause":
        ts.site(Use.IMPORT, ts.ref(Import(specifier)), node)
    for item in parts(clause) if clause.type == "import_clause" else ():
        if item.type == "identifier":
            _import_name(ts, item, item, specifier, "default")
        elif item.type == "namespace_import":
            _import_name(ts, item.named_children[-1], item.named_children[-1], specifier, "")
        else:
            for each in parts(item):
                names = parts(each) or [each]
                _import_name(ts, names[0], names[-1], specifier, ts.property_name(names[0]))


@handles("import_alias")
def _import_alias(ts: TypeScript, node: Node) -> None:
    name, target = ts.text(node.named_children[0]), node.named_children[-1]
    ts.other(node.named_children[0])
    for key, ref in ((name, ts.lower(target)), (TYPE.key(name), type_name(ts, ts.text(target)))):
        ts.bind(key, ref)
        ts.scope.symbols[key] = [ref]


@handles("export_statement")
def _export_statement(ts: TypeScript, node: Node) -> None:
    ts.interface.is_module |= ts.scope is ts.top
    outer = (ts.exporting, ts.statement)
    ts.statement = node
    declared = NOTHING
    if (declaration := node.child_by_field_name("declaration")) is not None:
        name_node = declaration.child_by_field_name("name")
        if name_node is not None and has_token(node, "default"):
            ts.interface.listed.append(
                (ts.interface.public, "default", ts.text(name_node), ts.scope)
            )
        else:
            ts.exporting = ts.interface.public
        declared = ts.lower(declaration)
    elif has_token(node, "default") or has_token(node, "="):
        _export_value(ts, node, "default" if has_token(node, "default") else WHOLE)
    else:
        _export_list(ts, node)
    ts.exporting, ts.statement = outer
    for decorator in node.children_by_field_name("decorator"):
        lower_in(ts, declared, decorator)


def _export_value(ts: TypeScript, node: Node, key: str) -> None:
    value_node = node.child_by_field_name("value") or parts(node)[-1]
    if value_node.type == "identifier":
        ts.interface.listed.append((ts.interface.public, key, ts.text(value_node), ts.scope))
        ts.interface.mentioned.append((value_node, ts.text(value_node), ts.scope, ts.caller))
        return
    keyword = next(child for child in node.children if child.type in ("default", "="))
    if value_node.type == "member_expression":
        value = ts.lower(value_node)
    else:
        value = define(ts, keyword, node, value_node, NOTHING)[0]
    ts.interface.public[key] = ts.interface.public[TYPE.key(key)] = value


def _export_list(ts: TypeScript, node: Node) -> None:
    specifier = _specifier(ts, node)
    clause = next(iter(parts(node)), node)
    if specifier:
        module = ts.ref(Import(specifier))
        ts.site(Use.IMPORT, module, node)
        if clause.type == "namespace_export":
            namespace = (parts(clause) or clause.children)[-1]
            ts.other(namespace)
            ts.interface.public[ts.property_name(namespace)] = module
        elif clause.type != "export_clause":
            ts.wildcards.append(module)
    for item in parts(clause) if clause.type == "export_clause" else ():
        written = item.child_by_field_name("name") or item
        alias = item.child_by_field_name("alias") or written
        name, exported = ts.property_name(written), ts.property_name(alias)
        if not specifier:
            ts.interface.listed.append((ts.interface.public, exported, name, ts.scope))
            for each in [written] if alias == written else [written, alias]:
                ts.interface.mentioned.append((each, name, ts.scope, ts.caller))
            continue
        _mention_import(ts, written, alias, specifier, name)
        ts.interface.public[exported] = ts.ref(Import(specifier, name))
        ts.interface.public[TYPE.key(exported)] = ts.ref(Import(specifier, TYPE.key(name)))


@handles("ambient_declaration")
def _ambient(ts: TypeScript, node: Node) -> None:
    ambient, ts.interface.ambient = ts.interface.ambient, True
    if has_token(node, "global"):
        lower_globals(ts, node.named_children[-1])
    else:
        ts.descend(node)
    ts.interface.ambient = ambient


def lower_globals(ts: TypeScript, block: Node) -> None:
    names: dict[str, Ref] = {}
    _namespace_body(ts, names, block)
    _provide_globals(ts, names)


@handles("internal_module", "module")
def _namespace(ts: TypeScript, node: Node) -> None:
    name_node, body = node.child_by_field_name("name") or node, node.child_by_field_name("body")
    if body is None:
        return
    place = (ts.owner, ts.caller, ts.prefix)
    public: dict[str, Ref] | None = None
    index = 0
    for name in (
        [ts.property_name(name_node)]
        if name_node.type == "string"
        else ts.text(name_node).split(".")
    ):
        known = (
            ts.scope.names.get(name, [NOTHING])[-1] if public is None else public.get(name, NOTHING)
        )
        if name_node.type == "string":
            known = ts.exports.get(AMBIENT.key(name), NOTHING)
        index = ts.index_of(known) or ts.add_symbol(Kind.NAMESPACE, name_node, node, body, name)
        if ts.index_of(known) and name_node.type == "identifier":
            ts.mention(Role.TYPE, known, name_node)
        if name_node.type == "string":
            ts.exports[AMBIENT.key(name)] = ts.declared(index)
            ts.provides += [] if known else [AMBIENT.key(name)]
        elif public is None and type(overloads := ts.nodes[known]) is IntersectionOf:
            ts.bind(name, ts.ref(IntersectionOf((*overloads.parts, ts.declared(index)))))
        elif public is None:
            ts.bind(name, known if ts.index_of(known) else ts.declared(index))
        else:
            public[name] = ts.declared(index)
        ts.enter(index)
        public = ts.members_of(index)
    assert public is not None
    names: dict[str, Ref] = {}
    merges_with_class = ts.declarations[index].kind in Kind.CLASSES
    _namespace_body(ts, names if merges_with_class else public, body)
    public.update({STATIC.key(name): ref for name, ref in names.items()})
    ts.leave(place)


def _namespace_body(ts: TypeScript, public: dict[str, Ref], body: Node) -> None:
    outer = (ts.scope, ts.module_scope, ts.interface.public, ts.exporting, ts.statement)
    ts.module_scope = ts.open(Kind.FUNCTION)
    for table in (ts.scope.names, ts.scope.symbols):
        table.update({name: [ref] for name, ref in public.items()})
    ts.interface.public, ts.exporting, ts.statement = (
        public,
        public if ts.interface.ambient else None,
        None,
    )
    ts.descend(body)
    ts.scope, ts.module_scope, ts.interface.public, ts.exporting, ts.statement = outer
