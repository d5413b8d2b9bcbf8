"""The front end of TypeScript and JavaScript: the state of the walk, and what every part needs.

The handlers are functions, grouped by job in the modules passed to `use`. A job that has state of
its own defines a small class for it. Scopes and narrowing work as `flow.py` describes. Types and
values have separate names in one scope:

    class Cart {}             binds "Cart" and "Cart:", which is TYPE.key("Cart")
    let cart: Cart            Annotated(NamedType(Name("Cart:")))
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import ClassVar

from msgspec.structs import replace
from tree_sitter import Node

from brevi.graph.expressions import (
    NOTHING,
    NULL_TYPE,
    ArgumentType,
    Call,
    ClassOf,
    Declared,
    FreeName,
    IntersectionOf,
    Member,
    Name,
    Ref,
    This,
)
from brevi.graph.facts import Facts, Kind, Site, Use
from brevi.graph.frameworks.base import Marker
from brevi.graph.languages.flow import FlowLowering, Scope, Test
from brevi.graph.languages.typescript import (
    assignments,
    calls,
    classes,
    composition,
    conditions,
    exports,
    expressions,
    functions,
    jsdoc,
    markers,
    objects,
    ops,
    scripts,
    statements,
    types,
    variables,
)
from brevi.graph.languages.typescript.dialect import dialect_for
from brevi.graph.languages.typescript.literals import Slots
from brevi.graph.languages.typescript.modules import provided_by
from brevi.graph.languages.typescript.names import TYPE
from brevi.graph.uses import Role


def lower(path: str, source: bytes) -> Facts:
    ts = TypeScript(path, source)
    module = ts.declarations[0]
    module.qualified = path.rpartition(".")[0].replace("/", ".")
    module.name = module.qualified.rpartition(".")[2]
    assignments.bind_exports(ts)
    jsdoc.declare_typedefs(ts)
    ts.descend(ts.root)
    exports.finish(ts)
    scripts.finish(ts)
    jsdoc.finish(ts)
    markers.finish(ts)
    return ts.facts()


class TypeScript(FlowLowering):
    language = "typescript"
    ignored = ("jsx_text", "string_fragment")
    literal_types: ClassVar[dict[str, str]] = {
        "null": NULL_TYPE,
        "undefined": NULL_TYPE,
        "regex": "RegExp",
    }

    def __init__(self, path: str, source: bytes) -> None:
        super().__init__(path, source, dialect_for(path))
        self.use(assignments, calls, classes, conditions, exports, expressions)
        self.use(functions, jsdoc, objects, statements, types, variables)
        self.provides += provided_by(path)
        self.is_script = path.endswith(("js", "jsx"))
        """JavaScript, where a comment can state a type and an assignment can declare a member."""
        if self.is_script:
            self.use(composition)
        self.receivers: dict[int, Ref] = {}
        """By the id of its node, the `this` that a call gives to a function or a literal."""
        self.definers = composition.find_definers(self) if self.is_script else {}
        self.hoists_require = b"\nfunction require(" in source
        """Whether the file declares its own `require`, which may be called above that."""
        self.klass = 0
        """The class or interface being lowered."""
        self.this = NOTHING
        self.module_scope = self.top
        """The scope of the current module or namespace, whose variables are symbols."""
        self.exporting: dict[str, Ref] | None = None
        """Inside an `export`, the table that each bound name is added to."""
        self.statement: Node | None = None
        """The statement around the current declaration, with its `export` or `const`."""
        self.inferring: list[int] | None = None
        """Collects the `infer` variables of the conditional type being lowered."""
        self.comments = jsdoc.Comments(source, is_script=self.is_script)
        self.frame = functions.Frame()
        self.slots = Slots(self.nodes)
        self.implementations: dict[int, int] = {}
        """The function that each overload's signature has become a part of."""
        self.decorators: dict[int, list[Marker]] = {}
        """The decorators of each symbol, with those of its parameters."""
        self.tests = conditions.Tests()
        self.misparsed = calls.Misparsed()
        self.interface = exports.Interface(self.exports, ambient=".d." in path.rpartition("/")[2])

    def condition(self, node: Node) -> Test:
        return conditions.lower_condition(self, node)

    def member(self, node: Node, receiver: Ref, name: str) -> Ref:
        if name == "constructor" and type(self.nodes[receiver]) is This:
            return self.ref(ClassOf(receiver))
        known = self.flow.get(self.text(node)) if self.tracks_paths else None
        return self.member_name(receiver, name) if known is None else known

    def member_name(self, receiver: Ref, name: str) -> Ref:
        """A member as it is written, whatever the flow knows of its value."""
        is_global = self.is_script and scripts.is_global_object(self, receiver)
        return self.ref(FreeName(name) if is_global else Member(receiver, name))

    def receiver(self, node: Node | None) -> Ref:
        if node is None or node.type != "identifier":
            return self.lower(node)
        text = self.text(node)
        self.use_name(Role.READ, node, text)
        return self.name(text)

    def mention_by(self, role: int, ref: Ref, line: int, column: int, caller: int) -> None:
        """Record a name that has no node of its own, as a use by a given symbol."""
        self.sites.append(Site(Use.NAME, ref, line, caller, "", column, role))

    def union(self, options: Iterable[Ref]) -> Ref:
        listed = list(options)
        ref = super().union(listed)
        if self.slots.open:
            self.slots.gather(ref, listed)
        return ref

    def call(self, call: Call) -> Ref:
        ref = super().call(call)
        for position, argument in enumerate(call.arguments):
            if argument in self.slots.open:
                self.slots.fill(argument, self.ref(ArgumentType(ref, position)))
        return ref

    def expect(self, value: Ref, type_: Ref) -> None:
        if value in self.slots.open:
            self.slots.fill(value, type_)
        super().expect(value, type_)

    def facts(self) -> Facts:
        facts = super().facts()
        for position, site in enumerate(facts.sites if self.implementations else ()):
            if site.declaration in self.implementations:
                caller = self.implementations[site.declaration]
                facts.sites[position] = replace(site, declaration=caller)
        return facts

    def index_of(self, ref: Ref) -> int:
        """The declaration that an expression names, or 0."""
        node = self.nodes[ref]
        return node.declaration if type(node) is Declared else 0

    def expected_type(self, ref: Ref) -> Ref:
        """The type that will be expected of an expression, once its context is lowered."""
        return self.operation(ops.EXPECTED, ref)

    def bind(self, name: str, value: Ref, scope: Scope | None = None) -> None:
        scope = scope or self.scope
        scope.names[name] = [value]
        node = self.nodes[value]
        first = node.parts[0] if type(node) is IntersectionOf else value
        index = self.index_of(first)
        if (
            index
            and self.declarations[index].qualified
            and self.declarations[index].name == TYPE.name(name)
        ):
            scope.symbols[name] = [first if self.declarations[index].kind == Kind.CLASS else value]
        else:
            scope.symbols.pop(name, None)
        if self.flow:
            self.forget(name)
        if self.exporting is not None and scope is self.module_scope:
            self.exporting[name] = self.ref(Name(name, scope.id))

    def bind_local(self, name_node: Node, value: Ref, scope: Scope | None = None) -> None:
        self.other(name_node)
        self.bind(self.text(name_node), value, scope)

    def property_name(self, node: Node) -> str:
        if node.type == "computed_property_name":
            self.descend(node)
        text = self.text(node)
        return text[1:-1] if node.type == "string" else text

    def add_symbol(
        self, kind: str, name_node: Node, whole: Node, end: Node | None, name: str = ""
    ) -> int:
        """Add a symbol whose signature ends where the node `end` starts."""
        start = whole
        if self.statement is not None and self.statement.end_byte - whole.end_byte in (0, 1):
            start = self.statement
        index = self.symbol(kind, name_node, start, end.start_byte if end else None, name)
        declaration = self.declarations[index]
        declaration.signature = declaration.signature.removesuffix("=>").removesuffix("=").rstrip()
        declaration.doc = self.comment_above(start.start_byte)
        if self.comments.has_tags:
            self.comments.by_symbol[index] = self.comments.tags(start.start_byte)
        return index

    def scope_for(self, keyword: str) -> Scope:
        """Where a variable is bound: a `var` belongs to its function, not to its block."""
        scope = self.scope
        while keyword == "var" and scope.kind == Kind.LAMBDA and scope.parent:
            scope = scope.parent
        return scope
