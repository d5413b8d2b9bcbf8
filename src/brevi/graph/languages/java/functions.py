"""Lowers the bodies of Java's methods and lambdas, and keeps track of what they return."""

from __future__ import annotations

import re
from typing import Final

from tree_sitter import Node

from brevi.graph.expressions import NOTHING, InferredParameter, Ref
from brevi.graph.facts import Flag, Kind, Parameter
from brevi.graph.languages.java import ops
from brevi.graph.languages.java.types import Types
from brevi.graph.languages.lowering import handles, parts

_NEVER_COMPLETES: Final = re.compile(
    r"throw\b|(?:for\s*\(\s*;\s*;|while\s*\(\s*true)\s*\)(?!.*\bbreak\b)", re.DOTALL
)
_STATEMENT_EXPRESSIONS: Final = frozenset(
    (
        "method_invocation",
        "object_creation_expression",
        "assignment_expression",
        "update_expression",
    )
)


class Functions:
    def __init__(self, types: Types) -> None:
        self.file, self.types = types.file, types
        self._result = NOTHING
        """The type that is expected of what the current function returns."""
        self._returned: list[Ref] = []

    def body(self, node: Node | None, result: Ref) -> list[Ref]:
        """Lower a block that should return `result`. Gives the values that it does return."""
        outer = (self._result, self._returned)
        returned: list[Ref] = []
        self._result, self._returned = result, returned
        self.file.lower(node)
        self._result, self._returned = outer
        return returned

    @handles("return_statement")
    def _return(self, node: Node) -> None:
        for value in self.file.lower_parts(node):
            self.file.expect(value, self._result)
            self._returned.append(value)

    @handles("lambda_expression")
    def _lambda(self, node: Node) -> Ref:
        file, written, body = self.file, node.named_children[0], node.named_children[-1]
        index = file.declare(Kind.LAMBDA)
        declaration, ref = file.declarations[index], file.declared(index)
        result = file.operation(ops.RESULT, ref)
        with file.inside(index):
            if written.type == "formal_parameters":
                declaration.parameters = self.types.parameters(written)
            else:
                names = parts(written) if written.type == "inferred_parameters" else [written]
                declaration.parameters = tuple([Parameter(file.local_name(name)) for name in names])
            for position, parameter in enumerate(declaration.parameters):
                if not parameter.type:
                    file.bind(parameter.name, file.ref(InferredParameter(ref, position)))
            if body.type == "block":
                returned = self.body(body, result)
            else:
                returned = [file.lower(body)]
                file.expect(returned[0], result)
            declaration.flags = Flag.INFERRED | self._compatibility(body, returned)
            declaration.type = self.types.common(returned)
        file.contextual.add(ref)
        return ref

    def _compatibility(self, body: Node, returned: list[Ref]) -> int:
        """Whether a lambda must return a value, must not, or (0) may do either."""
        if returned:
            return 0 if body.type in _STATEMENT_EXPRESSIONS else Flag.RETURNS_VALUE
        statements = parts(body)
        last = self.file.text(statements[-1]) if statements else ""
        return 0 if _NEVER_COMPLETES.match(last) else Flag.RETURNS_VOID
