"""Variables, control flow and literals. Every statement has a value."""

from __future__ import annotations

from abc import ABC
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, NULL_TYPE, Call, Member, Narrowed, Ref, Row
from brevi.graph.facts import Kind, Use
from brevi.graph.languages.flow import Flow, Test
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.ruby import names
from brevi.graph.languages.ruby.scopes import Scopes

if TYPE_CHECKING:
    from tree_sitter import Node

_LITERALS: Final = {
    **dict.fromkeys(("string", "chained_string", "heredoc_beginning", "subshell"), "String"),
    **dict.fromkeys(("simple_symbol", "delimited_symbol", "hash_key_symbol"), "Symbol"),
    **dict.fromkeys(("true", "false"), "Boolean"),
    **dict.fromkeys(("string_array", "symbol_array"), "Array"),
    "integer": "Integer",
    "float": "Float",
    "regex": "Regexp",
    "range": "Range",
}
_FIELDS: Final = ("instance_variable", "class_variable", "global_variable")
_LISTS: Final = ("left_assignment_list", "destructured_left_assignment", "destructured_parameter")
_TYPE_TESTS: Final = ("is_a?", "kind_of?", "instance_of?")
_ROW_LIMIT: Final = 8


class Statements(Scopes, ABC):
    # Literals

    @handles(*_LITERALS)
    def _literal(self, node: Node) -> Ref:
        if node.child_count > 2 or node.type in ("range", "chained_string"):
            self.descend(node)
        return self.container(_LITERALS[node.type])

    @handles("nil")
    def _nil(self, node: Node) -> Ref:
        return self.builtin(NULL_TYPE)

    @handles("self")
    def _self(self, node: Node) -> Ref:
        return self.context.this

    @handles("array", "right_assignment_list")
    def _array(self, node: Node) -> Ref:
        children = parts(node)
        items = [self.lower(child) for child in children]
        if 1 < len(items) <= _ROW_LIMIT and all(c.type != "splat_argument" for c in children):
            return self.ref(Row(tuple(items)))
        return self.container("Array", self.either(items)) if items else self.container("Array")

    @handles("splat_argument")
    def _splat(self, node: Node) -> Ref:
        return self.operation("iterate", self.sequence(node))

    @handles("hash")
    def _hash(self, node: Node) -> Ref:
        values = [self.lower(child) for child in parts(node)]
        if not values:
            return self.container("Hash")
        return self.container("Hash", NOTHING, self.either(values))

    # Variables

    def field_key(self, name: str) -> tuple[int, str]:
        """The class that keeps a variable, and its name there."""
        if name.startswith("$"):
            return 0, name
        return self.context.holder, name if name.startswith("@@") else self.context.fields + name

    @handles(*_FIELDS)
    def field(self, node: Node) -> Ref:
        name = self.text(node)
        return self.flow.get(name) or self.field_named(name)

    def field_named(self, name: str) -> Ref:
        holder, key = self.field_key(name)
        return self.operation("field", self.method_context(holder, "").this, detail=key)

    def bind(self, name: str, value: Ref) -> None:
        self.locals.add(name)
        self.flow[name] = value

    def assign(self, target: Node, value: Ref) -> None:
        kind = target.type
        if kind == "identifier":
            self.bind(self.text(target), value)
        elif kind in _FIELDS:
            name = self.text(target)
            self.note(*self.field_key(name), value)
            self.flow.pop(name, None)
            if value and value != self.builtin(NULL_TYPE):
                self.flow[name] = value
        elif kind in _LISTS:
            self.unpack(parts(target), value)
        elif kind == "rest_assignment" or kind == "splat_parameter":
            for child in parts(target):
                self.assign(child, self.container("Array", NOTHING))
        elif kind == "call":
            self._set(target, self.lower(target.child_by_field_name("receiver")), value)
        elif kind == "element_reference":
            holder = target.child_by_field_name("object")
            values = [self.lower(child) for child in parts(target)]
            if holder is not None and values[0]:
                self.site(Use.READ, self.method_of(values[0], "[]="), target)
                self.fill(holder, value)
        elif path := self.path_of(target):
            index = self.symbol(Kind.VARIABLE, target, target.parent or target, name=dotted(path))
            self.declarations[index].name = path.rpartition("::")[2]
            self.declarations[index].type = value
            self.place(index, path)

    def unpack(self, targets: list[Node], value: Ref) -> None:
        if self.depth >= self.ceiling:
            return
        self.depth += 1
        for position, target in enumerate(targets):
            self.assign(target, self.operation("unpack", value, detail=str(position)))
            if target.type in ("rest_assignment", "splat_parameter"):
                value = NOTHING
        self.depth -= 1

    def _set(self, target: Node, receiver: Ref, value: Ref) -> None:
        if (method := target.child_by_field_name("method")) is not None:
            name = self.text(method)
            self.site(
                Use.CALL, self.ref(Call(self.method_of(receiver, name + "="))), method, name + "="
            )
            if receiver == self.context.this:
                self.note(*self.field_key("@" + name), value)

    def fill(self, container: Node, item: Ref) -> None:
        """Note that a variable's array or hash is given an item."""
        if container.type not in ("identifier", *_FIELDS) or not item:
            return
        name = self.text(container)
        if name not in self.locals:
            holder, key = self.field_key(name if container.type in _FIELDS else "@" + name)
            self.note(holder, key + names.HELD, item)
        if self.flow.get(name):
            self.flow[name] = self.operation("fill", self.flow[name], item)

    def assignment(self, left: Node, right: Node | None) -> Ref:
        if left.type == "identifier":
            self.locals.add(self.text(left))
        value = self.lower(right)
        self.assign(left, value)
        return value

    @handles("operator_assignment")
    def _operator_assignment(self, node: Node) -> Ref:
        left, operator = node.child_by_field_name("left"), node.child_by_field_name("operator")
        if left is None or operator is None:
            return self.descend(node)
        is_new = left.type == "identifier" and self.text(left) not in self.locals
        old = self.builtin(NULL_TYPE) if is_new or self.path_of(left) else self.lower(left)
        new = self.lower(node.child_by_field_name("right"))
        is_logical = operator.type in ("||=", "&&=")
        if not is_logical:
            new = self.result(old, operator.type[:-1], new)
        value = self.either([old, new]) if is_logical else new
        if left.type in _FIELDS:
            if is_logical:
                self.note(*self.field_key(self.text(left)), new)
                self.flow[self.text(left)] = value
        elif left.type == "element_reference":
            self.fill(left.named_children[0], new)
        elif left.type == "call":
            result = self.nodes[old]
            operands: tuple[Ref, ...] = getattr(result, "operands", ())
            getter = self.nodes[operands[0]] if operands else None
            self._set(left, getter.receiver if type(getter) is Member else NOTHING, new)
        else:
            self.assign(left, value)
        return value

    # Conditions

    def condition(self, node: Node) -> Test:
        kind = node.type
        if kind == "parenthesized_statements" and node.named_child_count == 1:
            return self.test(node.named_children[0])
        if kind == "binary" or kind == "unary":
            operator = node.child_by_field_name("operator")
            word = operator.type if operator is not None else ""
            left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
            if word in ("&&", "and", "||", "or"):
                return self._logical(left, right, conjunction=word in ("&&", "and"))
            if word in ("!", "not"):
                _, holds, fails = self.test(node.child_by_field_name("operand"))
                return self.container("Boolean"), fails, holds
            if word == "===" and self.path_of(left):
                self.lower(right)
                return self._is_a(right, self.lower(left))
        elif kind == "test_pattern" or kind == "match_pattern":
            subject = node.child_by_field_name("value")
            return self._is_a(
                subject, self.match(node.child_by_field_name("pattern"), self.lower(subject))
            )
        value = self.lower(node)
        method = node.child_by_field_name("method") if kind == "call" else None
        if method is not None and self.text(method) in _TYPE_TESTS:
            arguments = node.child_by_field_name("arguments")
            if arguments is not None and (path := self.path_of(next(iter(parts(arguments)), None))):
                return self._is_a(node.child_by_field_name("receiver"), self.constant_path(path))
        return value, {}, {}

    def _logical(self, left: Node | None, right: Node | None, *, conjunction: bool) -> Test:
        reachable = self.reachable
        test = self.logical(left, right, conjunction=conjunction)
        if reachable and not self.reachable:  # `x.is_a?(Cart) or return`
            self.reachable = True
        return test

    def _is_a(self, subject: Node | None, cls: Ref) -> Test:
        if subject is None or not cls or subject.type not in ("identifier", *_FIELDS):
            return NOTHING, {}, {}
        name, type_ = self.text(subject), self.instance(cls)
        base = self.field(subject) if subject.type in _FIELDS else self.flow.get(name, NOTHING)
        if subject.type == "identifier" and name not in self.locals:
            return NOTHING, {}, {}
        return self.refinement(name, base, Narrowed(base, type_), Narrowed(base, type_, False))

    def match(self, pattern: Node | None, value: Ref) -> Ref:
        """Bind the variables of a pattern. Returns the class that it tests for."""
        if pattern is None or self.depth >= self.ceiling:
            return NOTHING
        kind, children = pattern.type, parts(pattern)
        self.depth += 1
        cls = NOTHING
        if kind == "identifier":
            self.bind(self.text(pattern), value)
        elif self.path_of(pattern):
            cls = self.lower(pattern)
        elif kind == "as_pattern" and children:
            cls = self.match(children[0], value)
            self.match(
                children[-1], self.ref(Narrowed(value, self.instance(cls))) if cls else value
            )
        elif kind == "alternative_pattern":
            cls = self.either([self.match(child, value) for child in children])
        elif kind == "keyword_pattern" and len(children) == 1:
            self.bind(self.text(children[0]), NOTHING)
        elif kind.endswith(("_pattern", "_parameter")) and "reference" not in kind:
            tested = [self.match(child, NOTHING) for child in children]
            cls = tested[0] if pattern.child_by_field_name("class") is not None else NOTHING
        else:
            self.lower(pattern)
        self.depth -= 1
        return cls

    @handles("test_pattern", "match_pattern")
    def _pattern_test(self, node: Node) -> Ref:
        shown = self.condition(node)[1]
        if node.type == "match_pattern":
            self.flow.update(shown)
        return NOTHING

    @handles("binary", "unary")
    def _operator(self, node: Node) -> Ref:
        operator = node.child_by_field_name("operator")
        word = operator.type if operator is not None else ""
        if word in ("&&", "and", "||", "or", "!", "not"):
            return self.condition(node)[0]
        left = node.child_by_field_name("left")
        if word == "defined?":
            return NOTHING
        if left is None or operator is None:
            return self.descend(node)
        receiver, argument = self.lower(left), self.lower(node.child_by_field_name("right"))
        if word == "<<":
            self.fill(left, argument)
        self.read(operator, self.method_of(receiver, word))
        return self.result(receiver, word, argument)

    @handles("element_reference")
    def _element(self, node: Node) -> Ref:
        values = [self.lower(child) for child in parts(node)]
        self.read(node, self.method_of(values[0], "[]"))
        return self.result(
            values[0], "[]", values[-1] if len(values) == 2 else self.container("Range")
        )

    # Control flow

    @handles("then", "else", "do", "block_body", "parenthesized_statements", "pattern", "in")
    def sequence(self, node: Node) -> Ref:
        value = NOTHING
        for child in node.named_children:
            ref = self.lower(child)
            if not child.is_extra:
                value = ref
        return value

    def _arm(self, start: Flow, node: Node | None, ends: list[Flow], values: list[Ref]) -> None:
        self.flow, self.reachable = start, True
        value = self.lower(node)
        if self.reachable:
            ends.append(self.flow)
            if node is not None:
                values.append(value)

    @handles("if", "elsif", "unless", "conditional", "if_modifier", "unless_modifier")
    def _if(self, node: Node) -> Ref:
        _, holds, fails = self.test(node.child_by_field_name("condition"))
        if node.type.startswith("unless"):
            holds, fails = fails, holds
        before = self.flow
        ends: list[Flow] = []
        values: list[Ref] = []
        body = node.child_by_field_name("consequence") or node.child_by_field_name("body")
        self._arm({**before, **holds}, body, ends, values)
        self._arm({**before, **fails}, node.child_by_field_name("alternative"), ends, values)
        self.join(ends)
        return self.either(values)

    @handles("case", "case_match")
    def _case(self, node: Node) -> Ref:
        subject = node.child_by_field_name("value")
        value = self.lower(subject)
        before = self.flow
        ends: list[Flow] = []
        values: list[Ref] = []
        otherwise: Node | None = None
        for clause in node.named_children:
            if clause.type == "else":
                otherwise = clause
            elif clause.type in ("when", "in_clause"):
                self.flow = dict(before)
                self.flow.update(self._clause(clause, subject, value))
                self.lower(clause.child_by_field_name("guard"))
                self._arm(self.flow, clause.child_by_field_name("body"), ends, values)
        self._arm(dict(before), otherwise, ends, values)
        self.join(ends)
        return self.either(values)

    def _clause(self, clause: Node, subject: Node | None, value: Ref) -> Flow:
        """What it shows that a clause of a `case` is taken."""
        patterns = clause.children_by_field_name("pattern")
        if clause.type == "in_clause":
            return self._is_a(subject, self.either([self.match(p, value) for p in patterns]))[1]
        tests = [child for pattern in patterns for child in parts(pattern)]
        shown = [self.test(each) for each in tests]
        if subject is None:
            return shown[0][1] if len(shown) == 1 else {}
        if not all(self.path_of(each) for each in tests):
            return {}
        return self._is_a(subject, self.either([each[0] for each in shown]))[1]

    @handles("while", "until", "while_modifier", "until_modifier", "for")
    def _loop(self, node: Node) -> Ref:
        self.lower(node.child_by_field_name("condition"))
        if (pattern := node.child_by_field_name("pattern")) is not None:
            items = self.lower(node.child_by_field_name("value"))
            self.assign(pattern, self.operation("iterate", items))
        before = self.flow
        self.join([before, *self.branch(dict(before), node.child_by_field_name("body"))])
        return NOTHING

    @handles("begin", "body_statement")
    def _begin(self, node: Node) -> Ref:
        value = NOTHING
        rescues: list[Node] = []
        ensure: Node | None = None
        for child in node.named_children:
            kind = child.type
            if kind == "rescue":
                rescues.append(child)
            elif kind == "ensure":
                ensure = child
            elif child.is_extra:
                self.lower(child)
            else:
                value = self.lower(child)
        ends, values = ([self.flow], [value]) if self.reachable else ([], [])
        before = self.flow
        for rescue in rescues:
            self._arm(dict(before), rescue, ends, values)
        self.join(ends)
        self.lower(ensure)
        return self.either(values)

    @handles("rescue")
    def _rescue(self, node: Node) -> Ref:
        listed, variable = (
            node.child_by_field_name("exceptions"),
            node.child_by_field_name("variable"),
        )
        classes = [self.lower(each) for each in parts(listed)] if listed is not None else []
        for target in parts(variable) if variable is not None else []:
            caught = self.instance(self.either(classes))
            self.assign(target, caught or self.container("StandardError"))
        return self.lower(node.child_by_field_name("body"))

    @handles("rescue_modifier")
    def _rescue_modifier(self, node: Node) -> Ref:
        value = self.either([self.lower(child) for child in parts(node)])
        self.reachable = True
        return value

    @handles("return", "next", "break")
    def _jump(self, node: Node) -> Ref:
        values = [self.lower(each) for listed in parts(node) for each in parts(listed)]
        if values and node.type == "return":
            self.context.returns.append(self.ref(Row(tuple(values))) if values[1:] else values[0])
        self.reachable = False
        return self.builtin(NULL_TYPE)


def dotted(path: str) -> str:
    return path.removeprefix("::").replace("::", ".")
