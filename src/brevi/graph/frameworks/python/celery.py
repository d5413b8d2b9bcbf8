"""Background jobs: Celery's, and those of RQ, Huey, Dramatiq and Django, which work alike.

`send_receipt.delay(7)` runs `send_receipt`. Projects often wrap the library's decorator in their
own, so any decorated function counts.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import FrameworkValue
from brevi.graph.frameworks.base import Marker
from brevi.graph.frameworks.python.base import PythonFramework, argument, receiver_of, runs
from brevi.graph.languages.keys import Namespace
from brevi.graph.languages.python import mentions
from brevi.graph.resolve.values import UNKNOWN, Function, Unit, Value, options

if TYPE_CHECKING:
    from brevi.graph.languages.python.extract import Python

_NAMED: Final = Namespace(prefix="celery task ")
"""The tasks that are given a name of their own."""


def _task(py: Python, marker: Marker) -> None:
    if named := marker.keyword("name"):
        py.provide(_NAMED.key(named.string), marker.declaration)


def _start(py: Python, marker: Marker) -> None:
    if task := receiver_of(py, marker):
        runs(py, marker, FrameworkValue("python.celery", "task", (task, marker.callee)), "job")


def _start_by_name(py: Python, marker: Marker) -> None:
    for given in marker.arguments[:1]:
        if given.node.type == "string":
            mentions.path_in_string(py, given.node, is_expected=True)
            runs(py, marker, FrameworkValue("python.celery", "named", (), given.string), "job")


def _queued(py: Python, marker: Marker) -> None:
    """RQ runs a plain function. `enqueue_at` and `enqueue_in` take the time first."""
    job = argument(marker, "f", int(marker.last_name != "enqueue"))
    if job and not job.strings and not py.packages.isdisjoint(("django_rq", "rq")):
        py.entry_point("job", job.value, job.node)


class Celery(PythonFramework):
    decorators: ClassVar = {"shared_task task": _task}
    calls: ClassVar = {
        "apply apply_async delay delay_on_commit s si signature": _start,
        "aenqueue enqueue schedule send send_with_options": _start,
        "enqueue send_task signature": _start_by_name,
        "enqueue enqueue_at enqueue_in": _queued,
    }

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        evaluator = self.evaluator
        if node.name == "named":
            named = [
                evaluator.declared(each) for each in self.files.provided(_NAMED.key(node.detail))
            ]
            module, _, name = node.detail.rpartition(".")
            holder = evaluator.rules.module(unit, module) if module else UNKNOWN
            found = named or [evaluator.members.get(holder, name)]
            return self.values.union([each for each in found if type(each) is Function])
        if isinstance(evaluator.value(unit, node.operands[1]), Function):
            return UNKNOWN  # The method is the project's own.
        tasks = [
            each
            for each in options(evaluator.value(unit, node.operands[0]))
            if isinstance(each, Function) and each.head.declaration.bases
        ]
        return self.values.union(tasks) if tasks else UNKNOWN


FRAMEWORK: Final = Celery
