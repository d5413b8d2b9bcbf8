"""Turns what `routing.py` noted into facts, and adds what other files' routes may need.

A file cannot know what another will ask of it. So every file, with or without a framework, gives
its string constants a term. It also records each call that is passed a path or a likely router.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Final

from msgspec.structs import replace
from tree_sitter import Node

from brevi.graph.expressions import NOTHING, Ref
from brevi.graph.facts import Kind, Site, Use
from brevi.graph.languages import constructs
from brevi.graph.languages.constructs import ancestors, last_word, text
from brevi.graph.languages.routing import (
    ALWAYS,
    Called,
    Enclosing,
    Joined,
    Named,
    Noted,
    Option,
    Own,
    Part,
    Replaced,
    Routing,
)
from brevi.graph.languages.terms import TermReader
from brevi.graph.routes.terms import Form, Verb

if TYPE_CHECKING:
    from brevi.graph.languages.lowering import Lowering

_VARIABLES: Final = (Kind.VARIABLE, Kind.FIELD, Kind.PROPERTY)
_MAY_BE_TEXT: Final = re.compile(
    rb"""\w+[^=\n"'`({]*[=:]>? *"""  # a name and its type,
    rb"(?:[\w.]+ *(?:[+.]|\|\||\?\?|or) *|[\w.]*(?i:env|get|field|config)\((?:default=)?)?"
    rb"""[a-z$@]?["'`]"""  # and a string, maybe after one operand or as a setting's default,
    rb"""(?:[A-Z]+ /|(?![^"'`\n/]* ))"""  # which is no sentence
)
_PLAIN_TEXT: Final = re.compile(rb"""\w+ = (["'])([\w/.:-]{0,200})\1;?$""")
"""Most constants are so simple, and reading them needs no syntax tree."""
_CONTINUED: Final = re.compile(rb"\s*[^\w\s}#/]")
_PATHS: Final = (re.compile(rb'"/[a-z]'), re.compile(rb"'/[a-z]"), re.compile(rb"`/[a-z]"))
_RETURNS_PATH: Final = re.compile(rb"""(return) [f$]?["'`](?:\$?\{[\w.]+\})?/[a-z]""")
_TAKES_PATHS: Final = re.compile(
    rb"(?i)get|post|put|patch|del|req|fetch|api|http|url|call|send"
    rb"|add|endpoint|handle|map|mount|prefix|regist|rout"
)
_TABLES: Final = ("routes", "Routes", "ROUTES")
"""Another file may loop over a variable whose name ends so."""
_ROUTER_NAMES: Final = frozenset({"app", "router"})
_PATH_NAMES: Final = frozenset({"endpoint", "path", "prefix", "uri", "url"})


def add_routing_facts(front_end: Lowering, routing: Routing) -> None:
    _Writer(front_end, routing).write()


class _Writer:
    def __init__(self, front_end: Lowering, routing: Routing) -> None:
        self._front_end = front_end
        self._routing = routing
        self._reader = TermReader(front_end)
        self._handlers: list[tuple[Node, int, int]] = []
        """Each inline handler, the symbol around it, and its own new symbol."""

    def write(self) -> None:
        reader, routing = self._reader, self._routing
        for node in routing.routers.values():
            reader.known[node.id] = reader.place(node)
        for noted in routing.noted:
            if noted.verb in (Verb.ROUTE, Verb.OPTIONAL_ROUTE):
                self._declare_inline_handler(noted)
        # The inner calls of a chain end first.
        for node, value in sorted(routing.meanings.values(), key=lambda each: each[0].end_byte):
            if node.id not in routing.routers:
                reader.known[node.id] = self._term(value) or reader.term(Form.ANY)
        for noted in routing.noted:
            self._statement(noted)
        for node, function, arguments in routing.passed:
            record = reader.record(list(arguments), [self._term(v) for v in arguments.values()])
            self._site(reader.term(Verb.PASS, "", [self._term(function), record]), node)
        for index, value in routing.variables.items():
            self._front_end.declarations[index].term = self._term(value) or reader.term(Form.ANY)
        self._constants()
        self._results()
        for call in self._calls_with_routing_arguments():
            self._site(reader.term(Verb.PASS, "", reader.call(call)), call)
        for statement, loop in dict(reader.loops).items():
            self._site(statement, loop)
        self._credit_inline_handlers()

    def _statement(self, noted: Noted) -> None:
        reader = self._reader
        condition = reader.term(Form.TEXT) if noted.when == ALWAYS else NOTHING
        if noted.when > 0:
            condition = reader.term(Form.CONDITION, "", [noted.when])
        operands = [condition, *[self._term(each) for each in noted.parts]]
        style = f"{noted.style.framework} {noted.style.syntax}"
        self._site(reader.term(noted.verb, style, operands), noted.node, noted.caller)

    def _site(self, statement: Ref, node: Node, caller: int = -1) -> None:
        """In a chain of calls, a statement is at its own method."""
        front_end, at = self._front_end, node
        if node.type in constructs.CALLS:
            at = last_word(constructs.call_parts(node).callee)
        row, column = at.start_point
        start = node.start_byte if node.start_point[0] == row else at.start_byte
        end = front_end.written.find(b"\n", start, node.end_byte)
        heading = front_end.heading(start, node.end_byte if end < 0 else end)
        caller = caller if caller >= 0 else self._symbol_around(row + 1)
        front_end.sites.append(Site(Use.ROUTING, statement, row + 1, caller, heading, column))

    def _symbol_around(self, line: int) -> int:
        declarations = self._front_end.declarations
        for index in range(len(declarations) - 1, 0, -1):
            each = declarations[index]
            is_function = bool(each.qualified) and each.kind in Kind.FUNCTIONS
            if is_function and each.start_line <= line <= each.end_line:
                return index
        return 0

    def _term(self, part: Part) -> Ref:
        reader = self._reader
        if part is None or isinstance(part, Node):
            return reader.read(part)
        if isinstance(part, str):
            return reader.term(Form.TEXT, part)
        if isinstance(part, int):
            return reader.term(Form.NAME, "", [part])
        if isinstance(part, list):
            return reader.any_of([self._term(each) for each in part])
        if isinstance(part, Named):
            return reader.term(Form.NAME, part.written, [part.ref])
        if isinstance(part, Called):
            return reader.term(Form.CALL, "", [self._term(part.callee), reader.record([], [])])
        if isinstance(part, Own):
            return reader.symbol(part.declaration)
        if isinstance(part, Joined):
            return reader.term(Form.JOIN, "", [self._term(each) for each in part.parts])
        if isinstance(part, Replaced):
            rule = f"{part.pattern}\n{part.replacement}"
            return reader.term(Form.REPLACE, rule, [self._term(part.part)])
        if isinstance(part, Option):
            operands = [self._term(part.record), self._term(part.default)]
            return reader.term(Form.FIELD, part.key, [*operands, reader.term(Form.UNKNOWN)])
        assert isinstance(part, Enclosing)
        return self._enclosing(part.node)

    def _enclosing(self, node: Node) -> Ref:
        reader = self._reader
        for each in ancestors(node):
            if each.id in self._routing.routers:
                return reader.place(each)
            if constructs.is_function(each) and (index := reader.declaration_of(each)):
                return reader.term(Form.PARAMETER, "this this", [reader.symbol(index), NOTHING])
        return reader.symbol(0)

    # Inline handlers

    def _declare_inline_handler(self, noted: Noted) -> None:
        """Give a lambda a symbol, so that a route reaches what its own handler uses and no more."""
        front_end, node = self._front_end, noted.parts[3]
        while isinstance(node, Node) and node.type in constructs.CALLS:
            node = next((each for _, each in constructs.call_parts(node).arguments[-1:]), None)
        if not isinstance(node, Node) or node.id in self._reader.known:
            return
        if constructs.is_function(node) and self._reader.declaration_of(node) is None:
            method, path = (text(p) if isinstance(p, Node) else p for p in noted.parts[1:3])
            if (pair := noted.node.parent) is not None and pair.type == "pair":
                path = path or text(pair.named_children[0])
            words = [each.strip("'\"`") for each in (method, path) if isinstance(each, str)]
            name = f"<{' '.join(' '.join(words).split())[:80] or 'handler'}>"
            place = front_end.enter(noted.caller)
            front_end.prefix = front_end.prefix if noted.caller else ""
            end = front_end.source.find(b"\n", node.start_byte, node.end_byte)
            index = front_end.symbol(Kind.FUNCTION, node, node, end if end >= 0 else None, name)
            front_end.leave(place)
            self._reader.known[node.id] = self._reader.symbol(index)
            self._handlers.append((node, noted.caller, index))

    def _credit_inline_handlers(self) -> None:
        front_end = self._front_end
        handlers = sorted(self._handlers, key=lambda each: each[0].start_byte)
        starts = [(each[0].start_point[0], each[0].start_point[1]) for each in handlers]
        for number, site in enumerate(front_end.sites if handlers else []):
            at = (site.line - 1, site.column)
            if count := bisect_right(starts, at):
                node, caller, index = handlers[count - 1]
                if site.declaration == caller and at < (node.end_point[0], node.end_point[1]):
                    front_end.sites[number] = replace(site, declaration=index)
        for node, caller, index in handlers:
            row, column = node.start_point
            site = Site(Use.READ, front_end.declared(index), row + 1, caller, "", column)
            front_end.sites.append(site)

    # What other files may need

    def _constants(self) -> None:
        """Give variables a term: all in a file with routing, and otherwise those with a string."""
        front_end, is_routing = self._front_end, bool(self._routing.noted)
        variables = [
            each for each in front_end.declarations if each.kind in _VARIABLES and each.line
        ]
        lines = front_end.source.split(b"\n") if variables else []
        for each in variables:
            line = lines[each.line - 1] if each.line <= len(lines) else b""
            has_string = b'"' in line or b"'" in line or b"`" in line
            plain = _PLAIN_TEXT.match(line, each.column) if has_string else None
            if plain and not _CONTINUED.match(lines[each.line % len(lines)]):
                each.term = self._reader.term(Form.TEXT, plain[2].decode())
            elif (
                is_routing
                or (has_string and _MAY_BE_TEXT.match(line, each.column))
                or each.name.endswith(_TABLES)
            ):
                point = (each.line - 1, each.column)
                name = front_end.root.named_descendant_for_point_range(point, point)
                each.term = self._reader.read(_value_of(name) if name is not None else None)
        # A field that is declared in one place may get its router in another.
        unset = {each.name: each for each in variables if not each.term} if is_routing else {}
        for node in self._router_nodes():
            for target in _targets_of(node):
                self._routing.names.add(word := text(last_word(target)))
                if word in unset:
                    unset[word].term = self._reader.read(node)

    def _router_nodes(self) -> list[Node]:
        """Return the nodes that make a router, and the chained calls that hand one on."""
        found = dict(self._routing.routers)
        for node, value in sorted(self._routing.meanings.values(), key=lambda e: e[0].end_byte):
            if isinstance(value, Node) and value.id in found:
                found[node.id] = node
        return list(found.values())

    def _results(self) -> None:
        """Give a term to each function that makes a router or returns a path."""
        reader, root, seen = self._reader, self._front_end.root, set()
        returns = _RETURNS_PATH.finditer(self._front_end.source)
        paths = [root.descendant_for_byte_range(*found.span(1)) or root for found in returns]
        for node in (*self._routing.routers.values(), *paths):
            function = next(
                (each for each in ancestors(node) if constructs.is_function(each)), None
            )
            if function is not None and function.id not in seen:
                seen.add(function.id)
                if (index := reader.declaration_of(function)) is not None:
                    results = [reader.read(each) for each in constructs.results(function)]
                    self._front_end.declarations[index].term = reader.any_of(results)

    def _calls_with_routing_arguments(self) -> list[Node]:
        routing = self._routing
        stated = {each.node.id for each in routing.noted} | routing.meanings.keys()
        stated.update([each[0].id for each in routing.passed])
        arguments = [*self._router_nodes(), *self._likely_arguments()]
        calls = {call.id: call for each in arguments for call in _call_around(each)}
        return [call for key, call in calls.items() if key not in stated]

    def _likely_arguments(self) -> Iterator[Node]:
        """Search the text, since a look at every call's arguments would slow every project."""
        source, routing = self._front_end.source, self._routing
        offsets = [
            at
            for pattern in _PATHS
            for at in [found.start() for found in pattern.finditer(source)]
            if _TAKES_PATHS.search(source, max(at - 40, 0), at)
        ]
        routers = [each.parts[0] for each in routing.noted if isinstance(each.parts[0], Node)]
        names = routing.names | {text(each) for each in routers if each.type in constructs.WORDS}
        is_routing = any([each.verb != Verb.REQUEST for each in routing.noted]) or bool(names)
        for name in sorted(names | _ROUTER_NAMES | (_PATH_NAMES if routing.noted else set())):
            # An extension method takes its router as the receiver.
            ending = rb"\s*[,)}]|\.[A-Z]\w*\(\)" if name in names else rb"\s*[,)}]"
            for found in re.finditer(re.escape(name.encode()) + b"(?:" + ending + b")", source):
                before = source[max(found.start() - 1, 0) : found.start()]
                # With no router in sight, `x.app` and `app=app` are some other application.
                if not before.isalnum() and (
                    is_routing or name in _PATH_NAMES or before in b"( \t&"
                ):
                    offsets.append(found.start())
        for offset in sorted(offsets):
            if node := self._front_end.root.named_descendant_for_byte_range(offset, offset + 1):
                yield node


def _value_of(name: Node) -> Node | None:
    if name.type == "export_statement":  # `export default value`
        return name.child_by_field_name("value")
    for holder in islice(ancestors(name), 3):
        for target, value in constructs.assigned(holder):
            if target.start_byte <= name.start_byte < target.end_byte:
                return value
    return None


def _targets_of(value: Node) -> list[Node]:
    pairs = [pair for holder in islice(ancestors(value), 2) for pair in constructs.assigned(holder)]
    return [target for target, each in pairs if each == value]


def _call_around(argument: Node) -> list[Node]:
    for each in islice(ancestors(argument), 6):
        if each.type in constructs.CALLS:
            return [each]
        if constructs.is_function(each) or each.type.endswith(("statement", "block")):
            break
    return []
