"""Pydantic's validators and serializers, which a model runs, and which name fields in strings."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import This
from brevi.graph.facts import Use
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.python import mentions
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from brevi.graph.languages.python.extract import Python

_PACKAGES: Final = "pydantic sqlalchemy"
"""SQLAlchemy's `validates` works in the same way."""


def _hook(py: Python, marker: Marker) -> None:
    if not py.klass:
        return
    model = py.if_from(marker.callee, _PACKAGES, py.ref(This(py.klass)))
    for field in marker.arguments:
        if not field.label:
            mentions.member_in_string(py, model, field.node)
    hook = py.if_from(marker.callee, _PACKAGES, py.declared(marker.declaration))
    caller, py.caller = py.caller, py.klass
    py.site(Use.IMPLICIT, hook, marker.node, "validator", Role.IMPLICIT)
    py.caller = caller


class Pydantic(Framework):
    decorators: ClassVar = {
        "field_validator model_validator root_validator validates validator": _hook,
        "computed_field field_serializer model_serializer": _hook,
    }


FRAMEWORK: Final = Pydantic
