"""FastAPI's dependencies: a function runs what its parameters name in `Depends`.

Visitor = Annotated[str, Depends(who_is_it)]      the module's member "[depends]Visitor"
def greet(name: Visitor): ...                     an implicit use of `who_is_it`
"""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import NOTHING, FrameworkValue, NamedType, Ref
from brevi.graph.facts import Kind, Use
from brevi.graph.frameworks.base import Marker
from brevi.graph.frameworks.python.base import PythonFramework
from brevi.graph.languages.keys import Namespace
from brevi.graph.languages.python.hints import lower_hint
from brevi.graph.resolve.values import UNKNOWN, Alias, Class, Function, Unit, Value
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.python.extract import Python

_DEPENDS: Final = Namespace(prefix="[depends]")
_ANNOTATIONS: Final = ("generic_type", "subscript", "type", "type_parameter")
_HOLDERS: Final = frozenset({
    "assignment", "type_alias_statement", "typed_default_parameter", "typed_parameter",
})  # fmt: skip


def _holder(node: Node) -> Node | None:
    """The parameter or the assignment whose default or `Annotated` has a call."""
    parent = node.parent
    while parent is not None and parent.type in _ANNOTATIONS:
        parent = parent.parent
    return parent if parent is not None and parent.type in _HOLDERS else None


def _annotated_class(py: Python, holder: Node | None) -> Ref:
    """With no argument, `Depends` creates the class that the parameter is annotated with."""
    hint = py.nodes[lower_hint(py, holder and holder.child_by_field_name("type"))]
    return hint.name if type(hint) is NamedType else NOTHING


def _depends(py: Python, marker: Marker) -> None:
    holder = _holder(marker.node)
    given = marker.arguments[0].value if marker.arguments else _annotated_class(py, holder)
    called = py.ref(FrameworkValue("python.fastapi_depends", "called", (given,)))
    called = py.if_from(marker.callee, "fastapi", called)
    py.site(Use.IMPLICIT, called, marker.node.named_children[-1], "injection", Role.IMPLICIT)
    if holder is not None and py.scope.kind == Kind.MODULE and "parameter" not in holder.type:
        py.exports[_DEPENDS.key(py.text(holder.named_children[0]))] = called


def _function(py: Python, marker: Marker) -> None:
    function = py.declarations[marker.declaration]
    if function.parameters and ("fastapi" in py.packages or py.decorators[marker.declaration]):
        for parameter, node in zip(function.parameters, py.frame.parameter_nodes, strict=True):
            if type(hint := py.nodes[parameter.type]) is NamedType:
                called = py.ref(FrameworkValue("python.fastapi_depends", "alias", (hint.name,)))
                py.site(Use.IMPLICIT, called, node, "injection", Role.IMPLICIT)


class FastapiDepends(PythonFramework):
    calls: ClassVar = {"Depends Security": _depends}
    declarations: ClassVar = {"*": _function}

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        evaluator = self.evaluator
        given = evaluator.value(unit, node.operands[0])
        if node.name == "alias":
            alias = given.parts[0] if type(given) is Class else given
            if type(alias) is not Alias:
                return UNKNOWN
            module = alias.head.unit.symbol(0)
            key = _DEPENDS.key(alias.head.declaration.name)
            return evaluator.rules.own_member(module, key) or UNKNOWN
        given = evaluator.generics.concrete(given)
        if isinstance(given, Function):
            return given
        method = evaluator.members.get(given, "__init__" if type(given) is Class else "__call__")
        return (
            method if isinstance(method, Function) else given if type(given) is Class else UNKNOWN
        )


FRAMEWORK: Final = FastapiDepends
