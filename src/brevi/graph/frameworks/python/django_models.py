"""Django's models: their managers, their relations in both directions, and the user's model."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import (
    ClassOf,
    FrameworkValue,
    IntersectionOf,
    Member,
    NamedType,
    Ref,
    This,
)
from brevi.graph.facts import Kind
from brevi.graph.frameworks.base import Argument, Marker
from brevi.graph.frameworks.python.base import (
    RELATED,
    PythonFramework,
    argument,
    library_type,
    mention_last_word,
    receiver_of,
)
from brevi.graph.frameworks.registry import register, registered
from brevi.graph.languages.keys import Namespace
from brevi.graph.languages.python.hints import dotted_name
from brevi.graph.languages.python.names import module_key
from brevi.graph.resolve.component import memoised
from brevi.graph.resolve.values import UNKNOWN, Alias, Class, Instance, Module, Symbol, Unit, Value

if TYPE_CHECKING:
    from brevi.graph.languages.python.extract import Python

MODELS: Final = "django.db.models"
QUERY_NAME: Final = Namespace(prefix="django query name ")
"""The names by which lookups follow relations backwards."""
_USER: Final = "AUTH_USER_MODEL"
_USER_KEY: Final = "django user"
_HOLDERS: Final = ("Meta", "queryset", "model")


def _value(py: Python, name: str, *operands: Ref, detail: str = "") -> Ref:
    return py.ref(FrameworkValue("python.django_models", name, operands, detail))


def _user_model(py: Python, marker: Marker) -> Ref:
    return py.if_from(marker.callee, "django", _value(py, "user"), marker.value)


def _user_setting(py: Python, marker: Marker) -> None:
    if marker.arguments and marker.arguments[0].node.type == "string":
        register(py, _USER_KEY, named_model(py, marker.arguments[0]))


def named_model(py: Python, given: Argument) -> Ref:
    """The class that an argument names: itself, "self", "Shelf", "library.Shelf" or the setting."""
    if given.node.type != "string":
        return _value(py, "user") if py.text(given.node).endswith(_USER) else given.value
    if given.string == "self":
        return py.declared(py.klass)
    model = _value(py, "model", dotted_name(py, given.string), detail=given.string)
    mention_last_word(py, model, given)
    return model


def _field(py: Python, marker: Marker) -> None:
    """A class with fields is a model, even if it is one through a base that cannot be read."""
    if py.scope.kind == Kind.CLASS and marker.name.startswith(MODELS):
        model, base = py.declarations[py.klass], library_type(py, MODELS, "Model")
        if model.bases and not model.signature.endswith(".Model)") and base not in model.bases:
            model.bases += (base,)


def _relation(py: Python, marker: Marker) -> Ref | None:
    given = argument(marker, "to", 0)
    if given is None or py.scope.kind != Kind.CLASS or "django" not in py.packages:
        return None
    kind, near, far = marker.last_name, py.declared(py.klass), named_model(py, given)
    default = py.declarations[py.klass].name.lower()
    named = marker.keyword("related_name")
    query = marker.keyword("related_query_name") or named
    register(py, QUERY_NAME.key(query.string if query else default), near, far)
    if kind == "OneToOneField":
        back = py.ref(NamedType(near))
    else:
        back, default = py.ref(Member(near, "objects")), f"{default}_set"
    register(py, RELATED.key(named.string if named else default), back, far)
    forward = Member(far, "objects") if kind == "ManyToManyField" else NamedType(far)
    return py.if_from(marker.callee, "django", py.ref(forward), marker.value)


def _class_variable(py: Python, marker: Marker) -> None:
    """A manager belongs to the model that it is read from, which may be a subclass."""
    is_made = py.klass and marker.arguments and marker.arguments[0].node.type == "call"
    if is_made and ("django" in py.packages or marker.name.endswith(("manager", "objects"))):
        values = py.assigned[marker.declaration]
        values[-1] = _value(py, "manager", values[-1], py.ref(This(py.klass)))


def _from_queryset(py: Python, marker: Marker) -> Ref | None:
    """`Manager.from_queryset(Books)` is a class, and `Books.as_manager()` an instance of one."""
    classes = [receiver_of(py, marker), *[each.value for each in marker.arguments[:1]]]
    made = py.ref(IntersectionOf(tuple(py.ref(NamedType(each)) for each in classes)))
    return py.ref(ClassOf(made)) if marker.arguments else made


class Models(PythonFramework):
    """What Django's modules need to know of a model."""

    def rows(self, model: Value) -> Instance:
        return self.values.make(Instance, self.stub_class(MODELS, "_Rows"), (model,))

    def extends(self, instance: Instance, name: str) -> bool:
        ancestors = self._library_ancestors(instance)
        return bool(ancestors) and self.stub_class(MODELS, name) in ancestors

    def _library_ancestors(self, instance: Instance) -> list[Symbol]:
        """These are checked first, so that a project without Django never parses its stubs."""
        ancestors = self.evaluator.hierarchy.mro(instance.head).by_symbol
        return [each for each in ancestors if each.unit.standard and "django" in each.unit.path]

    @memoised(None)
    def model_of(self, value: Value) -> Instance | None:
        """Return the model of a class, an instance, a manager or a queryset."""
        for each in filter(self._library_ancestors, self.instances(value)):
            rows = self.evaluator.hierarchy.view(each, self.stub_class(MODELS, "_Rows"))
            for model in self.instances(rows.parts[0]) if rows and rows.parts else [each]:
                if self.extends(model, "Model"):
                    return model
        return None

    def configured_model(self, holder: Value) -> Value:
        """Return the `Meta.model`, `queryset` or `model` of a form, a serializer or a view."""
        members = self.evaluator.members
        for each in self.instances(holder):
            meta, *others = [
                members.inherited((each.head, name, 0)) or UNKNOWN for name in _HOLDERS
            ]
            for found in (members.get(meta, "model"), *others):
                if self.model_of(found):
                    return found
        return UNKNOWN


class DjangoModels(Models):
    calls: ClassVar = {
        "*Field ForeignKey": _field,
        "ForeignKey ManyToManyField OneToOneField": _relation,
        "as_manager from_queryset": _from_queryset,
        "get_user_model": _user_model,
    }
    declarations: ClassVar = {_USER: _user_setting, "*": _class_variable}

    def added_member(self, instance: Instance, name: str) -> Value | None:
        if name.endswith("_id") and self.extends(instance, "Model"):
            # It holds the key of a relation, and is a use of that field.
            field = self.evaluator.members.inherited((instance.head, name.removesuffix("_id"), 0))
            return field if type(field) is Alias else None
        return self.related(instance, RELATED.key(name))

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        if node.name == "user":
            users = registered(self.evaluator, _USER_KEY)
            default = self.stub_class("django.contrib.auth.models", "User")
            return self.only(users or [self.evaluator.declared(default)])
        first, *rest = self.evaluator.each(unit, node.operands)
        if node.name == "manager":
            return self._manager(first, rest[0])
        return first if type(first) is Class else self._named(unit, node.detail)

    def _manager(self, manager: Value, model: Value) -> Value:
        is_manager = any(self.extends(each, "_Rows") for each in self.instances(manager))
        if not is_manager or self.model_of(manager):
            return manager
        parts = [manager, self.rows(model)]
        getters = self.evaluator.calls.signatures(
            self.evaluator.members.get(manager, "get_queryset")
        )
        for each in (
            self.instances(self.evaluator.calls.declared_result(getters[0])) if getters else ()
        ):
            if not each.head.unit.standard and not self.extends(each, "Manager"):
                queryset = self.values.intersection([each, self.rows(model)])
                parts.insert(
                    0, self.values.make(Instance, self.stub_class(MODELS, "_Source"), (queryset,))
                )
        return self.values.intersection(parts)

    def _named(self, unit: Unit, text: str) -> Value:
        """An application's label is its folder's name, unless its configuration gives another."""
        label, _, name = text.rpartition(".")
        if text == "auth.User":
            return self.evaluator.declared(self.stub_class("django.contrib.auth.models", name))
        found: dict[str, Value] = {}
        for path in self.files.providers(module_key("models")):
            model = self.evaluator.members.find(self.values.make(Module, (path,)), name)
            if type(model) is Class:
                found[f"/{path}".rpartition("/models")[0]] = model
        near = [
            model
            for folder, model in found.items()
            if (folder.endswith(f"/{label}") if label else f"/{unit.path}".startswith(f"{folder}/"))
        ]
        return self.only(near or list(found.values())) if found else UNKNOWN


FRAMEWORK: Final = DjangoModels
