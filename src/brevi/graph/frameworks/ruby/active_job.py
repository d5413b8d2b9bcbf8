"""Active Job, Sidekiq and Action Mailer, where a call on a class runs a method of an instance.

RemindJob.set(wait: 1.day).perform_later(id)      runs RemindJob#perform
TicketMailer.with(user:).receipt.deliver_later    runs TicketMailer#receipt
"""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import FrameworkValue, Member
from brevi.graph.facts import Use
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.resolve.values import EXTERNAL, Class, Unit, Value
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from brevi.graph.languages.ruby.extract import Ruby

_MAILER: Final = "ActionMailer::Base"
_FORWARDING: Final = frozenset({_MAILER, "ActiveSupport::CurrentAttributes"})
_JOBS: Final = {"ActiveJob::Base", "Sidekiq::Job", "Sidekiq::Worker"}
_CONFIGURED: Final = {"set": _JOBS, "with": {_MAILER}}
"""The methods whose result acts as the class does, with the bases that have each."""


def _enqueue(rb: Ruby, marker: Marker) -> None:
    if type(callee := rb.nodes[marker.callee]) is Member and callee.receiver:
        perform = rb.method_of(rb.instance(callee.receiver), "perform")
        name = marker.node.child_by_field_name("method") or marker.node
        job = rb.if_from(marker.callee, "ActiveJob Sidekiq", perform)
        rb.site(Use.IMPLICIT, job, name, "job", Role.IMPLICIT)


def _perform(rb: Ruby, marker: Marker) -> None:
    method = (rb.declared(rb.context.holder), rb.declared(marker.declaration))
    rb.entry_point("job", rb.ref(FrameworkValue("ruby.active_job", "perform", method)), marker.node)


class ActiveJob(Framework):
    declarations: ClassVar = {"perform": _perform}
    calls: ClassVar = {
        "perform_later perform_now": _enqueue,
        "perform_async perform_in perform_at perform_bulk perform_inline perform_sync": _enqueue,
    }

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        cls, method = self.evaluator.each(unit, node.operands)
        return method if _JOBS & self.library_bases(cls) else EXTERNAL

    def equivalent_call(self, receiver: Value, method: str) -> tuple[Value, str] | None:
        bases = _CONFIGURED.get(method) if type(receiver) is Class else None
        return (receiver, "itself") if bases and bases & self.library_bases(receiver) else None

    def forwards_to(self, receiver: Value, method: str) -> Value | None:
        if type(receiver) is Class and not _FORWARDING.isdisjoint(self.library_bases(receiver)):
            return receiver.parts[0]
        return None


FRAMEWORK: Final = ActiveJob
