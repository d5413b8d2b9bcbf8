"""Django's settings, the code that they name in strings, and its management commands."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import FrameworkValue, Import, Member, Ref
from brevi.graph.facts import Kind
from brevi.graph.frameworks.base import Marker
from brevi.graph.frameworks.python.base import PythonFramework, runs
from brevi.graph.frameworks.python.django_rest import DEFAULTS, POLICIES
from brevi.graph.frameworks.registry import declared, register, registered
from brevi.graph.languages.constructs import labelled
from brevi.graph.languages.keys import Namespace
from brevi.graph.languages.lowering import parts
from brevi.graph.languages.python import mentions
from brevi.graph.languages.routing import ALWAYS, Style
from brevi.graph.resolve.values import UNKNOWN, Instance, Unit, Value
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.python.extract import Python

_COMMAND: Final = Namespace(prefix="django command ")
_COMMAND_FILE: Final = re.compile(r"(?:^|/)management/commands/([^_/]\w*)\.py$")
_SETTING: Final = Namespace(prefix="django setting ")
"""The classes that a setting lists."""
_VARIABLE: Final = Namespace(prefix="django variable ")
_SETTINGS_FILE: Final = re.compile(r"settings\w*(/\w+)?\.py$")
_SURE_SIGN: Final = re.compile(rb"(?m)^(DATABASES|INSTALLED_APPS|SECRET_KEY|from \S+ import \*)")


def _variable(py: Python, marker: Marker) -> None:
    """`django.conf.settings` has the variables of every file of settings. Any may be in use."""
    found = None if py.klass or not marker.arguments else _SETTINGS_FILE.search(py.path)
    is_known = bool(py.provides) and _VARIABLE.has(py.provides[-1])
    if found and marker.name.isupper() and (found[1] or is_known or _SURE_SIGN.search(py.source)):
        py.provide(_VARIABLE.key(marker.name), marker.declaration)


def _override(py: Python, marker: Marker) -> None:
    for each in marker.arguments:
        if each.label.isupper() and each.node.parent:
            setting = Member(py.ref(Import("django.conf", "settings")), each.label)
            py.mention(Role.WRITE, py.ref(setting), each.node.parent)


def _value(name: str, key: str) -> FrameworkValue:
    return FrameworkValue("python.django_settings", name, (), key)


def _named(py: Python, values: list[Node]) -> Iterator[tuple[Ref, Node]]:
    """Yield what each dotted string in a setting names."""
    for node in values:
        module, _, name = py.string_text(node).rpartition(".")
        if module and all(each.isidentifier() for each in (*module.split("."), name)):
            yield py.ref(Import(module, name)), node
        elif node.type != "string":
            values += parts(node)


def _modules(py: Python, marker: Marker) -> None:
    for _, string in _named(py, [each.node for each in marker.arguments]):
        mentions.path_in_string(py, string, is_expected=True)


def _root(py: Python, marker: Marker) -> None:
    if marker.arguments and (module := marker.arguments[0].string):
        middleware = py.ref(_value("hooks", _SETTING.key("MIDDLEWARE")))
        style, root = Style("django", "angle"), py.ref(Import(module))
        py.routing.mount(style, marker.node, root, None, middleware=middleware, when=ALWAYS)


def _classes(py: Python, marker: Marker) -> None:
    listed = marker.arguments if _SETTINGS_FILE.search(py.path) else ()
    for cls, string in _named(py, [each.node for each in listed]):
        register(py, _SETTING.key(marker.name), cls)
        py.entry_point("middleware" if marker.name == "MIDDLEWARE" else "hook", cls, string)


def _rest_framework(py: Python, marker: Marker) -> None:
    for key, value in labelled(parts(marker.arguments[0].node) if marker.arguments else []):
        if (policy := key.lower().removeprefix("default_")) in POLICIES:
            for cls, _ in _named(py, [value]):
                register(py, DEFAULTS.key(policy), cls)


def _authenticate(py: Python, marker: Marker) -> None:
    if marker.name.startswith("django.contrib.auth."):
        backends = _SETTING.key("AUTHENTICATION_BACKENDS")
        runs(py, marker, _value("authenticate", backends), "backend")


def _command(py: Python, marker: Marker) -> None:
    found = _COMMAND_FILE.search(py.path)
    if found and py.declarations[marker.declaration].kind == Kind.CLASS:
        register(py, _COMMAND.key(found[1]), cls := py.declared(marker.declaration))
        py.entry_point("command", py.ref(Member(cls, "handle")), marker.node)


def _call_command(py: Python, marker: Marker) -> None:
    for name in marker.arguments[:1]:
        runs(py, marker, _value("handle", _COMMAND.key(name.string)), "command")


class DjangoSettings(PythonFramework):
    calls: ClassVar = {
        "aauthenticate authenticate": _authenticate,
        "call_command": _call_command,
        "override_settings settings": _override,
    }
    declarations: ClassVar = {
        "[A-Z]*": _variable,
        "ROOT_URLCONF *_APPS": _modules,
        "ROOT_URLCONF": _root,
        "AUTHENTICATION_BACKENDS MIDDLEWARE": _classes,
        "REST_FRAMEWORK": _rest_framework,
        "Command": _command,
    }

    def added_member(self, instance: Instance, name: str) -> Value | None:
        if not instance.head.unit.standard or instance.head.declaration.name != "_Settings":
            return None
        return declared(self.evaluator, _VARIABLE.key(name))

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        """Return the classes under a key with all their methods, or else one method of each."""
        classes = registered(self.evaluator, node.detail)
        methods = [method for each in classes for method in self.methods(each)]
        if node.name == "hooks":
            return self.values.union([*classes, *methods])
        named = [each for each in methods if each.head.declaration.name == node.name]
        return self.values.union(named) if named else UNKNOWN


FRAMEWORK: Final = DjangoSettings
