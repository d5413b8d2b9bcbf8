"""RSpec, and Minitest's specs, which use the same words.

An example group is an anonymous class that extends the group around it, and a shared group is a
module. `let` declares a method of the group, and an example runs on an instance of it.

    describe Cart do              class <group> < <the suite's examples>
      let(:cart) { Cart.new }       def cart = Cart.new
      it { cart.add }               def <example> = cart.add
"""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import NOTHING, Annotated, Ref
from brevi.graph.facts import Kind
from brevi.graph.frameworks.base import Argument, Framework, Marker
from brevi.graph.frameworks.ruby.minitest import PACKAGES, example, expected_error
from brevi.graph.languages.ruby import names, ops
from brevi.graph.languages.ruby.blocks import lower_block_in
from brevi.graph.languages.ruby.macros import MIXINS, declare_block_method, mix_in

if TYPE_CHECKING:
    from brevi.graph.languages.ruby.extract import Ruby

_DESCRIBED: Final = "described_class"
_SUBJECT: Final = "@<subject>"
"""The variable of a group that holds an instance of the class that it describes."""
_CONFIGURE_DEPTH: Final = 12
"""How many nodes may lie between `RSpec.configure` and a call in its block."""


def _group(rb: Ruby, marker: Marker) -> Ref | None:
    outer, name = rb.context, marker.last_name
    is_rspec = marker.name == f"RSpec.{name}" or (marker.name == name and not outer.method)
    if not is_rspec or marker.node.child_by_field_name("block") is None:
        return None
    is_shared = name.startswith("shared")
    title = marker.arguments[0] if marker.arguments and not name.startswith("it_") else None
    index = rb.anonymous(Kind.INTERFACE if is_shared else Kind.CLASS)
    if is_shared and title:
        rb.set_path(index, _shared_path(rb, title))
    if _DESCRIBED in outer.provided or rb.declarations[outer.holder].kind == Kind.CLASS:
        rb.inherit(index, names.SUPERCLASS, rb.declared(outer.holder))
        rb.enclosing[index] = outer.holder
    elif not is_shared:
        is_minitest = "/test/" in f"/{rb.path}" or rb.path.endswith("_test.rb")
        runner = "::Minitest::Spec" if is_minitest else _suite(rb.path)
        rb.inherit(index, names.SUPERCLASS, rb.constant_path(runner))
    described = outer.provided.get(_DESCRIBED, NOTHING)
    if title and not title.label and (path := rb.path_of(title.node)):
        described = rb.constant_path(path)
        rb.append(index, _SUBJECT, rb.instance(described))
    context = rb.body_context(index)
    context.provided = {_DESCRIBED: described}
    return lower_block_in(rb, context, marker, PACKAGES)


def _let(rb: Ruby, marker: Marker) -> Ref | None:
    node, block = marker.node, marker.node.child_by_field_name("block")
    is_subject = marker.name.startswith("subject")
    if block is None and marker.name == "subject":
        implicit = rb.operation(ops.FIELD, rb.context.this, detail=_SUBJECT)
        value = rb.if_from(marker.callee, PACKAGES, implicit, rb.result_of(marker.callee))
        return rb.ref(Annotated(value, "return-type"))
    title = marker.arguments[0] if marker.arguments and marker.arguments[0].string else None
    if block is None or not rb.is_macro(marker) or not (title or is_subject):
        return example(rb, marker)
    context = rb.macro_context(marker, PACKAGES, rb.context.side)
    name, name_node = (title.string, title.node) if title else ("subject", node)
    index = declare_block_method(rb, name, name_node, node, block, context)
    if is_subject:
        subject = rb.if_from(marker.callee, PACKAGES, rb.declared(index))
        rb.define(marker.declaration, "subject", subject)
    return NOTHING


def _include_shared(rb: Ruby, marker: Marker) -> None:
    if rb.is_macro(marker) and marker.arguments:
        path = _shared_path(rb, marker.arguments[0])
        rb.inherit(marker.declaration, names.INCLUDE, rb.constant_path(path), path)


def _configured_mixin(rb: Ruby, marker: Marker) -> Ref | None:
    """`config.include Helpers`, inside `RSpec.configure`, adds to every group of the suite."""
    receiver, block = marker.name.rpartition(".")[0], marker.node
    for _ in range(_CONFIGURE_DEPTH if receiver in rb.locals and marker.arguments else 0):
        block = block.parent or block
        listed, call = block.child_by_field_name("parameters"), block.parent
        if listed and call and rb.text(listed).strip("| ") == receiver:
            if rb.path_of(call.child_by_field_name("receiver")) != "RSpec":
                break
            suite = rb.anonymous(reopens=_suite(rb.path))
            mix_in(rb, suite, MIXINS[marker.last_name], [marker.arguments[0].node])
            return NOTHING
    return None


def _shared_path(rb: Ruby, title: Argument) -> str:
    return f"::<{(title.string or rb.text(title.node)).replace(':', ' ')}>"


def _suite(path: str) -> str:
    """The class that the outermost groups extend. Each folder of specs has its own."""
    folder = f"/{path}".rpartition("/spec/")[0]
    return f"::<examples{folder.replace(':', ' ')}>"


class RSpec(Framework):
    calls: ClassVar = {
        "describe context feature xdescribe fdescribe xcontext": _group,
        "shared_examples shared_examples_for shared_context": _group,
        "it_behaves_like it_should_behave_like": _group,
        "include_context include_examples": _include_shared,
        "it its specify example scenario xit fit before after around": example,
        "let let! subject subject!": _let,
        "include extend prepend": _configured_mixin,
        "raise_error": expected_error,
    }


FRAMEWORK: Final = RSpec
