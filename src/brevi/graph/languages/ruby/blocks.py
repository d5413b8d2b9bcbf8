"""Lowers the block of a call: what its parameters are given, and what `self` is inside it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, NULL_TYPE, Ref, TupleOf
from brevi.graph.facts import Use
from brevi.graph.frameworks.base import Marker
from brevi.graph.languages.lowering import first_part
from brevi.graph.languages.ruby import mentions, names, ops
from brevi.graph.languages.ruby.context import Context
from brevi.graph.languages.ruby.definitions import lower_block
from brevi.graph.languages.ruby.macros import declare_block_method, hook_context

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.ruby.extract import Ruby

_DEFINERS: Final = ("define_method", "define_singleton_method")
_SAME_SELF: Final = ("each", "map", "assert_")
"""How the commonest methods start whose blocks keep their `self`. Skipping them saves time."""
_CLASS_EVALS: Final = ("class_eval", "class_exec", "module_eval", "module_exec")
_EVALS: Final = ("instance_eval", "instance_exec", *_CLASS_EVALS)


def lower_call_block(
    rb: Ruby,
    name: str,
    node: Node,
    target: Node | None,
    receiver: Ref,
    arguments: list[Node],
    callee: Ref,
    first: Ref,
    block: Node,
) -> Ref:
    context, path = rb.context, rb.path_of(target)
    in_body = target is None and context.is_body
    if in_body and name in _DEFINERS and arguments and (title := rb.literal_name(arguments[0])):
        side = names.SINGLETON if "singleton" in name else context.side
        declare_block_method(
            rb, title, arguments[0], node, block, rb.method_context(context.holder, side)
        )
    elif in_body and name == "define_method":
        lower_block(rb, block, NOTHING, rb.method_context(context.holder, context.side))
    elif in_body and name == "refine":
        lower_block(rb, block, NOTHING, rb.body_context(rb.anonymous()))
    elif name in _CLASS_EVALS and target is not None and rb.text(target) == context.base:
        lower_block(rb, block, NOTHING, hook_context(rb))
    elif name in _CLASS_EVALS and path:
        lower_block(rb, block, NOTHING, rb.body_context(rb.anonymous(reopens=path)))
    elif name in _EVALS and receiver != context.this:
        inner = rb.method_context(rb.anonymous(), names.INSTANCE)
        inner.returns = context.returns
        return lower_block(rb, block, rb.ref(TupleOf((receiver,))), inner, receiver)
    elif name in _DEFINERS:
        this = receiver if "singleton" in name else rb.instance(receiver)
        lower_block(rb, block, NOTHING, this=this)
    else:
        is_plain = not receiver or name.startswith(_SAME_SELF)
        this = context.this if is_plain else rb.operation(ops.SELF, callee, context.this)
        yielded = rb.operation(ops.YIELDS, callee, first) if receiver else NOTHING
        return lower_block(rb, block, yielded, this=this)
    return NOTHING


def lower_block_in(rb: Ruby, context: Context, marker: Marker, packages: str) -> Ref | None:
    """Lower the block of a library's call in a context that the library gives it.

    If the method proves to be the project's own, `self` is inferred as for any block.
    """
    if (block := marker.node.child_by_field_name("block")) is None:
        return None
    inferred = rb.operation(ops.SELF, marker.callee, rb.context.this)
    context.this = rb.if_from(marker.callee, packages, context.this, inferred)
    lower_block(rb, block, NOTHING, context)
    return NOTHING


def lower_block_argument(
    rb: Ruby, name: str, passed: Node, receiver: Ref, callee: Ref, first: Ref
) -> Ref:
    """Lower `&:name`, or record where a method passes its own block with `&block`."""
    context, value = rb.context, first_part(passed)
    if value is not None and value.type == "simple_symbol":
        item = rb.operation(ops.YIELDED, rb.operation(ops.YIELDS, callee, first), detail="0")
        mentions.method_symbol(rb, value, rb.method_of(item, rb.literal_name(value)), Use.READ)
        return rb.result(item, rb.literal_name(value))
    rb.lower(value)
    if not context.method or (rb.text(value) if value is not None else "&") != context.block:
        return rb.ref(TupleOf(()))
    if name in _EVALS:
        # Inside a block, `self` may be some other object than the method's, so it is unknown.
        is_unseen = context.blocks and receiver == context.this
        rb.append(context.method, names.BLOCK_SELF, NOTHING if is_unseen else receiver)
    elif name == "define_method":
        rb.append(context.method, names.BLOCK_SELF, rb.instance(receiver))
    else:
        forward_block(rb, callee, first)
    return rb.ref(TupleOf(()))


def forward_block(rb: Ruby, callee: Ref, first: Ref) -> None:
    method = rb.context.method
    rb.append(method, names.YIELDS, rb.operation(ops.YIELDS, callee, first))
    rb.append(method, names.BLOCK_SELF, rb.operation(ops.SELF, callee, rb.builtin(NULL_TYPE)))
