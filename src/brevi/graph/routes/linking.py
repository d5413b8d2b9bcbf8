"""Joins the statements of all files into whole routes, and matches requests to them.

1. A statement that uses a function's parameters is copied for each call of that function.
2. A statement counts only if its own condition holds, or if its router's does. So `x.get("/a", f)`
   is a route only where `x` leads back to a router of the same framework.
3. A route gets one path for each chain of mounts above its router. A router that nothing mounts
   is taken to be at the root.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product
from typing import Final, NamedTuple

from brevi.graph.routes import paths, terms
from brevi.graph.routes.terms import ABSENT, HOLE, MADE_BY, MOST_ALTERNATIVES, Form, Term, Verb

_MOST_CALLS_DEEP: Final = 6
_MOST_MOUNTS_DEEP: Final = 50
_MOST_COPIES: Final = 5000
_UNKNOWN_BASE: Final = re.compile(r"/?\{\w*\.\.\.\}")


class Position(NamedTuple):
    """Where a statement is written. `source` is the id of the symbol around it."""

    path: str
    line: int
    column: int
    source: int
    heading: str
    is_test: bool


class Statement(NamedTuple):
    """The fields after `syntax` are the parts of its term, in order."""

    position: Position
    verb: str
    framework: str
    syntax: str
    condition: Term
    router: Term
    method: Term
    path: Term
    target: Term
    name: Term
    middleware: Term

    @property
    def family(self) -> str:
        return self.framework.partition("/")[0]

    def patterns(self) -> list[str]:
        return [paths.pattern(each, self.syntax) for each in terms.texts(self.path)] or [""]


class LinkedRoute(NamedTuple):
    position: Position
    method: str
    pattern: str
    name: str
    framework: str
    handler: int | None
    written_handler: str
    middleware: tuple[int, ...]
    is_test: bool
    """Whether a test declares it, or a mount above it."""


class Request(NamedTuple):
    position: Position
    evidence: str
    routes: list[LinkedRoute]
    """Empty if too little of its URL is constant to tell."""


class _Scope(NamedTuple):
    """What one chain of mounts gives to the routes below it."""

    prefix: str = ""
    name: str = ""
    middleware: tuple[int, ...] = ()
    is_test: bool = False

    def enter(self, statement: Statement, pattern: str, *middleware: int) -> _Scope:
        return _Scope(
            paths.join(self.prefix, pattern),
            self.name + "".join(terms.texts(statement.name)[:1]),
            (*self.middleware, *_symbols(statement.middleware), *middleware),
            self.is_test or statement.position.is_test,
        )


def link(written: Sequence[tuple[Position, Term]]) -> tuple[list[LinkedRoute], list[Request]]:
    statements = _mounts_or_routes(_confirmed(_for_each_made(list(_instantiated(written)))))
    routers = _Routers(statements)
    found = (
        route
        for statement in statements
        if statement.verb in (Verb.ROUTE, Verb.OPTIONAL_ROUTE)
        for route in _routes(statement, routers)
    )
    routes = _distinct(found)
    table = _RouteTable(routes)
    requests = [each for each in statements if each.verb == Verb.REQUEST]
    return routes, [found for each in requests for found in table.answer(each, routers)]


def _distinct(routes: Iterable[LinkedRoute]) -> list[LinkedRoute]:
    """A test may call the function that sets up the real application. Its copies do not count."""
    kept: dict[object, LinkedRoute] = {}
    for route in routes:
        key = (*route.position[:3], route.method, route.pattern, route.handler)
        if key not in kept or not route.is_test:
            kept[key] = route
    return list(kept.values())


# Parameters


def _instantiated(written: Sequence[tuple[Position, Term]]) -> Iterator[Statement]:
    calls: dict[str, list[tuple[Position, Term]]] = defaultdict(list)
    for position, term in written:
        if term.form == Verb.PASS:
            for callee in dict.fromkeys(_children(term.parts[0])):
                calls[callee] += [(position, each) for each in _split(term.parts[1])]
    for position, term in written:
        if term.form != Verb.PASS:
            for place, copy in islice(_copies(position, term, calls, ()), _MOST_COPIES):
                framework, syntax = copy.text.split()
                yield Statement(place, copy.form, framework, syntax, *copy.parts)


def _split(arguments: Term) -> list[Term]:
    """Give each item of a loop's list a call of its own, so that its fields stay together."""
    if arguments.text == "entry":
        entries = _entries(arguments.parts[0]) or [(terms.UNKNOWN, terms.UNKNOWN)]
        return [Term(Form.RECORD, "key\nitem", each) for each in entries]
    if arguments.text != "item":
        return [arguments]
    return [Term(Form.RECORD, "item", (item,)) for item in _items(arguments.parts[0])]


def _entries(table: Term) -> list[tuple[Term, ...]]:
    """Return the keys and items of a record, or of a list of pairs."""
    while table.form == Form.SYMBOL and table.parts:
        table = table.parts[0]
    pairs: list[tuple[Term, ...]]
    pairs = [each.parts for each in table.parts if each.form == Form.ANY and len(each.parts) == 2]
    if pairs and table.form == Form.ANY:
        return pairs
    return [
        (Term(Form.TEXT, key), item)
        for record in terms.values(table)
        if record.form == Form.RECORD
        for key, item in zip(record.text.split("\n"), record.parts, strict=False)
    ]


def _items(term: Term) -> Iterator[Term]:
    for each in terms.alternatives(term):
        is_list = each.form == Form.SYMBOL and each.parts and each.parts[0].form == Form.ANY
        yield from _items(each.parts[0]) if is_list else (each,)


def _copies(
    position: Position,
    term: Term,
    calls: dict[str, list[tuple[Position, Term]]],
    bound: tuple[str, ...],
) -> Iterator[tuple[Position, Term]]:
    # A loop comes before the function around it, since its list may be a parameter.
    functions = sorted(
        (each for each in terms.open_functions(term) if each not in bound), key=str.isdecimal
    )
    function = next((each for each in functions if each and each in calls), None)
    if function is None or len(bound) == _MOST_CALLS_DEEP:
        yield position, term
        return
    # A request or a route is written where its path is. A test's call makes a test's route.
    takes_path = function in terms.open_functions(term.parts[3]) and function.isdecimal()
    for call, arguments in calls[function]:
        is_given = any(each.form != Form.PLACE for each in arguments.parts)
        is_moved = (takes_path and is_given) or (call.is_test and not position.is_test)
        place = call if is_moved else position
        place = place._replace(is_test=position.is_test or call.is_test)
        yield from _copies(place, terms.bind(term, function, arguments), calls, (*bound, function))


# Routers


def _parents(router: Term) -> list[str]:
    """Return the keys of the routers that a term may be. A variable with none stands for itself."""
    found: list[str] = []
    for each in terms.alternatives(router):
        inner = _parents(each.parts[0]) if each.form == Form.SYMBOL and each.parts else []
        found += inner or filter(None, [terms.identity(each)])
    return found


def _children(target: Term) -> Iterator[str]:
    """Yield the key of each router that a mount may name, also inside a wrapper or a sum."""
    for each in terms.leaves(target):
        yield terms.identity(each)
        if each.form == Form.SYMBOL and each.parts:
            yield from _children(each.parts[0])


def _symbols(term: Term) -> list[int]:
    return [int(each.text) for each in terms.leaves(term) if each.form == Form.SYMBOL]


def _for_each_made(statements: list[Statement]) -> list[Statement]:
    """Copy what a function says of the router that it returns, for each call of that function."""
    named: dict[str, bool] = {}  # whether only tests name each router
    for each in statements:
        for key in (*_parents(each.router), *_children(each.target)):
            named[key] = named.get(key, True) and each.position.is_test
    made: dict[str, list[str]] = defaultdict(list)
    for key in named:
        steps = key.split(MADE_BY)
        for count in range(1, len(steps)):
            made[MADE_BY.join(steps[:count])].append(key)

    def copies(term: Term) -> list[Term]:
        keys = [each for key in _parents(term) for each in made.get(key, ()) if each not in made]
        return [Term(Form.PLACE, key) for key in keys[:MOST_ALTERNATIVES]] or [term]

    def copy(statement: Statement, router: Term, target: Term) -> Statement:
        is_test = statement.verb == Verb.ROUTER and named.get(target.text, False)
        position = statement.position._replace(is_test=is_test or statement.position.is_test)
        return statement._replace(position=position, router=router, target=target)

    return [
        copy(each, router, target)
        for each in statements
        for router in copies(each.router)
        for target in (copies(each.target) if each.verb == Verb.ROUTER else [each.target])
    ]


def _confirmed(statements: list[Statement]) -> list[Statement]:
    waiting: dict[tuple[str, str], list[int]] = defaultdict(list)
    for index, statement in enumerate(statements):
        for key in _parents(statement.router):
            waiting[statement.family, key].append(index)
    pending = [index for index, each in enumerate(statements) if each.condition != ABSENT]
    for index in pending:
        statement = statements[index]
        if statement.verb in (Verb.ROUTER, Verb.MOUNT, Verb.REMOUNT):
            for key in _children(statement.target):
                for found in waiting.pop((statement.family, key), ()):
                    own = statements[found]
                    syntax = own.syntax if own.syntax in paths.SYNTAXES else statement.syntax
                    statements[found] = own._replace(framework=statement.framework, syntax=syntax)
                    pending.append(found)
    return [statements[index] for index in sorted(set(pending))]


def _mounts_or_routes(statements: list[Statement]) -> list[Statement]:
    """Go's `mux.Handle(path, x)` is stated as both. It is a mount only if `x` is another router."""
    routers = {each.target.text for each in statements if each.verb == Verb.ROUTER}
    routers.update(each.router.text for each in statements if each.verb == Verb.OPTIONAL_ROUTE)
    mounts = {e.position for e in statements if e.verb == Verb.MOUNT and e.router != ABSENT}
    both = {each.position for each in statements if each.verb == Verb.ROUTE} & mounts

    def holds(statement: Statement) -> bool:
        named = routers.intersection(_children(statement.target)) - set(_parents(statement.router))
        return bool(named) == (statement.verb == Verb.MOUNT)

    return [each for each in statements if each.position not in both or holds(each)]


class _Routers:
    def __init__(self, statements: list[Statement]) -> None:
        self._created: dict[str, list[Statement]] = defaultdict(list)
        self._mounts: dict[str, list[Statement]] = defaultdict(list)
        self._middleware: dict[str, list[Statement]] = defaultdict(list)
        """The mounts of functions, such as `app.use(log)`, on each router."""
        self._scopes: dict[str, list[_Scope]] = {}
        self._keys = {key for each in statements for key in _parents(each.router)}
        self._keys.update(each.target.text for each in statements if each.verb == Verb.ROUTER)
        for statement in statements:
            if statement.verb == Verb.ROUTER:
                self._created[statement.target.text].append(statement)
            elif statement.verb in (Verb.MOUNT, Verb.REMOUNT):
                children = [key for key in _children(statement.target) if key in self._keys]
                for key in children or _parents(statement.router):
                    (self._mounts if children else self._middleware)[key].append(statement)

    def around(self, statement: Statement, depth: int = 0) -> list[_Scope]:
        """Return the scopes in which a statement takes effect."""
        found = [
            scope._replace(middleware=(*scope.middleware, *self._used_before(key, statement)))
            for key in _parents(statement.router)
            for scope in self._inside(key, depth)
        ]
        return found or [_Scope()]

    def _inside(self, key: str, depth: int) -> list[_Scope]:
        if key not in self._scopes:
            self._scopes[key] = []  # in case it is mounted in itself
            found = dict.fromkeys(self._chains(key, depth + 1) if depth < _MOST_MOUNTS_DEEP else ())
            # A prefix that is not constant may be empty, so it adds nothing to the same without it.
            prefixes = {each.prefix.strip("/") for each in found}
            self._scopes[key] = [
                each
                for each in islice(found, MOST_ALTERNATIVES)
                if not (base := _UNKNOWN_BASE.match(each.prefix))
                or each.prefix[base.end() :].strip("/") not in prefixes
            ]
        return self._scopes[key]

    def _chains(self, key: str, depth: int) -> Iterator[_Scope]:
        mounts, created = self._mounts.get(key, []), self._created.get(key, [])
        for mount in mounts:
            functions = self._functions(mount)
            is_replaced = mount.verb == Verb.REMOUNT and mount.path != ABSENT
            for outer, pattern in product(self.around(mount, depth), mount.patterns()):
                scope = outer.enter(mount, pattern, *functions)
                if not created:
                    yield scope
                for own in created:
                    yield from (
                        scope.enter(own, p) for p in ([""] if is_replaced else own.patterns())
                    )
        is_root = all(mount.position.is_test for mount in mounts)
        if is_root and not created:
            yield _Scope()
        for own in created:
            if is_root or own.router != ABSENT:
                for outer, pattern in product(self.around(own, depth), own.patterns()):
                    yield outer.enter(own, pattern)

    def _functions(self, mount: Statement) -> list[int]:
        """Return what a mount names besides routers."""
        leaves = (each for each in terms.leaves(mount.target) if each.form == Form.SYMBOL)
        return [int(each.text) for each in leaves if self._keys.isdisjoint(_children(each))]

    def _used_before(self, key: str, statement: Statement) -> Iterator[int]:
        """Yield a router's middleware, except what its file adds later or under another path."""
        at = statement.position
        for mount in self._middleware.get(key, ()):
            if mount.position.path != at.path or mount.position[1:3] < at[1:3]:
                prefixes = tuple(each.partition("{")[0].strip("/") for each in mount.patterns())
                if any(each.lstrip("/").startswith(prefixes) for each in statement.patterns()):
                    yield from self._functions(mount)
            yield from _symbols(mount.middleware)


# Routes and requests


def _routes(statement: Statement, routers: _Routers) -> Iterator[LinkedRoute]:
    handler, *wrappers = dict.fromkeys(_symbols(statement.target)) or [0]
    if not handler and statement.verb == Verb.OPTIONAL_ROUTE:
        return
    written = next(filter(None, map(terms.written, terms.leaves(statement.target))), "")
    methods = [paths.method_of(each) for each in terms.texts(statement.method)]
    for outer, own in product(routers.around(statement), statement.patterns()):
        own_methods, pattern = methods or [paths.ANY_METHOD], own
        if (word := own.partition(" ")[0]) in paths.METHODS:  # as in Go's "GET /items"
            own_methods, pattern = [word], own.removeprefix(word).strip()
        scope = outer.enter(statement, pattern, *wrappers)
        name = scope.name if statement.name != ABSENT else ""
        whole = re.sub("/+", "/", f"/{scope.prefix}")
        if statement.syntax == "dotted":
            whole = paths.join(whole, name.rstrip("."))
        for method in own_methods:
            yield LinkedRoute(
                *(statement.position, method, whole, name, statement.framework.split("/")[-1]),
                *(handler or None, written, scope.middleware, scope.is_test),
            )


class _RouteTable:
    def __init__(self, routes: list[LinkedRoute]) -> None:
        self._tree: paths.PathTree[LinkedRoute] = paths.PathTree()
        self._named: dict[str, list[LinkedRoute]] = defaultdict(list)
        self._by_file: dict[str, list[LinkedRoute]] = defaultdict(list)
        for route in routes:
            self._by_file[route.position.path].append(route)
            self._tree.add(route.pattern, route)
            self._named[route.name].append(route)

    def _with_name(self, name: str, path: str) -> list[LinkedRoute]:
        """In Flask, ".index" is in the current blueprint, which is taken to be the file's."""
        if not name.startswith("."):
            return self._named.get(name, [])
        return [each for each in self._by_file.get(path, ()) if f".{each.name}".endswith(name)]

    def answer(self, request: Statement, routers: _Routers) -> Iterator[Request]:
        at = request.position
        methods = {paths.method_of(each) for each in terms.texts(request.method)}

        def takes(route: LinkedRoute) -> bool:
            # One test's own application does not answer production code or another file's tests.
            is_private = route.position.is_test and route.position.path != at.path
            is_any = paths.ANY_METHOD in (route.method, *methods) or not methods
            is_head = route.method == "GET" and "HEAD" in methods
            return not is_private and (is_any or is_head or route.method in methods)

        for name in terms.texts(request.name):
            routes = [each for each in self._with_name(name, at.path) if name and takes(each)]
            if routes or HOLE in name:
                yield Request(at, "route-name", routes)
        for scope, text in product(routers.around(request), terms.texts(request.path)):
            base = "" if "://" in text else scope.prefix.replace("...}", "}")
            url = paths.url_path(paths.join(base, text))
            if url is None:
                continue
            if HOLE in url and not url.strip(f"{HOLE}/"):
                yield Request(at, "request", [])
            elif found := [each for each in self._tree.matches(url) if takes(each[1])]:
                yield Request(at, "request", paths.best(found))
