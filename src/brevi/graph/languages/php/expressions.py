"""Lowering calls, operators and conditions."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    Call,
    FreeName,
    Import,
    Member,
    NamedType,
    Narrowed,
    Ref,
    Super,
)
from brevi.graph.facts import Use
from brevi.graph.languages.flow import Test
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.php.names import FUNCTION, PARENT, method_key
from brevi.graph.languages.php.namespaces import NAMES
from brevi.graph.languages.php.variables import Variables

if TYPE_CHECKING:
    from tree_sitter import Node

_CONSTRUCTS: Final = frozenset({"isset", "empty", "eval", "exit", "die", "clone"})
"""These look like functions, and are not."""
_ADDERS: Final = ("array_push", "array_unshift")
_CLASS_STRING: Final = re.compile(r"'\\*+(?:[A-Z]\w*+\\++)++[A-Z]\w*+'")
_LOGICAL: Final = {"&&": True, "and": True, "||": False, "or": False}
_ASSERTIONS: Final = frozenset({"assertInstanceOf", "isInstanceOf"})


class Expressions(Variables, ABC):
    @abstractmethod
    def anonymous_class(self, node: Node) -> int: ...

    # Calls

    def _call(
        self, callee: Ref, arguments: Node | None, at: Node, name: str, new: bool = False
    ) -> Ref:
        values: list[Ref] = []
        labels: list[str] = []
        for argument in parts(arguments) if arguments else ():
            if argument.type == "variadic_placeholder":
                return self.read(at, callee)
            if inner := parts(argument):
                label = argument.child_by_field_name("name") if len(inner) > 1 else None
                labels.append(self.text(label) if label else "")
                values.append(self._argument(inner[-1]))
        call = self.call(Call(callee, tuple(values), tuple(labels) if any(labels) else (), new=new))
        self.site(Use.CALL, call, at, name)
        return call

    def _argument(self, node: Node) -> Ref:
        """A string that spells a qualified class is as good as its `::class`."""
        if node.type == "string" and _CLASS_STRING.fullmatch(written := self.text(node)):
            return self.class_name("\\" + written[1:-1].replace("\\\\", "\\").lstrip("\\"))
        return self.lower(node)

    @handles("function_call_expression")
    def _function_call(self, node: Node) -> Ref:
        function, arguments = (
            node.child_by_field_name("function"),
            node.child_by_field_name("arguments"),
        )
        if function is None or arguments is None:
            return self.descend(node)
        if function.type not in NAMES:
            callee = self.operation("invoked", self.lower(function))
            return self._call(callee, arguments, function, "")
        written = self.text(function)
        word = written.lstrip("\\").lower()
        if word in _CONSTRUCTS:
            values = [self.lower(each) for each in _operands(arguments)]
            self.reachable = self.reachable and word not in ("exit", "die")
            return values[0] if values and word == "clone" else self.scalar
        callee, name = self.global_name(FUNCTION, written), written.rpartition("\\")[2]
        if word == "assert" and (operands := _operands(arguments)):
            self.flow.update(self.test(operands[0])[1])
            for operand in operands[1:]:
                self.lower(operand)
            return self._call(callee, None, function, name)
        result = self._call(callee, arguments, function, name)
        call, operands = self.nodes[result], _operands(arguments)
        if word in _ADDERS and type(call) is Call and call.arguments[1:]:
            self.add_to(
                operands[0], call.arguments[0], self.array_of(self.either(call.arguments[1:]))
            )
        return result

    @handles("member_call_expression", "nullsafe_member_call_expression")
    def _method_call(self, node: Node) -> Ref:
        return self._member_call(node, self.lower(node.child_by_field_name("object")), NOTHING)

    @handles("scoped_call_expression")
    def _scoped_call(self, node: Node) -> Ref:
        scope = node.child_by_field_name("scope")
        if scope is not None and scope.type in NAMES and self.text(scope).lower() == "parent":
            parent = (self.declarations[self.klass].members or {}).get(PARENT, NOTHING)
            return self._member_call(
                node, self.ref(Super(self.klass)) if parent else NOTHING, parent
            )
        return self._member_call(node, self.scope_of(scope), NOTHING)

    def _member_call(self, node: Node, receiver: Ref, parent: Ref) -> Ref:
        name_node, arguments = (
            node.child_by_field_name("name"),
            node.child_by_field_name("arguments"),
        )
        if name_node is None or name_node.type != "name":
            self.lower(name_node)
            return self._call(NOTHING, arguments, name_node or node, "")
        name = self.text(name_node)
        callee = self.ref(Member(receiver, method_key(name), parent))
        result = self._call(callee, arguments, name_node, name)
        if name in _ASSERTIONS and arguments is not None:
            self._asserted(_operands(arguments)[:2], result)
        return self.refined(node, result)

    def _asserted(self, operands: list[Node], call: Ref) -> None:
        """An assertion of a value's class, which may come first or second."""
        node = self.nodes[call]
        if type(node) is Call and len(operands) == 2:
            first = int(self.text(operands[0]).endswith("::class"))
            if self.text(operands[1 - first]).endswith("::class"):
                tested = self.ref(NamedType(node.arguments[1 - first]))
                self.flow.update(self._narrow(operands[first], node.arguments[first], tested)[1])

    @handles("object_creation_expression")
    def _new(self, node: Node) -> Ref:
        inner = parts(node)
        if not inner:
            return NOTHING
        what = inner[0]
        rest = parts(what) if what.type == "anonymous_class" else inner
        arguments = next((each for each in rest if each.type == "arguments"), None)
        if what.type == "anonymous_class":
            return self._call(
                self.declared(self.anonymous_class(what)), arguments, what, "class", True
            )
        if what.type in NAMES:
            name = self.text(what)
            return self._call(
                self.class_name(name), arguments, what, name.rpartition("\\")[2], True
            )
        cls = self.lower(what)
        if type(self.nodes[cls]) in (FreeName, Import):
            return self._call(cls, arguments, what, "", True)
        # A `class-string<T>` may name any subclass, so it gives a type but no edge.
        self._call(NOTHING, arguments, what, "", True)
        return self.operation("instance", cls)

    @handles("attribute")
    def _attribute(self, node: Node) -> Ref:
        for name in parts(node)[:1]:
            self.site(Use.DECORATOR, self.class_name(self.text(name)), name)
        arguments = node.child_by_field_name("parameters")
        for operand in _operands(arguments) if arguments else ():
            self.lower(operand)
        return NOTHING

    # Operators

    @handles(
        "parenthesized_expression",
        "clone_expression",
        "error_suppression_expression",
        "by_ref",
    )
    def _transparent(self, node: Node) -> Ref:
        value = NOTHING
        for child in node.named_children:
            lowered = self.lower(child)
            value = value if child.is_extra else lowered
        return value

    @handles("variadic_unpacking")
    def _spread(self, node: Node) -> Ref:
        """A spread stands for any one of its items."""
        return self.operation("iterate", self._transparent(node))

    @handles("encapsed_string", "heredoc", "unary_op_expression", "update_expression")
    def _scalar(self, node: Node) -> Ref:
        self.descend(node)
        return self.scalar

    @handles("cast_expression")
    def _cast(self, node: Node) -> Ref:
        value, type_ = (
            self.lower(node.child_by_field_name("value")),
            node.child_by_field_name("type"),
        )
        return value if type_ and self.text(type_) in ("array", "object") else self.scalar

    @handles("binary_expression")
    def _binary(self, node: Node) -> Ref:
        operator = _operator(node)
        if operator in _LOGICAL or operator == "instanceof":
            reachable = self.reachable
            self.condition(node)
            self.reachable = reachable
            return self.scalar
        left = self.lower(node.child_by_field_name("left"))
        reachable = self.reachable
        right = self.lower(node.child_by_field_name("right"))
        self.reachable = reachable
        if operator == "??" or operator == "+":
            return self.either([left, right])
        return self.scalar

    @handles("conditional_expression")
    def _conditional(self, node: Node) -> Ref:
        body = node.child_by_field_name("body")
        tested, holds, fails = self.test(node.child_by_field_name("condition"))
        reachable = self.reachable
        one = self.test_under(holds, body)[0] if body else tested
        other = self.test_under(fails, node.child_by_field_name("alternative"))[0]
        self.reachable = reachable
        return self.either([one, other])

    @handles("throw_expression", "exit_statement")
    def _throw(self, node: Node) -> Ref:
        self.descend(node)
        self.reachable = False
        return self.scalar

    # Conditions

    def condition(self, node: Node) -> Test:
        kind = node.type
        if kind == "parenthesized_expression" and (inner := parts(node)):
            return self.test(inner[0])
        if kind == "unary_op_expression" and _operator(node) == "!":
            _, holds, fails = self.test(node.child_by_field_name("argument"))
            return self.scalar, fails, holds
        if kind == "binary_expression":
            operator = _operator(node)
            left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
            if operator in _LOGICAL:
                _, holds, fails = self.logical(left, right, conjunction=_LOGICAL[operator])
                return self.scalar, holds, fails
            if operator == "instanceof" and left is not None and right is not None:
                return self._instanceof(left, right)
        value = self.lower(node)
        if kind == "function_call_expression" and type(call := self.nodes[value]) is Call:
            function, arguments = node.children[0], node.child_by_field_name("arguments")
            operands = _operands(arguments) if arguments else []
            is_test = self.text(function).lstrip("\\") == "is_a" and len(call.arguments) == 2
            if is_test and self.text(operands[1]).endswith("::class"):
                tested = self.ref(NamedType(call.arguments[1]))
                return self._narrow(operands[0], call.arguments[0], tested)
        return value, {}, {}

    def _instanceof(self, left: Node, right: Node) -> Test:
        value = self.lower(left)
        if right.type not in NAMES:
            self.lower(right)
            return self.scalar, {}, {}
        cls = self.read(right, self.class_name(self.text(right)))
        while left.type in ("parenthesized_expression", "assignment_expression") and parts(left):
            left = parts(left)[0]
        return self._narrow(left, value, self.ref(NamedType(cls)))

    def _narrow(self, subject: Node, value: Ref, tested: Ref) -> Test:
        key = self.key(subject)
        if not key:
            return self.scalar, {}, {}
        if "." not in key:
            self.flow.setdefault(key, value)
        shown = self.refinement(key, value, Narrowed(value, tested), Narrowed(value, tested, False))
        return self.scalar, shown[1], shown[2]


def _operator(node: Node) -> str:
    operator = node.child_by_field_name("operator")
    return operator.type if operator else ""


def _operands(arguments: Node) -> list[Node]:
    return [inner[-1] for each in parts(arguments) if (inner := parts(each))]
