"""Scopes and control flow, for languages where a name may be used before it is bound.

A name is looked up in two places. Its *binding* is everything that its scope ever assigns to it,
and is known only when the file has been read. The *flow* holds what is known at the current point:
the last assignment, or the type that a test has narrowed it to.

    shape = load()                    flow {"shape": load()}
    if isinstance(shape, Circle):     flow {"shape": Narrowed(load(), Circle)}
        ...                           after the branches are joined: {"shape": load()}
    def later(): shape.area()         no flow inside: the binding answers

The flow's keys are source text, so a path such as `self.shape` can be narrowed too.

Both give the value that a name has. Its *use* is another matter: after `shape = Circle`, `shape`
is still a local. So each scope also lists the symbols and imports that its names stand for, and
`use_name` looks there when the file has been read.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Final, TypeAlias

from msgspec.structs import replace

from brevi.graph.expressions import (
    NOTHING,
    Declared,
    Expression,
    FreeName,
    IfFrom,
    Import,
    Member,
    Name,
    Narrowed,
    Ref,
    UnionOf,
)
from brevi.graph.facts import Facts, Flag, Kind, Site, Use
from brevi.graph.languages.lowering import Lowering
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.syntax import Dialect

Flow: TypeAlias = dict[str, Ref]
Test: TypeAlias = tuple[Ref, Flow, Flow]
"""A condition's value, how it narrows names when true, and how it narrows them when false."""

_WrittenName: TypeAlias = "tuple[str, Scope, int, int, int, int]"
"""The text and its scope, the role, the enclosing symbol, the row and the column."""

_MAY_BE_FUNCTIONS: Final = (Name, Declared, Import, FreeName, Member, IfFrom)


class Scope:
    __slots__ = ("id", "kind", "names", "parent", "stated", "symbols")

    def __init__(self, id_: int, kind: str, parent: Scope | None) -> None:
        self.id = id_
        self.kind = kind
        self.parent = parent
        self.names: dict[str, list[Ref]] = {}
        self.stated: dict[str, Ref] = {}
        """The names that have a type of their own, which assignments do not change."""
        self.symbols: dict[str, list[Ref]] = {}
        """The declarations and imports that a name stands for. The other names are locals."""


class FlowLowering(Lowering, ABC):
    def __init__(self, path: str, source: bytes, dialect: Dialect) -> None:
        super().__init__(path, source, dialect)
        self.scope = self.top = Scope(0, Kind.MODULE, None)
        self.scopes = [self.top]
        self.flow: Flow = {}
        self.reachable = True
        self.tracks_paths = False
        """Whether any key of the flow has had a dot. If not, paths need not be looked up."""
        self.assigned: dict[int, list[Ref]] = {}
        """The values of each variable or field whose type is not stated."""
        self._refines: dict[Ref, Ref] = {}
        self._written_names: list[_WrittenName] = []

    # Scopes

    def open(self, kind: str) -> Scope:
        self.scope = Scope(len(self.scopes), kind, self.scope)
        self.scopes.append(self.scope)
        return self.scope

    def close(self) -> None:
        assert self.scope.parent is not None
        self.scope = self.scope.parent

    def name(self, text: str) -> Ref:
        ref = self.flow.get(text)
        return self.ref(Name(text, self.scope.id)) if ref is None else ref

    def binder(self, text: str, scope: Scope | None) -> Scope | None:
        """The scope that binds a name. A class's names are hidden from the scopes inside it."""
        start = scope
        while scope is not None:
            if text in scope.names and (scope is start or scope.kind != Kind.CLASS):
                return scope
            scope = scope.parent
        return None

    def use_name(self, role: int, node: Node, text: str, scope: Scope | None = None) -> None:
        """Record a bare name. It becomes a use, or an other if it turns out to be a local.

        A callee takes `Role.NONE`, because the site of its call is its use.
        """
        row, column = node.start_point
        self.use_name_at(role, row, column, text, scope or self.scope)

    def use_name_at(self, role: int, row: int, column: int, text: str, scope: Scope) -> None:
        self._written_names.append((text, scope, role, self.caller, row, column))

    def mention_at(self, role: int, ref: Ref, row: int, column: int, evidence: str = "") -> None:
        """Like `mention`, for a name that has no node: one inside a string or a comment."""
        self.sites.append(Site(Use.NAME, ref, row + 1, self.caller, evidence, column, role))

    def read(self, node: Node, ref: Ref, role: int = Role.NONE, use: int = Use.READ) -> Ref:
        """Record a use as a value. It becomes a reference if the value is a function or a class.

        With a `role` it is a use of the name too, so `ref` must then be the name itself.
        """
        if type(self.nodes[ref]) in _MAY_BE_FUNCTIONS:
            self.site(use, ref, node, role=role)
        return ref

    def read_variable(self, node: Node, name: str) -> Ref:
        return self.read(node, self.name(name), use=Use.HELD)

    def receiver(self, node: Node | None) -> Ref:
        """Lower something that is called or looked into, without recording a reference to it."""
        if node is not None and node.type == "identifier":
            return self.name(self.text(node))
        return self.lower(node)

    def member(self, node: Node, receiver: Ref, name: str) -> Ref:
        if self.tracks_paths and (known := self.flow.get(self.text(node))) is not None:
            return known
        return self.ref(Member(receiver, name))

    # Flow

    def forget(self, key: str) -> None:
        """Drop what is known of a name or a path, and of the paths that start with it."""
        self.flow.pop(key, None)
        if self.tracks_paths:
            prefix = key + "."
            for path in [each for each in self.flow if prefix in each and each.startswith(prefix)]:
                del self.flow[path]

    def remember(self, key: str, value: Ref) -> None:
        self.forget(key)
        self.flow[key] = value
        if "." in key:
            self.tracks_paths = True

    def refinement(self, key: str, base: Ref, holds: Expression, fails: Expression) -> Test:
        """The test that narrows a name or a path to `holds` when true, and to `fails` when not."""
        if "." in key:
            self.tracks_paths = True
        return NOTHING, {key: self.refine(base, holds)}, {key: self.refine(base, fails)}

    def type_test(self, key: str, base: Ref, type_: Ref) -> Test:
        """The test of whether a name or a path is of a type."""
        return self.refinement(key, base, Narrowed(base, type_), Narrowed(base, type_, False))

    def refine(self, base: Ref, narrowed: Expression) -> Ref:
        ref = self.ref(narrowed)
        self._refines[ref] = base
        return ref

    def unrefined(self, value: Ref) -> Ref:
        """A value as it was before any test narrowed it."""
        while value in self._refines:
            value = self._refines[value]
        return value

    def test(self, node: Node | None) -> Test:
        """Lower a condition."""
        if node is None:
            return NOTHING, {}, {}
        if self.depth >= self.ceiling:
            return self.deeper(self.test, node, self.test(None))
        self.depth += 1
        result = self.condition(node)
        self.depth -= 1
        return result

    @abstractmethod
    def condition(self, node: Node) -> Test: ...

    def truth(self, node: Node | None) -> Test:
        """Lower a condition whose value is taken as true or false, and is not just passed on."""
        return self.test(node)

    def test_under(self, shown: Flow, node: Node | None) -> Test:
        """Lower a node that runs only after an earlier test, with that test's narrowing."""
        if not shown:
            return self.test(node)
        before = self.flow
        self.flow = {**before, **shown}
        result = self.test(node)
        self.flow = {key: ref for key, ref in self.flow.items() if shown.get(key) != ref}
        self.flow.update(
            {key: before[key] for key in shown if key in before and key not in self.flow}
        )
        return result

    def logical(self, left: Node | None, right: Node | None, *, conjunction: bool) -> Test:
        first, holds, fails = self.truth(left)
        second, also_holds, also_fails = self.test_under(holds if conjunction else fails, right)
        if conjunction:
            return second, {**holds, **also_holds}, {}
        shared = {
            key: self.union([holds[key], also_holds[key]]) for key in holds if key in also_holds
        }
        return self.union([first, second]), shared, {**fails, **also_fails}

    def choice(self, condition: Node | None, one: Node | None, other: Node | None) -> Ref:
        _, holds, fails = self.truth(condition)
        return self.union([self.test_under(holds, one)[0], self.test_under(fails, other)[0]])

    def branch(self, start: Flow, node: Node | None) -> list[Flow]:
        """Lower a branch from a given flow. Returns the flow at its end, unless it jumps away."""
        self.flow, self.reachable = start, True
        self.lower(node)
        return [self.flow] if self.reachable else []

    def if_chain(self, node: Node, body_field: str) -> None:
        """Lower an `if` whose alternatives are a flat list of `elif` clauses and an `else`."""
        ends: list[Flow] = []
        for clause in (node, *node.children_by_field_name("alternative")):
            if clause.type == "else_clause":
                self.join(ends + self.branch(self.flow, clause.child_by_field_name("body")))
                return
            _, holds, fails = self.truth(clause.child_by_field_name("condition"))
            before = self.flow
            ends += self.branch({**before, **holds}, clause.child_by_field_name(body_field))
            self.flow = {**before, **fails} if fails else before
        self.join([*ends, self.flow])

    def join(self, ends: list[Flow]) -> None:
        """Continue with the merged flows of the branches that reach this point."""
        self.reachable = bool(ends)
        if len(ends) < 2:
            self.flow = ends[0] if ends else self.flow
            return
        joined = dict(ends[0])
        differing = {key for end in ends[1:] for key, _ in end.items() ^ joined.items()}
        for key in sorted(differing):
            values = [end[key] for end in ends if key in end]
            if len(values) < len(ends) and not self.outlives_branch(key):
                joined.pop(key, None)
            else:
                joined[key] = self.union([self.joined(value, values) for value in values])
        self.flow = joined

    def joined(self, value: Ref, others: list[Ref]) -> Ref:
        """A branch's value at a join. The two outcomes of a test give the value before it."""
        base = self.unrefined(value)
        together = sum(other in self._refines or other == base for other in others)
        return base if together == len(others) else value

    def is_refinement(self, value: Ref) -> bool:
        return value in self._refines

    def outlives_branch(self, key: str) -> bool:
        """Whether a name that only some branches assign keeps those values after the join."""
        return False

    # The end of the file

    def facts(self) -> Facts:
        for index, values in self.assigned.items():
            declaration = self.declarations[index]
            if not declaration.type:
                declaration.type = self.type_from(index, self.union(values))
                declaration.flags |= Flag.INFERRED
        for ref, node in enumerate(self.nodes):
            if type(node) is Name:
                scope = self.binder(node.text, self.scopes[node.scope])
                bound = self.binding(scope, node.text) if scope else self.ref(FreeName(node.text))
                self.nodes[ref] = UnionOf((bound,))
        self._settle_sites(self._bind_written_names())
        return super().facts()

    def _settle_sites(self, called_locals: set[tuple[int, int]]) -> None:
        """Drop the reads that can make no edge, and the writes that are declarations."""
        declared = {(each.line, each.column) for each in self.declarations if each.qualified}
        kept: list[Site] = []
        for site in self.sites:
            role = site.role
            if role == Role.WRITE and (site.line, site.column) in declared:
                role = Role.NONE
            elif role == Role.CALL and called_locals and (site.line, site.column) in called_locals:
                role = Role.CALL_OF_LOCAL
            if not role and (
                site.use == Use.NAME
                or (site.use in (Use.READ, Use.HELD) and not self._may_refer(site.expression))
            ):
                continue
            kept.append(site if role == site.role else replace(site, role=role))
        self.sites = kept

    def _bind_written_names(self) -> set[tuple[int, int]]:
        """Returns the positions of the locals that are called."""
        called: set[tuple[int, int]] = set()
        for text, start, role, caller, row, column in self._written_names:
            scope = self.binder(text, start)
            if scope is not None and text not in scope.symbols:
                self.others.append(row + 1)
                self.others.append(column)
                if not role:
                    called.add((row + 1, column))
            elif role:
                ref = self.union(scope.symbols[text]) if scope else self.ref(FreeName(text))
                self.sites.append(Site(Use.NAME, ref, row + 1, caller, "", column, role))
        return called

    def type_from(self, declaration: int, values: Ref) -> Ref:
        """The type of a variable or a field that has no annotation, from its assigned values."""
        return values

    def binding(self, scope: Scope, text: str) -> Ref:
        return scope.stated.get(text) or self.union(scope.names[text])

    def _may_refer(self, ref: Ref) -> bool:
        node = self.nodes[ref]
        if type(node) is UnionOf and len(node.options) == 1:
            node = self.nodes[node.options[0]]
        if type(node) is Declared:
            return self.declarations[node.declaration].kind != Kind.VARIABLE
        if type(node) is Member:
            return node.receiver != NOTHING
        return type(node) in (Import, FreeName, IfFrom)
