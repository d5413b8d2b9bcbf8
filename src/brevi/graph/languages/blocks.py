"""Scopes, for languages where a local is declared before it is used and never changes type.

One table holds the locals in scope. Closing a block restores the names that it shadowed:

    mark = open(); bind("cart", value); ...; close(mark)
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from brevi.graph.expressions import NOTHING, Declared, FreeName, Import, Ref, Super, This
from brevi.graph.facts import Facts, Kind, Site
from brevi.graph.languages.lowering import Lowering

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.frameworks import Table
    from brevi.graph.frameworks.base import Marker
    from brevi.graph.syntax import Dialect


class BlockLowering(Lowering):
    def __init__(self, path: str, source: bytes, dialect: Dialect) -> None:
        super().__init__(path, source, dialect)
        self.locals: dict[str, Ref] = {}
        self.enclosing_class = 0
        """The index of the class being lowered, or of the module outside any class."""
        self._hidden: list[tuple[str, Ref | None]] = []
        self.decorators: dict[int, list[Marker]] = {}
        """The annotations of each declaration, of those that a framework watches."""
        self._deferred: list[tuple[Table, Marker]] = []
        self._packages: set[str] = set()
        self._symbols: dict[int, list[int]] = {}
        self._mentions: dict[tuple[int, Ref], Site] = {}

    def bind(self, name: str, value: Ref) -> None:
        self._hidden.append((name, self.locals.get(name)))
        self.locals[name] = value

    def local(self, role: int, name: str, name_node: Node) -> Ref:
        """Record an occurrence of a name in `locals`, and return its value.

        It is a use only if the name is that of a symbol which a block declares.
        """
        ref = self.locals[name]
        node = self.nodes[ref]
        if type(node) is Declared:
            declaration = self.declarations[node.declaration]
            if declaration.qualified and declaration.name in (name, self.text(name_node)):
                return self.mention(role, ref, name_node) if role else ref
        self.other(name_node)
        return ref

    def local_name(self, name_node: Node) -> str:
        """Record the declaration of a local or a parameter, and return its name."""
        self.other(name_node)
        return self.text(name_node)

    def open(self) -> int:
        """Start a block. Returns the mark to give `close`."""
        return len(self._hidden)

    def close(self, mark: int) -> None:
        while len(self._hidden) > mark:
            name, value = self._hidden.pop()
            if value is None:
                del self.locals[name]
            else:
                self.locals[name] = value

    def bound_since(self, mark: int, name: str) -> bool:
        return any(each == name for each, _ in self._hidden[mark:])

    def block(self, node: Node) -> Ref:
        mark = len(self._hidden)
        for child in node.named_children:
            self.lower(child)
        self.close(mark)
        return NOTHING

    def inside(self, index: int) -> Inside:
        """For a `with`: lower its body inside a declaration, and in a block of its own."""
        return Inside(self, index)

    def type_variable(self, name: str, key: str = "") -> int:
        """Declare a type parameter, and bind it under a key or else under its name."""
        index = self.declare(Kind.TYPE_PARAMETER, name)
        self.bind(key or name, self.declared(index))
        return index

    def lookup(self, key: str) -> Ref:
        """A local, or else a name for the resolver to look up from the enclosing class."""
        ref = self.locals.get(key)
        return self.ref(FreeName(key, self.enclosing_class)) if ref is None else ref

    def use_of(self, role: int, key: str, name_node: Node) -> Ref:
        """Like `lookup`, but also record the name. With no role, only a local is recorded."""
        if key in self.locals:
            return self.local(role, key, name_node)
        ref = self.ref(FreeName(key, self.enclosing_class))
        return self.mention(role, ref, name_node) if role else ref

    def own_instance(self, *, is_super: bool) -> Ref:
        """`this` or `super` in the enclosing class."""
        index = self.enclosing_class
        return self.ref(Super(index) if is_super else This(index)) if index else NOTHING

    def defer(self, table: Table, marker: Marker) -> None:
        """Report a marker at the end of the file, when a framework can see every declaration."""
        self._deferred.append((table, marker))
        if table == "decorators":
            self.decorators.setdefault(marker.declaration, []).append(marker)

    def imports_from(self, package: str) -> bool:
        """Whether the file imports anything from a dotted package, or from within it."""
        if not self._packages:
            imports = [each.module.split(".") for each in self.nodes if type(each) is Import]
            self._packages = {".".join(e[:n]) for e in imports for n in range(len(e) + 1)} | {""}
        return package in self._packages

    def symbols_in(self, owner: int) -> list[int]:
        """For a deferred marker's handler: the symbols that a class declares, in order."""
        if not self._symbols:
            for index, declaration in enumerate(self.declarations):
                if declaration.qualified:
                    self._symbols.setdefault(declaration.owner, []).append(index)
        return self._symbols.get(owner, [])

    def first_mention(self, symbol: int, name: Ref) -> Site | None:
        """For a deferred marker's handler: where a symbol first writes a name, such as a type."""
        if not self._mentions:
            self._mentions = {(s.declaration, s.expression): s for s in reversed(self.sites)}
        return self._mentions.get((symbol, name))

    def facts(self) -> Facts:
        for table, marker in self._deferred:
            with self.inside(marker.declaration):
                self.report(table, marker)
        return super().facts()


class Inside:
    def __init__(self, front_end: BlockLowering, index: int) -> None:
        self._front_end, self._index = front_end, index

    def __enter__(self) -> None:
        self._place, self._mark = self._front_end.enter(self._index), self._front_end.open()

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self._front_end.close(self._mark)
        self._front_end.leave(self._place)
