"""Lowering what builds Rust's scopes: blocks, modules and `use`."""

from __future__ import annotations

import posixpath
import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Declared, FreeName, Member, Ref, TupleOf
from brevi.graph.facts import Flag, Kind, Use
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.rust import names
from brevi.graph.languages.rust.conditions import is_built
from brevi.graph.languages.rust.macros import Macros
from brevi.graph.paths import join

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.syntax import Dialect

_PATH: Final = re.compile(r'#\[\s*(?:cfg_attr\(.*,\s*)?path\s*=\s*r?"([^"\n]*)"')
_ITEMS: Final = frozenset(
    {"const_item", "enum_item", "function_item", "impl_item", "mod_item", "static_item"}
    | {"struct_item", "trait_item", "type_item", "union_item", "foreign_mod_item"}
    | {"use_declaration", "macro_definition", "extern_crate_declaration"}
)
_FOLDER_OWNERS: Final = ("lib.rs", "main.rs", "mod.rs")
_NESTING_LIMIT: Final = 8


class Imports(Macros):
    def __init__(self, path: str, source: bytes, dialect: Dialect) -> None:
        super().__init__(path, source, dialect)
        self.attributes: list[Node] = []
        """Those of the item being lowered."""
        self.around = ""
        """The macro in whose arguments that item stands."""
        self.renamed: dict[str, str] = {}
        self._folders = ""
        """The inline modules around the item, as the folders that they stand for."""
        self._lists: dict[tuple[int, str], list[Ref]] = {}
        self._unbuilt: set[tuple[int, str]] = set()

    def items(self, nodes: list[Node], nesting: int = 0, around: str = "") -> Ref:
        """Lower items or statements, and return the value of the last."""
        value = NOTHING
        attributes: list[Node] = []
        for node in nodes:
            kind = node.type
            if kind == "attribute_item":
                attributes.append(node)
            elif not node.is_extra:
                self.attributes, attributes = attributes, []
                self.around = around
                macro = node.children[0] if kind == "expression_statement" else node
                may_declare = macro.type == "macro_invocation" and not self._in_code()
                if may_declare and nesting < _NESTING_LIMIT and (inner := self.items_in(macro)):
                    value = self.items(inner, nesting + 1, self.macro_name(macro))
                else:
                    value = self.lower(node)
        return value

    def _in_code(self) -> bool:
        return self.declarations[self.owner].kind in (Kind.FUNCTION, Kind.METHOD, Kind.VARIABLE)

    def has_attribute(self, start: str) -> bool:
        return any([self.text(each).startswith(start, 2) for each in self.attributes])

    def is_built(self) -> bool:
        return all([is_built(self.text(each)) for each in self.attributes])

    def documented(self, kind: str, node: Node, end: Node | None = None) -> int:
        """Add the symbol of an item. It starts with its attributes."""
        name = node.child_by_field_name("name") or node
        index = self.symbol(kind, name, node, end.start_byte if end else None, self.word(name))
        declaration = self.declarations[index]
        declaration.signature = declaration.signature.removesuffix(" =")
        starts = [each.start_byte for each in (*self.attributes, node)]
        docs = [self.comment_above(start) for start in starts]
        declaration.doc = next(iter([each for each in docs if each]), "")
        if self.attributes:
            declaration.start_line = self.attributes[0].start_point[0] + 1
        if not _is_public(node):
            declaration.flags |= Flag.PRIVATE
        return index

    def define(self, holder: int, key: str, value: Ref) -> None:
        """Of several of one name, the first that is built stays."""
        members, built = self.declarations[holder].members, self.is_built()
        assert members is not None
        if not built and type(node := self.nodes[value]) is Declared:
            self.declarations[node.declaration].flags |= Flag.OPTIONAL
        if key not in members or (built and (holder, key) in self._unbuilt):
            members[key] = value
            (self._unbuilt.discard if built else self._unbuilt.add)((holder, key))

    def _append(self, key: str, value: Ref) -> None:
        listed = self._lists.setdefault((self.scope, key), [])
        listed.insert(0 if self.is_built() else len(listed), value)

    def finish_scopes(self) -> None:
        for (scope, key), values in self._lists.items():
            members = self.declarations[scope].members
            assert members is not None
            members[key] = self.ref(TupleOf(tuple(values)))

    @handles("block")
    def _block(self, node: Node) -> Ref:
        children, outer, mark = node.named_children, self.scope, self.open()
        if any([each.type in _ITEMS for each in children]):
            self.scope = self.declare(Kind.OBJECT)
            scope = self.declarations[self.scope]
            scope.members, scope.value = {}, self.declared(outer)
        if children and children[0].type == "label":
            with self.left_by_break(node) as values:
                last = self.items(children)
            value = self.branches([last, *values])
        else:
            value = self.items(children)
        self.close(mark)
        self.scope = outer
        return value

    @handles("foreign_mod_item")
    def _foreign(self, node: Node) -> Ref:
        self.items(node.children[-1].named_children)
        return NOTHING

    # Modules

    @handles("mod_item")
    def _module(self, node: Node) -> Ref:
        name_node, body = node.child_by_field_name("name") or node, node.child_by_field_name("body")
        name = self.word(name_node)
        paths = [found[1] for each in self.attributes if (found := _PATH.match(self.text(each)))]
        if body is None:
            index = self._outline(name, paths)
            self.declarations[index].flags = 0 if _is_public(node) else Flag.PRIVATE
            self.site(Use.IMPORT, self.declarations[index].value, name_node)
        else:
            index = self.documented(Kind.NAMESPACE, node, body)
        self.define(self.scope, name, self.declared(index))
        if self.has_attribute("macro_use"):
            self._append(names.MACRO_USE, self.declared(index))
        if body is not None:
            self.declarations[index].members = {}
            place, scope, folders = self.enter(index), self.scope, self._folders
            self.scope, self._folders = index, posixpath.join(folders, (*paths, name)[0])
            self.items(body.named_children)
            self.scope, self._folders = scope, folders
            self.leave(place)
        return NOTHING

    def _outline(self, name: str, paths: list[str]) -> int:
        """A module in a file of its own. Where that is depends on whether this file is a root."""
        folder, file = posixpath.split(self.path)
        homes = [folder]
        if file not in _FOLDER_OWNERS and (self._folders or not paths):
            homes.insert(0, join(folder, file.removesuffix(".rs")))
        written = paths or [f"{name}.rs", f"{name}/mod.rs"]
        files = [join(join(home, self._folders), each) for home in homes for each in written]
        index = self.declare(Kind.NAMESPACE, name)
        detail = "\n".join(files)
        self.declarations[index].value = self.operation("file", self.declared(0), detail=detail)
        for each in files:
            self.provide(names.file_key(each), index)
        return index

    # Imports

    @handles("extern_crate_declaration")
    def _crate(self, node: Node) -> Ref:
        name = node.child_by_field_name("name") or node
        alias = self.word(node.child_by_field_name("alias") or name)
        crate = "crate" if self.word(name) == "self" else "::" + self.word(name)
        ref = self.ref(FreeName(crate, self.scope))
        self._append(names.use_key(alias, public=_is_public(node)), ref)
        self.site(Use.IMPORT, ref, name)
        if self.has_attribute("macro_use"):
            self._append(names.MACRO_USE, ref)
        return NOTHING

    @handles("use_declaration")
    def _use(self, node: Node) -> Ref:
        public = _is_public(node)
        pending: list[tuple[list[str], Node]] = [([], node.child_by_field_name("argument") or node)]
        for prefix, tree in pending:
            written = parts(tree)
            if tree.type == "use_list":
                pending += [(prefix, each) for each in written]
            elif tree.type == "scoped_use_list":
                pending.append((prefix + self._segments(written[:-1]), written[-1]))
            elif tree.type == "use_wildcard":
                self._import(prefix + self._segments(written), names.GLOB, tree, public)
            elif tree.type == "use_as_clause":
                alias = self.word(tree.children[-1])
                self._import(prefix + self._segments(written[:1]), alias, tree, public)
            else:
                self._import(prefix + self._segments([tree]), "", tree, public)
        return NOTHING

    def _segments(self, paths: list[Node]) -> list[str]:
        if not paths:
            return []
        words = [each.strip().removeprefix("r#") for each in self.text(paths[0]).split("::")]
        return words if words[0] or len(words) < 2 else ["::" + words[1], *words[2:]]

    def _import(self, path: list[str], alias: str, node: Node, public: bool) -> None:
        if len(path) > 1 and path[-1] == "self":
            path = path[:-1]
        if not path:
            return
        alias = alias or path[-1].removeprefix("::")
        # In `use a::a`, the first is not the name that is being bound.
        first = "::" + alias if path[0] == alias else path[0]
        if alias == names.GLOB and first not in ("self", "super", "crate") and first[:1] != ":":
            first = names.GLOB_ROOT + first
        ref = self.ref(FreeName(first, self.scope))
        for segment in path[1:]:
            ref = self.ref(Member(ref, segment, self.context()))
        self.site(Use.IMPORT, self.operation("use", ref), node)
        if alias == names.GLOB:
            self._append(names.use_key(alias, public=public), ref)
            return
        if alias != path[-1]:
            self.renamed[alias] = path[-1]
            self._append(names.use_key(names.UNNAMED, public=public), ref)
        if alias != names.UNNAMED:
            self._append(names.use_key(alias, public=public), ref)


def _is_public(item: Node) -> bool:
    return item.child_count > 0 and item.children[0].type == "visibility_modifier"
