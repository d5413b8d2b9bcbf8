"""The base of every front end: one walk over a syntax tree that fills in a file's facts.

To *lower* a node is to record what it declares and uses, and to return its value as a `Ref` into
the file's table of expressions. A *handler* lowers one kind of node, and returns nothing if that
has no value. A node with no handler just has its children lowered. A *symbol* is a declaration that
users can ask about, and a *site* is a place that may become an edge.

    @handles("call")
    def _call(front_end, node):                       for `total(cart)`
        ref = front_end.call(Call(callee, arguments))   adds Call(total, (cart,)) to the table
        front_end.site(Use.CALL, ref, name_node, name)  ties it to its line and its caller
        return ref
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import cache, partial
from types import MethodType, ModuleType
from typing import TYPE_CHECKING, Any, ClassVar, Final, TypeAlias, TypeVar

from msgspec.structs import replace

from brevi.graph import frameworks
from brevi.graph.expressions import (
    NOTHING,
    ArgumentType,
    Assignment,
    Builtin,
    Call,
    Container,
    Declared,
    Expression,
    IfFrom,
    IntersectionOf,
    Literal,
    Opcode,
    Operation,
    Ref,
    TupleOf,
    UnionOf,
    Unknown,
)
from brevi.graph.facts import (
    Declaration,
    Facts,
    Kind,
    Parameter,
    Problem,
    Site,
    Use,
    assign_ids,
    interface_key,
)
from brevi.graph.languages.comments import doc_line
from brevi.graph.languages.routing import Routing
from brevi.graph.languages.routing_facts import add_routing_facts
from brevi.graph.recursion import LEVELS_PER_STACK, NESTING_LIMIT, on_new_stack
from brevi.graph.syntax import Dialect
from brevi.graph.syntax.parsing import parse
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Language, Node

    from brevi.graph.frameworks.base import Marker

Handler: TypeAlias = "Callable[[Any, Node], Ref | None]"
Place: TypeAlias = tuple[int, int, str]
"""The values of `owner`, `caller` and `prefix`, saved by `enter` for `leave`."""

_Method = TypeVar("_Method", bound="Callable[[Any, Node], Ref | None]")
_Result = TypeVar("_Result")
_KINDS: Final[dict[object, tuple[str, ...]]] = {}
FRAMEWORK_FAILED: Final = "what a framework does here could not be read"
_SIGNATURE_LIMIT: Final = 240
_RECENT_SITES: Final = 50
_USUAL_ROLES: Final = [Role.CALL if use == Use.CALL else Role.NONE for use in range(Use.COUNT)]
_STRING: Final = r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""


def handles(*kinds: str) -> Callable[[_Method], _Method]:
    """Mark a function as the handler for nodes of these kinds. A keyword goes in quotes."""

    def mark(method: _Method) -> _Method:
        _KINDS[method] = kinds
        return method

    return mark


@cache
def _handlers(owner: object, grammar: Language) -> dict[int, Handler]:
    holders: list[Any] = list(reversed(owner.__mro__)) if isinstance(owner, type) else [owner]
    members = [each for holder in holders for each in vars(holder).values()]
    methods: list[Any] = [each for each in members if callable(each)]
    by_kind = {kind: each for each in methods for kind in _KINDS.get(each, ())}
    if isinstance(owner, type) and issubclass(owner, Lowering):
        by_kind.update(dict.fromkeys(owner.ignored, Lowering.ignore))
        by_kind.update(dict.fromkeys(owner.wrappers, Lowering.last_value))
        by_kind.update(dict.fromkeys(owner.literal_types, Lowering.literal_type))
        by_kind.update(dict.fromkeys(owner.result_types, Lowering.result_type))
    return {id_: by_kind[kind] for id_, kind in enumerate(_kinds(grammar)) if kind in by_kind}


@cache
def _kinds(grammar: Language) -> list[str]:
    """A grammar's kinds of node in the order of their ids, as `handles` spells them."""
    names = [grammar.node_kind_for_id(id_) or "" for id_ in range(grammar.node_kind_count)]
    return [n if grammar.node_kind_is_named(id_) else f'"{n}"' for id_, n in enumerate(names)]


def parts(node: Node | None) -> list[Node]:
    """The named children of a node, without comments."""
    return [] if node is None else [child for child in node.named_children if not child.is_extra]


def first_part(node: Node) -> Node | None:
    return next(iter(parts(node)), None)


def child(node: Node, kind: str) -> Node | None:
    """The first named child of a kind."""
    for each in node.named_children:
        if each.type == kind:
            return each
    return None


def has_token(node: Node, token: str) -> bool:
    return token in [child.type for child in node.children]


class Lowering:
    # CPython finds attributes and methods more slowly once an object has over 30 outside slots.
    __slots__ = (
        "_containers", "_grammar", "_handlers", "_literals", "_refs", "_routing", "_spelled",
        "caller", "ceiling", "contextual", "declarations", "depth", "expected", "exports",
        "namespace", "nodes", "others", "owner", "path", "platforms", "prefix", "problems",
        "provides", "root", "sites", "source", "wildcards", "written",
    )  # fmt: skip

    language: ClassVar[str]
    comment_pattern: ClassVar[str] = r"//.*|/\*[\s\S]*?\*/"

    # The kinds of node that are too simple to need a handler of their own
    ignored: ClassVar[tuple[str, ...]] = ()
    """These are not walked, and have no value."""
    wrappers: ClassVar[tuple[str, ...]] = ()
    """These have the value of their last part."""
    literal_types: ClassVar[dict[str, str]] = {}
    """These are not walked. Each has the builtin type that is listed for it."""
    result_types: ClassVar[dict[str, str]] = {}
    """These are walked, but have the listed builtin type whatever their parts are."""

    def __init__(self, path: str, source: bytes, dialect: Dialect) -> None:
        parsed = parse(dialect, source)
        self.path = path
        self.root = parsed.root
        self.source = parsed.source
        self.written = source
        """The text before any repair of its syntax. Signatures and docs are cut from this."""
        self.problems = list(parsed.problems)
        self.namespace = ""
        self.platforms = -1
        self.nodes: list[Expression] = [Unknown()]
        self.expected: dict[Ref, Ref] = {}
        self.contextual: set[Ref] = set()
        """The expressions, such as lambdas, whose type depends on the type expected of them."""
        self.sites: list[Site] = []
        self.others: list[int] = []
        self.wildcards: list[Ref] = []
        self.provides: list[str] = []
        self.exports: dict[str, Ref] = {}
        self.declarations = [
            Declaration(
                Kind.MODULE,
                path.rpartition("/")[2],
                0,
                line=1,
                start_line=1,
                end_line=max(source.count(b"\n") + (not source.endswith(b"\n")), 1),
                members=self.exports,
            )
        ]
        self.owner = 0
        """The index of the declaration being lowered."""
        self.caller = 0
        """The innermost symbol, which is the source of each new site."""
        self.prefix = ""
        """What the qualified name of a new symbol starts with."""
        self._refs: dict[Expression, Ref] = {}
        self._literals: dict[int, Ref] = {}
        self._containers: dict[int, int] = {}
        self._routing: Routing | None = None
        self._spelled: dict[bytes, bool] = {}
        self._grammar = dialect.grammar
        self._handlers: dict[int, Callable[[Node], Ref | None]] = {}
        self.use(self)
        self.depth = 0
        self.ceiling = LEVELS_PER_STACK
        """The depth at which the walk must call `deeper`."""

    # The walk

    def use(self, *jobs: object) -> None:
        """Send each node to the method of these objects that `@handles` its kind.

        A job with no state of its own may be a module. Its functions take this object first.
        """
        for job in jobs:
            owner, first = (job, self) if isinstance(job, ModuleType) else (type(job), job)
            for kind_id, handler in _handlers(owner, self._grammar).items():  # type: ignore[arg-type]
                self._handlers[kind_id] = MethodType(handler, first)

    def lower(self, node: Node | None) -> Ref:
        """Record what a node declares and calls, and return its value."""
        if node is None:
            return NOTHING
        depth = self.depth
        if depth >= self.ceiling:
            return self.deeper(self.lower, node, NOTHING)
        self.depth = depth + 1
        handler = self._handlers.get(node.kind_id)
        if handler is None:
            for child in node.named_children:
                self.lower(child)
            ref = NOTHING
        else:
            ref = handler(node) or NOTHING
        self.depth = depth
        return ref

    def descend(self, node: Node) -> Ref:
        for child in node.named_children:
            self.lower(child)
        return NOTHING

    def lower_parts(self, node: Node | None) -> tuple[Ref, ...]:
        """The values of a node's named children, such as the arguments of a call."""
        if node is None:
            return ()
        return tuple([self.lower(each) for each in node.named_children if not each.is_extra])

    def ignore(self, node: Node) -> None:
        pass

    def last_value(self, node: Node) -> Ref:
        """Lower a node's children, and return the value of the last that is not a comment."""
        value = NOTHING
        for child in node.named_children:
            ref = self.lower(child)
            if not child.is_extra:
                value = ref
        return value

    def literal_type(self, node: Node) -> Ref:
        ref = self._literals.get(node.kind_id)
        if ref is None:
            ref = self._literals[node.kind_id] = self.builtin(self.literal_types[node.type])
        return ref

    def result_type(self, node: Node) -> Ref:
        self.descend(node)
        return self.builtin(self.result_types[node.type])

    def deeper(self, walk: Callable[[Node], _Result], node: Node, refusal: _Result) -> _Result:
        """Continue on a new stack. Past the nesting limit, report the node and skip it."""
        if self.depth >= NESTING_LIMIT:
            self.too_deep(node)
            return refusal
        ceiling, self.ceiling = self.ceiling, min(self.depth + LEVELS_PER_STACK, NESTING_LIMIT)
        result = on_new_stack(partial(walk, node))
        self.ceiling = ceiling
        return result

    def too_deep(self, node: Node) -> Ref:
        message = f"nested more than {NESTING_LIMIT} deep"
        if not self.problems or self.problems[-1].message != message:
            self.problems.append(Problem(node.start_point[0] + 1, message))
        return NOTHING

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")

    # Expressions

    def ref(self, node: Expression) -> Ref:
        """Add an expression to the table, or find the equal one that is already there."""
        fresh = len(self.nodes)
        ref = self._refs.setdefault(node, fresh)
        if ref == fresh:
            self.nodes.append(node)
        return ref

    def union(self, options: Iterable[Ref]) -> Ref:
        """The union of some values."""
        distinct = tuple(dict.fromkeys(options))
        if len(distinct) < 2:
            return distinct[0] if distinct else NOTHING
        ref = self.ref(UnionOf(distinct))
        for option in self.contextual.intersection(distinct):
            self.contextual.add(ref)
            self.expected.setdefault(option, NOTHING)
        return ref

    def intersect(self, earlier: Ref | None, ref: Ref) -> Ref:
        """Add one more overload of a name, or one more bound of a type."""
        if not earlier:
            return ref
        node = self.nodes[earlier]
        others = node.parts if type(node) is IntersectionOf else (earlier,)
        return self.ref(IntersectionOf((*others, ref)))

    def builtin(self, name: str, *arguments: Ref) -> Ref:
        return self.ref(Builtin(name, arguments))

    def literal(self, type_name: str, text: str) -> Ref:
        return self.ref(Literal(type_name, text))

    def operation(self, name: Opcode, *operands: Ref, detail: str = "") -> Ref:
        """An operation, or NOTHING if nothing is known of its first operand."""
        return self.ref(Operation(name, operands, detail)) if operands[0] else NOTHING

    def call(self, call: Call) -> Ref:
        """Add a call. Each lambda among its arguments will get its type from the callee."""
        ref = self.ref(call)
        if not self.contextual.isdisjoint(call.arguments):
            self.contextual.add(ref)
            for position, argument in enumerate(call.arguments):
                if argument in self.contextual:
                    self.expect(argument, self.ref(ArgumentType(ref, position)))
        return ref

    def expect(self, value: Ref, type_: Ref) -> None:
        """Record the type that is expected of an expression, if its own type depends on that."""
        if value in self.contextual and type_:
            self.contextual.discard(value)
            self.expected[value] = type_
            node = self.nodes[value]
            if type(node) is UnionOf:
                for option in node.options:
                    self.expect(option, type_)

    def site(
        self, use: int, ref: Ref, name_node: Node, name: str = "", role: int = Role.NONE
    ) -> None:
        """Record a place that may become an edge. With a `role`, it is a use of its name too."""
        row, column = name_node.start_point
        role = role or _USUAL_ROLES[use]
        self.sites.append(Site(use, ref, row + 1, self.caller, name, column, role))

    def mention(self, role: int, ref: Ref, name_node: Node) -> Ref:
        """Record a name that makes no edge. `ref` is the name itself, never a local's value."""
        row, column = name_node.start_point
        self.sites.append(Site(Use.NAME, ref, row + 1, self.caller, "", column, role))
        return ref

    def mention_at(self, role: int, ref: Ref, line: int, column: int) -> None:
        """Like `mention`, for a name that has no node, such as one in a format string."""
        self.sites.append(Site(Use.NAME, ref, line, self.caller, "", column, role))

    def other(self, name_node: Node) -> None:
        """Record a name that is bound to no symbol, such as a local, a parameter or a label."""
        row, column = name_node.start_point
        self.others.append(row + 1)
        self.others.append(column)

    def store(self, target: Ref, value: Ref) -> None:
        """Record an assignment for flow, unless the value is plainly nothing of the project's."""
        if target and self.may_flow(value):
            self.sites.append(
                Site(Use.FLOW, self.ref(Assignment(target, value)), 1, self.caller, "")
            )

    def may_flow(self, value: Ref) -> bool:
        node = self.nodes[value]
        if type(node) is Builtin:
            is_constant = not node.source or type(self.nodes[node.source]) is Literal
            return not is_constant or any([self.may_flow(each) for each in node.arguments])
        if type(node) is TupleOf:
            return any([self.may_flow(each) for each in node.items])
        return value != NOTHING and type(node) is not Literal

    def new_container(
        self, items: tuple[Ref, ...] = (), labels: tuple[str, ...] = (), *, is_mapping: bool = False
    ) -> Ref:
        """A new container, for the `source` of a `Builtin`. One of mere constants needs none."""
        if items and not any([self.may_flow(each) for each in items]):
            return NOTHING
        position = self._containers[self.owner] = self._containers.get(self.owner, 0) + 1
        return self.ref(Container(self.owner, position, items, labels, is_mapping))

    def recast(self, role: int, name_node: Node) -> None:
        """Give another role to a name that has just been lowered, such as an assigned one."""
        row, column = name_node.start_point
        for index in range(len(self.sites) - 1, max(len(self.sites) - _RECENT_SITES, 0) - 1, -1):
            site = self.sites[index]
            if site.role and site.column == column and site.line == row + 1:
                self.sites[index] = replace(site, role=role)
                return

    def if_from(self, name: Ref, packages: str, value: Ref, otherwise: Ref = NOTHING) -> Ref:
        """A value that holds only if a name resolves to a library's, and not to a namesake."""
        return self.ref(IfFrom(name, packages, value, otherwise))

    # Frameworks

    def spells(self, text: bytes) -> bool:
        """Whether the file has a text anywhere. It is searched once, however many handlers ask."""
        found = self._spelled.get(text)
        if found is None:
            found = self._spelled[text] = text in self.source
        return found

    def is_watched(self, table: frameworks.Table, last_name: str) -> bool:
        """Whether a framework has a handler for a name. If none has, no marker need be built."""
        return bool(frameworks.handlers(self.language, table, last_name))

    def report(self, table: frameworks.Table, marker: Marker) -> Ref | None:
        """Hand a marker to the frameworks. Returns the value that one of them gives it, if any."""
        for handler in frameworks.handlers(self.language, table, marker.last_name):
            place = self.owner, self.caller, self.prefix
            try:
                if (value := handler(self, marker)) is not None:
                    return value
            except (MemoryError, OSError, ImportError):
                raise
            except Exception as error:
                self.leave(place)
                self._framework_failed(marker.node.start_point[0] + 1, error)
        return None

    def _framework_failed(self, line: int, error: Exception) -> None:
        """The file keeps its other facts. The error's message could differ from run to run."""
        self.problems.append(Problem(line, f"{FRAMEWORK_FAILED}: {type(error).__name__}"))

    @property
    def routing(self) -> Routing:
        """Where a framework states routes and requests."""
        self._routing = self._routing or Routing(self)
        return self._routing

    def entry_point(self, kind: str, ref: Ref, node: Node) -> None:
        """Record that something outside the project runs a symbol, as a `command` or a `job`."""
        self.site(Use.ENTRY, ref, node, kind)

    # Declarations

    def declare(
        self,
        kind: str,
        name: str = "",
        type_: Ref = NOTHING,
        parameters: tuple[Parameter, ...] = (),
        members: dict[str, Ref] | None = None,
    ) -> int:
        """Add a declaration that is not a symbol, inside the current one."""
        declaration = Declaration(kind, name, self.owner, type_, 0, parameters)
        declaration.members = members
        self.declarations.append(declaration)
        return len(self.declarations) - 1

    def symbol(
        self, kind: str, name_node: Node, whole: Node, end: int | None = None, name: str = ""
    ) -> int:
        """Add a symbol. Its signature runs from the start of `whole` to the byte `end`."""
        name = name or self.text(name_node)
        start = whole.start_byte
        self.declarations.append(
            Declaration(
                kind,
                name,
                self.owner,
                qualified=self.prefix + name,
                line=name_node.start_point[0] + 1,
                column=name_node.start_point[1],
                start_line=whole.start_point[0] + 1,
                end_line=whole.end_point[0] + 1,
                signature=self.heading(start, whole.end_byte if end is None else end),
            )
        )
        return len(self.declarations) - 1

    def documented_symbol(
        self, kind: str, name_node: Node, whole: Node, end: int | None = None, name: str = ""
    ) -> int:
        """Add a symbol whose documentation is the comment above `whole`."""
        index = self.symbol(kind, name_node, whole, end, name)
        self.declarations[index].doc = self.comment_above(whole.start_byte)
        return index

    def heading(self, start: int, end: int) -> str:
        """A range of the source as one line, cut to a readable length."""
        stretch = self.written[start : min(end, start + 4 * _SIGNATURE_LIMIT)]
        text = stretch.decode("utf-8", "ignore").rstrip(" \t\n:;")
        if "\n" in text:
            text = self.without_comments(text)
            text = " ".join(text.split()).replace("( ", "(").replace(", )", ")").replace(" )", ")")
        return text if len(text) <= _SIGNATURE_LIMIT else text[: _SIGNATURE_LIMIT - 1] + "…"

    def without_comments(self, code: str) -> str:
        pattern = f"({_STRING})|{self.comment_pattern}"
        return re.sub(pattern, lambda found: found[1] or "", code)

    def comment_above(self, start: int) -> str:
        """The first line of the comment above the declaration at a byte offset."""
        return doc_line(self.written, start)

    def declared(self, index: int) -> Ref:
        return self.ref(Declared(index))

    def enter(self, index: int) -> Place:
        """Go inside a declaration. Returns the place to give `leave`."""
        place = (self.owner, self.caller, self.prefix)
        self.owner = index
        if qualified := self.declarations[index].qualified:
            self.caller = index
            self.prefix = qualified + "."
        return place

    def leave(self, place: Place) -> None:
        self.owner, self.caller, self.prefix = place

    def members_of(self, index: int) -> dict[str, Ref]:
        """The members of a class or of the module, to add to."""
        declaration = self.declarations[index]
        if declaration.members is None:
            declaration.members = {}
        return declaration.members

    def add_overload(self, members: dict[str, Ref], key: str, ref: Ref) -> None:
        members[key] = self.intersect(members.get(key), ref)

    def provide(self, key: str, index: int) -> None:
        """Let other files find a declaration by a key, through `Files.provided`."""
        earlier = self.nodes[self.exports[key]] if key in self.exports else UnionOf(())
        others = earlier.options if type(earlier) is UnionOf else (self.exports[key],)
        self.exports[key] = self.union([*others, self.declared(index)])
        self.provides.append(key)

    def provide_interface(self, index: int, first_member: str) -> None:
        """Provide a structural interface, so that each type with its first member can find it."""
        self.provide(interface_key(self.language, first_member), index)

    def facts(self) -> Facts:
        try:
            add_routing_facts(self, self.routing)
        except MemoryError:
            raise
        except Exception as error:
            self._framework_failed(1, error)
        # These refer back to this object, and the cycle collector is off during a build.
        self._handlers.clear()
        self._routing = None
        assign_ids(self.path, self.declarations)
        return Facts(
            self.path,
            self.language,
            self.namespace,
            self.declarations,
            self.nodes,
            self.expected,
            self.sites,
            self.wildcards,
            sorted(set(self.provides)),
            self.problems,
            self.platforms,
            self.others,
        )
