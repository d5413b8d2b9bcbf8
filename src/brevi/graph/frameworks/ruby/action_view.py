"""Action View: a view calls the methods of `app/helpers`, and those that `helper_method` names.

It has the instance variables of the controller or the mailer that its folder is named after.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final, cast

from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.frameworks.inflection import class_name
from brevi.graph.languages.keys import Namespace
from brevi.graph.languages.ruby import names
from brevi.graph.resolve.values import Instance, Unit, Value

if TYPE_CHECKING:
    from brevi.graph.languages.ruby.extract import Ruby
    from brevi.graph.languages.ruby.rules import RubyRules

_HELPER: Final = Namespace(prefix="rails helper ")
"""By an application's folder and a method's name: the module or controller that has the method."""


def _key(path: str, folder: str, name: str) -> str:
    """Return the key of a helper, or "" if the file is not in that folder of an application."""
    application, found, _ = f"/{path}".rpartition(f"/app/{folder}/")
    return _HELPER.key(f"{application} {name}") if found else ""


def _method(rb: Ruby, marker: Marker) -> None:
    # Rails includes the module that each `*_helper.rb` is named after, and no class inside it.
    key, holder = _key(rb.path, "helpers", marker.name), rb.context.holder
    if key and rb.path.endswith("_helper.rb") and rb.declarations[holder].name.endswith("Helper"):
        rb.provide(key, holder)


def _helper_method(rb: Ruby, marker: Marker) -> None:
    for argument in marker.arguments:
        for name in argument.strings:
            if rb.context.holder and (key := _key(rb.path, "controllers", name)):
                rb.provide(key, rb.context.holder)


class ActionView(Framework):
    calls: ClassVar = {"helper_method": _helper_method}
    declarations: ClassVar = {"*": _method}

    def injected(self, unit: Unit, name: str) -> Value | None:
        if name == names.VARIABLE_HOLDER:
            return self._renderer(unit.folder)
        key = _key(unit.path, "views", name)
        holders = self.files.provided(key) if key else []
        # Of several, the controller or the order of loading decides.
        ref = self.files.member(holders[0], name) if len(holders) == 1 else None
        return self.evaluator.value(holders[0].unit, ref) if ref else None

    def _renderer(self, folder: str) -> Value | None:
        _, is_view, name = f"/{folder}".rpartition("/app/views/")
        constants = cast("RubyRules", self.evaluator.rules).dispatch.constants
        for each in (f"{name}_controller", name, "application_controller") if is_view else ():
            symbol = constants.definition(class_name(each))
            if symbol is not None and each.endswith(("_controller", "_mailer")):
                return self.values.make(Instance, symbol)
        return None


FRAMEWORK: Final = ActionView
