"""Namespaces, and the declarations that bring names from one scope into another."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final, NamedTuple

from brevi.graph.expressions import NOTHING, IntersectionOf, Member, Operation, Ref, UnionOf
from brevi.graph.facts import Kind, Problem
from brevi.graph.languages.c import names as c
from brevi.graph.languages.cpp import names
from brevi.graph.languages.cpp.names import Trait
from brevi.graph.languages.cpp.statements import StatementLowering
from brevi.graph.languages.lowering import Place, handles, has_token, parts

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.syntax import Dialect

_DEPTH_LIMIT: Final = 64
_FENCE: Final = re.compile(
    rb"^[ \t]*+([A-Z\d_]*(?:NAMESPACE|NS_BEGIN|NS_END|_NS\b)[A-Z\d_]*+)(?:\((\w*+)\))?",
    re.MULTILINE,
)
_CLUES: Final = (b"NAMESPACE", b"NS_BEGIN", b"BEGIN_NS")
_PRIVATE: Final = re.compile(r"_(DETAILS?|INTERNAL|IMPL)(?:_|\Z)")
"""The namespace that a macro such as `LIB_BEGIN_DETAIL_NAMESPACE` is named after."""
_OPENED: Final = re.compile(rb"(?<!inline )\bnamespace[\s\\]++([\w:]++)[\s\\]*+\{")


class _Outside(NamedTuple):
    place: Place
    space: str
    scope: Ref


class NamespaceLowering(StatementLowering):
    def __init__(self, path: str, source: bytes, dialect: Dialect) -> None:
        super().__init__(path, source, dialect)
        self.space = ""
        """The namespace being lowered."""
        self.linkage = 0
        """The flags that an anonymous namespace or an `extern "C"` gives to what it holds."""
        self._opened: dict[str, list[bytes]] = {}
        """The namespaces that each of the file's own macros opens."""
        code = self.preprocessed.code
        fences = list(_FENCE.finditer(code)) if any(map(code.__contains__, _CLUES)) else []
        self._fences = [each for each in reversed(fences) if not self._is_defining(each.start())]

    def _is_defining(self, position: int) -> bool:
        return any(each.start <= position < each.end for each in self.preprocessed.defines)

    def publish(self, name: str, index: int, *, is_type: bool = False) -> None:
        """Make a declaration known in the block, the class or the namespace that holds it."""
        owner = self.declarations[self.owner]
        if owner.kind in Kind.FUNCTIONS:
            (self.bind_type if is_type else self.bind)(name, self.declared(index))
        elif owner.kind in Kind.CLASSES:
            self.add_member(name + names.QUALIFIED * is_type, self.declared(index))
        else:
            self.declarations[index].flags |= self.linkage
            self.provide(names.name_key(self.space, name), index)

    def add_member(self, name: str, value: Ref) -> None:
        members = self.declarations[self.owner].members
        if members is None:
            return
        if name in members and not name.endswith(names.QUALIFIED):
            earlier = self.nodes[members[name]]
            others = earlier.parts if type(earlier) is IntersectionOf else (members[name],)
            value = self.ref(IntersectionOf((*others, value)))
        members[name] = value

    # Namespaces

    def items(self, node: Node) -> Ref:
        """Lower a list of declarations, between which macros may open and close namespaces."""
        opened: list[_Outside] = []
        for child in node.named_children:
            while self._fences and self._fences[-1].start() <= child.start_byte:
                fence = self._fences.pop()
                macro = fence[1].decode()
                if names.opens_namespace(macro) and fence.start() >= node.start_byte * bool(
                    self.owner
                ):
                    opened.append(self._open_by_macro(macro, (fence[2] or b"").decode()))
                elif names.closes_namespace(macro) and opened:
                    self._leave(opened.pop())
            self.lower(child)
        if opened:
            self._leave(opened[0])
        return NOTHING

    def _open_by_macro(self, macro: str, argument: str) -> _Outside:
        if argument:
            return self._open(argument, shown=True)
        if len(path := self._opened.get(macro, [])) > 1:
            outsides = [self._open(each.decode(), shown=True) for each in path]
            return outsides[0]
        if not self.space:
            self._take_in(f"::{macro}", Trait.INLINE | Trait.BY_MACRO)
            return self._open(macro, shown=False)
        if private := _PRIVATE.search(macro):
            return self._open(private[1].lower(), shown=True)
        # Inside another namespace, such a macro opens an inline one or none.
        return _Outside(self.enter(self.owner), self.space, self.scope)

    def macro_namespaces(self) -> None:
        """Say which namespace each of the file's macros opens."""
        for define in self.preprocessed.defines:
            if names.opens_namespace(define.name) and not define.parameters:
                opened = _OPENED.findall(self.preprocessed.code, define.body, define.end)
                path, macro = (
                    b"".join([each + b"::" for each in opened]).decode(),
                    f"{define.name}::",
                )
                if not define.branch.dormant:
                    self._opened[define.name] = opened
                if path:
                    self.provide(names.synonym_key(path), self.declare(Kind.NAMESPACE, macro))
                    self.provide(names.synonym_key(macro), self.declare(Kind.NAMESPACE, path))
                    self.provides.append(names.namespace_key(opened[0].decode() + "::"))

    def _open(self, name: str, *, shown: bool) -> _Outside:
        space = f"{self.space}{name}::"
        outside = _Outside(self.enter(self.declare(Kind.NAMESPACE, space)), self.space, self.scope)
        self.space = space
        self.prefix += f"{name}." * shown
        self.scope = self.ref(Operation(names.IN_NAMESPACE, (self.scope,), space))
        self.provides.append(names.namespace_key(space))
        return outside

    def _leave(self, outside: _Outside) -> None:
        self.leave(outside.place)
        self.space, self.scope = outside.space, outside.scope

    def _take_in(self, written: str, flags: int = 0) -> None:
        index = self.declare(Kind.NAMESPACE, f"{written}::")
        self.declarations[index].flags = flags
        self.provide(names.directive_key(self.space), index)

    @handles("namespace_definition")
    def namespace_definition(self, node: Node) -> Ref:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is not None and (self.space + self.text(name)).count("::") >= _DEPTH_LIMIT:
            message = f"nested in more than {_DEPTH_LIMIT} namespaces"
            self.problems.append(Problem(node.start_point[0] + 1, message))
            return NOTHING
        linkage = self.linkage
        opened: list[_Outside] = []
        if name is None:
            self.linkage |= c.INTERNAL
        else:
            for step in ("inline " * has_token(node, "inline") + self.text(name)).split("::"):
                words = step.split() or [""]
                if len(words) > 1:
                    self._take_in(f"::{self.space}{words[-1]}", Trait.INLINE)
                opened.append(self._open(words[-1], shown=len(words) == 1))
        if body is not None:
            self.items(body)
        if opened:
            self._leave(opened[0])
        self.linkage = linkage
        return NOTHING

    @handles("linkage_specification")
    def linkage_specification(self, node: Node) -> Ref:
        value, linkage = node.child_by_field_name("value"), self.linkage
        if value is not None and self.text(value) == '"C"':
            self.linkage |= Trait.C_LINKAGE
        self.lower(node.child_by_field_name("body"))
        self.linkage = linkage
        return NOTHING

    # Other names for things

    def spelled(self, written: str) -> Ref:
        """The type or the namespace that a qualified name stands for."""
        first, *rest = "".join(written.split()).split("::")
        value = (
            self.lookup(first + names.QUALIFIED) if first else self.ref(Operation("namespace", ()))
        )
        for name in rest:
            value = self.ref(Member(value, name + names.QUALIFIED, self.colons))
        return value

    @handles("namespace_alias_definition")
    def namespace_alias(self, node: Node) -> Ref:
        children = parts(node)
        if len(children) == 2:
            self._synonym(self.text(children[0]), self.spelled(self.text(children[1])), node)
        return NOTHING

    @handles("using_declaration")
    def using(self, node: Node) -> Ref:
        children = parts(node)
        if not children:
            return NOTHING
        kind, written = self.declarations[self.owner].kind, self.text(children[-1])
        if has_token(node, "namespace"):
            self.scope = self.ref(Operation(names.USING, (self.scope, self.spelled(written))))
            if kind not in Kind.FUNCTIONS:
                self._take_in("".join(written.split()))
            return NOTHING
        path = self.path_of(children[-1])
        name = self.name_of(path.name)
        if has_token(node, "enum"):
            self.scope = self.ref(Operation(names.USING, (self.scope, self.named(path))))
        elif kind not in Kind.CLASSES:
            self._synonym(name, self.named(path), node)
        elif path.qualifiers[-1:] == [name]:
            inherited = Member(path.qualifier, names.CONSTRUCTOR, self.colons)
            self.add_member(names.CONSTRUCTOR, self.ref(inherited))
        elif path.qualifier:
            self.add_member(name, self.named(path))
        return NOTHING

    def _synonym(self, name: str, value: Ref, node: Node) -> None:
        if self.declarations[self.owner].kind in Kind.FUNCTIONS:
            self.bind_type(name, self.ref(UnionOf((value,))))
            return
        index = self.declare(Kind.OBJECT, name)
        self.declarations[index].type = value
        self.condition(self.declarations[index], self.branch_at(node.start_byte))
        self.publish(name, index)
