"""Lowers the constructs that make Rust's scopes: blocks, modules and `use`.

An item is *built* if its `#[cfg]` holds in the default configuration (`conditions.py`).
"""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, FreeName, Member, Ref, TupleOf
from brevi.graph.facts import Flag, Kind, Use
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.rust import (
    conditions,
    expressions,
    macros,
    markers,
    names,
    ops,
    statements,
)
from brevi.graph.paths import join
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.rust.extract import RustFile

_PATH: Final = re.compile(r'#\[\s*(?:cfg_attr\(.*,\s*)?path\s*=\s*r?"([^"\n]*)"')
_ITEMS: Final = frozenset(
    {"const_item", "enum_item", "function_item", "impl_item", "mod_item", "static_item"}
    | {"struct_item", "trait_item", "type_item", "union_item", "foreign_mod_item"}
    | {"use_declaration", "macro_definition", "extern_crate_declaration"}
)
_FOLDER_OWNERS: Final = ("lib.rs", "main.rs", "mod.rs")
_NESTING_LIMIT: Final = 8


def is_public(item: Node) -> bool:
    return item.child_count > 0 and item.children[0].type == "visibility_modifier"


@dataclass
class ScopeTables:
    """What the walk collects about a file's scopes, until `finish`."""

    imports: dict[tuple[int, str], list[Ref]] = field(default_factory=dict)
    """By scope and key. Those that are built come first."""
    unbuilt: set[tuple[int, str]] = field(default_factory=set)
    renamed: dict[str, str] = field(default_factory=dict)
    """The original name of each `use a as b`."""
    impls: list[tuple[str, int]] = field(default_factory=list)
    """Each impl and type alias, with the name of the type that it is for."""
    folders: str = ""
    """The enclosing inline modules, as the folders that they stand for."""


def has_attribute(file: RustFile, start: str) -> bool:
    return any([file.text(each).startswith(start, 2) for each in file.attributes])


def is_built(file: RustFile) -> bool:
    return all([conditions.is_built(file.text(each)) for each in file.attributes])


def define(file: RustFile, holder: int, key: str, index: int) -> None:
    """Add a member. If several have one key, the first that is built wins."""
    members, unbuilt, built = file.members_of(holder), file.scopes.unbuilt, is_built(file)
    if not built:
        file.declarations[index].modifiers += (names.UNBUILT,)
    if key not in members or (built and (holder, key) in unbuilt):
        members[key] = file.declared(index)
        (unbuilt.discard if built else unbuilt.add)((holder, key))


def _append(file: RustFile, key: str, value: Ref) -> None:
    listed = file.scopes.imports.setdefault((file.scope, key), [])
    listed.insert(0 if is_built(file) else len(listed), value)


def finish(file: RustFile) -> None:
    """Store each scope's imports, and provide each impl under its type's names."""
    for (scope, key), values in file.scopes.imports.items():
        file.members_of(scope)[key] = file.ref(TupleOf(tuple(values)))
    for written, index in file.scopes.impls:
        for name in dict.fromkeys([written, file.scopes.renamed.get(written, written)]):
            file.provide(names.impl_key(name), index)


def item_symbol(file: RustFile, kind: str, node: Node, end: Node | None = None) -> int:
    """Add an item's symbol, whose range starts at its attributes."""
    name = node.child_by_field_name("name") or node
    index = file.symbol(kind, name, node, end.start_byte if end else None, file.word(name))
    declaration = file.declarations[index]
    declaration.signature = declaration.signature.removesuffix(" =")
    starts = [each.start_byte for each in (*file.attributes, node)]
    docs = [file.comment_above(start) for start in starts]
    declaration.doc = next(iter([each for each in docs if each]), "")
    if file.attributes:
        declaration.start_line = file.attributes[0].start_point[0] + 1
    if not is_public(node):
        declaration.flags |= Flag.PRIVATE
    markers.report_attributes(file, index)
    return index


def sequence(
    file: RustFile, nodes: list[Node], nesting: int = 0, thread_local: Ref = NOTHING
) -> Ref:
    """Lower items or statements, and return the value of the last."""
    value = NOTHING
    attributes: list[Node] = []
    for node in nodes:
        kind = node.type
        if kind == "attribute_item":
            attributes.append(node)
        elif not node.is_extra:
            file.attributes, attributes = attributes, []
            file.thread_local = thread_local
            macro = node.children[0] if kind == "expression_statement" else node
            may_declare = macro.type == "macro_invocation" and not _in_code(file)
            if may_declare and nesting < _NESTING_LIMIT and (inner := macros.items_in(file, macro)):
                value = sequence(file, inner, nesting + 1, macros.if_thread_local(file, macro))
            else:
                value = file.lower(node)
    return value


def _in_code(file: RustFile) -> bool:
    return file.declarations[file.owner].kind in (Kind.FUNCTION, Kind.METHOD, Kind.VARIABLE)


@handles("block")
def _block(file: RustFile, node: Node) -> Ref:
    children, outer, mark = node.named_children, file.scope, file.open()
    if any([each.type in _ITEMS for each in children]):
        file.scope = file.declare(Kind.OBJECT)
        scope = file.declarations[file.scope]
        scope.members, scope.value = {}, file.declared(outer)
    if children and children[0].type == "label":
        with statements.break_values(file, node) as values:
            last = sequence(file, children)
        value = expressions.branches(file, [last, *values])
    else:
        value = sequence(file, children)
    file.close(mark)
    file.scope = outer
    return value


@handles("foreign_mod_item")
def _foreign(file: RustFile, node: Node) -> None:
    sequence(file, node.children[-1].named_children)


# Modules


@handles("mod_item")
def _module(file: RustFile, node: Node) -> None:
    name_node, body = node.child_by_field_name("name") or node, node.child_by_field_name("body")
    name = file.word(name_node)
    paths = [found[1] for each in file.attributes if (found := _PATH.match(file.text(each)))]
    if body is None:
        index = _file_module(file, name, paths)
        file.declarations[index].flags = 0 if is_public(node) else Flag.PRIVATE
        file.site(Use.IMPORT, file.declarations[index].value, name_node)
        file.other(name_node)
    else:
        index = item_symbol(file, Kind.NAMESPACE, node, body)
    define(file, file.scope, name, index)
    if has_attribute(file, "macro_use"):
        _append(file, names.MACRO_USE, file.declared(index))
    if body is not None:
        file.declarations[index].members = {}
        scope, folders = file.scope, file.scopes.folders
        with file.inside(index):
            file.scope, file.scopes.folders = index, posixpath.join(folders, (*paths, name)[0])
            sequence(file, body.named_children)
            file.scope, file.scopes.folders = scope, folders


def _file_module(file: RustFile, name: str, paths: list[str]) -> int:
    """Declare `mod name;`. It lists candidate files, since only the resolver knows crate roots."""
    folder, own = posixpath.split(file.path)
    homes = [folder]
    if own not in _FOLDER_OWNERS and (file.scopes.folders or not paths):
        homes.insert(0, join(folder, own.removesuffix(".rs")))
    written = paths or [f"{name}.rs", f"{name}/mod.rs"]
    files = [join(join(home, file.scopes.folders), each) for home in homes for each in written]
    index = file.declare(Kind.NAMESPACE, name)
    detail = "\n".join(files)
    file.declarations[index].value = file.operation(ops.FILE, file.declared(0), detail=detail)
    for each in files:
        file.provide(names.file_key(each), index)
    return index


# Imports


@handles("extern_crate_declaration")
def _crate(file: RustFile, node: Node) -> None:
    name = node.child_by_field_name("name") or node
    alias = file.word(node.child_by_field_name("alias") or name)
    crate = "crate" if file.word(name) == "self" else "::" + file.word(name)
    ref = file.ref(FreeName(crate, file.scope))
    _append(file, names.use_key(alias, public=is_public(node)), ref)
    file.site(Use.IMPORT, ref, name)
    if has_attribute(file, "macro_use"):
        _append(file, names.MACRO_USE, ref)


@handles("use_declaration")
def _use(file: RustFile, node: Node) -> None:
    public = is_public(node)
    pending: list[tuple[list[Node], Node]] = [([], node.child_by_field_name("argument") or node)]
    for prefix, tree in pending:
        written = parts(tree)
        if tree.type == "use_list":
            pending += [(prefix, each) for each in written]
        elif tree.type == "scoped_use_list":
            pending.append((prefix + _segments(written[:-1]), written[-1]))
        elif tree.type == "use_wildcard":
            _import(file, prefix + _segments(written), names.GLOB, tree, public)
        elif tree.type == "use_as_clause":
            alias = file.word(tree.children[-1])
            file.other(tree.children[-1])
            _import(file, prefix + _segments(written[:1]), alias, tree, public)
        else:
            _import(file, prefix + _segments([tree]), "", tree, public)


def _segments(paths: list[Node]) -> list[Node]:
    """The names in a path, if there is one. A leading `::` stays with the first."""
    found: list[Node] = []
    if paths:
        first = paths[0]
        while (prefix := first.child_by_field_name("path")) is not None:
            found.append(first.children[-1])
            first = prefix
        found.append(first)
    return found[::-1]


def _import(file: RustFile, segments: list[Node], alias: str, node: Node, public: bool) -> None:
    path = [file.word(each) for each in segments]
    if len(path) > 1 and path[-1] == "self":
        path = path[:-1]
    if not path:
        return
    alias = alias or path[-1].removeprefix("::")
    # In `use a::a`, the first is not the name that is being bound.
    first = "::" + alias if path[0] == alias else path[0]
    if alias == names.GLOB and first not in ("self", "super", "crate") and first[:1] != ":":
        first = names.GLOB_ROOT.key(first)
    ref = file.ref(FreeName(first, file.scope))
    for word, qualifier in zip(path[1:], segments, strict=False):
        file.name(Role.IMPORT, ref, qualifier)
        ref = file.ref(Member(ref, word, file.context()))
    imported = file.operation(ops.USE, ref)
    file.site(Use.IMPORT, imported, node)
    is_qualifier = alias == names.GLOB or len(segments) > len(path)
    file.name(Role.IMPORT, ref if is_qualifier else imported, segments[len(path) - 1])
    if alias == names.GLOB:
        _append(file, names.use_key(alias, public=public), ref)
        return
    if alias != path[-1]:
        file.scopes.renamed[alias] = path[-1]
        _append(file, names.use_key(names.UNNAMED, public=public), ref)
    if alias != names.UNNAMED:
        _append(file, names.use_key(alias, public=public), ref)
