"""SQLAlchemy's relationships and keyword filters. Stubs describe its sessions and statements."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import FrameworkValue, IntersectionOf, NamedType, Ref
from brevi.graph.facts import Kind
from brevi.graph.frameworks.base import Marker
from brevi.graph.frameworks.python.base import (
    RELATED,
    PythonFramework,
    library_type,
    mention_last_word,
    receiver_of,
)
from brevi.graph.frameworks.registry import register
from brevi.graph.languages.keys import Namespace
from brevi.graph.languages.lowering import parts
from brevi.graph.languages.python import mentions
from brevi.graph.languages.python.hints import dotted_name
from brevi.graph.resolve.values import UNKNOWN, Class, Unit, Value
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from brevi.graph.languages.python.extract import Python

_PACKAGES: Final = "sqlalchemy flask_sqlalchemy"
_MAPPED: Final = Namespace(prefix="sqlalchemy class ")
"""The classes that have columns, by the names that relationships call them."""


def _column(py: Python, marker: Marker) -> None:
    if py.scope.kind == Kind.CLASS:
        py.provide(_MAPPED.key(py.declarations[py.klass].name), py.klass)


def _one_or_many(py: Python, cls: Ref) -> Ref:
    """The foreign keys decide which, so a relationship is taken to be both."""
    one = py.ref(NamedType(cls))
    return py.ref(IntersectionOf((one, library_type(py, "sqlalchemy.orm", "Query", one))))


def _relationship(py: Python, marker: Marker) -> Ref | None:
    if py.scope.kind != Kind.CLASS or not marker.arguments or marker.arguments[0].label:
        return None
    _column(py, marker)
    given = marker.arguments[0]
    far = given.value
    if given.node.type == "string":
        name = given.string.rpartition(".")[2]
        far = py.ref(FrameworkValue("python.sqlalchemy", "class", (dotted_name(py, name),), name))
        mention_last_word(py, py.if_from(marker.callee, _PACKAGES, far), given)
    if other_end := marker.keyword("back_populates"):
        mentions.member_in_string(py, far, other_end.node)
    if backref := marker.keyword("backref"):
        node = backref.node
        node = (parts(node.named_children[-1]) or [node])[0] if node.type == "call" else node
        back = _one_or_many(py, py.declared(py.klass))
        register(py, RELATED.key(py.string_text(node)), back, far)
    return py.if_from(marker.callee, _PACKAGES, _one_or_many(py, far), marker.value)


def _filter_by(py: Python, marker: Marker) -> None:
    # After a join, the keywords name the columns of the class that was joined.
    if (query := receiver_of(py, marker)) and "join(" not in marker.name:
        for each in marker.arguments:
            if each.label and each.node.parent:
                column = FrameworkValue("python.sqlalchemy", "column", (query,), each.label)
                py.mention_at(Role.READ, py.ref(column), *each.node.parent.start_point, "filter")


class SQLAlchemy(PythonFramework):
    calls: ClassVar = {
        "Column mapped_column": _column,
        "relationship": _relationship,
        "filter_by": _filter_by,
    }

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        evaluator = self.evaluator
        given = evaluator.value(unit, node.operands[0])
        if node.name == "class":
            mapped = self.files.provided(_MAPPED.key(node.detail))
            return given if type(given) is Class else self.only([*map(evaluator.declared, mapped)])
        for each in self.instances(given):
            query = evaluator.hierarchy.view(each, self.stub_class("sqlalchemy", "Select"))
            for model in self.instances(query.parts[0]) if query and query.parts else ():
                return evaluator.members.inherited((model.head, node.detail, 0)) or UNKNOWN
        return UNKNOWN


FRAMEWORK: Final = SQLAlchemy
