"""The functions that a library runs because of a decorator, and those that `setup.py` names."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import Import
from brevi.graph.frameworks.base import Framework, Handler, Marker
from brevi.graph.frameworks.python.base import given
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from brevi.graph.languages.python.extract import Python

_TARGET: Final = re.compile(rb"= *(\w[\w.]*):(\w+)")


def _enters(kind: str, packages: str) -> Handler:
    """A decorator that is a method, such as `app.task`, can seldom be traced, and then counts."""

    def handle(py: Python, marker: Marker) -> None:
        function = py.if_from(marker.callee, packages, py.declared(marker.declaration))
        py.entry_point(kind, function, marker.node)

    return handle


def _setup(py: Python, marker: Marker) -> None:
    if listed := given(marker, "entry_points"):
        for found in _TARGET.finditer(py.source, listed.start_byte, listed.end_byte):
            target, at = py.ref(Import(found[1].decode(), found[2].decode())), found.start(2)
            row, column = py.source.count(b"\n", 0, at), at - py.source.rfind(b"\n", 0, at) - 1
            py.mention_at(Role.STRING, target, row, column, "import")
            py.entry_point("command", target, listed)


_COMMAND: Final = _enters("command", "asyncclick click rich_click typer")
_JOB: Final = _enters("job", "apscheduler celery django django_rq dramatiq huey rq")
_LISTENER: Final = _enters("listener", "blinker celery django fastapi flask sqlalchemy")
_HOOK: Final = _enters("hook", "fastapi flask flask_httpauth flask_login quart")


class PythonEntryPoints(Framework):
    calls: ClassVar = {"setup": _setup}
    decorators: ClassVar = {
        "callback command group": _COMMAND,
        "actor db_periodic_task db_task job periodic_task scheduled_job shared_task task": _JOB,
        "connect connect_via listens_for on_event receiver": _LISTENER,
        "after_app_request after_request before_app_request before_request teardown_*": _HOOK,
        "*context_processor app_errorhandler error_handler errorhandler exception_handler": _HOOK,
        "request_loader user_loader verify_password verify_token": _HOOK,
    }


FRAMEWORK: Final = PythonEntryPoints
