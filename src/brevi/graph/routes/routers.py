"""Follows a router up through its mounts, to find the prefix and the middleware of its routes.

Each chain of mounts gives one *scope*. A router that nothing mounts is taken to be at the root.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, product
from typing import Final, NamedTuple

from brevi.graph.paths import upward
from brevi.graph.routes import paths, terms
from brevi.graph.routes.statements import Position, Statement
from brevi.graph.routes.terms import ABSENT, MOST_ALTERNATIVES, Form, Verb

_MOST_MOUNTS_DEEP: Final = 50
_UNKNOWN_BASE: Final = re.compile(r"/?\{\w*\.\.\.\}")


class Scope(NamedTuple):
    """What one chain of mounts gives to the routes below it."""

    prefix: str = ""
    name: str = ""
    middleware: tuple[int, ...] = ()
    is_test: bool = False

    def enter(self, statement: Statement, pattern: str, *middleware: int) -> Scope:
        return Scope(
            paths.join(self.prefix, pattern),
            self.name + "".join(terms.texts(statement.name)[:1]),
            (
                *dict.fromkeys(
                    (*self.middleware, *terms.symbols(statement.middleware), *middleware)
                ),
            ),
            self.is_test or statement.position.is_test,
        )


class _Use(NamedTuple):
    """Middleware that a router gives to its routes below a path."""

    after: Position | None
    """If given, the routes that its file adds before this place go without."""
    functions: list[int]


class Routers:
    def __init__(self, statements: list[Statement]) -> None:
        self._created: dict[str, list[Statement]] = defaultdict(list)
        self._mounts: dict[str, list[Statement]] = defaultdict(list)
        self._uses: dict[tuple[str, str], list[_Use]] = defaultdict(list)
        """By a router and a path: the functions that are mounted there, as in `app.use(log)`."""
        self._scopes: dict[str, list[Scope]] = {}
        self._keys = {key for each in statements for key in terms.routers(each.router)}
        self._keys.update(each.target.text for each in statements if each.verb == Verb.ROUTER)
        for statement in statements:
            if statement.verb == Verb.ROUTER:
                self._created[statement.target.text].append(statement)
            elif statement.verb in (Verb.MOUNT, Verb.REMOUNT):
                children = [key for key in terms.mounted(statement.target) if key in self._keys]
                for key in children:
                    self._mounts[key].append(statement)
                for key in () if children else terms.routers(statement.router):
                    self._add_middleware(key, statement)

    def around(self, statement: Statement, depth: int = 0) -> list[Scope]:
        """Return the scopes in which a statement takes effect."""
        found: list[Scope] = []
        for key in terms.routers(statement.router):
            used = tuple(self._used_before(key, statement))
            found += [e._replace(middleware=e.middleware + used) for e in self._inside(key, depth)]
        return found or [Scope()]

    def _inside(self, key: str, depth: int) -> list[Scope]:
        if key not in self._scopes:
            if depth == _MOST_MOUNTS_DEEP:
                return [Scope("/{...}")]
            self._scopes[key] = []  # in case it is mounted in itself
            found = dict.fromkeys(self._chains(key, depth + 1))
            # A prefix that is not constant may be empty, so it adds nothing to the same without it.
            prefixes = {each.prefix.strip("/") for each in found}
            self._scopes[key] = [
                each
                for each in islice(found, MOST_ALTERNATIVES)
                if not (base := _UNKNOWN_BASE.match(each.prefix))
                or each.prefix[base.end() :].strip("/") not in prefixes
            ]
        return self._scopes[key]

    def _chains(self, key: str, depth: int) -> Iterator[Scope]:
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
            yield Scope()
        for own in created:
            if is_root or own.router != ABSENT:
                for outer, pattern in product(self.around(own, depth), own.patterns()):
                    yield outer.enter(own, pattern)

    def _functions(self, mount: Statement) -> list[int]:
        """Return what a mount names besides routers."""
        leaves = (each for each in terms.leaves(mount.target) if each.form == Form.SYMBOL)
        return [int(each.text) for each in leaves if self._keys.isdisjoint(terms.mounted(each))]

    def _add_middleware(self, key: str, mount: Statement) -> None:
        self._uses[key, ""].append(_Use(None, terms.symbols(mount.middleware)))
        use = _Use(mount.position, self._functions(mount))
        for pattern in mount.patterns():
            self._uses[key, pattern.partition("{")[0].strip("/")].append(use)

    def _used_before(self, key: str, statement: Statement) -> Iterator[int]:
        """Yield a router's middleware, except what its file adds later or under another path."""
        at = statement.position
        folders = [above for each in statement.patterns() for above in upward(each.strip("/"))]
        for folder in sorted(set(folders)):
            for after, functions in self._uses.get((key, folder), ()):
                if after is None or after.path != at.path or after[1:3] < at[1:3]:
                    yield from functions
