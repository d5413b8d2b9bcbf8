"""Minitest, and the blocks that Rails and Shoulda add to it. Its specs are read by `rspec.py`."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import NOTHING, Annotated, FrameworkValue, Ref, TupleOf
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.ruby.blocks import lower_block_in
from brevi.graph.languages.ruby.definitions import lower_block
from brevi.graph.resolve.values import UNKNOWN, Class, Unit, Value

if TYPE_CHECKING:
    from brevi.graph.languages.ruby.extract import Ruby

PACKAGES: Final = "Minitest ActiveSupport Shoulda Test RSpec"


def example(rb: Ruby, marker: Marker) -> Ref | None:
    """The block of a test or a hook runs on an instance of the class that it is written in."""
    if not rb.is_macro(marker):
        return None
    context = rb.method_context(marker.declaration, rb.context.side)
    return lower_block_in(rb, context, marker, PACKAGES)


def expected_error(rb: Ruby, marker: Marker) -> Ref | None:
    """`assert_raises(Failure)` returns the error, and `raise_error(Failure)` yields it."""
    if not marker.arguments:
        return None
    error = rb.ref(FrameworkValue("ruby.minitest", "instance", (marker.arguments[0].value,)))
    if (block := marker.node.child_by_field_name("block")) is not None:
        lower_block(rb, block, rb.if_from(marker.callee, PACKAGES, rb.ref(TupleOf((error,)))))
    own = rb.result_of(marker.callee, NOTHING, marker.arguments[0].value)
    return rb.ref(Annotated(rb.if_from(marker.callee, PACKAGES, error, own), "return-type"))


class Minitest(Framework):
    calls: ClassVar = {
        "test should setup teardown": example,
        "assert_raises assert_raise must_raise": expected_error,
    }
    superclasses: ClassVar = {
        "Minitest::Test": "Minitest::Assertions",
        "Minitest::Spec": "Minitest::Test",
    }

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        error = self.evaluator.value(unit, node.operands[0])
        return error.parts[0] if type(error) is Class else UNKNOWN


FRAMEWORK: Final = Minitest
