"""Signals, which run their listeners: Django's, and Blinker's, which Flask uses.

@receiver(post_save, sender=Book)      `book.save()` and `Book.objects.create()` run this
@receiver(paid)                        `paid.send(till)` runs this
"""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import NOTHING, FrameworkValue, Ref
from brevi.graph.frameworks.base import Marker
from brevi.graph.frameworks.python.base import argument, receiver_of, receiver_variable, runs
from brevi.graph.frameworks.python.django_models import Models, named_model
from brevi.graph.frameworks.registry import register
from brevi.graph.languages.keys import Namespace
from brevi.graph.languages.lowering import parts
from brevi.graph.languages.python.hints import dotted_name
from brevi.graph.resolve.values import UNKNOWN, Alias, Function, Instance, Unit, Value

if TYPE_CHECKING:
    from brevi.graph.languages.python.extract import Python

_LISTENERS: Final = Namespace(prefix="python signal ")
"""By a signal's name. Each listener's holder is the signal or, for a model's, the sender."""
_SAVING: Final = ("pre_save", "post_save")
_DELETING: Final = ("pre_delete", "post_delete")


def _listen(py: Python, marker: Marker, signal: str, listener: Ref) -> None:
    """`signal` is the dotted name as it is written."""
    name, holder = py.imported_name(signal), dotted_name(py, signal)
    if name in _SAVING or name in _DELETING:
        sender = argument(marker, "sender", 1)
        holder = named_model(py, sender) if sender else NOTHING
    register(py, _LISTENERS.key(name), listener, holder)


def _receiver(py: Python, marker: Marker) -> None:
    listener = py.if_from(marker.callee, "django", py.declared(marker.declaration))
    for given in marker.arguments[:1]:
        for signal in parts(given.node) if given.node.type in ("list", "tuple") else [given.node]:
            _listen(py, marker, py.text(signal), listener)


def _connect(py: Python, marker: Marker) -> None:
    """`paid.connect(listener)`, or the same as a decorator."""
    applied = marker.node.named_children[0]
    is_decorator = marker.node.type == "decorator"
    written = py.text(applied.named_children[0] if applied.type == "call" else applied)
    if (signal := written.rpartition(".")[0]) and (is_decorator or marker.arguments):
        listener = py.declared(marker.declaration) if is_decorator else marker.arguments[0].value
        _listen(py, marker, signal, listener)


def _send(py: Python, marker: Marker) -> None:
    if signal := receiver_variable(py, marker):
        name = marker.name.split(".")[-2]
        runs(py, marker, FrameworkValue("python.django_signals", "send", (signal,), name), "signal")


def _change(py: Python, marker: Marker) -> None:
    if rows := receiver_of(py, marker):
        runs(
            py, marker, FrameworkValue("python.django_signals", marker.last_name, (rows,)), "signal"
        )


class DjangoSignals(Models):
    decorators: ClassVar = {"receiver": _receiver, "connect connect_via": _connect}
    calls: ClassVar = {
        "connect": _connect,
        "asend send send_robust": _send,
        "create delete get_or_create save update_or_create": _change,
        "acreate adelete aget_or_create asave aupdate_or_create": _change,
    }

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        given = self.evaluator.value(unit, node.operands[0])
        if node.name == "send":
            listeners = self._listeners(node.detail) if type(given) is Alias else []
            found = [listener for listener, holder in listeners if holder is given]
        else:
            found = self._run_by_model(given, node.name)
        functions = [each for each in found if isinstance(each, Function)]
        return self.values.union(functions) if functions else UNKNOWN

    def _run_by_model(self, receiver: Value, method: str) -> list[Value]:
        """A manager or a form also calls the model's own `save`."""
        model = self.model_of(receiver)
        if model is None and method == "save":
            model = self.model_of(self.configured_model(receiver))
        if model is None:
            return []
        is_saved = not method.endswith("delete")
        found = [
            listener
            for signal in (_SAVING if is_saved else _DELETING)
            for listener, sender in self._listeners(signal)
            if sender is None or self._is_same(sender, model)
        ]
        if is_saved and model not in self.instances(receiver):
            found.append(self.evaluator.members.get(model, "save"))
        return found

    def _is_same(self, sender: Value, model: Instance) -> bool:
        return any(each.head is model.head for each in self.instances(sender))

    def _listeners(self, signal: str) -> list[tuple[Value, Value | None]]:
        value = self.evaluator.value
        return [
            (value(each.unit, each.declaration.type), value(each.unit, holder) if holder else None)
            for each in self.files.provided(_LISTENERS.key(signal))
            for holder in each.declaration.bases
        ]


FRAMEWORK: Final = DjangoSignals
