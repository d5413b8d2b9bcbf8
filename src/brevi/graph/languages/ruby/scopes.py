"""Where the walk is: what `self` is, which class `def` adds to, and which names are locals."""

from __future__ import annotations

import re
from abc import ABC
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    Call,
    ClassOf,
    FreeName,
    Literal,
    Member,
    NamedType,
    Operation,
    Ref,
    This,
    TupleOf,
)
from brevi.graph.facts import Facts, Kind
from brevi.graph.languages.flow import FlowLowering
from brevi.graph.languages.ruby import names, yard
from brevi.graph.languages.ruby.dialect import DIALECT

if TYPE_CHECKING:
    from tree_sitter import Node

_TYPE: Final = re.compile(r"((?:::)?[A-Z]\w*(?:::[A-Z]\w*)*)(?:[<{](.*)[>}])?")
_PATH_LIMIT: Final = 8


class Context:
    """What a class body, a method or a block that changes `self` sets up."""

    def __init__(self, holder: int, side: str, this: Ref) -> None:
        self.holder = holder
        """The class that definitions go to, or 0 at the top level."""
        self.side = side
        """What precedes the names of the methods defined here."""
        self.this = this
        self.fields = ""
        """What precedes the names of the instance variables of `self`."""
        self.is_body = False
        self.is_hook = False
        """Whether the body runs in the class that includes the holder."""
        self.is_group = False
        self.exports_functions = False
        self.described: Ref = NOTHING
        self.method = 0
        self.block = ""
        """The name of the method's block parameter."""
        self.blocks = 0
        """How many blocks of the method the walk is in."""
        self.base = ""
        """The parameter of an `included` hook."""
        self.returns: list[Ref] = []


class Scopes(FlowLowering, ABC):
    def __init__(self, path: str, source: bytes) -> None:
        super().__init__(path, source, DIALECT)
        self.explicit = self.ref(Literal("receiver", "explicit"))
        self.implicit = self.ref(Literal("receiver", "implicit"))
        self.block_value = self.ref(Operation("unknown", (self.explicit,), names.BLOCK_VALUE))
        """What `yield` gives, which only a call of the method knows."""
        self.context = Context(0, "", self.ref(This(0)))
        self.locals: set[str] = set()
        self.configuration = ""
        """The parameter of the block of `RSpec.configure`."""
        self.groups: dict[int, int] = {}
        """The class that each nested example group is written in."""
        self.nesting = 0
        """The innermost `class` or `module` body."""
        self.displaced: dict[tuple[int, str], Ref] | None = None
        """In a branch, what each member that it defines was before it."""
        self._paths: dict[int, list[str]] = {0: [""]}
        """The paths that each class may have: `class A::B` does not say where `A` is."""
        self._outer: dict[int, int] = {}
        self._rows: dict[tuple[int, str], list[Ref]] = {}

    def outlives_branch(self, key: str) -> bool:
        return not key.startswith("@")

    # Expressions

    def method_of(self, receiver: Ref, name: str) -> Ref:
        is_own = receiver == self.context.this
        return self.ref(Member(receiver, name, self.implicit if is_own else self.explicit))

    def result(self, receiver: Ref, name: str, argument: Ref = NOTHING, key: str = "") -> Ref:
        if not receiver:
            return NOTHING
        operands = (self.method_of(receiver, name), NOTHING, argument)
        return self.ref(Operation("result", operands, key))

    def container(self, name: str, *items: Ref) -> Ref:
        return self.ref(Operation("library", items, name))

    def instance(self, cls: Ref) -> Ref:
        return self.ref(NamedType(cls)) if cls else NOTHING

    def class_self(self, holder: int) -> Ref:
        """`self` in a singleton method: a subclass may inherit one, but not a module's."""
        if self.declarations[holder].kind == Kind.INTERFACE:
            return self.declared(holder)
        return self.ref(ClassOf(self.ref(This(holder))))

    def constant_path(self, path: str, heading: int = 0) -> Ref:
        """`heading` is the class whose ancestors the constant is to be one of."""
        first, *rest = path.removeprefix("::").split("::")
        scope = 0 if path.startswith("::") else self.nesting
        ref = self.ref(FreeName(first, scope, self.declared(heading) if heading else NOTHING))
        for name in rest:
            ref = self.ref(Member(ref, "::" + name, self.explicit))
        return ref

    def path_of(self, node: Node | None) -> str:
        """The text of a constant such as `A::B`, or "" for any other node."""
        if node is None or node.type not in ("constant", "scope_resolution"):
            return ""
        found = _TYPE.fullmatch(self.text(node))
        return found[0] if found else ""

    def literal_name(self, node: Node) -> str:
        """What a symbol or a plain string spells."""
        if node.type == "simple_symbol":
            return self.text(node)[1:]
        if node.type in ("string", "delimited_symbol") and node.named_child_count == 1:
            content = node.named_children[0]
            return self.text(content) if content.type == "string_content" else ""
        return ""

    def literal_key(self, node: Node) -> str:
        """A key or an index as it is written, if it is a literal."""
        if node.type in ("simple_symbol", "integer"):
            return self.text(node)
        if node.type == "hash_key_symbol":
            return ":" + self.text(node)
        name = self.literal_name(node) if node.type == "string" else ""
        return '"' + name if name and "\n" not in name else ""

    def stated(self, types: str) -> Ref:
        """A value of one of the types that a YARD tag lists."""
        found: list[Ref] = []
        for each in yard.alternatives(types):
            match = _TYPE.fullmatch(each)
            if each == "self":
                found.append(self.context.this)
            elif match and match[2] and match[1] == "Class":
                found.append(self.ref(ClassOf(self.stated(match[2]))))
            elif match and match[2] and match[1] == "Hash":
                key, *values = [self.stated(part) for part in yard.alternatives(match[2])]
                found.append(self.container("Hash", key, self.either(values)))
            elif match and match[2] and match[1] in ("Array", "Set", "Enumerable", "Enumerator"):
                found.append(self.container("Array", self.stated(match[2])))
            elif match and match[1] not in ("Object", "Class", "Array", "Hash"):
                found.append(self.instance(self.constant_path(match[1])))
        return self.either(found)

    # Classes

    def place(self, index: int, written: str, how: str = names.DEFINES) -> None:
        """Give a class or a constant the path by which other files find it."""
        self.declarations[index].value = self.ref(Literal(how, written))
        self._outer[index] = scope = self.nesting
        outers = list(self._paths.get(scope, ()))
        if written.startswith("::"):
            outers = [""]
        elif "::" in written or how == names.REOPENS:
            while scope and len(outers) < _PATH_LIMIT:
                scope = self._outer.get(scope, 0)
                outers += self._paths.get(scope, ())
        paths = [names.nested(outer, written.removeprefix("::")) for outer in outers]
        self._paths[index] = list(dict.fromkeys(paths))[:_PATH_LIMIT]
        if how == names.DEFINES:
            for path in self._paths[index]:
                self.provide(names.CONSTANT + path, index)

    def anonymous(self, kind: str = Kind.CLASS, reopens: str = "") -> int:
        index = self.declare(kind)
        self.declarations[index].members = {}
        if reopens:
            self.place(index, reopens, names.REOPENS)
        return index

    def define(self, holder: int, name: str, value: Ref) -> None:
        members = self.declarations[holder].members
        if members is None:
            members = self.declarations[holder].members = {}
        if self.displaced is not None:  # the branch may not be taken
            earlier = self.displaced.setdefault((holder, name), members.get(name, NOTHING))
            value = self.either([earlier, value]) if earlier else value
        members[name] = value

    def note(self, holder: int, name: str, value: Ref) -> None:
        """Add to a member that lists several things."""
        self._rows.setdefault((holder, name), []).append(value)

    def inherit(self, holder: int, how: str, parent: Ref, path: str = "") -> None:
        self.note(holder, how, parent)
        if how in (names.SUPERCLASS, names.INCLUDE, names.PREPEND):
            self.declarations[holder].bases += (self.instance(parent),)
        if path and how != names.SUPERCLASS:
            self.provide(names.MIXES + path.rpartition("::")[2], holder)

    def body_context(self, holder: int) -> Context:
        context = Context(holder, "", self.declared(holder))
        context.fields = names.SINGLETON
        context.is_body = True
        return context

    def method_context(self, holder: int, side: str) -> Context:
        context = Context(holder, side, self.class_self(holder) if side else self.ref(This(holder)))
        context.fields = side
        context.described = self.context.described
        return context

    def arguments_of(self, callee: Ref, values: list[Ref], labels: list[str]) -> Ref:
        return self.ref(Call(callee, tuple(values), tuple(labels)))

    def facts(self) -> Facts:
        # An outer group's helpers read the variables that only its inner groups set.
        written = set(self._rows)
        for (group, name), values in list(self._rows.items()):
            outer = self.groups.get(group) if name.startswith("@") else None
            while outer and (outer, name) not in written:
                self._rows.setdefault((outer, name), []).extend(values)
                outer = self.groups.get(outer)
        for (holder, name), values in self._rows.items():
            self.define(holder, name, self.ref(TupleOf(tuple(dict.fromkeys(values)))))
        for index, paths in self._paths.items():
            if index and self.declarations[index].members:
                for path in paths:
                    self.provide(names.BODY + path, index)
        return super().facts()
