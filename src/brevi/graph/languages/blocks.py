"""Scopes, for languages where a local is declared before it is used and never changes type.

One table holds the locals in scope. Closing a block restores the names that it shadowed:

    mark = open(); bind("cart", value); ...; close(mark)
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from mypy_extensions import mypyc_attr

from brevi.graph.expressions import NOTHING, Declared, IntersectionOf, Ref
from brevi.graph.languages.lowering import Lowering

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.syntax import Dialect


@mypyc_attr(allow_interpreted_subclasses=True)
class BlockLowering(Lowering):
    def __init__(self, path: str, source: bytes, dialect: Dialect) -> None:
        super().__init__(path, source, dialect)
        self.locals: dict[str, Ref] = {}
        self.enclosing_class = 0
        """The index of the class being lowered, or of the module outside any class."""
        self._hidden: list[tuple[str, Ref | None]] = []

    def bind(self, name: str, value: Ref) -> None:
        self._hidden.append((name, self.locals.get(name)))
        self.locals[name] = value

    def local(self, role: int, name: str, name_node: Node) -> Ref:
        """Record an occurrence of a name in `locals`, and return its value.

        It is a use only if the name is that of a symbol which a block declares.
        """
        ref = self.locals[name]
        node = self.nodes[ref]
        if type(node) is Declared and self.declarations[node.declaration].name == name:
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

    def lower_parts(self, node: Node | None) -> tuple[Ref, ...]:
        """The values of a node's named children, such as the arguments of a call."""
        if node is None:
            return ()
        return tuple([self.lower(each) for each in node.named_children if not each.is_extra])

    def intersect(self, earlier: Ref | None, ref: Ref) -> Ref:
        """Add one more overload of a name, or one more bound of a type."""
        if not earlier:
            return ref
        node = self.nodes[earlier]
        others = node.parts if type(node) is IntersectionOf else (earlier,)
        return self.ref(IntersectionOf((*others, ref)))

    def add_overload(self, members: dict[str, Ref], key: str, ref: Ref) -> None:
        members[key] = self.intersect(members.get(key), ref)

    def members_of(self, index: int) -> dict[str, Ref]:
        """The members of a class or of the module, to add to."""
        declaration = self.declarations[index]
        if declaration.members is None:
            declaration.members = {}
        return declaration.members
