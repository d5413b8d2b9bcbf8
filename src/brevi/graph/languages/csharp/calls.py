"""Lowering C#'s calls, creations and lambdas."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    Annotated,
    ArgumentType,
    Call,
    ClassOf,
    FreeName,
    InferredParameter,
    Member,
    Ref,
)
from brevi.graph.facts import Flag, Kind, Parameter, Passing, Use
from brevi.graph.languages.csharp import ops
from brevi.graph.languages.csharp.expressions import Expressions, operands
from brevi.graph.languages.csharp.names import ARRAY, ASYNC, BY_REFERENCE, type_name
from brevi.graph.languages.csharp.types import child, last_name, parts
from brevi.graph.languages.lowering import handles

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.syntax import Dialect

_OBJECT_RESULTS: Final = {"ToString": "String", "GetHashCode": "Int32", "GetType": "Type"}
"""What these return on any receiver, even one of which nothing is known."""
_TELLING_ITEMS: Final = 4
"""How many of a collection expression's items take part in choosing an overload."""
_STATEMENTS: Final = frozenset(
    {
        "assignment_expression",
        "await_expression",
        "conditional_access_expression",
        "invocation_expression",
        "object_creation_expression",
        "postfix_unary_expression",
        "prefix_unary_expression",
        "throw_expression",
    }
)
"""The expressions that may be the body of a lambda that returns nothing."""


class Calls(Expressions):
    def __init__(self, path: str, source: bytes, dialect: Dialect) -> None:
        super().__init__(path, source, dialect)
        self.result = NOTHING
        """What is expected of the values that the function being written returns."""
        self.returns: list[Ref] = []
        self.local_functions: set[Ref] = set()
        self.hoisted: dict[int, int] = {}
        """The declaration of the local function that starts at each byte."""

    def call(self, call: Call) -> Ref:
        """A call's own type never depends on what is expected of it."""
        ref = self.ref(call)
        for position, argument in enumerate(call.arguments):
            if argument in self.contextual or argument in self.reads:
                self.expect(argument, self.ref(ArgumentType(ref, position)))
        return ref

    def arguments(self, node: Node | None) -> tuple[tuple[Ref, ...], tuple[str, ...]]:
        values: list[Ref] = []
        labels: list[str] = []
        for argument in node.named_children if node else ():
            if argument.type != "argument":
                continue
            children, label = argument.children, ""
            if len(children) > 1:
                name = argument.child_by_field_name("name")
                label = self.word(name) if name else ""
                label = BY_REFERENCE.key(label) if children[-2].type in ("ref", "out") else label
            labels.append(label)
            is_discard = BY_REFERENCE.has(label) and self.text(children[-1]) == "_"
            values.append(self.target() if is_discard else self.lower(children[-1]))
        return tuple(values), tuple(labels) if any(labels) else ()

    @handles("invocation_expression")
    def _invocation(self, node: Node) -> Ref:
        function = node.child_by_field_name("function") or node.children[0]
        kind, name_node = function.type, last_name(function)
        is_member = kind in ("member_access_expression", "member_binding_expression")
        if not is_member and kind not in ("identifier", "generic_name"):
            callee = self.operation(ops.INVOKED, self.lower(function))
            return self.call(Call(callee, *self.arguments(node.child_by_field_name("arguments"))))
        name = self.word(name_node)
        if name == "nameof" and not is_member:
            return self.builtin("String")
        receiver = self.receiver_of(function) if is_member else NOTHING
        values, labels = self.arguments(node.child_by_field_name("arguments"))
        if types := self.type_arguments(function):
            for each in parts((function.child_by_field_name("name") or function).children[-1]):
                self.mention(each)
        if not is_member and name in self.locals:
            callee = self.locals[name]
            if callee not in self.local_functions:
                callee = self.operation(ops.INVOKED, callee)
        else:
            # What the name means depends on the arguments, so they are its context.
            context = self.ref(Call(self.declared(self.scope), values, labels, types))
            callee = self.ref(
                Member(receiver, name, context)
                if is_member
                else FreeName(name, self.scope, context)
            )
        ref = self.call(Call(callee, values, labels, types))
        self.site(Use.CALL, ref, name_node, name)
        if name == "ToString" or (not values and name in _OBJECT_RESULTS):
            return self.builtin(_OBJECT_RESULTS[name])
        return ref

    # Creation

    def construct(self, instance: Ref, arguments: Node | None, name: Node) -> None:
        values, labels = self.arguments(arguments)
        ref = self.call(Call(self.ref(ClassOf(instance)), values, labels, (), True))
        self.site(Use.CALL, ref, name, self.word(name))

    @handles("object_creation_expression", "array_creation_expression", "stackalloc_expression")
    def _creation(self, node: Node) -> Ref:
        written = node.child_by_field_name("type")
        if written is None:
            return self.descend(node)
        instance, name = self.instance(written), last_name(written)
        initializer = child(node, "initializer_expression")
        if written.type == "array_type":
            self.fill(initializer, instance)
            return instance
        if type_name(self.word(name)) not in self.locals:  # `new T()` runs no known constructor
            self.construct(instance, node.child_by_field_name("arguments"), name)
        self._initialize(initializer, instance)
        return self.ref(Annotated(instance, "constructor"))

    @handles("implicit_object_creation_expression")
    def _implicit_creation(self, node: Node) -> Ref:
        ref = self.target()
        instance = self.operation(ops.NON_NULL, ref)
        self.construct(instance, child(node, "argument_list"), node.children[0])
        self._initialize(child(node, "initializer_expression"), instance)
        return ref

    @handles("constructor_initializer")
    def _other_constructor(self, node: Node) -> Ref:
        keyword = operands(node)[0]
        self.construct(self.receiver(keyword), child(node, "argument_list"), keyword)
        return NOTHING

    def _initialize(self, node: Node | None, instance: Ref) -> None:
        for item in operands(node) if node else ():
            left, right = item.child_by_field_name("left"), item.child_by_field_name("right")
            if item.type != "assignment_expression" or left is None or right is None:
                is_several = item.type == "initializer_expression"
                values = tuple(self.each(item) if is_several else [self.lower(item)])
                if not self.contextual.isdisjoint(values):
                    context = self.ref(Call(self.declared(self.scope), values))
                    self.call(Call(self.ref(Member(instance, "Add", context)), values))
                continue
            if left.type == "identifier":
                member = self.member(instance, left)
            else:
                member = self.operation(ops.INDEX, instance, *self.each(left))
            if right.type != "initializer_expression":
                self.expect(self.lower(right), member)
            elif self.depth < self.ceiling:
                self.depth += 1
                self._initialize(right, member)
                self.depth -= 1
            else:
                self.lower(right)

    def fill(self, node: Node | None, collection: Ref) -> None:
        self._fill(self.each(node) if node else [], collection)

    def _fill(self, items: list[Ref], collection: Ref) -> None:
        for item in items:
            if item in self.contextual:
                self.expect(item, self.operation(ops.ITERATE, collection))

    @handles("collection_expression", "initializer_expression")
    def _collection(self, node: Node) -> Ref:
        items = self.each(node)
        typed = [each for each in dict.fromkeys(items) if each not in self.contextual]
        ref = self.target("collection", *typed[:_TELLING_ITEMS])
        self._fill(items, ref)
        return ref

    @handles("spread_element")
    def _spread(self, node: Node) -> Ref:
        return self.operation(ops.ITERATE, self.last(node))

    @handles("implicit_array_creation_expression")
    def _implicit_array(self, node: Node) -> Ref:
        return self.builtin(ARRAY, self.one_of(self.each(node.children[-1])))

    @handles("with_expression")
    def _with(self, node: Node) -> Ref:
        subject, *changes = operands(node)
        record = self.lower(subject)
        for change in changes:
            if found := operands(change):
                self.expect(self.last(change), self.member(record, found[0]))
        return record

    @handles("anonymous_object_creation_expression")
    def _anonymous(self, node: Node) -> Ref:
        members: dict[str, Ref] = {}
        name = ""
        for each in operands(node):
            following = each.next_sibling
            if following is not None and following.type == "=":
                name = self.word(each)
            else:
                members[name or self.word(last_name(each))], name = self.lower(each), ""
        index = self.declare(Kind.OBJECT)
        self.declarations[index].members = members
        return self.declared(index)

    # Lambdas

    @handles("lambda_expression", "anonymous_method_expression")
    def _lambda(self, node: Node) -> Ref:
        index = self.declare(Kind.LAMBDA)
        declaration, ref = self.declarations[index], self.declared(index)
        written = node.child_by_field_name("parameters")
        body = node.child_by_field_name("body") or node.children[-1]
        outer, mark = (self.owner, self.result, self.returns), self.open()
        is_async = self.is_async(node)
        stated = self.instance(node.child_by_field_name("type"))
        result = stated or self.operation(ops.RESULT, ref)
        returns: list[Ref] = []
        self.owner, self.returns = index, returns
        self.result = self.operation(ops.AWAIT, result) if is_async else result
        if written is None:  # `delegate { }` suits any parameters
            declaration.parameters = (Parameter("", NOTHING, True, Passing.REST),)
        elif written.type == "parameter_list":
            declaration.parameters = self.parameters(written)
        else:
            declaration.parameters = (Parameter(self.word(written)),)
        for position, formal in enumerate(declaration.parameters):
            if not formal.type:
                self.bind(
                    BY_REFERENCE.name(formal.name), self.ref(InferredParameter(ref, position))
                )
        value = self.lower(body)
        if body.type != "block":
            self.give_back(value)
        given = self.one_of(returns) if returns or body.type != "block" else self.builtin("Void")
        declaration.type = stated or (self.operation(ops.TASK, given) if is_async else given)
        declaration.flags = Flag.INFERRED | self._shape(body, returns)
        declaration.modifiers = (ASYNC,) if is_async else ()
        self.close(mark)
        self.owner, self.result, self.returns = outer
        self.contextual.add(ref)
        return ref

    def _shape(self, body: Node, returns: list[Ref]) -> int:
        """Whether a lambda must give a value, must not, or may do either."""
        if body.type != "block":
            return 0 if body.type in _STATEMENTS else Flag.RETURNS_VALUE
        if returns:
            return Flag.RETURNS_VALUE
        statements = parts(body)
        return 0 if statements and statements[-1].type == "throw_statement" else Flag.RETURNS_VOID

    def is_async(self, node: Node) -> bool:
        return any(each.type == "modifier" and self.text(each) == "async" for each in node.children)

    def give_back(self, value: Ref) -> None:
        self.returns.append(NOTHING if value in self.contextual else value)
        self.expect(value, self.result)
