"""Lets a framework's handler state routers, mounts, routes and requests. See `graph/routes/`.

    app.post("/items", save)        front_end.routing.route(style, call, app, "POST", path, save)

Each method only takes note. `routing_facts.py` reads the nodes when the front end's walk is over,
so the order of the calls does not matter. A statement counts if its `when` holds, or if its router
leads back to one of the same framework whose `when` holds.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final, NamedTuple, TypeAlias

from tree_sitter import Node

from brevi.graph.expressions import NOTHING, Ref
from brevi.graph.facts import Kind
from brevi.graph.routes.terms import HOLE, IF_UNCALLED, TAKES_ROUTER, Verb

if TYPE_CHECKING:
    from brevi.graph.languages.lowering import Lowering

Part: TypeAlias = Any
"""A part of a statement. It is one of these, or of the records below:

- a node, which is read as a constant expression;
- a string;
- a `Ref`, for the symbol or the module that an expression names;
- a list of alternatives;
- None, if the part is absent.
"""

ALWAYS: Final[Ref] = -1
"""The `when` of a statement that the file alone proves."""


class Joined(NamedTuple):
    """The texts of several parts, one after the other."""

    parts: list[Part]


class Replaced(NamedTuple):
    """A part's text after `re.sub`, as where `[controller]` stands for a class's name."""

    part: Part
    pattern: str
    replacement: str


class Option(NamedTuple):
    """A key of an object or a dictionary, such as `method` in `fetch(url, options)`."""

    record: Part
    key: str
    default: Part = None


class Enclosing(NamedTuple):
    """The router whose node holds this one, else the function's receiver, else the file."""

    node: Node


class Own(NamedTuple):
    """A declaration of this file, by its index. A class, a variable or a file can be a router."""

    declaration: int


class Named(NamedTuple):
    """A `Ref` with the words to show if it names nothing, such as Rails's `shows#index`."""

    ref: Ref
    written: str


class Called(NamedTuple):
    """The result of calling a part with no arguments. If that is not known, it is the part."""

    callee: Part


class Style(NamedTuple):
    framework: str
    """`node/koa` is Koa, of the family `node`. A router proves the statements of its family."""
    syntax: str
    """How its paths write a parameter: a key of `routes.paths.SYNTAXES`.

    With any other word, a statement takes the syntax of the router that proves it.
    """


class Noted(NamedTuple):
    verb: str
    style: Style
    node: Node
    caller: int
    when: Ref
    parts: list[Part]
    """The router, the method, the path, the target, the name and the middleware."""


class Routing:
    def __init__(self, front_end: Lowering) -> None:
        self._front_end = front_end
        self.noted: list[Noted] = []
        self.routers: dict[int, Node] = {}
        self.meanings: dict[int, tuple[Node, Part]] = {}
        self.passed: list[tuple[Node, Part, dict[str, Part]]] = []
        self.variables: dict[int, Part] = {}
        self.names: set[str] = set()
        """Variables that hold routers. A call that is passed one may register routes on it."""

    def router(
        self,
        style: Style,
        node: Node,
        *,
        parent: Part = None,
        prefix: Part = None,
        name: Part = None,
        middleware: Part = None,
        when: Ref = NOTHING,
    ) -> None:
        """State that a node's value is a new router, or a client with a base URL.

        `name` starts the name of each route below it, so it ends with its separator.
        """
        self.routers[node.id] = node
        self._note(Verb.ROUTER, style, node, when, [parent, None, prefix, node, name, middleware])

    def mount(
        self,
        style: Style,
        node: Node,
        parent: Part,
        child: Part,
        *,
        prefix: Part = None,
        name: Part = None,
        middleware: Part = None,
        replaces_prefix: bool = False,
        when: Ref = NOTHING,
    ) -> None:
        """Put routers below another. A function among them is middleware for the others.

        With no router among them, it is middleware for what `parent` gets later, as in Express.
        With no child at all, `middleware` is for all of the parent's routes. A node that is
        stated as a route too is the mount if it names a router, and otherwise the route.
        """
        verb = Verb.REMOUNT if replaces_prefix else Verb.MOUNT
        self._note(verb, style, node, when, [parent, None, prefix, child, name, middleware])

    def route(
        self,
        style: Style,
        node: Node,
        router: Part,
        method: Part,
        path: Part,
        handler: Part,
        *,
        name: Part = None,
        middleware: Part = None,
        needs_handler: bool = False,
        when: Ref = NOTHING,
    ) -> None:
        """Register a handler. A method of None is any method.

        `middleware` is all else that the route runs. With `needs_handler`, the route exists only
        if the project declares the handler.
        """
        verb = Verb.OPTIONAL_ROUTE if needs_handler else Verb.ROUTE
        self._note(verb, style, node, when, [router, method, path, handler, name, middleware])

    def request(
        self,
        style: Style,
        node: Node,
        *,
        method: Part = None,
        url: Part = None,
        name: Part = None,
        client: Part = None,
        when: Ref = ALWAYS,
    ) -> None:
        """State that a node requests a URL, or links to the route of a name."""
        if name is not None:
            self.means(node, [])  # so `client.get(reverse("home"))` is one request, and not two
        self._note(Verb.REQUEST, style, node, when, [client, method, url, None, name, None])

    def means(self, node: Node, value: Part) -> None:
        """Give a node another's value, as when a method returns its receiver for chaining."""
        self.meanings[node.id] = (node, value)

    def passes(self, node: Node, function: Part, /, *arguments: Part, **labelled: Part) -> None:
        """State that the framework calls a function, as with the router of a group."""
        positional = {str(position): each for position, each in enumerate(arguments)}
        self.passed.append((node, function, positional | labelled))

    def parameter(self, function: int, name: str) -> None:
        """State that a parameter is a router, which a function may use or only hand on.

        A method also gets the routers that are passed to an interface's method of its name.
        """
        self.names.add(name)
        declaration = self._front_end.declarations[function]
        owner = self._front_end.declarations[declaration.owner]
        if declaration.kind == Kind.METHOD and owner.kind != Kind.INTERFACE:
            self._front_end.provide(TAKES_ROUTER + declaration.name, function)

    def unknown_group(self, style: Style, node: Node, function: int, parameter: str) -> None:
        """State that a parameter has some prefix, even if only reflection calls its function."""
        self.router(style, node, prefix=f"{HOLE}prefix{HOLE}", when=ALWAYS)
        self.passed.append((node, Own(function), {parameter: node, IF_UNCALLED: None}))

    def variable(self, value: Part) -> int:
        """Declare a variable that is no symbol, through which other files can read a part."""
        index = self._front_end.declare(Kind.VARIABLE)
        self.variables[index] = value
        return index

    def _note(self, verb: str, style: Style, node: Node, when: Ref, parts: list[Part]) -> None:
        self.noted.append(Noted(verb, style, node, self._front_end.caller, when, parts))
