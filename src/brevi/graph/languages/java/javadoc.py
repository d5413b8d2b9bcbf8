"""Records the names that a Javadoc comment refers to.

{@link Cart#add(Item, int)}      uses `Cart`, `Item`, and the `add` that takes these types
"""

from __future__ import annotations

import re
from typing import Final

from tree_sitter import Node

from brevi.graph.expressions import NOTHING, Call, Member, NamedType, Ref
from brevi.graph.languages.blocks import BlockLowering
from brevi.graph.languages.java import ops
from brevi.graph.languages.java.names import ARRAY, METHOD, PRIMITIVES, TYPE, primitive
from brevi.graph.languages.lowering import handles
from brevi.graph.languages.passages import DOTTED, NAME, Passage
from brevi.graph.uses import Role

_LINK: Final = re.compile(
    rb"(?:\{@(?:link|linkplain|value)|@(?:see|throws|exception))\s[\s*]*+(?:[\w.]++/)?"
    rb"(%b)?(?:#(%b)(?:\(([^()]{0,2000}+)\))?)?" % (DOTTED, NAME)
)
_PARAMETER: Final = re.compile(rb"(%b)(?:<[^()]*?>+)?([^,]*+)" % DOTTED)


class Javadoc:
    """It does not keep the file, which keeps it: the cycle collector is off during a build."""

    def __init__(self, source: bytes) -> None:
        self._source = source
        self._comment: Node | None = None
        """It waits for its declaration, in whose scope its names are looked up."""

    @handles("block_comment")
    def _keep(self, node: Node) -> None:
        if self._source.startswith(b"/**", node.start_byte):
            self._comment = node

    def take(self) -> Node | None:
        """Return the comment of the declaration that starts now."""
        comment, self._comment = self._comment, None
        return comment

    def read(self, file: BlockLowering, comment: Node | None) -> None:
        if comment is not None:
            passage = Passage(file, comment.start_byte, comment.start_point[0])
            for link in _LINK.finditer(file.written, comment.start_byte, comment.end_byte):
                self._link(file, passage, link)

    def _link(self, file: BlockLowering, passage: Passage, link: re.Match[bytes]) -> None:
        cls = passage.class_name(Role.STRING, TYPE, *link.span(1)) if link[1] else NOTHING
        if not link[2]:
            return
        name = link[2].decode("utf-8", "replace")
        field, method = [
            file.ref(Member(cls, key)) if cls else file.lookup(key)
            for key in (name, METHOD.key(name))
        ]
        if link[3] is None:
            target = file.operation(ops.LINK, field, method)
        else:
            parameters = _PARAMETER.finditer(file.written, *link.span(3))
            target = file.ref(
                Call(method, tuple([self._type(file, passage, each) for each in parameters]))
            )
        own_name = file.declarations[file.enclosing_class].name.encode()
        if link[2] == (link[1] or own_name).rpartition(b".")[2]:  # a constructor
            target = cls or file.declared(file.enclosing_class)
        passage.mention(Role.STRING, target, link.start(2))

    def _type(self, file: BlockLowering, passage: Passage, parameter: re.Match[bytes]) -> Ref:
        name = parameter[1].decode("utf-8", "replace")
        if name in PRIMITIVES:
            type_ = file.builtin(primitive(name))
        else:
            type_ = file.ref(NamedType(passage.class_name(Role.STRING, TYPE, *parameter.span(1))))
        for _ in range(parameter[2].count(b"[") + parameter[2].count(b"...")):
            type_ = file.builtin(ARRAY, type_)
        return type_
