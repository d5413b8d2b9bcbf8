"""Turns the statements as they are written into those that take effect.

1. A statement that uses a function's parameters is copied for each call of that function.
2. A statement counts only if its own condition holds, or if its router's does. So `x.get("/a", f)`
   is a route only where `x` leads back to a router of the same framework.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Final, NamedTuple

from brevi.graph.routes import paths, terms
from brevi.graph.routes.terms import (
    ABSENT,
    IF_UNCALLED,
    MADE_BY,
    MOST_ALTERNATIVES,
    Form,
    Term,
    Verb,
)

_MOST_CALLS_DEEP: Final = 6
_MOST_COPIES: Final = 5000
_MOST_PARTS: Final = 20_000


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


def in_effect(written: Sequence[tuple[Position, Term]]) -> list[Statement]:
    return _mounts_or_routes(_confirmed(_for_each_made(list(_instantiated(written)))))


# Parameters


def _instantiated(written: Sequence[tuple[Position, Term]]) -> Iterator[Statement]:
    calls: dict[str, list[tuple[Position, Term]]] = defaultdict(list)
    for position, term in written:
        if term.form == Verb.PASS:
            for callee in dict.fromkeys(terms.mounted(term.parts[0])):
                calls[callee] += [(position, each) for each in _split(term.parts[1])]
    for callee, found in calls.items():
        calls[callee] = [each for each in found if IF_UNCALLED not in each[1].text] or found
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
    parts = list(islice(terms.walk(term), _MOST_PARTS))
    if len(parts) == _MOST_PARTS:  # Each call may multiply its size.
        return
    unbound = [each for each in terms.open_functions(parts) if each not in bound]
    functions = sorted(unbound, key=str.isdecimal)
    function = next((each for each in functions if each and each in calls), None)
    if function is None or len(bound) == _MOST_CALLS_DEEP:
        yield position, term
        return
    # A request or a route is written where its path is. A test's call makes a test's route.
    takes_path = (
        function in terms.open_functions(terms.walk(term.parts[3])) and function.isdecimal()
    )
    for call, arguments in calls[function]:
        is_given = any(each.form != Form.PLACE for each in arguments.parts)
        is_moved = (takes_path and is_given) or (call.is_test and not position.is_test)
        place = call if is_moved else position
        place = place._replace(is_test=position.is_test or call.is_test)
        yield from _copies(place, terms.bind(term, function, arguments), calls, (*bound, function))


# Routers


def _for_each_made(statements: list[Statement]) -> list[Statement]:
    """Copy what a function says of the router that it returns, for each call of that function."""
    named: dict[str, bool] = {}  # whether only tests name each router
    for each in statements:
        for key in (*terms.routers(each.router), *terms.mounted(each.target)):
            named[key] = named.get(key, True) and each.position.is_test
    made: dict[str, list[str]] = defaultdict(list)
    for key in named:
        steps = key.split(MADE_BY)
        for count in range(1, len(steps)):
            made[MADE_BY.join(steps[:count])].append(key)

    def copies(term: Term) -> list[Term]:
        keys = [
            each for key in terms.routers(term) for each in made.get(key, ()) if each not in made
        ]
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
        for key in terms.routers(statement.router):
            waiting[statement.family, key].append(index)
    pending = [index for index, each in enumerate(statements) if each.condition != ABSENT]
    for index in pending:
        statement = statements[index]
        if statement.verb in (Verb.ROUTER, Verb.MOUNT, Verb.REMOUNT):
            for key in terms.mounted(statement.target):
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
        named = routers.intersection(terms.mounted(statement.target)) - set(
            terms.routers(statement.router)
        )
        return bool(named) == (statement.verb == Verb.MOUNT)

    return [each for each in statements if each.position not in both or holds(each)]
