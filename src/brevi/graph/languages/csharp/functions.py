"""Lowers the signatures and bodies of C#'s functions and lambdas, and tracks what they return."""

from __future__ import annotations

from typing import Final

from tree_sitter import Node

from brevi.graph.expressions import NOTHING, Annotated, InferredParameter, Ref
from brevi.graph.facts import Flag, Kind, Parameter, Passing
from brevi.graph.languages.csharp import ops, types
from brevi.graph.languages.csharp.lowering import CSharp
from brevi.graph.languages.csharp.names import ASYNC, BY_REFERENCE
from brevi.graph.languages.csharp.nodes import last_name, operands, parts
from brevi.graph.languages.csharp.symbols import add_symbol
from brevi.graph.languages.lowering import child, handles, has_token

_STATEMENT_EXPRESSIONS: Final = frozenset(
    {"assignment_expression", "await_expression", "conditional_access_expression"}
    | {"invocation_expression", "object_creation_expression", "throw_expression"}
    | {"postfix_unary_expression", "prefix_unary_expression"}
)
"""The expressions that may be the body of a lambda that returns nothing."""


class Body:
    """A function being lowered. If it is async, `return` gives what awaiting its result gives."""

    def __init__(self, file: CSharp, result: Ref, *, is_async: bool = False) -> None:
        self.result = result
        self.expected = file.operation(ops.AWAIT, result) if is_async else result
        self.returned: list[Ref] = []


class Functions:
    def __init__(self, file: CSharp) -> None:
        self.file = file
        self._bodies = [Body(file, NOTHING)]
        self._hoisted: dict[int, int] = {}
        """The declaration of the local function that starts at each byte."""

    def _is_async(self, node: Node) -> bool:
        return any(e.type == "modifier" and self.file.text(e) == "async" for e in node.children)

    def lower(self, index: int, node: Node) -> None:
        """Lower the parameters, the result and the body of a function that is already declared."""
        file, field = self.file, node.child_by_field_name
        declaration = file.declarations[index]
        with file.inside(index):
            declaration.type_parameters = types.type_parameters(file, node)
            declaration.parameters = types.parameters(file, field("parameters"))
            result = declaration.type = types.lower_type(file, field("returns") or field("type"))
            if declaration.kind == Kind.CONSTRUCTOR:
                file.lower(child(node, "constructor_initializer"))
            self._body(field("body") or field("value"), result, is_async=self._is_async(node))
            self.accessors(field("accessors"), result)

    def accessors(self, node: Node | None, type_: Ref) -> None:
        for accessor in parts(node):
            self._attributes(accessor)
            if (body := accessor.child_by_field_name("body")) is not None:
                mark = self.file.open()
                if not has_token(accessor, "get"):
                    self.file.bind("value", self.file.ref(Annotated(type_)))
                self._body(body, type_)
                self.file.close(mark)

    def _attributes(self, node: Node) -> None:
        for each in node.named_children:
            if each.type == "attribute_list":
                self.file.lower(each)

    def _body(self, node: Node | None, result: Ref, *, is_async: bool = False) -> None:
        self._bodies.append(Body(self.file, result, is_async=is_async))
        self.file.expect(self.file.lower(node), self._bodies.pop().expected)

    def _give(self, value: Ref) -> None:
        self._bodies[-1].returned.append(NOTHING if value in self.file.contextual else value)
        self.file.expect(value, self._bodies[-1].expected)

    @handles("return_statement")
    def _return(self, node: Node) -> None:
        if found := operands(node):
            self._give(self.file.lower(found[-1]))

    @handles("yield_statement")
    def _yield(self, node: Node) -> None:
        file = self.file
        file.expect(file.lower_last(node), file.operation(ops.ITERATE, self._bodies[-1].result))

    @handles("lambda_expression", "anonymous_method_expression")
    def _lambda(self, node: Node) -> Ref:
        file, index = self.file, self.file.declare(Kind.LAMBDA)
        declaration, ref = file.declarations[index], file.declared(index)
        written = node.child_by_field_name("parameters")
        body = node.child_by_field_name("body") or node.children[-1]
        is_async, declared = self._is_async(node), types.type_of(file, node)
        self._attributes(node)
        with file.inside(index):
            result = declared or file.operation(ops.RESULT, ref)
            self._bodies.append(Body(file, result, is_async=is_async))
            if written is None:  # `delegate { }` accepts any parameters
                declaration.parameters = (Parameter("", NOTHING, True, Passing.REST),)
            elif written.type == "parameter_list":
                declaration.parameters = types.parameters(file, written)
            else:
                declaration.parameters = (Parameter(file.local_name(written)),)
            for position, each in enumerate(declaration.parameters):
                if not each.type:
                    file.bind(
                        BY_REFERENCE.name(each.name), file.ref(InferredParameter(ref, position))
                    )
            value = file.lower(body)
            if body.type != "block":
                self._give(value)
            returned = self._bodies.pop().returned
            given = file.common(returned) if returned else file.builtin("Void")
            declaration.type = declared or (file.operation(ops.TASK, given) if is_async else given)
            declaration.flags = Flag.INFERRED | _compatibility(body, returned)
            declaration.modifiers = (ASYNC,) if is_async else ()
        file.contextual.add(ref)
        return ref

    @handles("block")
    def block(self, node: Node) -> None:
        """Local functions are declared first, since a call may stand above the declaration."""
        mark = self.file.open()
        for each in node.named_children:
            statement = (each.named_child(0) or each) if each.type == "global_statement" else each
            if statement.type == "local_function_statement":
                self._hoist(statement)
        self.file.descend(node)
        self.file.close(mark)

    def _hoist(self, node: Node) -> int:
        file, body = self.file, node.child_by_field_name("body")
        index = add_symbol(file, Kind.FUNCTION, last_name(node), node, body)
        self._hoisted[node.start_byte] = index
        file.bind(file.declarations[index].name, file.declared(index))
        return index

    @handles("local_function_statement")
    def _local_function(self, node: Node) -> None:
        self.lower(self._hoisted.get(node.start_byte) or self._hoist(node), node)


def _compatibility(body: Node, returned: list[Ref]) -> int:
    """Whether a lambda must return a value, must not, or (0) may do either."""
    if returned:
        return 0 if body.type in _STATEMENT_EXPRESSIONS else Flag.RETURNS_VALUE
    statements = parts(body)
    return 0 if statements and statements[-1].type == "throw_statement" else Flag.RETURNS_VOID
