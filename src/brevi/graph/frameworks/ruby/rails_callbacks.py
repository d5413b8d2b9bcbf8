"""Rails's callbacks: the filters around a controller's actions, and those of a model.

    before_action :sign_in, except: :index     the route of each action but `index` runs it
    before_save :trim                          each `save` of this model uses `trim`

A class lists its callbacks, and inherits those of its ancestors. A callback with an `if:` counts,
and a `skip_` with one does not.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final, cast

from brevi.graph.expressions import FrameworkValue, Literal, Member, This
from brevi.graph.facts import Use
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.frameworks.ruby.active_record import MODEL
from brevi.graph.languages.ruby import mentions
from brevi.graph.languages.ruby.dispatch import Dispatch, symbol_of
from brevi.graph.resolve.values import EXTERNAL, Class, Function, Unit, Value, options

if TYPE_CHECKING:
    from brevi.graph.languages.ruby.extract import Ruby
    from brevi.graph.languages.ruby.rules import RubyRules

_RAILS: Final = "AbstractController ActionController ActiveJob ActiveModel ActiveRecord"
_CALLBACKS: Final = "<callbacks>"
"""A class's list of literals. Each is named by its macro, and has a method and its limits."""
_VALID: Final = "validate validation"
_SAVED: Final = f"{_VALID} save commit save_commit"
_EVENTS: Final = {
    "valid?": _VALID,
    "save": f"{_SAVED} create update create_commit update_commit",
    "create": f"{_SAVED} create create_commit",
    "update": f"{_SAVED} update update_commit",
    "destroy": "destroy commit destroy_commit",
}
"""What a model's method sets off, by how the macros' names end."""


def _callback(rb: Ruby, marker: Marker) -> None:
    """`before_save :check` names a method, and so do its options: `if: :paid?`, `only: [:show]`."""
    if not rb.is_macro(marker):
        return
    this, is_skip = rb.ref(This(marker.declaration)), marker.name.startswith("skip_")
    limit = marker.keyword("only") or marker.keyword("except") or marker.keyword("on")
    limits = [limit.label, *limit.strings] if limit and limit.strings else []
    is_sure = not (marker.keyword("if") or marker.keyword("unless") or (limit and not limits))
    for each in marker.arguments:
        is_callback = not each.label and not marker.name.startswith(("validates", "rescue_"))
        is_named = is_callback or each.label in ("if", "unless", "only", "except", "with")
        for node in (each.node.named_children or [each.node]) if is_named else ():
            if node.type == "simple_symbol":
                method = rb.if_from(marker.callee, _RAILS, rb.method_of(this, rb.text(node)[1:]))
                is_run = each.label not in ("only", "except") and not is_skip
                mentions.method_symbol(rb, node, method, Use.READ if is_run else Use.NAME)
        if is_callback and each.node.type == "simple_symbol" and (is_sure or not is_skip):
            entry = Literal(marker.name, " ".join([each.string, *limits]))
            rb.append(marker.declaration, _CALLBACKS, rb.ref(entry))


def _persist(rb: Ruby, marker: Marker) -> None:
    if type(callee := rb.nodes[marker.callee]) is Member and callee.receiver:
        verb = marker.last_name.rstrip("!")
        found = rb.ref(
            FrameworkValue("ruby.rails_callbacks", _EVENTS[verb], (callee.receiver,), verb)
        )
        name = marker.node.child_by_field_name("method") or marker.node
        rb.site(Use.IMPLICIT, rb.if_from(marker.callee, _RAILS, found), name, "callback")


class RailsCallbacks(Framework):
    calls: ClassVar = {
        "before_* after_* around_* prepend_*_action append_*_action skip_*": _callback,
        "validate* helper_method rescue_from": _callback,
        "valid? save save! create create! update update! destroy destroy!": _persist,
    }

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        dispatch = cast("RubyRules", self.evaluator.rules).dispatch
        found: list[Value] = []
        for each in options(self.evaluator.value(unit, node.operands[0])):
            is_query = each.head == "Array" and each.parts
            receiver = each.parts[0] if is_query or type(each) is Class else each
            bases = self.library_bases(receiver)
            if MODEL in bases or any([name.startswith("ActionController::") for name in bases]):
                names = self._callbacks(dispatch, receiver, node.name.split(), node.detail)
                found += [dispatch.method(receiver, name, unit, False) for name in names]
        return self.values.union([e for e in found if type(e) is Function] or [EXTERNAL])

    def _callbacks(
        self, dispatch: Dispatch, receiver: Value, events: list[str], action: str
    ) -> list[str]:
        """The methods that run for an action. A later entry for a method replaces an earlier."""
        runs: dict[tuple[str, str], bool] = {}
        for symbol, _ in reversed(dispatch.chain(receiver).tables) if symbol_of(receiver) else ():
            for fragment in dispatch.constants.fragments(symbol):
                for ref in self.files.listed(fragment, _CALLBACKS):
                    entry = cast("Literal", fragment.unit.expressions[ref])
                    macro = entry.name.removeprefix("prepend_").removeprefix("append_")
                    kind = macro.removeprefix("skip_")
                    if (kind.partition("_")[2] or kind) not in events:
                        continue
                    name, *limits = entry.text.split()
                    applies = _applies(limits, action)
                    if kind == macro or applies:
                        runs[kind, name] = applies and kind == macro
        return [name for (_, name), is_run in runs.items() if is_run]


def _applies(limits: list[str], action: str) -> bool:
    if not limits or (limits[0] == "on" and action in ("save", "valid?")):
        return True
    return (action in limits[1:]) != (limits[0] == "except")


FRAMEWORK: Final = RailsCallbacks
