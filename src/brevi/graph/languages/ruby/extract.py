"""Ruby's front end: the state of the walk, and the expressions that every part of it builds.

Nearly everything in Ruby is a call, so `calls.py` is the place to start. The *holder* is the class
that a `def` adds to, and its *side* is the instance or the singleton one. A constant's *path* is
its full name, such as `Shop::Cart`. Besides its methods, a class keeps lists for the resolver:

    class Cart
      include Sums                   "<include>": (Sums,)
      def self.empty = new           "self.empty": the method
      def fill = @items = [tea]      "fill": the method, and "@items": (an Array of tea,)
"""

from __future__ import annotations

from typing import ClassVar, Final

from tree_sitter import Node

from brevi.graph.expressions import (
    NOTHING,
    NULL_TYPE,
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
from brevi.graph.facts import Facts, Kind, Use
from brevi.graph.frameworks.base import Marker
from brevi.graph.languages.flow import FlowLowering, Test
from brevi.graph.languages.keys import Namespace
from brevi.graph.languages.ruby import (
    calls,
    definitions,
    macros,
    names,
    ops,
    statements,
    variables,
    yard,
)
from brevi.graph.languages.ruby.context import Context
from brevi.graph.languages.ruby.dialect import DIALECT
from brevi.graph.uses import Role

_PATH_LIMIT: Final = 8


def lower(path: str, source: bytes) -> Facts:
    lowering = Ruby(path, source)
    lowering.lower(lowering.root)
    lowering.report("declarations", Marker("<module>", lowering.root, 0))
    if path.endswith(".rb"):
        lowering.provides.append(names.FEATURE.key(path[:-3].rpartition("/")[2]))
    return lowering.facts()


class Ruby(FlowLowering):
    language = "ruby"
    comment_pattern = "#.*"
    wrappers = ("then", "else", "do", "block_body", "parenthesized_statements", "pattern", "in")
    literal_types: ClassVar[dict[str, str]] = {"nil": NULL_TYPE}

    def __init__(self, path: str, source: bytes) -> None:
        super().__init__(path, source, DIALECT)
        self.use(calls, definitions, macros, statements, variables)
        self.explicit = self.ref(Literal("receiver", "explicit"))
        self.implicit = self.ref(Literal("receiver", "implicit"))
        self.block_value = self.ref(Operation(ops.UNKNOWN, (self.explicit,)))
        """The value of `yield`, which depends on the call."""
        self.context = Context(0, names.INSTANCE, self.ref(This(0)))
        self.locals: set[str] = set()
        self.nesting = 0
        """The innermost `class` or `module` body."""
        self.displaced: dict[tuple[int, str], Ref] | None = None
        """Inside a branch, the earlier value of each member that the branch defines."""
        self.enclosing: dict[int, int] = {}
        """For some classes, the class around them, whose methods run on their instances."""
        self.nested_constants: set[str] = set()
        """The names of the constants that this file declares inside a class or a module."""
        self._paths: dict[int, list[str]] = {0: [""]}
        """The paths that each class may have: `class A::B` does not say where `A` is."""
        self._outer: dict[int, int] = {}
        self._lists: dict[tuple[int, str], list[Ref]] = {}

    def condition(self, node: Node) -> Test:
        return statements.lower_condition(self, node)

    def outlives_branch(self, key: str) -> bool:
        return not key.startswith("@")

    def method_of(self, receiver: Ref, name: str) -> Ref:
        is_own = receiver == self.context.this
        return self.ref(Member(receiver, name, self.implicit if is_own else self.explicit))

    def result(self, receiver: Ref, name: str, argument: Ref = NOTHING, key: str = "") -> Ref:
        return (
            self.result_of(self.method_of(receiver, name), NOTHING, argument, key)
            if receiver
            else NOTHING
        )

    def result_of(
        self, method: Ref, block: Ref = NOTHING, argument: Ref = NOTHING, key: str = ""
    ) -> Ref:
        return self.ref(Operation(ops.RESULT, (method, block, argument), key))

    def pass_arguments(self, method: Ref, values: list[Ref], labels: list[str], at: Node) -> None:
        """Tell flow of a call's arguments. The call's own site has none, so that more are equal."""
        if any([self.may_flow(each) for each in values]):
            self.site(Use.FLOW, self.ref(Call(method, tuple(values), tuple(labels))), at)

    def may_flow(self, value: Ref) -> bool:
        node = self.nodes[value]
        if type(node) is Operation and node.name == ops.LIBRARY:
            return any([self.may_flow(each) for each in node.operands])
        return super().may_flow(value)

    def operator(self, place: Node, receiver: Ref, name: str, use: int = Use.READ) -> None:
        """Record a method that syntax calls. With `Use.NAME`, it makes no edge."""
        if receiver:
            self.site(use, self.method_of(receiver, name), place, role=Role.IMPLICIT)

    def container(self, name: str, *items: Ref) -> Ref:
        return self.ref(Operation(ops.LIBRARY, items, name))

    def instance(self, cls: Ref) -> Ref:
        return self.ref(NamedType(cls)) if cls else NOTHING

    def class_self(self, holder: int) -> Ref:
        """`self` in a singleton method: the class or a subclass, or exactly the module."""
        if self.declarations[holder].kind == Kind.INTERFACE:
            return self.declared(holder)
        return self.ref(ClassOf(self.ref(This(holder))))

    def constant_path(self, path: str, heading: int = 0) -> Ref:
        """A constant. `heading` is the class that it is a superclass or a mixin of, if any."""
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
        found = yard.TYPE.fullmatch(self.text(node))
        return found[0] if found else ""

    def literal_name(self, node: Node) -> str:
        """The text of a symbol or a plain string, or "" for any other node."""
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

    def set_path(self, index: int, written: str, how: str = names.DEFINES) -> None:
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
            if self.nesting:
                self.nested_constants.add(written)
            for path in self._paths[index]:
                self.provide(names.CONSTANT.key(path), index)

    def anonymous(self, kind: str = Kind.CLASS, reopens: str = "") -> int:
        index = self.declare(kind, members={})
        if reopens:
            self.set_path(index, reopens, names.REOPENS)
        return index

    def define(self, holder: int, name: str, value: Ref) -> None:
        members = self.members_of(holder)
        if self.displaced is not None:  # the branch may not be taken
            earlier = self.displaced.setdefault((holder, name), members.get(name, NOTHING))
            value = self.union([earlier, value]) if earlier else value
        members[name] = value

    def append(self, holder: int, name: str, value: Ref) -> None:
        """Add a value to one of the lists that a class or a method keeps."""
        self._lists.setdefault((holder, name), []).append(value)

    def inherit(self, holder: int, how: str, parent: Ref, path: str = "") -> None:
        self.append(holder, how, parent)
        if how in (names.SUPERCLASS, names.INCLUDE, names.PREPEND):
            self.declarations[holder].bases += (self.instance(parent),)
        if path and how != names.SUPERCLASS:
            self.provide(names.MIXES.key(path.rpartition("::")[2]), holder)

    def body_context(self, holder: int) -> Context:
        context = Context(holder, names.INSTANCE, self.declared(holder))
        context.fields = names.SINGLETON
        context.is_body = True
        return context

    def method_context(self, holder: int, side: Namespace) -> Context:
        this = self.class_self(holder) if side is names.SINGLETON else self.ref(This(holder))
        context = Context(holder, side, this)
        context.fields, context.provided = side, self.context.provided
        return context

    def is_macro(self, marker: Marker) -> bool:
        """Whether a call has no receiver and stands in the body of a class."""
        return self.context.is_body and marker.name == marker.last_name

    def macro_context(self, marker: Marker, packages: str, side: Namespace) -> Context:
        """The context of a method that a library's macro declares in the current class."""
        context = self.method_context(self.context.holder, side)
        context.declared_by = (marker.callee, packages)
        return context

    def facts(self) -> Facts:
        # The methods of an enclosing class read variables that only the classes inside it set.
        written = set(self._lists)
        for (holder, name), values in list(self._lists.items()):
            outer = self.enclosing.get(holder) if name.startswith("@") else None
            while outer and (outer, name) not in written:
                self._lists.setdefault((outer, name), []).extend(values)
                outer = self.enclosing.get(outer)
        for (holder, name), values in self._lists.items():
            self.define(holder, name, self.ref(TupleOf(tuple(dict.fromkeys(values)))))
        for index, paths in self._paths.items():
            if index and self.declarations[index].members:
                for path in paths:
                    self.provide(names.BODY.key(path), index)
        return super().facts()

    def bind(self, name: str, value: Ref) -> None:
        self.locals.add(name)
        self.flow[name] = value
