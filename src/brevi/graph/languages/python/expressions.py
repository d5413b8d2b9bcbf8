"""Lowering Python's expressions."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    NULL_TYPE,
    SPREAD,
    Annotated,
    Call,
    ClassOf,
    Expression,
    Guarded,
    Import,
    Literal,
    NamedType,
    Narrowed,
    Ref,
    Super,
    TupleOf,
)
from brevi.graph.facts import Kind, Use
from brevi.graph.frameworks.base import Argument
from brevi.graph.languages.flow import Scope, Test
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.python.annotations import SPECIAL_FORMS, Annotations

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.syntax import Dialect

_COMPREHENSIONS: Final = {
    "list_comprehension": "list",
    "set_comprehension": "set",
    "dictionary_comprehension": "dict",
    "generator_expression": "Generator",
}
_SPECIAL_CALLS: Final = frozenset({"super", "cast", "type", "NewType", "TypeVar", "ParamSpec"})
_SAMPLE: Final = 16
"""How many different items of a literal container make up its item type."""


class Expressions(Annotations, ABC):
    def __init__(self, path: str, source: bytes, dialect: Dialect) -> None:
        super().__init__(path, source, dialect)
        self.null = self.builtin(NULL_TYPE)
        self._str = self.builtin("str")
        self._int = self.builtin("int")

    @abstractmethod
    def assign(self, target: Node, value: Ref) -> None:
        """Bind the names in an assignment's target."""

    def origin(self, node: Node) -> str:
        """The dotted name that an expression has through the file's imports: `typing.cast`."""
        first, dot, rest = self.text(node).partition(".")
        scope = self.binder(first, self.scope)
        if scope is None:
            return first + dot + rest
        bound = self.nodes[scope.names[first][0]] if scope.names[first] else None
        if type(bound) is not Import:
            return f".{first}{dot}{rest}"
        return ".".join(filter(None, (bound.module, bound.name, rest)))

    def argument(self, node: Node) -> Argument:
        label = ""
        if node.type == "keyword_argument":
            label, node = self.text(node.named_children[0]), node.named_children[-1]
        strings = [self.string_text(each) for each in (node, *node.named_children)]
        return Argument(node, label, [each for each in strings if each])

    def mangled(self, name: str) -> str:
        """The name that the compiler gives to a private member in the class being written."""
        if not self.klass or not name.startswith("__") or name.endswith("__"):
            return name
        return f"_{self.declarations[self.klass].name.lstrip('_')}{name}"

    def hide_class_names(self, scope: Scope) -> None:
        """What a class's body binds is not seen from the scopes inside it."""
        if scope.kind == Kind.CLASS:
            for name in scope.names:
                self.forget(name)

    # Names and literals

    @handles("identifier")
    def _identifier(self, node: Node) -> Ref:
        return self.read(node, self.name(self.text(node)))

    def receiver(self, node: Node | None) -> Ref:
        """Lower something that is only looked into or called, which is no reference to it."""
        if node is not None and node.type == "identifier":
            return self.name(self.text(node))
        return self.lower(node)

    @handles("attribute")
    def _attribute(self, node: Node) -> Ref:
        children = node.named_children
        receiver, name = self.receiver(children[0]), self.text(children[-1])
        if name.startswith("__"):
            return self.read(children[-1], self._underscored(node, receiver, name))
        return self.read(children[-1], self.member(node, receiver, name))

    def _underscored(self, node: Node, receiver: Ref, name: str) -> Ref:
        if name == "__class__":
            return self.ref(ClassOf(receiver))
        return self.member(node, receiver, self.mangled(name))

    @handles("string")
    def _string(self, node: Node) -> Ref:
        if self.source[node.start_byte] not in b"\"'":
            for part in node.named_children[1:-1]:
                if part.type == "interpolation":
                    self.descend(part)
        return self._str

    @handles("concatenated_string")
    def _strings(self, node: Node) -> Ref:
        self.descend(node)
        return self._str

    @handles("integer")
    def _integer(self, node: Node) -> Ref:
        return self._int

    @handles("float")
    def _float(self, node: Node) -> Ref:
        return self.builtin("float")

    @handles("true", "false")
    def _boolean(self, node: Node) -> Ref:
        return self.ref(Literal("bool", node.type))

    @handles("none")
    def _none(self, node: Node) -> Ref:
        return self.null

    @handles("comment")
    def _comment(self, node: Node) -> Ref:
        return NOTHING

    # Containers

    def _items(self, node: Node) -> list[Ref]:
        return [self.lower(item) for item in node.named_children if not item.is_extra]

    def _sample(self, items: list[Ref]) -> Ref:
        return self.either(list(dict.fromkeys(items))[:_SAMPLE])

    @handles("list", "set")
    def _collection(self, node: Node) -> Ref:
        return self.builtin(node.type, self._sample(self._items(node)))

    @handles("tuple", "expression_list")
    def _tuple(self, node: Node) -> Ref:
        items = self._items(node)
        if len(items) > _SAMPLE or any(item.type == "list_splat" for item in node.named_children):
            return self.builtin("tuple", self._sample(items))
        return self.ref(TupleOf(tuple(items)))

    @handles("list_splat")
    def _splat(self, node: Node) -> Ref:
        return self.operation("iterate", self.lower(node.named_children[-1]))

    @handles("dictionary")
    def _dictionary(self, node: Node) -> Ref:
        keys, values = [], []
        for item in node.named_children:
            if item.type == "pair":
                keys.append(self.lower(item.child_by_field_name("key")))
                values.append(self.lower(item.child_by_field_name("value")))
            elif not item.is_extra:
                values.append(self.descend(item))
        return self.builtin("dict", self._sample(keys), self._sample(values))

    @handles(*_COMPREHENSIONS)
    def _comprehension(self, node: Node) -> Ref:
        body, *clauses = parts(node)
        before = self.flow
        self.flow = dict(before)
        scope = self.scope
        for clause in clauses:
            if clause.type == "for_in_clause":
                source = self.either(map(self.lower, clause.children_by_field_name("right")))
                if self.scope is scope:
                    self.open(Kind.LAMBDA)
                    self.hide_class_names(scope)
                self.iterate(clause, clause.child_by_field_name("left"), source)
            else:
                self.flow.update(self.test(next(iter(parts(clause)), None))[1])
        items = self._items(body) if body.type == "pair" else [self.lower(body)]
        self.scope, self.flow = scope, before
        return self.builtin(_COMPREHENSIONS[node.type], *items)

    def iterate(self, loop: Node, target: Node | None, source: Ref) -> None:
        detail = "async" if loop.children[0].type == "async" else ""
        if target is not None:
            self.assign(target, self.operation("iterate", source, detail=detail))

    @handles("subscript")
    def _subscript(self, node: Node) -> Ref:
        container, *keys = parts(node)
        if container.type != "call" and self.last_name(container) in SPECIAL_FORMS:
            return self.ref(ClassOf(self.annotation(node)))
        value = self.receiver(container)
        if len(keys) == 1 and keys[0].type in ("integer", "unary_operator", "string"):
            detail = self.string_text(keys[0]) or self.text(keys[0])
            return self.operation("index", value, self.lower(keys[0]), detail=detail[:64])
        indexes = [self.lower(key) for key in keys]
        return self.operation("index", value, *indexes)

    @handles("slice")
    def _slice(self, node: Node) -> Ref:
        self.descend(node)
        return self.builtin("slice")

    # Operators

    @handles("parenthesized_expression")
    def _parenthesized(self, node: Node) -> Ref:
        return self.either(self._items(node))

    @handles("await")
    def _await(self, node: Node) -> Ref:
        return self.operation("await", self.either(self._items(node)))

    @handles("binary_operator")
    def _binary(self, node: Node) -> Ref:
        left = self.lower(node.child_by_field_name("left"))
        right = self.lower(node.child_by_field_name("right"))
        operator = node.child_by_field_name("operator")
        return self.operation("binary", left, right, detail=operator.type if operator else "")

    @handles("boolean_operator")
    def _logical(self, node: Node) -> Ref:
        return self.test(node)[0]

    @handles("comparison_operator", "not_operator")
    def _comparison(self, node: Node) -> Ref:
        self.descend(node)
        return self.builtin("bool")

    @handles("conditional_expression")
    def _conditional(self, node: Node) -> Ref:
        one, condition, other = [*parts(node), None, None][:3]
        return self.choice(condition, one, other)

    @handles("named_expression")
    def _walrus(self, node: Node) -> Ref:
        value = self.lower(node.child_by_field_name("value"))
        # The name belongs to the scope around any comprehensions.
        inner = self.scope
        while self.scope.kind == Kind.LAMBDA:
            self.close()
        self.assign(node.named_children[0], value)
        self.scope = inner
        return value

    def condition(self, node: Node) -> Test:
        match node.type:
            case "parenthesized_expression" if len(inner := parts(node)) == 1:
                return self.test(inner[0])
            case "not_operator":
                _, holds, fails = self.test(node.child_by_field_name("argument"))
                return self.builtin("bool"), fails, holds
            case "boolean_operator":
                operator = node.child_by_field_name("operator")
                left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
                return self.logical(
                    left, right, conjunction=bool(operator and operator.type == "and")
                )
            case "call":
                return self._call_test(node)
            case "comparison_operator" if self.source.startswith(b"type(", node.start_byte):
                return self._type_test(node)
        return self.lower(node), {}, {}

    def _type_test(self, node: Node) -> Test:
        """`type(shape) is Circle` shows nothing when it fails: the shape may be of a subclass."""
        operands, result = self._items(node), self.builtin("bool")
        left, operator = self.nodes[operands[0]], node.children[1].type
        key = self.text(node.children[0]).removeprefix("type(").removesuffix(")")
        if type(left) is not ClassOf or not key.replace(".", "").isidentifier():
            return result, {}, {}
        exact = Narrowed(left.value, self.operation("instance", operands[-1]))
        shown = self.refinement(key, left.value, exact, exact)[1]
        holds = shown if operator in ("is", "==", "in") else {}
        return result, holds, shown if operator in ("is not", "!=", "not in") else {}

    def _call_test(self, node: Node) -> Test:
        ref = self.lower(node)
        call, arguments = self.nodes[ref], parts(node.named_children[-1])
        if type(call) is not Call or not call.arguments or len(arguments) != len(call.arguments):
            return ref, {}, {}
        subject, value = arguments[0], call.arguments[0]
        if subject.type == "named_expression":
            subject = subject.named_children[0]
        key = self.text(subject)
        if not key.replace(".", "").isidentifier():
            return ref, {}, {}
        holds: Expression
        fails: Expression
        if self.text(node.named_children[0]) == "isinstance" and len(arguments) == 2:
            tested = self.operation("instance", call.arguments[1])
            holds, fails = Narrowed(value, tested), Narrowed(value, tested, False)
        elif len(arguments) == 1 and subject.type == "identifier":
            holds, fails = Guarded(value, ref), Guarded(value, ref, False)
        else:
            return ref, {}, {}
        return ref, *self.refinement(key, value, holds, fails)[1:]

    # Calls

    @handles("call")
    def _call(self, node: Node) -> Ref:
        children = node.named_children
        function, argument_list = children[0], children[-1]
        kind, name_node, name = function.type, function, ""
        if kind == "attribute":
            inner = function.named_children
            name_node, name = inner[-1], self.text(inner[-1])
            receiver = self.receiver(inner[0])
            if name.startswith("__"):
                callee = self._underscored(function, receiver, name)
            else:
                callee = self.member(function, receiver, name)
        elif kind == "identifier":
            name = self.text(function)
            callee = self.name(name)
        else:
            callee = self.lower(function)
            if kind == "subscript" and function.named_children[0].type == "identifier":
                name = self.text(function.named_children[0])
            elif kind == "call" and type(self.nodes[callee]) is ClassOf:
                name = "type"
        arguments, labels = self._arguments(argument_list)
        ref = self.call(Call(callee, arguments, labels))
        if name:
            self.site(Use.CALL, ref, name_node, name)
        if name in _SPECIAL_CALLS:
            return self._special_call(self.origin(function), parts(argument_list), arguments) or ref
        return ref

    def _arguments(self, node: Node) -> tuple[tuple[Ref, ...], tuple[str, ...]]:
        if node.type != "argument_list":
            return (self.lower(node),), ()
        values: list[Ref] = []
        labels: dict[int, str] = {}
        for argument in node.named_children:
            kind = argument.type
            if kind == "keyword_argument":
                inner = argument.named_children
                labels[len(values)] = self.text(inner[0])
                values.append(self.lower(inner[-1]))
            elif kind != "comment":
                if kind.endswith("splat"):
                    labels[len(values)] = SPREAD
                values.append(self.lower(argument))
        if not labels:
            return tuple(values), ()
        return tuple(values), tuple([labels.get(index, "") for index in range(len(values))])

    def _special_call(self, origin: str, nodes: list[Node], arguments: tuple[Ref, ...]) -> Ref:
        module, _, name = origin.rpartition(".")
        if origin == "super":
            if len(arguments) == 2 and self.text(nodes[0]) != self.declarations[self.klass].name:
                return self.operation("super", *arguments)
            return self.ref(Super(self.klass)) if self.klass else NOTHING
        if origin == "type" and len(arguments) == 1:
            return self.ref(ClassOf(arguments[0]))
        if module not in ("typing", "typing_extensions") or not nodes:
            return NOTHING
        if name == "cast":
            return self.ref(Annotated(self.annotation(nodes[0]), "cast"))
        if name == "NewType":
            return self.ref(ClassOf(self.ref(NamedType(arguments[-1]))))
        return self._type_variable(nodes)

    def _type_variable(self, nodes: list[Node]) -> Ref:
        index = self.declare(Kind.TYPE_PARAMETER, self.string_text(nodes[0]))
        variable = self.declarations[index]
        for keyword in nodes:
            if keyword.type == "keyword_argument":
                label, value = keyword.named_children[0], keyword.named_children[-1]
                if self.text(label) == "bound":
                    variable.type = self.annotation(value)
                elif self.text(label) == "default":
                    variable.value = self.annotation(value)
        return self.declared(index)
