"""Lowering what calls something: calls, `new`, tagged templates, decorators and JSX."""

from __future__ import annotations

from abc import ABC
from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from brevi.graph.expressions import (
    NOTHING,
    SPREAD,
    ArgumentType,
    Call,
    ClassOf,
    Import,
    Member,
    NamedType,
    Ref,
)
from brevi.graph.facts import Use
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.typescript.expressions import TRANSPARENT, Expressions, uncast
from brevi.graph.languages.typescript.names import WHOLE

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.syntax import Dialect


_INDIRECT_CALLS: Final = frozenset({"call", "apply", "bind"})
_LINKS: Final = frozenset({"call_expression", "member_expression"})
_PREFIXED: Final = frozenset({"await_expression", "unary_expression"})


def _end_of_chain(node: Node) -> Node:
    """The whole of `a().b().c()`, given `a()`."""
    while (
        (parent := node.parent) and parent.type in _LINKS and parent.start_byte == node.start_byte
    ):
        node = parent
    return node


class Calls(Expressions, ABC):
    def __init__(self, path: str, source: bytes, dialect: Dialect) -> None:
        super().__init__(path, source, dialect)
        self._template_tags: dict[int, tuple[Node, Node]] = {}
        """The tag and type argument of each template that was parsed apart from them."""
        self._awaited: set[int] = set()
        """The calls whose `await` was parsed as a part of their first callee."""

    @handles("call_expression", "new_expression")
    def _call(self, node: Node) -> Ref:
        function, *rest = node.named_children
        if function.is_extra:
            function, *rest = parts(node)
        ref = self._invoke(function, rest, new=node.type == "new_expression")
        if function.type == "await_expression":
            self._awaited.add(_end_of_chain(node).id)
        return self.operation("await", ref) if self._awaited and node.id in self._awaited else ref

    def _invoke(
        self, function: Node, rest: list[Node], *, new: bool, types: tuple[Ref, ...] = ()
    ) -> Ref:
        kind = function.type
        casts: list[Node] = []
        if kind in _PREFIXED:
            # The grammar reads `await f<T>(x)` as a call of `await f`, and `!f<T>(x)` likewise.
            return self._invoke(function.named_children[-1], rest, new=new, types=types)
        if kind in TRANSPARENT:
            function, casts = uncast(function)
            # Compilers write `(0, module.name)(x)` to call a member without its receiver.
            if (
                function.type == "sequence_expression"
                and function.child_count == 3
                and function.children[0].type == "number"
            ):
                function = function.children[-1]
            kind = function.type
        name_node, name, receiver = function, "", NOTHING
        if kind == "member_expression":
            inner = function.named_children
            name_node = inner[-1]
            name = self.text(name_node)
            receiver = self.lower(inner[0]) if name in _INDIRECT_CALLS else self.receiver(inner[0])
            callee = self.member(function, receiver, name)
        elif kind in {"identifier", "import"}:
            name = self.text(function)
            if name in {"require", "import"} and rest and (module := self._load(name, rest[-1])):
                return module
            callee = self.name(name)
        elif kind == "subscript_expression" and (inner := parts(function))[-1].type == "string":
            name_node, name = inner[-1], self.text(inner[-1])[1:-1]
            callee = self.ref(Member(self.receiver(inner[0]), name))
        elif kind == "super":
            name, new, callee = kind, True, self.ref(ClassOf(self.lower(function)))
        else:
            name, callee = kind if kind == "this" else "", self.lower(function)
        call = self._with_arguments(callee, rest, types, new=new)
        # A cast changes what the call takes and gives, but not what it runs.
        ref = self.call(replace(call, callee=self.cast(callee, casts)) if casts else call)
        if name:
            self.site(Use.CALL, self.ref(call) if casts else ref, name_node, name)
        return self.operation("bind", receiver, ref) if name == "bind" and receiver else ref

    def _with_arguments(
        self, callee: Ref, children: list[Node], types: tuple[Ref, ...], *, new: bool
    ) -> Call:
        arguments: list[Ref] = []
        spread: list[int] = []
        for child in children:
            kind = child.type
            if kind == "arguments":
                for argument in child.named_children:
                    if argument.type == "spread_element":
                        spread.append(len(arguments))
                    if not argument.is_extra:
                        arguments.append(self.lower(argument))
            elif kind == "type_arguments":
                types = self.type_arguments(child)
            elif kind == "template_string":
                arguments, spread = [self.lower(child)], [0]
        if not spread:
            return Call(callee, tuple(arguments), (), types, new)
        labels = [SPREAD if position in spread else "" for position in range(len(arguments))]
        return Call(callee, tuple(arguments), tuple(labels), types, new)

    def _load(self, loader: str, arguments: Node) -> Ref:
        """`require("module")` or `import("module")`."""
        first = next(iter(parts(arguments)), None)
        if first is None or first.type != "string":
            return NOTHING
        specifier = self.text(first)[1:-1]
        module = self.ref(Import(specifier))
        self.site(Use.IMPORT, module, first)
        if loader == "import":
            return self.builtin("Promise", module)
        return self.ref(Import(specifier, WHOLE))

    def tagged_template(self, left: Node, right: Node) -> Ref | None:
        """The grammar reads the angle brackets after a template's tag as two comparisons."""
        if not self.source.startswith(b">`", right.start_byte - 1):
            return None
        if left.type != "binary_expression" or left.children[1].type != "<":
            return None
        self._template_tags[right.start_byte] = (left.children[0], left.children[-1])
        value = self.lower(right)
        return (
            self.operation("await", value) if left.children[0].type == "await_expression" else value
        )

    @handles("template_string")
    def _template(self, node: Node) -> Ref:
        if node.start_byte not in self._template_tags:
            self.descend(node)
            return self.builtin("String")
        tag, argument = self._template_tags.pop(node.start_byte)
        type_ = self.ref(NamedType(self.type_name(self.text(argument))))
        return self._invoke(tag, [node], new=False, types=(type_,))

    @handles("decorator")
    def _decorator(self, node: Node) -> Ref:
        for applied in parts(node):
            value = self.mention(applied)
            if applied.type != "call_expression":
                self.site(Use.DECORATOR, value, applied)
        return NOTHING

    @handles("jsx_opening_element", "jsx_self_closing_element")
    def _element(self, node: Node) -> Ref:
        tag = node.child_by_field_name("name")
        component = NOTHING
        if tag is not None and (
            tag.type == "member_expression" or not self.text(tag)[:1].islower()
        ):
            component = self.mention(tag)
            self.site(Use.ELEMENT, component, tag)
        for attribute in node.children_by_field_name("attribute"):
            inner = attribute.named_children
            value = self.lower(inner[-1]) if inner else NOTHING
            if component and value in self.contextual:
                props = self.ref(ArgumentType(self.ref(Call(component, (NOTHING,))), 0))
                self.expect(value, self.ref(Member(props, self.text(inner[0]))))
        return NOTHING
