"""Django's and Django REST framework's requests, generic views, forms and serializers."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import NOTHING, Annotated, FrameworkValue, Member, NamedType, Ref, This
from brevi.graph.facts import Flag, Kind, Use
from brevi.graph.frameworks.base import Marker
from brevi.graph.frameworks.python.base import argument, library_type, receiver_of, runs
from brevi.graph.frameworks.python.django_models import MODELS, Models
from brevi.graph.languages.python import mentions
from brevi.graph.resolve.values import UNKNOWN, External, Instance, Unit, Value
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from brevi.graph.languages.python.extract import Python

_PACKAGES: Final = frozenset({"django", "rest_framework"})
_SUPPLIED: Final = {
    **dict.fromkeys(("create", "instance", "save", "update"), "_Form"),
    **dict.fromkeys(("get_object", "object"), "_Single"),
    **dict.fromkeys(("filter_queryset", "get_queryset", "object_list"), "_View"),
    **dict.fromkeys(("get_form", "get_serializer"), "_View"),
    "request": "",
}
"""The members that depend on a class's model or form, each with the stub that has its type."""
_FORM_CLASSES: Final = {"form": "form_class", "serializer": "serializer_class"}
_REQUEST: Final = "[request]"
"""A class-based view has this member."""
_HOOKS: Final = {
    "validators": re.compile(r"(clean|validate)(_\w+)?"),
    "writers": re.compile("create|update"),
}


def _request(py: Python) -> Ref:
    """Middleware adds attributes to a request, so it may be more than the stub says."""
    return py.union([library_type(py, "django.http", "HttpRequest"), NOTHING])


def _declaration(py: Python, marker: Marker) -> None:
    """Type the parameters that Django passes: a view's `request`, and a hook's form."""
    function = py.declarations[marker.declaration]
    if _PACKAGES.isdisjoint(py.packages):
        return
    if function.kind == Kind.CLASS and function.signature.endswith(("View)", "ViewSet)")):
        py.members_of(marker.declaration)[_REQUEST] = _request(py)
    is_method = bool(function.flags & Flag.TAKES_RECEIVER)
    for name in [each.name for each in function.parameters[is_method:][:1] if not each.type]:
        given = NOTHING
        if name == "request":
            given = _request(py)
        elif is_method and name in _FORM_CLASSES and marker.name.startswith(("form_", "perform_")):
            given = py.ref(NamedType(py.ref(Member(py.ref(This(py.klass)), _FORM_CLASSES[name]))))
        if given:
            py.frame.injected[name] = py.ref(Annotated(given, "framework"))


def _validate(py: Python, marker: Marker) -> None:
    if form := receiver_of(py, marker):
        runs(py, marker, FrameworkValue("python.django_views", "validators", (form,)), "validator")


def _save(py: Python, marker: Marker) -> None:
    if "rest_framework" in py.packages and (serializer := receiver_of(py, marker)):
        runs(
            py,
            marker,
            FrameworkValue("python.django_views", "writers", (serializer,)),
            "serializer",
        )


def _method_field(py: Python, marker: Marker) -> None:
    """A `SerializerMethodField` calls the method that it names, or else `get_` and its own name."""
    this, assignment = py.ref(This(py.klass)), marker.node.parent
    named = argument(marker, "method_name", 0)
    if py.scope.kind != Kind.CLASS or assignment is None:
        return
    if named:
        mentions.member_in_string(py, this, named.node)
    else:
        getter: Ref = py.ref(Member(this, f"get_{py.text(assignment.named_children[0])}"))
        getter = py.if_from(marker.callee, "rest_framework", getter)
        py.site(Use.IMPLICIT, getter, marker.node.named_children[-1], "serializer", Role.IMPLICIT)


class DjangoViews(Models):
    calls: ClassVar = {
        "full_clean is_valid": _validate,
        "save": _save,
        "SerializerMethodField": _method_field,
    }
    declarations: ClassVar = {"*": _declaration}

    def added_member(self, instance: Instance, name: str) -> Value | None:
        if name not in _SUPPLIED or not self._has_library_base(instance):
            return None
        evaluator = self.evaluator
        if name == "request":
            return evaluator.members.inherited((instance.head, _REQUEST, 0))
        configured = self.configured_model(instance)
        model, stub = self.model_of(configured), _SUPPLIED[name]
        if (evaluator.members.inherited((instance.head, "Meta", 0)) is None) == (stub == "_Form"):
            return None
        parts: tuple[Value, ...] = (model or UNKNOWN,)
        if stub == "_View":
            forms = [
                evaluator.members.inherited((instance.head, each, 0))
                for each in _FORM_CLASSES.values()
            ]
            form = evaluator.generics.apply(next(filter(None, forms), UNKNOWN), ())
            rows = evaluator.members.get(model, "objects") if model else UNKNOWN
            parts = (
                configured if model and model not in self.instances(configured) else rows,
                form,
            )
        if all(each is UNKNOWN for each in parts):
            return None
        return evaluator.members.get(
            self.values.make(Instance, self.stub_class(MODELS, stub), parts), name
        )

    def _has_library_base(self, instance: Instance) -> bool:
        mro = self.evaluator.hierarchy.mro(instance.head)
        is_installed = any(each.unit.installed for each in mro.by_symbol)
        return is_installed or any(type(each) is External for each in mro.unseen_bases)

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        form = self.evaluator.value(unit, node.operands[0])
        is_model = node.name == "validators" and self.model_of(form) is not None
        if not is_model and _PACKAGES.isdisjoint(dict(self.outside_bases(form))):
            return UNKNOWN
        hooks = _HOOKS[node.name]
        found = [each for each in self.methods(form) if hooks.fullmatch(each.head.declaration.name)]
        return self.values.union(found) if found else UNKNOWN


FRAMEWORK: Final = DjangoViews
