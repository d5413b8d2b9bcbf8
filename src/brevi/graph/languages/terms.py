"""Reads a constant expression from syntax, in any language. See `routes/terms.py` for the result.

It runs after a front end's walk, and only on the few nodes that a framework asks about. A name of
a symbol has a site by then, which gives its expression. Any other name is looked for in the
enclosing blocks, loops and parameter lists.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING, Final

from tree_sitter import Node

from brevi.graph.expressions import NOTHING, Call, Ref, Symbolic
from brevi.graph.facts import Kind, Site, Use
from brevi.graph.languages import constructs
from brevi.graph.languages.constructs import children, last_word, text
from brevi.graph.routes.terms import Form, Verb
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from brevi.graph.languages.lowering import Lowering

_MOST_DEEP: Final = 30
_MOST_ITEMS: Final = 500
_LONGEST: Final = 500

_PLACEHOLDER: Final = re.compile(r"%(?:\(\w+\))?[a-z]|\{(?:\d*|(\w+))(?::[^{}]*)?\}")
_FORMATS: Final = ("format", "Format", "formatted", "sprintf", "Sprintf")
_JOINS: Final = re.compile(r"(?i)(path|url)\.?join(Path)?$|url\.JoinPath$")
_SETTINGS: Final = re.compile(r"(?i)(getenv|environ\.get|env|env\.fetch|env\.str|config)$")
"""These read a setting, and their second argument is its default."""
_SAME_VALUE: Final = (
    *("as_str", "clone", "freeze", "into", "items", "to_owned", "to_string", "toString"),
)
_TRANSLATIONS: Final = ("_", "gettext", "gettext_lazy")
_LISTS: Final = ("Map", "arrayOf", "asList", "entries", "listOf", "of", "setOf", "vec")
_LOOPS: Final = ("each", "forEach", "map")
_UNNAMED: Final = (Role.NONE, Role.IMPLICIT, Role.STRING, Role.CALL_OF_LOCAL)


class TermReader:
    def __init__(self, front_end: Lowering) -> None:
        self._front_end = front_end
        self.known: dict[int, Ref] = {}
        """The term of each node that has been read, or that a framework gave a meaning."""
        self.loops: list[tuple[Ref, Node]] = []
        """For each loop whose item was read: a statement that passes the list to the loop."""
        self._places: dict[int, Ref] = {}
        self._locals: dict[int, dict[str, list[Node]]] = {}
        self._around: dict[int, list[Node]] = {}
        self._sites: dict[tuple[int, int], Site] = {}
        self._structs: dict[int, list[str]] | None = None
        self._depth = 0

    def term(self, form: str, text_: str = "", operands: Sequence[Ref] = ()) -> Ref:
        return self._front_end.ref(Symbolic(form, text_, tuple(operands)))

    def any_of(self, operands: Sequence[Ref]) -> Ref:
        return operands[0] if len(operands) == 1 else self.term(Form.ANY, "", operands)

    def record(self, labels: Sequence[str], operands: Sequence[Ref]) -> Ref:
        return self.term(
            Form.RECORD, "\n".join([" ".join(each.split()) for each in labels]), operands
        )

    def symbol(self, declaration: int) -> Ref:
        return self.term(Form.NAME, "", [self._front_end.declared(declaration)])

    def place(self, node: Node) -> Ref:
        """Number the places in the order of need, so that an edit elsewhere changes none."""
        if node.id not in self._places:
            self._places[node.id] = self.term(Form.PLACE, str(len(self._places)))
        return self._places[node.id]

    def read(self, node: Node | None) -> Ref:
        if node is None:
            return NOTHING
        if node.id not in self.known:
            self.known[node.id] = self.term(Form.UNKNOWN)  # in case it depends on itself
            if self._depth < _MOST_DEEP:
                self._depth += 1
                self.known[node.id] = self._read(node)
                self._depth -= 1
        return self.known[node.id]

    def _read(self, node: Node) -> Ref:
        kind, inner = node.type, children(node)
        if kind in constructs.STRINGS:
            return self._joined([self._string_part(each) for each in inner])
        if kind in ("simple_symbol", "integer", "number"):
            return self.term(Form.TEXT, text(node).lstrip(":"))
        if kind in constructs.WORDS or kind in constructs.MEMBERS:
            return self._name(node)
        if kind in constructs.CALLS:
            return self._call(node)
        if kind in constructs.BINARY and len(inner) > 1:
            return self._binary(constructs.operator(node), inner[0], inner[-1])
        if kind in constructs.LISTS:
            items = constructs.labelled(inner[:_MOST_ITEMS])
            if kind == "literal_value" and (names := self._fields_of(node, items)):
                return self.record(names, [self.read(item) for _, item in items])
            if kind in ("object", "dictionary") or not all([key.isdecimal() for key, _ in items]):
                return self._arguments(items)
            return self.term(Form.ANY, "", [self.read(item) for _, item in items])
        if constructs.is_function(node):
            return self.function(node)
        if kind == "if_expression" and node.child_by_field_name("alternative"):
            branches = [each for each in inner if each.type in ("block", "else_clause")]
            return self.any_of(
                [self.read(e) for each in branches for e in constructs.results(each)]
            )
        if kind in ("conditional_expression", "ternary_expression") and len(inner) == 3:
            is_python = node.children[1].type == "if"
            return self.any_of([self.read(inner[0 if is_python else 1]), self.read(inner[2])])
        if inner and (kind in constructs.FIRST_PART or kind in constructs.LAST_PART):
            return self.read(inner[0] if kind in constructs.FIRST_PART else inner[-1])
        return self.term(Form.UNKNOWN)

    def _fields_of(self, literal: Node, items: Sequence[tuple[str, Node]]) -> list[str]:
        """Name the items of Go's `Route{"GET", "/a", show}`, if one struct of the file fits it."""
        stated = literal.prev_named_sibling
        is_struct = stated is None or stated.type == "type_identifier"
        if not (is_struct and any([k.isdecimal() and text(v)[:1] == '"' for k, v in items])):
            return []
        if self._structs is None:
            self._structs = {}
            for each in self._front_end.declarations:
                if each.kind == Kind.FIELD:
                    self._structs.setdefault(each.owner, []).append(each.name)
        fitting = [names for names in self._structs.values() if len(names) == len(items)]
        return fitting[0] if len(fitting) == 1 else []

    # Strings

    def _string_part(self, node: Node) -> Ref:
        if node.type in constructs.STRING_TEXT:
            written = text(node)[:_LONGEST].replace("\0", "")
            if (before := node.prev_sibling) is not None and text(before) == "$":
                return self._short_template(node, written)
            is_sigil = written == "$" and node.next_named_sibling is not None
            return NOTHING if is_sigil else self.term(Form.TEXT, written)
        if node.type == "interpolation":
            inner = [each for each in children(node) if each.type != "interpolation_brace"]
            return self.read(inner[0] if inner else None)
        return NOTHING if node.type in constructs.STRING_MARKS else self.read(node)

    def _short_template(self, node: Node, written: str) -> Ref:
        """Kotlin's grammar leaves the name of `"$name/rest"` in the text."""
        name = re.split(r"\W", written)[0]
        value = self._variable(node, name) if name else self.term(Form.TEXT, "$")
        return self._joined([value, self.term(Form.TEXT, written[len(name) :])])

    def _joined(self, operands: Sequence[Ref]) -> Ref:
        present = [each for each in operands if each]
        return present[0] if len(present) == 1 else self.term(Form.JOIN, "", present)

    def _binary(self, operator: str, left: Node, right: Node) -> Ref:
        if operator in ("+", "."):
            return self._joined([self.read(left), self.read(right)])
        if operator == "%":
            return self._formatted(left, children(right) if right.type == "tuple" else [right])
        if operator in ("||", "??", "?:", "or"):
            # A setting's default stands for it. An argument that is passed wins over a default.
            first, second = self._node(self.read(left)), self.read(right)
            if first.form == Form.PARAMETER:
                return self.term(Form.PARAMETER, first.text, [first.operands[0], second])
            if first.form == Form.FIELD:
                return self.term(Form.FIELD, first.text, [first.operands[0], second, second])
            return second
        return self.term(Form.UNKNOWN)

    def _formatted(self, template: Node, values: Sequence[Node]) -> Ref:
        written = self._node(self.read(template))
        if written.form != Form.TEXT:
            return self.term(Form.UNKNOWN)
        pieces, given = _PLACEHOLDER.split(written.text), iter(values)
        operands = [self.term(Form.TEXT, pieces[0])]
        for name, piece in zip(pieces[1::2], pieces[2::2], strict=True):
            value = self._variable(template, name) if name else self.read(next(given, None))
            operands += [value or self.term(Form.UNKNOWN), self.term(Form.TEXT, piece)]
        return self._joined(operands)

    # Calls

    def _call(self, node: Node) -> Ref:
        callee, receiver, arguments = constructs.call_parts(node)
        name, values = text(last_word(callee)), [value for _, value in arguments]
        dotted = text(callee)[-_LONGEST:] if callee.type in constructs.MEMBERS else name
        if name in _FORMATS and values:
            is_method = receiver is not None and self._node(self.read(receiver)).form == Form.TEXT
            template = receiver if is_method and receiver is not None else values.pop(0)
            return self._formatted(template, values)
        if name in _SAME_VALUE and receiver is not None and not values:
            return self.read(receiver)
        if name in _TRANSLATIONS and len(values) == 1:
            return self.read(values[0])
        if name == "URL" and node.type == "new_expression" and values:
            return self._joined([self.read(each) for each in values[::-1]])
        if name in _LISTS and (len(values) == 1 or name not in ("Map", "entries")):
            return self.any_of([self.read(each) for each in values])
        if _JOINS.search(dotted):
            slash = self.term(Form.TEXT, "/")
            return self._joined([ref for each in values for ref in (slash, self.read(each))][1:])
        default = dict(arguments).get("default")
        if default is not None or (len(values) == 2 and _SETTINGS.search(dotted)):
            return self.read(default or values[1])
        if callee == node or (receiver is not None and not arguments and node.type == "call"):
            return self._name(node) if callee != node else self.term(Form.UNKNOWN)
        return self.term(Form.CALL, self._node(self.place(node)).text, self.call(node))

    def call(self, node: Node) -> list[Ref]:
        """Return the terms of a call's callee and of its arguments, which include the receiver."""
        callee, receiver, arguments = constructs.call_parts(node)
        is_passed = receiver is not None and callee.type != "selector_expression"  # never, in Go
        if (
            receiver
            and is_passed
            and (receiver.type not in constructs.CALLS or receiver.id in self.known)
        ):
            arguments = [*arguments, ("this", receiver)]
        function = self.read(callee) if callee.type in constructs.WORDS else NOTHING
        if receiver is not None or not function:
            function = self._symbol_at(last_word(callee), callee) or self.read(callee)
        return [function, self._arguments(arguments)]

    def _arguments(self, items: Sequence[tuple[str, Node]]) -> Ref:
        return self.record([label for label, _ in items], [self.read(item) for _, item in items])

    # Names

    def _name(self, node: Node) -> Ref:
        word = last_word(node)
        if node.type in constructs.WORDS:
            return self._variable(node, text(node))
        if text(word) == "class" and word != node:  # as in PHP's `Cart::class`
            return self._symbol_at(last_word(children(node)[0]), node) or self.term(Form.UNKNOWN)
        declared = self._symbol_at(word, node) or self.term(Form.UNKNOWN, _written(node))
        holder = self.read(children(node)[0]) if children(node) else NOTHING
        if self._node(holder).form in (Form.PARAMETER, Form.RECORD, Form.FIELD):
            return self.term(Form.FIELD, text(word), [holder, declared, declared])
        return declared

    def _symbol_at(self, word: Node, whole: Node) -> Ref:
        if not self._sites:
            named = [each for each in self._front_end.sites if each.role not in _UNNAMED]
            self._sites = {(each.line, each.column): each for each in named}
        row, column = word.start_point
        site = self._sites.get((row + 1, column))
        if site is None and word.type == "variable_name":
            site = self._sites.get((row + 1, column + 1))
        if site is None:
            return NOTHING
        ref, node = site.expression, self._front_end.nodes[site.expression]
        if type(node) is Call and site.use != Use.NAME:
            ref = node.callee
        return self.term(Form.NAME, _written(whole), [ref])

    def _variable(self, node: Node, name: str) -> Ref:
        # The item of a loop at the top of a file is a symbol, but only the loop gives its values.
        loops = [each for each in self._scopes(node) if each.type in constructs.LOOPS]
        is_item = any([loop and loop[0] == name for loop in map(constructs.loop_parts, loops)])
        is_item = is_item or name in [constructs.loop_key(each) for each in loops]
        return (
            (NOTHING if is_item else self._symbol_at(node, node))
            or self._local(node, name)
            or self.term(Form.UNKNOWN, name.lstrip("$"))
        )

    def _scopes(self, node: Node) -> list[Node]:
        """Return a node's ancestors, less the links of a chain of calls, which bind no name."""
        unseen: list[Node] = []
        for each in constructs.ancestors(node):
            if each.id in self._around:
                found = self._around[each.id]
                break
            unseen.append(each)
        else:
            found = []
        for each in reversed(unseen):
            is_link = each.type in constructs.CALLS or each.type in constructs.MEMBERS
            found = self._around[each.id] = found if is_link else [each, *found]
        return found

    def _local(self, node: Node, name: str) -> Ref:
        for scope in self._scopes(node):
            if constructs.is_function(scope):
                for formal in constructs.formals(scope):
                    if formal.name == name:
                        return self._parameter(scope, formal)
            elif scope.type in constructs.LOOPS:
                loop, key = constructs.loop_parts(scope), constructs.loop_key(scope)
                if loop is not None and loop[0] == name and node.start_byte >= loop[1].end_byte:
                    return self._item(scope, loop[1], name, is_keyed=bool(key))
                if loop is not None and key == name and node.start_byte >= loop[1].end_byte:
                    return self._item(scope, loop[1], name, "key", is_keyed=True)
            elif values := self._assignments(scope).get(name):
                earlier = [each for each in values if each.end_byte <= node.start_byte]
                # A closure may use what is assigned after it.
                later = [each for each in values if each.start_byte > node.start_byte]
                if earlier or later:
                    return self.read(earlier[-1] if earlier else later[0])
        return NOTHING

    def _assignments(self, scope: Node) -> dict[str, list[Node]]:
        if scope.id not in self._locals:
            found = self._locals[scope.id] = {}
            for statement in children(scope) if scope.type not in constructs.LISTS else ():
                for target, value in constructs.assigned(statement):
                    found.setdefault(text(target), []).append(value)
        return self._locals[scope.id]

    def _parameter(self, function: Node, formal: constructs.Formal) -> Ref:
        value = NOTHING
        for call in islice(constructs.ancestors(function), 3) if formal.position == "0" else ():
            if call.type in constructs.CALLS:
                callee, receiver, _ = constructs.call_parts(call)
                if receiver is not None and text(last_word(callee)) in _LOOPS:
                    value = self._item(function, receiver, formal.name)
                break
        label = f"{formal.position} {formal.name.lstrip('$')}"
        operands = [self.function(function), self.read(formal.default)]
        value = value or self.term(Form.PARAMETER, label, operands)
        unknown = self.term(Form.UNKNOWN, formal.name)
        return (
            self.term(Form.FIELD, formal.field, [value, NOTHING, unknown])
            if formal.field
            else value
        )

    def _item(
        self, loop: Node, source: Node, name: str, label: str = "item", *, is_keyed: bool = False
    ) -> Ref:
        """A loop is a function, which is called with each item of its list, and maybe its key."""
        arguments = self.record(["entry" if is_keyed else "item"], [self.read(source)])
        self.loops.append((self.term(Verb.PASS, "", [self.place(loop), arguments]), loop))
        return self.term(Form.PARAMETER, f"{label} {name.lstrip('$')}", [self.place(loop), NOTHING])

    def function(self, node: Node) -> Ref:
        """Identify a function by its symbol or, if it has none, by its file or its place."""
        index = self.declaration_of(node)
        return self.place(node) if index is None else self.symbol(index)

    def declaration_of(self, function: Node) -> int | None:
        """A function that a file exports with no name has the module's declaration."""
        parent = function.parent
        is_assigned = parent is not None and (
            parent.type in constructs.ASSIGNMENTS or parent.type == "export_statement"
        )
        if function.child_by_field_name("name") is None and not is_assigned:
            return None
        name = function.child_by_field_name("name")
        named = name if name is not None or parent is None else parent
        first, last = (named or function).start_point[0] + 1, function.end_point[0] + 1
        for index, each in enumerate(self._front_end.declarations):
            if each.qualified and each.kind in Kind.FUNCTIONS and each.line == first:
                return index if each.end_line >= last - 1 else None
        is_nested = any([constructs.is_function(each) for each in constructs.ancestors(function)])
        return None if is_nested or not is_assigned else 0

    def _node(self, ref: Ref) -> Symbolic:
        node = self._front_end.nodes[ref]
        return node if type(node) is Symbolic else Symbolic(Form.ANY)


def _written(node: Node) -> str:
    return "".join(text(node).split())[-80:] if node.end_byte - node.start_byte < _LONGEST else ""
