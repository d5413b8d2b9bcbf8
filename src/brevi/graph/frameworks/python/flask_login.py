"""Flask-Login and Flask-HTTPAuth: `login_required` runs the functions that find the user."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import Call, FrameworkValue, Ref
from brevi.graph.facts import Use
from brevi.graph.frameworks.base import Marker
from brevi.graph.frameworks.python.base import PythonFramework, receiver_variable
from brevi.graph.frameworks.registry import register
from brevi.graph.resolve.values import UNKNOWN, Alias, Unit, Value
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from brevi.graph.languages.python.extract import Python

_LOADERS: Final = "flask user loaders"
_VERIFIERS: Final = "flask verifiers"


def _loader(py: Python, marker: Marker) -> None:
    register(py, _LOADERS, py.declared(marker.declaration))


def _verifier(py: Python, marker: Marker) -> None:
    register(py, _VERIFIERS, py.declared(marker.declaration), receiver_variable(py, marker))


def _required(py: Python, marker: Marker) -> None:
    if marker.name.startswith("flask_login."):
        hooks = FrameworkValue("python.flask_login", _LOADERS, ())
    elif auth := receiver_variable(py, marker):
        hooks = FrameworkValue("python.flask_login", _VERIFIERS, (auth,))
    else:
        return
    py.site(Use.IMPLICIT, py.ref(hooks), marker.node, "login", Role.IMPLICIT)


def _current_user(py: Python, marker: Marker) -> Ref:
    """The stub of `flask_login` calls this."""
    return py.ref(Call(py.ref(FrameworkValue("python.flask_login", _LOADERS, ()))))


class FlaskLogin(PythonFramework):
    calls: ClassVar = {"__loaded_user__": _current_user}
    decorators: ClassVar = {
        "request_loader user_loader": _loader,
        "get_password get_user_roles verify_password verify_token": _verifier,
        "fresh_login_required login_required": _required,
    }

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        evaluator = self.evaluator
        auth = evaluator.each(unit, node.operands)
        found = [
            evaluator.value(each.unit, each.declaration.type)
            for each in self.files.provided(node.name)
            if not auth or evaluator.each(each.unit, each.declaration.bases) == auth
        ]
        return (
            self.values.union(found)
            if found and all(type(each) is Alias for each in auth)
            else UNKNOWN
        )


FRAMEWORK: Final = FlaskLogin
